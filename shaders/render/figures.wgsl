// Draws each agent in the colour of its mood: a dot from afar, and close up a face that is blended
// from its expression weights.

const INK = vec3f(0.09, 0.08, 0.12);
/// Heads are drawn a little larger than bodies are, in metres.
const HEAD_RADIUS = 0.22;
/// In pixels: no dot is smaller than the first, and a face is whole from the second.
const SMALLEST_DOT = 0.75;
const SMALLEST_FACE = 7.0;

struct Sprite {
    @builtin(position) clip: vec4f,
    /// In head radii from the centre, with y down.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) colour: vec3f,
    @location(2) @interpolate(flat) face: vec4f,
    @location(3) @interpolate(flat) gaze: vec2f,
}

/// In pixels.
fn drawn_radius() -> f32 {
    return max(HEAD_RADIUS / view.pixel, SMALLEST_DOT);
}

@vertex
fn place_figure(
    @builtin(vertex_index) corner: u32,
    @location(0) centre: vec2f,
    @location(1) mood: vec2f,
    @location(2) gaze: vec2f,
    @location(3) face: vec4f,
    @location(4) shown: u32,
) -> Sprite {
    let offset = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * (drawn_radius() + 0.5) * f32(shown);
    let clip = (centre + offset) / view.pane_size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return Sprite(vec4f(clip, 0.0, 1.0), offset / drawn_radius(), mix(mood_colour(mood), vec3f(1.0), 0.22), face, gaze);
}

/// How much of a pixel is inside a shape, from its signed distance in head radii.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance * drawn_radius());
}

/// What a face is made of. Each is a neutral value plus a blend of the four shapes.
struct Features {
    eye_height: f32,
    brow_lift: f32,
    /// Raises the inner ends.
    brow_tilt: f32,
    mouth_width: f32,
    mouth_curve: f32,
    mouth_open: f32,
}

/// The vectors are in the order of the weights: happy, calm, sad, surprised.
fn features_of(weights: vec4f) -> Features {
    return Features(
        0.17 + dot(weights, vec4f(-0.02, -0.14, -0.01, 0.09)),
        0.30 + dot(weights, vec4f(0.03, -0.07, 0.0, 0.13)),
        dot(weights, vec4f(-0.12, 0.0, 0.75, 0.0)),
        0.30 + dot(weights, vec4f(0.20, -0.04, 0.08, -0.09)),
        dot(weights, vec4f(0.27, 0.02, -0.25, 0.0)),
        dot(weights, vec4f(0.02, 0.0, 0.0, 0.19)),
    );
}

fn ellipse(at: vec2f, radii: vec2f) -> f32 {
    return (length(at / radii) - 1.0) * min(radii.x, radii.y);
}

fn paint_face(skin: vec3f, point: vec2f, gaze: vec2f, face: Features) -> vec3f {
    let at = point - 0.08 * gaze;
    let side = select(-1.0, 1.0, at.x > 0.0);
    let eye = at - vec2f(0.36 * side, -0.16);
    let eye_edge = ellipse(eye, vec2f(0.19, face.eye_height));
    var colour = mix(skin, INK, inside(eye_edge - 0.03));
    colour = mix(colour, mix(vec3f(1.0), INK, inside(length(eye - 0.07 * gaze) - 0.1)), inside(eye_edge + 0.01));

    let along = clamp(eye.x * side, -0.18, 0.18);
    let brow = vec2f(along * side, along * face.brow_tilt + along * along - face.brow_lift);
    colour = mix(colour, INK, inside(distance(eye, brow) - 0.04));

    let across = clamp(at.x / face.mouth_width, -1.0, 1.0);
    let bulge = 1.0 - across * across;
    let lip = vec2f(across * face.mouth_width, 0.44 + face.mouth_curve * (bulge - 0.6));
    let from_lip = abs(at - lip) - vec2f(0.0, face.mouth_open * sqrt(bulge));
    return mix(colour, INK, inside(length(max(from_lip, vec2f())) - 0.05));
}

@fragment
fn paint_figure(sprite: Sprite) -> @location(0) vec4f {
    let edge = length(sprite.at) - 1.0;
    var colour = sprite.colour;
    let detail = smoothstep(0.5 * SMALLEST_FACE, SMALLEST_FACE, drawn_radius());
    if detail > 0.0 {
        let skin = colour * (1.0 - 0.16 * smoothstep(0.4, 1.3, length(sprite.at + vec2f(0.2, 0.3))));
        let face = paint_face(skin, sprite.at, sprite.gaze, features_of(sprite.face));
        colour = mix(colour, mix(INK, face, inside(edge + 0.05)), detail);
    }
    // A dot that is drawn far larger than life is made faint, so that a thin crowd still looks thin.
    let strength = clamp(2.2 * HEAD_RADIUS / (view.pixel * drawn_radius()), 0.15, 1.0);
    return vec4f(colour, inside(edge) * strength);
}
