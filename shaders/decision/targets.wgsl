// Lists the candidate subjects of an action for a decider to score, and says whether the agent can reach them.
// Imports: decision/party, generated/mind, generated/rules, layers/attention/impressions, layers/exploration/waypoints
// Imports: layers/spot_memory/ledgers, layers/things/offer_things, layers/things/pool
// Imports: lib/agent, lib/atomics, lib/common, lib/destination, lib/records, lib/subject, lib/ties, movement/rehearse
// Imports: spatial/door_routes, spatial/flow_fields, spatial/lines, spatial/map, spatial/reach, spatial/sheets

/// Candidate subjects: areas, spots, packed points, agents' ids, or indices into the thinker's `seen`.
struct Options {
    subjects: Eight,
    reachable: bool,
}

fn only(subject: u32) -> Eight {
    return Eight(vec4u(subject, NONE, NONE, NONE), vec4u(NONE));
}

/// What `options_for` needs of an agent's surroundings, loaded once.
struct Surroundings {
    cell: vec2i,
    /// NONE if the agent is in a cell that has no region.
    compartment: u32,
    seen: u32,
    /// The waypoint that the body has arrived at, or NONE.
    waypoint: u32,
}

fn surroundings_of(me: Agent, thinker: u32) -> Surroundings {
    let cell = map_cell(footing(me.position));
    var around = Surroundings(cell, 0u, due.thinkers[thinker].seen_count, due.thinkers[thinker].subject);
    if HAS_WALLS {
        let region = region_at(around.cell);
        if region == NO_REGION {
            around.compartment = NONE;
        } else if GOES_TO_SPOTS {
            around.compartment = region_word(region, REGION_COMPARTMENT);
        }
    }
    search_doors(me, around.cell);
    return around;
}

fn own_spot(me: Agent, around: Surroundings, spot: u32) -> Options {
    return Options(only(spot), !HAS_WALLS || HAS_DOORS || around.compartment == spot_word(spot, SPOT_COMPARTMENT));
}

/// The first `count` keys of a list.
fn first_of(all: Eight, count: u32) -> Eight {
    let places = vec4u(0u, 1u, 2u, 3u);
    return Eight(select(vec4u(NONE), all.low, places < vec4u(count)), select(vec4u(NONE), all.high, places + 4u < vec4u(count)));
}

