// Where the doors are, and whether they are shut. A door is a variable of the world, which is 1 while it is open.
// Imports: lib/atomics, lib/records, spatial/lines, spatial/map, spatial/sheets

/// The door at a point, or NONE.
fn door_at(point: vec2f) -> u32 {
    return door_in(cell_word(map_cell(point)));
}

fn is_shut(door: u32, copy: u32) -> bool {
    return world_value(copy, config.door_variables + door) == 0.0;
}

/// Whether a shut door lies between two points. One that either point is in does not count.
fn has_shut_door_between(start: vec2f, end: vec2f, copy: u32) -> bool {
    var ray = ray_between(start, beside(start, end));
    var is_parted = false;
    for (var n = select(0, steps_of(ray, clear_rings_at(ray.cell)), HAS_DOORS); n > 0 && !is_parted; n--) {
        ray = stepped(ray);
        let door = door_in(cell_word(ray.cell));
        is_parted = door != NONE && is_shut(door, copy) && door != door_at(start) && door != door_at(end);
    }
    return is_parted;
}
