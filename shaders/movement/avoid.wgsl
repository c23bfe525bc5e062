// Collision avoidance against the eight nearest neighbours: a collision-free speed model (Tordeux et al. 2016) with
// sideways steering, a priority rule, shoving when impatient and alignment with the local flow. docs/models.md
// describes it.
// Imports: lib/common, lib/destination, lib/records, movement/detour, movement/move_bodies, movement/nearest
// Imports: spatial/map, spatial/seams

/// In seconds: the time gap kept to the walker in front, and how fast the steer and the speed follow their targets.
const TIME_GAP = 0.27;
const STEER_RESPONSE = 0.2;
const SPEED_RESPONSE = 0.1;
/// The tangent of the widest steering angle.
const MOST_STEER = 1.9;
/// In metres: the range at which walls repel, which is also the range of the wall distance field.
const WALL_FELT = 0.75;
/// In metres a second.
const MOST_PUSH = 1.0;
const SHOVING_SPEED = 0.7;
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
    /// Its low byte is the tag in `Body.direction`.
    tag: u32,
    stalled: bool,
    /// Personal space, where 1 is the usual.
    space: f32,
    /// See `Going`.
    pace: f32,
}

/// Guards against the free speed of 0 that a body has before its first action.
fn share_of_free_speed(me: Walker, speed: f32) -> f32 {
    return speed / max(me.free_speed, TINY);
}

fn walker_of(slot: u32, body: Body) -> Walker {
    let route = vector_in(body.direction);
    // A fork may have ended a program's control of a body that it had taken over, whose speed then reads as negative.
    let gait = max(unpack2x16snorm(body.gait), vec2f(0.0, -1.0)) * vec2f(MAX_SPEED, 2.0);
    let drive = unpack2x16unorm(body.drive) * vec2f(MAX_SPEED, 1.0);
    let progress = dot(vector_in(body.motion) * MAX_SPEED, route);
    let angle = WIDEST_DETOUR * detour_in(body.motion);
    let aim = route * cos(angle) - left(route) * sin(angle);
    let heading = unit(aim + gait.y * left(aim));
    let tag = select(body.goal, body.direction, HEEDS_CROWDS && (body.goal & ROUGH) != 0u);
    return Walker(
        slot, body.id, agent_key(body.copy, body.id), body.position, route, aim, heading,
        gait.x, gait.y, drive.x, drive.y, detour_in(body.motion), body.goal, tag, progress < STALLED,
        1.0 + f32(bitcast<i32>((body.drive & PERSONAL_SPACE) << 12u) >> 28u) * (1.0 / 14.0), 1.0,
    );
}

/// The accumulated influence of the neighbours.
struct Urges {
    push: vec2f,
    turn: f32,
    oncoming: f32,
    /// The widest detours that neighbours call for, to the passing side (x) and to the other side (y, negative).
    detours: vec2f,
    /// Sums weighted by nearness: of the neighbours ahead, and of the velocities of those going the same way
    /// that are closing in from the side.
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
    let rival = ((pose.w ^ me.tag) & 0xffu) == 0u;
    urges.in_the_way = select(urges.in_the_way, slot, rival & idle & me.stalled & (gap < CLOSE));
    urges.push -= 3.2 * max(0.0, TOUCHING - gap) * toward;
    let closing = dot(toward, me.heading);
    let gap_speed = max(0.0, gap - 0.32) / (0.13 * max(closing, 0.01));
    urges.through_gap = min(urges.through_gap, select(UNLIMITED, gap_speed, closing > 0.01));

    let ahead = max(0.0, dot(toward, me.aim));
    let nearness = select(0.0, 1.0 - gap / 2.0, ahead > 0.0);
    // Walkers that approach the same goal from opposite sides need not pass each other, so one follows the other.
    let against = select(-alike, 0.0, rival);
    let opposed = select(saturate(2.0 * against), 1.0, idle);
    let aside = dot(toward, left(me.aim));
    urges.turn -= 1.9 * exp(min(0.0, TOUCHING - gap) / (0.35 * me.space)) * aside * ahead;

