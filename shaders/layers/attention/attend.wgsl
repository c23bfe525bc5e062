// Lets each thinking agent take in the waypoints and the agents in its sight, and forget those that it has not
// seen for a while (Paige 2020, 6.2.2).
// Reads: the map, those seen and their minds. Writes: the agent's own ties, impressions, recall and visits.

var<private> recall: array<vec4u, RECALL_FOURS>;

/// Nothing new is taken in during a look, whose length was set by what was waiting at its start.
fn is_looking(mind: Mind) -> bool {
    return ATTENDS && mind.action != NO_ACTION && has_flag(rules.actions[mind.action], RULE_LOOKS);
}

fn ticks_unseen(slots: vec4u) -> vec4u {
    return (vec4u(clock.tick << SEEN_SHIFT) - ((slots >> vec4u(SEEN_SHIFT)) << vec4u(SEEN_SHIFT))) >> vec4u(SEEN_SHIFT);
}

/// How readily each of four slots is given up, above its number: its own waypoint's first, then an empty one, and
/// then the one longest unseen.
fn readiness(slots: vec4u, first: u32, waypoint: u32) -> vec4u {
    let spare = select(ticks_unseen(slots), vec4u(1u << 20u), slots == vec4u());
    let rank = select(spare, vec4u(1u << 21u), (slots & vec4u(RECALLED)) == vec4u(waypoint + 1u));
    return rank * 4u * RECALL_FOURS + first + vec4u(0u, 1u, 2u, 3u);
}

fn remember(waypoint: u32, takes_in: bool) {
    var ranks = vec4u();
    for (var n = 0u; n < RECALL_FOURS; n++) {
        ranks = max(ranks, readiness(recall[n], 4u * n, waypoint));
    }
    let best = max(max(ranks.x, ranks.y), max(ranks.z, ranks.w));
    let is_new = best / (4u * RECALL_FOURS) != (1u << 21u);
    let slot = select(best % (4u * RECALL_FOURS), NONE, is_new && !takes_in);
    let fresh = (clock.tick << SEEN_SHIFT) | select(LOOKED_AT, 0u, ATTENDS) | (waypoint + 1u);
    for (var n = 0u; n < RECALL_FOURS; n++) {
        let kept = recall[n] & vec4u(select(LOOKED_AT, 0u, is_new));
        recall[n] = select(recall[n], kept | vec4u(fresh), 4u * n + vec4u(0u, 1u, 2u, 3u) == vec4u(slot));
    }
}

/// An exit stays unvisited, so that one who only passes it still has somewhere to go.
fn visit(me: Agent, waypoint: u32) {
    if !has_visited(me.index, waypoint) && !is_exit_waypoint(waypoint) {
        let word = VISITED_WORD + waypoint / 32u;
        set_mind_word(me.index, word, mind_word(me.index, word) | (1u << (waypoint % 32u)));
        set_mind_word(me.index, FOUND_AT_WORD, clock.tick);
    }
}

/// It always makes out the nearest waypoint, and at a waypoint those linked to it, so it is never lost.
fn attend_to_waypoints(me: Agent) {
    let reached = waypoint_reached(me.slot);
    let nearest = select(reached, nearest_spot(0u, me.position), reached == NONE);
    if nearest == NONE {
        return;
    }
    for (var n = 0u; n < RECALL_FOURS; n++) {
        let slots = mind_four(me.index, RECALL_WORD + 4u * n);
        recall[n] = select(slots, vec4u(), vec4f(ticks_unseen(slots)) * config.dt > vec4f(f32(REMEMBERED)));
    }
    let eye = eye_at(me.position);
    let takes_in = !is_looking(me.mind);
    var hops_made_out = 0u;
    for (var n = 0u; n < min(config.waypoints, 4u * RECALL_FOURS); n++) {
        let entry = nth_from(nearest, n);
        let spot = load_spot(entry.x);
        let away = distance(me.position, spot.position);
        let is_seen = away <= config.sight && in_sight(eye, spot.position);
        if (is_seen && away <= spot.radius) || entry.x == reached {
            visit(me, entry.x);
            hops_made_out |= u32(n == 0u);
        }
        if is_seen || entry.y <= hops_made_out {
            remember(entry.x, takes_in);
        }
    }
    for (var n = 0u; n < RECALL_FOURS; n++) {
        set_mind_four(me.index, RECALL_WORD + 4u * n, recall[n]);
    }
}

/// A tie outlasts the look that the other was given.
fn faded(impressions: vec4u, records: vec4u) -> vec4u {
    return select(impressions, impressions & vec4u(TOLD | MET), seconds_unseen(records) > vec4u(REMEMBERED));
}

fn attend_to_agents(me: Agent, thinker: u32) {
    let records = tie_records(me.index);
    var impressions = impressions_of(me.index);
    impressions = Eight(faded(impressions.low, records.low), faded(impressions.high, records.high));
    for (var n = 0u; n < select(due.thinkers[thinker].seen_count, 0u, is_looking(me.mind)); n++) {
        let id = unpack_seen(due.thinkers[thinker].seen[n]).id;
        var slots = slots_of(me.index, id);
        let impression = word_in(impressions, slots);
        if (impression & (CAUGHT_EYE | NOTICED)) != 0u {
            continue;
        }
        let verdict = is_worth_a_look(0u, me, seen_subject(me, thinker, n), mix_in(stream_key(me.key, STREAM_LOOK, 0u), id));
        if verdict.fault {
            tally_for(me, event_counter(config.events + config.filters));
        }
        if verdict.holds && slots == 0u {
            slots = admit_stranger(me.index, id);
            if slots == 0u {
                add_to_tally(OVERFLOW_TIES, me.index, me.slot);
            }
        }
        impressions = with_word_in(impressions, slots, impression | select(0u, CAUGHT_EYE, verdict.holds));
    }
    set_impressions(me.index, impressions);
}

@compute @workgroup_size(WORKGROUP)
fn attend(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if HAS_WAYPOINTS {
        attend_to_waypoints(me);
    }
    if ATTENDS {
        attend_to_agents(me, n);
    }
}
