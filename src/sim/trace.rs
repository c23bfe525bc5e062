//! The last decisions of watched agents, as `shaders/shared/trace.wgsl` keeps them.

use super::Simulation;
use crate::{
    error::Result,
    layout::{Buffer, constants::*},
};

/// One weighing of an agent's options.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub tick: u32,
    /// In the order of their actions.
    pub candidates: Vec<Candidate>,
}

/// An action with one target.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Its place in the file.
    pub action: usize,
    /// A spot, a rectangular place, a point or an agent's id. None if the action was ruled out before any was weighed.
    pub target: Option<u32>,
    /// Its score, and for the `mood` decider its potential value too.
    pub worth: f32,
    /// In a straight line.
    pub distance: f32,
    /// Whether its condition held.
    pub offered: bool,
    /// Whether there is a way to it.
    pub reachable: bool,
    /// Whether it was under way already.
    pub current: bool,
    /// Whether it was the best of all.
    pub won: bool,
}

impl Simulation {
    /// Keeps the decisions of this agent in one of the `MOST_WATCHED` places, and forgets what was there.
    /// No agent may be in two places.
    pub(crate) fn watch(&self, place: u32, agent: Option<(u32, u32)>) {
        let index = agent.map_or(NONE, |(copy, id)| self.index_of(copy, id));
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.state[Buffer::Watched], 4 * u64::from(place), &index.to_le_bytes());
        queue.write_buffer(&self.state[Buffer::Commons], self.plan.commons.trace(place).start, &[0; 4]);
    }

    /// None if it has not weighed its options since it has been watched.
    pub(crate) fn decision(&self, place: u32) -> Result<Option<Decision>> {
        let trace = self.plan.commons.trace(place);
        let len = trace.end - trace.start;
        let rows: Vec<[u32; TRACE_ROW as usize]> = self.gpu.fetch(len, |encoder, staging| {
            encoder.copy_buffer_to_buffer(&self.state[Buffer::Commons], trace.start, staging, 0, len);
        })?;
        let [tick, count, winner, winners_target] = rows[0];
        let candidate = |&[kind, target, worth, distance]: &[u32; 4]| Candidate {
            action: (kind % TRACE_OFFERED) as usize,
            target: Some(target).filter(|&target| target != NONE),
            worth: f32::from_bits(worth),
            distance: f32::from_bits(distance),
            offered: kind & TRACE_OFFERED != 0,
            reachable: kind & TRACE_REACHABLE != 0,
            current: kind & TRACE_CURRENT != 0,
            won: (kind % TRACE_OFFERED, target) == (winner, winners_target),
        };
        Ok((tick > 0)
            .then(|| Decision { tick, candidates: rows[1..].iter().take(count as usize).map(candidate).collect() }))
    }
}
