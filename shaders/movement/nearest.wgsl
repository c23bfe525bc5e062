// Finds the eight nearest neighbours that matter to a walker, in the spatial hash.
// Imports: lib/common, lib/records, movement/avoid, movement/move_bodies, spatial/spatial_hash, stats/tallies

/// The search radius. It is at most a row's height, so that three rows of cells hold every neighbour that matters.
const LOOK_AROUND = SORT_HEIGHT;
/// In metres. A neighbour behind matters only within this distance. So does an idle one, for `joins_crowd`.
const CLOSE = 0.6;
const TOUCHING = 2.0 * RADIUS;
/// In metres: a margin on searches, so that rounding loses no neighbour.
const SLACK = 0.01;

/// The bodies in the three rows of cells around a walker, as one numbered list.
struct Candidates {
    shelf: Shelf,
    /// Where each row ends in the list, and the offset from a list index in that row to a slot.
    ends: vec3u,
    offsets: vec3u,
    /// In a crush only every `stride`-th candidate is examined, starting at `phase`.
    stride: u32,
    phase: u32,
}

/// The bodies of a row within `reach` to the left and to the right, clipped to the circle of radius LOOK_AROUND.
fn run_around(me: Walker, shelf: Shelf, row: i32, reach: vec2f) -> Run {
    let rise = max(0.0, abs((f32(row) + 0.5) * SORT_HEIGHT - me.position.y) - 0.5 * SORT_HEIGHT - SLACK);
    let ends = min(reach, vec2f(sqrt(max(0.0, LOOK_AROUND * LOOK_AROUND - rise * rise)) + SLACK));
    return row_run(shelf, row, sort_cell(me.position - ends.x).x, sort_cell(me.position + ends.y).x);
}

fn candidates_around(me: Walker, copy: u32) -> Candidates {
    let shelf = shelf_of(copy);
    // The box round the half circle ahead and the small circle behind. An idle body heeds only bodies that touch it.
    let behind = select(CLOSE, TOUCHING + SLACK, all(me.route == vec2f()));
    let sideways = max(LOOK_AROUND * abs(me.heading.yx), vec2f(behind));
    let back = select(sideways, vec2f(LOOK_AROUND), me.heading < vec2f());
    let forth = select(sideways, vec2f(LOOK_AROUND), me.heading > vec2f());
    let reach = vec2f(back.x, forth.x);
    let first = sort_cell(me.position - back).y;
    let last = sort_cell(me.position + forth).y;
    let above = run_around(me, shelf, first, reach);
    var level = Run();
    var below = Run();
    if last > first {
        level = run_around(me, shelf, first + 1, reach);
    }
    if last > first + 1 {
        below = run_around(me, shelf, first + 2, reach);
    }
    let ends = above.len + vec3u(0u, level.len, level.len + below.len);
    var found = Candidates(shelf, ends, vec3u(above.first, level.first - ends.x, below.first - ends.y), 1u, 0u);
    if ends.z > WALK_CANDIDATES {
        found.stride = (ends.z + WALK_CANDIDATES - 1u) / WALK_CANDIDATES;
        found.phase = stream_key(me.key, STREAM_CROWD, clock.tick) % found.stride;
        tally(OVERFLOW_WALK, index_of(copy, me.id), me.slot);
    }
    return found;
}

fn candidate_slot(found: Candidates, number: u32) -> u32 {
    let later = select(found.offsets.z, found.offsets.y, number < found.ends.y);
    let offset = select(later, found.offsets.x, number < found.ends.x);
    return wrapped_slot(found.shelf, number + offset);
}

/// A sort key: the squared distance with `n` in its lowest bits, or NONE for a candidate that does not matter.
fn candidate_key(me: Walker, slot: u32, n: u32) -> u32 {
    let offset = bitcast<vec2f>(bodies[slot].pose.xy) - me.position;
    let squared = dot(offset, offset);
    let reach = select(LOOK_AROUND * LOOK_AROUND, TOUCHING * TOUCHING, all(me.route == vec2f()));
    let matters = (squared < select(reach, CLOSE * CLOSE, dot(offset, me.heading) < 0.0)) & (slot != me.slot);
    return select(NONE, (bitcast<u32>(squared) & ~(WALK_CANDIDATES - 1u)) | n, matters);
}

fn nearest_eight(me: Walker, found: Candidates) -> Eight {
    var nearest = NO_KEYS;
    var n = 0u;
    // Two at a time, so that their loads overlap.
    for (var number = found.phase; number < found.ends.z; number += 2u * found.stride) {
        let has_second = number + found.stride < found.ends.z;
        let first = candidate_key(me, candidate_slot(found, number), n);
        let second = candidate_key(me, candidate_slot(found, number + select(0u, found.stride, has_second)), n + 1u);
        nearest = with_key(with_key(nearest, first), select(NONE, second, has_second));
        n += 2u;
    }
    return nearest;
}
