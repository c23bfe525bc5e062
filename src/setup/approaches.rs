//! Computes the flow field that leads to an area from everywhere on the map.

use glam::{IVec2, Vec2};

use super::Land;
use crate::{
    error::Result,
    scenario::{Input, Place, Scenario},
    world::{
        Area, Form, Grid, RADIUS, Rect,
        march::{Costs, Window},
    },
};

pub(crate) const NO_LENGTH: u16 = u16::MAX;

/// The flow field to one area. Its tables are empty where routes are straight. No route in them passes through a door.
#[derive(Default)]
pub(crate) struct Approach {
    /// A direction for each cell.
    pub field: Vec<u8>,
    /// If anything reads them, the lengths of the routes to the area.
    pub lengths: Lengths,
    /// For a door on a map with one-way ground, the lengths of the routes from it. Elsewhere they are the same both ways.
    pub lengths_back: Option<Lengths>,
    /// If `lengths` is filled, the route's length from each door's farthest cell. Measured from its nearest cell,
    /// walking along a wide door would seem free.
    pub from_doors: Vec<f32>,
    /// The door that the area is, or that it lies in.
    pub door: Option<u8>,
    /// A point of the area that is on open ground.
    pub landmark: Vec2,
}

/// The length of a route for each cell, in units of `step` metres of plain floor.
#[derive(Default)]
pub(crate) struct Lengths {
    pub steps: Vec<u16>,
    pub step: f32,
}

impl Lengths {
    fn new(window: &Window, length: impl Fn(IVec2) -> f32) -> Self {
        let step = longest(window.cells().map(&length)).unwrap_or_default().max(1.0) / f32::from(NO_LENGTH - 1);
        // The saturating cast turns infinity into NO_LENGTH.
        Self { steps: window.cells().map(|cell| (length(cell) / step).round() as u16).collect(), step }
    }
}

fn longest(lengths: impl Iterator<Item = f32>) -> Option<f32> {
    lengths.filter(|length| length.is_finite()).reduce(f32::max)
}

impl Approach {
    /// None for a place that needs no flow field. Where no body fits in the area, no route leads to it.
    pub(super) fn of(scenario: &Scenario, index: usize, land: &Land, costs: &Costs) -> Option<Self> {
        let (place, grid) = (&scenario.places[index], &land.grid);
        let area = approached(scenario, index)?;
        let cells = goal_cells(scenario, place, area, land);
        let points = cells.iter().map(|&cell| grid.centre(cell)).map(|at| nearest_to(grid, area, at));
        let off_centre = |point: &Vec2| grid.locate(*point).truncate().distance_squared(area.bounds.middle());
        let landmark = points.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or(area.anchor());
        let door = place.door.map(|door| door.number as u8).or_else(|| grid.door_at(*cells.first()?));
        let mut approach = Self { landmark, door, ..Self::default() };
        if !scenario.world.has_routes() {
            return Some(approach);
        }
        approach.field = costs.whole(false).march(cells.iter().copied()).directions();
        let is_weighed = scenario.actions_to(index).any(|action| action.weighs(Input::Route));
        if !is_weighed && land.doors.is_empty() && !scenario.layers.routes.heeds_crowds {
            return Some(approach);
        }
        let plain = Costs::without_berth(grid);
        let window = plain.whole(false);
        let times = window.march(cells.iter().copied());
        let length = |cell| times.get(cell) * grid.cell;
        approach.lengths = Lengths::new(&window, length);
        let from_door = |door: &Vec<IVec2>| longest(door.iter().copied().map(length)).unwrap_or(f32::INFINITY);
        approach.from_doors = land.doors.iter().map(from_door).collect();
        if place.door.is_some() && scenario.has_one_ways() {
            let window = plain.whole(true);
            let times = window.march(cells);
            approach.lengths_back = Some(Lengths::new(&window, |cell| times.get(cell) * grid.cell));
        }
        Some(approach)
    }
}

