// Routes through doors: the distance to a destination and the doors on the way, by what one agent believes is open.
//
// No flow field leads through a door, and every door has a flow field of its own. So a route is a chain of doors, and a
// search over the doors alone finds the best. No table is needed for each combination of open and shut.
// Imports: generated/mind, layers/quirks/avoidance, lib/agent, lib/records, spatial/flow_fields, spatial/map

/// In metres, per door. It exceeds the flow fields' error, so a door beside the route never looks like a short cut.
const DOOR_TOLL = 0.5;

/// Results of `search_doors`: the distance to each door, the previous door on that route, and the doors believed shut.
var<private> to_door: array<f32, DOORS>;
var<private> door_before: array<u32, DOORS>;
var<private> believed_shut: u32;

/// The walking distance from a cell to a place without passing a door; LARGEST if there is no such route.
fn length_to(place: u32, cell: vec2i) -> f32 {
    let index = cell_index(cell);
    let steps = (fields[place_word(place, PLACE_LENGTHS) + index / 2u] >> (index % 2u * 16u)) & 0xffffu;
    return select(f32(steps) * bitcast<f32>(place_word(place, PLACE_LENGTHS + 1u)), LARGEST, steps == NO_LENGTH);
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

fn has_no_door_between(goal: vec2i, cell: vec2i) -> bool {
    let word = cell_word(cell);
    if door_in(word) != NONE {
        return length_to(listed_place(config.doors, door_in(word)), goal) < LARGEST;
    }
    let region = word & NO_REGION;
    return region != NO_REGION && region_word(region, REGION_COMPARTMENT) == region_word(region_at(goal), REGION_COMPARTMENT);
}

/// There is no table of distances to a cell, so the caller gives `doorless`, the length of the route with no doors.
fn way_to_cell(goal: vec2i, cell: vec2i, doorless: f32) -> DoorWay {
    var way = DoorWay(select(LARGEST, doorless, has_no_door_between(goal, cell)), NONE);
    for (var door = 0u; door < DOORS; door++) {
        way = shorter(way, to_door[door] + length_to(listed_place(config.doors, door), goal), door);
    }
    return way;
}

/// Whether there is a route to an area or a spot.
fn has_way(aim: u32, subject: u32, cell: vec2i) -> bool {
    if is_at_spot(aim) {
        return way_to_cell(map_cell(load_spot(subject).position), cell, 0.0).length < LARGEST;
    }
    return way_to_place(subject, cell).length < LARGEST;
}
