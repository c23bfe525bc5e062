//! Routes from anywhere to anywhere, in memory that grows with the map's area and not its square.
//!
//! Every region has a small direction field that leads to it from the tiles around. To go further,
//! an agent looks up a "hop": a region up to two tiles ahead on its way, whose field it then follows.
//!
//! A table of hops for every pair of regions would be quadratic, so the tables come in levels. At each
//! level the regions are gathered into clusters, each connected within a square block of tiles; blocks
//! grow fourfold a level. A cluster's table covers the 3 x 3 blocks of the next level around it, and at
//! the top that is the whole map. An agent uses the finest table of its destination that covers it. Before
//! it reaches a cluster it is always covered by a finer table, and in the end by the region's own field.
//!
//! Where the shortest way leaves a table's blocks, the table has no entry, and a coarser one leads on. The best
//! way within them could be far longer.
//!
//! A way to a cluster is not always the best to each region in it. So as many destinations as a budget allows get
//! an exact table of their own, which covers the whole map.

mod cover;
mod links;
mod search;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Grid, NONE, march::Costs, regions::Regions};
use crate::progress::{Progress, Task};
use cover::Cover;
use links::{Fields, Links};
use search::{LANES, Search};

/// A region's field reaches this many tiles each way.
pub(crate) const REACH: i32 = 2;
pub(crate) const FIELD_TILES: i32 = 2 * REACH + 1;
/// Enough for the largest map.
pub(crate) const MAX_LEVELS: usize = 4;
/// An entry is the hop's tile in the field's window (5 bits), its number in that tile (5 bits), and
/// in these low bits the way that remains from there, in quarter cells.
pub(crate) const REMAINING_BITS: u32 = 22;
const MOST_REMAINING: u32 = (1 << REMAINING_BITS) - 1;

pub(crate) struct Hops {
    pub levels: u32,
    /// Regions that lie alike in ground that looks alike share a field.
    pub fields: Vec<u8>,
    /// For each region, the byte at which its own starts.
    pub field_of: Vec<usize>,
    /// For each region and level, where its cluster's table starts.
    pub tables_of: Vec<[u32; MAX_LEVELS]>,
    /// For each region, where its exact table starts, if it has one. That has an entry for every region, in order.
    pub exact_of: Vec<u32>,
    /// Any other table starts with a word for each of its nine blocks. That word plus a region of the block,
    /// wrapping, is the place of the region's entry.
    pub tables: Vec<u32>,
}

impl Hops {
    /// `destinations` are sets of regions, each of which gets exact tables whole or not at all.
    pub fn new(
        grid: &Grid,
        regions: &Regions,
        costs: &Costs,
        destinations: Vec<Vec<u32>>,
        progress: &Progress,
    ) -> Self {
        let (fields, links) = Fields::with_links(grid, regions, costs, progress);
        let mut hops = Self {
            levels: 0,
            fields: fields.codes,
            field_of: fields.start_of,
            tables_of: vec![[NONE; MAX_LEVELS]; regions.all.len()],
            exact_of: vec![NONE; regions.all.len()],
            tables: Vec::new(),
        };
        let mut blocks = vec![2];
        while let Some(&block) = blocks.last().filter(|&&block| regions.tiles.max_element() > 2 * 4 * block) {
            blocks.push(4 * block);
        }
        let levels = Vec::from_iter(blocks.iter().map(|&block| clusters(regions, block)));
        let members = levels.iter().flatten().map(Vec::len).sum::<usize>();
        let exact = exact_goals(regions, destinations);
        let task = progress.begin("planning routes", exact.len() + members);
        hops.add_exact(regions, &links, &exact, &task);
        for (block, clusters) in blocks.into_iter().zip(levels) {
            hops.add_level(regions, &links, &clusters, 4 * block, &task);
        }
        hops
    }