/// The point of an area that is nearest to a point of the map, on that point's sheet.
fn nearest_to(grid: &Grid, area: &Area, point: Vec2) -> Vec2 {
    let in_plan = grid.locate(point).truncate();
    area.nearest(in_plan) + (point - in_plan)
}

/// The area of a place that is a door, or that an action goes to.
pub(super) fn approached(scenario: &Scenario, index: usize) -> Option<&Area> {
    let place = &scenario.places[index];
    place.area().filter(|_| place.door.is_some() || scenario.actions_to(index).next().is_some())
}

/// Refuses an area that agents go to and do not fit in, unless an obstacle may be the reason.
pub(super) fn check(scenario: &Scenario, land: &Land) -> Result<()> {
    for (index, place) in scenario.places.iter().enumerate() {
        let is_near = |area: &Area| {
            let is_near_part =
                |part: &Area| land.grid.obstacles().any(|it| it.bounds.grown(land.grid.cell).overlaps(&part.bounds));
            land.grid.parts_of(area).iter().any(is_near_part)
        };
        if approached(scenario, index)
            .is_some_and(|area| goal_cells(scenario, place, area, land).is_empty() && !is_near(area))
        {
            let error = place.site.error(format!("no body fits in `{}`, so nobody could go there", place.name));
            let is_on_mesh = land.grid.stack.as_ref().is_some_and(|it| it.floors.iter().any(|floor| floor.is_mesh));
            let node =
                if is_on_mesh { "; for a solid node, such as a bench, name an empty node beside it" } else { "" };
            return Err(error.help(format!("make it reach at least 0.2 m out from the walls{node}")));
        }
    }
    Ok(())
}

fn goal_cells(scenario: &Scenario, place: &Place, area: &Area, land: &Land) -> Vec<IVec2> {
    let grid = &land.grid;
    let mut cells = match place.door {
        Some(door) => land.doors[door.number].clone(),
        None if scenario.world.has_routes() => {
            grid.parts_of(area).iter().flat_map(|part| entrances(part, land)).collect()
        }
        None => {
            Vec::from_iter(Some(area.nearest(grid.size / 2.0)).filter(|&at| fits(grid, at)).map(|at| grid.cell_at(at)))
        }
    };
    if cells.iter().any(|&cell| grid.door_at(cell).is_none()) {
        cells.retain(|&cell| grid.door_at(cell).is_none());
    }
    cells
}

fn fits(grid: &Grid, point: Vec2) -> bool {
    grid.wall_distance(point, RADIUS) >= RADIUS - 1e-4
}

/// The flow field's goal cells. From each, an agent walks to the point of the area nearest to the cell's centre.
/// A large body has arrived once it reaches as far into the area as the usual one would.
fn entrances(area: &Area, land: &Land) -> Vec<IVec2> {
    let (grid, grown) = (&land.grid, land.grid.grown());
    let is_entrance = |&cell: &IVec2| {
        // An empty floor may end part of the way through its last cells.
        let floor = Rect { min: Vec2::ZERO, max: grid.size }.grown(-RADIUS);
        let centre = if grid.open { floor.nearest(grid.centre(cell)) } else { grid.centre(cell) };
        let (square, point) = (grid.square(cell), area.nearest(centre));
        if grown > 0.0 {
            return centre.distance(point) <= grown + 0.5 * grid.cell && fits(grid, point.move_towards(centre, grown));
        }
        let overlaps =
            square.overlaps(&area.bounds) && (matches!(area.form, Form::Rect) || square.distance(point) == 0.0);
        overlaps && (fits(grid, point) || grid.middle_of_passage(point).is_some_and(|middle| area.contains(middle)))
    };
    let cells = grid.cells_of(area.bounds.grown(grown)).filter(|&cell| land.regions.at(grid, cell).is_some());
    cells.filter(|&cell| grid.is_on(area, cell)).filter(is_entrance).collect()
}
