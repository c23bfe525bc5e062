//! Shortest paths over the links, to many goals at once.
//!
//! Each region holds a length for every goal, side by side, so that one pass over a link serves them all with vector
//! instructions. No one order of regions suits every goal, as Dijkstra's suits one. So the regions are sorted by
//! their distance from a goal in the middle, and swept outward and inward until no length falls, as in Yen's form
//! of Bellman and Ford's algorithm. With goals that lie close together, that takes few sweeps. Goals that lie far apart
//! also get sweeps along the map's two diagonals, as in Zhao's fast sweeping, since most ways run steadily along one.

use std::hint::black_box;

use super::{
    MOST_REMAINING,
    clusters::middle,
    cover::Cover,
    lengths::{Lengths, best_links, relax},
    links::{Link, Links},
};
use crate::world::{NONE, front::Front, regions::Regions};

/// The most goals that one search takes. A block of the map usually has 16 to 35.
pub(super) const MOST_GOALS: usize = 48;

/// Longer than any path, and small enough that the difference of two lengths cannot overflow.
const UNREACHED: i32 = 1_000_000_000;
/// All regions that are not searched share this slot, whose lengths no path beats or equals.
const OUTSIDE: usize = 0;
const CACHE_LINE_BYTES: usize = 64;

/// One thread's working memory.
pub(super) struct Search<'a> {
    regions: &'a Regions,
    links: &'a Links,
    /// For each region of the map, its slot.
    slot_of: Vec<u32>,
    /// For each slot, its region. After `OUTSIDE` come the cover's regions, and then the margin's.
    region_in: Vec<u32>,
    /// Backing storage for the slots' lengths.
    memory: Vec<i32>,
}

impl<'a> Search<'a> {
    pub fn new(regions: &'a Regions, links: &'a Links) -> Self {
        let slot_of = vec![OUTSIDE as u32; regions.all.len()];
        Self { regions, links, slot_of, region_in: vec![NONE], memory: Vec::new() }
    }

    /// Writes each goal's table: an entry for each of the cover's regions, or none where the shortest way passes
    /// through `margin`.
    pub fn fill(
        &mut self,
        tables: &mut [&mut [u32]],
        cover: &Cover,
        margin: impl IntoIterator<Item = u32>,
        goals: &[u32],
    ) {
        self.region_in.extend(cover.regions().chain(margin));
        (0..).zip(&self.region_in).skip(1).for_each(|(slot, &region)| self.slot_of[region as usize] = slot);
        match goals.len() {
            ..=16 => self.fill_in_lanes::<16>(tables, goals),
            17..=24 => self.fill_in_lanes::<24>(tables, goals),
            25..=32 => self.fill_in_lanes::<32>(tables, goals),
            _ => self.fill_in_lanes::<MOST_GOALS>(tables, goals),
        }
        self.region_in.drain(1..).for_each(|region| self.slot_of[region as usize] = OUTSIDE as u32);
    }

    fn fill_in_lanes<const LANES: usize>(&mut self, tables: &mut [&mut [u32]], goals: &[u32]) {
        let mut memory = std::mem::take(&mut self.memory);
        memory.clear();
        memory.resize(self.region_in.len() * LANES + CACHE_LINE_BYTES / size_of::<i32>(), UNREACHED);
        let start = memory.as_ptr().align_offset(CACHE_LINE_BYTES);
        let lengths = &mut memory[start..].as_chunks_mut::<LANES>().0[..self.region_in.len()];
        lengths[OUTSIDE] = [-UNREACHED; LANES];
        self.find_lengths(lengths, goals);
        self.write_entries(lengths, tables);
        self.memory = memory;
    }

    fn slot(&self, region: u32) -> usize {
        self.slot_of[region as usize] as usize
    }

