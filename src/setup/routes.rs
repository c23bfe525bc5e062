//! Works out the ways to those places that a scenario's actions and events use.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{Approach, NEIGHBOURING_SPOTS, Setup, Spot, queues::lay_queue};
use crate::{
    error::Result,
    progress::Progress,
    scenario::{Input, Place, Scenario, Target, Where},
    world::{alike::Alike, hops::Hops, march::Costs, nearest::nearest_spots},
};

/// The routing data of one place.
#[derive(Default)]
pub(crate) struct PlaceRoutes {
    /// The flow field, if the place is a door or an area that agents go to.
    pub approach: Approach,
    /// If agents choose among the place's spots: each cell's nearest spot, and each spot's neighbours.
    pub nearest: Vec<u32>,
    pub neighbours: Vec<[u32; NEIGHBOURING_SPOTS]>,
    /// If the spots have queues: where each queuing agent stands, from the spot outward.
    pub queue_points: Vec<Vec2>,
}

pub(crate) struct Routes {
    pub places: Vec<PlaceRoutes>,
    /// None on an empty floor, or if nobody goes to a spot.
    pub hops: Option<Hops>,
    pub last_steps: LastSteps,
}

/// The last leg after the hops: for each spot, a flow field over its own tile.
#[derive(Default)]
pub(crate) struct LastSteps {
    /// Spots at the same position in identical tiles share a field.
    pub fields: Vec<Vec<u8>>,
    pub field_of: Vec<usize>,
}

impl Routes {
    pub fn new(scenario: &Scenario, setup: &Setup, progress: &Progress) -> Result<Self> {
        let Setup { land, spots, .. } = setup;
        let costs = Costs::new(&land.grid);
        let places = PlaceRoutes::of_all(scenario, setup, &costs, progress)?;
        if land.grid.open || !scenario.goes_to_spots() {
            return Ok(Self { places, hops: None, last_steps: LastSteps::default() });
        }
        let visited = (0..scenario.places.len()).filter(|&place| scenario.actions_to(place).next().is_some());
        let destinations = visited.map(|place| spots.of(place).iter().map(|spot| spot.region).collect()).collect();
        let hops = Hops::new(&land.grid, &land.regions, &costs.with_berth(&land.clear_rings), destinations, progress);
        Ok(Self { places, hops: Some(hops), last_steps: LastSteps::new(setup, &costs, progress) })
    }
}

impl LastSteps {
    fn new(Setup { land, spots, .. }: &Setup, costs: &Costs, progress: &Progress) -> Self {
        let _task = progress.begin("finding the ways into spots", 0);
        let tile = land.regions.tile;
        let window = |cell: IVec2| costs.window(cell / tile * tile, IVec2::splat(tile));
        let grounds = Alike::new(&land.regions.all, |region| window(region.centre).fingerprint());
        let cell = |spot: &Spot| land.grid.cell_at(spot.position);
        let alike = Alike::new(&spots.all, |spot| (grounds.model_of[spot.region as usize], cell(spot) % tile));
        let cells = alike.models.par_iter().map(|&spot| cell(&spots.all[spot]));
        Self { fields: cells.map(|cell| window(cell).march([cell]).directions()).collect(), field_of: alike.model_of }
    }
}

impl PlaceRoutes {
    fn of_all(scenario: &Scenario, setup: &Setup, costs: &Costs, progress: &Progress) -> Result<Vec<Self>> {
        let Setup { land, spots, .. } = setup;
        let task = progress.begin("mapping places", scenario.places.len());
        let plan = |(index, place): (usize, &Place)| {
            let chosen = [Target::Go(Where::Place(index)), Target::Patrol(index)];
            let is_chosen_among = scenario.actions.iter().any(|action| chosen.contains(&action.target))
                || (index == 0 && scenario.waypoints.is_some());
            let mut scenes = scenario
                .events
                .iter()
                .map(|event| event.scene)
                .chain(scenario.measures.iter().map(|measure| measure.scene));
            let felt = scenes.any(|scene| scene.around() == Some(index));
            let line = |spot: &Spot| {
                Vec::from_iter(lay_queue(land, spot, place.queue).into_iter().map(|point| point - spot.position))
            };
            let with_queues = if place.queue > 0 { spots.of(index) } else { &[] };
            let ways = match place.area() {
                Some(area) if place.door.is_some() || scenario.actions_to(index).next().is_some() => {
                    let weighs_routes = scenario.actions_to(index).any(|action| action.weighs(Input::Route));
                    let approach = Approach::new(place, area, land, costs, weighs_routes || !land.doors.is_empty())?;
                    PlaceRoutes { approach, ..Default::default() }
                }
                None if is_chosen_among || felt => PlaceRoutes {
                    nearest: nearest_spots(
                        &land.grid,
                        &land.regions,
                        &spots.positions(index),
                        spots.of_place[index].start,
                    ),
                    neighbours: spots.neighbours(index, land),
                    ..Default::default()
                },
                _ => PlaceRoutes::default(),
            };
            Ok(PlaceRoutes { queue_points: with_queues.par_iter().flat_map(line).collect(), ..ways })
        };
        // Collected whole first, so that the error reported is always the first in the file.
        let places: Vec<_> = scenario.places.par_iter().enumerate().map(plan).inspect(|_| task.advance(1)).collect();
        places.into_iter().collect()
    }
}
