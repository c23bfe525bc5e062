// Finds the bodies across the seams of a sheet. A body is in the spatial hash only on the sheet that owns its ground, so
// a search near a seam is made again on the sheet beyond.
// Imports: lib/records, spatial/map, spatial/sheets

/// The seams near a position: where their list starts, how many a walker can meet, and how many are in sight.
struct Seams {
    at: u32,
    met: u32,
    seen: u32,
    /// Whether there are slopes or links around.
    is_uneven: bool,
}

fn seams_near(position: vec2f) -> Seams {
    if !HAS_FLOORS {
        return Seams();
    }
    let square = vec2u(map_cell(position)) / SEAM_SQUARE;
    let at = config.seams_at + 2u * (square.y * (u32(config.map_cells.x) / SEAM_SQUARE) + square.x);
    let counts = map_word(at + 1u);
    let mask = (1u << SEAMS_IN_SIGHT_SHIFT) - 1u;
    return Seams(map_word(at), counts & mask, (counts >> SEAMS_IN_SIGHT_SHIFT) & mask, (counts & IS_UNEVEN) != 0u);
}

/// A sheet to search, as it appears from a viewer's own.
struct Vantage {
    /// What is added to a point of the viewer's sheet to put it on this one.
    shift: vec2f,
    /// The bounds of what the viewer's sheet shows of this one, on the viewer's sheet.
    rect: vec4f,
    /// NONE if it is the viewer's own.
    sheet: u32,
}

fn own_vantage(position: vec2f) -> Vantage {
    if !HAS_FLOORS {
        return Vantage();
    }
    return Vantage(vec2f(), bitcast<vec4f>(sheet_four(block_at(position).sheet, SHEET_RECT)), NONE);
}

/// The nth of a list of seams.
fn vantage_across(list: u32, n: u32) -> Vantage {
    let words = map_four(list + SEAM_WORDS * n + 4u);
    return Vantage(bitcast<vec2f>(words.xy), bitcast<vec4f>(map_four(list + SEAM_WORDS * n)), words.z);
}

/// The viewer's own vantage for 0, and then those across a list of seams.
fn nth_vantage(position: vec2f, list: u32, n: u32) -> Vantage {
    if !HAS_FLOORS || n == 0u {
        return own_vantage(position);
    }
    return vantage_across(list, n - 1u);
}

fn is_within(vantage: Vantage, position: vec2f, reach: f32) -> bool {
    return !HAS_FLOORS || (all(position + reach >= vantage.rect.xy) && all(position - reach <= vantage.rect.zw));
}

/// Whether a body that a search has found at `there` is on ground that the viewer's sheet shows.
fn is_shown(vantage: Vantage, there: vec2f) -> bool {
    if !HAS_FLOORS {
        return true;
    }
    let here = there - vantage.shift;
    return is_within(vantage, here, 0.0) && (vantage.sheet == NONE || owner_at(here) == vantage.sheet);
}
