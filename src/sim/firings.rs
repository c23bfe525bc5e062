//! When events have fired, as `shaders/stats/firings.wgsl` notes it.

use super::Simulation;
use crate::{
    error::Result,
    layout::{Buffer, constants::FIRING_WORDS},
};

/// The firings of one event between two ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Firings {
    pub event: usize,
    pub first: u32,
    pub last: u32,
    /// One for each agent or spot that it reached, or for the world.
    pub count: u32,
}

impl Simulation {
    /// Forgets the firings so far, and notes those in this copy from now on. It does not change the run.
    pub(crate) fn listen_for_firings(&self, copy: u32) {
        let mut words = vec![0; 1 + FIRING_WORDS as usize * self.scenario.events.len()];
        words[0] = copy + 1;
        let at = 4 * self.plan.atomics.firings_at;
        self.gpu.queue.write_buffer(&self.state[Buffer::Atomics], at, bytemuck::cast_slice(&words));
    }

    /// The events that have fired since `listen_for_firings`, the earliest first.
    pub(crate) fn firings(&self) -> Result<Vec<Firings>> {
        let at = 4 * (self.plan.atomics.firings_at + 1);
        let rows: Vec<[u32; FIRING_WORDS as usize]> =
            self.gpu.read_at(&self.state[Buffer::Atomics], at, self.scenario.events.len())?;
        let all =
            rows.into_iter().enumerate().map(|(event, [first, last, count])| Firings { event, first, last, count });
        let mut fired = Vec::from_iter(all.filter(|firings| firings.count > 0));
        fired.sort_by_key(|firings| firings.first);
        Ok(fired)
    }
}
