//! Runs a tick in pieces: to time each kernel, or one kernel at a time so that the GPU is free between them.

use std::time::Duration;

use super::Simulation;
use crate::{error::Result, gpu::Timing};

/// The name under which a profile lists the once-a-second statistics kernels.
pub(crate) const SAMPLE: &str = "sample";

/// The time of each kernel, over some ticks.
#[derive(Default)]
pub(crate) struct Profile {
    names: Vec<&'static str>,
    timings: Vec<Timing>,
}

impl Profile {
    /// Runs one more tick.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        let (timings, sample) = simulation.step_timed()?;
        self.names = [simulation.kernel_names(), vec![SAMPLE]].concat();
        self.timings.extend(timings);
        self.timings.push(sample);
        Ok(())
    }

    /// Each kernel's mean time a tick, and whether that is by the GPU's clock.
    pub fn means(&self) -> (Vec<(&'static str, Duration)>, bool) {
        let ((times, on_gpu), kernels) = (Timing::by_best_clock(&self.timings), self.names.len());
        let mean = |n| times.iter().skip(n).step_by(kernels).sum::<Duration>() / (times.len() / kernels) as u32;
        let means = self.names.iter().enumerate().map(|(n, &name)| (name, mean(n)));
        // Leave out kernels that did not run: some run too seldom to appear in a short profile.
        let has_run = |n: usize| self.timings.iter().skip(n).step_by(kernels).any(|timing| *timing != Timing::NONE);
        (means.enumerate().filter_map(|(n, mean)| has_run(n).then_some(mean)).collect(), on_gpu)
    }
}

impl Simulation {
    /// Whether a tick is partly run. Until it is done, `step_kernel` is the only call allowed on the simulation.
    pub(crate) fn is_mid_tick(&self) -> bool {
        self.kernels_run > 0
    }

    /// Runs the tick's next kernel, and waits for it.
    pub(crate) fn step_kernel(&mut self) -> Result<Timing> {
        let next = self.kernels_run;
        self.kernels_run = (next + 1) % self.tick_kernels.len();
        if !self.schedule.tick[next].each.is_due(self.ticks + 1, &self.scenario) {
            return Ok(Timing::NONE);
        }
        let sampled = !self.is_mid_tick() && self.count_ticks(1)?;
        let timing = self.gpu.time(&self.tick_kernels[next..=next])?;
        if sampled {
            self.gpu.time(&self.sample_kernels)?;
        }
        if !self.is_mid_tick() {
            self.follow_events_if_due()?;
        }
        Ok(timing)
    }

    /// Runs a whole tick, and gives the time of each kernel and that of the sample after them.
    pub(crate) fn step_timed(&mut self) -> Result<(Vec<Timing>, Timing)> {
        let sampled = self.count_ticks(1)?;
        let is_due = self.schedule.tick.iter().map(|step| step.each.is_due(self.ticks, &self.scenario));
        let mut lists = Vec::from_iter(self.tick_kernels.chunks(1).zip(is_due).map(|it| it.1.then_some(it.0)));
        lists.push(sampled.then_some(&self.sample_kernels[..]));
        let mut timed = self.gpu.time_each(&Vec::from_iter(lists.iter().flatten().copied()))?.into_iter();
        let mut timings =
            Vec::from_iter(lists.iter().map(|list| list.and_then(|_| timed.next()).unwrap_or(Timing::NONE)));
        let sample = timings.pop().unwrap_or(Timing::NONE);
        self.follow_events_if_due().map(|()| (timings, sample))
    }

    pub(crate) fn drop_statistics(&mut self) {
        let mut names = self.kernel_names().into_iter();
        self.tick_kernels.retain(|_| !matches!(names.next(), Some("observe" | "accumulate")));
        self.schedule.tick.retain(|step| !matches!(step.entry, "observe" | "accumulate"));
        self.sample_kernels.clear();
    }

    /// The names of the kernels that `step_kernel` runs, in order.
    pub(crate) fn kernel_names(&self) -> Vec<&'static str> {
        self.schedule.tick.iter().map(|step| step.entry).collect()
    }
}
