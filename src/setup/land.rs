//! The map as the bodies of one profile have it: its walls, its costs and its regions.

use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use glam::{IVec2, Vec2};

use super::{Stream, doors};
use crate::{
    error::Result,
    progress::Progress,
    scenario::{Ground, Place, Scenario, layers::routes::Profile},
    world::{Area, Grid, Obstacle, RADIUS, regions::Regions, terrain::Terrain, town},
};

/// The grid of walls, before any doors or obstacles are put in.
pub(crate) fn ground(scenario: &Scenario) -> Result<Grid> {
    let grid = match &scenario.world.ground {
        Ground::Floor { size } => Grid::floor(*size),
        Ground::Map(grid) => grid.clone(),
        Ground::Town { side, cell } => town::generate(*side, *cell, Stream::Town.rng(scenario)),
    };
    if !scenario.layers.routes.has_large_bodies() {
        return Ok(grid);
    }
    grid.free_form().map_err(|error| error.because("this map cannot have large bodies", &scenario.world.site))
}

pub(crate) struct Land {
    pub grid: Grid,
    pub regions: Regions,
    /// For each cell, a number of rings of cells around it that hold only floor like its own.
    pub clear_rings: Vec<u8>,
    /// For each door, those of its cells that routes use.
    pub(super) doors: Vec<Vec<IVec2>>,
    /// The cells of the largest connected area.
    mainland: Vec<u32>,
}

impl Land {
    /// The land of each profile, with these obstacles standing.
    pub(super) fn of_profiles(
        scenario: &Scenario,
        ground: &Grid,
        obstacles: &BTreeMap<u32, Arc<Obstacle>>,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        let _task = progress.begin("building the map", 0);
        let mut with_doors = ground.clone();
        let doors = doors::put_doors(scenario, &mut with_doors)?;
        let profiles = &scenario.layers.routes.profiles;
        let grid_of = |(grid, profile): (Grid, &Profile)| {
            let mut grid = grid.grown_by(profile.radius - RADIUS);
            grid.terrain = terrain_of(scenario, profile, &grid);
            grid.close_links(profile.closed_links);
            obstacles.iter().for_each(|(&key, obstacle)| _ = grid.put_up(key, obstacle));
            grid
        };
        let grids = Vec::from_iter(std::iter::repeat_n(with_doors, profiles.len()).zip(profiles).map(grid_of));
        let regions = Regions::of_all(&Vec::from_iter(&grids), scenario.has_obstacles());
        Ok(grids.into_iter().zip(regions).map(|(grid, regions)| Self::new(grid, regions, &doors)).collect())
    }

    fn new(grid: Grid, regions: Regions, doors: &[Vec<IVec2>]) -> Self {
        let on_mainland = |&index: &u32| {
            let region = regions.all.get(regions.of_cell[index as usize] as usize);
            region.is_some_and(|region| Some(region.island) == regions.mainland && grid.is_of_floor(region.centre))
        };
        let mainland = (0..grid.len() as u32).filter(on_mainland).collect();
        let passable = |door: &Vec<IVec2>| door.iter().copied().filter(|&cell| grid.is_passable(cell)).collect();
        Self { clear_rings: grid.clear_rings(), doors: doors.iter().map(passable).collect(), grid, regions, mainland }
    }

    /// Whether a body fits anywhere.
    pub fn has_ground(&self) -> bool {
        !self.mainland.is_empty()
    }

    pub(super) fn island_at(&self, point: Vec2) -> Option<u32> {
        self.regions.island_at(&self.grid, point)
    }

    /// The island that a body stands on. Near a wall its cell may be in no region; a neighbouring cell then decides.
    pub(super) fn island_under(&self, body: Vec2) -> Option<u32> {
        let cell = self.grid.cell_at(body);
        let is_tight = self.grid.has_fine_cells() && self.grid.door_at(cell).is_none() && self.grid.is_of_floor(cell);
        let mut corners =
            Grid::span(IVec2::ZERO, IVec2::ONE).map(|corner| body + (corner.as_vec2() - 0.5) * self.grid.cell);
        self.island_at(body).or_else(|| corners.find_map(|point| self.island_at(point)).filter(|_| is_tight))
    }

    /// Brings the ground around a point into the cache.
    pub(super) fn prefetch(&self, point: Vec2) {
        for cell in [-1, 0, 1].map(|row| self.grid.cell_at(point) + IVec2::Y * row) {
            std::hint::black_box((self.regions.at(&self.grid, cell), self.grid.is_wall(cell)));
        }
    }

    pub(super) fn can_stand(&self, point: Vec2) -> bool {
        self.island_at(point).is_some() && self.grid.fits_body(point)
    }

    /// A random point of the largest connected area. It may be too close to a wall to stand on.
    pub(super) fn random_point(&self, rng: &mut Rng) -> Vec2 {
        let cell = self.grid.cell_of(self.mainland[rng.usize(..self.mainland.len())] as usize);
        (cell.as_vec2() + Vec2::new(rng.f32(), rng.f32())) * self.grid.cell
    }
}

fn terrain_of(scenario: &Scenario, profile: &Profile, grid: &Grid) -> Terrain {
    fn areas<T>(places: &[Place], value: impl Fn(usize, &Place) -> Option<T>) -> Vec<(&Area, T)> {
        places.iter().enumerate().filter_map(|(n, place)| Some((place.area()?, value(n, place)?))).collect()
    }
    let of_map = scenario.world.costs(grid.cell);
    let mut dislikes = Vec::from_iter(of_map.iter().map(|(area, cost)| (area, *cost)));
    dislikes.extend(areas(&scenario.places, |n, _| profile.costs[n]));
    let speeds = areas(&scenario.places, |_, place| Some(place.speed).filter(|&speed| speed != 1.0));
    Terrain::new(grid, &dislikes, &speeds, &areas(&scenario.places, |_, place| place.one_way))
}
