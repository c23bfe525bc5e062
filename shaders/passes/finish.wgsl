// The executor's second half: notices arrival, spends the action's time, and completes it. Completing
// applies the effects, moves the mood (Paige 2020, eq. 6.14-6.18) and changes the perception of those
// nearby (6.22-6.24). It comes before the deciders, so that an agent chooses again at the same think.
// Reads: the agent's thinker, its partner's published record. Writes: its own mind, ties and goal.

/// In metres: how near a partner must be for the action to begin, and whose perception it changes.
const WITHIN_REACH = 1.5;
const VICINITY = 5.0;
/// A partner's published position may be a think old, so it is followed a little past the edge of sight.
const BENEFIT_OF_DOUBT = 1.0;

fn outcome_key(me: Agent) -> u32 {
    return stream_key(me.key, STREAM_OUTCOME, clock.tick);
}

fn set_free(me: Agent) {
    set_action(me.index, NO_ACTION);
    set_free_at(me.index, clock.tick);
}

/// Gives the action's potential value.
fn complete(me: Agent, it: Subject) -> f32 {
    let action = me.mind.action;
    var outcome = action_outcome(action, me, it, outcome_key(me));
    let change = mood_change(me.mind, outcome.factors) * f32(rules.actions[action].moves_mood);
    outcome.mind.pleasantness += change.x;
    outcome.mind.energy += change.y;
    store_mind(me.index, outcome.mind);
    set_free(me);
    tally(action_counter(action, COMPLETED), me.slot);
    if outcome.fault {
        tally(action_counter(action, FAULTS), me.slot);
    }
    return potential_value(me.mind, change);
}

fn reappraise(me: Agent, held: Ties, id: u32, value: f32) -> Ties {
    var changed = held;
    if tie_record(held, id) == 0u {
        changed = with_stranger(held, id);
    }
    let record = tie_record(changed, id);
    if record == 0u {
        tally(OVERFLOW_TIES, me.slot);
    }
    return with_perception(changed, id, perception_bits(perception_after(me.mind, perception_in(record), value)));
}

/// The partner comes first, so that it gets a tie if anyone does.
fn reappraise_all(me: Agent, n: u32, partner: u32, onlookers: u32, value: f32) {
    var held = ties[me.index];
    if partner != NONE {
        held = reappraise(me, held, partner, value);
    }
    for (var k = 0u; k < onlookers; k++) {
        let seen = unpack_seen(due.thinkers[n].seen[k]);
        if seen.id != partner && seen.distance <= VICINITY {
            held = reappraise(me, held, seen.id, value);
        }
    }
    ties[me.index] = held;
}

fn has_lost_partner(me: Agent, it: Subject) -> bool {
    return (it.other.status & STATUS_GONE) != 0u
        || it.distance > config.sight + BENEFIT_OF_DOUBT
        || !in_sight(eye_at(me.position), vec2f(it.other.x, it.other.y));
}

@compute @workgroup_size(WORKGROUP)
fn finish(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    let action = me.mind.action;
    if action == NO_ACTION {
        return;
    }
    let aim = rules.actions[action].aim;
    let it = current_subject(me, aim);
    let with_partner = HAS_PARTNERS && aim == TARGET_NEIGHBOUR;
    if with_partner && has_lost_partner(me, it) {
        set_free(me);
        return;
    }
    var ends = me.mind.ends;
    if ends == NONE && select((moved[me.slot].goal & ARRIVED) != 0u, it.distance <= WITHIN_REACH, with_partner) {
        ends = clock.tick + me.mind.duration;
        set_ends(me.index, ends);
    }
    if clock.tick < ends {
        return;
    }
    let over = action_is_over(action, me, it, outcome_key(me));
    if over.fault {
        tally(action_counter(action, FAULTS), me.slot);
    }
    if over.holds {
        let value = complete(me, it);
        let onlookers = due.thinkers[n].seen_count * rules.actions[action].moves_mood;
        if HAS_PARTNERS && (with_partner || onlookers > 0u) {
            reappraise_all(me, n, select(NONE, it.id, with_partner), onlookers, value);
        }
    }
}

fn take_exit(slot: u32) {
    let me = load_agent(slot, index_of(moved[slot].copy, moved[slot].id), 0.0);
    complete(me, somewhere(me.mind.subject, 0.0));
    set_left_at(me.index, clock.tick);
    set_mark_x(me.index, me.position.x);
    set_mark_y(me.index, me.position.y);
    set_walked_in_all(me.index, moved[slot].walked);
    moved[slot].goal |= GONE;
    if HAS_PARTNERS {
        published[me.index].status = NO_PARTNER | STATUS_GONE;
    }
}

/// Runs over every body, so that one that reaches an exit is out of the way at once.
@compute @workgroup_size(WORKGROUP)
fn leave(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        if (moved[slot].goal & (EXIT | ARRIVED)) == (EXIT | ARRIVED) {
            take_exit(slot);
        }
    }
}
