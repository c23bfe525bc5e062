// Attitudes (Georgeson and Child 2016, Extreme AI).
//
// An attitude is the sum of the stimuli that have come from one source. It has four entries in two words. Each entry is
// a type of stimulus in five bits, and its amount in the eleven bits above. An agent has one attitude for each actor,
// and one for each slot of its ties.
// Imports: generated/mind, lib/ties

/// Kinds count from 1.
struct Stimuli {
    kinds: vec4u,
    amounts: vec4f,
}

const ATTITUDE_STEPS = 1023.0;

/// Set in an attitude's address if it is in the block for ties, not the block for actors.
const AMONG_TIES = 0x100u;

fn is_among_ties(place: u32) -> bool {
    return HAS_ATTITUDES_TO_TIES && (!HAS_ATTITUDES_TO_ACTORS || place >= AMONG_TIES);
}

/// The address of the attitude to agent `id`: its first word within its block. NONE for a stranger.
fn attitude_place(index: u32, id: u32) -> u32 {
    let places = vec4u(1u, 2u, 3u, 4u);
    let actor = dot(vec4u(LOW_ACTORS == vec4u(id)), places) + dot(vec4u(HIGH_ACTORS == vec4u(id)), places + 4u);
    if HAS_ATTITUDES_TO_ACTORS && actor != 0u {
        return 2u * (actor - 1u);
    }
    if HAS_ATTITUDES_TO_TIES {
        let slots = slots_of(index, id);
        return select(AMONG_TIES + 2u * firstTrailingBit(slots), NONE, slots == 0u);
    }
    return NONE;
}

fn attitude_at(index: u32, place: u32) -> Stimuli {
    let word = place % AMONG_TIES;
    var four = vec4u();
    if is_among_ties(place) {
        four = to_ties_four(index, word & ~3u);
    } else {
        four = to_actors_four(index, word & ~3u);
    }
    let words = select(four.xy, four.zw, (word & 2u) != 0u).xxyy << vec4u(16u, 0u, 16u, 0u);
    return Stimuli((words >> vec4u(16u)) & vec4u(31u), vec4f(bitcast<vec4i>(words) >> vec4u(21u)) * (1.0 / ATTITUDE_STEPS));
}

fn set_attitude(index: u32, place: u32, words: vec2u) {
    let word = place % AMONG_TIES;
    if is_among_ties(place) {
        set_to_ties_word(index, word, words.x);
        set_to_ties_word(index, word + 1u, words.y);
    } else {
        set_to_actors_word(index, word, words.x);
        set_to_actors_word(index, word + 1u, words.y);
    }
}

/// Empty for a stranger.
fn attitude_of(index: u32, id: u32) -> Stimuli {
    let place = attitude_place(index, id);
    if place == NONE {
        return Stimuli();
    }
    return attitude_at(index, place);
}

fn amount_in(attitude: Stimuli, kind: u32) -> f32 {
    return dot(attitude.amounts, vec4f(attitude.kinds == vec4u(kind)));
}

/// The rates at which a stimulus moves an attitude (personal), and the facets (general).
fn elasticity_of(index: u32) -> vec2f {
    return unpack2x16unorm(facets_word(index, 15u));
}

fn forget_attitude(index: u32, slot: u32) {
    set_to_ties_word(index, 2u * slot, 0u);
    set_to_ties_word(index, 2u * slot + 1u, 0u);
}
