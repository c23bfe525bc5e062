//! The buffers of a run, and what they hold at its start.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::Outset;
use crate::{
    error::{Error, Result},
    gpu::Gpu,
    layout::{
        self, Buffer, BufferPlan, MapBuffers,
        constants::{MOST_WATCHED, NO_PARTNER, NONE, STAGE_TO_COME, STATUS_GONE},
        records::{Body, Clock, Published, Ties},
    },
    progress::Progress,
    scenario::Scenario,
    setup::{Population, Setup},
    world::Grid,
};

pub(crate) struct State {
    buffers: HashMap<Buffer, wgpu::Buffer>,
    pub map_bytes: u64,
    /// Each spot's position, and each place's range of spots.
    pub spots: Vec<glam::Vec2>,
    pub spots_of_place: Vec<std::ops::Range<u32>>,
    pub grid: Grid,
    /// The word offset of the parameters in the map buffer.
    pub parameters_at: u32,
    pub(super) outset: Outset,
}

impl State {
    pub(super) fn new(gpu: &Gpu, scenario: &Scenario, plan: &BufferPlan, progress: &Progress) -> Result<Self> {
        let setup = Setup::new(scenario, progress)?;
        let (population, map_buffers) = rayon::join(
            || Population::draw(scenario, &setup, scenario.copies, progress),
            || MapBuffers::new(scenario, plan, &setup, progress),
        );
        let (population, map_buffers) = (population?, map_buffers?);
        check_map_fit(&map_buffers, gpu.buffer_limit(), &gpu.adapter.name)?;
        let _filling = progress.begin("filling the GPU's buffers", 0);

        let records = plan.atomics.first_records(scenario, &setup);
        let spots = setup.spots.all.iter().map(|spot| spot.position).collect();
        let mut state = Self {
            buffers: HashMap::new(),
            map_bytes: map_buffers.bytes(),
            spots,
            spots_of_place: setup.spots.of_place,
            grid: setup.land.grid,
            parameters_at: map_buffers.config.parameters_at,
            outset: Outset::of(scenario, &population.minds),
        };
        for (buffer, size) in plan.buffers() {
            let usage = if buffer == Buffer::Watched { BufferUsages::UNIFORM } else { BufferUsages::empty() };
            state.buffers.insert(buffer, gpu.buffer(buffer.name(), size, usage));
        }
        gpu.queue.write_buffer(&state[Buffer::Watched], 0, bytemuck::bytes_of(&[NONE; MOST_WATCHED as usize]));
        let bodies = bodies(&population, scenario);
        let clock = Clock { tick: 1, live: bodies.len() as u32, carried: bodies.len() as u32, ..Clock::default() };
        let rules = layout::rules_bytes(scenario);
        let uniforms = [
            (Buffer::Clock, bytemuck::bytes_of(&clock)),
            (Buffer::Config, bytemuck::bytes_of(&map_buffers.config)),
            (Buffer::Rules, &rules),
        ];
        for (tables, usage) in [(uniforms, BufferUsages::UNIFORM), (map_buffers.buffers(), BufferUsages::empty())] {
            for (buffer, bytes) in tables {
                state.buffers.insert(buffer, gpu.filled(buffer.name(), bytes, usage));
            }
        }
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
    let present = population.minds.chunks(scenario.columns.words()).map(|mind| stage.bits(mind) != STAGE_TO_COME);
    let body = |(index, &position): (u32, _)| Body {
        position,
        id: index % per_copy,
        copy: index / per_copy,
        ..Default::default()
    };
    (0..).zip(&population.positions).zip(present).filter(|agent| agent.1).map(|agent| body(agent.0)).collect()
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
