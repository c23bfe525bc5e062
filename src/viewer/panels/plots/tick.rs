//! What each phase of a tick costs.

use egui::{Align2, FontId, Rect, Sense, Ui};
use egui_plot::{Bar, BarChart};

use super::{chart::still, title};
use crate::{
    gpu::Timing,
    schedule::Each,
    viewer::{Pace, Session, theme},
};

pub(super) fn show(ui: &mut Ui, session: &Session, pace: &Pace) {
    let (times, on_gpu) = Timing::by_best_clock(&pace.timings);
    let mut passes: Vec<(&str, f64)> = Vec::new();
    for (step, time) in session.simulation.schedule.tick.iter().zip(times) {
        // A phase whose only pass seldom runs gets no bar, which would mostly read 0.
        if passes.last().is_none_or(|last| last.0 != step.phase && !matches!(step.each, Each::Seldom { .. })) {
            passes.push((step.phase, 0.0));
        }
        passes.last_mut().into_iter().for_each(|pass| pass.1 += 1000.0 * time.as_secs_f64());
    }
    passes.retain(|pass| pass.1 > 0.0);
    let clock = if on_gpu { "on the GPU" } else { "wall time" };
    let total: f64 = passes.iter().map(|pass| pass.1).sum();
    title(ui, "A tick", &if passes.is_empty() { String::new() } else { format!("{} ms {clock}", figures(total)) });
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let bars = Rect::from_x_y_ranges(rect.left() + 54.0..=rect.right() - 32.0, rect.y_range());
    let plot = still("passes").show_background(false);
    let fill = ui.visuals().selection.bg_fill;
    plot.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(bars)), |plot| {
        let bar = |(n, pass): (usize, &(&str, f64))| {
            Bar::new(-(n as f64), pass.1).width(0.62).fill(fill).stroke(egui::Stroke::NONE)
        };
        plot.set_plot_bounds_x(0.0..=passes.iter().fold(1e-6, |longest, pass| pass.1.max(longest)));
        plot.set_plot_bounds_y(0.5 - passes.len().max(1) as f64..=0.5);
        plot.bar_chart(BarChart::new("", passes.iter().enumerate().map(bar).collect()).horizontal());
    });
    for (n, (name, time)) in passes.iter().enumerate() {
        let (y, font) =
            (rect.top() + (n as f32 + 0.5) * rect.height() / passes.len() as f32, FontId::proportional(12.0));
        ui.painter().text(egui::pos2(rect.left(), y), Align2::LEFT_CENTER, name, font.clone(), theme::FAINT);
        ui.painter().text(egui::pos2(rect.right(), y), Align2::RIGHT_CENTER, figures(*time), font, theme::BRIGHT);
    }
}

/// Formats a number with at least two significant figures, up to four decimals.
fn figures(value: f64) -> String {
    format!("{value:.*}", (1.0 - value.log10().floor()).clamp(0.0, 4.0) as usize)
}
