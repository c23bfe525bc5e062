//! Which features a scenario uses, and the size of every buffer that follows from that.

use super::{
    Rows, RunMapGrid, SplitStorage, Tuning,
    atomics::Atomics,
    cells::SortTable,
    constants::*,
    records::{Body, Habits, SEEN_SLOTS, Symptoms, Thinker, Ticket, Ties},
    squares::Squares,
};
use crate::{
    error::{Error, Result},
    scenario::{Action, Decider, Event, Formula, Ground, Input, On, Place, Scenario, Target},
    world::{Form, Grid},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Buffer {
    Bodies,
    Moved,
    Counts,
    Starts,
    SpanSums,
    BlockSums,
    ShareSums,
    Tickets,
    CellIds,
    Crowded,
    Roll,
    ByCell,
    Due,
    Minds,
    Ties,
    MindsUpper,
    Chosen,
    Habits,
    Symptoms,
    Atomics,
    Samples,
    RunMaps,
    Clock,
    Config,
    Rules,
    Watched,
    Map,
    Fields,
    Hops,
}

impl Buffer {
    /// The buffer's name in shaders. Bindings are made by this name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bodies => "bodies",
            Self::Moved => "moved",
            Self::Counts => "counts",
            Self::Starts => "starts",
            Self::SpanSums => "span_sums",
            Self::BlockSums => "block_sums",
            Self::ShareSums => "share_sums",
            Self::Tickets => "tickets",
            Self::CellIds => "cell_ids",
            Self::Crowded => "crowded",
            Self::Roll => "roll",
            Self::ByCell => "by_cell",
            Self::Due => "due",
            Self::Minds => "minds",
            Self::Ties => "ties",
            Self::MindsUpper => "minds_upper",
            Self::Chosen => "chosen",
            Self::Habits => "habits",
            Self::Symptoms => "symptoms",
            Self::Atomics => "atomics",
            Self::Samples => "samples",
            Self::RunMaps => "run_maps",
            Self::Clock => "clock",
            Self::Config => "config",
            Self::Rules => "rules",
            Self::Watched => "watched",
            Self::Map => "map",
            Self::Fields => "fields",
            Self::Hops => "hops",
        }
    }
}

/// What a scenario uses. The rest is compiled out, and has neither memory nor a dispatch.
#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub walls: bool,
    /// Whether cells are narrower than a body.
    pub fine: bool,
    /// Whether any area is not a rectangle.
    pub shapes: bool,
    pub doors: usize,
    pub zones: bool,
    /// Whether any area has a speed, a cost or a direction, for any profile.
    pub terrain: bool,
    pub one_ways: bool,
    /// Whether there are lifts or jumps.
    pub rides: bool,
    pub obscure: bool,
    /// Whether there are lines that count crossings.
    pub tallies: bool,
    /// Whether any place counts the agents on their way to it, for `place.ahead`.
    pub crowds: bool,
    pub arrivals: bool,
    /// Whether arrivals or injected events read the last tick's spatial hash, so that a snapshot has to hold it.
    pub keeps_sort: bool,
    /// Whether any action chooses among several areas.
    pub among: bool,
    pub spots: bool,
    pub areas: bool,
    pub exits: bool,
    pub partners: bool,
    pub senses: bool,
    /// Whether time or events change agents, so that `apply_events` has to run.
    pub agent_events: bool,
    pub emotions: bool,
    pub draws_lots: bool,
    /// Whether any action goes to an agent or a point that may be anywhere.
    pub far: bool,
    pub queues: bool,
    pub asks: bool,
    /// Whether transactions can compete for a partner, a spot or a place in a queue.
    pub claims: bool,
    pub parties: bool,
    pub filters: bool,
    pub signals: bool,
    /// Whether signals are felt or remembered, so that every one counts, and not only the newest of its kind.
    pub queues_signals: bool,
    /// How many tables of claims are needed for signals that are broadcast, rather than told to a partner.
    pub shouts: u64,
    pub world: bool,
    pub findings: bool,
}

