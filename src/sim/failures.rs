//! How often each action failed for each reason.

use std::cmp::Reverse;

use serde::Serialize;

use super::tallies::Tallies;
use crate::{
    layout::{
        causes::{self, Reason},
        constants::FAILED,
        counters::of_action,
    },
    scenario::Scenario,
};

/// An item of `failures` in `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    pub action: String,
    pub reason: &'static str,
    /// For the reason `needs`, its first clause that was false.
    pub clause: Option<String>,
    pub count: u64,
    pub text: String,
}

impl Tallies {
    /// The reasons that an action has failed for, the commonest first. Their counts add up to its failures.
    pub fn reasons(&self, scenario: &Scenario, action: usize) -> Vec<(Reason, u64)> {
        let known = Reason::all_of(&scenario.actions[action]).filter(|&reason| reason != Reason::UNKNOWN);
        let mut all = Vec::from_iter(known.map(|it| (it, self.count(causes::counter(scenario, action, it.0)))));
        // An older snapshot holds no reasons, and a fork drops those of the clauses that it rewrites.
        let rest = self.count(of_action(action, FAILED)).saturating_sub(all.iter().map(|it| it.1).sum());
        all.push((Reason::UNKNOWN, rest));
        all.retain(|it| it.1 > 0);
        all.sort_by_key(|it| Reverse(it.1));
        all
    }

    /// In the order of the actions.
    pub fn failures(&self, scenario: &Scenario) -> Vec<Failure> {
        let of_actions = scenario.actions.iter().enumerate().flat_map(|(n, action)| {
            self.reasons(scenario, n).into_iter().map(move |(reason, count)| Failure {
                action: action.name.clone(),
                reason: reason.name(),
                clause: reason.clause(action).map(str::to_owned),
                count,
                text: reason.words(action),
            })
        });
        of_actions.collect()
    }
}
