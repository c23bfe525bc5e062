//! Runs each kernel once with no workgroups, since a software adapter compiles a kernel only at its first dispatch.
//!
//! It compiles on one thread for each device. So when compiling turns out slow, other devices are opened to share it.
//! What they compile reaches the first through the driver's own cache. Without such a cache they only waste their time.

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
/// One kernel is a fifth of all the compiling, so more would not end it sooner.
const MOST_HELPERS: usize = 4;

/// A kernel, and what it was made from.
pub(crate) struct Cold<'a> {
    pub entry: &'a str,
    pub program: &'a Program,
    pub kernel: &'a Kernel,
}

/// Whoever limits lavapipe's own threads has other work for the cores, so that limit holds here too.
fn spare_cores() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let limit = std::env::var("LP_NUM_THREADS").ok().and_then(|threads| threads.parse().ok());
    cores.min(limit.unwrap_or(cores)).saturating_sub(1)
}

impl Gpu {
    pub fn warm_up(&self, mut kernels: Vec<Cold>, progress: &Progress) -> Result<()> {
        let warming = progress.begin("finishing the shaders", kernels.len());
        // The largest first, so that nobody is left with one at the end.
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
                    // What a helper fails to compile is compiled below.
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

    /// Compiles a kernel to the end, with empty buffers in place of a run's.
    pub fn rehearse(&self, entry: &str, source: &str) -> Result<()> {
        let program = Program::of(self, entry, source)?;
        let size = self.device.limits().max_uniform_buffer_binding_size;
        let buffer = |name| (name, self.buffer(name, size, BufferUsages::UNIFORM));
        let buffers: HashMap<_, _> = program.uses(entry).map(buffer).collect();
        program.kernel(self, entry, 0, &|name| Some(buffers.get(name)?.as_entire_binding()))?.warm_up(self)
    }
}
