//! Runs a tick one kernel at a time: to time each, or to leave the GPU free between them.

use std::time::Duration;

use super::Simulation;
use crate::{
    error::Result,
    gpu::{Timing, dispatch},
    passes,
};

/// The time of each kernel, over some ticks.
#[derive(Default)]
pub(crate) struct Profile {
    names: Vec<&'static str>,
    timings: Vec<Timing>,
}

impl Profile {
    /// Runs one more tick.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.names = simulation.kernel_names();
        let timings: Vec<Timing> = self.names.iter().map(|_| simulation.step_kernel()).collect::<Result<_>>()?;
        self.timings.extend(timings);
        Ok(())
    }

    /// Each kernel's mean time, and whether that is by the GPU's clock.
    pub fn means(&self) -> (Vec<(&'static str, Duration)>, bool) {
        let ((times, on_gpu), kernels) = (Timing::by_best_clock(&self.timings), self.names.len());
        let mean = |n| times.iter().skip(n).step_by(kernels).sum::<Duration>() / (times.len() / kernels).max(1) as u32;
        (self.names.iter().enumerate().map(|(n, &name)| (name, mean(n))).collect(), on_gpu)
    }
}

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

    pub(crate) fn drop_statistics(&mut self) {
        let mut names = self.kernel_names().into_iter();
        self.tick_kernels.retain(|_| names.next() != Some("observe"));
        self.sample_kernels.clear();
    }

    /// The names of the kernels that `step_kernel` runs, in order.
    pub(crate) fn kernel_names(&self) -> Vec<&'static str> {
        passes::tick(&self.plan).iter().map(|step| step.0).collect()
    }
}
