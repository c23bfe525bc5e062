//! Rasterises free-form walls into the cells that routes and sight use.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{Grid, RADIUS, grid::Cell, outline::Outline};
use crate::error::{Error, Result};

/// The side of a cell, in metres. A door three cells wide has a chain of passable cells through it, at any angle.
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
            let centre = (Vec2::new(x as f32, y as f32) + 0.5) * cell;
            passed += crossings[passed..].iter().take_while(|&&crossing| crossing < centre.x).count();
            if passed % 2 == 1 {
                *kind = raster.classify(centre);
            }
        }
    });
    all
}

pub(super) struct Raster<'a> {
    outline: &'a Outline,
    cell: f32,
    /// The least distance from a passable cell's centre to a wall. It is over half a cell, so no wall lies between two
    /// passable cells that touch.
    least_clearance: f32,
}

impl<'a> Raster<'a> {
    pub fn new(outline: &'a Outline, cell: f32) -> Self {
        Self { outline, cell, least_clearance: (0.75 * RADIUS).max(0.51 * cell) }
    }

    /// Like `classify`, where an obstacle or a grown wall may cover the centre.
    pub fn classify_again(&self, centre: Vec2) -> Cell {
        if self.clearance(centre) < 0.0 { Cell::Wall } else { self.classify(centre) }
    }

    /// Classifies a cell whose centre is on the floor.
    fn classify(&self, centre: Vec2) -> Cell {
        let clearance = self.clearance(centre);
        let sides = Grid::sides(IVec2::ZERO).map(|side| centre + side.as_vec2() * self.cell);
        if clearance < self.least_clearance {
            return if sides.into_iter().any(|side| self.has_thin_wall(centre, side)) {
                Cell::Wall
            } else {
                Cell::Tight
            };
        }
        // A slit in a thin wall may lie between two centres that both have room. The one with less room becomes tight.
        let is_slit = |side: Vec2| self.clearance(side) >= clearance && !self.is_wide_enough(centre.midpoint(side));
        let is_tight =
            clearance < RADIUS + self.cell / 2.0 && (!self.is_wide_enough(centre) || sides.into_iter().any(is_slit));
        if is_tight { Cell::Tight } else { Cell::Floor }
    }

    fn clearance(&self, point: Vec2) -> f32 {
        self.outline.nearest(point).map_or(f32::INFINITY, |(_, distance)| distance)
    }

    /// Whether a body fits once it has stepped back from the nearest wall.
    fn is_wide_enough(&self, point: Vec2) -> bool {
        self.outline.nearest(point).is_none_or(|(foot, distance)| {
            distance >= 0.95 * RADIUS
                || self.clearance(foot + (point - foot) * (0.95 * RADIUS / distance)) >= 0.9 * RADIUS
        })
    }

    /// A wall that covers no centre must still stop sight and be drawn, so the nearer cell stands for it.
    fn has_thin_wall(&self, centre: Vec2, side: Vec2) -> bool {
        let is_near = |share: f32| share <= 0.5;
        self.clearance(side) >= 0.0
            && self.outline.edges_near(centre).any(|edge| edge.crossing(centre, side).is_some_and(is_near))
    }
}
