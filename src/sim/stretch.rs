//! Cuts a long run into stretches, between which its caller can show progress or be interrupted.

use std::time::Instant;

use super::Simulation;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct Stretch {
    /// An estimate of how many ticks fit into one stretch.
    ticks: u32,
}

impl Stretch {
    /// A stretch's target length in wall time. Shorter ones cost more, since the GPU idles at each stop.
    pub const SECONDS: f64 = 0.25;

    /// Runs one stretch, which ends at the tick `stop` at the latest.
    pub fn run(&mut self, simulation: &mut Simulation, stop: u32) -> Result<()> {
        let (began, most) = (Instant::now(), self.ticks.max(1));
        let ticks = most.min(stop - simulation.ticks());
        simulation.step(ticks)?;
        self.ticks =
            ((Self::SECONDS * f64::from(ticks) / began.elapsed().as_secs_f64()) as u32).min(most.saturating_mul(4));
        Ok(())
    }
}
