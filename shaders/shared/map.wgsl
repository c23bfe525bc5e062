// Reads the map: cells, walls, regions, places and spots. `src/layout/atlas.rs` writes these tables.

@group(0) @binding(4) var<storage, read> map: array<u32>;

fn map_real(at: u32) -> f32 {
    return bitcast<f32>(map[at]);
}

fn map_point(at: u32) -> vec2f {
    return vec2f(map_real(at), map_real(at + 1u));
}

fn map_cell(position: vec2f) -> vec2i {
    return clamp(vec2i(position / config.cell), vec2i(0), config.map_cells - 1);
}

fn cell_index(cell: vec2i) -> u32 {
    return u32(cell.y * config.map_cells.x + cell.x);
}

/// A cell's region (NO_REGION where no body fits), its CELL_WALL flag and its clear rings.
fn cell_word(cell: vec2i) -> u32 {
    return map[config.cells_at + cell_index(cell)];
}

fn region_at(cell: vec2i) -> u32 {
    return cell_word(cell) & NO_REGION;
}

fn region_word(region: u32, word: u32) -> u32 {
    return map[config.regions_at + region * REGION_WORDS + word];
}

fn place_word(place: u32, word: u32) -> u32 {
    return map[config.places_at + place * PLACE_WORDS + word];
}

/// The point of a rectangular place that is nearest to `point`, and at least `inset` inside if it can be.
fn nearest_in_area(place: u32, point: vec2f, inset: f32) -> vec2f {
    let at = config.places_at + place * PLACE_WORDS;
    let low = map_point(at + PLACE_MIN);
    let high = map_point(at + PLACE_MAX);
    let middle = 0.5 * (low + high);
    return min(max(point, min(low + inset, middle)), max(high - inset, middle));
}

fn spot_word(spot: u32, word: u32) -> u32 {
    return map[config.spots_at + spot * SPOT_WORDS + word];
}

fn spot_position(spot: u32) -> vec2f {
    return map_point(config.spots_at + spot * SPOT_WORDS + SPOT_POSITION);
}

/// NONE if none of the place's spots can be walked to.
fn nearest_spot(place: u32, position: vec2f) -> u32 {
    return map[place_word(place, PLACE_NEAREST) + cell_index(map_cell(position))];
}

/// The nearest spot for `n` = 0, and then its neighbours until NONE.
fn spot_near(nearest: u32, n: u32) -> u32 {
    return select(spot_word(nearest, SPOT_NEIGHBOURS + max(n, 1u) - 1u), nearest, n == 0u);
}

struct Wall {
    /// Negative inside the wall, and never over about 0.75 m.
    distance: f32,
    /// Points away from the wall; not of unit length.
    slope: vec2f,
}

fn wall_at(position: vec2f) -> Wall {
    let scaled = clamp(position, vec2f(0.0), config.size * 0.9999999) / config.quad;
    let quad = vec2u(scaled);
    let tile = quad / WALL_TILE;
    let within = quad % WALL_TILE;
    let first = map[config.wall_index_at + tile.y * config.wall_tiles + tile.x];
    let corners = unpack4x8unorm(map[config.wall_quads_at + first + within.y * WALL_TILE + within.x]) * 255.0;
    let f = scaled - vec2f(quad);
    let rows = mix(corners.xz, corners.yw, f.x);
    let slope = vec2f(mix(corners.y - corners.x, corners.w - corners.z, f.y), rows.y - rows.x);
    return Wall((mix(rows.x, rows.y, f.y) - WALL_ZERO) * WALL_STEP, slope);
}

/// The longest line that is ever traced: the longest sight over the smallest cells, both ways.
const MAX_TRACE = 1024;

/// Whether a line meets no cell whose word has all the bits of `obstacle`.
fn line_is_clear(start: vec2f, end: vec2f, obstacle: u32) -> bool {
    if !HAS_WALLS {
        return true;
    }
    var cell = map_cell(start);
    var left_to_go = abs(map_cell(end) - cell);
    if max(left_to_go.x, left_to_go.y) <= i32(cell_word(cell) >> CELL_RINGS_SHIFT) && obstacle == CELL_WALL {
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
        clear = (cell_word(cell) & obstacle) != obstacle;
    }
    return clear;
}

fn in_sight(start: vec2f, end: vec2f) -> bool {
    return line_is_clear(start, end, CELL_WALL);
}

fn can_walk_straight(start: vec2f, end: vec2f) -> bool {
    return line_is_clear(start, end, NO_REGION);
}
