// Finds whom each thinking agent sees, and counts those around it.
// Reads: bodies, the map. Writes: the agent's own thinker, and when it last saw its ties.

@compute @workgroup_size(WORKGROUP)
fn sense(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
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

    var held = Ties();
    if HAS_PARTNERS {
        held = ties[index];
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
                let record = tie_record(held, id);
                let perception = select(NEUTRAL, record & 0xffffu, record != 0u);
                let neighbour = Seen(id, record != 0u, distance(position, there), perception);
                due.thinkers[n].seen[visible] = pack_seen(neighbour);
                held = with_perception(held, id, perception);
            }
            visible++;
        }
    }
    due.thinkers[n].nearby = nearby_of(seen, tested, visible);
    if HAS_PARTNERS {
        due.thinkers[n].seen_count = visible;
        ties[index].low_records = held.low_records;
        ties[index].high_records = held.high_records;
    }
}
