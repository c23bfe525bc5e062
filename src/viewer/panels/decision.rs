//! The selected agent's last decision: each action's best candidate, and on a click all of them and their terms.

use egui::{Align2, FontId, Rect, RichText, Sense, Ui, pos2, vec2};

use super::terms::Terms;
use crate::{
    scenario::{Action, Decider, Scenario, Target},
    sim::trace::{Candidate, Decision},
    viewer::{hindsight::Hindsight, names, person::Person, theme},
};

/// A decision as it is drawn.
struct Table<'a> {
    scenario: &'a Scenario,
    hindsight: &'a Hindsight,
    decision: &'a Decision,
    /// The lowest and the highest worth, for the bars.
    range: [f32; 2],
}

/// `watched` is the decision that the run itself has recorded, if it has. That one has no terms.
pub(super) fn show(
    ui: &mut Ui,
    scenario: &Scenario,
    person: &Person,
    watched: Option<&Decision>,
    hindsight: &Hindsight,
) {
    theme::section(ui, "Last decision");
    let (known, decided) = (&hindsight.known, scenario.columns.named("weighed_at").bits(&person.mind));
    let replayed = known.decision.as_ref().map(|worked| &worked.decision);
    let Some(decision) = watched.into_iter().chain(replayed).max_by_key(|decision| decision.tick) else {
        let at = scenario.seconds_in(decided);
        let words = match known.progress {
            _ if decided == 0 => "It has not weighed its options yet.".to_owned(),
            _ if known.is_out_of_reach => {
                format!("It last decided at {at} s, before the earliest moment that is kept.")
            }
            _ if known.lacks_room => {
                "There is no memory free to replay its last decision. The next will show.".to_owned()
            }
            progress => format!("Replaying its decision at {at} s: {:.0}%", 100.0 * progress.unwrap_or(0.0)),
        };
        theme::note(ui, words);
        return;
    };
    let Decision { tick, candidates } = decision;
    let measure = match &scenario.groups[person.group] {
        group if group.decides_by(Decider::Plan) => "its plan first, and else by score",
        group if group.decides_by(Decider::Temperament) => "temperament first, and else by score",
        group if group.decides_by(Decider::Weighted) => "weighted lot",
        group if group.decides_by(Decider::Mood) => "score and mood",
        _ => "score",
    };
    theme::note(ui, format!("At {} s, by {measure}. Click one for its terms.", scenario.seconds_in(*tick)));
    let open = || candidates.iter().filter(|candidate| candidate.is_open()).map(|candidate| candidate.worth);
    let range = [open().fold(0.0, f32::min), open().fold(f32::MIN_POSITIVE, f32::max)];
    let table = Table { scenario, hindsight, decision, range };
    // In the file's order, so that rows hold still. Those that were not on offer are folded away.
    let numbers = Vec::from_iter(0..candidates.len());
    let (offered, closed): (Vec<_>, Vec<_>) = numbers
        .chunk_by(|&a, &b| candidates[a].action == candidates[b].action)
        .partition(|of_action| of_action.iter().any(|&n| candidates[n].is_open()));
    let rows = |ui: &mut Ui, actions: &[&[usize]]| actions.iter().for_each(|of_action| table.action(ui, of_action));
    rows(ui, &offered);
    if closed.len() <= 3 {
        rows(ui, &closed);
    } else {
        let title = RichText::new(format!("{} not on offer", closed.len())).size(13.0).color(theme::FAINT);
        egui::CollapsingHeader::new(title).id_salt("closed").show_unindented(ui, |ui| rows(ui, &closed));
    }
}

