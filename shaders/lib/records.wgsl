// The records that Rust and WGSL share. A test checks them against `src/layout/records.rs`.
// Lengths are in metres from the map's top left corner, and times in ticks unless they say otherwise.
// Imports: lib/common

/// The part of an agent that changes every tick. Bodies are kept sorted by cell, so a body's slot is not its id.
/// It is three groups of four words: what neighbours read, what is private, and what only some scenarios use.
struct Body {
    position: vec2f,
    /// The velocity of the last move, as a fraction of MAX_SPEED, and the signed detour in the low byte.
    motion: u32,
    /// The unit direction of the route, zero when idle. The low byte is a tag: the low byte of `goal` or, on the way
    /// round a crowd, of the goal beyond.
    direction: u32,

    id: u32,
    /// Speed (as a fraction of MAX_SPEED) and steer (as a fraction of 2): two snorm16. See also `movement/taken`.
    gait: u32,
    /// Free speed (as a fraction of MAX_SPEED) and impatience: two unorm16. With emotions, the lowest bits of
    /// impatience hold PERSONAL_SPACE. With profiles, the lowest bits of the speed hold PROFILE.
    drive: u32,
    walked: f32,

    /// A kind, an index and flags: see destination.wgsl.
    goal: u32,
    /// The next region on the route, and that hop's rank (see `Hop`). For a point goal, the bits of x and y.
    hop: u32,
    hop_rank: u32,
    copy: u32,
}

/// A body as three vectors. The passes that touch every body load it this way, which is far quicker on
/// a software adapter than field by field.
struct BodyWords {
    pose: vec4u,
    own: vec4u,
    errand: vec4u,
}

/// The bits of `drive` that hold personal space: a signed offset from the usual, in fourteenths.
const PERSONAL_SPACE = select(0u, 0xf0000u, HAS_EMOTIONS);

/// The bits of `drive` that hold the number of the body's profile.
const PROFILE = select(0u, 7u, HAS_PROFILES);

/// Whether the scenario uses any word of `errand` besides the goal.
const WHOLE_ERRAND = HAS_WALLS || GOES_TO_POINTS || MANY_COPIES;

struct Config {
    size: vec2f,
    /// The top left corner, in the scenario's coordinates.
    origin: vec2f,
    /// Columns and rows of the spatial hash's grid, and of the map's.
    sort_cells: vec2i,
    map_cells: vec2i,
    /// Columns and rows of the squares in which delays are measured.
    crowd_squares: vec2i,
    /// Lists in `map`, each as (start, length): doors, places that change walking speed, places that not every agent
    /// knows of, lines that count crossings, and the lanes by which agents arrive.
    doors: vec2u,
    zones: vec2u,
    obscure: vec2u,
    lines: vec2u,
    lanes: vec2u,
    /// Agents in one copy.
    agents: u32,
    seed: u32,
    /// In seconds.
    dt: f32,
    sight: f32,
    /// A cell's key is (row * sort_stride + column) modulo sort_keys, a power of two.
    sort_stride: u32,
    sort_keys: u32,
    /// The side of a map cell, and of a quad of the wall distance field.
    cell: f32,
    quad: f32,
    /// Tiles per row, for the wall distance field and for regions.
    wall_tiles: u32,
    region_tiles: u32,
    /// A tile of regions is 2^tile_shift cells across.
    tile_shift: u32,
    hop_levels: u32,
    places: u32,
    actions: u32,
    events: u32,
    /// Where each table starts in `map`. Up to `spots_at`, they are those of the first profile: see `table_at`.
    cells_at: u32,
    wall_index_at: u32,
    wall_quads_at: u32,
    tiles_at: u32,
    regions_at: u32,
    surfaces_at: u32,
    places_at: u32,
    spots_at: u32,
    profiles_at: u32,
    parameters_at: u32,
    /// The list of the spots that have records, and its length.
    kept_spots_at: u32,
    kept_spots: u32,
    /// Where each part of `atomics` starts. `*_words` and `claims_each` are the sizes of one list, record or table.
    transactions_at: u32,
    shouts_at: u32,
    searches_at: u32,
    traces_at: u32,
    diary_at: u32,
    examples_at: u32,
    example_bids_at: u32,
    shortlists_at: u32,
    shortlist_words: u32,
    /// See `at_runtime`.
    zero: u32,
    histograms_at: u32,
    claims_at: u32,
    claims_each: u32,
    right_of_way_at: u32,
    records_at: u32,
    record_words: u32,
    /// The offset, within a copy's records, of the count of arrivals for each lane.
    cursors_at: u32,
    /// The offset, within a copy's records, of the squares in which delays are measured, and their side.
    squares_at: u32,
    square_side: f32,
    /// How many copies, variables, filters and measures there are.
    copies: u32,
    world_variables: u32,
    /// The index of the first world variable that is a door's state. The crossing counts of lines follow the doors.
    door_variables: u32,
    spot_variables: u32,
    filters: u32,
    measures: u32,
    /// The length of a day, and the time of day at which a run starts.
    day: u32,
    day_starts: u32,
    /// Words in each shard of the tallies.
    tally_stride: u32,
    /// Words in a row of `samples`.
    sample_words: u32,
    /// The word of `atomics` that counts arrivals.
    entered_at: u32,
    /// Where the waypoints' rows start in `map`, and how many there are.
    waypoints_at: u32,
    waypoints: u32,
    /// Where the tables of a world with heights start in `map` (see `spatial/sheets`), and how many lifts there are.
    blocks_at: u32,
    treads_at: u32,
    seams_at: u32,
    sheets_at: u32,
    pads_at: u32,
    lifts_at: u32,
    lifts: u32,
    /// The storey of each line that counts crossings.
    storeys_at: u32,
    /// Where the event log starts in `atomics`, and how many entries it has room for. That is 0 if the run keeps none.
    event_log_at: u32,
    event_capacity: u32,
    spare: u32,
    more_spare: vec2u,
}

