//! Reads a scenario file into a validated, immutable [`Scenario`].

mod actions;
mod built_in;
mod document;
mod effects;
mod events;
mod groups;
mod inputs;
mod measures;
mod names;
mod overrides;
mod places;
mod scene;
mod signals;
mod spread;
mod targets;
mod ties;
mod variables;
mod world;

use std::{
    cell::Cell,
    ops::{Range, RangeInclusive},
    path::Path,
    sync::Arc,
};

pub(crate) use actions::{Action, MAX_ACTIONS};
pub(crate) use built_in::{BUILT_IN, find};
use document::{Entry, Node, Table, Value};
pub(crate) use effects::{Effect, Slot};
pub(crate) use events::{Event, MAX_EVENTS};
use groups::GroupSet;
pub(crate) use groups::{Decider, Group, MAX_GROUPS, MAX_SPEED, Where};
pub(crate) use inputs::{Formula, Input, Trait, Who};
pub(crate) use measures::{MAX_MEASURES, Measure, Statistic, TIMELINE};
use names::Scope;
pub use overrides::Overrides;
pub(crate) use places::{LONGEST_QUEUE, Place, Shape};
pub(crate) use scene::{On, Scene};
pub(crate) use signals::{MAX_SIGNALS, Signal};
pub(crate) use targets::Target;
pub(crate) use ties::{TIE_SLOTS, Tie, TieVariable};
pub(crate) use variables::{Course, Filter, MAX_FILTERS, Parameter};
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
/// In seconds.
const REAL_DAY: f64 = 86_400.0;
/// Minds think at least this often, in seconds.
const SLOWEST_THINK: f64 = 0.5;