    let weight = 1.0 - gap * (1.0 / LOOK_AROUND);
    urges.crowding += weight * ahead;
    let closes_in = dot(their_velocity, left(me.aim)) * aside < 0.0;
    urges.flow += their_velocity * select(0.0, weight, (alike > 0.2) & closes_in);

    // Step aside from the predicted point of collision. A walker takes half of that step, and one who stands takes none.
    let approach = me.free_speed * me.aim - their_velocity;
    let approach_speed = length(approach);
    let course = approach * (1.0 / max(approach_speed, TINY));
    let miss = dot(offset, left(course));
    let urgency = nearness * max(0.0, 1.0 - abs(miss) / (0.65 * me.space)) * min(1.0, share_of_free_speed(me, approach_speed));
    let side = select(-1.0, 1.0, miss >= 0.0);
    urges.turn -= select(0.0, select(0.5, 1.0, idle) * urgency * dot(course, me.aim) * side, dot(approach, offset) > 0.0);

    // Everyone passes oncomers on the same side. One that is already well to that side does not count.
    let in_the_path = saturate(4.0 * (0.55 - dot(offset, left(me.route))));
    let oncoming = saturate(2.0 * against) * nearness * in_the_path;
    urges.turn -= 0.75 * oncoming * ahead;
    urges.oncoming += oncoming;

    let in_lane = (ahead > 0.0) & (closing > 0.0) & (abs(dot(offset, left(me.heading))) < 0.37 * max(me.space, 1.0));
    // A walker sets off as soon as the one in front does, and does not wait for the gap to open.
    let drawing_away = max(0.0, dot(their_velocity, me.heading) - me.speed);
    let spaced = (gap - 0.5) * select(1.0, sqrt(me.pace), HAS_FLOORS) / (TIME_GAP * me.space) + 0.6 * drawing_away;
    let lane_speed = select(UNLIMITED, max(0.0, spaced), in_lane);
    // When two walkers converge, only the one behind yields.
    let follows = (opposed <= 0.5) & (dot(toward, me.route + their_route) > 0.0);
    urges.facing_oncomer = min(urges.facing_oncomer, select(UNLIMITED, lane_speed, opposed > 0.5));
    urges.behind_leader = min(urges.behind_leader, select(UNLIMITED, lane_speed, follows));

    if HAS_QUEUES {
        let keeps_file = ((me.goal & (GOAL_KIND | IN_FILE)) == (TO_POINT | IN_FILE)) & in_lane & (alike > 0.9) & (gap > CLOSE);
        urges.turn = select(urges.turn, so_far.turn, keeps_file);
    }

    let leads = (alike > 0.7) & (dot(toward, me.route) > -0.3);
    let their_detour = detour_in(their_motion);
    let asked = select(0.0, room_asked(their_detour, their_velocity), against > 0.25);
    let detour = select(asked, their_detour, leads);
    urges.detours = vec2f(max(urges.detours.x, detour), min(urges.detours.y, detour));
    return urges;
}

/// Heeds the nearest eight on one sheet.
fn heed_all(viewer: Walker, vantage: Vantage, copy: u32, so_far: Urges) -> Urges {
    var me = viewer;
    if HAS_FLOORS {
        me.position += vantage.shift;
    }
    var urges = so_far;
    let found = candidates_around(me, copy);
    for (var nearest = nearest_eight(me, found); nearest.low.x != NONE; nearest = without_first(nearest)) {
        let slot = candidate_slot(found, (nearest.low.x & (WALK_CANDIDATES - 1u)) * found.stride + found.phase);
        if !HAS_FLOORS || vantage.sheet == NONE || is_shown(vantage, bitcast<vec2f>(bodies[slot].pose.xy)) {
            urges = heed(me, slot, urges);
        }
    }
    return urges;
}

