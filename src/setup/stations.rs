//! The points at which agents stand at one spot: those of its queue, its seats, and those at which its ride lets off.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::{Land, Spots, queues};
use crate::{
    error::{Error, Result},
    scenario::{Drawing, Place, QUEUE_PITCH, Scenario, points_along},
    world::{Area, Grid, RADIUS},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Station {
    /// From the head. A drawn line may go on past the longest queue.
    pub line: Vec<Vec2>,
    /// For a drawn line, the number of the point at which agents enter it.
    pub entrance: Option<usize>,
    pub seats: Vec<Vec2>,
    /// Where riders are let off, the best first. There may be fewer than [`Sizes::exits`].
    pub exits: Vec<Vec2>,
}

/// How many points of each kind every spot of a place has room for.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub line: usize,
    pub seats: usize,
    pub exits: usize,
}

impl Sizes {
    pub fn of(place: &Place) -> Self {
        /// Each rider has up to this many points to try, and all of a batch have at most `MOST_EXITS`.
        const TRIES: usize = 32;
        const MOST_EXITS: usize = 2048;
        let drawn = place.service.lines.iter().map(|line| points_along(&line.points).len() + queues::FORECOURT);
        let batch = place.service.ride.as_ref().map(|ride| ride.batch as usize);
        Self {
            line: drawn.fold(place.queue as usize, usize::max),
            seats: if place.service.seats.is_empty() { 0 } else { place.serves as usize },
            exits: batch.map_or(0, |batch| batch * TRIES.min(MOST_EXITS / batch)),
        }
    }

    pub fn total(self) -> usize {
        self.line + self.seats + self.exits
    }
}

impl Station {
    /// One for each spot of a place, or none if it has no queues, seats or rides.
    pub fn all(scenario: &Scenario, place: usize, land: &Land, spots: &Spots) -> Vec<Self> {
        let sizes = Sizes::of(&scenario.places[place]);
        let numbers = if sizes.total() == 0 { 0..0 } else { spots.of_place[place].clone() };
        numbers.into_par_iter().map(|spot| Self::new(scenario, spot, sizes, land, spots)).collect()
    }

    pub(super) fn new(scenario: &Scenario, number: u32, sizes: Sizes, land: &Land, spots: &Spots) -> Self {
        let (place, spot) = (spots.place_of(number), &spots.all[number as usize]);
        let (service, n) = (&scenario.places[place].service, (number - spots.of_place[place].start) as usize);
        let mut station = Self::default();
        if let Some(drawn) = service.lines.get(n) {
            station.line = queues::follow_line(land, spot, &drawn.points, sizes.line);
            let length = points_along(&drawn.points).len();
            station.entrance = Some(queues::entrance_of(land, &station.line[..length]));
        } else if sizes.line > 0 {
            station.line = queues::find_line(land, spot, sizes.line);
        }
        let listed = scenario.places[place].shape.listed();
        // A scattered spot has the seats of the first.
        let (seats, shift) = match listed.first().filter(|_| n >= listed.len()) {
            Some(first) => (service.seats.first(), spot.position - first.0),
            None => (service.seats.get(n), Vec2::ZERO),
        };
        let seats = seats.into_iter().flat_map(|seats| &seats.points[..sizes.seats]).map(|&seat| seat + shift);
        station.seats = seats.map(|seat| if land.grid.fits_body(seat) { seat } else { spot.position }).collect();
        if let Some(ride) = service.ride.as_ref().filter(|_| spot.is_reachable()) {
            let (start, area) = match ride.lets_off_at.as_ref().map(|at| (at.0, scenario.places[at.0].area())) {
                Some((_, Some(area))) => (middle_of(area, &land.grid).unwrap_or(spot.position), Some(area)),
                Some((other, None)) => (spots.of(other)[n % spots.given[other].len()].position, None),
                None => (spot.position, None),
            };
            let is_outside = |point| area.is_some_and(|area| !scenario.world.is_in(area, point));
            let is_in_line = |point: Vec2| station.line.iter().any(|other| other.distance(point) < 1.5 * QUEUE_PITCH);
            station.exits =
                ground_around(&land.grid, start, sizes.exits, |point| (is_in_line(point), is_outside(point)));
        }
        station
    }
}

/// The point nearest to an area's middle at which a body fits in the area.
fn middle_of(area: &Area, grid: &Grid) -> Option<Vec2> {
    let of_part = |part: Area| {
        let middle = part.anchor();
        let fits = |point: &Vec2| grid.is_on(&part, grid.cell_at(*point)) && grid.fits_body(*point);
        Some(middle).filter(fits).or_else(|| {
            let points = grid.patch_of(part.bounds).iter().map(|cell| part.nearest(grid.centre(cell)));
            points.filter(fits).min_by_key(|point| point.distance(middle).to_bits())
        })
    };
    grid.parts_of(area).into_iter().find_map(of_part)
}

