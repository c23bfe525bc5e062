//! Gives every cell its nearest spot of a place, among those that can be walked to. Where cells are fine, and so
//! very many, it is every region.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use super::{Grid, NONE, regions::Regions};

/// Spots count from `first`.
pub(crate) fn nearest_spots(grid: &Grid, regions: &Regions, spots: &[Vec2], first: u32) -> Vec<u32> {
    let on_ground = |cell| grid.index(cell).filter(|&index| regions.of_cell[index] != NONE);
    let starts = spots.iter().map(|&spot| (spot, on_ground(grid.cell_at(spot)).expect("spots are on the ground")));
    if grid.has_fine_cells() {
        let starts = starts.map(|(spot, index)| (spot, regions.of_cell[index] as usize));
        let borders = |region: usize| regions.all[region].borders.iter().map(|&other| other as usize);
        return claim(regions.all.len(), starts, first, |region| grid.centre(regions.all[region].centre), borders);
    }
    let sides = |index| Grid::sides(grid.cell_of(index)).into_iter().filter_map(on_ground);
    claim(grid.len(), starts, first, |index| grid.centre(grid.cell_of(index)), sides)
}

/// Spots claim pieces of ground outward from their own, nearest first as the crow flies, but claims spread only
/// to pieces that touch. So a spot behind a long wall loses to one on this side.
fn claim<I: Iterator<Item = usize>>(
    pieces: usize,
    spots: impl Iterator<Item = (Vec2, usize)>,
    first: u32,
    centre: impl Fn(usize) -> Vec2,
    touching: impl Fn(usize) -> I,
) -> Vec<u32> {
    let (positions, starts): (Vec<Vec2>, Vec<usize>) = spots.unzip();
    let mut owner = vec![NONE; pieces];
    let mut best = owner.clone();
    let mut front = BinaryHeap::new();
    let mut offer = |front: &mut BinaryHeap<_>, piece: usize, spot: u32, at_least: u32| {
        // Floats that are not negative sort as their bits do.
        let distance = centre(piece).distance_squared(positions[spot as usize]).to_bits().max(at_least);
        if distance < best[piece] {
            best[piece] = distance;
            front.push(Reverse((distance, piece as u32, spot)));
        }
    };
    (0..).zip(starts).for_each(|(spot, piece)| offer(&mut front, piece, spot, 0));
    while let Some(Reverse((distance, piece, spot))) = front.pop() {
        if owner[piece as usize] == NONE {
            owner[piece as usize] = first + spot;
            touching(piece as usize).for_each(|next| offer(&mut front, next, spot, distance));
        }
    }
    owner
}
