//! The `[[events]]` tables.

use super::{
    scene::{On, Scene},
    signals,
};
use crate::{
    columns::Kind,
    error::Result,
    formula::Type,
    scenario::{
        Scenario,
        language::{
            effects::{Effect, Slot},
            inputs::{Formula, Input},
            scope::Scope,
        },
        source::{
            document::{Node, Table},
            keys::MAX_SECONDS,
        },
    },
};

pub(crate) const MAX_EVENTS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub name: String,
    /// For an event that the file gives no name: all that its table says, by which a fork recognises it.
    pub contents: Option<String>,
    /// In seconds: when the event first fires, and the period of its repeats.
    pub at: f64,
    pub every: Option<f64>,
    pub when: Formula,
    /// For an event that has only a condition, or is `told`:
    /// its bit in `flags`, which remembers whether the condition held.
    pub flag: Option<u32>,
    pub scene: Scene,
    pub effects: Vec<Effect>,
    /// The signal that the event gives to each agent that it reaches.
    pub emits: Option<usize>,
    /// The agent that the signal is about. None for the agent that the event reaches.
    pub about: Option<Formula>,
    /// The id of the actor that the event's stimulus or signal comes from.
    pub source: Option<u32>,
    /// In seconds: for how long the `source` actor tells the event to all who come into its sight.
    pub told: Option<f64>,
    /// Whether the drama manager picks the event's time.
    pub(crate) is_drawn: bool,
    /// Whether the event fires only when a program or the viewer injects it.
    pub is_injected: bool,
    /// Whether the event builds or clears a place.
    pub builds: bool,
}

impl Event {
    pub(crate) fn is_of_answer(&self) -> bool {
        !self.at.is_finite() && !self.is_injected
    }

