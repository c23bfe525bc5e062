// Lists the agents within a circle, ignoring walls, in no fixed order.
// Reads: moved. Writes: near.
// Imports: lib/agent, lib/common, lib/records, spatial/sheets

struct Near {
    count: atomic<u32>,
    /// The bits of each one's distance, and its index.
    agents: array<vec2u>,
}

struct Disc {
    /// In the plan. There need be no ground there.
    centre: vec2f,
    /// The nearest position that has ground, which says what floor is meant.
    ground: vec2f,
    radius: f32,
    spare: u32,
}

@group(0) @binding(16) var<uniform> disc: Disc;
@group(0) @binding(17) var<storage, read_write> near: Near;

@compute @workgroup_size(WORKGROUP)
fn list_near(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let copy = copy_or_first(moved[slot].copy);
        let position = moved[slot].position;
        let away = length(vec3f(in_plan(position) - disc.centre, height_at(position) - height_at(disc.ground)));
        if away <= disc.radius && (!HAS_FLOORS || is_level_with(position, disc.ground)) && is_present_in(slot, copy) {
            near.agents[atomicAdd(&near.count, 1u)] = vec2u(bitcast<u32>(away), index_of(copy, moved[slot].id));
        }
    }
}
