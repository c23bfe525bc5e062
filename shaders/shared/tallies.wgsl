// Counts that run through a whole run. Each is two words, and is kept in shards so that threads
// seldom wait for each other.

@group(0) @binding(6) var<storage, read_write> tallies: array<atomic<u32>>;

/// Adds one. `slot` only picks the shard.
fn tally(counter: u32, slot: u32) {
    let at = (slot >> 11u) % TALLY_SHARDS * config.tally_stride + 2u * counter;
    if atomicAdd(&tallies[at], 1u) == NONE {
        atomicAdd(&tallies[at + 1u], 1u);
    }
}

fn action_counter(action: u32, which: u32) -> u32 {
    return FIXED_COUNTERS + action * ACTION_COUNTERS + which;
}

fn event_counter(event: u32) -> u32 {
    return action_counter(config.actions, event);
}
