//! The crowd's statistics once a simulated second. The GPU reduces them into a ring buffer, which is read when it is
//! full.

use super::{Simulation, spool::Spool};
use crate::{
    error::{Error, Result},
    gpu::dispatch,
    layout::{
        Buffer,
        constants::*,
        records::{Clock, from_sortable},
    },
    scenario::{Scenario, Statistic},
};

/// The GPU fills all but the last: the bits of the measure's `offset`, which a fork may change.
const MEASURE_PARTS: [&str; MEASURE_FIELDS as usize] = ["count", "value", "top", "offset"];

/// In place of a measure's offset, in the samples from before a fork added the measure.
pub(super) const NOT_MEASURED: u64 = f64::NAN.to_bits();

/// The whole crowd at one moment, over all copies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub ticks: u32,
    pub(super) sums: Vec<u64>,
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

    /// The name of each of a sample's sums, for snapshots.
    pub(super) fn names(scenario: &Scenario) -> Vec<String> {
        let fixed: [_; SAMPLE_FIELDS as usize] = [
            "present",
            "walking",
            "stuck",
            "non_finite",
            "in_walls",
            "pleasantness",
            "energy",
            "dominance",
            "speed",
            "entered",
            "queuing",
        ];
        let actions = scenario.actions.iter().map(|action| format!("doing/{}", action.name));
        let measures = scenario.measures.iter().map(|measure| &measure.name);
        let measures = measures.flat_map(|name| MEASURE_PARTS.map(|part| format!("measure/{name}/{part}")));
        fixed.map(String::from).into_iter().chain(actions).chain(measures).collect()
    }

    /// How many agents are doing each action.
    pub fn actions(&self, scenario: &Scenario) -> &[u64] {
        &self.sums[SAMPLE_FIELDS as usize..][..scenario.actions.len()]
    }

    /// The value of each of the scenario's own measures. A mean or a percentile of nothing has none, and nor has a
    /// measure before the fork that added it.
    pub fn measures(&self, scenario: &Scenario) -> impl Iterator<Item = Option<f64>> {
        let fields = self.sums[SAMPLE_FIELDS as usize + scenario.actions.len()..].as_chunks().0;
        scenario.measures.iter().zip(fields).map(|(measure, &[count, value, top, offset])| {
            let sum = value as i64 as f64 / f64::from(FIXED_SCALE) + f64::from(top as i32) * f64::from(FIXED_TOP);
            let offset = f64::from_bits(offset);
            match measure.statistic {
                _ if offset.is_nan() => None,
                Statistic::Count => Some(count as f64),
                Statistic::Sum => Some(sum + offset * count as f64),
                Statistic::Mean => (count > 0).then(|| sum / count as f64 + offset),
                // The GPU does not resolve a percentile's low ten bits. Zeroing them makes round numbers exact.
                Statistic::Percentile(_) => (count > 0)
                    .then(|| f64::from(f32::from_bits(from_sortable(value as u32).to_bits() >> 10 << 10)) + offset),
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
    /// How many sums one sample has.
    sums: usize,
    /// The samples that have been read back, one a period from tick 0. `kept` is their count.
    spool: Spool,
    pub kept: u32,
    /// How many samples are still on the GPU, and the row of the first.
    waiting: u32,
    first_row: u32,
}

impl Timeline {
    /// A timeline whose first sample, of tick 0, is already submitted to the GPU.
    pub fn begun(scenario: &Scenario) -> Self {
        let (period, sums) = (scenario.ticks_in(1.0), Sample::names(scenario).len());
        Self { period, sums, spool: Spool::default(), kept: 0, waiting: 1, first_row: 0 }
    }

    pub fn next_after(&self, ticks: u32) -> u32 {
        (ticks + 1).next_multiple_of(self.period)
    }

    pub fn expect(&mut self) {
        self.waiting += 1;
    }

    /// Rewinds to `ticks`, up to which the rows must be kept. The GPU's ring and its count of samples must be reset.
    pub fn go_back_to(&mut self, ticks: u32) {
        (self.kept, self.waiting, self.first_row) = (ticks / self.period + 1, 0, 0);
    }

    fn start_of(&self, row: u32) -> u64 {
        u64::from(row) * (self.sums * size_of::<u64>()) as u64
    }

    pub fn keep(&mut self, sums: &[u64]) {
        self.spool.write(self.start_of(self.kept), bytemuck::cast_slice(sums));
        self.kept += 1;
    }

    pub fn row(&self, row: u32) -> Result<Sample> {
        let mut sums = vec![0; self.sums];
        let read = self.spool.read(self.start_of(row), bytemuck::cast_slice_mut(&mut sums));
        read.map_err(|error| Error::input(format!("cannot read the timeline back from its temporary file: {error}")))?;
        Ok(Sample { ticks: row * self.period, sums })
    }
}

/// Joins a 64-bit count that the GPU keeps in two words, low word first.
pub(super) fn wide(words: &[u32]) -> u64 {
    u64::from(words[1]) << 32 | u64::from(words[0])
}

impl Simulation {
    /// A sample for each whole second up to the last reading, and then that reading's. It needs no GPU. With `most`,
    /// the samples are thinned to about that many.
    pub(crate) fn timeline(&self, most: Option<u32>) -> impl Iterator<Item = Result<Sample>> {
        let (timeline, last) = (&self.timeline, self.reading.sample.clone());
        let rows = last.ticks.div_ceil(timeline.period);
        // The stride is a power of two, so that a growing plot keeps its points.
        let stride = most.map_or(1, |most| rows.div_ceil(most).next_power_of_two());
        (0..rows).step_by(stride as usize).map(|row| timeline.row(row)).chain([Ok(last)])
    }

    pub(crate) fn sample_now(&mut self) -> Result<Sample> {
        self.make_room_for_sample()?;
        self.gpu.submit(|encoder| dispatch(encoder, &self.sample_kernels));
        let sums = self.collect_samples(true)?;
        Ok(Sample { ticks: self.ticks, sums })
    }

    /// A sample of one copy that has its own seed.
    pub(super) fn sample_of(&mut self, copy: u32) -> Result<Sample> {
        let pick = |simulation: &Self, copy: u32| {
            let at = std::mem::offset_of!(Clock, sampled) as u64;
            simulation.gpu.queue.write_buffer(&simulation.state[Buffer::Clock], at, &copy.to_le_bytes());
        };
        pick(self, copy + 1);
        let sample = self.sample_now();
        pick(self, 0);
        sample
    }

    pub(super) fn make_room_for_sample(&mut self) -> Result<()> {
        if self.timeline.waiting < SAMPLE_ROWS { Ok(()) } else { self.collect_samples(false).map(drop) }
    }

    /// Moves the waiting samples from the GPU's ring to the timeline. Returns the ring's next row, which holds an
    /// unscheduled sample if `has_extra`.
    pub(super) fn collect_samples(&mut self, has_extra: bool) -> Result<Vec<u64>> {
        self.clock()?;
        let ring: Vec<u32> = self.state.read_all(&self.gpu, Buffer::Samples)?;
        self.gpu.submit(|encoder| encoder.clear_buffer(&self.state[Buffer::Samples], 0, None));
        let timeline = &mut self.timeline;
        let rows = ring.chunks(self.plan.sample_words as usize).cycle().skip(timeline.first_row as usize);
        let mut rows = rows.map(|row| {
            let mut sums = Vec::from_iter(row.chunks(2).map(wide));
            for (measure, [_, _, _, offset]) in
                self.scenario.measures.iter().rev().zip(sums.as_rchunks_mut().1.iter_mut().rev())
            {
                *offset = measure.offset.to_bits();
            }
            sums
        });
        let waiting = std::mem::take(&mut timeline.waiting);
        timeline.first_row = (timeline.first_row + waiting + u32::from(has_extra)) % SAMPLE_ROWS;
        rows.by_ref().take(waiting as usize).for_each(|row| timeline.keep(&row));
        Ok(rows.next().unwrap_or_default())
    }
}
