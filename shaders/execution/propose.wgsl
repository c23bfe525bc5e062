// The first phase of the two-phase commit: detects arrival, times the action, and proposes the transaction that
// advances or ends it. It runs before the deciders, so that an agent that finishes chooses again in the same think.
// Reads: minds, published records, spots. Writes: the agent's own stage, and claims.
// Imports: execution/transactions, generated/conditions, generated/mind, generated/rules, layers/attention/impressions
// Imports: layers/things/pool
// Imports: lib/agent, lib/atomics, lib/common, lib/destination, lib/records, lib/subject, spatial/lines, spatial/map
// Imports: movement/queueing, stats/reasons

/// In metres. A partner's published position may be a think old, so it is followed this far past the edge of sight.
const BENEFIT_OF_DOUBT = 1.0;
/// In seconds: how long a spot waits for an agent whose turn has come to walk up to it.
const LATEST = 60.0;

fn has_lost_partner(me: Agent, aim: u32, it: Subject) -> bool {
    if fails_for((it.status & STATUS_GONE) != 0u, REASON_PARTNER_LEFT) {
        return true;
    }
    if ATTENDS && aim == TARGET_NOTICED && !is_held(me.mind) {
        return (impression_on(me, it.id) & NOTICED) == 0u;
    }
    let is_far = it.distance > config.sight + BENEFIT_OF_DOUBT;
    return aim == TARGET_NEIGHBOUR && !is_held(me.mind)
        && (is_far || !in_sight(eye_at(me.position), published_position(it.index)));
}

fn gives_up(me: Agent, rule: ActionRule, it: Subject) -> bool {
    // Touching the crowd at a spot counts as arriving. An agent or a point has no such rule, so a chase can stick.
    let is_chase = is_with_agent(rule.aim) || (GOES_FAR && rule.aim == TARGET_POINT);
    // An agent whose partner may be anywhere has a route to it, and one that keeps in reach catches up.
    let stands_by = rule.aim == TARGET_NEIGHBOUR || (me.mind.stage != STAGE_WALKING && !has_flag(rule, RULE_KEEPS_REACH));
    return fails_for(!includes(rule.groups, me.mind), REASON_GROUP)
        || fails_for(is_with_agent(rule.aim) && stands_by && is_shut_off(me, rule, it), REASON_CUT_OFF)
        || fails_for(is_with_agent(rule.aim) && has_lost_partner(me, rule.aim, it), REASON_PARTNER_LOST)
        || fails_for(has_lost_piece(me, rule), REASON_THING_GONE)
        || fails_for(is_chase && is_stuck(moved[me.slot].goal, me.mind), REASON_STUCK)
        || !checked(action_needs(me.mind.action, me, it, choice_key(me, it.id)));
}

fn has_arrived(me: Agent, rule: ActionRule, it: Subject) -> bool {
    if is_with_agent(rule.aim) || (GOES_FAR && rule.aim == TARGET_POINT) {
        return is_within_reach(me, rule, it);
    }
    // Reaching a point does not count: for a member of a party it is only a rally point on the way.
    return (moved[me.slot].goal & ARRIVED) != 0u && (moved[me.slot].goal & GOAL_KIND) != TO_POINT;
}

/// The transaction that the agent needs now, or NONE if its action just goes on.
fn next_transaction(agent: Agent) -> u32 {
    var me = agent;
    if is_riding(me.mind) {
        return select(NONE, TO_COMPLETE, me.mind.stand == ALIGHTED);
    }
    let rule = rules.actions[me.mind.action];
    let it = current_subject(me, rule.aim);
    if fails_for(me.mind.alarmed == 1u && is_held(me.mind), REASON_ALARMED) || gives_up(me, rule, it) {
        return TO_GIVE_UP;
    }
    if me.mind.stage == STAGE_WALKING {
        let arrived = has_arrived(me, rule, it);
        if HAS_QUEUES && has_flag(rule, RULE_QUEUES) {
            return select(NONE, TO_JOIN, arrived || is_at_queue(me, it));
        }
        if SYNCS && has_flag(rule, RULE_SYNCS) {
            let is_late = fails_for(clock.tick - me.mind.waits_since > rule.patience, REASON_PARTNER_LATE);
            return select(select(NONE, TO_MEET, arrived && seeks_me(me, it)), TO_GIVE_UP, is_late);
        }
        if !arrived || (ASKS && has_flag(rule, RULE_ASKS)) {
            return select(NONE, TO_ASK, arrived);
        }
        me.mind.ends += clock.tick;
        set_ends(me.index, me.mind.ends);
        set_stage(me.index, STAGE_DOING);
    }
    // Pause the action's timer while the agent catches up with its partner.
    if KEEPS_REACH && has_flag(rule, RULE_KEEPS_REACH) && me.mind.stage == STAGE_DOING && !is_within_reach(me, rule, it) {
        set_ends(me.index, max(me.mind.ends, clock.tick) - clock.tick);
        set_stage(me.index, STAGE_WALKING);
        return NONE;
    }
    if me.mind.stage == STAGE_QUEUED || clock.tick < me.mind.ends {
        return NONE;
    }
    // The agent's turn may have come while it was still far down the queue.
    if HAS_QUEUES && me.mind.stage == STAGE_SERVED && !has_arrived(me, rule, it)
        && it.distance > load_spot(it.id).radius + WITHIN_REACH {
        return select(NONE, TO_GIVE_UP, fails_for(f32(clock.tick - me.mind.ends) * config.dt > LATEST, REASON_LATE));
    }
    return select(NONE, TO_COMPLETE, checked(action_is_over(me.mind.action, me, it, outcome_key(me))));
}

@compute @workgroup_size(WORKGROUP)
fn propose(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    use_profile(me.mind.profile);
    // A host proposes for its guest too. An agent makes at most one signal per think, so it waits if it has just
    // signalled entering or leaving a room.
    let is_guest = ASKS && me.mind.stage == STAGE_GUEST && me.mind.alarmed == 0u;
    if me.mind.action == NO_ACTION || is_guest || (ANNOUNCES && me.mind.announced == 1u) {
        return;
    }
    let transaction = next_transaction(me);
    tally_transaction(me, NONE);
    if transaction == NONE {
        return;
    }
    append(config.transactions_at, n | (transaction << TRANSACTION_SHIFT));
    due.thinkers[n].called = take_reason();
    if CLAIMS {
        me.mind.tries = min(me.mind.tries + 1u, MOST_TRIES);
        set_tries(me.index, me.mind.tries);
        let claim = other_claim(me, transaction);
        due.thinkers[n].claim = claim;
        due.thinkers[n].bid = bid_of(me);
        atomicMax(&atomics[own_claim(me.index)], bid_of(me));
        if claim != NONE {
            atomicMax(&atomics[claim], bid_of(me));
        }
    }
}
