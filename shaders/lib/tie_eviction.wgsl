// Which tie gives way to a new one: the one that matters least in perception, remembered emotion and attitude together.
// How much a tie matters is counted in units of which NEUTRAL make 1: the most that perception or an attitude can add.
// Imports: generated/mind, layers/attitudes/attitudes, layers/emotion/memories, layers/emotion/state, lib/records
// Imports: lib/ties, stats/tallies

/// A tie that matters less than this gives way to anyone, once it is out of sight.
const FAINT = 0.1;
/// A tie gives way to a newcomer if it matters less than this many times what the newcomer has just done. It is over 1
/// so that a newcomer has the chance to come to matter.
const BENEFIT_OF_NOVELTY = 10.0;
/// In seconds. Perception and attitudes never fade, so a tie holds half as well once the other has been unseen for this long.
const OUT_OF_MIND = 600.0;

fn greatest_grains(triples: vec4u) -> vec4i {
    return max(max(abs(grains_at(triples, 0u)), abs(grains_at(triples, 10u))), abs(grains_at(triples, 20u)));
}

/// The strongest entry of each of two attitudes, in ATTITUDE_STEPS.
fn greatest_entries(words: vec4u) -> vec2i {
    let sizes = max(abs(bitcast<vec4i>(words) >> vec4u(21u)), abs(bitcast<vec4i>(words << vec4u(16u)) >> vec4u(21u)));
    return max(sizes.xz, sizes.yw);
}

/// The strongest remembered emotion plus the strongest entry of the attitude, for half of the slots.
fn bonds_of(index: u32, half: u32) -> vec4i {
    var bonds = vec4i();
    if HAS_EMOTIONS {
        let memories = &ties[everyone() + index];
        bonds += max(greatest_grains(memories.ids[half]), greatest_grains(memories.records[half])) * i32(TRIPLE_GRAIN * f32(NEUTRAL));
    }
    if HAS_ATTITUDES_TO_TIES {
        let entries = vec4i(greatest_entries(to_ties_four(index, 8u * half)), greatest_entries(to_ties_four(index, 8u * half + 4u)));
        bonds += entries * i32(f32(NEUTRAL) / ATTITUDE_STEPS);
    }
    return bonds;
}

/// Eviction keys for half of the slots: lowest if empty, then by how little the tie matters. NONE if it must be kept.
fn losses(index: u32, half: u32, weight: f32) -> vec4u {
    let slots = 4u * half + vec4u(0u, 1u, 2u, 3u);
    let records = ties[index].records[half];
    let unseen_for = seconds_unseen(records);
    let liking = abs(vec4i(records & vec4u(0xffffu)) - i32(NEUTRAL));
    let bonds = bonds_of(index, half);
    let kept_by = vec4f(liking + bonds) * OUT_OF_MIND / (OUT_OF_MIND + vec4f(vec4i(unseen_for)));
    // With attention an agent must be able to notice whoever comes, so any tie that is out of sight can give way.
    let if_unseen = vec4f(select(FAINT, 100.0, ATTENDS));
    let limit = max(vec4f(BENEFIT_OF_NOVELTY * weight), select(vec4f(), if_unseen, unseen_for > vec4u(REMEMBERED)));
    let loss = select(vec4u(NONE), vec4u(liking + bonds + 1) * 8u + slots, kept_by < limit * f32(NEUTRAL));
    return select(select(loss, slots, ties[index].ids[half] == vec4u()), vec4u(NONE), slots < vec4u(LABELLED_TIES));
}

/// Gives a stranger a slot and returns its mask, or 0 if no tie gives way. `weight` is how much the stranger has just
/// added to a memory or an attitude, which is 0 for a passer-by.
fn admit_stranger(index: u32, id: u32, weight: f32) -> u32 {
    var pairs = losses(index, 1u, weight);
    if LABELLED_TIES < 4u {
        pairs = min(pairs, losses(index, 0u, weight));
    }
    let least = min(min(pairs.x, pairs.y), min(pairs.z, pairs.w));
    if least == NONE {
        add_to_tally(OVERFLOW_TIES, index, NONE);
        return 0u;
    }
    let slot = least % 8u;
    ties[index].ids[slot / 4u][slot % 4u] = id + 1u;
    ties[index].records[slot / 4u][slot % 4u] = seen_now(NEUTRAL);
    if HAS_EMOTIONS {
        store_memory(index, slot, vec2u());
    }
    if HAS_ATTITUDES_TO_TIES {
        forget_attitude(index, slot);
    }
    set_impressions_word(index, slot, 0u);
    return 1u << slot;
}
