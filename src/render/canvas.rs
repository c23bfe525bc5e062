//! A picture in host memory, to be lettered and saved.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::{error::Result, gpu::Gpu, world::Grid};

pub(super) type Colour = [u8; 3];

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The height of a line, in pixels.
    pub size: f32,
    pub colour: Colour,
    /// How much of the text lies left of its position: 0, a half or 1.
    pub align: f32,
}

pub(crate) struct Canvas {
    size: UVec2,
    pixels: Vec<Colour>,
    font: FontRef<'static>,
}

impl Canvas {
    /// Reads a texture back, and lays it over a background.
    pub(super) fn read(gpu: &Gpu, texture: &wgpu::Texture, background: Colour) -> Result<Self> {
        let size = UVec2::new(texture.width(), texture.height());
        let row = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let texels: Vec<[u8; 4]> = gpu.fetch(u64::from(row * size.y), |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        let drawn = texels.chunks(row as usize / 4).flat_map(|row| &row[..size.x as usize]);
        let pixels = drawn.map(|&[r, g, b, alpha]| if alpha == 0 { background } else { [r, g, b] }).collect();
        Ok(Self {
            size,
            pixels,
            font: FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("a valid font"),
        })
    }

    fn blend(&mut self, at: IVec2, colour: Colour, share: f32) {
        if at.min_element() >= 0 && at.as_uvec2().cmplt(self.size).all() {
            let pixel = &mut self.pixels[at.y as usize * self.size.x as usize + at.x as usize];
            let real = |colour: Colour| Vec3::from(colour.map(f32::from));
            *pixel = real(*pixel).lerp(real(colour), share.min(1.0)).to_array().map(|channel| channel.round() as u8);
        }
    }

    pub(super) fn fill(&mut self, corner: Vec2, size: Vec2, colour: Colour, opacity: f32) {
        Grid::span(corner.round().as_ivec2(), (corner + size).round().as_ivec2() - 1)
            .for_each(|at| self.blend(at, colour, opacity));
    }

    /// A line just outside a rectangle.
    pub(super) fn frame(&mut self, corner: Vec2, size: Vec2, width: f32, colour: Colour) {
        let (across, down) = (Vec2::new(size.x + 2.0 * width, width), Vec2::new(width, size.y + 2.0 * width));
        for (offset, side) in [
            (Vec2::ZERO, across),
            (Vec2::ZERO, down),
            (Vec2::Y * (size.y + width), across),
            (Vec2::X * (size.x + width), down),
        ] {
            self.fill(corner - width + offset, side, colour, 1.0);
        }
    }

    pub(super) fn width_of(&self, text: &str, size: f32) -> f32 {
        let font = self.font.as_scaled(size);
        text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
    }

    /// Writes a line with its baseline at `at`.
    pub(super) fn text(&mut self, at: Vec2, text: &str, style: Style) {
        /// Thickens the strokes, which in this light face are too thin on a dark ground.
        const WEIGHT: f32 = 0.65;
        let font = self.font.clone().into_scaled(style.size);
        let mut x = at.x - style.align * self.width_of(text, style.size);
        for character in text.chars() {
            let id = font.glyph_id(character);
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(style.size, (x, at.y))) {
                let corner = IVec2::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
                outline.draw(|x, y, share| {
                    self.blend(corner + UVec2::new(x, y).as_ivec2(), style.colour, share.max(0.0).powf(WEIGHT))
                });
            }
            x += font.h_advance(id);
        }
    }

    pub fn write_png(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
