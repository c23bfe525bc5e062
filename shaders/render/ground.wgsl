// Draws the floor, the walls, rectangular places and the mood heatmap; and the heatmap's legend.

@group(0) @binding(16) var<storage, read> heat: array<vec4f>;

const OUTSIDE_COLOUR = vec3f(0.055, 0.06, 0.08);
const WALL_COLOUR = vec3f(0.075, 0.085, 0.115);
const FLOOR_COLOUR = vec3f(0.23, 0.245, 0.285);
const PLACE_COLOUR = vec3f(0.75, 0.8, 0.9);
/// The ground is darker than the agents on it, in the same colours.
const HEAT_BRIGHTNESS = 0.46;

/// One triangle that covers the pane.
@vertex
fn cover_pane(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn heat_in(cell: vec2i) -> vec3f {
    let inside = vec2u(clamp(cell, vec2i(), vec2i(view.heat_cells) - 1));
    return heat[inside.y * view.heat_cells.x + inside.x].xyz;
}

/// The colour of the mean mood around a point, which fades out where there is hardly anyone.
fn heat_at(point: vec2f) -> vec4f {
    let scaled = (point - view.corner) / view.heat_cell - 0.5;
    let cell = vec2i(floor(scaled));
    let f = fract(scaled);
    let above = mix(heat_in(cell), heat_in(cell + vec2i(1, 0)), f.x);
    let below = mix(heat_in(cell + vec2i(0, 1)), heat_in(cell + 1), f.x);
    let sum = mix(above, below, f.y);
    return vec4f(mood_colour(sum.xy / max(sum.z, 1e-3)), smoothstep(0.0, 1.5, sum.z) * f32(view.shows_heat));
}

/// How much of a pixel is wall, from four samples.
fn wall_share(point: vec2f) -> f32 {
    var share = 0.0;
    for (var n = 0u; n < 4u; n++) {
        let sample = point + (vec2f(f32(n & 1u), f32(n >> 1u)) - 0.5) * 0.5 * view.pixel;
        share += select(0.0, 0.25, (cell_word(map_cell(sample)) & CELL_WALL) != 0u);
    }
    return share;
}

fn place_outline(point: vec2f) -> f32 {
    var outline = 0.0;
    for (var place = 0u; place < view.places; place++) {
        let rect = place_rect(place);
        let inset = min(point - rect.xy, rect.zw - point) / view.pixel;
        let depth = min(inset.x, inset.y);
        outline = max(outline, select(0.0, select(0.04, 0.4, depth < 1.5), depth > 0.0));
    }
    return outline;
}

@fragment
fn paint_ground(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let point = view.corner + (pixel.xy - view.pane_origin) * view.pixel;
    if any(point < vec2f()) || any(point > config.size) {
        return vec4f(OUTSIDE_COLOUR, 1.0);
    }
    let mood = heat_at(point);
    let ground = mix(mix(FLOOR_COLOUR, mood.rgb * HEAT_BRIGHTNESS, mood.a), PLACE_COLOUR, place_outline(point));
    let wall = mix(WALL_COLOUR, mood.rgb, 0.07 * mood.a);
    return vec4f(mix(ground, wall, wall_share(point)), 1.0);
}

/// The mood plane: pleasantness to the right, energy upward.
@fragment
fn paint_legend(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let across = (pixel.xy - view.pane_origin) / view.pane_size;
    return vec4f(mood_colour(vec2f(2.0 * across.x - 1.0, 1.0 - 2.0 * across.y)), 1.0);
}
