// Walks one agent's route in advance, with nobody in the way: by the fields that its body follows, through the doors that
// it has chosen, and over stairs, jumps and lifts. `moved` is bound to a copy of its body alone.
// Reads: that body, its mind, the map. Writes: the copy, and `route`.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/destination, lib/records, movement/lifts
// Imports: movement/route, movement/take_rides, spatial/map, spatial/sheets

struct TracedRoute {
    count: u32,
    /// 1 if the last point is at the spot or the area that the agent is going to.
    is_whole: u32,
    points: array<vec2f>,
}

@group(0) @binding(25) var<storage, read_write> route: TracedRoute;

/// The spot or the area that the agent is walking to, or NO_GOAL. Its body may have a nearer goal, such as a detour or a
/// place in the queue for a lift.
fn final_goal(mind: Mind) -> u32 {
    if mind.action == NO_ACTION || mind.stage != STAGE_WALKING {
        return NO_GOAL;
    }
    let aim = rules.actions[mind.action].aim;
    return select(select(NO_GOAL, TO_AREA | mind.subject, aim == TARGET_AREA), TO_SPOT | mind.subject, is_at_spot(aim));
}

/// Takes the ghost over a jump, or one stage through a lift, if its route says so.
fn takes_ride(ghost: ptr<function, Body>) -> bool {
    let position = (*ghost).position;
    let cell = map_cell(footing(position));
    let pads = sheet_four(block_at(position).sheet, SHEET_PADS).xy;
    let is_in_pad = tread_of(cell).is_in_pad;
    moved[0] = *ghost;
    for (var n = 0u; n < pads.y; n++) {
        let pad = load_pad(map_word(pads.x + n));
        let share = share_along(pad, position);
        if !pad.is_car && !is_in_pad {
            break;
        }
        let wanted = ride_wanted(0u, select(cell, map_cell(pad.anchor), pad.is_car), pad.is_car);
        if pad.is_car || (wanted != NONE && distance(position, mix(pad.line.xy, pad.line.zw, share)) < 0.75) {
            let further = select(NONE, pad.rides[min(wanted, 2u)], wanted != NONE);
            set_down(Agent(), load_pad(select(further, pad.rides.x, further == NONE)), select(0.5, share, pad.lift == NONE));
            *ghost = moved[0];
            return true;
        }
    }
    return false;
}

/// A step along `way`. It is short near a wall, and slides along it as a body does.
fn stride_from(ghost: Body, way: vec2f) -> vec2f {
    var stride = max(0.5, max(config.size.x, config.size.y) / 2048.0);
    if HAS_WALLS {
        let shortest = min(0.2, config.cell / 2.0);
        stride = clamp(wall_at(ghost.position).distance - RADIUS, shortest, max(config.cell / 2.0, shortest));
    }
    var next = ghost.position + way * select(stride, min(stride, 0.25), (ghost.goal & (GOAL_KIND | DIRECT)) == (TO_POINT | DIRECT));
    if HAS_WALLS {
        let wall = wall_at(next);
        next += unit(wall.slope) * max(RADIUS - wall.distance, 0.0);
    }
    return next;
}

@compute @workgroup_size(1)
fn trace_route() {
    /// A ghost that has got nowhere in this many strides has no route.
    const PATIENCE = 64u;
    var ghost = moved[0];
    let mind = load_mind(index_of(copy_or_first(ghost.copy), ghost.id));
    use_profile(mind.profile);
    var later = select(final_goal(mind), NO_GOAL, same_goal(ghost.goal, final_goal(mind)));
    var before = ghost.position;
    var earlier = vec2f(-1.0);
    var count = 0u;
    while count < arrayLength(&route.points) {
        route.points[count] = ghost.position;
        count++;
        let way = follow_route(&ghost, before);
        before = ghost.position;
        let is_in_region = (ghost.goal & ROUGH) != 0u && region_at(map_cell(footing(before))) == (ghost.goal & GOAL_INDEX);
        if !is_walking(ghost.goal) || is_in_region {
            if later == NO_GOAL {
                break;
            }
            ghost.goal = later;
            ghost.hop = NONE;
            later = NO_GOAL;
        } else if HAS_RIDES && takes_ride(&ghost) {
            before = ghost.position;
        } else {
            let next = stride_from(ghost, way);
            ghost.position = settled(next);
            before += ghost.position - next;
        }
        if count % PATIENCE == 0u {
            if distance(earlier, ghost.position) < config.cell {
                break;
            }
            earlier = ghost.position;
        }
    }
    route.count = count;
    route.is_whole = u32((ghost.goal & ARRIVED) != 0u && (ghost.goal & GOAL_KIND) != TO_POINT);
}
