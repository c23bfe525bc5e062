//! Packs the map and its routes into the three buffers that no pass writes. `shaders/spatial/map.wgsl` reads them.

mod places;

use glam::{UVec2, Vec2};

use super::{Buffer, BufferPlan, constants::*, records::Config};
use crate::{
    error::Result,
    progress::Progress,
    scenario::{Place, Scenario, Waypoints},
    setup::{Entries, Land, Lane, Routes, Setup},
    world::walls::WallField,
};

pub(crate) struct MapBuffers {
    pub config: Config,
    map: Vec<u32>,
    fields: Vec<u8>,
    hops: Vec<u32>,
}

impl MapBuffers {
    pub fn new(scenario: &Scenario, plan: &BufferPlan, setup: &Setup, progress: &Progress) -> Result<Self> {
        let Land { grid, regions, .. } = &setup.land;
        let walls = || if grid.open { WallField::default() } else { WallField::new(grid) };
        let (routes, walls) = rayon::join(|| Routes::new(scenario, setup, progress), walls);
        let mut routes = routes?;
        let _task = progress.begin("packing the map", 0);
        let mut map_buffers = Self { config: Config::default(), map: Vec::new(), fields: Vec::new(), hops: Vec::new() };
        let (hop_levels, regions_at) = map_buffers.add_hops(&mut routes, &setup.land);
        let (atomics, [day, day_starts]) = (&plan.atomics, scenario.day());
        map_buffers.config = Config {
            size: grid.size,
            origin: scenario.world.origin.as_vec2(),
            sort_cells: plan.table.cells,
            map_cells: grid.cells,
            doors: map_buffers.add_list(scenario, |place| place.door.is_some()),
            zones: map_buffers.add_list(scenario, |place| place.speed != 1.0),
            obscure: UVec2::new(
                map_buffers.add(scenario.obscure.iter().map(|&place| place as u32)),
                scenario.obscure.len() as u32,
            ),
            lines: UVec2::new(
                map_buffers.add(scenario.lines.iter().flat_map(|line| [line.from, line.to]).flat_map(bits)),
                scenario.lines.len() as u32,
            ),
            lanes: map_buffers.add_lanes(&setup.entries),
            agents: scenario.agents_per_copy(),
            seed: super::rules::hashed(scenario.luck),
            dt: scenario.tick as f32,
            sight: scenario.sight,
            sort_stride: plan.table.stride,
            sort_keys: plan.table.keys,
            cell: grid.cell,
            quad: walls.quad,
            wall_tiles: walls.tiles.x as u32,
            region_tiles: regions.tiles.x as u32,
            tile_shift: regions.tile.ilog2(),
            hop_levels,
            places: scenario.places.len() as u32,
            actions: scenario.actions.len() as u32,
            events: scenario.events.len() as u32,
            cells_at: map_buffers.add((0..grid.len()).map(|index| cell_word(&setup.land, index))),
            wall_index_at: map_buffers.add(walls.index),
            wall_quads_at: map_buffers.add(walls.quads),
            tiles_at: map_buffers.add(regions.first_in_tile.iter().copied()),
            regions_at,
            places_at: map_buffers.add_places(scenario, plan, setup, &mut routes),
            spots_at: map_buffers.add_spots(plan, setup, &routes),
            parameters_at: map_buffers.add(scenario.parameter_values().map(f32::to_bits)),
            kept_spots_at: map_buffers.add(
                scenario
                    .places
                    .iter()
                    .zip(&setup.spots.of_place)
                    .filter(|place| place.0.has_records())
                    .flat_map(|place| place.1.clone()),
            ),
            kept_spots: atomics.kept_spots as u32,
            transactions_at: atomics.transactions_at as u32,
            shouts_at: atomics.shouts_at as u32,
            searches_at: atomics.searches_at as u32,
            traces_at: atomics.traces_at as u32,
            diary_at: atomics.diary_at as u32,
            examples_at: atomics.examples_at as u32,
            example_bids_at: atomics.example_bids_at as u32,
            shortlists_at: atomics.shortlists_at as u32,
            shortlist_words: 1 + plan.thinkers as u32,
            zero: 0,
            histograms_at: atomics.histograms_at as u32,
            claims_at: atomics.claims_at as u32,
            claims_each: plan.agents as u32,
            records_at: atomics.records_at as u32,
            record_words: atomics.record_words as u32,
            copies: scenario.copies,
            cursors_at: atomics.cursors_at as u32,
            world_variables: scenario.world_courses().len() as u32,
            door_variables: scenario.first_door_variable() as u32,
            spot_variables: scenario.spot_variables.len() as u32,
            filters: scenario.filters.len() as u32,
            measures: scenario.measures.len() as u32,
            day,
            day_starts,
            tally_stride: atomics.tally_stride,
            sample_words: plan.sample_words,
            entered_at: atomics.entered_at as u32,
            waypoints_at: map_buffers.add(waypoint_rows(scenario)),
            waypoints: scenario.waypoints.as_ref().map_or(0, |waypoints| waypoints.numbers.len() as u32),
        };
        // A binding needs an element.
        map_buffers.add_field(&[0]);
        map_buffers.hops.push(0);
        Ok(map_buffers)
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

    /// Must be called first: it takes over the routes' buffers as `fields` and `hops`, so that the regions' flow fields
    /// need not be moved.
    fn add_hops(&mut self, routes: &mut Routes, land: &Land) -> (u32, u32) {
        let Some(hops) = routes.hops.take() else { return (0, 0) };
        (self.fields, self.hops) = (hops.fields, hops.tables);
        let records = land.regions.all.iter().enumerate().flat_map(|(n, region)| {
            let mut record = [0; REGION_WORDS as usize];
            put(&mut record, REGION_CENTRE, &[(region.centre.y << 16 | region.centre.x) as u32]);
            put(&mut record, REGION_FIELD, &[(hops.field_of[n] / 4) as u32]);
            put(&mut record, REGION_COMPARTMENT, &[region.compartment]);
            put(&mut record, REGION_EXACT, &[hops.exact_of[n]]);
            put(&mut record, REGION_TABLES, &hops.tables_of[n]);
            record
        });
        (hops.levels, self.add(records))
    }

    /// The places that `wanted` picks: where their list starts, and its length.
    fn add_list(&mut self, scenario: &Scenario, wanted: impl Fn(&Place) -> bool) -> UVec2 {
        let places = Vec::from_iter((0..).zip(&scenario.places).filter(|place| wanted(place.1)).map(|place| place.0));
        UVec2::new(self.add(places.iter().copied()), places.len() as u32)
    }

    fn add_lanes(&mut self, entries: &Entries) -> UVec2 {
        let points_at = self.add(entries.points.iter().copied().flat_map(bits));
        let records = entries.lanes.iter().flat_map(|Lane { ids, points }| {
            let count = (points.range.len() as u32).div_ceil(points.step.max(1));
            [
                [ids.range.start, ids.range.end, ids.step, 0],
                [points_at + 2 * points.range.start, count, 2 * points.step, 0],
            ]
        });
        UVec2::new(self.add(records.flatten()), entries.lanes.len() as u32)
    }
}

/// A row for each waypoint: whether it is an exit; all waypoints in order of their hops from it, each with its hops;
/// and the length of the route to each.
fn waypoint_rows(scenario: &Scenario) -> impl Iterator<Item = u32> {
    scenario.waypoints.iter().flat_map(move |Waypoints { graph, .. }| {
        graph.points.iter().enumerate().flat_map(move |(n, &point)| {
            let by_hops = graph.by_hops(n).into_iter().map(|(other, hops)| hops << 16 | other as u32);
            let lengths = graph.lengths_from(n).into_iter().map(f32::to_bits);
            [u32::from(scenario.is_exit_at(point))].into_iter().chain(by_hops).chain(lengths)
        })
    })
}

fn put(record: &mut [u32], at: u32, words: &[u32]) {
    record[at as usize..][..words.len()].copy_from_slice(words);
}

fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

fn cell_word(land: &Land, index: usize) -> u32 {
    let cell = land.grid.cell_of(index);
    let wall = if land.grid.is_wall(cell) { CELL_WALL } else { 0 };
    let rings = u32::from(land.clear_rings[index]).min(FIRST_DOOR - 1);
    let top = land.grid.door_at(cell).map_or(rings, |door| FIRST_DOOR + u32::from(door));
    land.regions.of_cell[index].min(NO_REGION) | wall | top << CELL_RINGS_SHIFT
}
