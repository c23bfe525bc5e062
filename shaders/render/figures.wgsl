// Draws each agent by its size on screen: a drop that points where it is going, which grows into a
// character with a face, and then gets its action's icon. Lengths are in head radii, with y down.

/// In pixels of radius, from where each begins to where it is whole.
const CHARACTER_GROWS = vec2f(4.5, 6.5);
const ICON_GROWS = vec2f(9.0, 10.5);
/// How far above the agent's position a character's head is.
const HEAD_RISE = 0.45;
const OUTLINE = 0.055;
const BUBBLE = vec3f(1.08, -1.08, 0.56);
const BUBBLE_COLOUR = vec3f(0.96, 0.96, 0.93);

struct Sprite {
    @builtin(position) clip: vec4f,
    /// From the centre of the head.
    @location(0) at: vec2f,
    /// The colour, and the swing of the legs from -1 to 1.
    @location(1) @interpolate(flat) skin: vec4f,
    /// The directions of the walk and of the gaze.
    @location(2) @interpolate(flat) facing: vec4f,
    @location(3) @interpolate(flat) face: vec4f,
    @location(4) @interpolate(flat) shirt: vec3f,
    /// Four numbers from 0 to 1 that tell one agent from another.
    @location(5) @interpolate(flat) looks: vec4f,
    @location(6) @interpolate(flat) icon: u32,
}

fn grown(range: vec2f) -> f32 {
    return smoothstep(range.x, range.y, drawn_radius());
}

@vertex
fn place_figure(
    @builtin(vertex_index) vertex: u32,
    @location(0) centre: vec2f,
    @location(1) colour: vec4f,
    @location(2) facing: vec4f,
    @location(3) face: vec4f,
    @location(4) id: u32,
    @location(5) shirt: vec4f,
    @location(6) icon: u32,
) -> Sprite {
    let character = grown(CHARACTER_GROWS);
    let box = mix(vec4f(-1.8, -1.8, 1.8, 1.8), vec4f(-1.4, -1.8, 1.8, 2.2), character);
    let at = mix(box.xy, box.zw, quad_corner(vertex));
    let swing = 2.0 * colour.a - 1.0;
    let head = centre - vec2f(0.0, character * (HEAD_RISE + 0.04 * abs(swing))) * drawn_radius();
    let looks = unpack4x8unorm(mix_in(1u, id));
    // Those lower on the screen are in front, and of two that are level, always the same one.
    let depth = 0.7 - 0.4 * saturate((centre.y + 0.05 * looks.x + view.size.y) / (3.0 * view.size.y));
    let clip = vec4f(clip_of(head + at * drawn_radius()), depth, 1.0);
    return Sprite(clip, at, vec4f(mix(colour.rgb, vec3f(1.0), 0.2), swing), facing, face, shirt.rgb, looks, icon);
}

/// Lays a shape with an outline over colours that are multiplied by their alpha.
fn over(under: vec4f, colour: vec3f, distance: f32) -> vec4f {
    return mix(under, vec4f(mix(INK, colour, inside(distance)), 1.0), inside(distance - OUTLINE));
}

/// A circle that is drawn out to a point along `way`, by as much as that is long.
fn drop_shape(at: vec2f, way: vec2f) -> f32 {
    let along = saturate(dot(at, way) / (1.5 * max(dot(way, way), 1e-3)));
    let nose = distance(at, 1.5 * along * way) - mix(1.0, 0.12, along * length(way));
    return min(length(at) - 1.0, nose);
}

