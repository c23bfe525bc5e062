// Finds whom each thinking agent sees, and counts those around it.
//
// It looks at no more than SENSE_CANDIDATES of the bodies in the cells that its sight touches: where
// there are more, at every n-th, from a start that changes each think. Only the nearest eight are
// then tested against the walls.
// Reads: bodies, the map. Writes: the agent's own thinker, and when it last saw its ties.

@group(0) @binding(16) var<storage, read> bodies: array<Body>;

/// A key is a coarse distance, above a slot.
const SLOT = 0x00ffffffu;

/// The bodies in those cells of a row that the circle of sight touches.
fn run_in_sight(shelf: Shelf, position: vec2f, row: i32) -> Run {
    let rise = max(0.0, abs((f32(row) + 0.5) * SORT_HEIGHT - position.y) - 0.5 * SORT_HEIGHT);
    let reach = vec2f(sqrt(max(0.0, config.sight * config.sight - rise * rise)) + 0.01, 0.0);
    return row_run(shelf, row, sort_cell(position - reach).x, sort_cell(position + reach).x);
}

struct Glance {
    nearest: Least,
    /// How many are within the radius of sight; an estimate where the stride is over 1.
    around: u32,
    stride: u32,
}

fn glance(slot: u32, copy: u32, position: vec2f, key: u32) -> Glance {
    let shelf = shelf_of(copy);
    let first_row = sort_cell(position - config.sight).y;
    let last_row = sort_cell(position + config.sight).y;
    var candidates = 0u;
    for (var row = first_row; row <= last_row; row++) {
        candidates += run_in_sight(shelf, position, row).len;
    }
    // The agent itself is among them, and is no candidate.
    var seen = Glance(NO_KEYS, 0u, max(1u, (candidates + SENSE_CANDIDATES - 2u) / SENSE_CANDIDATES));
    var skip = u32(uniform_draw(key) * f32(seen.stride));
    for (var row = first_row; row <= last_row; row++) {
        let run = run_in_sight(shelf, position, row);
        for (; skip < run.len; skip += seen.stride) {
            let other = wrapped_slot(shelf, run.first + skip);
            let share = distance(bodies[other].position, position) / config.sight;
            let within = (share <= 1.0) & (other != slot);
            seen.around += select(0u, seen.stride, within);
            seen.nearest = with_key(seen.nearest, select(NONE, (u32(min(share, 1.0) * 254.0) << 24u) | other, within));
        }
        skip -= run.len;
    }
    return seen;
}

@compute @workgroup_size(WORKGROUP)
fn sense(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let slot = due.thinkers[n].slot;
    let index = due.thinkers[n].index;
    let copy = bodies[slot].copy;
    let position = bodies[slot].position;
    let seen = glance(slot, copy, position, stream_key(agent_key(copy, bodies[slot].id), STREAM_GLANCE, clock.tick));
    if seen.stride > 1u {
        tally(OVERFLOW_SENSE, slot);
    }

    var held = Ties();
    if HAS_PARTNERS {
        held = ties[index];
    }
    var tested = 0u;
    var visible = 0u;
    for (var nearest = seen.nearest; nearest.low.x != NONE; nearest = without_first(nearest)) {
        let other = nearest.low.x & SLOT;
        let there = bodies[other].position;
        tested++;
        if in_sight(position, there) {
            if HAS_PARTNERS {
                let id = bodies[other].id;
                let record = tie_record(held, id);
                let perception = select(NEUTRAL, record & 0xffffu, record != 0u);
                let regard = pack2x16unorm(vec2f(0.0, distance(position, there) / config.sight)) | perception;
                due.thinkers[n].seen[visible] = Seen(id | select(0u, SEEN_KNOWN, record != 0u), regard);
                held = with_perception(held, id, perception);
            }
            visible++;
        }
    }
    // The rest are taken to be hidden as often as those that were tested.
    due.thinkers[n].nearby = round(f32(seen.around) * f32(visible) / f32(max(tested, 1u)));
    if HAS_PARTNERS {
        due.thinkers[n].seen_count = visible;
        ties[index].low_records = held.low_records;
        ties[index].high_records = held.high_records;
    }
}
