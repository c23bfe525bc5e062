// An agent's emotion and its slow mood (Romano et al., BASIC, 4.2.1), and the arithmetic of feelings.
// Imports: generated/mind, lib/agent, lib/records, spatial/sheets

const ONES = Feeling(vec3f(1.0), vec3f(1.0));
/// With no emotion stronger than this, an agent is bored (5.3.2).
const BOREDOM = 0.15;

fn emotion_of(mind: Mind) -> Feeling {
    return Feeling(mind.emotion_0, mind.emotion_1, mind.emotion_2, mind.emotion_3, mind.emotion_4, 0.0);
}

fn slow_mood_of(mind: Mind) -> Feeling {
    return Feeling(mind.mood_0, mind.mood_1, mind.mood_2, mind.mood_3, mind.mood_4, 0.0);
}

fn with_emotion(mind: Mind, emotion: Feeling) -> Mind {
    let kept = within(emotion, EXTREME);
    var changed = mind;
    changed.emotion_0 = kept[0].x;
    changed.emotion_1 = kept[0].y;
    changed.emotion_2 = kept[0].z;
    changed.emotion_3 = kept[1].x;
    changed.emotion_4 = kept[1].y;
    return changed;
}

fn with_slow_mood(mind: Mind, mood: Feeling) -> Mind {
    let kept = within(mood, EXTREME);
    var changed = mind;
    changed.mood_0 = kept[0].x;
    changed.mood_1 = kept[0].y;
    changed.mood_2 = kept[0].z;
    changed.mood_3 = kept[1].x;
    changed.mood_4 = kept[1].y;
    return changed;
}

fn within(feeling: Feeling, most: f32) -> Feeling {
    return Feeling(clamp(feeling[0], vec3f(-most), vec3f(most)), clamp(feeling[1], vec3f(-most), vec3f(most)));
}

/// `bright` keeps the first (positive) emotion of each pair, and `dark` the second. Both give values of 0 or more.
fn bright(feeling: Feeling) -> Feeling {
    return Feeling(max(feeling[0], vec3f()), max(feeling[1], vec3f()));
}

fn dark(feeling: Feeling) -> Feeling {
    return bright(feeling) - feeling;
}

fn times(a: Feeling, b: Feeling) -> Feeling {
    return Feeling(a[0] * b[0], a[1] * b[1]);
}

fn total(feeling: Feeling) -> f32 {
    return dot(feeling[0] + feeling[1], vec3f(1.0));
}

fn strongest(feeling: Feeling) -> f32 {
    let sizes = max(abs(feeling[0]), abs(feeling[1]));
    return max(max(sizes.x, sizes.y), sizes.z);
}

fn fear_in(feeling: Feeling) -> f32 {
    return max(-feeling[0].y, 0.0);
}

/// A coefficient for each of the ten emotions.
struct Table {
    bright: Feeling,
    dark: Feeling,
}

/// The sum of each emotion times its coefficient.
fn weighed(feeling: Feeling, table: Table) -> f32 {
    return total(times(bright(feeling), table.bright) + times(dark(feeling), table.dark));
}

/// The coefficients' mean, weighted by strengths capped at 1. If the strengths total under 1, it shrinks towards 0.
fn averaged(feeling: Feeling, table: Table) -> f32 {
    let shown = within(feeling, 1.0);
    return weighed(shown, table) / max(weighed(shown, Table(ONES, ONES)), 1.0);
}

// Table 6.1: how much larger and how much faster each emotion makes a gesture.
const GESTURE_SIZE = Table(Feeling(1.0, 0.0, 0.6, 0.6, 0.0, 0.0), Feeling(-0.8, -0.8, -0.5, 0.5, -0.4, 0.0));
const GESTURE_SPEED = Table(Feeling(0.1, 0.0, -0.45, -0.2, 0.0, 0.0), Feeling(-0.5, 0.25, -0.45, 0.4, 0.35, 0.0));

