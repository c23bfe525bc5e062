//! Which layers a scenario uses, and the size of every buffer that follows from that.

use super::{
    cells::SortTable,
    constants::*,
    records::{Body, SEEN_SLOTS, Thinker, Ticket, Ties},
};
use crate::{
    error::{Error, Result},
    scenario::{Decider, Ground, Input, Scenario, Target, Where},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Buffer {
    Bodies,
    Moved,
    Counts,
    BlockSums,
    Starts,
    Tickets,
    CellIds,
    Crowded,
    Due,
    Minds,
    Ties,
    Published,
    Chosen,
    Tallies,
    Samples,
    Clock,
    Config,
    Rules,
    Watched,
    Map,
    Fields,
    Hops,
}

impl Buffer {
    /// What shaders call it. Bindings are made by this name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bodies => "bodies",
            Self::Moved => "moved",
            Self::Counts => "counts",
            Self::BlockSums => "block_sums",
            Self::Starts => "starts",
            Self::Tickets => "tickets",
            Self::CellIds => "cell_ids",
            Self::Crowded => "crowded",
            Self::Due => "due",
            Self::Minds => "minds",
            Self::Ties => "ties",
            Self::Published => "published",
            Self::Chosen => "chosen",
            Self::Tallies => "tallies",
            Self::Samples => "samples",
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
pub(crate) struct Layers {
    pub walls: bool,
    pub spots: bool,
    pub areas: bool,
    pub exits: bool,
    pub partners: bool,
    pub senses: bool,
    pub feelings: bool,
    pub seeks_mood: bool,
    /// The columns that formulas read from other agents.
    pub published: Vec<usize>,
}

impl Layers {
    fn of(scenario: &Scenario) -> Self {
        let aims_at = |wanted: &dyn Fn(Target) -> bool| scenario.actions.iter().any(|action| wanted(action.target));
        let is_area = |target| matches!(target, Target::Go(Where::Place(place)) if scenario.places[place].spots() == 0);
        let partners = aims_at(&|target| target == Target::Neighbour);
        Self {
            walls: !matches!(scenario.world.ground, Ground::Floor { .. }),
            spots: scenario.goes_to_spots(),
            areas: aims_at(&is_area),
            exits: scenario.actions.iter().any(|action| action.exit_for.0 != 0),
            partners,
            senses: partners || scenario.inputs().any(|input| input == Input::Nearby),
            feelings: !scenario.events.is_empty() || scenario.groups.iter().any(|group| !group.rates.is_empty()),
            seeks_mood: scenario.groups.iter().any(|group| group.decider == Decider::Mood),
            published: (0..scenario.columns.len())
                .filter(|&n| scenario.inputs().any(|input| input == Input::Other(n)))
                .collect(),
        }
    }

    /// WGSL has no empty arrays.
    pub fn seen_slots(&self) -> usize {
        if self.partners { SEEN_SLOTS } else { 1 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub layers: Layers,
    pub table: SortTable,
    /// Over all copies: the agents, the most that think in one tick, and the padded sort keys.
    pub agents: u64,
    pub thinkers: u64,
    pub keys: u64,
    /// In words.
    pub tally_stride: u32,
    pub sample_words: u32,
    mind_words: u64,
    actions: u64,
}

impl Plan {
    pub fn new(scenario: &Scenario) -> Self {
        Self::for_population(scenario, Layers::of(scenario), scenario.agents_per_copy())
    }

    fn for_population(scenario: &Scenario, layers: Layers, per_copy: u32) -> Self {
        /// Keeps shards off each other's cache lines.
        const LINE_WORDS: u32 = 32;
        let copies = u64::from(scenario.copies);
        let table = SortTable::new(scenario.world.size(), per_copy, scenario.sight);
        let actions = scenario.actions.len() as u32;
        let counters = FIXED_COUNTERS + actions * ACTION_COUNTERS + scenario.events.len() as u32;
        Self {
            layers,
            table,
            agents: u64::from(per_copy) * copies,
            thinkers: u64::from(per_copy.div_ceil(scenario.think_ticks)) * copies,
            // One more, for the end of the last key.
            keys: (u64::from(table.keys) * copies + 1).next_multiple_of(SCAN_BLOCK.into()),
            tally_stride: (2 * counters).next_multiple_of(LINE_WORDS),
            sample_words: 2 * (SAMPLE_FIELDS + actions),
            mind_words: scenario.columns.words() as u64,
            actions: actions.into(),
        }
    }

    /// The buffers that hold the run's state, in bytes. A binding needs an element, so none is empty.
    pub fn buffers(&self) -> [(Buffer, u64); 16] {
        const WORD: u64 = 4;
        let size = |bytes: usize| bytes as u64;
        let agents = self.agents.max(1);
        let social = if self.layers.partners { agents } else { 1 };
        let thinker = size(size_of::<Thinker>() - (SEEN_SLOTS - self.layers.seen_slots()) * size_of::<[u32; 2]>());
        [
            (Buffer::Bodies, agents * size(size_of::<Body>())),
            (Buffer::Moved, agents * size(size_of::<Body>())),
            (Buffer::Counts, self.keys * WORD),
            (Buffer::BlockSums, self.keys / u64::from(SCAN_BLOCK) * WORD),
            (Buffer::Starts, self.keys * WORD),
            (Buffer::Tickets, agents * size(size_of::<Ticket>())),
            (Buffer::CellIds, agents * WORD),
            (Buffer::Crowded, (2 + agents / u64::from(CROWDED)) * WORD),
            (Buffer::Due, 2 * WORD + self.thinkers.max(1) * thinker),
            (Buffer::Minds, agents * self.mind_words * WORD),
            (Buffer::Ties, social * size(size_of::<Ties>())),
            (Buffer::Published, social * (3 + size(self.layers.published.len())) * WORD),
            (Buffer::Chosen, (agents * self.actions).max(1) * WORD),
            (Buffer::Tallies, self.trace(MOST_WATCHED).start),
            (Buffer::Watched, u64::from(MOST_WATCHED) * WORD),
            (Buffer::Samples, u64::from(SAMPLE_ROWS * self.sample_words) * WORD),
        ]
    }

    /// The bytes of `tallies` that hold the trace of the nth watched agent.
    pub fn trace(&self, n: u32) -> std::ops::Range<u64> {
        let len = 4 * u64::from(TRACE_ROW) * (1 + self.actions * u64::from(MOST_TARGETS));
        let start = 4 * u64::from(TALLY_SHARDS * self.tally_stride) + u64::from(n) * len;
        start..start + len
    }

    /// All of the run's memory but the map's.
    pub fn bytes(&self) -> u64 {
        self.buffers().iter().map(|buffer| buffer.1).sum()
    }

    /// Refuses a population that needs a buffer of over `limit` bytes, and names the largest that does not.
    pub fn check_fit(&self, scenario: &Scenario, limit: u64, adapter: &str) -> Result<()> {
        let fits = |plan: &Self| plan.buffers().iter().all(|buffer| buffer.1 <= limit);
        if fits(self) {
            return Ok(());
        }
        let (mut most, mut too_many) = (0, scenario.agents_per_copy());
        while too_many - most > 1 {
            let middle = most.midpoint(too_many);
            *(if fits(&Self::for_population(scenario, self.layers.clone(), middle)) {
                &mut most
            } else {
                &mut too_many
            }) = middle;
        }
        let each = if scenario.copies > 1 { format!(" in each of {} copies", scenario.copies) } else { String::new() };
        let message =
            format!("{} agents do not fit on {adapter}: the maximum for this scenario is {most}{each}", self.agents);
        Err(Error::input(message)
            .help(format!("its buffers hold {} MiB each; use fewer agents or copies, or another adapter", limit >> 20)))
    }
}
