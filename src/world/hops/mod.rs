//! Routes from anywhere to anywhere, in memory that grows with the map's area and not its square.
//!
//! Every region has a small flow field that leads to it from the tiles around. To go further, an agent looks up a
//! "hop": a region up to two tiles ahead on its way, whose field it then follows.
//!
//! A table of hops for every pair of regions would be quadratic, so the tables come in levels. At each
//! level the regions are gathered into clusters, each connected within a square block of tiles; blocks
//! grow fourfold a level. A cluster's table covers the 3 x 3 blocks of the next level around it, and at
//! the top that is the whole map. An agent uses the finest table of its destination that covers it. Before
//! it reaches a cluster it is always covered by a finer table, and in the end by the region's own field.
//!
//! At the coarse levels, a tiny cluster, or "sliver", may share the table of a large one that it borders.
//!
//! Where the shortest way leaves a table's blocks, the table has no entry, and a coarser one leads on. The best
//! way within them could be far longer.
//!
//! A way to a cluster is not always the best to each region in it. So as many destinations as a budget allows get
//! an exact table of their own, which covers the whole map.
//!
//! In a stack, nearness in the atlas says nothing about other sheets. So the finer tables lead only within a sheet, and
//! the top level, which leads across sheets, is as fine as a budget allows.

mod clusters;
mod cover;
mod lengths;
mod links;
mod mend;
mod search;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Grid, NONE, march::Costs, regions::Regions};
use crate::progress::{Progress, Task};
use clusters::{Cluster, absorb_slivers, clusters};
use cover::Cover;
pub(crate) use links::FIRST_RIDE;
use links::{Fields, Links};
pub(crate) use mend::{MENDED_REACH, Planned};
use search::{MOST_GOALS, Search};

/// A region's field reaches this many tiles each way.
pub(crate) const REACH: i32 = 2;
pub(crate) const FIELD_TILES: i32 = 2 * REACH + 1;
/// Enough for the largest map.
pub(crate) const MAX_LEVELS: usize = 4;
/// A table entry is the hop's tile in the field's window (5 bits), its number in that tile (5 bits), and in these low
/// bits the distance that remains from there, in quarter cells.
pub(crate) const REMAINING_BITS: u32 = 22;
const MOST_REMAINING: u32 = (1 << REMAINING_BITS) - 1;
/// The first level at which slivers join other clusters. Below it tables are cheap, and the detour would show.
const FIRST_SHARED_LEVEL: usize = 2;

/// In table entries: what the top level of a stack may take, unless it is the coarsest.
const TOP_BUDGET: usize = 8 << 20;

pub(crate) struct Hops {
    pub levels: u32,
    /// The regions' flow fields. Regions at the same position in identical surroundings share one.
    pub fields: Vec<u8>,
    /// For each region, the byte at which its field starts.
    pub field_of: Vec<usize>,
    /// For each region and level, where its cluster's table starts.
    pub tables_of: Vec<[u32; MAX_LEVELS]>,
    /// For each region, where its exact table starts, if it has one. That has an entry for every region, in order.
    pub exact_of: Vec<u32>,
    /// A table that is not exact starts with a word for each of its nine blocks. That word plus the number of a region
    /// in the block, with wrapping, is the index of the region's entry.
    pub tables: Vec<u32>,
    /// For each region, the links into it that the tables were made from.
    links: Vec<Vec<links::Link>>,
}

