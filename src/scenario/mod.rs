//! Reads a scenario file into a validated, immutable [`Scenario`].

mod actions;
mod built_in;
mod document;
mod events;
mod groups;
mod names;
mod overrides;
mod places;
mod spread;
mod world;

use std::{cell::Cell, ops::RangeInclusive, path::Path, sync::Arc};

pub(crate) use actions::{Action, MAX_ACTIONS, Target};
pub(crate) use built_in::{BUILT_IN, find};
use document::{Node, Table, Value};
pub(crate) use events::{Event, MAX_EVENTS};
use groups::GroupSet;
pub(crate) use groups::{Decider, Group, MAX_GROUPS, MAX_SPEED, Where};
pub(crate) use names::{Effect, Formula, Input};
use names::{Parameter, Scope, Subject};
pub use overrides::Overrides;
pub(crate) use places::{Place, Shape};
pub(crate) use world::{Ground, World};

use crate::{
    columns::{Columns, Layer},
    error::{Error, Result, Source},
    formula::Type,
};

/// The version of the file format.
const FORMAT: u64 = 1;
/// Over all copies. Shaders keep an agent's slot in 24 bits.
pub(crate) const MAX_AGENTS: u64 = 1 << 24;
pub(crate) const MAX_SECONDS: f64 = 1e7;
const MAX_COPIES: u64 = 1 << 16;
const ANY_NUMBER: RangeInclusive<f64> = -1e15..=1e15;
/// Minds think at least this often, in seconds.
const SLOWEST_THINK: f64 = 0.5;

const KEYS: [&str; 14] = [
    "format",
    "description",
    "seconds",
    "seed",
    "copies",
    "tick",
    "think",
    "sight",
    "parameters",
    "world",
    "places",
    "groups",
    "actions",
    "events",
];

/// A checked description of a world, its people and what they can do.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seconds: f64,
    pub(crate) seed: u64,
    pub(crate) copies: u32,
    /// In seconds.
    pub(crate) tick: f64,
    /// An agent thinks once in this many ticks.
    pub(crate) think_ticks: u32,
    /// In metres.
    pub(crate) sight: f32,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) world: World,
    pub(crate) places: Vec<Place>,
    pub(crate) groups: Vec<Group>,
    pub(crate) actions: Vec<Action>,
    pub(crate) events: Vec<Event>,
    pub(crate) columns: Columns,
}

impl Scenario {
    /// Loads a built-in scenario by its name, or else a file by its path.
    pub fn load(scenario: impl AsRef<Path>, overrides: &Overrides) -> Result<Self> {
        Self::read(&find(scenario.as_ref())?, overrides)
    }

    /// Reads a scenario from text. Paths in it are relative to the current folder.
    pub fn parse(text: &str, overrides: &Overrides) -> Result<Self> {
        Self::read(&Source::new("scenario", text, ""), overrides)
    }

    /// The number of agents, over all copies.
    pub fn agents(&self) -> u64 {
        u64::from(self.agents_per_copy()) * u64::from(self.copies)
    }

    /// The number of ticks in the scenario's `seconds`.
    pub fn ticks(&self) -> u32 {
        self.ticks_in(self.seconds)
    }

