//! The top level of a scenario file, and the order in which its parts are read.

use std::{cell::Cell, sync::Arc};

use super::{
    Action, Budget, Combat, Course, Effect, Emotions, Episodes, Event, Expectation, Filter, Formula, Line, MAX_ACTIONS,
    MAX_AGENTS, MAX_GROUPS, MAX_LINKS, MAX_MEASURES, MAX_QUIRKS, MAX_ROOMS, MAX_SECONDS, MAX_SIGNALS, MAX_STIMULI,
    Measure, On, Origin, Overrides, Parameter, Place, Quirk, REAL_DAY, Reaction, Responses, Room, Scenario, Signal,
    Slot, StoredMap, TIE_SLOTS, Target, Thresholds, Tie, Turn, Waypoints, World, attention,
    census::{self, Census},
    dialogues,
    document::{Entry, Node, Table},
    emotions, endowments,
    groups::Group,
    lines,
    names::{self, Scope},
    places, shapes, variables, world,
};
use crate::{
    columns::{
        AIMED_HOPS, ARRIVES, Columns, FOUND_AT, IMPRESSIONS, KNOWS, PLANNED, RECALL, SEEN_SHUT, VISITED,
        character::{TO_ACTORS, TO_TIES},
        heart::WAITS_SINCE,
        purpose::{QUIRK_ENDS, STEP_COSTS},
    },
    error::{Error, Result, Source},
};

/// The version of the file format.
pub(super) const FORMAT: u64 = 1;
pub(super) const MAX_COPIES: u64 = 1 << 16;
/// Minds think at least this often, in seconds.
pub(super) const SLOWEST_THINK: f64 = 0.5;

pub(super) const KEYS: [&str; 39] = [
    "format",
    "description",
    "seconds",
    "seed",
    "copies",
    "tick",
    "think",
    "sight",
    "collisions",
    "clock",
    "parameters",
    "world",
    "waypoints",
    "places",
    "lines",
    "attention",
    "groups",
    "ties",
    "signals",
    "emotions",
    "rooms",
    "facets",
    "responses",
    "tags",
    "decisions",
    "combat",
    "facts",
    "goals",
    "planning",
    "episodes",
    "quirks",
    "drama",
    "dialogues",
    "actions",
    "reactions",
    "events",
    "measures",
    "findings",
    "expect",
];

impl Scenario {
    pub(super) fn read_document(source: &Arc<Source>, overrides: &Overrides, map: Option<&StoredMap>) -> Result<Self> {
        let mut root = Node::parse(source)?;
        overrides.apply(&mut root)?;
        check_format(&root)?;
        let table = root.table(&KEYS)?;
        let copies = table.read("copies", |node| node.whole(1..=MAX_COPIES))?.unwrap_or(1);
        let group_entries = &census::with_likenesses(table.named("groups", MAX_GROUPS)?)?;
        if group_entries.is_empty() {
            return Err(root.site.error("the scenario has no groups").help("add `[groups.people]` with `count = 100`"));
        }
        let mut notes = Vec::new();
        let census = Census::take(group_entries, overrides.agents, &mut notes)?;
        let (agents, growth) = (check_population(census.counts.iter().sum(), copies)?, census.growth);
        // Groups that are alike read the same table.
        notes.dedup();
        let (tick, think_ticks) = read_clock(table)?;
        let seed = table.read("seed", |node| node.whole(0..=u64::MAX))?.unwrap_or(1);
        let mut scenario = Self {
            name: source.name.clone(),
            description: table.read("description", Node::text)?.unwrap_or_default().to_owned(),
            seconds: table.number_or("seconds", 0.0..=MAX_SECONDS, 60.0)?,
            seed,
            luck: seed,
            seeds: Vec::new(),
            copies: copies as u32,
            tick,
            think_ticks,
            sight: table.number_or("sight", 1.5..=50.0, 5.0)? as f32,
            collisions: table.truth_or("collisions", true)?,
            // Its formula is read with the others, which need to know that it is there.
            attention: table.get("attention").map(|_| Formula::truth(true)),
            waypoints: None,
            parameters: table
                .named("parameters", variables::MAX_PARAMETERS)?
                .iter()
                .map(Parameter::read)
                .collect::<Result<_>>()?,
            world: World::read(table.require("world", "[world]")?, agents, growth, seed, map)?,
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
            obscure: Vec::new(),
            lines: Vec::new(),
            notes,
            groups: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
            // Its weights are read with the other formulas.
            emotions: root.has_key(&emotions::TABLES).then(Emotions::default),
            rooms: Vec::new(),
            reactions: Vec::new(),
            responses: Responses::read(table, group_entries)?,
            tags: Vec::new(),
            decisions: Vec::new(),
            combat: None,
            facts: Vec::new(),
            goals: Vec::new(),
            budget: Budget::read(table.get("planning"))?,
            episodes: Episodes::read(table)?,
            quirks: Vec::new(),
            turns: Vec::new(),
            quirk_names: Vec::new(),
            node_names: dialogues::node_names(table)?,
            columns: Columns::built_in(),
            thresholds: Thresholds::default(),
            expectations: Vec::new(),
            origin: Origin { source: Arc::clone(source), overrides: overrides.clone(), files: Default::default() },
            is_drawn: table.get("world").is_some_and(|world| world.has_key(&["generate"])),
        };
        scenario.declare_layers(table, group_entries)?;
        scenario.read_ground(table, growth)?;
        for entry in group_entries.iter().enumerate() {
            let group = Group::read(entry, &census, &scenario.places, &scenario.parameters, &mut scenario.columns)?;
            scenario.add_group(group, entry.1)?;
        }
        for entry in table.named("ties", TIE_SLOTS)? {
            Tie::read(entry, &mut scenario)?;
        }
        for entry in table.named("signals", MAX_SIGNALS)? {
            let signal = Signal::read(entry, &mut scenario)?;
            scenario.signals.push(signal);
        }
        scenario.rooms =
            table.named("rooms", MAX_ROOMS)?.iter().map(|entry| Room::read(entry, &scenario)).collect::<Result<_>>()?;
        scenario.read_endowments(group_entries)?;
        scenario.read_decisions(table)?;
        scenario.read_behaviour(table, group_entries)?;
        scenario.declare_records();
        scenario.thresholds = Thresholds::read(table.get("findings"), &scenario)?;
        scenario.expectations =
            table.read("expect", |node| Expectation::read_all(node, &scenario))?.unwrap_or_default();
        Ok(scenario)
    }

