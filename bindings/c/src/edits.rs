//! Changes between ticks.

use std::ffi::c_char;

use crate::{
    MaddingSimulation, MaddingStatus,
    boundary::{Room, items, text},
    with,
};

/// Lets the event of this name happen now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_inject(simulation: *mut MaddingSimulation, event: *const c_char) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.inject(text(event, "event")?)?)) }
}

/// The same, to those within `radius` metres of a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_inject_at(
    simulation: *mut MaddingSimulation,
    event: *const c_char,
    x: f64,
    y: f64,
    radius: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.inject_at(text(event, "event")?, [x, y], radius)?)) }
}

/// Sends an actor to a point, by its action that has `go = "pointer"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_steer(
    simulation: *mut MaddingSimulation,
    actor: *const c_char,
    x: f64,
    y: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.steer(text(actor, "actor")?, [x, y])?)) }
}

/// Tells an actor to take one of its actions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_order(
    simulation: *mut MaddingSimulation,
    actor: *const c_char,
    action: *const c_char,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.order(text(actor, "actor")?, text(action, "action")?)?)) }
}

/// Brings `count` of a group into the world: its spares, and then those who have left.
///
/// `points` has an x and a y for each. Their ids are written to `ids`, which has room for `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_agents(
    simulation: *mut MaddingSimulation,
    group: *const c_char,
    points: *const f64,
    count: usize,
    ids: *mut u32,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let (points, room) =
                (items(points.cast::<[f64; 2]>(), count, "points")?, Room::new(ids, count, count, "ids")?);
            room.fill(&simulation.add_agents(text(group, "group")?, points)?);
            Ok(())
        })
    }
}

/// Takes agents out of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_remove_agents(
    simulation: *mut MaddingSimulation,
    ids: *const u32,
    count: usize,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.remove_agents(items(ids, count, "ids")?)?)) }
}

/// Gives each of `count` agents a new value of a variable, an axis of the mood, an emotion or a trait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_set(
    simulation: *mut MaddingSimulation,
    column: *const c_char,
    ids: *const u32,
    values: *const f64,
    count: usize,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let (ids, values) = (items(ids, count, "ids")?, items(values, count, "values")?);
            Ok(simulation.set(text(column, "column")?, ids.iter().copied().zip(values.iter().copied()))?)
        })
    }
}

/// Gives one of the scenario's parameters a new value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_set_parameter(
    simulation: *mut MaddingSimulation,
    name: *const c_char,
    value: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.set_parameter(text(name, "name")?, value)?)) }
}
