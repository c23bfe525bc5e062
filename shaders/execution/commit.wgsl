// The second phase of the two-phase commit: carries out the transactions that won their claims.
// Completing an action applies its effects, moves the mood (Paige 2020, eq. 6.14-6.18) and changes the agent's
// perception of the agents nearby (eq. 6.22-6.24).
// Reads and writes: the agent's own mind and ties, and the partner or spot that it has claimed.
// Imports: decision/party, execution/signals, execution/transactions, generated/completions, generated/conditions
// Imports: generated/mind, generated/rules, layers/attention/impressions, layers/attitudes/stimuli
// Imports: layers/emotion/appraise, layers/emotion/feel, layers/episodes/episodes, layers/exploration/waypoints
// Imports: layers/facts/patterns, layers/mood/mood, layers/planning/plans, lib/agent, lib/atomics, lib/common
// Imports: layers/spot_memory/ledgers
// Imports: lib/destination, lib/records, lib/subject, lib/thinker, lib/ties, spatial/map, spatial/sheets, stats/diary
// Imports: spatial/stations, stats/endings, stats/reasons

/// In metres: completing an action changes the agent's perception of others within this distance.
const VICINITY = 5.0;

/// `how` is COMPLETED or FAILED.
fn end_action(me: Agent, how: u32) {
    note_ending(me, how == COMPLETED, take_reason());
    set_free(me.index);
    leave_queue(me);
    if is_held(me.mind) {
        set_free(index_of(me.copy, me.mind.subject));
    }
    write_diary(me.index, select(DIARY_FAILED, DIARY_COMPLETED, how == COMPLETED), me.mind.action, me.mind.subject);
}

/// Applies the action's effects. In the returned outcome, `factors` holds the change of mood.
fn complete(me: Agent, it: Subject) -> Outcome {
    let rule = rules.actions[me.mind.action];
    var outcome = action_outcome(me.mind.action, me, it, outcome_key(me));
    outcome.factors = mood_change(me.mind, outcome.factors) * f32(has_flag(rule, RULE_MOVES_MOOD));
    outcome.mind.pleasantness += outcome.factors.x;
    outcome.mind.energy += outcome.factors.y;
    store_completed(me.index, outcome.mind);
    if TAKES_CHANCES && rule.gives.x != 0u {
        set_facts(me.index, with_pattern(outcome.mind.facts, rule.gives));
    }
    if GOES_TO_SPOTS && rule.aim == TARGET_PATROL {
        let first = place_word(rule.aim_index, PLACE_FIRST_SPOT);
        set_mind_word(me.index, rule.word, first + (it.id + 1u - first) % place_word(rule.aim_index, PLACE_SPOTS));
    }
    checked(Verdict(true, outcome.fault));
    return outcome;
}

/// The partner comes first, so that it has first call on a free tie slot.
fn reappraise_all(me: Agent, n: u32, partner: u32, onlookers: u32, value: f32) {
    for (var k = 0u; k <= onlookers; k++) {
        var id = partner;
        if k > 0u {
            let seen = unpack_seen(due.thinkers[n].seen[k - 1u]);
            id = select(NONE, seen.id, seen.id != partner && seen.distance <= VICINITY);
        }
        if id != NONE {
            reappraise(me.index, me.mind, id, value, 0.0);
        }
    }
}

/// Sends a new signal, or one that the agent has heard, to its partner or to every agent in reach.
fn pass_on(me: Agent, n: u32, it: Subject, signal: Signal) {
    let rule = rules.actions[me.mind.action];
    if !has_flag(rule, RULE_SIGNALS_PARTNER) {
        shout(n, Shout(rule.signal, me.mind.room, signal));
    } else if is_news_to(it.index, rule.signal, signal)
        && is_in_view(it.index, rule.signal, offset_to(me.position, published_position(it.index))) {
        keep_signal(it.index, rule.signal, signal, me.id, 0u);
    }
    if HAS_EMOTIONS && !has_flag(rule, RULE_TELLS) {
        anticipate(me, rules.signals[rule.signal].feels, select(NONE, it.id, is_with_agent(rule.aim)));
    }
}

