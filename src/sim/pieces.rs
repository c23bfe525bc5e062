//! Runs a tick one kernel at a time: to time each, or to leave the GPU free between them.

use super::Simulation;
use crate::{
    error::Result,
    gpu::{Timing, dispatch},
    passes,
};

impl Simulation {
    /// Whether a tick is part of the way through. Until it is done, nothing may be asked of the simulation but
    /// `step_kernel`.
    pub(crate) fn is_mid_tick(&self) -> bool {
        self.kernels_run > 0
    }

    /// Runs the tick's next kernel, and waits for it.
    pub(crate) fn step_kernel(&mut self) -> Result<Timing> {
        let next = self.kernels_run;
        self.kernels_run = (next + 1) % self.tick_kernels.len();
        let sampled = !self.is_mid_tick() && self.count_ticks(1)?;
        let timing = self.gpu.time(&self.tick_kernels[next])?;
        if sampled {
            self.gpu.wait(self.gpu.submit(|encoder| dispatch(encoder, &self.sample_kernels)))?;
        }
        Ok(timing)
    }

    /// The names of the kernels that `step_kernel` runs, in order.
    pub(crate) fn kernel_names(&self) -> Vec<&'static str> {
        passes::tick(&self.plan).iter().map(|step| step.0).collect()
    }
}
