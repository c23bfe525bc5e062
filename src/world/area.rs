//! The shapes of places: rectangles, circles and polygons. `shaders/spatial/areas.wgsl` is the GPU's counterpart.

use glam::Vec2;

use super::{
    polygons::{Edge, encloses},
    stack::Storey,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let none = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.into_iter().fold(none, |rect, point| Self { min: rect.min.min(point), max: rect.max.max(point) })
    }

    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        point.distance(self.nearest(point))
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    pub fn middle(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmplt(other.max) & self.max.cmpgt(other.min)).all()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Rect,
    Circle {
        centre: Vec2,
        radius: f32,
    },
    /// Perhaps in several pieces, and with holes.
    Polygon(Vec<Edge>),
}

#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub bounds: Rect,
    pub form: Form,
    /// In a world with heights, the ground that it lies on. The shape is then in the plan, and not in the atlas.
    pub storey: Option<Storey>,
}

impl Area {
    pub fn rect(bounds: Rect) -> Self {
        Self { bounds, form: Form::Rect, storey: None }
    }

    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self {
            form: Form::Circle { centre, radius },
            ..Self::rect(Rect { min: centre - radius, max: centre + radius })
        }
    }

    pub fn polygon(edges: Vec<Edge>) -> Self {
        let bounds = Rect::around(edges.iter().map(|edge| edge.from));
        let is_rect = edges.len() == 4 && edges.iter().all(|edge| edge.from.cmpeq(edge.to).any());
        Self { bounds, form: if is_rect { Form::Rect } else { Form::Polygon(edges) }, storey: None }
    }

    pub fn moved(&self, by: Vec2) -> Self {
        let form = match &self.form {
            Form::Rect => Form::Rect,
            Form::Circle { centre, radius } => Form::Circle { centre: centre + by, radius: *radius },
            Form::Polygon(edges) => Form::Polygon(edges.iter().map(|edge| edge.moved(by)).collect()),
        };
        Self {
            bounds: Rect { min: self.bounds.min + by, max: self.bounds.max + by },
            form,
            storey: self.storey.clone(),
        }
    }

    /// The area's nearest point to `point`, which is `point` itself if that is inside.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        match &self.form {
            Form::Rect => self.bounds.nearest(point),
            Form::Circle { centre, radius } if point.distance(*centre) > *radius => {
                centre + (point - centre).normalize() * radius
            }
            Form::Polygon(edges) if !encloses(edges, point) => {
                let on_edges = edges.iter().map(|edge| edge.nearest(point));
                on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
            }
            _ => point,
        }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.nearest(point) == point
    }

    /// A point of the area to put a label on.
    pub fn anchor(&self) -> Vec2 {
        self.nearest(self.bounds.middle())
    }
}