impl Table<'_> {
    /// None until the decision has been replayed.
    fn terms(&self, n: usize) -> Option<Terms<'_>> {
        let worked = self.hindsight.known.decision.as_ref().filter(|it| it.decision.tick == self.decision.tick)?;
        let candidate = &self.decision.candidates[n];
        let workings = self.hindsight.workings(candidate.action);
        Some(Terms { scenario: self.scenario, candidate, workings, values: worked.values(n) })
    }

    /// The rows of one action's candidates, which are given by their numbers.
    fn action(&self, ui: &mut Ui, of_action: &[usize]) {
        let (scenario, range, all) = (self.scenario, self.range, &self.decision.candidates);
        let mut ranked = of_action.to_vec();
        let rank = |n: usize| (all[n].won, all[n].is_open());
        ranked.sort_by(|&a, &b| rank(b).cmp(&rank(a)).then(all[b].worth.total_cmp(&all[a].worth)));
        let (action, candidates) =
            (&scenario.actions[all[ranked[0]].action], Vec::from_iter(ranked.iter().map(|&n| all[n])));
        // The rank of the candidate whose terms show. None while the action is folded.
        let key = ui.scope_id().with(&action.name);
        let mut unfolded: Option<usize> = ui.data(|data| data.get_temp(key)).flatten();
        if row(ui, scenario, &theme::with_icon(Some(action), &action.name), &candidates, range).clicked() {
            unfolded = unfolded.xor(Some(0));
        }
        match unfolded.map(|rank| rank.min(ranked.len() - 1)) {
            None => self.why_not(ui, ranked[0]),
            Some(shown) => {
                for (rank, &n) in ranked.iter().enumerate() {
                    let name = format!("     {}", target_of(scenario, action, &all[n]));
                    let has_target = all[n].target.is_some() && action.target != Target::Here;
                    if has_target && row(ui, scenario, &name, &all[n..=n], range).clicked() {
                        unfolded = Some(rank);
                    }
                    if rank == shown {
                        self.why_not(ui, n);
                        self.workings(ui, n);
                    }
                }
            }
        }
        ui.data_mut(|data| data.insert_temp(key, unfolded));
    }

    /// What ruled a candidate out, if anything did.
    fn why_not(&self, ui: &mut Ui, n: usize) {
        let Some((_, why)) = self.decision.candidates[n].why_not(self.scenario) else { return };
        let values = self.terms(n).and_then(Terms::of_false_clause).map(|values| format!(": {values}"));
        let margin = egui::Margin { left: 16, bottom: 2, ..Default::default() };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| theme::note(ui, why + &values.unwrap_or_default()));
    }

    fn workings(&self, ui: &mut Ui, n: usize) {
        let candidate = &self.decision.candidates[n];
        egui::Frame::new().fill(theme::VOID).corner_radius(4).inner_margin(5).show(ui, |ui| {
            ui.set_width(ui.available_width());
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 14.0);
            match self.terms(n) {
                Some(terms) => terms.show(ui),
                None if self.hindsight.known.progress.is_some() => _ = theme::note(ui, "Replaying it for its terms…"),
                None if self.hindsight.known.lacks_room => _ = theme::note(ui, "There is no memory free to replay it."),
                None => _ = theme::note(ui, "Pause to see its terms."),
            }
            if let Some(odds) = candidate.odds {
                theme::note(ui, format!("Its odds in the draw were {:.1}%.", 100.0 * odds));
            } else if candidate.current && candidate.standing > candidate.worth {
                theme::note(ui, format!("It was under way, so the margin made that {:.3}.", candidate.standing));
            }
        });
    }
}

fn target_of(scenario: &Scenario, action: &Action, candidate: &Candidate) -> String {
    match candidate.target {
        None => "no target".to_owned(),
        Some(_) if action.target == Target::Here => "here".to_owned(),
        Some(id) if action.target.is_agent() => names::of(scenario, id),
        Some(id) if let Some(place) = action.target.area(id, scenario) => place.name.clone(),
        Some(id) if let (Target::Waypoint, Some(waypoints)) = (action.target, &scenario.waypoints) => {
            format!("waypoint {}", waypoints.numbers[id as usize])
        }
        Some(_) => format!("{:.0} m away", candidate.distance),
    }
}

/// A bar for the first candidate, and a tick for each of the others.
fn row(ui: &mut Ui, scenario: &Scenario, name: &str, candidates: &[Candidate], range: [f32; 2]) -> egui::Response {
    let [low, high] = range;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::CLICK);
    let (best, painter) = (&candidates[0], ui.painter());
    let verdict = match (best.offered, best.reachable, best.won, best.current) {
        (false, ..) => "not offered",
        (_, false, ..) => "no way there",
        (_, _, true, true) => "kept on",
        (_, _, true, false) => "chosen",
        _ => "outscored",
    };
    let weighed = best.target.map(|_| format!("{:.3}, ", best.worth));
    let said = format!("{}: {}{verdict}", name.trim(), weighed.unwrap_or_default());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &said));
    let (colour, fill) = match (best.won, best.is_open()) {
        (true, _) => (theme::ACCENT, theme::ACCENT),
        (_, true) => (theme::BRIGHT, ui.visuals().selection.bg_fill),
        _ => (theme::FAINT, theme::RAISED),
    };
    if response.hovered() {
        painter.rect_filled(rect, 3.0, theme::RAISED.gamma_multiply(0.5));
    }
    let names = (0.45 * rect.width()).min(134.0);
    let track =
        Rect::from_min_max(pos2(rect.left() + names, rect.top() + 4.0), pos2(rect.right() - 56.0, rect.bottom() - 4.0));
    painter.with_clip_rect(rect.with_max_x(track.left() - 4.0)).text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        theme::short(name, (names / 7.4) as usize),
        FontId::proportional(13.5),
        colour,
    );
    let worth = if best.worth.abs() < 100.0 { format!("{:.3}", best.worth) } else { format!("{:.1e}", best.worth) };
    painter.text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        best.target.map_or("", |_| &worth),
        FontId::monospace(12.0),
        colour,
    );
    if best.is_open() {
        let x = |worth: f32| track.left() + track.width() * (worth - low) / (high - low);
        let ends = [x(0.0), x(best.worth)];
        painter.rect_filled(
            Rect::from_x_y_ranges(ends[0].min(ends[1])..=ends[0].max(ends[1]) + 1.0, track.y_range()),
            2.0,
            fill,
        );
        for other in candidates[1..].iter().filter(|other| other.is_open()) {
            painter.vline(x(other.worth), track.y_range().expand(1.5), (1.0, theme::BRIGHT));
        }
    } else {
        painter.text(track.left_center(), Align2::LEFT_CENTER, verdict, FontId::proportional(11.5), colour);
    }
    let odds = best.odds.map(|odds| format!("its odds were {:.1}%", 100.0 * odds));
    let more = best.why_not(scenario).map(|why| why.1).or(odds).map(|more| format!("; {more}"));
    response.on_hover_text(said + &more.unwrap_or_default())
}
