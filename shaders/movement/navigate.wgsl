// Gives each walking thinker's body the list of doors to pass through, by which doors the agent believes are open.
// Reads: the map, the agent's beliefs. Writes: its own goal and hop, and what it has planned for.
// Imports: generated/mind, lib/agent, lib/common, lib/destination, lib/records, spatial/door_routes
// Imports: spatial/flow_fields, spatial/hops, spatial/map

/// The first four doors of a route, packed as in `Body.hop`. A later think supplies the rest.
fn doors_of(way: DoorWay) -> u32 {
    var doors = NONE;
    var door = way.last_door;
    for (var n = 0u; n < DOORS && door != NONE; n++) {
        doors = (doors << 8u) | door;
        door = door_before[door];
    }
    return doors;
}

/// The approximate length of the route with no doors. The hop tables hold it only as far as a cluster of regions.
fn doorless_length(goal: vec2i, cell: vec2i) -> f32 {
    let hop = look_up_hop(cell, region_at(cell), region_at(goal));
    var cells = distance(vec2f(goal), vec2f(cell));
    if hop.rank != 0u && hop.region != NONE {
        cells = max(cells, distance(vec2f(region_centre(hop.region)), vec2f(cell)) + f32(hop.rank & REMAINING) / 4.0);
    }
    return cells * config.cell;
}

/// Whether the body can still reach its next door or, if no doors are left, its goal.
fn is_on_course(doors: u32, goal: vec2i, cell: vec2i) -> bool {
    if doors == NONE {
        return has_no_door_between(goal, cell);
    }
    return length_to(listed_place(config.doors, doors & 0xffu), cell) < LARGEST;
}

@compute @workgroup_size(WORKGROUP)
fn navigate(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    let goal = moved[me.slot].goal;
    let cell = map_cell(footing(me.position));
    let is_routed = is_walking(goal) && (goal & GOAL_KIND) != TO_POINT && (goal & DIRECT) == 0u;
    let was_planned = get_planned(me.index) == destination_of(goal);
    if region_at(cell) == NO_REGION {
        return;
    }
    set_planned(me.index, select(NONE, destination_of(goal), is_routed));
    if !is_routed {
        return;
    }
    let held = select(NONE, moved[me.slot].hop, (goal & BY_DOORS) != 0u);
    var target_cell = vec2i();
    if GOES_TO_SPOTS && (goal & GOAL_KIND) == TO_SPOT {
        let index = goal & GOAL_INDEX;
        if (goal & ROUGH) != 0u {
            target_cell = region_centre(index);
        } else {
            target_cell = map_cell(load_spot(index).position);
        }
        // Keep the current route. Comparing approximate lengths at every think could make the agent oscillate.
        if was_planned && is_on_course(held, target_cell, cell) {
            return;
        }
    }
    search_doors(me, cell);
    var doors = NONE;
    if GOES_TO_SPOTS && (goal & GOAL_KIND) == TO_SPOT {
        doors = doors_of(way_to_cell(target_cell, cell, doorless_length(target_cell, cell)));
    } else {
        doors = doors_of(way_to_place(goal & GOAL_INDEX, cell));
    }
    if doors != held {
        moved[me.slot].hop = doors;
        moved[me.slot].goal = select(goal | BY_DOORS, goal & ~BY_DOORS, doors == NONE);
    }
}
