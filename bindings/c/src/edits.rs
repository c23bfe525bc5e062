//! Changes between ticks.

use std::ffi::c_char;

use madding::Simulation;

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
    unsafe { add_agents(simulation, group, points, count, ids, Simulation::add_agents) }
}

/// `add` is the library's call for points of this type.
unsafe fn add_agents<Point>(
    simulation: *mut MaddingSimulation,
    group: *const c_char,
    points: *const f64,
    count: usize,
    ids: *mut u32,
    add: impl FnOnce(&mut Simulation, &str, &[Point]) -> Result<Vec<u32>, madding::Error>,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let (points, room) =
                (items(points.cast::<Point>(), count, "points")?, Room::new(ids, count, count, "ids")?);
            room.fill(&add(simulation, text(group, "group")?, points)?);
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

/// Puts up an obstacle, in a scenario that has `world.editable = true`, and writes its id to `id`.
///
/// `corners` has an x and a y for each of the polygon's `count` corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_obstacle(
    simulation: *mut MaddingSimulation,
    corners: *const f64,
    count: usize,
    id: *mut u32,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let (corners, room) = (items(corners.cast::<[f64; 2]>(), count, "corners")?, Room::new(id, 1, 1, "id")?);
            room.fill(&[simulation.add_obstacle(corners)?]);
            Ok(())
        })
    }
}

/// Takes down an obstacle that `madding_add_obstacle` put up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_remove_obstacle(simulation: *mut MaddingSimulation, id: u32) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.remove_obstacle(id)?)) }
}

/// Adds a spot to a place that has `spare`, and writes its id within the place to `id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_spot(
    simulation: *mut MaddingSimulation,
    place: *const c_char,
    x: f64,
    y: f64,
    id: *mut u32,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let room = Room::new(id, 1, 1, "id")?;
            room.fill(&[simulation.add_spot(text(place, "place")?, [x, y])?]);
            Ok(())
        })
    }
}

/// Removes a spot from a place that has `spare`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_remove_spot(
    simulation: *mut MaddingSimulation,
    place: *const c_char,
    id: u32,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.remove_spot(text(place, "place")?, id)?)) }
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

/// Like `madding_inject_at`, on the surface that is nearest to the height `z`. It does not reach other floors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_inject_at_3d(
    simulation: *mut MaddingSimulation,
    event: *const c_char,
    x: f64,
    y: f64,
    z: f64,
    radius: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.inject_at_3d(text(event, "event")?, [x, y, z], radius)?)) }
}

/// Like `madding_steer`, to the surface that is nearest to the height `z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_steer_3d(
    simulation: *mut MaddingSimulation,
    actor: *const c_char,
    x: f64,
    y: f64,
    z: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.steer_3d(text(actor, "actor")?, [x, y, z])?)) }
}

/// Like `madding_add_agents`, but `points` has an x, a y and a z for each, which picks the nearest surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_agents_3d(
    simulation: *mut MaddingSimulation,
    group: *const c_char,
    points: *const f64,
    count: usize,
    ids: *mut u32,
) -> MaddingStatus {
    unsafe { add_agents(simulation, group, points, count, ids, Simulation::add_agents_3d) }
}

/// Like `madding_add_obstacle`, on the surface that is nearest to the height `z`. `corners` has an x and a y for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_obstacle_3d(
    simulation: *mut MaddingSimulation,
    corners: *const f64,
    count: usize,
    z: f64,
    id: *mut u32,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let (corners, room) = (items(corners.cast::<[f64; 2]>(), count, "corners")?, Room::new(id, 1, 1, "id")?);
            room.fill(&[simulation.add_obstacle_3d(corners, z)?]);
            Ok(())
        })
    }
}

/// Like `madding_add_spot`, on the surface that is nearest to the height `z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_add_spot_3d(
    simulation: *mut MaddingSimulation,
    place: *const c_char,
    x: f64,
    y: f64,
    z: f64,
    id: *mut u32,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            let room = Room::new(id, 1, 1, "id")?;
            room.fill(&[simulation.add_spot_3d(text(place, "place")?, [x, y, z])?]);
            Ok(())
        })
    }
}
