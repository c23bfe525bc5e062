//! The inner loop of fast marching, in which most of a large map's preparation is spent.
//!
//! Cells are settled in the order of their times, and of their indices where those are equal. The results depend on
//! that order to the last bit. The front is a plain list, from which each turn takes and sorts the cells due next.

use glam::{Vec4, Vec4Swizzles};

use crate::world::front::{Turn, pack};

/// The span of arrival times that one turn takes from the front, in cells.
const TURN: f32 = 0.4;
/// The trial time of a settled cell. It is negative, so no arrival beats it.
const SETTLED: f32 = -1.0;

/// Computes the arrival time of every cell that has none and can be reached from `starts`. `row` is the row stride.
pub(super) fn march(costs: &[f32], times: &mut [f32], row: usize, starts: impl Iterator<Item = (f32, usize)>) {
    let mut trial = Vec::from_iter(times.iter().map(|&time| if time < f32::INFINITY { SETTLED } else { time }));
    // Slices of equal length let the compiler merge their bounds checks.
    let (costs, trial) = (&costs[..times.len()], &mut trial[..times.len()]);
    let mut front = Vec::with_capacity(4 * row);
    for (time, at) in starts {
        if time < trial[at] {
            front.extend((trial[at] == f32::INFINITY).then_some(at as u32));
            trial[at] = time;
        }
    }
    let (mut turn, mut end) = (Turn::default(), 0.0f32);
    while !front.is_empty() {
        end = (end + TURN).next_up();
        let waiting = front.len();
        turn.begin(|due| take_due(&mut front, trial, end, due));
        if front.len() == waiting {
            // On costly ground most turns would be empty, so skip to the one that is due next.
            end = front.iter().map(|&at| trial[at as usize]).fold(f32::INFINITY, f32::min).max(end);
            continue;
        }
        while let Some((bits, at)) = turn.pop() {
            if trial[at] == SETTLED {
                continue;
            }
            (times[at], trial[at]) = (f32::from_bits(bits), SETTLED);
            let sides = sides(at, row);
            let (old, cost) = (gather(trial, sides), gather(costs, sides));
            let arrivals = arrivals(cost, times, at, row);
            let (new, sooner) = (arrivals.min(old).to_array(), arrivals.cmplt(old));
            // A neighbour joins the front at its first finite arrival. The costs show that without a square root.
            let joins = (old.cmpeq(Vec4::INFINITY) & cost.cmplt(Vec4::INFINITY)).bitmask();
            // Every side is written, and only some are kept: a branch here would often be mispredicted.
            let mut len = front.len();
            front.extend_from_slice(&[0; 4]);
            for (n, side) in sides.into_iter().enumerate() {
                (trial[side], front[len]) = (new[n], side as u32);
                len += (joins >> n & 1) as usize;
            }
            front.truncate(len);
            let mut late = (sooner & arrivals.cmplt(Vec4::splat(end))).bitmask();
            while late != 0 {
                let side = sides[late.trailing_zeros() as usize];
                turn.push_late(pack(trial[side].to_bits(), side));
                late &= late - 1;
            }
        }
    }
}

/// West, east, north and south.
pub(super) fn sides(at: usize, row: usize) -> [usize; 4] {
    [at - 1, at + 1, at - row, at + row]
}

/// Moves the cells whose time is before `end` to `due`, and drops those that were settled out of turn.
fn take_due(front: &mut Vec<u32>, trial: &[f32], end: f32, due: &mut Vec<u64>) {
    due.resize(front.len(), 0);
    let (cells, entries) = (front.as_mut_slice(), due.as_mut_slice());
    let (mut kept, mut taken) = (0, 0);
    for n in 0..cells.len() {
        // Floats that are not negative sort as their bits do. `SETTLED` is last unsigned, and first signed.
        let (at, bits) = (cells[n], trial[cells[n] as usize].to_bits());
        (cells[kept], entries[taken]) = (at, pack(bits, at as usize));
        kept += usize::from(bits.cast_signed() >= end.to_bits().cast_signed());
        taken += usize::from(bits < end.to_bits());
    }
    front.truncate(kept);
    due.truncate(taken);
}

/// The arrival times at a cell's four neighbours, each from its earliest own neighbour along each axis.
#[inline]
fn arrivals(cost: Vec4, times: &[f32], at: usize, row: usize) -> Vec4 {
    let [.., north, south] = sides(at, row);
    let (above, here, below) = (&times[north - 1..north + 2], &times[at - 2..at + 3], &times[south - 1..south + 2]);
    let in_line = Vec4::new(here[0], here[4], times[north - row], times[south + row]).min(Vec4::splat(here[2]));
    let corners = Vec4::new(above[0], below[2], above[2], below[0]);
    let across = corners.min(corners.wzxy());
    let gap = (in_line - across).abs();
    let from_both = 0.5 * (in_line + across + (2.0 * cost * cost - gap * gap).sqrt());
    Vec4::select(gap.cmpge(cost), in_line.min(across) + cost, from_both)
}

#[inline]
fn gather(values: &[f32], [a, b, c, d]: [usize; 4]) -> Vec4 {
    Vec4::new(values[a], values[b], values[c], values[d])
}