fn bytes_of(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

/// The first of a place's spots from `spot` on that is there and is not built over, or NONE.
fn next_on_patrol(place: u32, spot: u32) -> u32 {
    const MOST_SKIPPED = 4096u;
    let first = place_word(place, PLACE_FIRST_SPOT);
    let count = place_word(place, PLACE_SPOTS);
    for (var n = 0u; n < min(count, MOST_SKIPPED); n++) {
        let next = first + (spot + n - first) % count;
        if load_spot(next).region != NO_REGION {
            return next;
        }
    }
    return NONE;
}

fn spot_options(me: Agent, around: Surroundings, action: u32, party: Party) -> Options {
    let rule = rules.actions[action];
    var taken = party.subject;
    if rule.aim != TARGET_SPOTS {
        taken = mind_word(me.index, rule.word);
    }
    // A variable holds a spot's number in its place, as a float.
    if HOLDS_SPOTS && rule.aim == TARGET_OWN && rule.aim_index != 0u {
        let number = bitcast<f32>(taken);
        if number < 0.0 || number >= f32(place_word(rule.aim_index - 1u, PLACE_SPOTS)) {
            return Options(NO_KEYS, true);
        }
        taken = place_word(rule.aim_index - 1u, PLACE_FIRST_SPOT) + u32(number);
    }
    if taken != NONE && (WALLS_CHANGE || SPOTS_CHANGE) && rule.aim == TARGET_PATROL {
        taken = next_on_patrol(rule.aim_index, taken);
    }
    if taken != NONE {
        return own_spot(me, around, taken);
    }
    // A patrol starts at its nearest spot.
    let nearest = nearest_spot(rule.aim_index, me.position);
    if nearest == NONE {
        return Options(only(place_word(rule.aim_index, PLACE_FIRST_SPOT)), false);
    }
    if rule.aim == TARGET_PATROL {
        return Options(only(nearest), true);
    }
    return Options(spots_around(nearest), true);
}

/// A waypoint's sort key is, from the top: its hops to an unvisited one, its distance in decimetres, and its number.
const HOPS_SHIFT = 21u;

/// The best eight of the waypoints that the agent has looked at, except a visited one that it is standing at.
fn waypoint_options(me: Agent, reached: u32) -> Eight {
    var best = NO_KEYS;
    for (var n = 0u; n < 4u * RECALL_FOURS; n++) {
        let slot = recall_word(me.index, n);
        if (slot & LOOKED_AT) == 0u {
            continue;
        }
        let waypoint = (slot & RECALLED) - 1u;
        let spot = load_spot(waypoint);
        let away = distance_between(me.position, spot.position);
        let is_here = (away <= spot.radius || waypoint == reached) && has_visited(me.index, waypoint);
        let tenths = min(u32(10.0 * away), (1u << HOPS_SHIFT) / MAX_WAYPOINTS - 1u);
        let option = (hops_to_unvisited(me.index, waypoint) << HOPS_SHIFT) | (tenths * MAX_WAYPOINTS) | waypoint;
        best = with_key(best, select(option, NONE, is_here));
    }
    return best;
}

/// A point that the agent can run straight to, as directly away from the threat as walls allow; or NONE.
fn flight_from(me: Agent, length: f32) -> u32 {
    // The jitter gives each agent its own direction, even one that stands exactly on the threat.
    let draw = uniform_draw(stream_key(me.key, STREAM_FLIGHT, me.mind.free_at));
    let away = unit(me.position - beside(me.position, point_in(me.mind.threat)) + vec2f(cos(6.2831853 * draw), sin(6.2831853 * draw)));
    for (var n = 0u; n < 10u && me.mind.threat != 0u; n++) {
        // Try straight ahead, then 0.75 and 1.5 radians to either side; then the same at a third of the distance.
        let angle = f32((n % 5u + 1u) / 2u) * select(-0.75, 0.75, (n % 5u % 2u == 0u) == (draw < 0.5));
        let point = me.position + (away * cos(angle) + left(away) * sin(angle)) * select(length, max(length / 3.0, 2.0), n >= 5u);
        if all(point > vec2f(RADIUS)) && all(point < config.size - RADIUS) && block_at(point).sheet == block_at(me.position).sheet
            && (!HAS_WALLS || can_walk_straight(me.position, point)) {
            return pack_point(settled(point));
        }
    }
    return NONE;
}

fn options_for(me: Agent, around: Surroundings, action: u32, party: Party) -> Options {
    let rule = rules.actions[action];
    var options = Options(only(rule.aim_index), true);
    if HAS_PARTNERS && rule.aim == TARGET_NEIGHBOUR {
        options.subjects = first_of(Eight(vec4u(0u, 1u, 2u, 3u), vec4u(4u, 5u, 6u, 7u)), around.seen);
    } else if CHOOSES_AREAS && rule.aim == TARGET_AREA {
        options.subjects = first_of(Eight(bytes_of(rule.areas.x), bytes_of(rule.areas.y)), rule.area_count);
    } else if is_at_waypoint(rule.aim) {
        options.subjects = waypoint_options(me, around.waypoint);
    } else if ATTENDS && rule.aim == TARGET_NOTICED {
        options.subjects = noticed_agents(me.index);
    } else if is_at_spot(rule.aim) {
        options = spot_options(me, around, action, party);
    } else if is_at_thing(rule) {
        options.subjects = pieces_on_offer(me, rule);
    } else if ORDERS && has_flag(rule, RULE_POINTED) {
        options.subjects = only(select(me.mind.pointer, NONE, me.mind.pointer == 0u));
    } else if ORDERS && rule.aim == TARGET_ACTOR {
        options.subjects = only(select(rule.aim_index, NONE, rule.aim_index == me.id));
    } else if FLEES && rule.flight > 0.0 {
        options.subjects = only(flight_from(me, rule.flight));
    } else if GOES_FAR && rule.aim == TARGET_TIES {
        options.subjects = tied_in(me.index, rule.ties);
    } else if GOES_FAR && (rule.aim == TARGET_AGENT || rule.aim == TARGET_POINT) {
        // A signal's place is stored two words after its subject.
        let held = bitcast<f32>(mind_word(me.index, rule.word));
        let subject = select(u32(max(held, 0.0)), mind_word(me.index, rule.word + 2u), rule.aim == TARGET_POINT);
        let is_another = rule.aim == TARGET_POINT || subject != me.id;
        options.subjects = only(select(NONE, subject, held != NOBODY && is_another));
    }
    return options;
}

/// The subject of an option or, if `is_current`, of the action under way. One call of `subject_for` serves both, since
/// its code is large.
fn subject_of(me: Agent, thinker: u32, aim: u32, option: u32, is_first: bool, is_current: bool) -> Subject {
    if HAS_PARTNERS && ((aim == TARGET_NEIGHBOUR) & !is_current) {
        return seen_subject(me, thinker, option);
    }
    let offered = select(option, option % MAX_WAYPOINTS, is_at_waypoint(aim));
    var it = subject_for(me, aim, select(offered, me.mind.subject, is_current));
    if is_current {
        return as_current(me, aim, it);
    }
    it.hops = option >> HOPS_SHIFT;
    it.best = is_first;
    return it;
}

/// False for an agent that has left or has just refused, a neighbour behind a shut door, a spot that is absent or full,
/// and a place that is not yet known.
fn is_available(me: Agent, rule: ActionRule, it: Subject) -> bool {
    if HAS_OBSCURE_PLACES && rule.aim == TARGET_AREA {
        return (place_word(it.id, PLACE_KNOWN_BIT) & ~get_knows(me.index)) == 0u;
    }
    if (is_at_spot(rule.aim) && is_absent(it.id)) || (rule.aim == TARGET_NEIGHBOUR && is_shut_off(me, rule, it)) {
        return false;
    }
    if HAS_QUEUES && has_flag(rule, RULE_QUEUES) {
        return expects_room(me, it.id, spot_count(me.copy, it.id, RECORD_VACANCIES) > 0u);
    }
    let refused = ASKS && has_flag(rule, RULE_ASKS) && (refusals_now(me.mind) & refuser_bit(it.id)) != 0u;
    return !refused && (it.status & STATUS_GONE) == 0u;
}

/// Tests reachability for the kinds of subject that `options_for` does not test.
fn can_reach(aim: u32, it: Subject, around: Surroundings) -> bool {
    if (HAS_DOORS || SPOTS_VARY) && is_at_spot(aim) {
        return has_way_to_spot(it.id, around.cell);
    }
    if GOES_TO_AREAS && aim == TARGET_AREA {
        return has_way_to_area(it.id, around.cell);
    }
    if !(HAS_WALLS && GOES_FAR && (aim == TARGET_POINT || aim > TARGET_NEIGHBOUR)) {
        return true;
    }
    let region = goal_region_at(select(published_position(it.index), point_in(it.id), aim == TARGET_POINT));
    if (HAS_DOORS || HAS_ONE_WAYS) && region != NO_REGION {
        return has_way_to_region(region, around.cell);
    }
    return region == NO_REGION || region_word(region, REGION_COMPARTMENT) == around.compartment;
}

/// In metres. Longer than any route, and small enough for formulas to work with.
const NO_ROUTE = 1e6;

/// The route to a spot is rehearsed this far, and the rest is estimated.
const WEIGHS_AHEAD = Horizon(32u, 100.0);

/// The length of the route to an action's area or spot, through the doors that the agent believes are open.
fn route_to(me: Agent, it: Subject, action: u32) -> f32 {
    if !HAS_WALLS {
        return it.distance;
    }
    let cell = map_cell(footing(me.position));
    let aim = rules.actions[action].aim;
    if WEIGHS_ROUTES_TO_SPOTS && is_at_spot(aim) {
        let spot = load_spot(it.id);
        var doorless = it.distance * surface_at(cell).cost;
        if spot.region == NO_REGION {
            return NO_ROUTE;
        }
        if !is_best_straight(me.position, spot.position, 0.0) && has_no_door_between(region_centre(spot.region), cell) {
            let walk = rehearse(me.position, me.copy, TO_SPOT | it.id, NONE, WEIGHS_AHEAD);
            doorless = whole_length(walk) + select(0.0, distance_between(walk.ghost.position, spot.position), walk.has_arrived);
        }
        return min(way_to_cell(map_cell(spot.position), cell, doorless).length, NO_ROUTE);
    }
    if aim != TARGET_AREA {
        return NO_ROUTE;
    }
    return min(way_to_place(it.id, cell).length, NO_ROUTE);
}
