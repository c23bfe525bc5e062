//! Packs the map and its routes into the three buffers that no pass writes. `shaders/spatial/map.wgsl` reads them.

mod mend;
mod places;
mod profile;
mod sheets;
mod stations;

use glam::{UVec2, Vec2};
use mend::Mendable;
use profile::Tables;

use super::{Buffer, BufferPlan, records::Config};
use crate::{
    progress::Progress,
    scenario::{Place, Scenario, Waypoints},
    setup::{Entries, Lane, Setup},
};

#[derive(Default)]
pub(crate) struct MapBuffers {
    pub config: Config,
    map: Vec<u32>,
    fields: Vec<u8>,
    hops: Vec<u32>,
    /// For each profile, what mending it needs. It is empty for a world that cannot change.
    mendable: Vec<Mendable>,
    /// The bytes that mending has written since they were last taken.
    written: Vec<(Buffer, std::ops::Range<usize>)>,
}

impl MapBuffers {
    pub fn new(scenario: &Scenario, plan: &BufferPlan, setup: &Setup, progress: &Progress) -> Self {
        let mut map_buffers = Self::default();
        let add_profile = |(land, spots): &(_, _)| map_buffers.add_profile(scenario, plan, land, spots, progress);
        let profiles: Vec<Tables> = setup.profiles.iter().map(add_profile).collect();
        let (grid, regions, usual) = (&setup.land().grid, &setup.land().regions, profiles[0]);
        let (atomics, [day, day_starts]) = (&plan.atomics, scenario.day());
        let with_records = scenario.places.iter().zip(&setup.spots().of_place).filter(|place| place.0.has_records());
        map_buffers.config = Config {
            size: grid.size,
            origin: (scenario.world.origin - scenario.far_origin()).as_vec2(),
            sort_cells: plan.table.cells,
            map_cells: grid.cells,
            crowd_squares: atomics.squares.across,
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
            quad: usual.quad,
            wall_tiles: usual.wall_tiles,
            region_tiles: regions.tiles.x as u32,
            tile_shift: regions.tile.ilog2(),
            hop_levels: usual.hop_levels,
            places: scenario.places.len() as u32,
            actions: scenario.actions.len() as u32,
            events: scenario.events.len() as u32,
            cells_at: usual.cells_at,
            wall_index_at: usual.wall_index_at,
            wall_quads_at: usual.wall_quads_at,
            tiles_at: usual.tiles_at,
            regions_at: usual.regions_at,
            surfaces_at: usual.surfaces_at,
            places_at: usual.places_at,
            spots_at: usual.spots_at,
            profiles_at: map_buffers
                .add(profiles.iter().flat_map(Tables::record).chain(scenario.layers.routes.words_of_groups())),
            parameters_at: map_buffers.add(scenario.parameter_values().map(f32::to_bits)),
            kept_spots_at: map_buffers.add(with_records.flat_map(|place| place.1.clone())),
            kept_spots: atomics.kept_spots as u32,
            transactions_at: atomics.transactions_at as u32,
            shouts_at: atomics.shouts_at as u32,
            searches_at: atomics.searches_at as u32,
            traces_at: atomics.traces_at as u32,
            diary_at: atomics.diary_at as u32,
            event_log_at: atomics.event_log_at as u32,
            event_capacity: atomics.event_capacity,
            examples_at: atomics.examples_at as u32,
            example_bids_at: atomics.example_bids_at as u32,
            shortlists_at: atomics.shortlists_at as u32,
            shortlist_words: 1 + plan.thinkers as u32,
            zero: 0,
            histograms_at: atomics.histograms_at as u32,
            claims_at: atomics.claims_at as u32,
            claims_each: plan.agents as u32,
            right_of_way_at: atomics.right_of_way_at as u32,
            records_at: atomics.records_at as u32,
            record_words: atomics.record_words as u32,
            copies: scenario.copies,
            cursors_at: atomics.cursors_at as u32,
            squares_at: atomics.squares_at as u32,
            square_side: atomics.squares.side,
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
            ..Config::default()
        };
        scenario.world.stack().into_iter().for_each(|stack| map_buffers.add_stack(scenario, plan, setup.land(), stack));
        // A binding needs an element.
        map_buffers.add_field(&[0]);
        map_buffers.hops.push(0);
        map_buffers
    }

    pub fn buffers(&self) -> [(Buffer, &[u8]); 3] {
        [
            (Buffer::Map, bytemuck::cast_slice(&self.map)),
            (Buffer::Fields, &self.fields),
            (Buffer::Hops, bytemuck::cast_slice(&self.hops)),
        ]
    }

    /// The size of a GPU buffer for this many bytes. In a world that can change it has room for mending.
    pub fn size_for(&self, bytes: usize) -> u64 {
        const LEAST_ROOM: usize = 1 << 20;
        (bytes + if self.mendable.is_empty() { 0 } else { (bytes / 8).max(LEAST_ROOM).next_multiple_of(16) }) as u64
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().iter().map(|buffer| self.size_for(buffer.1.len())).sum()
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

    /// The places that `wanted` picks: where their list starts, and its length.
    fn add_list(&mut self, scenario: &Scenario, wanted: impl Fn(&Place) -> bool) -> UVec2 {
        let places = Vec::from_iter((0..).zip(&scenario.places).filter(|place| wanted(place.1)).map(|place| place.0));
        UVec2::new(self.add(places.iter().copied()), places.len() as u32)
    }

    fn add_lanes(&mut self, entries: &Entries) -> UVec2 {
        let points_at = self.add(entries.points.iter().copied().flat_map(bits));
        let records = entries.lanes.iter().flat_map(|lane @ Lane { ids, points, .. }| {
            let count = (points.range.len() as u32).div_ceil(points.step.max(1));
            [
                [ids.range.start, ids.range.end, ids.step, lane.kind()],
                [points_at + 2 * points.range.start, count, 2 * points.step, lane.first_id],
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
