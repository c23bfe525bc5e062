//! The selected agent's last decision: each action's best candidate, and on a click all of them.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};

use crate::{
    scenario::{Action, Decider, Scenario, Target},
    sim::{
        Simulation,
        trace::{Candidate, Decision},
    },
    viewer::{names, person::Person, theme},
};

pub(super) fn show(ui: &mut Ui, simulation: &Simulation, person: &Person, decision: Option<&Decision>) {
    let scenario = &simulation.scenario;
    theme::section(ui, "Last decision");
    let Some(Decision { tick, candidates }) = decision else {
        theme::note(ui, "It has not weighed its options since you began to watch.");
        return;
    };
    let measure = match &scenario.groups[person.group] {
        group if group.decides_by(Decider::Weighted) => "weighted lot",
        group if group.decides_by(Decider::Mood) => "score and mood",
        _ => "score",
    };
    theme::note(ui, format!("At {} s, by {measure}. Click for each target.", scenario.seconds_in(*tick)));
    let open = || candidates.iter().filter(|candidate| candidate.is_open()).map(|candidate| candidate.worth);
    let range = [open().fold(0.0, f32::min), open().fold(f32::MIN_POSITIVE, f32::max)];
    // In the file's order, so that rows hold still. Those that were not on offer are folded away.
    let (offered, closed): (Vec<_>, Vec<_>) = candidates
        .chunk_by(|a, b| a.action == b.action)
        .partition(|of_action| of_action.iter().any(Candidate::is_open));
    let rows = |ui: &mut Ui, actions: &[&[Candidate]]| {
        actions.iter().for_each(|of_action| action_rows(ui, scenario, of_action, range))
    };
    rows(ui, &offered);
    if closed.len() <= 3 {
        rows(ui, &closed);
    } else {
        let title = egui::RichText::new(format!("{} not on offer", closed.len())).size(13.0).color(theme::FAINT);
        egui::CollapsingHeader::new(title).id_salt("closed").show_unindented(ui, |ui| rows(ui, &closed));
    }
}

fn action_rows(ui: &mut Ui, scenario: &Scenario, of_action: &[Candidate], range: [f32; 2]) {
    let action = &scenario.actions[of_action[0].action];
    let mut ranked = of_action.to_vec();
    ranked.sort_by(|a, b| (b.won, b.is_open()).cmp(&(a.won, a.is_open())).then(b.worth.total_cmp(&a.worth)));
    let key = ui.scope_id().with(&action.name);
    let mut unfolded = ui.data(|data| data.get_temp(key)).unwrap_or(false);
    unfolded ^= row(ui, scenario, &theme::with_icon(Some(action), &action.name), &ranked, range).clicked();
    ui.data_mut(|data| data.insert_temp(key, unfolded));
    for candidate in ranked.iter().filter(|_| unfolded) {
        let name = format!("      {}", target_of(scenario, action, candidate));
        row(ui, scenario, &name, std::slice::from_ref(candidate), range);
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
    let track =
        Rect::from_min_max(pos2(rect.left() + 120.0, rect.top() + 4.0), pos2(rect.right() - 50.0, rect.bottom() - 4.0));
    painter.with_clip_rect(rect.with_max_x(track.left() - 4.0)).text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        theme::short(name, 19),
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
