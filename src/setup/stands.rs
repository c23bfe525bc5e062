//! The spots as the bodies of one profile have them: where such a body stands to use each.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use rstar::{RTree, primitives::GeomWithData};

use super::{Land, Placement};
use crate::{
    error::Result,
    scenario::{Place, Scenario},
    world::{Grid, NONE, RADIUS, Rect},
};

/// An agent chooses among the nearest spot and this many of that spot's neighbours.
pub(crate) const NEIGHBOURING_SPOTS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub position: Vec2,
    /// It is 0 for a spot that is absent.
    pub radius: f32,
    /// `NONE` if the spot is absent, or if the body cannot get near it.
    pub region: u32,
}

pub(crate) struct Spots {
    pub all: Vec<Spot>,
    pub of_place: Vec<Range<u32>>,
    /// For each place, its spots without the spare ones.
    pub given: Vec<Range<u32>>,
}

impl Spot {
    /// Where an obstacle or the size of the body is in the way, the spot moves to the nearest ground within its radius.
    /// `ground` is the map as it was read.
    pub fn on(land: &Land, ground: &Grid, place: &Place, Placement { position, is_present }: Placement) -> Self {
        const LEAST_RADIUS: f32 = 0.3;
        let (grid, radius) = (&land.grid, place.radius);
        if !is_present {
            return Self { position, radius: 0.0, region: NONE };
        }
        if let Some(region) = land.regions.at(grid, grid.cell_at(position)) {
            return Self { position, radius, region };
        }
        // An obstacle may fill more cells than it covers, which is no reason to lose a spot beside it.
        let reach = radius + grid.grown() + if grid.is_in_obstacle(position) { 0.0 } else { 1.5 * grid.cell + RADIUS };
        let cells = grid.cells_of(Rect { min: position - reach, max: position + reach });
        let points = cells.map(|cell| grid.inside_of(cell).nearest(position)).filter(|point| {
            point.distance(position) <= reach
                && land.island_at(*point).is_some()
                && !is_walled(ground, position, *point)
        });
        let nearest = points.min_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));
        nearest.map_or(Self { position, radius, region: NONE }, |point| Self {
            position: point,
            radius: (radius + grid.grown() - point.distance(position)).clamp(LEAST_RADIUS, radius),
            region: land.regions.at(grid, grid.cell_at(point)).unwrap_or(NONE),
        })
    }

    pub fn is_reachable(&self) -> bool {
        self.region != NONE
    }
}

/// Whether a wall lies between two points.
fn is_walled(ground: &Grid, from: Vec2, to: Vec2) -> bool {
    let steps = (2.0 * from.distance(to) / ground.cell).ceil();
    let mut cells = (1..steps as u32).map(|n| ground.cell_at(from.lerp(to, n as f32 / steps)));
    cells.any(|cell| cell != ground.cell_at(from) && ground.is_wall(cell))
}

impl Spots {
    pub(super) fn on(scenario: &Scenario, ground: &Grid, land: &Land, placements: &[Placement]) -> Result<Self> {
        let mut spots = Self { all: Vec::with_capacity(placements.len()), of_place: Vec::new(), given: Vec::new() };
        for place in &scenario.places {
            let first = spots.all.len() as u32;
            for &placement in &placements[first as usize..][..place.spots() as usize] {
                let spot = Spot::on(land, ground, place, placement);
                if placement.is_present && !spot.is_reachable() && !scenario.has_obstacles() && land.grid.grown() == 0.0
                {
                    return Err(place.site.error(format!("a spot of `{}` has no ground around it", place.name)));
                }
                spots.all.push(spot);
            }
            spots.of_place.push(first..spots.all.len() as u32);
            spots.given.push(first..first + place.given_spots());
        }
        Ok(spots)
    }

    pub fn of(&self, place: usize) -> &[Spot] {
        &self.all[self.of_place[place].start as usize..self.of_place[place].end as usize]
    }

    pub fn place_of(&self, spot: u32) -> usize {
        self.of_place.partition_point(|spots| spots.end <= spot)
    }

    /// The number and the position of each of a place's spots that a body can stand at.
    pub fn reachable(&self, place: usize) -> impl Iterator<Item = (u32, Vec2)> {
        let spots = self.of_place[place].clone().zip(self.of(place)).filter(|spot| spot.1.is_reachable());
        spots.map(|(number, spot)| (number, spot.position))
    }

    /// For each spot of a place, the nearest others that can be walked to from it, padded with `NONE`.
    pub(super) fn neighbours(&self, place: usize, land: &Land) -> Vec<[u32; NEIGHBOURING_SPOTS]> {
        match land.grid.stack {
            Some(_) => self.neighbours_by(place, land, |point| land.grid.spread(point).to_array()),
            None => self.neighbours_by(place, land, |point| point.to_array()),
        }
    }

    fn neighbours_by<const AXES: usize>(
        &self,
        place: usize,
        land: &Land,
        key: impl Fn(Vec2) -> [f32; AXES] + Sync,
    ) -> Vec<[u32; NEIGHBOURING_SPOTS]> {
        /// Ends the search for a spot that is nearly alone on its island.
        const LOOKED_AT: usize = 64;
        let tree = RTree::bulk_load(self.reachable(place).map(|(n, at)| GeomWithData::new(key(at), n)).collect());
        let around = |spot: u32| {
            let nearest = tree.nearest_neighbor_iter(key(self.all[spot as usize].position)).take(LOOKED_AT);
            self.first_neighbours(spot, nearest.map(|other| other.data), land)
        };
        self.of_place[place].clone().into_par_iter().map(around).collect()
    }

    /// As [`neighbours`](Self::neighbours), for one spot.
    pub(super) fn neighbours_of(&self, spot: u32, land: &Land) -> [u32; NEIGHBOURING_SPOTS] {
        let position = land.grid.spread(self.all[spot as usize].position);
        let mut others = Vec::from_iter(self.reachable(self.place_of(spot)));
        others.sort_by_cached_key(|other| land.grid.spread(other.1).distance_squared(position).to_bits());
        self.first_neighbours(spot, others.into_iter().map(|other| other.0), land)
    }

    fn first_neighbours(
        &self,
        spot: u32,
        nearest: impl Iterator<Item = u32>,
        land: &Land,
    ) -> [u32; NEIGHBOURING_SPOTS] {
        let island = |spot: u32| land.regions.all.get(self.all[spot as usize].region as usize).map(|it| it.island);
        let mut others = nearest.filter(|&other| other != spot && island(other) == island(spot));
        std::array::from_fn(|_| others.next().unwrap_or(NONE))
    }
}
