//! Reads a scenario file: its top level, and then its parts and its layers in the order that they depend on each other.

use std::{cell::Cell, sync::Arc};

use super::{
    MAX_AGENTS, Scenario,
    behaviour::{
        actions::{Action, MAX_ACTIONS},
        events::Event,
        scene::On,
        signals::{MAX_SIGNALS, Signal},
        targets::Target,
    },
    checks::{
        expectations::Expectation,
        measures::{MAX_MEASURES, Measure},
        thresholds::Thresholds,
    },
    ground::{
        lines::{Line, MAX_LINES},
        places::{MAX_PLACES, Place},
        service, shapes,
        waypoints::Waypoints,
        world::{StoredMap, World},
    },
    language::{
        effects::Slot,
        names,
        scope::Scope,
        spread::{Course, MAX_SHARED},
    },
    layers::{self, File, Layer, Layers, Order},
    origin::Origin,
    people::{
        group_sets,
        groups::{Group, MAX_GROUPS},
        headcount::{self, Headcount},
        ties::{TIE_SLOTS, Tie},
        variables::{Filter, MAX_PARAMETERS, Parameter},
    },
    schema::{FORMAT, SCHEMA, SLOWEST_THINK},
    source::{
        document::{Entry, Node, Table},
        overrides::Overrides,
    },
    view::View,
};
use crate::{
    columns::{
        ARRIVES, Columns, Field, KNOWS, LIFT_TICKET, ORDER, PLANNED, POINTER, PROFILE, SEEN_SHUT, SEEN_SHUT_AT, STAND,
        WAITS_SINCE,
    },
    error::{Error, Result, Source},
    world::stack::LinkKind,
};

/// Reads formulas into a scenario.
type ReadFormulas = fn(&mut Scenario, File, Scope) -> Result<()>;

impl Scenario {
    pub(super) fn read_document(source: &Arc<Source>, overrides: &Overrides, map: Option<&StoredMap>) -> Result<Self> {
        let mut document = Node::parse(source)?;
        overrides.apply(&mut document)?;
        document.follow(&SCHEMA);
        check_format(&document)?;
        let root = document.table()?;
        let copies = root.whole("copies")?;
        let groups = &headcount::with_likenesses(root.named("groups", MAX_GROUPS)?)?;
        if groups.is_empty() {
            return Err(root.site.error("the scenario has no groups").help("add `[groups.people]` with `count = 100`"));
        }
        let mut notes = Vec::new();
        let headcount = Headcount::take(groups, overrides.agents, &mut notes)?;
        let agents = check_population(headcount.counts.iter().sum(), copies)?;
        // Groups that inherit a `file` through `like` read the same table, and so give the same note.
        notes.dedup();
        let (tick, think_ticks) = read_clock(root)?;
        let seed = root.whole("seed")?;
        let parameters = root.named("parameters", MAX_PARAMETERS)?.iter().map(Parameter::read);
        let mut world = World::read(root, agents, headcount.growth, seed, map)?;
        notes.append(&mut world.notes);
        let mut scenario = Self {
            name: source.name.clone(),
            description: root.read("description", Node::text)?.unwrap_or_default().to_owned(),
            seconds: root.number("seconds")?,
            seed,
            luck: seed,
            seeds: Vec::new(),
            copies: copies as u32,
            tick,
            think_ticks,
            sight: root.number("sight")? as f32,
            collisions: root.truth("collisions")?,
            is_embedded: root.truth("embedded")?,
            event_capacity: root.whole("event_capacity")? as u32,
            parameters: parameters.collect::<Result<_>>()?,
            world,
            clock: root.read("clock", read_calendar)?,
            world_variables: read_world_variables(root)?,
            action_names: root.named("actions", MAX_ACTIONS)?.iter().map(|entry| entry.key.clone()).collect(),
            columns: Columns::built_in(),
            origin: Origin { source: Arc::clone(source), overrides: overrides.clone(), files: Default::default() },
            is_drawn: root.get("world").is_some_and(|world| world.has_key(&["generate"])),
            notes,
            waypoints: None,
            places: Vec::new(),
            spot_variables: Vec::new(),
            obscure: Vec::new(),
            lines: Vec::new(),
            groups: Vec::new(),
            ties: Vec::new(),
            tie_variables: Vec::new(),
            filters: Vec::new(),
            signals: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
            layers: Layers::default(),
            measures: Vec::new(),
            thresholds: Thresholds::default(),
            expectations: Vec::new(),
            view: View::default(),
        };
        scenario.read_parts(File { root, groups }, &headcount).map(|()| scenario)
    }

    fn read_parts(&mut self, file: File, headcount: &Headcount) -> Result<()> {
        layers::all().try_for_each(|layer| (layer.read_names)(self, file))?;
        self.declare_for(layers::all(), |layer| layer.columns);
        let parameters = file.root.named("parameters", MAX_PARAMETERS)?;
        parameters.iter().try_for_each(|entry| names::check_new(entry, self.columns.optional_names()))?;
        self.read_ground(file.root, headcount.growth)?;
        self.read_people(file, headcount)?;
        layers::all().try_for_each(|layer| (layer.read_tables)(self, file))?;
        self.read_formulas(file)?;
        self.declare_late_columns();
        self.thresholds = Thresholds::read(file.root, self)?;
        self.expectations = file.root.read("expect", |node| Expectation::read_all(node, self))?.unwrap_or_default();
        self.view = View::read(file.root, self)?;
        Ok(())
    }

