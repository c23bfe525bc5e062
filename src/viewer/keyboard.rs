//! Shortcuts. A press counts with the modifiers that were held at the time, which a slow frame may see released.

use egui::{Event, Key, Ui};

fn count(ui: &Ui, wanted: Key, with_command: bool) -> usize {
    let is_it = |event: &&Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && modifiers.command == with_command);
    ui.input(|input| input.events.iter().filter(is_it).count())
}

/// How often the key was pressed without Ctrl since the last frame. Typing in a field does not count.
pub(super) fn presses(ui: &Ui, key: Key) -> usize {
    if ui.ctx().egui_wants_keyboard_input() { 0 } else { count(ui, key, false) }
}

pub(super) fn pressed(ui: &Ui, key: Key) -> bool {
    presses(ui, key) > 0
}

/// Whether it was pressed with Ctrl, or Cmd on a Mac, even in a field.
pub(super) fn commanded(ui: &Ui, key: Key) -> bool {
    count(ui, key, true) > 0
}
