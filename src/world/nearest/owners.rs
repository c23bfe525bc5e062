//! Keeps a table of nearest spots up to date when one spot comes, goes or moves.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use glam::Vec2;

use crate::world::{Grid, NONE, regions::Regions};

/// A table that [`nearest_spots`](super::nearest_spots) made. Its pieces of ground are cells, or where those are fine,
/// regions.
pub(crate) struct Owners<'a> {
    pub grid: &'a Grid,
    pub regions: &'a Regions,
    /// Each cell's region when the table was made.
    pub of_cell: &'a [u32],
    pub owners: &'a mut [u32],
}

impl Owners<'_> {
    /// `spots` are the numbers and positions of all the spots that there now are, in the order of their numbers.
    /// Returns a range that holds every entry that has changed.
    pub fn follow(self, changed: u32, spots: &[(u32, Vec2)]) -> Range<usize> {
        if self.grid.stack.is_some() {
            let (numbers, points): (Vec<u32>, Vec<Vec2>) = spots.iter().copied().unzip();
            self.owners.copy_from_slice(&super::nearest_spots(self.grid, self.regions, &points, &numbers));
            return 0..self.owners.len();
        }
        let position = |spot: u32| spots.binary_search_by_key(&spot, |known| known.0).ok().map(|n| spots[n].1);
        let freed = Vec::from_iter((0..self.owners.len()).filter(|&piece| self.owners[piece] == changed));
        freed.iter().for_each(|&piece| self.owners[piece] = NONE);
        let mut written = freed.first().zip(freed.last()).map(|(&first, &last)| (first, last));

        // As when the table was made: claims spread between pieces that touch, nearest first as the crow flies.
        let claim = |piece: usize, spot: u32| {
            Some(Reverse((position(spot)?.distance_squared(self.centre(piece)).to_bits(), piece, spot)))
        };
        let from_around =
            freed.iter().flat_map(|&piece| self.touching(piece).into_iter().map(move |next| (piece, next)));
        let from_around = from_around.map(|(piece, next)| (piece, self.owners[next]));
        let own = spots.iter().filter_map(|&(spot, at)| Some((self.piece_at(at)?, spot)));
        let own = own.filter(|&(piece, spot)| spot == changed || self.owners[piece] == NONE);
        let mut claims = BinaryHeap::from_iter(from_around.chain(own).filter_map(|(piece, spot)| claim(piece, spot)));
        let mut owners = std::collections::HashMap::new();
        while let Some(Reverse((distance, piece, spot))) = claims.pop() {
            let owner = *owners.get(&piece).unwrap_or(&self.owners[piece]);
            if claim(piece, owner).is_none_or(|held| distance < held.0.0) {
                owners.insert(piece, spot);
                written = Some(written.map_or((piece, piece), |(first, last)| (first.min(piece), last.max(piece))));
                claims.extend(self.touching(piece).into_iter().filter_map(|next| claim(next, spot)));
            }
        }
        owners.into_iter().for_each(|(piece, spot)| self.owners[piece] = spot);
        written.map_or(0..0, |(first, last)| first..last + 1)
    }

    fn piece_at(&self, point: Vec2) -> Option<usize> {
        let index = self.grid.index(self.grid.cell_at(point)).filter(|&index| self.of_cell[index] != NONE)?;
        Some(if self.grid.has_fine_cells() { self.of_cell[index] as usize } else { index })
    }

    fn centre(&self, piece: usize) -> Vec2 {
        self.grid.centre(if self.grid.has_fine_cells() {
            self.regions.all[piece].centre
        } else {
            self.grid.cell_of(piece)
        })
    }

    fn touching(&self, piece: usize) -> Vec<usize> {
        if self.grid.has_fine_cells() {
            return self.regions.all[piece].borders.iter().map(|&region| region as usize).collect();
        }
        let sides = Grid::sides(self.grid.cell_of(piece)).into_iter().filter_map(|side| self.grid.index(side));
        sides.filter(|&index| self.of_cell[index] != NONE).collect()
    }
}
