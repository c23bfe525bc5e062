//! Writes a change of the world into the packed map.
//!
//! Wall tiles and flow fields are shared by all that look alike, so one that changes is first given a copy of its own,
//! at the end of its buffer. It keeps that copy for later changes.

use std::{collections::HashMap, ops::Range};

use super::{
    MapBuffers, Tables,
    places::{describe_approach, field_word, from_doors, spot_record},
    profile::{cell_word, centre_word},
    stations,
};
use crate::{
    layout::{Buffer, BufferPlan, constants::*},
    scenario::Scenario,
    setup::{Change, Land, Mended, Mender, Routes, Setup, Spots},
    world::{
        Patch,
        hops::{MENDED_REACH, Planned, REACH},
        walls::WallField,
    },
};

/// What one profile keeps on the host, so that it can follow changes.
pub(super) struct Mendable {
    tables: Tables,
    /// Its tables have been taken out.
    walls: WallField,
    routes: Routes,
    planned: Planned,
    /// Where the copies start, for each that has one.
    copies: HashMap<Owner, u32>,
}

#[derive(PartialEq, Eq, Hash)]
enum Owner {
    WallTile(usize),
    Region(u32),
    Spot(u32),
}

impl Mendable {
    pub fn new(tables: Tables, walls: WallField, routes: Routes, planned: Planned) -> Self {
        Self { tables, walls, routes, planned, copies: HashMap::new() }
    }
}

impl MapBuffers {
    /// Follows a change that `setup.fixtures` already has. On None the routes have to be planned afresh, and neither
    /// these buffers nor the setup's profiles are of any more use.
    pub fn mend(&mut self, scenario: &Scenario, plan: &BufferPlan, setup: &mut Setup, change: &Change) -> Option<()> {
        let (mut all, Setup { ground, fixtures, profiles, .. }) = (std::mem::take(&mut self.mendable), setup);
        for (own, (land, spots)) in all.iter_mut().zip(profiles) {
            let (routes, planned) = (&mut own.routes, &mut own.planned);
            let mended = Mender { scenario, ground, fixtures, land, spots, routes, planned }.follow(change)?;
            if let Some([walls, cells]) = mended.walls {
                self.write_walls(own, land, walls, cells);
                self.write_approaches(own);
            }
            self.write_regions(own, land, &mended);
            self.write_spots(own, plan, land, spots, &mended);
        }
        self.mendable = all;
        Some(())
    }

    /// The bytes that have been written since the last call.
    pub fn take_written(&mut self) -> Vec<(Buffer, Range<usize>)> {
        std::mem::take(&mut self.written)
    }

    fn write_walls(&mut self, own: &mut Mendable, land: &Land, walls: Patch, cells: Patch) {
        for first in (cells.first.y..=cells.last.y).filter_map(|y| land.grid.index(cells.first.with_y(y))) {
            let row = (first..first + cells.size().x as usize).map(|index| cell_word(land, index));
            self.write(own.tables.cells_at + first as u32, row);
        }
        for (tile, quads) in own.walls.tiles_over(&land.grid, walls) {
            let at = *own.copies.entry(Owner::WallTile(tile)).or_insert_with(|| self.add(quads.iter().copied()));
            self.write(at, quads);
            self.write(own.tables.wall_index_at + tile as u32, [at - own.tables.wall_quads_at]);
        }
    }

    fn write_approaches(&mut self, own: &Mendable) {
        for (place, ways) in (0..).zip(&own.routes.places) {
            let Some(approach) = &ways.approach else { continue };
            let at = own.tables.places_at + place * PLACE_WORDS;
            let mut record = self.map[at as usize..][..PLACE_WORDS as usize].to_vec();
            self.write_field(record[PLACE_FIELD as usize], &approach.field);
            self.write_field(record[PLACE_LENGTHS as usize], bytemuck::cast_slice(&approach.lengths.steps));
            if let Some(back) = &approach.lengths_back {
                self.write_field(record[PLACE_LENGTHS_BACK as usize], bytemuck::cast_slice(&back.steps));
            }
            self.write(record[PLACE_FROM_DOORS as usize], from_doors(approach));
            describe_approach(&mut record, approach);
            self.write(at, record);
        }
    }

    fn write_regions(&mut self, own: &mut Mendable, land: &Land, mended: &Mended) {
        for (region, field) in &mended.region_fields {
            let field_at = self.write_copy(own, Owner::Region(*region), field);
            let at = own.tables.regions_at + region * REGION_WORDS;
            self.write(at + REGION_CENTRE, [centre_word(&land.regions.all[*region as usize])]);
            self.write(at + REGION_FIELD, [field_word(field_at, MENDED_REACH - REACH)]);
        }
    }

    fn write_spots(&mut self, own: &mut Mendable, plan: &BufferPlan, land: &Land, spots: &Spots, mended: &Mended) {
        let places_at = own.tables.places_at;
        let place_word =
            |map: &[u32], place: usize, word: u32| map[(places_at + place as u32 * PLACE_WORDS + word) as usize];
        for &spot in &mended.spots {
            let (at, place) = (own.tables.spots_at + spot * SPOT_WORDS, spots.place_of(spot));
            let field = match mended.spot_fields.get(&spot) {
                Some((field, reach)) => field_word(self.write_copy(own, Owner::Spot(spot), field), *reach),
                None => self.map[(at + SPOT_FIELD) as usize],
            };
            self.write(at, spot_record(plan, land, spots, &own.routes, spot, field));
            let n = spot - spots.of_place[place].start;
            if let Some(station) = own.routes.places[place].stations.get(n as usize) {
                let table = place_word(&self.map, place, PLACE_STATIONS);
                let sizes = stations::sizes_in(&self.map[table as usize..]);
                self.write(table + stations::offset_of(n, sizes), stations::record(station, sizes));
            }
        }
        for (place, range) in &mended.nearest {
            let at = place_word(&self.map, *place, PLACE_NEAREST) + range.start as u32;
            self.write(at, own.routes.places[*place].nearest[range.clone()].iter().copied());
        }
    }

    /// Writes an owner's copy of a flow field, and returns where it starts.
    fn write_copy(&mut self, own: &mut Mendable, owner: Owner, codes: &[u8]) -> u32 {
        let at = *own.copies.entry(owner).or_insert_with(|| self.add_field(codes));
        self.write_field(at, codes);
        at
    }

    fn write(&mut self, at: u32, words: impl IntoIterator<Item = u32>) {
        let count = self.map[at as usize..].iter_mut().zip(words).map(|(old, new)| *old = new).count();
        self.note_written(Buffer::Map, at, 4 * count);
    }

    fn write_field(&mut self, at: u32, codes: &[u8]) {
        self.fields[4 * at as usize..][..codes.len()].copy_from_slice(codes);
        self.note_written(Buffer::Fields, at, codes.len().next_multiple_of(4));
    }

    fn note_written(&mut self, buffer: Buffer, word: u32, bytes: usize) {
        let start = 4 * word as usize;
        self.written.extend((bytes > 0).then_some((buffer, start..start + bytes)));
    }
}
