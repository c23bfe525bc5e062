//! What names mean in formulas, and the reading of formulas.

use std::cell::Cell;

use super::{
    ANY_NUMBER, Formula, Input, Scenario, Trait, Who, decisions,
    document::{Entry, Node, Table, Value},
    groups::GroupSet,
    lines,
};
use crate::{
    columns::{Columns, Kind, Role, heart::EMOTIONS, purpose::EPISODES},
    error::{Error, Result, Site, shorten},
    formula::{self, Type},
};

/// Over all formulas. Shader compilers slow down steeply past this.
const MAX_STEPS_IN_ALL: usize = 20_000;

/// What a formula is about, besides the agent itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Nothing,
    /// Anywhere that has a distance.
    Place,
    /// One that an action goes to.
    Area,
    /// With a bit for each variable that it is sure to have, and whether it is sure to have a limit.
    Spot {
        variables: u32,
        limited: bool,
    },
    Waypoint,
    Agent,
}

const FACTS: [(&str, Input, Type); 28] = [
    ("time", Input::Time, Type::Number),
    ("hour", Input::Hour, Type::Number),
    ("day", Input::Day, Type::Number),
    ("x", Input::X, Type::Number),
    ("y", Input::Y, Type::Number),
    ("speed", Input::Speed, Type::Number),
    ("desired_energy", Input::DesiredEnergy, Type::Number),
    ("nearby", Input::Nearby, Type::Number),
    ("party", Input::Party, Type::Number),
    ("me", Input::Id(Who::Me), Type::Agent),
    ("other", Input::Id(Who::Other), Type::Agent),
    ("nobody", Input::Nobody, Type::Agent),
    ("distance", Input::Distance, Type::Number),
    ("place.route", Input::Route, Type::Number),
    ("place.ahead", Input::Ahead, Type::Number),
    ("waited", Input::Waited, Type::Number),
    ("spot.queue", Input::Queue, Type::Number),
    ("spot.users", Input::Users, Type::Number),
    ("perception", Input::Perception(Who::Me), Type::Number),
    ("other.perception", Input::Perception(Who::Other), Type::Number),
    ("known", Input::Known, Type::Truth),
    ("other.busy", Input::OtherBusy, Type::Truth),
    ("other.seeks_me", Input::OtherSeeksMe, Type::Truth),
    ("waypoint.hops", Input::Hops, Type::Number),
    ("waypoint.best", Input::Best, Type::Truth),
    ("waypoints.visited", Input::Visited, Type::Number),
    ("waypoints.since", Input::SinceDiscovery, Type::Number),
    ("waypoints.unshared", Input::Unshared, Type::Number),
];

/// Those of layers that few scenarios have. A scenario may use them for its own things instead.
const SPARE_FACTS: [(&str, Input, Type); 5] = [
    ("unnoticed", Input::Unnoticed, Type::Number),
    ("met", Input::Met, Type::Truth),
    ("bored", Input::Bored, Type::Truth),
    ("threat.known", Input::Threatened, Type::Truth),
    ("threat.distance", Input::ThreatDistance, Type::Number),
];

/// The fixed columns of `agents.csv`, where variables get columns too; and the words that come before a dot.
const RESERVED: [&str; 15] = [
    "id",
    "copy",
    "group",
    "vx",
    "vy",
    "present",
    "walked",
    "left_at",
    "arrived_at",
    "action",
    "spot",
    "place",
    "world",
    "tie",
    "doing",
];

/// Checks that a name is one word of a formula.
pub(super) fn check_word(entry: &Entry) -> Result<()> {
    let name = entry.key.as_str();
    if name.starts_with(char::is_numeric) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        let error = entry.site.error(format!("`{}` cannot be a name in a formula", shorten(name)));
        return Err(error.help("use letters, digits and `_`, starting with a letter"));
    }
    Ok(())
}

/// Checks that a name can come before a dot.
pub(super) fn check_prefix(entry: &Entry) -> Result<()> {
    check_word(entry)?;
    if RESERVED.contains(&entry.key.as_str()) || entry.key == "other" { Err(already_taken(entry)) } else { Ok(()) }
}

