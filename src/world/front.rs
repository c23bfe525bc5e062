//! The priority queue of a search that spreads outward: a calendar queue (Brown 1988).
//!
//! Entries wait unsorted in a ring of buckets, and a bucket is sorted only when its turn comes. They leave in
//! exactly the order that a binary heap would give, and sooner, as long as keys mostly rise.

use std::{cmp::Reverse, collections::BinaryHeap};

/// Indices, each with a key. The least key comes first, and among equal keys the least index.
pub(super) struct Front<const BUCKETS: usize, F> {
    /// Maps a key to the turn in which it is due. It must never decrease as keys rise.
    turn_of: F,
    turn: u32,
    /// A bucket holds the entries of every `BUCKETS`-th turn.
    buckets: [Vec<u64>; BUCKETS],
    in_buckets: usize,
    due: Turn,
}

impl<const BUCKETS: usize, F: Fn(u32) -> u32> Front<BUCKETS, F> {
    pub fn new(turn_of: F) -> Self {
        Self { turn_of, turn: 0, buckets: std::array::from_fn(|_| Vec::new()), in_buckets: 0, due: Turn::default() }
    }

    #[inline]
    pub fn push(&mut self, key: u32, index: usize) {
        let (turn, entry) = ((self.turn_of)(key), pack(key, index));
        if turn <= self.turn {
            self.due.push_late(entry);
        } else {
            self.buckets[turn as usize % BUCKETS].push(entry);
            self.in_buckets += 1;
        }
    }

    /// Skips the entries whose key is no longer their index's `current` one.
    #[inline]
    pub fn pop(&mut self, current: impl Fn(usize) -> u32) -> Option<(u32, usize)> {
        let is_current = |(key, index)| current(index) == key;
        loop {
            match self.due.pop() {
                Some(entry) if is_current(entry) => return Some(entry),
                Some(_) => {}
                None if self.in_buckets == 0 => {
                    // An empty front starts over, so that it can take keys below those that it has given out.
                    self.turn = 0;
                    return None;
                }
                None => self.begin_next_turn(is_current),
            }
        }
    }

    fn begin_next_turn(&mut self, is_current: impl Fn((u32, usize)) -> bool) {
        self.turn += 1;
        let bucket = &mut self.buckets[self.turn as usize % BUCKETS];
        self.in_buckets -= bucket.len();
        self.due.begin(|due| {
            std::mem::swap(bucket, due);
            bucket.extend(due.extract_if(.., |entry| (self.turn_of)(unpack(*entry).0) > self.turn));
            // Drop stale entries without branching: many are stale, so a branch would often be mispredicted.
            let mut kept = 0;
            for n in 0..due.len() {
                due[kept] = due[n];
                kept += usize::from(is_current(unpack(due[n])));
            }
            due.truncate(kept);
        });
        self.in_buckets += bucket.len();
    }
}

/// The entries that are due in one turn.
#[derive(Default)]
pub(super) struct Turn {
    /// In descending order, so that the least pops first.
    sorted: Vec<u64>,
    /// Entries pushed after the turn had begun.
    late: BinaryHeap<Reverse<u64>>,
}

impl Turn {
    /// `fill` puts the entries, in any order, into a list that the last turn left empty.
    pub fn begin(&mut self, fill: impl FnOnce(&mut Vec<u64>)) {
        fill(&mut self.sorted);
        self.sorted.sort_unstable_by_key(|&entry| Reverse(entry));
    }

    #[inline]
    pub fn push_late(&mut self, entry: u64) {
        self.late.push(Reverse(entry));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(u32, usize)> {
        let is_late_first = self.late.peek().is_some_and(|late| self.sorted.last().is_none_or(|&due| late.0 < due));
        if is_late_first { self.late.pop().map(|late| late.0) } else { self.sorted.pop() }.map(unpack)
    }
}

pub(super) fn pack(key: u32, index: usize) -> u64 {
    u64::from(key) << 32 | index as u64
}

fn unpack(entry: u64) -> (u32, usize) {
    ((entry >> 32) as u32, entry as u32 as usize)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn current_entries_leave_in_sorted_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut front, mut sorted) = (Front::<4, _>::new(|key| key / 8), BTreeSet::new());
        let (mut keys, mut last) = (vec![u32::MAX; 5000], 0u32);
        for step in 0..8000 {
            for _ in 0..3 {
                let (key, index) = (last.saturating_sub(10) + rng.u32(..200), (step + rng.usize(..50)) % keys.len());
                if key < keys[index] {
                    sorted.remove(&(keys[index], index));
                    sorted.insert((key, index));
                    front.push(key, index);
                    keys[index] = key;
                }
            }
            let popped = front.pop(|index| keys[index]);
            assert_eq!(popped, sorted.pop_first());
            last = popped.map_or(last, |entry| entry.0);
        }
    }
}
