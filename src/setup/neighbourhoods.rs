//! Finds which neighbourhood a point lies in: that of the nearest centre (a Voronoi lookup).

use glam::{IVec2, Vec2};
use rstar::{RTree, primitives::GeomWithData};

use crate::world::Grid;

/// Points on the map, each with an index.
pub(super) type Tree = RTree<GeomWithData<[f32; 2], u32>>;

/// A uniform grid that gives the same answers as the R-tree, in a time that does not grow with the number of centres.
pub(super) struct Neighbourhoods<'a> {
    centres: &'a Tree,
    /// The side of a grid square, in metres.
    side: f32,
    squares: IVec2,
    /// For each square, the centres that may be the nearest to some point of it.
    candidates: Vec<Vec<(Vec2, u32)>>,
}

impl<'a> Neighbourhoods<'a> {
    /// Covers the points from the origin to `size`.
    pub fn new(centres: &'a Tree, size: Vec2) -> Self {
        const SQUARES_PER_CENTRE: usize = 16;
        /// A square's diagonal in units of its side, with a margin for rounding.
        const SPAN: f32 = 1.5;
        let side = (size.element_product() / (SQUARES_PER_CENTRE * centres.size().clamp(1, 4096)) as f32).sqrt();
        let squares = (size / side).as_ivec2() + 1;
        let candidates = |square: IVec2| {
            let middle = (square.as_vec2() + 0.5) * side;
            let by_distance = centres.nearest_neighbor_iter(middle.to_array());
            let mut by_distance = by_distance.map(|centre| (Vec2::from(*centre.geom()), centre.data)).peekable();
            let reach = by_distance.peek().map_or(0.0, |nearest| nearest.0.distance(middle) + SPAN * side);
            by_distance.take_while(|centre| centre.0.distance(middle) <= reach).collect()
        };
        Self { centres, side, squares, candidates: Grid::span(IVec2::ZERO, squares - 1).map(candidates).collect() }
    }

    /// The index of the nearest centre.
    pub fn at(&self, point: Vec2) -> Option<u32> {
        let square = (point / self.side).as_ivec2().min(self.squares - 1);
        let candidates = &self.candidates[(square.y * self.squares.x + square.x) as usize];
        let least = candidates.iter().map(|centre| centre.0.distance_squared(point)).fold(f32::INFINITY, f32::min);
        let mut nearest = candidates.iter().filter(|centre| centre.0.distance_squared(point) == least);
        match (nearest.next(), nearest.next()) {
            (Some(only), None) => Some(only.1),
            // The tree breaks ties.
            _ => self.centres.nearest_neighbor(point.to_array()).map(|centre| centre.data),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_squares_agree_with_the_tree() {
        let (mut rng, size) = (fastrand::Rng::with_seed(1), Vec2::new(300.0, 70.0));
        // Rounding to whole metres produces ties.
        let mut point = || (Vec2::new(rng.f32(), rng.f32()) * size).round();
        for count in [0, 1, 50] {
            let centres = Tree::bulk_load((0..count).map(|n| GeomWithData::new(point().to_array(), n)).collect());
            let neighbourhoods = Neighbourhoods::new(&centres, size);
            for point in (0..5000).map(|_| point()) {
                assert_eq!(neighbourhoods.at(point), centres.nearest_neighbor(point.to_array()).map(|near| near.data));
            }
        }
    }
}
