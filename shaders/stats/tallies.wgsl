// Counters that accumulate over the whole run, each with a few of the first agents that it counted as examples.
// `src/layout/counters.rs` names them. Nothing in the simulation reads any of this.
// Imports: lib/atomics, lib/records

fn action_counter(action: u32, which: u32) -> u32 {
    return FIXED_COUNTERS + action * ACTION_COUNTERS + which;
}

/// `which` is a reason to fail, or another of the counters that `src/layout/causes.rs` gives each action.
fn cause_counter(action: u32, which: u32) -> u32 {
    return action_counter(config.actions, action * CAUSE_COUNTERS + which);
}

/// The counter of a formula's faults: undefined or overflowing results. `rules.FUNCTION_faults` is the number of the
/// first formula in the generated function FUNCTION.
fn fault_counter(formula: u32) -> u32 {
    return cause_counter(config.actions, formula);
}

/// The counter of the faults of an event's formulas.
fn event_counter(event: u32) -> u32 {
    return fault_counter(event);
}

/// The address of a count's low word.
fn count_at(counter: u32, shard: u32) -> u32 {
    return shard * config.tally_stride + 2u * counter;
}

fn add_to_shard(counter: u32, shard: u32, count: u32) {
    let at = count_at(counter, shard);
    if atomicAdd(&atomics[at], count) > NONE - count {
        atomicAdd(&atomics[at + 1u], 1u);
    }
}

/// A count is two words, and is sharded to reduce contention. Copies with their own seeds have a shard each.
/// `slot` may be NONE.
fn add_many_to_tally(counter: u32, index: u32, slot: u32, count: u32) {
    let shard = select((select(slot, index, slot == NONE) >> 11u) % TALLY_SHARDS, index / config.agents, OWN_SEEDS);
    add_to_shard(counter, shard, count);
}

fn add_to_tally(counter: u32, index: u32, slot: u32) {
    add_many_to_tally(counter, index, slot, 1u);
}

fn example_at(counter: u32, example: u32) -> u32 {
    return config.examples_at + (counter * EXAMPLES + example % EXAMPLES) * EXAMPLE_WORDS;
}

/// Bids to be the counter's example number `example % EXAMPLES`, if that is free. `end_tick` records the winner.
fn offer_example(counter: u32, example: u32, index: u32, slot: u32) {
    let at = example_at(counter, example);
    if FINDS && atomic_word(at + EXAMPLE_TICK) == 0u {
        if atomicMax(&atomics[at + EXAMPLE_BID], select(BY_SLOT | slot, BY_INDEX | index, slot == NONE)) == 0u {
            append(config.example_bids_at, at);
        }
    }
}

fn tally(counter: u32, index: u32, slot: u32) {
    add_to_tally(counter, index, slot);
    offer_example(counter, index, index, slot);
}
