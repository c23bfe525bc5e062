//! Fast marching where some steps are barred, as on one-way ground, or where passages join far cells. It is plain and slow, since few windows need it.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use super::{passages::Passages, solver::sides};

/// The steps that are barred in a window.
#[derive(Clone, Copy)]
pub(super) struct Barred<'a> {
    /// For each cell, a bit for each of its `sides` towards which no step may enter or leave it.
    pub sides: &'a [u8],
    pub row: usize,
}

impl Barred<'_> {
    /// The times of the cells at a cell's four sides, and infinity for each that it cannot step to.
    pub fn times_around(self, times: &[f32], at: usize) -> [f32; 4] {
        let around = sides(at, self.row);
        let is_barred = |n: usize| self.sides.get(at).is_some_and(|own| (own | self.sides[around[n]]) >> n & 1 == 1);
        std::array::from_fn(|n| if is_barred(n) { f32::INFINITY } else { times[around[n]] })
    }

    /// As `solver::march`.
    pub fn march(
        self,
        passages: &Passages,
        costs: &[f32],
        times: &mut [f32],
        starts: impl Iterator<Item = (f32, usize)>,
    ) {
        // Floats that are not negative sort as their bits do.
        let entry = |(time, at): (f32, usize)| time.is_finite().then_some(Reverse((time.to_bits(), at)));
        let mut front = BinaryHeap::from_iter(starts.filter_map(entry));
        while let Some(Reverse((bits, at))) = front.pop() {
            if times[at].is_finite() {
                continue;
            }
            times[at] = f32::from_bits(bits);
            front.extend(passages.from(at).iter().filter_map(|passage| entry((times[at] + passage.cost, passage.to))));
            let open = sides(at, self.row).into_iter().filter(|&side| costs[side].is_finite());
            let unsettled = open.filter(|&side| times[side].is_infinite());
            front.extend(
                unsettled.filter_map(|side| entry((arrival(self.times_around(times, side), costs[side]), side))),
            );
        }
    }

    /// The downhill direction from a cell, over the steps that it may take. It is not of unit length.
    pub fn downhill(self, times: &[f32], at: usize) -> Vec2 {
        let [west, east, north, south] = self.times_around(times, at);
        let fall = |before: f32, after: f32| {
            let fall = (times[at] - before.min(after)).max(0.0);
            if before <= after { -fall } else { fall }
        };
        Vec2::new(fall(west, east), fall(north, south))
    }
}

fn arrival([west, east, north, south]: [f32; 4], cost: f32) -> f32 {
    let (a, b) = (west.min(east), north.min(south));
    let gap = (a - b).abs();
    if gap < cost { 0.5 * (a + b + (2.0 * cost * cost - gap * gap).sqrt()) } else { a.min(b) + cost }
}
