//! The `[[events]]` tables.

use super::{
    MAX_SECONDS,
    document::Node,
    groups::GroupSet,
    names::{Effect, Scope, Subject},
    places::{self, Place},
};
use crate::error::Result;

pub(crate) const MAX_EVENTS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub name: String,
    /// In seconds: the first time, and then how often.
    pub at: f64,
    pub every: Option<f64>,
    pub groups: GroupSet,
    /// None for everywhere.
    pub place: Option<usize>,
    /// How far from the place it is felt.
    pub radius: f32,
    pub effects: Vec<Effect>,
}

impl Event {
    /// `think` is the time between an agent's thinks, which is as often as an event can reach it.
    pub(super) fn read_all(node: &Node, think: f64, places: &[Place], scope: Scope) -> Result<Vec<Self>> {
        let nodes = node.list("[[events]]")?;
        if let Some(extra) = nodes.get(MAX_EVENTS) {
            return Err(extra
                .site
                .error(format!("a scenario has at most {MAX_EVENTS} events"))
                .help("repeat one with `every`"));
        }
        nodes.iter().enumerate().map(|(number, node)| Self::read(node, number, think, places, scope)).collect()
    }

    fn read(node: &Node, number: usize, think: f64, places: &[Place], scope: Scope) -> Result<Self> {
        let table = node.table(&["name", "at", "every", "groups", "place", "radius", "add", "set"])?;
        let every = table.read("every", |node| node.number(think..=MAX_SECONDS))?;
        let at = match every {
            Some(every) => table.number_or("at", 0.0..=MAX_SECONDS, every)?,
            None => table.require("at", "at = 60")?.number(0.0..=MAX_SECONDS)?,
        };
        let place = table.read("place", |node| node.choice("place", places::names(places)))?;
        if place.is_none() {
            table.forbid("radius", "needs a `place`")?;
        }
        /// In metres from a spot, unless the event says.
        const EARSHOT: f64 = 10.0;
        let reach = place
            .filter(|&place| places[place].spots() > 0)
            .map_or(0.0, |place| EARSHOT.max(places[place].radius.into()));
        let subject = if place.is_some() { Subject::Place } else { Subject::Nothing };
        let scope = Scope { members: GroupSet::read(table, scope.groups)?, subject, ..scope };
        let effects = scope.effects(table)?;
        if effects.is_empty() {
            return Err(node.site.error("this event changes nothing").help("give it an `add` or a `set`"));
        }
        Ok(Self {
            name: table.read("name", Node::text)?.map_or_else(|| format!("events.{number}"), str::to_owned),
            at,
            every,
            groups: scope.members,
            place,
            radius: table.number_or("radius", 0.0..=1e5, reach)? as f32,
            effects,
        })
    }
}
