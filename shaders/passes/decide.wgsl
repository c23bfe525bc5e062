// The `score` and `mood` deciders: weighs every action with every subject, and picks the best pair.
// Reads: the agent's mind and thinker, others' published records, the map. Writes: the thinker's choice.

struct Best {
    choice: Choice,
    /// Ties go to the quicker, and then by lot (Paige 2020, 6.2.1).
    takes: f32,
    lot: u32,
}

fn beats(a: Best, b: Best) -> bool {
    let quicker = (a.takes < b.takes) | ((a.takes == b.takes) & (a.lot > b.lot));
    return (a.choice.worth > b.choice.worth) | ((a.choice.worth == b.choice.worth) & quicker);
}

/// The subjects that an action is weighed with: areas, spots, or places in the thinker's list of those seen.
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

fn options_for(me: Agent, around: Surroundings, rule: ActionRule) -> Options {
    var options = Options(only(rule.aim_index), true);
    if HAS_PARTNERS && rule.aim == TARGET_NEIGHBOUR {
        let low = vec4u(0u, 1u, 2u, 3u);
        options.subjects = Eight(select(vec4u(NONE), low, low < vec4u(around.seen)), select(vec4u(NONE), low + 4u, low + 4u < vec4u(around.seen)));
    } else if GOES_TO_AREAS && HAS_WALLS && rule.aim == TARGET_AREA {
        options.reachable = field_code(area_field(rule.aim_index), around.cell) != NO_WAY;
    } else if GOES_TO_SPOTS && rule.aim == TARGET_OWN {
        let spot = mind_word(me.index, rule.aim_index);
        options = Options(only(spot), !HAS_WALLS || around.island == spot_word(spot, SPOT_ISLAND));
    } else if GOES_TO_SPOTS && rule.aim == TARGET_SPOTS {
        options.subjects = spots_around(nearest_spot(rule.aim_index, me.position));
        if options.subjects.low.x == NONE {
            options = Options(only(place_word(rule.aim_index, PLACE_FIRST_SPOT)), false);
        }
    }
    return options;
}

fn subject_of(me: Agent, thinker: u32, aim: u32, option: u32) -> Subject {
    var it = somewhere(0u, 0.0);
    if HAS_PARTNERS && aim == TARGET_NEIGHBOUR {
        let seen = unpack_seen(due.thinkers[thinker].seen[option]);
        it = Subject(seen.id, seen.distance, perception_in(seen.perception), seen.known, published[index_of(me.copy, seen.id)]);
    } else if GOES_TO_AREAS && aim == TARGET_AREA {
        it = area_subject(me, option);
    } else if GOES_TO_SPOTS && aim != TARGET_HERE {
        it = spot_subject(me, option);
    }
    return it;
}

fn may_reconsider(mind: Mind) -> bool {
    return rules.actions[mind.action].interruptible == 1u && clock.tick - mind.weighed_at >= rules.groups[mind.group].reconsider;
}

fn choose(me: Agent, thinker: u32) -> Choice {
    let seeks_mood = SEEKS_MOOD && rules.groups[me.mind.group].seeks_mood == 1u;
    // Random numbers hold until the agent is free again, or it would change its mind at every think.
    let key = stream_key(me.key, STREAM_CHOICE, me.mind.free_at);
    let around = surroundings_of(me, thinker);
    var ongoing = Subject();
    if me.mind.action != NO_ACTION {
        ongoing = current_subject(me, rules.actions[me.mind.action].aim);
    }
    var best = Best(Choice(NO_ACTION, NONE, 0.0, -1e30), 0.0, 0u);
    var out_of_reach = best.choice.worth;
    let trace = trace_of(me.index);
    var traced = 0u;
    for (var action = 0u; action < config.actions; action++) {
        let rule = rules.actions[action];
        // The action under way keeps its subject, need not meet its condition again, and wins a tie.
        let current = action == me.mind.action;
        var options = Options(only(select(NONE, 0u, current)), true);
        if includes(rule.groups, me.mind) & !current {
            options = options_for(me, around, rule);
        }
        var fault = false;
        for (var rest = options.subjects; rest.low.x != NONE; rest = without_first(rest)) {
            var it = ongoing;
            if !current {
                it = subject_of(me, thinker, rule.aim, rest.low.x);
            }
            let subject_key = mix_in(key, it.id);
            let offer = action_offer(action, me, it, subject_key);
            var worth = offer.score;
            if seeks_mood && rule.moves_mood == 1u {
                worth += potential_value(me.mind, mood_change(me.mind, offer.factors));
            }
            let takes = select(it.distance / (me.mind.free_speed * rule.pace) + offer.seconds, -1.0, current);
            let candidate = Best(Choice(action, it.id, offer.seconds, worth), takes, mix_in(subject_key, ~action));
            let offered = offer.allowed | current;
            if offered & options.reachable & beats(candidate, best) {
                best = candidate;
            }
            out_of_reach = select(out_of_reach, max(out_of_reach, worth), offered & !options.reachable);
            fault |= offer.fault;
            if trace != NONE {
                traced++;
                let flags = vec3u(vec3<bool>(offered, options.reachable, current));
                let kind = action | dot(flags, vec3u(TRACE_OFFERED, TRACE_REACHABLE, TRACE_CURRENT));
                trace_row(trace, traced, vec4u(kind, it.id, bitcast<vec2u>(vec2f(worth, it.distance))));
            }
        }
        if fault {
            tally(action_counter(action, FAULTS), me.slot);
        }
    }
    if HAS_WALLS && out_of_reach > best.choice.worth && me.mind.cut_off == 0u && around.island != NONE {
        set_cut_off(me.index, 1u);
        tally(CUT_OFF, me.slot);
    }
    if trace != NONE {
        trace_row(trace, 0u, vec4u(clock.tick, traced, best.choice.action, best.choice.subject));
    }
    return best.choice;
}

@compute @workgroup_size(WORKGROUP)
fn decide(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    var choice = Choice(NO_ACTION, NONE, 0.0, 0.0);
    let free = me.mind.action == NO_ACTION;
    if !has_left(me.mind) && (free || may_reconsider(me.mind)) {
        if free {
            me.mind.free_at = clock.tick;
            set_free_at(me.index, clock.tick);
        }
        choice = choose(me, n);
        set_weighed_at(me.index, clock.tick);
    }
    choice.action = select(choice.action, NO_ACTION, choice.action == me.mind.action);
    due.thinkers[n].choice = choice;
}
