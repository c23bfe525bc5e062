// The `score`, `weighted` and `mood` deciders: weighs every action with every subject, and picks the best pair.
// Reads: minds, published records, spots, the map. Writes: the thinker's note.

struct Candidate {
    action: u32,
    subject: u32,
    seconds: f32,
    /// Its worth, after the margin and the decider's draw.
    standing: f32,
    /// Ties go to the quicker, and then by lot (Paige 2020, 6.2.1).
    takes: f32,
    lot: u32,
}

fn beats(a: Candidate, b: Candidate) -> bool {
    let quicker = (a.takes < b.takes) | ((a.takes == b.takes) & (a.lot > b.lot));
    return (a.standing > b.standing) | ((a.standing == b.standing) & quicker);
}

/// The subjects that an action is weighed with: areas, spots, points, ids, or places in the thinker's list of those seen.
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
        options.subjects = only(select(NONE, subject, held != NOBODY && (rule.aim == TARGET_POINT || subject != me.id)));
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

fn may_reconsider(mind: Mind) -> bool {
    let is_time = clock.tick - mind.weighed_at >= rules.groups[mind.group].reconsider;
    return is_time && has_flag(rules.actions[mind.action], RULE_INTERRUPTIBLE) && !is_held(mind);
}

/// The `weighted` decider divides each action's worth by an exponential draw. The greatest then has won with a
/// chance in proportion to its worth.
fn standing_of(me: Agent, action: u32, worth: f32) -> f32 {
    if DRAWS_LOTS && rules.groups[me.mind.group].decider == DECIDER_WEIGHTED && worth > 0.0 {
        return worth / max(-log(1.0 - uniform_draw(choice_key(me, ~action))), 1e-7);
    }
    return worth;
}

fn choose(me: Agent, thinker: u32) -> Candidate {
    let group = rules.groups[me.mind.group];
    let around = surroundings_of(me, thinker);
    // A bit for each action, with those of the present 32 in the first word.
    var may_start = actions_that_may_start(me);
    var best = Candidate(NO_ACTION, NONE, 0.0, -1e30, 0.0, 0u);
    var out_of_reach = best.standing;
    let trace = trace_of(me.index);
    var traced = 0u;
    for (var action = 0u; action < config.actions; action++) {
        let rule = rules.actions[action];
        // The action under way keeps its subject, need not meet its condition again, and wins a tie.
        let current = action == me.mind.action;
        var options = Options(only(select(NONE, 0u, current)), true);
        var fault = false;
        if includes(rule.groups, me.mind) & !current {
            if ((may_start.low.x >> (action % 32u)) & 1u) == 1u {
                options = options_for(me, around, action);
            }
            if options.subjects.low.x == NONE && trace != NONE {
                traced++;
                trace_row(trace, traced, vec4u(action, NONE, 0u, 0u));
            }
        }
        for (var rest = options.subjects; rest.low.x != NONE; rest = without_first(rest)) {
            var it = subject_of(me, thinker, rule.aim, select(rest.low.x, me.mind.subject, current), current);
            it.current = current;
            let open = vec2<bool>(is_available(me, rule, it), current | (options.reachable & is_on_island(rule.aim, it, around)));
            let key = choice_key(me, it.id);
            let offer = action_offer(action, me, it, key);
            var worth = offer.score;
            if SEEKS_MOOD && group.decider == DECIDER_MOOD && has_flag(rule, RULE_MOVES_MOOD) {
                worth += potential_value(me.mind, mood_change(me.mind, offer.factors));
            }
            let standing = standing_of(me, action, worth + select(0.0, group.margin, current));
            let takes = select(it.distance / (me.mind.free_speed * rule.pace) + offer.seconds, -1.0, current);
            let candidate = Candidate(action, it.id, offer.seconds, standing, takes, mix_in(key, ~action));
            let offered = (offer.allowed & open.x) | current;
            if offered & open.y & beats(candidate, best) {
                best = candidate;
            }
            out_of_reach = select(out_of_reach, max(out_of_reach, standing), offered & !open.y);
            fault |= offer.fault;
            if trace != NONE {
                traced++;
                let flags = vec3u(vec3<bool>(offered, open.y, current));
                let kind = action | dot(flags, vec3u(TRACE_OFFERED, TRACE_REACHABLE, TRACE_CURRENT));
                trace_row(trace, traced, vec4u(kind, it.id, bitcast<vec2u>(vec2f(worth, it.distance))));
            }
        }
        if fault {
            tally(action_counter(action, FAULTS), me.slot);
        }
        if action % 32u == 31u {
            may_start = without_first(may_start);
        }
    }
    if HAS_WALLS && out_of_reach > best.standing && me.mind.cut_off == 0u && around.island != NONE {
        set_cut_off(me.index, 1u);
        tally(CUT_OFF, me.slot);
    }
    if trace != NONE {
        trace_row(trace, 0u, vec4u(clock.tick, traced, best.action, best.subject));
    }
    return best;
}

@compute @workgroup_size(WORKGROUP)
fn decide(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    var best = Candidate(NO_ACTION, NONE, 0.0, 0.0, 0.0, 0u);
    let free = me.mind.action == NO_ACTION;
    if !has_left(me.mind) && (free || may_reconsider(me.mind)) {
        if free {
            me.mind.free_at = clock.tick;
            set_free_at(me.index, clock.tick);
        }
        best = choose(me, n);
        set_weighed_at(me.index, clock.tick);
    }
    let action = select(best.action, NO_ACTION, best.action == me.mind.action);
    set_note(n, vec4u(action, best.subject, bitcast<u32>(best.seconds), 0u));
}
