//! The C interface of madding. `include/madding.h` is generated from it, and `docs/embedding.md` is its manual.
//!
//! Every function asks the same of its caller: a pointer is null or points to what its type and its count say, a string
//! ends in a zero, and a simulation is used by one thread at a time and not after it is destroyed.
#![allow(clippy::missing_safety_doc)]

mod boundary;
mod copies;
mod edits;

use std::ffi::c_char;

pub use boundary::MaddingStatus;
use boundary::{Failure, Result, guard, items, optional_text, required, text};
pub use copies::MADDING_BLENDSHAPES;
use madding::{Device, Overrides, Simulation, Snapshot, unstable::bindings::load};

/// A scenario running on a GPU.
pub struct MaddingSimulation(Simulation);

unsafe fn with(simulation: *mut MaddingSimulation, call: impl FnOnce(&mut Simulation) -> Result<()>) -> MaddingStatus {
    guard(|| call(&mut required(unsafe { simulation.as_mut() }, "simulation")?.0))
}

/// Writes a value that the caller has given one place for.
unsafe fn give<T>(out: *mut T, value: impl FnOnce() -> Result<T>) -> Result<()> {
    required((!out.is_null()).then_some(()), "out")?;
    value().map(|value| unsafe { out.write(value) })
}

unsafe fn begin(out: *mut *mut MaddingSimulation, start: impl FnOnce() -> Result<Simulation>) -> MaddingStatus {
    guard(|| unsafe {
        give(out, || Ok(std::ptr::null_mut()))?;
        give(out, || Ok(Box::into_raw(Box::new(MaddingSimulation(start()?)))))
    })
}

/// Starts a scenario: a built-in name, a path, or its text if that has several lines. On failure `*out` is null.
///
/// `agents` scales it, unless that is 0. Each setting is as for `--set`, such as "seed=7". `adapter` is part of a GPU's
/// name, or null for the best.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_create(
    scenario: *const c_char,
    agents: u32,
    settings: *const *const c_char,
    setting_count: usize,
    adapter: *const c_char,
    out: *mut *mut MaddingSimulation,
) -> MaddingStatus {
    let start = || unsafe {
        let mut overrides = if agents == 0 { Overrides::new() } else { Overrides::new().agents(agents.into()) };
        for &setting in items(settings, setting_count, "settings")? {
            let setting = text(setting, "a setting")?;
            let unfit = || Failure(MaddingStatus::BadInput, format!("`{setting}` is not KEY=VALUE"));
            let (key, value) = setting.split_once('=').ok_or_else(unfit)?;
            overrides = overrides.set(key, value);
        }
        let scenario = load(text(scenario, "scenario")?, &overrides)?;
        Ok(Simulation::on(&Device::open(optional_text(adapter, "adapter")?)?, &scenario)?)
    };
    unsafe { begin(out, start) }
}

/// Goes on from a snapshot. On failure `*out` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_load(
    path: *const c_char,
    adapter: *const c_char,
    out: *mut *mut MaddingSimulation,
) -> MaddingStatus {
    let start = || unsafe {
        let snapshot = Snapshot::load(text(path, "path")?)?;
        Ok(Simulation::resume_on(&Device::open(optional_text(adapter, "adapter")?)?, &snapshot, &Overrides::new())?)
    };
    unsafe { begin(out, start) }
}

/// Writes a snapshot, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_save(simulation: *mut MaddingSimulation, path: *const c_char) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let path = text(path, "path")?;
            Ok(simulation.snapshot()?.save(path)?)
        })
    }
}

/// Runs so many ticks, and waits for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_step(simulation: *mut MaddingSimulation, ticks: u32) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.step(ticks)?)) }
}

/// Like `madding_step`, but it leaves the GPU to it. The next call that copies anything out waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_submit(simulation: *mut MaddingSimulation, ticks: u32) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.submit(ticks)?)) }
}

/// How many agents there are, with those that have left or are spare. It never changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_agent_count(simulation: *mut MaddingSimulation, out: *mut u32) -> MaddingStatus {
    unsafe { with(simulation, |simulation| give(out, || Ok(simulation.scenario().agents() as u32))) }
}

/// The length of a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_tick_seconds(simulation: *mut MaddingSimulation, out: *mut f64) -> MaddingStatus {
    unsafe { with(simulation, |simulation| give(out, || Ok(simulation.scenario().tick_seconds()))) }
}

/// The `state_hash` of `summary.json`. It reads all state back, so it is not for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_state_hash(simulation: *mut MaddingSimulation, out: *mut u64) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            give(out, || Ok(u64::from_str_radix(&simulation.summary()?.state_hash, 16).expect("it is hexadecimal")))
        })
    }
}

/// Frees it. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_destroy(simulation: *mut MaddingSimulation) {
    guard(|| {
        drop((!simulation.is_null()).then(|| unsafe { Box::from_raw(simulation) }));
        Ok(())
    });
}
