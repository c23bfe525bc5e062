//! The C interface of madding. `include/madding.h` is generated from it, and `docs/embedding.md` is its manual.
//!
//! Every function asks the same of its caller: a pointer is null or points to what its type and its count say, a string
//! ends in a zero, and a simulation or a crowd is used by one thread at a time.
#![allow(clippy::missing_safety_doc)]

mod boundary;
mod control;
mod copies;
mod crowd;
mod edits;
mod events;
mod handles;
mod kept;
mod minds;
mod names;
mod source;
mod world;

use std::ffi::c_char;

pub use boundary::MaddingStatus;
use boundary::{Result, guard, optional_text, required, text};
pub use copies::MADDING_BLENDSHAPES;
use handles::Handles;
use kept::keep;
use madding::{Device, Overrides, Simulation, Snapshot};
use source::MaddingSource;

/// A scenario running on a GPU.
pub struct MaddingSimulation;

static SIMULATIONS: Handles<MaddingSimulation, Simulation> = Handles::new("simulation");

unsafe fn with(simulation: *mut MaddingSimulation, call: impl FnOnce(&mut Simulation) -> Result<()>) -> MaddingStatus {
    guard(|| call(unsafe { SIMULATIONS.get(simulation) }?))
}

/// Writes a value that the caller has given one place for.
unsafe fn give<T>(out: *mut T, value: impl FnOnce() -> Result<T>) -> Result<()> {
    required((!out.is_null()).then_some(()), "out")?;
    value().map(|value| unsafe { out.write(value) })
}

unsafe fn begin(out: *mut *mut MaddingSimulation, start: impl FnOnce() -> Result<Simulation>) -> MaddingStatus {
    guard(|| unsafe {
        give(out, || Ok(std::ptr::null_mut()))?;
        give(out, || Ok(SIMULATIONS.insert(start()?)))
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
    let (snapshot, files) = (std::ptr::null(), std::ptr::null());
    let source = MaddingSource {
        scenario,
        snapshot,
        snapshot_size: 0,
        settings,
        setting_count,
        files,
        file_count: 0,
        adapter,
        agents,
    };
    unsafe { madding_open(&source, out) }
}

/// Like `madding_create`, but the scenario's files, or a snapshot, can come from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_open(source: *const MaddingSource, out: *mut *mut MaddingSimulation) -> MaddingStatus {
    unsafe { begin(out, || Ok(required(source.as_ref(), "source")?.starter()?()?)) }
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

#[repr(C)]
pub struct MaddingBytes {
    pub items: *const u8,
    pub count: usize,
}

/// The contents of the file that `madding_save` writes. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_snapshot(simulation: *mut MaddingSimulation, out: *mut MaddingBytes) -> MaddingStatus {
    let convert = |bytes: Vec<u8>| MaddingBytes { count: bytes.len(), items: keep(|kept| kept.items(bytes)) };
    unsafe { with(simulation, |simulation| give(out, || Ok(convert(simulation.snapshot()?.to_bytes())))) }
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

/// Frees it. Null, or a simulation that is gone, is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_destroy(simulation: *mut MaddingSimulation) {
    guard(|| {
        unsafe { SIMULATIONS.destroy(simulation) };
        Ok(())
    });
}
