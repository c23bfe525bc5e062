// Turns the count of bodies at each key into the first slot of each key: reduce, then scan, so that no
// workgroup waits for another. The table is a whole number of blocks.
// Reads and writes: counts, which the other passes then know as starts. Writes: the number of live bodies.

@group(0) @binding(16) var<storage, read_write> counts: array<vec4u>;
@group(0) @binding(17) var<storage, read_write> block_sums: array<u32>;
@group(0) @binding(18) var<storage, read_write> share_sums: array<u32>;
@group(0) @binding(19) var<storage, read_write> clock_out: Clock;

/// Vectors that one thread adds up. Several, because barriers are dear on a software adapter.
const SHARE = SCAN_BLOCK / (4u * WORKGROUP);

var<workgroup> lane_sums: array<u32, WORKGROUP>;

/// The sum over the lanes before this one.
fn sum_before(lane: u32, value: u32) -> u32 {
    lane_sums[lane] = value;
    workgroupBarrier();
    if lane == 0u {
        var running = 0u;
        for (var n = 0u; n < WORKGROUP; n++) {
            let next = lane_sums[n];
            lane_sums[n] = running;
            running += next;
        }
    }
    workgroupBarrier();
    return lane_sums[lane];
}

fn sum_share(first: u32) -> u32 {
    var sums = vec4u();
    if first < arrayLength(&counts) {
        for (var n = 0u; n < SHARE; n++) {
            sums += counts[first + n];
        }
    }
    return dot(sums, vec4u(1u));
}

@compute @workgroup_size(WORKGROUP)
fn clear_counts(thread: Thread) {
    let first = thread_index(thread) * SHARE;
    for (var n = first; n < min(first + SHARE, arrayLength(&counts)); n++) {
        counts[n] = vec4u();
    }
}

@compute @workgroup_size(WORKGROUP)
fn reduce_blocks(thread: Thread) {
    let first = thread_index(thread) * SHARE;
    let sum = sum_share(first);
    let before = sum_before(thread.local.x, sum);
    if first < arrayLength(&counts) {
        share_sums[thread_index(thread)] = before;
        if thread.local.x == WORKGROUP - 1u {
            block_sums[group_index(thread.group, thread.groups)] = before + sum;
        }
    }
}

/// One workgroup.
@compute @workgroup_size(WORKGROUP)
fn scan_sums(@builtin(local_invocation_index) lane: u32) {
    let blocks = arrayLength(&counts) / (SCAN_BLOCK / 4u);
    let share = (blocks + WORKGROUP - 1u) / WORKGROUP;
    let end = min(lane * share + share, blocks);
    var sum = 0u;
    for (var block = lane * share; block < end; block++) {
        sum += block_sums[block];
    }
    var running = sum_before(lane, sum);
    for (var block = lane * share; block < end; block++) {
        let next = block_sums[block];
        block_sums[block] = running;
        running += next;
    }
    if lane == WORKGROUP - 1u {
        clock_out.live = running;
    }
}

@compute @workgroup_size(WORKGROUP)
fn scan_blocks(thread: Thread) {
    let first = thread_index(thread) * SHARE;
    if first >= arrayLength(&counts) {
        return;
    }
    var running = block_sums[group_index(thread.group, thread.groups)] + share_sums[thread_index(thread)];
    for (var n = first; n < first + SHARE; n++) {
        let four = counts[n];
        counts[n] = running + vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
        running += dot(four, vec4u(1u));
    }
}