impl Features {
    fn of(scenario: &Scenario) -> Self {
        let any = |wanted: &dyn Fn(&Action) -> bool| scenario.actions.iter().any(wanted);
        let visited_area =
            |place: usize| scenario.places[place].area().is_some() && scenario.actions_to(place).next().is_some();
        let happens_on = |on| scenario.events.iter().any(|event| event.scene.on == on);
        let aloud = |action: &Action| action.emits.or(action.tells).filter(|_| !action.signals_partner);
        let of_rooms = scenario.layers.emotion.rooms.iter().flat_map(|room| [room.enter, room.leave]).flatten();
        let partners = any(&|action| action.target.is_agent())
            || !scenario.ties.is_empty()
            || !scenario.filters.is_empty()
            || scenario.layers.attention.is_on
            || scenario.layers.emotion.is_on
            || scenario.layers.dialogue.turns.iter().any(|turn| turn.partner.is_some())
            || scenario.groups.iter().any(|group| group.leader.is_some())
            || scenario.events.iter().any(|event| event.told.is_some());
        let arrivals = scenario.groups.iter().any(|group| group.arrivals.is_some());
        let mut of_events = scenario.events.iter().flat_map(Event::formulas).flat_map(Formula::inputs);
        let fades = scenario.groups.iter().any(|group| !group.rates.is_empty())
            || scenario.tie_variables.iter().any(|variable| variable.course.rate != 0.0)
            || scenario.signals.iter().any(|signal| signal.lasts.is_some());
        let zones = scenario.places.iter().any(|place| place.speed != 1.0);
        let one_ways = scenario.has_one_ways();
        let links = || scenario.world.stack().into_iter().flat_map(|stack| &stack.links);
        Self {
            walls: scenario.world.has_routes(),
            fine: match &scenario.world.ground {
                _ if scenario.layers.routes.has_large_bodies() => true,
                Ground::Floor { .. } => false,
                Ground::Map(grid) => grid.has_fine_cells(),
                Ground::Town { cell, .. } => Grid::is_fine(*cell),
            },
            shapes: scenario.places.iter().filter_map(Place::area).any(|area| !matches!(area.form, Form::Rect)),
            doors: scenario.doors().count(),
            zones,
            terrain: zones
                || one_ways
                || scenario.layers.routes.has_costs()
                || scenario.world.has_costs()
                || links().any(|link| link.kind.is_walked()),
            rides: links().any(|link| !link.kind.is_walked()),
            one_ways,
            obscure: !scenario.obscure.is_empty(),
            tallies: !scenario.lines.is_empty(),
            crowds: any(&|action| action.weighs(Input::Ahead)),
            arrivals,
            keeps_sort: arrivals || of_events.any(|&input| input == Input::Nearby),
            among: any(&|action| matches!(action.target, Target::Among(_))),
            spots: scenario.goes_to_spots(),
            areas: (0..scenario.places.len()).any(visited_area),
            exits: any(&|action| action.exit_for.0 != 0),
            partners,
            senses: partners || scenario.inputs().any(|input| input == Input::Nearby),
            agent_events: fades
                || scenario.layers.episodes.is_on
                || scenario.layers.recollections.is_on
                || happens_on(On::Agents),
            emotions: scenario.layers.emotion.is_on,
            draws_lots: scenario.decides_by(Decider::Weighted),
            far: any(&|action| action.target.is_far()),
            queues: any(&|action| action.queues),
            asks: any(&|action| action.consent.is_some()),
            claims: any(&|action| action.queues || action.claims_other() || action.claims_spot()),
            parties: any(&|action| action.together.is_some()),
            filters: !scenario.filters.is_empty(),
            signals: !scenario.signals.is_empty(),
            queues_signals: scenario.layers.emotion.is_on || scenario.layers.recollections.is_on,
            shouts: scenario.actions.iter().filter_map(aloud).chain(of_rooms).max().map_or(0, |last| last as u64 + 1),
            world: !scenario.world_courses().is_empty(),
            findings: scenario.thresholds.is_on,
        }
    }

