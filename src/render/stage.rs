//! Draws the level as a solid model, lit by a sun that casts shadows.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages};

use super::{
    MODEL,
    model::{Face, faces},
    painter::{Painter, Stroke, Target},
    scenery::Scenery,
    store::Store,
};
use crate::{codegen::compose, error::Result, gpu::Program, sim::Simulation};

/// The side of the shadow map, in texels.
const SHADOWS: u32 = 2048;

/// It is made when the first tilted or stacked view is drawn, so a flat view never pays for it.
pub(super) struct Stage {
    /// No buffer holds more than the adapter allows.
    faces: Vec<wgpu::Buffer>,
    shadow_map: Target,
    shadows: Painter,
    model: Painter,
    /// The simulation's count of that name when `faces` were made.
    maps_sent: Option<u64>,
    /// The height at which the world was cut when the shadows were last drawn.
    cut: Option<f32>,
}

fn resource<'a>(
    shadow_map: &'a Target,
    simulation: &'a Simulation,
    store: &'a Store,
    name: &str,
) -> Option<BindingResource<'a>> {
    match name {
        "shadow_map" => Some(BindingResource::TextureView(&shadow_map.colour)),
        _ => store.resource(simulation, name),
    }
}

impl Stage {
    pub fn new(simulation: &Simulation, store: &Store) -> Result<Self> {
        let Simulation { gpu, scenario, plan, .. } = simulation;
        let shadow_map = Target::new(gpu, UVec2::splat(SHADOWS));
        let resources = |name: &str| resource(&shadow_map, simulation, store, name);
        let painter = |entries: [&'static str; 2]| {
            let program = Program::of(gpu, entries[1], &compose(MODEL, "", scenario, plan))?;
            Painter::new(
                gpu,
                program,
                entries,
                Stroke::BlendedByDepth,
                Some((size_of::<Face>(), &Face::ATTRIBUTES)),
                &resources,
            )
        };
        let (shadows, model) = (painter(["place_shadow", "paint_shadow"])?, painter(["place_face", "paint_model"])?);
        Ok(Self { faces: Vec::new(), shadow_map, shadows, model, maps_sent: None, cut: None })
    }

    /// Takes up the store's new backdrop.
    pub fn rebind(&mut self, simulation: &Simulation, store: &Store) -> Result<()> {
        self.model.rebind(&simulation.gpu, &|name| resource(&self.shadow_map, simulation, store, name))
    }

    /// Catches up with the map, and casts the shadows again if need be. The view's uniform must already have this cut.
    pub fn update(&mut self, Simulation { gpu, state, .. }: &Simulation, scenery: &Scenery, cut: f32) {
        if self.maps_sent.replace(state.maps_sent) != Some(state.maps_sent) {
            let buffer = |faces: &[Face]| gpu.filled("faces", bytemuck::cast_slice(faces), BufferUsages::VERTEX);
            let most = gpu.buffer_limit().min(1 << 26) as usize / size_of::<Face>();
            (self.faces, self.cut) = (faces(state.grid(), scenery).chunks(most).map(buffer).collect(), None);
        }
        if self.cut.replace(cut) != Some(cut) {
            gpu.submit(|encoder| {
                self.draw_with(&self.shadows, &mut self.shadow_map.begin(encoder, wgpu::Color::TRANSPARENT))
            });
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draw_with(&self.model, pass);
    }

    fn draw_with(&self, painter: &Painter, pass: &mut wgpu::RenderPass) {
        painter.take_up(pass);
        for faces in &self.faces {
            pass.set_vertex_buffer(0, faces.slice(..));
            pass.draw(0..4, 0..(faces.size() / size_of::<Face>() as u64) as u32);
        }
    }
}
