//! The outline of a raster, by marching squares. It cuts corners, so that a slanting wall is not a flight of steps.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::world::{Patch, polygons::Edge};

/// The edges round the squares of this side that are ground. All of those lie in `patch`.
pub(super) fn contour(patch: Patch, side: f32, is_ground: impl Fn(IVec2) -> bool) -> Vec<Edge> {
    const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
    // From each point to the next, in half squares.
    let mut next = BTreeMap::new();
    for at in (Patch { first: patch.first - 1, ..patch }).iter() {
        let ground = CORNERS.map(|corner| is_ground(at + corner));
        let between = |n: usize| 2 * at + 1 + CORNERS[n % 4] + CORNERS[(n + 1) % 4];
        // Each run of ground corners is cut off by itself, so two that touch only diagonally stay apart.
        for last in (0..4).filter(|&n| ground[n] && !ground[(n + 1) % 4]) {
            let before = (last + 1..last + 4).rev().find(|n| !ground[n % 4]).expect("a corner is not ground");
            next.insert(between(last).to_array(), between(before));
        }
    }
    let mut edges = Vec::new();
    while let Some((start, mut at)) = next.pop_first() {
        let (mut from, mut way) = (IVec2::from(start), at - IVec2::from(start));
        loop {
            let onward = next.remove(&at.to_array());
            if onward.is_none_or(|onward| onward - at != way) {
                edges.push(Edge { from: from.as_vec2() * side / 2.0, to: at.as_vec2() * side / 2.0 });
                from = at;
            }
            let Some(onward) = onward else { break };
            (way, at) = (onward - at, onward);
        }
    }
    edges
}
