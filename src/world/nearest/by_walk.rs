//! The nearest spots in a stack. The spot that is nearest as the crow flies may be on the floor above, so here nearness
//! is the length of the way from region to region.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use crate::world::{Grid, NONE, regions::Regions};

/// For each region, its nearest spot's position in `spots`.
pub(super) fn owners(grid: &Grid, regions: &Regions, spots: &[Vec2]) -> Vec<u32> {
    let centre = |region: u32| grid.centre(regions.all[region as usize].centre);
    // For each region, those that lead to it, each with the length of that way.
    let mut ways_to = Vec::from_iter((0..).zip(&regions.all).map(|(to, region)| {
        let owned = region.borders.iter().filter(|&&from| !regions.all[from as usize].is_ghost);
        Vec::from_iter(owned.map(|&from| (from, centre(from).distance(centre(to)))))
    }));
    for crossing in &regions.crossings {
        ways_to[crossing.to as usize].push((crossing.from, crossing.length * grid.cell));
    }
    // Floats that are not negative sort as their bits do.
    let claim = |length: f32, region: u32, spot: u32| Reverse((length.to_bits(), region, spot));
    let own = |(spot, &point): (u32, &Vec2)| {
        regions.at(grid, grid.cell_at(point)).map(|region| claim(point.distance(centre(region)), region, spot))
    };
    let (mut claims, mut owners) = (BinaryHeap::from_iter((0..).zip(spots).filter_map(own)), vec![NONE; ways_to.len()]);
    while let Some(Reverse((bits, region, spot))) = claims.pop() {
        if owners[region as usize] == NONE {
            owners[region as usize] = spot;
            let open = ways_to[region as usize].iter().filter(|way| owners[way.0 as usize] == NONE);
            claims.extend(open.map(|&(from, length)| claim(f32::from_bits(bits) + length, from, spot)));
        }
    }
    owners
}
