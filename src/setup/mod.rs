//! Prepares a run on the CPU: builds the map, scatters the spots, plans the routes and generates the population.

mod approaches;
mod circles;
mod doors;
mod entries;
mod neighbourhoods;
mod population;
mod queues;
mod routes;
mod spawn;
mod spots;
mod waypoints;

pub(crate) use approaches::{Approach, NO_LENGTH};
pub(crate) use entries::{Entries, Lane, lanes_of};
use fastrand::Rng;
use glam::{IVec2, Vec2};
pub(crate) use population::Population;
pub(crate) use queues::QUEUE_PITCH;
pub(crate) use routes::Routes;
pub(crate) use spots::{NEIGHBOURING_SPOTS, Spot, Spots};

use crate::{
    error::Result,
    progress::Progress,
    scenario::{Ground, Scenario},
    world::{Grid, regions::Regions, town},
};

/// The map and its places, which all copies share.
pub(crate) struct Setup {
    pub land: Land,
    pub spots: Spots,
    pub entries: Entries,
}

impl Setup {
    pub fn new(scenario: &Scenario, progress: &Progress) -> Result<Self> {
        let land = Land::new(scenario, progress)?;
        let spots = Spots::new(scenario, &land, progress)?;
        waypoints::check(scenario, &land)?;
        Ok(Self { entries: Entries::new(scenario, &land, &spots)?, spots, land })
    }
}

/// The grid of walls, before any doors are put in.
pub(crate) fn ground(scenario: &Scenario) -> Grid {
    match &scenario.world.ground {
        Ground::Floor { size } => Grid::floor(*size),
        Ground::Map(grid) => grid.clone(),
        Ground::Town { side, cell } => town::generate(*side, *cell, Stream::Town.rng(scenario)),
    }
}

pub(crate) struct Land {
    pub grid: Grid,
    pub regions: Regions,
    /// For each cell, how many rings of cells around it hold only plain floor.
    pub clear_rings: Vec<u8>,
    /// For each door, those of its cells that routes use.
    doors: Vec<Vec<IVec2>>,
    /// The cells of the largest connected area.
    mainland: Vec<u32>,
}

impl Land {
    fn new(scenario: &Scenario, progress: &Progress) -> Result<Self> {
        let _task = progress.begin("building the map", 0);
        let mut grid = ground(scenario);
        let doors = doors::put_doors(scenario, &mut grid)?;
        let regions = Regions::new(&grid);
        let on_mainland = |&index: &u32| {
            let region = regions.all.get(regions.of_cell[index as usize] as usize);
            region.is_some_and(|region| Some(region.island) == regions.mainland)
        };
        let mainland: Vec<u32> = (0..grid.len() as u32).filter(on_mainland).collect();
        if mainland.is_empty() && (scenario.agents() > 0 || !scenario.places.is_empty()) {
            let error = scenario.world.site.error("this map has no ground that a body fits on");
            return Err(error.help("a body is 0.4 m wide; check `world.cell`, and which parts of the map are wall"));
        }
        Ok(Self { clear_rings: grid.clear_rings(), grid, regions, doors, mainland })
    }

    fn island_at(&self, point: Vec2) -> Option<u32> {
        self.regions.island_at(&self.grid, point)
    }

    /// The island that a body stands on. Near a wall its cell may be in no region; a neighbouring cell then decides.
    fn island_under(&self, body: Vec2) -> Option<u32> {
        let is_tight = self.grid.has_fine_cells() && self.grid.door_at(self.grid.cell_at(body)).is_none();
        let mut corners =
            Grid::span(IVec2::ZERO, IVec2::ONE).map(|corner| body + (corner.as_vec2() - 0.5) * self.grid.cell);
        self.island_at(body).or_else(|| corners.find_map(|point| self.island_at(point)).filter(|_| is_tight))
    }

    /// Brings the ground around a point into the cache.
    fn prefetch(&self, point: Vec2) {
        for cell in [-1, 0, 1].map(|row| self.grid.cell_at(point) + IVec2::Y * row) {
            std::hint::black_box((self.regions.at(&self.grid, cell), self.grid.is_wall(cell)));
        }
    }

    fn can_stand(&self, point: Vec2) -> bool {
        self.island_at(point).is_some() && self.grid.fits_body(point)
    }

    /// A random point of the largest connected area. It may be too close to a wall to stand on.
    fn random_point(&self, rng: &mut Rng) -> Vec2 {
        let cell = self.grid.cell_of(self.mainland[rng.usize(..self.mainland.len())] as usize);
        (cell.as_vec2() + Vec2::new(rng.f32(), rng.f32())) * self.grid.cell
    }
}

/// What random numbers are for. Each use has its own stream, so that changing one leaves the others as they were.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Town,
    Place(usize),
    Entry(usize),
    Group {
        copy: u32,
        group: usize,
    },
    Tie {
        copy: u32,
        label: usize,
    },
    Records {
        copy: u32,
    },
    /// Draws the variables and own spots that agents would need in a group that they may join later.
    Reserve {
        copy: u32,
    },
}

impl Stream {
    pub fn rng(self, scenario: &Scenario) -> Rng {
        let mut name: [u32; 3] = match self {
            Self::Town => [0, 0, 0],
            Self::Place(place) => [1, place as u32, 0],
            Self::Group { copy, group } => [2, group as u32, copy],
            Self::Tie { copy, label } => [3, label as u32, copy],
            Self::Records { copy } => [4, 0, copy],
            Self::Reserve { copy } => [5, 0, copy],
            Self::Entry(place) => [6, place as u32, 0],
        };
        // A copy with its own seed draws the same numbers as a single-copy run with that seed.
        let seed = scenario.seeds.get(name[2] as usize).inspect(|_| name[2] = 0).unwrap_or(&scenario.seed);
        Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(&name), *seed))
    }
}
