//! The bar along the top: time, speed, and which panels are open.

use egui::{Align, Button, Layout, RichText, Ui, vec2};

use crate::{
    text::thousands,
    viewer::{Pace, Session, Shows, Wishes, pace::SPEEDS, theme},
};

fn speed_name(speed: f64) -> String {
    if speed.is_finite() { format!("{speed}×") } else { "Flat out".to_owned() }
}

pub(in crate::viewer) fn transport(
    ui: &mut Ui,
    session: &Session,
    pace: &mut Pace,
    shows: &mut Shows,
    wishes: &mut Wishes,
) {
    let scenario = &session.simulation.scenario;
    egui::Panel::top("transport").frame(theme::panel()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(28.0);
            let roomy = ui.available_width() > 1180.0;
            ui.label(RichText::new(theme::short(&scenario.title(), 18)).heading().color(theme::BRIGHT))
                .on_hover_text(&scenario.description);
            if roomy {
                let copies = if scenario.copies > 1 { format!(" × {}", scenario.copies) } else { String::new() };
                ui.label(
                    RichText::new(format!("{} agents{copies}", thousands(scenario.agents_per_copy().into())))
                        .color(theme::FAINT),
                );
            }
            ui.add_space(12.0);
            let back = session.past.before(session.simulation.ticks()).map(|ticks| scenario.seconds_in(ticks));
            let rewind = ui.add_enabled(back.is_some(), Button::new("Rewind"));
            wishes.rewind |= rewind.on_hover_text(format!("Back to {} s: comma", back.unwrap_or_default())).clicked();
            let play = Button::new(if pace.paused { "▶ Play" } else { "⏸ Pause" }).min_size(vec2(80.0, 0.0));
            pace.paused ^= ui.add(play).on_hover_text("Space").clicked();
            if ui.button("Step").on_hover_text("One tick: full stop").clicked() {
                pace.step_once(session);
            }
            let speeds =
                egui::ComboBox::from_id_salt("speed").width(76.0).selected_text(speed_name(SPEEDS[pace.speed]));
            let speeds = speeds.show_ui(ui, |ui| {
                for (index, speed) in SPEEDS.into_iter().enumerate() {
                    ui.selectable_value(&mut pace.speed, index, speed_name(speed));
                }
            });
            speeds.response.labelled_by(theme::note(ui, "speed").id);
            ui.add_space(6.0);
            clock(ui, session, pace);
            if ui.available_width() > 260.0 {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.toggle_value(&mut shows.help, "Help").on_hover_text("H");
                    wishes.screenshot |= ui.button("Screenshot").on_hover_text("S").clicked();
                    ui.toggle_value(&mut shows.plots, "Plots").on_hover_text("G");
                    if ui.available_width() > 50.0 {
                        wishes.snapshot |=
                            ui.button("Snapshot").on_hover_text("Save the run, to go on later: Ctrl+S").clicked();
                    }
                    if ui.available_width() > 70.0 {
                        ui.toggle_value(&mut shows.controls, "Controls").on_hover_text("C");
                    }
                    if ui.available_width() > 50.0 {
                        ui.toggle_value(&mut shows.editor, "Edit").on_hover_text("Groups and dialogues: E");
                    }
                });
            }
        });
    });
}

fn clock(ui: &mut Ui, session: &Session, pace: &Pace) {
    let simulation = &session.simulation;
    let seconds = simulation.scenario.seconds_in(simulation.ticks());
    let places = if simulation.scenario.tick < 0.1 { 2 } else { 1 };
    ui.label(RichText::new(format!("{seconds:6.places$} s")).monospace().size(15.0).color(theme::BRIGHT));
    if simulation.scenario.clock.is_some() {
        let [day, start] = simulation.scenario.day().map(u64::from);
        let minutes = (u64::from(simulation.ticks()) + start) * 1440 / day;
        ui.label(
            RichText::new(format!("day {}, {:02}:{:02}", minutes / 1440, minutes / 60 % 24, minutes % 60))
                .color(theme::BRIGHT),
        );
    }
    let Some(factor) = pace.real_time_factor() else { return };
    let wanted = SPEEDS[pace.speed];
    let colour = if wanted.is_finite() && factor < 0.85 * wanted { theme::WARNING } else { theme::FAINT };
    let places = if factor < 0.9 { 2 } else { 1 };
    ui.label(RichText::new(format!("{factor:.places$}× real time")).color(colour))
        .on_hover_text(format!("Simulated seconds in each real one, on {}", simulation.gpu.adapter));
}
