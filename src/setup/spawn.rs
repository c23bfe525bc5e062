//! Finds agents somewhere to stand at the start, clear of the walls and of each other.

use std::{collections::HashMap, hint::black_box};

use fastrand::Rng;
use glam::{IVec2, Vec2};

use super::{Land, Spot};
use crate::world::{Area, Grid, RADIUS, Rect};

/// Agents start on a lattice at least this far apart, in metres.
const PITCH: f32 = 2.0 * RADIUS;
/// The side of an occupancy square: a little under the pitch, so that no two points of one lattice share a square.
const SQUARE: f32 = 0.98 * PITCH;

/// Which ground is taken in one copy of the world.
pub(super) struct Spawner<'a> {
    /// The land of the bodies that are being placed.
    pub land: &'a Land,
    /// Without collisions there is always room.
    collisions: bool,
    squares: IVec2,
    taken: Vec<u64>,
    marked: Vec<usize>,
    /// By their squares: those who stand in or beside a narrow passage, where points lie on no lattice.
    near_walls: HashMap<usize, Stand>,
}

#[derive(Clone, Copy)]
struct Stand {
    point: Vec2,
    /// Whether it has been moved to the middle of a passage.
    is_centred: bool,
}

impl<'a> Spawner<'a> {
    pub fn new(land: &'a Land, collisions: bool) -> Self {
        let squares = (land.grid.size / SQUARE).as_ivec2() + 1;
        Self {
            land,
            collisions,
            squares,
            taken: vec![0; (squares.element_product() as usize).div_ceil(64)],
            marked: Vec::new(),
            near_walls: HashMap::new(),
        }
    }

    /// Frees all the ground, for the next copy.
    pub fn clear(&mut self) {
        self.marked.drain(..).for_each(|word| self.taken[word] = 0);
        self.near_walls.clear();
    }

    fn square_at(&self, point: Vec2) -> usize {
        let square = (point / SQUARE).as_ivec2();
        (square.y * self.squares.x + square.x) as usize
    }

    /// Claims a point if it is free. If a wall is too close, it tries the centre of the point's cell instead, and then the
    /// middle of the passage that it is in.
    fn take(&mut self, point: Vec2, area: Option<&Area>, islands: Option<&[u32]>) -> Option<Vec2> {
        let grid = &self.land.grid;
        let near = [point, grid.centre(grid.cell_at(point))]
            .into_iter()
            .find(|&other| other.distance(point) < PITCH / 2.0 && self.is_on(islands, other) && grid.fits_body(other));
        match near {
            Some(point) => self.claim(Stand { point, is_centred: false }),
            None => {
                let middle = grid.middle_of_passage(point).filter(|&it| area.is_none_or(|area| area.contains(it)))?;
                self.take_centred(middle, islands)
            }
        }
    }

    /// Claims a point in the middle of a passage if it is free.
    fn take_centred(&mut self, point: Vec2, islands: Option<&[u32]>) -> Option<Vec2> {
        self.is_on(islands, point).then(|| self.claim(Stand { point, is_centred: true }))?
    }

    fn is_on(&self, islands: Option<&[u32]>, point: Vec2) -> bool {
        self.land.island_under(point).is_some_and(|it| islands.is_none_or(|all| all.binary_search(&it).is_ok()))
    }

    fn claim(&mut self, stand: Stand) -> Option<Vec2> {
        let (grid, point) = (&self.land.grid, stand.point);
        let is_free = |index: usize| self.taken[index / 64] >> (index % 64) & 1 == 0;
        if grid.grown() == 0.0 {
            let has_room = is_free(self.square_at(point)) && self.keep_apart(stand);
            return has_room.then(|| self.mark(self.square_at(point))).map(|()| point);
        }
        // A large body takes every square in which a small one would touch it.
        let reach = grid.grown() + 2.0 * RADIUS + SQUARE / 2.0;
        let [first, last] = [point - reach, point + reach].map(|corner| (corner / SQUARE).as_ivec2());
        let centres =
            Grid::span(first.max(IVec2::ZERO), last.min(self.squares - 1)).map(|at| (at.as_vec2() + 0.5) * SQUARE);
        let under = Vec::from_iter(centres.filter(|at| at.distance(point) < reach).map(|at| self.square_at(at)));
        under.iter().all(|&index| is_free(index)).then(|| under.into_iter().for_each(|index| self.mark(index)))?;
        Some(point)
    }

    /// Two points in different squares may overlap if either has left its lattice for the middle of a passage. Returns
    /// false if that is so, and otherwise notes the point.
    fn keep_apart(&mut self, stand: Stand) -> bool {
        let grid = &self.land.grid;
        let reach = RADIUS + grid.cell / 2.0 + SQUARE;
        if !self.collisions || grid.outline.is_none() || grid.wall_distance(stand.point, reach) >= reach {
            return true;
        }
        let square = (stand.point / SQUARE).as_ivec2();
        let around = Grid::span((square - 1).max(IVec2::ZERO), square + 1);
        let mut others = around.filter_map(|at| self.near_walls.get(&((at.y * self.squares.x + at.x) as usize)));
        if others.any(|other| (stand.is_centred || other.is_centred) && other.point.distance(stand.point) < SQUARE) {
            return false;
        }
        self.near_walls.insert(self.square_at(stand.point), stand);
        true
    }

    fn mark(&mut self, index: usize) {
        self.taken[index / 64] |= u64::from(self.collisions) << (index % 64);
        self.marked.push(index / 64);
    }

    /// Up to `count` points anywhere on the mainland. Fewer means that it is full.
    pub fn fill_mainland(&mut self, count: usize, rng: &mut Rng) -> Vec<Vec2> {
        self.fill_part(None, Some(self.land.regions.mainland.as_slice()), count, rng)
    }

