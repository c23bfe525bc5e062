// Spawns the agents whose arrival time has come, at most one per lane (see `src/setup/entries.rs`). An agent that finds
// no free point waits, and holds up the rest of its lane.
// Reads: the bodies as the last tick left them. Writes: new slots of `moved`, the newcomers' minds, the lane's cursor.
// Imports: generated/mind, lib/agent, lib/atomics, lib/common, lib/records, spatial/map, spatial/spatial_hash

const TRIES = 4u;
/// In metres: about how far a running body has moved since the last sort.
const STALE = 0.5;

fn is_free(point: vec2f, copy: u32) -> bool {
    let shelf = shelf_of(copy);
    let reach = body_radius() + select(RADIUS, LARGEST_RADIUS, HAS_LARGE_BODIES) + STALE;
    let first = sort_cell(point - reach);
    let last = sort_cell(point + reach);
    var free = true;
    for (var row = first.y; row <= last.y; row++) {
        let run = row_run(shelf, row, first.x, last.x);
        for (var n = 0u; n < min(run.len, select(1u, 16u, HAS_LARGE_BODIES) * WALK_CANDIDATES) && free; n++) {
            let slot = wrapped_slot(shelf, run.first + n);
            let touching = body_radius() + radius_of(moved[slot].drive & PROFILE);
            free = distance(moved[slot].position, point) >= touching || (moved[slot].goal & GONE) != 0u;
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

@compute @workgroup_size(WORKGROUP)
fn arrive(thread: Thread) {
    let copy = thread_index(thread) / config.lanes.y;
    let lane = thread_index(thread) % config.lanes.y;
    if copy >= config.copies {
        return;
    }
    // `ids` is (first id, end, step). `points` is (address of the first point, count, step).
    let ids = map_four(config.lanes.x + 8u * lane);
    let points = map_four(config.lanes.x + 8u * lane + 4u);
    let cursor = world_record(copy) + config.cursors_at + lane;
    let id = ids.x + atomic_word(cursor) * ids.z;
    if id >= ids.y || get_arrives(index_of(copy, id)) >= clock.tick {
        return;
    }
    let mind = load_mind(index_of(copy, id));
    use_profile(mind.profile);
    var position = vec2f(mind.mark_x, mind.mark_y);
    var found = points.y == 0u;
    if found {
        position = open_ground_near(position);
    }
    let first = stream_key(agent_key(copy, id), STREAM_ENTRY, clock.tick) >> 1u;
    for (var n = 0u; n < min(TRIES, points.y) && !found; n++) {
        let at = points.x + (first + n) % points.y * points.z;
        position = vec2f(map_real(at), map_real(at + 1u));
        found = (!COLLIDES || is_free(position, copy)) && !is_built_on(position);
    }
    if found && !is_built_on(position) {
        enter(copy, id, position, mind.profile);
        atomicAdd(&atomics[cursor], 1u);
    }
}
