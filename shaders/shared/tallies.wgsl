// Counts that run through the whole run, each with a few of the first agents that it counted.
// `src/layout/counters.rs` names them. Nothing in the simulation reads any of this.

fn action_counter(action: u32, which: u32) -> u32 {
    return FIXED_COUNTERS + action * ACTION_COUNTERS + which;
}

/// Of faults. After the events' come the filters'.
fn event_counter(event: u32) -> u32 {
    return action_counter(config.actions, event);
}

/// A count is two words, and is kept in shards so that threads seldom wait for each other. Copies with seeds of
/// their own have a shard each. `slot` may be NONE.
fn add_to_tally(counter: u32, index: u32, slot: u32) {
    let shard = select((select(slot, index, slot == NONE) >> 11u) % TALLY_SHARDS, index / config.agents, OWN_SEEDS);
    let at = shard * config.tally_stride + 2u * counter;
    if atomicAdd(&commons[at], 1u) == NONE {
        atomicAdd(&commons[at + 1u], 1u);
    }
}

/// Bids for one of a counter's seats for examples, unless it is taken. `end_tick` seats the highest bidder.
fn testify(counter: u32, seat: u32, index: u32, slot: u32) {
    let at = config.witnesses_at + (counter * WITNESSES + seat % WITNESSES) * WITNESS_WORDS;
    if FINDS && common_word(at + WITNESS_TICK) == 0u {
        if atomicMax(&commons[at + WITNESS_BID], select(BY_SLOT | slot, BY_INDEX | index, slot == NONE)) == 0u {
            append(config.hearings_at, at);
        }
    }
}

fn tally(counter: u32, index: u32, slot: u32) {
    add_to_tally(counter, index, slot);
    testify(counter, index, index, slot);
}
