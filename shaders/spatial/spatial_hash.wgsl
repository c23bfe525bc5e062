// The spatial hash: finds bodies by cell, once they are sorted.
//
// Keys wrap round a table that is sized by the population, so distant cells may share a key, and a run of cells may
// continue at the table's start. `starts` holds the first slot of each key, copy after copy.
// Imports: lib/common, lib/records

@group(0) @binding(3) var<storage, read> starts: array<u32>;

fn sort_cell(position: vec2f) -> vec2i {
    return clamp(whole(floor(position / vec2f(SORT_WIDTH, SORT_HEIGHT))), vec2i(0), config.sort_cells - 1);
}

fn wrapped_key(cell: vec2i) -> u32 {
    return (u32(cell.y) * config.sort_stride + u32(cell.x)) & (config.sort_keys - 1u);
}

/// The range of keys and slots that belongs to one copy.
struct Shelf {
    first_key: u32,
    end: u32,
    len: u32,
}

fn shelf_of(copy: u32) -> Shelf {
    if !MANY_COPIES {
        return Shelf(0u, clock.live, clock.live);
    }
    let first_key = copy * config.sort_keys;
    let end = starts[first_key + config.sort_keys];
    return Shelf(first_key, end, end - starts[first_key]);
}

/// Consecutive slots, which may run past their shelf's end: see `wrapped_slot`.
struct Run {
    first: u32,
    len: u32,
}

/// The bodies in one row of cells, from column `first` to `last`.
fn row_run(shelf: Shelf, row: i32, first: i32, last: i32) -> Run {
    let start = wrapped_key(vec2i(first, row));
    let end = start + u32(last - first + 1);
    let wraps = end > config.sort_keys;
    let first_slot = starts[shelf.first_key + start];
    let end_slot = starts[shelf.first_key + end - select(0u, config.sort_keys, wraps)] + select(0u, shelf.len, wraps);
    return Run(first_slot, end_slot - first_slot);
}

fn wrapped_slot(shelf: Shelf, slot: u32) -> u32 {
    return slot - select(0u, shelf.len, slot >= shelf.end);
}
