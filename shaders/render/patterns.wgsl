// The patterns of ground and roofs, as factors on their brightness. Each fades out before it is too fine to draw.
// Imports: lib/common

// As `Pattern` in `src/render/scenery/palette.rs`.
const SMOOTH = 0u;
const SLABS = 1u;
const SETTS = 2u;
const PLANKS = 3u;
const TREADS = 4u;
const ROOF_TILES = 5u;
const GRASS = 6u;
const FURROWS = 7u;
const GRIT = 8u;
const LEAVES = 9u;
const RIPPLES = 10u;

/// From -1 to 1, at each of four lattice points.
fn speckles(x: vec4i, y: vec4i) -> vec4f {
    var bits = bitcast<vec4u>(x) * 0x9e3779b1u + bitcast<vec4u>(y) * 0x85ebca6bu;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x2c1b3c6du;
    return vec4f(bitcast<vec4i>(bits ^ (bits << vec4u(11u)))) / 2147483648.0;
}

/// Value noise from -1 to 1.
fn mottling(point: vec2f) -> f32 {
    let cell = whole(floor(point));
    let blend = smoothstep(vec2f(), vec2f(1.0), fract(point));
    let four = speckles(cell.x + vec4i(0, 1, 0, 1), cell.y + vec4i(0, 0, 1, 1));
    let rows = mix(four.xz, four.yw, blend.x);
    return mix(rows.x, rows.y, blend.y);
}

/// How much of a detail of this size shows.
fn visibility(size: f32, texel: f32) -> f32 {
    return saturate(size / (6.0 * texel) - 0.7);
}

/// Courses of blocks, each a little lighter or darker, with dark joints. `strengths` are those of the two.
fn masonry(point: vec2f, block: vec2f, strengths: vec2f, texel: f32) -> f32 {
    let course = floor(point.y / block.y);
    let at = point / block + vec2f(0.5 * course, 0.0);
    let to_joint = (0.5 - abs(fract(at) - 0.5)) * block;
    let joint = saturate((0.008 - min(to_joint.x, to_joint.y)) / texel + 0.8);
    let cell = whole(floor(at));
    let tone = speckles(vec4i(cell.x), vec4i(cell.y)).x;
    return 1.0 + (strengths.x * tone - strengths.y * joint) * visibility(min(0.5 * block.x, block.y), texel);
}

fn pattern_at(pattern: u32, point: vec2f, texel: f32) -> f32 {
    // From this far, no masonry shows.
    if pattern == SMOOTH || (pattern <= ROOF_TILES && texel > 0.12) {
        return 1.0;
    }
    if pattern <= ROOF_TILES {
        var block = vec4f(1.0, 0.7, 0.022, 0.11);
        block = select(block, vec4f(0.5, 0.33, 0.04, 0.1), pattern == SETTS);
        block = select(block, vec4f(2.4, 0.25, 0.06, 0.22), pattern == PLANKS);
        block = select(block, vec4f(1e4, 0.35, 0.0, 0.4), pattern == TREADS);
        block = select(block, vec4f(0.45, 0.42, 0.05, 0.22), pattern == ROOF_TILES);
        return masonry(select(point, point.yx, pattern == TREADS), block.xy, block.zw, texel);
    }
    // The size in metres and the strength of broad patches, and of the fine grain.
    var noise = vec4f(5.0, 0.05, 0.11, 0.06);
    noise = select(noise, vec4f(2.0, 0.045, 0.06, 0.07), pattern == GRIT);
    noise = select(noise, vec4f(1.3, 0.15, 0.25, 0.13), pattern == LEAVES);
    noise = select(noise, vec4f(3.0, 0.04, 1.1, 0.0), pattern == RIPPLES);
    // Turned, so that the noise's lattice does not line up with the walls.
    let turned = 0.8 * point + 0.6 * left(point);
    let broad = mottling(turned / noise.x);
    var shade = 1.0 + noise.y * broad * visibility(2.0 * noise.x, texel);
    if texel > 0.36 {
        return shade;
    }
    let fine = mottling(turned.yx / noise.z);
    shade += noise.w * fine * visibility(2.0 * noise.z, texel);
    let wave = abs(fract(point.y / 0.9 + select(0.0, 0.8 * broad + 0.25 * fine, pattern == RIPPLES)) - 0.5);
    if pattern == RIPPLES {
        shade += 0.2 * saturate((0.05 * fine - wave) / texel + 0.4) * saturate(3.0 * fine) * visibility(1.5, texel);
    } else if pattern == FURROWS {
        shade += 0.4 * (wave - 0.25) * visibility(1.2, texel);
    }
    return shade;
}
