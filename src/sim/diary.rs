//! The log of what happens to the first watched agent, as `shaders/stats/diary.wgsl` writes it.

use super::Simulation;
use crate::{
    error::Result,
    layout::{Buffer, constants::*},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub tick: u32,
    /// One of the `DIARY_` constants. `what` is the number of the action, event or kind of signal.
    pub kind: u32,
    pub what: usize,
    /// The action's subject, or the id of the agent that caused the entry.
    pub who: Option<u32>,
}

impl Simulation {
    /// The entries since the last call, in order. If that was over a round of thinks ago, the oldest may be lost.
    pub(crate) fn read_diary(&self) -> Result<Vec<Entry>> {
        let (atomics, at) = (&self.state[Buffer::Atomics], 4 * self.plan.atomics.diary_at);
        let words: Vec<u32> = self.gpu.read_at(atomics, at, 1 + 2 * DIARY_ENTRIES as usize)?;
        self.gpu.queue.write_buffer(atomics, at, &[0; 4]);
        let entry = |&[head, who]: &[u32; 2]| Entry {
            tick: self.ticks
                - ((self.ticks << DIARY_TICK_SHIFT).wrapping_sub(head >> DIARY_TICK_SHIFT << DIARY_TICK_SHIFT)
                    >> DIARY_TICK_SHIFT),
            kind: head >> 8 & 15,
            what: (head & 0xff) as usize,
            who: Some(who).filter(|&who| who != NONE),
        };
        let mut entries = Vec::from_iter(words[1..].as_chunks().0.iter().take(words[0] as usize).map(entry));
        entries.sort_unstable();
        Ok(entries)
    }
}
