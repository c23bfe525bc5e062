// Routes through doors: the distance to a destination and the doors on the way, by what one agent believes is open.
//
// No flow field leads through a door, and every door has a flow field of its own. So a route is a chain of doors, and a
// search over the doors alone finds the best. No table is needed for each combination of open and shut.
// Imports: generated/mind, layers/quirks/avoidance, lib/agent, lib/records, spatial/areas, spatial/flow_fields
// Imports: spatial/hops, spatial/map, spatial/sheets

/// In metres, per door. It exceeds the flow fields' error, so a door beside the route never looks like a short cut.
const DOOR_TOLL = 0.5;

/// Results of `search_doors`: the distance to each door, the previous door on that route, and the doors believed shut.
var<private> to_door: array<f32, DOORS>;
var<private> door_before: array<u32, DOORS>;
var<private> believed_shut: u32;

/// `table` is PLACE_LENGTHS or PLACE_LENGTHS_BACK.
fn length_in(table: u32, place: u32, cell: vec2i) -> f32 {
    let index = cell_index(cell);
    let steps = (fields[place_word(place, table) + index / 2u] >> (index % 2u * 16u)) & 0xffffu;
    return select(f32(steps) * bitcast<f32>(place_word(place, table + 1u)), LARGEST, steps == NO_LENGTH);
}

/// The length of the route from a cell to a place that passes no door; LARGEST if there is none. Lengths are in metres
/// of plain floor.
fn length_to(place: u32, cell: vec2i) -> f32 {
    return length_in(PLACE_LENGTHS, place, cell);
}

/// The same from the nearest part of a door to a cell.
fn length_on_from(door: u32, cell: vec2i) -> f32 {
    return length_in(PLACE_LENGTHS_BACK, listed_place(config.doors, door), cell);
}

fn length_from_door(door: u32, place: u32) -> f32 {
    return map_real(place_word(place, PLACE_FROM_DOORS) + door);
}

fn has_bit(bits: u32, n: u32) -> bool {
    return ((bits >> n) & 1u) == 1u;
}

/// Dijkstra's search. A door that the agent stands in is left out, since every flow field leads out of it anyway.
fn search_doors(me: Agent, cell: vec2i) {
    if !HAS_DOORS {
        return;
    }
    believed_shut = get_seen_shut(me.index) | doors_avoided(me.mind);
    let own_door = door_in(cell_word(cell));
    var settled = believed_shut | select(1u << (own_door % 32u), 0u, own_door == NONE);
    for (var door = 0u; door < DOORS; door++) {
        to_door[door] = select(length_to(listed_place(config.doors, door), cell) + DOOR_TOLL, LARGEST, has_bit(settled, door));
        door_before[door] = NONE;
    }
    for (var round = 1u; round < DOORS; round++) {
        let nearest = nearest_door(settled);
        if nearest == NONE {
            break;
        }
        settled |= 1u << nearest;
        for (var door = 0u; door < DOORS; door++) {
            let length = to_door[nearest] + length_from_door(nearest, listed_place(config.doors, door)) + DOOR_TOLL;
            if !has_bit(settled, door) && length < to_door[door] {
                to_door[door] = length;
                door_before[door] = nearest;
            }
        }
    }
}

fn nearest_door(settled: u32) -> u32 {
    var nearest = DoorWay(LARGEST, NONE);
    for (var door = 0u; door < DOORS; door++) {
        nearest = shorter(nearest, select(to_door[door], LARGEST, has_bit(settled, door)), door);
    }
    return nearest.last_door;
}

struct DoorWay {
    /// LARGEST if there is no route.
    length: f32,
    /// NONE if the route passes through no door.
    last_door: u32,
}

fn shorter(way: DoorWay, length: f32, last_door: u32) -> DoorWay {
    return DoorWay(min(length, way.length), select(way.last_door, last_door, length < way.length));
}

fn way_to_place(place: u32, cell: vec2i) -> DoorWay {
    var way = DoorWay(length_to(place, cell), NONE);
    if !HAS_DOORS {
        return way;
    }
    for (var door = 0u; door < DOORS; door++) {
        way = shorter(way, to_door[door] + length_from_door(door, place), door);
    }
    let its_door = place_word(place, PLACE_DOOR);
    if its_door != NONE && has_bit(believed_shut, its_door) {
        return DoorWay(LARGEST, NONE);
    }
    return way;
}

/// Whether a route leads from a cell to another and passes no door.
fn has_no_door_between(goal: vec2i, cell: vec2i) -> bool {
    let word = cell_word(cell);
    if door_in(word) != NONE {
        return length_on_from(door_in(word), goal) < LARGEST;
    }
    let here = word & NO_REGION;
    let there = region_at(goal);
    if here == NO_REGION || there == NO_REGION
        || region_word(here, REGION_COMPARTMENT) != region_word(there, REGION_COMPARTMENT) {
        return false;
    }
    // A compartment takes no account of directions.
    return !HAS_ONE_WAYS || here == there || look_up_hop(cell, here, there).region != NONE;
}

/// The walk within a door, from where the route meets it to where it leaves for the goal. The tables count from the
/// door's nearest part at both ends, so without this a wide door would seem to be a short cut.
fn length_within(door: u32, goal: vec2i, cell: vec2i) -> f32 {
    let place = listed_place(config.doors, door);
    var comes_from = (vec2f(cell) + 0.5) * config.cell;
    if door_before[door] != NONE {
        comes_from = centre_of(listed_place(config.doors, door_before[door]));
    }
    let exit = nearest_in_shape(place, in_plan((vec2f(goal) + 0.5) * config.cell), 0.0);
    let within = distance(nearest_in_shape(place, in_plan(comes_from), 0.0), exit);
    if !HAS_TERRAIN {
        return within;
    }
    let landmark = vec2f(map_real(place_at(place) + PLACE_LANDMARK), map_real(place_at(place) + PLACE_LANDMARK + 1u));
    return max(within, config.cell) * surface_at(map_cell(landmark)).cost;
}

/// There is no table of distances to a cell, so the caller gives `doorless`, the length of the route with no doors.
fn way_to_cell(goal: vec2i, cell: vec2i, doorless: f32) -> DoorWay {
    var way = DoorWay(select(LARGEST, doorless, has_no_door_between(goal, cell)), NONE);
    for (var door = 0u; HAS_DOORS && door < DOORS; door++) {
        let length = to_door[door] + length_on_from(door, goal);
        if length < way.length {
            way = shorter(way, length + length_within(door, goal, cell), door);
        }
    }
    return way;
}

/// The first four doors of a route, packed as in `Body.hop`. A later think supplies the rest.
fn doors_of(way: DoorWay) -> u32 {
    var doors = NONE;
    var door = way.last_door;
    for (var n = 0u; HAS_DOORS && n < DOORS && door != NONE; n++) {
        doors = (doors << 8u) | door;
        door = door_before[door];
    }
    return doors;
}