/// Updates the memories of the agent and its partner after an action that looks, shares knowledge or has a partner.
fn learn(me: Agent, rule: ActionRule, it: Subject) {
    let shares = HAS_WAYPOINTS && has_flag(rule, RULE_SHARES);
    if shares {
        share_visited(me.index, it.index);
    }
    if BELIEF_LEDGERS > 0u && has_flag(rule, RULE_SHARES) {
        tell_beliefs(me.index, it.index);
    }
    if KNOWLEDGE != 0u && has_flag(rule, RULE_SHARES) {
        set_tags(it.index, load_mind(it.index).tags | (me.mind.tags & KNOWLEDGE));
    }
    if ATTENDS && has_flag(rule, RULE_LOOKS) {
        look_at_all(me.index);
    }
    if ATTENDS && is_with_agent(rule.aim) {
        var impression = impression_on(me, it.id) | MET;
        if shares {
            impression = (impression & ~TOLD) | visited_count(me.index);
        }
        set_impressions(me.index, with_word_in(impressions_of(me.index), slots_of(me.index, it.id), impression));
    }
    if ATTENDS && shares {
        note_told(it.index, me.id, visited_count(me.index));
    }
}

fn commit_completion(me: Agent, n: u32, it: Subject) {
    let rule = rules.actions[me.mind.action];
    var news = Signal();
    if HAS_SIGNALS && has_flag(rule, RULE_TELLS) {
        news = signal_held(me.index, rule.signal);
    }
    var partner_before = Mind();
    let may_stir = HAS_EMOTIONS && has_flag(rule, RULE_CLAIMS_OTHER);
    if may_stir {
        partner_before = load_mind(it.index);
    }
    let outcome = complete(me, it);
    log_feeling(me.index, raised(me.mind, outcome.mind), NONE);
    if may_stir {
        let partner = load_mind(it.index);
        log_feeling(it.index, raised(partner_before, partner), me.id);
        blame(it.index, partner_before, partner, me.id, me.position);
    }
    learn(me, rule, it);
    if is_with_agent(rule.aim) {
        write_diary(it.index, DIARY_UNDERWENT, me.mind.action, me.id);
    }
    stimulate(me.index, select(NONE, it.id, is_with_agent(rule.aim)), outcome.own);
    if HAS_PARTNERS {
        stimulate(it.index, me.id, outcome.others);
    }
    if HAS_SIGNALS && rule.signal != NONE {
        if !has_flag(rule, RULE_TELLS) {
            news = signal_from(me, outcome.about);
        }
        pass_on(me, n, it, news);
    }
    let onlookers = select(0u, due.thinkers[n].seen_count, has_flag(rule, RULE_MOVES_MOOD));
    if HAS_PARTNERS && (is_with_agent(rule.aim) || onlookers > 0u) {
        let partner = select(NONE, it.id, is_with_agent(rule.aim));
        reappraise_all(me, n, partner, onlookers, potential_value(me.mind, outcome.factors));
    }
}

fn can_be_asked(other: Mind) -> bool {
    let may_stop = other.action == NO_ACTION || has_flag(rules.actions[other.action], RULE_INTERRUPTIBLE);
    return may_stop && !is_held(other) && !is_in_queue(other) && !is_riding(other) && !has_left(other);
}

/// Returns whether the other agent has agreed.
fn ask(me: Agent, it: Subject) -> bool {
    if fails_for(!can_be_asked(load_mind(it.index)), REASON_BUSY)
        || fails_for(!checked(action_consent(me.mind.action, me, it, outcome_key(me))), REASON_REFUSED) {
        set_refusals(me.index, refusals_now(me.mind) | refuser_bit(it.id));
        return false;
    }
    set_doing(me.index, me.mind.action, STAGE_HOST);
    set_ends(me.index, clock.tick + me.mind.ends);
    set_doing(it.index, me.mind.action, STAGE_GUEST);
    set_subject(it.index, me.id);
    write_diary(it.index, DIARY_AGREED, me.mind.action, me.id);
    set_ends(it.index, clock.tick + me.mind.ends);
    return true;
}

/// Begins both actions in this tick, if the partner is waiting for the agent too (BASIC, 5.5.4).
fn meet(me: Agent, it: Subject) {
    let other = load_mind(it.index);
    let is_waiting = other.action != NO_ACTION && other.stage == STAGE_WALKING && other.subject == me.id;
    if is_waiting && has_flag(rules.actions[other.action], RULE_SYNCS) {
        set_doing(me.index, me.mind.action, STAGE_DOING);
        set_ends(me.index, clock.tick + me.mind.ends);
        set_doing(it.index, other.action, STAGE_DOING);
        set_ends(it.index, clock.tick + other.ends);
    }
}

