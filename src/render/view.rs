//! What a camera makes of a target: the part of the world that shows, the size of a body, and the heatmap's cells.

use glam::{UVec2, Vec2, Vec3};

use super::{Camera, HEAT_CELLS, HEAT_SIDE, Orbit, View, model};
use crate::{
    layout::constants::{BLUR_REACH, RADIUS},
    scenario::{Scenario, World},
    sim::Simulation,
    world::Rect,
};

/// In metres. Finer cells would show single agents, and not the mood of a place.
const SMALLEST_HEAT_CELL: f32 = 1.0;
/// The radius in pixels from which an agent is drawn as a figure, and not as a point.
const SMALLEST_FIGURE: f32 = 2.4;

/// The factor by which agents' pixel coverage is boosted from afar, since bodies cover little of even a busy street. In
/// a thin crowd it rises until a single agent can be seen.
pub(super) fn gain(simulation: &Simulation, pixel: f32) -> f32 {
    let (scenario, radius) = (&simulation.scenario, RADIUS / pixel);
    let cover = std::f32::consts::PI * RADIUS * RADIUS * scenario.agents_per_copy().max(1) as f32
        / scenario.world.size().element_product();
    let (for_the_crowd, for_one) = (0.15 / cover, 1.0 / (radius * radius));
    for_the_crowd.min(for_one).max(10.0 - 7.5 * radius.min(1.0))
}

/// The radius in pixels at which a body is drawn on a target of this size. The fewer the agents, the more they are
/// enlarged from afar: a small cast always has faces.
pub(crate) fn body_radius(scenario: &Scenario, camera: Camera, size: Vec2) -> f32 {
    /// In pixels: the least radius in a solid view, which has no points, and the radius at which a face is whole.
    const SMALLEST_SOLID: f32 = 1.6;
    const WITH_FACE: f32 = 7.0;
    /// An enlarged cast covers at most this share of the target.
    const COVER: f32 = 0.016;
    let (area, agents) = (size.element_product(), scenario.agents_per_copy().max(1) as f32);
    let enlarged = (COVER * area / (std::f32::consts::PI * agents)).sqrt().min(WITH_FACE.max(0.007 * area.sqrt()));
    let least = if enlarged >= SMALLEST_FIGURE { enlarged } else { 0.0 };
    match camera.orbit.is_solid(&scenario.world) {
        // A character is shorter than a person, so from the side it is drawn larger.
        true => (RADIUS / camera.pixel * (1.0 + 0.35 * camera.orbit.tilt.sin())).max(least).max(SMALLEST_SOLID),
        false => (RADIUS / camera.pixel).max(least),
    }
}

/// The part of the plan that a target of this size shows.
pub(super) fn shown_by(camera: Camera, size: Vec2, world: &World) -> Rect {
    let [low, top] = world.heights();
    let shown = camera.footprint(size, [low, top.min(camera.orbit.cut) + model::WALL_HEIGHT]);
    match camera.orbit.is_solid(world) {
        true => Rect::around([shown.min, shown.max].map(|corner| corner.clamp(Vec2::ZERO, world.plan_size()))),
        false => shown,
    }
}

impl View {
    pub(super) fn of(camera: Camera, size: Vec2, scenario: &Scenario) -> Self {
        let (Orbit { tilt, turn, cut }, world) = (camera.orbit, &scenario.world);
        let (is_solid, top) = (camera.orbit.is_solid(world), world.heights()[1]);
        let (shown, body) = (shown_by(camera, size, world), body_radius(scenario, camera, size));
        let [bottom, summit] = world.extremes();
        let whole = world.plan_size().extend(summit - bottom);
        let (corner, extent) = (shown.min, shown.max - shown.min);
        // Snap the cell size to steps and the grid to the world, so the heatmap does not swim as the camera moves.
        let finest = (extent.max_element() / HEAT_CELLS as f32).max(SMALLEST_HEAT_CELL);
        let heat_cell = ((3.0 * finest.log2()).ceil() / 3.0).exp2();
        let margin = BLUR_REACH as f32;
        Self {
            middle: (whole / 2.0 + Vec3::Z * bottom).extend(whole.length() + 10.0).to_array(),
            is_solid: is_solid.into(),
            centre: camera.centre.truncate(),
            height: camera.centre.z,
            turn: Vec2::from_angle(turn),
            tilt: Vec2::from_angle(tilt),
            cut,
            top,
            body,
            corner: camera.centre.truncate() - size * camera.pixel / 2.0,
            size,
            heat_corner: ((corner / heat_cell).floor() - margin) * heat_cell,
            heat_cells: ((extent / heat_cell).ceil() + 2.0 * margin + 1.0).as_uvec2().min(UVec2::splat(HEAT_SIDE)),
            pixel: camera.pixel,
            heat_cell,
            lag: camera.lag,
            copy: camera.copy,
            draws_points: (!is_solid && body < SMALLEST_FIGURE).into(),
            ..Self::default()
        }
    }
}
