//! The bar along the top: time, speed, and which panels are open.

use egui::{Align, Button, Layout, Response, RichText, Role, Ui, WidgetInfo, vec2};

use crate::{
    text::thousands,
    viewer::{Pace, Session, Tab, Viewer, pace::SPEEDS, theme, timeline},
};

/// In points. In a narrower window the switches of the panels go into the menu.
const NARROW: f32 = 800.0;

fn speed_name(speed: f64) -> String {
    if speed.is_finite() { format!("{speed}×") } else { "Flat out".to_owned() }
}

impl Viewer {
    pub(in crate::viewer) fn top_bar(&mut self, ui: &mut Ui) {
        egui::Panel::top("transport").frame(theme::panel()).show(ui, |ui| {
            let (size, is_narrow) = (vec2(ui.available_width(), 28.0), ui.available_width() < NARROW);
            // The switches take their room first, so that it is never they that are cut off.
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 5.0;
                ui.toggle_value(&mut self.shows.help, "Help").on_hover_text("H");
                ui.menu_button("Menu", |ui| self.menu(ui, is_narrow));
                if !is_narrow {
                    self.switches(ui);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.shrink_clip_rect(ui.max_rect().expand2(vec2(0.0, 8.0)));
                    self.transport(ui);
                });
            });
        });
    }

    fn switches(&mut self, ui: &mut Ui) {
        let Some(session) = &self.session else { return };
        ui.toggle_value(&mut self.shows.plots, "Plots").on_hover_text("G");
        let edit = if self.editor.is_unsaved() { "Edit (unsaved)" } else { "Edit" };
        for (tab, name, hint) in [
            (Tab::Edit, edit, "Change the level and its rules: E"),
            (Tab::Findings, &timeline::findings_title(session), "What has gone wrong so far: N"),
            (Tab::Controls, "Controls", "Colours, events, parameters and other scenarios: C"),
        ] {
            if ui.selectable_label(self.shows.tab == Some(tab), name).on_hover_text(hint).clicked() {
                self.shows.toggle(tab);
            }
        }
    }

    fn menu(&mut self, ui: &mut Ui, has_switches: bool) {
        if has_switches {
            self.switches(ui);
            ui.separator();
        }
        self.fork.button(ui);
        self.recorder.button(ui);
        self.wishes.screenshot |= ui.button("Screenshot").on_hover_text("S").clicked();
        self.wishes.snapshot |= ui.button("Snapshot").on_hover_text("Save the run, to go on later: Ctrl+S").clicked();
        ui.separator();
        if ui.button("New scenario").on_hover_text("Draw one on an empty floor").clicked() {
            self.new_scenario();
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        let (Some(session), pace, is_roomy) = (&self.session, &mut self.pace, self.shows.is_roomy) else { return };
        let scenario = &session.simulation.scenario;
        let title = RichText::new(theme::short(&scenario.title(), if is_roomy { 18 } else { 11 }));
        let copies = if scenario.copies > 1 { format!(" × {}", scenario.copies) } else { String::new() };
        let agents = format!("{} agents{copies}", thousands(scenario.agents_per_copy().into()));
        ui.label(title.heading().color(theme::BRIGHT)).on_hover_text(format!("{agents}. {}", scenario.description));
        if ui.available_width() > 780.0 {
            ui.label(RichText::new(agents).color(theme::FAINT));
        }
        ui.add_space(8.0);
        // A small window shows only each button's sign.
        let button = |ui: &mut Ui, sign: &str, name: &str, width: f32| -> Response {
            let (text, width) = if is_roomy { (name, width) } else { (sign, 30.0) };
            let response = ui.add(Button::new(text).min_size(vec2(width, 0.0)));
            response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name));
            response
        };
        let back = session.past.before(session.simulation.ticks()).map(|ticks| scenario.seconds_in(ticks));
        let rewind = ui.add_enabled(back.is_some(), |ui: &mut Ui| button(ui, "⏮", "Rewind", 0.0));
        self.wishes.rewind |= rewind.on_hover_text(format!("Back to {} s: comma", back.unwrap_or_default())).clicked();
        let [sign, name] = if pace.paused { ["▶", "▶ Play"] } else { ["⏸", "⏸ Pause"] };
        pace.paused ^= button(ui, sign, name, 80.0).on_hover_text("Play or pause: Space").clicked();
        if button(ui, "⏭", "Step", 0.0).on_hover_text("One tick: full stop").clicked() {
            pace.step_once(session);
        }
        let speeds = egui::ComboBox::from_id_salt("speed").width(62.0).selected_text(speed_name(SPEEDS[pace.speed]));
        let speeds = speeds.show_ui(ui, |ui| {
            for (index, speed) in SPEEDS.into_iter().enumerate() {
                ui.selectable_value(&mut pace.speed, index, speed_name(speed));
            }
        });
        speeds.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "speed"));
        speeds.response.on_hover_text("Speed: [ and ]");
        ui.add_space(6.0);
        clock(ui, session, pace);
    }
}

fn clock(ui: &mut Ui, session: &Session, pace: &Pace) {
    let simulation = &session.simulation;
    let seconds = simulation.scenario.seconds_in(simulation.ticks());
    let places = if simulation.scenario.tick < 0.1 { 2 } else { 1 };
    ui.label(RichText::new(format!("{seconds:6.places$} s")).monospace().size(15.0).color(theme::BRIGHT));
    if simulation.scenario.clock.is_some() && ui.available_width() > 85.0 {
        let [day, start] = simulation.scenario.day().map(u64::from);
        let minutes = (u64::from(simulation.ticks()) + start) * 1440 / day;
        ui.label(
            RichText::new(format!("day {}, {:02}:{:02}", minutes / 1440, minutes / 60 % 24, minutes % 60))
                .color(theme::BRIGHT),
        );
    }
    let Some(factor) = pace.real_time_factor().filter(|_| ui.available_width() > 100.0) else { return };
    let wanted = SPEEDS[pace.speed];
    let colour = if wanted.is_finite() && factor < 0.85 * wanted { theme::WARNING } else { theme::FAINT };
    let places = if factor < 0.9 { 2 } else { 1 };
    ui.label(RichText::new(format!("{factor:.places$}× real time")).color(colour))
        .on_hover_text(format!("Simulated seconds in each real one, on {}", simulation.gpu.adapter));
}
