//! A validated, immutable [`Scenario`].
//!
//! Each folder reads one part of the file into it, and imports only from those before it in this order: `source`,
//! `language`, `ground`, `people`, `behaviour`, `layers` and `checks`. The files beside them put the parts together.

mod behaviour;
mod checks;
mod fork;
mod ground;
mod language;
pub(crate) mod layers;
mod load;
mod origin;
mod people;
mod schema;
mod source;
mod view;
mod vocabulary;
mod workings;

use std::{ops::Range, path::Path};

pub(crate) use behaviour::{
    actions::{Action, MAX_ACTIONS, USUAL_REACH},
    events::{Event, MAX_EVENTS},
    preconditions::Pattern,
    scene::{On, Scene},
    signals::{MAX_SIGNALS, Reach, Signal},
    targets::{MAX_TARGETS, Target},
};
pub(crate) use checks::{
    capacities::all_capacities,
    expectations::{CROWD_FIGURES, DISTANCES, Expectation, OVER_THE_RUN},
    measures::{MAX_MEASURES, Measure, Statistic, TIMELINE},
    thresholds::{FINDING_KINDS, NOWHERE, Thresholds},
};
use glam::Vec2;
use ground::lines;
pub(crate) use ground::{
    lines::Line,
    looks::{GroundLook, WallLook},
    places::{Door, Place},
    service::{Drawing, MOST_SEATS, QUEUE_PITCH, WIDE_SPOT, points_along},
    shapes::{Shape, object_names, polygon},
    waypoints::Waypoints,
    world::{Ground, StoredMap, World},
};
pub(crate) use language::{
    effects::{BEGIN, Effect, Slot},
    inputs::{Attribute, Formula, Input, Toward, Who},
    spread::Course,
};
use layers::{Formulas, Layers, Returns};
pub(crate) use origin::{Origin, Recipe};
pub(crate) use people::{
    groups::{Decider, Group, MAX_GROUPS, MAX_SPEED, Where},
    headcount::MAX_ACTORS,
    ties::{TIE_SLOTS, Tie, TieVariable},
    variables::{Filter, MAX_FILTERS, Parameter},
};
pub(crate) use schema::{SCHEMA_MARK, schema};
pub use source::overrides::Overrides;
pub(crate) use source::{
    built_in::{BUILT_IN, find},
    keys::MAX_SECONDS,
    sheet::{self, trusting_tables},
};
pub(crate) use view::STEEPEST_TILT;
pub(crate) use workings::Working;

use crate::{
    columns::{Columns, Role},
    error::{Result, Source},
    world::stack::LinkKind,
};

/// The limit for all copies together. Shaders keep an agent's slot in 24 bits.
pub(crate) const MAX_AGENTS: u64 = 1 << 24;
/// The most seeds in one run: as many as the `rules` buffer has room for.
pub(crate) const MAX_SEEDS: usize = 128;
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
    /// Empty, or a seed for each copy. Each copy then behaves as a run of one copy with that seed would.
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
    /// Whether a program may control any agent.
    pub(crate) is_embedded: bool,
    pub(crate) event_capacity: u32,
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
    /// The waypoints are the spots of the first place.
    pub(crate) waypoints: Option<Waypoints>,
    pub(crate) places: Vec<Place>,
    /// The places that some agents do not know of until they see them.
    pub(crate) obscure: Vec<usize>,
    pub(crate) lines: Vec<Line>,
    pub(crate) groups: Vec<Group>,
    pub(crate) actions: Vec<Action>,
    pub(crate) events: Vec<Event>,
    pub(crate) layers: Layers,
    pub(crate) columns: Columns,
    pub(crate) thresholds: Thresholds,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) view: view::View,
    pub(crate) origin: Origin,
    pub(crate) notes: Vec<String>,
    /// Whether the map or the times of events depend on the seed.
    is_drawn: bool,
}

