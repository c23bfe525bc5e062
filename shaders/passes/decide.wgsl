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

/// The subjects that an action is weighed with.
struct Options {
    count: u32,
    /// The area, the own spot or the nearest spot.
    first: u32,
    reachable: bool,
}

fn options_for(me: Agent, thinker: u32, rule: ActionRule) -> Options {
    var options = Options(1u, rule.aim_index, true);
    let cell = map_cell(me.position);
    if HAS_PARTNERS && rule.aim == TARGET_NEIGHBOUR {
        options.count = due.thinkers[thinker].seen_count;
    } else if GOES_TO_AREAS && HAS_WALLS && rule.aim == TARGET_AREA {
        options.reachable = field_code(area_field(rule.aim_index), cell) != NO_WAY;
    } else if GOES_TO_SPOTS && rule.aim == TARGET_OWN {
        options.first = mind_word(me.index, rule.aim_index);
        if HAS_WALLS {
            let here = region_at(cell);
            options.reachable = here != NO_REGION && region_word(here, REGION_ISLAND) == spot_word(options.first, SPOT_ISLAND);
        }
    } else if GOES_TO_SPOTS && rule.aim == TARGET_SPOTS {
        let nearest = nearest_spot(rule.aim_index, me.position);
        options = Options(1u + NEIGHBOURING_SPOTS, nearest, true);
        if nearest == NONE {
            options = Options(1u, place_word(rule.aim_index, PLACE_FIRST_SPOT), false);
        }
    }
    return options;
}

/// Its id is NONE past a place's last spot.
fn nth_subject(me: Agent, thinker: u32, aim: u32, first: u32, n: u32) -> Subject {
    var it = somewhere(0u, 0.0);
    if HAS_PARTNERS && aim == TARGET_NEIGHBOUR {
        let seen = due.thinkers[thinker].seen[n];
        let id = seen.id & ~SEEN_KNOWN;
        it = Subject(id, seen_distance(seen), perception_in(seen.regard), seen.id != id, published[index_of(me.copy, id)]);
    } else if GOES_TO_AREAS && aim == TARGET_AREA {
        it = area_subject(me, first);
    } else if GOES_TO_SPOTS && aim != TARGET_HERE {
        let spot = spot_near(first, n);
        it = somewhere(spot, spot_subject(me, select(spot, first, spot == NONE)).distance);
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
    var ongoing = Subject();
    if me.mind.action != NO_ACTION {
        ongoing = current_subject(me, rules.actions[me.mind.action].aim);
    }
    var best = Best(Choice(NO_ACTION, NONE, 0.0, -1e30), 0.0, 0u);
    var out_of_reach = best.choice.worth;
    for (var action = 0u; action < config.actions; action++) {
        let rule = rules.actions[action];
        if !includes(rule.groups, me.mind) {
            continue;
        }
        // The action under way keeps its subject, need not meet its condition again, and wins a tie.
        let current = action == me.mind.action;
        var options = Options(1u, 0u, true);
        if !current {
            options = options_for(me, thinker, rule);
        }
        var fault = false;
        for (var n = 0u; n < options.count; n++) {
            var it = ongoing;
            if !current {
                it = nth_subject(me, thinker, rule.aim, options.first, n);
            }
            let subject_key = mix_in(key, it.id);
            let offer = action_offer(action, me, it, subject_key);
            var worth = offer.score;
            if seeks_mood && rule.moves_mood == 1u {
                worth += potential_value(me.mind, mood_change(me.mind, offer.factors));
            }
            let takes = select(it.distance / (me.mind.free_speed * rule.pace) + offer.seconds, -1.0, current);
            let candidate = Best(Choice(action, it.id, offer.seconds, worth), takes, mix_in(subject_key, ~action));
            let offered = (offer.allowed | current) & (it.id != NONE);
            if offered & options.reachable & beats(candidate, best) {
                best = candidate;
            }
            out_of_reach = select(out_of_reach, max(out_of_reach, worth), offered & !options.reachable);
            fault |= offer.fault & (it.id != NONE);
        }
        if fault {
            tally(action_counter(action, FAULTS), me.slot);
        }
    }
    if HAS_WALLS && out_of_reach > best.choice.worth && me.mind.cut_off == 0u && region_at(map_cell(me.position)) != NO_REGION {
        set_cut_off(me.index, 1u);
        tally(CUT_OFF, me.slot);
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
