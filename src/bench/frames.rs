//! Frames of a crowd, drawn offscreen.

use glam::DVec2;

use crate::{
    error::Result,
    render::{Camera, Look, Renderer, Target},
    sim::Simulation,
};

/// Draws frames as the viewer does, with the mood heatmap.
pub struct Frames {
    renderer: Renderer,
    target: Target,
}

impl Frames {
    /// `size` is the frame's width and height in pixels.
    pub fn new(simulation: &Simulation, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(simulation, size[0] * size[1])?,
            target: Target::new(&simulation.gpu, size.into()),
        })
    }

    /// Draws a view this many metres high, or else the whole map, and waits for it.
    pub fn draw(&mut self, simulation: &Simulation, view: Option<([f64; 2], f32)>) -> Result<()> {
        let world = simulation.scenario.world.size();
        let (centre, height) =
            view.map_or((world / 2.0, world.y), |(centre, height)| (DVec2::from(centre).as_vec2(), height));
        let camera = Camera {
            centre: centre.extend(0.0),
            orbit: Default::default(),
            pixel: height / self.target.size.y as f32,
            copy: 0,
            lag: 0.5,
        };
        self.renderer.draw(simulation, &self.target, camera, &Look::default())?;
        simulation.gpu.wait(simulation.gpu.submit(|_| ()))
    }

    /// Does only the culling of the last frame again.
    pub fn cull(&self, simulation: &Simulation) -> Result<()> {
        simulation.gpu.wait(simulation.gpu.submit(|encoder| self.renderer.encode_cull(encoder)))
    }

    /// How many different colours the last frame has.
    pub(super) fn colours(&self, simulation: &Simulation) -> Result<usize> {
        Ok(std::collections::HashSet::<_>::from_iter(simulation.gpu.read_texture(self.target.colour.texture())?).len())
    }
}
