// Moves every body one tick: round its neighbours, along the walls, over any seam, and on down its route.
// Reads: bodies, the map, the doors. Writes: the body's own slot of `moved`; adds to the counts of lines.
// Imports: lib/common, lib/destination, lib/records, movement/avoid, movement/give_way, movement/route, movement/slopes
// Imports: movement/taken, movement/terrain, spatial/areas, spatial/doors, spatial/map, spatial/seams, spatial/sheets

@group(0) @binding(16) var<storage, read> bodies: array<BodyWords>;
@group(0) @binding(17) var<storage, read_write> moved: array<BodyWords>;

/// Near a wall, a move is split into steps of at most this length, so that it cannot tunnel through.
const LONGEST_STEP = 0.1;
/// A step is refused if it ends nearer to a wall than this, unless it gains clearance.
const TOO_CLOSE = 0.17;

fn load_body(slot: u32) -> Body {
    let pose = bodies[slot].pose;
    let own = bodies[slot].own;
    var errand = vec4u();
    if WHOLE_ERRAND {
        errand = bodies[slot].errand;
        errand.w = copy_or_first(errand.w);
    } else {
        errand.x = bodies[slot].errand.x;
    }
    return Body(
        bitcast<vec2f>(pose.xy), pose.z, pose.w,
        own.x, own.y, own.z, bitcast<f32>(own.w),
        errand.x, errand.y, errand.z, errand.w,
    );
}

fn store_body(slot: u32, body: Body) {
    moved[slot].pose = vec4u(bitcast<vec2u>(body.position), body.motion, body.direction);
    moved[slot].own = vec4u(body.id, body.gait, body.drive, bitcast<u32>(body.walked));
    if WHOLE_ERRAND {
        moved[slot].errand = vec4u(body.goal, body.hop, body.hop_rank, body.copy);
    } else {
        moved[slot].errand.x = body.goal;
    }
}

/// Moves by `step`, sliding along walls. `from_wall` is the distance from `start` to the nearest wall.
fn slide(start: vec2f, step: vec2f, from_wall: f32) -> vec2f {
    if !HAS_WALLS {
        return clamp(start + step, vec2f(RADIUS), config.size - RADIUS);
    }
    var clearance = from_wall;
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
    var body = load_body(slot);
    if is_aboard(body.goal) {
        // The sort has moved a rider off the map, where nobody meets it.
        let position = bitcast<vec2f>(vec2u(body.hop, body.hop_rank));
        store_body(slot, Body(position, 0u, 0u, body.id, 0u, body.drive, body.walked, body.goal, body.hop, body.hop_rank, body.copy));
        return;
    }
    use_profile(body.drive & PROFILE);
    let asked = yield_of(body, slot);
    if asked.to != NONE {
        body.direction = pack_vector(asked.route, body.direction);
    }
    let seams = seams_near(body.position);
    var going = Going();
    if HAS_FLOORS && seams.is_uneven {
        going = going_at(body.position, vector_in(body.direction), unpack2x16unorm(body.drive).x * MAX_SPEED);
        if any(going.belt != vec2f()) {
            body.direction = pack_vector(going.belt, body.direction);
        }
    }
    var before = walker_of(slot, body);
    if HAS_FLOORS && seams.is_uneven {
        before.free_speed = going.free_speed;
        before.pace = going.pace;
    }
    if HAS_ZONES {
        before.free_speed = min(before.free_speed * pace_at(body.position), MAX_SPEED);
    }
    let urges = urges_of(before, seams, body.copy);
    var wall = Wall();
    if HAS_WALLS {
        wall = wall_at(body.position);
    }
    var me = respond(before, urges, wall);

    let step = give_way(&body, asked, step_of(me, urges), push_of(urges) * config.dt);
    let allowed = with_the_way(me.position, short_of_doors(me.position, step, body.copy));
    body.position = slide(me.position, allowed, wall.distance);
    // Sliding along a wall may have pushed the body into a shut door.
    if HAS_DOORS && is_barred(body.position, door_at(me.position), body.copy) {
        body.position = me.position;
    }
    let is_moved_for_it = is_taken(body.gait);
    if is_moved_for_it {
        // The program has made this tick's step already.
        body.position = me.position;
        me.position -= taken_velocity(body.gait) * (MAX_SPEED * config.dt);
        me.impatience = 0.0;
        me.detour = 0.0;
    }
    if COUNTS_CROSSINGS {
        count_crossings(me.position, body.position, body.copy);
    }
    // Steering round a neighbour and into a wall could pin a walker there for good, so reset the steer.
    if HAS_WALLS && dot(body.position - me.position, me.route) < 0.25 * dot(step, me.route) - 1e-3 {
        me.steer = 0.0;
    }
    body.motion = pack_vector((body.position - me.position) / (config.dt * MAX_SPEED), pack4x8snorm(vec4f(me.detour)));
    body.gait = select(pack2x16snorm(vec2f(me.speed / MAX_SPEED, me.steer / 2.0)), TAKEN, is_moved_for_it);
    body.drive = (body.drive & (PERSONAL_SPACE | 0xffffu)) | (pack2x16unorm(vec2f(0.0, me.impatience)) & ~PERSONAL_SPACE);
    body.walked = after_step(body.walked, distance(body.position, me.position), clock.tick);
    // Touching the crowd at a full goal counts as arriving. Otherwise latecomers would push for ever.
    let can_fill = (body.goal & (EXIT | ROUGH)) == 0u && (body.goal & GOAL_KIND) != TO_POINT;
    if joins_crowd(me, urges) && is_walking(body.goal) && can_fill {
        body.goal = (body.goal & ~BY_DOORS) | ARRIVED;
    }
    var start = me.position;
    if HAS_FLOORS && seams.met > 0u {
        // Beside a thin wall, a body's cell may be that of the ground beyond it.
        let owned = settled(body.position);
        if any(owned != body.position) && wall_at(owned).distance > 0.5 * RADIUS {
            start += owned - body.position;
            body.position = owned;
        }
    }
    let route = follow_route(&body, start);
    // Others should expect a body that is moved for it to go on as it is going, wherever its route leads.
    body.direction = pack_vector(select(route, unit(vector_in(body.motion)), is_moved_for_it), me.tag);
    store_body(slot, body);
}
