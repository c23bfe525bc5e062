//! Runs each kernel once with no workgroups, since a software adapter compiles a kernel only at its first dispatch.
//!
//! The driver compiles on one thread for each device. So when compiling turns out slow, extra devices are opened to
//! share the work. Their results reach the main device through the driver's shader cache; without one they are wasted.
//! A device that is drawing frames leaves all of that work to the extra ones, since its queue stands still meanwhile.

use std::{
    cmp::Reverse,
    collections::HashMap,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use rayon::prelude::*;
use wgpu::BufferUsages;

use super::{Gpu, Kernel, Program};
use crate::{error::Result, progress::Progress};

/// A kernel that is in the driver's cache is ready sooner than this.
const SLOW: Duration = Duration::from_millis(200);
/// The most extra devices. One kernel takes a fifth of all the compile time, so more would not finish sooner.
const MOST_HELPERS: usize = 4;

/// A kernel, and what it was made from.
pub(crate) struct Cold<'a> {
    pub entry: &'a str,
    pub program: &'a Program,
    pub kernel: &'a Kernel,
}

/// A user who limits lavapipe's threads with `LP_NUM_THREADS` needs the cores, so that limit holds here too.
fn spare_cores() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let limit = std::env::var("LP_NUM_THREADS").ok().and_then(|threads| threads.parse().ok());
    cores.min(limit.unwrap_or(cores)).saturating_sub(1)
}

impl Gpu {
    pub fn warm_up(&self, mut kernels: Vec<Cold>, progress: &Progress) -> Result<()> {
        kernels.retain(|cold| !cold.program.is_warm(cold.entry).load(Ordering::Relaxed));
        let warming = progress.begin_part("finishing the shaders", kernels.len(), 50);
        // Largest first, so that no thread is left with a large kernel at the end.
        kernels.sort_by_key(|cold| Reverse(cold.program.source.len()));
        let taken = AtomicUsize::new(0);
        let take = || kernels.get(taken.fetch_add(1, Ordering::Relaxed)).filter(|_| progress.check().is_ok());
        let helped = Mutex::new(Vec::new());
        let help = || -> Result<()> {
            let Some(helper) = self.another()? else { return Ok(()) };
            std::iter::from_fn(take).try_for_each(|cold| {
                helped.lock().unwrap_or_else(PoisonError::into_inner).push(cold);
                helper.rehearse(cold.entry, &cold.program.source).map(|()| warming.advance(1))
            })
        };
        let can_be_helped = self.adapter.software && self.is_ours && !kernels.is_empty();
        if can_be_helped && self.shared.is_watched.load(Ordering::Relaxed) {
            thread::scope(|scope| (0..spare_cores().clamp(1, MOST_HELPERS)).for_each(|_| _ = scope.spawn(help)));
        }
        thread::scope(|scope| {
            let (ready, readiness) = mpsc::channel();
            let helpers = if can_be_helped { spare_cores().min(MOST_HELPERS) } else { 0 };
            scope.spawn(move || {
                if std::iter::repeat_with(|| readiness.recv_timeout(SLOW)).find_map(|waited| waited.err())
                    == Some(mpsc::RecvTimeoutError::Timeout)
                {
                    // A kernel that an extra device fails to compile is compiled below.
                    (0..helpers).for_each(|_| _ = scope.spawn(help));
                }
            });
            std::iter::from_fn(take).try_for_each(|cold| {
                cold.kernel.warm_up(self)?;
                warming.advance(1);
                _ = ready.send(());
                Ok(())
            })
        })?;
        progress.check()?;
        let helped = helped.into_inner().unwrap_or_else(PoisonError::into_inner);
        helped.iter().try_for_each(|cold| cold.kernel.warm_up(self))?;
        kernels.iter().for_each(|cold| cold.program.is_warm(cold.entry).store(true, Ordering::Relaxed));
        Ok(())
    }

    /// From now on, compiling keeps off this device's queue, if it has a window.
    pub fn keep_responsive(&self) {
        self.shared.is_watched.store(self.has_window, Ordering::Relaxed);
    }

    /// Like [`warm_up`](Self::warm_up), for kernels that are not bound to a run yet. Each is an entry point and its source.
    pub fn warm_up_sources(&self, sources: &[(&str, String)], progress: &Progress) -> Result<()> {
        let bind = |(entry, source): &(&str, String)| self.with_dummies(entry, source);
        let bound: Vec<_> = sources.par_iter().map(bind).collect::<Result<_>>()?;
        let cold = sources.iter().zip(&bound).map(|((entry, _), (program, kernel))| Cold { entry, program, kernel });
        self.warm_up(cold.collect(), progress)
    }

    /// Compiles a kernel down to machine code, with dummy buffers in place of a run's.
    pub fn rehearse(&self, entry: &str, source: &str) -> Result<()> {
        self.with_dummies(entry, source)?.1.warm_up(self)
    }

    fn with_dummies(&self, entry: &str, source: &str) -> Result<(Arc<Program>, Kernel)> {
        let program = Program::of(self, entry, source)?;
        let size = self.device.limits().max_uniform_buffer_binding_size;
        let buffer = |name| (name, self.buffer(name, size, BufferUsages::UNIFORM));
        let buffers: HashMap<_, _> = program.uses(entry).map(buffer).collect();
        let kernel = program.kernel(self, entry, 0, &|name| Some(buffers.get(name)?.as_entire_binding()))?;
        Ok((program, kernel))
    }
}
