//! What joins floors: stairs, ramps, escalators, lifts and jumps.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Pick;
use crate::world::polygons::Edge;

/// A lift keeps its calls as a bit for each stop.
pub(crate) const MAX_STOPS: usize = 32;
/// In metres a second. A route counts a second as this many metres of plain floor.
pub(super) const USUAL_SPEED: f32 = 1.34;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LinkKind {
    Stairs,
    Ramp,
    Escalator,
    Lift,
    Jump,
}

impl LinkKind {
    pub const ALL: [Self; 5] = [Self::Stairs, Self::Ramp, Self::Escalator, Self::Lift, Self::Jump];
    pub const NAMES: [&str; 5] = ["stairs", "ramp", "escalator", "lift", "jump"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Its bit in a set of kinds.
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    pub fn is_walked(self) -> bool {
        !matches!(self, Self::Lift | Self::Jump)
    }
}

/// Where a link meets a floor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct End {
    /// In the plan.
    pub line: [Vec2; 2],
    #[serde(skip)]
    pub pick: Pick,
    /// These are found as the link is joined to its floors. `outward` is of unit length, and leads off the link.
    pub sheet: usize,
    pub height: f32,
    pub outward: Vec2,
}

impl End {
    pub fn middle(&self) -> Vec2 {
        self.line[0].midpoint(self.line[1])
    }

    /// How far a point is past the line, on the floor's side.
    pub fn beyond(&self, point: Vec2) -> f32 {
        (point - self.line[0]).dot(self.outward)
    }

    /// The rectangle from the line to `depth` metres past it, and `wider` metres longer than the line at each end.
    pub(super) fn mat(&self, depth: f32, wider: f32) -> [Vec2; 4] {
        let along = (self.line[1] - self.line[0]).normalize() * wider;
        let (a, b) = (self.line[0] - along, self.line[1] + along);
        [a, b, b + self.outward * depth, a + self.outward * depth]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub name: String,
    pub kind: LinkKind,
    /// Two, or for a lift one for each stop, from the lowest up. An escalator and a jump lead from the first.
    pub ends: Vec<End>,
    /// In metres a second along the slope. If None, the slope sets how fast each agent walks.
    pub speed: Option<f32>,
    /// How many times its duration it counts as, in a route.
    pub cost: f32,
    /// How many a lift holds.
    pub capacity: u32,
    /// The corners of its footprint, in order, starting with the first end's line. None if it takes up no ground.
    pub footprint: Option<[Vec2; 4]>,
}

/// The share of its speed on level ground at which an agent walks, where the ground rises by `slope` a metre ahead and
/// by `steepest` at most. `slope_pace` in the shaders is the rule; this one only prices routes.
fn pace(slope: f32, steepest: f32) -> f32 {
    1.0 / (1.0 + slope.abs() * if slope > 0.0 { 2.3 } else { 1.55 } * (steepest / 0.4).min(1.0))
}

impl Link {
    /// From the middle of the first end to that of the second.
    pub fn course(&self) -> Vec3 {
        let [from, to] = [&self.ends[0], &self.ends[1]].map(|end| end.middle().extend(end.height));
        to - from
    }

    /// The speed over the plan at which everyone takes a strip, if it has one.
    pub fn level_speed(&self) -> Option<f32> {
        self.speed.map(|speed| speed * self.course().truncate().length() / self.course().length())
    }

    /// The metres of plain floor that a metre of a strip counts as. A route's costs are the same both ways.
    pub fn cost_of_metre(&self) -> f32 {
        let slope = self.course().z.abs() / self.course().truncate().length();
        let walked = 0.5 / pace(slope, slope) + 0.5 / pace(-slope, slope);
        self.cost * self.level_speed().map_or(walked, |speed| USUAL_SPEED / speed)
    }

    /// The height of a strip at a point of the plan.
    pub fn height_at(&self, point: Vec2) -> f32 {
        let [first, second] = [&self.ends[0], &self.ends[1]].map(|end| (-end.beyond(point)).max(0.0));
        self.ends[0].height + self.course().z * first / (first + second).max(1e-6)
    }

    /// The strip between the first line and the first other one that is not in the same place, if that has an area.
    pub(super) fn find_footprint(&mut self) {
        let [a, b] = self.ends[0].line;
        let is_convex = |corners: &[Vec2; 4]| {
            let sides = Edge::around(corners);
            let turns = (0..4).map(|n| sides[n].along().perp_dot(sides[(n + 1) % 4].along()));
            turns.clone().all(|turn| turn > 1e-4) || turns.clone().all(|turn| turn < -1e-4)
        };
        let strips = self.ends[1..].iter().flat_map(|&End { line: [c, d], .. }| [[a, b, d, c], [a, b, c, d]]);
        self.footprint = strips.into_iter().find(is_convex);
        let Some(corners) = self.footprint else { return };
        let centre = corners.iter().sum::<Vec2>() / 4.0;
        for end in &mut self.ends {
            let across = (end.line[1] - end.line[0]).normalize().perp();
            end.outward = across * across.dot(end.middle() - centre).signum();
            // So that the lines' first points are on the same side.
            if end.line == [corners[2], corners[3]] {
                end.line.reverse();
            }
        }
    }

    /// The kind and a few figures, as in `stairs, 2.0 m wide, 30 degrees`.
    pub fn describe(&self) -> String {
        let width = self.ends.iter().map(|end| end.line[0].distance(end.line[1])).fold(f32::MAX, f32::min);
        let course = self.course();
        let details = match self.kind {
            LinkKind::Lift => format!("{} stops, holds {}", self.ends.len(), self.capacity),
            LinkKind::Jump => format!("{:.1} m {}", course.z.abs(), if course.z > 0.0 { "up" } else { "down" }),
            _ => format!(
                "{width:.1} m wide, {:.0} degrees",
                course.z.abs().atan2(course.truncate().length()).to_degrees()
            ),
        };
        format!("{} ({}, {details})", self.name, self.kind.name())
    }
}
