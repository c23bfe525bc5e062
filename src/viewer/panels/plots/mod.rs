//! The plots along the bottom: of one run, or of both sides of a fork.

mod actions;
mod chart;
mod measures;
mod moods;
mod readings;
mod tick;

use chart::TimeAxis;
use egui::{Rect, RichText, Ui, UiBuilder, vec2};
use measures::Measures;
use readings::Readings;

use crate::{
    error::Result,
    scenario::Scenario,
    viewer::{Fork, Pace, Session, fork::Side, theme},
};

/// The panel's height, and its height in a window that is lower than `LOW_WINDOW`.
const HEIGHT: f32 = 184.0;
const LOW_HEIGHT: f32 = 112.0;
const LOW_WINDOW: f32 = 760.0;
/// The least width of a chart over time, the widths of the other plots, and the gap between two.
const CHART: f32 = 176.0;
const MOODS: f32 = 144.0;
const TICK: f32 = 164.0;
const GAP: f32 = 14.0;

#[derive(Default)]
pub(in crate::viewer) struct Plots {
    /// By side. A run that has no fork is side A.
    readings: [Readings; 2],
    measures: Measures,
    /// The time under the pointer, which every chart marks.
    cursor: Option<f64>,
}

/// What there is to plot of one run.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// None if there is no fork.
    side: Option<Side>,
    scenario: &'a Scenario,
    readings: &'a Readings,
}

impl Plots {
    /// Plots these measures together. Names that the scenario lacks are left out.
    pub fn show_measures(&mut self, names: &[String]) {
        self.measures.chosen = names.to_vec();
    }

    /// Call when a run is replaced. The choice of measures stays.
    pub fn forget(&mut self) {
        self.readings = Default::default();
    }

    pub fn refresh(&mut self, session: &mut Session, fork: &mut Fork, pace: &mut Pace, shown: bool) -> Result<()> {
        if !shown {
            return Ok(());
        }
        let (is_running, active) = (pace.has_work(session) || fork.is_busy(session), fork.active().unwrap_or(Side::A));
        pace.wants_timings |= self.readings[active as usize].refresh(session, is_running)?;
        if let Some(other) = &mut fork.other {
            self.readings[other.side as usize].refresh(&mut other.session, is_running)?;
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, fork: &Fork, pace: &Pace) {
        let is_low = ui.ctx().content_rect().height() < LOW_WINDOW;
        let height = if is_low { LOW_HEIGHT } else { HEIGHT };
        if ui.available_height() < 2.0 * height || ui.available_width() < CHART + 24.0 {
            return;
        }
        let run = |side: Option<Side>, scenario| Run {
            side,
            scenario,
            readings: &self.readings[side.unwrap_or(Side::A) as usize],
        };
        let active = run(fork.active(), &session.simulation.scenario);
        let other = fork.other.as_ref().map(|other| run(Some(other.side), &other.session.simulation.scenario));
        let mut runs = Vec::from_iter(other.into_iter().chain([active]));
        runs.sort_by_key(|run| run.side);
        let mut time = TimeAxis {
            end: active.readings.times.last().copied().unwrap_or(0.0).max(10.0),
            forked_at: fork.other.as_ref().map(|other| other.forked_at),
            cursor: self.cursor,
            hovered: None,
        };
        let frame = theme::panel().inner_margin(egui::Margin::symmetric(12, 5));
        egui::Panel::bottom("plots").frame(frame).resizable(false).exact_size(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
            ui.spacing_mut().interact_size.y = 14.0;
            let groups = self.measures.groups(&runs);
            let action_charts = if active.scenario.actions.is_empty() { 0 } else { runs.len() };
            let [actions, measures, moods, tick] = widths(ui.available_width(), action_charts, groups.len(), is_low);
            let (mut row, key_rows) = (Row(ui.available_rect_before_wrap()), if is_low { 1 } else { 2 });
            row.add(ui, "actions", actions, |ui| actions::show(ui, &runs, active, &mut time, key_rows));
            row.add(ui, "measures", measures, |ui| self.measures.show(ui, &runs, groups, &mut time, key_rows));
            row.add(ui, "moods", moods, |ui| moods::show(ui, active));
            row.add(ui, "tick", tick, |ui| tick::show(ui, session, pace));
            ui.take_available_space();
        });
        if std::mem::replace(&mut self.cursor, time.hovered) != time.hovered {
            ui.ctx().request_repaint();
        }
    }
}

/// The widths of the actions, the measures, the moods and the tick. A plot that there is no room for has 0.
fn widths(width: f32, action_charts: usize, measure_charts: usize, is_low: bool) -> [f32; 4] {
    let mut spare = width + GAP - measure_charts as f32 * (CHART + GAP);
    let mut take = |wanted: f32| {
        spare -= if wanted > 0.0 { wanted + GAP } else { 0.0 };
        if spare >= 0.0 { wanted } else { 0.0 }
    };
    let actions = take(action_charts as f32 * CHART);
    let [moods, tick] = [MOODS, TICK].map(|wanted| take(if is_low { 0.0 } else { wanted }));
    let gaps = GAP * [actions, moods, tick].iter().filter(|&&width| width > 0.0).count() as f32;
    let rest = width - moods - tick - gaps;
    let actions = rest * actions / (actions + measure_charts as f32 * CHART);
    [actions, rest - actions, moods, tick]
}

/// The room that is left in a row of plots.
struct Row(Rect);

impl Row {
    /// A width of 0 leaves the plot out.
    fn add(&mut self, ui: &mut Ui, name: impl egui::AsIdSalt, width: f32, contents: impl FnOnce(&mut Ui)) {
        if width > 0.0 {
            let rect = self.0.with_max_x(self.0.left() + width);
            contents(&mut ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect)));
            self.0.min.x += width + GAP;
        }
    }

    /// The width of each of this many plots that share the row.
    fn share(&self, plots: usize) -> f32 {
        (self.0.width() + GAP) / plots as f32 - GAP
    }
}

fn title(ui: &mut Ui, text: &str, remark: &str) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.label(RichText::new(text).color(theme::BRIGHT));
        note(ui, remark);
    });
}

/// Small text that is cut to the room that is left.
fn note(ui: &mut Ui, text: &str) {
    if !text.is_empty() {
        ui.add(egui::Label::new(RichText::new(text).small().color(theme::FAINT)).truncate());
    }
}
