// Reads the map: cells, walls, regions, places and spots. `src/layout/map_buffers/` writes these tables.
// Imports: lib/common, lib/records

@group(0) @binding(4) var<storage, read> map: array<vec4u>;

fn map_word(at: u32) -> u32 {
    return map[at / 4u][at % 4u];
}

/// Four words in one load. `at` is a multiple of four.
fn map_four(at: u32) -> vec4u {
    return map[at / 4u];
}

fn map_real(at: u32) -> f32 {
    return bitcast<f32>(map_word(at));
}

fn map_cell(position: vec2f) -> vec2i {
    return clamp(whole(floor(position / config.cell)), vec2i(0), config.map_cells - 1);
}

fn cell_index(cell: vec2i) -> u32 {
    return u32(cell.y * config.map_cells.x + cell.x);
}

/// A cell's region (NO_REGION where no body fits), its CELL_WALL flag, and either its door or its clear rings: the
/// number of rings of cells around it that hold only plain floor.
fn cell_word(cell: vec2i) -> u32 {
    return map_word(config.cells_at + cell_index(cell));
}

fn region_at(cell: vec2i) -> u32 {
    return cell_word(cell) & NO_REGION;
}

fn clear_rings_at(cell: vec2i) -> i32 {
    let rings = cell_word(cell) >> CELL_RINGS_SHIFT;
    return i32(select(rings, 0u, HAS_DOORS && rings >= FIRST_DOOR));
}

/// The door that a cell's word names, or NONE.
fn door_in(word: u32) -> u32 {
    let top = word >> CELL_RINGS_SHIFT;
    return select(NONE, top - FIRST_DOOR, HAS_DOORS && top >= FIRST_DOOR);
}

/// The region of a destination point. NO_REGION if the point is in a door, since no route ends in one.
fn goal_region_at(point: vec2f) -> u32 {
    let word = cell_word(map_cell(footing(point)));
    return select(NO_REGION, word & NO_REGION, door_in(word) == NONE);
}

/// The position to use for route look-ups. A body close to a wall may be in a cell that has no region, so it is nudged
/// away from the wall.
fn footing(position: vec2f) -> vec2f {
    if FINE_CELLS && region_at(map_cell(position)) == NO_REGION {
        return position + unit(wall_at(position).slope) * (0.75 * config.cell);
    }
    return position;
}

fn region_word(region: u32, word: u32) -> u32 {
    return map_word(config.regions_at + region * REGION_WORDS + word);
}

fn place_word(place: u32, word: u32) -> u32 {
    return map_word(config.places_at + place * PLACE_WORDS + word);
}

/// The nth place in one of the lists of `config`.
fn listed_place(list: vec2u, n: u32) -> u32 {
    return map_word(list.x + n);
}

fn spot_word(spot: u32, word: u32) -> u32 {
    return map_word(config.spots_at + spot * SPOT_WORDS + word);
}

struct Spot {
    position: vec2f,
    radius: f32,
    region: u32,
}

fn load_spot(spot: u32) -> Spot {
    let words = map_four(config.spots_at + spot * SPOT_WORDS + SPOT_CIRCLE);
    return Spot(bitcast<vec2f>(words.xy), bitcast<f32>(words.z), words.w);
}

/// NONE if none of the place's spots can be walked to.
fn nearest_spot(place: u32, position: vec2f) -> u32 {
    let cell = map_cell(footing(position));
    if !FINE_CELLS {
        return map_word(place_word(place, PLACE_NEAREST) + cell_index(cell));
    }
    let region = region_at(cell);
    return select(map_word(place_word(place, PLACE_NEAREST) + region % NO_REGION), NONE, region == NO_REGION);
}

/// A spot, and the seven nearest spots of the same place. Empty if `spot` is NONE.
fn spots_around(spot: u32) -> Eight {
    var spots = NO_KEYS;
    if spot != NONE {
        let at = config.spots_at + spot * SPOT_WORDS + SPOT_NEIGHBOURS;
        spots = Eight(map_four(at), map_four(at + 4u));
    }
    return spots;
}

struct Wall {
    /// Negative inside the wall, and never over about 0.75 m.
    distance: f32,
    /// Points away from the wall; not of unit length.
    slope: vec2f,
}

fn wall_at(position: vec2f) -> Wall {
    // Clamp short of the far edge, by more than the error of a GPU's division.
    let scaled = clamp(position, vec2f(0.0), config.size * 0.999999) / config.quad;
    let quad = vec2u(whole(floor(scaled)));
    let tile = quad / WALL_TILE;
    let within = quad % WALL_TILE;
    let first = map_word(config.wall_index_at + tile.y * config.wall_tiles + tile.x);
    let corners = unpack4x8unorm(map_word(config.wall_quads_at + first + within.y * WALL_TILE + within.x)) * 255.0;
    let f = fract(scaled);
    let rows = mix(corners.xz, corners.yw, f.x);
    let slope = vec2f(mix(corners.y - corners.x, corners.w - corners.z, f.y), rows.y - rows.x);
    return Wall((mix(rows.x, rows.y, f.y) - WALL_ZERO) * WALL_STEP, slope);
}

/// In cells, the longest line that is ever traced: the longest sight over the smallest cells, along both axes.
const MAX_TRACE = 1024;

/// Grid raycast: whether a line crosses no cell whose word has all the bits of `obstacle`. With NO_REGION, doors block
/// it too. The caller guarantees that there is no obstacle within `clear_rings` cells of the start.
fn line_is_clear(start: vec2f, end: vec2f, obstacle: u32, clear_rings: i32) -> bool {
    var cell = map_cell(start);
    var left_to_go = abs(map_cell(end) - cell);
    if !HAS_WALLS || max(left_to_go.x, left_to_go.y) <= clear_rings {
        return true;
    }
    // One axis a step, so that the line cannot slip between two walls that touch at a corner.
    let forward = end > start;
    let step = select(vec2i(-1), vec2i(1), forward);
    let pace = config.cell / max(abs(end - start), vec2f(1e-6));
    var crossing = abs(vec2f(cell + vec2i(forward)) - start / config.cell) * pace;
    var clear = true;
    for (var n = min(left_to_go.x + left_to_go.y, MAX_TRACE); n > 0 && clear; n--) {
        let across = left_to_go.y == 0 || (left_to_go.x > 0 && crossing.x < crossing.y);
        let axis = vec2i(vec2<bool>(across, !across));
        cell += step * axis;
        left_to_go -= axis;
        crossing += pace * vec2f(axis);
        let word = cell_word(cell);
        clear = (word & obstacle) != obstacle && (obstacle != NO_REGION || door_in(word) == NONE);
    }
    return clear;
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
    return line_is_clear(eye.position, end, CELL_WALL, eye.clear_rings);
}

fn can_walk_straight(start: vec2f, end: vec2f) -> bool {
    // The outer rings may be free of walls and still too narrow for a body.
    return line_is_clear(start, end, NO_REGION, eye_at(start).clear_rings - i32(RADIUS / config.cell + 0.5));
}
