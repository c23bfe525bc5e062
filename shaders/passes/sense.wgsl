// Finds whom each thinking agent sees, and counts those around it.
//
// It looks at no more than SENSE_CANDIDATES of the bodies in the cells that its sight touches. It takes
// whole rows, nearest first, and from the row that does not fit a window that moves with each think.
// Only the nearest eight are then tested against the walls.
// Reads: bodies, the map. Writes: the agent's own thinker, and when it last saw its ties.

@group(0) @binding(16) var<storage, read> bodies: array<Body>;

const SLOT = 0x00ffffffu;

/// A slot, under eight bits that sort as its squared distance does: those of a float from 1 up to 256.
fn sight_key(share: f32, slot: u32) -> u32 {
    return (((bitcast<u32>(1.0 + 250.0 * share) - 0x3f800000u) << 6u) & ~SLOT) | slot;
}

/// The bodies in those cells of a row that the circle of sight touches.
fn run_in_sight(shelf: Shelf, position: vec2f, row: i32) -> Run {
    let rise = max(0.0, abs((f32(row) + 0.5) * SORT_HEIGHT - position.y) - 0.5 * SORT_HEIGHT);
    let reach = vec2f(sqrt(max(0.0, config.sight * config.sight - rise * rise)) + 0.01, 0.0);
    return row_run(shelf, row, sort_cell(position - reach).x, sort_cell(position + reach).x);
}

struct Glance {
    nearest: Eight,
    /// How many other bodies there are in the cells, how many were looked at, and how many of those were within the radius.
    candidates: u32,
    looked_at: u32,
    within: u32,
}

fn glance(slot: u32, copy: u32, position: vec2f, key: u32) -> Glance {
    let shelf = shelf_of(copy);
    let home = sort_cell(position).y;
    let first_row = sort_cell(position - config.sight).y;
    let last_row = sort_cell(position + config.sight).y;
    // Rows alternate outward, starting with the side that the agent is nearer to.
    var step = select(-1, 1, fract(position.y / SORT_HEIGHT) > 0.5);
    var seen = Glance(NO_KEYS, 0u, 0u, 0u);
    // One more, since the agent itself is in its own row.
    var budget = SENSE_CANDIDATES + 1u;
    let per_squared_sight = 1.0 / (config.sight * config.sight);
    var row = home;
    for (var rows_left = last_row - first_row + 1; rows_left > 0; step = -step - sign(step)) {
        if row >= first_row && row <= last_row {
            let run = run_in_sight(shelf, position, row);
            let taken = min(run.len, budget);
            let start = select(0u, u32(uniform_draw(key) * f32(run.len)), taken < run.len);
            for (var n = start; n < start + taken; n++) {
                let other = wrapped_slot(shelf, run.first + n - select(0u, run.len, n >= run.len));
                let offset = bodies[other].position - position;
                let share = dot(offset, offset) * per_squared_sight;
                let within = (share <= 1.0) & (other != slot);
                seen.looked_at += u32(other != slot);
                seen.within += u32(within);
                seen.nearest = with_key(seen.nearest, select(NONE, sight_key(share, other), within));
            }
            seen.candidates += run.len;
            budget -= taken;
            rows_left--;
        }
        row += step;
    }
    seen.candidates -= 1u;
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
    let copy = select(0u, bodies[slot].copy, MANY_COPIES);
    let position = bodies[slot].position;
    let seen = glance(slot, copy, position, stream_key(agent_key(copy, index - index_of(copy, 0u)), STREAM_GLANCE, clock.tick));
    if seen.looked_at < seen.candidates {
        tally(OVERFLOW_SENSE, slot);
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
                due.thinkers[n].seen[visible] = pack_seen(Seen(id, record != 0u, distance(position, there), perception));
                held = with_perception(held, id, perception);
            }
            visible++;
        }
    }
    // The rest are taken to be within the radius, and in sight, as often as those that were tested.
    let around = f32(seen.candidates) * f32(seen.within) / f32(max(seen.looked_at, 1u));
    due.thinkers[n].nearby = round(around * f32(visible) / f32(max(tested, 1u)));
    if HAS_PARTNERS {
        due.thinkers[n].seen_count = visible;
        ties[index].low_records = held.low_records;
        ties[index].high_records = held.high_records;
    }
}
