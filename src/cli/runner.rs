//! Runs a simulation in stretches, between which it shows progress, serves recorders and heeds Ctrl-C.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use super::{Exit, progress_bar};
use crate::{
    error::Result,
    report::Recorder,
    sim::{Profile, Simulation, Stretch},
    text::thousands,
};

/// A reading can cost a third of a tick, so the pause before the next is this many times its duration.
const READING_PAUSE: u32 = 100;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, or a request to terminate, only ends the present stretch. A second ends the process.
pub(super) fn catch_interruptions() {
    // If no handler can be set, the signals just end the process.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Exit::Interrupted as i32);
        }
    });
}

pub(super) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Default)]
pub(super) struct Runner {
    pub recorders: Vec<Box<dyn Recorder>>,
    /// The ticks that are run kernel by kernel, and their times.
    pub timed: Range<u32>,
    pub profile: Profile,
    /// What the progress bar says, if not how many agents there are.
    pub label: Option<String>,
}

impl Runner {
    /// Runs to the tick `end`. Returns false if it was interrupted first.
    pub fn run(&mut self, simulation: &mut Simulation, end: u32) -> Result<bool> {
        self.run_with(simulation, end, |_| Ok(end))
    }

    /// `visit` is called like `Recorder::catch_up`, and returns the next tick that it needs to see.
    pub fn run_with(
        &mut self,
        simulation: &mut Simulation,
        end: u32,
        mut visit: impl FnMut(&Simulation) -> Result<u32>,
    ) -> Result<bool> {
        let first = simulation.ticks();
        let bar = progress_bar(end - first, "");
        bar.set_message(
            self.label.clone().unwrap_or_else(|| format!("{} agents", thousands(simulation.scenario.agents()))),
        );
        // For tests of what a failure of the GPU leaves behind.
        let doom =
            std::env::var("MADDING_LOSE_DEVICE_AT_TICK").ok().and_then(|tick| tick.parse().ok()).unwrap_or(u32::MAX);
        let shortest_pause = Duration::from_secs_f64(Stretch::SECONDS);
        let (mut stretch, mut next_reading) = (Stretch::default(), Instant::now() + shortest_pause);
        loop {
            let now = simulation.ticks();
            let stops = [visit(simulation)?, self.timed.start, doom].into_iter().filter(|&tick| tick > now);
            let mut stop = stops.fold(end, u32::min);
            for recorder in &mut self.recorders {
                stop = stop.min(recorder.catch_up(simulation)?);
            }
            if now == end || is_interrupted() {
                return Ok(now == end);
            }
            // The last reading is all that is left of the run if the GPU fails.
            if Instant::now() > next_reading || now == doom {
                let began = Instant::now();
                simulation.take_reading()?;
                next_reading = Instant::now() + (READING_PAUSE * began.elapsed()).clamp(shortest_pause, LONGEST_PAUSE);
            }
            if now == doom {
                simulation.gpu.device.destroy();
            }
            if self.timed.contains(&now) {
                self.profile.step(simulation)?;
            } else {
                stretch.run(simulation, stop)?;
            }
            bar.set_position((simulation.ticks() - first).into());
        }
    }
}
