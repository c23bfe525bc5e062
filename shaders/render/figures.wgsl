// Draws each agent with a level of detail set by its size on screen: a teardrop that points where it is going, then a
// character with a face, then also a badge with its action's icon. A badge is a quad of its own, behind all figures, so that
// it hides no face. Lengths are in head radii, with y down.
// Imports: lib/common, lib/records, render/face, render/icons, render/view

/// The radius in pixels at which each level of detail starts to fade in, and at which it is complete.
const CHARACTER_GROWS = vec2f(4.5, 6.5);
const ICON_GROWS = vec2f(9.0, 10.5);
/// How far above the agent's position a character's head is.
const HEAD_RISE = 0.45;
const OUTLINE = 0.055;
/// The centre and the radius of the badge that has the action's icon.
const BADGE = vec3f(1.25, -1.1, 0.54);
/// In metres: how far behind its figure a badge is in a solid view from straight above, which is just over the ground.
const BADGE_BEHIND = 0.52;
const BADGE_COLOUR = vec3f(0.96, 0.96, 0.93);

struct Sprite {
    @builtin(position) clip: vec4f,
    /// Relative to the centre of the head.
    @location(0) at: vec2f,
    /// The colour, and the swing of the legs from -1 to 1.
    @location(1) @interpolate(flat) skin: vec4f,
    /// The directions of the walk and of the gaze.
    @location(2) @interpolate(flat) facing: vec4f,
    /// The three columns of the `Face`, and the two of the `Pose`.
    @location(3) @interpolate(flat) upper: vec4f,
    @location(7) @interpolate(flat) left: vec4f,
    @location(8) @interpolate(flat) right: vec4f,
    @location(9) @interpolate(flat) hands: vec4f,
    @location(10) @interpolate(flat) bearing: vec4f,
    @location(4) @interpolate(flat) shirt: vec3f,
    /// The centre and the radius of a large body. The radius is 1 for any other.
    @location(11) @interpolate(flat) hull: vec3f,
    /// Four random numbers from 0 to 1 that vary each agent's appearance.
    @location(5) @interpolate(flat) looks: vec4f,
    @location(6) @interpolate(flat) icon: u32,
}

fn grown(range: vec2f) -> f32 {
    return smoothstep(range.x, range.y, drawn_radius());
}

/// Where its scale is grey, a figure has a natural skin, so that no mood does not look like ill health.
fn skin_of(colour: vec3f, looks: vec4f) -> vec3f {
    let grey = dot(colour, vec3f(1.0 / 3.0));
    let natural = mix(vec3f(0.98, 0.84, 0.72), vec3f(0.8, 0.6, 0.45), looks.z) + 0.4 * (colour - grey);
    let chroma = max(colour.r, max(colour.g, colour.b)) - min(colour.r, min(colour.g, colour.b));
    let is_swatch = view.agents.kind == SHADE_GROUP || view.agents.kind == SHADE_ACTION;
    // A faint colour is made clear, or the face would still be greyish.
    let clear = colour + (colour - 0.7 * grey) * select(max(0.36 / max(chroma, 0.15) - 1.0, 0.0), 0.0, is_swatch) * 0.6;
    return mix(natural, mix(saturate(clear), vec3f(1.0), 0.2), select(smoothstep(0.15, 0.17, chroma), 1.0, is_swatch && (grey > 0.5 || chroma > 0.1)));
}

struct Instance {
    @location(0) centre: vec2f,
    @location(1) colour: vec4f,
    @location(2) facing: vec4f,
    @location(3) upper: vec4f,
    @location(4) left: vec4f,
    @location(5) right: vec4f,
    @location(6) hands: vec4f,
    @location(7) bearing: vec4f,
    @location(8) id: u32,
    @location(9) shirt: vec4f,
    @location(10) icon: u32,
    @location(11) solid_depth: f32,
}