fn paint_body(sprite: Sprite, at: vec2f) -> vec4f {
    let side = select(-1.0, 1.0, at.x > 0.0);
    let swing = sprite.skin.a * side;
    var colour = vec4f(0.0, 0.0, 0.0, 0.3 * inside(ellipse(at - vec2f(0.0, 1.9), vec2f(0.85, 0.24))));
    for (var foot = -1.0; foot < 2.0; foot += 2.0) {
        let stride = sprite.skin.a * foot * vec2f(0.34, 0.14) * sprite.facing.xy;
        let place = vec2f(foot * (0.3 - 0.14 * abs(sprite.facing.x)), 1.78) + stride;
        colour = over(colour, vec3f(0.3, 0.28, 0.34), ellipse(at - place, vec2f(0.24, 0.17)));
    }
    let shirt = sprite.shirt * (0.62 + 0.3 * smoothstep(0.9, 1.3, at.y));
    colour = over(colour, shirt, ellipse(at - vec2f(0.0, 1.18), vec2f(0.6, 0.56)));
    // Hands go up with energy, and hang without it.
    let lift = dot(sprite.face, vec4f(0.08, -0.2, -0.08, 0.42));
    let hand = vec2f(side * (0.7 + 0.5 * lift), 1.3 - lift + 0.12 * swing);
    return over(colour, sprite.skin.rgb, distance(at, hand) - 0.16);
}

fn hair_colour(looks: vec4f) -> vec3f {
    let dark = mix(vec3f(0.16, 0.13, 0.15), vec3f(0.45, 0.26, 0.15), saturate(looks.y * 1.6));
    let light = mix(vec3f(0.72, 0.38, 0.16), vec3f(0.82, 0.8, 0.76), saturate(looks.y * 4.0 - 3.0));
    return select(dark, light, looks.y > 0.7);
}

/// What shows round the head: a bun, or hair that hangs to the cheeks or the shoulders.
fn back_hair(at: vec2f, looks: vec4f) -> f32 {
    let drop = mix(-0.32, 0.02, looks.z);
    let cap = ellipse(at - vec2f(0.0, drop), vec2f(mix(1.1, 1.22, looks.z), 1.16 + drop));
    return min(cap, select(9.0, distance(at, vec2f(looks.w - 0.6, -1.17)) - 0.3, looks.x > 0.75));
}

fn fringe(at: vec2f, looks: vec4f) -> f32 {
    let from_parting = abs(at.x - (looks.w - 0.5));
    return at.y + 0.84 - mix(0.1, 0.26, looks.x) * sqrt(from_parting) - 0.22 * at.x * at.x * at.x * at.x;
}

fn paint_character(sprite: Sprite, growth: f32, head: f32) -> vec4f {
    let at = sprite.at;
    let hair = hair_colour(sprite.looks);
    let back = over(vec4f(), hair, back_hair(at, sprite.looks));
    let body = paint_body(sprite, at / mix(0.5, 1.0, growth));
    let shaded = sprite.skin.rgb * (1.0 - 0.16 * smoothstep(0.6, 1.4, length(at + vec2f(0.2, 0.3))));
    var face = paint_face(shaded, at, sprite.facing.zw, features_of(sprite.face));
    let haired = inside(fringe(at, sprite.looks));
    face = mix(sprite.skin.rgb, mix(face, hair, haired), growth);
    let drawn = over((body + back * (1.0 - body.a)) * growth, face, head);
    // The fringe runs over the head's outline into the hair behind.
    return mix(drawn, vec4f(hair, 1.0), growth * haired * inside(back_hair(at, sprite.looks)));
}

@fragment
fn paint_figure(sprite: Sprite) -> @location(0) vec4f {
    let growth = grown(CHARACTER_GROWS);
    let head = drop_shape(sprite.at, sprite.facing.xy * (1.0 - growth));
    var colour = over(vec4f(), sprite.skin.rgb, head);
    if growth > 0.0 {
        colour = paint_character(sprite, growth, head);
    }
    let bubble = BUBBLE.z * grown(ICON_GROWS);
    if bubble > 0.01 && sprite.icon < config.actions {
        let at = sprite.at - BUBBLE.xy;
        let ink = icon_ink(sprite.icon, at / (0.82 * bubble), 1.64 * bubble * drawn_radius());
        colour = over(colour, mix(BUBBLE_COLOUR, INK, ink), length(at) - bubble);
    }
    // Edges are dark, like the ground, so it hardly shows that they hide what is drawn behind them later.
    if colour.a < 0.08 {
        discard;
    }
    return colour;
}
