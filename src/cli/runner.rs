//! Runs a simulation in stretches, between which it shows progress, serves recorders and heeds Ctrl-C.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use indicatif::ProgressBar;

use super::{Exit, console::note, progress_bar};
use crate::{
    error::{Error, ErrorKind, Result},
    report::Recorder,
    sim::{Profile, Simulation, Stretch},
    text::{printable, thousands},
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
    /// Each with the name of what it writes.
    pub recorders: Vec<(&'static str, Box<dyn Recorder>)>,
    /// The errors of the recorders that could not write, and which the run has gone on without.
    pub losses: Vec<Error>,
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
            self.label
                .as_deref()
                .map_or_else(|| format!("{} agents", thousands(simulation.scenario.agents())), printable),
        );
        // For tests of what a failure of the GPU leaves behind.
        let doom =
            std::env::var("MADDING_LOSE_DEVICE_AT_TICK").ok().and_then(|tick| tick.parse().ok()).unwrap_or(u32::MAX);
        let shortest_pause = Duration::from_secs_f64(Stretch::SECONDS);
        let (mut stretch, mut next_reading) = (Stretch::default(), Instant::now() + shortest_pause);
        loop {
            let now = simulation.ticks();
            let stops = [visit(simulation)?, self.timed.start, doom].into_iter().filter(|&tick| tick > now);
            let stop = stops.fold(end, u32::min).min(self.record(simulation, &bar)?);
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

    /// Serves the recorders, and returns the next tick that any of them needs to see.
    fn record(&mut self, simulation: &mut Simulation, bar: &ProgressBar) -> Result<u32> {
        let mut next = u32::MAX;
        for n in (0..self.recorders.len()).rev() {
            match self.recorders[n].1.catch_up(simulation) {
                Ok(tick) => next = next.min(tick),
                Err(error) if error.kind() == ErrorKind::Gpu => return Err(error),
                // Dropping the recorder removes its unfinished file, which makes room for the others.
                Err(error) => {
                    let (name, _) = self.recorders.remove(n);
                    bar.suspend(|| note(&format!("the run goes on without {name}: {}", error.message)));
                    self.losses.push(error);
                }
            }
        }
        Ok(next)
    }
}
