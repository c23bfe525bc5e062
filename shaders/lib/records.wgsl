// The records that Rust and WGSL share. A test holds them against `src/layout/records.rs`.
// Lengths are in metres from the map's top left corner, and times in ticks unless they say otherwise.
// Imports: lib/common

/// What changes every tick. Bodies are kept sorted by cell, so a body's slot is not its id.
/// Its three sets of four words are what neighbours read, what is its own, and what only some scenarios use.
struct Body {
    position: vec2f,
    /// Its last move over the tick, as a share of MAX_SPEED, and its detour. See `pack_vector`.
    motion: u32,
    /// The unit direction of its route, zero when idle, and a tag of its goal.
    direction: u32,

    id: u32,
    /// Speed (of MAX_SPEED) and steer (of 2): two snorm16.
    gait: u32,
    /// Free speed (of MAX_SPEED) and impatience: two unorm16. With emotions, the second's lowest bits are its PERSONAL_SPACE.
    drive: u32,
    walked: f32,

    /// A kind, an index and flags: see goal.wgsl.
    goal: u32,
    /// The region being headed for, and how good a hop it is. For a point goal, the point's bits.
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

/// Personal space, as four bits of fourteenths more or less than the usual.
const PERSONAL_SPACE = select(0u, 0xf0000u, HAS_EMOTIONS);

/// Whether more of `errand` is in use than the goal.
const WHOLE_ERRAND = HAS_WALLS || GOES_TO_POINTS || MANY_COPIES;

struct Config {
    size: vec2f,
    /// The top left corner, in the scenario's coordinates.
    origin: vec2f,
    /// Columns and rows of the cells that bodies are sorted into, and of the map's.
    sort_cells: vec2i,
    map_cells: vec2i,
    /// Lists in `map`, each by its start and its length: of the places that are doors, that change speeds, and that
    /// not everyone knows of; of the lines that count; and of the lanes by which agents arrive.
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
    /// The sides of a map cell and of a quad of wall distances.
    cell: f32,
    quad: f32,
    /// Tiles in a row, of wall distances and of regions.
    wall_tiles: u32,
    region_tiles: u32,
    /// A tile of regions is 2 to this power cells across.
    tile_shift: u32,
    hop_levels: u32,
    places: u32,
    actions: u32,
    events: u32,
    /// Where each table starts in `map`.
    cells_at: u32,
    wall_index_at: u32,
    wall_quads_at: u32,
    tiles_at: u32,
    regions_at: u32,
    places_at: u32,
    spots_at: u32,
    parameters_at: u32,
    /// The list of the spots that have records, and its length.
    kept_spots_at: u32,
    kept_spots: u32,
    /// Where each part of `atomics` starts, and the words of one table of claims and of one copy's records.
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
    records_at: u32,
    record_words: u32,
    /// Within a copy's records, how many have arrived by each lane.
    cursors_at: u32,
    /// How many there are of each.
    copies: u32,
    world_variables: u32,
    /// The first of those that are doors'. The lines' follow them.
    door_variables: u32,
    spot_variables: u32,
    filters: u32,
    measures: u32,
    /// The length of a day, and how far into the first a run starts.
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
    /// The one copy that a sample is of plus one, or 0 for all.
    sampled: u32,
    spare: vec2u,
}

struct ActionRule {
    /// A TARGET_ kind, and its place.
    aim: u32,
    aim_index: u32,
    /// A bit for each group that may take it, and for each that leaves the world by it.
    groups: u32,
    exit_for: u32,
    pace: f32,
    /// RULE_ flags.
    flags: u32,
    /// The word of the mind that holds its target.
    word: u32,
    /// A bit for each slot of the ties that it is with, or that are its party.
    ties: u32,
    /// The kind of signal that it makes or passes on, or NONE.
    signal: u32,
    /// The areas that it chooses among, a byte each.
    area_count: u32,
    areas: vec2u,
    /// How near its partner or its point must be.
    reach: f32,
    /// How far it runs from a threat, or 0.
    flight: f32,
    /// How long it waits for its partner to begin with it.
    patience: u32,
    /// One of GESTURES, or NONE.
    gesture: u32,
    /// Each is some facts, and what they are.
    required: vec2u,
    gives: vec2u,
}

/// What an event or a measure is of: ON_ which, and for agents which groups and how near to a place.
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
    /// NONE if it happens once.
    period: u32,
    /// The bit that remembers whether its condition held, or 0.
    flag: u32,
    /// The kind of signal that it gives, and the actor that it comes from; or NONE.
    signal: u32,
    source: u32,
    /// For one that the actor tells, until when; or 0.
    last_told: u32,
    spare: vec2u,
}

struct MeasureRule {
    scene: Scene,
    /// For a percentile: which histogram is its own, and its share in ten-thousandths.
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
    /// The actions that it plans with, a byte each.
    moves: array<vec4u, MAX_MOVES / 16u>,
    move_count: u32,
    /// The first node of its dialogue plus one, or 0.
    opening: u32,
    /// 1 if it has the `plan` decider, and the queue that it gives to those who have none.
    plans: u32,
    goals: u32,
}

struct ThresholdRule {
    /// A crush, in agents a square metre; and an extreme of mood.
    density: f32,
    level: f32,
    /// Either is a trouble after more than this many checks in a row.
    crush_checks: u32,
    lock_checks: u32,
    /// So many in a row are dithering, each within so many rounds of thinks of the last.
    switches: u32,
    soon: u32,
    spare: vec2u,
}

/// The five pairs of emotions, each positive for the first of its two: joy and distress, hope and fear, relief and
/// disappointment; pride and anger, love and hate. The last number is 0.
alias Feeling = mat2x3f;

struct SignalRule {
    feels: Feeling,
    /// The first of its words of the mind.
    word: u32,
    groups: u32,
    reach: f32,
    /// A TO_ kind.
    audience: u32,
    /// The cosine of the widest angle from straight ahead at which it is noticed.
    view: f32,
    priority: u32,
    timeout: u32,
    /// 1 if there is any reaction to it.
    is_answered: u32,
}

struct FilterRule {
    group: u32,
    word: u32,
    finds_nearest: u32,
    spare: u32,
}

@group(0) @binding(0) var<uniform> config: Config;
@group(0) @binding(1) var<uniform> clock: Clock;
// Binding 2 is `rules`, which is generated.

/// The agent's place in the buffers that are in id order.
fn index_of(copy: u32, id: u32) -> u32 {
    return copy * config.agents + id;
}

/// The agents of all copies.
fn everyone() -> u32 {
    return index_of(config.copies, 0u);
}

/// Where one of the `fours` vectors of a mind is kept. The rows of those that think in one tick lie side by side.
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

/// Twelve bits for each axis of a vector within -1..1, above a byte of something else.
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
