//! Gives every cell its nearest spot of a place, among those that can be walked to.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use super::{Grid, NONE, regions::Regions};

/// Spots claim cells outward, nearest first as the crow flies, but claims spread only over open
/// ground. So a spot behind a long wall loses to one on this side. Spots count from `first`.
pub(crate) fn claim_cells(grid: &Grid, regions: &Regions, spots: &[Vec2], first: u32) -> Vec<u32> {
    let mut owner = vec![NONE; grid.len()];
    let mut best = owner.clone();
    let mut front = BinaryHeap::new();
    let mut claim = |front: &mut BinaryHeap<_>, cell, spot: u32, at_least: u32| {
        let Some(index) = grid.index(cell).filter(|&index| regions.of_cell[index] != NONE) else { return };
        // Floats that are not negative sort as their bits do.
        let distance = grid.centre(cell).distance_squared(spots[spot as usize]).to_bits().max(at_least);
        if distance < best[index] {
            best[index] = distance;
            front.push(Reverse((distance, index as u32, spot)));
        }
    };
    for (spot, &point) in spots.iter().enumerate() {
        claim(&mut front, grid.cell_at(point), spot as u32, 0);
    }
    while let Some(Reverse((distance, index, spot))) = front.pop() {
        if owner[index as usize] == NONE {
            owner[index as usize] = first + spot;
            for side in Grid::sides(grid.cell_of(index as usize)) {
                claim(&mut front, side, spot, distance);
            }
        }
    }
    owner
}
