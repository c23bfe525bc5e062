//! The tables of which each profile has its own: cells, walls, regions and routes.

use super::{MapBuffers, Mendable, put};
use crate::{
    layout::{BufferPlan, constants::*},
    progress::Progress,
    scenario::Scenario,
    setup::{Land, Routes, Spots},
    world::{
        hops::{Hops, Planned, REACH},
        regions::Region,
        walls::WallField,
    },
};

/// Where one profile's tables start, and what describes them.
#[derive(Clone, Copy)]
pub(super) struct Tables {
    pub cells_at: u32,
    pub wall_index_at: u32,
    pub wall_quads_at: u32,
    pub tiles_at: u32,
    pub regions_at: u32,
    pub surfaces_at: u32,
    pub places_at: u32,
    pub spots_at: u32,
    /// In `hops`.
    hops_at: u32,
    radius: f32,
    least_cost: f32,
    // These are the same for all profiles.
    pub quad: f32,
    pub wall_tiles: u32,
    pub hop_levels: u32,
}

impl Tables {
    pub fn record(&self) -> [u32; PROFILE_WORDS as usize] {
        let mut record = [0; PROFILE_WORDS as usize];
        for (word, value) in [
            (PROFILE_CELLS, self.cells_at),
            (PROFILE_WALL_INDEX, self.wall_index_at),
            (PROFILE_WALL_QUADS, self.wall_quads_at),
            (PROFILE_TILES, self.tiles_at),
            (PROFILE_REGIONS, self.regions_at),
            (PROFILE_SURFACES, self.surfaces_at),
            (PROFILE_PLACES, self.places_at),
            (PROFILE_SPOTS, self.spots_at),
            (PROFILE_HOPS, self.hops_at),
            (PROFILE_RADIUS, self.radius.to_bits()),
            (PROFILE_LEAST_COST, self.least_cost.to_bits()),
        ] {
            put(&mut record, word, &[value]);
        }
        record
    }
}

impl MapBuffers {
    pub(super) fn add_profile(
        &mut self,
        scenario: &Scenario,
        plan: &BufferPlan,
        land: &Land,
        spots: &Spots,
        progress: &Progress,
    ) -> Tables {
        let Land { grid, regions, .. } = land;
        let walls = || if scenario.world.has_routes() { WallField::new(grid) } else { WallField::default() };
        let (mut routes, mut walls) = rayon::join(|| Routes::new(scenario, land, spots, progress), walls);
        let _task = progress.begin("packing the map", 0);
        let surface =
            |region: &Region| [region.surface.word(), regions.least_cost_around(region.tile, REACH).to_bits()];
        let surfaces = regions.all.iter().filter(|_| plan.features.terrain).flat_map(surface);
        let tables = Tables {
            hops_at: self.hops.len() as u32,
            regions_at: routes.hops.as_mut().map_or(0, |hops| self.add_hops(hops, &regions.all)),
            cells_at: self.add((0..grid.len()).map(|index| cell_word(land, index))),
            wall_index_at: self.add(std::mem::take(&mut walls.index)),
            wall_quads_at: self.add(std::mem::take(&mut walls.quads)),
            tiles_at: self.add(regions.first_in_tile.iter().copied()),
            surfaces_at: self.add(surfaces),
            places_at: self.add_places(scenario, plan, spots, &mut routes),
            spots_at: self.add_spots(plan, land, spots, &routes),
            radius: RADIUS + grid.grown(),
            least_cost: grid.terrain.least_cost(),
            quad: walls.quad,
            wall_tiles: walls.tiles.x as u32,
            hop_levels: routes.hops.as_ref().map_or(0, |hops| hops.levels),
        };
        if scenario.can_change() {
            let planned = Planned::new(regions, routes.hops.as_mut());
            self.mendable.push(Mendable::new(tables, walls, routes, planned));
        }
        tables
    }

    /// Takes the fields and the tables out of `hops`, and returns where the regions' records start.
    fn add_hops(&mut self, hops: &mut Hops, regions: &[Region]) -> u32 {
        let fields_at = self.fields.len();
        append(&mut self.fields, std::mem::take(&mut hops.fields));
        append(&mut self.hops, std::mem::take(&mut hops.tables));
        self.add(regions.iter().enumerate().flat_map(|(n, region)| {
            let mut record = [0; REGION_WORDS as usize];
            put(&mut record, REGION_CENTRE, &[centre_word(region)]);
            put(&mut record, REGION_FIELD, &[((fields_at + hops.field_of[n]) / 4) as u32]);
            put(&mut record, REGION_COMPARTMENT, &[region.compartment]);
            put(&mut record, REGION_EXACT, &[hops.exact_of[n]]);
            put(&mut record, REGION_TABLES, &hops.tables_of[n]);
            record
        }))
    }
}

/// The first profile's tables are most of a large map's memory, so they are moved and not copied.
fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.append(&mut more) }
}

pub(super) fn centre_word(region: &Region) -> u32 {
    (region.centre.y << 16 | region.centre.x) as u32
}

pub(super) fn cell_word(land: &Land, index: usize) -> u32 {
    let cell = land.grid.cell_of(index);
    let wall = if land.grid.is_wall(cell) { CELL_WALL } else { 0 };
    let rings = u32::from(land.clear_rings[index]).min(FIRST_DOOR - 1);
    let top = land.grid.door_at(cell).map_or(rings, |door| FIRST_DOOR + u32::from(door));
    land.regions.of_cell[index].min(NO_REGION) | wall | top << CELL_RINGS_SHIFT
}
