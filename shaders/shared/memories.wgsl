// What an agent remembers feeling because of each of its ties (BASIC, 4.2.2). A memory is two packed triples. The
// memories of all agents follow the ties of all, in the same buffer and the same shape.

struct Memories {
    firsts: Eight,
    seconds: Eight,
}

fn memories_of(index: u32) -> Memories {
    let words = ties[everyone() + index];
    return Memories(Eight(words.low_ids, words.high_ids), Eight(words.low_records, words.high_records));
}

fn set_memories(index: u32, all: Memories) {
    ties[everyone() + index] = Ties(all.firsts.low, all.firsts.high, all.seconds.low, all.seconds.high);
}

/// None of a stranger.
fn memory_of(index: u32, id: u32) -> Feeling {
    let all = memories_of(index);
    return Feeling(triple_in(word_for(all.firsts, ties[index], id)), triple_in(word_for(all.seconds, ties[index], id)));
}

/// Does nothing for a stranger.
fn set_memory(index: u32, id: u32, memory: Feeling) {
    let all = memories_of(index);
    let kept = within(memory, EXTREME);
    set_memories(index, Memories(
        with_word_for(all.firsts, ties[index], id, pack_triple(kept[0])),
        with_word_for(all.seconds, ties[index], id, pack_triple(kept[1])),
    ));
}

/// One of the three numbers in each of four triples, in grains.
fn grains_at(triples: vec4u, shift: u32) -> vec4i {
    return bitcast<vec4i>(triples << vec4u(22u - shift)) >> vec4u(22u);
}

fn sum_of_triples(triples: Eight) -> vec3f {
    return TRIPLE_GRAIN * vec3f(vec3i(
        dot(grains_at(triples.low, 0u) + grains_at(triples.high, 0u), vec4i(1)),
        dot(grains_at(triples.low, 10u) + grains_at(triples.high, 10u), vec4i(1)),
        dot(grains_at(triples.low, 20u) + grains_at(triples.high, 20u), vec4i(1)),
    ));
}

/// The mean of those that there are.
fn overall_memory(all: Memories) -> Feeling {
    let low = (all.firsts.low | all.seconds.low) != vec4u();
    let high = (all.firsts.high | all.seconds.high) != vec4u();
    let count = dot(vec4f(low) + vec4f(high), vec4f(1.0));
    return Feeling(sum_of_triples(all.firsts), sum_of_triples(all.seconds)) * (1.0 / max(count, 1.0));
}

/// A memory and an attitude go with the tie that gives up its slot.
fn store_ties(index: u32, held: Ties) {
    let stays = Eight(vec4u(held.low_ids == ties[index].low_ids), vec4u(held.high_ids == ties[index].high_ids));
    let is_changed = any((stays.low & stays.high) == vec4u());
    if FEELS && is_changed {
        let all = memories_of(index);
        set_memories(index, Memories(
            Eight(all.firsts.low * stays.low, all.firsts.high * stays.high),
            Eight(all.seconds.low * stays.low, all.seconds.high * stays.high),
        ));
    }
    if HAS_ATTITUDES_TO_TIES && is_changed {
        forget_attitudes(index, stays);
    }
    ties[index] = held;
}
