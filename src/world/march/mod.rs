//! Fast marching (Sethian 1996) over a window of the map, and the flow fields that it gives.
//!
//! Routes lead out of a door's cells but never through a door. Each agent works out for itself which doors to take.

mod berth;
mod directed;
mod passages;
mod solver;
mod times;

pub(crate) use berth::BERTH_CELLS;
use directed::Barred;
use glam::IVec2;
use passages::Passages;
use rayon::prelude::*;
use times::Times;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::{Grid, Patch};

/// A flow field has one byte a cell: a direction, in this many steps to a quarter turn, or `THERE` or `NO_WAY`.
pub(crate) const QUARTER_TURN: f32 = 63.0;
/// In a pad: the way goes on by its ride.
pub(crate) const RIDE: u8 = 253;
pub(crate) const THERE: u8 = 254;
pub(crate) const NO_WAY: u8 = 255;

/// The impassable columns and rows around a window. A step looks two cells ahead; one column is enough, since the
/// second cell sideways is in the border of the row before or after.
const BORDER: IVec2 = IVec2::new(1, 2);

/// What it costs to cross each cell of a patch: infinite where no body fits, and dearer close to a wall and on a costly
/// surface.
pub(crate) struct Costs<'a> {
    grid: &'a Grid,
    patch: Patch,
    costs: Vec<f32>,
    has_doors: bool,
}

