//! Times kernels.

use std::{
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use super::{Gpu, Kernel};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timing {
    /// Wall time, which includes the cost of a submission, or a share of that.
    pub wall: Duration,
    /// By the GPU's timestamps, if it gives any.
    pub gpu: Option<Duration>,
}

impl Gpu {
    /// Runs kernels one after another, and waits for them.
    pub fn time(&self, kernels: &[Kernel]) -> Result<Timing> {
        self.time_together(&[kernels]).map(|timings| timings[0])
    }

    /// Runs several lists of kernels, and times each. They go in one submission once the timestamps are known to work:
    /// with a wait after each, a GPU would start each of them cold.
    pub fn time_each(&self, lists: &[&[Kernel]]) -> Result<Vec<Timing>> {
        if self.shared.has_clock.load(Ordering::Relaxed) {
            return self.time_together(lists);
        }
        lists.iter().map(|kernels| self.time(kernels)).collect()
    }

    /// Each list is a pass of its own, since some GPUs have timestamps only between passes.
    fn time_together(&self, lists: &[&[Kernel]]) -> Result<Vec<Timing>> {
        let (began, count) = (Instant::now(), 2 * lists.len() as u32);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let has_stamps = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let stamps = has_stamps.then(|| self.device.create_query_set(&descriptor));
        let resolved = self.buffer("timestamps", 8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE);
        let read: Vec<[u64; 2]> = self.fetch(resolved.size(), |encoder, staging| {
            for (n, kernels) in (0..).zip(lists) {
                let timestamp_writes = stamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(2 * n),
                    end_of_pass_write_index: Some(2 * n + 1),
                });
                let mut pass =
                    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
                kernels.iter().for_each(|kernel| kernel.dispatch(&mut pass));
            }
            stamps.iter().for_each(|stamps| encoder.resolve_query_set(stamps, 0..count, &resolved, 0));
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, resolved.size());
        })?;
        let times = Vec::from_iter(read.into_iter().map(|pair| between(pair, self.queue.get_timestamp_period())));
        let (wall, total) = (began.elapsed(), times.iter().flatten().sum::<Duration>());
        self.shared.has_clock.store(!total.is_zero() && !times.contains(&None), Ordering::Relaxed);
        let share = |time: Option<Duration>| match time {
            Some(time) if !total.is_zero() => wall.mul_f64(time.div_duration_f64(total)),
            _ => wall / lists.len() as u32,
        };
        Ok(times.into_iter().map(|gpu| Timing { wall: share(gpu), gpu }).collect())
    }
}

/// Some drivers offer timestamps and then give zeros.
fn between([start, end]: [u64; 2], nanoseconds_each: f32) -> Option<Duration> {
    let steps = end.checked_sub(start).filter(|_| start > 0 && nanoseconds_each > 0.0)?;
    Some(Duration::from_nanos((steps as f64 * f64::from(nanoseconds_each)) as u64))
}

impl Timing {
    /// The timing of a kernel that was not run.
    pub const NONE: Self = Self { wall: Duration::ZERO, gpu: Some(Duration::ZERO) };

    /// The GPU's times if all the timings have them, or else the wall times; and whether they are the GPU's.
    pub fn by_best_clock(timings: &[Self]) -> (Vec<Duration>, bool) {
        let on_gpu: Option<Vec<Duration>> = timings.iter().map(|timing| timing.gpu).collect();
        match on_gpu.filter(|times| times.iter().any(|time| !time.is_zero())) {
            Some(times) => (times, true),
            None => (timings.iter().map(|timing| timing.wall).collect(), false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_or_zero_timestamps_give_wall_time_and_say_so() {
        let wall = Duration::from_millis(3);
        let times =
            |stamps: [[u64; 2]; 2]| Timing::by_best_clock(&stamps.map(|pair| Timing { wall, gpu: between(pair, 2.0) }));
        for stamps in [[[0, 0], [0, 0]], [[5, 5], [5, 5]], [[9, 5], [9, 12]]] {
            assert_eq!(times(stamps), (vec![wall; 2], false));
        }
        assert_eq!(times([[10, 30], [30, 35]]), ([40, 10].map(Duration::from_nanos).to_vec(), true));
    }
}
