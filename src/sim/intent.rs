//! An agent's goals and its plan, read from its mind.

use crate::scenario::{
    Scenario,
    layers::planning::{PLAN_READY, PLAN_SEARCHING, QUEUED_GOALS, STEP_COSTS},
};

/// A GOAP agent's goals and current plan.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// Its queued goals. It plans for the first.
    pub goals: Vec<String>,
    /// Whether it is looking for a plan.
    pub is_searching: bool,
    /// How many nodes its latest search has expanded.
    pub nodes: u32,
    /// The plan's steps, in order. Empty while it has no plan.
    pub steps: Vec<Step>,
    /// How many of the steps are done.
    pub done: usize,
}

/// One step of a plan.
#[derive(Clone, Debug)]
pub struct Step {
    /// The action's name.
    pub name: String,
    /// The cost that the planner gave it.
    pub cost: f32,
    /// The traits that affect the cost, each with whether a higher value raises it.
    pub traits: Vec<(&'static str, bool)>,
}

impl Intent {
    pub(crate) fn of(scenario: &Scenario, mind: &[u32]) -> Self {
        let word = |field| scenario.columns.find(field).map_or(0, |column| column.bits(mind));
        let moves = Vec::from_iter(scenario.moves_of(word("group") as usize));
        let queue = (0..QUEUED_GOALS).map_while(|n| (word("goals") >> (5 * n) & 31).checked_sub(1));
        let length = if word("planning") >= PLAN_READY { word("plan_length") as usize } else { 0 };
        let slots = (u64::from(word("plan_high")) << 32 | u64::from(word("plan_low"))).to_le_bytes();
        let step = |n: usize| {
            let (_, action) = moves.get(usize::from(slots[n]))?;
            let cost = f32::from_bits(mind[scenario.columns.block(STEP_COSTS)][n]);
            let traits = [
                action.plan.is_unwelcome.then_some(("agreeableness", true)),
                (word("practised") >> slots[n] & 1 == 0).then_some(("openness", false)),
                action.target.is_agent().then_some(("extraversion", false)),
            ];
            let traits = traits.into_iter().flatten().collect();
            Some(Step { name: action.name.clone(), cost, traits })
        };
        Self {
            goals: queue.map(|goal| scenario.layers.planning.goals[goal as usize].name.clone()).collect(),
            is_searching: word("planning") == PLAN_SEARCHING,
            nodes: word("nodes"),
            steps: (0..length).rev().filter_map(step).collect(),
            done: length.saturating_sub(word("steps_left") as usize),
        }
    }
}