struct Clock {
    /// A bit for each action that anyone has ever chosen.
    tried: array<vec4u, MAX_ACTIONS / 128u>,
    /// The tick being run, from 1. When it is done, the time is tick * dt.
    tick: u32,
    /// Slots in use after this tick's sort, and before it.
    live: u32,
    carried: u32,
    /// How many samples have been taken.
    samples: u32,
    /// How many agents have arrived since the start.
    entered: u32,
    /// 1 + the copy that is being sampled, or 0 for all copies.
    sampled: u32,
    spare: vec2u,
}

struct ActionRule {
    /// The kind of target (a TARGET_ constant), and the index of its place or actor.
    aim: u32,
    aim_index: u32,
    /// A bit for each group that may take the action, and for each group that leaves the world by it.
    groups: u32,
    exit_for: u32,
    pace: f32,
    /// RULE_ flags.
    flags: u32,
    /// The word of the mind that holds the action's target.
    word: u32,
    /// A bit for each tie slot from which the partner or the party comes.
    ties: u32,
    /// The kind of signal that the action makes or passes on, or NONE.
    signal: u32,
    /// The areas that the action chooses among, a byte each.
    area_count: u32,
    areas: vec2u,
    /// How near the agent must be to its partner or its point.
    reach: f32,
    /// How far the agent runs from a threat, or 0.
    flight: f32,
    /// How long the agent waits for its partner, in an action that both begin together.
    patience: u32,
    /// One of GESTURES, or NONE.
    gesture: u32,
    /// GOAP preconditions and effects, each as (mask of facts, their values).
    required: vec2u,
    gives: vec2u,
}

/// What an event or a measure applies to: an ON_ kind and, for agents, their groups and a radius round a place.
struct Scene {
    on: u32,
    groups: u32,
    aim: u32,
    place: u32,
    radius: f32,
    spare: u32,
    more_spare: vec2u,
}

struct EventRule {
    scene: Scene,
    first: u32,
    /// NONE if the event happens once.
    period: u32,
    /// The bit that records whether the event's condition was true when last tested, or 0.
    flag: u32,
    /// The kind of signal that the event emits, and the actor that it comes from. Either may be NONE.
    signal: u32,
    source: u32,
    /// For an event that its source actor tells to those nearby, the last tick of the telling. Otherwise 0.
    last_told: u32,
    spare: vec2u,
}

