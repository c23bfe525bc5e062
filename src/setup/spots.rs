//! Lists or scatters the spots that each place has at the start.

use fastrand::Rng;
use glam::Vec2;
use rayon::prelude::*;
use rstar::primitives::GeomWithData;

use super::{
    Land, Placement, Stream,
    neighbourhoods::{Neighbourhoods, Tree},
};
use crate::{
    error::Result,
    progress::{Progress, Task},
    scenario::{Place, Scenario, Shape, World},
    world::{Grid, stack::Storey},
};

/// Every spot, place after place. `ground` is the map without its obstacles.
pub(super) fn place_all(
    scenario: &Scenario,
    ground: &Grid,
    land: &Land,
    progress: &Progress,
) -> Result<Vec<Placement>> {
    let is_centre = |place| {
        let names_it = |other: &Place| matches!(other.shape, Shape::Scattered { near, .. } if near == Some(place));
        scenario.places.iter().any(names_it)
    };
    let task =
        progress.begin("scattering spots", scenario.places.iter().map(|place| place.given_spots() as usize).sum());
    let points_of = |index: usize, centres: &Tree| -> Result<Vec<Vec2>> {
        let place = &scenario.places[index];
        let first = scenario.places[..index].iter().map(|place| place.spots() as usize).sum::<usize>();
        let stored = scenario.world.stored_spots.get(first..first + place.given_spots() as usize);
        if let Some(stored) = stored.filter(|spots| spots.iter().all(|spot| spot.is_finite())) {
            task.advance(stored.len());
            return Ok(stored.to_vec());
        }
        let (count, near, storey) = match &place.shape {
            Shape::Area(_) => return Ok(Vec::new()),
            Shape::Listed(spots) => {
                return listed(spots, &scenario.world, ground, land).inspect(|spots| task.advance(spots.len()));
            }
            Shape::Scattered { count, near, storey, .. } => (*count, *near, storey.as_ref()),
        };
        let mut all = listed(place.shape.listed(), &scenario.world, ground, land)?;
        task.advance(all.len());
        let count = count - all.len() as u32;
        let near = near.map(|near| (near as u32, Neighbourhoods::new(centres, land.grid.size)));
        let mut taken = if is_centre(index) { centres.clone() } else { Tree::new() };
        all.iter().for_each(|point| taken.insert(GeomWithData::new(point.to_array(), 0)));
        let mut rng = Stream::Place(index).rng(scenario);
        let mut points = match super::among::spots(place, land, near.as_ref(), &mut rng) {
            Some(mut points) => {
                points.truncate(count as usize);
                task.advance(points.len());
                points
            }
            None => Scatter { land, place, guesses: Guesses::new(land, near, storey, rng), task: &task }
                .spots(count, taken)?,
        };
        if place.patrol_column.is_some() {
            points.sort_by_cached_key(|&point| along_loop(point / land.grid.size));
        }
        all.append(&mut points);
        Ok(all)
    };
    // Places whose spots are the centres of neighbourhoods go first, since together they partition the map.
    let (first, rest): (Vec<usize>, Vec<usize>) = (0..scenario.places.len()).partition(|&place| is_centre(place));
    let mut centres = Tree::new();
    let mut points = vec![Vec::new(); scenario.places.len()];
    for index in first {
        points[index] = points_of(index, &centres)?;
        points[index].iter().for_each(|point| centres.insert(GeomWithData::new(point.to_array(), index as u32)));
    }
    // Collected whole first, so that the error reported is always the first in the file.
    for (index, found) in rest.par_iter().map(|&index| (index, points_of(index, &centres))).collect::<Vec<_>>() {
        points[index] = found?;
    }
    let of_place = |(place, points): (&Place, Vec<Vec2>)| {
        let is_present = place.starts_built != Some(false);
        let spare = std::iter::repeat_n(Placement { position: Vec2::ZERO, is_present: false }, place.spare as usize);
        points.into_iter().map(move |position| Placement { position, is_present }).chain(spare)
    };
    Ok(scenario.places.iter().zip(points).flat_map(of_place).collect())
}

/// A point's position along the Sierpinski curve, a closed tour of the unit square that has no long jumps.
fn along_loop(point: Vec2) -> u32 {
    let mut place = u32::from(point.x > point.y);
    let (mut a, mut b, mut corner) =
        [(Vec2::ZERO, Vec2::ONE, Vec2::Y), (Vec2::ONE, Vec2::ZERO, Vec2::X)][place as usize];
    // Each step halves a right triangle, whose long side runs from `a` to `b`.
    for _ in 0..24 {
        let (middle, later) = (a.midpoint(b), point.distance_squared(b) < point.distance_squared(a));
        (a, b, corner) = if later { (corner, b, middle) } else { (a, corner, middle) };
        place = place << 1 | u32::from(later);
    }
    place
}

