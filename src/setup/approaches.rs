//! Computes the flow field that leads to an area from everywhere on the map.

use glam::{IVec2, Vec2};

use super::Land;
use crate::{
    error::Result,
    scenario::Place,
    world::{Area, Form, RADIUS, march::Costs},
};

pub(crate) const NO_LENGTH: u16 = u16::MAX;

/// The flow field to one area. Its tables are empty on an open floor, where routes are straight. No route in them
/// passes through a door.
#[derive(Default)]
pub(crate) struct Approach {
    /// A direction for each cell.
    pub field: Vec<u8>,
    /// If asked for, the route's length from each cell, in units of `step` metres.
    pub lengths: Vec<u16>,
    pub step: f32,
    /// If `lengths` is filled, the route's length from each door's farthest cell. Measured from its nearest cell,
    /// walking along a wide door would seem free.
    pub from_doors: Vec<f32>,
    /// The door that the area is, or that it lies in.
    pub door: Option<u8>,
    /// A point of the area that is on open ground.
    pub landmark: Vec2,
}

impl Approach {
    pub(super) fn new(place: &Place, area: &Area, land: &Land, costs: &Costs, with_lengths: bool) -> Result<Self> {
        let grid = &land.grid;
        let mut cells = place.door.map_or_else(|| entrances(area, land), |door| land.doors[door.number].clone());
        if cells.iter().any(|&cell| grid.door_at(cell).is_none()) {
            cells.retain(|&cell| grid.door_at(cell).is_none());
        }
        let points = cells.iter().map(|&cell| area.nearest(grid.centre(cell)));
        let off_centre = |point: &Vec2| point.distance_squared(area.bounds.middle());
        let Some(landmark) = points.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))) else {
            let error = place.site.error(format!("no body fits in `{}`, so nobody could go there", place.name));
            return Err(error.help("make it reach at least 0.2 m out from the walls"));
        };
        let mut approach = Self { landmark, door: grid.door_at(cells[0]), ..Self::default() };
        if grid.open {
            return Ok(approach);
        }
        let window = costs.window(IVec2::ZERO, grid.cells);
        let times = window.march(cells);
        approach.field = times.directions();
        if with_lengths {
            let length = |cell| times.get(cell) * grid.cell;
            let longest =
                |lengths: &mut dyn Iterator<Item = f32>| lengths.filter(|length| length.is_finite()).reduce(f32::max);
            approach.step =
                longest(&mut window.cells().map(length)).unwrap_or_default().max(1.0) / f32::from(NO_LENGTH - 1);
            // The saturating cast turns infinity into NO_LENGTH.
            approach.lengths = window.cells().map(|cell| (length(cell) / approach.step).round() as u16).collect();
            let from_door = |door: &Vec<IVec2>| longest(&mut door.iter().copied().map(length)).unwrap_or(f32::INFINITY);
            approach.from_doors = land.doors.iter().map(from_door).collect();
        }
        Ok(approach)
    }
}

/// The flow field's goal cells. From each, an agent walks to the point of the area nearest to the cell's centre.
fn entrances(area: &Area, land: &Land) -> Vec<IVec2> {
    let grid = &land.grid;
    let fits = |point| grid.wall_distance(point, RADIUS) >= RADIUS - 1e-4;
    if grid.open {
        let cell = grid.cell_at(area.nearest(grid.size / 2.0));
        return Vec::from_iter(fits(area.nearest(grid.size / 2.0)).then_some(cell));
    }
    let is_entrance = |&cell: &IVec2| {
        let (square, point) = (grid.square(cell), area.nearest(grid.centre(cell)));
        let overlaps =
            square.overlaps(&area.bounds) && (matches!(area.form, Form::Rect) || square.distance(point) == 0.0);
        overlaps && fits(point)
    };
    grid.cells_of(area.bounds).filter(|&cell| land.regions.at(grid, cell).is_some()).filter(is_entrance).collect()
}
