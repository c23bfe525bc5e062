//! Obstacles: walls that can be put up and taken down during a run.

use glam::Vec2;

use super::{
    Area, Form, Rect,
    polygons::{Edge, encloses},
};

/// A solid polygon, perhaps in several pieces and with holes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Obstacle {
    pub edges: Vec<Edge>,
    pub bounds: Rect,
}

impl Obstacle {
    pub fn new(edges: Vec<Edge>) -> Self {
        Self { bounds: Rect::around(edges.iter().map(|edge| edge.from)), edges }
    }

    /// The obstacle that fills an area. A circle becomes the polygon round it.
    pub fn of(area: &Area) -> Self {
        const SIDES: u16 = 32;

        let corners = match area.form {
            Form::Polygon(ref edges) => return Self::new(edges.clone()),
            Form::Rect => area.bounds.corners().to_vec(),
            Form::Circle { centre, radius } => {
                let step = std::f32::consts::TAU / f32::from(SIDES);
                (0..SIDES)
                    .map(|n| centre + Vec2::from_angle(step * f32::from(n)) * radius / (step / 2.0).cos())
                    .collect()
            }
        };
        Self::new(Edge::around(&corners))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        encloses(&self.edges, point)
    }

    /// The nearest point of the obstacle's sides, and the distance to it, which is negative inside.
    pub(super) fn nearest(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let feet = self.edges.iter().map(|edge| edge.nearest(point));
        let foot = feet.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))?;
        Some((foot, if self.contains(point) { -foot.distance(point) } else { foot.distance(point) }))
    }

    /// Whether the obstacle takes up any of a square. Touching its side does not count.
    pub(super) fn overlaps(&self, square: Rect) -> bool {
        const TOUCHING: f32 = 1e-3;
        let inner @ Rect { min, max } = square.grown(-TOUCHING);
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
        let enters = |edge: &Edge| {
            inner.distance(edge.from) == 0.0 || corners.windows(2).any(|side| edge.crossing(side[0], side[1]).is_some())
        };
        self.bounds.overlaps(&inner) && (self.contains(inner.middle()) || self.edges.iter().any(enters))
    }
}
