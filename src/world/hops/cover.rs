//! The part of the map that a table of hops has entries for.

use std::ops::Range;

use glam::IVec2;

use crate::world::{
    Grid, NONE,
    regions::{Regions, z_order},
};

/// A block and the rings of blocks around it. A cluster's table covers one ring.
pub(super) struct Cover {
    first: IVec2,
    /// The side of a block, in tiles.
    side: i32,
    /// Each block's regions, row by row.
    blocks: Vec<Range<u32>>,
}

impl Cover {
    pub fn around(regions: &Regions, tile: IVec2, side: i32, rings: i32) -> Self {
        let first = tile / side - rings;
        let before = |z: u32| regions.all.partition_point(|region| z_order(region.tile) < z) as u32;
        let regions_of = |block: IVec2| {
            if block.min_element() < 0 {
                return 0..0;
            }
            let z = z_order(block * side);
            before(z)..before(z + (side * side) as u32)
        };
        Self { first, side, blocks: Grid::span(first, first + 2 * rings).map(regions_of).collect() }
    }

    pub fn whole(regions: &Regions) -> Self {
        Self::around(regions, IVec2::ZERO, (regions.tiles.max_element() as u32).next_power_of_two() as i32, 0)
    }

    pub fn is_whole(&self) -> bool {
        self.blocks.len() == 1
    }

    /// The covered regions, in the order of their table entries.
    pub fn regions(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().cloned().flatten()
    }

    /// The regions outside the cover and within half a block of it. The cover must have one ring.
    pub fn margin(&self, regions: &Regions) -> impl Iterator<Item = u32> {
        let (first, side) = (self.first * self.side - self.side / 2, self.side / 2);
        let halves =
            Grid::span(IVec2::ZERO, IVec2::splat(7)).filter(|at| at.min_element() == 0 || at.max_element() == 7);
        let on_map = halves.map(move |at| first + at * side).filter(|tile| tile.min_element() >= 0);
        on_map.flat_map(move |tile| Self::around(regions, tile, side, 0).blocks).flatten()
    }

    /// The size of one table, with its header.
    pub fn words(&self) -> usize {
        self.blocks.iter().map(|block| 1 + block.len()).sum()
    }

    /// Writes the header of a table that begins at word `start`, and returns the rest of the table, for its entries.
    pub fn write_header<'a>(&self, table: &'a mut [u32], start: u32) -> &'a mut [u32] {
        let (header, entries) = table.split_at_mut(self.blocks.len());
        let mut entry = start + header.len() as u32;
        for (word, block) in header.iter_mut().zip(&self.blocks) {
            *word = entry.wrapping_sub(block.start);
            entry += block.len() as u32;
        }
        entries
    }

    /// Whether the middle block has an entry for every region of the goal's compartment and sheet. It must, since the coarser
    /// table leads only as far as that block.
    pub fn serves_its_middle(&self, grid: &Grid, regions: &Regions, entries: &[u32], goal: u32) -> bool {
        let middle = self.blocks.len() / 2;
        let first_entry = self.blocks[..middle].iter().map(Range::len).sum();
        let compartment = |region: u32| {
            let region = &regions.all[region as usize];
            (region.compartment, region.is_ghost, grid.stack.as_ref().map(|stack| stack.sheet_of(region.centre)))
        };
        let mut with_entries = self.blocks[middle].clone().zip(&entries[first_entry..]);
        with_entries.all(|(region, &entry)| entry != NONE || region == goal || compartment(region) != compartment(goal))
    }
}
