//! Starts a simulation: prepares its world while its shaders compile, and runs every kernel once.

use std::{collections::VecDeque, sync::Arc};

use rayon::prelude::*;

use super::{Lineage, Reading, Simulation, State, Stopwatch, Timeline, Tools};
use crate::{
    codegen::compose,
    error::Result,
    gpu::{Cold, Gpu, Kernel, Program, dispatch},
    layout::{BufferPlan, Tuning},
    progress::Progress,
    scenario::Scenario,
    schedule::{Schedule, Step},
};

/// How a simulation is run. None of it changes the results of a crowd.
#[derive(Clone)]
pub(crate) struct Launch {
    /// Ticks in one submission to the GPU, and the tuning. If None, each is chosen for the adapter.
    pub batch: Option<u32>,
    pub tuning: Option<Tuning>,
    pub schedule: fn(&Scenario, &BufferPlan) -> Schedule,
    pub progress: Progress,
    pub keeps_events: bool,
    /// Rewrites each shader's source, for tests that imitate another driver.
    pub rewrite: fn(String) -> String,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            batch: None,
            tuning: None,
            schedule: Schedule::of,
            progress: Progress::default(),
            keeps_events: false,
            rewrite: |same| same,
        }
    }
}

impl Launch {
    /// For a simulation that is started through the API.
    pub fn for_program() -> Self {
        Self { progress: Progress::of_this_thread(), keeps_events: true, ..Self::default() }
    }

    pub fn begin(&self, gpu: Gpu, scenario: &Scenario) -> Result<Simulation> {
        let tuning = self.tuning.unwrap_or_else(|| Tuning::for_gpu(&gpu));
        let plan =
            BufferPlan::with_event_log(scenario, tuning, if self.keeps_events { scenario.event_capacity } else { 0 });
        plan.check_fit(scenario, gpu.buffer_limit(), &gpu.adapter.name)?;
        let schedule = (self.schedule)(scenario, &plan);
        let steps = [&schedule.start[..], &schedule.tick, &schedule.sample].concat();
        let (state, programs) = rayon::join(
            || State::new(&gpu, scenario, &plan, &self.progress),
            || self.compile(&gpu, scenario, &plan, &steps),
        );
        let (state, programs) = (state?, programs?);
        let kernel = |(&Step { entry, each, .. }, program): (&Step, &Arc<Program>)| {
            program.kernel(&gpu, entry, each.workgroups(&plan), &|name| state.resource(name))
        };
        let mut start: Vec<Kernel> = steps.iter().zip(&programs).map(kernel).collect::<Result<_>>()?;
        let cold = |n: usize| Cold { entry: steps[n].entry, program: &programs[n], kernel: &start[n] };
        gpu.warm_up((0..steps.len()).map(cold).collect(), &self.progress)?;
        let mut tick_kernels = start.split_off(schedule.start.len());
        let sample_kernels = tick_kernels.split_off(schedule.tick.len());
        gpu.wait(gpu.submit(|encoder| dispatch(encoder, start.iter().chain(&sample_kernels))))?;
        let mut simulation = Simulation {
            batch: self.batch.unwrap_or_else(|| batch_for(gpu.kind, plan.agents)).max(1),
            timeline: Timeline::begun(scenario),
            scenario: scenario.clone(),
            ticks: 0,
            kernels_run: 0,
            injections: 0,
            submitted: VecDeque::new(),
            stopwatch: Stopwatch::default(),
            tools: Tools::default(),
            reading: Reading::default(),
            lineage: Lineage::of(scenario),
            parameters: scenario.parameter_values().collect(),
            gpu,
            plan,
            state,
            schedule,
            tick_kernels,
            sample_kernels,
        };
        simulation.scenario.notes.append(&mut simulation.state.notes);
        simulation.prepare_for_building()?;
        simulation.take_reading().map(|()| simulation)
    }

    /// Compiles each step's program and pipeline, in parallel.
    fn compile(&self, gpu: &Gpu, scenario: &Scenario, plan: &BufferPlan, steps: &[Step]) -> Result<Vec<Arc<Program>>> {
        let compiling = self.progress.begin_part("compiling shaders", steps.len(), 30);
        let compile = |&Step { entry, shader, .. }: &Step| {
            self.progress.check()?;
            let program = Program::of(gpu, entry, &(self.rewrite)(compose(shader, "", scenario, plan)))?;
            program.pipeline(gpu, entry)?;
            compiling.advance(1);
            Ok(program)
        };
        steps.par_iter().with_max_len(1).map(compile).collect()
    }
}

/// A submission holds some tens of milliseconds of work: enough to hide its cost, far too little to trip a watchdog.
fn batch_for(kind: wgpu::DeviceType, agents: u64) -> u32 {
    let agent_ticks: u64 = match kind {
        wgpu::DeviceType::Cpu => 50_000,
        wgpu::DeviceType::DiscreteGpu => 5_000_000,
        _ => 1_000_000,
    };
    (agent_ticks / agents.max(1)).clamp(1, 10) as u32
}

#[cfg(test)]
mod tests {
    use wgpu::DeviceType::*;

    #[test]
    fn a_faster_kind_of_adapter_gets_more_ticks_at_once() {
        assert_eq!([Cpu, IntegratedGpu, DiscreteGpu].map(|kind| super::batch_for(kind, 500_000)), [1, 2, 10]);
        assert_eq!(super::batch_for(DiscreteGpu, 10_000_000), 1);
    }
}
