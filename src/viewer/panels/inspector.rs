//! The panel on the right: everything about the selected agent.

use egui::{Color32, DragValue, Grid, RichText, Sense, Slider, Stroke, Ui, vec2};
use glam::Vec2;

use super::{cards::portrait, character, decision, emotions, monitor, relationships, story};
use crate::{
    columns::{Feeling, NOBODY, Role, TRAITS},
    error::Result,
    render::scale::{mood_colour, swatch},
    scenario::{Scenario, layers::exploration},
    viewer::{Session, camera::Lens, names, overlay::name_quadrants, person::Person, theme, watch::Subject},
};

/// The panel's width in a small window, and in a large one.
const WIDTHS: [f32; 2] = [272.0, 324.0];

/// What the user has asked for, to be done once the panel no longer borrows the session.
pub(super) enum Wish {
    Set(usize, f32),
    Remember(Box<[Feeling; 8]>),
    /// Orders the agent to take this action.
    Order(usize),
    Select(Option<u32>),
    TogglePin,
    WholeStory,
}

pub(in crate::viewer) fn inspector(ui: &mut Ui, session: &mut Session, lens: &mut Lens, is_paused: bool) -> Result<()> {
    let (watched, scenario) = (&session.watched, &session.simulation.scenario);
    let Some(id) = watched.selected() else { return Ok(()) };
    let Some((person, (subject, picture))) = watched.person(id).zip(watched.subject(id)) else { return Ok(()) };
    let mut wishes = Vec::new();
    let window = ui.ctx().content_rect().size();
    let width = (0.27 * window.x).clamp(WIDTHS[0], WIDTHS[1]);
    egui::Panel::right("inspector").frame(theme::panel()).resizable(false).exact_size(width).show(ui, |ui| {
        ui.horizontal(|ui| {
            portrait(ui, picture, person.mood, if width < WIDTHS[1] || window.y < 760.0 { 68.0 } else { 104.0 });
            ui.vertical(|ui| heading(ui, scenario, (id, person), watched.pinned().contains(&id), lens, &mut wishes));
        });
        // A floating bar would lie over the scores.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().button_padding.y = 1.0;
            character::steer(ui, scenario, (id, person), &mut wishes);
            monitor::intent(ui, scenario, person, &mut wishes);
            steady(ui, id, is_paused && !ui.rect_contains_pointer(ui.clip_rect()), |ui| {
                decision::show(ui, scenario, person, subject.decision.as_ref(), &watched.hindsight);
                story::show(ui, scenario, id, &watched.hindsight.known, &mut wishes);
            });
            if scenario.layers.episodes.is_on {
                monitor::episodes(ui, &session.simulation, person, &mut wishes);
            }
            theme::section(ui, "Mood");
            ui.horizontal(|ui| {
                mood_plane(ui, scenario, person, subject, &mut wishes);
                ui.vertical(|ui| mood_and_variables(ui, scenario, person, &mut wishes));
            });
            if let Some(waypoints) = &scenario.waypoints {
                let (visited, all) =
                    (exploration::visited(&scenario.columns, &person.mind).count(), waypoints.numbers.len());
                theme::note(ui, format!("Has visited or heard of {visited} of {all} waypoints."));
            }
            if scenario.layers.emotion.is_on {
                emotions::show(ui, scenario, (id, person), &mut wishes);
            }
            theme::section(ui, "Personality");
            shares(ui, &TRAITS, scenario, person, &mut wishes);
            character::show(ui, scenario, person, &mut wishes);
            if session.simulation.has_relationships() {
                relationships::show(ui, scenario, watched, person, &mut wishes);
            }
            if scenario.layers.recollections.is_on {
                relationships::recollections(ui, &session.simulation, person);
            }
        });
    });
    for wish in wishes {
        match wish {
            Wish::Set(column, value) => session.set_column(id, column, value)?,
            Wish::Remember(memories) => session.set_memories(id, *memories)?,
            Wish::Order(action) => session.order(id, action, None)?,
            Wish::TogglePin => session.watched.toggle_pin(id),
            Wish::WholeStory => session.watched.hindsight.known.wants_all = true,
            Wish::Select(other) => {
                session.watched.select(other);
                lens.follows = other.is_some();
            }
        }
    }
    Ok(())
}

/// For parts whose height changes as the run goes on. They keep the most that they have had, so that the sliders below
/// hold still. A click on them, which may fold something, another agent, or a pause with the pointer elsewhere starts
/// that afresh.
fn steady(ui: &mut Ui, id: u32, is_at_rest: bool, parts: impl FnOnce(&mut Ui)) {
    let (key, shown) = (ui.scope_id().with("steady"), ui.scope(parts).response.rect);
    let now = ui.input(|input| input.time);
    let (of, mut most, mut clicked_at) = ui.data(|data| data.get_temp(key)).unwrap_or((id, 0.0f32, f64::MIN));
    if ui.rect_contains_pointer(shown) && ui.input(|input| input.pointer.any_click()) {
        clicked_at = now;
    }
    // Folding takes a moment.
    most = if is_at_rest || of != id || now < clicked_at + 0.5 { shown.height() } else { most.max(shown.height()) };
    ui.add_space(most - shown.height());
    ui.data_mut(|data| data.insert_temp(key, (id, most, clicked_at)));
}