    /// The length of a thinker's `seen` array. It is at least 1, since WGSL has no empty arrays.
    pub fn seen_slots(&self) -> usize {
        if self.partners { SEEN_SLOTS } else { 1 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BufferPlan {
    pub features: Features,
    pub tuning: Tuning,
    pub table: SortTable,
    /// The agents of all copies.
    pub agents: u64,
    /// The most agents that think in one tick, over all copies.
    pub thinkers: u64,
    /// The keys of the spatial hash over all copies, padded to whole scan blocks.
    pub keys: u64,
    pub copies: u64,
    pub places: u64,
    pub atomics: Atomics,
    pub sample_words: u32,
    pub run_maps: RunMapGrid,
    /// How many hold-ups each agent records. A large crowd has witnesses enough with one each, and needs the memory.
    pub hold_ups: u32,
    pub storage: SplitStorage,
    pub rows: Rows,
    actions: u64,
}

impl BufferPlan {
    pub fn new(scenario: &Scenario, tuning: Tuning) -> Self {
        Self::with_event_log(scenario, tuning, 0)
    }

    pub fn with_event_log(scenario: &Scenario, tuning: Tuning, capacity: u32) -> Self {
        Self::for_population(scenario, Features::of(scenario), tuning, scenario.agents_per_copy(), capacity)
    }

    fn for_population(scenario: &Scenario, features: Features, tuning: Tuning, per_copy: u32, events: u32) -> Self {
        let copies = u64::from(scenario.copies);
        let table = SortTable::new(scenario.world.size(), per_copy, scenario.sight);
        let actions = scenario.actions.len() as u32;
        let (agents, thinkers) =
            (u64::from(per_copy) * copies, u64::from(per_copy.div_ceil(scenario.think_ticks)) * copies);
        // Transactions and the first kind of signal use the same table of claims, at different times in a tick.
        // If signals are queued, each kind has a table of counts too.
        let claims = agents * (features.shouts * (1 + u64::from(features.queues_signals))).max(features.claims.into());
        let cell = match &scenario.world.ground {
            Ground::Map(Grid { cell, .. }) | Ground::Town { cell, .. } if !features.fine => *cell,
            _ => 0.0,
        };
        Self {
            atomics: Atomics::new(scenario, [agents, thinkers, claims], Squares::new(scenario, cell), events),
            features,
            tuning,
            table,
            agents,
            thinkers,
            copies,
            places: scenario.places.len() as u64,
            // One extra key holds the end of the last key's range.
            keys: (u64::from(table.keys) * copies + 1).next_multiple_of(SCAN_BLOCK.into()),
            sample_words: 2 * (SAMPLE_FIELDS + actions + MEASURE_FIELDS * scenario.measures.len() as u32),
            run_maps: RunMapGrid::of(scenario),
            hold_ups: if per_copy > 20_000 { 1 } else { 3 },
            storage: SplitStorage::of(&scenario.columns),
            rows: Rows {
                agents: agents as usize,
                think_ticks: scenario.think_ticks as usize,
                in_planes: tuning.minds_in_planes,
            },
            actions: actions.into(),
        }
    }

    /// The size of an agent's `Symptoms`, which end after the hold-ups that it records.
    pub fn symptom_bytes(&self) -> usize {
        std::mem::offset_of!(Symptoms, hold_ups) + self.hold_ups as usize * size_of::<[u32; 4]>()
    }

    pub fn senses_by_cell(&self) -> bool {
        self.features.senses && self.tuning.sense_by_cell
    }

    /// The buffers that hold the run's state, with their sizes in bytes. A binding needs an element, so none is empty.
    /// The sizes are the same in every tuning, so that `check` can tell what a run will take.
    pub fn buffers(&self) -> [(Buffer, u64); 23] {
        const WORD: u64 = 4;
        let size = |bytes: usize| bytes as u64;
        let agents = self.agents.max(1);
        let social = if self.features.partners { agents } else { 1 };
        let thinker = size(size_of::<Thinker>() - (SEEN_SLOTS - self.features.seen_slots()) * size_of::<[u32; 2]>())
            .next_multiple_of(16);
        let [minds, minds_upper] = self.storage.sizes(self.rows).map(|words| size(words.max(4)) * WORD);
        [
            (Buffer::Bodies, agents * size(size_of::<Body>())),
            (Buffer::Moved, agents * size(size_of::<Body>())),
            (Buffer::Counts, self.keys * WORD),
            (Buffer::Starts, self.keys * WORD),
            (Buffer::SpanSums, self.keys.div_ceil((SCAN_BLOCK * SCAN_SPAN).into()) * WORD),
            (Buffer::BlockSums, self.keys / u64::from(SCAN_BLOCK) * WORD),
            (Buffer::ShareSums, self.keys / u64::from(SCAN_BLOCK / Tuning::FOR_HARDWARE.scan_lanes()) * WORD),
            (Buffer::Tickets, agents * size(size_of::<Ticket>())),
            (Buffer::CellIds, agents * WORD),
            (Buffer::Crowded, (2 + agents / u64::from(CROWDED)) * WORD),
            (Buffer::Roll, self.thinkers.max(1) * WORD),
            (Buffer::ByCell, (1 + if self.features.senses { self.thinkers.max(1) } else { 1 }) * WORD),
            (Buffer::Due, 4 * WORD + self.thinkers.max(1) * thinker),
            (Buffer::Minds, minds),
            // With emotions, everyone's ties are followed by everyone's memories, which are as large.
            (Buffer::Ties, social * size(size_of::<Ties>()) * (1 + u64::from(self.features.emotions))),
            (Buffer::MindsUpper, if self.storage.far > 0 || self.features.partners { minds_upper } else { 4 * WORD }),
            (Buffer::Chosen, (agents * self.actions.div_ceil(2)).max(1) * WORD),
            (Buffer::Habits, agents * size(size_of::<Habits>())),
            (Buffer::Symptoms, if self.features.findings { agents } else { 1 } * size(self.symptom_bytes())),
            (Buffer::Atomics, self.atomics.words * WORD),
            (Buffer::Watched, u64::from(MOST_WATCHED) * WORD),
            (Buffer::Samples, u64::from(SAMPLE_ROWS * self.sample_words) * WORD),
            (Buffer::RunMaps, self.run_maps.words() * WORD),
        ]
    }

    /// All of the run's memory but the map's.
    pub fn bytes(&self) -> u64 {
        self.buffers().iter().map(|buffer| buffer.1).sum()
    }

    /// Refuses a population that needs a buffer of over `limit` bytes.
    /// The error names the largest population that fits.
    pub fn check_fit(&self, scenario: &Scenario, limit: u64, adapter: &str) -> Result<()> {
        let fits = |plan: &Self| plan.buffers().iter().all(|buffer| buffer.1 <= limit);
        if fits(self) {
            return Ok(());
        }
        let (mut most, mut too_many) = (0, scenario.agents_per_copy());
        while too_many - most > 1 {
            let middle = most.midpoint(too_many);
            let plan =
                Self::for_population(scenario, self.features.clone(), self.tuning, middle, self.atomics.event_capacity);
            *(if fits(&plan) { &mut most } else { &mut too_many }) = middle;
        }
        let each = if scenario.copies > 1 { format!(" in each of {} copies", scenario.copies) } else { String::new() };
        let message =
            format!("{} agents do not fit on {adapter}: the maximum for this scenario is {most}{each}", self.agents);
        Err(Error::input(message)
            .help(format!("its buffers hold {} MiB each; use fewer agents or copies, or another adapter", limit >> 20)))
    }
}
