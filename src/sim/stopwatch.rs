//! The wall time of ticks, in a histogram so that memory does not grow with a run.

use std::collections::BTreeMap;

use super::TickTimes;

/// The low bits of an `f32` time that are dropped to give its bin. A bin is then at most 0.1% wide.
const COARSENESS: u32 = 13;

#[derive(Default)]
pub(super) struct Stopwatch {
    /// The first batch runs with cold caches, so it counts only if it is the only one.
    first: Option<f32>,
    batches: BTreeMap<u32, u64>,
}

impl Stopwatch {
    /// Records one batch's time per tick, in milliseconds.
    pub fn add(&mut self, time: f32) {
        if self.first.replace(time).is_some() {
            *self.batches.entry(time.to_bits() >> COARSENESS).or_default() += 1;
        }
    }

    pub fn times(&self) -> TickTimes {
        let total: u64 = self.batches.values().sum();
        let at = |percent: u64| {
            let mut seen = 0;
            let bin = self.batches.iter().find(|(_, count)| {
                seen += *count;
                100 * seen >= total * percent
            });
            let time = bin.map(|(bits, _)| f32::from_bits(bits << COARSENESS)).or(self.first)?;
            Some((f64::from(time) * 1e4).round() / 1e4)
        };
        TickTimes { median: at(50), p99: at(99) }
    }
}
