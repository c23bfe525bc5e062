//! The switches for the description, the names and the tilted view, and the floor picker, in the map's corner.

use egui::{Align2, Key, Ui, vec2};

use super::{camera::Lens, keyboard, overlay::Shown, theme};
use crate::{
    render::{Orbit, framing::cuts},
    scenario::World,
};

const ALL: &str = "All floors";

/// Also takes the keys T, Page Up and Page Down.
pub(super) fn picker(ui: &Ui, lens: &mut Lens, world: &World) {
    let pressed = |key| keyboard::pressed(ui, key);
    let mut floors = cuts(world);
    floors.push((ALL.to_owned(), Orbit::UNCUT));
    let away = |n: &usize| (floors[*n].1 - lens.orbit.cut).abs().to_bits();
    let shown = (0..floors.len()).min_by_key(away).unwrap_or(0);
    let mut chosen =
        (shown + usize::from(pressed(Key::PageUp))).saturating_sub(pressed(Key::PageDown).into()).min(floors.len() - 1);

    let area = egui::Area::new(egui::Id::unique("floors")).order(egui::Order::Background).pivot(Align2::RIGHT_TOP);
    area.fixed_pos(lens.pane.right_top() + vec2(-10.0, 10.0)).show(ui.ctx(), |ui| {
        theme::card().inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let mut words = Shown::get(ui.ctx());
            if words.has_description && !words.description {
                words.description = ui.selectable_label(false, "About").on_hover_text("The description: I").clicked();
            }
            ui.toggle_value(&mut words.names, "Names").on_hover_text("The names of places and agents");
            Shown::change(ui.ctx(), |shown| *shown = words);
            let hint = "Tilt the view (T). Drag with the right button to go round the level.";
            if ui.selectable_label(lens.orbit.tilt > 0.0, "3-D").on_hover_text(hint).clicked() || pressed(Key::T) {
                lens.toggle_tilt();
            }
            if floors.len() > 1 {
                ui.add_space(6.0);
                egui::ScrollArea::vertical().max_height(0.4 * lens.pane.height()).show(ui, |ui| {
                    floors
                        .iter()
                        .enumerate()
                        .rev()
                        .for_each(|(n, floor)| _ = ui.selectable_value(&mut chosen, n, &floor.0));
                });
            }
        });
    });
    if chosen != shown {
        lens.follows = false;
        lens.cut_at(floors[chosen].1);
    }
}
