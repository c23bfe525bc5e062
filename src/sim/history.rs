//! What the timeline says of a whole run: each figure's range and mean, and whether each `always` held.

use std::collections::BTreeMap;

use super::{Sample, Simulation, Verdict};
use crate::{
    error::Result,
    layout::constants::*,
    scenario::{CROWD_FIGURES, Expectation, Scenario},
};

/// A statistic of each figure over the samples in which it has a value.
pub(super) type Statistics = BTreeMap<String, Option<f64>>;

#[derive(Default)]
pub(super) struct History {
    pub least: Statistics,
    pub greatest: Statistics,
    pub mean: Statistics,
    /// By the index of the expectation.
    pub verdicts: BTreeMap<usize, Verdict>,
}

#[derive(Clone, Copy, Default)]
struct Range {
    least: Option<f64>,
    greatest: Option<f64>,
    sum: f64,
    samples: u32,
}

impl Range {
    fn add(&mut self, value: f64) {
        self.least = Some(self.least.map_or(value, |least| least.min(value)));
        self.greatest = Some(self.greatest.map_or(value, |greatest| greatest.max(value)));
        self.sum += value;
        self.samples += 1;
    }
}

impl Sample {
    /// The value of each name in `Scenario::sampled_names`.
    pub(crate) fn figures(&self, scenario: &Scenario) -> Vec<Option<f64>> {
        let count = |field| Some(self.count(field) as f64);
        let mean = |which: usize| self.means().map(|means| means[which]);
        let crowd: [_; CROWD_FIGURES.len()] = [
            count(SAMPLE_PRESENT),
            count(SAMPLE_WALKING),
            count(SAMPLE_QUEUING),
            count(SAMPLE_STUCK),
            mean(0),
            mean(1),
            mean(2),
            mean(3),
        ];
        let ([day, start], seconds) = (scenario.day(), scenario.seconds_in(self.ticks));
        let hour = 24.0 * ((u64::from(self.ticks) + u64::from(start)) % u64::from(day)) as f64 / f64::from(day);
        let (agents, left) = (scenario.agents(), self.left(scenario));
        let whole = [agents, scenario.copies.into(), self.ticks.into(), left, agents - self.entered(scenario)];
        let health = [SAMPLE_STUCK, SAMPLE_IN_WALLS, SAMPLE_NON_FINITE].map(count);
        (self.measures(scenario).chain(crowd))
            .chain([seconds, seconds, hour].map(Some))
            .chain(whole.map(|value| Some(value as f64)))
            .chain(health)
            .chain(self.actions(scenario).iter().map(|&doing| Some(doing as f64)))
            .collect()
    }
}

impl Simulation {
    /// Goes once through the timeline, up to the last reading. It needs no GPU.
    pub(super) fn history(&self) -> Result<History> {
        let scenario = &self.scenario;
        let names = scenario.sampled_names();
        let index: BTreeMap<&String, usize> = names.iter().zip(0..).collect();
        let mut ranges = vec![Range::default(); scenario.measures.len() + CROWD_FIGURES.len()];
        let mut watched = Vec::from_iter(scenario.expectations.iter().enumerate().filter(|it| it.1.always));
        let mut history = History::default();
        for sample in self.timeline(None) {
            let sample = sample?;
            let figures = sample.figures(scenario);
            for (range, value) in ranges.iter_mut().zip(&figures) {
                value.iter().for_each(|&value| range.add(value));
            }
            let value = |name: &String| figures[index[name]];
            watched.retain(|&(n, expectation)| {
                if !says_anything(expectation, value) {
                    return true;
                }
                let mut verdict = Verdict::of(expectation, value);
                verdict.failed_at = (!verdict.holds).then(|| scenario.seconds_in(sample.ticks));
                let holds = verdict.holds;
                history.verdicts.insert(n, verdict);
                holds
            });
        }
        // In reverse, so that a measure replaces a figure of the crowd that has its name.
        for (name, range) in scenario.ranged_names().into_iter().zip(ranges).rev() {
            history.least.insert(name.to_owned(), range.least);
            history.greatest.insert(name.to_owned(), range.greatest);
            history.mean.insert(name.to_owned(), (range.samples > 0).then(|| range.sum / f64::from(range.samples)));
        }
        Ok(history)
    }
}

/// False if the condition has no value because it reads an empty figure, such as the mean mood of an empty venue.
fn says_anything(expectation: &Expectation, value: impl Fn(&String) -> Option<f64> + Copy) -> bool {
    expectation.that.inputs().all(|name| value(name).is_some()) || expectation.that.value(value).is_some()
}
