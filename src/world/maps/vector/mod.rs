//! What the readers of DXF, GeoJSON and OpenStreetMap share: polygons and lines in metres, and the floor that they make.

pub(super) mod degrees;
pub(super) mod features;
pub(super) mod indoors;
pub(super) mod joining;
pub(super) mod region;
mod standing;
pub(super) mod streets;

use std::collections::BTreeMap;

use glam::DVec2;

use crate::{error::shorten, text::thousands};

/// The corners of a line, or of a ring without its first corner repeated.
pub(super) type Path = Vec<DVec2>;

/// In metres: how thick a wall is that is drawn as a line.
pub(super) const LINE_WALL: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// None if there are no points.
    pub fn around<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> Option<Self> {
        let each = points.into_iter().map(|&point| Self { min: point, max: point });
        each.reduce(|all, one| Self { min: all.min.min(one.min), max: all.max.max(one.max) })
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn holds(self, point: DVec2) -> bool {
        (self.min.cmple(point) & self.max.cmpge(point)).all()
    }

    /// Whether these bounds meet those of the points.
    pub fn meets(self, points: &[DVec2]) -> bool {
        Self::around(points).is_some_and(|other| (self.min.cmple(other.max) & self.max.cmpge(other.min)).all())
    }

    pub fn corners(self) -> Path {
        vec![self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }
}

/// The sides of a ring.
pub(super) fn sides(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Positive if the ring turns from x towards y.
pub(super) fn signed_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|[from, to]| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>() / 2.0
}

pub(super) fn perimeter(ring: &[DVec2]) -> f64 {
    sides(ring).map(|[from, to]| from.distance(to)).sum()
}

/// A ring as a line that ends where it starts.
pub(super) fn round_trip(ring: &[DVec2]) -> Path {
    ring.iter().chain(ring.first()).copied().collect()
}

/// Names for a message, of which only the first `most` are given.
pub(super) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, most: usize) -> String {
    let names = Vec::from_iter(names);
    let shown = Vec::from_iter(names.iter().take(most).map(|name| format!("`{}`", shorten(name.as_ref())))).join(", ");
    if names.len() > most { format!("{shown} and {} more", thousands((names.len() - most) as u64)) } else { shown }
}

/// Counts what a reader leaves out, by kind, for one note.
#[derive(Default)]
pub(super) struct LeftOut(BTreeMap<String, u64>);

impl LeftOut {
    pub fn add(&mut self, kind: impl Into<String>) {
        *self.0.entry(kind.into()).or_default() += 1;
    }

    pub fn note(&self) -> Option<String> {
        const MOST: usize = 12;
        let kinds = self.0.iter().map(|(kind, &count)| format!("{} ({})", shorten(kind), thousands(count)));
        let more = if self.0.len() > MOST { ", and more" } else { "" };
        (!self.0.is_empty())
            .then(|| format!("left out of the map: {}{more}", Vec::from_iter(kinds.take(MOST)).join(", ")))
    }
}
