//! A run in figures. Serialised, it is `summary.json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Correlation, Simulation, timeline::wide};
use crate::{
    error::Result,
    gpu::Adapter,
    layout::{Buffer, constants::*},
};

const FORMAT: u32 = 1;

/// A run so far. Counts are over all copies.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of `summary.json`.
    pub format: u32,
    /// The scenario's name or path.
    pub scenario: String,
    /// The seed of all random numbers.
    pub seed: u64,
    /// How many agents there are, with those that have left or have yet to arrive.
    pub agents: u64,
    /// How many independent worlds they are in.
    pub copies: u32,
    /// Ticks run.
    pub ticks: u32,
    /// Simulated time.
    pub seconds: f64,
    /// The same for the same build, adapter, driver, scenario and seed.
    pub state_hash: String,
    /// All of the simulation's GPU memory.
    pub gpu_bytes: u64,
    /// The part of `gpu_bytes` that holds the map, its places and its routes.
    pub map_bytes: u64,
    /// What it ran on.
    pub adapter: Adapter,
    /// Wall time a tick.
    pub tick_ms: TickTimes,
    /// How many took an exit.
    pub left: u64,
    /// How many have yet to arrive.
    pub to_come: u64,
    /// Agents in trouble.
    pub health: Health,
    /// For each fixed capacity, how often there was more than it holds.
    pub overflow: BTreeMap<String, u64>,
    /// By the action's name.
    pub actions: BTreeMap<String, ActionCounts>,
    /// By the goal's name.
    pub goals: BTreeMap<String, GoalCounts>,
    /// The scenario's own measures, by name. A mean or a percentile of nothing is none.
    pub measures: BTreeMap<String, Option<f64>>,
    /// Each trait against each action's share of an agent's choices, and against its two mean distances.
    pub correlations: Vec<Correlation>,
    /// What seems wrong with the scenario.
    pub findings: Vec<Finding>,
}

/// Wall time a tick in milliseconds, through to completion. None before the first tick.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TickTimes {
    /// The median.
    pub median: Option<f64>,
    /// The 99th percentile.
    pub p99: Option<f64>,
}

/// Counts of agents in trouble.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Health {
    /// With a position or mood that is not a finite number.
    pub non_finite: u64,
    /// Inside a wall or outside the world.
    pub in_walls: u64,
    /// With a destination, and under 1 m gained towards it in 20 s.
    pub stuck: u64,
    /// That at some time would have chosen a destination to which there is no way.
    pub unreachable: u64,
}

/// How one action fared.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ActionCounts {
    /// Times it was begun.
    pub chosen: u64,
    /// Times it was carried through, and had its effects.
    pub completed: u64,
    /// Times it was given up: what it needs ceased to hold, its partner refused or was lost, or its spot was full.
    pub failed: u64,
}

/// How one goal fared.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct GoalCounts {
    /// Times it was reached.
    pub reached: u64,
    /// Times its time ran out.
    pub missed: u64,
    /// Searches for it that found no plan.
    pub no_plan: u64,
}

/// Something that seems wrong with a scenario.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `bad_formula`.
    pub kind: String,
    /// The name of the action or event that it is about.
    pub subject: String,
    /// How often it happened.
    pub count: u64,
    /// For a person to read.
    pub message: String,
}

