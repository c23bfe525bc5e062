//! A run in figures. Serialised, it is `summary.json`.

use std::{collections::BTreeMap, ops::Range};

use serde::Serialize;

use super::{
    Agent, Correlation, Finding, Sample, Simulation, Verdict,
    correlations::correlations,
    failures::Failure,
    findings::{Context, Evidence, Totals},
    history::History,
    tallies::Tallies,
};
use crate::{
    error::Result,
    gpu::Adapter,
    layout::{constants::*, counters},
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
    /// Why a command-line run ended early, if it did.
    pub stopped: Option<String>,
    /// The same for the same build, adapter, driver, scenario and seed.
    pub state_hash: String,
    /// All of the simulation's GPU memory.
    pub gpu_bytes: u64,
    /// The part of `gpu_bytes` that holds the map, its places, its routes and the sums over its ground.
    pub map_bytes: u64,
    /// What it ran on.
    pub adapter: Adapter,
    /// Wall time per tick.
    pub tick_ms: TickTimes,
    /// How many took an exit or were removed.
    pub left: u64,
    /// How many have yet to arrive, or are spare.
    pub to_come: u64,
    /// Agents in trouble.
    pub health: Health,
    /// For each fixed capacity, how often it was exceeded.
    pub overflow: BTreeMap<String, u64>,
    /// Each action's counts, by name.
    pub actions: BTreeMap<String, ActionCounts>,
    /// How often each action failed for each reason.
    pub(crate) failures: Vec<Failure>,
    /// Each goal's counts, by name.
    pub goals: BTreeMap<String, GoalCounts>,
    /// The scenario's own measures, by name. A mean or a percentile of nothing is none.
    pub measures: BTreeMap<String, Option<f64>>,
    /// The least value of each measure, and of the crowd's own figures such as `stuck`, at any second of the run.
    pub least: BTreeMap<String, Option<f64>>,
    /// The greatest value of each.
    pub greatest: BTreeMap<String, Option<f64>>,
    /// The mean of each over the seconds at which it had a value.
    pub mean: BTreeMap<String, Option<f64>>,
    /// Each trait against each action's share of an agent's choices, and against its two mean distances.
    pub correlations: Vec<Correlation>,
    /// What seems wrong with the scenario.
    pub findings: Vec<Finding>,
    /// Findings that the scenario declares as intended.
    pub intended_findings: Vec<Finding>,
    /// How each of the scenario's `[[expect]]` tables has fared.
    pub expectations: Vec<Verdict>,
}

/// Wall time per tick in milliseconds, until the GPU has finished it. None before the first tick.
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
    /// Agents whose position or mood is not a finite number.
    pub non_finite: u64,
    /// Agents inside a wall or outside the world.
    pub in_walls: u64,
    /// Agents that have a destination, and have got less than 1 m closer to it in 20 s.
    pub stuck: u64,
    /// Agents that at some time would have chosen a destination to which there is no route.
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
    /// Times it was given up: its `needs` stopped holding, the partner refused or was lost, or the spot was full.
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

/// The small readback that shows how a run stands: the latest sample and the counters.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub sample: Sample,
    pub tallies: Tallies,
}

impl Simulation {
    /// Sums up the run so far. It reads all state back for the hash, so it is not for every tick.
    pub fn summary(&mut self) -> Result<Summary> {
        self.take_reading()?;
        let agents = self.agents()?;
        let copies = 0..self.scenario.copies;
        let (totals, crowd) = (self.census(copies.clone())?, Vec::from_iter(agents.iter()));
        let summary = self.sum_up(&self.reading, self.history()?, &totals, copies, &crowd);
        Ok(Summary { state_hash: self.state_hash(&agents)?, ..summary })
    }

    /// Reads the counts and the timeline, which is cheap enough to do every second or so.
    pub(crate) fn take_reading(&mut self) -> Result<()> {
        self.reading = Reading { sample: self.sample_now()?, tallies: self.tallies()? };
        Ok(())
    }

    /// A summary from the last reading, without using the GPU. It lacks the figures that need every agent's state.
    pub(crate) fn last_summary(&self) -> Summary {
        let history = self.history().unwrap_or_default();
        self.sum_up(&self.reading, history, &Totals::default(), 0..self.scenario.copies, &[])
    }

