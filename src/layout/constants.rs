//! The numbers that Rust and the shaders must agree on. Shaders get each by the same name.

use crate::{interop::constant, scenario, setup, world};

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $kind = $value;)*

        /// All of them, as WGSL declarations.
        pub(crate) fn wgsl() -> String {
            [$(constant(stringify!($name), $name)),*].concat()
        }
    };
}

/// In seconds: how often `observe` samples each agent's distances, and `diagnose` looks it over.
pub(crate) const OBSERVED_EVERY: f64 = 4.0;
pub(crate) const DIAGNOSED_EVERY: f64 = 2.0;

shared! {
    NONE: u32 = world::NONE;
    WORKGROUP: u32 = 64;
    /// Bodies for each thread of a light kernel, which would otherwise cost less than starting its threads.
    BODY_SHARE: u32 = 8;
    RADIUS: f32 = world::RADIUS;
    MAX_SPEED: f32 = scenario::MAX_SPEED as f32;
    LARGEST: f32 = crate::formula::LARGEST;
    MAX_ACTIONS: u32 = scenario::MAX_ACTIONS as u32;
    MAX_MEASURES: u32 = scenario::MAX_MEASURES as u32;
    /// Set in an agent's `order` until it has tried to follow it.
    NEW_ORDER: u32 = 512;
    /// Every bit of the column.
    NO_ACTION: u32 = 511;
    /// The flag in the goal word of a body that has left.
    GONE: u32 = 0x2000_0000;

    /// The status that is published of an agent who is not in the world.
    NO_PARTNER: u32 = 0x00ff_ffff;
    STATUS_GONE: u32 = 0x0200_0000;

    /// The cells that bodies are sorted into, in metres. A search takes a run of each row, so narrow
    /// cells trim it for nothing, where more rows would each cost two loads.
    SORT_WIDTH: f32 = 0.75;
    SORT_HEIGHT: f32 = 1.5;
    /// Keys that one workgroup scans, and blocks that share a sum.
    SCAN_BLOCK: u32 = 2048;
    SCAN_SPAN: u32 = 128;
    /// A cell with more bodies than this has its ids sorted by a workgroup.
    CROWDED: u32 = 32;
    /// The most bodies that a walker looks at in a tick (a power of two), and that a mind counts in a think.
    WALK_CANDIDATES: u32 = 128;
    SENSE_CANDIDATES: u32 = 32;

    // What an action or event is aimed at: nothing, an area, a point, four kinds of spot and five of agent.
    TARGET_HERE: u32 = 0;
    TARGET_AREA: u32 = 1;
    TARGET_POINT: u32 = 2;
    TARGET_SPOTS: u32 = 3;
    TARGET_OWN: u32 = 4;
    TARGET_PATROL: u32 = 5;
    TARGET_WAYPOINT: u32 = 6;
    TARGET_NEIGHBOUR: u32 = 7;
    TARGET_AGENT: u32 = 8;
    TARGET_TIES: u32 = 9;
    TARGET_NOTICED: u32 = 10;
    TARGET_ACTOR: u32 = 11;
    WITHIN_REACH: f32 = scenario::USUAL_REACH;

    RULE_INTERRUPTIBLE: u32 = 1;
    RULE_MOVES_MOOD: u32 = 2;
    RULE_ASKS: u32 = 4;
    RULE_QUEUES: u32 = 8;
    RULE_TOGETHER: u32 = 16;
    RULE_TELLS: u32 = 32;
    RULE_CLAIMS_OTHER: u32 = 64;
    RULE_CLAIMS_SPOT: u32 = 128;
    RULE_SWITCHES: u32 = 256;
    RULE_KEEPS_REACH: u32 = 512;
    RULE_LOOKS: u32 = 1024;
    RULE_SHARES: u32 = 2048;
    RULE_SIGNALS_PARTNER: u32 = 4096;
    RULE_SCRIPTED: u32 = 8192;
    RULE_SYNCS: u32 = 16384;
    RULE_POINTED: u32 = 32768;
    RULE_UNWELCOME: u32 = 0x1_0000;
    RULE_CHANCY: u32 = 0x2_0000;
    DECIDER_SCORE: u32 = 0;
    DECIDER_WEIGHTED: u32 = 1;
    DECIDER_MOOD: u32 = 2;
    ON_AGENTS: u32 = 0;
    ON_SPOTS: u32 = 1;
    ON_WORLD: u32 = 2;

    /// The length of an entry in the list of signals that are made aloud.
    SHOUT_WORDS: u32 = 5;
    // Who gets a signal that is made aloud.
    TO_SIGHT: u32 = 0;
    TO_EARSHOT: u32 = 1;
    TO_ROOM: u32 = 2;
    /// From this bit up, a signal's place in the queue is the tick at which it came.
    CAME_SHIFT: u32 = 6;

    // How far an agent has got with its action. The host asked for consent, and the guest gave it.
    STAGE_DOING: u32 = 0;
    STAGE_WALKING: u32 = 1;
    STAGE_QUEUED: u32 = 2;
    STAGE_SERVED: u32 = 3;
    STAGE_HOST: u32 = 4;
    STAGE_GUEST: u32 = 5;
    STAGE_LEFT: u32 = 6;
    STAGE_TO_COME: u32 = crate::columns::TO_COME;

    // The record of a copy's world, and of a spot. A spot's variables are followed by its line.
    WORLD_FLAGS: u32 = 0;
    /// How many of this tick's thinkers want to search for a plan.
    WORLD_SEARCHERS: u32 = 1;
    WORLD_VARIABLES: u32 = 2;
    RECORD_CLAIM: u32 = 0;
    RECORD_FLAGS: u32 = 1;
    /// 1 if anyone has joined or left its line in this tick.
    RECORD_CHANGED: u32 = 2;
    /// How many are in its line, how many of them wait, and how many more could join.
    RECORD_COUNT: u32 = 3;
    RECORD_QUEUED: u32 = 4;
    RECORD_VACANCIES: u32 = 5;
    RECORD_VARIABLES: u32 = 6;
    /// In metres.
    QUEUE_PITCH: f32 = setup::QUEUE_PITCH;
    /// No place in a queue is further from its spot, whose radius is at most 50 m.
    QUEUE_REACH: f32 = 52.0 + QUEUE_PITCH * scenario::LONGEST_QUEUE as f32;

    /// In fixed point, the low word counts in units of one over the first, and the high in units of the second.
    FIXED_SCALE: f32 = 1_048_576.0;
    FIXED_HIGH: f32 = 4096.0;
    LARGEST_FIXED: f32 = 8e12;
    /// Of a percentile's histogram.
    BINS: u32 = 2048;

    // The first two of the tallies, whose order `counters.rs` gives.
    CRUSHED: u32 = 0;
    /// For each axis of the mood: the agents pinned at its low end, and at its high end.
    MOOD_LOCKS: u32 = 1;
    // The counters of one action.
    CHOSEN: u32 = 0;
    COMPLETED: u32 = 1;
    FAILED: u32 = 2;
    FAULTS: u32 = 3;
    /// Agents, each once in a run: that would have chosen it with a way to its subject; that were stuck on it; and that dithered.
    CUT_OFF: u32 = 4;
    STUCK: u32 = 5;
    DITHERED: u32 = 6;
    /// Until it is first chosen: how often it was on offer, with a way to its subject and with none.
    OUTSCORED: u32 = 7;
    WAYLESS: u32 = 8;
    ACTION_COUNTERS: u32 = 9;
    TALLY_SHARDS: u32 = 16;

    /// A counter's seats for examples. Each is this tick's best bid, and then a tick, an agent's index and its position.
    EXAMPLES: u32 = 4;
    EXAMPLE_BID: u32 = 0;
    EXAMPLE_TICK: u32 = 1;
    EXAMPLE_INDEX: u32 = 2;
    EXAMPLE_PLACE: u32 = 3;
    EXAMPLE_WORDS: u32 = 5;
    /// What a bid holds in its lowest 24 bits.
    BY_INDEX: u32 = 0x0100_0000;
    BY_SLOT: u32 = 0x0200_0000;

    /// The diary is a ring of entries of two words: a tick's lower bits, a kind and what it is of; and who.
    DIARY_ENTRIES: u32 = 256;
    DIARY_TICK_SHIFT: u32 = 12;
    // In the order of a tick.
    DIARY_HAPPENED: u32 = 0;
    DIARY_COMPLETED: u32 = 1;
    DIARY_FAILED: u32 = 2;
    DIARY_AGREED: u32 = 3;
    DIARY_UNDERWENT: u32 = 4;
    DIARY_HEARD: u32 = 5;
    DIARY_BEGAN: u32 = 6;

    // The lists of thinkers: those who choose, those who have filters, and those on their way with a party.
    CHOOSERS: u32 = 0;
    QUERIERS: u32 = 1;
    IN_FORMATION: u32 = 2;
    SHORTLISTS: u32 = 3;
    /// Set in an item of CHOOSERS if the agent may choose for itself, and is not only following a call.
    MAY_CHOOSE: u32 = 0x4000_0000;

    /// Agents whose decisions are kept, and the most targets that one action is weighed with.
    MOST_WATCHED: u32 = 8;
    MOST_TARGETS: u32 = scenario::MAX_TARGETS as u32;
    /// A row of a trace is a candidate's action with these flags, its target, its worth, its distance and its standing.
    /// The header is the tick, the number of rows, and the winner's action and target.
    TRACE_ROW: u32 = 5;
    TRACE_OFFERED: u32 = 0x1_0000;
    TRACE_REACHABLE: u32 = 0x2_0000;
    TRACE_CURRENT: u32 = 0x4_0000;
    /// Agents that one query can look up, and the squares along a side of the mood plane that one counts in.
    MOST_SOUGHT: u32 = 32;
    MOOD_SQUARES: u32 = 40;
    /// Those who have just spoken that one query finds, and for how many seconds they count as that.
    MOST_SPEAKERS: u32 = 8;
    SPEAKING: f32 = 6.0;

    // A sample: these sums, then the agents on each action, then a count and a value for each measure.
    SAMPLE_PRESENT: u32 = 0;
    SAMPLE_WALKING: u32 = 1;
    SAMPLE_STUCK: u32 = 2;
    SAMPLE_NON_FINITE: u32 = 3;
    SAMPLE_IN_WALLS: u32 = 4;
    SAMPLE_PLEASANTNESS: u32 = 5;
    SAMPLE_ENERGY: u32 = 6;
    SAMPLE_DOMINANCE: u32 = 7;
    SAMPLE_SPEED: u32 = 8;
    SAMPLE_ENTERED: u32 = 9;
    SAMPLE_FIELDS: u32 = 10;
    /// Speeds, and moods plus one, are summed in units of one over this.
    SAMPLE_SCALE: f32 = 65536.0;
    /// Samples that wait on the GPU before they are read.
    SAMPLE_ROWS: u32 = 128;

    /// What the census can take the moments of.
    OUTCOME_TRAIT: u32 = 0;
    OUTCOME_FELT: u32 = 1;
    OUTCOME_CHOSEN: u32 = 2;
    OUTCOME_SHARE: u32 = 3;
    OUTCOME_WALKED: u32 = 4;
    OUTCOME_LEFT_AT: u32 = 5;

    // A map cell's word.
    NO_REGION: u32 = 0x00ff_ffff;
    CELL_WALL: u32 = 0x0100_0000;
    CELL_RINGS_SHIFT: u32 = 25;
    /// In place of its rings, of which it has none, a door's cell has this plus the door's number.
    FIRST_DOOR: u32 = 96;

    // The words of a region, a place and a spot. Those that are loaded four at a time start at a multiple of four.
    REGION_CENTRE: u32 = 0;
    REGION_FIELD: u32 = 1;
    REGION_COMPARTMENT: u32 = 2;
    REGION_EXACT: u32 = 3;
    REGION_TABLES: u32 = 4;
    REGION_WORDS: u32 = REGION_TABLES + world::hops::MAX_LEVELS as u32;
    PLACE_RECT: u32 = 0;
    PLACE_FIELD: u32 = 4;
    PLACE_NEAREST: u32 = 5;
    PLACE_FIRST_SPOT: u32 = 6;
    PLACE_SPOTS: u32 = 7;
    PLACE_SERVES: u32 = 8;
    PLACE_QUEUE: u32 = 9;
    /// For each spot, where each one in its queue stands.
    PLACE_QUEUE_POINTS: u32 = 10;
    /// The door that it is or lies in, or NONE.
    PLACE_DOOR: u32 = 11;
    /// Where its edges are, how many, and a radius. A rectangle has no edges, and a circle one, at its centre.
    PLACE_SHAPE: u32 = 12;
    PLACE_PACE: u32 = 15;
    PLACE_LANDMARK: u32 = 16;
    /// Where its table of lengths is in `fields`, and the metres in a step.
    PLACE_LENGTHS: u32 = 18;
    PLACE_FROM_DOORS: u32 = 20;
    /// 0 if everyone knows of it.
    PLACE_KNOWN_BIT: u32 = 21;
    /// Where its counts of those on their way are in a copy's records, or NONE.
    PLACE_CROWD: u32 = 22;
    PLACE_WORDS: u32 = 24;
    NO_LENGTH: u32 = setup::NO_LENGTH as u32;
    /// Those on their way to a place are counted in this many rings round it.
    CROWD_RINGS: u32 = 48;
    /// x, y, radius and region.
    SPOT_CIRCLE: u32 = 0;
    SPOT_COMPARTMENT: u32 = 4;
    SPOT_FIELD: u32 = 5;
    SPOT_PLACE: u32 = 6;
    SPOT_RECORD: u32 = 7;
    SPOT_NEIGHBOURS: u32 = 8;
    SPOT_WORDS: u32 = SPOT_NEIGHBOURS + 1 + setup::NEIGHBOURING_SPOTS as u32;

    WALL_TILE: u32 = world::walls::TILE as u32;
    WALL_STEP: f32 = world::walls::STEP;
    WALL_ZERO: f32 = world::walls::ZERO;
    HOP_REACH: i32 = world::hops::REACH;
    REMAINING_BITS: u32 = world::hops::REMAINING_BITS;
    QUARTER_TURN: f32 = world::march::QUARTER_TURN;
    THERE: u32 = world::march::THERE as u32;
    NO_WAY: u32 = world::march::NO_WAY as u32;

    // What a colour stands for.
    SHADE_MOOD: u32 = 0;
    SHADE_COLUMN: u32 = 1;
    SHADE_FORMULA: u32 = 2;
    SHADE_DENSITY: u32 = 3;
    SHADE_STUCK: u32 = 4;
    SHADE_GROUP: u32 = 5;
    SHADE_ACTION: u32 = 6;
    SHADE_EMOTION: u32 = 7;
    /// The top of the scale of density, in agents a square metre.
    DENSEST: f32 = 4.0;
    /// In cells of the heatmap.
    BLUR_REACH: i32 = 4;
    /// A pixel's cover by points is summed in units of one over this.
    POINT_SCALE: f32 = 262144.0;
    ICONS_ACROSS: u32 = MAX_ACTIONS.isqrt();
}
