// A face, drawn from the factors of `Face` in expression.wgsl. Lengths are in head radii, with y down.
// Imports: render/view

const INK = vec3f(0.09, 0.08, 0.12);
const TONGUE = vec3f(0.86, 0.36, 0.42);
const PALLOR = vec3f(0.8, 0.86, 1.0);
const BLUSH = vec3f(1.0, 0.45, 0.5);

/// How much of a pixel is inside a shape, from its signed distance.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance * drawn_radius());
}

fn ellipse(at: vec2f, radii: vec2f) -> f32 {
    return (length(at / radii) - 1.0) * min(radii.x, radii.y);
}

struct Features {
    eye_height: f32,
    /// How far down the upper lid is, from 0 to 1.
    lid: f32,
    pupil: f32,
    glance: vec2f,
    brow_lift: f32,
    /// Raises the inner ends of the brows.
    brow_tilt: f32,
    /// Width, curve and opening.
    left_mouth: vec3f,
    right_mouth: vec3f,
    /// Negative for pallor, positive for a blush.
    flush: f32,
}

fn features_of(upper: vec4f, left: vec4f, right: vec4f) -> Features {
    let wide = max(upper.x, 0.0);
    let shut = max(-upper.x, 0.0);
    let mouth = vec3f(0.24, 0.27, 0.17);
    return Features(
        0.19 + 0.08 * wide - 0.03 * shut,
        0.04 - 0.1 * wide + 0.62 * shut,
        0.115 - 0.035 * wide + 0.025 * max(upper.w, 0.0),
        vec2f(left.w, right.w),
        0.31 + 0.11 * upper.y,
        0.75 * upper.z,
        vec3f(0.25, 0.0, 0.0) + mouth * left.xyz,
        vec3f(0.25, 0.0, 0.0) + mouth * right.xyz,
        upper.w,
    );
}

/// `eye` is the point relative to the eye's centre, with x outward.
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
    let width = select(face.left_mouth.x, face.right_mouth.x, at.x > 0.0);
    let across = clamp(at.x / width, -1.0, 1.0);
    let bulge = 1.0 - across * across;
    let middle = 0.5 * (face.left_mouth + face.right_mouth);
    let side = mix(face.left_mouth, face.right_mouth, smoothstep(-0.6, 0.6, across));
    let open = max(side.z, 0.0);
    let from_lip = at - vec2f(across * width, 0.4 * middle.y + side.y * (bulge - 1.0));
    let edge = length(max(abs(from_lip) - vec2f(0.0, open * sqrt(bulge)), vec2f())) - 0.045;
    let tongue = inside(length(vec2f(at.x, from_lip.y - open - 0.06)) - 1.1 * open);
    return mix(mix(skin, INK, inside(edge)), TONGUE, tongue * inside(edge + 0.045));
}

fn paint_face(skin: vec3f, point: vec2f, gaze: vec2f, face: Features) -> vec3f {
    let at = point - vec2f(0.1, 0.04) * gaze;
    let mirror = vec2f(select(-1.0, 1.0, at.x > 0.0), 1.0);
    let blush = max(face.flush, 0.0) * (1.0 - smoothstep(0.06, 0.24, distance(at * mirror, vec2f(0.62, 0.27))));
    let tinted = mix(mix(skin, BLUSH, blush), PALLOR, max(-face.flush, 0.0) * (1.0 - smoothstep(-0.9, 0.4, at.y)));
    let look = clamp(gaze + 1.3 * face.glance, vec2f(-1.3), vec2f(1.3));
    let colour = paint_eye(tinted, at * mirror - vec2f(0.36, -0.05), look * mirror, face);
    return paint_mouth(colour, at - vec2f(0.0, 0.52), face);
}
