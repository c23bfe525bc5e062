// Each thinker renews its beliefs about the spots that it sees, and about the one that it has come to.
// Reads: the map, spots, its body's goal. Writes: the agent's own ledgers.
// Imports: generated/mind, generated/rules, layers/spot_memory/ledgers, lib/agent, lib/atomics, lib/common
// Imports: lib/destination, lib/records, spatial/lines, spatial/map, spatial/sheets

fn true_value(copy: u32, spot: u32, fact: u32) -> f32 {
    if fact < FACT_QUEUE {
        return spot_value(copy, spot, fact);
    }
    let queued = spot_count(copy, spot, RECORD_QUEUED);
    return f32(select(queued, spot_count(copy, spot, RECORD_COUNT) - queued, fact == FACT_USERS));
}

fn note_spot(me: Agent, ledger: u32, spot: u32) {
    let rule = ledger_rule(ledger);
    let at = look_up_spot(me.index, ledger, spot).at;
    let is_full = (rule.flags & LEDGER_KNOWS_ROOM) != 0u && spot_count(me.copy, spot, RECORD_VACANCIES) == 0u;
    set_ledgers_word(me.index, at, (spot + 1u) | select(0u, LEDGER_WAS_FULL, is_full));
    set_ledgers_word(me.index, at + 1u, clock.tick);
    for (var n = 0u; n < rule.values; n++) {
        let fact = extractBits(rule.facts[n / 4u], 8u * (n % 4u), 8u);
        set_ledgers_word(me.index, at + LEDGER_HEAD + n, bitcast<u32>(true_value(me.copy, spot, fact)));
    }
}

/// Whether the agent is at the spot of its action, at the edge of the crowd there, or as near as the end of its queue.
fn has_come_to(me: Agent, spot: u32) -> bool {
    let goal = moved[me.slot].goal;
    let queued = spot_count(me.copy, spot, RECORD_QUEUED);
    let tail = load_spot(spot).radius + QUEUE_PITCH * f32(queued) + 2.0 * WITHIN_REACH;
    return me.mind.stage != STAGE_WALKING || ((goal & ARRIVED) != 0u && (goal & GOAL_KIND) != TO_POINT)
        || (queued > 0u && distance_between(me.position, load_spot(spot).position) <= tail);
}

fn is_in_range(me: Agent, spot: u32) -> bool {
    return distance_between(me.position, load_spot(spot).position) <= config.sight + load_spot(spot).radius;
}

@compute @workgroup_size(WORKGROUP)
fn see_spots(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    use_profile(me.mind.profile);
    let has_spot = me.mind.action != NO_ACTION && is_at_spot(rules.actions[me.mind.action].aim);
    for (var ledger = 0u; ledger < at_runtime(BELIEF_LEDGERS); ledger++) {
        let rule = ledger_rule(ledger);
        var spots = NO_KEYS;
        if (rule.flags & LEDGER_HAS_NEAREST) != 0u {
            let nearest = nearest_spot(rule.place, me.position);
            if nearest != NONE && is_in_range(me, nearest) {
                spots = spots_around(nearest);
            }
        }
        // The agent's own spot comes last, so that no other takes its entry.
        var own = select(NONE, me.mind.subject, has_spot && spot_word(me.mind.subject, SPOT_PLACE) == rule.place);
        while spots.low.x != NONE || own != NONE {
            let is_own = spots.low.x == NONE;
            let spot = select(spots.low.x, own, is_own);
            spots = without_first(spots);
            own = select(own, NONE, is_own);
            if (is_own && has_come_to(me, spot))
                || (is_in_range(me, spot) && in_sight(eye_at(me.position), load_spot(spot).position)) {
                note_spot(me, ledger, spot);
            }
        }
    }
}
