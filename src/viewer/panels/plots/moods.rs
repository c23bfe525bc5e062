//! The crowd on the mood plane, at this moment.

use egui::{Role, Ui, WidgetInfo};
use egui_plot::Points;
use glam::Vec2;

use super::{Run, chart::still, title};
use crate::{
    layout::constants::MOOD_SQUARES,
    render::scale::mood_colour,
    text::thousands,
    viewer::{overlay::name_quadrants, theme},
};

pub(super) fn show(ui: &mut Ui, run: Run) {
    title(ui, "Moods now", &run.side.map(|side| format!("in {side}")).unwrap_or_default());
    let most = run.readings.moods.iter().copied().max().unwrap_or(0).max(1) as f32;
    let side = ui.available_width() / MOOD_SQUARES as f32;
    let squares = (0..).zip(&run.readings.moods).filter(|square| *square.1 > 0).map(|(index, &count)| {
        let at = Vec2::new((index % MOOD_SQUARES) as f32, (index / MOOD_SQUARES) as f32);
        (2.0 * (at + 0.5) / MOOD_SQUARES as f32 - 1.0, count)
    });
    let shown = still("moods").default_x_bounds(-1.0, 1.0).default_y_bounds(-1.0, 1.0).show(ui, |plot| {
        for (mood, count) in squares.clone() {
            // A dot's area shows the count.
            let radius = (0.7 * side * (count as f32 / most).sqrt()).max(0.55);
            let dot = Points::new("", mood.as_dvec2().to_array());
            plot.points(dot.radius(radius).color(theme::colour(mood_colour(mood))));
        }
    });
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The crowd on the mood plane"));
    name_quadrants(ui.painter(), shown.response.rect, |_| theme::FAINT);
    if let Some(pointer) = shown.response.hover_pos() {
        let at = shown.transform.value_from_position(pointer);
        let is_in_quarter = |mood: Vec2| (mood.x > 0.0, mood.y > 0.0) == (at.x > 0.0, at.y > 0.0);
        let count = squares.filter(|square| is_in_quarter(square.0)).map(|square| u64::from(square.1)).sum();
        let text = format!("Pleasantness {:.1}, energy {:.1}\n{} in this quarter", at.x, at.y, thousands(count));
        shown.response.show_tooltip_text(text);
    }
}
