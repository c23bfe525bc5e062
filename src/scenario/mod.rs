//! A validated, immutable [`Scenario`]. Each table of the file is read by a module of its own.

mod actions;
mod attention;
mod built_in;
mod census;
mod decisions;
mod dialogues;
mod document;
mod effects;
mod emotions;
mod endowments;
mod events;
mod expectations;
mod fork;
mod groups;
mod inputs;
mod lines;
mod measures;
mod names;
mod origin;
mod overrides;
mod places;
mod planning;
mod quirks;
mod reactions;
mod responses;
mod rooms;
mod scene;
mod schema;
mod shapes;
mod sheet;
mod signals;
mod speech;
mod spread;
mod tags;
mod targets;
mod thresholds;
mod ties;
mod top_level;
mod traits;
mod variables;
mod waypoints;
mod world;

use std::{
    cell::Cell,
    ops::{Range, RangeInclusive},
    path::Path,
};

pub(crate) use actions::{Action, MAX_ACTIONS, USUAL_REACH};
pub(crate) use built_in::{BUILT_IN, find};
pub(crate) use census::MAX_ACTORS;
pub(crate) use decisions::{Combat, Decision, MAX_DECISIONS, MAX_OPTIONS, MAX_TAG_WEIGHTS};
#[cfg(feature = "viewer")]
pub(crate) use dialogues::MAX_ANSWERS;
pub(crate) use dialogues::{BEGIN, Exchange, MAX_NODES, Turn};
use document::{Node, Value};
pub(crate) use effects::{Effect, Slot};
pub(crate) use emotions::{Emotions, MAX_WEIGHT};
pub(crate) use events::{Event, MAX_EVENTS};
pub(crate) use expectations::{DISTANCES, Expectation};
use glam::Vec2;
use groups::GroupSet;
pub(crate) use groups::{Arrivals, Decider, Group, MAX_GROUPS, MAX_SPEED, Where};
pub(crate) use inputs::{Formula, Input, Toward, Trait, Who};
pub(crate) use lines::Line;
pub(crate) use measures::{MAX_MEASURES, Measure, Statistic, TIMELINE};
use names::Scope;
pub(crate) use origin::{Origin, Recipe};
pub use overrides::Overrides;
pub(crate) use places::{Door, LONGEST_QUEUE, Place};
pub(crate) use planning::{Budget, Goal, MAX_GOALS, MAX_MOVES, Move, Pattern};
pub(crate) use quirks::{Episodes, MAX_QUIRKS, Quirk};
pub(crate) use reactions::{MAX_REACTIONS, MAX_STEPS, Reaction};
pub(crate) use responses::{MAX_STIMULI, Responses};
pub(crate) use rooms::{MAX_ROOMS, Room};
pub(crate) use scene::{On, Scene};
pub(crate) use schema::{SCHEMA_MARK, schema};
pub(crate) use shapes::{Shape, object_names};
pub(crate) use signals::{MAX_SIGNALS, Reach, Signal};
pub(crate) use speech::Remark;
use tags::Tag;
pub(crate) use targets::{MAX_TARGETS, Target};
pub(crate) use thresholds::{CAPACITIES, FINDING_KINDS, NOWHERE, Thresholds};
pub(crate) use ties::{TIE_SLOTS, Tie, TieVariable};
pub(crate) use variables::{Course, Filter, MAX_FILTERS, Parameter};
pub(crate) use waypoints::{MAX_LINKS, Waypoints};
pub(crate) use world::{Ground, StoredMap, World};

use crate::{
    columns::{Columns, Role},
    error::{Result, Source},
    formula::Type,
};

/// Over all copies. Shaders keep an agent's slot in 24 bits.
pub(crate) const MAX_AGENTS: u64 = 1 << 24;
/// Of one run: as many as the uniform of rules has room for.
pub(crate) const MAX_SEEDS: usize = 128;
pub(crate) const MAX_SECONDS: f64 = 1e7;
const ANY_NUMBER: RangeInclusive<f64> = -1e15..=1e15;
/// In seconds.
const REAL_DAY: f64 = 86_400.0;