    /// Up to `count` points in an area. If `islands` are given, in order, it uses only those.
    pub fn fill(&mut self, area: &Area, islands: Option<&[u32]>, count: usize, rng: &mut Rng) -> Vec<Vec2> {
        // Each part gets its share of what is left, and then any part that has room takes the rest.
        let (grid, mut points) = (&self.land.grid, Vec::new());
        let parts = grid.parts_of(area);
        let ground =
            |part: &Area| grid.cells_of(part.bounds).filter(|&it| grid.is_on(part, it) && !grid.is_wall(it)).count();
        let shares = if parts.len() > 1 { Vec::from_iter(parts.iter().map(ground)) } else { Vec::new() };
        for (n, share) in shares.iter().enumerate() {
            let wanted = (count - points.len()) * share / shares[n..].iter().sum::<usize>().max(1);
            points.extend(self.fill_part(Some(&parts[n]), islands, wanted, rng));
        }
        for part in &parts {
            points.extend(self.fill_part(Some(part), islands, count - points.len(), rng));
        }
        points
    }

    fn fill_part(&mut self, area: Option<&Area>, islands: Option<&[u32]>, count: usize, rng: &mut Rng) -> Vec<Vec2> {
        /// After this many misses in a row, guessing is slower than listing what is left.
        const PATIENCE: u32 = 200;
        if !self.land.has_ground() {
            return Vec::new();
        }
        let grid = &self.land.grid;
        let bounds = area.map_or(Rect { min: Vec2::ZERO, max: grid.size }, |area| area.bounds);
        let lattice = Lattice::new(bounds);
        let holds = |area: &Area, point| area.contains(point) && grid.is_on(area, grid.cell_at(point));
        let within = |at: IVec2| Some(lattice.point(at)).filter(|&point| area.is_none_or(|area| holds(area, point)));
        let mut points = Vec::with_capacity(count);
        let mut misses = 0;
        while points.len() < count && misses < PATIENCE {
            let guess = match area {
                Some(_) => IVec2::new(rng.i32(0..lattice.points.x), rng.i32(0..lattice.points.y)),
                None => lattice.nearest(self.land.random_point(rng)),
            };
            let found = within(guess).and_then(|point| self.take(point, area, islands));
            misses = if found.is_some() { 0 } else { misses + 1 };
            points.extend(found);
        }
        let rest = Grid::span(IVec2::ZERO, lattice.points - 1).filter_map(|at| self.take(within(at)?, area, islands));
        points.extend(rest.take(count - points.len()));
        if grid.outline.is_some() {
            // The lattice may miss a narrow passage altogether.
            let cells = grid.patch_of(bounds).iter().filter(|&cell| grid.is_passable(cell));
            let middles = cells.filter_map(|cell| grid.middle_of_passage(grid.centre(cell)));
            let is_left = |&middle: &Vec2| area.is_none_or(|area| holds(area, middle));
            let rest = middles.filter(is_left).filter_map(|middle| self.take_centred(middle, islands));
            points.extend(rest.take(count - points.len()));
        }
        if !self.collisions {
            return points.into_iter().cycle().take(count).collect();
        }
        points
    }

    /// A point near each of the `dealt` spots, until one has no room left. `crowds` counts the agents at each spot.
    pub fn near_each(&mut self, spots: &[Spot], dealt: &[u32], crowds: &mut [u32], rng: &mut Rng) -> Vec<Vec2> {
        let mut points = Vec::with_capacity(dealt.len());
        for batch in dealt.chunks(64).map(|batch| batch.iter().map(|&spot| spot as usize)) {
            // These loads only prefetch. Here the cache misses overlap; in the loop below they would come one by one.
            batch.clone().for_each(|spot| _ = black_box((crowds[spot], spots[spot].radius)));
            for point in batch.clone().map(|spot| spots[spot].position) {
                self.land.prefetch(point);
                black_box(self.taken.get(self.square_at(point) / 64).copied());
            }
            for spot in batch {
                let Some(point) = self.near(&spots[spot], crowds[spot], rng) else { return points };
                points.push(point);
                crowds[spot] += 1;
            }
        }
        points
    }

    /// A point in a spot's circle, or as near as there is room. `crowd` agents are there already.
    fn near(&mut self, spot: &Spot, crowd: u32, rng: &mut Rng) -> Option<Vec2> {
        /// Square metres per agent.
        const ELBOW_ROOM: f32 = 0.4;
        const TRIES: u32 = 2000;
        let island = self.land.regions.all.get(spot.region as usize).map(|region| region.island);
        let islands = island.as_ref().map(std::slice::from_ref);
        let crowd = if self.collisions { crowd } else { 0 };
        let mut radius = spot.radius.max((crowd as f32 * ELBOW_ROOM / std::f32::consts::PI).sqrt());
        for _ in 0..TRIES {
            let offset = Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * radius * rng.f32().sqrt();
            if let Some(point) = self.take(spot.position + (offset / PITCH).round() * PITCH, None, islands) {
                return Some(point);
            }
            radius *= 1.003;
        }
        None
    }
}

/// Points spread evenly over a rectangle.
struct Lattice {
    corner: Vec2,
    points: IVec2,
    step: Vec2,
}

impl Lattice {
    fn new(rect: Rect) -> Self {
        let size = rect.max - rect.min;
        let points = (size / PITCH + 1e-3).as_ivec2().max(IVec2::ONE);
        Self { corner: rect.min, points, step: size / points.as_vec2() }
    }

    fn point(&self, at: IVec2) -> Vec2 {
        self.corner + (at.as_vec2() + 0.5) * self.step
    }

    fn nearest(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / self.step).as_ivec2()
    }
}
