//! The last decisions of watched agents, as `shaders/stats/trace.wgsl` keeps them.

use glam::{DVec3, UVec2, Vec2};

use super::Simulation;
use crate::{
    error::Result,
    layout::{Buffer, causes::Reason, constants::*},
    scenario::{Scenario, Target},
};

/// One decision: the options that an agent scored.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub tick: u32,
    /// In the order of their actions.
    pub candidates: Vec<Candidate>,
}

/// An action with one target.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The action's index in the scenario.
    pub action: usize,
    /// A spot, a rectangular place, a point or an agent's id. None if the action was ruled out before scoring targets.
    pub target: Option<u32>,
    /// Its score, and for the `mood` decider its potential value too.
    pub worth: f32,
    /// The value that was compared: `worth`, plus the margin if it was under way, after the `weighted` decider's draw.
    pub standing: f32,
    /// The straight-line distance to the target.
    pub distance: f32,
    /// Whether its condition held.
    pub offered: bool,
    /// Whether there is a way to it.
    pub reachable: bool,
    /// Whether it was under way already.
    pub current: bool,
    /// Whether it was the best of all.
    pub won: bool,
    /// In a weighted draw, the chance that it had. Of an action's candidates, only the best enters the draw.
    pub(crate) odds: Option<f32>,
    /// The first of its conditions that was false, if any was.
    pub(crate) reason: Reason,
}

impl Candidate {
    pub(crate) fn is_open(&self) -> bool {
        self.offered && self.reachable
    }

    /// If it was not on offer: a name for the reason, and the reason in words.
    pub(crate) fn why_not(&self, scenario: &Scenario) -> Option<(&'static str, String)> {
        let action = &scenario.actions[self.action];
        let (name, words) = match action.target {
            _ if self.offered => return None,
            _ if self.reason != Reason::UNKNOWN => return Some((self.reason.name(), self.reason.words(action))),
            target if self.target.is_none() && target.is_agent() => ("no_target", "there was nobody to do it with"),
            _ if self.target.is_none() => ("no_target", "there was nowhere to go for it"),
            // The conditions held, so `is_available` in the shaders ruled it out.
            target if target.is_agent() && action.consent.is_some() => {
                ("unavailable", "the partner had lately refused, or was gone")
            }
            target if target.is_agent() => ("unavailable", "the partner was gone, or behind a shut door"),
            target if self.target.is_some_and(|id| target.area(id, scenario).is_some()) => {
                ("unavailable", "the agent did not know of the place")
            }
            target
                if target
                    .places(action.groups, scenario)
                    .iter()
                    .any(|&n| scenario.places[n].service.ride.is_some()) =>
            {
                ("unavailable", "the ride was shut, or its queue was full")
            }
            _ if action.queues && scenario.spots_change() => ("unavailable", "the spot was full, or was not there"),
            _ if action.queues => ("full", "the spot was full"),
            _ => ("unavailable", "the spot was not there"),
        };
        Some((name, words.to_owned()))
    }
}

/// Gives each action's best candidate its share of the scores above 0. If there are none, nothing was drawn.
fn set_odds(candidates: &mut [Candidate], margin: f32) {
    let weight = |it: &Candidate| (it.worth + if it.current { margin } else { 0.0 }).max(0.0);
    let of_actions = candidates.chunk_by_mut(|a, b| a.action == b.action);
    let best = Vec::from_iter(of_actions.filter_map(|all| {
        all.iter_mut()
            .filter(|it| it.is_open())
            .max_by(|a, b| a.standing.total_cmp(&b.standing).then(a.won.cmp(&b.won)))
    }));
    let total: f32 = best.iter().map(|it| weight(it)).sum();
    best.into_iter().filter(|_| total > 0.0).for_each(|it| it.odds = Some(weight(it) / total));
}

impl Simulation {
    /// Records the decisions of an agent, given as (copy, id), in one of the `MOST_WATCHED` slots, and clears the
    /// slot's old trace. No agent may be in two slots.
    pub(crate) fn watch(&self, place: u32, agent: Option<(u32, u32)>) {
        let index = agent.map_or(NONE, |(copy, id)| self.index_of(copy, id));
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.state[Buffer::Watched], 4 * u64::from(place), &index.to_le_bytes());
        queue.write_buffer(&self.state[Buffer::Atomics], self.plan.atomics.trace(place).start, &[0; 4]);
    }

    /// What an action's subject is, in words. None for one that happens where the agent stands.
    pub(crate) fn name_of_subject(&self, action: usize, subject: u32) -> Option<String> {
        let (scenario, target) = (&self.scenario, self.scenario.actions[action].target);
        let at = |point: Vec2| {
            let DVec3 { x, y, z } = scenario.world.locate(point);
            if scenario.world.stack().is_some() {
                format!("({x:.0}, {y:.0}, {z:.0})")
            } else {
                format!("({x:.0}, {y:.0})")
            }
        };
        Some(match target {
            Target::Here => return None,
            _ if target.is_agent() => format!("agent {subject}"),
            _ if target.is_far() => {
                at(UVec2::new(subject & 0xffff, subject >> 16).as_vec2() / 65535.0 * scenario.world.size())
            }
            _ if let Some(place) = target.area(subject, scenario) => place.name.clone(),
            Target::Waypoint => format!("waypoint {}", scenario.waypoints.as_ref()?.numbers.get(subject as usize)?),
            _ => {
                let place = self.state.spots_of_place.iter().position(|spots| spots.contains(&subject))?;
                format!("{} {}", scenario.places[place].name, at(self.state.spots[subject as usize]))
            }
        })
    }

    /// The last decision of the agent in a watch slot. None if it has made none since it was put there.
    pub(crate) fn decision(&self, place: u32) -> Result<Option<Decision>> {
        let trace = self.plan.atomics.trace(place);
        let len = (trace.end - trace.start) as usize / (4 * TRACE_ROW as usize);
        let rows: Vec<[u32; TRACE_ROW as usize]> = self.gpu.read_at(&self.state[Buffer::Atomics], trace.start, len)?;
        let [tick, count, winner, winners_target, margin] = rows[0];
        let actions = 1 << TRACE_REASON_SHIFT;
        let candidate = |&[kind, target, worth, distance, standing]: &[u32; 5]| Candidate {
            action: (kind % actions) as usize,
            target: Some(target).filter(|&target| target != NONE),
            worth: f32::from_bits(worth),
            standing: f32::from_bits(standing),
            distance: f32::from_bits(distance),
            offered: kind & TRACE_OFFERED != 0,
            reachable: kind & TRACE_REACHABLE != 0,
            current: kind & TRACE_CURRENT != 0,
            won: (kind % actions, target) == (winner, winners_target),
            odds: None,
            reason: Reason(kind % TRACE_OFFERED / actions),
        };
        let mut candidates = Vec::from_iter(rows[1..].iter().take(count as usize).map(candidate));
        if margin != NONE {
            set_odds(&mut candidates, f32::from_bits(margin));
        }
        Ok((tick > 0).then_some(Decision { tick, candidates }))
    }
}
