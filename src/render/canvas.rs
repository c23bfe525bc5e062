//! A picture in host memory, to draw text on and save.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{IVec2, UVec2, Vec2};

use super::scale::{Colour, mix};
use crate::{
    error::Result,
    gpu::Gpu,
    world::{Grid, Patch},
};

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The height of a line.
    pub size: f32,
    pub colour: Colour,
    /// How much of the text lies left of its position: 0, a half or 1.
    pub align: f32,
    /// A longer line is shrunk, and then cut, to this width.
    pub room: f32,
}

fn face() -> FontRef<'static> {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("a valid font")
}

pub(super) fn text_width(text: &str, size: f32) -> f32 {
    let font = face().into_scaled(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

pub(crate) struct Canvas {
    pub(super) size: UVec2,
    pub(super) pixels: Vec<Colour>,
    /// Positions and sizes are given in units of this many pixels.
    unit: f32,
}

impl Canvas {
    pub(super) fn new(size: UVec2, colour: Colour, unit: f32) -> Self {
        Self { size, pixels: vec![colour; size.element_product() as usize], unit }
    }

    pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self> {
        Ok(Self { size: UVec2::new(texture.width(), texture.height()), pixels: gpu.read_texture(texture)?, unit: 1.0 })
    }

    /// Each square of `times` x `times` pixels becomes one, of their mean colour.
    pub(super) fn shrunk(self, times: u32) -> Self {
        if times == 1 {
            return self;
        }
        let mean = |at: IVec2| {
            let square = Patch::of(at)
                .cells(times as i32)
                .iter()
                .map(|it| self.pixels[(it.y * self.size.x as i32 + it.x) as usize]);
            std::array::from_fn(|part| {
                (square.clone().map(|pixel| u32::from(pixel[part])).sum::<u32>() / times.pow(2)) as u8
            })
        };
        let size = self.size / times;
        Self { size, pixels: Grid::span(IVec2::ZERO, size.as_ivec2() - 1).map(mean).collect(), unit: self.unit }
    }

    fn blend(&mut self, at: IVec2, colour: Colour, share: f32) {
        if at.min_element() >= 0 && at.as_uvec2().cmplt(self.size).all() {
            let pixel = &mut self.pixels[at.y as usize * self.size.x as usize + at.x as usize];
            *pixel = if share < 1.0 { mix(*pixel, colour, share) } else { colour };
        }
    }

    fn pixel_at(&self, point: Vec2) -> IVec2 {
        (point * self.unit).round().as_ivec2()
    }

    /// Copies another canvas in, unscaled.
    pub(super) fn paste(&mut self, corner: Vec2, other: &Self) {
        let corner = self.pixel_at(corner);
        for (at, &colour) in Grid::span(corner, corner + other.size.as_ivec2() - 1).zip(&other.pixels) {
            self.blend(at, colour, 1.0);
        }
    }

    /// Fills a rectangle with a gradient. `colour` takes a position whose axes run from 0 to 1.
    pub(super) fn shade(&mut self, corner: Vec2, size: Vec2, colour: impl Fn(Vec2) -> Colour) {
        let (first, last) = (self.pixel_at(corner), self.pixel_at(corner + size) - 1);
        Grid::span(first, last)
            .for_each(|at| self.blend(at, colour((at - first).as_vec2() / (last - first).as_vec2()), 1.0));
    }

    pub(super) fn fill(&mut self, corner: Vec2, size: Vec2, colour: Colour, opacity: f32) {
        Grid::span(self.pixel_at(corner), self.pixel_at(corner + size) - 1)
            .for_each(|at| self.blend(at, colour, opacity));
    }

    /// Lays a colour over a rectangle, as strongly at each point as `cover` says.
    pub(super) fn tint(&mut self, [min, max]: [Vec2; 2], colour: Colour, cover: impl Fn(Vec2) -> f32) {
        let last = self.pixel_at(max).min(self.size.as_ivec2());
        for at in Grid::span(self.pixel_at(min).max(IVec2::ZERO), last) {
            self.blend(at, colour, cover((at.as_vec2() + 0.5) / self.unit).max(0.0));
        }
    }

    /// A line with round ends.
    pub(super) fn stroke(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        let (along, unit) = (to - from, self.unit);
        self.tint([from.min(to) - width, from.max(to) + width], colour, |point| {
            let share = ((point - from).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
            (width / 2.0 - point.distance(from + along * share)) * unit + 0.5
        });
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

    /// Writes a line with its baseline at `at`.
    pub(super) fn text(&mut self, at: Vec2, text: &str, style: Style) {
        /// Thickens the strokes, which in this light face are too thin on a dark ground.
        const WEIGHT: f32 = 0.65;
        let (face, width) = (face(), |size: f32| text_width(text, size));
        let size = style.size * (style.room / width(style.size)).clamp(0.65, 1.0) * self.unit;
        let (font, at) = (face.as_scaled(size), (at * self.unit).round());
        let mut x = at.x - style.align * width(size);
        let end = x + style.room * self.unit + 1.0;
        for character in text.chars() {
            let is_cut = width(size) > style.room * self.unit + 1.0 && x + 1.6 * size > end;
            let character = if is_cut { '…' } else { character };
            let id = font.glyph_id(character);
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(size, (x, at.y))) {
                let corner = IVec2::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
                outline.draw(|x, y, share| {
                    self.blend(corner + UVec2::new(x, y).as_ivec2(), style.colour, share.max(0.0).powf(WEIGHT))
                });
            }
            x += font.h_advance(id);
            if is_cut {
                break;
            }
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
