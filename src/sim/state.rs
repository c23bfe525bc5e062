//! The buffers of a run, and what they hold at its start.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::{Outset, building::Site};
use crate::{
    error::{Error, Result},
    gpu::Gpu,
    layout::{
        self, Buffer, BufferPlan, MapBuffers,
        constants::{MOST_WATCHED, NO_PARTNER, NONE, STAGE_TO_COME, STATUS_GONE},
        records::{Body, Clock, Config, Published, Ties},
    },
    progress::Progress,
    scenario::Scenario,
    setup::{Population, Setup},
    world::Grid,
};

pub(crate) struct State {
    pub(super) buffers: HashMap<Buffer, wgpu::Buffer>,
    /// Each spot's position, and each place's range of spots.
    pub spots: Vec<glam::Vec2>,
    pub spots_of_place: Vec<std::ops::Range<u32>>,
    /// The map as it was read, with no obstacles.
    pub ground: Grid,
    /// By profile, the thicker walls of large bodies at the start.
    pub(super) walls_of_large: HashMap<usize, Grid>,
    /// None for a world that cannot change.
    pub site: Option<Box<Site>>,
    /// How often the map has been sent to the GPU, and how often one of its buffers has been made for that.
    pub maps_sent: u64,
    pub map_buffers_made: u64,
    /// The word offset of the parameters in the map buffer.
    pub parameters_at: u32,
    pub(super) outset: Outset,
    /// What the user should be told about the start, until the simulation takes it.
    pub(super) notes: Vec<String>,
}

impl State {
    pub(super) fn new(gpu: &Gpu, scenario: &Scenario, plan: &BufferPlan, progress: &Progress) -> Result<Self> {
        let setup = Setup::new(scenario, progress)?;
        let (population, map_buffers) = rayon::join(
            || Population::draw(scenario, &setup, scenario.copies, progress),
            || MapBuffers::new(scenario, plan, &setup, progress),
        );
        let (population, map_buffers) = (population?, map_buffers);
        check_map_fit(&map_buffers, gpu.buffer_limit(), &gpu.adapter.name)?;
        let _filling = progress.begin_part("filling the GPU's buffers", 0, 20);

        let records = plan.atomics.first_records(scenario);
        let large = setup.profiles.iter().map(|profile| &profile.0.grid).enumerate().filter(|it| it.1.grown() > 0.0);
        let mut state = Self {
            buffers: HashMap::new(),
            spots: setup.fixtures.spots.iter().map(|spot| spot.position).collect(),
            spots_of_place: setup.spots().of_place.clone(),
            ground: setup.ground.clone(),
            walls_of_large: large.map(|(profile, grid)| (profile, grid.clone())).collect(),
            site: None,
            notes: setup.notes().to_vec(),
            maps_sent: 0,
            map_buffers_made: 0,
            parameters_at: 0,
            outset: Outset::of(scenario, &population.minds),
        };
        for (buffer, size) in plan.buffers() {
            let usage = if buffer == Buffer::Watched { BufferUsages::UNIFORM } else { BufferUsages::empty() };
            state.buffers.insert(buffer, gpu.buffer(buffer.name(), size, usage));
        }
        gpu.queue.write_buffer(&state[Buffer::Watched], 0, bytemuck::bytes_of(&[NONE; MOST_WATCHED as usize]));
        gpu.queue.write_buffer(&state[Buffer::RunMaps], 0, bytemuck::bytes_of(&plan.run_maps.header(scenario)));
        let bodies = bodies(&population, scenario);
        let clock = Clock { tick: 1, live: bodies.len() as u32, carried: bodies.len() as u32, ..Clock::default() };
        let rules = layout::rules_bytes(scenario);
        let config = &[0; size_of::<Config>()];
        for (buffer, bytes) in
            [(Buffer::Clock, bytemuck::bytes_of(&clock)), (Buffer::Config, config), (Buffer::Rules, &rules)]
        {
            state.buffers.insert(buffer, gpu.filled(buffer.name(), bytes, BufferUsages::UNIFORM));
        }
        state.send_whole_map(gpu, &map_buffers);
        state.site = scenario.can_change().then(|| Box::new(Site::new(scenario, setup, map_buffers)));
        gpu.queue.write_buffer(&state[Buffer::Atomics], 4 * plan.atomics.records_at, bytemuck::cast_slice(&records));
        gpu.queue.write_buffer(&state[Buffer::Ties], 0, bytemuck::cast_slice(&ties(&population, scenario)));
        gpu.queue.write_buffer(&state[Buffer::Moved], 0, bytemuck::cast_slice(&bodies));
        // Every agent starts as absent. Those present at the start are published before the first tick.
        let absent = Published { status: NO_PARTNER | STATUS_GONE, ..Published::default() };
        for (buffer, words) in [Buffer::Minds, Buffer::MindsUpper].into_iter().zip(plan.storage.split(
            plan.rows,
            &population.minds,
            absent,
        )) {
            let used = words.len().min(state[buffer].size() as usize / 4);
            gpu.queue.write_buffer(&state[buffer], 0, bytemuck::cast_slice(&words[..used]));
        }
        gpu.check().map(|()| state)
    }