/// A checked description of a world, its people and what they can do.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seconds: f64,
    pub(crate) seed: u64,
    /// The seed of what happens by chance once the run has begun. It is `seed`, unless a resumed run was given another.
    pub(crate) luck: u64,
    /// Empty, or a seed for each copy: it then runs as the only copy of a run with that seed would.
    pub(crate) seeds: Vec<u64>,
    pub(crate) copies: u32,
    /// In seconds.
    pub(crate) tick: f64,
    /// An agent thinks once in this many ticks.
    pub(crate) think_ticks: u32,
    /// In metres.
    pub(crate) sight: f32,
    /// Whether bodies are in each other's way.
    pub(crate) collisions: bool,
    /// Whom an agent looks at, if it has to look before it acts.
    pub(crate) attention: Option<Formula>,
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
    /// They are the spots of the first place.
    pub(crate) waypoints: Option<Waypoints>,
    pub(crate) places: Vec<Place>,
    /// The places that some agents do not know of until they see them.
    pub(crate) obscure: Vec<usize>,
    pub(crate) lines: Vec<Line>,
    pub(crate) groups: Vec<Group>,
    pub(crate) actions: Vec<Action>,
    pub(crate) events: Vec<Event>,
    pub(crate) emotions: Option<Emotions>,
    pub(crate) rooms: Vec<Room>,
    pub(crate) reactions: Vec<Reaction>,
    /// None if agents have no facets.
    pub(crate) responses: Option<Responses>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) combat: Option<Combat>,
    pub(crate) facts: Vec<String>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) budget: Budget,
    pub(crate) episodes: Option<Episodes>,
    pub(crate) quirks: Vec<Quirk>,
    /// The nodes of all dialogues.
    pub(crate) turns: Vec<Turn>,
    /// Like the actions' names, these are known first.
    quirk_names: Vec<String>,
    node_names: Vec<String>,
    pub(crate) columns: Columns,
    pub(crate) thresholds: Thresholds,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) origin: Origin,
    pub(crate) notes: Vec<String>,
    /// Whether the seed has a say in the map or in the times of events.
    is_drawn: bool,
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

    /// The number of agents, over all copies and with the spares.
    pub fn agents(&self) -> u64 {
        u64::from(self.agents_per_copy()) * u64::from(self.copies)
    }

    /// The number of ticks in the scenario's `seconds`.
    pub fn ticks(&self) -> u32 {
        self.ticks_in(self.seconds)
    }

    /// The length of a tick, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.tick
    }

    /// Each group's name and the ids that it starts with. The column `group` counts in this order.
    pub fn groups(&self) -> impl Iterator<Item = (&str, Range<u32>)> {
        self.first_ids().map(|(first, group)| (group.name.as_str(), first..first + group.count))
    }

    /// Their names. The column `action` counts in this order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(|action| action.name.as_str())
    }

    /// What its reader should be told that is no error, such as how many rows of a table were skipped.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Whether runs with different seeds can be copies in one run: they must share the map, its spots and the times of events.
    pub(crate) fn shares_its_stage(&self) -> bool {
        let is_scattered = self.places.iter().any(|place| matches!(place.shape, Shape::Scattered { .. }));
        self.copies == 1 && !self.is_drawn && !is_scattered && self.groups.iter().all(|group| group.arrivals.is_none())
    }

    /// One run of all these seeds.
    pub(crate) fn with_seeds(&self, seeds: &[u64]) -> Self {
        let mut batch = Self { copies: seeds.len() as u32, seeds: seeds.to_vec(), ..self.clone() };
        batch.parameters.iter_mut().for_each(|parameter| parameter.values.truncate(1));
        batch
    }

    /// The names of the variables of the world, with those that doors, lines and decisions have.
    pub(crate) fn world_variable_names(&self) -> Vec<String> {
        let own = self.world_variables.iter().map(|variable| format!("world.{}", variable.0));
        let doors = self.doors().map(|door| format!("{}.open", door.0.name));
        let advice = self.option_names().map(|option| format!("advice.{}", option.0));
        own.chain(doors).chain(lines::counts(self).map(|count| count.0)).chain(advice).collect()
    }

    pub(crate) fn doors(&self) -> impl Iterator<Item = (&Place, Door)> {
        self.places.iter().filter_map(|place| Some((place, place.door?)))
    }

    /// After the scenario's own variables of the world come one for each door, two for each line, and one for each option of a decision.
    pub(crate) fn first_door_variable(&self) -> usize {
        self.world_variables.len()
    }

    pub(crate) fn first_line_variable(&self) -> usize {
        self.first_door_variable() + self.doors().count()
    }

    pub(crate) fn first_advice_variable(&self) -> usize {
        self.first_line_variable() + lines::counts(self).count()
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.actions
            .iter()
            .flat_map(|action| &action.effects)
            .chain(self.events.iter().flat_map(|event| &event.effects))
    }

    pub(crate) fn world_courses(&self) -> Vec<Course> {
        let doors = self.doors().map(|(_, door)| f64::from(door.starts_open));
        let hidden =
            doors.chain(lines::counts(self).map(|_| 0.0)).chain(self.options().map(|_| 0.0)).map(Course::steady);
        self.world_variables.iter().map(|variable| variable.1).chain(hidden).collect()
    }

    /// With one action and one place, a group has nothing to change to.
    pub(crate) fn has_choice(&self, group: usize) -> bool {
        let mut open_to_it = self.actions.iter().filter(|action| action.groups.0 >> group & 1 == 1);
        open_to_it.clone().count() > 1 || open_to_it.any(|action| action.target.switches())
    }

    /// The actions that can lead to a place.
    pub(crate) fn actions_to(&self, place: usize) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(move |action| action.target.places(action.groups, self).contains(&place))
    }

    /// Whether to go to the waypoint at this point is to leave.
    pub(crate) fn is_exit_at(&self, point: Vec2) -> bool {
        self.places.iter().any(|place| place.exit && place.holds(point))
    }

    /// How many agents of a copy are there from the start.
    pub(crate) fn first_present(&self) -> u32 {
        self.groups.iter().filter(|group| group.arrivals.is_none()).map(Group::regulars).sum()
    }

    /// Its name, without a file's folder and extension.
    pub(crate) fn title(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.tick).round() as u32
    }

    /// Of thinks.
    pub(crate) fn rounds_in(&self, seconds: f64) -> u32 {
        (seconds / self.seconds_in(self.think_ticks)).round() as u32
    }

    /// Rounded, so that three ticks of 0.1 s print as 0.3.
    pub(crate) fn seconds_in(&self, ticks: u32) -> f64 {
        (f64::from(ticks) * self.tick * 1e6).round() / 1e6
    }

    pub(crate) fn agents_per_copy(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// Of a copy: what `--agents` sets.
    pub(crate) fn regulars(&self) -> u32 {
        self.groups.iter().map(Group::regulars).sum()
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
        formulas
            .chain(self.filters.iter().map(|filter| &filter.test))
            .chain(&self.attention)
            .chain(self.quirks.iter().map(|quirk| &quirk.test))
            .chain(self.combat.iter().map(|combat| &combat.enemies))
            .chain(self.reactions.iter().map(|reaction| &reaction.when))
            .chain(self.emotions.iter().flat_map(|emotions| &emotions.weights))
            .flat_map(Formula::inputs)
            .copied()
    }

    /// The names of what has formulas besides the actions, in the order that their faults are counted in.
    pub(crate) fn other_formulas(&self) -> impl Iterator<Item = String> {
        let named = self.events.iter().map(|event| &event.name).chain(self.filters.iter().map(|filter| &filter.name));
        let reactions = (0..self.reactions.len()).map(|n| format!("reactions.{n}"));
        named
            .cloned()
            .chain(["attention", "emotions", "combat"].map(String::from))
            .chain(reactions)
            .chain(self.quirk_names.clone())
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
    pub(crate) fn groups_with(&self, columns: &[usize]) -> u32 {
        self.groups
            .iter()
            .enumerate()
            .map(|(n, group)| u32::from(columns.iter().all(|&column| group.has(column))) << n)
            .sum()
    }

    /// The names so far that a formula, `go` or `with` could mean.
    fn own_names(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().filter(|column| matches!(column.role, Role::Variables | Role::Spots));
        let names = columns.map(|column| &column.name).chain(self.parameters.iter().map(|parameter| &parameter.name));
        let names =
            names.chain(self.places.iter().map(|place| &place.name)).chain(self.ties.iter().map(|tie| &tie.name));
        names.chain(self.signals.iter().map(|signal| &signal.name)).map(String::as_str).chain([
            "neighbour",
            "neighbor",
            "noticed",
        ])
    }

    /// Reads a formula about an agent from outside the file. `name` is what errors call its text.
    /// With it come the groups that have all of its variables, a bit each.
    pub(crate) fn formula(&self, name: &str, text: &str) -> Result<(Formula, u32)> {
        let source = Source::new(name, text, "");
        let node = Node { value: Value::Text(source.text.clone()), site: source.site(0..source.text.len()) };
        let formula = Scope { members: GroupSet(0), ..Scope::new(self, &Cell::new(0)) }.formula(&node, Type::Number)?;
        let variables = formula.inputs().filter_map(|input| match *input {
            Input::Of(_, Trait::Column(column)) => {
                Some(column).filter(|&column| self.columns[column].role == Role::Variables)
            }
            _ => None,
        });
        let groups = self.groups_with(&variables.collect::<Vec<_>>());
        Ok((formula, groups))
    }
}
