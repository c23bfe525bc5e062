//! Which of the GPU's tallies counts what.

use super::constants::*;
use crate::{
    columns::MOOD,
    scenario::{CAPACITIES, Scenario},
};

/// Each fixed capacity, and the counter of the times that there was more than it holds.
pub(crate) fn capacities() -> impl Iterator<Item = (&'static str, u32)> {
    CAPACITIES.into_iter().zip([
        OVERFLOW_WALK,
        OVERFLOW_SENSE,
        OVERFLOW_TIES,
        OVERFLOW_FILTER,
        OVERFLOW_CHOSEN,
        OVERFLOW_QUEUE,
        OVERFLOW_CHAIN,
        OVERFLOW_ATTITUDE,
        OVERFLOW_NODES,
        OVERFLOW_GOALS,
    ])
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
    FIXED_COUNTERS + action as u32 * ACTION_COUNTERS + which
}

/// How often it was reached, was missed, and was searched for in vain.
pub(crate) fn of_goal(goal: usize) -> [u32; 3] {
    [0, 1, 2].map(|which| GOAL_COUNTERS + 3 * goal as u32 + which)
}

/// Those pinned at the low end of an axis, and at the high end.
pub(crate) fn of_mood(axis: usize) -> [u32; 2] {
    [0, 1].map(|end| MOOD_LOCKS + 2 * axis as u32 + end)
}

/// The faults of everything but the actions that has formulas, by its name.
pub(crate) fn of_other_formulas(scenario: &Scenario) -> impl Iterator<Item = (String, u32)> {
    scenario.other_formulas().zip(of_action(scenario.actions.len(), 0)..)
}

/// Every counter in use, under the name that snapshots keep it by.
pub(crate) fn named(scenario: &Scenario) -> Vec<(String, u32)> {
    let mut all = vec![("crushed".to_owned(), CRUSHED)];
    all.extend(capacities().map(|(name, counter)| (format!("overflow/{name}"), counter)));
    for (axis, name) in MOOD.iter().enumerate() {
        all.extend(["low", "high"].map(|end| format!("pinned/{name}/{end}")).into_iter().zip(of_mood(axis)));
    }
    for (n, goal) in scenario.goals.iter().enumerate() {
        all.extend(
            ["reached", "missed", "no_plan"].map(|how| format!("goal/{}/{how}", goal.name)).into_iter().zip(of_goal(n)),
        );
    }
    for (n, action) in scenario.actions.iter().enumerate() {
        all.extend(OF_ACTIONS.map(|(how, which)| (format!("action/{}/{how}", action.name), of_action(n, which))));
    }
    for (name, counter) in of_other_formulas(scenario) {
        // Events may share a name.
        let prefix = format!("faults/{name}/");
        let namesakes = all.iter().filter(|known| known.0.starts_with(&prefix)).count();
        all.push((format!("{prefix}{namesakes}"), counter));
    }
    all
}
