// Keeps heatmaps from passing through walls. `src/render/rooms.rs` makes these tables, and explains them.
// Imports: lib/common, render/view

@group(0) @binding(28) var heat_rooms: texture_2d<u32>;

/// Moves a point, in the cells of one level, to where it is blended only from cells in its own room. `first_row` is
/// where that level starts.
fn kept_in_room(rooms: texture_2d<u32>, at: vec2f, first_row: i32) -> vec2f {
    if view.has_rooms == 0u {
        return at;
    }
    let cell = floor(at);
    let part = vec2u(whole(floor(4.0 * (at - cell))));
    let guide = textureLoad(rooms, whole(cell) + vec2i(0, first_row), 0);
    let pins = (guide.xy >> vec2u(2u * (4u * part.y + part.x))) & vec2u(3u);
    return select(at, cell + vec2f(vec2i(pins)) - 1.5, pins != vec2u());
}

/// Over how many cells the blur passes from a cell: towards less x, more x, less y and more y.
fn blur_reaches(cell: vec2u) -> vec4i {
    if view.has_rooms == 0u {
        return vec4i(BLUR_REACH);
    }
    return vec4i((vec4u(textureLoad(heat_rooms, cell, 0).z) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
}
