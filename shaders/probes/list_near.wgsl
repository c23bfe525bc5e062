// Lists the agents within a circle, ignoring walls, in no fixed order.
// Reads: moved. Writes: near.
// Imports: lib/agent, lib/common, lib/records, spatial/sheets

struct Near {
    count: atomic<u32>,
    /// The bits of each one's distance, and its index.
    agents: array<vec2u>,
}

/// The centre, and then the radius.
@group(0) @binding(16) var<uniform> circle: vec4f;
@group(0) @binding(17) var<storage, read_write> near: Near;

@compute @workgroup_size(WORKGROUP)
fn list_near(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let copy = copy_or_first(moved[slot].copy);
        let away = distance_on_level(moved[slot].position, circle.xy);
        if away <= circle.z && is_present_in(slot, copy) {
            near.agents[atomicAdd(&near.count, 1u)] = vec2u(bitcast<u32>(away), index_of(copy, moved[slot].id));
        }
    }
}