    /// A summary for each of the scenario's `seeds`, with no hash and no examples. The seeds share one timeline, so
    /// there are no figures over the run either.
    pub(crate) fn summaries_of_seeds(&mut self) -> Result<Vec<Summary>> {
        let (tallies, copies) = (self.tallies()?, 0..self.scenario.copies);
        let samples: Vec<Sample> = copies.clone().map(|copy| self.sample_of(copy)).collect::<Result<_>>()?;
        let agents = self.agents()?;
        let mut agents = agents.iter();
        let of_copy = |(copy, sample)| {
            let own = Vec::from_iter(agents.by_ref().take(self.scenario.agents_per_copy() as usize));
            let reading = Reading { sample, tallies: tallies.of_copy(copy) };
            Ok(self.sum_up(&reading, History::default(), &self.census(copy..copy + 1)?, copy..copy + 1, &own))
        };
        copies.zip(samples).map(of_copy).collect()
    }

    fn sum_up(
        &self,
        Reading { sample, tallies }: &Reading,
        history: History,
        totals: &Totals,
        copies: Range<u32>,
        crowd: &[Agent],
    ) -> Summary {
        let (scenario, worlds) = (&self.scenario, copies.len() as u64);
        let agents = u64::from(scenario.agents_per_copy()) * worlds;
        let entered = u64::from(scenario.first_present()) * worlds + sample.count(SAMPLE_ENTERED);
        let of_action = |action, which| tallies.count(counters::of_action(action, which));
        let actions = scenario.actions.iter().enumerate().map(|(n, action)| {
            let [chosen, completed, failed] = [CHOSEN, COMPLETED, FAILED].map(|which| of_action(n, which));
            (action.name.clone(), ActionCounts { chosen, completed, failed })
        });
        let goals = scenario.layers.planning.goals.iter().enumerate().map(|(n, goal)| {
            let [reached, missed, no_plan] = counters::of_goal(n).map(|counter| tallies.count(counter));
            (goal.name.clone(), GoalCounts { reached, missed, no_plan })
        });
        let seed = scenario.seeds.get(copies.start as usize).copied().unwrap_or(scenario.luck);
        let (context, parameters) = (&Context::of(self), &self.parameters);
        let evidence = Evidence { context, parameters, tallies, ticks: sample.ticks, copies, agents, totals, crowd };
        let (intended_findings, findings) = evidence.findings().into_iter().partition(|found| found.intended.is_some());
        let mut summary = Summary {
            format: FORMAT,
            scenario: scenario.name.clone(),
            seed,
            agents,
            copies: worlds as u32,
            ticks: sample.ticks,
            seconds: scenario.seconds_in(sample.ticks),
            stopped: None,
            state_hash: String::new(),
            // Without the event log, so that a program gets the summary that the command does.
            gpu_bytes: self.state.bytes() - self.plan.atomics.event_bytes(),
            map_bytes: self.state.map_bytes(),
            adapter: self.gpu.adapter.clone(),
            tick_ms: self.stopwatch.times(),
            left: entered - sample.count(SAMPLE_PRESENT),
            to_come: agents - entered,
            health: Health {
                non_finite: sample.count(SAMPLE_NON_FINITE),
                in_walls: sample.count(SAMPLE_IN_WALLS),
                stuck: sample.count(SAMPLE_STUCK),
                unreachable: (0..scenario.actions.len()).map(|action| of_action(action, CUT_OFF)).sum(),
            },
            overflow: counters::capacities()
                .map(|(it, counter)| (it.name.to_owned(), tallies.count(counter)))
                .collect(),
            actions: actions.collect(),
            failures: tallies.failures(scenario),
            goals: goals.collect(),
            measures: scenario
                .measures
                .iter()
                .map(|measure| measure.name.clone())
                .zip(sample.measures(scenario))
                .collect(),
            least: history.least,
            greatest: history.greatest,
            mean: history.mean,
            correlations: correlations(scenario, crowd),
            findings,
            intended_findings,
            expectations: Vec::new(),
        };
        summary.expectations = summary.judge(&scenario.expectations, history.verdicts);
        summary
    }
}
