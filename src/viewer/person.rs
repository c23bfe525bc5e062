//! An agent, in the terms that the panels use.

use glam::Vec2;

use super::names;
use crate::{
    columns::Feeling,
    layout::{
        constants::{STAGE_QUEUED, STAGE_TO_COME},
        records::Body,
    },
    scenario::{Action, Place, Scenario, Target},
    sim::{
        Simulation,
        probe::{Dossier, Expression},
        relationships::Relationship,
    },
};

#[derive(Clone, Copy)]
pub(super) struct Acquaintance {
    pub id: u32,
    pub slot: usize,
    pub perception: f32,
}

pub(super) struct Person {
    pub id: u32,
    pub name: String,
    pub group: usize,
    /// Pleasantness and energy.
    pub mood: Vec2,
    pub desired_energy: f32,
    pub thresholds: [f32; 7],
    pub expression: Expression,
    /// The feeling that it remembers for each slot of its ties.
    pub memories: [Feeling; 8],
    /// A record of the scenario's columns.
    pub mind: Vec<u32>,
    /// The best liked first.
    pub ties: Vec<Acquaintance>,
    pub relationships: Vec<Relationship>,
    /// None once it has left.
    pub body: Option<Body>,
    /// Where its last move began and ended. None once it has left.
    pub track: Option<[Vec2; 2]>,
    pub route: Vec2,
    action: Option<usize>,
    /// How many are ahead of it, if it is in a queue.
    rank: Option<u32>,
    pub partner: Option<u32>,
    pub destination: Option<Vec2>,
}

impl Person {
    pub fn new(simulation: &Simulation, id: u32, dossier: Dossier) -> Self {
        let mut relationships = dossier.relationships(&simulation.scenario);
        relationships.sort_by(|a, b| b.perception.unwrap_or(0.5).total_cmp(&a.perception.unwrap_or(0.5)));
        let Dossier { body, desired_energy, thresholds, expression, memories, mind, ties } = dossier;
        let scenario = &simulation.scenario;
        let value = |name| scenario.columns.named(name).get(&mind);
        let action = Some(value("action") as usize).filter(|&action| action < scenario.actions.len() && body.is_some());
        let (target, subject) = (action.map(|action| scenario.actions[action].target), value("subject") as u32);
        let destination = match target {
            Some(target) if let Some(area) = target.area(subject, scenario).and_then(Place::area) => {
                body.map(|body| area.nearest(body.position))
            }
            Some(Target::Scene(_) | Target::Thing(_) | Target::Away | Target::Pointer) => {
                Some(Vec2::new((subject & 0xffff) as f32, (subject >> 16) as f32) / 65535.0 * scenario.world.size())
            }
            Some(Target::Go(_) | Target::Patrol(_) | Target::Waypoint) => {
                simulation.state.spots.get(subject as usize).copied()
            }
            _ => None,
        };

        let mut ties =
            Vec::from_iter(ties.into_iter().map(|(slot, id, perception)| Acquaintance { id, slot, perception }));
        ties.sort_by(|a, b| b.perception.total_cmp(&a.perception).then(a.id.cmp(&b.id)));
        Self {
            id,
            body,
            name: names::of(scenario, id),
            group: value("group") as usize,
            mood: Vec2::new(value("pleasantness") as f32, value("energy") as f32),
            desired_energy,
            thresholds,
            expression,
            memories,
            ties,
            relationships,
            track: body.map(|body| [body.position - body.velocity() * scenario.tick as f32, body.position]),
            route: body.map(|body| body.route()).unwrap_or_default(),
            action,
            rank: (value("stage") as u32 == STAGE_QUEUED).then(|| value("rank") as u32),
            partner: target.is_some_and(Target::is_agent).then_some(subject),
            destination,
            mind,
        }
    }

    /// Its action, that action's subject, and its body's goal: its route is a new one whenever these change.
    pub fn errand(&self, scenario: &Scenario) -> [u32; 3] {
        let bits = |name| scenario.columns.named(name).bits(&self.mind);
        [bits("action"), bits("subject"), self.body.map_or(0, |body| body.goal)]
    }

    pub fn action<'a>(&self, scenario: &'a Scenario) -> Option<&'a Action> {
        self.action.map(|action| &scenario.actions[action])
    }

    /// What it is doing, in a few words.
    pub fn doing(&self, scenario: &Scenario) -> String {
        let Some(action) = self.action(scenario) else {
            let absence = if scenario.columns.named("stage").bits(&self.mind) == STAGE_TO_COME {
                "has yet to come"
            } else {
                "has left"
            };
            return if self.track.is_some() { "idle" } else { absence }.to_owned();
        };
        let detail = match (self.partner, self.destination.zip(self.track)) {
            _ if let Some(rank) = self.rank => format!(", no. {} in the queue", rank + 1),
            (Some(partner), _) => format!(" with {}", names::of(scenario, partner)),
            (_, Some((destination, [_, here]))) if self.route != Vec2::ZERO => {
                format!(", {:.0} m to go", scenario.world.in_plan(destination).distance(scenario.world.in_plan(here)))
            }
            _ => String::new(),
        };
        format!("{}{detail}", action.name)
    }
}
