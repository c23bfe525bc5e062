//! Works out the ways to those places that a scenario's actions and events use.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{NEIGHBOURING_SPOTS, Spot, Stage, lines::lay_line};
use crate::{
    error::Result,
    scenario::{Place, Scenario, Shape, Target, Where},
    world::{
        Grid, RADIUS, Rect,
        hops::Hops,
        march::{Costs, NO_WAY},
        nearest::claim_cells,
        regions::TILE,
    },
};

/// What is known about one place.
#[derive(Default)]
pub(crate) struct PlaceRoutes {
    /// For a rectangle that agents go to: a direction field over the whole map.
    pub field: Vec<u8>,
    /// For spots that agents choose among: each cell's nearest, and each spot's neighbours.
    pub nearest: Vec<u32>,
    pub neighbours: Vec<[u32; NEIGHBOURING_SPOTS]>,
    /// For spots with a queue: where each one in it stands, from the spot.
    pub lines: Vec<Vec2>,
}

pub(crate) struct Routes {
    pub places: Vec<PlaceRoutes>,
    /// None on an empty floor, or if nobody goes to a spot.
    pub hops: Option<Hops>,
    /// With the hops: for each spot, a direction field over its own tile.
    pub last_steps: Vec<[u8; (TILE * TILE) as usize]>,
}

impl Routes {
    pub fn new(scenario: &Scenario, stage: &Stage) -> Result<Self> {
        let Stage { land, spots } = stage;
        let costs = Costs::new(&land.grid);
        let plan = |(index, place): (usize, &Place)| {
            let visited = scenario
                .actions
                .iter()
                .any(|action| [Target::Go(Where::Place(index)), Target::Patrol(index)].contains(&action.target));
            let mut scenes = scenario
                .events
                .iter()
                .map(|event| event.scene)
                .chain(scenario.measures.iter().map(|measure| measure.scene));
            let felt = scenes.any(|scene| scene.around() == Some(index));
            let line = |spot: &Spot| {
                Vec::from_iter(lay_line(land, spot, place.queue).into_iter().map(|point| point - spot.position))
            };
            let with_queues = if place.queue > 0 { spots.of(index) } else { &[] };
            let ways = match place.shape {
                Shape::Area(rect) if visited => {
                    PlaceRoutes { field: field_to(rect, place, stage, &costs)?, ..Default::default() }
                }
                Shape::Listed(_) | Shape::Scattered { .. } if visited || felt => PlaceRoutes {
                    nearest: claim_cells(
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
            Ok(PlaceRoutes { lines: with_queues.par_iter().flat_map(line).collect(), ..ways })
        };
        // Collected whole first, so that the error reported is always the first in the file.
        let places: Vec<Result<PlaceRoutes>> = scenario.places.par_iter().enumerate().map(plan).collect();
        let mut routes =
            Self { places: places.into_iter().collect::<Result<_>>()?, hops: None, last_steps: Vec::new() };
        if !land.grid.open && scenario.goes_to_spots() {
            routes.hops = Some(Hops::new(&land.grid, &land.regions, &costs.with_berth(&land.clear_rings)));
            let last_steps = spots.all.par_iter().map(|spot| {
                let cell = land.grid.cell_at(spot.position);
                let mut field = [NO_WAY; _];
                field.copy_from_slice(&costs.window(cell / TILE * TILE, IVec2::splat(TILE)).march([cell]).directions());
                field
            });
            routes.last_steps = last_steps.collect();
        }
        Ok(routes)
    }
}

/// Empty on an open floor, where the way is straight.
fn field_to(rect: Rect, place: &Place, stage: &Stage, costs: &Costs) -> Result<Vec<u8>> {
    let (land, grid) = (&stage.land, &stage.land.grid);
    let fits = |point| grid.wall_distance(point, RADIUS) >= RADIUS - 1e-4;
    // Agents in these cells walk to the point of the rectangle that is nearest to the cell's centre.
    let is_entrance = |&cell: &IVec2| {
        let (square, point) = (grid.square(cell), rect.nearest(grid.centre(cell)));
        let overlaps = (square.min.cmplt(rect.max) & square.max.cmpgt(rect.min)).all();
        overlaps && land.regions.at(grid, cell).is_some() && fits(point)
    };
    let entrances: Vec<IVec2> =
        Grid::span(grid.cell_at(rect.min), grid.cell_at(rect.max)).filter(is_entrance).collect();
    let reachable = if grid.open { fits(rect.nearest(grid.size / 2.0)) } else { !entrances.is_empty() };
    if !reachable {
        let error = place.site.error(format!("no body fits in `{}`, so nobody could go there", place.name));
        return Err(error.help("make it reach at least 0.2 m out from the walls"));
    }
    Ok(if grid.open { Vec::new() } else { costs.window(IVec2::ZERO, grid.cells).march(entrances).directions() })
}
