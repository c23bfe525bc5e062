//! Draws the grid, the figures and what the pointer is about to do.

use egui::{Align2, CursorIcon, FontId, Painter, Pos2, Rect, Ui};

use super::{
    Canvas, Drag, Hand,
    tools::{Tool, handles},
};
use crate::viewer::{
    editor::{
        figures::{Figure, Part},
        numbers::rounded,
    },
    theme,
};

impl Canvas {
    pub(super) fn paint(&self, ui: &Ui, painter: &Painter, hand: &Hand, pointer: Option<Pos2>) {
        let (plan, selected) = (hand.plan, self.selection(hand));
        if self.step > 0.0 {
            plan.draw_grid(painter, self.step);
        }
        for figure in &hand.figures {
            plan.draw(painter, figure, !hand.place.is_empty() && figure.place() == hand.place.as_str());
        }
        if let Some(figure) = selected {
            plan.draw(painter, figure, true);
            let grips = Vec::from_iter(handles(figure, plan).iter().map(|handle| handle.at));
            for &at in if grips.is_empty() { &figure.points } else { &grips } {
                let square = Rect::from_center_size(plan.on_screen(at, figure.height), egui::Vec2::splat(7.0));
                painter.rect(square, 1.0, theme::BRIGHT, (1.0, theme::VOID), egui::StrokeKind::Outside);
            }
        }
        let Some(pointer) = pointer.or(ui.input(|input| input.pointer.latest_pos()).filter(|_| self.is_dragging()))
        else {
            return;
        };
        let drawing = self.gesture.as_ref().filter(|gesture| matches!(gesture.drag, Drag::Draw));
        let is_begun = drawing.is_some() || !self.corners.is_empty();
        let height = if is_begun { self.surface.height } else { plan.surface_at(pointer).height };
        let point = hand.point_at(pointer, height);
        let mut words = format!("{}, {}", rounded(point.x), rounded(point.y));
        if let Some(gesture) = drawing {
            plan.draw(painter, &self.sketch(hand, gesture.from, pointer), true);
            let size = (point - hand.point_at(gesture.from, height)).abs();
            words = match self.tool {
                Tool::Area | Tool::Block => format!("{:.1} × {:.1} m", size.x, size.y),
                _ => format!("{:.1} m", size.length()),
            };
        } else if is_begun {
            plan.draw(painter, &self.figure(Part::Line(0), [&self.corners[..], &[point]].concat()), true);
        }
        if self.tool == Tool::Select {
            ui.ctx().set_cursor_icon(match self.grab(hand, pointer) {
                Drag::Move(_) => CursorIcon::Move,
                Drag::Resize(..) => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
            words = hand.under(pointer).map_or("", Figure::place).to_owned();
        } else {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            painter.circle_filled(plan.on_screen(point, height), 3.0, theme::ACCENT);
        }
        if !words.is_empty() {
            let text = painter.layout_no_wrap(words, FontId::proportional(12.0), theme::BRIGHT);
            let rect = Align2::LEFT_TOP.anchor_size(pointer + egui::vec2(16.0, 14.0), text.size());
            painter.rect_filled(rect.expand(3.0), 3.0, theme::PANEL);
            painter.galley(rect.min, text, theme::BRIGHT);
        }
    }
}
