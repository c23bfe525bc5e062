//! Actors: groups of one agent, such as the player, whom a scenario knows by name.

use super::groups::Group;
use crate::{
    error::Result,
    scenario::{Scenario, source::document::Node},
};

impl Scenario {
    /// Each group, with the id of its first agent.
    pub(crate) fn first_ids(&self) -> impl Iterator<Item = (u32, &Group)> {
        let first_ids = self.groups.iter().scan(0, |next, group| Some(std::mem::replace(next, *next + group.count)));
        first_ids.zip(&self.groups)
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = (u32, &Group)> {
        self.first_ids().filter(|actor| actor.1.is_actor)
    }

    pub(crate) fn actor_named(&self, node: &Node) -> Result<u32> {
        let actors = Vec::from_iter(self.actors());
        Ok(actors[node.choice("actor", actors.iter().map(|actor| actor.1.name.as_str()))?].0)
    }
}
