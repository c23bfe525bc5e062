//! Finds which rings lie within which.

use std::cell::OnceCell;

use glam::DVec2;
use rstar::{
    AABB, RTree, RTreeObject,
    primitives::{GeomWithData, Line, Rectangle},
};

use crate::{
    error::{Error, Result},
    world::maps::vector::{Path, sides, signed_area},
};

pub(super) struct Nested {
    pub ring: Path,
    pub area: f64,
    /// The smallest ring that it lies within, which comes before it.
    pub parent: Option<usize>,
}

type Sides = RTree<Line<[f64; 2]>>;

/// From the largest to the smallest. A ring that is given twice counts once.
pub(super) fn nest(rings: Vec<Path>) -> Result<Vec<Nested>> {
    /// In metres.
    const SLACK: f64 = 1e-4;
    const MOST_PAIRS: usize = 10_000_000;
    let nested = |ring: Path| Nested { area: signed_area(&ring).abs(), ring, parent: None };
    let mut all = Vec::from_iter(rings.into_iter().map(nested));
    all.sort_by(|a, b| b.area.total_cmp(&a.area));
    let box_of = |(n, it): (usize, &Nested)| {
        let corners = Vec::from_iter(it.ring.iter().map(DVec2::to_array));
        GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&corners)), n)
    };
    let boxes = Vec::from_iter(all.iter().enumerate().map(box_of));
    let tree = RTree::bulk_load(boxes.clone());
    let indexed: Vec<OnceCell<Sides>> = vec![OnceCell::new(); all.len()];
    let holds = |outer: usize, point: DVec2| {
        let lines = || sides(&all[outer].ring).map(|[from, to]| Line::new(from.to_array(), to.to_array())).collect();
        is_within(indexed[outer].get_or_init(|| RTree::bulk_load(lines())), point, SLACK)
    };
    // For each ring: its number among those that are kept, and its parent's.
    let (mut numbers, mut kept, mut pairs) = (Vec::<(usize, Option<usize>, bool)>::new(), 0, 0);
    for (n, it) in all.iter().enumerate() {
        let mut larger = Vec::from_iter(tree.locate_in_envelope_intersecting(boxes[n].envelope()).map(|it| it.data));
        pairs += larger.len();
        if pairs > MOST_PAIRS {
            return Err(
                Error::input("its outlines lie within each other too often").help("leave out hatching and contours")
            );
        }
        larger.retain(|&other| other < n);
        larger.sort_unstable_by(|a, b| b.cmp(a));
        let probes = || sides(&it.ring).flat_map(|[from, to]| [from, from.midpoint(to)]);
        let parent = larger.into_iter().find(|&other| probes().all(|point| holds(other, point)));
        let twin = parent.filter(|&other| all[other].area - it.area < SLACK * it.area);
        numbers.push(match twin {
            Some(twin) => (numbers[twin].0, None, false),
            None => (kept, parent.map(|parent| numbers[parent].0), true),
        });
        kept += usize::from(twin.is_none());
    }
    let with_parent =
        |(it, (_, parent, is_kept)): (Nested, (usize, _, bool))| is_kept.then_some(Nested { parent, ..it });
    Ok(all.into_iter().zip(numbers).filter_map(with_parent).collect())
}

/// Whether a point is inside a ring, or within `slack` of it.
fn is_within(sides: &Sides, point: DVec2, slack: f64) -> bool {
    let ray = AABB::from_corners(point.to_array(), [f64::MAX, point.y]);
    let is_crossed = |side: &&Line<[f64; 2]>| {
        let [from, to] = [side.from, side.to].map(DVec2::from);
        (from.y <= point.y) != (to.y <= point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    sides.locate_in_envelope_intersecting(ray).filter(is_crossed).count() % 2 == 1
        || sides.locate_within_distance(point.to_array(), slack * slack).next().is_some()
}
