//! Fast marching (Sethian 1996) over a window of the map, and the direction fields that it gives.
//!
//! Ways lead out of doors and never through them. Which doors to take is for each agent to work out.

use glam::{IVec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::{Grid, front::Front, outline};

/// A field has a byte a cell: a direction in this many steps a quarter turn, or one of the two codes.
pub(crate) const QUARTER_TURN: f32 = 63.0;
pub(crate) const THERE: u8 = 254;
pub(crate) const NO_WAY: u8 = 255;

/// The closed columns and rows around a window. A step looks two cells ahead, which to the side is the next row's border.
const BORDER: IVec2 = IVec2::new(1, 2);

/// What it costs to cross each cell: infinite where no body fits, and dearer close to a wall.
pub(crate) struct Costs<'a> {
    grid: &'a Grid,
    costs: Vec<f32>,
    has_doors: bool,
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
        Self { grid, costs: (0..grid.len()).into_par_iter().map(cost).collect(), has_doors: grid.has_doors() }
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
        (self.size.x + 2 * BORDER.x) as usize
    }

    fn at(&self, cell: IVec2) -> usize {
        let local = cell - self.origin + BORDER;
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
        /// As a trial time, it is beaten by none.
        const SETTLED: f32 = -1.0;
        let row = self.row();
        let mut trial = Vec::from_iter(times.iter().map(|time| if time.is_finite() { SETTLED } else { f32::INFINITY }));
        // Floats that are not negative sort as their bits do. A turn lasts a quarter of a cell.
        let mut front = Front::<8, _>::new(|bits| (4.0 * f32::from_bits(bits)) as u32);
        for (time, at) in starts {
            if time < trial[at] {
                trial[at] = time;
                front.push(time.to_bits(), at);
            }
        }
        while let Some((bits, at)) = front.pop(|at| trial[at].to_bits()) {
            (times[at], trial[at]) = (f32::from_bits(bits), SETTLED);
            // All four sides at once, each from its earliest neighbour in line with this cell and across that line.
            let sides = self.sides(at);
            let gather = |values: &[f32], cells: [usize; 4]| Vec4::from_array(cells.map(|at| values[at]));
            let [west, east, north, south] = sides;
            let in_line = gather(times, [west - 1, east + 1, north - row, south + row]).min(Vec4::splat(times[at]));
            let corners = gather(times, [north - 1, south + 1, north + 1, south - 1]);
            let across = corners.min(corners.wzxy());
            let arrivals = arrival(in_line, across, gather(costs, sides));
            let mut sooner = arrivals.cmplt(gather(&trial, sides)).bitmask();
            while sooner != 0 {
                let n = sooner.trailing_zeros() as usize % 4;
                let time = arrivals.to_array()[n];
                trial[sides[n]] = time;
                front.push(time.to_bits(), sides[n]);
                sooner &= sooner - 1;
            }
        }
    }
}

/// The time of a cell whose earliest neighbours along the two axes have the times `a` and `b`.
fn arrival(a: Vec4, b: Vec4, cost: Vec4) -> Vec4 {
    let gap = (a - b).abs();
    Vec4::select(gap.cmpge(cost), a.min(b) + cost, 0.5 * (a + b + (2.0 * cost * cost - gap * gap).sqrt()))
}

impl Times<'_> {
    pub fn get(&self, cell: IVec2) -> f32 {
        let at = self.window.at(cell);
        // Only a door's own cells take doors into account.
        if self.times[at].is_finite() || self.with_doors.is_empty() { self.times[at] } else { self.with_doors[at] }
    }

    /// The way downhill from every cell, row by row.
    pub fn directions(&self) -> Vec<u8> {
        let (row, width) = (self.window.row(), self.window.size.x as usize);
        let first = self.window.at(self.window.origin);
        let mut field = vec![0; self.window.size.element_product() as usize];
        for (y, codes) in field.chunks_mut(width).enumerate() {
            self.encode_run(&self.times, first + y * row, codes);
        }
        for &(at, _) in self.window.doors.iter().filter(|door| self.times[door.0].is_infinite()) {
            let (x, y) = ((at - first) % row, (at - first) / row);
            self.encode_run(&self.with_doors, at, &mut field[y * width + x..][..1]);
        }
        field
    }

    /// Fills `codes` for the cells of one row from `at` on.
    fn encode_run(&self, times: &[f32], at: usize, codes: &mut [u8]) {
        for (at, codes) in (at..).step_by(4).zip(codes.chunks_mut(4)) {
            let four = |at: usize| Vec4::from_slice(&times[at..]);
            let time = four(at);
            let fall = |step: usize| {
                let (before, after) = (four(at - step), four(at + step));
                let fall = (time - before.min(after)).max(Vec4::ZERO);
                Vec4::select(before.cmple(after), -fall, fall)
            };
            let code = encode(fall(1), fall(self.window.row()));
            let code = Vec4::select(time.cmpeq(Vec4::ZERO), Vec4::splat(THERE.into()), code);
            let code = Vec4::select(time.cmpeq(Vec4::INFINITY), Vec4::splat(NO_WAY.into()), code);
            // Rounds as `round` does, which is a call into the C library on x86-64.
            let rounded = (code + 0.5f32.next_down()).to_array().map(|code| code as u8);
            codes.iter_mut().zip(rounded).for_each(|(code, rounded)| *code = rounded);
        }
    }
}

/// Four directions' places along the diamond |x| + |y| = 1, which decode without trigonometry.
fn encode(x: Vec4, y: Vec4) -> Vec4 {
    let x = x / (x.abs() + y.abs());
    Vec4::select(y.cmpge(Vec4::ZERO), 1.0 - x, 3.0 + x) * QUARTER_TURN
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
            for side in window.sides(at).into_iter().filter(|&side| window.costs[side].is_finite()) {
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
