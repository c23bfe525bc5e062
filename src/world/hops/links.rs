//! Each region's flow field, and the links that the fields make between regions.

use std::cmp::Reverse;

use glam::IVec2;
use rayon::prelude::*;

use super::{FIELD_TILES, MOST_REMAINING, REACH, REMAINING_BITS};
use crate::{
    progress::Progress,
    world::{
        Grid, Patch,
        alike::Alike,
        march::{Costs, Window},
        regions::{Region, Regions},
    },
};

/// Makes one long hop beat two short ones, so that agents look as far ahead as they can.
const HOP_PENALTY: u32 = 3;

/// The name of a link that is a ride is this plus the ride's number. No tile of a field's window has such a name.
pub(crate) const FIRST_RIDE: u32 = (FIELD_TILES.pow(2) as u32) << 5;
/// The name of the link from a ghost to the region that it shows. No body looks it up.
const TO_TWIN: u32 = FIRST_RIDE + 31;

/// An edge of the region graph: from a region to a hop, which is a region whose flow field covers it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The region at the other end from the one whose list holds this link.
    pub other: u32,
    /// Laid out like a table entry, with the link's length in the low bits.
    word: u32,
}

impl Link {
    /// From centre to centre, in quarter cells.
    pub fn length(self) -> i32 {
        (self.word & MOST_REMAINING) as i32
    }

    /// The high bits of a table entry that takes this link, which identify the hop.
    pub fn name(self) -> u32 {
        self.word & !MOST_REMAINING
    }
}

pub(super) struct Links {
    /// For each region, the links that lead to it.
    pub to: Vec<Vec<Link>>,
    /// For each region, the links that lead from it. The later of two equally good links is taken: the longer, or else
    /// the one to the lower-numbered region.
    pub from: Vec<Vec<Link>>,
}

pub(super) struct Fields {
    /// The fields' direction codes. Regions at the same position in identical surroundings share a field.
    pub codes: Vec<u8>,
    /// For each region, the byte at which its field starts.
    pub start_of: Vec<usize>,
}

impl Fields {
    pub fn with_links(grid: &Grid, regions: &Regions, costs: &Costs, progress: &Progress) -> (Self, Links) {
        // Ghosts and pads part regions in ways that the ground does not show.
        let is_plain = |region: &Region| {
            let around = Patch::of(region.tile).grown(REACH).iter().flat_map(|tile| regions.in_tile(tile));
            let mut around = around.map(|other| &regions.all[other as usize]);
            grid.stack.as_ref().is_none_or(|stack| around.all(|it| !it.is_ghost && !stack.tread(it.centre).is_in_pad()))
        };
        let look = |region: &Region| {
            let position = if is_plain(region) { region.centre % regions.tile } else { !region.centre };
            (window_of(regions, costs, region, REACH).fingerprint(), position)
        };
        let Alike { models, model_of } = Alike::new(&regions.all, look);
        let task = progress.begin("computing flow fields", models.len());
        let bytes = (FIELD_TILES * regions.tile).pow(2) as usize;
        let mut codes = vec![0; models.len() * bytes];
        let march = |(field, &id): (&mut [u8], &usize)| {
            let window = window_of(regions, costs, &regions.all[id], REACH);
            field.copy_from_slice(&field_to(grid, regions, &window, id as u32));
            task.advance(1);
            lengths_to(regions, &window, id as u32)
        };
        let lengths: Vec<_> = codes.par_chunks_mut(bytes).zip(&models).map(march).collect();
        let links_to = |(id, &model): (usize, &usize)| links_to(grid, regions, id as u32, &lengths[model]);
        let links = Links::new(model_of.par_iter().enumerate().map(links_to).collect());
        (Self { codes, start_of: model_of.iter().map(|model| model * bytes).collect() }, links)
    }
}

impl Links {
    /// These links, and those that lead from sheet to sheet.
    pub fn with_crossings(&self, regions: &Regions) -> Self {
        let mut to = self.to.clone();
        for crossing in &regions.crossings {
            let name = crossing.ride.map_or(TO_TWIN, |ride| FIRST_RIDE + u32::from(ride));
            let word = name << REMAINING_BITS | link_length(crossing.length);
            to[crossing.to as usize].push(Link { other: crossing.from, word });
        }
        Self::new(to)
    }

    fn new(to: Vec<Vec<Link>>) -> Self {
        let mut from = Vec::from_iter(to.iter().map(|links| Vec::with_capacity(links.len())));
        for (hop, links) in (0..).zip(&to) {
            links.iter().for_each(|&link| from[link.other as usize].push(Link { other: hop, ..link }));
        }
        from.par_iter_mut().for_each(|links| links.sort_unstable_by_key(|link| (link.length(), Reverse(link.other))));
        Self { to, from }
    }
}

/// The cells within `reach` tiles of a region's tile.
pub(super) fn window_of(regions: &Regions, costs: &Costs, region: &Region, reach: i32) -> Window {
    costs.window(Patch::of(region.tile).grown(reach).cells(regions.tile))
}

/// The flow field to a region. All its cells are goals: a field to one point would squeeze a street into single file.
pub(super) fn field_to(grid: &Grid, regions: &Regions, window: &Window, id: u32) -> Vec<u8> {
    window.march(regions.ground_of(grid, id)).directions()
}

/// The length of a link whose way costs this many cells.
pub(super) fn link_length(cells: f32) -> u32 {
    ((4.0 * cells) as u32 + HOP_PENALTY).min(MOST_REMAINING)
}

/// For each region that a region's field covers, its centre's offset and the length of its link.
fn lengths_to(regions: &Regions, window: &Window, id: u32) -> Vec<(IVec2, u32)> {
    let region = &regions.all[id as usize];
    let times = window.march([region.centre]);
    let length = |other: u32| {
        let centre = regions.all[other as usize].centre;
        let time = times.get(centre);
        (other != id && time.is_finite()).then(|| (centre - region.centre, link_length(time)))
    };
    let tiles = Grid::span(region.tile - REACH, region.tile + REACH);
    tiles.flat_map(|tile| regions.in_tile(tile)).filter_map(length).collect()
}

/// The links into `hop`. `lengths` is what `lengths_to` gave for the region whose field it shares.
fn links_to(grid: &Grid, regions: &Regions, hop: u32, lengths: &[(IVec2, u32)]) -> Vec<Link> {
    let region = &regions.all[hop as usize];
    let number = hop - regions.in_tile(region.tile).start;
    let link = |&(offset, length): &(IVec2, u32)| {
        // The only way on from a ghost is to the region that it shows.
        let other = regions.at(grid, region.centre + offset).filter(|&other| !regions.all[other as usize].is_ghost)?;
        let tile = region.tile - regions.all[other as usize].tile + REACH;
        let name = ((tile.y * FIELD_TILES + tile.x) as u32) << 5 | number;
        Some(Link { other, word: name << REMAINING_BITS | length })
    };
    // No way leads through a door.
    lengths.iter().filter(|_| region.door.is_none()).filter_map(link).collect()
}
