//! The numbers that Rust and the shaders must agree on. Shaders get each by the same name.

use crate::{interop::constant, scenario, setup, world};

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $kind = $value;)*

        /// All the shared constants, as WGSL declarations.
        pub(crate) fn wgsl() -> String {
            [$(constant(stringify!($name), $name)),*].concat()
        }
    };
}

/// In seconds: how often `observe` samples each agent's distances, and how often `diagnose` checks it for symptoms.
pub(crate) const OBSERVED_EVERY: f64 = 4.0;
pub(crate) const DIAGNOSED_EVERY: f64 = 2.0;
/// In seconds: how often the delays in crowds are measured, and how often an agent looks for a way round them.
pub(crate) const DELAYS_EVERY: f64 = 2.0;
pub(crate) const DETOURS_EVERY: f64 = 4.0;

shared! {
    NONE: u32 = world::NONE;
    WORKGROUP: u32 = 64;
    /// The bodies that each thread of a light kernel takes.
    /// With one each, starting the threads would cost more than the work.
    BODY_SHARE: u32 = 8;
    RADIUS: f32 = world::RADIUS;
    LARGEST_RADIUS: f32 = scenario::layers::routes::LARGEST_RADIUS;
    MAX_SPEED: f32 = scenario::MAX_SPEED as f32;
    LARGEST: f32 = crate::formula::LARGEST;
    MAX_ACTIONS: u32 = scenario::MAX_ACTIONS as u32;
    MAX_MEASURES: u32 = scenario::MAX_MEASURES as u32;
    /// Set in an agent's `order` until the agent has tried to follow the order.
    NEW_ORDER: u32 = 512;
    /// All nine bits of the column `action`.
    NO_ACTION: u32 = 511;
    /// The flag in the goal word of a body that has left.
    GONE: u32 = 0x2000_0000;

    /// In an agent's published status, the partner's id if there is no partner. It is also the mask of an id.
    NO_PARTNER: u32 = 0x00ff_ffff;
    STATUS_GONE: u32 = 0x0200_0000;

    /// The size of a cell of the spatial hash, in metres. A query reads one contiguous run of cells from each row, so
    /// narrow cells tighten it at no cost, whereas each extra row costs two loads.
    SORT_WIDTH: f32 = 0.75;
    SORT_HEIGHT: f32 = 1.5;
    /// The keys in a block, which one workgroup scans.
    SCAN_BLOCK: u32 = 2048;
    /// The blocks in a span, which has one entry in `span_sums`.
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
    /// The planner prices the action with each of its targets; and the action has no price without one.
    RULE_PRICES_TARGET: u32 = 0x4_0000;
    RULE_COST_READS_TARGET: u32 = 0x8_0000;
    DECIDER_SCORE: u32 = 0;
    DECIDER_WEIGHTED: u32 = 1;
    DECIDER_MOOD: u32 = 2;
    ON_AGENTS: u32 = 0;
    ON_SPOTS: u32 = 1;
    ON_WORLD: u32 = 2;

    /// The words in an entry of the list of broadcast signals.
    SHOUT_WORDS: u32 = 5;
    // Who gets a broadcast signal.
    TO_SIGHT: u32 = 0;
    TO_EARSHOT: u32 = 1;
    TO_ROOM: u32 = 2;
    /// From this bit up, a signal's entry in an agent's queue holds the tick at which the signal came.
    CAME_SHIFT: u32 = 6;
    /// The state of an entry, in its lowest two bits, while more than one signal of its kind is unread.
    SEVERAL: u32 = 3;

    // How far an agent has got with its action. The host asked for consent, and the guest gave it.
    STAGE_DOING: u32 = 0;
    STAGE_WALKING: u32 = 1;
    STAGE_QUEUED: u32 = 2;
    STAGE_SERVED: u32 = 3;
    STAGE_HOST: u32 = 4;
    STAGE_GUEST: u32 = 5;
    STAGE_LEFT: u32 = 6;
    STAGE_TO_COME: u32 = crate::columns::TO_COME;

    // The words in the record of a copy's world, and in that of a spot. A spot's variables are followed by its queue.
    WORLD_FLAGS: u32 = 0;
    /// How many of this tick's thinkers want to search for a plan.
    WORLD_SEARCHERS: u32 = 1;
    WORLD_VARIABLES: u32 = 2;
    /// A variable of the world is a float, and the fixed-point total from which that is refreshed.
    WORLD_VARIABLE_WORDS: u32 = 4;
    RECORD_CLAIM: u32 = 0;
    RECORD_FLAGS: u32 = 1;
    /// The lowest bit is set if an agent has joined or left the spot's queue in this tick. The others hold the point of
    /// a drawn line that is behind all who are still moving up, or 0.
    RECORD_CHANGED: u32 = 2;
    /// How many agents are in the spot's queue, including those being served.
    RECORD_COUNT: u32 = 3;
    /// How many of those are still waiting.
    RECORD_QUEUED: u32 = 4;
    /// How many more agents could join.
    RECORD_VACANCIES: u32 = 5;
    RECORD_VARIABLES: u32 = 6;
    /// The distance between agents in a queue, in metres.
    QUEUE_PITCH: f32 = scenario::QUEUE_PITCH;
    WIDE_SPOT: f32 = scenario::WIDE_SPOT;
    MOST_SEATS: u32 = scenario::MOST_SEATS;
    /// The words before the first station in a place's table of them.
    STATIONS_HEADER: u32 = 8;

    /// A fixed-point number has three words, which count in units of `1 / FIXED_SCALE`, `FIXED_HIGH` and `FIXED_TOP`.
    FIXED_SCALE: f32 = 1_048_576.0;
    FIXED_HIGH: f32 = 4096.0;
    FIXED_TOP: f32 = (1u64 << 44) as f32;
    /// The 64-bit fields of a measure in a row of the timeline: `MEASURE_PARTS` names them.
    MEASURE_FIELDS: u32 = 4;
    /// The bins of a percentile's histogram.
    BINS: u32 = 2048;

    // The first two of the tallies, whose order `counters.rs` gives.
    CRUSHED: u32 = 0;
    /// The first of two counters for each axis of mood: the agents pinned at its low end, and those at its high end.
    MOOD_LOCKS: u32 = 1;
    // The counters of one action.
    CHOSEN: u32 = 0;
    COMPLETED: u32 = 1;
    FAILED: u32 = 2;
    FAULTS: u32 = 3;
    /// These three count each agent at most once in a run: those that would have chosen the action but had no route to
    /// its target, those that were stuck during it, and those that dithered.
    CUT_OFF: u32 = 4;
    STUCK: u32 = 5;
    DITHERED: u32 = 6;
    /// Until the action is first chosen:
    /// how often it was on offer with a route to its target (`OUTSCORED`), and with no route (`WAYLESS`).
    OUTSCORED: u32 = 7;
    WAYLESS: u32 = 8;
    ACTION_COUNTERS: u32 = 9;
    TALLY_SHARDS: u32 = 16;

    /// The notes of a hold-up, from the lowest bits up: the action; the heading, in parts of a turn; three flags; how often
    /// the agent was held up there again; a flag; and for how many checks it waited.
    HOLD_ACTION: u32 = 0xff;
    HOLD_HEADING_SHIFT: u32 = 8;
    HOLD_HEADINGS: u32 = 32;
    HOLD_STUCK: u32 = 0x2000;
    HOLD_CRUSHED: u32 = 0x4000;
    /// The agent did not get past: it stopped, or turned to something else.
    HOLD_TURNED: u32 = 0x8000;
    HOLD_REPEATS_SHIFT: u32 = 16;
    HOLD_REPEATS: u32 = 0xf_0000;
    /// Where an agent records only one hold-up: that one is over, and is being kept.
    HOLD_OVER: u32 = 0x10_0000;
    HOLD_CHECKS_SHIFT: u32 = 21;
    /// A shorter hold-up is not kept.
    HOLD_LEAST_CHECKS: u32 = 2;

    /// How many example agents a counter keeps. The words of each are this tick's best bid to be the example, and then
    /// a tick, the agent's index and its position.
    EXAMPLES: u32 = 4;
    EXAMPLE_BID: u32 = 0;
    EXAMPLE_TICK: u32 = 1;
    EXAMPLE_INDEX: u32 = 2;
    EXAMPLE_PLACE: u32 = 3;
    EXAMPLE_WORDS: u32 = 5;
    /// Flags that say whether the lowest 24 bits of a bid are an agent's index or its body's slot.
    BY_INDEX: u32 = 0x0100_0000;
    BY_SLOT: u32 = 0x0200_0000;

    /// The words for each event in `stats/firings.wgsl`.
    FIRING_WORDS: u32 = 3;

    /// The diary is a ring buffer. An entry's first word packs a tick's low bits, a `DIARY_` kind, and the action,
    /// event or signal. Its second word is an agent's id, or NONE.
    DIARY_ENTRIES: u32 = 256;
    DIARY_TICK_SHIFT: u32 = 12;
    // The kinds of diary entry, in the order in which they can happen in a tick.
    DIARY_HAPPENED: u32 = 0;
    DIARY_COMPLETED: u32 = 1;
    DIARY_FAILED: u32 = 2;
    DIARY_AGREED: u32 = 3;
    DIARY_UNDERWENT: u32 = 4;
    DIARY_HEARD: u32 = 5;
    DIARY_BEGAN: u32 = 6;
    /// Goes with the failure in the same tick, and holds its reason in place of an action.
    DIARY_REASON: u32 = 13;
    DIARY_BOARDED: u32 = 14;
    DIARY_LET_OFF: u32 = 15;

    /// An entry of the event log is its tick; the agent's index, its kind and BETWEEN_TICKS; its `what` and its
    /// `detail`; and its subject. See `stats/event_log.wgsl`.
    EVENT_WORDS: u32 = 4;
    BETWEEN_TICKS: u32 = 1 << 31;
    /// A bit for each kind of diary entry that is a kind of event too.
    EVENTS_OF_DIARY: u32 =
        1 << DIARY_HAPPENED | 1 << DIARY_COMPLETED | 1 << DIARY_FAILED | 1 << DIARY_HEARD | 1 << DIARY_BEGAN;
    /// An emotion, its strength times STRENGTH_SCALE, and who caused it.
    EVENT_FELT: u32 = 16;
    STRENGTH_SCALE: f32 = 1024.0;
    /// An episode that has begun.
    EVENT_EPISODE: u32 = 17;
    /// A node of a dialogue, the episode that it was said in, and the actor that it was said to.
    EVENT_LINE: u32 = 18;
    /// The speaker's group, and as the subject the packed remark.
    EVENT_REMARK: u32 = 19;
    /// One of the scenario's events that happens to the world, or to the spot that is its subject.
    EVENT_OF_WORLD: u32 = 20;

    // The values of the column `state`, in the order of `Scenario::STATES`.
    STATE_ABSENT: u32 = 0;
    STATE_IDLE: u32 = 1;
    STATE_WALKING: u32 = 2;
    STATE_QUEUING: u32 = 3;
    STATE_USING: u32 = 4;
    STATE_FLEEING: u32 = 5;
    STATE_RIDING: u32 = 6;

    // The compacted lists of thinkers:
    // those who choose an action, those who have filters, and those who walk in a party.
    CHOOSERS: u32 = 0;
    QUERIERS: u32 = 1;
    IN_FORMATION: u32 = 2;
    /// Those who ride, or are finding their places at a wide spot.
    AT_SPOTS: u32 = 3;
    SHORTLISTS: u32 = 4;
    /// Set in an item of CHOOSERS if the agent may choose for itself, and is not only taking a reaction's step or an
    /// order.
    MAY_CHOOSE: u32 = 0x4000_0000;

    /// The most agents whose decisions are traced.
    MOST_WATCHED: u32 = 8;
    /// The most targets that one action is scored against.
    MOST_TARGETS: u32 = scenario::MAX_TARGETS as u32;
    /// A row of a trace is a candidate's action with these flags, its target, its worth, its distance and its standing.
    /// The header is the tick, the number of rows, the winner's action and target, and the margin of a weighted draw or NONE.
    TRACE_ROW: u32 = 5;
    /// From this bit up to the flags, the reason why the candidate's conditions did not hold.
    TRACE_REASON_SHIFT: u32 = 8;
    TRACE_OFFERED: u32 = 0x1_0000;
    TRACE_REACHABLE: u32 = 0x2_0000;
    TRACE_CURRENT: u32 = 0x4_0000;
    /// The most agents that one query can look up.
    MOST_SOUGHT: u32 = 32;
    /// The squares along each side of the grid in which a query counts agents by mood.
    MOOD_SQUARES: u32 = 40;
    /// The most speaking agents that one query finds.
    MOST_SPEAKERS: u32 = 8;
    /// For how many seconds after a remark an agent counts as speaking.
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
    SAMPLE_QUEUING: u32 = 10;
    SAMPLE_FIELDS: u32 = 11;
    /// Speeds, and moods plus one, are summed in fixed point, in units of `1 / SAMPLE_SCALE`.
    SAMPLE_SCALE: f32 = 65536.0;
    /// How many samples the GPU can hold before they have to be read back.
    SAMPLE_ROWS: u32 = 128;

    // The sums of a cell of the maps of a whole run. Time is in ticks, and a mood is weighted by its time.
    RUN_MAP_PRESENT: u32 = 0;
    RUN_MAP_WALKED: u32 = 1;
    RUN_MAP_WAITING: u32 = 2;
    RUN_MAP_TROUBLE: u32 = 3;
    RUN_MAP_PLEASANTNESS: u32 = 4;
    RUN_MAP_ENERGY: u32 = 5;
    RUN_MAP_SUMS: u32 = 6;
    /// The words before the first cell.
    RUN_MAP_HEADER: u32 = 6;
    /// The units of those sums in a metre, and in the whole range of an axis of the mood.
    RUN_MAP_METRE: f32 = 4096.0;
    RUN_MAP_MOOD_STEPS: f32 = 256.0;

    /// The kinds of outcome whose statistical moments the census can take.
    OUTCOME_TRAIT: u32 = 0;
    OUTCOME_FELT: u32 = 1;
    OUTCOME_CHOSEN: u32 = 2;
    OUTCOME_SHARE: u32 = 3;
    OUTCOME_WALKED: u32 = 4;
    OUTCOME_LEFT_AT: u32 = 5;

    // The bits of a map cell's word.
    NO_REGION: u32 = 0x00ff_ffff;
    CELL_WALL: u32 = 0x0100_0000;
    CELL_RINGS_SHIFT: u32 = 25;
    /// From `CELL_RINGS_SHIFT` up, a cell's word counts the rings of clear floor around it. A door's cell has no such
    /// rings, and holds this plus the door's number instead.
    FIRST_DOOR: u32 = 96;

    // The words of a profile: where its tables start, its body's radius, and the cost of its cheapest ground.
    // After the last profile comes a word for each group, which says what profiles it has.
    PROFILE_CELLS: u32 = 0;
    PROFILE_WALL_INDEX: u32 = 1;
    PROFILE_WALL_QUADS: u32 = 2;
    PROFILE_TILES: u32 = 3;
    PROFILE_REGIONS: u32 = 4;
    PROFILE_SURFACES: u32 = 5;
    PROFILE_PLACES: u32 = 6;
    PROFILE_SPOTS: u32 = 7;
    PROFILE_HOPS: u32 = 8;
    PROFILE_RADIUS: u32 = 9;
    PROFILE_LEAST_COST: u32 = 10;
    PROFILE_WORDS: u32 = 11;
    /// From this bit up, the word that says where a region's or a spot's flow field starts holds the tiles by which the
    /// field reaches further than usual.
    FIELD_REACH_SHIFT: u32 = 30;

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
    /// Where the table starts that gives, for each spot, the points at which agents queue, sit and get off a ride.
    PLACE_STATIONS: u32 = 10;
    /// The door that the place is or lies in, or NONE.
    PLACE_DOOR: u32 = 11;
    /// Three words: where the place's edges start, their number, and a radius.
    /// A rectangle has no edges, and a circle has one, at its centre.
    PLACE_SHAPE: u32 = 12;
    PLACE_PACE: u32 = 15;
    PLACE_LANDMARK: u32 = 16;
    /// Two words: where the table of route lengths to the place starts in `fields`, and that table's unit in metres.
    PLACE_LENGTHS: u32 = 18;
    PLACE_FROM_DOORS: u32 = 20;
    /// The place's bit in an agent's `knows`, or 0 if everyone knows of the place.
    PLACE_KNOWN_BIT: u32 = 21;
    /// Where the place's counts of approaching agents start within a copy's records, or NONE.
    PLACE_CROWD: u32 = 22;
    /// As `PLACE_LENGTHS`, for the routes from a door.
    PLACE_LENGTHS_BACK: u32 = 23;
    /// Four words: the first of the sheets of an area's storey, the one after its last, and its least and greatest height.
    PLACE_STOREY: u32 = 28;
    PLACE_WORDS: u32 = 32;
    NO_LENGTH: u32 = setup::NO_LENGTH as u32;
    /// The agents on their way to a place are counted in this many rings round it.
    CROWD_RINGS: u32 = 48;
    /// Four words: x, y, radius and region. A spot that is absent has no radius, and one that the body cannot get near
    /// has NO_REGION.
    SPOT_CIRCLE: u32 = 0;
    SPOT_COMPARTMENT: u32 = 4;
    SPOT_FIELD: u32 = 5;
    SPOT_PLACE: u32 = 6;
    SPOT_RECORD: u32 = 7;
    SPOT_NEIGHBOURS: u32 = 8;
    SPOT_WORDS: u32 = SPOT_NEIGHBOURS + 1 + setup::NEIGHBOURING_SPOTS as u32;

    /// The sides, in cells, of the blocks that sheets are made of, and of the squares that list the seams near them.
    SHEET_BLOCK: u32 = world::stack::BLOCK as u32;
    SEAM_SQUARE: u32 = 16;
    /// The second word of a square is how many of its seams a walker can meet, then from this bit up how many are in
    /// sight, and last a flag for ground that is not level floor.
    SEAMS_IN_SIGHT_SHIFT: u32 = 14;
    IS_UNEVEN: u32 = 0x8000_0000;
    /// The second word of a tread is its owner, this flag, and its slope.
    TREAD_IN_PAD: u32 = world::stack::Tread::IN_PAD as u32;
    SLOPE_STEPS: f32 = world::stack::SLOPE_STEPS;
    /// A seam is the bounds of what one sheet shows of another, then the shift to that other and its number.
    SEAM_WORDS: u32 = 8;
    // The words of a sheet.
    SHEET_RECT: u32 = 0;
    SHEET_SHIFT: u32 = 4;
    /// The floor's number, or NONE for a link.
    SHEET_FLOOR: u32 = 6;
    /// The speed at which everyone walks on it, or 0; and an escalator's direction.
    SHEET_SPEED: u32 = 7;
    SHEET_BELT: u32 = 8;
    /// Two lists, each as a start and a length: all its seams, and the numbers of its pads that have rides.
    SHEET_SEAMS: u32 = 10;
    SHEET_PADS: u32 = 12;
    SHEET_WORDS: u32 = 16;
    // The words of a pad.
    PAD_LINE: u32 = 0;
    PAD_ANCHOR: u32 = 4;
    /// The lift's number, or NONE for a jump.
    PAD_LIFT: u32 = 6;
    PAD_STOP: u32 = 7;
    /// Three words: the pads that its rides lead to.
    PAD_RIDES: u32 = 8;
    PAD_IS_CAR: u32 = 11;
    /// For a lift's door, where the points of its queue start. For a car, the ticks to the stop above.
    PAD_QUEUE: u32 = 12;
    PAD_TICKS_UP: u32 = 13;
    PAD_WORDS: u32 = 16;
    /// The points that are laid out for a lift's queue. Any more who wait bunch up at its end.
    LIFT_QUEUE_POINTS: u32 = 64;
    // The words of a lift's record. `shaders/movement/lifts.wgsl` describes them.
    LIFT_STOP: u32 = 0;
    LIFT_LAST_STOP: u32 = 1;
    LIFT_HALFWAY: u32 = 2;
    LIFT_UNTIL: u32 = 3;
    LIFT_IS_MOVING: u32 = 4;
    LIFT_GOES_DOWN: u32 = 5;
    LIFT_LEAVER: u32 = 6;
    LIFT_BOARDER: u32 = 7;
    LIFT_RIDERS: u32 = 8;
    LIFT_WISHES: u32 = 9;
    LIFT_CALLS: u32 = 10;
    LIFT_LEAVING_BID: u32 = 11;
    LIFT_BOARDING_BID: u32 = 12;
    LIFT_QUEUES: u32 = 13;
    LIFT_QUEUE_WORDS: u32 = 4;

    WALL_TILE: u32 = world::walls::TILE as u32;
    WALL_STEP: f32 = world::walls::STEP;
    WALL_ZERO: f32 = world::walls::ZERO;
    HOP_REACH: i32 = world::hops::REACH;
    REMAINING_BITS: u32 = world::hops::REMAINING_BITS;
    QUARTER_TURN: f32 = world::march::QUARTER_TURN;
    RIDE: u32 = world::march::RIDE as u32;
    FIRST_RIDE: u32 = world::hops::FIRST_RIDE;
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
    SHADE_RUN_MAP: u32 = 8;
    /// The top of the scale of density, in agents a square metre.
    DENSEST: f32 = 4.0;
    /// The radius of the heatmap's blur, in its cells.
    BLUR_REACH: i32 = 4;
    /// The points that cover a pixel are summed in fixed point, in units of `1 / POINT_SCALE`.
    POINT_SCALE: f32 = 262144.0;
    ICONS_ACROSS: u32 = MAX_ACTIONS.isqrt();
}
