//! Gives every cell the nearest of a place's spots that can be walked to. Where cells are fine, and so very many, it
//! works on regions instead.

mod by_walk;
mod owners;

use std::{collections::BTreeMap, hint::black_box};

use glam::{IVec2, Vec2};
pub(crate) use owners::Owners;

use super::{Grid, NONE, PATCH, front::Front, regions::Regions};

/// The nearest spot of each cell or region. `numbers` has the number of each of `spots`.
pub(crate) fn nearest_spots(grid: &Grid, regions: &Regions, spots: &[Vec2], numbers: &[u32]) -> Vec<u32> {
    let mut owners = owners(grid, regions, spots, PATCH);
    owners.iter_mut().for_each(|owner| *owner = *numbers.get(*owner as usize).unwrap_or(&NONE));
    owners
}

/// `patch_side` is a power of two.
fn owners(grid: &Grid, regions: &Regions, spots: &[Vec2], patch_side: i32) -> Vec<u32> {
    let cell_under = |spot| grid.index(grid.cell_at(spot)).expect("spots are on the ground");
    if grid.stack.is_some() {
        return by_walk::owners(grid, regions, spots);
    }
    if grid.has_fine_cells() {
        let piece = |region: u32| Piece {
            index: region as usize,
            centre: grid.centre(regions.all[region as usize].centre),
            patch: 0,
        };
        let borders = |region: usize| regions.all[region].borders.iter().copied().map(piece);
        let starts = spots.iter().map(|&spot| piece(regions.of_cell[cell_under(spot)]));
        return Ground::new(vec![Claim::OPEN; regions.all.len()], spots, 0).share_out(starts, borders);
    }
    let claims = regions.of_cell.iter().map(|&region| if region == NONE { Claim::CLOSED } else { Claim::OPEN });
    let (shift, across) = (patch_side.ilog2(), grid.cells.x / patch_side + 1);
    let piece = |cell: IVec2, index| Piece {
        index,
        centre: grid.centre(cell),
        patch: ((cell.y >> shift) * across + (cell.x >> shift)) as usize,
    };
    let sides = |index| {
        let cell = grid.cell_of(index);
        Grid::sides(cell).into_iter().filter_map(move |side| Some(piece(side, grid.index(side)?)))
    };
    let starts = spots.iter().map(|&spot| piece(grid.cell_at(spot), cell_under(spot)));
    Ground::new(claims.collect(), spots, grid.cells.x as usize).share_out(starts, sides)
}

/// A cell or a region.
#[derive(Clone, Copy)]
struct Piece {
    index: usize,
    centre: Vec2,
    patch: usize,
}

/// The best claim so far to a piece of ground.
#[derive(Clone, Copy)]
struct Claim {
    /// The bits of the squared distance. Floats that are not negative sort as their bits do.
    distance: u32,
    /// The piece that passed the claim on. `NONE` for the piece that a spot lies in.
    from: u32,
}

impl Claim {
    const OPEN: Self = Self { distance: u32::MAX, from: NONE };
    /// No claim beats it.
    const CLOSED: Self = Self { distance: 0, from: NONE };
}

struct Ground<'a> {
    spots: &'a [Vec2],
    /// For each piece, its claim and the spot that made it.
    claims: Vec<Claim>,
    owners: Vec<u32>,
    /// The step between rows of cells, for prefetching. It is 0 for regions.
    row: usize,
}

impl<'a> Ground<'a> {
    fn new(claims: Vec<Claim>, spots: &'a [Vec2], row: usize) -> Self {
        Self { spots, owners: vec![NONE; claims.len()], claims, row }
    }

    /// Spots claim pieces outward from their own, nearest first as the crow flies, but claims spread only to pieces
    /// that touch. So a spot behind a long wall loses to one on this side.
    ///
    /// Claims that cross into another patch wait until that patch is worked on. There they may win ground that was
    /// given out already, and the loser then also gives up all that it reached over that ground. So the patches decide
    /// only which of two equally near spots wins.
    fn share_out<I: IntoIterator<Item = Piece>>(
        mut self,
        starts: impl Iterator<Item = Piece> + Clone,
        touching: impl Fn(usize) -> I,
    ) -> Vec<u32> {
        let mut waiting = Waiting::default();
        // The squared distance doubles in 512 turns. Below 1/16 square metre, all is one turn.
        let mut front = Front::<2048, _>::new(|bits: u32| bits.saturating_sub(0.0625f32.to_bits()) >> 14);
        while let Some((patch, pieces)) = waiting.take_nearest().or_else(|| self.seed(starts.clone(), &mut waiting)) {
            pieces.into_iter().for_each(|(distance, index)| front.push(distance, index));
            while let Some((distance, index)) = front.pop(|index| self.distance_to(index)) {
                let mut enqueue = |piece: Piece, claims: &[Claim]| match piece.patch == patch {
                    true => front.push(claims[piece.index].distance, piece.index),
                    false => waiting.add(piece, claims),
                };
                let (spot, offer) = (self.owners[index], Claim { distance, from: index as u32 });
                for next in touching(index) {
                    if self.try_claim(next, spot, offer) {
                        enqueue(next, &self.claims);
                    } else if self.claims[next.index].from == offer.from && self.owners[next.index] != spot {
                        // `next` got its claim from this piece, which has since changed its owner.
                        self.give_up(next.index, &touching).into_iter().for_each(|edge| enqueue(edge, &self.claims));
                    }
                }
            }
        }
        self.owners
    }

