//! Merges rings of points into the edges of one shape.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Vec2};
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
};
use rstar::{
    RTree, RTreeObject,
    primitives::{GeomWithData, Line},
};

use crate::{
    error::{Error, Result},
    text::thousands,
};

/// The most corners in all the rings of one shape.
pub(crate) const MAX_CORNERS: usize = 500_000;

/// The inside of its shape is on the side that `(to - from).perp()` points to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
}

impl Edge {
    /// The sides of a polygon, whose corners may go either way round.
    pub fn around(corners: &[Vec2]) -> Vec<Self> {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_backwards =
            sides.clone().map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum::<f32>() < 0.0;
        let mut edges = Vec::from_iter(sides.map(|(&from, &to)| Self { from, to }));
        if is_backwards {
            edges = edges.into_iter().rev().map(|Self { from, to }| Self { from: to, to: from }).collect();
        }
        edges
    }

    pub fn along(&self) -> Vec2 {
        self.to - self.from
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self { from: self.from + by, to: self.to + by }
    }

    /// The edge's nearest point. An endpoint is exact, so that two edges agree on the distance to their corner.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let along = self.to - self.from;
        match (point - self.from).dot(along) / along.length_squared() {
            ..=0.0 => self.from,
            1.0.. => self.to,
            share => self.from + along * share,
        }
    }

    /// The x at which the edge crosses this y. The test is half-open, so a corner at that y counts once if the outline
    /// passes through it, and twice or not at all if it turns back.
    pub fn x_at(&self, y: f32) -> Option<f32> {
        let along = self.to - self.from;
        ((self.from.y <= y) != (self.to.y <= y)).then(|| self.from.x + along.x * (y - self.from.y) / along.y)
    }

    /// How far along the segment from `start` to `end` this edge crosses it, from 0 to 1.
    pub fn crossing(&self, start: Vec2, end: Vec2) -> Option<f32> {
        let (line, along, offset) = (end - start, self.to - self.from, self.from - start);
        let shares = Vec2::new(offset.perp_dot(along), offset.perp_dot(line)) / line.perp_dot(along);
        (shares.cmpge(Vec2::ZERO) & shares.cmple(Vec2::ONE)).all().then_some(shares.x)
    }
}

/// A closed polyline, of either winding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ring {
    pub points: Vec<DVec2>,
    pub is_hole: bool,
}

impl Ring {
    pub fn rect(min: DVec2, max: DVec2, is_hole: bool) -> Self {
        Self { points: vec![min, min.with_x(max.x), max, min.with_y(max.y)], is_hole }
    }

    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.points.iter().copied().zip(self.points.iter().copied().cycle().skip(1))
    }

    /// The points, wound so that a solid ring has a positive area and a hole a negative one.
    fn wound(&self) -> Vec<[f64; 2]> {
        let mut points: Vec<[f64; 2]> = self.points.iter().map(DVec2::to_array).collect();
        if (self.sides().map(|(from, to)| from.perp_dot(to)).sum::<f64>() < 0.0) != self.is_hole {
            points.reverse();
        }
        points
    }
}

/// The edges of the ground that lies in more rings than holes. `origin` is added to the coordinates in errors.
pub(crate) fn merge(rings: &[Ring], origin: DVec2) -> Result<Vec<Edge>> {
    if rings.iter().map(|ring| ring.points.len()).sum::<usize>() > MAX_CORNERS {
        let message = format!("it has more than the limit of {} corners", thousands(MAX_CORNERS as u64));
        return Err(Error::input(message).help("simplify its outlines"));
    }
    check_crossings(rings, origin)?;
    Ok(edges_of(&Vec::from_iter(rings.iter().map(Ring::wound)).simplify_shape(FillRule::Positive)))
}

fn edges_of(shapes: &[Vec<Vec<[f64; 2]>>]) -> Vec<Edge> {
    // The merge snaps to a fine lattice. Rounding to five decimals restores coordinates as people write them.
    let corner = |point: &[f64; 2]| ((DVec2::from(*point) * 1e5).round() / 1e5).as_vec2();
    let edges = shapes.iter().flatten().flat_map(|ring| {
        let ends = ring.iter().zip(ring.iter().cycle().skip(1));
        ends.map(|(from, to)| Edge { from: corner(from), to: corner(to) })
    });
    edges.filter(|edge| edge.from != edge.to).collect()
}

