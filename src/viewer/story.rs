//! How a scenario is introduced: its `[view]` is put into effect, and its description shows above the map.

use egui::{Button, Color32, FontId, Key, RichText, TextFormat, Ui, text::LayoutJob};

use super::{Plots, Session, Viewer, keyboard::pressed, overlay::Shown, pace::SPEEDS, theme};
use crate::{
    render::{Framing, Sight},
    scenario::Scenario,
};

impl Viewer {
    /// Opens a run with this camera, and with the rest of what its `[view]` asks for.
    pub(super) fn stage(&mut self, ui: &Ui, session: &mut Session, framing: Framing) {
        let (scenario, framing) = (&session.simulation.scenario, framing.on_places(&session.simulation));
        self.map.camera.frame(&framing, &scenario.world);
        session.watched.select(framing.aim.follows);
        scenario.view.watch.iter().for_each(|&id| session.watched.toggle_pin(id));
        let misfit = |n: &usize| (SPEEDS[*n] / scenario.view.playback.unwrap_or(1.0)).ln().abs().to_bits();
        self.pace.speed = (0..SPEEDS.len()).min_by_key(misfit).unwrap_or(self.pace.speed);
        self.look = framing.look;
        self.plots = Plots::default();
        self.plots.show_measures(&scenario.view.plot);
        Shown::change(ui.ctx(), |shown| shown.description = true);
    }

    /// Hands the view from the run that is shown to the one that replaces it. The user's camera, colours and watched
    /// agents stay, unless the new run is of another scenario or has another `[view]`.
    pub(super) fn restage(&mut self, ui: &Ui, session: &mut Session) {
        let Some(old) = &self.session else { return };
        let (earlier, scenario) = (&old.simulation.scenario, &session.simulation.scenario);
        let is_same = earlier.title() == scenario.title();
        let has_view = !(earlier.view.written.is_empty() && scenario.view.written.is_empty());
        // The loader has refused a view with a mistake.
        let framing =
            Framing::staged(scenario, Sight::default(), None).ok().filter(|_| !scenario.view.written.is_empty());
        let framing = framing.unwrap_or_else(|| Framing::of_whole(&scenario.world));
        if has_view && !(is_same && earlier.view.written == scenario.view.written) {
            return self.stage(ui, session, framing);
        }
        // With another population, an id is somebody else.
        let (selected, pinned) = if is_same && earlier.groups().eq(scenario.groups()) {
            (old.watched.selected(), old.watched.pinned())
        } else {
            (framing.aim.follows, &scenario.view.watch[..])
        };
        session.watched.select(selected);
        pinned.iter().for_each(|&id| session.watched.toggle_pin(id));
        self.look = self.look.carried_to(scenario);
        if !self.map.camera.carry_to(&scenario.world) {
            self.map.camera.frame(&framing.on_places(&session.simulation), &scenario.world);
        }
        if !is_same {
            self.plots = Plots::default();
        }
        Shown::change(ui.ctx(), |shown| shown.description |= !is_same);
    }
}

/// A strip above the map, so that it covers nothing. Also takes the keys I and L.
pub(super) fn introduction(ui: &mut Ui, scenario: &Scenario) {
    /// The strip takes at most this share of the map's height, and scrolls if it has more to say.
    const SHARE: f32 = 0.22;

    let (toggles_description, toggles_legend) = (pressed(ui, Key::I), pressed(ui, Key::L));
    let (description, caption) = (scenario.description.trim(), scenario.view.caption.as_str());
    Shown::change(ui.ctx(), |shown| {
        shown.description ^= toggles_description;
        shown.legend ^= toggles_legend;
        shown.has_description = !(description.is_empty() && caption.is_empty());
    });
    let (shown, room) = (Shown::get(ui.ctx()), ui.available_size());
    if !(shown.description && shown.has_description) || room.min_elem() < 160.0 {
        return;
    }
    let size = if room.x < 700.0 { 12.5 } else { 14.0 };
    let mut words = LayoutJob::default();
    let mut add =
        |text: &str, colour: Color32| words.append(text, 0.0, TextFormat::simple(FontId::proportional(size), colour));
    add(description, theme::BRIGHT);
    if !description.is_empty() && !caption.is_empty() {
        add(if description.ends_with(char::is_alphanumeric) { ". " } else { " " }, theme::BRIGHT);
    }
    add(caption, theme::BRIGHT.lerp_to_gamma(theme::ACCENT, 0.55));
    words.wrap.max_width = room.x - 62.0;
    let words = ui.painter().layout_job(words);
    let height = words.size().y.clamp(18.0, SHARE * room.y);

    let frame = theme::panel()
        .fill(theme::PANEL.lerp_to_gamma(theme::RAISED, 0.5))
        .inner_margin(egui::Margin::symmetric(12, 6));
    egui::Panel::top("introduction").frame(frame).resizable(false).exact_size(height + 14.0).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            if close_button(ui, "Close the description", "I") {
                Shown::change(ui.ctx(), |shown| shown.description = false);
            }
            ui.vertical(|ui| {
                egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| ui.label(words));
            });
        });
    });
}

/// A small cross. Gives whether it was clicked.
pub(super) fn close_button(ui: &mut Ui, label: &str, key: &str) -> bool {
    let button = ui.add(Button::new(RichText::new("×").size(15.0).color(theme::FAINT)).frame(false).small());
    button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    button.on_hover_text(format!("{label}: {key}")).clicked()
}
