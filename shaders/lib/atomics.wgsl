// The one buffer of atomics that agents share: counts, claims, and the variables of the world and its spots.
// `src/layout/atomics.rs` defines its layout.
// Imports: lib/common, lib/records, spatial/map

@group(0) @binding(6) var<storage, read_write> atomics: array<atomic<u32>>;

fn atomic_word(at: u32) -> u32 {
    return atomicLoad(&atomics[at]);
}

fn set_atomic_word(at: u32, word: u32) {
    atomicStore(&atomics[at], word);
}

/// A list is its length followed by its items, in no fixed order. `end_tick` empties it.
fn append(list: u32, item: u32) {
    set_atomic_word(list + 1u + atomicAdd(&atomics[list], 1u), item);
}

/// This thread's item of a list, or NONE. `lanes` is the workgroup size.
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

/// The address of a shortlist: a compacted list of thinkers. A pass with much work for few thinkers runs over one, so
/// that all its threads are busy.
fn shortlist(which: u32) -> u32 {
    return config.shortlists_at + which * config.shortlist_words;
}

/// Converts to fixed point: a signed 64-bit number, low word first, and then a signed count of 2^64s. Unlike float
/// sums, these sums do not depend on their order. The largest values of 2^24 agents add up with no overflow.
fn to_fixed(value: f32) -> vec3u {
    let size = min(abs(value), LARGEST);
    let top = floor(size * (1.0 / FIXED_TOP));
    let rest = size - top * FIXED_TOP;
    let high = floor(rest * (1.0 / FIXED_HIGH));
    let words = vec3u(vec3f(round((rest - high * FIXED_HIGH) * FIXED_SCALE), high, top));
    let plain = select(words, vec3u(negated(words.xy), ~words.z + u32(all(words.xy == vec2u()))), value < 0.0);
    return vec3u(plain.xy, plain.z + (plain.y >> 31u));
}

fn negated(fixed: vec2u) -> vec2u {
    return ~fixed + vec2u(1u, u32(fixed.x == 0u));
}

fn from_fixed(fixed: vec3u) -> f32 {
    let negative = fixed.y >= 0x80000000u;
    let size = vec2f(select(fixed.xy, negated(fixed.xy), negative));
    return (size.y * FIXED_HIGH + size.x / FIXED_SCALE) * select(1.0, -1.0, negative) + f32(i32(fixed.z)) * FIXED_TOP;
}

/// The second and third words of `fixed`, with the carry from adding its first word to `low`.
fn after_low(fixed: vec3u, low: u32) -> vec2u {
    let carry = u32(low > ~fixed.x);
    return vec2u(fixed.y + carry, fixed.z + overflow(fixed.y, carry));
}

/// 1 or -1 if the signed sum of two words overflows that way, and otherwise 0.
fn overflow(a: u32, b: u32) -> u32 {
    return u32(a > ~b) + ((a + b) >> 31u) - (a >> 31u) - (b >> 31u);
}

fn world_record(copy: u32) -> u32 {
    return config.records_at + copy * config.record_words;
}

/// The address of a world variable: the float that formulas read, constant within a tick, then its fixed-point total.
fn world_variable(copy: u32, variable: u32) -> u32 {
    return world_record(copy) + WORLD_VARIABLES + WORLD_VARIABLE_WORDS * variable;
}

fn world_value(copy: u32, variable: u32) -> f32 {
    return bitcast<f32>(atomic_word(world_variable(copy, variable)));
}

fn add_to_world(copy: u32, variable: u32, value: f32) {
    let at = world_variable(copy, variable) + 1u;
    let fixed = to_fixed(value);
    let rest = after_low(fixed, atomicAdd(&atomics[at], fixed.x));
    let top = rest.y + overflow(atomicAdd(&atomics[at + 1u], rest.x), rest.x);
    if top != 0u {
        atomicAdd(&atomics[at + 2u], top);
    }
}

/// Not atomic as a whole, so only the thread that updates the world may call it.
fn set_world(copy: u32, variable: u32, value: f32) {
    let fixed = to_fixed(value);
    set_atomic_word(world_variable(copy, variable) + 1u, fixed.x);
    set_atomic_word(world_variable(copy, variable) + 2u, fixed.y);
    set_atomic_word(world_variable(copy, variable) + 3u, fixed.z);
}

/// The address of a spot's record. Only the spots of a place with variables or a limit have a record.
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

/// The address of a spot's queue: the ids of the agents being served, then of those waiting, in order of arrival.
fn spot_queue(record: u32) -> u32 {
    return record + RECORD_VARIABLES + config.spot_variables;
}
