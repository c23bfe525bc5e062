// Moves every body one tick: round its neighbours, along the walls, and on down its route.
// Reads: bodies, the map. Writes: the body's own slot of `moved`.

@group(0) @binding(16) var<storage, read> bodies: array<Body>;
@group(0) @binding(17) var<storage, read_write> moved: array<Body>;

/// Near a wall, a move is taken in steps this short, so that it cannot cross one.
const LONGEST_STEP = 0.1;
/// A step that would end nearer to a wall than this, and no further than it began, is refused.
const TOO_CLOSE = 0.17;

fn slide(start: vec2f, step: vec2f) -> vec2f {
    if !HAS_WALLS {
        return clamp(start + step, vec2f(RADIUS), config.size - RADIUS);
    }
    var clearance = wall_at(start).distance;
    if clearance >= RADIUS + length(step) {
        return start + step;
    }
    let steps = max(1.0, ceil(length(step) / LONGEST_STEP));
    var position = start;
    for (var n = 0.0; n < steps; n += 1.0) {
        var next = position + step / steps;
        var wall = wall_at(next);
        // Twice, for the two walls of a corner.
        for (var pushes = 0; pushes < 2 && wall.distance < RADIUS - WALL_STEP / 2.0; pushes++) {
            next += unit(wall.slope) * (RADIUS - wall.distance);
            wall = wall_at(next);
        }
        if wall.distance >= TOO_CLOSE || wall.distance > clearance {
            position = next;
            clearance = wall.distance;
        }
    }
    return position;
}

@compute @workgroup_size(WORKGROUP)
fn move_bodies(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= clock.live {
        return;
    }
    var body = bodies[slot];
    let before = walker_of(slot, body);
    let urges = urges_of(before, body.copy);
    var me = respond(before, urges);

    let step = step_of(me, urges);
    body.position = slide(me.position, step);
    // Steering round a neighbour and into a wall can hold a walker there for good.
    if HAS_WALLS && dot(body.position - me.position, me.route) < 0.25 * dot(step, me.route) - 1e-3 {
        me.steer = 0.0;
    }
    body.motion = pack_motion((body.position - me.position) / config.dt, me.detour);
    body.gait = pack2x16snorm(vec2f(me.speed / MAX_SPEED, me.steer / 2.0));
    body.drive = (body.drive & 0xffffu) | pack2x16unorm(vec2f(0.0, me.impatience));
    body.walked += distance(body.position, me.position);
    // Without this, latecomers to a full goal would push for ever.
    if urges.at_crowd && is_walking(body.goal) && (body.goal & EXIT) == 0u && (body.goal & GOAL_KIND) != TO_POINT {
        body.goal |= ARRIVED;
    }
    body.direction = pack2x16snorm(follow_route(&body, me.position));
    moved[slot] = body;
}
