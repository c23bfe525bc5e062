//! The names in a scenario.

use std::ffi::c_char;

use madding::Scenario;

use crate::{
    MaddingSimulation, MaddingStatus,
    boundary::{Failure, Result},
    give,
    kept::keep,
    with,
};

/// A list of names. The columns `group`, `action`, `target_place`, `state` and `gesture` count in these orders.
#[repr(i32)]
pub enum MaddingList {
    Groups = 0,
    Actions = 1,
    Places = 2,
    Columns = 3,
    States = 4,
    Gestures = 5,
}

#[repr(C)]
pub struct MaddingNames {
    pub items: *const *const c_char,
    pub count: usize,
}

pub(crate) fn names(scenario: &Scenario, list: i32) -> Result<MaddingNames> {
    let is = |known: MaddingList| list == known as i32;
    let names: Vec<String> = match () {
        () if is(MaddingList::Groups) => scenario.groups().map(|group| group.0.into()).collect(),
        () if is(MaddingList::Actions) => scenario.actions().map(String::from).collect(),
        () if is(MaddingList::Places) => scenario.places().map(String::from).collect(),
        () if is(MaddingList::Columns) => scenario.columns().collect(),
        () if is(MaddingList::States) => Scenario::STATES.map(String::from).into(),
        () if is(MaddingList::Gestures) => Scenario::GESTURES.iter().map(|&name| name.into()).collect(),
        () => return Err(Failure(MaddingStatus::BadInput, format!("{list} is no `MaddingList`"))),
    };
    Ok(keep(|kept| {
        let items = names.iter().map(|name| kept.text(name)).collect();
        MaddingNames { items: kept.items(items), count: names.len() }
    }))
}

/// The names in one `MaddingList`. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_names(
    simulation: *mut MaddingSimulation,
    list: i32,
    out: *mut MaddingNames,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| give(out, || names(simulation.scenario(), list))) }
}
