//! A chart over time: its axes, whose labels stay inside its rectangle, and its values under the pointer.

use egui::{
    Align2, Color32, FontId, Grid, Rect, RichText, Sense, Shape, Tooltip, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use egui_plot::{Plot, PlotUi};

use super::Run;
use crate::{text::figure, viewer::theme};

/// The height of an axis's label, and the least distance between two labels of times.
const LABEL: f32 = 13.0;
const TIMES_APART: f32 = 48.0;

/// The axis that all charts share. Its times are in seconds.
pub(super) struct TimeAxis {
    pub end: f64,
    pub forked_at: Option<f64>,
    /// The time that was under the pointer in the last frame, and the one that is in this frame.
    pub cursor: Option<f64>,
    pub hovered: Option<f64>,
}

pub(super) struct Chart<'a> {
    /// For screen readers.
    pub name: &'a str,
    /// The least and the greatest value.
    pub range: [f64; 2],
    /// The keys of the table that shows under the pointer, which has a column for each run.
    pub keys: &'a [(&'a str, Color32)],
    pub runs: &'a [Run<'a>],
    /// The text for a key's index, in a run's sample of this index.
    pub value: &'a dyn Fn(usize, Run, usize) -> Option<String>,
}

/// A plot with no axes, which the pointer cannot move.
pub(super) fn still<'a>(name: &str) -> Plot<'a> {
    let plot = Plot::new(name).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).sense(Sense::hover()).min_size(vec2(8.0, 8.0));
    plot.show_axes(false).show_grid(false).show_x(false).show_y(false)
}

impl Chart<'_> {
    /// Fills the room that is left, and gives the rectangle inside the axes.
    pub fn show<'a>(&self, ui: &mut Ui, time: &mut TimeAxis, contents: impl FnOnce(&mut PlotUi<'a>) + 'a) -> Rect {
        let (mut room, painter) = (ui.available_rect_before_wrap(), ui.painter().clone());
        room.min.y += 2.0;
        let label = |text: String| painter.layout_no_wrap(text, FontId::proportional(11.0), theme::FAINT);
        let marks = value_marks(self.range, ((room.height() - LABEL) / (1.5 * LABEL)) as usize);
        let labels = Vec::from_iter(marks.iter().map(|&mark| label(brief(mark))));
        let gutter = labels.iter().fold(0.0, |most: f32, label| most.max(label.size().x)) + 4.0;
        let inside = Rect::from_min_max(room.min + vec2(gutter, 0.0), room.max - vec2(0.0, LABEL));

        // The margin keeps a line along an end of the range in view.
        let (low, high, end) = (marks[0], marks[marks.len() - 1], time.end);
        let margin = 1.5 * (high - low) / f64::from(inside.height());
        let (low, high) = (low - margin, high + margin);
        let x = |seconds: f64| egui::lerp(inside.x_range(), (seconds / end) as f32);
        let y = |value: f64| egui::lerp(inside.y_range(), ((high - value) / (high - low)) as f32);
        painter.rect_filled(inside, 2.0, theme::VOID);
        for (&mark, label) in marks.iter().zip(labels) {
            painter.hline(inside.x_range(), y(mark), (1.0, theme::RAISED));
            let top = (y(mark) - LABEL / 2.0).min(inside.bottom() - LABEL + 2.0).max(inside.top() - 2.0);
            painter.galley(pos2(inside.left() - 4.0 - label.size().x, top), label, theme::FAINT);
        }
        let step = round_above(end * f64::from(TIMES_APART / inside.width().max(TIMES_APART)));
        let mut taken = inside.left();
        for mark in (1..=(end / step) as u32).map(|n| f64::from(n) * step) {
            painter.vline(x(mark), inside.y_range(), (1.0, theme::RAISED));
            let label = label(format!("{} s", brief(mark)));
            let rect = Align2::CENTER_TOP.anchor_size(pos2(x(mark), inside.bottom()), label.size());
            let left = rect.left().min(inside.right() - rect.width());
            if left > taken {
                taken = left + rect.width() + 4.0;
                painter.galley(pos2(left, rect.top()), label, theme::FAINT);
            }
        }

        let plot = still("chart").show_background(false);
        let shown = plot.show(&mut ui.new_child(UiBuilder::new().max_rect(inside)), move |plot| {
            plot.set_plot_bounds_x(0.0..=end);
            plot.set_plot_bounds_y(low..=high);
            contents(plot);
        });
        shown.response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, format!("Plot of {}", self.name)));
        let upright = |seconds: f64| [inside.top(), inside.bottom()].map(|y| pos2(x(seconds), y));
        if let Some(fork) = time.forked_at.filter(|&fork| fork <= end) {
            painter.extend(Shape::dashed_line(&upright(fork), (1.0, theme::BRIGHT), 2.0, 3.0));
        }
        painter.extend(time.cursor.map(|cursor| Shape::line_segment(upright(cursor), (1.0, theme::BRIGHT))));
        if let Some(pointer) = shown.response.hover_pos() {
            let seconds = end * f64::from((pointer.x - inside.left()) / inside.width());
            let readings = self.runs[0].readings;
            time.hovered = readings.nearest(seconds).map(|sample| readings.times[sample]);
            if let Some(seconds) = time.hovered {
                let mut tooltip = Tooltip::for_widget(&shown.response);
                tooltip.popup = tooltip.popup.at_position(pos2(pointer.x, inside.top())).align(egui::RectAlign::TOP);
                tooltip.show(|ui| self.table(ui, seconds));
            }
        }
        inside
    }

    fn table(&self, ui: &mut Ui, seconds: f64) {
        ui.spacing_mut().interact_size.y = 14.0;
        Grid::new("values").spacing(vec2(12.0, 1.0)).show(ui, |ui| {
            ui.label(RichText::new(format!("At {} s", figure(seconds))).color(theme::BRIGHT));
            for side in self.runs.iter().filter_map(|run| run.side) {
                ui.label(RichText::new(side.to_string()).color(theme::BRIGHT));
            }
            ui.end_row();
            for (key, &(name, colour)) in self.keys.iter().enumerate() {
                theme::key(ui, colour, name);
                for &run in self.runs {
                    let value = run.readings.nearest(seconds).and_then(|sample| (self.value)(key, run, sample));
                    let value = value.unwrap_or_else(|| "none".to_owned());
                    let whose = run.side.map_or(name.to_owned(), |side| format!("{name} in {side}"));
                    let cell = ui.label(RichText::new(&value).size(12.0).color(theme::BRIGHT));
                    cell.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, format!("{whose}: {value}")));
                }
                ui.end_row();
            }
        });
    }
}

/// The least of 1, 2, 5, 10 and so on that is no less than `value`.
fn round_above(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|&round| round >= value).unwrap_or(10.0 * power)
}

/// Round values that cover a range and 0, with about `most` steps between them at the most.
fn value_marks([low, high]: [f64; 2], most: usize) -> Vec<f64> {
    let (low, high) = (low.min(0.0), high.max(0.0));
    let high = if high - low < 1e-9 { 1.0 } else { high };
    let step = round_above((high - low) / most.clamp(2, 4) as f64);
    let [first, last] = [(low / step + 1e-6).floor(), (high / step - 1e-6).ceil()].map(|steps| steps as i32);
    (first..=last).map(|n| f64::from(n) * step).collect()
}

/// A round number in few letters.
fn brief(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        ..0.001 | 1e9.. => format!("{value:.1e}"),
        1e6.. => format!("{}M", figure(value / 1e6)),
        1e4.. => format!("{}k", figure(value / 1e3)),
        _ => figure(value),
    }
}
