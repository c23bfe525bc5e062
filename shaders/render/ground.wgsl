// Draws the floor, the heatmap and the walls, and over them the agents that are too small for figures.
// Imports: lib/common, lib/records, render/view, render/walls, spatial/map

@group(0) @binding(16) var heat_map: texture_2d<f32>;
@group(0) @binding(17) var<storage, read> points: array<vec4u>;
/// A map of the whole run, with its levels one below the other: see `Texels` in `src/render/run_map.rs`.
@group(0) @binding(19) var run_map: texture_2d<f32>;
@group(0) @binding(20) var heat_scale: texture_2d<f32>;

const OUTSIDE_COLOUR = vec3f(0.047, 0.052, 0.07);
const ROOF_COLOUR = vec3f(0.075, 0.085, 0.115);
const FACADE_COLOUR = vec3f(0.135, 0.145, 0.185);
const FLOOR_COLOUR = vec3f(0.19, 0.2, 0.25);
/// The ground is darker than the agents on it, in the same colours.
const HEAT_BRIGHTNESS = 0.52;
/// In metres: how high walls are drawn, and the side of a paving stone.
const FACADE = 0.7;
const PAVING = 1.0;

/// One triangle that covers the target.
@vertex
fn cover_target(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(quad_corner(vertex) * 4.0 - 1.0, 0.0, 1.0);
}

/// Paving joints show scale and motion close up, and fade out as the view zooms out.
fn paving(point: vec2f) -> f32 {
    let to_joint = (0.5 - abs(fract(point / PAVING) - 0.5)) * PAVING;
    let joint = saturate((0.012 - min(to_joint.x, to_joint.y)) / view.pixel + 0.8);
    return 1.0 - 0.1 * joint * saturate(1.4 - 16.0 * view.pixel);
}

/// The fraction of a pixel that is wall. Close up it uses the distance field, since small cells would look jagged.
fn wall_cover(point: vec2f) -> f32 {
    // In metres. A wall thinner than a quad of the distance field may have no negative distance, so widen it.
    let skin = 0.04;
    if FINE_CELLS && view.pixel < config.cell {
        return saturate(0.5 - (wall_at(point).distance - skin) / view.pixel);
    }
    return wall_share(point, view.pixel);
}

fn run_map_at(point: vec2f, layer: f32) -> vec4f {
    let size = vec2f(textureDimensions(run_map));
    let across = vec2f(size.x, round(size.y / f32(LEVELS)));
    let cell = clamp(point / view.run_map_extent * across, vec2f(0.5), across - 0.5);
    let texel = textureSampleLevel(run_map, smooth_sampler, (cell + vec2f(0.0, layer * across.y)) / size, 0.0);
    return vec4f(textureSampleLevel(heat_scale, smooth_sampler, texel.xy, 0.0).rgb, 1.0) * texel.a * view.heat_opacity;
}

/// A map of the whole run is the subject of its picture, so it has the very colours of its legend.
fn heat_brightness(under_agents: f32) -> f32 {
    return select(under_agents, 1.0, view.heat.kind == SHADE_RUN_MAP);
}

/// The heatmap's colour on one of its layers, with premultiplied alpha.
fn heat_at(point: vec2f, layer: f32) -> vec4f {
    if view.heat.kind == SHADE_RUN_MAP {
        return run_map_at(point, layer);
    }
    let cell = clamp((point - view.heat_corner) / view.heat_cell, vec2f(0.5), vec2f(view.heat_cells) - 0.5);
    let uv = (cell + vec2f(0.0, layer * f32(view.heat_cells.y))) / vec2f(textureDimensions(heat_map));
    // Close up, the agents' own colours say more, and the heatmap gives way to them.
    let opacity = view.heat_opacity * mix(1.0, 0.5, smoothstep(0.3, 3.0, drawn_radius()));
    return textureSampleLevel(heat_map, smooth_sampler, uv, 0.0) * opacity;
}

fn ground_at(point: vec2f) -> vec3f {
    let heat = heat_at(point, 0.0);
    var ground = (FLOOR_COLOUR * (1.0 - heat.a) + heat.rgb * heat_brightness(HEAT_BRIGHTNESS)) * paving(point);
    if HAS_WALLS {
        let roof = wall_cover(point + vec2f(0.0, min(FACADE, 0.4 * config.cell)));
        let wall = mix(FACADE_COLOUR, ROOF_COLOUR, roof) + 0.05 * heat.rgb;
        ground = mix(ground, wall, wall_cover(point));
    }
    let inside = min(point, config.size - point);
    return mix(OUTSIDE_COLOUR, ground, saturate(min(inside.x, inside.y) / view.pixel + 0.5));
}

@fragment
fn paint_ground(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var colour = ground_at(view.corner + pixel.xy * view.pixel);
    if view.draws_points == 1u {
        let at = whole(floor(pixel.xy));
        let sums = vec4f(bitcast<vec4i>(points[at.y * whole(view.size).x + at.x]));
        let crowd = mix(sums.rgb / max(sums.a, 1.0), vec3f(1.0), 0.18);
        colour = mix(crowd, colour, exp(-view.gain * sums.a / POINT_SCALE));
    }
    return vec4f(colour, 1.0);
}
