//! Controls any agent. The scenario needs `embedded = true`, or an actor.

use std::ffi::c_char;

use crate::{
    MaddingSimulation, MaddingStatus,
    boundary::{Result, items, text},
    with,
};

/// Tells `count` agents to take an action. If one is not in the world or lacks the action, none gets the order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_order_agents(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
    action: *const c_char,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| Ok(simulation.order_agents(items(ids, count, "ids")?, text(action, "action")?)?))
    }
}

/// Sends `count` agents to a point, by their action that has `go = "pointer"`. A flat world ignores `z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_steer_agents(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
    x: f64,
    y: f64,
    z: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.steer_agents(items(ids, count, "ids")?, [x, y, z])?)) }
}

/// Takes the bodies of `count` agents over, where they stand. Their minds go on, and others avoid them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_take_over(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.take_over(items(ids, count, "ids")?)?)) }
}

/// Puts `count` agents at their points, and takes them over if they are not yet. `points` has an x, a y and a z for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_move_agents(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    points: *const f64,
    count: usize,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.move_agents(&Vec::from_iter(moves(ids, points, count)?))?)) }
}

pub(crate) unsafe fn moves(
    ids: *const u32,
    points: *const f64,
    count: usize,
) -> Result<impl Iterator<Item = (u32, [f64; 3])>> {
    let (ids, points) = unsafe { (items(ids, count, "ids")?, items(points.cast(), count, "points")?) };
    Ok(ids.iter().copied().zip(points.iter().copied()))
}

/// Lets `count` agents that were taken over walk by themselves again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_give_back(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.give_back(items(ids, count, "ids")?)?)) }
}