fn heading(
    ui: &mut Ui,
    scenario: &Scenario,
    (id, person): (u32, &Person),
    pinned: bool,
    lens: &mut Lens,
    wishes: &mut Vec<Wish>,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let name = |ui: &mut Ui| ui.label(RichText::new(&person.name).size(19.0).color(theme::BRIGHT));
    let close = |ui: &mut Ui| ui.small_button("Close").on_hover_text("Esc");
    if egui::Sides::new().shrink_left().truncate().show(ui, name, close).1.clicked() {
        wishes.push(Wish::Select(None));
    }
    theme::key(
        ui,
        theme::colour(swatch(person.group)),
        &format!("{}, #{id}", theme::short(&scenario.groups[person.group].name, 14)),
    );
    ui.add(egui::Label::new(theme::with_icon(person.action(scenario), &person.doing(scenario))).truncate());
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding = vec2(5.0, 2.0);
        lens.follows ^= ui.add(egui::Button::new("Follow").selected(lens.follows)).on_hover_text("F").clicked();
        if ui.button("Zoom").on_hover_text("Or double-click it").clicked() {
            lens.close_in();
        }
        if ui.add(egui::Button::new("Pin").selected(pinned)).on_hover_text("Keep it as a card: P").clicked() {
            wishes.push(Wish::TogglePin);
        }
    });
}

fn mood_plane(ui: &mut Ui, scenario: &Scenario, person: &Person, subject: &Subject, wishes: &mut Vec<Wish>) {
    let side = (ui.available_width() - 130.0).clamp(96.0, 132.0);
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Mood plane"));
    let inner = rect.shrink(5.0);
    let place = |mood: Vec2| inner.center() + vec2(mood.x, -mood.y) * inner.width() / 2.0;
    let painter = ui.painter();
    painter
        .add(theme::gradient(rect, |at| theme::PANEL.lerp_to_gamma(theme::colour(mood_colour(2.0 * at - 1.0)), 0.5)));
    let axis = Stroke::new(1.0, Color32::from_white_alpha(24));
    painter.hline(rect.x_range(), rect.center().y, axis);
    painter.vline(rect.center().x, rect.y_range(), axis);
    name_quadrants(painter, rect, |_| Color32::from_white_alpha(170));
    for (n, (&from, &to)) in subject.moods.iter().zip(subject.moods.iter().skip(1)).enumerate() {
        let recency = (n + 2) as f32 / subject.moods.len() as f32;
        painter.line_segment([place(from), place(to)], (1.5, theme::BRIGHT.gamma_multiply(0.15 + 0.7 * recency)));
    }
    let desired = place(Vec2::new(1.0, person.desired_energy));
    painter.extend(egui::Shape::dotted_line(
        &[place(person.mood), desired],
        theme::BRIGHT.gamma_multiply(0.5),
        5.0,
        0.8,
    ));
    painter.circle_stroke(desired, 4.5, (2.0, theme::BRIGHT));
    painter.circle(place(person.mood), 5.0, theme::BRIGHT, (1.5, theme::VOID));
    if let Some(pointer) = response.interact_pointer_pos() {
        let mood = (pointer - inner.center()) / (inner.width() / 2.0);
        let column = |name| scenario.columns.index_of(name);
        wishes.extend([Wish::Set(column("pleasantness"), mood.x), Wish::Set(column("energy"), -mood.y)]);
    }
    response.on_hover_text(
        "The dot is its mood, the line where that has been, and the ring the mood it desires. Drag to change it.",
    );
}

fn mood_and_variables(ui: &mut Ui, scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    let group = &scenario.groups[person.group];
    for (index, column) in scenario.columns.iter().enumerate() {
        let held = column.get(&person.mind);
        let has = column.role == Role::Variables && group.has(index);
        if column.holds_agent && (has || (matches!(column.role, Role::Signals | Role::Reaction) && held != NOBODY)) {
            let name = |ui: &mut Ui| ui.label(column.name.trim_end_matches(".subject"));
            let whom = |ui: &mut Ui| {
                ui.add_enabled(
                    held != NOBODY,
                    egui::Button::new(if held == NOBODY { "nobody".into() } else { names::of(scenario, held as u32) }),
                )
            };
            if egui::Sides::new().shrink_left().truncate().show(ui, name, whom).1.clicked() {
                wishes.push(Wish::Select(Some(held as u32)));
            }
        } else if column.role == Role::Mood || has {
            let mut value = column.get(&person.mind) as f32;
            let speed = 0.005 * value.abs().max(1.0);
            let (label, field) = egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.label(&column.name),
                |ui| ui.add(DragValue::new(&mut value).speed(speed).fixed_decimals(2).update_while_editing(false)),
            );
            if field.labelled_by(label.id).changed() && value.is_finite() {
                wishes.push(Wish::Set(index, value));
            }
        }
    }
}

/// Sliders for columns that run from 0 to 1.
pub(super) fn shares(ui: &mut Ui, names: &[&str], scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let width_of = |name: &&str| {
        ui.painter().layout_no_wrap(name.trim_start_matches("facet.").to_owned(), font.clone(), theme::BRIGHT).size().x
    };
    let widest = names.iter().map(width_of).fold(0.0, f32::max);
    ui.spacing_mut().slider_width = (ui.available_width() - widest - 64.0).clamp(32.0, 96.0);
    Grid::new(names).num_columns(2).spacing(vec2(8.0, 3.0)).show(ui, |ui| {
        for &name in names {
            let Some(column) = scenario.columns.readable(name) else { continue };
            let mut value = scenario.columns[column].get(&person.mind) as f32;
            let label = ui.label(name.trim_start_matches("facet."));
            // `SliderClamping::Always` would round the value, so merely showing an agent would change it.
            let slider = Slider::new(&mut value, 0.0..=1.0).clamping(egui::SliderClamping::Edits).fixed_decimals(2);
            if ui.add(slider).labelled_by(label.id).changed() && value.is_finite() {
                wishes.push(Wish::Set(column, value));
            }
            ui.end_row();
        }
    });
}
