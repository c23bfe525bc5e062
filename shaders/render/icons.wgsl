// The atlas of the actions' icons, ICONS_ACROSS by ICONS_ACROSS.
// Imports: lib/records

@group(0) @binding(27) var icons: texture_2d<f32>;

/// An icon's coverage at the point `at`, from -1 to 1 on each axis. `pixels` is the icon's width on screen.
fn icon_ink(icon: u32, at: vec2f, pixels: f32) -> f32 {
    let cell = vec2f(vec2u(icon % ICONS_ACROSS, icon / ICONS_ACROSS));
    let uv = (cell + saturate(0.5 + 0.5 * at)) / f32(ICONS_ACROSS);
    let level = log2(f32(textureDimensions(icons).x / ICONS_ACROSS) / pixels) - 0.3;
    return textureSampleLevel(icons, smooth_sampler, uv, level).x * f32(icon < config.actions);
}