fn urges_of(me: Walker, seams: Seams, copy: u32) -> Urges {
    var urges = Urges(vec2f(), 0.0, 0.0, vec2f(), 0.0, vec2f(), UNLIMITED, UNLIMITED, UNLIMITED, NONE, NONE);
    if !COLLIDES {
        return urges;
    }
    // Sheets are further apart than a walker looks, so on its own it meets nobody from another.
    urges = heed_all(me, Vantage(vec2f(), vec4f(), NONE), copy, urges);
    for (var n = 0u; HAS_FLOORS && n < seams.met; n++) {
        let vantage = vantage_across(seams.at, n);
        if is_within(vantage, me.position, LOOK_AROUND) {
            urges = heed_all(me, vantage, copy, urges);
        }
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

/// Alignment. Shortest routes all graze the same corner, which would squeeze a crowd as a narrow door does. Walking
/// parallel to its neighbours keeps a walker clear of the corner, so the crowd turns across its whole width.
/// Only neighbours that close in count. If those that draw away did too, a crowd would drift off its route as a flock.
fn with_the_flow(me: Walker, urges: Urges) -> f32 {
    return 1.22 * dot(urges.flow, left(me.aim)) / (max(dot(urges.flow, me.aim), 0.0) + 0.1);
}

/// Points away from the nearest wall. Its length falls from 1 at the wall to 0 at WALL_FELT.
fn away_from(wall: Wall, position: vec2f) -> vec2f {
    if HAS_WALLS {
        return unit(wall.slope) * saturate(1.0 - wall.distance / WALL_FELT);
    }
    return saturate(1.0 - position / WALL_FELT) - saturate(1.0 - (config.size - position) / WALL_FELT);
}

/// There are no neighbours on a wall's side, so without this a crowd would press its outer row flat against it.
fn off_the_wall(me: Walker, urges: Urges, away: vec2f) -> f32 {
    return clamp(1.3 * urges.crowding - 0.1, 0.0, 1.35) * dot(away, left(me.aim));
}

/// The walker with its new speed, steer, impatience and detour.
fn respond(me: Walker, urges: Urges, wall: Wall) -> Walker {
    let follow = min(vec2f(1.0), config.dt / vec2f(SPEED_RESPONSE, STEER_RESPONSE));
    let away = away_from(wall, me.position);
    let allowed = max(min(urges.facing_oncomer, urges.through_gap), SHOVING_SPEED * me.impatience);
    let wanted = min(min(me.free_speed, urges.behind_leader), allowed);
    let urge = urges.turn + with_the_flow(me, urges) + off_the_wall(me, urges, away);
    // No overtaking into oncomers.
    let turn = urge * select(1.0, 1.0 - min(1.0, 3.0 * urges.oncoming), urge > 0.0);
    let fidget = me.impatience * (uniform_draw(stream_key(me.key, STREAM_FIDGET, u32(now()))) - 0.5);
    let blocked = (urges.facing_oncomer < STALLED) | ((urges.through_gap < 0.05) & (urges.behind_leader > STALLED));
    let walks = f32(any(me.route != vec2f()));
    var next = me;
    next.speed = walks * min(wanted, mix(me.speed, wanted, follow.x));
    next.steer = walks * mix(me.steer, clamp(turn + fidget, -MOST_STEER, MOST_STEER), follow.y);
    next.impatience = walks * saturate(me.impatience + config.dt * select(-0.5, 1.0, blocked));
    next.detour = walks * detour_of(next, urges, away);
    return next;
}

/// In metres a second.
fn push_of(urges: Urges) -> vec2f {
    return urges.push * (MOST_PUSH / max(length(urges.push), MOST_PUSH));
}

fn step_of(me: Walker, urges: Urges) -> vec2f {
    return (me.speed * me.heading + push_of(urges)) * config.dt;
}
