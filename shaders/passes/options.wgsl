// The subjects that a decider weighs an action with, and whether the agent could get to them.

/// Areas, spots, points, ids, or places in the thinker's list of those seen.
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
    /// NONE in a cranny that routes do not use.
    island: u32,
    seen: u32,
}

fn surroundings_of(me: Agent, thinker: u32) -> Surroundings {
    var around = Surroundings(map_cell(me.position), 0u, due.thinkers[thinker].seen_count);
    if HAS_WALLS {
        let region = region_at(around.cell);
        if region == NO_REGION {
            around.island = NONE;
        } else if GOES_TO_SPOTS {
            around.island = region_word(region, REGION_ISLAND);
        }
    }
    return around;
}

fn own_spot(me: Agent, around: Surroundings, spot: u32) -> Options {
    return Options(only(spot), !HAS_WALLS || around.island == spot_word(spot, SPOT_ISLAND));
}

fn spot_options(me: Agent, around: Surroundings, action: u32) -> Options {
    let rule = rules.actions[action];
    var taken = NONE;
    if rule.aim != TARGET_SPOTS {
        taken = mind_word(me.index, rule.word);
    } else if HAS_PARTIES && has_flag(rule, RULE_TOGETHER) {
        taken = party_on(me, action).subject;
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

fn options_for(me: Agent, around: Surroundings, action: u32) -> Options {
    let rule = rules.actions[action];
    var options = Options(only(rule.aim_index), true);
    if HAS_PARTNERS && rule.aim == TARGET_NEIGHBOUR {
        let places = Eight(vec4u(0u, 1u, 2u, 3u), vec4u(4u, 5u, 6u, 7u));
        options.subjects.low = select(vec4u(NONE), places.low, places.low < vec4u(around.seen));
        options.subjects.high = select(vec4u(NONE), places.high, places.high < vec4u(around.seen));
    } else if GOES_TO_AREAS && HAS_WALLS && rule.aim == TARGET_AREA {
        options.reachable = field_code(area_field(rule.aim_index), around.cell) != NO_WAY;
    } else if is_at_spot(rule.aim) {
        options = spot_options(me, around, action);
    } else if GOES_FAR && rule.aim == TARGET_TIES {
        options.subjects = tied_in(ties[me.index], rule.ties);
    } else if GOES_FAR && (rule.aim == TARGET_AGENT || rule.aim == TARGET_POINT) {
        // A signal's place is the second word after its subject.
        let held = bitcast<f32>(mind_word(me.index, rule.word));
        let subject = select(u32(max(held, 0.0)), mind_word(me.index, rule.word + 2u), rule.aim == TARGET_POINT);
        let is_another = rule.aim == TARGET_POINT || subject != me.id;
        options.subjects = only(select(NONE, subject, held != NOBODY && is_another));
    }
    return options;
}

fn subject_of(me: Agent, thinker: u32, aim: u32, option: u32, current: bool) -> Subject {
    if HAS_PARTNERS && aim == TARGET_NEIGHBOUR && !current {
        let seen = unpack_seen(due.thinkers[thinker].seen[option]);
        let index = index_of(me.copy, seen.id);
        let perception = perception_in(seen.perception);
        return Subject(seen.id, seen.distance, index, published[index].status, perception, seen.known, false);
    }
    return subject_for(me, aim, option);
}

/// Not one who has left or has just refused, and not a spot that has no room.
fn is_available(me: Agent, rule: ActionRule, it: Subject) -> bool {
    if HAS_LINES && has_flag(rule, RULE_QUEUES) {
        return spot_count(me.copy, it.id, RECORD_ROOM) > 0u;
    }
    let refused = ASKS && has_flag(rule, RULE_ASKS) && (spurned_now(me.mind) & refuser_bit(it.id)) != 0u;
    return !refused && (it.status & STATUS_GONE) == 0u;
}

/// For an agent or a point that may be anywhere.
fn is_on_island(aim: u32, it: Subject, around: Surroundings) -> bool {
    if !(HAS_WALLS && GOES_FAR && (aim == TARGET_POINT || aim > TARGET_NEIGHBOUR)) {
        return true;
    }
    let region = region_at(map_cell(select(published_position(it.index), point_in(it.id), aim == TARGET_POINT)));
    return region == NO_REGION || region_word(region, REGION_ISLAND) == around.island;
}
