// Spawns the agents whose arrival time has come, at most one agent or party per lane (see `src/setup/entries.rs`). A
// party that finds no free cluster of points waits, and holds up the rest of its lane.
// Reads: the bodies as the last tick left them. Writes: new slots of `moved`, the newcomers' minds, the lane's cursor;
// adds to the number of agents that a formula has made due.
// Imports: generated/arrival_rate, generated/mind, generated/rules, lib/agent, lib/atomics, lib/common, lib/records
// Imports: lib/destination, lib/subject, spatial/map, spatial/spatial_hash, stats/tallies

const TRIES = 4u;
/// In metres: about how far a running body has moved since the last sort.
const SORT_LAG = 0.5;

fn is_free(point: vec2f, copy: u32) -> bool {
    let shelf = shelf_of(copy);
    let reach = body_radius() + select(RADIUS, LARGEST_RADIUS, HAS_LARGE_BODIES) + SORT_LAG;
    let first = sort_cell(point - reach);
    let last = sort_cell(point + reach);
    var free = true;
    for (var row = first.y; row <= last.y; row++) {
        let run = row_run(shelf, row, first.x, last.x);
        for (var n = 0u; n < min(run.len, select(1u, 16u, HAS_LARGE_BODIES) * WALK_CANDIDATES) && free; n++) {
            let slot = wrapped_slot(shelf, run.first + n);
            let touching = body_radius() + radius_of(moved[slot].drive & PROFILE);
            free = distance(moved[slot].position, point) >= touching || (moved[slot].goal & GONE) != 0u || is_aboard(moved[slot].goal);
        }
    }
    return free;
}

fn enter(copy: u32, id: u32, position: vec2f, profile: u32) {
    let index = index_of(copy, id);
    var body = Body();
    body.position = position;
    body.id = id;
    body.drive = profile;
    body.copy = copy;
    // Slots are handed out in no fixed order. The sort makes the order deterministic again.
    moved[clock.carried + atomicAdd(&atomics[config.entered_at], 1u) - clock.entered] = body;
    set_stage(index, STAGE_DOING);
    set_arrives(index, clock.tick - 1u);
    if HAS_WAYPOINTS {
        set_found_at(index, clock.tick - 1u);
    }
    if HAS_PARTNERS {
        publish(index, position, NO_PARTNER, 0u);
    }
}

/// Adds this tick's share of a rate to its sum. The sum that lanes read changes only at the end of the tick.
fn add_due(copy: u32, formula: u32) {
    let world = nobody_in(copy, 0u);
    let rate = arrival_rate(formula, world, somewhere(0u, 0.0), stream_key(world.key, STREAM_OUTCOME, clock.tick));
    if rate.fault {
        add_to_tally(fault_counter(rules.arrival_rate_faults + formula), index_of(copy, 0u), NONE);
    }
    let more = clamp(rate.value, 0.0, MOST_ARRIVALS) * ARRIVALS_GROWTH * config.dt;
    add_to_world(copy, FIRST_ARRIVALS_DUE + formula, in_grains(more, 1.0 / FIXED_SCALE, clock.tick));
}

/// Where the nth member of a party appears: at its point of a cluster or, if `cluster` is NONE, at its own spot.
fn point_for(index: u32, n: u32, cluster: u32) -> vec2f {
    if cluster != NONE {
        return vec2f(map_real(cluster + 2u * n), map_real(cluster + 2u * n + 1u));
    }
    // Members who share a spot must not be at the very same point. Half a radius cannot take them through a wall.
    let aside = select(0.0, 0.5 * RADIUS, n > 0u) * vec2f(cos(2.4 * f32(n)), sin(2.4 * f32(n)));
    return open_ground_near(vec2f(get_mark_x(index + n), get_mark_y(index + n)) + aside);
}

fn has_room(copy: u32, id: u32, size: u32, cluster: u32) -> bool {
    var fits = true;
    for (var n = 0u; n < size && fits; n++) {
        let point = point_for(index_of(copy, id), n, cluster);
        fits = (!COLLIDES || cluster == NONE || is_free(point, copy)) && !is_built_on(point);
    }
    return fits;
}

@compute @workgroup_size(WORKGROUP)
fn arrive(thread: Thread) {
    let copy = thread_index(thread) / config.lanes.y;
    let lane = thread_index(thread) % config.lanes.y;
    if copy >= config.copies {
        return;
    }
    // `ids` is (first id, end, step, `Lane::kind`). `points` is (address of the first cluster, count, step, the first
    // id of the group).
    let ids = map_four(config.lanes.x + 8u * lane);
    let points = map_four(config.lanes.x + 8u * lane + 4u);
    let formula = (ids.w >> 8u) - 1u;
    let has_formula = ARRIVES_BY_FORMULA && formula != NONE;
    // The group's first lane keeps the sum, from the tick at which its first agent may enter.
    if has_formula && ids.x == points.w && get_arrives(index_of(copy, ids.x)) < clock.tick {
        add_due(copy, formula);
    }
    let cursor = world_record(copy) + config.cursors_at + lane;
    let id = ids.x + atomic_word(cursor) * ids.z;
    if id >= ids.y || get_arrives(index_of(copy, id)) >= clock.tick
        || (has_formula && world_value(copy, FIRST_ARRIVALS_DUE + formula) <= f32(id - points.w)) {
        return;
    }
    let size = min(ids.w & 0xffu, ids.y - id);
    let profile = get_profile(index_of(copy, id));
    use_profile(profile);
    let first = stream_key(agent_key(copy, id), STREAM_ENTRY, clock.tick) >> 1u;
    let choices = max(points.y, 1u);
    var cluster = NONE;
    var found = false;
    for (var n = 0u; n < min(TRIES, choices) && !found; n++) {
        cluster = select(points.x + (first + n) % choices * points.z, NONE, points.y == 0u);
        found = has_room(copy, id, size, cluster);
    }
    if found {
        for (var n = 0u; n < size; n++) {
            enter(copy, id + n, point_for(index_of(copy, id), n, cluster), profile);
        }
        atomicAdd(&atomics[cursor], 1u);
    }
}
