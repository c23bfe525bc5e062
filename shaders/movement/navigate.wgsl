// Gives each walking thinker's body the list of doors to pass through, by which doors the agent believes are open.
// Reads: the map, the agent's beliefs. Writes: its own goal and hop, and what it has planned for.
// Imports: generated/mind, lib/agent, lib/common, lib/destination, lib/records, movement/rehearse
// Imports: spatial/door_routes, spatial/map

/// A route with no doors is rehearsed to its end, or nearly. An estimate that was too long would send agents through
/// any open door near their way.
const PLANS_AHEAD = Horizon(400u, 300.0);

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
    use_profile(me.mind.profile);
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
    var doorless = LARGEST;
    if GOES_TO_SPOTS && (goal & GOAL_KIND) == TO_SPOT {
        // Keep the current route. Comparing approximate lengths at every think could make the agent oscillate.
        if was_planned && is_on_course(held, goal_cell(goal), cell) {
            return;
        }
        if has_no_door_between(goal_cell(goal), cell) {
            doorless = whole_length(rehearse(me.position, me.copy, destination_of(goal), NONE, PLANS_AHEAD));
        }
    }
    search_doors(me, cell);
    let doors = doors_of(way_to_goal(goal, cell, doorless));
    if doors != held {
        moved[me.slot].hop = doors;
        moved[me.slot].goal = select(goal | BY_DOORS, goal & ~BY_DOORS, doors == NONE);
    }
}
