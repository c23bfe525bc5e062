// What affects a step besides walls: one-way ground, shut doors, and lines that count crossings.
// Imports: lib/atomics, lib/common, lib/records, movement/move_bodies, spatial/doors, spatial/map, spatial/sheets

/// Whether a point is in a shut door. `own_door` is exempt, so that a body can leave a door that shuts on it.
fn is_barred(point: vec2f, own_door: u32, copy: u32) -> bool {
    let door = door_at(point);
    return door != NONE && door != own_door && is_shut(door, copy);
}

/// Shortens a step to keep the body clear of shut doors. Each axis is stopped separately, so the body slides along.
fn short_of_doors(start: vec2f, step: vec2f, copy: u32) -> vec2f {
    if !HAS_DOORS || f32(clear_rings_at(map_cell(start))) * config.cell > body_radius() + length(step) {
        return step;
    }
    let own_door = door_at(start);
    let steps = max(1.0, ceil(length(step) / LONGEST_STEP));
    let front = body_radius() * sign(step);
    var taken = vec2f();
    for (var n = 0.0; n < steps; n += 1.0) {
        let next = start + taken + step / steps;
        let ahead = vec2(is_barred(next + vec2f(front.x, 0.0), own_door, copy), is_barred(next + vec2f(0.0, front.y), own_door, copy));
        taken += select(step / steps, vec2f(), ahead | vec2(is_barred(next, own_door, copy)));
    }
    return taken;
}

/// Shortens a step so that it enters or leaves no cell against one-way ground. Each axis is stopped separately.
fn with_the_way(start: vec2f, step: vec2f) -> vec2f {
    if !HAS_ONE_WAYS || f32(clear_rings_at(map_cell(start))) * config.cell > length(step) {
        return step;
    }
    let steps = max(1.0, ceil(length(step) / LONGEST_STEP));
    var taken = vec2f();
    for (var n = 0.0; n < steps; n += 1.0) {
        let at = start + taken;
        let next = at + step / steps;
        let barred = surface_at(map_cell(footing(at))).barred | surface_at(map_cell(footing(next))).barred;
        let crossed = map_cell(next) - map_cell(at);
        taken += select(step / steps, vec2f(), vec2(bars(barred, vec2i(crossed.x, 0)), bars(barred, vec2i(0, crossed.y))));
    }
    return taken;
}

fn count_crossings(before: vec2f, after: vec2f, copy: u32) {
    let start = in_plan(before);
    let end = in_plan(after);
    for (var n = 0u; n < config.lines.y; n++) {
        let line = bitcast<vec4f>(map_four(config.lines.x + 4u * n));
        let along = line.zw - line.xy;
        let sides = vec2f(dot(left(along), start - line.xy), dot(left(along), end - line.xy));
        if (sides.x > 0.0) != (sides.y > 0.0) {
            let share = dot(mix(start, end, sides.x / (sides.x - sides.y)) - line.xy, along);
            let storey = map_four(config.storeys_at + 4u * n);
            let is_level = !HAS_FLOORS || is_on(storey, before) || is_on(storey, after);
            if share >= 0.0 && share <= dot(along, along) && is_level {
                add_to_world(copy, config.door_variables + config.doors.y + 2u * n + u32(sides.y > 0.0), 1.0);
            }
        }
    }
}