    fn find_lengths<const LANES: usize>(&self, lengths: &mut [Lengths<LANES>], goals: &[u32]) {
        let mut has_fallen = vec![false; lengths.len()];
        for (lane, &goal) in goals.iter().enumerate() {
            let slot = self.slot(goal);
            (lengths[slot][lane], has_fallen[slot]) = (0, true);
        }
        const STAGES: usize = 8;
        let outward = self.outward_order(goals);
        let has_far_goal = outward[outward.len() / 4..].iter().any(|&slot| has_fallen[slot]);
        if has_far_goal {
            let [rising, falling] = [1, -1].map(|slope| self.diagonal_order(&outward, slope));
            self.settle(lengths, &[&rising, &falling, &outward], &mut has_fallen);
        } else {
            // The ground near the goals is settled first, or each of its corrections would be carried to the far edge.
            for stage in 1..=STAGES {
                self.settle(lengths, &[&outward[..outward.len() * stage / STAGES]], &mut has_fallen);
            }
        }
    }

    /// Sweeps forward and backward in each of these orderings of the same slots, until none of their lengths falls.
    fn settle<const LANES: usize>(&self, lengths: &mut [Lengths<LANES>], orders: &[&[usize]], has_fallen: &mut [bool]) {
        const BATCH: usize = 32;
        for order in orders.iter().cycle() {
            if !order.iter().any(|&slot| has_fallen[slot]) {
                return;
            }
            order.chunks(BATCH).for_each(|batch| self.sweep(lengths, batch.iter().copied(), has_fallen));
            order.rchunks(BATCH).for_each(|batch| self.sweep(lengths, batch.iter().rev().copied(), has_fallen));
        }
    }

    /// Relaxes the links of each slot whose lengths have fallen.
    fn sweep<const LANES: usize>(
        &self,
        lengths: &mut [Lengths<LANES>],
        slots: impl Iterator<Item = usize> + Clone,
        has_fallen: &mut [bool],
    ) {
        slots.clone().filter(|&slot| has_fallen[slot]).for_each(|slot| self.prefetch(slot));
        for slot in slots {
            if std::mem::take(&mut has_fallen[slot]) {
                relax(lengths, slot, &self.links.to[self.region_in[slot] as usize], &self.slot_of, has_fallen);
            }
        }
    }

    /// Brings the links to a slot into the cache, if the search is too large for them to stay there. For many slots
    /// in a row, the misses overlap.
    fn prefetch(&self, slot: usize) {
        const CACHED_SLOTS: usize = 20_000;
        if self.region_in.len() > CACHED_SLOTS {
            let links = self.links.to[self.region_in[slot] as usize].iter();
            links.step_by(CACHE_LINE_BYTES / size_of::<Link>()).for_each(|link| _ = black_box(link.other));
        }
    }

    fn diagonal_order(&self, slots: &[usize], slope: i32) -> Vec<usize> {
        let mut order = slots.to_vec();
        order.sort_by_cached_key(|&slot| {
            let centre = self.regions.all[self.region_in[slot] as usize].centre;
            (centre.x + slope * centre.y, centre.x)
        });
        order
    }

    /// The slots that can reach some goal, in the order of Dijkstra's search from the middle goal, and then from each
    /// goal that it missed.
    fn outward_order(&self, goals: &[u32]) -> Vec<usize> {
        let mut lengths = vec![u32::MAX; self.region_in.len()];
        lengths[OUTSIDE] = 0;
        let mut order = Vec::new();
        for &goal in [middle(self.regions, goals)].iter().chain(goals) {
            if lengths[self.slot(goal)] != u32::MAX {
                continue;
            }
            let mut front = Front::<64, _>::new(|length| length / 4);
            lengths[self.slot(goal)] = 0;
            front.push(0, self.slot(goal));
            while let Some((remaining, slot)) = front.pop(|slot| {
                self.prefetch(slot);
                lengths[slot]
            }) {
                order.push(slot);
                for link in &self.links.to[self.region_in[slot] as usize] {
                    let (from, length) = (self.slot(link.other), remaining + link.length() as u32);
                    if length < lengths[from] {
                        lengths[from] = length;
                        front.push(length, from);
                    }
                }
            }
        }
        order
    }

