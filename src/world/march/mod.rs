//! Fast marching (Sethian 1996) over a window of the map, and the flow fields that it gives.
//!
//! Routes lead out of a door's cells but never through a door. Each agent works out for itself which doors to take.

mod berth;
mod solver;
mod times;

use glam::IVec2;
use rayon::prelude::*;
use times::Times;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::Grid;

/// A flow field has one byte a cell: a direction, in this many steps to a quarter turn, or `THERE` or `NO_WAY`.
pub(crate) const QUARTER_TURN: f32 = 63.0;
pub(crate) const THERE: u8 = 254;
pub(crate) const NO_WAY: u8 = 255;

/// The impassable columns and rows around a window. A step looks two cells ahead; one column is enough, since the
/// second cell sideways is in the border of the row before or after.
const BORDER: IVec2 = IVec2::new(1, 2);

/// What it costs to cross each cell: infinite where no body fits, and dearer close to a wall.
pub(crate) struct Costs<'a> {
    grid: &'a Grid,
    costs: Vec<f32>,
    has_doors: bool,
}

impl<'a> Costs<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let cost = |index| {
            let cell = grid.cell_of(index);
            if !grid.is_passable(cell) {
                return f32::INFINITY;
            }
            berth::wall_cost(grid, cell)
        };
        Self { grid, costs: (0..grid.len()).into_par_iter().map(cost).collect(), has_doors: grid.has_doors() }
    }

    /// These costs, raised further within a few cells of a wall.
    pub fn with_berth(&self, clear_rings: &[u8]) -> Self {
        let cost = |(index, &cost): (usize, &f32)| match cost.is_finite() {
            true => cost + berth::surcharge(self.grid, self.grid.cell_of(index), clear_rings[index]),
            false => cost,
        };
        Self { costs: self.costs.par_iter().enumerate().map(cost).collect(), ..*self }
    }

    /// The window of `size` cells from `origin`, which may reach past the map.
    pub fn window(&self, origin: IVec2, size: IVec2) -> Window {
        let costs = vec![f32::INFINITY; (size + 2 * BORDER).element_product() as usize];
        let mut window = Window { origin, size, costs, doors: Vec::new() };
        let (first, end) = (origin.max(IVec2::ZERO), (origin + size).min(self.grid.cells));
        for start in (first.y..end.y).map(|y| IVec2::new(first.x, y)) {
            let Some(index) = self.grid.index(start).filter(|_| first.x < end.x) else { break };
            let (at, width) = (window.at(start), (end.x - first.x) as usize);
            window.costs[at..][..width].copy_from_slice(&self.costs[index..][..width]);
        }
        if self.has_doors {
            for cell in window.cells().filter(|&cell| self.grid.door_at(cell).is_some()) {
                let at = window.at(cell);
                window.doors.push((at, std::mem::replace(&mut window.costs[at], f32::INFINITY)));
            }
        }
        window
    }
}

/// Part of the map, with a closed border so that no step needs a bounds test.
pub(crate) struct Window {
    origin: IVec2,
    size: IVec2,
    /// A door's cells are impassable here. `doors` holds their indices and their real costs.
    costs: Vec<f32>,
    doors: Vec<(usize, f32)>,
}

impl Window {
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        Grid::span(self.origin, self.origin + self.size - 1)
    }

    fn row(&self) -> usize {
        (self.size.x + 2 * BORDER.x) as usize
    }

    fn at(&self, cell: IVec2) -> usize {
        let local = cell - self.origin + BORDER;
        local.y as usize * self.row() + local.x as usize
    }

    /// A hash of the window's costs and doors, for finding identical windows.
    pub fn fingerprint(&self) -> u128 {
        let doors = self.doors.iter().fold(0, |hash, door| xxh3_64_with_seed(&door.0.to_le_bytes(), hash));
        xxh3_128_with_seed(bytemuck::cast_slice(&self.costs), doors)
    }

    pub fn march(&self, sources: impl IntoIterator<Item = IVec2>) -> Times<'_> {
        let mut times = vec![f32::INFINITY; self.costs.len()];
        solver::march(&self.costs, &mut times, self.row(), sources.into_iter().map(|cell| (0.0, self.at(cell))));
        let mut with_doors = Vec::new();
        if !self.doors.is_empty() {
            let mut costs = vec![f32::INFINITY; times.len()];
            self.doors.iter().for_each(|&(at, cost)| costs[at] = cost);
            let beside = |at: usize| {
                solver::sides(at, self.row()).into_iter().map(|side| times[side]).fold(f32::INFINITY, f32::min)
            };
            with_doors.clone_from(&times);
            let starts = self.doors.iter().map(|&(at, cost)| (beside(at) + cost, at));
            solver::march(&costs, &mut with_doors, self.row(), starts);
        }
        Times { window: self, times, with_doors }
    }
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use super::*;
    use crate::world::town;

    /// Fast marching as in the textbook: a heap, and one cell at a time.
    fn plain_times(window: &Window, source: IVec2) -> Vec<f32> {
        let (mut times, row) = (vec![f32::INFINITY; window.costs.len()], window.row());
        let mut heap = BinaryHeap::from([Reverse((0, window.at(source)))]);
        while let Some(Reverse((bits, at))) = heap.pop() {
            if times[at].is_finite() {
                continue;
            }
            times[at] = f32::from_bits(bits);
            for side in solver::sides(at, row).into_iter().filter(|&side| window.costs[side].is_finite()) {
                let (a, b) = (times[side - 1].min(times[side + 1]), times[side - row].min(times[side + row]));
                let (gap, cost) = ((a - b).abs(), window.costs[side]);
                let time =
                    if gap >= cost { a.min(b) + cost } else { 0.5 * (a + b + (2.0 * cost * cost - gap * gap).sqrt()) };
                heap.push(Reverse((time.to_bits(), side)));
            }
        }
        times
    }

    #[test]
    fn times_match_plain_fast_marching_to_the_bit() {
        let grid = town::generate(150, town::CELL, fastrand::Rng::with_seed(1));
        let costs = Costs::new(&grid);
        for costs in [&costs.with_berth(&grid.clear_rings()), &costs] {
            let window = costs.window(IVec2::splat(-5), IVec2::new(160, 131));
            assert_eq!(window.march([IVec2::ONE]).times, plain_times(&window, IVec2::ONE));
        }
    }
}
