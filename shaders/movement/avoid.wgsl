// Collision avoidance against the eight nearest neighbours: a collision-free speed model (Tordeux et al. 2016) with
// sideways steering, a priority rule, shoving when impatient, alignment with the local flow and a detour round oncoming
// crowds. docs/models.md describes it.
// Imports: lib/common, lib/destination, lib/records, movement/move_bodies, spatial/map, spatial/spatial_hash
// Imports: stats/tallies

/// The search radius. It is at most a row's height, so that three rows of cells hold every neighbour that matters.
const LOOK_AROUND = SORT_HEIGHT;
/// In metres. A neighbour behind matters only within this distance. So does an idle one, for `joins_crowd`.
const CLOSE = 0.6;
const TOUCHING = 2.0 * RADIUS;
/// In metres: a margin on searches, so that rounding loses no neighbour.
const SLACK = 0.01;
/// In seconds: the time gap kept to the walker in front, how fast speed and steer follow their targets, and how long a
/// full detour takes to grow and to fade.
const TIME_GAP = 0.32;
const RESPONSE = 0.2;
const DETOUR_GROWS = 3.0;
const DETOUR_FADES = 4.0;
/// In radians.
const WIDEST_DETOUR = 1.3;
/// The tangent of the widest steering angle.
const MOST_STEER = 1.5;
/// In metres: the range at which walls repel, which is also the range of the wall distance field.
const WALL_FELT = 0.75;
/// In metres a second.
const MOST_PUSH = 1.0;
const SHOVING_SPEED = 0.55;
const STALLED = 0.3;
const TINY = 1e-6;
const UNLIMITED = 1e9;

struct Walker {
    slot: u32,
    id: u32,
    key: u32,
    position: vec2f,
    /// `aim` is `route` turned by the detour, and `heading` is `aim` turned by the steer. All are zero when idle.
    route: vec2f,
    aim: vec2f,
    heading: vec2f,
    speed: f32,
    steer: f32,
    free_speed: f32,
    impatience: f32,
    detour: f32,
    goal: u32,
    stalled: bool,
    /// Personal space, where 1 is the usual.
    space: f32,
}

fn detour_in(motion: u32) -> f32 {
    return f32(motion & 0xffu) * (1.0 / 255.0);
}

/// Guards against the free speed of 0 that a body has before its first action.
fn share_of_free_speed(me: Walker, speed: f32) -> f32 {
    return speed / max(me.free_speed, TINY);
}

fn walker_of(slot: u32, body: Body) -> Walker {
    let route = vector_in(body.direction);
    let gait = unpack2x16snorm(body.gait) * vec2f(MAX_SPEED, 2.0);
    let drive = unpack2x16unorm(body.drive) * vec2f(MAX_SPEED, 1.0);
    let progress = dot(vector_in(body.motion) * MAX_SPEED, route);
    let angle = WIDEST_DETOUR * detour_in(body.motion);
    let aim = route * cos(angle) - left(route) * sin(angle);
    let heading = unit(aim + gait.y * left(aim));
    return Walker(
        slot, body.id, agent_key(body.copy, body.id), body.position, route, aim, heading,
        gait.x, gait.y, drive.x, drive.y, detour_in(body.motion), body.goal, progress < STALLED,
        1.0 + f32(bitcast<i32>((body.drive & PERSONAL_SPACE) << 12u) >> 28u) * (1.0 / 14.0),
    );
}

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

/// The accumulated influence of the neighbours.
struct Urges {
    push: vec2f,
    turn: f32,
    oncoming: f32,
    counterflow: f32,
    detour_ahead: f32,
    /// Sums weighted by nearness: of the neighbours ahead, and of the velocities of those going the same way.
    crowding: f32,
    flow: vec2f,
    /// Speed limits: behind a walker going the same way, facing an oncoming one, and from the gap to any body.
    behind_leader: f32,
    facing_oncomer: f32,
    through_gap: f32,
    /// Slots, or NONE: a neighbour at exactly the same point, and a close idle neighbour that may have the same goal.
    /// Both are rare, and are handled after the loop to keep it free of branches.
    on_top: u32,
    in_the_way: u32,
}

