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

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap},
    ops::Range,
};

use glam::IVec2;
use rayon::prelude::*;

use super::{
    Grid, NONE,
    march::{Costs, Window},
    regions::{Region, Regions, z_order},
};

/// A region's field reaches this many tiles each way.
pub(crate) const REACH: i32 = 2;
pub(crate) const FIELD_TILES: i32 = 2 * REACH + 1;
/// Enough for the largest map.
pub(crate) const MAX_LEVELS: usize = 4;
/// An entry is the hop's tile in the field's window (5 bits), its number in that tile (5 bits), and
/// in these low bits the way that remains from there, in quarter cells.
pub(crate) const REMAINING_BITS: u32 = 22;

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

/// A region that one field covers.
struct Link {
    from: u32,
    /// From centre to centre, in quarter cells.
    length: u32,
}

impl Hops {
    /// `destinations` are sets of regions, each of which gets exact tables whole or not at all.
    pub fn new(grid: &Grid, regions: &Regions, costs: &Costs, destinations: Vec<Vec<u32>>) -> Self {
        let look = |region: &Region| (window_of(regions, costs, region).fingerprint(), region.centre % regions.tile);
        let (mut known, mut models) = (HashMap::new(), Vec::new());
        let model = |(id, look)| {
            *known.entry(look).or_insert_with(|| {
                models.push(id);
                models.len() - 1
            })
        };
        let model_of: Vec<usize> = (0..).zip(regions.all.par_iter().map(look).collect::<Vec<_>>()).map(model).collect();
        let (fields, lengths): (Vec<Vec<u8>>, Vec<_>) =
            models.par_iter().map(|&id| survey(grid, regions, costs, id)).unzip();
        let links_to = |(region, &model): (&Region, &usize)| {
            let link = |&(offset, length): &(IVec2, u32)| {
                Some(Link { from: regions.at(grid, region.centre + offset)?, length })
            };
            // No way leads through a door.
            lengths[model].iter().filter(|_| region.door.is_none()).filter_map(link).collect()
        };
        let links: Vec<Vec<Link>> = regions.all.par_iter().zip(&model_of).map(links_to).collect();
        let mut hops = Self {
            levels: 0,
            field_of: model_of.iter().map(|model| model * fields[0].len()).collect(),
            fields: fields.concat(),
            tables_of: vec![[NONE; MAX_LEVELS]; regions.all.len()],
            exact_of: vec![NONE; regions.all.len()],
            tables: Vec::new(),
        };
        hops.add_exact(regions, &links, destinations);
        loop {
            let block = 2 << (2 * hops.levels);
            hops.add_level(regions, &links, block);
            if regions.tiles.max_element() <= 2 * 4 * block {
                return hops;
            }
        }
    }

    /// The smallest sets come first, since most agents are likely to share each of their regions.
    fn add_exact(&mut self, regions: &Regions, links: &[Vec<Link>], mut destinations: Vec<Vec<u32>>) {
        /// Entries of four bytes, which take about a second in all.
        const BUDGET: usize = 4 << 20;
        destinations.sort_by_key(Vec::len);
        let mut goals = BTreeSet::new();
        for more in destinations {
            let wanted = &goals | &BTreeSet::from_iter(more);
            if wanted.len() * regions.all.len() <= BUDGET {
                goals = wanted;
            }
        }
        let order: Vec<u32> = regions.all.iter().map(|region| z_order(region.tile)).collect();
        let whole = Cover::new(&order, IVec2::ZERO, (regions.tiles.max_element() as u32).next_power_of_two() as i32, 0);
        let tables: Vec<_> =
            goals.par_iter().map(|&goal| (goal, shortest_ways(regions, links, &whole, &whole, goal))).collect();
        for (goal, entries) in tables {
            self.exact_of[goal as usize] = self.tables.len() as u32;
            self.tables.extend(entries);
        }
    }

    fn add_level(&mut self, regions: &Regions, links: &[Vec<Link>], block: i32) {
        let order: Vec<u32> = regions.all.iter().map(|region| z_order(region.tile)).collect();
        let clusters = regions.connected(|region| (region.door.is_none(), region.tile / block));
        let clusters =
            Vec::from_iter(clusters.iter().filter(|members| regions.all[members[0] as usize].door.is_none()));
        let tables: Vec<(Cover, Vec<u32>)> = (clusters.par_iter())
            .map(|members| {
                let goal = middle(regions, members);
                let [cover, wider] =
                    [1, 2].map(|rings| Cover::new(&order, regions.all[goal as usize].tile, 4 * block, rings));
                let ways = |searched| shortest_ways(regions, links, &cover, searched, goal);
                let entries = Some(ways(&wider)).filter(|entries| cover.serves_its_middle(regions, entries, goal));
                let entries = entries.unwrap_or_else(|| ways(&cover));
                (cover, entries)
            })
            .collect();
        for (members, (cover, entries)) in clusters.into_iter().zip(tables) {
            let start = self.tables.len() as u32;
            for &member in members {
                self.tables_of[member as usize][self.levels as usize] = start;
            }
            let first_entry = start + cover.blocks.len() as u32;
            self.tables.extend(cover.blocks.iter().map(|(regions, at)| (first_entry + at).wrapping_sub(regions.start)));
            self.tables.extend(entries);
        }
        self.levels += 1;
    }
}