/// The union, the difference or the like of two shapes.
pub(crate) fn combine(one: &[Edge], other: &[Edge], rule: OverlayRule) -> Vec<Edge> {
    let mut edges = edges_of(&rings_of(one).overlay(&rings_of(other), rule, FillRule::NonZero));
    if rule != OverlayRule::Intersect {
        edges.extend(lost_hairlines(one, other, &edges));
    }
    edges
}

/// Rounding may leave a very thin wall no area, and an overlay then drops it. These are such walls of `one` that `other`
/// does not touch, each as an edge there and an edge back.
fn lost_hairlines(one: &[Edge], other: &[Edge], combined: &[Edge]) -> Vec<Edge> {
    /// In metres: an overlay moves no edge this far.
    const MOVED: f32 = 1e-3;
    let line = |edge: &Edge| Line::new(edge.from.to_array(), edge.to.to_array());
    let kept = RTree::bulk_load(combined.iter().map(line).collect());
    let is_lost = |edge: &&Edge| {
        let middle = edge.from.midpoint(edge.to);
        kept.locate_within_distance(middle.to_array(), MOVED * MOVED).next().is_none()
            && !encloses(other, middle)
            && other.iter().all(|side| side.crossing(edge.from, edge.to).is_none())
            && encloses(combined, middle)
    };
    let mut seen = BTreeSet::new();
    let is_new =
        |edge: &&Edge| seen.insert(BTreeSet::from([edge.from, edge.to].map(|end| end.to_array().map(f32::to_bits))));
    one.iter().filter(is_lost).filter(is_new).flat_map(|&edge| [edge, Edge { from: edge.to, to: edge.from }]).collect()
}

/// Strings a shape's edges together.
fn rings_of(edges: &[Edge]) -> Vec<Vec<[f64; 2]>> {
    // Adding zero turns -0 into 0.
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    let mut onward: BTreeMap<_, Vec<Vec2>> = BTreeMap::new();
    edges.iter().for_each(|edge| onward.entry(key(edge.from)).or_default().push(edge.to));
    let ring = |edge: &Edge| {
        let mut take = |from: &Vec2| onward.get_mut(&key(*from))?.pop();
        Vec::from_iter(std::iter::successors(take(&edge.from), take).map(|point| point.as_dvec2().to_array()))
    };
    edges.iter().map(ring).filter(|ring| !ring.is_empty()).collect()
}

pub(crate) fn encloses(edges: &[Edge], point: Vec2) -> bool {
    edges.iter().filter_map(|edge| edge.x_at(point.y)).filter(|&x| x < point.x).count() % 2 == 1
}

/// Andrew's monotone chain. Points in a line give its two ends.
pub(crate) fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let half = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|[a, b]| (b - a).perp_dot(point - b) <= 1e-9) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// Refuses a ring that crosses itself, since its inside is ambiguous. Also refuses tangled outlines: the time to merge
/// grows with the number of crossings, which could be billions.
fn check_crossings(rings: &[Ring], origin: DVec2) -> Result<()> {
    const MOST_PAIRS: usize = 40 * MAX_CORNERS;
    let sides = rings.iter().enumerate().flat_map(|(number, ring)| {
        ring.sides().map(move |(from, to)| GeomWithData::new(Line::new(from.to_array(), to.to_array()), number))
    });
    let tree = RTree::bulk_load(sides.collect());
    let (mut pairs, mut crossings) = (0, 0);
    for side in &tree {
        for other in tree.locate_in_envelope_intersecting(side.envelope()) {
            let crossing = crossing_of(side.geom(), other.geom());
            if let Some(at) = crossing.filter(|_| side.data == other.data).map(|at| at + origin) {
                return Err(Error::input(format!("an outline crosses itself at {:.2}, {:.2}", at.x, at.y))
                    .help("list each ring's corners in order"));
            }
            (pairs, crossings) = (pairs + 1, crossings + usize::from(crossing.is_some()));
            if pairs > MOST_PAIRS || crossings > MAX_CORNERS {
                return Err(Error::input("its outlines are too tangled to merge").help("merge them before exporting"));
            }
        }
    }
    Ok(())
}

/// Where two segments cross. Touching, or nearly touching, does not count.
fn crossing_of(a: &Line<[f64; 2]>, b: &Line<[f64; 2]>) -> Option<DVec2> {
    const CLEAR: f64 = 1e-6;
    let [a, b] = [a, b].map(|line| [line.from, line.to].map(DVec2::from));
    let heights = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).normalize_or_zero().perp_dot(end - from));
        (first.min(second) < -CLEAR && first.max(second) > CLEAR).then_some(first / (first - second))
    };
    heights(a, b).and_then(|share| heights(b, a).map(|_| b[0].lerp(b[1], share)))
}
