//! The GPU's counts and their examples, as `shaders/stats/tallies.wgsl` keeps them.

use glam::Vec2;

use super::{Simulation, timeline::wide};
use crate::{
    error::Result,
    layout::{Buffer, constants::*},
};

/// One of the first agents that a counter counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawExample {
    pub tick: u32,
    /// The agent's index across all copies.
    pub index: u32,
    /// In metres from the map's corner. None if the pass that counted the agent did not know it.
    pub position: Option<Vec2>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tallies {
    /// For each shard, each counter's count.
    pub shards: Vec<Vec<u64>>,
    /// For each counter, its example slots.
    pub example_slots: Vec<[[u32; EXAMPLE_WORDS as usize]; EXAMPLES as usize]>,
}

impl Tallies {
    pub fn count(&self, counter: u32) -> u64 {
        self.shards.iter().map(|shard| shard[counter as usize]).sum()
    }

    /// A few examples from these counters: the earliest first, and no agent twice.
    pub fn examples(&self, counters: impl IntoIterator<Item = u32>) -> Vec<RawExample> {
        let example_slots =
            counters.into_iter().filter_map(|counter| self.example_slots.get(counter as usize)).flatten();
        let example = |&[_, tick, index, x, y]: &[u32; 5]| {
            let position = Some(Vec2::from([x, y].map(f32::from_bits))).filter(|position| position.x >= 0.0);
            (tick > 0).then_some(RawExample { tick, index, position })
        };
        let mut all = Vec::from_iter(example_slots.filter_map(example));
        all.sort_by_key(|example| (example.index, example.tick));
        all.dedup_by_key(|example| example.index);
        all.sort_by_key(|example| example.tick);
        all.truncate(EXAMPLES as usize);
        all
    }

    /// The counts of one copy that has its own seed. The examples are shared by all copies, and so are left out.
    pub fn of_copy(&self, copy: u32) -> Self {
        Self { shards: vec![self.shards[copy as usize].clone()], example_slots: Vec::new() }
    }
}

impl Simulation {
    pub(super) fn tallies(&self) -> Result<Tallies> {
        let atomics = &self.plan.atomics;
        let words: Vec<u32> = self.gpu.read(&self.state[Buffer::Atomics], atomics.traces_at as usize)?;
        let (shards, example_slots) = words.split_at(atomics.examples_at as usize);
        let counts = |shard: &[u32]| shard.chunks(2).take(atomics.counters as usize).map(wide).collect();
        Ok(Tallies {
            shards: shards.chunks(atomics.tally_stride as usize).map(counts).collect(),
            example_slots: bytemuck::cast_slice(example_slots).to_vec(),
        })
    }
}
