//! The route that an agent is going to take, as `shaders/probes/trace_route.wgsl` walks it.

use std::sync::Arc;

use glam::Vec2;
use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    codegen::compose,
    error::Result,
    gpu::{Program, dispatch},
    layout::{BufferPlan, records::Body},
    scenario::Scenario,
};

const ENTRY: &str = "trace_route";
/// A longer route is cut short.
const MOST_POINTS: u64 = 4096;

/// The kernel's entry point and source.
pub(super) fn shader(scenario: &Scenario, plan: &BufferPlan) -> (&'static str, String) {
    (ENTRY, compose("probes/trace_route", "", scenario, plan))
}

#[derive(Default)]
pub(crate) struct Route {
    /// Positions on the map, a stride apart, from the agent's own on.
    pub points: Vec<Vec2>,
    /// Whether it ends at the agent's spot or area. The last stretch to another agent or to a point is left out.
    pub is_whole: bool,
}

pub(crate) struct RouteTracer(Arc<Program>);

impl RouteTracer {
    pub fn new(Simulation { gpu, scenario, plan, .. }: &Simulation) -> Result<Self> {
        Program::of(gpu, ENTRY, &shader(scenario, plan).1).map(Self)
    }

    /// Call between ticks.
    pub fn trace(&self, Simulation { gpu, state, .. }: &Simulation, body: &Body) -> Result<Route> {
        let ghost = gpu.filled("ghost", bytemuck::bytes_of(body), BufferUsages::empty());
        let route = gpu.buffer("route", 8 * (1 + MOST_POINTS), BufferUsages::empty());
        let kernel = self.0.kernel(gpu, ENTRY, 1, &|name| match name {
            "moved" => Some(ghost.as_entire_binding()),
            "route" => Some(route.as_entire_binding()),
            _ => state.resource(name),
        })?;
        gpu.submit(|encoder| dispatch(encoder, [&kernel]));
        let pairs: Vec<[u32; 2]> = gpu.read(&route, 1 + MOST_POINTS as usize)?;
        let [count, is_whole] = pairs[0];
        let points = pairs[1..].iter().take(count as usize).map(|pair| Vec2::from(pair.map(f32::from_bits)));
        Ok(Route { points: points.collect(), is_whole: is_whole == 1 })
    }
}
