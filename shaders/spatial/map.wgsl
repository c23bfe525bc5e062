// Reads the map: cells, walls, regions, places and spots. `src/layout/map_buffers/` writes these tables.
// Imports: lib/common, lib/records, spatial/sheets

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

/// The profile whose tables this thread reads. Each has its own cells, walls, regions and routes.
var<private> profile: u32;

fn use_profile(number: u32) {
    if HAS_PROFILES {
        // After a fork with fewer profiles, an agent has its old number until it next thinks.
        profile = min(number, PROFILES - 1u);
    }
}

fn profile_word(word: u32) -> u32 {
    return map_word(config.profiles_at + profile * PROFILE_WORDS + word);
}

/// Where one of the profile's tables starts. `usual` is that of the first profile, which saves a load if it is the
/// only one.
fn table_at(word: u32, usual: u32) -> u32 {
    if HAS_PROFILES {
        return profile_word(word);
    }
    return usual;
}

fn radius_of(number: u32) -> f32 {
    if HAS_LARGE_BODIES {
        return map_real(config.profiles_at + min(number, PROFILES - 1u) * PROFILE_WORDS + PROFILE_RADIUS);
    }
    return RADIUS;
}

/// A large body's walls are thicker by what its radius exceeds RADIUS, so against walls every body has RADIUS.
fn body_radius() -> f32 {
    return radius_of(profile);
}

fn map_cell(position: vec2f) -> vec2i {
    return clamp(whole(floor(position / config.cell)), vec2i(0), config.map_cells - 1);
}

fn cell_index(cell: vec2i) -> u32 {
    return u32(cell.y * config.map_cells.x + cell.x);
}

/// A cell's region (NO_REGION where no body fits), its CELL_WALL flag, and either its door or its clear rings: the
/// number of rings of cells around it that hold only floor like its own.
fn cell_word(cell: vec2i) -> u32 {
    return map_word(table_at(PROFILE_CELLS, config.cells_at) + cell_index(cell));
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
    let word = cell_word(map_cell(settled(footing(point))));
    return select(NO_REGION, word & NO_REGION, door_in(word) == NONE);
}

/// The position to use for route look-ups. A body close to a wall may be in a cell that has no region, so it is nudged
/// away from the wall. That may take it over a seam.
fn footing(position: vec2f) -> vec2f {
    if FINE_CELLS && region_at(map_cell(position)) == NO_REGION {
        return settled(position + unit(wall_at(position).slope) * (0.75 * config.cell));
    }
    return position;
}

fn region_word(region: u32, word: u32) -> u32 {
    return map_word(table_at(PROFILE_REGIONS, config.regions_at) + region * REGION_WORDS + word);
}

struct Surface {
    /// The metres of plain floor that a metre counts as.
    cost: f32,
    /// A bit for each direction in which nobody may step into the region or out of it: -x, +x, -y and +y.
    barred: u32,
}

fn surface_of(region: u32) -> Surface {
    if !HAS_TERRAIN || region == NO_REGION {
        return Surface(1.0, 0u);
    }
    let word = map_word(table_at(PROFILE_SURFACES, config.surfaces_at) + 2u * region);
    return Surface(bitcast<f32>(word & ~0xfu), select(0u, word & 0xfu, HAS_ONE_WAYS));
}

/// The cost of the cheapest ground within a hop of a region.
fn least_cost_around(region: u32) -> f32 {
    return map_real(table_at(PROFILE_SURFACES, config.surfaces_at) + 2u * region + 1u);
}

fn surface_at(cell: vec2i) -> Surface {
    return surface_of(region_at(cell));
}

/// Whether `barred` forbids a step between cells.
fn bars(barred: u32, step: vec2i) -> bool {
    return (barred & dot(vec4u(vec4(step.x, -step.x, step.y, -step.y) < vec4i()), vec4u(1u, 2u, 4u, 8u))) != 0u;
}

/// Where a place's record starts.
fn place_at(place: u32) -> u32 {
    return table_at(PROFILE_PLACES, config.places_at) + place * PLACE_WORDS;
}

fn place_word(place: u32, word: u32) -> u32 {
    return map_word(place_at(place) + word);
}

/// The nth place in one of the lists of `config`.
fn listed_place(list: vec2u, n: u32) -> u32 {
    return map_word(list.x + n);
}

fn spot_word(spot: u32, word: u32) -> u32 {
    return map_word(table_at(PROFILE_SPOTS, config.spots_at) + spot * SPOT_WORDS + word);
}

struct Spot {
    position: vec2f,
    radius: f32,
    /// NO_REGION if the spot is absent, or if the body cannot get near it.
    region: u32,
}

fn load_spot(spot: u32) -> Spot {
    let words = map_four(table_at(PROFILE_SPOTS, config.spots_at) + spot * SPOT_WORDS + SPOT_CIRCLE);
    return Spot(bitcast<vec2f>(words.xy), bitcast<f32>(words.z), words.w);
}

fn is_absent(spot: u32) -> bool {
    return SPOTS_CHANGE && load_spot(spot).radius == 0.0;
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
        let at = table_at(PROFILE_SPOTS, config.spots_at) + spot * SPOT_WORDS + SPOT_NEIGHBOURS;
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
    let first = map_word(table_at(PROFILE_WALL_INDEX, config.wall_index_at) + tile.y * config.wall_tiles + tile.x);
    let quads = table_at(PROFILE_WALL_QUADS, config.wall_quads_at) + first;
    let corners = unpack4x8unorm(map_word(quads + within.y * WALL_TILE + within.x)) * 255.0;
    let f = fract(scaled);
    let rows = mix(corners.xz, corners.yw, f.x);
    let slope = vec2f(mix(corners.y - corners.x, corners.w - corners.z, f.y), rows.y - rows.x);
    return Wall((mix(rows.x, rows.y, f.y) - WALL_ZERO) * WALL_STEP, slope);
}

fn is_built_on(point: vec2f) -> bool {
    return WALLS_CHANGE && wall_at(point).distance < 0.25 * RADIUS;
}

/// The first point of a spiral round `centre` that is not built on, or else the last.
fn open_ground_near(centre: vec2f) -> vec2f {
    /// In radians: the golden angle.
    const TURN = 2.3999632;
    var point = centre;
    for (var n = 1.0; n < 512.0 && is_built_on(point); n += 1.0) {
        point = clamp(centre + 0.1 * n * vec2f(cos(TURN * n), sin(TURN * n)), vec2f(), config.size);
    }
    return point;
}
