//! A rectangle of cells or of tiles.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Grid, Rect};

/// Both corners are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Patch {
    pub first: IVec2,
    pub last: IVec2,
}

impl Patch {
    pub fn of(one: IVec2) -> Self {
        Self { first: one, last: one }
    }

    /// The cells of this side that a rectangle touches.
    pub fn under(rect: Rect, cell: f32) -> Self {
        Self { first: (rect.min / cell).floor().as_ivec2(), last: (rect.max / cell).floor().as_ivec2() }
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { first: self.first + by, last: self.last + by }
    }

    pub fn size(self) -> IVec2 {
        (self.last - self.first + 1).max(IVec2::ZERO)
    }

    pub fn grown(self, by: i32) -> Self {
        Self { first: self.first - by, last: self.last + by }
    }

    pub fn within(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.within(other).size().min_element() > 0
    }

    /// Row by row.
    pub fn iter(self) -> impl Iterator<Item = IVec2> + Clone {
        Grid::span(self.first, self.last)
    }

    /// A member's position in [`iter`](Self::iter).
    pub fn index(self, at: IVec2) -> Option<usize> {
        self.overlaps(Self::of(at)).then(|| ((at - self.first).dot(IVec2::new(1, self.size().x))) as usize)
    }

    /// The tiles of this side that the cells lie in.
    pub fn tiles(self, side: i32) -> Self {
        Self { first: self.first.div_euclid(IVec2::splat(side)), last: self.last.div_euclid(IVec2::splat(side)) }
    }

    /// The cells that the tiles of this side hold.
    pub fn cells(self, side: i32) -> Self {
        Self { first: self.first * side, last: (self.last + 1) * side - 1 }
    }
}
