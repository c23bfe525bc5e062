// Lists the minds that are due, and among them those who have filters.
// Reads: the roll, moved, minds. Writes: due, by_cell. Clears the roll.
//
// The list is roughly in the order that the minds lie in, which is all that the cache needs: no result depends on it.
// Imports: generated/mind, lib/agent, lib/atomics, lib/common, lib/records, lib/thinker

/// For each id whose turn it is to think, its body's slot plus one; or 0 if it is not in the world.
/// With SENSES_BY_CELL, its entry in `by_cell` stands for the slot.
@group(0) @binding(16) var<storage, read_write> roll: array<u32>;

struct DueList {
    count: atomic<u32>,
    thinkers: array<Thinker>,
}

@group(0) @binding(17) var<storage, read_write> due_out: DueList;
/// After its count, the slots that the sort listed. Each is replaced here by its place among the due, for `sense`.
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
