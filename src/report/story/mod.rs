//! One agent's story: what happened to it and who did it, how it felt, and how it chose. It is read from the GPU at
//! each of the agent's thinks.

mod moments;
mod social;
mod waits;
mod words;

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    columns::{NOBODY, Role},
    error::Result,
    layout::constants::{STAGE_LEFT, STAGE_TO_COME},
    scenario::{Group, Scenario},
    sim::{
        Simulation,
        intent::Intent,
        probe::{Dossier, Probe},
        trace::{Candidate, Decision},
    },
};

/// Only this many of the latest moments are kept.
const MOST_MOMENTS: usize = 1000;

/// Serialised, it is what `explain --json` prints.
#[derive(Serialize)]
pub(crate) struct Story {
    format: u32,
    scenario: String,
    agent: u32,
    copy: u32,
    seconds: f64,
    state_hash: String,
    group: String,
    /// `present`, `left` or `to_come`.
    status: &'static str,
    position: Option<[f64; 2]>,
    /// In a world with heights: its height, the floor or the link that it is on, and what it has to do with a lift.
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    floor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lift: Option<String>,
    action: Option<String>,
    /// What is holding it up, if anything is.
    waiting: Option<Moment>,
    traits: Map<String, Value>,
    mood: Map<String, Value>,
    emotions: Map<String, Value>,
    variables: Map<String, Value>,
    goals: Vec<String>,
    plan: Vec<String>,
    ties: Vec<social::Tie>,
    recollections: Vec<social::Remembered>,
    spots: Vec<crate::sim::spot_state::SpotInMind>,
    /// Events that recur too often to list one by one, with how often each happened to the agent.
    routine: Map<String, Value>,
    /// Events and signals that changed nothing, with how often each was left out of the story.
    left_out: Map<String, Value>,
    /// How many moments came before those that are kept.
    earlier: u64,
    story: VecDeque<Moment>,
    decision: Option<Weighing>,
}

/// Something that happened to the agent, or that it did.
#[derive(Clone, Default, Serialize)]
struct Moment {
    time: f64,
    /// Such as `began` or `heard`. `name` is the action, event or signal concerned.
    kind: &'static str,
    name: Option<String>,
    /// The other agent involved.
    by: Option<u32>,
    text: String,
    /// The values that changed since the previous think. Of the moments of one think, only one carries them.
    changes: Map<String, Value>,
    /// Why an action failed, or what the agent waited for; and the condition that was false, if that is why.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clause: Option<String>,
    /// How long a wait lasted, and where it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<[f64; 2]>,
    /// Whether it is of a think in which an actor spoke to the agent, or changed their relationship, or of the next; or is
    /// the first plan after such a change.
    #[serde(skip)]
    is_turning_point: bool,
}

/// The agent's latest decision.
#[derive(Serialize)]
struct Weighing {
    time: f64,
    decider: String,
    choice: Option<String>,
    candidates: Vec<Weighed>,
}

#[derive(Serialize)]
struct Weighed {
    action: String,
    target: Option<String>,
    /// None if the action was ruled out before any target was scored.
    score: Option<f32>,
    standing: Option<f32>,
    distance: Option<f32>,
    offered: bool,
    reachable: bool,
    current: bool,
    chosen: bool,
    /// In a weighted draw, its chance from 0 to 1.
    odds: Option<f32>,
    /// Why it was not on offer: as a name, as the clause of `when` or `needs` that was false, and in words.
    reason: Option<&'static str>,
    clause: Option<String>,
    why_not: Option<String>,
}

/// One line of a story, for a panel.
pub(crate) struct Line {
    pub time: f64,
    pub text: String,
    /// The other agent involved.
    pub by: Option<u32>,
    /// Whether the agent failed, was held up or found no way.
    pub is_trouble: bool,
}

/// Follows an agent through a run.
pub(crate) struct Biographer {
    copy: u32,
    id: u32,
    probe: Probe,
    /// The agent's state at its last think. `told` is its mind as of the last reported change in its feelings.
    last: Dossier,
    told: Vec<u32>,
    /// Whether its last think was a turning point, and whether it has yet to plan since its relationship with an actor
    /// changed.
    was_turned: bool,
    awaits_plan: bool,
    waits: waits::Waits,
    routine: Map<String, Value>,
    left_out: Map<String, Value>,
    earlier: u64,
    moments: VecDeque<Moment>,
}

