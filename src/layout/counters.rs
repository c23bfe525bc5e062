//! Which of the GPU's counters counts what.
//!
//! In order: crushed agents, pinned moods, overflows of capacities, the layers' own counters, ACTION_COUNTERS for each
//! action, those of `causes`, and the faults of every other formula. Shaders get each offset by name, from this order.

use super::{causes, constants::*};
use crate::{
    columns::MOOD,
    interop::constant,
    scenario::{
        Scenario, all_capacities,
        layers::{self, Capacity, Counters, planning::GOAL_COUNTERS},
    },
};

const FIRST_CAPACITY: u32 = MOOD_LOCKS + 2 * MOOD.len() as u32;

/// Each fixed capacity, with the counter of its overflows.
pub(crate) fn capacities() -> impl Iterator<Item = (&'static Capacity, u32)> {
    all_capacities().zip(FIRST_CAPACITY..)
}

/// Each run of counters that a layer declares, and its first counter.
fn of_layers() -> impl Iterator<Item = (&'static Counters, u32)> {
    let first = FIRST_CAPACITY + capacities().count() as u32;
    let runs = layers::all().flat_map(|layer| layer.counters);
    runs.scan(first, |next, run| Some((run, std::mem::replace(next, *next + run.most as u32))))
}

/// How many counters every scenario has.
fn fixed() -> u32 {
    let of_layers: usize = of_layers().map(|run| run.0.most).sum();
    FIRST_CAPACITY + (capacities().count() + of_layers) as u32
}

pub(crate) fn count(scenario: &Scenario) -> u32 {
    causes::end(scenario) + scenario.other_formulas().count() as u32
}

/// The offsets that do not depend on the scenario, as WGSL constants.
pub(crate) fn wgsl() -> String {
    let capacities = capacities().map(|(capacity, counter)| (capacity.counter, counter));
    let all = capacities.chain(of_layers().map(|(run, first)| (run.first, first))).chain([("FIXED_COUNTERS", fixed())]);
    all.map(|(name, counter)| constant(name, counter)).collect()
}

const OF_ACTIONS: [(&str, u32); ACTION_COUNTERS as usize] = [
    ("chosen", CHOSEN),
    ("completed", COMPLETED),
    ("failed", FAILED),
    ("faults", FAULTS),
    ("cut_off", CUT_OFF),
    ("stuck", STUCK),
    ("dithered", DITHERED),
    ("outscored", OUTSCORED),
    ("wayless", WAYLESS),
];

pub(crate) fn of_action(action: usize, which: u32) -> u32 {
    fixed() + action as u32 * ACTION_COUNTERS + which
}

/// A goal's counters: how often it was reached, how often it was missed, and how often no plan was found.
pub(crate) fn of_goal(goal: usize) -> [u32; 3] {
    let (_, first) = of_layers().find(|run| run.0.first == GOAL_COUNTERS.first).expect("planning declares them");
    [0, 1, 2].map(|which| first + 3 * goal as u32 + which)
}

/// The counters of the agents pinned at the low end of an axis of mood, and at its high end.
pub(crate) fn of_mood(axis: usize) -> [u32; 2] {
    [0, 1].map(|end| MOOD_LOCKS + 2 * axis as u32 + end)
}

/// The name and the fault counter of everything that has formulas, other than the actions.
pub(crate) fn of_other_formulas(scenario: &Scenario) -> impl Iterator<Item = (String, u32)> {
    scenario.other_formulas().zip(causes::end(scenario)..)
}

/// Every counter in use, under the name that snapshots keep it by.
pub(crate) fn named(scenario: &Scenario) -> Vec<(String, u32)> {
    let mut all = vec![("crushed".to_owned(), CRUSHED)];
    all.extend(capacities().map(|(capacity, counter)| (format!("overflow/{}", capacity.name), counter)));
    for (axis, name) in MOOD.iter().enumerate() {
        all.extend(["low", "high"].map(|end| format!("pinned/{name}/{end}")).into_iter().zip(of_mood(axis)));
    }
    all.extend(of_layers().flat_map(|(run, first)| (run.stored)(scenario).into_iter().zip(first..)));
    for (n, action) in scenario.actions.iter().enumerate() {
        all.extend(OF_ACTIONS.map(|(how, which)| (format!("action/{}/{how}", action.name), of_action(n, which))));
    }
    all.extend(causes::named(scenario));
    for (name, counter) in of_other_formulas(scenario) {
        // Events may share a name.
        let prefix = format!("faults/{name}/");
        let namesakes = all.iter().filter(|known| known.0.starts_with(&prefix)).count();
        all.push((format!("{prefix}{namesakes}"), counter));
    }
    all
}