    /// Its name, without a file's folder and extension.
    pub(crate) fn title(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.tick).round() as u32
    }

    /// Rounded, so that three ticks of 0.1 s print as 0.3.
    pub(crate) fn seconds_in(&self, ticks: u32) -> f64 {
        (f64::from(ticks) * self.tick * 1e6).round() / 1e6
    }

    pub(crate) fn agents_per_copy(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The value of each parameter, copy after copy.
    pub(crate) fn parameter_values(&self) -> impl Iterator<Item = f32> {
        let of_copy =
            |copy: usize| self.parameters.iter().map(move |parameter| parameter.values[copy % parameter.values.len()]);
        (0..self.copies as usize).flat_map(of_copy)
    }

    /// Whether any action leads to a spot, rather than to a rectangle or an agent.
    pub(crate) fn goes_to_spots(&self) -> bool {
        self.actions.iter().any(|action| match action.target {
            Target::Go(Where::Place(place)) => self.places[place].spots() > 0,
            Target::Go(Where::Own(_)) => true,
            Target::Here | Target::Neighbour => false,
        })
    }

    /// Every name that any formula reads, as often as it does.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        let of_events = self.events.iter().flat_map(|event| &event.effects).map(|effect| &effect.formula);
        self.actions.iter().flat_map(Action::formulas).chain(of_events).flat_map(Formula::inputs).copied()
    }

    fn read(source: &Arc<Source>, overrides: &Overrides) -> Result<Self> {
        let mut root = Node::parse(source)?;
        overrides.apply(&mut root)?;
        check_format(&root)?;
        let table = root.table(&KEYS)?;
        let copies = table.read("copies", |node| node.whole(1..=MAX_COPIES))?.unwrap_or(1);
        let group_entries = table.named("groups", MAX_GROUPS)?;
        if group_entries.is_empty() {
            return Err(root.site.error("the scenario has no groups").help("add `[groups.people]` with `count = 100`"));
        }
        let (counts, growth) = groups::counts(group_entries, overrides.agents)?;
        let agents = check_population(counts.iter().sum(), copies)?;
        let (tick, think_ticks) = read_clock(table)?;
        let mut scenario = Self {
            name: source.name.clone(),
            description: table.read("description", Node::text)?.unwrap_or_default().to_owned(),
            seconds: table.number_or("seconds", 0.0..=MAX_SECONDS, 60.0)?,
            seed: table.read("seed", |node| node.whole(0..=u64::MAX))?.unwrap_or(1),
            copies: copies as u32,
            tick,
            think_ticks,
            sight: table.number_or("sight", 1.5..=50.0, 5.0)? as f32,
            parameters: table
                .named("parameters", names::MAX_PARAMETERS)?
                .iter()
                .map(Parameter::read)
                .collect::<Result<_>>()?,
            world: World::read(table.require("world", "[world]")?, agents, growth)?,
            places: Vec::new(),
            groups: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
            columns: Columns::built_in(),
        };
        for entry in table.named("places", places::MAX_PLACES)? {
            scenario.places.push(Place::read(entry, &scenario.places, &scenario.world, growth)?);
        }
        for (entry, count) in group_entries.iter().zip(counts) {
            scenario.groups.push(Group::read(
                entry,
                count as u32,
                &scenario.places,
                &scenario.parameters,
                &mut scenario.columns,
            )?);
        }
        (scenario.actions, scenario.events) = scenario.read_behaviour(table)?;
        Ok(scenario)
    }

    /// Reads a formula about an agent from outside the file. `name` is what errors call its text.
    /// With it come the groups that have all of its variables, a bit each.
    pub(crate) fn formula(&self, name: &str, text: &str) -> Result<(Formula, u32)> {
        let source = Source::new(name, text, "");
        let node = Node { value: Value::Text(source.text.clone()), site: source.site(0..source.text.len()) };
        let formula = Scope { members: GroupSet(0), ..self.scope(&Cell::new(0)) }.formula(&node, Type::Number)?;
        let has_all = |group: &Group| {
            formula.inputs().all(|input| match *input {
                Input::Own(column) => self.columns[column].layer != Layer::Variables || group.has(column),
                _ => true,
            })
        };
        let groups = self.groups.iter().enumerate().map(|(n, group)| u32::from(has_all(group)) << n).sum();
        Ok((formula, groups))
    }

    fn scope<'a>(&'a self, steps: &'a Cell<usize>) -> Scope<'a> {
        let Self { columns, parameters, groups, .. } = self;
        Scope { columns, parameters, groups, members: GroupSet(u32::MAX), subject: Subject::Nothing, steps }
    }

    fn read_behaviour(&self, table: Table) -> Result<(Vec<Action>, Vec<Event>)> {
        let steps = Cell::new(0);
        let scope = self.scope(&steps);
        let actions = table.named("actions", MAX_ACTIONS)?.iter().map(|entry| Action::read(entry, &self.places, scope));
        let actions = actions.collect::<Result<_>>()?;
        let events = table
            .read("events", |node| Event::read_all(node, self.seconds_in(self.think_ticks), &self.places, scope))?;
        Ok((actions, events.unwrap_or_default()))
    }
}

/// Comes before the check for unknown keys, which a newer file is likely to have.
fn check_format(root: &Node) -> Result<()> {
    let Some(entry) = root.entries()?.iter().find(|entry| entry.key == "format") else {
        root.table(&KEYS)?;
        return Err(root.site.error("`format` is missing").help(format!("start the file with `format = {FORMAT}`")));
    };
    let format = entry.node.whole(1..=u64::MAX)?;
    if format > FORMAT {
        let message = format!("this file has format {format}, and this madding reads up to {FORMAT}");
        return Err(entry.node.site.error(message).help(format!("update madding, or write `format = {FORMAT}`")));
    }
    Ok(())
}

fn check_population(agents: u64, copies: u64) -> Result<u32> {
    let total = agents.saturating_mul(copies);
    if total > MAX_AGENTS {
        let message =
            format!("{total} agents are too many: the maximum on any adapter is {MAX_AGENTS}, over all copies");
        return Err(Error::input(message).help("use fewer agents or copies"));
    }
    Ok(agents as u32)
}

/// The tick in seconds, and the ticks between thinks.
fn read_clock(table: Table) -> Result<(f64, u32)> {
    let tick = table.number_or("tick", 0.01..=0.25, 0.1)?;
    let think = table.number_or("think", tick..=SLOWEST_THINK, SLOWEST_THINK)?;
    Ok((tick, (think / tick + 1e-6) as u32))
}
