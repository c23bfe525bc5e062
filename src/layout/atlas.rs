//! Packs the map and its routes into the three buffers that no pass writes. `shaders/shared/map.wgsl` reads them.

use std::collections::HashMap;

use glam::Vec2;

use super::{Buffer, Plan, constants::*, records::Config};
use crate::{
    error::Result,
    scenario::{Scenario, Shape},
    stage::{Land, Routes, Stage},
    world::walls::WallField,
};

pub(crate) struct Atlas {
    pub config: Config,
    map: Vec<u32>,
    fields: Vec<u8>,
    hops: Vec<u32>,
}

impl Atlas {
    pub fn new(scenario: &Scenario, plan: &Plan, stage: &Stage) -> Result<Self> {
        let Land { grid, regions, .. } = &stage.land;
        let walls = || if grid.open { WallField::default() } else { WallField::new(grid) };
        let (routes, walls) = rayon::join(|| Routes::new(scenario, stage), walls);
        let mut routes = routes?;
        let mut atlas = Self { config: Config::default(), map: Vec::new(), fields: Vec::new(), hops: Vec::new() };
        let (hop_levels, regions_at) = atlas.add_hops(&mut routes, &stage.land);
        let (commons, [day, day_starts]) = (&plan.commons, scenario.day());
        atlas.config = Config {
            size: grid.size,
            origin: scenario.world.origin.as_vec2(),
            sort_cells: plan.table.cells,
            map_cells: grid.cells,
            agents: scenario.agents_per_copy(),
            seed: xxhash_rust::xxh3::xxh3_64(&scenario.seed.to_le_bytes()) as u32,
            dt: scenario.tick as f32,
            sight: scenario.sight,
            sort_stride: plan.table.stride,
            sort_keys: plan.table.keys,
            cell: grid.cell,
            quad: walls.quad,
            wall_tiles: walls.tiles.x as u32,
            region_tiles: regions.tiles.x as u32,
            hop_levels,
            actions: scenario.actions.len() as u32,
            events: scenario.events.len() as u32,
            cells_at: atlas.add((0..grid.len()).map(|index| cell_word(&stage.land, index))),
            wall_index_at: atlas.add(walls.index),
            wall_quads_at: atlas.add(walls.quads),
            tiles_at: atlas.add(regions.first_in_tile.iter().copied()),
            regions_at,
            places_at: atlas.add_places(scenario, stage, &routes),
            spots_at: atlas.add_spots(plan, stage, &routes),
            parameters_at: atlas.add(scenario.parameter_values().map(f32::to_bits)),
            kept_spots_at: atlas.add(
                scenario
                    .places
                    .iter()
                    .zip(&stage.spots.of_place)
                    .filter(|place| place.0.has_records())
                    .flat_map(|place| place.1.clone()),
            ),
            kept_spots: commons.kept_spots as u32,
            deals_at: commons.deals_at as u32,
            shouts_at: commons.shouts_at as u32,
            histograms_at: commons.histograms_at as u32,
            claims_at: commons.claims_at as u32,
            claims_each: plan.agents as u32,
            records_at: commons.records_at as u32,
            record_words: commons.record_words as u32,
            copies: scenario.copies,
            world_variables: scenario.world_variables.len() as u32,
            spot_variables: scenario.spot_variables.len() as u32,
            filters: scenario.filters.len() as u32,
            measures: scenario.measures.len() as u32,
            day,
            day_starts,
            tally_stride: commons.tally_stride,
            sample_words: plan.sample_words,
            spare: 0,
        };
        // A binding needs an element.
        atlas.add_field(&[0]);
        atlas.hops.push(0);
        Ok(atlas)
    }

    pub fn buffers(&self) -> [(Buffer, &[u8]); 3] {
        [
            (Buffer::Map, bytemuck::cast_slice(&self.map)),
            (Buffer::Fields, &self.fields),
            (Buffer::Hops, bytemuck::cast_slice(&self.hops)),
        ]
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().iter().map(|buffer| buffer.1.len() as u64).sum()
    }

    /// Appends a table to `map`, and gives its first word. Shaders read `map` in fours.
    fn add(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let start = self.map.len() as u32;
        self.map.extend(words);
        self.map.resize(self.map.len().next_multiple_of(4), 0);
        start
    }

