// Flow fields: one direction byte for each cell of a window of the map (see `src/world/march/`).
// Imports: lib/common, lib/records, spatial/map, spatial/sheets

@group(0) @binding(5) var<storage, read> fields: array<u32>;

struct Field {
    /// The field's first word in `fields`.
    at: u32,
    origin: vec2i,
    size: vec2i,
}

fn area_field(place: u32) -> Field {
    return Field(place_word(place, PLACE_FIELD), vec2i(0), config.map_cells);
}

fn tile_of(cell: vec2i) -> vec2i {
    return cell >> vec2u(config.tile_shift);
}

/// Whether some flow fields reach further than usual.
const FIELDS_VARY = HAS_TERRAIN || WALLS_CHANGE || SPOTS_CHANGE || HAS_FLOORS;

/// The tiles by which a flow field reaches further than usual. `word` is a REGION_FIELD or a SPOT_FIELD.
fn further_reach(word: u32) -> i32 {
    return select(0, i32(word >> FIELD_REACH_SHIFT), FIELDS_VARY);
}

/// The flow field of such a word, whose window usually reaches `usual` tiles from `tile` each way.
fn field_around(word: u32, tile: vec2i, usual: i32) -> Field {
    let reach = usual + further_reach(word);
    let at = select(word, word & ((1u << FIELD_REACH_SHIFT) - 1u), FIELDS_VARY);
    return Field(at, (tile - reach) << vec2u(config.tile_shift), vec2i((2 * reach + 1) << config.tile_shift));
}

fn region_centre(region: u32) -> vec2i {
    let packed = region_word(region, REGION_CENTRE);
    return vec2i(vec2u(packed & 0xffffu, packed >> 16u));
}

fn region_field(region: u32) -> Field {
    return field_around(region_word(region, REGION_FIELD), tile_of(region_centre(region)), HOP_REACH);
}

fn field_code(field: Field, cell: vec2i) -> u32 {
    let local = vec2u(cell - field.origin);
    let inside = all(local < vec2u(field.size));
    let index = select(0u, local.y * u32(field.size.x) + local.x, inside);
    return select(NO_WAY, (fields[field.at + index / 4u] >> (index % 4u * 8u)) & 0xffu, inside);
}

/// A field of the sheet that `home` is on, as a body in `cell` reads it. The body may have followed it over a seam.
fn field_for(field: Field, home: vec2i, cell: vec2i) -> Field {
    if !HAS_FLOORS || field_code(field, cell) != NO_WAY {
        return field;
    }
    let shift = block_at((vec2f(cell) + 0.5) * config.cell).shift - block_at((vec2f(home) + 0.5) * config.cell).shift;
    return Field(field.at, field.origin + whole(round(shift / config.cell)), field.size);
}

fn region_field_for(region: u32, cell: vec2i) -> Field {
    return field_for(region_field(region), region_centre(region), cell);
}

fn decode_direction(code: u32) -> vec2f {
    let quarters = f32(code) / QUARTER_TURN;
    let x = abs(quarters - 2.0) - 1.0;
    let v = vec2f(x, (1.0 - abs(x)) * select(-1.0, 1.0, quarters < 2.0));
    return v * select(0.0, inverseSqrt(dot(v, v)), code < select(THERE, RIDE, HAS_RIDES));
}

struct Way {
    /// Zero in a cell whose code is THERE or NO_WAY.
    direction: vec2f,
    /// The code of the cell itself.
    code: u32,
}

/// Blends the directions of the four cells whose centres are nearest.
fn field_way(field: Field, position: vec2f) -> Way {
    let cell = map_cell(position);
    let offset = position / config.cell - vec2f(cell) - 0.5;
    let side = select(vec2i(-1), vec2i(1), offset > vec2f(0.0));
    let code = field_code(field, cell);
    let own = decode_direction(code);
    let beside = decode_direction(field_code(field, cell + vec2i(side.x, 0)));
    let beyond = decode_direction(field_code(field, cell + vec2i(0, side.y)));
    let across = decode_direction(field_code(field, cell + side));
    let weight = abs(offset);
    let blend = mix(mix(own, beside, weight.x), mix(beyond, across, weight.x), weight.y);
    // Where two routes diverge, the blend follows neither, so use the cell's own direction.
    return Way(select(own, unit(blend), dot(blend, own) > 0.2), code);
}
