//! An agent's last decision, for a program.

use super::{Simulation, trace::Candidate};
use crate::{error::Result, layout::constants::MOST_WATCHED};

/// The options that an agent weighed at one moment, with the scores that the GPU really used.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// In seconds.
    pub time: f64,
    /// In the order of the scenario's actions.
    pub alternatives: Vec<Alternative>,
}

/// An action with one target, in a [`Decision`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alternative {
    /// The action's name.
    pub action: String,
    /// The target in words, such as `agent 7` or `benches (12, 30)`, if it has one.
    pub target: Option<String>,
    /// None if it was ruled out before it was scored.
    pub score: Option<f32>,
    /// Whether it won.
    pub is_chosen: bool,
    /// Why the agent could not take it, if it could not.
    pub why_not: Option<String>,
}

impl Simulation {
    /// An agent's last decision. It waits for the GPU, and changes nothing in the run.
    ///
    /// Decisions are recorded only for the eight agents that were last asked about. So the first call for an agent
    /// starts the recording, and this gives None until the agent has next decided.
    pub fn last_decision(&mut self, agent: u32) -> Result<Option<Decision>> {
        self.check_agent(agent)?;
        let watched = &mut self.tools.watched;
        let kept = watched.iter().position(|watched| watched.0 == agent);
        let reused = kept.or((watched.len() == MOST_WATCHED as usize).then_some(0));
        let slot = reused.map(|n| watched.remove(n).1).unwrap_or(watched.len() as u32);
        watched.push((agent, slot));
        if kept.is_none() {
            let per_copy = self.scenario.agents_per_copy();
            self.watch(slot, Some((agent / per_copy, agent % per_copy)));
        }
        Ok(self.decision(slot)?.map(|decision| Decision {
            time: self.scenario.seconds_in(decision.tick),
            alternatives: decision.candidates.iter().map(|candidate| self.alternative(candidate)).collect(),
        }))
    }

    fn alternative(&self, candidate: &Candidate) -> Alternative {
        let why_not = candidate.why_not(&self.scenario).map(|reason| reason.1);
        Alternative {
            action: self.scenario.actions[candidate.action].name.clone(),
            target: candidate.target.and_then(|subject| self.name_of_subject(candidate.action, subject)),
            score: candidate.offered.then_some(candidate.worth),
            is_chosen: candidate.won,
            why_not: why_not.or_else(|| (!candidate.reachable).then(|| "there was no way to it".to_owned())),
        }
    }
}
