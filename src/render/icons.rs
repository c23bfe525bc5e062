//! The icons of actions.

use ab_glyph::{Font, FontRef};
use glam::{UVec2, Vec2};

use crate::{
    gpu::Gpu,
    layout::constants::ICONS_ACROSS,
    scenario::{Action, Scenario},
};

/// An action's icon, and a font that has it.
pub(crate) fn icon_of(action: &Action) -> (char, FontRef<'static>) {
    use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR};
    let fonts =
        [NOTO_EMOJI_REGULAR, EMOJI_ICON, HACK_REGULAR].map(|font| FontRef::try_from_slice(font).expect("a valid font"));
    let initial = action.name.chars().flat_map(char::to_uppercase).next();
    let wishes = [action.icon, action.target.is_agent().then_some('💬'), initial, Some('?')];
    let with_font = |icon: char| {
        // Skip the emoji fonts for ASCII: their digits are meant to go on key caps.
        let mut fonts = fonts.iter().skip(if icon.is_ascii() { 2 } else { 0 });
        fonts.find(|font| font.glyph_id(icon).0 != 0).map(|font| (icon, font.clone()))
    };
    wishes.into_iter().flatten().find_map(with_font).expect("a font has a question mark")
}

pub(super) fn icon_texture(gpu: &Gpu, scenario: &Scenario) -> wgpu::TextureView {
    /// The side of an icon's cell, in texels. The margin around `INK` stops icons from bleeding together in mip levels.
    const CELL: u32 = 128;
    const INK: f32 = 104.0;
    let rows = (scenario.actions.len() as u32).div_ceil(ICONS_ACROSS).next_power_of_two();
    let side = CELL * ICONS_ACROSS;
    let mut texels = vec![0; (side * rows * CELL) as usize];
    for (n, action) in (0..).zip(&scenario.actions) {
        let (icon, font) = icon_of(action);
        let outline = |scale| font.outline_glyph(font.glyph_id(icon).with_scale(scale));
        let size =
            |outline: &ab_glyph::OutlinedGlyph| Vec2::new(outline.px_bounds().width(), outline.px_bounds().height());
        let fitted = outline(INK).and_then(|trial| outline(INK * INK / size(&trial).max_element().max(0.5 * INK)));
        let Some(outline) = fitted else { continue };
        let corner =
            UVec2::new(n % ICONS_ACROSS, n / ICONS_ACROSS) * CELL + ((CELL as f32 - size(&outline)) / 2.0).as_uvec2();
        outline.draw(|x, y, cover| texels[((corner.y + y) * side + corner.x + x) as usize] = (255.0 * cover) as u8);
    }
    gpu.mask_texture("icons", UVec2::new(side, rows * CELL), texels)
}
