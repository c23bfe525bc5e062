// Finds the nearest neighbours that each thinker can see, and counts the agents in its sight.
// Reads: bodies, the map. Writes: the agent's own thinker, and when it last saw its ties.
// Imports: lib/agent, lib/common, lib/records, lib/thinker, lib/ties, perception/sight, spatial/lines, spatial/sheets
// Imports: stats/tallies

/// A count, then the indices into `due` in cell order.
@group(0) @binding(16) var<storage, read> by_cell: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn sense(thread: Thread) {
    var n = thread_index(thread);
    if n >= due.count {
        return;
    }
    if SENSES_BY_CELL {
        n = by_cell[1u + n];
    }
    let who = due.thinkers[n].who;
    let slot = who.x;
    let index = who.y;
    let copy = copy_of(index);
    let position = bodies[slot].position;
    let key = stream_key(agent_key(copy, index - index_of(copy, 0u)), STREAM_GLANCE, clock.tick);
    let seen = glance(slot, copy, position, key);
    if !seen.whole {
        add_to_tally(OVERFLOW_SENSE, index, slot);
    }

    var ids = Eight();
    if HAS_PARTNERS {
        ids = tie_ids(index);
    }
    let eye = eye_at(position);
    var tested = 0u;
    var visible = 0u;
    for (var nearest = seen.nearest; nearest.low.x != NONE; nearest = without_first(nearest)) {
        let other = nearest.low.x & SLOT;
        let there = bodies[other].position;
        tested++;
        if in_sight(eye, there) {
            if HAS_PARTNERS {
                let id = bodies[other].id;
                let slots = slots_among(ids, id);
                var perception = NEUTRAL;
                if slots != 0u {
                    perception = record_in(index, slots) & 0xffffu;
                    set_perception(index, slots, perception);
                }
                due.thinkers[n].seen[visible] = pack_seen(Seen(id, slots != 0u, length(offset_to(there, position)), perception));
            }
            visible++;
        }
    }
    due.thinkers[n].nearby = nearby_of(seen, tested, visible);
    if HAS_PARTNERS {
        due.thinkers[n].seen_count = visible;
    }
}
