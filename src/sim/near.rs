//! The agents near a point.

use glam::{DVec2, Vec2};
use wgpu::BufferUsages;

use super::{Simulation, lookup::checked_radius};
use crate::{
    error::Result,
    gpu::dispatch,
    interop::records,
    schedule::{Each, entry},
};

records! {
    Disc { centre: Vec2, ground: Vec2, radius: f32, spare: u32 }
}

impl Simulation {
    /// The agents within `radius` metres of `[x, y, z]`, the nearest first. It waits for the GPU.
    ///
    /// It ignores walls, but keeps to the floor that is nearest to the point. A flat world ignores the height. The
    /// agents are those of all copies.
    pub fn agents_near(&self, point: [f64; 3], radius: f64) -> Result<Vec<u32>> {
        let (world, reach) = (&self.scenario.world, checked_radius(radius)?);
        let ground = self.nearest_ground(point, radius, |_| true)?;
        let Some(ground) = ground.or(world.stack().is_none().then_some(Vec2::ZERO)) else { return Ok(Vec::new()) };
        let centre = (DVec2::from_slice(&point) - world.origin).as_vec2();
        let disc = Disc { centre, ground, radius: reach, spare: 0 };
        // The count takes the room of one entry.
        let entry_size = size_of::<[u32; 2]>() as u64;
        let near = self.gpu.buffer("near", entry_size * (1 + self.plan.agents.max(1)), BufferUsages::empty());
        let own =
            [("disc", &self.gpu.filled("disc", bytemuck::bytes_of(&disc), BufferUsages::UNIFORM)), ("near", &near)];
        let kernel = self.tool(entry("list_near", "probes/list_near", Each::BodyShare), "", &own)?;
        self.gpu.submit(|encoder| dispatch(encoder, [&kernel]));
        let count = self.gpu.read::<u32>(&near, 1)?[0];
        let mut found: Vec<[u32; 2]> = self.gpu.read_at(&near, entry_size, count as usize)?;
        // The bits of floats that are not negative are in the order of their values.
        found.sort_unstable();
        Ok(found.into_iter().map(|[_, agent]| agent).collect())
    }
}
