//! The crowd's statistics once a simulated second. The GPU reduces them into a ring, which is read when it is full.

use super::Simulation;
use crate::{
    error::Result,
    gpu::dispatch,
    layout::{Buffer, constants::*, records::from_sortable},
    scenario::{Scenario, Statistic},
};

/// The whole crowd at one moment, over all copies.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub ticks: u32,
    sums: Vec<u64>,
}

impl Sample {
    /// One of the `SAMPLE_` counts.
    pub fn count(&self, field: u32) -> u64 {
        self.sums[field as usize]
    }

    /// How many have been in the world so far.
    pub fn entered(&self, scenario: &Scenario) -> u64 {
        u64::from(scenario.first_present()) * u64::from(scenario.copies) + self.count(SAMPLE_ENTERED)
    }

    /// How many have taken an exit.
    pub fn left(&self, scenario: &Scenario) -> u64 {
        self.entered(scenario) - self.count(SAMPLE_PRESENT)
    }

    /// The agents on each action.
    pub fn actions(&self, scenario: &Scenario) -> &[u64] {
        &self.sums[SAMPLE_FIELDS as usize..][..scenario.actions.len()]
    }

    /// The value of each of the scenario's own measures. A mean or a percentile of nothing has none.
    pub fn measures(&self, scenario: &Scenario) -> impl Iterator<Item = Option<f64>> {
        let pairs = self.sums[SAMPLE_FIELDS as usize + scenario.actions.len()..].as_chunks().0;
        scenario.measures.iter().zip(pairs).map(|(measure, &[count, value])| {
            let sum = value as i64 as f64 / f64::from(FIXED_SCALE);
            match measure.statistic {
                Statistic::Count => Some(count as f64),
                Statistic::Sum => Some(sum),
                Statistic::Mean => (count > 0).then(|| sum / count as f64),
                // The last ten bits were not found. They are taken to be those of a round number.
                Statistic::Percentile(_) => {
                    (count > 0).then(|| f32::from_bits(from_sortable(value as u32).to_bits() >> 10 << 10).into())
                }
            }
        })
    }

    /// The mean pleasantness, energy, dominance and speed of those present, if anyone is.
    pub fn means(&self) -> Option<[f64; 4]> {
        let present = self.count(SAMPLE_PRESENT);
        let mean = |field| self.count(field) as f64 / f64::from(SAMPLE_SCALE) / present as f64;
        (present > 0).then(|| {
            [
                mean(SAMPLE_PLEASANTNESS) - 1.0,
                mean(SAMPLE_ENERGY) - 1.0,
                mean(SAMPLE_DOMINANCE) - 1.0,
                mean(SAMPLE_SPEED),
            ]
        })
    }
}

pub(super) struct Timeline {
    /// Ticks between samples.
    period: u32,
    samples: Vec<Sample>,
    /// The ticks of the samples still on the GPU, and the row of the first.
    waiting: Vec<u32>,
    first_row: u32,
}

impl Timeline {
    /// With the sample of the start under way.
    pub fn begun(scenario: &Scenario) -> Self {
        Self { period: scenario.ticks_in(1.0), samples: Vec::new(), waiting: vec![0], first_row: 0 }
    }

    pub fn next_after(&self, ticks: u32) -> u32 {
        (ticks + 1).next_multiple_of(self.period)
    }

    pub fn expect(&mut self, ticks: u32) {
        self.waiting.push(ticks);
    }
}

/// A count that the GPU keeps in two words.
pub(super) fn wide(words: &[u32]) -> u64 {
    u64::from(words[1]) << 32 | u64::from(words[0])
}

impl Simulation {
    /// A sample for each whole second so far, and one for now.
    pub(crate) fn timeline(&mut self) -> Result<Vec<Sample>> {
        let now = self.sample_now()?;
        Ok(self
            .timeline
            .samples
            .iter()
            .filter(|sample| sample.ticks < now.ticks)
            .cloned()
            .chain([now.clone()])
            .collect())
    }

    /// The samples of whole seconds so far, which takes a small readback if any are new.
    pub(crate) fn samples(&mut self) -> Result<&[Sample]> {
        if !self.timeline.waiting.is_empty() {
            self.collect_samples()?;
        }
        Ok(&self.timeline.samples)
    }

    pub(crate) fn sample_now(&mut self) -> Result<Sample> {
        self.make_room_for_sample()?;
        self.gpu.submit(|encoder| dispatch(encoder, &self.sample_kernels));
        self.timeline.expect(self.ticks);
        self.collect_samples()?;
        Ok(self.timeline.samples.pop().expect("the sample just taken"))
    }

    pub(super) fn make_room_for_sample(&mut self) -> Result<()> {
        if self.timeline.waiting.len() < SAMPLE_ROWS as usize { Ok(()) } else { self.collect_samples() }
    }

    fn collect_samples(&mut self) -> Result<()> {
        self.clock()?;
        let ring: Vec<u32> = self.state.read_all(&self.gpu, Buffer::Samples)?;
        self.gpu.submit(|encoder| encoder.clear_buffer(&self.state[Buffer::Samples], 0, None));
        let timeline = &mut self.timeline;
        let rows = ring.chunks(self.plan.sample_words as usize).cycle().skip(timeline.first_row as usize);
        timeline.first_row = (timeline.first_row + timeline.waiting.len() as u32) % SAMPLE_ROWS;
        let samples = timeline
            .waiting
            .drain(..)
            .zip(rows)
            .map(|(ticks, row)| Sample { ticks, sums: row.chunks(2).map(wide).collect() });
        timeline.samples.extend(samples);
        Ok(())
    }
}
