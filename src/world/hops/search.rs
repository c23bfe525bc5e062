//! Shortest ways over the links, to many goals at once.
//!
//! Each region holds a length for every goal, side by side, so that one pass over a link serves them all with vector
//! instructions. No one order of regions suits every goal, as Dijkstra's suits one. So the regions are sorted by
//! their distance from a goal in the middle, and swept outward and inward until no length falls, as in Yen's form
//! of Bellman and Ford's algorithm. With goals that lie close together, that takes few sweeps. Goals that lie far apart
//! also get sweeps along the map's two diagonals, as in Zhao's fast sweeping, since most ways run steadily along one.

use super::{MOST_REMAINING, cover::Cover, links::Links, middle};
use crate::world::{NONE, front::Front, regions::Regions};

/// The most goals of one search. A block of the map usually holds a few less.
pub(super) const LANES: usize = 24;

/// In quarter cells, for each goal. They are signed because x86-64 compares only such vectors in one step.
type Lengths = [i32; LANES];

/// More than any way, and small enough that the difference of two lengths cannot overflow.
const UNREACHED: i32 = 1_000_000_000;
/// All regions that are not searched share this slot, whose lengths no way beats or equals.
const OUTSIDE: usize = 0;

/// One thread's working memory.
pub(super) struct Search<'a> {
    regions: &'a Regions,
    links: &'a Links,
    /// For each region of the map, its slot.
    slot_of: Vec<u32>,
    /// For each slot, its region and its lengths. After `OUTSIDE` come the cover's regions, and then the margin's.
    region_in: Vec<u32>,
    lengths: Vec<Lengths>,
}

impl<'a> Search<'a> {
    pub fn new(regions: &'a Regions, links: &'a Links) -> Self {
        let slot_of = vec![OUTSIDE as u32; regions.all.len()];
        Self { regions, links, slot_of, region_in: vec![NONE], lengths: vec![[-UNREACHED; LANES]] }
    }

    /// For each goal, the entries of the cover's regions. Those whose shortest way passes through `margin` get none.
    pub fn tables(&mut self, cover: &Cover, margin: impl IntoIterator<Item = u32>, goals: &[u32]) -> Vec<Vec<u32>> {
        self.region_in.extend(cover.regions());
        let covered = self.region_in.len() - 1;
        self.region_in.extend(margin);
        (0..).zip(&self.region_in).skip(1).for_each(|(slot, &region)| self.slot_of[region as usize] = slot);
        self.lengths.resize(self.region_in.len(), [UNREACHED; LANES]);
        self.find_lengths(goals);
        let tables = self.entries(covered, goals.len());
        self.region_in.drain(1..).for_each(|region| self.slot_of[region as usize] = OUTSIDE as u32);
        self.lengths.truncate(1);
        tables
    }

    fn slot(&self, region: u32) -> usize {
        self.slot_of[region as usize] as usize
    }

    fn find_lengths(&mut self, goals: &[u32]) {
        let mut has_fallen = vec![false; self.lengths.len()];
        for (lane, &goal) in goals.iter().enumerate() {
            let slot = self.slot(goal);
            (self.lengths[slot][lane], has_fallen[slot]) = (0, true);
        }
        const STAGES: usize = 8;
        let outward = self.outward_order(goals);
        let has_far_goal = outward[outward.len() / 4..].iter().any(|&slot| has_fallen[slot]);
        if has_far_goal {
            let [rising, falling] = [1, -1].map(|slope| self.diagonal_order(&outward, slope));
            self.settle(&[&rising, &falling, &outward], &mut has_fallen);
        } else {
            // The ground near the goals is settled first, or each of its corrections would be carried to the far edge.
            (1..=STAGES).for_each(|stage| self.settle(&[&outward[..outward.len() * stage / STAGES]], &mut has_fallen));
        }
    }