impl<'a> Costs<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self::within(grid, grid.whole())
    }

    /// Cells outside the patch count as wall.
    pub fn within(grid: &'a Grid, patch: Patch) -> Self {
        Self::of_passable(grid, patch, |cell| berth::wall_cost(grid, cell))
    }

    /// The costs of the surfaces alone, with nothing added near walls. These give the lengths of routes.
    pub fn without_berth(grid: &'a Grid) -> Self {
        Self::of_passable(grid, grid.whole(), |_| 1.0)
    }

    fn of_passable(grid: &'a Grid, patch: Patch, on_plain_floor: impl Fn(IVec2) -> f32 + Sync) -> Self {
        let patch = patch.within(grid.whole());
        let has_doors = match patch == grid.whole() {
            true => grid.has_doors(),
            false => patch.iter().any(|cell| grid.door_at(cell).is_some()),
        };
        let zeros = Self { grid, patch, costs: vec![0.0; patch.size().element_product() as usize], has_doors };
        zeros.plus(|cell| if grid.is_passable(cell) { on_plain_floor(cell) } else { f32::INFINITY })
    }

    /// These costs, raised further within a few cells of a wall.
    pub fn with_berth(&self, clear_rings: &[u8]) -> Self {
        let grid = self.grid;
        let copy = Self { costs: self.costs.clone(), ..*self };
        copy.plus(|cell| grid.index(cell).map_or(0.0, |index| berth::surcharge(grid, cell, clear_rings[index])))
    }

    /// Adds to each finite cost what a cell of plain floor would cost there, times the cost of the cell's surface.
    fn plus(mut self, on_plain_floor: impl Fn(IVec2) -> f32 + Sync) -> Self {
        let (grid, first) = (self.grid, self.patch.first);
        self.costs.par_chunks_mut(self.patch.size().x.max(1) as usize).enumerate().for_each(|(y, row)| {
            for (x, cost) in (0..).zip(row).filter(|cell| cell.1.is_finite()) {
                let cell = first + IVec2::new(x, y as i32);
                *cost += on_plain_floor(cell) * grid.surface(cell).cost;
            }
        });
        self
    }

    /// The window of the whole map, in which ways lead from sheet to sheet. With `is_reversed`, its times are those from
    /// the sources, and not to them.
    pub fn whole(&self, is_reversed: bool) -> Window {
        let mut window = self.window(self.grid.whole());
        let mut costs = std::mem::take(&mut window.costs);
        window.passages = Passages::new(self.grid, &mut costs, |cell| window.at(cell), is_reversed);
        if is_reversed {
            window.barred.iter_mut().for_each(|sides| *sides = (*sides & 0b0101) << 1 | (*sides & 0b1010) >> 1);
        }
        Window { costs, ..window }
    }

    /// The window of these cells, which may reach past the map.
    pub fn window(&self, cells: Patch) -> Window {
        let (origin, size) = (cells.first, cells.size());
        let costs = vec![f32::INFINITY; (size + 2 * BORDER).element_product() as usize];
        let mut window =
            Window { origin, size, costs, doors: Vec::new(), barred: Vec::new(), passages: Passages::default() };
        let known = cells.within(self.patch);
        for start in (known.first.y..=known.last.y).map(|y| known.first.with_y(y)) {
            let Some(index) = self.patch.index(start).filter(|_| known.size().x > 0) else { break };
            let (at, width) = (window.at(start), known.size().x as usize);
            window.costs[at..][..width].copy_from_slice(&self.costs[index..][..width]);
        }
        if self.grid.terrain.has_one_ways() {
            for (cell, barred) in known.iter().map(|cell| (cell, self.grid.surface(cell).barred)).filter(|it| it.1 != 0)
            {
                let at = window.at(cell);
                window.barred.resize(window.costs.len(), 0);
                window.barred[at] = barred;
            }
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
    /// For each cell, its surface's `barred`. It is empty if no cell has any.
    barred: Vec<u8>,
    passages: Passages,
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

    fn barred(&self) -> Barred<'_> {
        Barred { sides: &self.barred, row: self.row() }
    }

    /// A hash of the window's costs, doors and one-way ground, for finding identical windows.
    pub fn fingerprint(&self) -> u128 {
        let barred = xxh3_64_with_seed(&self.barred, 0);
        let rest = self
            .doors
            .iter()
            .fold(barred, |hash, &(at, cost)| xxh3_64_with_seed(&at.to_le_bytes(), hash ^ u64::from(cost.to_bits())));
        xxh3_128_with_seed(bytemuck::cast_slice(&self.costs), rest)
    }

    pub fn march(&self, sources: impl IntoIterator<Item = IVec2>) -> Times<'_> {
        let mut times = vec![f32::INFINITY; self.costs.len()];
        self.solve(&self.costs, &mut times, sources.into_iter().map(|cell| (0.0, self.at(cell))));
        let mut with_doors = Vec::new();
        if !self.doors.is_empty() {
            let mut costs = vec![f32::INFINITY; times.len()];
            self.doors.iter().for_each(|&(at, cost)| costs[at] = cost);
            let beside = |at| self.barred().times_around(&times, at).into_iter().fold(f32::INFINITY, f32::min);
            with_doors.clone_from(&times);
            self.solve(&costs, &mut with_doors, self.doors.iter().map(|&(at, cost)| (beside(at) + cost, at)));
        }
        Times { window: self, times, with_doors }
    }

    fn solve(&self, costs: &[f32], times: &mut [f32], starts: impl Iterator<Item = (f32, usize)>) {
        match self.barred.is_empty() && self.passages.is_empty() {
            true => solver::march(costs, times, self.row(), starts),
            false => self.barred().march(&self.passages, costs, times, starts),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::town;

    #[test]
    fn times_match_plain_fast_marching_to_the_bit() {
        let grid = town::generate(150, town::CELL, fastrand::Rng::with_seed(1));
        let costs = Costs::new(&grid);
        for costs in [&costs.with_berth(&grid.clear_rings()), &costs] {
            let window = costs.window(Patch { first: IVec2::splat(-5), last: IVec2::new(154, 125) });
            let mut plain = vec![f32::INFINITY; window.costs.len()];
            window.barred().march(
                &window.passages,
                &window.costs,
                &mut plain,
                [(0.0, window.at(IVec2::ONE))].into_iter(),
            );
            assert_eq!(window.march([IVec2::ONE]).times, plain);
        }
    }
}
