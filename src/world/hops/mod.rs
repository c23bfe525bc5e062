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
mod lengths;
mod links;
mod search;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Grid, NONE, march::Costs, regions::Regions};
use crate::progress::{Progress, Task};
use cover::Cover;
use links::{Fields, Links};
use search::{MOST_GOALS, Search};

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
        let mut blocks = vec![2];
        while let Some(&block) = blocks.last().filter(|&&block| regions.tiles.max_element() > 2 * 4 * block) {
            blocks.push(4 * block);
        }
        let clusters = Vec::from_iter(blocks.iter().map(|&block| clusters(regions, block)));
        let levels = Vec::from_iter(
            blocks.iter().zip(&clusters).map(|(block, clusters)| Batch::all_of(regions, clusters, 4 * block)),
        );
        let exact = exact_goals(regions, destinations);
        let task =
            progress.begin("planning routes", exact.len() + clusters.iter().flatten().map(Vec::len).sum::<usize>());

        // The tables are most of a large map's memory, so each is written where it is to stay.
        let exact_words = exact.len() * regions.all.len();
        let mut tables = vec![0; exact_words + levels.iter().flatten().map(Batch::words).sum::<usize>()];
        let (exact_tables, mut rest) = tables.split_at_mut(exact_words);
        let exact_of = fill_exact(exact_tables, regions, &links, &exact, &task);
        let (mut tables_of, mut start) = (vec![[NONE; MAX_LEVELS]; regions.all.len()], exact_words);
        for (level, batches) in levels.iter().enumerate() {
            let mut jobs = Vec::new();
            for batch in batches {
                let mut entries = Vec::new();
                for members in batch.clusters {
                    members.iter().for_each(|&member| tables_of[member as usize][level] = start as u32);
                    let table = rest.split_off_mut(..batch.cover.words()).expect("every table was counted");
                    entries.push(batch.cover.write_header(table, start as u32));
                    start += batch.cover.words();
                }
                jobs.push((batch, entries));
            }
            jobs.into_par_iter().for_each_init(
                || Search::new(regions, &links),
                |search, (batch, mut entries)| {
                    batch.fill(&mut entries, regions, search);
                    task.advance(batch.clusters.iter().map(Vec::len).sum());
                },
            );
        }
        Self {
            levels: levels.len() as u32,
            fields: fields.codes,
            field_of: fields.start_of,
            tables_of,
            exact_of,
            tables,
        }
    }
}

/// Clusters whose tables have one cover, and come from one search.
struct Batch<'a> {
    cover: Cover,
    clusters: &'a [Vec<u32>],
}

impl<'a> Batch<'a> {
    /// A table covers 3 x 3 blocks of `side` tiles.
    fn all_of(regions: &Regions, clusters: &'a [Vec<u32>], side: i32) -> Vec<Self> {
        // Clusters come in the order of their regions, so those that share a cover are next to each other.
        let tile = |members: &[u32]| regions.all[members[0] as usize].tile;
        let sharing = clusters.chunk_by(|a, b| tile(a) / side == tile(b) / side);
        let batch =
            |clusters: &'a [Vec<u32>]| Self { cover: Cover::around(regions, tile(&clusters[0]), side, 1), clusters };
        sharing.flat_map(|clusters| clusters.chunks(MOST_GOALS)).map(batch).collect()
    }

    fn words(&self) -> usize {
        self.clusters.len() * self.cover.words()
    }

    /// Ways may stray into the cover's margin, unless that leaves a part of its middle block without entries.
    fn fill(&self, tables: &mut [&mut [u32]], regions: &Regions, search: &mut Search) {
        let goals = Vec::from_iter(self.clusters.iter().map(|members| middle(regions, members)));
        search.fill(tables, &self.cover, self.cover.margin(regions), &goals);
        let (mut lacking, their_goals): (Vec<_>, Vec<u32>) = tables
            .iter_mut()
            .map(|entries| &mut **entries)
            .zip(goals)
            .filter(|(entries, goal)| !self.cover.serves_its_middle(regions, entries, *goal))
            .unzip();
        if !lacking.is_empty() {
            search.fill(&mut lacking, &self.cover, [], &their_goals);
        }
    }
}

/// Gives for each region where its exact table starts.
fn fill_exact(tables: &mut [u32], regions: &Regions, links: &Links, goals: &[u32], task: &Task) -> Vec<u32> {
    let (whole, words) = (Cover::whole(regions), regions.all.len());
    let mut tables = Vec::from_iter(tables.chunks_mut(words.max(1)));
    tables.par_chunks_mut(MOST_GOALS).zip(goals.par_chunks(MOST_GOALS)).for_each_init(
        || Search::new(regions, links),
        |search, (tables, goals)| {
            search.fill(tables, &whole, [], goals);
            task.advance(goals.len());
        },
    );
    let mut start_of = vec![NONE; words];
    goals.iter().enumerate().for_each(|(n, &goal)| start_of[goal as usize] = (n * words) as u32);
    start_of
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

fn middle(regions: &Regions, members: &[u32]) -> u32 {
    let centre = |member: u32| regions.all[member as usize].centre.as_i64vec2();
    let mean = members.iter().map(|&member| centre(member)).sum::<glam::I64Vec2>() / members.len() as i64;
    *members.iter().min_by_key(|&&member| centre(member).distance_squared(mean)).expect("a cluster has members")
}
