//! Finds out whether a second run would fit, before any of it is built. Running out of memory halfway would end the
//! device, or the whole process.

use crate::{
    error::{Error, Result},
    gpu::Gpu,
    sim::Simulation,
    text::bytes,
    viewer::past,
};

/// Room for a run's pictures.
const PICTURES: u64 = 128 << 20;

pub(super) fn check_room_for_fork(simulation: &Simulation) -> Result<()> {
    let (gpu, state) = (&simulation.gpu, simulation.state.bytes());
    let on_gpu = state + PICTURES + past::BUDGET.min(past::MOST * simulation.mark_bytes());
    // The state passes through the host's memory, packed and unpacked. Only a card has memory of its own.
    let on_host = 2 * state + if gpu.kind == wgpu::DeviceType::DiscreteGpu { 0 } else { on_gpu };
    check_room(gpu, on_gpu, on_host)
}

/// A twin has only the agents' state. One of a small run is not worth the trial.
pub(super) fn has_room_for_twin(simulation: &Simulation) -> bool {
    let (gpu, state) = (&simulation.gpu, simulation.state.bytes());
    let on_host = if gpu.kind == wgpu::DeviceType::DiscreteGpu { 0 } else { state };
    // The buffers of a twin that has just been dropped are freed only once the GPU has done with them.
    state < PICTURES || gpu.wait_until_idle().and_then(|()| check_room(gpu, state, on_host)).is_ok()
}

fn check_room(gpu: &Gpu, on_gpu: u64, on_host: u64) -> Result<()> {
    let message = match free_on_host().filter(|&free| free < on_host) {
        Some(free) => format!("a second run needs {} of memory, and {} is free", bytes(on_host), bytes(free)),
        None if can_allocate(gpu, on_gpu) => return Ok(()),
        None => {
            format!("a second run needs {} of memory, which {} does not have free", bytes(on_gpu), gpu.adapter.name)
        }
    };
    Err(Error::input(message)
        .help("use fewer agents, or save a snapshot and compare two runs of `madding run --resume`"))
}

/// The least that the machine, the container and `ulimit -v` leave. Linux grants more memory than that, and ends the
/// process that then uses it. None on other systems.
fn free_on_host() -> Option<u64> {
    let number_after = |path: &str, label: &str| -> Option<u64> {
        let text = std::fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    };
    let left = |limit: Option<u64>, used: Option<u64>| Some(limit?.saturating_sub(used?));
    let kibibytes = |path, label| number_after(path, label).map(|number| number << 10);
    let machine = kibibytes("/proc/meminfo", "MemAvailable:");
    let container =
        left(number_after("/sys/fs/cgroup/memory.max", ""), number_after("/sys/fs/cgroup/memory.stat", "anon "));
    let process =
        left(number_after("/proc/self/limits", "Max address space"), kibibytes("/proc/self/status", "VmSize:"));
    [machine, container, process].into_iter().flatten().min()
}

/// Tries it, and gives the memory back.
fn can_allocate(gpu: &Gpu, bytes: u64) -> bool {
    let size = gpu.buffer_limit().min(64 << 20);
    let mut held = Vec::new();
    let fits = (0..bytes.div_ceil(size)).all(|_| {
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        held.push(gpu.buffer("trial", size, wgpu::BufferUsages::empty()));
        pollster::block_on(scope.pop()).is_none()
    });
    drop(held);
    fits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_run_that_does_not_fit_is_refused_and_the_device_lives_on() {
        let gpu = Gpu::open(None, None).unwrap();
        let error = check_room(&gpu, 1 << 20, 1 << 50).unwrap_err();
        assert!(error.message.contains("needs 1.00 PiB") && error.help.is_some(), "{error}");
        check_room(&gpu, 1 << 20, 1 << 20).and(gpu.check()).unwrap();
    }
}