impl Hops {
    /// `destinations` are sets of regions. In each set, either every region gets an exact table or none does.
    pub fn new(
        grid: &Grid,
        regions: &Regions,
        costs: &Costs,
        destinations: Vec<Vec<u32>>,
        progress: &Progress,
    ) -> Self {
        let (fields, links) = Fields::with_links(grid, regions, costs, progress);
        let across = grid.stack.as_ref().map(|_| links.with_crossings(regions));
        let levels = (1..).find(|&levels| regions.tiles.max_element() <= 2 * block_side(levels)).expect("blocks grow");
        let is_affordable =
            |&levels: &usize| clusters(regions, block_side(levels - 1)).len() * regions.all.len() <= TOP_BUDGET;
        let levels = across.as_ref().and_then(|_| (1..levels).find(is_affordable)).unwrap_or(levels);
        let exact = exact_goals(regions, destinations);
        let clustered = regions.all.iter().filter(|region| region.door.is_none() && !region.is_ghost).count();
        let task = progress.begin("planning routes", exact.len() + levels * clustered);
        let mut tables = vec![0; exact.len() * regions.all.len()];
        let mut hops = Self {
            levels: levels as u32,
            fields: fields.codes,
            field_of: fields.start_of,
            tables_of: vec![[NONE; MAX_LEVELS]; regions.all.len()],
            exact_of: fill_exact(&mut tables, regions, across.as_ref().unwrap_or(&links), &exact, &task),
            tables,
            links: Vec::new(),
        };
        for level in 0..levels {
            let across = across.as_ref().filter(|_| level + 1 == levels);
            hops.add_level(level, across.is_some(), (grid, regions), across.unwrap_or(&links), &task);
        }
        Self { links: links.to, ..hops }
    }

    /// With `is_whole`, each table is one block that covers the whole map.
    fn add_level(
        &mut self,
        level: usize,
        is_whole: bool,
        (grid, regions): (&Grid, &Regions),
        links: &Links,
        task: &Task,
    ) {
        let (mut clusters, side) = (clusters(regions, block_side(level)), block_side(level + 1));
        if level >= FIRST_SHARED_LEVEL {
            // The shader finds a table's cover from the destination's block, so both must be in one block.
            // And the host's table ends at its goal, so the sliver's finer table needs an entry there.
            let block = |region: u32| regions.all[region as usize].tile / side;
            let may_join =
                |member, goal| block(member) == block(goal) && self.entry(regions, level - 1, goal, member) != NONE;
            absorb_slivers(regions, &mut clusters, may_join);
        }
        let batches = Batch::all_of(regions, &clusters, side, is_whole);

        // The tables are most of a large map's memory, so they are written in place and take no spare room.
        let (mut start, words) = (self.tables.len(), batches.iter().map(Batch::words).sum());
        self.tables.reserve_exact(words);
        self.tables.par_extend(rayon::iter::repeat_n(0, words));
        let (mut rest, mut jobs) = (&mut self.tables[start..], Vec::new());
        for batch in batches {
            let mut entries = Vec::new();
            for cluster in batch.clusters {
                cluster.members.iter().for_each(|&member| self.tables_of[member as usize][level] = start as u32);
                let table = rest.split_off_mut(..batch.cover.words()).expect("every table was counted");
                entries.push(batch.cover.write_header(table, start as u32));
                start += batch.cover.words();
            }
            jobs.push((batch, entries));
        }
        jobs.into_par_iter().for_each_init(
            || Search::new(regions, links),
            |search, (batch, mut entries)| {
                batch.fill(&mut entries, grid, regions, search);
                task.advance(batch.clusters.iter().map(|cluster| cluster.members.len()).sum());
            },
        );
    }

    /// The entry for `here` in the table of `there` at this level, or `NONE`.
    fn entry(&self, regions: &Regions, level: usize, here: u32, there: u32) -> u32 {
        let block = |region: u32| regions.all[region as usize].tile / block_side(level + 1);
        let (offset, table) = (block(here) - block(there), self.tables_of[there as usize][level] as usize);
        if offset.abs().max_element() > 1 {
            return NONE;
        }
        self.tables[self.tables[table + (4 + 3 * offset.y + offset.x) as usize].wrapping_add(here) as usize]
    }
}

/// The side, in tiles, of the blocks that a level's clusters lie in.
fn block_side(level: usize) -> i32 {
    2 << (2 * level)
}

