//! Divides the map's room between the two sides of a fork, and heads each with its name.

use egui::{Align2, Area, Id, Order, Rect, RichText, Ui, UiBuilder, vec2};

use super::{Fork, Side, Wish};
use crate::{
    text::figure,
    viewer::{Session, theme},
};

/// The height of a side's heading, the room for its button, and the gap between the sides.
const HEADING: f32 = 26.0;
const BUTTON: f32 = 66.0;
const GAP: f32 = 4.0;
/// The sides are laid out the other way if that shows the world this many times larger.
const GAIN: f32 = 1.35;

/// The area that holds a side's button.
pub(in crate::viewer) fn button_area(side: Side) -> Id {
    Id::unique(("keep", side))
}

fn halves(whole: Rect, is_stacked: bool) -> [Rect; 2] {
    let middle = whole.center().round();
    if is_stacked {
        [whole.with_max_y(middle.y - GAP / 2.0), whole.with_min_y(middle.y + GAP / 2.0)]
    } else {
        [whole.with_max_x(middle.x - GAP / 2.0), whole.with_min_x(middle.x + GAP / 2.0)]
    }
}

impl Fork {
    /// Gives the pane of the active side, and that of the other if there is one. They have one size. `remark` is about
    /// the other's picture.
    pub fn split(
        &mut self,
        ui: &mut Ui,
        whole: Rect,
        active: &Session,
        remark: Option<String>,
    ) -> (Rect, Option<Rect>) {
        let Some(other) = self.other.as_ref().filter(|_| whole.size().min_elem() > 3.0 * HEADING) else {
            return (whole, None);
        };
        let world = active.simulation.scenario.world.plan_size();
        let zoom = |is_stacked| {
            let size = halves(whole, is_stacked)[0].size() - vec2(0.0, HEADING);
            (size.x / world.x).min(size.y / world.y)
        };
        self.is_stacked ^= zoom(!self.is_stacked) > GAIN * zoom(self.is_stacked);
        let halves = halves(whole, self.is_stacked);
        let size = halves[0].size().min(halves[1].size()) - vec2(0.0, HEADING);
        ui.painter().rect_filled(whole, 0.0, theme::PANEL);

        let seconds = figure(other.session.simulation.seconds());
        let remark = if other.is_yet_to_begin(active) { Some(format!("waits at {seconds} s")) } else { remark };
        for (side, half) in [Side::A, Side::B].into_iter().zip(halves) {
            let is_active = side != other.side;
            let name = if side == Side::A { "A: original" } else { "B: fork" };
            let remark = if is_active { Some("active") } else { remark.as_deref() };
            let strip = half.with_max_y(half.top() + HEADING);
            heading(ui, strip, name, remark, is_active);
            let area = Area::new(button_area(side)).order(Order::Background).pivot(Align2::RIGHT_CENTER);
            area.fixed_pos(strip.right_center() - vec2(6.0, 1.0)).show(ui.ctx(), |ui| {
                let button = ui.small_button(format!("Keep {side}"));
                if button
                    .on_hover_text(format!("Go on with {side} alone. The other side is dropped, with its edits"))
                    .clicked()
                {
                    self.wish = Some(Wish::Keep(side));
                }
            });
        }
        let pane = |side: Side| Rect::from_min_size(halves[side as usize].min + vec2(0.0, HEADING), size);
        (pane(other.side.opposite()), Some(pane(other.side)))
    }
}

fn heading(ui: &mut Ui, strip: Rect, name: &str, remark: Option<&str>, is_active: bool) {
    let (colour, rule) = if is_active { (theme::ACCENT, theme::ACCENT) } else { (theme::FAINT, theme::RAISED) };
    ui.painter().rect_filled(strip.with_min_y(strip.bottom() - 2.0), 0.0, rule);
    let room = Rect::from_min_max(strip.min + vec2(8.0, 0.0), strip.max - vec2(BUTTON, 2.0));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let text = remark.map_or(name.to_owned(), |remark| format!("{name} ({remark})"));
    let hint = if is_active { "The panels act on this side" } else { "To act on this side, click its map or press K" };
    let label = egui::Label::new(RichText::new(text).color(colour)).truncate();
    ui.new_child(UiBuilder::new().max_rect(room).layout(layout)).add(label).on_hover_text(hint);
}