impl Simulation {
    /// Sums up the run so far. It reads all state back for the hash, so it is not for every tick.
    pub fn summary(&mut self) -> Result<Summary> {
        let sample = self.sample_now()?;
        let shards: Vec<u32> =
            self.gpu.read(&self.state[Buffer::Commons], (TALLY_SHARDS * self.plan.commons.tally_stride) as usize)?;
        let tally = |counter: u32| {
            shards
                .chunks(self.plan.commons.tally_stride as usize)
                .map(|shard| wide(&shard[2 * counter as usize..]))
                .sum()
        };
        let of_action = |action: u32, which| tally(FIXED_COUNTERS + action * ACTION_COUNTERS + which);
        let (scenario, agents) = (&self.scenario, self.agents()?);
        let actions = || (0..).zip(&scenario.actions);
        let action_faults = actions().map(|(n, action)| (action.name.clone(), of_action(n, FAULTS)));
        let other_faults =
            (0..).zip(scenario.other_formulas()).map(|(n, name)| (name, of_action(scenario.actions.len() as u32, n)));
        let capacities = [
            ("walk_candidates", OVERFLOW_WALK),
            ("sense_candidates", OVERFLOW_SENSE),
            ("ties", OVERFLOW_TIES),
            ("filter_candidates", OVERFLOW_FILTER),
            ("chosen", OVERFLOW_CHOSEN),
            ("event_queue", OVERFLOW_QUEUE),
            ("reaction_chain", OVERFLOW_CHAIN),
            ("attitude", OVERFLOW_ATTITUDE),
            ("plan_nodes", OVERFLOW_NODES),
            ("goals", OVERFLOW_GOALS),
        ];
        let counts = |n| ActionCounts {
            chosen: of_action(n, CHOSEN),
            completed: of_action(n, COMPLETED),
            failed: of_action(n, FAILED),
        };
        let of_goal = |goal: u32| {
            let [reached, missed, no_plan] = [0, 1, 2].map(|which| tally(GOAL_COUNTERS + 3 * goal + which));
            GoalCounts { reached, missed, no_plan }
        };
        Ok(Summary {
            format: FORMAT,
            scenario: scenario.name.clone(),
            seed: scenario.seed,
            agents: self.plan.agents,
            copies: scenario.copies,
            ticks: self.ticks,
            seconds: scenario.seconds_in(self.ticks),
            state_hash: format!("{:016x}", self.state_hash(&agents)?),
            gpu_bytes: self.state.bytes(),
            map_bytes: self.state.map_bytes,
            adapter: self.gpu.adapter.clone(),
            tick_ms: percentiles(self.tick_times.clone()),
            left: sample.left(scenario),
            to_come: self.plan.agents - sample.entered(scenario),
            health: Health {
                non_finite: sample.count(SAMPLE_NON_FINITE),
                in_walls: sample.count(SAMPLE_IN_WALLS),
                stuck: sample.count(SAMPLE_STUCK),
                unreachable: tally(CUT_OFF),
            },
            overflow: capacities.map(|(name, counter)| (name.to_owned(), tally(counter))).into(),
            actions: actions().map(|(n, action)| (action.name.clone(), counts(n))).collect(),
            goals: (0..).zip(&scenario.goals).map(|(n, goal)| (goal.name.clone(), of_goal(n))).collect(),
            measures: scenario
                .measures
                .iter()
                .map(|measure| measure.name.clone())
                .zip(sample.measures(scenario))
                .collect(),
            correlations: agents.correlations(),
            findings: action_faults
                .chain(other_faults)
                .filter(|fault| fault.1 > 0)
                .map(|(name, count)| bad_formula(&name, count))
                .collect(),
        })
    }
}

fn bad_formula(subject: &str, count: u64) -> Finding {
    let message = format!(
        "a formula of `{subject}` had no proper value {count} times: a division by zero or the root or \
         logarithm of a negative gives 0, and a number past {LARGEST:e} is cut to that. Guard it with `if` or `max`"
    );
    Finding { kind: "bad_formula".to_owned(), subject: subject.to_owned(), count, message }
}

fn percentiles(mut times: Vec<f32>) -> TickTimes {
    // A software adapter compiles the shaders during the first batch.
    times.drain(..usize::from(times.len() > 1));
    times.sort_by(f32::total_cmp);
    let at = |percent: usize| {
        times
            .get((times.len() * percent).div_ceil(100).saturating_sub(1))
            .map(|&time| (f64::from(time) * 1e4).round() / 1e4)
    };
    TickTimes { median: at(50), p99: at(99) }
}
