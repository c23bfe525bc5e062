//! A running simulation: its state on the GPU, its schedule, and what can be asked of it.

mod agents;
pub(crate) mod building;
mod control;
mod correlations;
mod decision;
pub(crate) mod diary;
pub(crate) mod edits;
mod events;
mod failures;
pub(crate) mod findings;
#[cfg(feature = "viewer")]
pub(crate) mod firings;
mod history;
pub(crate) mod intent;
mod launch;
mod lookup;
mod marks;
pub(crate) mod near;
mod pieces;
pub(crate) mod probe;
pub(crate) mod relationships;
mod roster;
pub(crate) mod route;
mod run_maps;
pub(crate) mod search;
mod snapshot;
mod spool;
pub(crate) mod spot_state;
mod state;
mod stopwatch;
mod stretch;
mod summary;
mod table;
mod talk;
mod tallies;
mod timeline;
mod tools;
pub(crate) mod trace;
mod tuned;
pub(crate) mod twin;
mod variables;
mod verdicts;

use std::{collections::VecDeque, time::Instant};

pub use agents::{Agent, Agents};
pub use correlations::Correlation;
pub use decision::{Alternative, Decision};
pub use events::{Event, EventKind, Events};
pub use findings::{Example, Finding};
use findings::{Lineage, Outset};
pub(crate) use launch::Launch;
#[cfg(feature = "viewer")]
pub(crate) use marks::Mark;
pub(crate) use pieces::{Profile, SAMPLE};
pub(crate) use run_maps::RunMaps;
pub use snapshot::Snapshot;
pub(crate) use snapshot::Start;
pub(crate) use state::{State, check_map_fit};
use stopwatch::Stopwatch;
pub(crate) use stretch::Stretch;
use summary::Reading;
pub use summary::{ActionCounts, GoalCounts, Health, Summary, TickTimes};
pub use table::{Pending, Table};
pub use talk::Speech;
pub(crate) use timeline::Sample;
use timeline::Timeline;
use tools::Tools;
pub(crate) use tools::viewer_shaders;
pub use variables::Spot;
pub use verdicts::Verdict;

use crate::{
    error::{Error, Result},
    gpu::{Device, Gpu, Kernel, dispatch},
    layout::constants::WORLD_VARIABLE_WORDS,
    layout::{Buffer, BufferPlan, records::Clock},
    scenario::Scenario,
    schedule::Schedule,
};

/// A scenario running on a GPU.
///
/// Its calls take effect in the order that they are made in. An agent's number is its id, or where there are several
/// copies of the world, its index across all copies.
///
/// ```
/// use madding::{Overrides, Scenario, Simulation};
///
/// let scenario = Scenario::load("hall", &Overrides::new())?;
/// let mut simulation = Simulation::new(&scenario)?;
/// simulation.step(600)?;
/// assert_eq!(simulation.summary()?.left, 150);
/// # Ok::<(), madding::Error>(())
/// ```
pub struct Simulation {
    pub(crate) gpu: Gpu,
    pub(crate) scenario: Scenario,
    pub(crate) plan: BufferPlan,
    pub(crate) state: State,
    pub(crate) schedule: Schedule,
    tick_kernels: Vec<Kernel>,
    /// How many of `tick_kernels` have run, while a tick is being run kernel by kernel.
    kernels_run: usize,
    sample_kernels: Vec<Kernel>,
    pub(crate) ticks: u32,
    /// Events injected since the last tick. The count gives each injection its own random numbers.
    injections: u32,
    batch: u32,
    /// The latest submitted batches, which have not been waited for.
    submitted: VecDeque<wgpu::SubmissionIndex>,
    timeline: Timeline,
    stopwatch: Stopwatch,
    tools: Tools,
    /// The last counts read back, so that a summary can still be made if the GPU is lost.
    reading: Reading,
    lineage: Lineage,
    /// For each copy, the present value of each parameter.
    pub(crate) parameters: Vec<f32>,
}

