//! Gives every cell its nearest spot of a place, among those that can be walked to. Where cells are fine, and so
//! very many, it is every region.

use std::hint::black_box;

use glam::Vec2;

use super::{Grid, NONE, front::Front, regions::Regions};

/// Spots count from `first`.
pub(crate) fn nearest_spots(grid: &Grid, regions: &Regions, spots: &[Vec2], first: u32) -> Vec<u32> {
    let cell_under = |spot| grid.index(grid.cell_at(spot)).expect("spots are on the ground");
    let claims = if grid.has_fine_cells() {
        let centre = |region: usize| grid.centre(regions.all[region].centre);
        let borders = |region: usize| {
            regions.all[region].borders.iter().map(move |&other| (other as usize, centre(other as usize)))
        };
        let region_under = |spot| regions.of_cell[cell_under(spot)] as usize;
        let starts = spots.iter().map(|&spot| (region_under(spot), centre(region_under(spot))));
        spread(vec![Claim::OPEN; regions.all.len()], spots, starts, borders, 0)
    } else {
        let claims = regions.of_cell.iter().map(|&region| if region == NONE { Claim::CLOSED } else { Claim::OPEN });
        // Past the map's edge, a cell stands in for its own neighbour.
        let sides = |index| {
            let cell = grid.cell_of(index);
            Grid::sides(cell).map(|side| (grid.index(side).unwrap_or(index), grid.centre(side)))
        };
        let starts = spots.iter().map(|&spot| (cell_under(spot), grid.centre(grid.cell_at(spot))));
        spread(claims.collect(), spots, starts, sides, grid.cells.x as usize)
    };
    claims.iter().map(|claim| if claim.spot == NONE { NONE } else { first + claim.spot }).collect()
}

/// The best claim so far to a piece of ground.
#[derive(Clone, Copy)]
struct Claim {
    /// The bits of the squared distance. Floats that are not negative sort as their bits do.
    distance: u32,
    spot: u32,
}

impl Claim {
    const OPEN: Self = Self { distance: u32::MAX, spot: NONE };
    /// No claim beats it.
    const CLOSED: Self = Self { distance: 0, spot: NONE };
}

/// Spots claim pieces of ground outward from their own, nearest first as the crow flies, but claims spread only
/// to pieces that touch. So a spot behind a long wall loses to one on this side.
///
/// `starts` and `touching` give each piece with its centre. Pieces that touch often lie `row` apart.
fn spread<I: IntoIterator<Item = (usize, Vec2)>>(
    mut claims: Vec<Claim>,
    spots: &[Vec2],
    starts: impl Iterator<Item = (usize, Vec2)>,
    touching: impl Fn(usize) -> I,
    row: usize,
) -> Vec<Claim> {
    // The squared distance doubles in 512 turns. Below 1/16 square metre, all is one turn.
    let mut front = Front::<2048, _>::new(|bits: u32| bits.saturating_sub(0.0625f32.to_bits()) >> 14);
    let offer = |claims: &mut [Claim], front: &mut Front<_, _>, (piece, centre): (usize, Vec2), by: Claim| {
        let distance = centre.distance_squared(spots[by.spot as usize]).to_bits().max(by.distance);
        if distance < claims[piece].distance {
            claims[piece] = Claim { distance, ..by };
            front.push(distance, piece);
        }
    };
    (0..).zip(starts).for_each(|(spot, start)| offer(&mut claims, &mut front, start, Claim { distance: 0, spot }));
    while let Some((_, piece)) = front.pop(|piece| distance_to(&claims, piece, row)) {
        let claim = claims[piece];
        touching(piece).into_iter().for_each(|next| offer(&mut claims, &mut front, next, claim));
    }
    claims
}

/// Also fetches the rows above and below into the cache. The front asks about a whole turn's pieces in one go, so
/// here the misses overlap, where later they would come one by one.
fn distance_to(claims: &[Claim], piece: usize, row: usize) -> u32 {
    let fetch = |piece: usize| claims.get(piece).map_or(0, |claim| claim.distance);
    black_box(fetch(piece.wrapping_sub(row)) ^ fetch(piece + row));
    claims[piece].distance
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use super::*;
    use crate::world::town;

    #[test]
    fn owners_match_those_of_a_plain_heap() {
        let mut rng = fastrand::Rng::with_seed(1);
        let grid = town::generate(120, town::CELL, rng.fork());
        let regions = Regions::new(&grid);
        let is_ground = |&cell: &glam::IVec2| regions.at(&grid, cell).is_some();
        let cells = Vec::from_iter((0..200).map(|_| grid.cell_of(rng.usize(..grid.len()))).filter(is_ground));
        // In the middles of cells, they often tie. Then the earlier claim stands.
        let spots = Vec::from_iter(cells.iter().map(|&cell| grid.centre(cell)));
        let (mut owners, mut heap, mut claims) = (vec![NONE; grid.len()], BinaryHeap::new(), 0..);
        let mut claim = |cell, spot: usize, at_least: u32| {
            let distance = grid.centre(cell).distance_squared(spots[spot]).to_bits().max(at_least);
            Reverse((distance, grid.index(cell).unwrap(), claims.next(), spot))
        };
        heap.extend(cells.iter().enumerate().map(|(spot, &cell)| claim(cell, spot, 0)));
        while let Some(Reverse((distance, index, _, spot))) = heap.pop() {
            if owners[index] == NONE {
                owners[index] = 5 + spot as u32;
                let sides = Grid::sides(grid.cell_of(index)).into_iter().filter(is_ground);
                heap.extend(sides.map(|side| claim(side, spot, distance)));
            }
        }
        assert_eq!(nearest_spots(&grid, &regions, &spots, 5), owners);
    }
}
