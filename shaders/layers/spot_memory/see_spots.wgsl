// Each thinker renews its belief about its own spot if it sees it or has come to it, and now and then those about the
// other spots in sight.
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

/// The distance to a spot, as a share of that from which it can be seen.
fn remoteness(me: Agent, spot: Spot) -> f32 {
    return distance_between(me.position, spot.position) / (config.sight + spot.radius);
}

/// The agent's `own` spot comes last, so that no other takes its entry. It may be NONE.
fn look_at_spots(me: Agent, ledger: u32, around: Eight, own: u32) {
    var spots = around;
    var is_own = false;
    while !is_own && (spots.low.x != NONE || own != NONE) {
        is_own = spots.low.x == NONE;
        let spot = select(spots.low.x, own, is_own);
        let circle = load_spot(spot);
        spots = without_first(spots);
        // They are in order of distance from the first, so after one this far away none is in range.
        if remoteness(me, circle) > 3.0 {
            spots = NO_KEYS;
        }
        if (is_own && has_come_to(me, spot))
            || (remoteness(me, circle) <= 1.0 && in_sight(eye_at(me.position), circle.position)) {
            note_spot(me, ledger, spot);
        }
    }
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
    let looks_round = (clock.tick - 1u) / THINK_TICKS % SPOTS_SEEN_ROUNDS == 0u;
    for (var ledger = 0u; ledger < at_runtime(BELIEF_LEDGERS); ledger++) {
        let rule = ledger_rule(ledger);
        var spots = NO_KEYS;
        if looks_round && (rule.flags & LEDGER_HAS_NEAREST) != 0u {
            let nearest = nearest_spot(rule.place, me.position);
            if nearest != NONE && remoteness(me, load_spot(nearest)) <= 1.0 {
                spots = spots_around(nearest);
            }
        }
        let own = select(NONE, me.mind.subject, has_spot && spot_word(me.mind.subject, SPOT_PLACE) == rule.place);
        if spots.low.x != NONE || own != NONE {
            look_at_spots(me, ledger, spots, own);
        }
    }
}