// Each emotion's position in PAD space, from GAMYGDALA and from Durupinar et al.
const PLEASANTNESS = Table(Feeling(0.76, 0.51, 0.29, 0.4, 0.3, 0.0), Feeling(-0.61, -0.64, -0.61, -0.51, -0.6, 0.0));
const ENERGY = Table(Feeling(0.48, 0.23, -0.19, 0.3, 0.1, 0.0), Feeling(0.28, 0.6, -0.15, 0.59, 0.6, 0.0));
const DOMINANCE = Table(Feeling(0.35, 0.14, -0.28, 0.3, 0.2, 0.0), Feeling(-0.36, -0.43, -0.29, 0.25, 0.3, 0.0));

/// A pair after an `add` effect on the emotion whose sign is `side`. Adding first cancels the opposite emotion, and
/// subtracting stops at zero.
fn added_to_pole(pair: f32, side: f32, amount: f32) -> f32 {
    return side * max(side * pair + amount, min(side * pair, 0.0));
}

/// A pair after a `set` effect. Setting an emotion to zero leaves its opposite unchanged.
fn with_pole(pair: f32, side: f32, amount: f32) -> f32 {
    return side * select(min(side * pair, 0.0), amount, amount > 0.0);
}

fn is_bored(mind: Mind) -> bool {
    return strongest(emotion_of(mind)) < BOREDOM;
}

fn threat_at(point: vec2f) -> u32 {
    return max(pack_point(point), 1u);
}

fn distance_to_threat(me: Agent) -> f32 {
    return select(LARGEST, distance_between(me.position, point_in(me.mind.threat)), me.mind.threat != 0u);
}

fn walking_speed(mind: Mind) -> f32 {
    return mind.free_speed * select(1.0, 2.0 * mind.haste, HAS_EMOTIONS);
}

/// A triple is three numbers within +-EXTREME, in ten bits each. TRIPLE_GRAIN is its resolution.
const TRIPLE_SHIFTS = vec3u(0u, 10u, 20u);
const TRIPLE_GRAIN = EXTREME / 511.0;

fn pack_triple(triple: vec3f) -> u32 {
    let steps = vec3u(vec3i(round(triple / TRIPLE_GRAIN))) & vec3u(0x3ffu);
    return dot(steps << TRIPLE_SHIFTS, vec3u(1u));
}

fn triple_in(word: u32) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(word) << (22u - TRIPLE_SHIFTS)) >> vec3u(22u)) * TRIPLE_GRAIN;
}

/// Only the two strongest emotions are published, each as 12 bits of strength above 4 bits of index. All five pairs
/// would leave too few bits each, and a feeling would lose a coarse step with every agent that passed it on.
const SHOWN_STEPS = 4095.0 / EXTREME;
const PAIR_NUMBERS = array(vec3u(0u, 2u, 4u), vec3u(6u, 8u, 10u));

/// Rounded down, so that passing a feeling back and forth cannot make it grow.
fn shown_keys(pairs: vec3f, numbers: vec3u) -> vec3u {
    let steps = bitcast<vec3u>(floor(abs(pairs) * SHOWN_STEPS) + 0x1p23f) & vec3u(0xfffu);
    return (steps << vec3u(4u)) | numbers | vec3u(pairs < vec3f());
}

fn pack_shown(feeling: Feeling) -> u32 {
    let first = shown_keys(feeling[0], PAIR_NUMBERS[0]);
    let second = shown_keys(feeling[1], PAIR_NUMBERS[1]);
    let high = max(first, second);
    let top = max(max(high.x, high.y), high.z);
    let rest = select(high, min(first, second), high == vec3u(top));
    return (top << 16u) | max(max(rest.x, rest.y), rest.z);
}

fn shown_in(word: u32) -> Feeling {
    let keys = vec2u(word >> 16u, word & 0xffffu);
    let amounts = vec2f(vec2i(keys >> vec2u(4u))) * select(vec2f(1.0), vec2f(-1.0), (keys & vec2u(1u)) == vec2u(1u)) / SHOWN_STEPS;
    let pairs = keys & vec2u(14u);
    return Feeling(
        select(vec3f(PAIR_NUMBERS[0] == pairs.yyy) * amounts.y, amounts.xxx, PAIR_NUMBERS[0] == pairs.xxx),
        select(vec3f(PAIR_NUMBERS[1] == pairs.yyy) * amounts.y, amounts.xxx, PAIR_NUMBERS[1] == pairs.xxx),
    );
}
