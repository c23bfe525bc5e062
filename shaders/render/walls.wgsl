// The walls as a texture, which is far quicker to sample than the map's own table.
// Imports: lib/records

@group(0) @binding(26) var walls: texture_2d<f32>;

/// The fraction that is wall of a square of this side, centred on `point`.
fn wall_share(point: vec2f, side: f32) -> f32 {
    let cells_across = side / config.cell;
    // Close up, the blend between two cells is narrowed to `side`, so that edges stay sharp.
    let scaled = point / config.cell - 0.5;
    let sharp = floor(scaled) + saturate((fract(scaled) - 0.5) / min(cells_across, 1.0) + 0.5) + 0.5;
    return textureSampleLevel(walls, smooth_sampler, sharp / vec2f(textureDimensions(walls)), log2(cells_across)).x;
}