    /// Each spot claims the piece that it lies in. Gives the first patch to work on, if any spot won.
    ///
    /// This is done again at the end, since a spot may have lost its piece to a claim that was later given up.
    fn seed(
        &mut self,
        starts: impl Iterator<Item = Piece>,
        waiting: &mut Waiting,
    ) -> Option<(usize, Vec<(u32, usize)>)> {
        for (spot, start) in (0..).zip(starts) {
            if self.try_claim(start, spot, Claim { distance: 0, from: NONE }) {
                waiting.add(start, &self.claims);
            }
        }
        waiting.take_nearest()
    }

    /// Returns whether the spot won the piece. The new claim's distance is at least that of `offer`, a neighbour's.
    fn try_claim(&mut self, piece: Piece, spot: u32, offer: Claim) -> bool {
        let distance = piece.centre.distance_squared(self.spots[spot as usize]).to_bits().max(offer.distance);
        let is_nearer = distance < self.claims[piece.index].distance;
        if is_nearer {
            (self.claims[piece.index], self.owners[piece.index]) = (Claim { distance, ..offer }, spot);
        }
        is_nearer
    }

    /// Reopens a piece, and every piece that its claim was passed on to. Returns the claimed pieces around them.
    #[cold]
    fn give_up<I: IntoIterator<Item = Piece>>(&mut self, first: usize, touching: impl Fn(usize) -> I) -> Vec<Piece> {
        let (mut lost, mut around) = (vec![first], Vec::new());
        while let Some(index) = lost.pop() {
            (self.claims[index], self.owners[index]) = (Claim::OPEN, NONE);
            for next in touching(index) {
                if self.claims[next.index].from == index as u32 {
                    lost.push(next.index);
                } else if self.owners[next.index] != NONE {
                    around.push(next);
                }
            }
        }
        around.retain(|piece| self.owners[piece.index] != NONE);
        around
    }

    /// The distance of a piece's claim. It also prefetches the rows above and below: the front asks about a whole
    /// turn's pieces in one go, so here the cache misses overlap, where later they would come one by one.
    fn distance_to(&self, piece: usize) -> u32 {
        let fetch = |piece: usize| self.claims.get(piece).map_or(0, |claim| claim.distance);
        black_box(fetch(piece.wrapping_sub(self.row)) ^ fetch(piece + self.row) ^ self.owners[piece]);
        self.claims[piece].distance
    }
}

/// For each patch, the distance and index of each piece that has yet to pass its claim on.
#[derive(Default)]
struct Waiting(BTreeMap<usize, Vec<(u32, usize)>>);

impl Waiting {
    /// Keeps the least distance at index 0, for `take_nearest`.
    fn add(&mut self, piece: Piece, claims: &[Claim]) {
        let pieces = self.0.entry(piece.patch).or_default();
        pieces.push((claims[piece.index].distance, piece.index));
        let last = pieces.len() - 1;
        if pieces[last] < pieces[0] {
            pieces.swap(0, last);
        }
    }

    fn take_nearest(&mut self) -> Option<(usize, Vec<(u32, usize)>)> {
        let (&patch, _) = self.0.iter().min_by_key(|(_, pieces)| pieces[0])?;
        self.0.remove_entry(&patch)
    }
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
        // Spots at the centres of cells often tie. Then the earlier claim stands.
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
        assert_eq!(nearest_spots(&grid, &regions, &spots, &Vec::from_iter(5..205)), owners);
    }

    #[test]
    fn patches_change_no_owner() {
        let mut rng = fastrand::Rng::with_seed(1);
        let rubble = Grid::new(IVec2::splat(256), 1.0, (0..256 * 256).map(|_| rng.f32() < 0.35).collect());
        for grid in [town::generate(256, town::CELL, rng.fork()), rubble] {
            let regions = Regions::new(&grid);
            for count in [1, 7, 40, 300] {
                let points = std::iter::repeat_with(|| Vec2::new(rng.f32(), rng.f32()) * grid.size);
                let on_ground = points.filter(|&point| regions.island_at(&grid, point).is_some());
                let spots = Vec::from_iter(on_ground.take(count));
                let whole = owners(&grid, &regions, &spots, 256);
                for side in [16, 64] {
                    assert!(owners(&grid, &regions, &spots, side) == whole, "{count} spots, patches of {side}");
                }
            }
        }
    }

    #[test]
    fn a_spot_in_the_next_patch_holds_the_gap_in_a_wall() {
        let is_wall = |cell: IVec2| cell.y == 10 && cell.x != 60;
        let grid =
            Grid::new(IVec2::new(80, 20), 1.0, Grid::span(IVec2::ZERO, IVec2::new(79, 19)).map(is_wall).collect());
        let spots = [Vec2::new(20.5, 9.5), Vec2::new(70.2, 11.2)];
        let owners = owners(&grid, &Regions::new(&grid), &spots, 64);
        assert_eq!([9, 11].map(|y| owners[grid.index(IVec2::new(20, y)).unwrap()]), [0, 1]);
    }

    #[test]
    fn a_spot_gets_its_own_cell_back_when_the_winner_gives_it_up() {
        let grid = Grid::new(IVec2::new(80, 1), 1.0, vec![false; 80]);
        let spots = [(62.05, 0.05), (63.05, 0.75), (64.005, 0.5), (0.5, 0.5)].map(Vec2::from);
        let [whole, patched] = [128, 64].map(|side| owners(&grid, &Regions::new(&grid), &spots, side));
        assert_eq!(whole[40], 0);
        assert_eq!(patched, whole);
    }
}
