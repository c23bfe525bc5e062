//! Prepares a run on the CPU: builds the map, scatters the spots, plans the routes and generates the population.

mod among;
mod approaches;
mod circles;
mod clusters;
pub(crate) mod doors;
mod entries;
mod fixtures;
mod land;
mod last_steps;
mod mend;
mod neighbourhoods;
mod pieces;
mod population;
mod queues;
mod routes;
mod spawn;
mod spots;
mod stands;
mod starts;
mod stations;
mod waypoints;

pub(crate) use approaches::{Approach, Lengths, NO_LENGTH};
pub(crate) use entries::{Entries, Lane, lanes_of};
use fastrand::Rng;
pub(crate) use fixtures::{Change, Fixtures, Placement};
pub(crate) use land::{Land, ground};
use last_steps::LastSteps;
pub(crate) use mend::{Mended, Mender};
pub(crate) use pieces::Sealed;
pub(crate) use population::Population;
pub(crate) use queues::lay_queue;
pub(crate) use routes::Routes;
pub(crate) use stands::{NEIGHBOURING_SPOTS, Spot, Spots};
use starts::Starts;
pub(crate) use stations::{Sizes, Station};

use crate::{error::Result, progress::Progress, scenario::Scenario, world::Grid};

/// The map and its places, which all copies share.
pub(crate) struct Setup {
    /// The map as it was read.
    pub ground: Grid,
    pub fixtures: Fixtures,
    /// The land and the spots of each profile.
    pub profiles: Vec<(Land, Spots)>,
    pub entries: Entries,
    /// Of the map as it is at the start.
    starts: Starts,
}

impl Setup {
    pub fn new(scenario: &Scenario, progress: &Progress) -> Result<Self> {
        let (ground, obstacles) = (ground(scenario)?, Fixtures::first_obstacles(scenario));
        let lands = Land::of_profiles(scenario, &ground, &obstacles, progress)?;
        if !lands[0].has_ground() && (scenario.agents() > 0 || !scenario.places.is_empty()) {
            let error = scenario.world.site.error("this map has no ground that a body fits on");
            return Err(error.help("a body is 0.4 m wide; check `world.cell`, and which parts of the map are wall"));
        }
        let fixtures = Fixtures { obstacles, spots: spots::place_all(scenario, &ground, &lands[0], progress)? };
        let mut setup = Self::of(scenario, ground, fixtures, lands, Entries::default())?;
        stations::check(scenario, &setup.ground, setup.land())?;
        waypoints::check(scenario, setup.land())?;
        setup.starts = Starts::new(scenario, &setup.profiles);
        setup.entries = Entries::new(scenario, &setup.profiles, &setup.starts)?;
        approaches::check(scenario, setup.land()).map(|()| setup)
    }

    /// The same map with other fixtures. Agents arrive where they did.
    pub fn with(&self, scenario: &Scenario, fixtures: Fixtures) -> Result<Self> {
        let lands = Land::of_profiles(scenario, &self.ground, &fixtures.obstacles, &Progress::default())?;
        Self::of(scenario, self.ground.clone(), fixtures, lands, self.entries.clone())
    }

    fn of(scenario: &Scenario, ground: Grid, fixtures: Fixtures, lands: Vec<Land>, entries: Entries) -> Result<Self> {
        let with_spots = |land| Spots::on(scenario, &ground, &land, &fixtures.spots).map(|spots| (land, spots));
        let profiles = lands.into_iter().map(with_spots).collect::<Result<_>>()?;
        Ok(Self { ground, fixtures, profiles, entries, starts: Starts::default() })
    }

    /// What the user should be told about where agents start.
    pub fn notes(&self) -> &[String] {
        &self.starts.notes
    }

    /// The land of the usual body.
    pub fn land(&self) -> &Land {
        &self.profiles[0].0
    }

    /// The spots of the usual body.
    pub fn spots(&self) -> &Spots {
        &self.profiles[0].1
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
    /// Draws the variables of a spot that is added during a run.
    Spot {
        copy: u32,
        spot: u32,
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
            Self::Spot { copy, spot } => [7, spot, copy],
        };
        // A copy with its own seed draws the same numbers as a single-copy run with that seed.
        let seed = scenario.seeds.get(name[2] as usize).inspect(|_| name[2] = 0).unwrap_or(&scenario.seed);
        Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(&name), *seed))
    }
}