    /// Sweeps forth and back in each of these orders of the same slots, until none of their lengths falls.
    fn settle(&mut self, orders: &[&[usize]], has_fallen: &mut [bool]) {
        for order in orders.iter().cycle() {
            if !order.iter().any(|&slot| has_fallen[slot]) {
                return;
            }
            for &slot in order.iter().chain(order.iter().rev()) {
                if std::mem::take(&mut has_fallen[slot]) {
                    self.relax(slot, has_fallen);
                }
            }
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

    /// The slots that have a way to some goal: by Dijkstra's search from the middle goal, then from any that it missed.
    fn outward_order(&self, goals: &[u32]) -> Vec<usize> {
        let mut lengths = vec![u32::MAX; self.lengths.len()];
        lengths[OUTSIDE] = 0;
        let mut order = Vec::new();
        for &goal in [middle(self.regions, goals)].iter().chain(goals) {
            if lengths[self.slot(goal)] != u32::MAX {
                continue;
            }
            let mut front = Front::<64, _>::new(|length| length / 4);
            lengths[self.slot(goal)] = 0;
            front.push(0, self.slot(goal));
            while let Some((remaining, slot)) = front.pop(|slot| lengths[slot]) {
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

    /// Offers the ways through a slot to all that link to it.
    fn relax(&mut self, slot: usize, has_fallen: &mut [bool]) {
        let remaining = self.lengths[slot];
        for link in &self.links.to[self.region_in[slot] as usize] {
            let from = self.slot_of[link.other as usize] as usize;
            has_fallen[from] |= lower(&mut self.lengths[from], &remaining, link.length());
        }
    }

    /// For each goal, the entries of the first `covered` regions.
    fn entries(&self, covered: usize, goals: usize) -> Vec<Vec<u32>> {
        let mut tables = vec![vec![NONE; covered]; goals];
        let mut strays = Vec::new();
        for slot in 1..=covered {
            let (links, best) = (&self.links.from[self.region_in[slot] as usize], self.best_links(slot));
            for (lane, table) in tables.iter_mut().enumerate() {
                let Some(link) = links.get(best[lane] as usize) else { continue };
                if self.slot(link.other) > covered {
                    strays.push((lane, slot));
                } else {
                    table[slot - 1] =
                        link.name() | ((self.lengths[slot][lane] - link.length()) as u32).min(MOST_REMAINING);
                }
            }
        }
        // A way that leads to one that strays does so too.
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
        tables
    }

    /// For each goal, the number of the link with which the slot's shortest way starts, or none.
    fn best_links(&self, slot: usize) -> [u32; LANES] {
        let (lengths, mut best) = (self.lengths[slot], [NONE; LANES]);
        for (n, link) in (0..).zip(&self.links.from[self.region_in[slot] as usize]) {
            let remaining = &self.lengths[self.slot(link.other)];
            for lane in 0..LANES {
                best[lane] = if remaining[lane] + link.length() == lengths[lane] { n } else { best[lane] };
            }
        }
        best
    }
}

/// Lowers `lengths` to those of the ways over a link, and tells whether any fell.
fn lower(lengths: &mut Lengths, remaining: &Lengths, link: i32) -> bool {
    let mut signs = 0;
    for lane in 0..LANES {
        let change = remaining[lane] + link - lengths[lane];
        lengths[lane] += change & change >> 31;
        signs |= change;
    }
    signs < 0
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
        // Open ground is full of ties, and rubble of islands and detours.
        for rubble in [0.0, 0.38] {
            let grid = Grid::new(IVec2::splat(96), 1.0, (0..96 * 96).map(|_| rng.f32() < rubble).collect());
            let regions = Regions::new(&grid);
            let (_, links) = Fields::with_links(&grid, &regions, &Costs::new(&grid), &Progress::default());
            let mut search = Search::new(&regions, &links);
            for tile in [0, 4, 7].map(IVec2::splat) {
                let cover = Cover::around(&regions, tile, 2, 1);
                let (covered, margin) = (Vec::from_iter(cover.regions()), Vec::from_iter(cover.margin(&regions)));
                let scattered = rng.choose_multiple(covered.iter().copied(), LANES);
                for goals in [&scattered[..], &covered[..2]] {
                    let plain = Vec::from_iter(goals.iter().map(|&goal| plain_table(&links, &covered, &margin, goal)));
                    assert_eq!(search.tables(&cover, margin.iter().copied(), goals), plain);
                }
            }
        }
    }
}
