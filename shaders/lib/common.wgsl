// Threads, hashes and small geometry.
// Imports: generated/rules, lib/records

/// Large dispatches are folded into two dimensions, and may have a few groups too many.
struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    /// Only `x` is used. `local_invocation_index` would cost a software adapter three times as many divisions.
    @builtin(local_invocation_id) local: vec3u,
}

fn group_index(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread.group, thread.groups) * WORKGROUP + thread.local.x;
}

/// For a dispatch sized for the worst case, in which only `wanted` workgroups have work. Returns this workgroup's
/// number among the busy ones, or at least `wanted` if it is idle. A software adapter gives each core a contiguous
/// range of workgroups, so there the busy ones are spread evenly. Otherwise one core would get them all.
fn busy_group(thread: Thread, wanted: u32) -> u32 {
    let group = group_index(thread.group, thread.groups);
    if FINE_THREADS {
        return group;
    }
    // The busy fraction in 4,096ths, rounded up by more than the division's error. There are at most about 2^19
    // workgroups, so the products fit in 32 bits.
    let share = min(u32(4096.0 * f32(wanted) / f32(thread.groups.x * thread.groups.y)) + 2u, 4096u);
    let number = group * share / 4096u;
    return select(wanted, number, (group + 1u) * share / 4096u > number);
}

/// A thread's share of the slots below `count`: from `first` up to `end`, in steps of WORKGROUP.
struct Share {
    first: u32,
    end: u32,
}

fn share_by(thread: Thread, count: u32, each: u32) -> Share {
    let start = group_index(thread.group, thread.groups) * WORKGROUP * each;
    return Share(start + thread.local.x, min(start + WORKGROUP * each, count));
}

/// For a reduction, which gains from several slots per thread on any adapter.
fn share_of(thread: Thread, count: u32) -> Share {
    return share_by(thread, count, BODY_SHARE);
}

/// For a kernel with little work per slot: one slot per thread on a GPU, and several on a software adapter.
fn light_share_of(thread: Thread, count: u32) -> Share {
    return share_by(thread, count, LIGHT_SHARE);
}

/// `a / b`, exact if the result is a whole number. A GPU's division may be a few bits off, which would put its `floor`
/// off by one.
fn quotient(a: f32, b: f32) -> f32 {
    let near = a / b;
    return select(near, round(near), round(near) * b == a);
}

/// Hides a constant from the compiler, so that a loop up to it is not unrolled.
fn at_runtime(count: u32) -> u32 {
    return count + config.zero;
}

/// Hashes a value into a key. The multipliers are those of Wellons's public-domain `lowbias32`.
fn mix_in(key: u32, value: u32) -> u32 {
    var x = key ^ (value * 0x9e3779b9u + 0x7f4a7c15u);
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

/// With a single copy this returns a constant, so the compiler drops the load of `copy`.
fn copy_or_first(copy: u32) -> u32 {
    return select(0u, copy, MANY_COPIES);
}

fn seed_of(copy: u32) -> u32 {
    if OWN_SEEDS {
        return rules.seeds[copy / 4u][copy % 4u];
    }
    return config.seed;
}

/// The key of all of an agent's random numbers. A copy with its own seed draws as a lone run of that seed would.
fn agent_key(copy: u32, id: u32) -> u32 {
    return mix_in(mix_in(seed_of(copy), select(copy, 0u, OWN_SEEDS)), id);
}

// Streams of random numbers. Those of `random()` in formulas count up from 0.
const STREAM_CROWD = 0x80000000u;
const STREAM_FIDGET = 0x80000001u;
const STREAM_GLANCE = 0x80000002u;
const STREAM_CHOICE = 0x80000003u;
const STREAM_OUTCOME = 0x80000004u;
const STREAM_POKE = 0x80000005u;
const STREAM_LOT = 0x80000006u;
const STREAM_ENTRY = 0x80000007u;
const STREAM_LOOK = 0x80000008u;
const STREAM_REACTION = 0x80000009u;
const STREAM_FLIGHT = 0x8000000au;
const STREAM_ADVICE = 0x8000000bu;
const STREAM_LUCK = 0x8000000cu;
const STREAM_DETOUR = 0x8000000du;
const STREAM_SPREAD = 0x80000020u;
/// The first of a range of streams, two for each response type.
const STREAM_RESPONSE = 0x90000000u;

fn stream_key(agent: u32, stream: u32, moment: u32) -> u32 {
    return mix_in(mix_in(agent, stream), moment);
}

/// From 0 up to, and not including, 1.
fn uniform_draw(key: u32) -> f32 {
    return f32(key >> 8u) * 0x1p-24f;
}

/// Zero for a vector too short to have a direction.
fn unit(v: vec2f) -> vec2f {
    let squared = dot(v, v);
    return v * select(0.0, inverseSqrt(max(squared, 1e-12)), squared > 1e-12);
}

/// Converts floats to integers. They must be whole and under 2^22. A software adapter vectorises this, but does a plain
/// conversion one lane at a time.
fn whole(v: vec2f) -> vec2i {
    return bitcast<vec2i>(v + 0x1.8p23f) - 0x4b400000;
}

fn left(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

/// A list of up to eight keys, terminated by NONE. Vectors stay in registers, where an array would not.
struct Eight {
    low: vec4u,
    high: vec4u,
}

const NO_KEYS = Eight(vec4u(NONE), vec4u(NONE));

/// Inserts a key into a sorted list, keeping the eight smallest.
fn with_key(least: Eight, key: u32) -> Eight {
    return Eight(
        min(least.low, max(vec4u(0u, least.low.xyz), vec4u(key))),
        min(least.high, max(vec4u(least.low.w, least.high.xyz), vec4u(key))),
    );
}

fn with_keys(least: Eight, keys: vec4u) -> Eight {
    return with_key(with_key(with_key(with_key(least, keys.x), keys.y), keys.z), keys.w);
}

/// The exclusive prefix sum of four values.
fn sums_before(four: vec4u) -> vec4u {
    return vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
}

fn without_first(least: Eight) -> Eight {
    return Eight(vec4u(least.low.yzw, least.high.x), vec4u(least.high.yzw, NONE));
}

/// Maps a float to a u32 with the same ordering.
fn sortable(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

/// Rounds the nth of many equal steps to a multiple of `grain`. The rounding is dithered by `n`, so that steps far
/// smaller than a grain still add up.
fn in_grains(step: f32, grain: f32, n: u32) -> f32 {
    return grain * floor(step / grain + uniform_draw(n * 0x9e3779b9u));
}

/// Adds the nth step of a rate to a value, dithered so that steps below the float's precision are not lost.
fn after_step(value: f32, step: f32, n: u32) -> f32 {
    let last_bit = bitcast<f32>(bitcast<u32>(max(abs(value) + abs(step), 1e-20)) & 0x7f800000u) * 0x1p-23f;
    return value + in_grains(step, last_bit, n);
}

/// The index of the greatest of six values. The first wins a tie.
fn greatest_of(values: mat2x3f) -> u32 {
    var best = 0u;
    for (var n = 1u; n < 6u; n++) {
        best = select(best, n, values[n / 3u][n % 3u] > values[best / 3u][best % 3u]);
    }
    return best;
}
