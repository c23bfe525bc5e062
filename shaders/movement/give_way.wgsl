// How a body treats the larger one that has claimed the right of way from it: it steps out of that one's lane, walks
// round it, and never into it.
// Imports: lib/atomics, lib/common, lib/destination, lib/records, movement/move_bodies, spatial/map

/// In metres: the gap within which a large body is noticed, and the room that is left beside its lane.
const WARNING = 3.0;
const BERTH = 0.25;
/// In metres a second.
const SIDESTEP = 1.1;

/// The address of a body's two words. The first is the most urgent claim on it: the urgency, and in the low 24 bits the
/// claimant's slot. The second is a large body's speed limit. Each is 0 if there is none.
fn right_of_way(slot: u32) -> u32 {
    return config.right_of_way_at + 2u * slot;
}

fn radius_in(slot: u32) -> f32 {
    return radius_of(bodies[slot].own.z & PROFILE);
}

/// 1 or -1: the side of a line on which to pass. It is the `preferred` one unless only the other has room, and 0 if
/// neither has. `across` leads from `point` on the line to where the body would pass on side 1.
fn side_with_room(point: vec2f, across: vec2f, preferred: f32) -> f32 {
    let side = select(-1.0, 1.0, preferred >= 0.0);
    if wall_at(point + side * across).distance > 0.5 * RADIUS {
        return side;
    }
    return select(0.0, -side, wall_at(point - side * across).distance > 0.5 * RADIUS);
}

/// The step of a body that wanted to take `step`, beside the large body in slot `large`.
fn step_beside(body: Body, step: vec2f, large: u32) -> vec2f {
    let centre = bitcast<vec2f>(bodies[large].pose.xy);
    let course = vector_in(bodies[large].pose.w);
    let route = vector_in(body.direction);
    let both = body_radius() + radius_in(large);
    let offset = body.position - centre;
    let away = select(unit(offset), vec2f(1.0, 0.0), all(unit(offset) == vec2f()));
    let gap = length(offset) - both;
    let along = dot(offset, course);
    let aside = dot(offset, left(course));
    let keeps_ahead = unpack2x16unorm(body.drive).x * dot(route, course) > 0.9 * unpack2x16unorm(bodies[large].own.z).x;
    var next = step;
    if along > 0.0 && abs(aside) < both + BERTH && gap < 1.0 + 1.2 * (both + BERTH - abs(aside)) && !keeps_ahead {
        // One who is crossing the lane goes on across, if there is time. With no room at either side, it backs away.
        let side = side_with_room(centre + along * course, left(course) * both, aside + gap * dot(route, left(course)));
        next = select(side * left(course), course, side == 0.0) * SIDESTEP * config.dt;
    } else if dot(route, away) < 0.0 && abs(dot(offset, left(route))) < both + 0.5 * BERTH && !(keeps_ahead && along > 0.0) {
        // Head for the tangent, and pass behind a body that is moving across.
        let side = side_with_room(centre, left(route) * (both + 0.5 * BERTH), dot(offset - both * course, left(route)));
        let sine = min((both + BERTH) / max(length(offset), 1e-3), 1.0);
        let tangent = -away * sqrt(1.0 - sine * sine) - side * left(away) * sine;
        let follows = dot(route, course) > 0.7 && body_radius() > RADIUS;
        next = select(tangent * length(step), step, side == 0.0 || follows);
    }
    return next + away * max(0.0, min(-gap, SIDESTEP * config.dt) - dot(next, away));
}

/// The step that a body takes in place of `step`, for the sake of large bodies or because it is one. Touching a large
/// body that has arrived at the same goal counts as arriving.
fn give_way(body: ptr<function, Body>, slot: u32, step: vec2f) -> vec2f {
    if !HAS_LARGE_BODIES || !COLLIDES {
        return step;
    }
    let claim = atomicExchange(&atomics[right_of_way(slot)], 0u);
    let limit = bitcast<f32>(atomicExchange(&atomics[right_of_way(slot) + 1u], 0u)) * config.dt;
    let limited = step * select(1.0, min(1.0, limit / max(length(step), 1e-9)), limit > 0.0);
    if claim == 0u {
        return limited;
    }
    let large = claim & GOAL_INDEX;
    let theirs = bodies[large].errand.x;
    let gap = distance((*body).position, bitcast<vec2f>(bodies[large].pose.xy)) - body_radius() - radius_in(large);
    let can_fill = is_walking((*body).goal) && ((*body).goal & (EXIT | ROUGH)) == 0u
        && ((*body).goal & GOAL_KIND) != TO_POINT;
    if can_fill && same_goal((*body).goal, theirs) && (theirs & ARRIVED) != 0u && gap < 2.0 * BERTH {
        (*body).goal = ((*body).goal & ~BY_DOORS) | ARRIVED;
    }
    return step_beside(*body, limited, large);
}
