//! Measures the gaps between free-form walls exactly: which of them a body fits through, and where their middles are.

use glam::Vec2;

use super::{RADIUS, outline::Outline, polygons::Edge};

/// The clearance that counts as room for a body, in metres. It is a little under the radius, so that rounding does
/// not close a gap that is exactly as wide as a body.
pub(super) const FIT: f32 = 0.975 * RADIUS;

/// A gap that a body fits through.
pub(super) struct Gap {
    pub middle: Vec2,
    /// In metres.
    pub width: f32,
}

/// A point, with the nearest point of a wall and the signed distance to that.
#[derive(Clone, Copy)]
pub(super) struct Sounding {
    point: Vec2,
    foot: Vec2,
    clearance: f32,
}

impl Outline {
    /// The gap between the wall that is nearest to a point of the floor and the wall that faces it across that point.
    pub(super) fn gap_at(&self, point: Vec2) -> Option<Gap> {
        let feet = || self.edges_near(point).map(|edge| edge.nearest(point) - point);
        let shorter = |a: &Vec2, b: &Vec2| a.length_squared().total_cmp(&b.length_squared());
        let near = feet().min_by(shorter)?;
        let away = -near.try_normalize()?;
        let is_facing = |foot: &Vec2| foot.dot(away) > 0.0 && 4.0 * foot.dot(away).powi(2) > foot.length_squared();
        let far = feet().filter(is_facing).min_by(shorter)?;
        let width = near.length() + far.length() - 2.0 * self.grown;
        (near.distance(far) >= 2.0 * (FIT + self.grown)).then(|| Gap { middle: point + near.midpoint(far), width })
    }

    /// Whether a wall, or a gap that is too narrow, lies between two points at which a body fits.
    pub(super) fn is_barred(&self, from: Vec2, to: Vec2) -> bool {
        /// Bounds the work beside a finely divided curve, whose nearest corners stand for the rest.
        const MOST_CORNERS: usize = 8;
        let (step, fit) = (Edge { from, to }, FIT + self.grown);
        let mut corners = Vec::new();
        for edge in self.edges_near(from) {
            if edge.crossing(from, to).is_some() {
                return true;
            }
            let apart = edge.from.distance_squared(step.nearest(edge.from));
            corners.extend((apart < fit * fit).then_some((apart, edge.from)));
        }
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A gap is narrowest at a corner of one of its walls.
        corners.iter().take(MOST_CORNERS).any(|&(_, corner)| {
            let mut across = self.edges_near(from).map(|edge| edge.nearest(corner));
            across.any(|foot| foot.distance_squared(corner) < 4.0 * fit * fit && step.crossing(corner, foot).is_some())
        })
    }

    pub(super) fn sound(&self, point: Vec2) -> Option<Sounding> {
        self.nearest(point).map(|(foot, clearance)| Sounding { point, foot, clearance })
    }

    /// Where the centre line of a passage that a body fits crosses a short segment. There the nearest point of a wall
    /// jumps by at least a body's width. Such points are the lambda-medial axis (Chazal and Lieutier), which runs through
    /// every passage, but not into the corners of rooms or towards slits.
    pub(super) fn centre_line_between(&self, a: Sounding, b: Sounding) -> Option<Vec2> {
        /// In metres.
        const PRECISION: f32 = 2e-3;
        let (length, middle) = (a.point.distance(b.point), a.point.midpoint(b.point));
        if a.foot.distance(b.foot).min(a.clearance + b.clearance) + length < 2.0 * FIT {
            return None;
        }
        if length < PRECISION {
            return Some(middle);
        }
        let middle = self.sound(middle)?;
        self.centre_line_between(a, middle).or_else(|| self.centre_line_between(middle, b))
    }
}
