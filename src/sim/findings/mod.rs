//! Findings: likely flaws in a scenario. The GPU counts each problem as it happens, and keeps the first few agents that
//! had it. This module compares the counts with the scenario's thresholds, and writes the messages.

mod bottleneck;
pub(crate) mod census;
mod choices;
mod context;
mod failures;
mod ground;
mod herds;
#[cfg(feature = "viewer")]
mod inquiry;
mod jams;
mod lineage;
mod minds;
mod narrows;
mod readback;
mod signals;
mod traits;
mod troubles;
mod unreachable;
mod waits;
mod whereabouts;

use std::ops::Range;

pub(super) use census::Totals;
pub(super) use context::Context;
#[cfg(feature = "viewer")]
pub(crate) use inquiry::Inquirer;
pub(super) use lineage::Lineage;
use serde::Serialize;
pub(super) use traits::Outset;

use super::{
    Agent,
    tallies::{RawExample, Tallies},
};
use crate::{
    scenario::{FINDING_KINDS, Scenario},
    text::{figure, thousands},
};

/// Something that seems wrong with a scenario.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `stuck` or `dead_action`.
    pub kind: String,
    /// The name of the action, place, trait or other thing that it is about.
    pub subject: String,
    /// How many agents are affected, or how often it happened; the message says which.
    pub count: u64,
    /// For a person to read.
    pub message: String,
    /// What to try.
    pub hint: String,
    /// The time of its first example in seconds, or of the summary if it has no examples.
    pub time: f64,
    /// In the scenario's coordinates: the narrow place of a jam, and otherwise where that example was.
    pub position: Option<[f64; 2]>,
    /// In a world with heights, the height of that position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<f64>,
    /// In a world with heights, the name of the floor or the link that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<String>,
    /// For a bottleneck that walls or the size of a spot make, its width in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
    /// For a bottleneck, the agents a second that got through while it was jammed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<f64>,
    /// For a bottleneck, the seconds for which it was jammed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    /// For a bottleneck, the most seconds for which it held one agent up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_wait: Option<f64>,
    /// A few agents that show it, the earliest first.
    pub examples: Vec<Example>,
    /// The reason that the scenario gives, if it declares this as intended.
    pub intended: Option<String>,
    /// Whether it is a jam that includes a crush, which then has no finding of its own.
    #[serde(skip)]
    pub(crate) has_crush: bool,
}

/// An agent at a moment at which it shows a [`Finding`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// Its id.
    pub agent: u32,
    /// The copy of the world that it is in.
    pub copy: u32,
    /// In seconds.
    pub time: f64,
    /// In the scenario's coordinates, if it is known.
    pub position: Option<[f64; 2]>,
    /// In a world with heights, the height of that position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<f64>,
    /// In a world with heights, the name of the floor or the link that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<String>,
    /// The command that tells its story up to then.
    pub explain: String,
    /// The command that opens the viewer on it.
    pub view: String,
}

/// What findings are drawn from: some copies of a run, at one tick.
pub(super) struct Evidence<'a> {
    pub context: &'a Context<'a>,
    /// For each copy of the run, the value of each parameter.
    pub parameters: &'a [f32],
    pub tallies: &'a Tallies,
    pub ticks: u32,
    pub copies: Range<u32>,
    pub agents: u64,
    /// The census. Empty if the GPU has failed.
    pub totals: &'a Totals,
    /// The agents of those copies. Empty likewise.
    pub crowd: &'a [Agent<'a>],
}

/// A finding as a detector gives it.
struct Found {
    kind: &'static str,
    subject: String,
    count: u64,
    message: String,
    hint: &'static str,
    examples: Vec<RawExample>,
}

impl Evidence<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        if !self.scenario().thresholds.is_on || self.ticks == 0 {
            return Vec::new();
        }
        let detectors = [
            Self::bad_formulas,
            Self::plan_failures,
            Self::dithering,
            Self::failing_actions,
            Self::herds,
            Self::endless_waits,
            Self::unheard_signals,
            Self::dead_actions,
            Self::dominant_actions,
            Self::mood_locks,
            Self::collapses,
            Self::inert_traits,
            Self::overflows,
        ];
        let mut all = Vec::from_iter(detectors.iter().flat_map(|detect| detect(self)));
        all.sort_by_key(|found| u64::MAX - found.count);
        let mut findings = [self.unreachable(), self.on_the_ground()].concat();
        findings.extend(all.into_iter().map(|found| self.written_out(found)));
        findings.sort_by_key(|finding| FINDING_KINDS.iter().position(|&kind| kind == finding.kind));
        findings
    }

    fn scenario(&self) -> &Scenario {
        &self.context.scenario
    }

    /// An agent's index across all copies of the run.
    fn index_of(&self, copy: u32, id: u32) -> u32 {
        copy * self.scenario().agents_per_copy() + id
    }

    fn is_at_least(&self, count: u64, share: f64) -> bool {
        count > 0 && count as f64 >= share * self.agents as f64
    }

    /// As in "12 agents (8%)".
    fn so_many(&self, agents: u64) -> String {
        let noun = if agents == 1 { "agent" } else { "agents" };
        format!("{} {noun} ({})", thousands(agents), percent(agents as f64 / self.agents as f64))
    }

    fn written_out(&self, Found { kind, subject, count, message, hint, examples }: Found) -> Finding {
        let scenario = self.scenario();
        let example = |example: RawExample| {
            let per_copy = scenario.agents_per_copy().max(1);
            let (copy, agent, time) =
                (example.index / per_copy, example.index % per_copy, scenario.seconds_in(example.tick));
            let position = example.position.map(|position| (scenario.world.locate(position) * 100.0).round() / 100.0);
            let floor = example.position.and_then(|position| scenario.world.floor_at(position));
            let of_copy = if copy > 0 { format!(" --copy {copy}") } else { String::new() };
            let rest =
                format!("{} --agent {agent}{of_copy} --at {time}", self.context.lineage.arguments_for(example.tick));
            let layer = match kind {
                "stuck" => " --layer stuck",
                "bottleneck" | "crush" => " --layer density",
                _ => "",
            };
            Example {
                agent,
                copy,
                time,
                position: position.map(|position| position.truncate().to_array()),
                z: floor.and(position).map(|position| position.z),
                floor: floor.map(str::to_owned),
                explain: format!("madding explain {rest}"),
                view: format!("madding view {rest}{layer}"),
            }
        };
        let examples = Vec::from_iter(examples.into_iter().map(example));
        Finding {
            kind: kind.to_owned(),
            intended: scenario.thresholds.reason_for(kind, &subject).map(str::to_owned),
            subject,
            count,
            message,
            hint: hint.to_owned(),
            time: examples.first().map_or(scenario.seconds_in(self.ticks), |first| first.time),
            position: examples.first().and_then(|first| first.position),
            z: examples.first().and_then(|first| first.z),
            floor: examples.first().and_then(|first| first.floor.clone()),
            width: None,
            flow: None,
            duration: None,
            worst_wait: None,
            has_crush: false,
            examples,
        }
    }
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent < 0.1 => "under 0.1%".to_owned(),
        percent => format!("{}%", figure((percent * 10.0).round() / 10.0)),
    }
}

fn times(count: u64) -> String {
    if count == 1 { "once".to_owned() } else { format!("{} times", thousands(count)) }
}