fn sprite_of(vertex: u32, it: Instance, is_badge: bool) -> Sprite {
    let character = grown(CHARACTER_GROWS);
    let box = mix(vec4f(-1.8, -1.8, 1.8, 1.8), vec4f(-1.8, -1.8, 1.8, 2.2), character);
    let swing = 2.0 * it.colour.a - 1.0;
    // A small cast is enlarged, but a large body keeps its true size.
    let shrink = min(RADIUS * (1.0 + 0.35 * view.tilt.y) / (view.pixel * drawn_radius()), 1.0);
    let girth = max(shrink * (1.0 + (1.0 - it.shirt.a) * LARGEST_RADIUS / RADIUS), 1.0);
    let hull = vec3f(0.0, character * (HEAD_RISE + 0.04 * abs(swing)), girth);
    let corner = quad_corner(vertex);
    let on_badge = BADGE.xy + (2.0 * corner - 1.0) * (BADGE.z + 0.2) * f32(it.icon < config.actions);
    let at = select(mix(min(box.xy, hull.xy - hull.z - 0.2), max(box.zw, hull.xy + hull.z + 0.2), corner), on_badge, is_badge);
    // In a tilted view, a figure stands on its position.
    let head = it.centre - (hull.xy + vec2f(0.0, view.tilt.y * mix(1.0, 1.45, character))) * drawn_radius();
    let looks = unpack4x8unorm(mix_in(1u, it.id));
    // Figures lower on the screen are in front. A fixed offset per agent keeps the order of level ones stable.
    let depth = 0.5 - 0.2 * saturate((it.centre.y + 0.05 * looks.x + view.size.y) / (3.0 * view.size.y));
    // In a tilted view the ground behind a badge is farther off, and so are the figures that it overlaps.
    let set_back = BADGE_BEHIND + 2.0 * drawn_radius() * view.pixel * view.tilt.y / max(view.tilt.x, 0.1);
    let behind = select(0.0, select(0.25, set_back / view.middle.w, view.is_solid == 1u), is_badge);
    let clip = vec4f(clip_of(head + at * drawn_radius()), select(depth, it.solid_depth, view.is_solid == 1u) + behind, 1.0);
    let skin = vec4f(skin_of(it.colour.rgb, looks), swing);
    return Sprite(
        clip, at, skin, it.facing, it.upper, it.left, it.right, it.hands, it.bearing, it.shirt.rgb, hull, looks, it.icon,
    );
}

@vertex
fn place_figure(@builtin(vertex_index) vertex: u32, it: Instance) -> Sprite {
    return sprite_of(vertex, it, false);
}

/// An entry point of its own, since on DirectX 12 `vertex_index` ignores the first vertex of an indirect draw.
@vertex
fn place_badge(@builtin(vertex_index) vertex: u32, it: Instance) -> Sprite {
    return sprite_of(vertex, it, true);
}

/// Composites an outlined shape over `under`, whose alpha is premultiplied.
fn over(under: vec4f, colour: vec3f, distance: f32) -> vec4f {
    return mix(under, vec4f(mix(INK, colour, inside(distance)), 1.0), inside(distance - OUTLINE));
}

/// The signed distance to a teardrop: a circle drawn out to a point along `way`, in proportion to its length.
fn drop_shape(at: vec2f, way: vec2f) -> f32 {
    let along = saturate(dot(at, way) / (1.5 * max(dot(way, way), 1e-3)));
    let nose = distance(at, 1.5 * along * way) - mix(1.0, 0.12, along * length(way));
    return min(length(at) - 1.0, nose);
}

fn paint_body(sprite: Sprite, at: vec2f) -> vec4f {
    var colour = vec4f(0.0, 0.0, 0.0, 0.3 * inside(ellipse(at - vec2f(0.0, 1.9), vec2f(0.85, 0.24))));
    for (var foot = -1.0; foot < 2.0; foot += 2.0) {
        let stride = sprite.skin.a * foot * vec2f(0.34, 0.14) * sprite.facing.xy;
        let place = vec2f(foot * (0.3 + 0.2 * sprite.bearing.w - 0.14 * abs(sprite.facing.x)), 1.78) + stride;
        colour = over(colour, vec3f(0.3, 0.28, 0.34), ellipse(at - place, vec2f(0.24, 0.17)));
    }
    let shirt = sprite.shirt * (0.62 + 0.3 * smoothstep(0.9, 1.3, at.y));
    return over(colour, shirt, ellipse(at - vec2f(0.0, 1.18), vec2f(0.6 + 0.14 * sprite.bearing.z, 0.56)));
}

/// 1 if the figure faces right, as poses are defined, and -1 if it faces left.
fn turned(sprite: Sprite) -> f32 {
    return select(1.0, -1.0, sprite.facing.z < -0.1);
}

fn paint_arms(sprite: Sprite, at: vec2f, under: vec4f) -> vec4f {
    var colour = under;
    for (var near = -1.0; near < 2.0; near += 2.0) {
        let side = near * turned(sprite);
        let reach = select(sprite.hands.xy, sprite.hands.zw, near > 0.0);
        let shoulder = vec2f(side * (0.5 + 0.12 * sprite.bearing.z), 1.05);
        let hand = vec2f(side * (0.7 + 0.85 * reach.x), 1.35 - 1.8 * reach.y + 0.12 * sprite.skin.a * side);
        let arm = hand - shoulder;
        let along = saturate(dot(at - shoulder, arm) / max(dot(arm, arm), 1e-3));
        colour = over(colour, 0.8 * sprite.shirt, distance(at, shoulder + along * arm) - 0.075);
        colour = over(colour, sprite.skin.rgb, distance(at, hand) - 0.16);
    }
    return colour;
}