fn listed(spots: &[(Vec2, crate::error::Site)], world: &World, ground: &Grid, land: &Land) -> Result<Vec<Vec2>> {
    let checked = |(point, site): &(Vec2, crate::error::Site)| {
        // The far edges of the world belong to it.
        let inside = point.min(land.grid.size * (1.0 - f32::EPSILON));
        let cell = ground.cell_at(inside);
        let is_under_obstacle = ground.is_passable(cell) && !land.grid.is_passable(cell);
        // In a narrow passage, routes use only the cells of the centre line.
        let is_in_passage = || land.grid.middle_of_passage(inside).is_some_and(|it| land.island_under(it).is_some());
        let is_on_ground = land.island_at(inside).is_some() || is_under_obstacle || is_in_passage();
        if point.cmple(land.grid.size).all() && is_on_ground {
            return Ok(inside);
        }
        let at = world.locate(*point);
        let message = format!("the spot at {:.1}, {:.1} is in a wall or outside the world", at.x, at.y);
        Err(site.error(message).help("move it onto open ground"))
    };
    spots.iter().map(checked).collect()
}

struct Scatter<'a> {
    land: &'a Land,
    place: &'a Place,
    guesses: Guesses<'a>,
    task: &'a Task,
}

impl Scatter<'_> {
    /// Mitchell's best-candidate sampling, which keeps spots apart from each other and from `taken`.
    fn spots(mut self, count: u32, mut taken: Tree) -> Result<Vec<Vec2>> {
        /// Candidates for all spots together. A few spots each matter and get many; thousands need only be plausible.
        const EFFORT: u32 = 4000;
        let candidates = (EFFORT / count).clamp(1, 40);
        let mut spots = Vec::new();
        for _ in 0..count {
            let mut best = (self.candidate()?, 0.0);
            if candidates > 1 {
                for _ in 0..candidates {
                    let point = self.candidate()?;
                    let nearest = taken.nearest_neighbor(point.to_array());
                    let apart = nearest.map_or(0.0, |other| point.distance((*other.geom()).into()));
                    // The map's edge counts as a neighbour's mirror image, or the corners would always win.
                    let apart = apart.min(2.0 * point.min(self.land.grid.size - point).min_element());
                    if apart > best.1 {
                        best = (point, apart);
                    }
                }
                taken.insert(GeomWithData::new(best.0.to_array(), 0));
            }
            spots.push(best.0);
            self.task.advance(1);
        }
        Ok(spots)
    }

    /// A point with the place's radius clear around it, or else the clearest of many.
    fn candidate(&mut self) -> Result<Vec2> {
        const ENOUGH: usize = 100;
        const TRIES: usize = 1_000_000;
        let mut best = None;
        for point in self.guesses.by_ref().take(TRIES).flatten().take(ENOUGH) {
            let clearance = clearance_at(self.land, point, self.place.radius);
            if clearance >= self.place.radius {
                return Ok(point);
            }
            best = best.filter(|&(_, most)| most >= clearance).or(Some((point, clearance)));
        }
        best.map(|(point, _)| point).ok_or_else(|| {
            let error = self.place.site.error(format!("there is no room to scatter `{}`", self.place.name));
            error.help(
                "a body is 0.4 m wide; check `world.cell`, that its floor is linked to the rest, and that `near` names a place with open ground around it",
            )
        })
    }
}

fn clearance_at(land: &Land, point: Vec2, radius: f32) -> f32 {
    let grid = &land.grid;
    if radius <= grid.cell {
        return grid.wall_distance(point, radius);
    }
    grid.index(grid.cell_at(point)).map_or(0.0, |index| f32::from(land.clear_rings[index]) * grid.cell)
}

/// Endless random points, with `None` for each that no spot can be at. They are drawn in batches, so that the cache
/// misses of a large map overlap.
struct Guesses<'a> {
    land: &'a Land,
    /// The place in whose neighbourhoods the spots must lie.
    near: Option<(u32, Neighbourhoods<'a>)>,
    /// The ground that the spots must lie on.
    storey: Option<&'a Storey>,
    rng: Rng,
    batch: std::array::IntoIter<Option<Vec2>, BATCH>,
}

const BATCH: usize = 64;

impl<'a> Guesses<'a> {
    fn new(land: &'a Land, near: Option<(u32, Neighbourhoods<'a>)>, storey: Option<&'a Storey>, rng: Rng) -> Self {
        Self { land, near, storey, rng, batch: Default::default() }
    }
}

impl Iterator for Guesses<'_> {
    type Item = Option<Vec2>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.batch.len() == 0 {
            let points: [Vec2; BATCH] = std::array::from_fn(|_| self.land.random_point(&mut self.rng));
            let is_near = |&point: &Vec2| self.near.as_ref().is_none_or(|(near, all)| all.at(point) == Some(*near));
            let on = self.land.grid.stack.as_ref().zip(self.storey);
            let is_on = |&point: &Vec2| on.is_none_or(|(stack, storey)| stack.is_on(storey, stack.cell_at(point)));
            let points = points.map(|point| Some(point).filter(is_near).filter(is_on));
            points.iter().flatten().for_each(|&point| self.land.prefetch(point));
            self.batch = points.map(|point| point.filter(|&point| self.land.can_stand(point))).into_iter();
        }
        self.batch.next()
    }
}
