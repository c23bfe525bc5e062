// What an agent remembers feeling because of each of its ties (BASIC, 4.2.2). A memory is a `Feeling` packed into two
// words by `pack_triple`. Memories fill the second half of the `ties` buffer, in the same layout as the ties.
// Imports: layers/emotion/state, lib/common, lib/records, lib/ties

fn store_memory(index: u32, slot: u32, triples: vec2u) {
    ties[everyone() + index].ids[slot / 4u][slot % 4u] = triples.x;
    ties[everyone() + index].records[slot / 4u][slot % 4u] = triples.y;
}

/// Zero for a stranger.
fn memory_in(index: u32, slots: u32) -> Feeling {
    let slot = first_slot(slots);
    let kept = &ties[everyone() + index];
    let triples = select(vec2u(), vec2u(kept.ids[slot / 4u][slot % 4u], kept.records[slot / 4u][slot % 4u]), slots != 0u);
    return Feeling(triple_in(triples.x), triple_in(triples.y));
}

fn memory_of(index: u32, id: u32) -> Feeling {
    return memory_in(index, slots_of(index, id));
}

/// Does nothing for a stranger.
fn set_memory(index: u32, slots: u32, memory: Feeling) {
    let kept = within(memory, EXTREME);
    let triples = vec2u(pack_triple(kept[0]), pack_triple(kept[1]));
    for (var rest = slots; rest != 0u; rest &= rest - 1u) {
        store_memory(index, first_slot(rest), triples);
    }
}

/// The signed ten-bit field at `shift` in each of four packed triples, in units of TRIPLE_GRAIN.
fn grains_at(triples: vec4u, shift: u32) -> vec4i {
    return bitcast<vec4i>(triples << vec4u(22u - shift)) >> vec4u(22u);
}

fn sum_of_triples(triples: vec4u) -> vec3i {
    return vec3i(dot(grains_at(triples, 0u), vec4i(1)), dot(grains_at(triples, 10u), vec4i(1)), dot(grains_at(triples, 20u), vec4i(1)));
}

/// The mean of the agent's non-empty memories.
fn overall_memory(index: u32) -> Feeling {
    var firsts = vec3i();
    var seconds = vec3i();
    var count = 0.0;
    for (var half = 0u; half < at_runtime(2u); half++) {
        let four = array(ties[everyone() + index].ids[half], ties[everyone() + index].records[half]);
        firsts += sum_of_triples(four[0]);
        seconds += sum_of_triples(four[1]);
        count += dot(vec4f((four[0] | four[1]) != vec4u()), vec4f(1.0));
    }
    return Feeling(TRIPLE_GRAIN * vec3f(firsts), TRIPLE_GRAIN * vec3f(seconds)) * (1.0 / max(count, 1.0));
}
