//! A sheet that has no place in the atlas yet. Its edges and cells are in the plan.

use glam::{IVec2, Vec2};

use super::{Role, Tread};
use crate::world::{
    Patch, Rect,
    polygons::{Edge, encloses},
};

pub(crate) struct Draft {
    pub role: Role,
    pub edges: Vec<Edge>,
    pub patch: Patch,
    /// Row by row. The height is NaN where there is no ground.
    treads: Vec<Tread>,
}

impl Draft {
    pub fn new(role: Role, edges: Vec<Edge>, patch: Patch, treads: Vec<Tread>) -> Self {
        Self { role, edges, patch, treads }
    }

    /// `tread` is asked for each cell within the edges' bounds.
    pub fn within(role: Role, edges: Vec<Edge>, cell: f32, tread: impl Fn(IVec2) -> Tread) -> Self {
        let patch = Patch::under(Rect::around(edges.iter().map(|edge| edge.from)), cell);
        Self::new(role, edges, patch, patch.iter().map(tread).collect())
    }

    pub fn tread(&self, cell: IVec2) -> Option<Tread> {
        Some(self.treads[self.patch.index(cell)?]).filter(|tread| !tread.height.is_nan())
    }

    /// Gives cells of a patch the treads that `tread` has for them, given what they had.
    pub fn repaint(&mut self, patch: Patch, tread: impl Fn(IVec2, Option<Tread>) -> Option<Tread>) {
        let wider = Patch { first: self.patch.first.min(patch.first), last: self.patch.last.max(patch.last) };
        if wider != self.patch {
            self.treads = wider.iter().map(|cell| self.tread(cell).unwrap_or(Tread::level(f32::NAN, 0))).collect();
            self.patch = wider;
        }
        for (cell, index) in patch.iter().filter_map(|cell| Some((cell, wider.index(cell)?))) {
            if let Some(new) = tread(cell, self.tread(cell)) {
                self.treads[index] = new;
            }
        }
    }

    /// Whether a point is on the sheet, and at least this far from its walls.
    pub fn has_room(&self, point: Vec2, clearance: f32) -> bool {
        encloses(&self.edges, point) && self.edges.iter().all(|edge| edge.nearest(point).distance(point) >= clearance)
    }
}
