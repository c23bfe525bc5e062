// The subject of an action or event, and what compiled formulas can read of it.
// Imports: generated/mind, layers/attitudes/attitudes, lib/agent, lib/atomics, lib/common, lib/records, lib/thinker
// Imports: lib/ties, spatial/areas, spatial/doors, spatial/lines, spatial/map, spatial/sheets

/// The spot, area, point or other agent that an action or event is about.
struct Subject {
    id: u32,
    distance: f32,
    /// If the subject is an agent: its index, its status, how much this agent likes it, and whether it has a tie to it.
    index: u32,
    status: u32,
    perception: f32,
    known: bool,
    /// Whether this is the subject of the action under way.
    current: bool,
    /// For a waypoint: the hops from it to an unvisited one, and whether it is the best waypoint on offer.
    hops: u32,
    best: bool,
    /// While an action is being scored: how many others of the agent's circle are taking it.
    party: u32,
}

fn somewhere(id: u32, distance: f32) -> Subject {
    var it = Subject();
    it.id = id;
    it.distance = distance;
    return it;
}

fn spot_subject(me: Agent, spot: u32) -> Subject {
    return somewhere(spot, distance_between(me.position, load_spot(spot).position));
}

fn area_subject(me: Agent, place: u32) -> Subject {
    return somewhere(place, distance_to_area(place, me.position));
}

fn perception_of(record: u32) -> f32 {
    return perception_in(select(NEUTRAL, record, record != 0u));
}

/// Like `agent_subject`, without status or tie. The distance is to where the other agent was at its last think.
fn whereabouts_of(me: Agent, id: u32) -> Subject {
    var it = somewhere(id, 0.0);
    it.index = index_of(me.copy, id);
    it.distance = distance_between(me.position, published_position(it.index));
    return it;
}

fn agent_subject(me: Agent, id: u32) -> Subject {
    var it = whereabouts_of(me, id);
    let record = tie_record(me.index, id);
    it.status = published(it.index).status;
    it.perception = perception_of(record);
    it.known = record != 0u;
    return it;
}

/// The nth neighbour that a thinker has just seen.
fn seen_subject(me: Agent, thinker: u32, n: u32) -> Subject {
    let seen = unpack_seen(due.thinkers[thinker].seen[n]);
    let index = index_of(me.copy, seen.id);
    let perception = perception_in(seen.perception);
    return Subject(seen.id, seen.distance, index, published(index).status, perception, seen.known, false, 0u, false, 0u);
}

fn subject_for(me: Agent, aim: u32, id: u32) -> Subject {
    var it = somewhere(id, 0.0);
    if is_with_agent(aim) {
        it = agent_subject(me, id);
    } else if GOES_TO_AREAS && aim == TARGET_AREA {
        it = area_subject(me, id);
    } else if is_at_spot(aim) {
        it = spot_subject(me, id);
    } else if GOES_FAR && aim == TARGET_POINT {
        it.distance = distance_between(me.position, point_in(id));
    }
    return it;
}

fn current_subject(me: Agent, aim: u32) -> Subject {
    return as_current(me, aim, subject_for(me, aim, me.mind.subject));
}

fn as_current(me: Agent, aim: u32, subject: Subject) -> Subject {
    var it = subject;
    it.current = true;
    // Use the values from when the waypoint was chosen, since arriving there marks it as visited.
    if is_at_waypoint(aim) {
        it.hops = get_aimed_hops(me.index);
        it.best = true;
    }
    return it;
}

/// Whether a shut door keeps the agent from its partner or its point. An action with any reach needs no contact.
fn is_shut_off(me: Agent, rule: ActionRule, it: Subject) -> bool {
    if !HAS_DOORS || rule.reach == LARGEST {
        return false;
    }
    let point = select(published_position(it.index), point_in(it.id), rule.aim == TARGET_POINT);
    return has_shut_door_between(me.position, point, me.copy);
}

/// Whether a partner or a point is near enough, in sight and behind no shut door. A neighbour is known to be in sight
/// already.
fn is_within_reach(me: Agent, rule: ActionRule, it: Subject) -> bool {
    let point = select(published_position(it.index), point_in(it.id), rule.aim == TARGET_POINT);
    let needs_no_view = rule.aim == TARGET_NEIGHBOUR || rule.reach == LARGEST;
    var reach = rule.reach;
    if HAS_LARGE_BODIES {
        let theirs = select(radius_of(get_profile(it.index)) - RADIUS, 0.0, rule.aim == TARGET_POINT);
        reach += radius_of(me.mind.profile) - RADIUS + theirs;
    }
    return it.distance <= reach && (needs_no_view || in_sight(eye_at(me.position), point)) && !is_shut_off(me, rule, it);
}

fn seeks_me(me: Agent, it: Subject) -> bool {
    return (it.status & NO_PARTNER) == me.id;
}

fn is_busy(me: Agent, it: Subject) -> bool {
    return (it.status & STATUS_BUSY) != 0u && !seeks_me(me, it);
}

/// The length of a spot's queue or, if the agent is in that queue, the number ahead of it.
fn queue_at(me: Agent, it: Subject) -> f32 {
    if it.current && is_in_queue(me.mind) {
        return f32(me.mind.rank);
    }
    return f32(spot_count(me.copy, it.id, RECORD_QUEUED));
}

/// In seconds.
fn time_waited(me: Agent, it: Subject) -> f32 {
    let ticks = select(me.mind.mark_at, clock.tick - me.mind.mark_at, me.mind.stage == STAGE_QUEUED);
    return select(0.0, f32(ticks) * config.dt, it.current && (is_in_queue(me.mind) || is_riding(me.mind)));
}

/// The place of an event or a measure, with its distance from the agent.
fn scene_subject(me: Agent, scene: Scene) -> Subject {
    var it = somewhere(0u, 0.0);
    if scene.aim == TARGET_AREA {
        it = area_subject(me, scene.place);
        // A radius does not reach through a floor.
        if HAS_FLOORS && !is_on_storey(scene.place, me.position) && !is_on_storey(scene.place, nearest_in_area(scene.place, me.position, 0.0)) {
            it.distance = LARGEST;
        }
    } else if scene.aim == TARGET_SPOTS {
        it.distance = LARGEST;
        var spots = spots_around(nearest_spot(scene.place, me.position));
        for (; spots.low.x != NONE; spots = without_first(spots)) {
            it.distance = min(it.distance, distance_on_level(me.position, load_spot(spots.low.x).position));
        }
    }
    return it;
}

/// The results of an action's formulas for one candidate subject.
struct Offer {
    allowed: bool,
    score: f32,
    seconds: f32,
    /// Paige's pleasantness and energy factors.
    factors: vec2f,
    fault: bool,
}

/// What an action or an event does to the agent's own mind. Its other effects are applied while this is computed.
struct Outcome {
    mind: Mind,
    factors: vec2f,
    /// The subject of the signal that it makes.
    about: f32,
    fault: bool,
    /// The stimuli for the agent, and for its partner.
    own: Stimuli,
    others: Stimuli,
}

struct Verdict {
    holds: bool,
    fault: bool,
}
