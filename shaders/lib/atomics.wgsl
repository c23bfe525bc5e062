// What agents share, in the one buffer of atomics: counts, claims, and the variables of the world and its spots.
// `src/layout/atomics.rs` says what lies where.
// Imports: lib/common, lib/records, spatial/map

@group(0) @binding(6) var<storage, read_write> atomics: array<atomic<u32>>;

fn atomic_word(at: u32) -> u32 {
    return atomicLoad(&atomics[at]);
}

fn set_atomic_word(at: u32, word: u32) {
    atomicStore(&atomics[at], word);
}

/// A list is its length and then its items, in no fixed order. The end of a tick empties it.
fn append(list: u32, item: u32) {
    set_atomic_word(list + 1u + atomicAdd(&atomics[list], 1u), item);
}

/// The item of a list that falls to this thread, or NONE. A workgroup has so many `lanes`.
fn item_for(thread: Thread, lanes: u32, list: u32) -> u32 {
    let wanted = (atomic_word(list) + lanes - 1u) / lanes;
    return item_of(list, busy_group(thread, wanted) * lanes + thread.local.x);
}

/// The nth item of a list, or NONE.
fn item_of(list: u32, n: u32) -> u32 {
    if n >= atomic_word(list) {
        return NONE;
    }
    return atomic_word(list + 1u + n);
}

/// A pass that has much to do for few of the thinkers runs over a list of them, so that its threads are all busy.
/// This is where one of those lists is.
fn shortlist(which: u32) -> u32 {
    return config.shortlists_at + which * config.shortlist_words;
}

/// A number in two words of fixed point, the low one first, whose sums do not depend on their order.
fn to_fixed(value: f32) -> vec2u {
    let size = min(abs(value), LARGEST_FIXED);
    let high = floor(size / FIXED_HIGH);
    let words = vec2u(vec2f(round((size - high * FIXED_HIGH) * FIXED_SCALE), high));
    return select(words, negated(words), value < 0.0);
}

fn negated(fixed: vec2u) -> vec2u {
    return ~fixed + vec2u(1u, u32(fixed.x == 0u));
}

fn from_fixed(fixed: vec2u) -> f32 {
    let negative = fixed.y >= 0x80000000u;
    let size = vec2f(select(fixed, negated(fixed), negative));
    return (size.y * FIXED_HIGH + size.x / FIXED_SCALE) * select(1.0, -1.0, negative);
}

fn world_record(copy: u32) -> u32 {
    return config.records_at + copy * config.record_words;
}

/// A variable of the world is what formulas read of it, which holds through a tick, and then its total.
fn world_variable(copy: u32, variable: u32) -> u32 {
    return world_record(copy) + WORLD_VARIABLES + 3u * variable;
}

fn world_value(copy: u32, variable: u32) -> f32 {
    return bitcast<f32>(atomic_word(world_variable(copy, variable)));
}

fn add_to_world(copy: u32, variable: u32, value: f32) {
    let at = world_variable(copy, variable) + 1u;
    let fixed = to_fixed(value);
    let carries = atomicAdd(&atomics[at], fixed.x) > NONE - fixed.x;
    atomicAdd(&atomics[at + 1u], fixed.y + u32(carries));
}

/// Only for the world's own thread.
fn set_world(copy: u32, variable: u32, value: f32) {
    let fixed = to_fixed(value);
    set_atomic_word(world_variable(copy, variable) + 1u, fixed.x);
    set_atomic_word(world_variable(copy, variable) + 2u, fixed.y);
}

/// Only the spots of a place with variables or a limit have one.
fn spot_record(copy: u32, spot: u32) -> u32 {
    return world_record(copy) + spot_word(spot, SPOT_RECORD);
}

fn spot_value(copy: u32, spot: u32, variable: u32) -> f32 {
    return bitcast<f32>(atomic_word(spot_record(copy, spot) + RECORD_VARIABLES + variable));
}

fn set_spot(copy: u32, spot: u32, variable: u32, value: f32) {
    let bits = bitcast<u32>(clamp(value, -LARGEST, LARGEST));
    set_atomic_word(spot_record(copy, spot) + RECORD_VARIABLES + variable, bits);
}

fn spot_count(copy: u32, spot: u32, word: u32) -> u32 {
    return atomic_word(spot_record(copy, spot) + word);
}

/// The ids of those who use the spot, and then of those who wait, in the order that they came in.
fn spot_queue(record: u32) -> u32 {
    return record + RECORD_VARIABLES + config.spot_variables;
}
