// Straight lines over the map's cells: what can be seen, and what can be walked straight to.
// Imports: lib/records, spatial/map, spatial/sheets

/// In cells, the longest line that is ever traced: the longest sight over the smallest cells, along both axes.
const MAX_TRACE = 1024;

/// A goal within this many cells, with nothing in the way, is walked to in a straight line.
const DIRECT_CELLS = 20.0;

/// A grid raycast. It steps along one axis at a time, so that it cannot slip between two walls that touch at a corner.
struct Ray {
    cell: vec2i,
    /// The last step, and the steps that are left along each axis.
    step: vec2i,
    left_to_go: vec2i,
    signs: vec2i,
    /// As shares of the line: the length of a cell, and where the next cell begins, along each axis.
    pace: vec2f,
    crossing: vec2f,
}

fn ray_between(start: vec2f, end: vec2f) -> Ray {
    let cell = map_cell(start);
    let forward = end > start;
    let pace = config.cell / max(abs(end - start), vec2f(1e-6));
    let crossing = abs(vec2f(cell + vec2i(forward)) - start / config.cell) * pace;
    return Ray(cell, vec2i(), abs(map_cell(end) - cell), select(vec2i(-1), vec2i(1), forward), pace, crossing);
}

/// How many steps have to be tested. There are none if the ray ends within `clear_rings` cells of its start.
fn steps_of(ray: Ray, clear_rings: i32) -> i32 {
    let is_clear = !HAS_WALLS || max(ray.left_to_go.x, ray.left_to_go.y) <= clear_rings;
    return select(min(ray.left_to_go.x + ray.left_to_go.y, MAX_TRACE), 0, is_clear);
}

fn stepped(ray: Ray) -> Ray {
    let across = ray.left_to_go.y == 0 || (ray.left_to_go.x > 0 && ray.crossing.x < ray.crossing.y);
    let axis = vec2i(vec2<bool>(across, !across));
    let step = ray.signs * axis;
    return Ray(ray.cell + step, step, ray.left_to_go - axis, ray.signs, ray.pace, ray.crossing + ray.pace * vec2f(axis));
}

/// A viewpoint, and how many rings of cells around it hold no wall.
struct Eye {
    position: vec2f,
    clear_rings: i32,
}

fn eye_at(position: vec2f) -> Eye {
    return Eye(position, clear_rings_at(map_cell(position)));
}

fn in_sight(eye: Eye, end: vec2f) -> bool {
    var ray = ray_between(eye.position, beside(eye.position, end));
    var clear = shows(eye.position, end);
    for (var n = steps_of(ray, eye.clear_rings); n > 0 && clear; n--) {
        ray = stepped(ray);
        // The first profile's walls are the real ones. Those of a large body are thicker.
        clear = (map_word(config.cells_at + cell_index(ray.cell)) & CELL_WALL) == 0u;
    }
    return clear;
}

/// Whether the body can walk along a line, through no door and over no ground that costs more than `dearest`.
fn is_walkable(start: vec2f, end: vec2f, dearest: f32) -> bool {
    var ray = ray_between(start, beside(start, end));
    var surface = surface_at(ray.cell);
    var clear = surface.cost <= dearest && shows(start, end);
    // The outer rings may be free of walls and still too narrow for a body.
    for (var n = steps_of(ray, clear_rings_at(ray.cell) - i32(RADIUS / config.cell + 0.5)); n > 0 && clear; n--) {
        ray = stepped(ray);
        let word = cell_word(ray.cell);
        let next = surface_of(word & NO_REGION);
        clear = (word & NO_REGION) != NO_REGION && door_in(word) == NONE && next.cost <= dearest
            && !bars(surface.barred | next.barred, ray.step);
        surface = next;
    }
    return clear;
}

fn can_walk_straight(start: vec2f, end: vec2f) -> bool {
    return is_walkable(start, end, LARGEST);
}

/// What it costs to walk along a line, in metres of plain floor. LARGEST if it cannot be walked.
fn cost_of_line(start: vec2f, end: vec2f) -> f32 {
    var ray = ray_between(start, end);
    var sum = 0.0;
    var share_done = 0.0;
    for (var n = steps_of(ray, 0); n > 0; n--) {
        let share = min(min(ray.crossing.x, ray.crossing.y), 1.0);
        sum += (share - share_done) * surface_at(ray.cell).cost;
        share_done = share;
        ray = stepped(ray);
    }
    sum += (1.0 - share_done) * surface_at(ray.cell).cost;
    return select(LARGEST, sum * distance(start, end), can_walk_straight(start, end));
}

/// Whether no route is better than the straight line, which is so if that is all on the cheapest ground around. Up to
/// `short` metres, any line that can be walked will do.
fn is_best_straight(start: vec2f, end: vec2f, short: f32) -> bool {
    var dearest = LARGEST;
    let away = length(offset_to(end, start));
    if HAS_TERRAIN && away > short {
        let region = region_at(map_cell(footing(start)));
        var least = bitcast<f32>(profile_word(PROFILE_LEAST_COST));
        if region != NO_REGION && away <= DIRECT_CELLS * config.cell {
            least = least_cost_around(region);
        }
        dearest = 1.01 * least;
    }
    return is_walkable(start, end, dearest);
}