/// Clusters whose tables have one cover, and come from one search.
struct Batch<'a> {
    cover: Cover,
    clusters: &'a [Cluster],
}

impl<'a> Batch<'a> {
    /// A table covers 3 x 3 blocks of `side` tiles, or the whole map.
    fn all_of(regions: &Regions, clusters: &'a [Cluster], side: i32, is_whole: bool) -> Vec<Self> {
        if is_whole {
            return clusters
                .chunks(MOST_GOALS)
                .map(|clusters| Self { cover: Cover::whole(regions), clusters })
                .collect();
        }
        // Clusters come in the order of their regions, so those that share a cover are next to each other.
        let tile = |cluster: &Cluster| regions.all[cluster.goal as usize].tile;
        let sharing = clusters.chunk_by(|a, b| tile(a) / side == tile(b) / side);
        let batch =
            |clusters: &'a [Cluster]| Self { cover: Cover::around(regions, tile(&clusters[0]), side, 1), clusters };
        sharing.flat_map(|clusters| clusters.chunks(MOST_GOALS)).map(batch).collect()
    }

    fn words(&self) -> usize {
        self.clusters.len() * self.cover.words()
    }

    /// Routes may stray into the cover's margin. A table whose middle block then lacks entries is redone without it.
    fn fill(&self, tables: &mut [&mut [u32]], grid: &Grid, regions: &Regions, search: &mut Search) {
        let goals = Vec::from_iter(self.clusters.iter().map(|cluster| cluster.goal));
        if self.cover.is_whole() {
            return search.fill(tables, &self.cover, [], &goals);
        }
        search.fill(tables, &self.cover, self.cover.margin(regions), &goals);
        let (mut lacking, their_goals): (Vec<_>, Vec<u32>) = tables
            .iter_mut()
            .map(|entries| &mut **entries)
            .zip(goals)
            .filter(|(entries, goal)| !self.cover.serves_its_middle(grid, regions, entries, *goal))
            .unzip();
        if !lacking.is_empty() {
            search.fill(&mut lacking, &self.cover, [], &their_goals);
        }
    }
}

/// Fills the exact table of each goal. Returns, for each region, where its table starts, or `NONE`.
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

