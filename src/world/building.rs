//! Changes a grid's walls: puts obstacles up, takes them down, and thickens every wall for a large body.
//!
//! Among free-form walls an obstacle keeps its shape. On a map of cells it fills every cell that it lies in.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{Grid, Obstacle, Patch, grid::Cell, raster::Raster};

impl Grid {
    /// The map of a body whose radius is larger than usual by this many metres. The walls must be free-form, and no
    /// obstacle may stand yet.
    pub fn grown_by(mut self, grown: f32) -> Self {
        if grown > 0.0 {
            self.outline = self.outline.map(|outline| Arc::new(outline.grown_by(grown)));
            let kinds = self.kinds.par_iter().enumerate().map(|(n, &bare)| self.kind_now(self.cell_of(n), bare, &[]));
            self.kinds = kinds.collect();
        }
        self
    }

    /// In metres: how much [`grown_by`](Self::grown_by) has thickened the walls.
    pub fn grown(&self) -> f32 {
        self.outline.as_ref().map_or(0.0, |outline| outline.grown)
    }

    pub fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.values().map(|obstacle| &**obstacle)
    }

    /// Whether a cell of the map would be wall with no obstacle standing.
    pub fn is_lasting_wall(&self, index: usize) -> bool {
        *self.bare.get(index).unwrap_or(&self.kinds[index]) == Cell::Wall
    }

    pub fn is_in_obstacle(&self, point: Vec2) -> bool {
        self.obstacles().any(|obstacle| obstacle.bounds.distance(point) == 0.0 && obstacle.contains(point))
    }

    /// Puts up an obstacle, and returns the cells that may have changed.
    pub fn put_up(&mut self, key: u32, obstacle: &Arc<Obstacle>) -> Patch {
        if self.bare.is_empty() {
            self.bare.clone_from(&self.kinds);
        }
        self.obstacles.insert(key, Arc::clone(obstacle));
        self.outline.iter_mut().for_each(|outline| Arc::make_mut(outline).add(key, obstacle));
        self.repaint(obstacle)
    }

    /// Takes down an obstacle, if it stands, and returns the cells that may have changed.
    pub fn take_down(&mut self, key: u32) -> Option<Patch> {
        let obstacle = self.obstacles.remove(&key)?;
        self.outline.iter_mut().for_each(|outline| Arc::make_mut(outline).remove(key, &obstacle));
        Some(self.repaint(&obstacle))
    }

    /// The cells whose kind an obstacle can change.
    pub fn patch_under(&self, obstacle: &Obstacle) -> Patch {
        self.patch_of(obstacle.bounds.grown(self.outline.as_ref().map_or(0.0, |outline| outline.reach())))
    }

    /// Lowers the cells' clear rings so that none reaches into a patch, and returns the cells that may have changed.
    /// Rings that are fewer than they could be only make a search longer, so they are never raised.
    pub fn narrow_rings(&self, clear_rings: &mut [u8], patch: Patch) -> Patch {
        let away = |cell: IVec2| (patch.first - cell).max(cell - patch.last).max_element();
        let mut narrow = |cell: IVec2| {
            let (Some(index), most) = (self.index(cell), (away(cell) - 1).clamp(0, u8::MAX.into()) as u8) else {
                return false;
            };
            let before = clear_rings[index];
            clear_rings[index] = before.min(most);
            before > most
        };
        // Outward ring by ring. Neighbours differ by at most one, so past a ring that stays as it is, all do.
        let mut narrowed = patch;
        patch.iter().for_each(|cell| _ = narrow(cell));
        loop {
            let Patch { first, last } = narrowed.grown(1);
            let rows = (first.x..=last.x).flat_map(|x| [first.with_x(x), last.with_x(x)]);
            let ring = rows.chain((first.y..=last.y).flat_map(|y| [first.with_y(y), last.with_y(y)]));
            if ring.filter(|&cell| narrow(cell)).count() == 0 {
                return narrowed.within(self.whole());
            }
            narrowed = narrowed.grown(1);
        }
    }

    fn repaint(&mut self, obstacle: &Obstacle) -> Patch {
        let patch = self.patch_under(obstacle);
        let near = Vec::from_iter(self.obstacles().filter(|other| self.patch_under(other).overlaps(patch)));
        let cells = Vec::from_iter(patch.iter().filter_map(|cell| Some((cell, self.index(cell)?))));
        let kinds: Vec<Cell> = cells.par_iter().map(|&(cell, n)| self.kind_now(cell, self.bare[n], &near)).collect();
        cells.into_iter().zip(kinds).for_each(|((_, index), kind)| self.kinds[index] = kind);
        patch
    }

    /// What has become of a cell that was `bare` in the map as it was read. A tight cell becomes passable if it is on the
    /// centre line between a wall and an obstacle. A map of cells needs the obstacles that are `near`; an outline has its own.
    fn kind_now(&self, cell: IVec2, bare: Cell, near: &[&Obstacle]) -> Cell {
        let now = match &self.outline {
            _ if bare == Cell::Wall => bare,
            Some(outline) => Raster::new(outline, self.cell).classify_again(cell),
            None if near.iter().any(|obstacle| obstacle.overlaps(self.square(cell))) => Cell::Wall,
            None => bare,
        };
        match (bare, now) {
            (Cell::Door { number, .. }, Cell::Tight) => Cell::Door { number, is_tight: true },
            (_, Cell::Wall | Cell::Tight) | (Cell::Tight, _) => now,
            _ => bare,
        }
    }
}
