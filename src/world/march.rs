//! Fast marching (Sethian 1996) over a window of the map, and the direction fields that it gives.
//!
//! Ways lead out of doors and never through them. Which doors to take is for each agent to work out.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::{Grid, outline};

/// A field has a byte a cell: a direction in this many steps a quarter turn, or one of the two codes.
pub(crate) const QUARTER_TURN: f32 = 63.0;
pub(crate) const THERE: u8 = 254;
pub(crate) const NO_WAY: u8 = 255;

/// What it costs to cross each cell: infinite where no body fits, and dearer close to a wall.
pub(crate) struct Costs<'a> {
    grid: &'a Grid,
    costs: Vec<f32>,
}

impl<'a> Costs<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        const SHY_OF_WALLS: f32 = 0.3;
        let cost = |index| {
            let cell = grid.cell_of(index);
            if !grid.is_passable(cell) {
                return f32::INFINITY;
            }
            1.0 + 1.4 * (1.0 - grid.wall_distance(grid.centre(cell), SHY_OF_WALLS) / SHY_OF_WALLS).powi(2)
        };
        Self { grid, costs: (0..grid.len()).into_par_iter().map(cost).collect() }
    }

    /// The same, and dearer still within a few cells of a wall. Shortest routes all graze the same corners,
    /// and opposed streams lock there; this leaves them room to pass on both sides, for a few percent in length.
    pub fn with_berth(&self, clear_rings: &[u8]) -> Self {
        const BERTH_CELLS: u8 = 4;
        const SURCHARGE: f32 = 0.7;
        let grid = self.grid;
        let berth =
            (f32::from(BERTH_CELLS) * grid.cell).min(grid.outline.as_ref().map_or(f32::MAX, |_| outline::REACH));
        let cost = |(index, &cost): (usize, &f32)| {
            if cost.is_infinite() || clear_rings[index] >= BERTH_CELLS {
                return cost;
            }
            cost + SURCHARGE * (1.0 - grid.wall_distance(grid.centre(grid.cell_of(index)), berth) / berth).powi(2)
        };
        Self { grid, costs: self.costs.par_iter().enumerate().map(cost).collect() }
    }

    /// The window of `size` cells from `origin`, which may reach past the map.
    pub fn window(&self, origin: IVec2, size: IVec2) -> Window {
        let costs = vec![f32::INFINITY; (size + 2).element_product() as usize];
        let mut window = Window { origin, size, costs, doors: Vec::new() };
        for cell in window.cells() {
            let Some(index) = self.grid.index(cell) else { continue };
            let at = window.at(cell);
            match self.grid.door_at(cell) {
                Some(_) => window.doors.push((at, self.costs[index])),
                None => window.costs[at] = self.costs[index],
            }
        }
        window
    }
}

/// Part of the map, with a closed border so that no step needs a bounds test.
pub(crate) struct Window {
    origin: IVec2,
    size: IVec2,
    /// Doors are closed here, and have their costs in the list.
    costs: Vec<f32>,
    doors: Vec<(usize, f32)>,
}

/// The cost from each cell of a window to the nearest source, in cells.
pub(crate) struct Times<'a> {
    window: &'a Window,
    times: Vec<f32>,
    /// The same, continued into the doors. Empty if there are none.
    with_doors: Vec<f32>,
}

impl Window {
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        Grid::span(self.origin, self.origin + self.size - 1)
    }

    fn row(&self) -> usize {
        self.size.x as usize + 2
    }

    fn at(&self, cell: IVec2) -> usize {
        let local = cell - self.origin + 1;
        local.y as usize * self.row() + local.x as usize
    }

    /// The same for two windows only if they hold the same.
    pub fn fingerprint(&self) -> u128 {
        let doors = self.doors.iter().fold(0, |hash, door| xxh3_64_with_seed(&door.0.to_le_bytes(), hash));
        xxh3_128_with_seed(bytemuck::cast_slice(&self.costs), doors)
    }

    pub fn march(&self, sources: impl IntoIterator<Item = IVec2>) -> Times<'_> {
        let mut times = vec![f32::INFINITY; self.costs.len()];
        self.spread(&self.costs, &mut times, sources.into_iter().map(|cell| (0.0, self.at(cell))));
        let mut with_doors = Vec::new();
        if !self.doors.is_empty() {
            let mut costs = vec![f32::INFINITY; times.len()];
            self.doors.iter().for_each(|&(at, cost)| costs[at] = cost);
            let beside = |at: usize| self.sides(at).into_iter().map(|side| times[side]).fold(f32::INFINITY, f32::min);
            with_doors.clone_from(&times);
            self.spread(&costs, &mut with_doors, self.doors.iter().map(|&(at, cost)| (beside(at) + cost, at)));
        }
        Times { window: self, times, with_doors }
    }

    fn sides(&self, at: usize) -> [usize; 4] {
        [at - 1, at + 1, at - self.row(), at + self.row()]
    }

    /// Gives a time to every cell that has none, and that can be reached from these.
    fn spread(&self, costs: &[f32], times: &mut [f32], starts: impl Iterator<Item = (f32, usize)>) {
        let row = self.row();
        let mut trial = vec![f32::INFINITY; costs.len()];
        // Floats that are not negative sort as their bits do.
        let entry = |time: f32, at: usize| Reverse(u64::from(time.to_bits()) << 32 | at as u64);
        let mut front: BinaryHeap<_> =
            starts.filter(|start| start.0.is_finite()).map(|(time, at)| entry(time, at)).collect();
        while let Some(Reverse(next)) = front.pop() {
            let at = next as u32 as usize;
            if times[at].is_finite() {
                continue;
            }
            times[at] = f32::from_bits((next >> 32) as u32);
            for side in self.sides(at) {
                let cost = costs[side];
                if cost.is_infinite() || times[side].is_finite() {
                    continue;
                }
                let (a, b) = (times[side - 1].min(times[side + 1]), times[side - row].min(times[side + row]));
                let gap = (a - b).abs();
                let time =
                    if gap >= cost { a.min(b) + cost } else { 0.5 * (a + b + (2.0 * cost * cost - gap * gap).sqrt()) };
                if time < trial[side] {
                    trial[side] = time;
                    front.push(entry(time, side));
                }
            }
        }
    }
}

impl Times<'_> {
    pub fn get(&self, cell: IVec2) -> f32 {
        let at = self.window.at(cell);
        self.seen_from(at)[at]
    }

    /// Only a door's own cells take doors into account.
    fn seen_from(&self, at: usize) -> &[f32] {
        if self.times[at].is_finite() || self.with_doors.is_empty() { &self.times } else { &self.with_doors }
    }

    /// The way downhill from every cell, row by row.
    pub fn directions(&self) -> Vec<u8> {
        let direction = |cell| {
            let at = self.window.at(cell);
            let times = self.seen_from(at);
            let time = times[at];
            let fall = |step: usize| {
                let (before, after) = (times[at - step], times[at + step]);
                (time - before.min(after)).max(0.0) * if before <= after { -1.0 } else { 1.0 }
            };
            match time {
                f32::INFINITY => NO_WAY,
                0.0 => THERE,
                _ => encode(Vec2::new(fall(1), fall(self.window.row()))),
            }
        };
        self.window.cells().map(direction).collect()
    }
}

/// The direction's place along the diamond |x| + |y| = 1, which decodes without trigonometry.
fn encode(direction: Vec2) -> u8 {
    let x = direction.x / direction.abs().element_sum();
    let quarters = if direction.y >= 0.0 { 1.0 - x } else { 3.0 + x };
    (quarters * QUARTER_TURN).round() as u8
}
