// Responses and attitudes (Georgeson and Child 2016, Extreme AI).
//
// A response is worked out from two groups: the mean of its type's positive facets, and of one minus its negative ones.
// An attitude is what stimuli from one source have added up to. It has four entries in two words: of each, the kind in
// five bits and the amount in the eleven above them. Each actor has a place for one, and so has each slot of the ties.

/// Kinds count from 1.
struct Stimuli {
    kinds: vec4u,
    amounts: vec4f,
}

const ATTITUDE_STEPS = 1023.0;

/// The word of the mind at which the attitude to this agent is, or NONE.
fn attitude_word(index: u32, id: u32) -> u32 {
    let places = vec4u(1u, 2u, 3u, 4u);
    let actor = dot(vec4u(ACTORS.low == vec4u(id)), places) + dot(vec4u(ACTORS.high == vec4u(id)), places + 4u);
    if HAS_ATTITUDES_TO_ACTORS && actor != 0u {
        return TO_ACTORS_WORD + 2u * (actor - 1u);
    }
    if HAS_ATTITUDES_TO_TIES {
        let slots = slots_of(index, id);
        return select(TO_TIES_WORD + 2u * firstTrailingBit(slots), NONE, slots == 0u);
    }
    return NONE;
}

fn attitude_at(index: u32, word: u32) -> Stimuli {
    let four = mind_four(index, word & ~3u);
    let words = select(four.xy, four.zw, (word & 2u) != 0u).xxyy << vec4u(16u, 0u, 16u, 0u);
    return Stimuli((words >> vec4u(16u)) & vec4u(31u), vec4f(bitcast<vec4i>(words) >> vec4u(21u)) * (1.0 / ATTITUDE_STEPS));
}

/// Empty for a stranger.
fn attitude_of(index: u32, id: u32) -> Stimuli {
    let word = attitude_word(index, id);
    if word == NONE {
        return Stimuli();
    }
    return attitude_at(index, word);
}

fn amount_in(attitude: Stimuli, kind: u32) -> f32 {
    return dot(attitude.amounts, vec4f(attitude.kinds == vec4u(kind)));
}

fn forget_attitude(index: u32, slot: u32) {
    set_mind_word(index, TO_TIES_WORD + 2u * slot, 0u);
    set_mind_word(index, TO_TIES_WORD + 2u * slot + 1u, 0u);
}

/// `share` is the positive group's, of all the weight.
fn inclination(groups: vec2f, share: f32) -> f32 {
    return dot(saturate(groups), vec2f(share, 1.0 - share));
}

/// The five sets are triangles that peak at 0.1, 0.3, 0.5, 0.7 and 0.9, and the outer two stay at 1 beyond. Each group
/// adds its memberships by its share (Combs's method), and a level's chance is its membership over their sum.
fn fuzzy_level(groups: vec2f, share: f32, key: u32) -> f32 {
    let value = select(groups.y, groups.x, uniform_draw(key) < share);
    return clamp(floor(5.0 * value - 0.5 + uniform_draw(mix_in(key, 1u))), 0.0, 4.0);
}

/// For each tenth of the scale, the per cent chance of each level from 1 or more. The paper gives the rows for the
/// fifties and the eighties; the rest are model-labelled.
const CHANCES = array(
    vec4f(10.0, 0.0, 0.0, 0.0),
    vec4f(40.0, 0.0, 0.0, 0.0),
    vec4f(90.0, 4.0, 0.0, 0.0),
    vec4f(96.0, 20.0, 0.0, 0.0),
    vec4f(100.0, 70.0, 0.0, 0.0),
    vec4f(100.0, 94.0, 0.0, 0.0),
    vec4f(100.0, 100.0, 30.0, 0.0),
    vec4f(100.0, 100.0, 70.0, 0.0),
    vec4f(100.0, 100.0, 92.0, 4.0),
    vec4f(100.0, 100.0, 100.0, 60.0),
);

fn level_by_table(inclined: f32, key: u32) -> f32 {
    var rows = CHANCES;
    return dot(vec4f(vec4f(100.0 * uniform_draw(key)) < rows[min(u32(10.0 * inclined), 9u)]), vec4f(1.0));
}
