// Walks a route in advance, in long strides and with nobody in the way, to learn what it costs. It follows the very
// flow fields and hops that the body will, so it needs no tables of its own.
// Imports: layers/routes/delays, lib/destination, lib/records, movement/route, spatial/door_routes
// Imports: spatial/flow_fields, spatial/hops, spatial/map, spatial/sheets

/// Lengths are in metres of plain floor.
struct Rehearsal {
    length: f32,
    /// What crowds add to the length.
    delay: f32,
    /// The body where the rehearsal stopped.
    ghost: Body,
    has_arrived: bool,
}

/// The most strides of a rehearsal, and the most metres.
struct Horizon {
    strides: u32,
    metres: f32,
}

/// The cell of a spot, or the centre of the region that a rough goal leads to.
fn goal_cell(goal: u32) -> vec2i {
    if (goal & ROUGH) != 0u {
        return region_centre(goal & GOAL_INDEX);
    }
    return map_cell(load_spot(goal & GOAL_INDEX).position);
}

/// The approximate length of the route to any goal that passes through no door.
fn length_without_doors(goal: u32, cell: vec2i) -> f32 {
    if (goal & GOAL_KIND) == TO_AREA {
        return length_to(goal & GOAL_INDEX, cell);
    }
    return length_by_hops(goal_cell(goal), cell);
}

/// The best chain of doors to any goal. `search_doors` must have been run from the same cell.
fn way_to_goal(goal: u32, cell: vec2i, doorless: f32) -> DoorWay {
    if GOES_TO_SPOTS && (goal & GOAL_KIND) == TO_SPOT {
        return way_to_cell(goal_cell(goal), cell, doorless);
    }
    return way_to_place(goal & GOAL_INDEX, cell);
}

/// `doors` are as in `Body.hop`, or NONE.
fn rehearse(start: vec2f, copy: u32, goal: u32, doors: u32, horizon: Horizon) -> Rehearsal {
    var walk = Rehearsal();
    var ghost = Body();
    ghost.position = start;
    ghost.goal = goal | select(BY_DOORS, 0u, doors == NONE);
    ghost.hop = doors;
    var before = start;
    var metres = 0.0;
    let longest = min(config.cell * f32(1u << config.tile_shift), select(LARGEST, config.square_side, HEEDS_CROWDS));
    for (var n = 0u; n < horizon.strides && metres < horizon.metres; n++) {
        let way = follow_route(&ghost, before);
        before = ghost.position;
        let cell = map_cell(footing(before));
        walk.has_arrived = !is_walking(ghost.goal) || ((goal & ROUGH) != 0u && region_at(cell) == (goal & GOAL_INDEX));
        if walk.has_arrived || all(way == vec2f()) {
            break;
        }
        // The stride may clip the corner of a wall or of dear ground. The cell along its main axis never does.
        let ahead = cell + vec2i(sign(way)) * select(vec2i(0, 1), vec2i(1, 0), abs(way.x) > abs(way.y));
        var step = way * clamp(f32(clear_rings_at(cell)) * config.cell, config.cell, longest);
        if region_at(map_cell(before + step)) == NO_REGION {
            step = (vec2f(ahead) + 0.5) * config.cell - before;
        }
        if (ghost.goal & (GOAL_KIND | ROUGH | BY_DOORS)) == TO_SPOT {
            // Do not overshoot the spot.
            step *= min(1.0, length(offset_to(load_spot(goal & GOAL_INDEX).position, before)) / max(length(step), 1e-6));
        }
        let cost = length(step) * surface_at(clamp(ahead, vec2i(), config.map_cells - 1)).cost;
        metres += length(step);
        walk.length += cost;
        walk.delay += cost * delay_at(before + 0.5 * step, copy);
        ghost.position += step;
        if HAS_FLOORS {
            ghost.position = settled(ghost.position);
            before = ghost.position - step;
        }
    }
    walk.ghost = ghost;
    return walk;
}

/// The length of a rehearsed route that has no doors left, with an estimate for what lies past the horizon.
fn whole_length(walk: Rehearsal) -> f32 {
    let rest = length_without_doors(walk.ghost.goal, map_cell(footing(walk.ghost.position)));
    return walk.length + select(rest, 0.0, walk.has_arrived);
}
