// Which way a body's goal lies, and whether it is there. `src/world/hops.rs` explains the tables.

@group(0) @binding(20) var<storage, read> hops: array<u32>;

/// How close a walker comes to its partner, in metres.
const ARMS_LENGTH = 0.9;
/// And to its place in a queue.
const IN_PLACE = 0.15;
const REMAINING = (1u << REMAINING_BITS) - 1u;

/// A region to head for. Of two hops to one goal, the one of lower rank is further along.
struct Hop {
    region: u32,
    rank: u32,
}

fn look_up_hop(cell: vec2i, here: u32, there: u32) -> Hop {
    if field_code(region_field(there), cell) != NO_WAY {
        return Hop(there, 0u);
    }
    let tile = cell / TILE;
    let goal_tile = region_tile(there);
    for (var level = 0u; level < config.hop_levels; level++) {
        let shift = vec2u(3u + 2u * level);
        let block = vec2u((tile >> shift) - (goal_tile >> shift) + 1);
        if all(block < vec2u(3u)) {
            let entry = hops[hops[region_word(there, REGION_TABLES + level) + block.y * 3u + block.x] + here];
            if entry != NONE {
                let code = i32(entry >> (REMAINING_BITS + 5u));
                let ahead = vec2u(tile + vec2i(code % (2 * HOP_REACH + 1), code / (2 * HOP_REACH + 1)) - HOP_REACH);
                let first = map_word(config.tiles_at + ahead.y * config.region_tiles + ahead.x);
                let rank = ((level + 1u) << REMAINING_BITS) | (entry & REMAINING);
                return Hop(first + ((entry >> REMAINING_BITS) & 31u), rank);
            }
        }
    }
    return Hop(NONE, NONE);
}

/// The table is for a region's centre, so from elsewhere in it the advice can point back. Keeping a hop
/// until it is reached or bettered means that no route goes round in circles.
fn update_hop(body: ptr<function, Body>, cell: vec2i, here: u32, there: u32) {
    let offered = look_up_hop(cell, here, there);
    let held = (*body).hop;
    if offered.rank < (*body).hop_rank || held == NONE || field_code(region_field(held), cell) >= THERE {
        (*body).hop = offered.region;
        (*body).hop_rank = offered.rank;
    }
}

/// Over the whole of a step, so that a fast one cannot pass over a small goal.
fn closest_approach(start: vec2f, end: vec2f, goal: vec2f) -> f32 {
    let step = end - start;
    return distance(start + step * saturate(dot(goal - start, step) / max(dot(step, step), 1e-9)), goal);
}

fn way_to_spot(body: ptr<function, Body>, before: vec2f) -> vec2f {
    let index = (*body).goal & GOAL_INDEX;
    let is_rough = GOES_FAR && ((*body).goal & ROUGH) != 0u;
    var spot = load_spot(select(index, 0u, is_rough));
    spot.region = select(spot.region, index, is_rough);
    let position = (*body).position;
    var way = vec2f();
    var straight = !HAS_WALLS || ((*body).goal & DIRECT) != 0u;
    if HAS_WALLS && !straight {
        let cell = map_cell(position);
        let here = region_at(cell);
        var field = Field();
        if here == spot.region || here == NO_REGION {
            let side = select(TILE, 0, is_rough || here == NO_REGION);
            field = Field(spot_word(index, SPOT_FIELD), cell / TILE * TILE, vec2i(side));
            (*body).hop = NONE;
        } else {
            // Regions of one tile do not touch, so the region changes only with the tile.
            if (*body).hop == NONE || any(cell / TILE != map_cell(before) / TILE) {
                update_hop(body, cell, here, spot.region);
            }
            if (*body).hop != NONE {
                field = region_field((*body).hop);
            }
        }
        let found = field_way(field, position);
        way = found.direction;
        straight = found.code == THERE && !is_rough;
    }
    if straight {
        let offset = spot.position - position;
        way = unit(offset);
        (*body).goal |= select(0u, ARRIVED, closest_approach(before, position, spot.position) <= spot.radius);
    }
    return way;
}

fn way_to_area(body: ptr<function, Body>, before: vec2f) -> vec2f {
    let place = (*body).goal & GOAL_INDEX;
    let position = (*body).position;
    let rect = place_rect(place);
    // The whole step counts, so that a thin place cannot be stepped over.
    let inside = nearest_in(rect, position, 0.0);
    if all(inside >= min(before, position) - 1e-3) && all(inside <= max(before, position) + 1e-3) {
        (*body).goal |= ARRIVED;
    }
    if !HAS_WALLS {
        return unit(nearest_in(rect, position, RADIUS) - position);
    }
    let found = field_way(area_field(place), position);
    let entrance = nearest_in(rect, (vec2f(map_cell(position)) + 0.5) * config.cell, 0.0);
    return select(found.direction, unit(entrance - position), found.code == THERE);
}

fn way_to_point(body: ptr<function, Body>) -> vec2f {
    let offset = bitcast<vec2f>(vec2u((*body).hop, (*body).hop_rank)) - (*body).position;
    (*body).goal |= select(0u, ARRIVED, length(offset) <= select(ARMS_LENGTH, IN_PLACE, ((*body).goal & DIRECT) != 0u));
    return unit(offset);
}

/// The route's direction at the body's new position, or zero if it has arrived. Updates its hop and goal.
fn follow_route(body: ptr<function, Body>, before: vec2f) -> vec2f {
    var way = vec2f();
    let kind = select(NO_GOAL, (*body).goal & GOAL_KIND, is_walking((*body).goal));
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
    if HAS_WALLS && all(way == vec2f()) {
        // Pressed into a cranny that routes do not use: step out of it.
        way = unit(wall_at((*body).position).slope);
    }
    return way;
}