/// The regions that get exact tables. Small sets go first: each of their regions likely serves more agents.
fn exact_goals(regions: &Regions, mut destinations: Vec<Vec<u32>>) -> Vec<u32> {
    /// In table entries, of four bytes each.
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

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use glam::IVec2;

    use super::*;
    use crate::world::town;

    /// The length in cells of the way that the entries give, until it is in the destination's finest cluster.
    fn walk(regions: &Regions, hops: &Hops, mut here: u32, there: u32) -> f32 {
        let region = |id: u32| &regions.all[id as usize];
        let (mut length, mut last_rank) = (0.0, (usize::MAX, 0));
        while hops.tables_of[here as usize][0] != hops.tables_of[there as usize][0] {
            let entry = |level| match hops.exact_of[there as usize] {
                NONE => hops.entry(regions, level, here, there),
                exact => hops.tables[(exact + here) as usize],
            };
            let level = (0..hops.levels as usize).find(|&level| entry(level) != NONE).expect("some table leads on");
            let (name, rank) = (entry(level) >> REMAINING_BITS, (level, entry(level) & MOST_REMAINING));
            assert!(rank < last_rank, "from {here} to {there}");
            let ahead = IVec2::new((name >> 5) as i32 % FIELD_TILES, (name >> 5) as i32 / FIELD_TILES) - REACH;
            let hop = regions.in_tile(region(here).tile + ahead).start + (name & 31);
            length += (region(hop).centre - region(here).centre).as_vec2().length();
            (here, last_rank) = (hop, rank);
        }
        length + (region(there).centre - region(here).centre).as_vec2().length()
    }

    #[test]
    fn slivers_are_reached_by_the_tables_of_their_hosts() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Rooms with few gaps in their walls make ways that stray from a finer table's cover.
        let size = IVec2::new(2100, 300);
        let is_wall = |cell: IVec2| (cell % 37).min_element() == 0 && rng.f32() > 0.02;
        let rooms = Grid::new(size, 1.0, Grid::span(IVec2::ZERO, size - 1).map(is_wall).collect());
        for (grid, levels) in [(rooms, 4), (town::generate(800, town::CELL, rng.fork()), 3)] {
            let (regions, costs) = (Regions::new(&grid), Costs::without_berth(&grid));
            let hops = Hops::new(&grid, &regions, &costs, Vec::new(), &Progress::default());
            assert_eq!(hops.levels as usize, levels);
            let mut slivers = Vec::new();
            for level in FIRST_SHARED_LEVEL..levels {
                let mut all = clusters(&regions, block_side(level));
                let table = |cluster: &Cluster| hops.tables_of[cluster.goal as usize][level];
                all.sort_by_key(|cluster| (table(cluster), Reverse(cluster.members.len())));
                let before = slivers.len();
                let guests = all.chunk_by(|a, b| table(a) == table(b)).flat_map(|sharing| &sharing[1..]);
                slivers.extend(guests.map(|cluster| cluster.goal));
                assert!(slivers.len() > before, "nothing is shared at level {level}");
            }
            let exact = Hops::new(&grid, &regions, &costs, vec![slivers.clone()], &Progress::default());
            let island = |region: u32| regions.all[region as usize].island;
            let mut detours = Vec::new();
            for there in slivers {
                assert_ne!(exact.exact_of[there as usize], NONE);
                for here in (0..regions.all.len() as u32).step_by(7).filter(|&here| island(here) == island(there)) {
                    let [walked, shortest] = [&hops, &exact].map(|hops| walk(&regions, hops, here, there));
                    detours.extend((shortest > 100.0).then_some(walked / shortest));
                }
            }
            // With a table for each sliver the worst is the same, 1.7, and the mean is up to a hundredth less.
            let worst = detours.iter().copied().fold(0.0, f32::max);
            assert!(worst < 1.75, "{worst}");
            assert!(detours.iter().sum::<f32>() < 1.03 * detours.len() as f32);
        }
    }

    #[test]
    fn a_sliver_keeps_its_table_if_the_way_from_the_hosts_goal_strays() {
        // A corridor's tip pokes into the first block. The second holds a hall, from which the corridor is reached by
        // a long zigzag, or sooner through the third.
        let (corridor, hall) = ([250, 2, 522, 5], [300, 20, 511, 250]);
        let shortcut = [[519, 2, 522, 130], [511, 127, 522, 130]];
        let zigzag = [[260, 2, 262, 250], [260, 248, 272, 250], [270, 20, 272, 250], [270, 20, 282, 22]];
        let onward = [[280, 20, 282, 250], [280, 248, 300, 250]];
        let floor = [&[corridor, hall][..], &shortcut, &zigzag, &onward].concat();
        let is_wall = |at: IVec2| {
            !floor.iter().any(|&[x, y, far_x, far_y]| (x..=far_x).contains(&at.x) && (y..=far_y).contains(&at.y))
        };
        let size = IVec2::new(530, 256);
        let grid = Grid::new(size, 1.0, Grid::span(IVec2::ZERO, size - 1).map(is_wall).collect());
        let regions = Regions::new(&grid);
        let hops = Hops::new(&grid, &regions, &Costs::new(&grid), Vec::new(), &Progress::default());
        let [tip, middle] = [[251, 3], [400, 130]].map(|cell| regions.at(&grid, cell.into()).unwrap());
        assert_eq!(hops.entry(&regions, FIRST_SHARED_LEVEL - 1, middle, tip), NONE);
        let [own, halls] = [tip, middle].map(|region| hops.tables_of[region as usize][FIRST_SHARED_LEVEL]);
        assert_ne!(own, halls);
        assert!(walk(&regions, &hops, middle, tip) < 550.0);
    }
}