/// A direction that separates two bodies at the same point. The other body gets the opposite direction.
fn parting(me: Walker, copy: u32, other: u32) -> vec2f {
    let angle = 6.2831853 * uniform_draw(mix_in(mix_in(seed_of(copy), min(me.id, other)), max(me.id, other)));
    return vec2f(cos(angle), sin(angle)) * select(-1.0, 1.0, me.id < other);
}

fn heed(me: Walker, slot: u32, so_far: Urges) -> Urges {
    var urges = so_far;
    let pose = bodies[slot].pose;
    let offset = bitcast<vec2f>(pose.xy) - me.position;
    let their_motion = pose.z;
    let their_velocity = vector_in(their_motion) * MAX_SPEED;
    let their_route = vector_in(pose.w);
    let alike = dot(me.route, their_route);
    let idle = pose.w < 0x100u;
    let gap = length(offset);
    let toward = offset * (1.0 / max(gap, TINY));
    urges.on_top = select(urges.on_top, slot, gap < TINY);
    // The tag is only the goal's lowest byte, so different goals sometimes match.
    let rival = ((pose.w ^ me.goal) & 0xffu) == 0u;
    urges.in_the_way = select(urges.in_the_way, slot, rival & idle & me.stalled & (gap < CLOSE));
    urges.push -= 2.5 * max(0.0, TOUCHING - gap) * toward;
    let closing = dot(toward, me.heading);
    let gap_speed = max(0.0, gap - 0.3) / (RESPONSE * max(closing, 0.01));
    urges.through_gap = min(urges.through_gap, select(UNLIMITED, gap_speed, closing > 0.01));

    let ahead = max(0.0, dot(toward, me.aim));
    let nearness = select(0.0, 1.0 - gap / 2.0, ahead > 0.0);
    let opposed = select(saturate(-2.0 * alike), 1.0, idle);
    urges.turn -= 1.6 * exp(min(0.0, TOUCHING - gap) / (0.25 * me.space)) * dot(toward, left(me.aim)) * ahead;

    let weight = 1.0 - gap * (1.0 / LOOK_AROUND);
    urges.crowding += weight * ahead;
    urges.flow += their_velocity * select(0.0, weight, alike > 0.7);

    // Step aside from the predicted point of collision.
    let approach = me.free_speed * me.aim - their_velocity;
    let approach_speed = length(approach);
    let course = approach * (1.0 / max(approach_speed, TINY));
    let miss = dot(offset, left(course));
    let urgency = nearness * max(0.0, 1.0 - abs(miss) / (0.65 * me.space)) * min(1.0, share_of_free_speed(me, approach_speed));
    let side = select(-1.0, 1.0, miss >= 0.0);
    urges.turn -= select(0.0, urgency * dot(course, me.aim) * side, dot(approach, offset) > 0.0);

    // Everyone passes oncomers on the same side.
    let oncoming = select(opposed * nearness, 0.0, idle);
    urges.turn -= 0.45 * oncoming * ahead;
    urges.oncoming += oncoming;
    // Walkers that approach the same goal from opposite sides are not counterflow: they need not pass each other.
    urges.counterflow += select(oncoming, 0.0, rival);

    let in_lane = (ahead > 0.0) & (closing > 0.0) & (abs(dot(offset, left(me.heading))) < 0.37);
    let lane_speed = select(UNLIMITED, max(0.0, gap - 0.5) / (TIME_GAP * me.space), in_lane);
    // When two walkers converge, only the one behind yields.
    let follows = (opposed <= 0.5) & (dot(toward, me.route + their_route) > 0.0);
    urges.facing_oncomer = min(urges.facing_oncomer, select(UNLIMITED, lane_speed, opposed > 0.5));
    urges.behind_leader = min(urges.behind_leader, select(UNLIMITED, lane_speed, follows));
    let leads = (opposed <= 0.5) & (dot(toward, me.route) > 0.3);
    urges.detour_ahead = max(urges.detour_ahead, select(0.0, detour_in(their_motion), leads));
    return urges;
}

