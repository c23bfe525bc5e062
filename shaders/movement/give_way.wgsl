// How a body treats the larger one that has claimed the right of way from it: it steps out of that one's lane, walks
// round it, and never into it.
// Imports: lib/atomics, lib/common, lib/destination, lib/records, movement/move_bodies, spatial/map, spatial/sheets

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

/// What large bodies ask of a body in one tick.
struct Yield {
    /// The slot of the one that has the right of way, or NONE.
    to: u32,
    /// The direction to walk in, which leads round that one.
    route: vec2f,
    /// The direction out of its lane, or zero if the body is not in it.
    sidestep: vec2f,
    /// For a large body, the longest step that it may take. 0 if there is no limit.
    limit: f32,
}

/// Takes the claims on a body. Call this before the body heeds its neighbours, so that it avoids them on its new route.
fn yield_of(body: Body, slot: u32) -> Yield {
    let route = vector_in(body.direction);
    if !HAS_LARGE_BODIES || !COLLIDES {
        return Yield(NONE, route, vec2f(), 0.0);
    }
    let claim = atomicExchange(&atomics[right_of_way(slot)], 0u);
    let limit = bitcast<f32>(atomicExchange(&atomics[right_of_way(slot) + 1u], 0u)) * config.dt;
    let large = claim & GOAL_INDEX;
    var asked = Yield(select(large, NONE, claim == 0u), route, vec2f(), limit);
    if claim == 0u {
        return asked;
    }
    let centre = beside(body.position, bitcast<vec2f>(bodies[large].pose.xy));
    let course = vector_in(bodies[large].pose.w);
    let both = body_radius() + radius_in(large);
    let offset = body.position - centre;
    let away = away_along(offset);
    let gap = length(offset) - both;
    let along = dot(offset, course);
    let aside = dot(offset, left(course));
    let keeps_ahead = unpack2x16unorm(body.drive).x * dot(route, course) > 0.9 * unpack2x16unorm(bodies[large].own.z).x;
    if along > 0.0 && abs(aside) < both + BERTH && gap < 1.0 + 1.2 * (both + BERTH - abs(aside)) && !keeps_ahead {
        // One who is crossing the lane goes on across, if there is time. With no room at either side, it backs away.
        let side = side_with_room(centre + along * course, left(course) * both, aside + gap * dot(route, left(course)));
        asked.sidestep = select(side * left(course), course, side == 0.0);
    } else if dot(route, away) < 0.0 && abs(dot(offset, left(route))) < both + 0.5 * BERTH && !(keeps_ahead && along > 0.0) {
        // Head for the tangent, and pass behind a body that is moving across.
        let side = side_with_room(centre, left(route) * (both + 0.5 * BERTH), dot(offset - both * course, left(route)));
        let sine = min((both + BERTH) / max(length(offset), 1e-3), 1.0);
        let tangent = -away * sqrt(1.0 - sine * sine) - side * left(away) * sine;
        let follows = dot(route, course) > 0.7 && body_radius() > RADIUS;
        asked.route = select(tangent, route, side == 0.0 || follows);
    }
    return asked;
}

fn away_along(offset: vec2f) -> vec2f {
    return select(unit(offset), vec2f(1.0, 0.0), all(unit(offset) == vec2f()));
}

/// The step that a body takes in place of `step`, for the sake of large bodies or because it is one. `push` is the part
/// of `step` that neighbours cause. Touching a large body that has arrived at the same goal counts as arriving.
fn give_way(body: ptr<function, Body>, asked: Yield, step: vec2f, push: vec2f) -> vec2f {
    if !HAS_LARGE_BODIES || !COLLIDES {
        return step;
    }
    let limited = step * select(1.0, min(1.0, asked.limit / max(length(step), 1e-9)), asked.limit > 0.0);
    let large = asked.to;
    if large == NONE {
        return limited;
    }
    let theirs = bodies[large].errand.x;
    let offset = (*body).position - beside((*body).position, bitcast<vec2f>(bodies[large].pose.xy));
    let gap = length(offset) - body_radius() - radius_in(large);
    let can_fill = is_walking((*body).goal) && ((*body).goal & (EXIT | ROUGH)) == 0u
        && ((*body).goal & GOAL_KIND) != TO_POINT;
    if can_fill && same_goal((*body).goal, theirs) && (theirs & ARRIVED) != 0u && gap < 2.0 * BERTH {
        (*body).goal = ((*body).goal & ~BY_DOORS) | ARRIVED;
    }
    let next = select(limited, asked.sidestep * SIDESTEP * config.dt + 2.0 * push, any(asked.sidestep != vec2f()));
    let away = away_along(offset);
    return next + away * max(0.0, min(-gap, SIDESTEP * config.dt) - dot(next, away));
}
