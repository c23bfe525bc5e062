//! What this package's own binary, tests and benchmarks need from inside the library.
//! It is no part of the API, and changes without notice.

use std::time::{Duration, Instant};

use glam::DVec2;

pub use crate::{cli::main, layout::records::Outline, sim::Setup};
use crate::{
    error::Result,
    layout::{
        Buffer, Plan,
        records::{self, Ties},
    },
    passes::{self, source::compose},
    render,
    scenario::Scenario,
    sim::{Agent, Simulation, dispatch},
};

pub fn start(scenario: &Scenario, setup: &Setup) -> Result<Simulation> {
    Simulation::with_setup(scenario, setup)
}

/// The source of every shader that a scenario runs, each under the name of an entry point.
pub fn shaders(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let plan = Plan::new(scenario);
    let steps = [passes::start(), passes::tick(&plan), passes::sample()].concat();
    let drawing =
        [("gather_figures", render::GATHER), ("paint_ground", render::GROUND), ("paint_figure", render::FIGURES)];
    steps
        .into_iter()
        .map(|step| (step.0, step.1))
        .chain(drawing)
        .map(|(name, module)| (name, compose(module, scenario, &plan)))
        .collect()
}

/// The records that Rust shares with WGSL.
pub fn outlines() -> Vec<Outline> {
    [records::outlines(), render::outlines()].concat()
}

/// Puts each agent where `place` says, given its id, whatever is there already.
pub fn teleport(simulation: &mut Simulation, place: impl Fn(u32) -> [f64; 2]) -> Result<()> {
    let mut bodies = simulation.live_bodies()?;
    for body in &mut bodies {
        body.position = (DVec2::from(place(body.id)) - simulation.scenario.world.origin).as_vec2();
    }
    simulation.gpu.queue.write_buffer(&simulation.state[Buffer::Moved], 0, bytemuck::cast_slice(&bodies));
    simulation.gpu.check()
}

/// The ids in the order that the last sort left them in.
pub fn sorted_ids(simulation: &Simulation) -> Result<Vec<u32>> {
    Ok(simulation.live_bodies()?.iter().map(|body| body.id).collect())
}

/// For each agent, whom it has a tie to and its perception of them.
pub fn ties(simulation: &Simulation) -> Result<Vec<Vec<(u32, f64)>>> {
    let listed = |ties: Ties| {
        let slots =
            [ties.low_ids, ties.high_ids].concat().into_iter().zip([ties.low_records, ties.high_records].concat());
        slots.filter(|slot| slot.0 != 0).map(|(id, record)| (id - 1, f64::from(record & 0xffff) / 65536.0)).collect()
    };
    Ok(simulation.state.read_all(&simulation.gpu, Buffer::Ties)?.into_iter().map(listed).collect())
}

/// One of the executor's own columns, such as `worth` or `free_speed`.
pub fn activity(simulation: &Simulation, agent: &Agent, column: &str) -> f64 {
    agent.column(simulation.scenario.columns.index_of(column)).expect("every agent has the built-in columns")
}

/// Runs ticks with a wait after every kernel, and gives each kernel's wall time. It takes no samples.
pub fn profile(simulation: &mut Simulation, ticks: u32) -> Result<Vec<(&'static str, Duration)>> {
    let mut times: Vec<_> = passes::tick(&simulation.plan).iter().map(|step| (step.0, Duration::ZERO)).collect();
    for _ in 0..ticks {
        for (kernel, time) in simulation.tick_kernels.iter().zip(&mut times) {
            let began = Instant::now();
            simulation.gpu.wait(simulation.gpu.submit(|encoder| dispatch(encoder, [kernel])))?;
            time.1 += began.elapsed();
        }
        simulation.ticks += 1;
    }
    Ok(times)
}
