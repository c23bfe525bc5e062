//! Finds the nearest point at which a body can stand, for the spot of a door or a shop.

use glam::DVec2;
use rstar::{RTree, primitives::Line};

use super::{region::Region, sides};

/// In metres: how far a spot is from the nearest wall.
pub const CLEARANCE: f64 = 0.4;

/// The edges of a region, which has its inside on their left.
pub struct Standing(RTree<Line<[f64; 2]>>);

impl Standing {
    pub fn new(region: &Region) -> Self {
        let lines = region.rings().flat_map(|ring| Vec::from_iter(sides(&ring.points)));
        Self(RTree::bulk_load(lines.map(|[from, to]| Line::new(from.to_array(), to.to_array())).collect()))
    }

    /// The region's nearest point, which is `point` itself if that is inside.
    pub fn nearest(&self, point: DVec2) -> Option<DVec2> {
        let mut edges = self.0.nearest_neighbor_iter_with_distance_2(point.to_array());
        let (first, least) = edges.next()?;
        // Of two edges that share the nearest corner, the one that faces the point says which side it is on.
        let tied = edges.take(3).take_while(|edge| edge.1 <= least + 1e-9).map(|edge| edge.0);
        let height = |edge: &Line<[f64; 2]>| {
            let [from, to] = [edge.from, edge.to].map(DVec2::from);
            (to - from).normalize_or_zero().perp_dot(point - from)
        };
        let height = tied.chain([first]).map(height).max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        Some(if height > 0.0 { point } else { first.nearest_point(&point.to_array()).into() })
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        self.nearest(point).map_or(f64::INFINITY, |nearest| nearest.distance(point))
    }
}
