// Lets the agents follow a change of the map, between ticks.
// Reads: the map. Writes: each body's own position and route, and its agent's action.
// Imports: lib/agent, lib/common, lib/records, spatial/map, spatial/reach, stats/event_log

struct Works {
    /// The cells round a new obstacle, and the profile that `exits` is for.
    first: vec2i,
    size: vec2i,
    profile: u32,
    /// 1 if the regions have new numbers.
    is_replanned: u32,
    spare: vec2u,
}

@group(0) @binding(16) var<uniform> works: Works;
/// For each of those cells, row by row, the nearest one that a body can stand in.
@group(0) @binding(17) var<storage, read> exits: array<vec2i>;

@compute @workgroup_size(WORKGROUP)
fn step_out(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= clock.live {
        return;
    }
    let position = moved[slot].position;
    let local = map_cell(position) - works.first;
    if any(vec2u(local) >= vec2u(works.size)) || (moved[slot].drive & PROFILE) != works.profile {
        return;
    }
    use_profile(works.profile);
    // A body that only touches the wall is pushed clear by its next move.
    if wall_at(position).distance < 0.75 * RADIUS || region_at(map_cell(footing(position))) == NO_REGION {
        let corner = vec2f(exits[local.y * works.size.x + local.x]) * config.cell;
        let inset = min(RADIUS, 0.5 * config.cell);
        moved[slot].position = min(max(position, corner + inset), corner + config.cell - inset);
        forget_hop(slot);
    }
}

@compute @workgroup_size(WORKGROUP)
fn reconsider(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= clock.live || (moved[slot].goal & GONE) != 0u {
        return;
    }
    let me = load_agent(slot, index_of(copy_or_first(moved[slot].copy), moved[slot].id), 0.0);
    use_profile(me.mind.profile);
    if works.is_replanned == 1u {
        forget_route(me);
    }
    log_between_ticks();
    give_up_if_cut_off(me);
}