    fn add_exact(&mut self, regions: &Regions, links: &Links, goals: &[u32], task: &Task) {
        let whole = Cover::whole(regions);
        let tables_to = |search: &mut Search, goals: &[u32]| {
            let tables = search.tables(&whole, [], goals);
            task.advance(goals.len());
            tables
        };
        let tables: Vec<_> = goals.par_chunks(LANES).map_init(|| Search::new(regions, links), tables_to).collect();
        for (&goal, entries) in goals.iter().zip(tables.into_iter().flatten()) {
            self.exact_of[goal as usize] = self.tables.len() as u32;
            self.tables.extend(entries);
        }
    }

    /// A table covers 3 x 3 blocks of `side` tiles.
    fn add_level(&mut self, regions: &Regions, links: &Links, clusters: &[Vec<u32>], side: i32, task: &Task) {
        // Clusters come in the order of their regions, so those that share a cover are next to each other.
        let tile = |members: &[u32]| regions.all[members[0] as usize].tile;
        let sharing = clusters.chunk_by(|a, b| tile(a) / side == tile(b) / side);
        let batches = Vec::from_iter(sharing.flat_map(|clusters| clusters.chunks(LANES)));
        let tables_to = |search: &mut Search, batch: &&[Vec<u32>]| {
            let cover = Cover::around(regions, tile(&batch[0]), side, 1);
            let goals = Vec::from_iter(batch.iter().map(|members| middle(regions, members)));
            let tables = cluster_tables(regions, search, &cover, &goals);
            task.advance(batch.iter().map(Vec::len).sum());
            (cover, tables)
        };
        let tables: Vec<_> = batches.par_iter().map_init(|| Search::new(regions, links), tables_to).collect();
        for (batch, (cover, tables)) in batches.into_iter().zip(tables) {
            for (members, entries) in batch.iter().zip(tables) {
                let start = self.tables.len() as u32;
                members.iter().for_each(|&member| self.tables_of[member as usize][self.levels as usize] = start);
                self.tables.extend(cover.header(start));
                self.tables.extend(entries);
            }
        }
        self.levels += 1;
    }
}

/// The smallest sets come first, since most agents are likely to share each of their regions.
fn exact_goals(regions: &Regions, mut destinations: Vec<Vec<u32>>) -> Vec<u32> {
    /// Entries of four bytes.
    const BUDGET: usize = 4 << 20;
    destinations.sort_by_key(Vec::len);
    let mut goals = BTreeSet::new();
    for more in destinations {
        let wanted = &goals | &BTreeSet::from_iter(more);
        if wanted.len() * regions.all.len() <= BUDGET {
            goals = wanted;
        }
    }
    goals.into_iter().collect()
}

/// The sets of regions that hang together within a block of so many tiles. Doors are in none.
fn clusters(regions: &Regions, block: i32) -> Vec<Vec<u32>> {
    let mut clusters = regions.connected(|region| (region.door.is_none(), region.tile / block));
    clusters.retain(|members| regions.all[members[0] as usize].door.is_none());
    clusters
}

/// Ways may stray into the cover's margin, unless that leaves a part of its middle block without entries.
fn cluster_tables(regions: &Regions, search: &mut Search, cover: &Cover, goals: &[u32]) -> Vec<Vec<u32>> {
    let mut tables = search.tables(cover, cover.margin(regions), goals);
    let (lacking, their_goals): (Vec<_>, Vec<u32>) = tables
        .iter_mut()
        .zip(goals)
        .filter(|(entries, goal)| !cover.serves_its_middle(regions, entries, **goal))
        .unzip();
    if !lacking.is_empty() {
        lacking.into_iter().zip(search.tables(cover, [], &their_goals)).for_each(|(old, new)| *old = new);
    }
    tables
}

fn middle(regions: &Regions, members: &[u32]) -> u32 {
    let centre = |member: u32| regions.all[member as usize].centre.as_i64vec2();
    let mean = members.iter().map(|&member| centre(member)).sum::<glam::I64Vec2>() / members.len() as i64;
    *members.iter().min_by_key(|&&member| centre(member).distance_squared(mean)).expect("a cluster has members")
}
