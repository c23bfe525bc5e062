//! Leads the regions' flow fields round a new obstacle, and leaves the tables as they are.
//!
//! The tables stay right as long as every link that they were made from can still be walked, at about its old length.
//! So the regions keep their numbers and only lose the cells that are covered, even if that cuts one in two. If a link
//! is lost or has grown much longer, mending fails, and the caller plans all routes afresh.

use std::collections::BTreeSet;

use glam::IVec2;
use rayon::prelude::*;

use super::{
    Hops, REACH,
    links::{Link, field_to, link_length, window_of},
};
use crate::world::{
    Grid, NONE, Patch,
    march::{BERTH_CELLS, Costs},
    regions::Regions,
};

/// A mended field reaches a tile further than others, so that it can lead round an obstacle at the old window's edge.
pub(crate) const MENDED_REACH: i32 = REACH + 1;
/// A link may grow by this share of its length, and by this many tiles, before the tables are out of date. That is
/// enough for the way round a market stall, with its berth.
const SLACK: (f32, f32) = (0.1, 1.25);

/// The regions and their links as they were when the tables were made.
pub(crate) struct Planned {
    of_cell: Vec<u32>,
    centres: Vec<IVec2>,
    links: Vec<Vec<Link>>,
    /// The regions whose fields have been mended.
    mended: BTreeSet<u32>,
}

impl Planned {
    /// Takes the links out of `hops`.
    pub fn new(regions: &Regions, hops: Option<&mut Hops>) -> Self {
        Self {
            of_cell: regions.of_cell.clone(),
            centres: regions.all.iter().map(|region| region.centre).collect(),
            links: hops.map(|hops| std::mem::take(&mut hops.links)).unwrap_or_default(),
            mended: BTreeSet::new(),
        }
    }

    /// Each cell's region, whether an obstacle now covers it or not.
    pub fn of_cell(&self) -> &[u32] {
        &self.of_cell
    }

    /// Takes the cells that are now covered out of their regions, and gives back those that are free again. Returns the
    /// regions that have changed, or None if one has no ground left or is a door, or if a cell that was in no region has
    /// become passable.
    pub fn follow(&self, grid: &Grid, regions: &mut Regions, changed: Patch) -> Option<BTreeSet<u32>> {
        let mut touched = BTreeSet::new();
        for (cell, index) in changed.iter().filter_map(|cell| Some((cell, grid.index(cell)?))) {
            let now = if grid.is_passable(cell) { Some(self.of_cell[index]).filter(|&it| it != NONE)? } else { NONE };
            if std::mem::replace(&mut regions.of_cell[index], now) != now {
                touched.insert(self.of_cell[index]);
            }
        }
        for &id in &touched {
            let nearest =
                regions.ground_of(grid, id).min_by_key(|cell| cell.distance_squared(self.centres[id as usize]));
            let region = &mut regions.all[id as usize];
            region.centre = nearest.filter(|_| region.door.is_none())?;
        }
        Some(touched)
    }

    /// The new field of each region whose window holds a changed cell, or None if the tables no longer hold.
    pub fn mend_fields(
        &mut self,
        grid: &Grid,
        regions: &Regions,
        clear_rings: &[u8],
        changed: Patch,
    ) -> Option<Vec<(u32, Vec<u8>)>> {
        let tiles = changed.grown(BERTH_CELLS.into()).tiles(regions.tile);
        let near = tiles.grown(MENDED_REACH).iter().flat_map(|tile| regions.in_tile(tile));
        let sees_change = |&id: &u32| {
            self.mended.contains(&id) || tiles.grown(REACH).overlaps(Patch::of(regions.all[id as usize].tile))
        };
        let stale = Vec::from_iter(near.filter(sees_change));
        self.mended.extend(&stale);
        let costs = Costs::within(grid, tiles.grown(2 * MENDED_REACH).cells(regions.tile)).with_berth(clear_rings);
        stale.into_par_iter().map(|id| Some((id, self.field_of(grid, regions, &costs, id)?))).collect()
    }

    fn field_of(&self, grid: &Grid, regions: &Regions, costs: &Costs, id: u32) -> Option<Vec<u8>> {
        let region = |id: u32| &regions.all[id as usize];
        let window = window_of(regions, costs, region(id), MENDED_REACH);
        let times = window.march([region(id).centre]);
        // In cells of plain floor: how much longer a way to a region may have become, besides its share.
        let allowance = |id: u32| {
            let moved = region(id).centre.as_vec2().distance(self.centres[id as usize].as_vec2());
            (0.5 * SLACK.1 * regions.tile as f32 + 2.0 * moved) * region(id).surface.cost
        };
        // An obstacle may have cut a region in two. Both parts must be near each other, or it is no longer one place.
        let is_whole = |id: u32| {
            let furthest = times.get(region(id).centre) + 4.0 * regions.tile as f32 * region(id).surface.cost.max(1.0);
            let is_cut = |cell| grid.index(cell).is_some_and(|n| self.of_cell[n] == id && regions.of_cell[n] != id);
            !regions.cells_of(region(id).tile).iter().any(is_cut)
                || regions.ground_of(grid, id).all(|cell| times.get(cell) <= furthest)
        };
        let holds = |link: &Link| {
            let now = link_length(times.get(region(link.other).centre).min(f32::from(u16::MAX)));
            let most = (1.0 + SLACK.0) * link.length() as f32 + 4.0 * (allowance(id) + allowance(link.other));
            times.get(region(link.other).centre).is_finite() && now as f32 <= most && is_whole(link.other)
        };
        let links = self.links.get(id as usize).map_or(&[][..], Vec::as_slice);
        (is_whole(id) && links.iter().all(holds)).then(|| field_to(grid, regions, &window, id))
    }
}
