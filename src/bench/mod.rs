//! `madding bench`: what a tick costs on this adapter, pass by pass. docs/benchmark.md has the method.

mod cases;
mod checks;
pub(crate) mod frames;
mod record;
mod table;
mod traffic;
mod tune;

use std::time::Instant;

use cases::Work;
pub(crate) use cases::{CASES, Case};
use frames::Frames;
pub(crate) use record::{Earlier, Measurement, Record};
use record::{Pass, Times};
pub(crate) use table::{HEADER, write_page};
pub(crate) use traffic::COPY;
pub(crate) use tune::Trial;

use crate::{
    error::{ErrorKind, Result},
    gpu::Gpu,
    progress::Progress,
    scenario::Overrides,
    sim::{Profile, Simulation},
};

/// Ticks are timed in repeats of one simulated second, so that each repeat includes one sample of the statistics.
const REPEATS: usize = 10;
const REPEAT_TICKS: usize = 10;
/// Four simulated seconds hold every kind of tick.
const PROFILED_TICKS: u32 = 40;
/// The smallest population that is measured by default.
const FEWEST: u64 = 10_000;

pub(crate) struct Bench {
    pub gpu: Gpu,
    pub overrides: Overrides,
    /// The adapter's copy bandwidth in bytes a second, read and written together.
    pub bandwidth: f64,
    pub progress: Progress,
}

impl Bench {
    pub fn new(gpu: Gpu, overrides: Overrides) -> Result<Self> {
        Ok(Self { bandwidth: traffic::copy_bandwidth(&gpu)?, gpu, overrides, progress: Progress::default() })
    }

    pub fn measure(&self, case: &Case, agents: u64) -> Result<Measurement> {
        let began = Instant::now();
        let mut simulation = case.begin(self, agents, None)?;
        let _measuring = self.progress.begin("measuring", 0);
        simulation.step(1)?;
        let startup_ms = milliseconds(began);
        simulation.step(case.warm_up_ticks(&simulation.scenario, &self.overrides).saturating_sub(1))?;
        let warm_up_ticks = simulation.ticks();
        let mut pipelined_ms = None;
        let (tick_ms, passes, on_gpu, dispatches, check) = if case.work == Work::Frames {
            let mut frames = Frames::new(&simulation, [1920, 1080])?;
            frames.draw(&simulation, None)?;
            let (times, cull) = (time(|| frames.draw(&simulation, None))?, time(|| frames.cull(&simulation))?);
            let passes = [("cull", cull.median), ("draw", (times.median - cull.median).max(0.0))];
            let check = checks::of_frame(frames.colours(&simulation)?, &mut simulation)?;
            (times, passes.map(|(name, ms)| self.pass(name, ms, None)).into(), false, None, check)
        } else {
            let times = time(|| simulation.step(1))?;
            let began = Instant::now();
            simulation.step(PROFILED_TICKS)?;
            pipelined_ms = Some(milliseconds(began) / f64::from(PROFILED_TICKS));
            let (passes, on_gpu) = self.profile(&mut simulation)?;
            let check = if case.work == Work::Circles {
                checks::of_circles(&mut simulation)
            } else {
                checks::of_crowd(&mut simulation)
            };
            (times, passes, on_gpu, Some(simulation.schedule.tick.len()), check?)
        };
        Ok(Measurement {
            name: case.name.clone(),
            agents: simulation.scenario.agents(),
            ns_per_agent: tick_ms.mean * 1e6 / simulation.scenario.agents().max(1) as f64,
            tick_ms,
            pipelined_ms,
            clock: if on_gpu { "gpu" } else { "wall" },
            bytes_moved: passes.iter().map(|pass| pass.bytes).sum(),
            passes,
            dispatches,
            check,
            gpu_bytes: simulation.state.bytes(),
            startup_ms,
            warm_up_ticks,
            took_s: began.elapsed().as_secs_f64(),
        })
    }

    fn profile(&self, simulation: &mut Simulation) -> Result<(Vec<Pass>, bool)> {
        let mut profile = Profile::default();
        (0..PROFILED_TICKS).try_for_each(|_| profile.step(simulation))?;
        let (means, on_gpu) = profile.means();
        let pass = |(name, time): (_, std::time::Duration)| {
            self.pass(name, time.as_secs_f64() * 1000.0, Some(traffic::bytes_of(name, simulation)))
        };
        Ok((means.into_iter().map(pass).collect(), on_gpu))
    }