    /// Sends the GPU what has changed in the site's map. Returns whether that was all of it, in which case the map's
    /// parameters are the scenario's again.
    pub(super) fn send_map(&mut self, gpu: &Gpu) -> bool {
        let Some(mut site) = self.site.take() else { return false };
        let written = site.map.take_written();
        let has_outgrown = site.map.buffers().iter().any(|(buffer, bytes)| bytes.len() as u64 > self[*buffer].size());
        let is_whole = std::mem::take(&mut site.is_replanned) || has_outgrown;
        if is_whole {
            self.send_whole_map(gpu, &site.map);
        }
        for (buffer, bytes) in site.map.buffers().into_iter().filter(|_| !is_whole) {
            for (_, range) in written.iter().filter(|written| written.0 == buffer) {
                gpu.queue.write_buffer(&self[buffer], range.start as u64, &bytes[range.clone()]);
            }
        }
        self.spots.iter_mut().zip(&site.setup.fixtures.spots).for_each(|(held, spot)| *held = spot.position);
        (self.site, self.maps_sent) = (Some(site), self.maps_sent + 1);
        is_whole
    }

    fn send_whole_map(&mut self, gpu: &Gpu, map: &MapBuffers) {
        for (buffer, bytes) in map.buffers() {
            if self.buffers.get(&buffer).is_none_or(|held| held.size() < bytes.len() as u64) {
                let size = map.size_for(bytes.len()).min(gpu.buffer_limit() / 16 * 16).max(bytes.len() as u64);
                self.buffers.insert(buffer, gpu.buffer(buffer.name(), size, BufferUsages::empty()));
                self.map_buffers_made += 1;
            }
            gpu.queue.write_buffer(&self[buffer], 0, bytes);
        }
        gpu.queue.write_buffer(&self[Buffer::Config], 0, bytemuck::bytes_of(&map.config));
        self.parameters_at = map.config.parameters_at;
    }

    /// The walls as they now stand, with the obstacles.
    pub fn grid(&self) -> &Grid {
        self.grid_of(0)
    }

    /// The same, for the bodies of a profile.
    pub fn grid_of(&self, profile: usize) -> &Grid {
        let at_start = self.walls_of_large.get(&profile).unwrap_or(&self.ground);
        self.site.as_ref().map_or(at_start, |site| &site.setup.profiles[profile].0.grid)
    }

    /// The positions of those of a place's spots that are there now.
    pub fn spots_of(&self, place: usize) -> impl Iterator<Item = glam::Vec2> {
        self.spots_of_place[place].clone().filter(|&spot| self.has_spot(spot)).map(|spot| self.spots[spot as usize])
    }

    /// False for a spare spot, or one that has been removed or is not built.
    pub fn has_spot(&self, spot: u32) -> bool {
        self.site.as_ref().is_none_or(|site| site.setup.fixtures.spots[spot as usize].is_present)
    }

    pub fn map_bytes(&self) -> u64 {
        [Buffer::Map, Buffer::Fields, Buffer::Hops, Buffer::RunMaps].iter().map(|&buffer| self[buffer].size()).sum()
    }

    /// The buffer that a shader calls `name`. With `_out` it is bound for writing, where other shaders only read it.
    pub fn resource(&self, name: &str) -> Option<wgpu::BindingResource<'_>> {
        let name = name.trim_end_matches("_out");
        self.buffers.iter().find(|(buffer, _)| buffer.name() == name).map(|(_, buffer)| buffer.as_entire_binding())
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.values().map(wgpu::Buffer::size).sum()
    }

    pub fn read_all<T: bytemuck::Pod>(&self, gpu: &Gpu, buffer: Buffer) -> Result<Vec<T>> {
        gpu.read(&self[buffer], self[buffer].size() as usize / size_of::<T>())
    }
}

impl std::ops::Index<Buffer> for State {
    type Output = wgpu::Buffer;

    fn index(&self, buffer: Buffer) -> &wgpu::Buffer {
        &self.buffers[&buffer]
    }
}

/// `limit` is the most bytes in one of the adapter's buffers.
pub(crate) fn check_map_fit(map_buffers: &MapBuffers, limit: u64, adapter: &str) -> Result<()> {
    let largest = map_buffers.buffers().iter().map(|buffer| buffer.1.len() as u64).max().unwrap_or(0);
    if largest <= limit {
        return Ok(());
    }
    let (needs, most) = (largest.div_ceil(1 << 20), limit >> 20);
    Err(Error::input(format!(
        "the map and its routes need a buffer of {needs} MiB, and the maximum on {adapter} is {most} MiB"
    ))
    .help("use a map with fewer cells or fewer small rooms, fewer areas to go to, or another adapter"))
}

/// The bodies of the agents that are present at the start.
fn bodies(population: &Population, scenario: &Scenario) -> Vec<Body> {
    let (per_copy, stage) = (scenario.agents_per_copy(), scenario.columns.named("stage"));
    let (minds, profile) = (population.minds.chunks(scenario.columns.words()), scenario.columns.find("profile"));
    let body = |((index, &position), mind): ((u32, _), _)| Body {
        position,
        id: index % per_copy,
        drive: profile.map_or(0, |profile| profile.bits(mind)),
        copy: index / per_copy,
        ..Default::default()
    };
    (0..).zip(&population.positions).zip(minds).filter(|agent| stage.bits(agent.1) != STAGE_TO_COME).map(body).collect()
}

fn ties(population: &Population, scenario: &Scenario) -> Vec<Ties> {
    let perceptions: Vec<f32> =
        scenario.ties.iter().flat_map(|tie| tie.slots.clone().map(|_| tie.perception)).collect();
    population
        .circles
        .iter()
        .map(|ids| Ties::new(std::array::from_fn(|slot| (ids[slot] != NONE).then(|| (ids[slot], perceptions[slot])))))
        .collect()
}
