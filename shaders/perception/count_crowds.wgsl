// Counts the agents walking to each area, in rings by distance.
// Reads: moved, the map. Writes: each place's record, which is its rings' counts and then their running sums.
// Imports: lib/agent, lib/atomics, lib/common, lib/destination, lib/records, perception/crowds, spatial/map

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