    fn add_field(&mut self, codes: &[u8]) -> u32 {
        let start = (self.fields.len() / 4) as u32;
        self.fields.extend(codes);
        self.fields.resize(self.fields.len().next_multiple_of(4), 0);
        start
    }

    /// Comes first, since shaders find a region's field by its number alone.
    fn add_hops(&mut self, routes: &mut Routes, land: &Land) -> (u32, u32) {
        let Some(hops) = routes.hops.take() else { return (0, 0) };
        (self.fields, self.hops) = (hops.fields, hops.tables);
        let records = land.regions.all.iter().zip(hops.tables_of).flat_map(|(region, tables)| {
            let mut record = [0; REGION_WORDS as usize];
            put(&mut record, REGION_TILE, &[(region.tile.y << 16 | region.tile.x) as u32]);
            put(&mut record, REGION_ISLAND, &[region.island]);
            put(&mut record, REGION_TABLES, &tables);
            record
        });
        (hops.levels, self.add(records))
    }

    fn add_places(&mut self, scenario: &Scenario, stage: &Stage, routes: &Routes) -> u32 {
        let mut records = Vec::new();
        for ((place, spots), ways) in scenario.places.iter().zip(&stage.spots.of_place).zip(&routes.places) {
            let mut record = [0; PLACE_WORDS as usize];
            if let Shape::Area(rect) = place.shape {
                put(&mut record, PLACE_RECT, [bits(rect.min), bits(rect.max)].as_flattened());
            }
            put(&mut record, PLACE_FIELD, &[self.add_field(&ways.field)]);
            put(&mut record, PLACE_NEAREST, &[self.add(ways.nearest.iter().copied())]);
            put(&mut record, PLACE_FIRST_SPOT, &[spots.start]);
            put(&mut record, PLACE_SPOTS, &[place.spots()]);
            put(&mut record, PLACE_SERVES, &[place.serves]);
            put(&mut record, PLACE_QUEUE, &[place.queue]);
            put(&mut record, PLACE_LINES, &[self.add(ways.lines.iter().map(|&offset| snorms(offset / LONGEST_LINE)))]);
            records.extend(record);
        }
        self.add(records)
    }

    fn add_spots(&mut self, plan: &Plan, stage: &Stage, routes: &Routes) -> u32 {
        // Spots that lie alike in tiles that look alike share a field.
        let mut shared = HashMap::new();
        let mut records = Vec::new();
        for (place, (spots, ways)) in stage.spots.of_place.iter().zip(&routes.places).enumerate() {
            let (first_record, record_words) = plan.commons.of_place[place];
            for (n, index) in spots.clone().enumerate() {
                let spot = &stage.spots.all[index as usize];
                let mut record = [NONE; SPOT_WORDS as usize];
                put(
                    &mut record,
                    SPOT_CIRCLE,
                    [bits(spot.position), [spot.radius.to_bits(), spot.region]].as_flattened(),
                );
                put(&mut record, SPOT_NEIGHBOURS, &[index]);
                put(&mut record, SPOT_PLACE, &[place as u32]);
                put(&mut record, SPOT_RECORD, &[(first_record + n as u64 * record_words) as u32]);
                put(&mut record, SPOT_ISLAND, &[stage.land.regions.all[spot.region as usize].island]);
                if let Some(field) = routes.last_steps.get(index as usize) {
                    put(&mut record, SPOT_FIELD, &[*shared.entry(field).or_insert_with(|| self.add_field(field))]);
                }
                if let Some(neighbours) = ways.neighbours.get(n) {
                    put(&mut record, SPOT_NEIGHBOURS + 1, neighbours);
                }
                records.extend(record);
            }
        }
        self.add(records)
    }
}

fn put(record: &mut [u32], at: u32, words: &[u32]) {
    record[at as usize..][..words.len()].copy_from_slice(words);
}

fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

/// As WGSL's `pack2x16snorm` does.
fn snorms(vector: Vec2) -> u32 {
    bytemuck::cast((vector * f32::from(i16::MAX)).round().to_array().map(|axis| axis as i16))
}

fn cell_word(land: &Land, index: usize) -> u32 {
    let wall = if land.grid.is_wall(land.grid.cell_of(index)) { CELL_WALL } else { 0 };
    let rings = u32::from(land.clear_rings[index]).min(u32::MAX >> CELL_RINGS_SHIFT);
    land.regions.of_cell[index].min(NO_REGION) | wall | rings << CELL_RINGS_SHIFT
}