    /// The columns that groups give values to.
    fn declare_layers(&mut self, table: Table, groups: &[Entry]) -> Result<()> {
        if self.emotions.is_some() {
            self.columns.declare_emotions();
        }
        if table.get("reactions").is_some() {
            self.columns.declare_reactions();
        }
        if groups.iter().any(endowments::has_temperament) {
            self.columns.declare_temperament();
        }
        if self.responses.is_some() {
            self.columns.declare_facets();
        }
        self.read_tags(table)?;
        self.read_facts(table)?;
        self.declare_quirks(table)?;
        if !self.goals.is_empty() {
            self.columns.declare_planning();
        }
        if self.episodes.is_some() {
            self.columns.declare_episodes();
        }
        if !self.node_names.is_empty() {
            self.columns.declare_dialogue();
        }
        let parameters = table.named("parameters", variables::MAX_PARAMETERS)?;
        parameters.iter().try_for_each(|entry| names::check_new(entry, self.columns.optional_names()))
    }

    /// The waypoints, the places and the lines.
    fn read_ground(&mut self, table: Table, growth: f64) -> Result<()> {
        let declared = table.named("places", places::MAX_PLACES)?;
        if let Some((waypoints, place)) = table.read("waypoints", |node| Waypoints::read(node, &self.world))? {
            if let Some(entry) = declared.iter().find(|entry| entry.key == place.name) {
                return Err(names::already_taken(entry));
            }
            (self.waypoints, self.places) = (Some(waypoints), vec![place]);
        }
        let ground = (&self.world, self.waypoints.as_ref());
        for entry in shapes::implied_places(table, &self.world)?.iter().chain(declared) {
            self.places.push(Place::read(entry, &self.places, ground, growth, &mut self.spot_variables)?);
        }
        if self.doors().next().is_some() {
            self.world.allow_obstacles()?;
        }
        self.lines = table
            .named("lines", lines::MAX_LINES)?
            .iter()
            .map(|entry| Line::read(entry, self))
            .collect::<Result<_>>()?;
        Ok(())
    }

    fn add_group(&mut self, group: Group, entry: &Entry) -> Result<()> {
        for &(place, _) in &group.knows {
            self.obscure.extend((!self.obscure.contains(&place)).then_some(place));
        }
        if self.obscure.len() > u32::BITS as usize {
            let message = format!("the groups together can name at most {} places in `knows`", u32::BITS);
            return Err(entry.site.error(message).help("leave out those that everyone knows of"));
        }
        self.groups.push(group);
        Ok(())
    }

