// Keeps, for each action, the window of time in which the largest share of the agents switched to it, and the one in
// which the largest share gave it up for its `needs`. It runs at the end of every half window.
//
// A herd's counters are the agents that `join_herd` has counted in this half window (NOW), in the one before (LAST) and in
// the whole run (ALL); and of the peak, its agents (PEAK), the agents then present (AMONG) and its last tick (AT). The
// example slots of NOW and LAST hold only an agent's index plus one.
// Reads and writes: tallies and their examples.
// Imports: lib/atomics, lib/common, lib/records, stats/tallies

/// Moves the examples on by half a window. At a peak, they become its examples too.
fn pass_examples_on(first: u32, is_peak: bool) {
    for (var n = 0u; n < EXAMPLES; n++) {
        let newer = atomicExchange(&atomics[example_at(first + HERD_NOW, n) + EXAMPLE_INDEX], 0u);
        let older = atomicExchange(&atomics[example_at(first + HERD_LAST, n) + EXAMPLE_INDEX], newer);
        if is_peak {
            let at = example_at(first + HERD_PEAK, n);
            set_atomic_word(at + EXAMPLE_TICK, select(clock.tick, 0u, max(newer, older) == 0u));
            set_atomic_word(at + EXAMPLE_INDEX, max(newer, older) - 1u);
            set_atomic_word(at + EXAMPLE_PLACE, bitcast<u32>(-1.0f));
        }
    }
}

/// A thread takes one herd. Where copies have their own seeds, it takes that of one copy.
@compute @workgroup_size(WORKGROUP)
fn watch_herds(thread: Thread) {
    let n = thread_index(thread);
    let shard = n / (2u * config.actions);
    let runs = select(1u, config.copies, OWN_SEEDS);
    if shard >= runs {
        return;
    }
    let first = cause_counter(n / 2u % config.actions, select(HERD_TO, HERD_FROM, n % 2u == 1u));
    var newer = 0u;
    for (var other = 0u; other < select(TALLY_SHARDS, 1u, OWN_SEEDS); other++) {
        newer += atomicExchange(&atomics[count_at(first + HERD_NOW, shard + other)], 0u);
    }
    let count = newer + atomicExchange(&atomics[count_at(first + HERD_LAST, shard)], newer);
    if count == 0u {
        return;
    }
    add_to_shard(first + HERD_ALL, shard, newer);
    let present = max(clock.live / runs, count);
    let peak = f32(atomic_word(count_at(first + HERD_PEAK, shard)));
    let among = f32(max(atomic_word(count_at(first + HERD_AMONG, shard)), 1u));
    let is_peak = count / (config.copies / runs) >= HERD_LEAST && f32(count) * among > peak * f32(present);
    if is_peak {
        set_atomic_word(count_at(first + HERD_PEAK, shard), count);
        set_atomic_word(count_at(first + HERD_AMONG, shard), present);
        set_atomic_word(count_at(first + HERD_AT, shard), clock.tick);
    }
    if !OWN_SEEDS {
        pass_examples_on(first, is_peak);
    }
}
