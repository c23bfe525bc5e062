// The atlas of the actions' icons, in rows of ICONS_ACROSS.
// Imports: lib/records

@group(0) @binding(27) var icons: texture_2d<f32>;

/// An icon's coverage at the point `at`, from -1 to 1 on each axis. `pixels` is the icon's width on screen.
fn icon_ink(icon: u32, at: vec2f, pixels: f32) -> f32 {
    let cell = vec2f(vec2u(icon % ICONS_ACROSS, icon / ICONS_ACROSS));
    let size = vec2f(textureDimensions(icons));
    let side = size.x / f32(ICONS_ACROSS);
    let uv = (cell + saturate(0.5 + 0.5 * at)) * side / size;
    let cover = textureSampleLevel(icons, smooth_sampler, uv, log2(side / pixels) - 0.3).x;
    // When it is magnified, the blend between two texels is narrowed to a pixel.
    return saturate((cover - 0.5) * max(1.3 * pixels / side, 1.0) + 0.5) * f32(icon < config.actions);
}
