// When an agent joins a spot's queue, and where it stands: on its way along the line, in the queue, or in a seat.
// An agent's `stand` is 1 + the point of the line that it is heading for, or 1 + its seat.
// Imports: generated/mind, lib/agent, lib/atomics, lib/destination, lib/records, lib/subject
// Imports: spatial/lines, spatial/map, spatial/sheets, spatial/stations

/// In metres: how far an agent can be pushed from its place in a queue or its seat before it walks back.
const OUT_OF_PLACE = 0.2;
/// In metres: how near a walker comes to a drawn line before it follows the line, and how far off it sees the tail.
const AT_ENTRANCE = 3.0;
const SEES_TAIL = 6.0;
/// In metres. With less, those who walk along a line would all converge on each of its corners, and jam there.
const LOOKS_UP_LINE = 1.6;
/// An agent joins a queue on a drawn line only beside its last so many points.
const TAIL_POINTS = 6u;

/// The first point of the line that is behind everyone in the queue.
fn tail_of(me: Agent, station: Station) -> u32 {
    let stragglers = select(0u, spot_count(me.copy, me.mind.subject, RECORD_CHANGED) >> 1u, HAS_QUEUE_LINES);
    return min(max(spot_count(me.copy, me.mind.subject, RECORD_QUEUED), stragglers), station.line - 1u);
}

/// Whether the agent is within reach of the line, with no fence between, at any point from `first` to `last`.
fn touches_line(me: Agent, station: Station, first: u32, last: u32) -> bool {
    var touches = false;
    for (var n = first; n <= last && !touches; n++) {
        let point = station_point(station, n);
        let gap = distance_between(me.position, point) - WITHIN_REACH;
        touches = gap <= 0.0 && (!HAS_WALLS || can_walk_straight(footing(me.position), footing(point)));
        // No point of the line is further than the pitch from the next.
        n += u32(max(gap, 0.0) / QUEUE_PITCH);
    }
    return touches;
}

/// An agent joins a queue on a drawn line at its tail, so that nobody has to pass anybody. It joins any other queue where
/// it meets it, or once it is about as near to the spot as the tail is.
fn is_at_queue(me: Agent, it: Subject) -> bool {
    let place = spot_word(it.id, SPOT_PLACE);
    if place_word(place, PLACE_QUEUE) == 0u {
        return false;
    }
    let station = station_of(it.id);
    let queued = spot_count(me.copy, it.id, RECORD_QUEUED);
    let is_drawn = station.entrance != NONE;
    let waits = spot_count(me.copy, it.id, RECORD_COUNT) >= place_word(place, PLACE_SERVES) || ride_at(place).batch > 0u;
    let tail = tail_of(me, station);
    let first = select(0u, tail - min(tail, TAIL_POINTS), is_drawn);
    if (is_drawn || queued > 0u) && touches_line(me, station, first, tail) {
        return true;
    }
    let spot = load_spot(it.id);
    if is_drawn || !waits || it.distance > spot.radius + QUEUE_PITCH * f32(queued) + WITHIN_REACH {
        return false;
    }
    // Over dear ground a body follows its route, even where it could walk straight.
    return !HAS_WALLS || (moved[me.slot].goal & DIRECT) != 0u
        || (HAS_TERRAIN && it.distance < DIRECT_CELLS * config.cell && can_walk_straight(me.position, spot.position));
}

/// The point to head for on the way up the line to the point `goal`, from the one that the agent was heading for.
/// It lies further ahead than the agent walks before its next think, unless that would take it round a fence.
fn next_on_line(me: Agent, station: Station, goal: u32) -> u32 {
    let ahead = LOOKS_UP_LINE + me.mind.free_speed * f32(THINK_TICKS) * config.dt;
    var n = clamp(max(me.mind.stand, 1u) - 1u, goal, station.line - 1u);
    for (; n > goal; n--) {
        let away = distance_between(me.position, station_point(station, n));
        let next = station_point(station, n - 1u);
        if away > ahead || (HAS_WALLS && away > OUT_OF_PLACE && !can_walk_straight(footing(me.position), next)) {
            break;
        }
    }
    return n;
}

struct Stand {
    point: vec2f,
    /// False if the agent is to head for the spot itself.
    exists: bool,
    is_reached: bool,
    /// Bits for the goal word.
    flags: u32,
}

/// Where an agent should be if its action is one that queues. Updates its `stand`.
fn stand_of(me: Agent) -> Stand {
    let is_seated = HAS_SEATS && me.mind.stage == STAGE_SERVED && me.mind.stand != 0u;
    let is_walker = HAS_QUEUE_LINES && me.mind.stage == STAGE_WALKING;
    if !is_seated && !is_walker && me.mind.stage != STAGE_QUEUED {
        return Stand();
    }
    let station = station_of(me.mind.subject);
    if (is_walker && station.entrance == NONE) || (is_seated && me.mind.stand > station.seats) {
        return Stand();
    }
    var n = station.line + me.mind.stand - 1u;
    var goal = n;
    if !is_seated {
        goal = min(me.mind.rank, station.line - 1u);
        if is_walker {
            goal = tail_of(me, station);
        }
        n = next_on_line(me, station, goal);
        if is_walker && me.mind.stand == 0u && station.entrance > goal {
            let tail = station_point(station, goal);
            let sees_tail = distance_between(me.position, tail) < SEES_TAIL && can_walk_straight(footing(me.position), tail);
            n = select(station.entrance, goal, sees_tail);
        }
    }
    let point = station_point(station, n);
    let away = distance_between(me.position, point);
    let is_coming = is_walker && me.mind.stand == 0u
        && (away > AT_ENTRANCE || (HAS_WALLS && !can_walk_straight(footing(me.position), footing(point))));
    if !is_seated && !is_coming && me.mind.stand != n + 1u {
        set_stand(me.index, n + 1u);
    }
    // The tail may turn back as it grows, so a walker makes progress in whatever direction it goes.
    if is_walker && distance_between(me.position, vec2f(me.mind.mark_x, me.mind.mark_y)) > AT_ENTRANCE {
        set_mark_x(me.index, me.position.x);
        set_mark_y(me.index, me.position.y);
        set_mark_at(me.index, clock.tick);
    }
    // Each agent has a tag of its own. Walkers with the same tag do not step aside for each other, so two that have to
    // change places would block each other for good.
    let flags = select(IN_FILE, 0u, is_seated || is_coming) | (me.id & 0xffu);
    return Stand(point, true, !is_walker && n == goal && away < OUT_OF_PLACE, flags);
}
