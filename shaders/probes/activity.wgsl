// The columns of a table that tell a game what an agent is doing: its facing, state, progress, target and party.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/destination, lib/gaze, lib/records, lib/ties
// Imports: movement/lifts, movement/taken, probes/locate, probes/table, spatial/areas, spatial/map, spatial/sheets
// Imports: spatial/stations

/// In metres a second. A body that is slower is being jostled, and does not turn to face the way that it moves.
const STRIDING = 0.3;

fn has_action(row: Row) -> bool {
    return row.present && row.mind.action != NO_ACTION;
}

/// In radians, from the x axis towards the y axis.
fn facing_of(row: Row) -> f32 {
    let body = moved[slots[row.index]];
    var way = gaze_of(slots[row.index], copy_of(row.index), row.mind);
    if length(row.velocity) > STRIDING && (is_walking(body.goal) || is_taken(body.gait)) {
        way = row.velocity;
    }
    if all(way == vec2f()) && row.mind.mark_x != 0.0 {
        // Its mark is on the last metre that it walked.
        way = unit(-offset_to(vec2f(row.mind.mark_x, row.mind.mark_y), body.position));
    }
    if all(way == vec2f()) {
        return 3.14159265 * (2.0 * uniform_draw(agent_key(copy_of(row.index), body.id)) - 1.0);
    }
    return atan2(way.y, way.x);
}

fn is_in_lift(position: vec2f) -> bool {
    let pads = sheet_four(block_at(position).sheet, SHEET_PADS).xy;
    return pads.y > 0u && load_pad(map_word(pads.x)).is_car;
}

/// Whether an agent's turn has come, and it has yet to reach the spot. It sets off only at its next think.
fn is_called_up(mind: Mind, body: Body) -> bool {
    if !HAS_QUEUES || mind.stage != STAGE_SERVED {
        return false;
    }
    let station = station_of(mind.subject);
    if HAS_SEATS && mind.stand != 0u && mind.stand <= station.seats {
        return distance_between(body.position, station_point(station, station.line + mind.stand - 1u)) > QUEUE_PITCH;
    }
    return mind.stand == 0u && (body.goal & GOAL_KIND) != TO_SPOT;
}

fn state_of(row: Row) -> u32 {
    if !row.present {
        return STATE_ABSENT;
    }
    let body = moved[slots[row.index]];
    if is_riding(row.mind) || (HAS_LIFTS && is_in_lift(body.position)) {
        return STATE_RIDING;
    }
    if row.mind.stage == STAGE_QUEUED || row.mind.lift_ticket != 0u {
        return STATE_QUEUING;
    }
    if has_action(row) && row.mind.stage == STAGE_WALKING {
        return select(STATE_WALKING, STATE_FLEEING, rules.actions[row.mind.action].flight > 0.0);
    }
    // An agent may still be walking up to its seat or to the counter, or after its party.
    if (is_walking(body.goal) && !is_held(row.mind)) || is_called_up(row.mind, body) {
        return STATE_WALKING;
    }
    return select(STATE_IDLE, STATE_USING, has_action(row));
}

/// The share of the action's duration that has passed. Call this only if the agent has an action.
fn progress_of(row: Row) -> f32 {
    let mind = row.mind;
    var ticks = mind.duration;
    if ASKS && mind.stage == STAGE_GUEST {
        ticks = load_mind(index_of(copy_of(row.index), mind.subject)).duration;
    }
    if is_riding(mind) {
        ticks = ride_at(spot_word(mind.subject, SPOT_PLACE)).trip;
    }
    let is_timed = mind.stage != STAGE_WALKING && mind.stage != STAGE_QUEUED;
    let ticks_left = mind.ends - select(0u, min(mind.ends, clock.tick - 1u), is_timed);
    return select(f32(is_timed), saturate(1.0 - f32(ticks_left) / f32(max(ticks, 1u))), ticks > 0u);
}

/// The ids are NONE where the action's target is of another kind.
struct ActionTarget {
    agent: u32,
    place: u32,
    /// Its id within the place.
    spot: u32,
    exists: bool,
    /// In the scenario's coordinates.
    point: vec3f,
}

fn target_of(row: Row) -> ActionTarget {
    var it = ActionTarget(NONE, NONE, NONE, false, vec3f());
    if !has_action(row) || rules.actions[row.mind.action].aim == TARGET_HERE {
        return it;
    }
    let aim = rules.actions[row.mind.action].aim;
    var position = point_in(row.mind.subject);
    if is_with_agent(aim) {
        it.agent = index_of(copy_of(row.index), row.mind.subject);
        position = published_position(it.agent);
    } else if is_at_spot(aim) {
        it.place = spot_word(row.mind.subject, SPOT_PLACE);
        it.spot = row.mind.subject - place_word(it.place, PLACE_FIRST_SPOT);
        position = load_spot(row.mind.subject).position;
    } else if aim == TARGET_AREA {
        it.place = row.mind.subject;
        position = centre_of(it.place);
    }
    it.exists = true;
    it.point = vec3f(in_plan(position) + ORIGIN, height_at(position));
    return it;
}

/// The lowest index in the agent's circle of these slots of ties. `otherwise` if it is in no such circle.
fn party_of(row: Row, labels: u32, otherwise: u32) -> u32 {
    let first = tied_in(row.index, labels).low.x;
    return select(min(index_of(copy_of(row.index), first), row.index), otherwise, first == NONE);
}

fn cell_of_number(number: u32) -> u32 {
    return cell_if(number != NONE, f32(number));
}
