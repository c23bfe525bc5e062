// Paints the pieces of the scenery (see `src/render/scenery/pieces.rs`) into the backdrop.
// Imports: lib/common, lib/records, render/patterns, render/view, render/walls

/// The pictures of a map's tiles, with premultiplied alpha.
@group(0) @binding(16) var tiles: texture_2d<f32>;

// The kinds of piece.
const FILL = 0u;
const DISC = 1u;
const LINE = 2u;
const SHADOW = 3u;
const SLOPE = 4u;
const SPRITE = 5u;
const CLEAR = 6u;
const WALL_CELLS = 7u;

/// The slopes of roofs lie between the ground, at depth 1, and this. Marked floor lies at it, and so hides them.
const EAVES = 0.5;
/// Water darkens by this factor from its shore, to the colour that the palette gives its middle.
const DEEP_WATER = 0.632;
const TOWARDS_SUN = vec2f(-0.8, -0.6);

struct Piece {
    @builtin(position) clip: vec4f,
    /// From 0 to 1 between its corners.
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) frame: vec4f,
    @location(2) @interpolate(flat) colour: vec4f,
    /// The kind, the pattern, the width, and 1 if it is in front of the roofs.
    @location(3) @interpolate(flat) style: vec4u,
    /// For a sprite, how many of its texels one of the backdrop's covers.
    @location(4) @interpolate(flat) density: f32,
}

@vertex
fn place_piece(
    @builtin(vertex_index) vertex: u32,
    @location(0) first: vec4f,
    @location(1) second: vec4f,
    @location(2) frame: vec4f,
    @location(3) colour: vec4f,
    @location(4) style: vec4u,
) -> Piece {
    let within = quad_corner(vertex);
    let pair = select(first, second, vertex >= 2u);
    var point = select(pair.xy, pair.zw, within.x > 0.5);
    if style.x == LINE {
        let along = unit(frame.zw - frame.xy) * (0.005 * f32(style.z) + 1.5 * view.backdrop_texel);
        point += (2.0 * within.x - 1.0) * along + (2.0 * within.y - 1.0) * left(along);
    } else if style.x == DISC {
        point += (2.0 * within - 1.0) * view.backdrop_texel;
    }
    let share = (point - view.backdrop_corner) / (view.backdrop_texel * view.backdrop_size);
    let density = view.backdrop_texel * (frame.z - frame.x) / max(distance(first.xy, first.zw), 1e-9);
    return Piece(vec4f(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0), within, frame, colour, style, density);
}

/// Close up, a picture's pixels stay squares.
fn sprite_at(piece: Piece) -> vec4f {
    let at = mix(piece.frame.xy, piece.frame.zw, piece.within) - 0.5;
    let sharp = floor(at) + saturate((fract(at) - 0.5) / clamp(piece.density, 1e-3, 1.0) + 0.5) + 0.5;
    let level = clamp(floor(log2(max(piece.density, 1.0)) + 0.4), 0.0, f32(textureNumLevels(tiles) - 1u));
    let inset = 0.5 * exp2(level);
    let inside = max(min(sharp, piece.frame.zw - inset), piece.frame.xy + inset);
    let texel = textureSampleLevel(tiles, smooth_sampler, inside / vec2f(textureDimensions(tiles)), level);
    // Tiles are often bright, and agents must stand out against them.
    return texel * vec4f(0.74 * piece.colour.rgb, 1.0) * piece.colour.a;
}

struct Painted {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn paint_piece(piece: Piece) -> Painted {
    let texel = view.backdrop_texel;
    let point = view.backdrop_corner + piece.clip.xy * texel;
    let kind = piece.style.x;
    var depth = select(1.0, 0.0, piece.style.w == 1u);
    let on_map = min(point, config.size - point);
    var cover = piece.colour.a * select(saturate(min(on_map.x, on_map.y) / texel + 0.5), 1.0, HAS_FLOORS);
    if kind == CLEAR {
        return Painted(vec4f(), EAVES);
    }
    if kind == SPRITE {
        return Painted(sprite_at(piece) * f32(cover > 0.0), depth);
    }
    var colour = piece.colour.rgb;
    var on_pattern = point;
    if kind != FILL {
        // Along the piece's edge, and from it into the wall.
        let along = unit(piece.frame.zw - piece.frame.xy);
        let at = vec2f(dot(point - piece.frame.xy, along), -dot(point - piece.frame.xy, left(along)));
        let to_edge = length(vec2f(at.x - clamp(at.x, 0.0, distance(piece.frame.xy, piece.frame.zw)), at.y));
        if kind == SLOPE {
            let rise = at.y / (0.1 * f32(piece.style.z));
            depth = EAVES + 0.001 + 0.04 * (to_edge - 0.01 * at.y);
            let sunlit = dot(left(along), TOWARDS_SUN);
            if piece.style.y == ROOF_TILES {
                let eave = saturate((0.16 - at.y) / texel + 0.5) * visibility(0.8, texel);
                colour *= 1.0 + 0.2 * sunlit + 0.07 * rise + 0.18 * eave;
                on_pattern = at;
            } else if piece.style.y == RIPPLES {
                colour *= mix(DEEP_WATER, 1.0, (1.0 - rise) * (1.0 - rise));
            } else {
                colour *= 1.0 + 0.34 * sunlit * (1.0 - rise);
            }
        } else if kind == LINE {
            let half = 0.005 * f32(piece.style.z);
            cover *= saturate((max(half, 0.5 * texel) - to_edge) / texel + 0.5) * clamp(2.0 * half / texel, 0.6, 1.0);
        } else if kind == SHADOW {
            cover *= (1.0 - 0.3 * piece.within.y) * (1.0 - smoothstep(0.8, 1.0, piece.within.y));
        } else if kind == DISC {
            cover *= saturate((piece.frame.z - distance(point, piece.frame.xy)) / texel + 0.5);
        } else {
            cover *= wall_share(point, texel);
        }
    }
    return Painted(vec4f(colour * pattern_at(piece.style.y, on_pattern, texel), 1.0) * cover, depth);
}
