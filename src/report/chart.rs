//! Lays out a line chart, which `parts.html` draws as SVG.

use serde_json::{Value, json};

use crate::{
    render::scale::{round_below, swatch},
    text::figure,
};

/// The plot's edges in the picture: left, bottom, right, top. They must match the template's.
const FRAME: [f64; 4] = [58.0, 196.0, 488.0, 10.0];

#[derive(Default)]
pub(crate) struct Chart {
    pub title: String,
    /// The label of the x axis.
    pub across: String,
    /// For a categorical x axis, the names of x = 0, 1, 2 and so on.
    pub choices: Vec<String>,
    pub series: Vec<Series>,
    /// Whether y = 0 must be in view.
    pub from_zero: bool,
}

#[derive(Default)]
pub(crate) struct Series {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// Each point's error bar, if it has one. If this list is not empty, the points are drawn with markers.
    pub intervals: Vec<Option<[f64; 2]>>,
}

/// Axis ticks: round numbers that span all the values.
fn round_steps(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
    let span = if high - low > 1e-6 * high.abs() { high - low } else { high.abs().max(1.0) };
    // Convert through a decimal string, so that an `f32` step such as 0.1 stays round as an `f64`.
    let step: f64 = round_below((span / 2.5) as f32).to_string().parse().unwrap_or(1.0);
    let first = (low / step + 1e-9).floor();
    (0..=((high / step - 1e-9).ceil() - first).max(1.0) as u32).map(|n| (first + f64::from(n)) * step + 0.0).collect()
}

impl Chart {
    pub fn laid_out(&self) -> Value {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let ends = self.series.iter().flat_map(|series| series.intervals.iter().flatten().flatten()).copied();
        let ys = round_steps(points().map(|point| point[1]).chain(ends).chain(self.from_zero.then_some(0.0)));
        let xs = match self.choices.len() {
            0 => round_steps(points().map(|point| point[0])),
            count => (0..count).map(|n| n as f64).collect(),
        };
        let pad = if self.choices.is_empty() { 0.0 } else { 0.5 };
        let scale = |value: f64, steps: &[f64], pad: f64, from: f64, to: f64| {
            let (low, high) = (steps[0] - pad, steps[steps.len() - 1] + pad);
            ((from + (to - from) * (value - low) / (high - low)) * 10.0).round() / 10.0
        };
        let x = |value| scale(value, &xs, pad, FRAME[0], FRAME[2]);
        let y = |value| scale(value, &ys, 0.0, FRAME[1], FRAME[3]);
        let series = self.series.iter().enumerate().map(|(n, series)| {
            let line = String::from_iter(series.points.iter().map(|point| format!("{},{} ", x(point[0]), y(point[1]))));
            let marks = series.points.iter().zip(&series.intervals).map(|(point, ends)| {
                json!({ "x": x(point[0]), "y": y(point[1]), "ends": ends.map(|ends| ends.map(y)), "value": point[1] })
            });
            let [red, green, blue] = swatch(n);
            json!({ "name": series.name, "colour": format!("#{red:02x}{green:02x}{blue:02x}"), "line": line, "marks": Vec::from_iter(marks) })
        });
        let label =
            |(n, &at): (usize, &f64)| json!([x(at), self.choices.get(n).cloned().unwrap_or_else(|| axis_label(at))]);
        json!({
            "title": self.title,
            "across": self.across,
            "xs": Vec::from_iter(xs.iter().enumerate().map(label)),
            "ys": Vec::from_iter(ys.iter().map(|&at| json!([y(at), axis_label(at)]))),
            "series": Vec::from_iter(series),
        })
    }
}

pub(crate) fn axis_label(value: f64) -> String {
    match value.abs() {
        0.0 | 1e-3..1e4 => figure(value),
        1e4..1e6 => format!("{}k", figure(value / 1e3)),
        1e6..1e9 => format!("{}M", figure(value / 1e6)),
        _ => format!("{:e}", value as f32),
    }
}
