//! The search box over the map: finds agents by name, id or formula, lists them, and marks them on the map.

mod query;

use egui::{Align2, Color32, FontId, Key, Rect, RichText, Sense, Ui, text::LayoutJob, vec2};
pub(super) use query::Query;
use query::{Circle, Meaning};

use super::{Session, camera::Lens, keyboard, person::Person, routes::visibility, session::Moment, theme};
use crate::{
    error::{Error, Result},
    render::scale::swatch,
    scenario::Scenario,
    sim::search::MOST_MARKED,
    text::thousands,
    world::RADIUS,
};

const MARK: Color32 = Color32::from_rgb(90, 255, 210);
const MOST_LISTED: usize = 1000;
const ROW: f32 = 20.0;
/// In seconds. The text is taken up once typing has stopped for this long.
const LULL: f64 = 0.25;
/// In metres a point: going to an agent zooms in at least this far.
const NEAR: f32 = 0.04;

#[derive(Default)]
pub(super) struct Search {
    is_open: bool,
    wants_focus: bool,
    typed: String,
    typed_at: f64,
    /// The text as it was at the last lull.
    asked: String,
    /// Enter was pressed, and the matches were not yet known.
    wants_next: bool,
    /// The agents in the rows that are in view, and the moment that they were read at.
    rows: (Option<Moment>, Vec<Person>),
}

impl Search {
    /// Returns whether it was open.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.is_open)
    }

    /// Call when the run is replaced.
    pub fn forget(&mut self) {
        self.rows = Default::default();
    }

    /// Also takes the keys that open it: `/` and Ctrl+F. `lag` is as for the map.
    pub fn show(&mut self, ui: &Ui, session: &mut Session, lens: &mut Lens, lag: f32, has_button: bool) -> Result<()> {
        let mut opens = keyboard::pressed(ui, Key::Slash) || keyboard::commanded(ui, Key::F);
        if lens.pane.size().min_elem() < 120.0 {
            return Ok(());
        }
        let corner = lens.pane.min + vec2(10.0, 10.0);
        if self.is_open {
            self.show_open(ui, session, lens, lag)?;
        } else if has_button {
            let area = egui::Area::new(egui::Id::unique("find")).order(egui::Order::Background).fixed_pos(corner);
            let hint = "Find agents by name, id or formula: / or Ctrl+F";
            opens |= area.show(ui.ctx(), |ui| ui.button("🔍 Find").on_hover_text(hint).clicked()).inner;
        }
        if opens {
            (self.is_open, self.wants_focus) = (true, true);
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn show_open(&mut self, ui: &Ui, session: &mut Session, lens: &mut Lens, lag: f32) -> Result<()> {
        if self.wants_next || ui.input(|input| input.time) > self.typed_at + LULL {
            self.typed.trim().clone_into(&mut self.asked);
        }
        let (moment, query) = (session.moment(), &mut session.watched.query);
        let is_reading = query.read(&session.simulation, &self.asked)? || self.asked != self.typed.trim();
        let circle = circle_to_mark(lens, query);
        if !query.find(&session.simulation, moment, circle)? || is_reading {
            ui.ctx().request_repaint_after_secs(0.03);
        }
        let ids = match (&query.meaning, &query.matches) {
            (Some(Ok(Meaning { id: Some(id), .. })), _) => vec![*id],
            (_, matches) => Vec::from_iter(matches.iter().flat_map(|matches| matches.ids()).take(MOST_LISTED)),
        };
        let mut chosen = None;
        if self.wants_next && !is_reading {
            let selected = session.watched.selected();
            chosen = ids.iter().skip_while(|&&id| Some(id) != selected).nth(1).or(ids.first()).copied();
            self.wants_next = false;
        }
        marks(ui, session, lens, lag);

        let area = egui::Area::new(egui::Id::unique("search")).order(egui::Order::Foreground);
        let shown = area.fixed_pos(lens.pane.min + vec2(10.0, 10.0)).show(ui.ctx(), |ui| {
            theme::card().fill(theme::PANEL).show(ui, |ui| {
                ui.set_width((0.4 * lens.pane.width()).clamp(210.0, 320.0));
                self.field(ui);
                verdict(ui, &session.watched.query, &self.asked, is_reading, ids.len());
                self.list(ui, session, &ids, (0.3 * lens.pane.height()).max(3.0 * ROW))
            })
        });
        if let Some(id) = chosen.or(shown.inner.inner?) {
            session.watched.select(Some(id));
            lens.zoom((lens.scale / NEAR).max(1.0), lens.pane.center());
            lens.follows = true;
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn field(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.typed).hint_text("Name, id or formula");
            let field = ui.add(field.font(egui::TextStyle::Monospace).desired_width(ui.available_width() - 30.0));
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search"));
            if field.changed() {
                self.typed_at = ui.input(|input| input.time);
            }
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            self.wants_next |= is_entered;
            self.wants_focus = (self.wants_focus || is_entered) && !field.has_focus();
            if self.wants_focus {
                field.request_focus();
                ui.ctx().request_repaint();
            }
            let close = ui.small_button("×").on_hover_text("Esc");
            close.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Close the search"));
            self.is_open &= !close.clicked();
        });
    }

    /// Returns the agent that was clicked. Only the rows in view are read back.
    fn list(&mut self, ui: &mut Ui, session: &Session, ids: &[u32], height: f32) -> Result<Option<u32>> {
        let Session { simulation, probe, watched, copy, .. } = session;
        if ids.is_empty() {
            return Ok(None);
        }
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().scroll) = (0.0, egui::style::ScrollStyle::solid());
        let height = height.min(ROW * ids.len() as f32);
        let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let shown = list.show_rows(ui, ROW, ids.len(), |ui, range| {
            let (ids, moment) = (&ids[range], watched.query.moment());
            let is_stale = self.rows.0 != moment || !self.rows.1.iter().map(|person| &person.id).eq(ids);
            if is_stale && !simulation.is_mid_tick() {
                let dossiers = ids.iter().zip(probe.dossiers(simulation, *copy, ids)?);
                self.rows = (moment, dossiers.map(|(&id, dossier)| Person::new(simulation, id, dossier)).collect());
            }
            let clicked = self.rows.1.iter().filter(|it| row(ui, &simulation.scenario, it, watched.selected()));
            Ok(clicked.fold(None, |_, person| Some(person.id)))
        });
        shown.inner
    }
}