pub(super) fn already_taken(entry: &Entry) -> Error {
    entry
        .site
        .error(format!("`{}` already means something", entry.key))
        .help(format!("call it `my_{}`, say", entry.key))
}

/// Checks that a formula could use this name for something new, which none of the `others` is called.
pub(super) fn check_new<'a>(entry: &Entry, mut others: impl Iterator<Item = &'a str>) -> Result<()> {
    check_word(entry)?;
    let name = entry.key.as_str();
    let taken = formula::reserved_words().chain(RESERVED).any(|word| word == name)
        || name.starts_with("chosen_")
        || FACTS.iter().any(|fact| fact.0.trim_start_matches("other.") == name)
        || Columns::built_in().iter().any(|column| column.role.readable() && column.name == name)
        || others.any(|other| other == name);
    if taken { Err(already_taken(entry)) } else { Ok(()) }
}

/// Where a formula stands: who it is for and what it is about.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// As far as it has been read.
    pub scenario: &'a Scenario,
    pub members: GroupSet,
    pub subject: Subject,
    /// False for the formulas of a spot or of the world.
    pub has_agent: bool,
    /// Whether it is one of those by which an action is chosen, and whether that has a party.
    pub is_choice: bool,
    pub has_party: bool,
    /// The size of the scenario's formulas so far.
    pub steps: &'a Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(scenario: &'a Scenario, steps: &'a Cell<usize>) -> Self {
        Self {
            scenario,
            members: GroupSet(u32::MAX),
            subject: Subject::Nothing,
            has_agent: true,
            is_choice: false,
            has_party: false,
            steps,
        }
    }

    pub fn number(&self, table: Table, key: &str, default: f32) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::number(default)), |node| self.formula(node, Type::Number))
    }

    /// True when absent.
    pub fn condition(&self, table: Table, key: &str) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::truth(true)), |node| self.formula(node, Type::Truth))
    }

    pub fn formula(&self, node: &Node, wanted: Type) -> Result<Formula> {
        let formula = match (&node.value, wanted) {
            (Value::Text(text), _) => formula::parse(text, wanted, &|name| self.resolve(name))
                .map_err(|mistake| mistake.error.at(&within(&node.site, text, mistake.span)))?,
            (Value::Truth(truth), Type::Truth) => Formula::truth(*truth),
            (Value::Whole(_) | Value::Real(_), Type::Number) => Formula::number(node.number(ANY_NUMBER)? as f32),
            (_, Type::Truth) => return Err(node.mismatch("a condition", "a formula in quotes, such as \"energy > 0\"")),
            (_, Type::Agent) => {
                return Err(node.mismatch("an agent", "\"me\", \"other\", \"nobody\" or a variable that holds one"));
            }
            _ => {
                return Err(
                    node.mismatch("a number or a formula", "`0.5`, or a formula in quotes such as \"1 - energy\"")
                );
            }
        };
        let before = self.steps.replace(self.steps.get() + formula.steps());
        if self.steps.get() > MAX_STEPS_IN_ALL {
            let message = format!("the scenario's formulas have more than {MAX_STEPS_IN_ALL} parts in all");
            return Err(node.site.error(message).help("keep what several share in a variable"));
        }
        Ok(formula.with_streams_from(before as u32))
    }

    /// Checks that every group here has a variable or own spot.
    pub fn all_have(&self, column: usize) -> Result<()> {
        let (groups, name) = (&self.scenario.groups, &self.scenario.columns[column].name);
        let declared = matches!(self.scenario.columns[column].role, Role::Variables | Role::Spots);
        let Some(lacking) = self.members.of(groups).find(|group| declared && !group.has(column)) else {
            return Ok(());
        };
        let having: Vec<&str> = groups.iter().filter(|group| group.has(column)).map(|group| &*group.name).collect();
        Err(Error::input(format!("the group `{}` has no `{name}`", lacking.name))
            .help(format!("give it one, or limit this with `groups = {having:?}`")))
    }

    /// The scenario's own names come first, so that no name added to the language can hide one.
    fn names(&self) -> Vec<(String, Input, Type)> {
        let scenario = self.scenario;
        let mut traits = Vec::new();
        for (n, column) in scenario.columns.iter().enumerate().rev().filter(|(_, column)| column.role.readable()) {
            traits.push((
                column.name.clone(),
                Trait::Column(n),
                match column.kind {
                    Kind::Bit { .. } => Type::Truth,
                    _ if column.holds_agent => Type::Agent,
                    _ => Type::Number,
                },
            ));
        }
        traits.extend(
            scenario
                .groups
                .iter()
                .enumerate()
                .map(|(n, group)| (format!("group.{}", group.name), Trait::InGroup(n), Type::Truth)),
        );
        traits.extend(
            scenario
                .action_names
                .iter()
                .enumerate()
                .map(|(n, name)| (format!("doing.{name}"), Trait::Doing(n), Type::Truth)),
        );
        for (n, room) in scenario.rooms.iter().enumerate() {
            traits.push((format!("room.{}", scenario.places[room.place].name), Trait::InRoom(n), Type::Truth));
        }
        traits.extend(scenario.option_names().map(|(name, chose)| (format!("chose.{name}"), chose, Type::Truth)));
        traits.extend(scenario.purpose_names().map(|(name, of)| (name, of, Type::Truth)));
        let mut names = Vec::new();
        let mut add = |prefix: &str, name: &str, input, kind| names.push((format!("{prefix}{name}"), input, kind));
        for (n, signal) in scenario.signals.iter().enumerate() {
            traits.push((format!("{}.known", signal.name), Trait::Knows(n), Type::Truth));
            traits.push((format!("{}.age", signal.name), Trait::Age(n), Type::Number));
            add(&signal.name, ".distance", Input::SignalDistance(n), Type::Number);
        }
        scenario
            .parameters
            .iter()
            .enumerate()
            .for_each(|(n, parameter)| add("", &parameter.name, Input::Parameter(n), Type::Number));
        scenario
            .world_variables
            .iter()
            .enumerate()
            .for_each(|(n, variable)| add("world.", &variable.0, Input::World(n), Type::Number));
        for (place, door) in scenario.doors() {
            add(&place.name, ".open", Input::IsOpen(scenario.first_door_variable() + door.number), Type::Truth);
        }
        let numbers = lines::counts(scenario).chain(decisions::inputs(scenario)).chain(scenario.response_names());
        numbers.for_each(|(name, input)| add("", &name, input, Type::Number));
        for (n, name) in EPISODES.iter().enumerate().filter(|_| scenario.episodes.is_some()) {
            add("threshold.", name, Input::Threshold(n), Type::Number);
        }
        scenario.actors().for_each(|(id, group)| add("", &group.name, Input::Actor(id), Type::Agent));
        scenario
            .spot_variables
            .iter()
            .enumerate()
            .for_each(|(n, name)| add("spot.", name, Input::Spot(n), Type::Number));
        scenario.ties.iter().enumerate().for_each(|(n, tie)| add("tie.", &tie.name, Input::Tie(n), Type::Truth));
        scenario
            .tie_variables
            .iter()
            .enumerate()
            .for_each(|(n, variable)| add("tie.", &variable.name, Input::TieVariable(n), Type::Number));
        for (prefix, who) in [("", Who::Me), ("other.", Who::Other)] {
            traits.iter().for_each(|(name, of, kind)| add(prefix, name, Input::Of(who, *of), *kind));
        }
        FACTS.into_iter().chain(SPARE_FACTS).for_each(|(name, input, kind)| add("", name, input, kind));
        EMOTIONS.iter().enumerate().for_each(|(n, name)| add("memory.", name, Input::Memory(n), Type::Number));
        names
    }

    /// What an input needs that is not here, and where it would be.
    fn lacks(&self, input: Input) -> Option<(&'static str, &'static str)> {
        use Input::*;
        let (variables, limited) = match self.subject {
            Subject::Spot { variables, limited } => (Some(variables), limited),
            _ => (None, false),
        };
        let lack = match input {
            Parameter(_) | World(_) | IsOpen(_) | Time | Hour | Day => return None,
            Spot(_) | Queue | Users | Waited if variables.is_none() => {
                ("a spot", "use it in an action that goes to one, or with `on = \"spots\"`")
            }
            Spot(n) if variables.is_some_and(|variables| variables >> n & 1 == 0) => {
                ("a spot that has it", "add it to the place's `variables`")
            }
            Queue | Users | Waited if !limited => ("a spot with a limit", "give the place a `capacity` or `servers`"),
            Spot(_) | Queue | Users => return None,
            _ if !self.has_agent => {
                ("an agent", "leave out `on`, or use only the clock, parameters, `spot.` and `world.`")
            }
            Visited | SinceDiscovery | Unshared if self.scenario.waypoints.is_none() => {
                ("a graph of waypoints", "add `[waypoints]`")
            }
            Unnoticed | Met | Unshared if self.scenario.attention.is_none() => ("attention", "add `[attention]`"),
            Bored | Threatened | ThreatDistance | Memory(_) if self.scenario.emotions.is_none() => {
                ("a layer of emotions", "add `[emotions]`")
            }
            Hops | Best if self.subject != Subject::Waypoint => {
                ("a waypoint", "use it in an action that has `go = \"waypoints\"`")
            }
            Party if !self.has_party => ("a party", "use it in an action that has `together`"),
            Route | Ahead if self.subject != Subject::Area || !self.is_choice => {
                ("an area to choose", "use it in the `when`, `score` or `seconds` of an action that goes to one")
            }
            Distance if self.subject == Subject::Nothing => {
                ("a target", "use it in an action that has `go` or `with`, or where there is a `place`")
            }
            Distance | Waited | Route | Ahead | Hops | Best => return None,
            _ if input.depends_on_target() && self.subject != Subject::Agent => {
                ("another agent", "use it in an action that has `with = \"neighbour\"`")
            }
            _ => return None,
        };
        Some(lack)
    }

    pub fn usable(&self) -> impl Iterator<Item = (String, Input, Type)> {
        self.names().into_iter().filter(|known| self.lacks(known.1).is_none())
    }

    /// Whether it means something anywhere in the scenario.
    pub fn knows(&self, name: &str) -> bool {
        self.names().iter().any(|known| known.0 == name)
    }

    pub fn resolve(&self, name: &str) -> Result<(Input, Type)> {
        let Some((_, input, kind)) = self.names().into_iter().find(|known| known.0 == name) else {
            let error = Error::input(format!("unknown name `{}`", shorten(name)));
            let is_emotion = self.scenario.emotions.is_none()
                && EMOTIONS.iter().any(|&emotion| name.rsplit('.').next() == Some(emotion));
            let is_of_facets = ["facet.", "response.", "inclination."]
                .iter()
                .any(|word| name.trim_start_matches("other.").starts_with(word));
            return Err(if is_of_facets && self.scenario.responses.is_none() {
                error.help("add `[facets]`")
            } else if is_emotion {
                error.help("it is an emotion in a scenario that has `[emotions]`")
            } else {
                error.suggest(name, self.usable().map(|known| known.0))
            });
        };
        if let Some((what, help)) = self.lacks(input) {
            return Err(Error::input(format!("`{name}` needs {what}, and there is none here")).help(help));
        }
        if let Input::Of(Who::Me, Trait::Column(column)) = input {
            self.all_have(column)?;
        }
        Ok((input, kind))
    }
}

/// Narrows a string's site to part of its text. Where escapes make the two differ, it stays whole.
pub(super) fn within(site: &Site, text: &str, part: std::ops::Range<usize>) -> Site {
    match site.source.text[site.span.clone()].find(text) {
        Some(quote) => site.source.site(site.span.start + quote + part.start..site.span.start + quote + part.end),
        None => site.clone(),
    }
}
