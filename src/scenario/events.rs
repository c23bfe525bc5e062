//! The `[[events]]` tables.

use super::{
    Effect, Formula, MAX_SECONDS, On, Scene, Slot,
    document::{Node, Table},
    names::Scope,
    signals,
};
use crate::error::Result;

pub(crate) const MAX_EVENTS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub name: String,
    /// In seconds: the first time, and then how often.
    pub at: f64,
    pub every: Option<f64>,
    pub when: Formula,
    /// For one that has only a condition: the bit that remembers whether that held.
    pub flag: Option<u32>,
    pub scene: Scene,
    pub effects: Vec<Effect>,
    /// The kind of signal that it gives to the agents that it happens to.
    pub emits: Option<usize>,
    /// The id of the actor that its stimulus or its signal comes from.
    pub source: Option<u32>,
}

impl Event {
    pub(super) fn read_all(node: &Node, scope: Scope) -> Result<Vec<Self>> {
        let mut events: Vec<Self> = Vec::new();
        for node in node.list("[[events]]")? {
            let mut event = Self::read(node, events.len(), scope)?;
            event.flag = event.flag.map(|_| Self::flags(&events, event.scene.on));
            if events.len() == MAX_EVENTS || event.flag == Some(u32::BITS) {
                let message = format!(
                    "a scenario has at most {MAX_EVENTS} events, of which {} may have only a `when`",
                    u32::BITS
                );
                return Err(node.site.error(message).help("repeat one with `every`"));
            }
            events.push(event);
        }
        Ok(events)
    }

    /// How many bits those of one kind take.
    pub(super) fn flags(events: &[Self], on: On) -> u32 {
        events.iter().filter(|event| event.scene.on == on && event.flag.is_some()).count() as u32
    }

    fn read(node: &Node, number: usize, scope: Scope) -> Result<Self> {
        let table = node.table(
            &[
                &["name", "at", "every", "when", "add", "set", "open", "shut", "emit", "stimulus", "from"][..],
                &Scene::KEYS,
            ]
            .concat(),
        )?;
        // An agent thinks no more often than this, and so can be reached no more often.
        let think = scope.scenario.seconds_in(scope.scenario.think_ticks);
        let every = table.read("every", |node| node.number(think..=MAX_SECONDS))?;
        let at = table.read("at", |node| node.number(0.0..=MAX_SECONDS))?.or(every);
        if at.is_none() && table.get("when").is_none() {
            return Err(node.site.error("this event never happens").help("add `at = 60`, `every = 60` or a `when`"));
        }
        let doors = door_effects(table, scope)?;
        let (scene, scope) = Scene::read(table, None, if doors.is_empty() { On::Agents } else { On::World }, scope)?;
        if !doors.is_empty() && scene.on != On::World {
            table.forbid("on", "can only be \"world\" in an event that opens or shuts a door")?;
        }
        let effects = [doors, scope.effects(table)?].concat();
        if scene.on != On::Agents {
            table.forbid("emit", "is only for agents")?;
        }
        let emits = table.read("emit", |node| signals::named(node, scope.scenario))?;
        if emits.is_none() && table.get("stimulus").is_none() {
            table.forbid("from", "is only for an event with `stimulus` or `emit`")?;
        }
        if effects.is_empty() && emits.is_none() {
            return Err(node
                .site
                .error("this event changes nothing")
                .help("give it an `add`, a `set`, a `stimulus`, an `emit`, an `open` or a `shut`"));
        }
        Ok(Self {
            name: table.read("name", Node::text)?.map_or_else(|| format!("events.{number}"), str::to_owned),
            at: at.unwrap_or(0.0),
            every,
            when: scope.condition(table, "when")?,
            flag: at.is_none().then_some(0),
            scene,
            effects,
            emits,
            source: table.read("from", |node| scope.scenario.actor_named(node))?,
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.effects.iter().map(|effect| &effect.formula).chain([&self.when])
    }
}

/// A door is a variable of the world, which is 1 while it is open.
fn door_effects(table: Table, scope: Scope) -> Result<Vec<Effect>> {
    let mut effects: Vec<Effect> = Vec::new();
    for (key, value) in [("open", 1.0), ("shut", 0.0)] {
        for node in table.read(key, Node::one_or_more)?.unwrap_or_default() {
            let door = node.choice("door", scope.scenario.doors().map(|door| door.0.name.as_str()))?;
            let slot = Slot::World(scope.scenario.first_door_variable() + door);
            if effects.iter().any(|earlier| earlier.slot == slot) {
                return Err(node.site.error("this door is named twice").help("keep it in one of `open` and `shut`"));
            }
            effects.push(Effect { slot, formula: Formula::number(value), adds: false, joins: None });
        }
    }
    Ok(effects)
}