    pub(crate) fn read_all(node: &Node, scenario: &Scenario, scope: Scope) -> Result<Vec<Self>> {
        let mut events: Vec<Self> = Vec::new();
        for node in node.list("[[events]]")? {
            let mut event = Self::read(node, events.len(), scenario, scope)?;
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

    /// Adds an event that holds the effects of an answer in a dialogue, if it has any.
    /// Only that answer fires the event. `partner` is the actor who gives it, if the dialogue names one.
    pub(crate) fn of_answer(
        table: Table,
        (name, partner): (&str, Option<u32>),
        scenario: &Scenario,
        scope: Scope,
        events: &mut Vec<Self>,
    ) -> Result<Option<usize>> {
        let effects = scope.effects(table)?;
        if effects.is_empty() && table.get("emit").or(table.get("about")).is_none() {
            return Ok(None);
        }
        let source = table.read("from", |node| scenario.actor_named(node))?.or(partner);
        let (emits, about) = read_signal(table, source, scenario, scope)?;
        if events.len() == MAX_EVENTS {
            let message = format!("a scenario has at most {MAX_EVENTS} events and answers with effects");
            return Err(table.site.error(message).help("remove some"));
        }
        events.push(Self {
            name: name.to_owned(),
            contents: None,
            at: f64::INFINITY,
            every: None,
            when: Formula::truth(true),
            flag: None,
            scene: Scene { on: On::Agents, groups: scope.members, place: None, radius: 0.0 },
            effects,
            emits,
            about,
            source,
            told: None,
            is_drawn: false,
            is_injected: false,
            builds: false,
        });
        Ok(Some(events.len() - 1))
    }

    /// How many flag bits are used by the events that have this `on`.
    pub(crate) fn flags(events: &[Self], on: On) -> u32 {
        events.iter().filter(|event| event.scene.on == on && event.flag.is_some()).count() as u32
    }

    fn read(node: &Node, number: usize, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = node.table()?;
        // An agent thinks no more often than this, and so can be reached no more often.
        let think = scenario.seconds_in(scenario.think_ticks);
        let every = table.read("every", |node| node.number(think..=MAX_SECONDS))?;
        let at = table.read("at", |node| node.number(0.0..=MAX_SECONDS))?.or(every);
        table.one_of(&["drawn", "at"]).and_then(|_| table.one_of(&["drawn", "every"]))?;
        let (is_drawn, told) = (table.truth("drawn")?, table.read("told", |node| node.number(think..=MAX_SECONDS))?);
        let is_injected = table.truth("injected")?;
        if is_injected {
            table.require("name", "name = \"explosion\"")?;
            let timings = ["at", "every", "when", "drawn", "told"];
            timings.into_iter().try_for_each(|key| table.forbid(key, "is not for an event that is injected"))?;
        }
        let at = at.or(is_drawn.then_some(0.0)).or(is_injected.then_some(f64::INFINITY));
        if told.is_some() {
            table.require("from", "from = \"ACTOR\"")?;
            ["every", "on"].into_iter().try_for_each(|key| table.forbid(key, "is not for an event that is told"))?;
        }
        if at.is_none() && table.get("when").is_none() {
            return Err(node
                .site
                .error("this event never happens")
                .help("add `at = 60`, `every = 60`, a `when`, or `injected = true`"));
        }
        let first_door = scenario.first_door_variable();
        let mut doors =
            Vec::from_iter(scenario.doors().map(|(place, door)| (place.name.as_str(), first_door + door.number)));
        doors.extend(scenario.rides().map(|(_, place, variable)| (place.name.as_str(), variable)));
        let built = Vec::from_iter(scenario.buildable().map(|(_, place, variable)| (place.name.as_str(), variable)));
        check_buildable(table, scenario)?;
        let built = switch_effects(table, ["build", "clear"], "place", &built)?;
        let builds = !built.is_empty();
        let switches = [switch_effects(table, ["open", "shut"], "door", &doors)?, built].concat();
        let (scene, scope) =
            Scene::read(table, None, if switches.is_empty() { On::Agents } else { On::World }, scenario, scope)?;
        if !switches.is_empty() && scene.on != On::World {
            table.forbid("on", "can only be \"world\" in an event that has `open`, `shut`, `build` or `clear`")?;
        }
        let effects = [switches, scope.effects(table)?].concat();
        if scene.on != On::Agents {
            table.forbid("emit", "is only for agents")?;
        }
        let source = table.read("from", |node| scenario.actor_named(node))?;
        let (emits, about) = read_signal(table, source, scenario, scope)?;
        let stirs = |effect: &Effect| match effect.slot {
            Slot::Column(_, column) => matches!(scenario.columns[column].kind, Kind::Pole { .. }),
            _ => false,
        };
        let is_blamed = scenario.blames_effects() && effects.iter().any(stirs);
        if emits.is_none() && told.is_none() && table.get("stimulus").is_none() && !is_blamed {
            let why = "is only for an event with `stimulus`, `emit` or `told`, or one that changes an emotion in a scenario with facets or episodes";
            table.forbid("from", why)?;
        }
        if effects.is_empty() && emits.is_none() {
            return Err(node.site.error("this event changes nothing").help(
                "give it an `add`, a `set`, a `stimulus`, an `emit`, an `open`, a `shut`, a `build` or a `clear`",
            ));
        }
        let event = Self {
            name: table.read("name", Node::text)?.map_or_else(|| format!("events.{number}"), str::to_owned),
            contents: table.get("name").is_none().then(|| node.canonical()),
            at: at.unwrap_or(0.0),
            every,
            when: scope.condition(table, "when")?,
            flag: (at.is_none() || told.is_some()).then_some(0),
            told,
            is_drawn,
            is_injected,
            builds,
            scene,
            effects,
            emits,
            about,
            source,
        };
        if builds && scenario.copies > 1 && !event.is_alike_in_all_copies(scenario) {
            let error =
                table.require("when", "")?.site.error("copies share one map, and this could differ between them");
            return Err(error.help("use only the clock here, or one copy, or a `door` in place of the obstacle"));
        }
        Ok(event)
    }

    /// Whether the event's condition is sure to hold in all copies at once.
    pub fn is_alike_in_all_copies(&self, scenario: &Scenario) -> bool {
        let is_alike = |input: &Input| match *input {
            Input::Time | Input::Hour | Input::Day => true,
            Input::Parameter(n) => scenario.parameters[n].values.len() == 1,
            Input::Switch(n) => scenario.buildable().any(|built| built.2 == n),
            _ => false,
        };
        !self.when.is_random() && self.when.inputs().all(is_alike)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.effects.iter().map(|effect| &effect.formula).chain([&self.when]).chain(&self.about)
    }
}

/// The signal of `emit`, and the agent that it is about.
fn read_signal(
    table: Table,
    source: Option<u32>,
    scenario: &Scenario,
    scope: Scope,
) -> Result<(Option<usize>, Option<Formula>)> {
    let Some(signal) = table.read("emit", |node| signals::named(node, scenario))? else {
        return table.forbid("about", "is only for `emit`").map(|()| (None, None));
    };
    let about = table.read("about", |node| scope.formula(node, Type::Agent))?;
    Ok((Some(signal), about.or(source.map(|actor| Formula::input(Input::Actor(actor))))))
}

/// Says which key a place lacks that `build` or `clear` names.
fn check_buildable(table: Table, scenario: &Scenario) -> Result<()> {
    for key in ["build", "clear"] {
        for node in table.read(key, Node::one_or_more)?.unwrap_or_default() {
            let place =
                &scenario.places[node.choice("place", scenario.places.iter().map(|place| place.name.as_str()))?];
            if place.starts_built.is_none() {
                let key = if place.area().is_some() {
                    "obstacle = \"absent\"` or `\"present\""
                } else {
                    "built = false` or `true"
                };
                let error = node.site.error(format!("`{}` cannot be built or cleared", place.name));
                let help =
                    place.door.map_or(format!("give the place `{key}`"), |_| "use `open` or `shut` for a door".into());
                return Err(error.help(help));
            }
        }
    }
    Ok(())
}

/// A door, or a place that can be built, is a variable of the world. The first of `keys` sets it to 1, and the second
/// to 0. `switches` has the name and the variable of each `what`.
fn switch_effects(table: Table, keys: [&str; 2], what: &str, switches: &[(&str, usize)]) -> Result<Vec<Effect>> {
    let mut effects: Vec<Effect> = Vec::new();
    for (key, value) in keys.into_iter().zip([1.0, 0.0]) {
        for node in table.read(key, Node::one_or_more)?.unwrap_or_default() {
            let slot = Slot::World(switches[node.choice(what, switches.iter().map(|switch| switch.0))?].1);
            if effects.iter().any(|earlier| earlier.slot == slot) {
                let help = format!("keep it in one of `{}` and `{}`", keys[0], keys[1]);
                return Err(node.site.error(format!("this {what} is named twice")).help(help));
            }
            effects.push(Effect { slot, formula: Formula::number(value), adds: false, joins: None });
        }
    }
    Ok(effects)
}
