//! Works out the ways to those places that a scenario's actions and events use, for the bodies of one profile.

use glam::Vec2;
use rayon::prelude::*;

use super::{Approach, Land, LastSteps, NEIGHBOURING_SPOTS, Spots, Station};
use crate::{
    progress::Progress,
    scenario::{Place, Scenario, Target, Where},
    world::{hops::Hops, march::Costs, nearest::nearest_spots},
};

/// The routing data of one place.
#[derive(Default)]
pub(crate) struct PlaceRoutes {
    /// The flow field, if the place is a door or an area that agents go to.
    pub approach: Option<Approach>,
    /// If agents choose among the place's spots: each cell's nearest spot, and each spot's neighbours.
    pub nearest: Vec<u32>,
    pub neighbours: Vec<[u32; NEIGHBOURING_SPOTS]>,
    /// One for each spot, if the spots have queues or seats.
    pub stations: Vec<Station>,
}

pub(crate) struct Routes {
    pub places: Vec<PlaceRoutes>,
    /// None where every route is a straight line, or if nobody goes to a spot.
    pub hops: Option<Hops>,
    pub last_steps: LastSteps,
}

impl Routes {
    pub fn new(scenario: &Scenario, land: &Land, spots: &Spots, progress: &Progress) -> Self {
        let costs = Costs::new(&land.grid);
        let task = progress.begin("mapping places", scenario.places.len());
        let places = (0..scenario.places.len()).into_par_iter();
        let places = places.map(|n| PlaceRoutes::new(scenario, n, land, spots, &costs)).inspect(|_| task.advance(1));
        let places = places.collect();
        drop(task);
        if !scenario.world.has_routes() || !scenario.goes_to_spots() {
            return Self { places, hops: None, last_steps: LastSteps::default() };
        }
        let with_berth = costs.with_berth(&land.clear_rings);
        let hops = Hops::new(&land.grid, &land.regions, &with_berth, destinations(scenario, land, spots), progress);
        let _task = progress.begin("finding the ways into spots", 0);
        Self { places, hops: Some(hops), last_steps: LastSteps::new(land, spots, &costs, &with_berth) }
    }
}

/// The sets of regions that are worth exact hop tables. Those are the regions of each place's spots, or every region
/// where agents may go anywhere over ground whose surfaces differ, since a cluster's table ignores what lies within it.
fn destinations(scenario: &Scenario, land: &Land, spots: &Spots) -> Vec<Vec<u32>> {
    let visited = (0..scenario.places.len()).filter(|&place| scenario.actions_to(place).next().is_some());
    let regions_of = |place| spots.reachable(place).map(|(spot, _)| spots.all[spot as usize].region).collect();
    let goes_anywhere = scenario.spots_change()
        || scenario.layers.parties.is_on()
        || scenario.actions.iter().any(|action| action.target.is_far());
    let everywhere =
        (goes_anywhere && !land.grid.terrain.is_plain()).then(|| (0..land.regions.all.len() as u32).collect());
    visited.map(regions_of).chain(everywhere).collect()
}

impl PlaceRoutes {
    fn new(scenario: &Scenario, index: usize, land: &Land, spots: &Spots, costs: &Costs) -> Self {
        let place = &scenario.places[index];
        let mut routes = Self {
            approach: Approach::of(scenario, index, land, costs),
            stations: Station::all(scenario, index, land, spots),
            ..Self::default()
        };
        if is_searched(scenario, index, place) {
            let (numbers, positions): (Vec<u32>, Vec<Vec2>) = spots.reachable(index).unzip();
            routes.nearest = nearest_spots(&land.grid, &land.regions, &positions, &numbers);
            routes.neighbours = spots.neighbours(index, land);
        }
        routes
    }
}

/// Whether anything asks for the nearest of a place's spots.
fn is_searched(scenario: &Scenario, index: usize, place: &Place) -> bool {
    let chosen = [Target::Go(Where::Place(index)), Target::Patrol(index)];
    let is_chosen_among = scenario.actions.iter().any(|action| chosen.contains(&action.target))
        || (index == 0 && scenario.waypoints.is_some());
    let scenes = scenario.events.iter().map(|event| event.scene);
    let mut scenes = scenes.chain(scenario.measures.iter().map(|measure| measure.scene));
    place.area().is_none() && (is_chosen_among || scenes.any(|scene| scene.around() == Some(index)))
}
