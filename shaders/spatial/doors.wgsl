// Where the doors are, and whether they are shut. A door is a variable of the world, which is 1 while it is open.
// Imports: lib/atomics, lib/records, spatial/map

/// The door at a point, or NONE.
fn door_at(point: vec2f) -> u32 {
    return door_in(cell_word(map_cell(point)));
}

fn is_shut(door: u32, copy: u32) -> bool {
    return world_value(copy, config.door_variables + door) == 0.0;
}
