// Takes the body of each agent that has boarded a ride off the ground, and puts it down on free ground when the trip is
// over. It runs over the thinkers that `act` has listed.
// Reads: the sorted bodies, the map. Writes: the agent's own body and stage; flags its spot's queue as changed.
// Imports: generated/mind, lib/agent, lib/atomics, lib/common, lib/destination, lib/records, movement/taken
// Imports: perception/sight, spatial/map, spatial/spatial_hash, spatial/stations, stats/diary

/// In metres: the gap that is left to other bodies, which have moved a little since they were sorted.
const ROOM_TO_ALIGHT = 0.1;

fn is_vacant(point: vec2f, copy: u32) -> bool {
    let reach = body_radius() + select(RADIUS, LARGEST_RADIUS, HAS_LARGE_BODIES) + ROOM_TO_ALIGHT;
    let corners = vec4i(sort_cell(point - reach), sort_cell(point + reach));
    let shelf = shelf_of(copy);
    var least_gap = LARGEST;
    for (var row = corners.y; row <= corners.w; row++) {
        let run = row_run(shelf, row, corners.x, corners.z);
        for (var n = 0u; n < min(run.len, 4u * WALK_CANDIDATES); n++) {
            let other = wrapped_slot(shelf, run.first + n);
            least_gap = min(least_gap, distance(bodies[other].position, point) - radius_of(bodies[other].drive & PROFILE));
        }
    }
    return least_gap >= body_radius() + ROOM_TO_ALIGHT;
}

fn alight(me: Agent) {
    moved[me.slot].goal = NO_GOAL;
    leave_queue(me);
    set_stage(me.index, STAGE_DOING);
    set_stand(me.index, ALIGHTED);
    write_diary(me.index, DIARY_LET_OFF, me.mind.action, me.mind.subject);
}

/// Tries one exit of each batch of them, the best batch first. Riders who get off in one tick have different seats, and
/// so try different exits.
fn let_off(me: Agent) {
    let station = station_of(me.mind.subject);
    let batch = max(ride_at(spot_word(me.mind.subject, SPOT_PLACE)).batch, 1u);
    let turn = mix_in(me.mind.subject, clock.tick) % batch;
    for (var n = (me.mind.stand - RIDING + turn) % batch; n < station.exits; n += batch) {
        let point = station_point(station, station.line + station.seats + n);
        if point.x >= 0.0 && !is_built_on(point) && (!COLLIDES || is_vacant(point, me.copy)) {
            moved[me.slot].position = point;
            alight(me);
            return;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn carry_riders(thread: Thread) {
    let n = item_for(thread, WORKGROUP, shortlist(AT_SPOTS));
    if n == NONE {
        return;
    }
    let me = load_thinker(n);
    if !is_riding(me.mind) || me.mind.stand == ALIGHTED {
        return;
    }
    use_profile(me.mind.profile);
    // This is the agent's last think before the trip ends, so the car is empty in time for its next batch.
    let is_over = clock.tick + THINK_TICKS > me.mind.ends;
    if is_taken(moved[me.slot].gait) {
        // The program carries the body.
        if is_over {
            alight(me);
        }
        return;
    }
    if !is_aboard(moved[me.slot].goal) {
        let position = load_spot(me.mind.subject).position;
        moved[me.slot].position = position;
        moved[me.slot].goal = aim_at(me.slot, position) | ABOARD;
        write_diary(me.index, DIARY_BOARDED, me.mind.action, me.mind.subject);
    }
    if is_over {
        let_off(me);
    }
}
