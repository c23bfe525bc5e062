//! What an agent thinks of each other agent that it knows, read from its ties and its mind.

use std::collections::BTreeMap;

use super::{Simulation, probe::Dossier};
use crate::{
    columns::{EMOTIONS, Feeling, sign_of},
    error::Result,
    layout::{
        Buffer,
        records::{Memories, Ties},
    },
    scenario::{
        Scenario, TIE_SLOTS,
        layers::{attitudes, emotion::IMPRESSION, imprints},
    },
};

/// One agent's side of a relationship, in its three views.
#[derive(Clone, Debug, Default)]
pub(crate) struct Relationship {
    pub other: u32,
    /// The numbers of the labels of the tie.
    pub labels: Vec<usize>,
    /// None for an actor to whom the agent has an attitude and no tie.
    pub perception: Option<f32>,
    pub memory: Feeling,
    /// The sum of the stimuli of each response type, by its number. It includes those that `memory` counts as.
    pub attitude: BTreeMap<usize, f32>,
}

impl Relationship {
    /// The relationships of an agent, in the order of the others' ids. `ties` is as `Ties::perceptions` gives it.
    fn all_of(
        scenario: &Scenario,
        mind: &[u32],
        ties: &[(usize, u32, f32)],
        memories: &[Feeling; TIE_SLOTS],
    ) -> Vec<Self> {
        let mut slots = BTreeMap::from_iter(scenario.actors().map(|actor| (actor.0, None)));
        slots.extend(ties.iter().rev().map(|&(slot, id, perception)| (id, Some((slot, perception)))));
        let personal = scenario.columns.readable("elasticity.personal").map(|it| scenario.columns[it].get(mind) as f32);
        let relationship = |(other, tie): (u32, Option<(usize, f32)>)| {
            let has_label =
                |label: &usize| ties.iter().any(|it| it.1 == other && scenario.ties[*label].slots.contains(&it.0));
            let mut it = Self {
                other,
                labels: (0..scenario.ties.len()).filter(has_label).collect(),
                perception: tie.map(|tie| tie.1),
                memory: tie.map(|tie| memories[tie.0]).unwrap_or_default(),
                attitude: attitudes::held(scenario, mind, other, tie.map(|tie| tie.0)).into_iter().collect(),
            };
            for (emotion, felt) in it.remembered().into_iter().enumerate().filter(|felt| felt.1 > 0.0) {
                for (kind, amount) in imprints::stimuli(scenario, emotion) {
                    *it.attitude.entry(kind).or_default() += amount * felt * personal.unwrap_or(0.0) / IMPRESSION;
                }
            }
            (tie.is_some() || !it.attitude.is_empty()).then_some(it)
        };
        slots.into_iter().filter_map(relationship).collect()
    }

    /// How much of each of `EMOTIONS` the agent remembers.
    pub fn remembered(&self) -> [f32; EMOTIONS.len()] {
        std::array::from_fn(|n| (sign_of(n) * self.memory[n / 2]).max(0.0) + 0.0)
    }

    /// The perception, and each remembered emotion and part of the attitude that is not 0, with its name.
    pub fn views(&self, scenario: &Scenario) -> Vec<(String, f32)> {
        let memory = EMOTIONS.iter().zip(self.remembered()).map(|(name, felt)| (format!("memory.{name}"), felt));
        let attitude = self.attitude.iter().map(|(&kind, &sum)| (Self::name_of_attitude(scenario, kind), sum));
        let perception = self.perception.map(|perception| ("perception".to_owned(), perception));
        perception.into_iter().chain(memory.chain(attitude).filter(|view| view.1 != 0.0)).collect()
    }

    pub fn name_of_attitude(scenario: &Scenario, kind: usize) -> String {
        format!("attitude.{}", scenario.layers.facets.responses[kind].name)
    }
}

impl Dossier {
    pub fn relationships(&self, scenario: &Scenario) -> Vec<Relationship> {
        Relationship::all_of(scenario, &self.mind, &self.ties, &self.memories)
    }
}

impl Simulation {
    /// Whether agents have ties, or attitudes to actors.
    pub(crate) fn has_relationships(&self) -> bool {
        self.plan.features.partners || attitudes::are_held(&self.scenario)
    }

    /// The relationships of every agent, copy after copy and in id order.
    pub(crate) fn relationships(&self) -> Result<impl Iterator<Item = Vec<Relationship>>> {
        let (scenario, minds, ties) = (&self.scenario, self.minds()?, self.ties()?);
        let count = if self.plan.features.emotions { ties.len() } else { 0 };
        let memories: Vec<Memories> = self.gpu.read_at(&self.state[Buffer::Ties], self.memories_at(0), count)?;
        let words = scenario.columns.words();
        Ok((0..minds.len() / words).map(move |n| {
            let ties = ties.get(n).copied().map(Ties::perceptions).unwrap_or_default();
            let memories = memories.get(n).copied().map(Memories::feelings).unwrap_or_default();
            Relationship::all_of(scenario, &minds[n * words..][..words], &ties, &memories)
        }))
    }
}
