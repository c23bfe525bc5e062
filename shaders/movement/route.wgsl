// Route following: the direction to a body's goal, and whether the body has arrived.
// Imports: lib/common, lib/destination, lib/records, spatial/areas, spatial/doors, spatial/flow_fields, spatial/hops
// Imports: spatial/map, spatial/sheets

/// How close a walker comes to its partner, in metres.
const ARMS_LENGTH = 0.9;
/// How close a walker comes to its place in a queue, in metres.
const IN_PLACE = 0.15;

/// The hop table is computed for a region's centre, so elsewhere in the region its hop may point backwards. Keeping a
/// hop until it is reached or a better one is offered prevents loops.
fn update_hop(body: ptr<function, Body>, cell: vec2i, here: u32, there: u32) {
    let offered = look_up_hop(cell, here, there);
    let held = (*body).hop;
    if offered.rank < (*body).hop_rank || held == NONE || ride_of(held) != NONE
        || field_code(region_field_for(held, cell), cell) >= THERE {
        (*body).hop = offered.region;
        (*body).hop_rank = offered.rank;
    }
}

/// The least distance to the goal over a whole step, so that a fast body cannot skip over a small goal.
fn closest_approach(start: vec2f, end: vec2f, goal: vec2f) -> f32 {
    let step = end - start;
    return distance(start + step * saturate(dot(goal - start, step) / max(dot(step, step), 1e-9)), goal);
}

fn way_to_spot(body: ptr<function, Body>, before: vec2f) -> vec2f {
    let index = (*body).goal & GOAL_INDEX;
    let is_rough = (GOES_FAR || HEEDS_CROWDS || HAS_QUEUES) && ((*body).goal & ROUGH) != 0u;
    var spot = load_spot(select(index, 0u, is_rough));
    spot.region = select(spot.region, index, is_rough);
    let position = (*body).position;
    var way = vec2f();
    var straight = !HAS_WALLS || ((*body).goal & DIRECT) != 0u;
    if HAS_WALLS && !straight {
        let foot = footing(position);
        let cell = map_cell(foot);
        let here = region_at(cell);
        var field = Field();
        if here == spot.region || here == NO_REGION {
            if !is_rough && here != NO_REGION {
                field = field_around(spot_word(index, SPOT_FIELD), tile_of(cell), 0);
            }
            // A spot's field that reaches past its region may lead out of it again. The body then keeps to that field.
            (*body).hop = select(NONE, here, FIELDS_VARY && here != NO_REGION);
            (*body).hop_rank = select((*body).hop_rank, 0u, FIELDS_VARY);
        } else {
            // The regions of one tile touch only at doors, seams and pads, and where the surface changes.
            let was = map_cell(footing(before));
            let is_new_region = any(tile_of(cell) != tile_of(was)) || ((HAS_DOORS || HAS_TERRAIN || HAS_FLOORS) && region_at(was) != here);
            if (*body).hop == NONE || is_new_region {
                update_hop(body, cell, here, spot.region);
            }
            if (*body).hop != NONE && ride_of((*body).hop) == NONE {
                field = region_field_for((*body).hop, cell);
            }
            if FIELDS_VARY && (*body).hop == spot.region && !is_rough {
                let home = region_centre(spot.region);
                let own = field_for(field_around(spot_word(index, SPOT_FIELD), tile_of(home), 0), home, cell);
                if field_code(own, cell) != NO_WAY {
                    field = own;
                }
            }
        }
        let found = field_way(field, foot);
        // A hop may be from before a fork changed the regions.
        (*body).hop = select((*body).hop, NONE, found.code == NO_WAY);
        way = found.direction;
        straight = found.code == THERE && !is_rough;
    }
    if straight {
        let point = beside(position, spot.position);
        way = unit(point - position);
        (*body).goal |= select(0u, ARRIVED, closest_approach(before, position, point) <= spot.radius);
    }
    return way;
}

fn way_to_area(body: ptr<function, Body>, before: vec2f) -> vec2f {
    let place = (*body).goal & GOAL_INDEX;
    let position = (*body).position;
    let point = in_plan(position);
    let start = select(before, before + (point - position), HAS_FLOORS);
    let step = vec4f(min(start, point) - 1e-3, max(start, point) + 1e-3);
    // A large body has arrived when it reaches as far in as another would.
    if HAS_LARGE_BODIES && distance_to_area(place, position) < body_radius() - RADIUS {
        (*body).goal |= ARRIVED;
    }
    // The whole step counts, so that a thin place cannot be stepped over.
    if overlaps(step, place_rect(place)) && holds(step, nearest_in_shape(place, point, 0.0)) && is_on_storey(place, position) {
        (*body).goal |= ARRIVED;
    }
    if !HAS_WALLS {
        return unit(nearest_in_area(place, position, RADIUS) - position);
    }
    let foot = footing(position);
    let found = field_way(area_field(place), foot);
    if found.code == THERE {
        return unit(offset_to(nearest_in_area(place, (vec2f(map_cell(foot)) + 0.5) * config.cell, 0.0), position));
    }
    return found.direction;
}

/// The direction to the next door, or zero if none is left. Pops a door from the list once the step has touched it.
fn way_to_door(body: ptr<function, Body>, before: vec2f) -> vec2f {
    let samples = ceil(distance(before, (*body).position) / config.cell + 0.01);
    for (var n = 1.0; n <= samples; n += 1.0) {
        if door_at(mix(before, (*body).position, n / samples)) == ((*body).hop & 0xffu) {
            (*body).hop = ((*body).hop >> 8u) | 0xff000000u;
        }
    }
    if (*body).hop == NONE {
        (*body).goal &= ~BY_DOORS;
        return vec2f();
    }
    return field_way(area_field(listed_place(config.doors, (*body).hop & 0xffu)), footing((*body).position)).direction;
}

fn way_to_point(body: ptr<function, Body>) -> vec2f {
    let offset = offset_to(bitcast<vec2f>(vec2u((*body).hop, (*body).hop_rank)), (*body).position);
    (*body).goal |= select(0u, ARRIVED, length(offset) <= select(ARMS_LENGTH, IN_PLACE, ((*body).goal & DIRECT) != 0u));
    return unit(offset);
}

/// The route's direction at the body's new position, or zero if it has arrived. Updates its hop and goal.
fn follow_route(body: ptr<function, Body>, before: vec2f) -> vec2f {
    var way = vec2f();
    var kind = select(NO_GOAL, (*body).goal & GOAL_KIND, is_walking((*body).goal));
    if HAS_DOORS && ((*body).goal & BY_DOORS) != 0u {
        way = way_to_door(body, before);
        kind = select(NO_GOAL, kind, (*body).hop == NONE);
    }
    if GOES_TO_SPOTS && kind == TO_SPOT {
        way = way_to_spot(body, before);
    }
    if GOES_TO_AREAS && kind == TO_AREA {
        way = way_to_area(body, before);
    }
    if GOES_TO_POINTS && kind == TO_POINT {
        way = way_to_point(body);
    }
    if !is_walking((*body).goal) {
        return vec2f();
    }
    if HAS_WALLS && all(way == vec2f()) && !(HAS_RIDES && tread_of(map_cell(footing((*body).position))).is_in_pad) {
        // The body has been pushed into a cell that has no route: step away from the wall. In a pad, it waits for its ride.
        way = unit(wall_at((*body).position).slope);
    }
    return way;
}