    fn write_entries<const LANES: usize>(&self, lengths: &[Lengths<LANES>], tables: &mut [&mut [u32]]) {
        let (covered, mut strays) = (tables[0].len(), Vec::new());
        for slot in 1..=covered {
            let links = &self.links.from[self.region_in[slot] as usize];
            let best = best_links(lengths, slot, links, &self.slot_of);
            for (lane, table) in tables.iter_mut().enumerate() {
                table[slot - 1] = match links.get(best[lane] as usize) {
                    None => NONE,
                    Some(link) if self.slot(link.other) > covered => {
                        strays.push((lane, slot));
                        NONE
                    }
                    Some(link) => link.name() | ((lengths[slot][lane] - link.length()) as u32).min(MOST_REMAINING),
                };
            }
        }
        // Clear the entries of all routes that lead into one that strays into the margin.
        while let Some((lane, hop)) = strays.pop() {
            for link in &self.links.to[self.region_in[hop] as usize] {
                let from = self.slot(link.other);
                let entry = from.checked_sub(1).and_then(|entry| tables[lane].get_mut(entry));
                if let Some(entry) = entry.filter(|entry| **entry & !MOST_REMAINING == link.name()) {
                    *entry = NONE;
                    strays.push((lane, from));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use glam::IVec2;

    use super::*;
    use crate::{
        progress::Progress,
        world::{Grid, hops::links::Fields, march::Costs},
    };

    /// Dijkstra's search for one goal, through the regions of `cover` and `margin`.
    fn plain_table(links: &Links, cover: &[u32], margin: &[u32], goal: u32) -> Vec<u32> {
        let (mut lengths, mut entries) = (vec![0; links.to.len()], vec![NONE; links.to.len()]);
        cover.iter().chain(margin).filter(|&&region| region != goal).for_each(|&n| lengths[n as usize] = i32::MAX);
        let mut heap = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((remaining, hop))) = heap.pop() {
            let stays = hop == goal || (entries[hop as usize] != NONE && !margin.contains(&hop));
            for link in &links.to[hop as usize] {
                let (from, length) = (link.other as usize, remaining + link.length());
                if length < lengths[from] {
                    (lengths[from], entries[from]) =
                        (length, if stays { link.name() | remaining as u32 } else { NONE });
                    heap.push(Reverse((length, link.other)));
                }
            }
        }
        cover.iter().map(|&region| entries[region as usize]).collect()
    }

    #[test]
    fn many_goals_at_once_get_the_tables_of_one_search_each() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Open ground tests ties; rubble tests islands and detours.
        for rubble in [0.0, 0.38] {
            let grid = Grid::new(IVec2::splat(96), 1.0, (0..96 * 96).map(|_| rng.f32() < rubble).collect());
            let regions = Regions::new(&grid);
            let (_, links) = Fields::with_links(&grid, &regions, &Costs::new(&grid), &Progress::default());
            let mut search = Search::new(&regions, &links);
            for tile in [0, 4, 7].map(IVec2::splat) {
                let cover = Cover::around(&regions, tile, 2, 1);
                let (covered, margin) = (Vec::from_iter(cover.regions()), Vec::from_iter(cover.margin(&regions)));
                let scattered = rng.choose_multiple(covered.iter().copied(), MOST_GOALS);
                for goals in [
                    &scattered[..],
                    &covered[..2],
                    &scattered[..20.min(scattered.len())],
                    &covered[..30.min(covered.len())],
                ] {
                    let plain = Vec::from_iter(goals.iter().map(|&goal| plain_table(&links, &covered, &margin, goal)));
                    let mut tables = vec![0; goals.len() * covered.len()];
                    search.fill(
                        &mut Vec::from_iter(tables.chunks_mut(covered.len())),
                        &cover,
                        margin.iter().copied(),
                        goals,
                    );
                    assert_eq!(tables, plain.concat());
                }
            }
        }
    }
}