    fn pass(&self, kernel: &'static str, ms: f64, bytes: Option<u64>) -> Pass {
        // A kernel may be quicker than the timestamps can tell.
        let ms = Some(ms).filter(|&ms| ms > 0.0);
        Pass {
            name: Pass::name_of(kernel),
            kernel,
            ms,
            bytes,
            of_bandwidth: bytes.zip(ms).map(|(bytes, ms)| bytes as f64 * 1000.0 / ms / self.bandwidth),
        }
    }

    /// None for more agents than the adapter, the map or the scenario has room for.
    pub fn measure_if_it_fits(&self, case: &Case, agents: u64) -> Result<Option<Measurement>> {
        match self.measure(case, agents) {
            Err(error) if error.kind() == ErrorKind::Input => Ok(None),
            measured => measured.map(Some),
        }
    }

    /// Measures ever larger populations from `FEWEST`, about threefold each time, while they fit and the next would
    /// take under `patience` seconds. The last step is capped at as many as fit.
    pub fn climb(&self, case: &Case, patience: f64, found: &mut dyn FnMut(Measurement) -> Result<()>) -> Result<()> {
        let (most, mut last) = (case.most_agents(&self.gpu, &self.overrides), self.measure(case, FEWEST)?);
        for rung in (1..).map(|n| FEWEST * 10u64.pow(n / 2) * [1, 3][n as usize % 2]) {
            let (next, agents) = (rung.min(most), last.agents);
            let ticking = last.took_s - last.startup_ms / 1000.0;
            found(last)?;
            if 10 * next < 11 * agents || ticking * next as f64 / agents as f64 > patience {
                break;
            }
            let Some(measured) = self.measure_if_it_fits(case, next)? else { break };
            last = measured;
        }
        Ok(())
    }

    /// Searches for the largest population whose median tick is within the budget, to within 5%. None if no size is.
    pub fn fill(
        &self,
        case: &Case,
        budget_ms: f64,
        tried: &mut dyn FnMut(&Measurement),
    ) -> Result<Option<Measurement>> {
        /// With fewer agents, a tick's cost is only dispatch overhead.
        const LEAST: u64 = 10;
        let (mut best, mut fits, mut too_many) = (None, 0, case.most_agents(&self.gpu, &self.overrides) + 1);
        let mut agents = FEWEST.min(too_many - 1);
        loop {
            // If even the smallest population does not fit, report the error.
            let measured = if agents <= LEAST {
                Some(self.measure(case, agents)?)
            } else {
                self.measure_if_it_fits(case, agents)?
            };
            measured.iter().for_each(&mut *tried);
            let median = measured.as_ref().map_or(2.0 * budget_ms, |measured| measured.tick_ms.median);
            if median <= budget_ms {
                (fits, best) = (agents, measured);
            } else {
                too_many = agents;
            }
            if too_many <= LEAST.max(fits + 1) || 20 * (too_many - 1) <= 21 * fits {
                return Ok(best);
            }
            agents = next_try(agents as f64 * budget_ms / median, fits, too_many).max(LEAST.min(too_many - 1));
        }
    }
}

/// The next size to try. `guess` assumes that cost is linear in the population. It is kept clear of both bounds, so
/// that the search converges whatever the costs are.
fn next_try(guess: f64, fits: u64, too_many: u64) -> u64 {
    let gap = (too_many - fits) as f64;
    let (least, most) = (
        fits as f64 + (fits as f64 / 20.0).min(gap / 2.0),
        if fits == 0 { gap / 2.0 } else { too_many as f64 - gap / 4.0 },
    );
    (guess.clamp(least, most) as u64).clamp(fits + 1, too_many - 1)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

/// The wall time of each run of `work`, which waits for the GPU.
fn time(mut work: impl FnMut() -> Result<()>) -> Result<Times> {
    let once = |_| {
        let began = Instant::now();
        work().map(|()| milliseconds(began))
    };
    let times: Vec<f64> = (0..REPEATS * REPEAT_TICKS).map(once).collect::<Result<_>>()?;
    Ok(Times::of(&times, REPEAT_TICKS))
}
