// Turns the count of bodies at each key into the first slot of each key: reduce, then scan, so that no
// workgroup waits for another. A workgroup takes a block of keys, and the table is a whole number of blocks.
// Reads: counts. Writes: starts, the number of live bodies.
// Imports: lib/common, lib/records, spatial/prefix

@group(0) @binding(16) var<storage, read> counts: array<vec4u>;
@group(0) @binding(17) var<storage, read_write> starts_out: array<vec4u>;
/// For each lane, the number of bodies before its share of the keys within its block.
@group(0) @binding(18) var<storage, read_write> share_sums: array<u32>;
@group(0) @binding(19) var<storage, read_write> block_sums: array<u32>;
/// The number of bodies in each span of SCAN_SPAN blocks. `end_tick` clears these.
@group(0) @binding(20) var<storage, read_write> span_sums: array<atomic<u32>>;
@group(0) @binding(21) var<storage, read_write> clock_out: Clock;

/// Adjacent vectors that one lane adds up: two on a GPU, and many on a software adapter, where barriers are slow.
const SHARE = SCAN_BLOCK / (4u * SCAN_LANES);

@compute @workgroup_size(SCAN_LANES)
fn reduce_blocks(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let block = group_index(group, groups);
    if block >= arrayLength(&block_sums) {
        return;
    }
    let share = block * SCAN_LANES + local.x;
    var sums = vec4u();
    for (var n = 0u; n < at_runtime(SHARE); n++) {
        sums += counts[share * SHARE + n];
    }
    let prefix = prefix_of(local.x, dot(sums, vec4u(1u)));
    share_sums[share] = prefix.before;
    if local.x == 0u {
        block_sums[block] = prefix.total;
        atomicAdd(&span_sums[block / SCAN_SPAN], prefix.total);
    }
}

/// This lane's partial sum of the bodies in all earlier blocks.
fn part_before(block: u32, lane: u32) -> u32 {
    let span = block / SCAN_SPAN;
    var sum = 0u;
    for (var n = lane; n < span; n += SCAN_LANES) {
        sum += atomicLoad(&span_sums[n]);
    }
    for (var n = span * SCAN_SPAN + lane; n < block; n += SCAN_LANES) {
        sum += block_sums[n];
    }
    return sum;
}

@compute @workgroup_size(SCAN_LANES)
fn scan_blocks(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let block = group_index(group, groups);
    if block >= arrayLength(&block_sums) {
        return;
    }
    let share = block * SCAN_LANES + local.x;
    var running = prefix_of(local.x, part_before(block, local.x)).total + share_sums[share];
    for (var n = 0u; n < at_runtime(SHARE); n++) {
        let four = counts[share * SHARE + n];
        starts_out[share * SHARE + n] = running + sums_before(four);
        running += dot(four, vec4u(1u));
    }
    if share + 1u == arrayLength(&block_sums) * SCAN_LANES {
        clock_out.live = running;
    }
}