/// Up to `count` points of a lattice that can be walked to from `start` through no door. Those with the least `dislike`
/// come first, and then the nearest.
fn ground_around<Dislike: Ord>(grid: &Grid, start: Vec2, count: usize, dislike: impl Fn(Vec2) -> Dislike) -> Vec<Vec2> {
    let position = |node: IVec2| start + node.as_vec2() * QUEUE_PITCH;
    let is_open = |point: Vec2| {
        let cell = grid.cell_at(point);
        grid.fits_body(point) && grid.door_at(cell).is_none() && !grid.is_ghost(cell)
    };
    let entry = |node: IVec2| Reverse((dislike(position(node)), node.length_squared(), node.to_array()));
    let (mut frontier, mut seen) = (BinaryHeap::from([entry(IVec2::ZERO)]), HashSet::from([IVec2::ZERO]));
    let mut points = Vec::new();
    while let Some(Reverse((_, _, node))) = frontier.pop().filter(|_| points.len() < count) {
        let here = position(node.into());
        points.push(here);
        for next in Grid::sides(node.into()) {
            let is_linked = || is_open(position(next)) && is_open(here.midpoint(position(next)));
            if !seen.contains(&next) && is_linked() {
                seen.insert(next);
                frontier.push(entry(next));
            }
        }
    }
    points
}

/// Refuses lines and seats that nobody could stand at, and rides that have nowhere to let off. `ground` is the map
/// without its obstacles.
pub(super) fn check(scenario: &Scenario, ground: &Grid, land: &Land) -> Result<()> {
    for place in &scenario.places {
        let spots = place.shape.listed();
        let lines = place.service.lines.iter().zip(spots).map(|(line, spot)| (line, spot.0, true));
        let seats = place.service.seats.iter().zip(spots).map(|(seats, spot)| (seats, spot.0, false));
        for (drawing, spot, is_line) in lines.chain(seats) {
            let mut points: Box<dyn Iterator<Item = Vec2>> = match is_line {
                true => Box::new(drawing.points.windows(2).flat_map(|ends| steps_between(ends[0], ends[1]))),
                false => Box::new(drawing.points.iter().copied()),
            };
            let sheet = |point| ground.stack.as_ref().map(|stack| stack.sheet_of(stack.cell_at(point)));
            let is_walled = |point| !ground.fits_body(point) || sheet(point) != sheet(spot);
            let is_cut_off = |point| land.island_at(point).zip(land.island_at(spot)).is_some_and(|it| it.0 != it.1);
            if let Some(point) = points.find(|&point| is_walled(point) || is_cut_off(point)) {
                let fault = match (is_line, is_walled(point)) {
                    (true, true) => "this line runs into a wall",
                    (false, true) => "a seat is in a wall",
                    (true, false) => "this line has no way to its spot",
                    (false, false) => "a seat has no way to its spot",
                };
                return Err(misplaced(scenario, drawing, spot, point, fault));
            }
        }
        if let Some((other, site)) = place.service.ride.as_ref().and_then(|ride| ride.lets_off_at.as_ref())
            && scenario.places[*other].area().is_some_and(|area| middle_of(area, ground).is_none())
        {
            let message = format!("no body fits in `{}`, so nobody could get off there", scenario.places[*other].name);
            return Err(site.error(message).help("the place is inside a wall; move it"));
        }
    }
    Ok(())
}

/// Points from one end of a segment to the other, so close together that no wall lies between two at which a body fits.
fn steps_between(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let steps = (from.distance(to) / (0.5 * RADIUS)).ceil().max(1.0);
    (0..=steps as u64).map(move |n| from.lerp(to, n as f32 / steps))
}

fn misplaced(scenario: &Scenario, drawing: &Drawing, spot: Vec2, point: Vec2, fault: &str) -> Error {
    let owner = scenario.world.locate(spot).truncate();
    let at = owner + (point - spot).as_dvec2();
    let (whose, help) = match drawing.is_repeated {
        true => (
            format!(", where it is repeated for the spot at {:.1}, {:.1}", owner.x, owner.y),
            "give each spot its own list of points, as in `[[[x, y], [x, y]], [[x, y], [x, y]]]`",
        ),
        false => {
            (String::new(), "keep it on its spot's floor and 0.2 m from walls; `madding check --out map.png` draws it")
        }
    };
    drawing.site.error(format!("{fault} at {:.1}, {:.1}{whose}", at.x, at.y)).help(help)
}