impl Biographer {
    pub fn new(simulation: &Simulation, copy: u32, id: u32) -> Result<Self> {
        simulation.watch(0, Some((copy, id)));
        let probe = Probe::new(simulation)?;
        let last = probe.dossiers(simulation, copy, &[id])?.remove(0);
        Ok(Self {
            copy,
            id,
            probe,
            told: last.mind.clone(),
            last,
            was_turned: false,
            awaits_plan: false,
            waits: waits::Waits::default(),
            routine: Map::new(),
            left_out: Map::new(),
            earlier: 0,
            moments: VecDeque::new(),
        })
    }

    /// Records what has happened, and returns the tick of the agent's next think.
    pub fn catch_up(&mut self, simulation: &Simulation) -> Result<u32> {
        let now = self.probe.dossiers(simulation, self.copy, &[self.id])?.remove(0);
        let mut moments = self.moments_until(simulation, &simulation.read_diary()?, &now);
        let is_by_actor = |moment: &Moment| simulation.scenario.actors().any(|actor| Some(actor.0) == moment.by);
        let is_turned = moments.iter().any(|it| it.kind == "said" || (it.kind == "relationship" && is_by_actor(it)));
        let is_turning_point = std::mem::replace(&mut self.was_turned, is_turned) || is_turned;
        self.awaits_plan |= moments.iter().any(|it| it.kind == "relationship" && is_by_actor(it));
        for moment in moments.iter_mut().filter(|moment| moment.kind != "drifted") {
            moment.is_turning_point =
                (moment.kind == "planned" && std::mem::take(&mut self.awaits_plan)) || is_turning_point;
        }
        if let Some(wait) = self.follow_waits(simulation, &now)? {
            self.insert(wait);
        }
        self.moments.extend(moments);
        self.earlier += self.moments.drain(..self.moments.len().saturating_sub(MOST_MOMENTS)).count() as u64;
        self.last = now;
        Ok((simulation.ticks + 1 + self.id).next_multiple_of(simulation.scenario.think_ticks) - self.id)
    }

    /// A wait is known only once it is over, and is listed at the time when it began.
    fn insert(&mut self, wait: Moment) {
        self.moments.insert(self.moments.partition_point(|moment| moment.time <= wait.time), wait);
    }

    /// Where the agent was at its last think. None if it was not in the world.
    pub fn position(&self) -> Option<glam::Vec2> {
        self.last.body.map(|body| body.position)
    }

    /// The story so far, in the lines that `explain` prints, with any wait that is still going on last. `name` names
    /// the other agents.
    pub fn lines(&self, simulation: &Simulation, name: impl Fn(u32) -> String) -> Vec<Line> {
        let line = |moment: &Moment, again: String| {
            let (text, by) = (moment.words() + &again, moment.by.filter(|&id| id != self.id));
            Line {
                time: moment.time,
                text: by.map(|id| text.replace(&moments::who(&simulation.scenario, id), &name(id))).unwrap_or(text),
                by,
                is_trouble: ["failed", "held_up", "cut_off"].contains(&moment.kind),
            }
        };
        let rows = words::Row::all_of(&self.moments);
        let told = rows.iter().map(|row| line(&self.moments[row.first], row.again(&self.moments)));
        told.chain(self.waits.going_on(simulation).map(|wait| line(&wait, String::new()))).collect()
    }

