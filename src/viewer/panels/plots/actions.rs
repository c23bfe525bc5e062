//! The share of the crowd that does each action, stacked.

use egui::{Align2, FontId, Ui, vec2};
use egui_plot::FilledArea;

use super::{
    Row, Run,
    chart::{Chart, TimeAxis},
    title,
};
use crate::{
    layout::constants::{SAMPLE_PRESENT, SAMPLE_STUCK},
    render::scale::swatch,
    sim::Sample,
    text::thousands,
    viewer::theme,
};

/// In per cent of those present.
fn share(run: Run, sample: &Sample, action: usize) -> f64 {
    100.0 * sample.actions(run.scenario)[action] as f64 / sample.count(SAMPLE_PRESENT).max(1) as f64
}

/// A chart for each run, under one key.
pub(super) fn show(ui: &mut Ui, runs: &[Run], active: Run, time: &mut TimeAxis, key_rows: usize) {
    let [present, stuck] = [SAMPLE_PRESENT, SAMPLE_STUCK]
        .map(|field| thousands(active.readings.samples.last().map_or(0, |sample| sample.count(field))));
    let whose = active.side.map(|side| format!(" in {side}")).unwrap_or_default();
    title(ui, "What they do", &format!("% of {present} present{whose}; {stuck} stuck"));
    // An edit may have given one side an action that the other lacks.
    let mut names: Vec<&str> = Vec::new();
    for action in runs.iter().flat_map(|run| &run.scenario.actions) {
        names.extend((!names.contains(&action.name.as_str())).then_some(action.name.as_str()));
    }
    theme::keys(ui, names.iter().copied(), key_rows);
    let keys = Vec::from_iter(names.iter().enumerate().map(|(n, &name)| (name, theme::colour(swatch(n)))));
    let action_of = |key: usize, run: Run| run.scenario.actions.iter().position(|action| action.name == names[key]);
    let value = |key: usize, run: Run, sample: usize| {
        let (action, sample) = (action_of(key, run)?, &run.readings.samples[sample]);
        Some(format!("{} ({:.0}%)", thousands(sample.actions(run.scenario)[action]), share(run, sample, action)))
    };
    let mut row = Row(ui.available_rect_before_wrap());
    let width = row.share(runs.len());
    for &run in runs {
        let name = run.side.map_or("the actions".to_owned(), |side| format!("the actions in {side}"));
        let chart = Chart { name: &name, range: [0.0, 100.0], keys: &keys, runs, value: &value };
        row.add(ui, run.side, width, |ui| {
            let inside = chart.show(ui, time, |plot| {
                let mut below = vec![0.0; run.readings.times.len()];
                for (key, action) in (0..keys.len()).filter_map(|key| Some((key, action_of(key, run)?))) {
                    let samples = run.readings.samples.iter().zip(&below);
                    let above = Vec::from_iter(samples.map(|(sample, below)| below + share(run, sample, action)));
                    let fill = theme::PANEL.lerp_to_gamma(keys[key].1, 0.85);
                    plot.add(FilledArea::new("", &run.readings.times, &below, &above).fill_color(fill));
                    below = above;
                }
            });
            if let Some(side) = run.side {
                let tag = egui::Rect::from_min_size(inside.min, vec2(15.0, 15.0));
                ui.painter().rect_filled(tag, 2.0, theme::VOID);
                ui.painter().text(tag.center(), Align2::CENTER_CENTER, side, FontId::proportional(12.0), theme::BRIGHT);
            }
        });
    }
}
