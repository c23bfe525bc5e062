//! The state of the world and its spots, and who is where.

use std::ffi::c_char;

use crate::{
    MaddingSimulation, MaddingStatus,
    boundary::text,
    give,
    kept::{Kept, keep},
    with,
};

#[repr(C)]
pub struct MaddingIds {
    pub items: *const u32,
    pub count: usize,
}

impl MaddingIds {
    fn of(ids: Vec<u32>, kept: &mut Kept) -> Self {
        Self { count: ids.len(), items: kept.items(ids) }
    }
}

#[repr(C)]
pub struct MaddingVariable {
    pub name: *const c_char,
    pub value: f64,
}

#[repr(C)]
pub struct MaddingVariables {
    pub items: *const MaddingVariable,
    pub count: usize,
}

impl MaddingVariables {
    fn of(variables: &[(String, f64)], kept: &mut Kept) -> Self {
        let items =
            variables.iter().map(|(name, value)| MaddingVariable { name: kept.text(name), value: *value }).collect();
        Self { items: kept.items(items), count: variables.len() }
    }
}

#[repr(C)]
pub struct MaddingSpot {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub variables: MaddingVariables,
    /// The agents that it is serving, and those that are waiting for it, from the head of the queue.
    pub users: MaddingIds,
    pub queue: MaddingIds,
    /// Its id within the place.
    pub id: u32,
}

#[repr(C)]
pub struct MaddingSpots {
    pub items: *const MaddingSpot,
    pub count: usize,
}

/// The agents within `radius` metres of a point, the nearest first. A flat world ignores `z`. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_agents_near(
    simulation: *mut MaddingSimulation,
    x: f64,
    y: f64,
    z: f64,
    radius: f64,
    out: *mut MaddingIds,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            give(out, || {
                let ids = simulation.agents_near([x, y, z], radius)?;
                Ok(keep(|kept| MaddingIds::of(ids, kept)))
            })
        })
    }
}

/// The variables of a copy's world, such as "world.alarm" and "gate.open". The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_world(
    simulation: *mut MaddingSimulation,
    copy: u32,
    out: *mut MaddingVariables,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            give(out, || {
                let variables = simulation.world(copy)?;
                Ok(keep(|kept| MaddingVariables::of(&variables, kept)))
            })
        })
    }
}

/// Sets a variable of the world, in every copy. "NAME.open" and "NAME.built" take 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_set_world(
    simulation: *mut MaddingSimulation,
    name: *const c_char,
    value: f64,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| Ok(simulation.set_world(text(name, "name")?, value)?)) }
}

/// The spots that a place has now, in one copy. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_spots(
    simulation: *mut MaddingSimulation,
    place: *const c_char,
    copy: u32,
    out: *mut MaddingSpots,
) -> MaddingStatus {
    let spot = |madding::Spot { id, position: [x, y, z], variables, users, queue, .. }, kept: &mut Kept| MaddingSpot {
        x,
        y,
        z,
        id,
        variables: MaddingVariables::of(&variables, kept),
        users: MaddingIds::of(users, kept),
        queue: MaddingIds::of(queue, kept),
    };
    unsafe {
        with(simulation, |simulation| {
            give(out, || {
                let spots = simulation.spots(text(place, "place")?, copy)?;
                Ok(keep(|kept| {
                    let items = Vec::from_iter(spots.into_iter().map(|it| spot(it, kept)));
                    MaddingSpots { count: items.len(), items: kept.items(items) }
                }))
            })
        })
    }
}

/// Sets a variable of one of a place's spots, in every copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_set_spot(
    simulation: *mut MaddingSimulation,
    place: *const c_char,
    id: u32,
    variable: *const c_char,
    value: f64,
) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            Ok(simulation.set_spot(text(place, "place")?, id, text(variable, "variable")?, value)?)
        })
    }
}
