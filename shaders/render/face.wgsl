// A face, blended from its four expression weights (Paige 2020, 6.3). Lengths are in head radii, with y down.

const INK = vec3f(0.09, 0.08, 0.12);
const TONGUE = vec3f(0.86, 0.36, 0.42);
const BLUSH = vec3f(1.0, 0.45, 0.5);

/// How much of a pixel is inside a shape, from its signed distance.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance * drawn_radius());
}

fn ellipse(at: vec2f, radii: vec2f) -> f32 {
    return (length(at / radii) - 1.0) * min(radii.x, radii.y);
}

/// Each is a neutral value plus a blend of the four shapes.
struct Features {
    eye_height: f32,
    /// How far down the upper lid is, from 0 to 1.
    lid: f32,
    pupil: f32,
    brow_lift: f32,
    /// Raises the inner ends.
    brow_tilt: f32,
    mouth_width: f32,
    mouth_curve: f32,
    mouth_open: f32,
    blush: f32,
}

/// The vectors are in the order of the weights: happy, calm, sad, surprised.
fn features_of(weights: vec4f) -> Features {
    return Features(
        0.19 + dot(weights, vec4f(-0.01, -0.03, 0.0, 0.08)),
        0.04 + dot(weights, vec4f(0.0, 0.62, 0.06, -0.1)),
        0.115 + dot(weights, vec4f(0.015, 0.0, 0.0, -0.035)),
        0.31 + dot(weights, vec4f(0.02, -0.07, 0.0, 0.11)),
        dot(weights, vec4f(-0.1, 0.0, 0.75, 0.0)),
        0.25 + dot(weights, vec4f(0.24, -0.05, 0.14, -0.07)),
        dot(weights, vec4f(0.27, 0.0, -0.25, 0.0)),
        dot(weights, vec4f(0.015, 0.0, 0.0, 0.17)),
        0.5 * weights.x,
    );
}

/// `eye` is from the eye's centre, with x outward.
fn paint_eye(skin: vec3f, eye: vec2f, gaze: vec2f, face: Features) -> vec3f {
    let lid = (2.0 * face.lid - 1.0) * face.eye_height + 0.3 * face.brow_tilt * eye.x;
    let edge = max(ellipse(eye, vec2f(0.19, face.eye_height)), lid - eye.y);
    let from_pupil = eye - 0.07 * gaze - vec2f(0.0, 0.08 * face.lid);
    let glint = inside(length(from_pupil + vec2f(0.0, 0.045)) - 0.025);
    let pupil = inside(length(from_pupil) - face.pupil) * (1.0 - glint);
    let colour = mix(mix(skin, INK, inside(edge - 0.035)), mix(vec3f(1.0), INK, pupil), inside(edge + 0.005));

    let along = clamp(eye.x, -0.17, 0.17);
    let brow = vec2f(along, along * face.brow_tilt + along * along - face.brow_lift);
    return mix(colour, INK, inside(distance(eye, brow) - 0.04));
}

fn paint_mouth(skin: vec3f, at: vec2f, face: Features) -> vec3f {
    let across = clamp(at.x / face.mouth_width, -1.0, 1.0);
    let bulge = 1.0 - across * across;
    let from_lip = at - vec2f(across * face.mouth_width, face.mouth_curve * (bulge - 0.6));
    let edge = length(max(abs(from_lip) - vec2f(0.0, face.mouth_open * sqrt(bulge)), vec2f())) - 0.045;
    let tongue = inside(length(vec2f(at.x, from_lip.y - face.mouth_open - 0.06)) - 1.1 * face.mouth_open);
    return mix(mix(skin, INK, inside(edge)), TONGUE, tongue * inside(edge + 0.045));
}

fn paint_face(skin: vec3f, point: vec2f, gaze: vec2f, face: Features) -> vec3f {
    let at = point - vec2f(0.1, 0.04) * gaze;
    let mirror = vec2f(select(-1.0, 1.0, at.x > 0.0), 1.0);
    let blush = face.blush * smoothstep(0.24, 0.06, distance(at * mirror, vec2f(0.62, 0.27)));
    let colour = paint_eye(mix(skin, BLUSH, blush), at * mirror - vec2f(0.36, -0.05), gaze * mirror, face);
    return paint_mouth(colour, at - vec2f(0.0, 0.52), face);
}
