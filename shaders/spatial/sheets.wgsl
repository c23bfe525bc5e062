// Positions in a world with heights. Its surfaces lie side by side on the map, as sheets: `src/world/stack/` explains
// them. Two positions can be compared only once `beside` has put them on one sheet. In a flat world all this folds away.
// Imports: lib/records, spatial/map

struct Block {
    /// What is added to a point of the plan to put it on the block's sheet.
    shift: vec2f,
    sheet: u32,
}

fn block_at(position: vec2f) -> Block {
    if !HAS_FLOORS {
        return Block();
    }
    let block = vec2u(map_cell(position)) / SHEET_BLOCK;
    let words = map_four(config.blocks_at + 4u * (block.y * (u32(config.map_cells.x) / SHEET_BLOCK) + block.x));
    return Block(bitcast<vec2f>(words.xy), words.z);
}

/// Four words of a sheet's record.
fn sheet_four(sheet: u32, word: u32) -> vec4u {
    return map_four(config.sheets_at + sheet * SHEET_WORDS + word);
}

fn sheet_word(sheet: u32, word: u32) -> u32 {
    return map_word(config.sheets_at + sheet * SHEET_WORDS + word);
}

fn shift_of(sheet: u32) -> vec2f {
    return bitcast<vec2f>(sheet_four(sheet, SHEET_SHIFT).xy);
}

/// The ground in a cell.
struct Tread {
    height: f32,
    /// The rise for each metre along x and y.
    slope: vec2f,
    owner: u32,
    is_in_pad: bool,
}

fn tread_of(cell: vec2i) -> Tread {
    let at = config.treads_at + 2u * cell_index(cell);
    let word = map_word(at + 1u);
    let slope = unpack4x8snorm(word).zw * (127.0 / SLOPE_STEPS);
    return Tread(map_real(at), slope, word & (TREAD_IN_PAD - 1u), (word & TREAD_IN_PAD) != 0u);
}

fn owner_at(position: vec2f) -> u32 {
    return tread_of(map_cell(position)).owner;
}

fn height_at(position: vec2f) -> f32 {
    if !HAS_FLOORS {
        return 0.0;
    }
    let cell = map_cell(position);
    return tread_of(cell).height + dot(tread_of(cell).slope, position - (vec2f(cell) + 0.5) * config.cell);
}

fn in_plan(position: vec2f) -> vec2f {
    if !HAS_FLOORS {
        return position;
    }
    return position - block_at(position).shift;
}

/// The point of the viewer's sheet that is over or under `point`.
fn beside(viewer: vec2f, point: vec2f) -> vec2f {
    if !HAS_FLOORS {
        return point;
    }
    return point + (block_at(viewer).shift - block_at(point).shift);
}

/// The way from one position to another, as seen from above.
fn offset_to(point: vec2f, start: vec2f) -> vec2f {
    return beside(start, point) - start;
}

/// Whether the viewer's sheet has the very ground that `point` is on, and not only ground over or under it.
fn shows(viewer: vec2f, point: vec2f) -> bool {
    if !HAS_FLOORS || block_at(viewer).sheet == block_at(point).sheet {
        return true;
    }
    let shown = beside(viewer, point);
    return block_at(shown).sheet == block_at(viewer).sheet && owner_at(shown) == owner_at(point);
}

/// The same ground, on the sheet that owns it.
fn settled(position: vec2f) -> vec2f {
    if !HAS_FLOORS || owner_at(position) == block_at(position).sheet {
        return position;
    }
    return position + (shift_of(owner_at(position)) - block_at(position).shift);
}

/// Keeps a point that was reckoned from a position on that position's sheet.
fn kept_on_sheet(position: vec2f, point: vec2f) -> vec2f {
    if !HAS_FLOORS {
        return point;
    }
    let rect = bitcast<vec4f>(sheet_four(block_at(position).sheet, SHEET_RECT));
    return clamp(point, rect.xy + config.cell, rect.zw - config.cell);
}

/// In a straight line, through any walls and floors.
fn distance_between(a: vec2f, b: vec2f) -> f32 {
    if !HAS_FLOORS {
        return distance(a, b);
    }
    return length(vec3f(offset_to(b, a), height_at(b) - height_at(a)));
}

/// Whether no floor parts two positions, so that what ignores walls can pass from one to the other.
fn is_level_with(a: vec2f, b: vec2f) -> bool {
    /// In metres. Two pieces of a mesh that differ by less cannot have a floor between them.
    const HEADROOM = 1.8;
    if shows(a, b) || shows(b, a) {
        return true;
    }
    let floor = sheet_word(owner_at(a), SHEET_FLOOR);
    return floor != NONE && floor == sheet_word(owner_at(b), SHEET_FLOOR) && abs(height_at(a) - height_at(b)) < HEADROOM;
}

/// LARGEST if a floor is in the way.
fn distance_on_level(a: vec2f, b: vec2f) -> f32 {
    if HAS_FLOORS && !is_level_with(a, b) {
        return LARGEST;
    }
    return length(offset_to(b, a));
}

/// Whether the ground at a position is on a storey, which is four words as at PLACE_STOREY.
fn is_on(storey: vec4u, position: vec2f) -> bool {
    let tread = tread_of(map_cell(position));
    let heights = bitcast<vec2f>(storey.zw);
    return tread.owner >= storey.x && tread.owner < storey.y && tread.height >= heights.x && tread.height <= heights.y;
}
