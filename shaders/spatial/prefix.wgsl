// A butterfly prefix sum over the SCAN_LANES lanes of a workgroup: at each step, adjacent runs of lanes exchange their
// totals. The table is double-buffered, so a step needs only one barrier.

struct Prefix {
    /// The sum over the lanes before this one.
    before: u32,
    total: u32,
}

var<workgroup> run_totals: array<u32, 2u * SCAN_LANES>;

/// Every lane must call this, and there must be a barrier between two calls.
fn prefix_of(lane: u32, value: u32) -> Prefix {
    var prefix = Prefix(0u, value);
    var half = 0u;
    for (var run = 1u; run < SCAN_LANES; run *= 2u) {
        run_totals[half + lane] = prefix.total;
        workgroupBarrier();
        let other = run_totals[half + (lane ^ run)];
        prefix.before += select(0u, other, (lane & run) != 0u);
        prefix.total += other;
        half ^= SCAN_LANES;
    }
    return prefix;
}
