//! The thresholds of the findings `action_failure`, `herd`, `endless_wait` and `unheard_signal`.

use crate::{
    error::Result,
    scenario::{
        MAX_AGENTS, Scenario,
        source::{
            document::Table,
            keys::{Kind, MAX_SECONDS, number, table},
        },
    },
};

#[derive(Clone, Debug, Default)]
pub(crate) struct CauseThresholds {
    /// A share of the times that an action was begun.
    pub failure_share: f64,
    pub failure_times: f64,
    /// A share of the agents that are present and may take the action.
    pub herd_share: f64,
    pub herd_agents: f64,
    pub herd_seconds: f64,
    pub wait_seconds: f64,
    pub unheard_times: f64,
}

impl CauseThresholds {
    pub(super) fn read(findings: Table) -> Result<Self> {
        let limit = |kind, key| findings.inner(kind)?.number(key);
        Ok(Self {
            failure_share: limit("action_failure", "share")?,
            failure_times: limit("action_failure", "times")?,
            herd_share: limit("herd", "share")?,
            herd_agents: limit("herd", "agents")?.ceil(),
            herd_seconds: limit("herd", "seconds")?,
            wait_seconds: limit("endless_wait", "seconds")?,
            unheard_times: limit("unheard_signal", "times")?,
        })
    }
}

pub(super) fn keys() -> Kind {
    table! {
        /// Reports an action that often fails, with the main reason.
        "action_failure" => table! {
            /// The share of the times that the action was begun above which its failures are reported.
            "share" => number(0, 1).default(0.5),
            /// The fewest failures that are reported, for each copy.
            "times" => number(1, 1e9).default(10),
        },
        /// Reports a crowd that leaves what it was doing all at once, other than for a reaction, an order or a signal.
        "herd" => table! {
            /// The smallest share that is reported, of the agents that are present and may take the action.
            "share" => number(0, 1).default(0.25),
            /// The fewest agents that are a herd, for each copy.
            "agents" => number(2, MAX_AGENTS as f64).default(20),
            /// The time within which they must switch. It is at least two thinks.
            "seconds" => number(0.1, 60).default(1),
        },
        /// Reports agents who wait for an `until`, a queue, a partner or a party, with no end in sight.
        "endless_wait" => table! {
            /// The shortest wait that is reported. An action's own `seconds` are no part of it.
            "seconds" => number(1, MAX_SECONDS).default(60),
        },
        /// Reports a signal that nobody can hear, or that nobody did hear.
        "unheard_signal" => table! {
            /// How often actions must have made a signal that could be heard, for it to be reported that nobody did.
            "times" => number(1, 1e9).default(10),
        },
    }
}

impl Scenario {
    /// Whether the run looks for herds, and has enough agents that could leave an action unfinished.
    pub(crate) fn can_herd(&self) -> bool {
        let may_switch = (0..self.groups.len()).any(|group| self.has_choice(group));
        self.thresholds.is_on
            && f64::from(self.agents_per_copy()) >= self.thresholds.causes.herd_agents
            && (may_switch || self.actions.iter().any(|action| action.needs.is_some()))
    }

    /// In ticks: half of the window in which a herd switches. Windows overlap by half, and each half holds a whole
    /// round of thinks, so agents that see the same change are all in one window.
    pub(crate) fn herd_step(&self) -> u32 {
        self.ticks_in(self.thresholds.causes.herd_seconds / 2.0).max(self.think_ticks)
    }
}
