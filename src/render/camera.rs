//! What a target shows. The projection is orthographic, so an agent is the same size wherever it stands.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{scenario::World, world::Rect};

/// The direction of the view, and how much of a world with heights it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orbit {
    /// In radians: from straight down, and clockwise round the vertical.
    pub tilt: f32,
    pub turn: f32,
    /// In metres. What is higher is cut away.
    pub cut: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { tilt: 0.0, turn: 0.0, cut: Self::UNCUT }
    }
}

impl Orbit {
    pub const UNCUT: f32 = 1e9;
    /// In degrees.
    pub const STEEPEST: f32 = crate::scenario::STEEPEST_TILT;
    pub const USUAL_TILT: f32 = 50.0;
    /// The turn of a tilted view unless another is asked for. Walls that are seen edge on would not show.
    pub const USUAL_TURN: f32 = 25.0;
    /// In metres above a floor: where the world is cut to show that floor.
    pub const HEADROOM: f32 = 1.9;

    /// Whether the level is drawn as a solid model, and not as a flat map.
    pub fn is_solid(self, world: &World) -> bool {
        world.stack().is_some() || self.tilt != 0.0 || self.turn != 0.0
    }

    /// An offset in the world as it appears: x to the right and y down, in metres.
    pub fn project(self, offset: Vec3) -> Vec2 {
        let turned = Vec2::from_angle(self.turn).rotate(offset.xy());
        turned.with_y(turned.y * self.tilt.cos() - offset.z * self.tilt.sin())
    }

    /// The offset in the plan that appears as `seen`, if it rises by `rise`.
    pub fn unproject(self, seen: Vec2, rise: f32) -> Vec2 {
        Vec2::from_angle(-self.turn).rotate(seen.with_y((seen.y + rise * self.tilt.sin()) / self.tilt.cos()))
    }

    /// The room that a box from the plan's corner takes in the view, about the box's middle.
    pub fn extent_of(self, size: Vec3) -> Vec2 {
        Vec3::AXES.into_iter().map(|axis| self.project(axis * size).abs()).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// In the plan, with a height.
    pub centre: Vec3,
    /// The side of a pixel, in metres.
    pub pixel: f32,
    pub orbit: Orbit,
    pub copy: u32,
    /// How much of the last tick's move is still to be shown, from 0 to 1.
    pub lag: f32,
}

impl Camera {
    /// In pixels from the target's middle.
    pub fn project(&self, point: Vec3) -> Vec2 {
        self.orbit.project(point - self.centre) / self.pixel
    }

    /// The bounds in the plan of what a target of this size shows between two heights.
    pub fn footprint(&self, size: Vec2, heights: [f32; 2]) -> Rect {
        let corners = Rect { min: -size / 2.0, max: size / 2.0 }.corners();
        let at = |height: f32| {
            corners.map(|it| self.centre.xy() + self.orbit.unproject(it * self.pixel, height - self.centre.z))
        };
        Rect::around(heights.into_iter().flat_map(at))
    }
}
