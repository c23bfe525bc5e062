// Moves the clock on: after arrivals, a tick or a sample. The host checks the clock on reading back, since some drivers report
// failed work as done.

@group(0) @binding(16) var<storage, read_write> clock_out: Clock;
// The counts at the heads of these two lists.
@group(0) @binding(17) var<storage, read_write> due: u32;
@group(0) @binding(18) var<storage, read_write> crowded: u32;
@group(0) @binding(19) var<storage, read_write> commons: array<u32>;

@compute @workgroup_size(1)
fn admit() {
    clock_out.carried += commons[config.entered_at] - clock_out.entered;
    clock_out.entered = commons[config.entered_at];
}

@compute @workgroup_size(1)
fn end_tick() {
    commons[config.deals_at] = 0u;
    commons[config.shouts_at] = 0u;
    commons[config.searches_at] = 0u;
    clock_out.tick += 1u;
    clock_out.carried = clock_out.live;
    due = 0u;
    crowded = 0u;
}

@compute @workgroup_size(1)
fn end_sample() {
    clock_out.samples += 1u;
}