    pub fn finish(mut self, simulation: &mut Simulation) -> Result<Story> {
        let waiting = self.present_wait(simulation)?;
        waiting.iter().for_each(|wait| self.insert(wait.clone()));
        let (state_hash, decision) = (simulation.hash()?, simulation.decision(0)?);
        let (scenario, mind) = (&simulation.scenario, &self.last.mind);
        let bits = |field| scenario.columns.named(field).bits(mind);
        let group = &scenario.groups[bits("group") as usize];
        let values = |roles: &[Role]| {
            let columns = scenario.columns.iter().enumerate().filter(|(_, column)| roles.contains(&column.role));
            let own = columns.filter(|(n, column)| column.role != Role::Variables || group.has(*n));
            let own = own.filter(|(_, column)| column.spot_of.is_none());
            let value = |(_, column): (usize, &crate::columns::Column)| {
                (
                    column.name.clone(),
                    Some(rounded(column.get(mind))).filter(|&value| !column.holds_agent || value != NOBODY).into(),
                )
            };
            own.map(value).collect()
        };
        let intent = Intent::of(scenario, mind);
        Ok(Story {
            format: 1,
            scenario: scenario.name.clone(),
            agent: self.id,
            copy: self.copy,
            seconds: scenario.seconds_in(simulation.ticks),
            state_hash,
            group: group.name.clone(),
            status: match bits("stage") {
                STAGE_LEFT => "left",
                STAGE_TO_COME => "to_come",
                _ => "present",
            },
            position: self
                .last
                .body
                .map(|body| scenario.world.locate(body.position).truncate().to_array().map(rounded)),
            z: self
                .last
                .body
                .filter(|_| scenario.world.stack().is_some())
                .map(|body| rounded(scenario.world.locate(body.position).z)),
            floor: self.last.body.and_then(|body| scenario.world.floor_at(body.position)).map(str::to_owned),
            lift: self.last.body.and_then(|body| lift_words(scenario, body.position, &self.last.mind)),
            action: scenario.actions.get(bits("action") as usize).map(|action| action.name.clone()),
            waiting,
            traits: values(&[Role::Personality, Role::Temperament]),
            mood: values(&[Role::Mood]),
            emotions: values(&[Role::Emotion, Role::Intensity]),
            variables: values(&[Role::Variables, Role::Tags]),
            goals: intent.goals,
            plan: intent.steps.into_iter().skip(intent.done).map(|step| step.name).collect(),
            ties: social::ties(scenario, &self.last),
            recollections: social::recollections(scenario, mind, simulation.ticks),
            spots: simulation.spots_in_mind(mind),
            routine: self.routine,
            left_out: self.left_out,
            earlier: self.earlier,
            story: self.moments,
            decision: decision.map(|decision| weighing(simulation, group, &decision)),
        })
    }
}

/// Rounds to the shortest decimal that gives the same `f32`.
fn rounded(value: f64) -> f64 {
    (value as f32).to_string().parse().unwrap_or(value)
}

fn weighing(simulation: &Simulation, group: &Group, decision: &Decision) -> Weighing {
    let scenario: &Scenario = &simulation.scenario;
    let weighed = |candidate: &Candidate| Weighed {
        action: scenario.actions[candidate.action].name.clone(),
        target: candidate.target.and_then(|subject| simulation.name_of_subject(candidate.action, subject)),
        score: candidate.target.map(|_| candidate.worth),
        standing: candidate.target.map(|_| candidate.standing),
        distance: candidate.target.map(|_| candidate.distance),
        offered: candidate.offered,
        reachable: candidate.reachable,
        current: candidate.current,
        chosen: candidate.won,
        odds: candidate.odds,
        reason: candidate.why_not(scenario).map(|why| why.0),
        clause: candidate
            .reason
            .clause(&scenario.actions[candidate.action])
            .filter(|_| !candidate.offered)
            .map(str::to_owned),
        why_not: candidate.why_not(scenario).map(|why| why.1),
    };
    let candidates = Vec::from_iter(decision.candidates.iter().map(weighed));
    Weighing {
        time: scenario.seconds_in(decision.tick),
        decider: Vec::from_iter(group.deciders.iter().map(|decider| decider.name())).join(" + "),
        choice: candidates.iter().find(|candidate| candidate.chosen).map(|candidate| candidate.action.clone()),
        candidates,
    }
}

/// As in "waiting for the lift `west`".
fn lift_words(scenario: &Scenario, position: glam::Vec2, mind: &[u32]) -> Option<String> {
    let (stack, ticket) =
        (scenario.world.stack()?, scenario.columns.find(crate::columns::LIFT_TICKET.name)?.bits(mind));
    let pad = stack.pads.get((ticket >> 16).checked_sub(1)? as usize)?;
    let is_inside = matches!(stack.role_at(stack.cell_at(position)), crate::world::stack::Role::Car { .. });
    Some(format!("{} the lift `{}`", if is_inside { "riding" } else { "waiting for" }, stack.links[pad.link].name))
}