fn urges_of(me: Walker, copy: u32) -> Urges {
    var urges = Urges(vec2f(), 0.0, 0.0, 0.0, 0.0, 0.0, vec2f(), UNLIMITED, UNLIMITED, UNLIMITED, NONE, NONE);
    if !COLLIDES {
        return urges;
    }
    let found = candidates_around(me, copy);
    for (var nearest = nearest_eight(me, found); nearest.low.x != NONE; nearest = without_first(nearest)) {
        let number = (nearest.low.x & (WALK_CANDIDATES - 1u)) * found.stride + found.phase;
        urges = heed(me, candidate_slot(found, number), urges);
    }
    if urges.on_top != NONE {
        urges.push -= MOST_PUSH * parting(me, copy, bodies[urges.on_top].own.x);
    }
    return urges;
}

/// Whether the walker is blocked by a neighbour that has already arrived at the same goal.
fn joins_crowd(me: Walker, urges: Urges) -> bool {
    if urges.in_the_way == NONE {
        return false;
    }
    let theirs = bodies[urges.in_the_way].errand.x;
    return same_goal(me.goal, theirs) && (theirs & ARRIVED) != 0u;
}

/// Steering alone cannot separate two dense opposing streams, so they deadlock. A walker that oncomers have nearly
/// stopped therefore turns its whole route to the passing side, and those behind copy most of that turn. A more
/// sensitive trigger would break an even two-way flow into fronts.
fn detour_of(me: Walker, urges: Urges) -> f32 {
    let held_up = saturate(1.0 - share_of_free_speed(me, 4.0 * me.speed));
    let wanted = max(saturate(urges.counterflow) * held_up, 0.9 * urges.detour_ahead);
    return me.detour + clamp(wanted - me.detour, -config.dt / DETOUR_FADES, config.dt / DETOUR_GROWS);
}

/// Alignment. Shortest routes all graze the same corner, which would squeeze a crowd as a narrow door does. Walking
/// parallel to its neighbours keeps a walker clear of the corner, so the crowd turns across its whole width.
fn with_the_flow(me: Walker, urges: Urges) -> f32 {
    return 1.1 * dot(urges.flow, left(me.aim)) / (max(dot(urges.flow, me.aim), 0.0) + 0.08);
}

/// There are no neighbours on a wall's side, so without this a crowd would press its outer row flat against it.
fn off_the_wall(me: Walker, urges: Urges, wall: Wall) -> f32 {
    var away = saturate(1.0 - me.position / WALL_FELT) - saturate(1.0 - (config.size - me.position) / WALL_FELT);
    if HAS_WALLS {
        away = unit(wall.slope) * saturate(1.0 - wall.distance / WALL_FELT);
    }
    return clamp(1.35 * urges.crowding - 0.4, 0.0, 1.5) * dot(away, left(me.aim));
}

/// The walker with its new speed, steer, impatience and detour.
fn respond(me: Walker, urges: Urges, wall: Wall) -> Walker {
    let follow = min(1.0, config.dt / RESPONSE);
    let allowed = max(min(urges.facing_oncomer, urges.through_gap), SHOVING_SPEED * me.impatience);
    let wanted = min(min(me.free_speed, urges.behind_leader), allowed);
    let urge = urges.turn + with_the_flow(me, urges) + off_the_wall(me, urges, wall);
    // No overtaking into oncomers.
    let turn = urge * select(1.0, 1.0 - min(1.0, 3.0 * urges.oncoming), urge > 0.0);
    let fidget = me.impatience * (uniform_draw(stream_key(me.key, STREAM_FIDGET, u32(now()))) - 0.5);
    let blocked = (urges.facing_oncomer < STALLED) | ((urges.through_gap < 0.05) & (urges.behind_leader > STALLED));
    let walks = f32(any(me.route != vec2f()));
    var next = me;
    next.speed = walks * min(wanted, mix(me.speed, wanted, follow));
    next.steer = walks * mix(me.steer, clamp(turn + fidget, -MOST_STEER, MOST_STEER), follow);
    next.impatience = walks * saturate(me.impatience + config.dt * select(-0.5, 1.0, blocked));
    next.detour = walks * detour_of(next, urges);
    return next;
}

fn step_of(me: Walker, urges: Urges) -> vec2f {
    return (me.speed * me.heading + urges.push * (MOST_PUSH / max(length(urges.push), MOST_PUSH))) * config.dt;
}
