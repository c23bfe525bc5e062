// Finds the bin of a percentile's histogram that holds its rank, with a workgroup for each measure.
// Reads and clears: the histograms. Writes: `samples`, the round.
// Imports: generated/rules, lib/atomics, lib/common, lib/records, spatial/prefix, stats/metric_slots

const LANE_BINS = BINS / SCAN_LANES;

/// Finds the value of this 1-based rank. One lane returns (its bin, its rank in that bin), and the others NONE.
fn find_bin(rule: MeasureRule, rank: u32, lane: u32) -> vec2u {
    let first = histogram_at(rule) + lane * LANE_BINS;
    var own = 0u;
    for (var n = 0u; n < at_runtime(LANE_BINS); n++) {
        own += atomicLoad(&atomics[first + n]);
    }
    var before = prefix_of(lane, own).before;
    // Every lane must have read the rank before one overwrites it.
    storageBarrier();
    var found = vec2u(NONE);
    for (var n = 0u; n < at_runtime(LANE_BINS); n++) {
        found = select(found, vec2u(lane * LANE_BINS + n, rank - before), before < rank);
        before += atomicExchange(&atomics[first + n], 0u);
    }
    return select(vec2u(NONE), found, before >= rank || lane == SCAN_LANES - 1u);
}

/// The first round. It uses the nearest-rank percentile: the least value that `share` of the values do not exceed.
@compute @workgroup_size(SCAN_LANES)
fn narrow_percentiles(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let which = group_index(group, groups);
    let rule = rules.measures[which % MAX_MEASURES];
    if which >= config.measures || rule.histogram == NONE {
        return;
    }
    let at = measure_at(which);
    let count = atomicLoad(&samples[at]);
    // `share` is in ten-thousandths, and the product is split so that it fits a word.
    let rank = count / 10000u * rule.share + (count % 10000u * rule.share + 9999u) / 10000u;
    let found = find_bin(rule, max(rank, 1u), local.x);
    if found.x != NONE {
        atomicStore(&samples[at + 2u], found.x);
        atomicStore(&samples[at + 3u], found.y);
        atomicStore(&atomics[round_at()], 1u);
    }
}

/// The second round. It stores the percentile as its `sortable` bits, with the lowest ten zero.
@compute @workgroup_size(SCAN_LANES)
fn conclude_percentiles(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let which = group_index(group, groups);
    let rule = rules.measures[which % MAX_MEASURES];
    if which >= config.measures || rule.histogram == NONE {
        return;
    }
    let at = measure_at(which) + 2u;
    let bin = find_bin(rule, atomicLoad(&samples[at + 1u]), local.x).x;
    if bin != NONE {
        atomicStore(&samples[at], (atomicLoad(&samples[at]) << 21u) | (bin << 10u));
        atomicStore(&samples[at + 1u], 0u);
        atomicStore(&atomics[round_at()], 0u);
    }
}
