//! The agents near a point.

use wgpu::BufferUsages;

use super::{Simulation, lookup::checked_radius};
use crate::{
    error::Result,
    gpu::dispatch,
    schedule::{Each, entry},
};

impl Simulation {
    /// The agents within `radius` metres of `[x, y, z]`, the nearest first. It waits for the GPU.
    ///
    /// It ignores walls, but does not reach other floors. A flat world ignores the height. The point must be over the
    /// ground, and the agents are those of all copies.
    pub fn agents_near(&self, point: [f64; 3], radius: f64) -> Result<Vec<u32>> {
        let circle = self.local(&point)?.extend(checked_radius(radius)?).extend(0.0);
        // The count takes the room of one entry.
        let entry_size = size_of::<[u32; 2]>() as u64;
        let near = self.gpu.buffer("near", entry_size * (1 + self.plan.agents.max(1)), BufferUsages::empty());
        let own = [
            ("circle", &self.gpu.filled("circle", bytemuck::bytes_of(&circle), BufferUsages::UNIFORM)),
            ("near", &near),
        ];
        let kernel = self.tool(entry("list_near", "probes/list_near", Each::BodyShare), "", &own)?;
        self.gpu.submit(|encoder| dispatch(encoder, [&kernel]));
        let count = self.gpu.read::<u32>(&near, 1)?[0];
        let mut found: Vec<[u32; 2]> = self.gpu.read_at(&near, entry_size, count as usize)?;
        // The bits of floats that are not negative are in the order of their values.
        found.sort_unstable();
        Ok(found.into_iter().map(|[_, agent]| agent).collect())
    }
}