/// Returns whether the queue had room.
fn join_queue(me: Agent) -> bool {
    let record = spot_record(me.copy, me.mind.subject);
    let vacancies = atomic_word(record + RECORD_VACANCIES);
    let place = spot_word(me.mind.subject, SPOT_PLACE);
    let is_shut_ride = ride_at(place).batch != 0u && world_value(me.copy, ride_at(place).variable) == 0.0;
    if fails_for(vacancies == 0u && is_shut_ride, REASON_SHUT) || fails_for(vacancies == 0u, REASON_FULL) {
        return false;
    }
    let ahead = atomicAdd(&atomics[record + RECORD_COUNT], 1u);
    set_atomic_word(spot_queue(record) + ahead, me.id);
    set_atomic_word(record + RECORD_VACANCIES, vacancies - 1u);
    atomicOr(&atomics[record + RECORD_CHANGED], 1u);
    set_doing(me.index, me.mind.action, STAGE_QUEUED);
    if ahead < place_word(place, PLACE_SERVES) && ride_at(place).batch == 0u {
        begin_service(me.index, me.mind, 0u);
    } else {
        set_rank(me.index, atomic_word(record + RECORD_QUEUED));
        set_stand(me.index, select(0u, 1u + (atomic_word(record + RECORD_CHANGED) >> 1u), HAS_QUEUE_LINES));
        set_mark_at(me.index, clock.tick);
    }
    return true;
}

fn has_luck(me: Agent, it: Subject) -> bool {
    if !TAKES_CHANCES || !has_flag(rules.actions[me.mind.action], RULE_CHANCY) {
        return true;
    }
    let chance = action_chance(me.mind.action, me, it, outcome_key(me));
    let succeeds = uniform_draw(stream_key(me.key, STREAM_LUCK, clock.tick)) < chance_in_episode(me.mind, chance.value);
    set_fumbled(me.index, u32(fails_for(!succeeds, REASON_CHANCE)));
    return checked(Verdict(succeeds, chance.fault));
}

/// The agent is loaded only after it has won its claims, since until then another winner may be writing to it.
@compute @workgroup_size(WORKGROUP)
fn commit(thread: Thread) {
    let item = item_for(thread, WORKGROUP, config.transactions_at);
    if item == NONE {
        return;
    }
    let transaction = item >> TRANSACTION_SHIFT;
    let n = item & ((1u << TRANSACTION_SHIFT) - 1u);
    if CLAIMS {
        let bid = due.thinkers[n].bid;
        if !(has_won(own_claim(index_of_thinker(n)), bid) & has_won(due.thinkers[n].claim, bid)) {
            return;
        }
    }
    let me = load_thinker(n);
    let it = current_subject(me, rules.actions[me.mind.action].aim);
    var goes_on = false;
    fails_for(transaction == TO_GIVE_UP, due.thinkers[n].called);
    let succeeds = transaction == TO_COMPLETE && has_luck(me, it);
    if succeeds {
        commit_completion(me, n, it);
    } else if HAS_QUEUES && transaction == TO_JOIN {
        goes_on = join_queue(me);
    } else if ASKS && transaction == TO_ASK {
        goes_on = ask(me, it);
    } else if SYNCS && transaction == TO_MEET {
        meet(me, it);
        goes_on = true;
    }
    let ended = select(select(FAILED, COMPLETED, succeeds), NONE, goes_on);
    tally_transaction(me, ended);
    if !goes_on {
        end_action(me, ended);
    }
}

fn take_exit(slot: u32) {
    let me = load_agent(slot, index_of(moved[slot].copy, moved[slot].id), 0.0);
    // The agent may have been drawn into another action since its last think.
    if me.mind.stage != STAGE_WALKING || me.mind.action == NO_ACTION {
        moved[slot].goal = NO_GOAL;
        return;
    }
    var it = somewhere(me.mind.subject, 0.0);
    it.best = true;
    let may_leave = checked(action_needs(me.mind.action, me, it, choice_key(me, it.id)));
    if may_leave {
        complete(me, it);
        // The agent will not think again, so count its goal now.
        if PLANS && has_reached_goal(load_mind(me.index)) {
            count_for_goal(me, REACHED);
        }
    }
    let ended = select(FAILED, COMPLETED, may_leave);
    tally_transaction(me, ended);
    end_action(me, ended);
    if may_leave {
        depart(me, clock.tick);
    } else {
        moved[slot].goal = NO_GOAL;
    }
}

/// Runs over every body, not only thinkers, so that a body that reaches an exit is out of the way at once.
@compute @workgroup_size(WORKGROUP)
fn leave(thread: Thread) {
    let share = light_share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        if (moved[slot].goal & (EXIT | ARRIVED)) == (EXIT | ARRIVED) {
            take_exit(slot);
        }
    }
}
