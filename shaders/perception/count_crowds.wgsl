// Counts those who are on their way to each area, in rings round it, so that an agent can tell how many are
// ahead of it. A plain count would send those at the front of a crowd away as readily as those at its back.
// Reads: moved, the map. Writes: the places' records, each of which is its rings' counts and then their running sums.

/// Rings widen with distance, as its square root. The last starts at 245 m.
fn ring_of(place: u32, position: vec2f) -> f32 {
    let away = distance(position, nearest_in_rect(place_rect(place), position, 0.0));
    return min(3.0 * sqrt(away), f32(CROWD_RINGS) - 0.01);
}

fn crowd_ahead(me: Agent, place: u32) -> f32 {
    let ring = ring_of(place, me.position);
    let at = world_record(me.copy) + place_word(place, PLACE_CROWD) + CROWD_RINGS + u32(ring);
    // Before the first sum lies the last count, which is 0 by now.
    return mix(f32(atomic_word(at - 1u)), f32(atomic_word(at)), fract(ring));
}

@compute @workgroup_size(WORKGROUP)
fn count_crowds(thread: Thread) {
    let share = light_share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let goal = moved[slot].goal;
        let place = goal & GOAL_INDEX;
        if is_walking(goal) && (goal & GOAL_KIND) == TO_AREA && place_word(place, PLACE_CROWD) != NONE {
            let record = world_record(copy_or_first(moved[slot].copy)) + place_word(place, PLACE_CROWD);
            atomicAdd(&atomics[record + u32(ring_of(place, moved[slot].position))], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_crowds(thread: Thread) {
    let copy = thread_index(thread) / config.places;
    let offset = place_word(thread_index(thread) % config.places, PLACE_CROWD);
    if copy >= config.copies || offset == NONE {
        return;
    }
    let record = world_record(copy) + offset;
    var sum = 0u;
    for (var ring = 0u; ring < CROWD_RINGS; ring++) {
        sum += atomicExchange(&atomics[record + ring], 0u);
        set_atomic_word(record + CROWD_RINGS + ring, sum);
    }
}
