//! Runs each kernel once with no workgroups, since a software adapter compiles a kernel only at its first dispatch.
//!
//! The driver compiles on one thread for each device. So when compiling turns out slow, extra devices are opened to
//! share the work. Their results reach the main device through the driver's shader cache; without one they are wasted.

use std::{
    cmp::Reverse,
    collections::HashMap,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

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
        let warming = progress.begin("finishing the shaders", kernels.len());
        // Largest first, so that no thread is left with a large kernel at the end.
        kernels.sort_by_key(|cold| Reverse(cold.program.source.len()));
        let taken = AtomicUsize::new(0);
        let take = || kernels.get(taken.fetch_add(1, Ordering::Relaxed));
        let helped = Mutex::new(Vec::new());
        let help = || -> Result<()> {
            let Some(helper) = self.another()? else { return Ok(()) };
            std::iter::from_fn(take).try_for_each(|cold| {
                helped.lock().unwrap_or_else(PoisonError::into_inner).push(cold);
                helper.rehearse(cold.entry, &cold.program.source).map(|()| warming.advance(1))
            })
        };
        thread::scope(|scope| {
            let (ready, readiness) = mpsc::channel();
            let helpers = if self.adapter.software && self.is_ours { spare_cores().min(MOST_HELPERS) } else { 0 };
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
        let helped = helped.into_inner().unwrap_or_else(PoisonError::into_inner);
        helped.iter().try_for_each(|cold| cold.kernel.warm_up(self))
    }

    /// Compiles a kernel down to machine code, with dummy buffers in place of a run's.
    pub fn rehearse(&self, entry: &str, source: &str) -> Result<()> {
        let program = Program::of(self, entry, source)?;
        let size = self.device.limits().max_uniform_buffer_binding_size;
        let buffer = |name| (name, self.buffer(name, size, BufferUsages::UNIFORM));
        let buffers: HashMap<_, _> = program.uses(entry).map(buffer).collect();
        program.kernel(self, entry, 0, &|name| Some(buffers.get(name)?.as_entire_binding()))?.warm_up(self)
    }
}
