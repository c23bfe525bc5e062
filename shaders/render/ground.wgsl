// Draws the backdrop with the heatmap on its floor, and over them the agents that are too small for figures.
// Imports: lib/common, render/rooms, render/view

@group(0) @binding(16) var heat_map: texture_2d<f32>;
@group(0) @binding(17) var<storage, read> points: array<vec4u>;
/// A map of the whole run, with its levels one below the other: see `Texels` in `src/render/run_map.rs`.
@group(0) @binding(19) var run_map: texture_2d<f32>;
@group(0) @binding(20) var heat_scale: texture_2d<f32>;
@group(0) @binding(21) var run_rooms: texture_2d<u32>;
/// The scenery. Its alpha is 1 where the heatmap does not lie.
@group(0) @binding(22) var backdrop: texture_2d<f32>;

/// The ground is darker than the agents on it, in the same colours.
const HEAT_BRIGHTNESS = 0.64;
/// The sum of the channels of plain paving.
const PLAIN_LIGHT = 0.94;

/// One triangle that covers the target.
@vertex
fn cover_target(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(quad_corner(vertex) * 4.0 - 1.0, 0.0, 1.0);
}

fn run_map_at(point: vec2f, layer: f32) -> vec4f {
    let size = vec2f(textureDimensions(run_map));
    let across = vec2f(size.x, round(size.y / f32(LEVELS)));
    let at = clamp(point / view.run_map_extent * across, vec2f(0.5), across - 0.5);
    let cell = clamp(kept_in_room(run_rooms, at, i32(layer * across.y)), vec2f(0.5), across - 0.5);
    let texel = textureSampleLevel(run_map, smooth_sampler, (cell + vec2f(0.0, layer * across.y)) / size, 0.0);
    return vec4f(textureSampleLevel(heat_scale, smooth_sampler, texel.xy, 0.0).rgb, 1.0) * texel.a * view.heat_opacity;
}

/// Lays heat on the ground, whose shadows and patterns show through. A map of the whole run is the subject of its picture,
/// so it has the very colours of its legend.
fn heated(ground: vec3f, heat: vec4f) -> vec3f {
    let light = mix(1.0, min((ground.r + ground.g + ground.b) / PLAIN_LIGHT, 1.3), 0.8);
    return ground * (1.0 - heat.a) + heat.rgb * select(HEAT_BRIGHTNESS * light, 1.0, view.heat.kind == SHADE_RUN_MAP);
}

/// The heatmap's colour on one of its layers, with premultiplied alpha.
fn heat_at(point: vec2f, layer: f32) -> vec4f {
    if view.heat.kind == SHADE_RUN_MAP {
        return run_map_at(point, layer);
    }
    let at = clamp((point - view.heat_corner) / view.heat_cell, vec2f(0.5), vec2f(view.heat_cells) - 0.5);
    let cell = kept_in_room(heat_rooms, at, i32(layer * f32(view.heat_cells.y)));
    let uv = (cell + vec2f(0.0, layer * f32(view.heat_cells.y))) / vec2f(textureDimensions(heat_map));
    // Close up, the agents' own colours say more, and the heatmap gives way to them.
    let opacity = view.heat_opacity * mix(1.0, 0.5, smoothstep(0.3, 3.0, RADIUS / view.pixel));
    return textureSampleLevel(heat_map, smooth_sampler, uv, 0.0) * opacity;
}

fn ground_at(point: vec2f) -> vec3f {
    let texel = clamp(floor((point - view.backdrop_corner) / view.backdrop_texel), vec2f(), view.backdrop_size - 1.0);
    let scenery = textureLoad(backdrop, whole(texel), 0);
    if scenery.a == 1.0 || view.heat_opacity == 0.0 {
        return scenery.rgb;
    }
    return heated(scenery.rgb, heat_at(point, 0.0) * (1.0 - scenery.a));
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