impl Scenario {
    /// The names of the values of the column `state`.
    pub const STATES: [&str; 7] = ["absent", "idle", "walking", "queuing", "using", "fleeing", "riding"];
    /// The names of the values of the column `gesture`.
    pub const GESTURES: &[&str] = &behaviour::actions::GESTURES;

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

    /// The actions' names. The column `action` counts in this order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(|action| action.name.as_str())
    }

    /// The places' names. The column `target_place` counts in this order.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|place| place.name.as_str())
    }

    /// Messages from loading that are not errors, such as how many rows of a table were skipped.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Whether runs with different seeds can be batched as the copies of one run. For that, they must have the same
    /// map, spots and times of events.
    pub(crate) fn has_one_setup_for_all_seeds(&self) -> bool {
        let is_scattered = self.places.iter().any(|place| matches!(place.shape, Shape::Scattered { .. }));
        let is_shared = self.events.iter().all(|event| !event.builds || event.is_alike_in_all_copies(self));
        self.copies == 1
            && !self.is_drawn
            && !is_scattered
            && is_shared
            && self.groups.iter().all(|group| group.arrivals.is_none())
    }

    /// The scenario as one batched run, with a copy for each of these seeds.
    pub(crate) fn with_seeds(&self, seeds: &[u64]) -> Self {
        let mut batch = Self { copies: seeds.len() as u32, seeds: seeds.to_vec(), ..self.clone() };
        batch.parameters.iter_mut().for_each(|parameter| parameter.values.truncate(1));
        batch
    }

    /// The names of the world's variables, including those that doors, lines and layers add.
    pub(crate) fn world_variable_names(&self) -> Vec<String> {
        let own = self.world_variables.iter().map(|variable| format!("world.{}", variable.0));
        let doors = self.doors().map(|door| format!("{}.open", door.0.name));
        let (lines, built) =
            (lines::counts(self), self.buildable().map(|(_, place, _)| format!("{}.built", place.name)));
        let built = built.chain(self.rides().map(|ride| format!("{}.open", ride.1.name)));
        own.chain(doors).chain(lines.map(|count| count.0)).chain(built).chain(self.world_counts()).collect()
    }

    pub(crate) fn doors(&self) -> impl Iterator<Item = (&Place, Door)> {
        self.places.iter().filter_map(|place| Some((place, place.door?)))
    }

    /// The places that events can build and clear: each one's number, the place, and its variable of the world.
    pub(crate) fn buildable(&self) -> impl Iterator<Item = (usize, &Place, usize)> {
        let places = self.places.iter().enumerate().filter(|place| place.1.starts_built.is_some());
        places.zip(self.first_built_variable()..).map(|((number, place), variable)| (number, place, variable))
    }

    /// Whether a program can steer any agent to a point.
    pub(crate) fn is_steered(&self) -> bool {
        self.is_embedded || self.actors().next().is_some()
    }

    /// Whether walls can come and go during a run.
    pub(crate) fn has_obstacles(&self) -> bool {
        self.world.is_editable || self.places.iter().any(Place::is_obstacle)
    }

    /// Whether any way can be taken in only one direction.
    pub(crate) fn has_one_ways(&self) -> bool {
        self.places.iter().any(|place| place.one_way.is_some())
            || [LinkKind::Escalator, LinkKind::Jump].into_iter().any(|kind| self.world.has(kind))
    }

    /// Whether spots can come and go during a run.
    pub(crate) fn spots_change(&self) -> bool {
        self.places.iter().any(|place| place.spare > 0 || (place.starts_built.is_some() && !place.is_obstacle()))
    }

    pub(crate) fn can_change(&self) -> bool {
        self.has_obstacles() || self.spots_change()
    }

    /// After the scenario's own variables of the world come one for each door, two for each line, one for each place
    /// that can be built, and the layers' counts.
    pub(crate) fn first_door_variable(&self) -> usize {
        self.world_variables.len()
    }

    pub(crate) fn first_line_variable(&self) -> usize {
        self.first_door_variable() + self.doors().count()
    }

    fn world_counts(&self) -> impl Iterator<Item = String> {
        layers::all().flat_map(|layer| (layer.world_counts)(self))
    }

    fn first_built_variable(&self) -> usize {
        self.first_line_variable() + lines::counts(self).count()
    }

    fn first_world_count(&self) -> usize {
        self.first_built_variable() + self.buildable().count() + self.rides().count()
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.actions
            .iter()
            .flat_map(|action| &action.effects)
            .chain(self.events.iter().flat_map(|event| &event.effects))
    }

    pub(crate) fn world_courses(&self) -> Vec<Course> {
        let doors = self.doors().map(|(_, door)| f64::from(door.starts_open));
        let built = self.buildable().map(|(_, place, _)| f64::from(place.starts_built == Some(true)));
        let built = built.chain(self.rides().map(|_| 1.0));
        let hidden = doors.chain(lines::counts(self).map(|_| 0.0)).chain(built).chain(self.world_counts().map(|_| 0.0));
        let hidden = hidden.map(Course::steady);
        self.world_variables.iter().map(|variable| variable.1).chain(hidden).collect()
    }

    /// Whether a group has anything to switch to. With one action and one target, it never needs to reconsider.
    pub(crate) fn has_choice(&self, group: usize) -> bool {
        let mut open_to_it = self.actions.iter().filter(|action| action.groups.0 >> group & 1 == 1);
        open_to_it.clone().count() > 1 || open_to_it.any(|action| action.target.switches())
    }

    /// The actions that can lead to a place.
    pub(crate) fn actions_to(&self, place: usize) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(move |action| action.target.places(action.groups, self).contains(&place))
    }

    /// Whether a point is in an exit, so that going to a waypoint there leaves the world.
    pub(crate) fn is_exit_at(&self, point: Vec2) -> bool {
        self.places.iter().any(|place| place.exit && place.holds(&self.world, point))
    }

    /// How many agents of a copy are there from the start.
    pub(crate) fn first_present(&self) -> u32 {
        self.groups.iter().filter(|group| group.arrivals.is_none()).map(Group::regulars).sum()
    }

    /// The scenario's name, without its file's folder and extension.
    pub(crate) fn title(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.tick).round() as u32
    }

    /// The number of thinks that an agent has in this many seconds.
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

    /// The agents in one copy, without the spares. This is the number that `--agents` sets.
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

    /// Whether any action, or a detour round a crowd, needs routes from anywhere to anywhere.
    pub(crate) fn goes_to_spots(&self) -> bool {
        let to_spot = |action: &Action| {
            action.target.places(action.groups, self).iter().any(|&place| self.places[place].spots() > 0)
        };
        self.layers.routes.heeds_crowds
            || self.layers.parties.is_on()
            || self.actions.iter().any(|action| action.target.is_far() || to_spot(action))
    }

    /// Every input that the formulas of actions, events, filters and layers read, with repeats.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        let formulas =
            self.actions.iter().flat_map(Action::formulas).chain(self.events.iter().flat_map(Event::formulas));
        let of_sets = self.formula_sets().flat_map(|set| set.cases).flat_map(|case| case.1);
        formulas.chain(of_sets).flat_map(Formula::inputs).copied()
    }

    /// The formulas of filters and of layers, in the order that their faults are counted in.
    pub(crate) fn formula_sets(&self) -> impl Iterator<Item = Formulas<'_>> {
        let cases = self.filters.iter().map(|filter| (filter.name.clone(), std::slice::from_ref(&filter.test)));
        let filters = Formulas { function: "filter_holds", returns: Returns::Truth, cases: cases.collect() };
        [filters].into_iter().chain(layers::all().flat_map(|layer| (layer.formulas)(self)))
    }

    /// The name of everything that has formulas, other than the actions, in the order that their faults are counted in.
    pub(crate) fn other_formulas(&self) -> impl Iterator<Item = String> {
        let of_sets = self.formula_sets().flat_map(|set| set.cases).map(|case| case.0);
        self.events.iter().map(|event| event.name.clone()).chain(of_sets)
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
}
