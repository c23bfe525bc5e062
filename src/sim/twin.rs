//! A twin of a simulation: the same kernels on buffers of its own. It replays the past while the run stays as it is, and
//! records every term of the formulas that its first watched agent decides by.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use super::{Outset, Simulation, State, Stopwatch, Timeline, Tools, building::Site, marks::Mark, trace::Decision};
use crate::{
    codegen::{action_terms, compose, most_terms},
    error::Result,
    gpu::{Gpu, Kernel, Program},
    layout::{Buffer, BufferPlan, MapBuffers, constants::MOST_TARGETS},
    scenario::{Scenario, Working},
    schedule::{Each, entry},
};

const SHADER: &str = "probes/weigh_terms";

fn source(scenario: &Scenario, plan: &BufferPlan) -> String {
    compose(SHADER, &action_terms(scenario, &scenario.workings()), scenario, plan)
}

/// The entry point and source of each kernel that only a twin runs.
pub(super) fn shaders(scenario: &Scenario, plan: &BufferPlan) -> [(&'static str, String); 2] {
    let source = source(scenario, plan);
    [("find_watched", source.clone()), ("weigh_terms", source)]
}

/// What the twins of one simulation need to record terms.
pub(crate) struct TermRecorder {
    /// For each action, its formulas.
    pub workings: Vec<Vec<Working>>,
    program: Arc<Program>,
}

/// A decision, with the value of each term of each candidate.
pub(crate) struct WorkedDecision {
    pub decision: Decision,
    values: Vec<f32>,
    width: usize,
}

impl WorkedDecision {
    /// The terms of the nth candidate, as its action's `Working`s number them. An undefined one is NaN.
    pub fn values(&self, candidate: usize) -> &[f32] {
        &self.values[candidate * self.width..][..self.width]
    }
}

impl TermRecorder {
    pub fn new(Simulation { gpu, scenario, plan, .. }: &Simulation) -> Result<Self> {
        let program = Program::of(gpu, "weigh_terms", &source(scenario, plan))?;
        Ok(Self { workings: scenario.workings(), program })
    }

    /// How many terms a trace can have.
    fn room(&self) -> u64 {
        (1 + self.workings.len() as u64 * u64::from(MOST_TARGETS)) * most_terms(&self.workings) as u64
    }

    /// A twin of `original`, as that was at one of its marks. It keeps no statistics. It can be run up to the original's
    /// present tick, and further for as long as the original's map does not change.
    pub fn twin(&self, original: &Simulation, mark: &Mark) -> Result<Simulation> {
        let Simulation { gpu, scenario, plan, .. } = original;
        let state = twin_state(original, mark, 2 + self.room())?;
        let rebound = |kernels: &[Kernel]| -> Result<Vec<Kernel>> {
            let mut kernels = kernels.to_vec();
            kernels.iter_mut().try_for_each(|kernel| kernel.bind_again(gpu, &|name| state.resource(name)))?;
            Ok(kernels)
        };
        let (mut tick_kernels, sample_kernels) = (rebound(&original.tick_kernels)?, rebound(&original.sample_kernels)?);
        let mut schedule = original.schedule.clone();
        let decide = schedule.tick.iter().position(|step| step.entry == "decide").expect("every tick decides");
        for (at, name, each) in
            [(decide + 1, "weigh_terms", Each::Threads(self.room())), (decide, "find_watched", Each::Thinker)]
        {
            schedule.tick.insert(at, entry(name, SHADER, each));
            tick_kernels.insert(at, self.program.kernel(gpu, name, each.workgroups(plan), &|it| state.resource(it))?);
        }
        let mut twin = Simulation {
            gpu: gpu.clone(),
            scenario: scenario.clone(),
            plan: plan.clone(),
            state,
            schedule,
            tick_kernels,
            kernels_run: 0,
            sample_kernels,
            ticks: 0,
            injections: 0,
            batch: original.batch,
            submitted: VecDeque::new(),
            timeline: Timeline::begun(scenario),
            stopwatch: Stopwatch::default(),
            tools: Tools::default(),
            reading: Default::default(),
            lineage: original.lineage.clone(),
            parameters: original.parameters.clone(),
        };
        twin.drop_statistics();
        twin.go_back_to(mark).map(|()| twin)
    }

    /// The last decision of a twin's first watched agent.
    pub fn decision(&self, twin: &Simulation) -> Result<Option<WorkedDecision>> {
        let Some(decision) = twin.decision(0)? else { return Ok(None) };
        let (atomics, width) = (&twin.state[Buffer::Atomics], most_terms(&self.workings));
        let values = twin.gpu.read_at(atomics, atomics.size() - 4 * self.room(), width * decision.candidates.len())?;
        Ok(Some(WorkedDecision { decision, values, width }))
    }
}

/// Buffers like the original's, with `spare` more words of atomics. If the map is still as it was at the mark, and no
/// event has been refused, the twin shares the routes and needs no host's copy of the world, which takes long to make.
fn twin_state(original: &Simulation, mark: &Mark, spare: u64) -> Result<State> {
    let Simulation { gpu, scenario, plan, state, .. } = original;
    let has_changed =
        |site: &&Site| site.has_refused || mark.building.as_ref().is_some_and(|then| !then.is_same(&site.history));
    let to_plan_again = |site: &Site| {
        site.setup.with(scenario, site.setup.fixtures.clone()).map(|setup| {
            let (history, first) = (site.history.clone(), Arc::clone(&site.first));
            Box::new(Site {
                setup,
                map: MapBuffers::default(),
                history,
                first,
                is_replanned: false,
                has_refused: false,
            })
        })
    };
    let site = state.site.as_deref().filter(has_changed).map(to_plan_again).transpose()?;
    let mut buffers: HashMap<Buffer, wgpu::Buffer> = state.buffers.clone();
    for (&name, buffer) in &mut buffers {
        *buffer = match name {
            Buffer::Fields | Buffer::Hops if site.is_none() => continue,
            Buffer::Atomics => like(gpu, buffer, 4 * (plan.atomics.words + spare)),
            Buffer::Map | Buffer::Config | Buffer::Rules => {
                let copy = like(gpu, buffer, buffer.size());
                gpu.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None));
                copy
            }
            _ => like(gpu, buffer, buffer.size()),
        };
    }
    gpu.queue.write_buffer(&buffers[&Buffer::Watched], 0, &vec![u8::MAX; buffers[&Buffer::Watched].size() as usize]);
    Ok(State {
        buffers,
        spots: state.spots.clone(),
        spots_of_place: state.spots_of_place.clone(),
        ground: state.ground.clone(),
        walls_of_large: HashMap::new(),
        site,
        maps_sent: 0,
        map_buffers_made: 0,
        parameters_at: state.parameters_at,
        outset: Outset::of(scenario, &[]),
        notes: Vec::new(),
    })
}

fn like(gpu: &Gpu, buffer: &wgpu::Buffer, size: u64) -> wgpu::Buffer {
    gpu.buffer("twin", size, buffer.usage())
}
