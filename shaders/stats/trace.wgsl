// Keeps the last decision of each watched agent: every candidate, with the numbers that the decider used.
// It is written by the same code whether anyone is watched or not, so watching cannot change a run.
//
// A trace is a header and then a row for each candidate, of TRACE_ROW words each.
// Imports: lib/atomics, lib/common, lib/records, stats/diary

/// Where an agent's trace starts, or NONE if it is not watched.
fn trace_of(index: u32) -> u32 {
    let places = select(vec4u(), vec4u(1u, 2u, 3u, 4u), watched.low == vec4u(index))
        + select(vec4u(), vec4u(5u, 6u, 7u, 8u), watched.high == vec4u(index));
    let place = dot(places, vec4u(1u));
    // Two extra rows: the header, and the current subject, which may not be among its action's options.
    let rows = 2u + config.actions * MOST_TARGETS;
    return select(config.traces_at + (place - 1u) * rows * TRACE_ROW, NONE, place == 0u);
}

fn trace_row(trace: u32, row: u32, words: vec4u, last: u32) {
    for (var n = 0u; n < at_runtime(TRACE_ROW); n++) {
        set_atomic_word(trace + row * TRACE_ROW + n, select(words[n % 4u], last, n == 4u));
    }
}
