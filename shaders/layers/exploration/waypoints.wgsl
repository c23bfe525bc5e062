// What an agent knows of the waypoints: those it has visited, and those it has lately seen.
//
// Waypoints are the lowest-numbered spots. Each has a row in `map` that lists every waypoint, by hops from it.
// Imports: generated/mind, lib/agent, lib/destination, lib/records, spatial/map

/// A recall slot holds 1 + a waypoint's number, a flag for having been looked at, and the tick of the last sighting.
const RECALLED = 0x7ffu;
const LOOKED_AT = 0x800u;
const SEEN_SHIFT = 12u;

fn waypoint_row(waypoint: u32) -> u32 {
    return config.waypoints_at + waypoint * (1u + 2u * config.waypoints);
}

fn is_exit_waypoint(waypoint: u32) -> bool {
    return map_word(waypoint_row(waypoint)) == 1u;
}

/// The nth nearest waypoint by hops, and that number of hops. Entry 0 is `waypoint` itself.
fn nth_from(waypoint: u32, n: u32) -> vec2u {
    let entry = map_word(waypoint_row(waypoint) + 1u + n);
    return vec2u(entry & 0xffffu, entry >> 16u);
}

/// The distance between two waypoints along the links, in metres.
fn length_between(a: u32, b: u32) -> f32 {
    return map_real(waypoint_row(a) + 1u + config.waypoints + b);
}

fn has_visited(index: u32, waypoint: u32) -> bool {
    return ((visited_word(index, waypoint / 32u) >> (waypoint % 32u)) & 1u) == 1u;
}

fn visited_count(index: u32) -> u32 {
    var counts = vec4u();
    for (var n = 0u; n < VISITED_FOURS; n++) {
        counts += countOneBits(visited_four(index, 4u * n));
    }
    return dot(counts, vec4u(1u));
}

fn share_visited(teller: u32, listener: u32) {
    for (var n = 0u; n < VISITED_FOURS; n++) {
        set_visited_four(listener, 4u * n, visited_four(listener, 4u * n) | visited_four(teller, 4u * n));
    }
}

/// The hops to the nearest unvisited waypoint, or the number of waypoints if all have been visited.
fn hops_to_unvisited(index: u32, waypoint: u32) -> u32 {
    for (var n = 0u; n < config.waypoints; n++) {
        let entry = nth_from(waypoint, n);
        if !has_visited(index, entry.x) {
            return entry.y;
        }
    }
    return config.waypoints;
}

/// In seconds.
fn time_since_discovery(me: Agent) -> f32 {
    return f32(clock.tick - get_found_at(me.index)) * config.dt;
}

/// The waypoint that the body has walked to and is still at, or NONE.
fn waypoint_reached(slot: u32) -> u32 {
    let goal = moved[slot].goal;
    let is_at_one = (goal & (GOAL_KIND | ROUGH | ARRIVED)) == (TO_SPOT | ARRIVED) && (goal & GOAL_INDEX) < config.waypoints;
    return select(NONE, goal & GOAL_INDEX, is_at_one);
}