impl Simulation {
    /// Builds the world and its people, and compiles the scenario for the best adapter.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Self::on(&Device::open(None)?, scenario)
    }

    /// Like [`new`](Self::new), on this device.
    pub fn on(device: &Device, scenario: &Scenario) -> Result<Self> {
        Launch::for_program().begin(device.0.clone(), scenario)
    }

    /// The scenario that it runs.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The ticks that have been run or submitted.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// [`ticks`](Self::ticks) in simulated seconds.
    pub fn seconds(&self) -> f64 {
        self.scenario.seconds_in(self.ticks)
    }

    /// Runs this many more ticks, and waits for them. The result does not depend on how a run is cut into calls.
    pub fn step(&mut self, ticks: u32) -> Result<()> {
        let end = self.tick_after(ticks)?;
        std::mem::take(&mut self.submitted).pop_back().map_or(Ok(()), |last| self.gpu.wait(last))?;
        let mut in_flight = None;
        let mut last_done = Instant::now();
        while self.ticks < end || in_flight.is_some() {
            // The next batch is queued before the last is waited for, so the GPU never stands idle.
            let next = if self.ticks < end { Some(self.submit_batch(end)?) } else { None };
            if let Some((submission, ticks)) = std::mem::replace(&mut in_flight, next) {
                self.gpu.wait(submission)?;
                let began = std::mem::replace(&mut last_done, Instant::now());
                self.stopwatch.add((last_done - began).as_secs_f32() * 1000.0 / ticks as f32);
            }
        }
        Ok(())
    }

    /// Like [`step`](Self::step), but returns without waiting for the ticks to run.
    ///
    /// It waits only if the GPU has fallen far behind, once in 128 simulated seconds to fetch the statistics, and when
    /// an event may have built or cleared a place.
    pub fn submit(&mut self, ticks: u32) -> Result<()> {
        const MOST_AHEAD: usize = 32;
        let end = self.tick_after(ticks)?;
        while self.ticks < end {
            let (submission, _) = self.submit_batch(end)?;
            self.submitted.push_back(submission);
            if self.submitted.len() > MOST_AHEAD {
                self.submitted.pop_front().map_or(Ok(()), |oldest| self.gpu.wait(oldest))?;
            }
        }
        self.gpu.check()
    }

    pub(crate) fn tick_after(&self, ticks: u32) -> Result<u32> {
        /// Leaves room in a `u32` for the tick at which the longest action would end.
        const LAST_TICK: u32 = 1 << 31;
        let end = self.ticks.checked_add(ticks).filter(|&end| end <= LAST_TICK);
        end.ok_or_else(|| Error::input(format!("a run has at most {LAST_TICK} ticks")))
    }

    /// A batch ends at the next sample at the latest, or where the map may change.
    fn submit_batch(&mut self, end: u32) -> Result<(wgpu::SubmissionIndex, u32)> {
        let end = end.min(self.timeline.next_after(self.ticks)).min(self.next_building_after(self.ticks));
        let ticks = self.batch.min(end - self.ticks);
        let sampled = self.count_ticks(ticks)?;
        let kernels = (self.ticks - ticks + 1..=self.ticks).flat_map(|tick| self.kernels_of(tick));
        let kernels = kernels.chain(self.sample_kernels.iter().filter(|_| sampled));
        let submission = self.gpu.submit(|encoder| dispatch(encoder, kernels));
        self.follow_events_if_due().map(|()| (submission, ticks))
    }

    fn kernels_of(&self, tick: u32) -> impl Iterator<Item = &Kernel> {
        let steps = self.tick_kernels.iter().zip(&self.schedule.tick);
        steps.filter_map(move |(kernel, step)| step.each.is_due(tick, &self.scenario).then_some(kernel))
    }

    /// Advances the tick count just before those ticks' last kernel is submitted. Returns whether a sample is due.
    fn count_ticks(&mut self, ticks: u32) -> Result<bool> {
        self.make_room_for_sample()?;
        let next_sample = self.timeline.next_after(self.ticks);
        self.ticks += ticks;
        self.injections = 0;
        if self.ticks == next_sample {
            self.timeline.expect();
        }
        Ok(self.ticks == next_sample)
    }

    /// Whether each door of a copy is open. With no doors, nothing is read.
    pub(crate) fn open_doors(&self, copy: u32) -> Result<Vec<bool>> {
        self.switches(copy, self.scenario.first_door_variable()..self.scenario.first_line_variable())
    }

    /// Whether each of these variables of a copy's world is on. With none, nothing is read.
    fn switches(&self, copy: u32, variables: std::ops::Range<usize>) -> Result<Vec<bool>> {
        if variables.is_empty() {
            return Ok(Vec::new());
        }
        let at = self.plan.atomics.world_variable(copy, variables.start);
        let values: Vec<[f32; WORLD_VARIABLE_WORDS as usize]> =
            self.gpu.read_at(&self.state[Buffer::Atomics], at, variables.len())?;
        Ok(values.iter().map(|value| value[0] != 0.0).collect())
    }

    /// Reads the clock, and so makes sure that the GPU really ran every tick.
    pub(crate) fn clock(&self) -> Result<Clock> {
        let clock: Clock = self.gpu.read(&self.state[Buffer::Clock], 1)?[0];
        if clock.tick != self.ticks + 1 {
            return Err(self.gpu.failure(format!("it ran {} of {} ticks", clock.tick.saturating_sub(1), self.ticks)));
        }
        Ok(clock)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation")
            .field("scenario", &self.scenario.name)
            .field("ticks", &self.ticks)
            .finish_non_exhaustive()
    }
}