struct MeasureRule {
    scene: Scene,
    /// For a percentile: the index of its histogram, and the percentile in ten-thousandths.
    histogram: u32,
    share: u32,
    spare: vec2u,
}

struct GroupRule {
    /// A DECIDER_ kind.
    decider: u32,
    reconsider: u32,
    margin: f32,
    /// An id, or NONE.
    leader: u32,
    /// The actions that the group plans with, a byte each.
    moves: array<vec4u, MAX_MOVES / 16u>,
    move_count: u32,
    /// 1 + the first node of the group's dialogue, or 0 if it has none.
    opening: u32,
    /// 1 if the group has the `plan` decider; and the goal queue that an agent gets if its own is empty.
    plans: u32,
    goals: u32,
}

struct ThresholdRule {
    /// The density that counts as a crush, in agents per square metre; and the level of mood that counts as extreme.
    density: f32,
    level: f32,
    /// A crush or an extreme mood is reported after more than this many checks in a row.
    crush_checks: u32,
    lock_checks: u32,
    /// An agent dithers if it switches action `switches` times in a row, each within `soon` thinks of the last.
    switches: u32,
    soon: u32,
    /// The time between two checks.
    check_ticks: u32,
    spare: u32,
}

/// The five pairs of emotions, each positive for the first of its two: joy and distress, hope and fear, relief and
/// disappointment; pride and anger, love and hate. The last number is 0.
alias Feeling = mat2x3f;

struct SignalRule {
    feels: Feeling,
    /// The first word of the mind in which this kind of signal is kept.
    word: u32,
    groups: u32,
    reach: f32,
    /// A TO_ kind.
    audience: u32,
    /// The cosine of the widest angle from straight ahead at which the signal is noticed.
    view: f32,
    priority: u32,
    timeout: u32,
    /// 1 if any reaction responds to this signal.
    is_answered: u32,
}

struct FilterRule {
    group: u32,
    word: u32,
    finds_nearest: u32,
    /// A bit for each quirk that starts an episode of fear, and whose test reads this filter.
    phobias: u32,
}

@group(0) @binding(0) var<uniform> config: Config;
@group(0) @binding(1) var<uniform> clock: Clock;
// Binding 2 is `rules`, which is generated.

/// An agent's index in the buffers that are in id order.
fn index_of(copy: u32, id: u32) -> u32 {
    return copy * config.agents + id;
}

/// The number of agents in all copies together.
fn everyone() -> u32 {
    return index_of(config.copies, 0u);
}

/// The position of vector `four` of a mind that has `fours` vectors. Minds that think in the same tick are adjacent.
fn four_at(index: u32, four: u32, fours: u32) -> u32 {
    let thinkers = (everyone() + THINK_TICKS - 1u) / THINK_TICKS;
    let row = index % THINK_TICKS * thinkers + index / THINK_TICKS;
    return select(row * fours + four, four * thinkers * THINK_TICKS + row, MINDS_IN_PLANES);
}

/// The most agents of one copy that think in a tick.
fn thinkers_in_copy() -> u32 {
    return (config.agents + THINK_TICKS - 1u) / THINK_TICKS;
}

fn is_sampled(copy: u32) -> bool {
    return !OWN_SEEDS || clock.sampled == 0u || clock.sampled == copy + 1u;
}

/// Packs a vector within -1..1 into twelve bits per axis, with `byte` in the low eight bits.
fn pack_vector(vector: vec2f, byte: u32) -> u32 {
    let steps = vec2u(whole(round(clamp(vector, vec2f(-1.0), vec2f(1.0)) * 2047.0))) & vec2u(0xfffu);
    return (steps.x << 20u) | (steps.y << 8u) | (byte & 0xffu);
}

fn vector_in(word: u32) -> vec2f {
    return vec2f(bitcast<vec2i>(vec2u(word, word << 12u)) >> vec2u(20u)) * (1.0 / 2047.0);
}

/// In seconds.
fn now() -> f32 {
    return f32(clock.tick) * config.dt;
}

fn hour_of_day() -> f32 {
    return quotient(24.0 * f32((clock.tick + config.day_starts) % config.day), f32(config.day));
}

fn day_number() -> f32 {
    return f32((clock.tick + config.day_starts) / config.day);
}