const KEYS: [&str; 18] = [
    "format",
    "description",
    "seconds",
    "seed",
    "copies",
    "tick",
    "think",
    "sight",
    "clock",
    "parameters",
    "world",
    "places",
    "groups",
    "ties",
    "signals",
    "actions",
    "events",
    "measures",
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
    /// In seconds: the length of a day, and how far into the first a run starts. None without `[clock]`.
    pub(crate) clock: Option<[f64; 2]>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) world_variables: Vec<(String, Course)>,
    /// The names of the variables of all places' spots.
    pub(crate) spot_variables: Vec<String>,
    pub(crate) ties: Vec<Tie>,
    pub(crate) tie_variables: Vec<TieVariable>,
    pub(crate) signals: Vec<Signal>,
    pub(crate) filters: Vec<Filter>,
    pub(crate) measures: Vec<Measure>,
    /// Known before the actions are read, since their formulas may name them.
    action_names: Vec<String>,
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

    /// In ticks: the length of a day, and how far into the first a run starts.
    pub(crate) fn day(&self) -> [u32; 2] {
        self.clock.unwrap_or([REAL_DAY, 0.0]).map(|seconds| self.ticks_in(seconds))
    }

    /// Whether any action needs routes from anywhere to anywhere.
    pub(crate) fn goes_to_spots(&self) -> bool {
        let to_spot = |action: &Action| {
            action.target.places(action.groups, self).iter().any(|&place| self.places[place].spots() > 0)
        };
        self.actions.iter().any(|action| action.target.is_far() || to_spot(action))
    }

    /// Every name that the formulas of minds read, as often as they do.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        let formulas =
            self.actions.iter().flat_map(Action::formulas).chain(self.events.iter().flat_map(Event::formulas));
        formulas.chain(self.filters.iter().map(|filter| &filter.test)).flat_map(Formula::inputs).copied()
    }

    /// How many of an agent's slots for ties have a label.
    pub(crate) fn labelled_ties(&self) -> usize {
        self.ties.last().map_or(0, |tie| tie.slots.end)
    }

    pub(crate) fn columns_of_tie_variable(&self, variable: usize) -> Range<usize> {
        let TieVariable { column, tie, .. } = self.tie_variables[variable];
        column..column + self.ties[tie].slots.len()
    }

    /// A bit for each group that has all these variables.
    fn groups_with(&self, columns: &[usize]) -> u32 {
        self.groups
            .iter()
            .enumerate()
            .map(|(n, group)| u32::from(columns.iter().all(|&column| group.has(column))) << n)
            .sum()
    }

    /// The names so far that a formula, `go` or `with` could mean.
    fn own_names(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().filter(|column| matches!(column.layer, Layer::Variables | Layer::Spots));
        let names = columns.map(|column| &column.name).chain(self.parameters.iter().map(|parameter| &parameter.name));
        let names =
            names.chain(self.places.iter().map(|place| &place.name)).chain(self.ties.iter().map(|tie| &tie.name));
        names.chain(self.signals.iter().map(|signal| &signal.name)).map(String::as_str).chain(["neighbour", "neighbor"])
    }

    fn read(source: &Arc<Source>, overrides: &Overrides) -> Result<Self> {
        let mut root = Node::parse(source)?;
        overrides.apply(&mut root)?;
        check_format(&root)?;
        let table = root.table(&KEYS)?;
        let copies = table.read("copies", |node| node.whole(1..=MAX_COPIES))?.unwrap_or(1);
        let group_entries = &groups::with_likenesses(table.named("groups", MAX_GROUPS)?)?;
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
                .named("parameters", variables::MAX_PARAMETERS)?
                .iter()
                .map(Parameter::read)
                .collect::<Result<_>>()?,
            world: World::read(table.require("world", "[world]")?, agents, growth)?,
            clock: table.read("clock", read_calendar)?,
            world_variables: read_world_variables(table)?,
            spot_variables: Vec::new(),
            ties: Vec::new(),
            tie_variables: Vec::new(),
            signals: Vec::new(),
            filters: Vec::new(),
            measures: Vec::new(),
            action_names: table.named("actions", MAX_ACTIONS)?.iter().map(|entry| entry.key.clone()).collect(),
            places: Vec::new(),
            groups: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
            columns: Columns::built_in(),
        };
        for entry in table.named("places", places::MAX_PLACES)? {
            scenario.places.push(Place::read(
                entry,
                &scenario.places,
                &scenario.world,
                growth,
                &mut scenario.spot_variables,
            )?);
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
        for entry in table.named("ties", TIE_SLOTS)? {
            Tie::read(entry, &mut scenario)?;
        }
        for entry in table.named("signals", MAX_SIGNALS)? {
            let signal = Signal::read(entry, &mut scenario)?;
            scenario.signals.push(signal);
        }
        scenario.read_behaviour(table, group_entries)?;
        scenario.declare_records();
        Ok(scenario)
    }

    /// Reads a formula about an agent from outside the file. `name` is what errors call its text.
    /// With it come the groups that have all of its variables, a bit each.
    pub(crate) fn formula(&self, name: &str, text: &str) -> Result<(Formula, u32)> {
        let source = Source::new(name, text, "");
        let node = Node { value: Value::Text(source.text.clone()), site: source.site(0..source.text.len()) };
        let formula = Scope { members: GroupSet(0), ..Scope::new(self, &Cell::new(0)) }.formula(&node, Type::Number)?;
        let variables = formula.inputs().filter_map(|input| match *input {
            Input::Of(_, Trait::Column(column)) => {
                Some(column).filter(|&column| self.columns[column].layer == Layer::Variables)
            }
            _ => None,
        });
        let groups = self.groups_with(&variables.collect::<Vec<_>>());
        Ok((formula, groups))
    }

    /// Reads everything that has formulas, now that every name is known.
    fn read_behaviour(&mut self, table: Table, groups: &[Entry]) -> Result<()> {
        let steps = Cell::new(0);
        let scope = Scope::new(self, &steps);
        let filters = Filter::read_all(groups, scope)?;
        let actions = table
            .named("actions", MAX_ACTIONS)?
            .iter()
            .map(|entry| Action::read(entry, scope))
            .collect::<Result<_>>()?;
        let events = table.read("events", |node| Event::read_all(node, scope))?.unwrap_or_default();
        let measures = Measure::read_all(table.named("measures", MAX_MEASURES)?, scope)?;
        (self.filters, self.actions, self.events, self.measures) = (filters, actions, events, measures);
        Ok(())
    }

    /// Adds the executor's columns whose sizes follow from the behaviour.
    fn declare_records(&mut self) {
        self.columns.declare_own("flags", Event::flags(&self.events, On::Agents));
        self.columns.declare_own(
            "spurned",
            if self.actions.iter().any(|action| action.consent.is_some()) { u32::BITS } else { 0 },
        );
        for action in &self.actions {
            if let Target::Patrol(place) = action.target {
                self.places[place].patrol_column.get_or_insert_with(|| self.columns.declare_hidden(u32::BITS));
            }
        }
    }
}

fn read_calendar(node: &Node) -> Result<[f64; 2]> {
    let table = node.table(&["day", "start"])?;
    let day = table.number_or("day", 1.0..=MAX_SECONDS, REAL_DAY)?;
    Ok([day, day * table.number_or("start", 0.0..=24.0, 0.0)? / 24.0])
}

fn read_world_variables(table: Table) -> Result<Vec<(String, Course)>> {
    let world = table.require("world", "[world]")?.table(&world::KEYS)?;
    let read =
        |entry: &Entry| names::check_word(entry).and_then(|()| Ok((entry.key.clone(), Course::read(&entry.node)?)));
    world.named("variables", variables::MAX_SHARED)?.iter().map(read).collect()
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
