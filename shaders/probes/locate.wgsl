// Bodies are in cell order. This records each one's slot, for the kernels that look agents up by index.
// Reads: moved. Writes: slots.
// Imports: generated/mind, lib/agent, lib/common, lib/records

/// The slot of each agent, by index. The entry of an agent with no body is stale.
@group(0) @binding(24) var<storage, read_write> slots: array<u32>;

fn index_in(slot: u32) -> u32 {
    return index_of(copy_or_first(moved[slot].copy), moved[slot].id);
}

@compute @workgroup_size(WORKGROUP)
fn locate(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        slots[index_in(slot)] = slot;
    }
}

fn is_in_world(mind: Mind) -> bool {
    return mind.stage != STAGE_LEFT && mind.stage != STAGE_TO_COME;
}

fn walked_by(index: u32, mind: Mind) -> f32 {
    return select(bitcast<f32>(mind.subject), moved[slots[index]].walked, is_in_world(mind));
}