    /// Reads everything that has formulas, now that every name is known.
    fn read_behaviour(&mut self, table: Table, groups: &[Entry]) -> Result<()> {
        let steps = Cell::new(0);
        let scope = Scope::new(self, &steps);
        let filters = Filter::read_all(groups, scope)?;
        let reactions = table.read("reactions", |node| Reaction::read_all(node, scope))?.unwrap_or_default();
        let entries = table.named("actions", MAX_ACTIONS)?;
        let actions = entries.iter().map(|entry| Action::read(entry, scope)).collect::<Result<_>>()?;
        let mut events = table.read("events", |node| Event::read_all(node, scope))?.unwrap_or_default();
        Event::draw_all(&mut events, table.get("drama"), self.seed)?;
        let turns = Turn::read_all(table, scope, &mut events)?;
        let quirks =
            table.named("quirks", MAX_QUIRKS)?.iter().map(|entry| Quirk::read(entry, scope)).collect::<Result<_>>()?;
        let measures = Measure::read_all(table.named("measures", MAX_MEASURES)?, scope)?;
        let emotions = self.emotions.as_ref().map(|_| Emotions::read(table.get("emotions"), scope)).transpose()?;
        let combat = table.read("combat", |node| Combat::read(node, scope))?;
        self.attention = table.read("attention", |node| attention::read(node, scope))?;
        (self.emotions, self.reactions, self.combat) = (emotions, reactions, combat);
        (self.filters, self.actions, self.events, self.measures) = (filters, actions, events, measures);
        (self.turns, self.quirks) = (turns, quirks);
        self.is_drawn |= self.events.iter().any(|event| event.is_drawn);
        self.check_plans(entries)?;
        if self.stimuli().len() > MAX_STIMULI {
            let message = format!("a scenario can use at most {MAX_STIMULI} types of response as stimuli");
            return Err(table.site.error(message).help("use fewer"));
        }
        let called_for =
            Vec::from_iter(self.ordered().chain(self.reactions.iter().flat_map(|reaction| reaction.steps.clone())));
        let mut actions = self.actions.iter_mut().zip(entries).enumerate();
        actions.try_for_each(|(n, (action, entry))| action.settle_score(entry, called_for.contains(&n), &self.groups))
    }

    /// The actions that effects, plans, decisions and combat tell agents to take.
    fn ordered(&self) -> impl Iterator<Item = usize> {
        let of_effects = self
            .effects()
            .filter_map(|effect| if let Slot::Order(_, action) = effect.slot { Some(action) } else { None });
        of_effects
            .chain((0..self.groups.len()).flat_map(|group| self.moves_of(group)).map(|(action, _)| action))
            .chain(self.options().filter_map(|option| option.action))
            .chain(self.combat.iter().flat_map(|combat| combat.actions))
    }

    /// Adds the executor's columns whose sizes follow from the behaviour.
    fn declare_records(&mut self) {
        self.columns.declare_own("flags", Event::flags(&self.events, On::Agents));
        self.columns.declare_own(
            "spurned",
            if self.actions.iter().any(|action| action.consent.is_some()) { u32::BITS } else { 0 },
        );
        let has_doors = self.doors().next().is_some();
        let wanted = [
            (ARRIVES, self.groups.iter().any(|group| group.arrivals.is_some() || group.spare > 0)),
            (KNOWS, !self.obscure.is_empty()),
            (SEEN_SHUT, has_doors),
            (PLANNED, has_doors),
            (FOUND_AT, self.waypoints.is_some()),
            (AIMED_HOPS, self.waypoints.is_some()),
            (WAITS_SINCE, self.actions.iter().any(|action| action.sync.is_some())),
        ];
        for (field, _) in wanted.into_iter().filter(|column| column.1) {
            self.columns.declare_own(field, u32::BITS);
        }
        for action in &self.actions {
            if let Target::Patrol(place) = action.target {
                let name = format!("patrol/{}", self.places[place].name);
                self.places[place].patrol_column.get_or_insert_with(|| self.columns.declare_hidden(&name, u32::BITS));
            }
        }
        let actors = self.actors().count();
        if actors > 0 || self.ordered().next().is_some() {
            self.columns.declare_orders();
        }
        if !self.goals.is_empty() {
            self.columns.declare_block(STEP_COSTS, 8);
        }
        if !self.quirks.is_empty() {
            self.columns.declare_block(QUIRK_ENDS, self.quirks.len());
        }
        let is_stimulus = |effect: &Effect| matches!(effect.slot, Slot::Stimulus(..));
        if self.effects().any(is_stimulus) && actors > 0 {
            self.columns.declare_block(TO_ACTORS, 2 * actors);
        }
        if self.actions.iter().any(|action| action.target.is_agent() && action.effects.iter().any(is_stimulus)) {
            self.columns.declare_block(TO_TIES, 2 * TIE_SLOTS);
        }
        if let Some(waypoints) = &self.waypoints {
            /// Up to this many, an agent's memory does not depend on the map.
            const LEAST: usize = 256;
            self.columns.declare_block(VISITED, waypoints.numbers.len().max(LEAST).div_ceil(u32::BITS as usize));
            self.columns.declare_block(RECALL, MAX_LINKS + 1);
        }
        if self.attention.is_some() {
            self.columns.declare_block(IMPRESSIONS, TIE_SLOTS);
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
