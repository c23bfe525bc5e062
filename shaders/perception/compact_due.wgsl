// Stream compaction: lists the agents that think this tick, and separately those of them that have filters.
// Reads: the roll, moved, minds. Writes: due, by_cell. Clears the roll.
//
// The list is roughly in the memory order of the minds, which is enough for the cache. No result depends on its order.
// Imports: generated/mind, lib/agent, lib/atomics, lib/common, lib/records, lib/thinker

/// For each id whose turn it is to think: 1 + its body's slot, or 0 if it is not in the world.
/// With SENSES_BY_CELL, the index of its entry in `by_cell` takes the place of the slot.
@group(0) @binding(16) var<storage, read_write> roll: array<u32>;

struct DueList {
    count: atomic<u32>,
    thinkers: array<Thinker>,
}

@group(0) @binding(17) var<storage, read_write> due_out: DueList;
/// A count, then the slots that the sort listed. This pass replaces each slot by its index in `due`, for `sense`.
@group(0) @binding(18) var<storage, read_write> by_cell: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn compact_due(thread: Thread) {
    let turn = thread_index(thread);
    if turn >= arrayLength(&roll) {
        return;
    }
    let entry = roll[turn] - 1u;
    if entry == NONE {
        return;
    }
    roll[turn] = 0u;
    let copy = select(0u, turn / thinkers_in_copy(), MANY_COPIES);
    let id = (turn - copy * thinkers_in_copy()) * THINK_TICKS + (THINK_TICKS - clock.tick % THINK_TICKS) % THINK_TICKS;
    let index = index_of(copy, id);
    let n = atomicAdd(&due_out.count, 1u);
    var slot = entry;
    if SENSES_BY_CELL {
        slot = by_cell[1u + entry];
        by_cell[1u + entry] = n;
    }
    due_out.thinkers[n].who = vec4u(slot, index, bitcast<vec2u>(moved[slot].position));
    if QUERYING_GROUPS != 0u && includes(QUERYING_GROUPS, load_mind(index)) {
        append(shortlist(QUERIERS), n);
    }
}
