// An agent's memory of waypoints (Paige 2020, 6.2.2).
// It marks those that it reaches as visited, remembers those in its sight, and forgets the rest.
// Imports: generated/mind, layers/attention/impressions, layers/exploration/waypoints, lib/agent, lib/records
// Imports: lib/ties, spatial/lines, spatial/map, spatial/sheets

var<private> recall: array<vec4u, RECALL_FOURS>;

fn ticks_unseen(slots: vec4u) -> vec4u {
    return (vec4u(clock.tick << SEEN_SHIFT) - ((slots >> vec4u(SEEN_SHIFT)) << vec4u(SEEN_SHIFT))) >> vec4u(SEEN_SHIFT);
}

/// Replacement keys for four slots, with the slot's number in the low bits. The highest is the slot that already holds
/// `waypoint`, then an empty slot, then the one unseen for longest.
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

/// An exit is never marked as visited, so that an agent that only passes it still has somewhere to go.
fn visit(me: Agent, waypoint: u32) {
    if !has_visited(me.index, waypoint) && !is_exit_waypoint(waypoint) {
        let word = waypoint / 32u;
        set_visited_word(me.index, word, visited_word(me.index, word) | (1u << (waypoint % 32u)));
        set_found_at(me.index, clock.tick);
    }
}

/// An agent always perceives the nearest waypoint and, once there, the waypoints linked to it, so it is never lost.
fn attend_to_waypoints(me: Agent) {
    let reached = waypoint_reached(me.slot);
    let nearest = select(reached, nearest_spot(0u, me.position), reached == NONE);
    if nearest == NONE {
        return;
    }
    for (var n = 0u; n < RECALL_FOURS; n++) {
        let slots = recall_four(me.index, 4u * n);
        recall[n] = select(slots, vec4u(), vec4f(ticks_unseen(slots)) * config.dt > vec4f(f32(REMEMBERED)));
    }
    let eye = eye_at(me.position);
    let takes_in = !is_looking(me.mind);
    var hops_made_out = 0u;
    for (var n = 0u; n < min(config.waypoints, 4u * RECALL_FOURS); n++) {
        let entry = nth_from(nearest, n);
        let spot = load_spot(entry.x);
        let away = distance_between(me.position, spot.position);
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
        set_recall_four(me.index, 4u * n, recall[n]);
    }
}
