//! Paints the scenery round the view into a texture, which frames then only read.
//!
//! Its texels are the target's pixels, so it is sharp at any zoom and costs the same on any map. Its alpha is 1 on walls,
//! where the heatmap does not lie. Once the camera pans, it is painted with a margin, so that it lasts many frames.

use glam::Vec2;
use wgpu::{BindingResource, BufferUsages};

use super::{
    Camera, OUTSIDE, SCENERY, View,
    painter::{Painter, Stroke, Target},
    scenery::{Piece, Scenery},
    shown_by,
    store::Store,
};
use crate::{
    codegen::compose,
    error::Result,
    gpu::{Gpu, Program},
    sim::Simulation,
    world::Rect,
};

/// In texels.
const MARGIN: f32 = 128.0;
/// The longest side in texels for a solid view, which may see much more ground than it has pixels.
const LONGEST_SOLID: f32 = 2560.0;

#[derive(Clone, Copy)]
struct Window {
    /// In metres.
    corner: Vec2,
    texel: f32,
    size: Vec2,
    is_solid: bool,
}

impl Window {
    fn rect(&self) -> Rect {
        Rect { min: self.corner, max: self.corner + self.size * self.texel }
    }
}

pub(super) struct Backdrop {
    painter: Painter,
    /// None if the texture is out of date.
    window: Option<Window>,
}

impl Backdrop {
    pub fn new(simulation: &Simulation, store: &Store, tiles: &wgpu::TextureView) -> Result<Self> {
        let Simulation { gpu, scenario, plan, .. } = simulation;
        let resources = |name: &str| match name {
            "tiles" => Some(BindingResource::TextureView(tiles)),
            _ => store.resource(simulation, name),
        };
        let program = Program::of(gpu, "paint_piece", &compose(SCENERY, "", scenario, plan))?;
        let instance = Some((size_of::<Piece>(), &Piece::ATTRIBUTES[..]));
        let painter =
            Painter::new(gpu, program, ["place_piece", "paint_piece"], Stroke::Layered, instance, &resources)?;
        Ok(Self { painter, window: None })
    }

    pub fn forget(&mut self) {
        self.window = None;
    }

    /// Tells the view where the backdrop lies. Returns whether it must be painted first.
    pub fn aim(&mut self, simulation: &Simulation, scenery: &Scenery, camera: Camera, view: &mut View) -> bool {
        let (world, is_solid) = (&simulation.scenario.world, view.is_solid == 1);
        let whole = Rect { min: Vec2::ZERO, max: world.size() };
        let (needed, texel) = if world.stack().is_some() {
            // Every floor may be in view, and they lie all over the atlas.
            let texels = if scenery.is_bare() { 16.0 } else { LONGEST_SOLID };
            (whole, (whole.max.max_element() / texels).max(0.04))
        } else if is_solid {
            let shown = shown_by(camera, view.size, world);
            let finest = camera.pixel.max((shown.max - shown.min).max_element() / LONGEST_SOLID);
            (shown, ((4.0 * finest.log2()).round() / 4.0).exp2())
        } else {
            (Rect { min: view.corner, max: view.corner + view.size * view.pixel }, view.pixel)
        };
        let alike = self.window.filter(|last| (last.texel, last.is_solid) == (texel, is_solid));
        let kept = alike.filter(|last| {
            let held = last.rect().grown(0.5 * texel);
            (held.min.cmple(needed.min) & held.max.cmpge(needed.max)).all()
        });
        let window = kept.unwrap_or_else(|| {
            let size = ((needed.max - needed.min) / texel - 0.25).ceil().max(Vec2::ONE);
            let longest = simulation.gpu.device.limits().max_texture_dimension_2d as f32;
            let margin = if alike.is_some() && size.max_element() + 2.0 * MARGIN <= longest { MARGIN } else { 0.0 };
            Window {
                corner: needed.min - margin * texel,
                texel,
                size: (size + 2.0 * margin).min(Vec2::splat(longest)),
                is_solid,
            }
        });
        (view.backdrop_corner, view.backdrop_size, view.backdrop_texel) = (window.corner, window.size, texel);
        self.window = Some(window);
        kept.is_none()
    }

    /// Paints where it was last aimed.
    pub fn paint(&self, gpu: &Gpu, scenery: &Scenery, target: &Target, view: &View) {
        let Some(window) = self.window else { return };
        let coats = scenery.coats(window.rect().grown(0.2 + 2.0 * window.texel), !window.is_solid);
        let most = gpu.buffer_limit().min(1 << 26) as usize / size_of::<Piece>();
        gpu.submit(|encoder| {
            let mut pass = target.begin(encoder, OUTSIDE);
            pass.set_viewport(0.0, 0.0, view.backdrop_size.x, view.backdrop_size.y, 0.0, 1.0);
            self.painter.take_up(&mut pass);
            for coat in &coats {
                pass.set_blend_constant(if coat.marks { wgpu::Color::WHITE } else { wgpu::Color::TRANSPARENT });
                for pieces in coat.pieces.chunks(most) {
                    let buffer = gpu.filled("pieces", bytemuck::cast_slice(pieces), BufferUsages::VERTEX);
                    pass.set_vertex_buffer(0, buffer.slice(..));
                    pass.draw(0..4, 0..pieces.len() as u32);
                }
            }
        });
    }
}
