//! Finds the agents of one copy that meet a condition or are on a list, between ticks. It changes nothing in a run.

use std::sync::Arc;

use glam::Vec2;
use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    codegen::{compose, typed_formula},
    error::Result,
    gpu::{Gpu, Program, dispatch},
    interop::{constants, records},
    layout::{BufferPlan, records::Body},
    progress::Progress,
    scenario::{Input, Scenario},
    schedule::Each,
};

/// Where more match, an even sample of them is marked.
pub(crate) const MOST_MARKED: u32 = 1000;

records! {
    Search { centre: Vec2, radius: f32, share: f32, copy: u32, spare: u32 }
}

/// The entry point and source of the kernel that tests a condition.
pub(crate) fn shader(scenario: &Scenario, plan: &BufferPlan, text: &str) -> Result<(&'static str, String)> {
    let (condition, groups) = scenario.condition("search", text)?;
    let nearby = condition.inputs().any(|&input| input == Input::Nearby);
    let source = compose("probes/match_formula", &typed_formula(scenario, &condition), scenario, plan);
    Ok(("match_formula", source + &constants![TYPED_GROUPS = groups, TYPED_READS_NEARBY = nearby]))
}

/// Whom a search is for.
pub(crate) enum Sought {
    /// A bit for each id.
    Listed(Vec<u32>),
    Meeting(Arc<Program>),
}

impl Sought {
    /// None if there are no ids.
    pub fn listed(scenario: &Scenario, ids: impl Iterator<Item = u32>) -> Option<Self> {
        let mut bits = vec![0; words(scenario)];
        ids.for_each(|id| bits[id as usize / 32] |= 1 << (id % 32));
        bits.iter().any(|&word| word != 0).then_some(Self::Listed(bits))
    }

    /// Compiles a condition, so it is for a thread that nothing waits on.
    pub fn meeting(gpu: &Gpu, scenario: &Scenario, plan: &BufferPlan, text: &str) -> Result<Self> {
        let shaders @ [(entry, source)] = &[shader(scenario, plan, text)?];
        gpu.warm_up_sources(shaders, &Progress::default())?;
        Program::of(gpu, entry, source).map(Self::Meeting)
    }
}

fn words(scenario: &Scenario) -> usize {
    scenario.agents_per_copy().div_ceil(32).max(1) as usize
}

/// The agents that match and are in the world.
#[derive(Default)]
pub(crate) struct Matches {
    pub count: u32,
    /// A bit for each id.
    bits: Vec<u32>,
    pub marked: Vec<Body>,
    /// The share of those in the circle that are marked.
    pub share: f32,
}

impl Matches {
    /// In order.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        let words = (0..).zip(&self.bits).filter(|word| *word.1 != 0);
        words.flat_map(|(n, word)| (0..32).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 32 * n + bit))
    }
}

/// It works only with the simulation that it was made for.
pub(crate) struct Finder {
    list: Arc<Program>,
    /// By their names in the shaders.
    buffers: [(&'static str, wgpu::Buffer); 4],
}

impl Finder {
    pub fn new(Simulation { gpu, scenario, plan, .. }: &Simulation) -> Result<Self> {
        let buffers = [
            ("search", size_of::<Search>(), BufferUsages::UNIFORM),
            ("wanted", 4 * words(scenario), BufferUsages::empty()),
            ("matches", 4 * (2 + words(scenario)), BufferUsages::empty()),
            ("marked", MOST_MARKED as usize * size_of::<Body>(), BufferUsages::empty()),
        ];
        Ok(Self {
            list: Program::of(gpu, "list_matches", &compose("probes/list_matches", "", scenario, plan))?,
            buffers: buffers.map(|(name, size, usage)| (name, gpu.buffer(name, size as u64, usage))),
        })
    }

    /// Runs a kernel over all bodies, after clearing the buffer that it fills.
    fn run(&self, simulation: &Simulation, program: &Program, entry: &str, search: Search, fills: usize) -> Result<()> {
        let Simulation { gpu, plan, state, .. } = simulation;
        let own = |name: &str| self.buffers.iter().find(|own| own.0 == name).map(|own| own.1.as_entire_binding());
        let resources = |name: &str| own(name).or_else(|| state.resource(name));
        let kernel = program.kernel(gpu, entry, Each::BodyShare.workgroups(plan), &resources)?;
        gpu.queue.write_buffer(&self.buffers[0].1, 0, bytemuck::bytes_of(&search));
        gpu.submit(|encoder| {
            encoder.clear_buffer(&self.buffers[fills].1, 0, None);
            dispatch(encoder, [&kernel]);
        });
        Ok(())
    }

    /// Marks those within a circle of the plan, or a sample of them. `share` is the last sample's, to be tried first.
    pub fn find(
        &self,
        simulation: &Simulation,
        copy: u32,
        sought: &Sought,
        (centre, radius): (Vec2, f32),
        share: f32,
    ) -> Result<Matches> {
        let (gpu, [_, (_, wanted), (_, matches), (_, marked)]) = (&simulation.gpu, &self.buffers);
        let mut search = Search { centre, radius, share, copy, spare: 0 };
        match sought {
            Sought::Listed(bits) => gpu.queue.write_buffer(wanted, 0, bytemuck::cast_slice(bits)),
            Sought::Meeting(program) => self.run(simulation, program, "match_formula", search, 1)?,
        }
        let list = |search| -> Result<Vec<u32>> {
            self.run(simulation, &self.list, "list_matches", search, 2)?;
            gpu.read(matches, matches.size() as usize / 4)
        };
        let mut words = list(search)?;
        let (in_circle, bids) = (words[0], words[1]);
        if bids > MOST_MARKED || (share < 1.0 && (in_circle <= MOST_MARKED || bids < MOST_MARKED / 2)) {
            search.share = if in_circle <= MOST_MARKED { 1.0 } else { 0.8 * MOST_MARKED as f32 / in_circle as f32 };
            words = list(search)?;
        }
        let bits = words.split_off(2);
        Ok(Matches {
            count: bits.iter().map(|word| word.count_ones()).sum(),
            bits,
            marked: gpu.read(marked, words[1].min(MOST_MARKED) as usize)?,
            share: search.share,
        })
    }
}