fn hair_colour(looks: vec4f) -> vec3f {
    let dark = mix(vec3f(0.16, 0.13, 0.15), vec3f(0.45, 0.26, 0.15), saturate(looks.y * 1.6));
    let light = mix(vec3f(0.72, 0.38, 0.16), vec3f(0.82, 0.8, 0.76), saturate(looks.y * 4.0 - 3.0));
    return select(dark, light, looks.y > 0.7);
}

/// The signed distance to the hair behind the head: a bun, or hair down to the cheeks or the shoulders.
fn back_hair(at: vec2f, looks: vec4f) -> f32 {
    let drop = mix(-0.32, 0.02, looks.z);
    let cap = ellipse(at - vec2f(0.0, drop), vec2f(mix(1.1, 1.22, looks.z), 1.16 + drop));
    return min(cap, select(9.0, distance(at, vec2f(looks.w - 0.6, -1.17)) - 0.3, looks.x > 0.75));
}

fn fringe(at: vec2f, looks: vec4f) -> f32 {
    let from_parting = abs(at.x - (looks.w - 0.5));
    return at.y + 0.84 - mix(0.1, 0.26, looks.x) * sqrt(from_parting) - 0.22 * at.x * at.x * at.x * at.x;
}

/// The fragment's position in the head's frame, which leans and tilts with the pose.
fn on_head(sprite: Sprite, growth: f32) -> vec2f {
    let lean = sprite.bearing.xy * vec2f(turned(sprite), 1.0) * growth;
    let at = sprite.at - lean * vec2f(0.22, 0.16);
    return at * cos(0.22 * lean.x) - left(at) * sin(0.22 * lean.x);
}

fn paint_character(sprite: Sprite, at: vec2f, growth: f32, head: f32) -> vec4f {
    let on_body = sprite.at / mix(0.5, 1.0, growth);
    let hair = hair_colour(sprite.looks);
    let back = over(vec4f(), hair, back_hair(at, sprite.looks));
    let body = paint_body(sprite, on_body);
    let shaded = sprite.skin.rgb * (1.0 - 0.16 * smoothstep(0.6, 1.4, length(at + vec2f(0.2, 0.3))));
    var face = paint_face(shaded, at, sprite.facing.zw, features_of(sprite.upper, sprite.left, sprite.right));
    let haired = inside(fringe(at, sprite.looks));
    face = mix(sprite.skin.rgb, mix(face, hair, haired), growth);
    let drawn = over((body + back * (1.0 - body.a)) * growth, face, head);
    // The fringe runs over the head's outline into the hair behind.
    let whole = mix(drawn, vec4f(hair, 1.0), growth * haired * inside(back_hair(at, sprite.looks)));
    return mix(whole, paint_arms(sprite, on_body, whole), growth);
}

/// A large body is a round deck with a rim, on which its character stands.
fn paint_hull(sprite: Sprite) -> vec4f {
    let from_edge = distance(sprite.at, sprite.hull.xy) - sprite.hull.z;
    let rim = over(vec4f(), sprite.shirt, from_edge);
    return over(rim, mix(sprite.shirt, INK, 0.45), from_edge + min(0.7, 0.2 * sprite.hull.z));
}

fn badge_of(sprite: Sprite) -> vec4f {
    let radius = max(BADGE.z * grown(ICON_GROWS), 0.01);
    let at = sprite.at - BADGE.xy;
    let ink = icon_ink(sprite.icon, at / (0.82 * radius), 1.64 * radius * drawn_radius());
    return over(vec4f(), mix(BADGE_COLOUR, INK, ink), length(at) - radius);
}

fn paint_agent(sprite: Sprite) -> vec4f {
    let growth = grown(CHARACTER_GROWS);
    let at_head = on_head(sprite, growth);
    let head = drop_shape(at_head, sprite.facing.xy * (1.0 - growth));
    var colour = over(vec4f(), sprite.skin.rgb, head);
    if growth > 0.0 {
        colour = paint_character(sprite, at_head, growth, head);
    }
    if HAS_LARGE_BODIES && sprite.hull.z > 1.0 {
        colour += paint_hull(sprite) * (1.0 - colour.a);
    }
    return colour;
}

/// Soft edges also hide figures drawn behind them later. They are as dark as the ground, so that hardly shows.
const FAINTEST = 0.08;

@fragment
fn paint_figure(sprite: Sprite) -> @location(0) vec4f {
    let colour = paint_agent(sprite);
    if colour.a < FAINTEST {
        discard;
    }
    return colour;
}

@fragment
fn paint_badge(sprite: Sprite) -> @location(0) vec4f {
    let colour = badge_of(sprite);
    if colour.a < FAINTEST {
        discard;
    }
    return colour;
}
