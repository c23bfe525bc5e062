// Next-hop routing: looks up the next region on the way to any other. `src/world/hops/` explains the tables.
// Imports: lib/records, spatial/flow_fields, spatial/map, spatial/sheets

@group(0) @binding(20) var<storage, read> hops: array<u32>;

const REMAINING = (1u << REMAINING_BITS) - 1u;

/// A region to head for. Of two hops towards the same goal, the one of lower rank is further along the route.
struct Hop {
    region: u32,
    rank: u32,
}

/// In place of a region, a hop may be this plus the number of one of a pad's rides.
const BY_RIDE = NONE - 64u;

/// The ride that a hop is, or NONE.
fn ride_of(hop: u32) -> u32 {
    return select(NONE, hop - BY_RIDE, HAS_RIDES && hop - BY_RIDE < 3u);
}

fn hop_word(at: u32) -> u32 {
    return hops[table_at(PROFILE_HOPS, 0u) + at];
}

/// The entry for a region in the finest table that has one, and that table's level.
fn table_entry(tile: vec2i, here: u32, there: u32) -> vec2u {
    let goal_tile = tile_of(region_centre(there));
    for (var level = 0u; level < config.hop_levels; level++) {
        let shift = vec2u(3u + 2u * level);
        var block = vec2u((tile >> shift) - (goal_tile >> shift) + 1);
        if HAS_FLOORS && level + 1u == config.hop_levels {
            // The top level is one block, which covers the whole map.
            block = vec2u();
        }
        if all(block < vec2u(3u)) {
            let entry = hop_word(hop_word(region_word(there, REGION_TABLES + level) + block.y * 3u + block.x) + here);
            if entry != NONE {
                return vec2u(entry, level);
            }
        }
    }
    return vec2u(NONE);
}

fn look_up_hop(cell: vec2i, here: u32, there: u32) -> Hop {
    let tile = tile_of(cell);
    let exact = region_word(there, REGION_EXACT);
    var found = vec2u();
    if exact != NONE && here != there {
        found.x = hop_word(exact + here);
    } else if field_code(region_field(there), cell) != NO_WAY {
        return Hop(there, 0u);
    } else {
        found = table_entry(tile, here, there);
    }
    if found.x == NONE {
        return Hop(NONE, NONE);
    }
    let rank = ((found.y + 1u) << REMAINING_BITS) | (found.x & REMAINING);
    if HAS_FLOORS && (found.x >> REMAINING_BITS) >= FIRST_RIDE {
        let ride = (found.x >> REMAINING_BITS) - FIRST_RIDE;
        return Hop(select(NONE, BY_RIDE + ride, ride < 3u), rank);
    }
    let code = i32(found.x >> (REMAINING_BITS + 5u));
    let ahead = vec2u(tile + vec2i(code % (2 * HOP_REACH + 1), code / (2 * HOP_REACH + 1)) - HOP_REACH);
    let first = map_word(table_at(PROFILE_TILES, config.tiles_at) + ahead.y * config.region_tiles + ahead.x);
    return Hop(first + ((found.x >> REMAINING_BITS) & 31u), rank);
}

/// The approximate length of the route between two cells, through no door. The tables hold it only as far as a cluster
/// of regions.
fn length_by_hops(goal: vec2i, cell: vec2i) -> f32 {
    // A route in the tables runs from centre to centre, and pays for each hop and for passing walls.
    const STRAIGHTENED = 0.9;
    var apart = distance(vec2f(goal), vec2f(cell));
    if HAS_FLOORS {
        apart = distance_between((vec2f(goal) + 0.5) * config.cell, (vec2f(cell) + 0.5) * config.cell) / config.cell;
    }
    var cells = apart * bitcast<f32>(profile_word(PROFILE_LEAST_COST));
    if region_at(cell) != NO_REGION && region_at(goal) != NO_REGION {
        let hop = look_up_hop(cell, region_at(cell), region_at(goal));
        if ride_of(hop.region) != NONE {
            cells = max(cells, STRAIGHTENED * f32(hop.rank & REMAINING) / 4.0);
        } else if hop.region != NONE {
            let to_hop = distance(vec2f(region_centre(hop.region)), vec2f(cell)) * surface_at(cell).cost;
            cells = max(cells, select(to_hop + STRAIGHTENED * f32(hop.rank & REMAINING) / 4.0, 0.0, hop.rank == 0u));
        }
    }
    return cells * config.cell;
}
