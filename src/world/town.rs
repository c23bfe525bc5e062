//! Generates a town of any size: districts between boulevards, cut by ever narrower streets into blocks, with squares,
//! round plazas and diagonal avenues. Lengths are in cells.

use fastrand::Rng;
use glam::IVec2;

use super::Grid;

/// The side of a cell in metres, unless the scenario says otherwise.
pub(crate) const CELL: f32 = 2.0;
/// Cells of town for each agent, buildings included. About half are street.
const CELLS_PER_AGENT: f64 = 2.0;
const SMALLEST: i32 = 40;
/// Land of at most this side is one district, with a round plaza of its own.
const DISTRICT: i32 = 110;
/// Land of at most this side is one block.
const BLOCK: i32 = 22;
const RING_ROAD: i32 = 3;

pub(crate) fn side(agents: u32) -> i32 {
    ((f64::from(agents) * CELLS_PER_AGENT).sqrt().ceil() as i32).max(SMALLEST)
}

pub(crate) fn generate(side: i32, cell: f32, rng: Rng) -> Grid {
    let mut town = Town { side, walls: vec![false; (side * side) as usize], rng };
    town.divide(IVec2::splat(RING_ROAD), IVec2::splat(side - RING_ROAD), false);
    Grid::new(IVec2::splat(side), cell, town.walls)
}

struct Town {
    side: i32,
    walls: Vec<bool>,
    rng: Rng,
}

impl Town {
    fn paint(&mut self, min: IVec2, max: IVec2, wall: bool, within: impl Fn(IVec2) -> bool) {
        for cell in Grid::span(min, max - 1).filter(|&cell| within(cell)) {
            self.walls[(cell.y * self.side + cell.x) as usize] = wall;
        }
    }

    fn divide(&mut self, min: IVec2, max: IVec2, in_district: bool) {
        let size = max - min;
        let (axis, length) = (size.max_position(), size.max_element());
        if length <= BLOCK {
            return self.build_block(min, max);
        }
        let street = match length {
            ..45 => 3,
            45..=DISTRICT => 4,
            _ => 7,
        };
        let cut = min[axis] + ((length - street) as f32 * (0.36 + 0.28 * self.rng.f32())) as i32;
        let (mut first_max, mut second_min) = (max, min);
        (first_max[axis], second_min[axis]) = (cut, cut + street);
        let is_district = length <= DISTRICT;
        self.divide(min, first_max, is_district);
        self.divide(second_min, max, is_district);
        if is_district && !in_district {
            self.open_up(min, max);
        }
    }

    /// A square, a courtyard open to one side, or solid houses.
    fn build_block(&mut self, min: IVec2, max: IVec2) {
        let roll = self.rng.f32();
        if roll < 0.08 {
            return;
        }
        self.paint(min, max, true, |_| true);
        if roll < 0.45 && (max - min).min_element() >= 12 {
            let (mut yard_min, mut yard_max) = (min + 4, max - 4);
            let axis = self.rng.usize(0..2);
            if self.rng.bool() {
                yard_min[axis] = min[axis];
            } else {
                yard_max[axis] = max[axis];
            }
            self.paint(yard_min, yard_max, false, |_| true);
        }
    }

    /// Gives a district a round plaza, and perhaps an avenue through it.
    fn open_up(&mut self, min: IVec2, max: IVec2) {
        let centre = (min + max) / 2;
        let radius = (max - min).min_element() / 6;
        self.paint(min, max, false, |cell| cell.distance_squared(centre) <= radius * radius + radius);
        let slope = self.rng.i32(-1..=1);
        if slope != 0 {
            self.paint(min, max, false, |cell| (cell.x - centre.x + slope * (cell.y - centre.y)).abs() <= 3);
        }
    }
}
