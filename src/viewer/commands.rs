//! What the keys and the top bar ask for.

use egui::{Key, Ui};

use super::{Tab, Viewer, keyboard};
use crate::{error::Result, files::unused_path, sim::Snapshot};

/// Requests from a key or a button that have not been carried out yet.
#[derive(Default)]
pub(super) struct Wishes {
    pub screenshot: bool,
    pub snapshot: bool,
    pub rewind: bool,
}

impl Viewer {
    pub(super) fn take_keys(&mut self, ui: &Ui) {
        let (pressed, presses) = (|key| keyboard::pressed(ui, key), |key| keyboard::presses(ui, key));
        let toggled = |key| presses(key) % 2 == 1;
        self.pace.paused ^= toggled(Key::Space);
        self.pace.change_speed(presses(Key::CloseBracket) as i32 - presses(Key::OpenBracket) as i32);
        for (key, tab) in [(Key::C, Tab::Controls), (Key::N, Tab::Findings), (Key::E, Tab::Edit)] {
            if toggled(key) {
                self.shows.toggle(tab);
            }
        }
        self.shows.plots ^= toggled(Key::G);
        self.shows.help ^= pressed(Key::H) || pressed(Key::F1) || pressed(Key::Questionmark);
        // F12 types nothing, so it works in a field too.
        self.wishes.screenshot |= pressed(Key::S) || ui.input(|input| input.key_pressed(Key::F12));
        self.wishes.snapshot |= keyboard::commanded(ui, Key::S);
        self.wishes.rewind |= pressed(Key::Comma);
        if pressed(Key::R) {
            self.loader.load(self.loader.recipe().clone());
        }
        let Some(session) = &mut self.session else { return };
        (0..presses(Key::Period)).for_each(|_| self.pace.step_once(session));
        if toggled(Key::P) {
            session.watched.selected().into_iter().for_each(|id| session.watched.toggle_pin(id));
        }
        self.map.camera.follows ^= toggled(Key::F);
        let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some()) || egui::Popup::is_any_open(ui.ctx());
        if pressed(Key::Escape) && !is_covered && !self.search.close() && !self.controls.disarm() {
            session.watched.select(None);
        }
    }

    pub(super) fn grant_wishes(&mut self, ui: &Ui) -> Result<()> {
        let Some(session) = &mut self.session else { return Ok(()) };
        if std::mem::take(&mut self.wishes.rewind) {
            self.pace.rewind(session);
        }
        if std::mem::take(&mut self.wishes.snapshot) {
            let path = unused_path(&self.folder.join(session.simulation.scenario.title()), Snapshot::EXTENSION);
            let saved = session.between_ticks()?.snapshot()?.save(&path).inspect(|()| self.loader.remember(&path));
            self.notify(ui.ctx(), saved.map_or_else(|error| error.message, |()| format!("Saved {}", path.display())));
        }
        Ok(())
    }
}
