//! The drawing tools, their buttons, and the handles that resize a figure.

use egui::{Button, Ui};
use glam::DVec2;

use super::Canvas;
use crate::viewer::{
    editor::{
        fields::{row, warn},
        figures::{Figure, Part},
        plan::{Plan, REACH},
    },
    theme,
};

/// Of a drawn wall or door, in metres.
pub(super) const THICKNESS: f64 = 0.4;
/// The spacings of the grid, in metres. 0 is no grid.
const STEPS: [f64; 7] = [0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    Wall,
    Block,
    Area,
    Circle,
    Polygon,
    Door,
    Spot,
    Queue,
}

const TOOLS: [(Tool, &str, &str); 9] = [
    (Tool::Select, "Select", "Click to select. Drag to move, or by a handle to resize. Delete removes it."),
    (Tool::Wall, "Wall", "Drag from one end of the wall to the other."),
    (Tool::Block, "Block", "Drag from corner to corner of something solid."),
    (Tool::Area, "Area", "Drag from corner to corner of a place where people start, go or leave."),
    (Tool::Circle, "Circle", "Drag out from the middle of a round place."),
    (Tool::Polygon, "Polygon", "Click each corner of a place, and the last one twice."),
    (Tool::Door, "Door", "Drag across a gap, or along a wall that you have drawn, to cut a door in it."),
    (Tool::Spot, "Spot", "Click to add a spot to the selected place. After Esc, a click begins a new place."),
    (Tool::Queue, "Queue line", "Click each corner, from beside a spot to the tail, and the last one twice."),
];

/// A point that resizes a figure: one of its points, and which of that one's coordinates follow the pointer.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub at: DVec2,
    /// For x and for y, the index of the point that takes it.
    pub moves: [Option<usize>; 2],
}

pub(super) fn handles(figure: &Figure, plan: &Plan) -> Vec<Handle> {
    let own = |n: usize| Handle { at: figure.points[n], moves: [Some(n); 2] };
    match (figure.part, &figure.points[..]) {
        (Part::Rect, &[a, b]) => {
            // A side that is short on the screen, or is a wall's thickness, has no handles for its length.
            let least = f64::from(3.0 * REACH * plan.lens.scale).max(THICKNESS + 0.01);
            let size = (b - a).abs();
            let ends = |axis: usize| {
                let is_long = size[axis] >= least.min(size.max_element());
                let all = [(a.midpoint(b)[axis], None), (a[axis], Some(0)), (b[axis], Some(1))];
                all.into_iter().take(if is_long { 3 } else { 1 })
            };
            let all =
                ends(0).flat_map(|x| ends(1).map(move |y| Handle { at: DVec2::new(x.0, y.0), moves: [x.1, y.1] }));
            all.skip(1).collect()
        }
        (Part::Circle, _) => vec![own(1)],
        (Part::Spot(_), _) => Vec::new(),
        _ => (0..figure.points.len()).map(own).collect(),
    }
}

/// A wall between two points. One that is nearly along an axis is laid along it.
pub(super) fn strip(from: DVec2, to: DVec2, overhang: f64) -> (Part, Vec<DVec2>) {
    let size = (to - from).abs();
    let is_straight = size.min_element() < 0.08 * size.max_element();
    let to = match size.x > size.y {
        _ if !is_straight => to,
        true => to.with_y(from.y),
        false => to.with_x(from.x),
    };
    let along = (to - from).normalize_or_zero();
    let (from, to, side) = (from - along * overhang, to + along * overhang, along.perp() * THICKNESS / 2.0);
    match is_straight || from == to {
        true => (Part::Rect, vec![from - side, to + side]),
        false => (Part::Polygon, vec![from - side, to - side, to + side, from + side]),
    }
}

impl Canvas {
    pub fn toolbar(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
            ui.spacing_mut().button_padding.x = 2.0;
            let size = egui::vec2(((ui.available_width() - 6.0) / 3.0).floor().max(0.0), 22.0);
            for tools in TOOLS.chunks(3) {
                ui.horizontal(|ui| {
                    for &(tool, name, _) in tools {
                        if ui.add_sized(size, Button::new(name).selected(self.tool == tool)).clicked() {
                            (self.tool, self.corners, self.complaint) = (tool, Vec::new(), None);
                        }
                    }
                });
            }
        });
        ui.scope(|ui| {
            ui.set_min_height(30.0);
            match self.complaint {
                Some(words) => warn(ui, words),
                None => TOOLS.iter().filter(|it| it.0 == self.tool).for_each(|it| drop(theme::note(ui, it.2))),
            }
        });
        if let Some(floor) = &self.floor {
            theme::note(ui, format!("On the floor {floor}. Page Up and Page Down change it."));
        }
        let name = |step: f64| if step > 0.0 { format!("{step} m") } else { "off".to_owned() };
        row(ui, "snap", "Hold Alt to draw off the grid.", |ui| {
            let list = egui::ComboBox::from_id_salt("snap").width(ui.available_width()).selected_text(name(self.step));
            let items =
                |ui: &mut Ui| STEPS.into_iter().for_each(|it| drop(ui.selectable_value(&mut self.step, it, name(it))));
            list.show_ui(ui, items).response
        });
    }
}
