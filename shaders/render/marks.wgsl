// Draws places and lines as rectangles with round corners, each with the icon of what is done there.
// Imports: lib/common, render/icons, render/view

/// In metres.
const LARGEST_ICON = 1.6;
/// The edge and the icon of a solid mark are its colour times this.
const ENGRAVED = 0.42;
/// How far above the ground a mark lies in a solid view.
const LIFTED = 0.06;

struct Outline {
    @builtin(position) clip: vec4f,
    /// In pixels from the centre.
    @location(0) at: vec2f,
    /// Half the width, half the height and the corner radius, in pixels; and the opacity.
    @location(1) @interpolate(flat) shape: vec4f,
    /// Alpha is the strength of the fill.
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) icon: u32,
}

@vertex
fn place_mark(
    @builtin(vertex_index) vertex: u32,
    // The mark's centre, and the direction of its width.
    @location(0) pose: vec4f,
    @location(1) shape: vec4f,
    @location(2) colour: vec4f,
    @location(3) icon: u32,
    @location(4) height: f32,
) -> Outline {
    let offset = (quad_corner(vertex) * 2.0 - 1.0) * (shape.xy + 1.0);
    let corner = pose.xy + offset.x * pose.zw + offset.y * left(pose.zw);
    var clip = vec4f(clip_of(corner), 0.0, 1.0);
    if view.is_solid == 1u {
        let point = vec3f(view.corner + corner * view.pixel, height + LIFTED);
        clip = vec4f(clip_of(pixel_of(point)), depth_of(point), 1.0);
    }
    return Outline(clip, offset, shape, colour, icon);
}

@fragment
fn paint_mark(mark: Outline) -> @location(0) vec4f {
    let past = abs(mark.at) - mark.shape.xy + mark.shape.z;
    let edge = length(max(past, vec2f())) + min(max(past.x, past.y), 0.0) - mark.shape.z;
    let half_icon = min(0.62 * min(mark.shape.x, mark.shape.y), LARGEST_ICON / view.pixel);
    let ink = icon_ink(mark.icon, mark.at / max(half_icon, 1e-6), 2.0 * half_icon) * saturate(half_icon / 3.0 - 1.0);
    let thickness = min(mark.shape.x, mark.shape.y);
    let drawn = max(saturate(edge + 2.0), ink);
    let is_solid = mark.colour.a == 1.0;
    let colour = mark.colour.rgb * select(1.0, mix(1.0, ENGRAVED, drawn * saturate(thickness - 1.5)), is_solid);
    // A mark with no fill and an icon is only that icon.
    let line = select(drawn, ink, mark.colour.a == 0.0 && mark.icon != NONE);
    return vec4f(colour, 1.0) * saturate(0.5 - edge) * min(1.0, mark.colour.a + 0.34 * line) * mark.shape.w;
}
