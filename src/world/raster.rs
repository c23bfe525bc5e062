//! Rasterises free-form walls into the cells that routes and sight use.
//!
//! Routes step from a passable cell to those at its four sides. A cell is passable if a body fits at its centre or
//! nearly, or if the centre line of a passage runs through it, so even a passage with no room to spare has an unbroken
//! chain of cells. Of two cells side by side between which no body could walk, only one is passable.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{Grid, RADIUS, gaps::FIT, grid::Cell, outline::Outline};
use crate::error::{Error, Result};

/// The side of a cell, in metres.
pub(super) const FINEST: f32 = 0.2;

/// The side of a cell for a map of this size. A map over a kilometre across gets larger cells, and not more of them.
pub(super) fn cell_for(size: Vec2) -> Result<f32> {
    const MOST_ACROSS: f32 = 5000.0;
    /// In metres. With larger cells, a body could be in one that routes avoid, yet too far from a wall to sense it.
    const LONGEST_SIDE: f32 = 2500.0;
    let side = size.max_element();
    if side > LONGEST_SIDE {
        let message = format!("it is {side:.0} m across, and the limit with free-form walls is {LONGEST_SIDE} m");
        return Err(Error::input(message).help("check that its units are metres, or crop it"));
    }
    Ok((side / MOST_ACROSS).max(FINEST))
}

/// Classifies every cell, row by row.
pub(super) fn cells_of(outline: &Outline, cells: IVec2, cell: f32) -> Vec<Cell> {
    let raster = Raster::new(outline, cell);
    let mut all = vec![Cell::Wall; cells.element_product() as usize];
    let rows = all.par_chunks_mut(cells.x as usize).zip(outline.crossings(cells.y, cell)).enumerate();
    rows.for_each(|(y, (row, crossings))| {
        let mut passed = 0;
        for (x, kind) in row.iter_mut().enumerate() {
            let at = IVec2::new(x as i32, y as i32);
            passed += crossings[passed..].iter().take_while(|&&crossing| crossing < raster.centre(at).x).count();
            if passed % 2 == 1 {
                *kind = raster.classify(at);
            }
        }
    });
    all
}

pub(super) struct Raster<'a> {
    outline: &'a Outline,
    cell: f32,
}

/// Where a body can stand in a cell.
#[derive(Clone, Copy)]
struct Foothold {
    cell: IVec2,
    point: Vec2,
    /// Of the cell's centre.
    clearance: f32,
}

impl<'a> Raster<'a> {
    pub fn new(outline: &'a Outline, cell: f32) -> Self {
        Self { outline, cell }
    }

    /// Like `classify`, where an obstacle or a grown wall may cover the centre.
    pub fn classify_again(&self, cell: IVec2) -> Cell {
        if self.clearance(self.centre(cell)) < 0.0 { Cell::Wall } else { self.classify(cell) }
    }

    /// Classifies a cell whose centre is on the floor.
    fn classify(&self, cell: IVec2) -> Cell {
        let is_passable = self.foothold(cell).is_some_and(|own| {
            let mut others = Grid::sides(cell).into_iter().filter_map(|side| self.foothold(side));
            self.is_roomy(own) || !others.any(|other| self.gives_way(own, other))
        });
        if is_passable {
            Cell::Floor
        } else if Grid::sides(cell).into_iter().any(|side| self.stands_for_thin_wall(cell, side)) {
            Cell::Wall
        } else {
            Cell::Tight
        }
    }

    fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    fn clearance(&self, point: Vec2) -> f32 {
        self.outline.nearest(point).map_or(f32::INFINITY, |(_, distance)| distance)
    }

    /// Whether a body can walk from the cell's centre to each of its sides.
    fn is_roomy(&self, foothold: Foothold) -> bool {
        foothold.clearance >= RADIUS + self.cell / 2.0
    }

    fn foothold(&self, cell: IVec2) -> Option<Foothold> {
        let centre = self.centre(cell);
        let (foot, clearance) = self.outline.nearest(centre).unwrap_or((centre, f32::INFINITY));
        let by_centre = if clearance < (0.75 * RADIUS).max(0.51 * self.cell) {
            None
        } else if clearance >= FIT {
            Some(centre)
        } else {
            Some(foot + (centre - foot) * (FIT / clearance)).filter(|&point| self.clearance(point) >= 0.995 * FIT)
        };
        let nearer = |a: &Vec2, b: &Vec2| a.distance_squared(centre).total_cmp(&b.distance_squared(centre));
        let point = by_centre.or_else(|| self.centre_line(cell, clearance).into_iter().flatten().min_by(nearer))?;
        Some(Foothold { cell, point, clearance })
    }

    /// Where the centre line of a passage crosses each side of a cell. `clearance` is that of the cell's centre.
    fn centre_line(&self, cell: IVec2, clearance: f32) -> [Option<Vec2>; 4] {
        /// In metres. It keeps a centre line at round coordinates off the cells' sides, where rounding would pick its
        /// cells, and not alike on two sheets that show the same ground.
        const NUDGE: Vec2 = Vec2::new(0.0013, 0.0029);
        // With less clearance, a small cell holds no room for a body, and a large one may hold some behind the wall.
        if clearance < (FIT - std::f32::consts::FRAC_1_SQRT_2 * self.cell).abs() - NUDGE.length() {
            return [None; 4];
        }
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| self.outline.sound((cell + corner).as_vec2() * self.cell + NUDGE));
        [[0, 1], [2, 3], [0, 2], [1, 3]].map(|[a, b]| self.outline.centre_line_between(corners[a]?, corners[b]?))
    }

    /// Whether a cell has to be impassable so that routes do not step from it to its neighbour. A passage cannot do
    /// without the cells that its centre line runs through, so those are kept first, and next those in which one ends.
    fn gives_way(&self, own: Foothold, other: Foothold) -> bool {
        let crossings = |it: Foothold| self.centre_line(it.cell, it.clearance).iter().flatten().count();
        let rank = |it: Foothold| (self.is_roomy(it), crossings(it), it.clearance);
        // In one order, so that both cells get the same answer.
        let [from, to] = if own.cell.element_sum() < other.cell.element_sum() { [own, other] } else { [other, own] };
        self.outline.is_barred(from.point, to.point) && rank(own) <= rank(other)
    }

    /// A wall that covers no centre must still stop sight and be drawn. The nearer cell stands for it, unless a body
    /// can stand in that one.
    fn stands_for_thin_wall(&self, cell: IVec2, side: IVec2) -> bool {
        let (here, there) = (self.centre(cell), self.centre(side));
        let share =
            |from, to| self.outline.edges_near(from).filter_map(|edge| edge.crossing(from, to)).reduce(f32::min);
        share(here, there).is_some_and(|own| {
            self.clearance(there) >= 0.0
                && (own <= 0.5 || share(there, here).is_none_or(|other| other > 0.5) || self.foothold(side).is_some())
        })
    }
}