/// The whole world if all matches can be marked. Otherwise a circle round the view, which changes only in coarse steps.
fn circle_to_mark(lens: &Lens, query: &Query) -> Circle {
    if query.matches.as_ref().is_none_or(|matches| matches.count <= MOST_MARKED) {
        return (glam::Vec2::ZERO, f32::MAX);
    }
    let reach = lens.scale * lens.pane.size().length() / 2.0 / lens.orbit.tilt.cos();
    let step = (reach / 4.0).log2().floor().exp2();
    ((lens.centre.truncate() / step).round() * step, ((reach / step).ceil() + 1.0) * step)
}

fn marks(ui: &Ui, session: &Session, lens: &Lens, lag: f32) {
    let (painter, scenario) = (ui.painter_at(lens.pane), &session.simulation.scenario);
    let radius = (1.9 * RADIUS / lens.scale).max(4.5);
    for body in session.watched.query.matches.iter().flat_map(|matches| &matches.marked) {
        let position = body.position - body.velocity() * scenario.tick as f32 * lag;
        let (at, strength) = (lens.figure_on_screen(position), visibility(lens, &scenario.world, position));
        painter.circle_stroke(at, radius, (3.5, theme::VOID.gamma_multiply(0.6 * strength)));
        painter.circle_stroke(at, radius, (1.6, MARK.gamma_multiply(strength)));
    }
}

/// How many match, or what is wrong with the text.
fn verdict(ui: &mut Ui, query: &Query, text: &str, is_reading: bool, listed: usize) {
    match (&query.meaning, &query.matches) {
        _ if is_reading => _ = theme::note(ui, "Searching…"),
        (None, _) => {
            theme::note(
                ui,
                "Such as Tam, 1500, a group, an action, or energy < 0 and stuck. Enter goes to the next match.",
            );
        }
        (Some(Err(mistake)), _) => explain(ui, text, mistake),
        (Some(Ok(_)), None) => _ = theme::note(ui, "Searching…"),
        (Some(Ok(Meaning { gloss, .. })), Some(matches)) => {
            let count = match (matches.count as usize).max(listed) {
                0 => "No matches".to_owned(),
                1 => "1 match".to_owned(),
                count => format!("{} matches", thousands(count as u64)),
            };
            let gloss = gloss.as_ref().map(|gloss| format!(", {gloss}")).unwrap_or_default();
            ui.colored_label(MARK, count + &gloss);
            if matches.count as usize > listed {
                let marked = if matches.share < 1.0 { " Zoom in to see them all marked." } else { "" };
                theme::note(ui, format!("The first {} are listed.{marked}", thousands(listed as u64)));
            }
        }
    }
}

/// The text with its mistake picked out, what is wrong, and what to do.
fn explain(ui: &mut Ui, text: &str, mistake: &Error) {
    let span = mistake.site.as_ref().map(|site| site.span.clone());
    if let Some(span) = span.filter(|span| text.get(span.clone()).is_some_and(|part| part.len() < text.len())) {
        let mut job = LayoutJob::default();
        let wrong = if span.is_empty() { " ?" } else { &text[span.clone()] };
        for (part, colour) in
            [(&text[..span.start], theme::FAINT), (wrong, theme::WARNING), (&text[span.end..], theme::FAINT)]
        {
            job.append(part, 0.0, egui::TextFormat::simple(FontId::monospace(12.0), colour));
        }
        ui.label(job);
    }
    ui.label(RichText::new(&mistake.message).size(13.0).color(theme::WARNING));
    mistake.help.iter().for_each(|help| _ = ui.label(RichText::new(help).size(13.0)));
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, scenario: &Scenario, person: &Person, selected: Option<u32>) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let (name, doing) = (format!("{} #{}", person.name, person.id), person.doing(scenario));
    let said = format!("{name}, of {}: {doing}", scenario.groups[person.group].name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &said));
    let painter = ui.painter_at(rect);
    if selected == Some(person.id) || response.hovered() {
        let fill = if response.hovered() { theme::RAISED } else { ui.visuals().selection.bg_fill };
        painter.rect_filled(rect, 3.0, fill);
    }
    let shirt = Rect::from_center_size(rect.left_center() + vec2(8.0, 0.0), vec2(9.0, 9.0));
    painter.rect_filled(shirt, 2.0, theme::colour(swatch(person.group)));
    let write = |x: f32, text: String, size: f32, colour| {
        painter
            .text(egui::pos2(x, rect.center().y), Align2::LEFT_CENTER, text, FontId::proportional(size), colour)
            .right()
    };
    let end = write(shirt.right() + 5.0, name, 13.5, theme::BRIGHT);
    write(end + 8.0, theme::with_icon(person.action(scenario), &doing), 12.0, theme::FAINT);
    response.on_hover_text(said).clicked()
}