    /// Declares the columns of these layers. Those of a layer that the scenario does not use are marked absent.
    fn declare_for<Declare: FnOnce(&Self, &mut Columns)>(
        &mut self,
        layers: impl Iterator<Item = &'static Layer>,
        declare: impl Fn(&'static Layer) -> Declare,
    ) {
        let mut columns = std::mem::take(&mut self.columns);
        for layer in layers {
            columns.declare_if((layer.is_used)(self), |columns| declare(layer)(self, columns));
        }
        self.columns = columns;
    }

    /// The waypoints, the places and the lines.
    fn read_ground(&mut self, root: Table, growth: f64) -> Result<()> {
        let declared = root.named("places", MAX_PLACES)?;
        if let Some((waypoints, place)) = root.read("waypoints", |node| Waypoints::read(node, &self.world))? {
            if let Some(entry) = declared.iter().find(|entry| entry.key == place.name) {
                return Err(names::already_taken(entry));
            }
            (self.waypoints, self.places) = (Some(waypoints), vec![place]);
        }
        let ground = (&self.world, self.waypoints.as_ref());
        for entry in shapes::implied_places(root, &self.world)?.iter().chain(declared) {
            self.places.push(Place::read(entry, &self.places, ground, growth, &mut self.spot_variables)?);
        }
        service::read_destinations(declared, &mut self.places)?;
        if self.doors().next().is_some() {
            self.world.allow_obstacles("doors")?;
        }
        if self.has_obstacles() {
            self.world.allow_obstacles("obstacles")?;
        }
        if self.places.iter().any(|place| place.one_way.is_some()) {
            self.world.allow_obstacles("one-way areas")?;
        }
        if self.places.iter().any(|place| place.speed != 1.0) {
            self.world.allow_detours();
        }
        self.lines =
            root.named("lines", MAX_LINES)?.iter().map(|entry| Line::read(entry, self)).collect::<Result<_>>()?;
        Ok(())
    }

    /// The groups, and the ties and signals that their agents have columns for.
    fn read_people(&mut self, File { root, groups }: File, headcount: &Headcount) -> Result<()> {
        for (number, entry) in groups.iter().enumerate() {
            let group = Group::read((number, entry), headcount, &self.places, &self.parameters, &mut self.columns)?;
            for &(place, _) in &group.knows {
                self.obscure.extend((!self.obscure.contains(&place)).then_some(place));
            }
            if self.obscure.len() > u32::BITS as usize {
                let message = format!("the groups together can name at most {} places in `knows`", u32::BITS);
                return Err(entry.site.error(message).help("leave out those that everyone knows of"));
            }
            self.groups.push(group);
        }
        group_sets::read(root, &mut self.groups)?;
        root.named("ties", TIE_SLOTS)?.iter().try_for_each(|entry| Tie::read(entry, self))?;
        for entry in root.named("signals", MAX_SIGNALS)? {
            let signal = Signal::read(entry, self)?;
            self.signals.push(signal);
        }
        let mut actors = groups.iter().zip(&self.groups).filter(|group| group.1.is_actor);
        actors.try_for_each(|(entry, _)| names::check_new(entry, self.own_names().chain(self.columns.optional_names())))
    }

    /// Reads everything that has formulas, now that every name is known.
    fn read_formulas(&mut self, file: File) -> Result<()> {
        let mut readers: Vec<(Order, ReadFormulas)> = vec![
            (Order::Filters, |scenario, file, scope| {
                Filter::read_all(file.groups, scope).map(|all| scenario.filters = all)
            }),
            (Order::Actions, |scenario, file, scope| {
                let all =
                    file.root.named("actions", MAX_ACTIONS)?.iter().map(|entry| Action::read(entry, scenario, scope));
                all.collect::<Result<_>>().map(|all| scenario.actions = all)
            }),
            (Order::Events, |scenario, file, scope| {
                let all = file.root.read("events", |node| Event::read_all(node, scenario, scope));
                all.map(|all| scenario.events = all.unwrap_or_default())
            }),
            (Order::Measures, |scenario, file, scope| {
                Measure::read_all(file.root.named("measures", MAX_MEASURES)?, scenario, scope)
                    .map(|all| scenario.measures = all)
            }),
        ];
        readers.extend(layers::all().map(|layer| (layer.order, layer.read_formulas)));
        readers.sort_by_key(|reader| reader.0);
        let (vocabulary, steps) = (self.vocabulary(), Cell::new(0));
        readers.into_iter().try_for_each(|(_, read)| read(self, file, Scope::new(&vocabulary, &steps)))?;
        self.notes.extend(vocabulary.first_rounded.get().map(|at| {
            format!("the map is so far from the origin that the formula at {at} rounds `x` or `y` to more than a centimetre; subtract a nearby number first, as in `y - {:.0}`", self.world.origin.y)
        }));

        let called_for = Vec::from_iter(self.ordered().chain(layers::all().flat_map(|layer| (layer.calls)(self))));
        let mut actions = self.actions.iter_mut().zip(file.root.named("actions", MAX_ACTIONS)?).enumerate();
        actions.try_for_each(|(n, (action, entry))| {
            action.check_score(entry, called_for.contains(&n), self.is_embedded, &self.groups)
        })
    }

    /// The actions that effects and layers order agents to take.
    fn ordered(&self) -> impl Iterator<Item = usize> {
        let of_effects = self
            .effects()
            .filter_map(|effect| if let Slot::Order(_, action) = effect.slot { Some(action) } else { None });
        of_effects.chain(layers::all().flat_map(|layer| (layer.orders)(self)))
    }

    /// Declares the columns that depend on the scenario's behaviour. Their order decides how a mind is packed, and so
    /// every state hash.
    fn declare_late_columns(&mut self) {
        let any = |wanted: fn(&Action) -> bool| self.actions.iter().any(wanted);
        let (asks, syncs) = (any(|action| action.consent.is_some()), any(|action| action.sync.is_some()));
        let (has_doors, orders) = (self.doors().next().is_some(), self.is_steered() || self.ordered().next().is_some());
        self.columns.declare_fields(&[
            // A bit for each event that has only a condition, which is set while the condition holds.
            Field::number_of("flags", Event::flags(&self.events, On::Agents).max(1), &["event"]),
            // The agents that have lately refused this one. See `refusals_now` in the shaders.
            Field::quantity("refusals", if asks { u32::BITS } else { 1 }).stored_as("spurned"),
        ]);
        let has_latecomers = self.groups.iter().any(|group| group.arrivals.is_some() || group.spare > 0);
        self.columns.declare_if(has_latecomers, |columns| columns.declare_fields(&[ARRIVES]));
        self.columns.declare_if(!self.obscure.is_empty(), |columns| columns.declare_fields(&[KNOWS]));
        self.columns.declare_if(has_doors, |columns| columns.declare_fields(&[SEEN_SHUT, PLANNED]));
        self.declare_for(layers::all(), |layer| {
            |_: &Self, columns: &mut Columns| columns.declare_fields(layer.late_columns)
        });
        self.columns.declare_if(syncs, |columns| columns.declare_fields(&[WAITS_SINCE]));
        for action in &self.actions {
            if let Target::Patrol(place) = action.target {
                let name = format!("patrol/{}", self.places[place].name);
                self.places[place]
                    .patrol_column
                    .get_or_insert_with(|| self.columns.declare_hidden(&name, u32::BITS, &["place"]));
            }
        }
        self.columns.declare_if(has_doors, |columns| columns.declare_fields(&[SEEN_SHUT_AT]));
        self.columns.declare_if(self.layers.routes.profiles.len() > 1, |columns| columns.declare_fields(&[PROFILE]));
        self.columns.declare_if(self.world.has(LinkKind::Lift), |columns| columns.declare_fields(&[LIFT_TICKET]));
        self.columns.declare_if(orders, |columns| columns.declare_fields(&[ORDER, POINTER]));
        if self.is_embedded {
            self.columns.declare_absent("duration");
        }
        let queues = self.actions.iter().any(|action| action.queues);
        if self.spreads() && !queues {
            self.columns.declare_in_place_of("rank", STAND);
        } else {
            self.columns.declare_if(queues, |columns| columns.declare_fields(&[STAND]));
        }
        self.declare_for(layers::all().rev(), |layer| {
            |scenario: &Self, columns: &mut Columns| {
                (layer.blocks)(scenario).into_iter().for_each(|block| columns.declare_block(block))
            }
        });
    }
}

/// In seconds: the length of a day, and how far into the first a run starts.
fn read_calendar(node: &Node) -> Result<[f64; 2]> {
    let table = node.table()?;
    let day = table.number("day")?;
    Ok([day, day * table.number("start")? / 24.0])
}

fn read_world_variables(root: Table) -> Result<Vec<(String, Course)>> {
    let read =
        |entry: &Entry| names::check_word(entry).and_then(|()| Ok((entry.key.clone(), Course::read(&entry.node)?)));
    root.inner("world")?.named("variables", MAX_SHARED)?.iter().map(read).collect()
}

/// Comes before the check for unknown keys, which a newer file is likely to have.
fn check_format(root: &Node) -> Result<()> {
    let Some(entry) = root.entries()?.iter().find(|entry| entry.key == "format") else {
        root.table()?;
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
fn read_clock(root: Table) -> Result<(f64, u32)> {
    let tick = root.number("tick")?;
    let think = root.number_or("think", tick..=SLOWEST_THINK, SLOWEST_THINK)?;
    Ok((tick, (think / tick + 1e-6) as u32))
}