fn window_of(regions: &Regions, costs: &Costs, region: &Region) -> Window {
    costs.window((region.tile - REACH) * regions.tile, IVec2::splat(FIELD_TILES * regions.tile))
}

/// A region's field; and for each region that the field covers, its centre's offset and the length of its link.
fn survey(grid: &Grid, regions: &Regions, costs: &Costs, id: u32) -> (Vec<u8>, Vec<(IVec2, u32)>) {
    /// Makes one long hop beat two short ones, so that agents look as far ahead as they can.
    const HOP_PENALTY: u32 = 3;
    let region = &regions.all[id as usize];
    let window = window_of(regions, costs, region);
    // The whole region is the source: a field that led to one point would squeeze a street into single file.
    let field = window.march(window.cells().filter(|&cell| regions.at(grid, cell) == Some(id))).directions();
    let times = window.march([region.centre]);
    let link = |cell| {
        regions.at(grid, cell).filter(|&from| from != id && regions.all[from as usize].centre == cell)?;
        let time = times.get(cell);
        time.is_finite().then(|| (cell - region.centre, (4.0 * time) as u32 + HOP_PENALTY))
    };
    (field, window.cells().filter_map(link).collect())
}

fn middle(regions: &Regions, members: &[u32]) -> u32 {
    let centre = |member: u32| regions.all[member as usize].centre.as_i64vec2();
    let mean = members.iter().map(|&member| centre(member)).sum::<glam::I64Vec2>() / members.len() as i64;
    *members.iter().min_by_key(|&&member| centre(member).distance_squared(mean)).expect("a cluster has members")
}

/// A block and the rings of blocks around it. A table covers one ring.
struct Cover {
    first: IVec2,
    side: i32,
    across: u32,
    /// Each block's regions, and where their entries start.
    blocks: Vec<(Range<u32>, u32)>,
    len: u32,
}

impl Cover {
    fn new(order: &[u32], tile: IVec2, side: i32, rings: i32) -> Self {
        let first = tile / side - rings;
        let mut cover = Self { first, side, across: 2 * rings as u32 + 1, blocks: Vec::new(), len: 0 };
        for block in Grid::span(first, first + 2 * rings) {
            let before = |z: u32| order.partition_point(|&other| other < z) as u32;
            let regions = if block.min_element() < 0 {
                0..0
            } else {
                let z = z_order(block * side);
                before(z)..before(z + (side * side) as u32)
            };
            let at = cover.len;
            cover.len += regions.len() as u32;
            cover.blocks.push((regions, at));
        }
        cover
    }

    fn entry(&self, region: u32, tile: IVec2) -> Option<usize> {
        let block = ((tile >> self.side.ilog2()) - self.first).as_uvec2();
        let (regions, at) =
            (block.max_element() < self.across).then(|| &self.blocks[(block.y * self.across + block.x) as usize])?;
        Some((at + region - regions.start) as usize)
    }

    /// Whether a tile is in it, or within half a block of it.
    fn is_near(&self, tile: IVec2) -> bool {
        (tile - self.first * self.side + self.side / 2).as_uvec2().max_element() < (self.across + 1) * self.side as u32
    }

    /// The coarser table leads only as far as the middle block, so all of that must have entries.
    fn serves_its_middle(&self, regions: &Regions, entries: &[u32], goal: u32) -> bool {
        let (middle, at) = &self.blocks[self.blocks.len() / 2];
        let room = |region: u32| regions.all[region as usize].room;
        let mut with_entries = middle.clone().zip(&entries[*at as usize..]);
        with_entries.all(|(region, &entry)| entry != NONE || region == goal || room(region) != room(goal))
    }
}

/// Dijkstra's search outward from `goal`, through what is near `cover` in `searched`. Gives an entry to each
/// region whose way stays in `cover`.
fn shortest_ways(regions: &Regions, links: &[Vec<Link>], cover: &Cover, searched: &Cover, goal: u32) -> Vec<u32> {
    let tile = |region: u32| regions.all[region as usize].tile;
    let mut entries = vec![NONE; cover.len as usize];
    let mut lengths = vec![NONE; searched.len as usize];
    let at = searched.entry(goal, tile(goal)).expect("a table covers its own cluster");
    lengths[at] = 0;
    let mut front = BinaryHeap::from([Reverse((0, goal, at))]);
    while let Some(Reverse((remaining, hop, at))) = front.pop() {
        if remaining > lengths[at] {
            continue;
        }
        let stays = hop == goal || cover.entry(hop, tile(hop)).is_some_and(|at| entries[at] != NONE);
        let number = hop - regions.first_in_tile[(tile(hop).y * regions.tiles.x + tile(hop).x) as usize];
        for link in &links[hop as usize] {
            let (length, from) = (remaining + link.length, tile(link.from));
            let Some(at) = searched.entry(link.from, from).filter(|&at| length < lengths[at] && cover.is_near(from))
            else {
                continue;
            };
            lengths[at] = length;
            front.push(Reverse((length, link.from, at)));
            if let Some(at) = cover.entry(link.from, from) {
                let offset = tile(hop) - from + REACH;
                let name = ((offset.y * FIELD_TILES + offset.x) as u32) << 5 | number;
                entries[at] =
                    if stays { name << REMAINING_BITS | remaining.min((1 << REMAINING_BITS) - 1) } else { NONE };
            }
        }
    }
    entries
}
