// The view's uniform, and what the render shaders share. Colours are sRGB, as the target stores them.

/// What a colour stands for.
struct Shade {
    /// One of the SHADE_ kinds.
    kind: u32,
    /// For a column, its word of the mind; for a formula, which of the two typed formulas.
    index: u32,
    /// The values at the ends of the scale.
    low: f32,
    high: f32,
}

struct View {
    /// The centre of a sphere round the whole world, and its diameter.
    middle: vec4f,
    heat: Shade,
    agents: Shade,
    /// The point of the world at the target's top left corner, and the target's size in pixels.
    corner: vec2f,
    size: vec2f,
    /// The heatmap's cells are fixed to the world, and reach a little past the target.
    heat_corner: vec2f,
    heat_cells: vec2u,
    /// The sides of a pixel and of a cell of the heatmap, in metres.
    pixel: f32,
    heat_cell: f32,
    heat_opacity: f32,
    /// How much of the last tick's move is still to be shown, from 0 to 1.
    lag: f32,
    copy: u32,
    /// 1 if agents are too small for figures.
    draws_points: u32,
    /// A multiplier on the coverage of agents drawn as points.
    gain: f32,
    /// 1 if the level is drawn as a solid model. Only then do the rest count.
    is_solid: u32,
    /// The point of the plan in the target's middle; the cosine and the sine of the turn, and of the tilt.
    centre: vec2f,
    turn: vec2f,
    tilt: vec2f,
    /// The heights of that point, of the cut, and of the highest ground.
    height: f32,
    cut: f32,
    top: f32,
    /// A body's radius as it is drawn, in pixels.
    body: f32,
    /// The metres that one level of a map of the whole run covers.
    run_map_extent: vec2f,
    /// The point of the map at the backdrop's top left corner, the texels of it that are painted, and their side in metres.
    backdrop_corner: vec2f,
    backdrop_size: vec2f,
    backdrop_texel: f32,
    /// 1 if anything may stand in the heatmap's way.
    has_rooms: u32,
    spare: vec2f,
}

/// What is drawn of one agent.
struct Figure {
    /// In pixels.
    centre: vec2f,
    /// The colour, and the swing of the legs in alpha: four unorm8.
    colour: u32,
    /// The directions of its walk and its gaze: four snorm8.
    facing: u32,
    /// The columns of its `Face` and of its `Pose`, each as four snorm8.
    face: array<u32, 3>,
    pose: array<u32, 2>,
    id: u32,
    /// Its alpha falls from 1 by the share of LARGEST_RADIUS that the body is larger than usual.
    shirt: u32,
    /// Its action's icon; there is none for an index past the last.
    icon: u32,
    /// In a solid view.
    depth: f32,
    spare: u32,
}

@group(0) @binding(24) var<uniform> view: View;
@group(0) @binding(25) var smooth_sampler: sampler;

/// A body's radius in pixels.
fn drawn_radius() -> f32 {
    return view.body;
}

/// An offset in the plan, with the view's turn.
fn turned_by_view(offset: vec2f) -> vec2f {
    return offset * view.turn.x + vec2f(-offset.y, offset.x) * view.turn.y;
}

/// Where a point of the plan with a height is, in a solid view.
fn pixel_of(point: vec3f) -> vec2f {
    let offset = turned_by_view(point.xy - view.centre);
    return 0.5 * view.size + vec2f(offset.x, offset.y * view.tilt.x - (point.z - view.height) * view.tilt.y) / view.pixel;
}

/// From 0, which is nearest, to 1.
fn depth_of(point: vec3f) -> f32 {
    let offset = point - view.middle.xyz;
    return 0.5 - (turned_by_view(offset.xy).y * view.tilt.y + offset.z * view.tilt.x) / view.middle.w;
}

/// From pixels to clip space.
fn clip_of(pixel: vec2f) -> vec2f {
    return pixel / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

/// The corners of a quad, from 0 to 1.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}
