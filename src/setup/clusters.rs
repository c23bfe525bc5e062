//! Divides the spawn points of an entrance into clusters, on each of which a party can stand side by side.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use crate::world::Grid;

/// Clusters of `size` points that are near each other. No point is in two, and some may be in none. There is no cluster
/// only if there are too few points. `pitch` is the least distance between two points.
pub(super) fn of_points(mut points: Vec<Vec2>, size: usize, pitch: f32) -> Vec<Vec<Vec2>> {
    // Working along the rows leaves fewer gaps than a random order would.
    points.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    // The first reach is enough for a party in single file.
    let mut reach = pitch * size as f32;
    loop {
        let clusters = within_reach(&points, size, reach);
        if !clusters.is_empty() || points.len() < size {
            return clusters;
        }
        reach *= 2.0;
    }
}

/// Gives each point that is still free its nearest free points, if enough of them are within reach.
fn within_reach(points: &[Vec2], size: usize, reach: f32) -> Vec<Vec<Vec2>> {
    let square_of = |point: Vec2| (point / reach).floor().as_ivec2();
    let mut squares: HashMap<IVec2, Vec<usize>> = HashMap::new();
    points.iter().enumerate().for_each(|(n, &point)| squares.entry(square_of(point)).or_default().push(n));
    let (mut is_free, mut clusters) = (vec![true; points.len()], Vec::new());
    for (first, &point) in points.iter().enumerate() {
        if !is_free[first] {
            continue;
        }
        let around = Grid::span(square_of(point) - 1, square_of(point) + 1).filter_map(|at| squares.get(&at));
        let away = |n: usize| points[n].distance(point);
        let mut near = Vec::from_iter(around.flatten().copied().filter(|&n| is_free[n] && away(n) <= reach));
        if near.len() >= size {
            near.sort_by(|&a, &b| away(a).total_cmp(&away(b)));
            near[..size].iter().for_each(|&n| is_free[n] = false);
            clusters.push(near[..size].iter().map(|&n| points[n]).collect());
        }
    }
    clusters
}
