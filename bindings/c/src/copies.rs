//! Copies columns out. Each call is for the `count` agents in `ids`, or for the first `count` if `ids` is null.

use std::{
    ffi::{CString, c_char},
    sync::LazyLock,
};

use madding::{Simulation, unstable::bindings::blendshapes};

use crate::{
    MaddingSimulation, MaddingStatus,
    boundary::{Result, Room, items, text},
    with,
};

/// How many blend weights a face has.
pub const MADDING_BLENDSHAPES: u32 = 52;

unsafe fn copy(
    simulation: &Simulation,
    columns: &[&str],
    ids: *const u32,
    count: usize,
    out: *mut f32,
    capacity: usize,
) -> Result<()> {
    let room = Room::new(out, capacity, count.saturating_mul(columns.len()), "out")?;
    let all = simulation.scenario().agents() as usize;
    let pending = match ids.is_null() {
        true if count == all => simulation.read(columns),
        // One too many is enough to be refused.
        true => simulation.read_of(&Vec::from_iter(0..count.min(all + 1) as u32), columns),
        false => simulation.read_of(unsafe { items(ids, count, "ids") }?, columns),
    };
    unsafe { room.fill(pending?.wait()?.values()) };
    Ok(())
}

/// Writes x, y and `present` (1 or 0) for each of the `count` agents in `ids`; or if that is null, for the first `count`.
///
/// `capacity` is how many floats `out` has room for. One who has yet to come has NaN for x and y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_copy_positions(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
    out: *mut f32,
    capacity: usize,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| copy(simulation, &["x", "y", "present"], ids, count, out, capacity)) }
}

/// Like `madding_copy_positions`: pleasantness, energy and dominance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_copy_moods(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
    out: *mut f32,
    capacity: usize,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            copy(simulation, &["pleasantness", "energy", "dominance"], ids, count, out, capacity)
        })
    }
}

/// Like `madding_copy_positions`: ARKit's blend weights, in the order of `madding_blendshape_name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_copy_blend_weights(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
    out: *mut f32,
    capacity: usize,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let names = Vec::from_iter(blendshapes().map(|name| format!("face.{name}")));
            copy(simulation, &Vec::from_iter(names.iter().map(String::as_str)), ids, count, out, capacity)
        })
    }
}

/// Like `madding_copy_positions`: any columns, such as "vx", "action", "fear" or a variable. What an agent lacks is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_copy_columns(
    simulation: *mut MaddingSimulation,
    columns: *const *const c_char,
    column_count: usize,
    ids: *const u32,
    count: usize,
    out: *mut f32,
    capacity: usize,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let names = items(columns, column_count, "columns")?.iter().map(|&name| text(name, "a column"));
            copy(simulation, &names.collect::<Result<Vec<_>>>()?, ids, count, out, capacity)
        })
    }
}

/// Such as "jawOpen". It is null from `MADDING_BLENDSHAPES` on, and else lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn madding_blendshape_name(number: u32) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| blendshapes().flat_map(CString::new).collect());
    NAMES.get(number as usize).map_or(std::ptr::null(), |name| name.as_ptr())
}
