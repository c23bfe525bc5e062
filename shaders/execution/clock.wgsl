// Advances the clock after arrivals, a tick or a sample. The host checks the clock on readback, since some drivers
// report failed work as done.
// Imports: lib/common, lib/records

@group(0) @binding(16) var<storage, read_write> clock_out: Clock;
// The counts at the heads of these three lists.
@group(0) @binding(17) var<storage, read_write> due: u32;
@group(0) @binding(18) var<storage, read_write> crowded: u32;
@group(0) @binding(19) var<storage, read_write> by_cell: u32;
@group(0) @binding(20) var<storage, read_write> span_sums: array<u32>;
@group(0) @binding(21) var<storage, read_write> atomics: array<u32>;
@group(0) @binding(22) var<storage, read> moved: array<Body>;

@compute @workgroup_size(1)
fn admit() {
    clock_out.carried += atomics[config.entered_at] - clock_out.entered;
    clock_out.entered = atomics[config.entered_at];
}

/// Records this tick's highest bidder as the example at address `at`. See `offer_example`.
fn keep_example(at: u32) {
    let bid = atomics[at + EXAMPLE_BID];
    var index = bid & NO_PARTNER;
    var position = vec2f(-1.0);
    if bid >= BY_SLOT {
        position = moved[index].position;
        index = index_of(copy_or_first(moved[index].copy), moved[index].id);
    }
    atomics[at + EXAMPLE_TICK] = clock_out.tick;
    atomics[at + EXAMPLE_INDEX] = index;
    atomics[at + EXAMPLE_PLACE] = bitcast<u32>(position.x);
    atomics[at + EXAMPLE_PLACE + 1u] = bitcast<u32>(position.y);
    let counter = (at - config.examples_at) / (EXAMPLES * EXAMPLE_WORDS) - FIXED_COUNTERS;
    let action = counter / ACTION_COUNTERS;
    if action < config.actions && counter % ACTION_COUNTERS == CHOSEN {
        clock_out.tried[action / 128u][action / 32u % 4u] |= 1u << (action % 32u);
    }
}

@compute @workgroup_size(1)
fn end_tick() {
    for (var n = 0u; n < atomics[config.example_bids_at]; n++) {
        keep_example(atomics[config.example_bids_at + 1u + n]);
    }
    atomics[config.example_bids_at] = 0u;
    for (var list = 0u; list < SHORTLISTS; list++) {
        atomics[config.shortlists_at + list * config.shortlist_words] = 0u;
    }
    atomics[config.transactions_at] = 0u;
    atomics[config.shouts_at] = 0u;
    atomics[config.searches_at] = 0u;
    clock_out.tick += 1u;
    clock_out.carried = clock_out.live;
    due = 0u;
    crowded = 0u;
    by_cell = 0u;
    for (var span = 0u; span < arrayLength(&span_sums); span++) {
        span_sums[span] = 0u;
    }
}

@compute @workgroup_size(1)
fn end_sample() {
    clock_out.samples += 1u;
}
