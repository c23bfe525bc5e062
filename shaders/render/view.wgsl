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
    spare: u32,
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
}

@group(0) @binding(24) var<uniform> view: View;
@group(0) @binding(25) var smooth_sampler: sampler;

/// A body's radius in pixels.
fn drawn_radius() -> f32 {
    return RADIUS / view.pixel;
}

/// From pixels to clip space.
fn clip_of(pixel: vec2f) -> vec2f {
    return pixel / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

/// The corners of a quad, from 0 to 1.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}
