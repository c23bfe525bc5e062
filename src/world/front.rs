//! The priority queue of a search that spreads outward: a calendar queue (Brown 1988).
//!
//! Entries wait unsorted in a ring of buckets, and a bucket is sorted only when its turn comes. They leave in
//! exactly the order that a binary heap would give, and sooner, as long as keys mostly rise.

use std::{cmp::Reverse, collections::BinaryHeap};

/// Indices, each with a key. The least key comes first, and among equal keys the least index.
pub(super) struct Front<const BUCKETS: usize, F> {
    /// The turn in which a key is due. It must not fall as keys rise.
    turn_of: F,
    turn: u32,
    /// A bucket holds the entries of every `BUCKETS`-th turn.
    buckets: [Vec<u64>; BUCKETS],
    in_buckets: usize,
    /// The entries of this turn, the least last.
    due: Vec<u64>,
    /// Those that came after their turn had begun.
    late: BinaryHeap<Reverse<u64>>,
}

impl<const BUCKETS: usize, F: Fn(u32) -> u32> Front<BUCKETS, F> {
    pub fn new(turn_of: F) -> Self {
        const CAPACITY: usize = 32;
        Self {
            turn_of,
            turn: 0,
            buckets: std::array::from_fn(|_| Vec::with_capacity(CAPACITY)),
            in_buckets: 0,
            due: Vec::with_capacity(CAPACITY),
            late: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, key: u32, index: usize) {
        let (turn, entry) = ((self.turn_of)(key), u64::from(key) << 32 | index as u64);
        if turn <= self.turn {
            self.late.push(Reverse(entry));
        } else {
            self.buckets[turn as usize % BUCKETS].push(entry);
            self.in_buckets += 1;
        }
    }

    /// Skips the entries whose key is no longer their index's `current` one.
    #[inline]
    pub fn pop(&mut self, current: impl Fn(usize) -> u32) -> Option<(u32, usize)> {
        let is_current = |entry| current(unpack(entry).1) == unpack(entry).0;
        loop {
            let is_late_first = self.late.peek().is_some_and(|late| self.due.last().is_none_or(|&due| late.0 < due));
            match if is_late_first { self.late.pop().map(|late| late.0) } else { self.due.pop() } {
                Some(entry) if is_current(entry) => return Some(unpack(entry)),
                Some(_) => {}
                None if self.in_buckets == 0 => return None,
                None => self.begin_next_turn(is_current),
            }
        }
    }

    fn begin_next_turn(&mut self, is_current: impl Fn(u64) -> bool) {
        self.turn += 1;
        let bucket = &mut self.buckets[self.turn as usize % BUCKETS];
        std::mem::swap(bucket, &mut self.due);
        self.in_buckets -= self.due.len();
        // About half are stale, and a branch on that would often be mispredicted.
        let mut kept = 0;
        for n in 0..self.due.len() {
            let entry = self.due[n];
            if (self.turn_of)(unpack(entry).0) > self.turn {
                bucket.push(entry);
            } else {
                self.due[kept] = entry;
                kept += usize::from(is_current(entry));
            }
        }
        self.in_buckets += bucket.len();
        self.due.truncate(kept);
        self.due.sort_unstable_by_key(|&entry| Reverse(entry));
    }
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
