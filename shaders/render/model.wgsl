// Draws the level's solid model (see `src/render/model.rs`): lit, with shadows, and with the heatmap where agents walk.
// Imports: lib/common, render/ground, render/patterns, render/view, render/walls, spatial/levels
// Imports: spatial/map, spatial/sheets

@group(0) @binding(18) var shadow_map: texture_2d<f32>;

// How a face is drawn.
const PLAIN = 0u;
const WALKED = 1u;
const FLOOR = 2u;
const ROOF = 3u;
const MESH = 4u;
const TOP = 5u;

/// The direction to the sun, and two at right angles to it.
const SUN = vec3f(-0.576, -0.168, 0.8);
const SUN_ACROSS = vec3f(0.28, -0.96, 0.0);
const SUN_ALONG = vec3f(0.768, 0.224, 0.6);
/// The paving of a mesh.
const WALKED_COLOUR = vec3f(0.314, 0.31, 0.318);

struct Facet {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    /// Of the side that is seen.
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) shift: vec2f,
    @location(3) @interpolate(flat) colour: vec3f,
    @location(4) @interpolate(flat) finish: u32,
}

struct Corners {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) d: vec3f,
    @location(4) shift: vec2f,
    /// The colour, and the finish.
    @location(5) paint: vec4u,
}

/// A corner of a face that is seen from the direction `eye`. A mesh's triangle that faces away has no area, which lets
/// the view into a level that is closed all round.
fn facet_of(face: Corners, vertex: u32, eye: vec3f) -> Facet {
    let product = cross(face.b - face.a, face.c - face.a);
    let normal = product * inverseSqrt(max(dot(product, product), 1e-20));
    let is_away = dot(normal, eye) < 0.0;
    let corner = select(select(face.a, face.b, vertex == 1u), select(face.c, face.d, vertex == 3u), vertex >= 2u);
    let point = select(corner, face.a, is_away && face.paint.w == MESH);
    return Facet(vec4f(), point, select(normal, -normal, is_away), face.shift, vec3f(face.paint.xyz) / 255.0, face.paint.w);
}

fn is_cut_away(facet: Facet) -> bool {
    let position = facet.point.xy + facet.shift;
    if HAS_FLOORS && facet.finish == FLOOR {
        return facet.point.z > view.cut || wall_at(position).distance < -0.03 || owner_at(position) != block_at(position).sheet;
    }
    return facet.point.z > view.cut || (!HAS_FLOORS && facet.finish == ROOF && wall_share(position, view.pixel) < 0.5);
}

/// Where a point is on the shadow map, and how near to the sun, all from 0 to 1.
fn in_sunlight(point: vec3f) -> vec3f {
    return 0.5 + (point - view.middle.xyz) * mat3x3f(SUN_ACROSS, SUN_ALONG, SUN) / view.middle.w;
}

@vertex
fn place_shadow(@builtin(vertex_index) vertex: u32, face: Corners) -> Facet {
    var facet = facet_of(face, vertex, SUN);
    let at = in_sunlight(facet.point);
    facet.clip = vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 1.0 - at.z, 1.0);
    return facet;
}

/// The nearness to the sun, in three bytes.
@fragment
fn paint_shadow(facet: Facet) -> @location(0) vec4f {
    if is_cut_away(facet) {
        discard;
    }
    return vec4f(unpack4x8unorm(u32(saturate(in_sunlight(facet.point).z) * 16777215.0)).xyz, 1.0);
}

/// How much of the sun reaches a point, by percentage-closer filtering.
fn sunshine(point: vec3f, normal: vec3f) -> f32 {
    let side = f32(textureDimensions(shadow_map).x);
    let at = in_sunlight(point + normal * (0.02 + 2.5 * view.middle.w / side));
    let texel = at.xy * side - 0.5;
    var sum = 0.0;
    for (var n = 0; n < 9; n++) {
        let tap = round(texel) + vec2f(vec2i(n % 3, n / 3)) - 1.0;
        let bytes = textureLoad(shadow_map, clamp(whole(tap), vec2i(), vec2i(i32(side) - 1)), 0).xyz;
        let weights = saturate(1.5 - abs(tap - texel));
        sum += weights.x * weights.y * f32(dot(bytes, vec3f(255.0, 65280.0, 16711680.0)) / 16777215.0 <= at.z);
    }
    return sum / 4.0;
}

@vertex
fn place_face(@builtin(vertex_index) vertex: u32, face: Corners) -> Facet {
    var facet = facet_of(face, vertex, vec3f(view.turn.yx * view.tilt.y, view.tilt.x));
    facet.clip = vec4f(clip_of(pixel_of(facet.point)), depth_of(facet.point), 1.0);
    return facet;
}

/// The heatmap has a layer for each level, and a slope between two levels takes some of each.
fn heat_on(point: vec3f, is_of_mesh: bool) -> vec4f {
    let level = level_of(point.z);
    let share = smoothstep(0.3, 0.7, fract(level));
    // A roof that is far above all levels takes none.
    let fade = 1.0 - smoothstep(2.0, 2.6, abs(point.z - LEVEL_HEIGHTS[u32(round(level))]));
    return mix(heat_at(point.xy, floor(level)), heat_at(point.xy, ceil(level)), share) * select(1.0, fade, is_of_mesh);
}

fn scenery_at(position: vec2f) -> vec4f {
    let texel = clamp((position - view.backdrop_corner) / view.backdrop_texel, vec2f(0.5), view.backdrop_size - 0.5);
    return textureSampleLevel(backdrop, smooth_sampler, texel / vec2f(textureDimensions(backdrop)), 0.0);
}

@fragment
fn paint_model(facet: Facet) -> @location(0) vec4f {
    if is_cut_away(facet) {
        discard;
    }
    let scenery = scenery_at(facet.point.xy + facet.shift);
    var colour = select(0.9 * facet.colour, scenery.rgb, facet.finish == ROOF || facet.finish == TOP);
    if facet.finish == WALKED || facet.finish == FLOOR || (facet.finish == MESH && facet.normal.z > 0.7) {
        var ground = scenery.rgb;
        if HAS_FLOORS {
            // The backdrop of a whole atlas is too coarse for paving, which is added here to what is grey.
            ground = select(WALKED_COLOUR, scenery.rgb, facet.finish == FLOOR);
            ground *= mix(pattern_at(SLABS, facet.point.xy, view.pixel), 1.0, saturate(30.0 * distance(ground, WALKED_COLOUR)));
            ground = select(ground, 0.62 * facet.colour, facet.finish == WALKED);
        }
        colour = heated(ground, heat_on(facet.point, facet.finish == MESH) * select(1.0 - scenery.a, 1.0, HAS_FLOORS));
    }
    if HAS_FLOORS && facet.finish == FLOOR {
        // Less of the sky is seen from the foot of a wall.
        colour *= mix(0.7, 1.0, smoothstep(0.0, 0.7, wall_at(facet.point.xy + facet.shift).distance));
    }
    let sky = 0.5 + 0.06 * facet.normal.z - 0.13 * facet.normal.x + 0.1 * facet.normal.y;
    let sun = 0.72 * max(dot(facet.normal, SUN), 0.0) * sunshine(facet.point, facet.normal);
    // Lower ground is dimmer, which tells levels apart even from straight above.
    let below = max(min(view.cut, view.top) - facet.point.z, 0.0);
    return vec4f(colour * (sky * vec3f(0.96, 0.99, 1.06) + sun * vec3f(1.06, 1.0, 0.9)) * (0.8 + 0.2 * exp(-0.12 * below)), 1.0);
}
