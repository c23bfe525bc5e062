//! Walls of any shape, as the edges of the floor. Distances to them are exact, whatever the cells that routes use.

use std::{collections::HashMap, sync::Arc};

use glam::{DVec2, IVec2, Vec2};

use super::{Grid, Obstacle, polygons::Edge};
use crate::{
    error::{Error, Result},
    text::thousands,
};

/// The range of a query for the nearest wall, in metres.
pub(crate) const REACH: f32 = 0.8;
/// The side of a square of the uniform grid that indexes the edges, in metres.
pub(super) const SQUARE: f32 = 1.6;
pub(super) const MAX_EDGES: usize = 1_000_000;
/// The most that the edges' lengths may add up to, in metres.
const MAX_LENGTH: f64 = 2e6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    pub edges: Vec<Edge>,
    /// In metres: how much thicker than their edges the walls are. A large body is one of the usual size among walls
    /// that have grown by the difference.
    pub grown: f32,
    squares: IVec2,
    /// For each square, where its run in `near` starts. That run lists the edges within reach of the square.
    starts: Vec<u32>,
    near: Vec<u32>,
    /// For each square, whether its [`landmark`] is on the floor.
    is_on_floor: Vec<bool>,
    /// For each square that has any, the obstacles within reach of it, each with its key.
    obstacles: HashMap<IVec2, Vec<(u32, Arc<Obstacle>)>>,
}

impl Outline {
    /// The edges lie between the origin and `size`.
    pub(super) fn new(edges: Vec<Edge>, size: Vec2) -> Result<Self> {
        let length: f64 = edges.iter().map(|edge| f64::from(edge.from.distance(edge.to))).sum();
        if edges.len() > MAX_EDGES || length > MAX_LENGTH {
            let (most, longest) = (thousands(MAX_EDGES as u64), thousands(MAX_LENGTH as u64 / 1000));
            return Err(Error::input(format!("its walls are past the limit of {most} edges, or of {longest} km"))
                .help("remove hatching, lettering and noise"));
        }
        Ok(Self::indexed(edges, (size / SQUARE).as_ivec2() + 1, 0.0))
    }

    /// The same edges, with no obstacles, as walls that are thicker by this many metres.
    pub(super) fn grown_by(&self, grown: f32) -> Self {
        Self::indexed(self.edges.clone(), self.squares, grown)
    }

    fn indexed(edges: Vec<Edge>, squares: IVec2, grown: f32) -> Self {
        let (is_on_floor, (starts, near, obstacles)) = (landmarks_on_floor(&edges, squares), Default::default());
        let mut outline = Self { edges, grown, squares, starts, near, is_on_floor, obstacles };
        let pairs = (0..).zip(&outline.edges).flat_map(|(n, edge)| outline.squares_near(edge).map(move |at| (at, n)));
        let mut pairs: Vec<(u32, u32)> = pairs.collect();
        pairs.sort_unstable();
        let mut passed = 0;
        let start = |square| {
            passed += pairs[passed..].iter().take_while(|pair| pair.0 < square).count();
            passed as u32
        };
        outline.starts = (0..=squares.element_product() as u32).map(start).collect();
        outline.near = pairs.into_iter().map(|pair| pair.1).collect();
        outline
    }

    /// In metres: how far from an edge its wall is seen.
    pub(super) fn reach(&self) -> f32 {
        REACH + self.grown
    }

    pub(super) fn add(&mut self, key: u32, obstacle: &Arc<Obstacle>) {
        for square in self.squares_around(obstacle) {
            self.obstacles.entry(square).or_default().push((key, Arc::clone(obstacle)));
        }
    }

    pub(super) fn remove(&mut self, key: u32, obstacle: &Obstacle) {
        for square in self.squares_around(obstacle) {
            self.obstacles.entry(square).or_default().retain(|held| held.0 != key);
        }
    }

    fn squares_around(&self, obstacle: &Obstacle) -> impl Iterator<Item = IVec2> + use<> {
        let bounds = obstacle.bounds.grown(self.reach());
        Grid::span(self.square_at(bounds.min), self.square_at(bounds.max))
    }

    fn obstacles_near(&self, point: Vec2) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.get(&self.square_at(point)).into_iter().flatten().map(|held| &*held.1)
    }

    fn square_at(&self, point: Vec2) -> IVec2 {
        (point / SQUARE).as_ivec2().clamp(IVec2::ZERO, self.squares - 1)
    }

    fn squares_near(&self, &Edge { from, to }: &Edge) -> impl Iterator<Item = u32> {
        let reach = self.reach();
        let rows = self.square_at(from.min(to) - reach).y..=self.square_at(from.max(to) + reach).y;
        rows.flat_map(move |row| {
            let at = |y: f32| from.lerp(to, ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0));
            let band = [row as f32 * SQUARE - reach, (row + 1) as f32 * SQUARE + reach];
            let [a, b] = if from.y == to.y { [from, to] } else { band.map(at) };
            let columns = self.square_at(a.min(b) - reach).x..=self.square_at(a.max(b) + reach).x;
            columns.map(move |column| (row * self.squares.x + column) as u32)
        })
    }

    /// The edges of the floor and of obstacles that are within reach of the point's square, and perhaps some more.
    pub(super) fn edges_near(&self, point: Vec2) -> impl Iterator<Item = &Edge> {
        self.own_edges_near(point).chain(self.obstacles_near(point).flat_map(|obstacle| &obstacle.edges))
    }

    fn own_edges_near(&self, point: Vec2) -> impl Iterator<Item = &Edge> {
        let square = self.square_at(point);
        let at = (square.y * self.squares.x + square.x) as usize;
        self.near[self.starts[at] as usize..self.starts[at + 1] as usize].iter().map(|&n| &self.edges[n as usize])
    }

    /// The nearest point of a wall within `REACH`, and the distance to it, which is negative inside the wall.
    pub(super) fn nearest(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let own = self.nearest_edge(point);
        if self.obstacles.is_empty() && self.grown == 0.0 {
            return own;
        }
        let of_obstacles = self.obstacles_near(point).filter_map(|obstacle| obstacle.nearest(point));
        let (foot, distance) = own.into_iter().chain(of_obstacles).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < self.reach())
            .then(|| (foot + (point - foot).normalize_or_zero() * self.grown, distance - self.grown))
    }

    fn nearest_edge(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let mut best = (self.reach().powi(2), None);
        for foot in self.own_edges_near(point).map(|edge| edge.nearest(point)) {
            if point.distance_squared(foot) < best.0 {
                best = (point.distance_squared(foot), Some(foot));
            }
        }
        best.1.map(|foot| (foot, if self.encloses(point) { best.0.sqrt() } else { -best.0.sqrt() }))
    }

    /// Whether a point is on the floor, by the number of edges between it and its square's landmark. The side of the
    /// nearest edge would not tell: the two sides of a sliver are equally near, and rounding may even swap them.
    fn encloses(&self, point: Vec2) -> bool {
        let square = self.square_at(point);
        let (start, end) = (landmark(square), point.as_dvec2());
        let parts =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0);
        let edges = self.own_edges_near(point).map(|edge| [edge.from.as_dvec2(), edge.to.as_dvec2()]);
        let crossed = edges.filter(|&edge| parts([start, end], edge) && parts(edge, [start, end])).count();
        self.is_on_floor[(square.y * self.squares.x + square.x) as usize] != (crossed % 2 == 1)
    }

    /// For each row of cells, where the line through their centres passes from wall to floor and back, in order.
    pub(super) fn crossings(&self, rows: i32, cell: f32) -> Vec<Vec<f32>> {
        let mut crossings = vec![Vec::new(); rows as usize];
        for edge in &self.edges {
            let [first, last] = [edge.from.min(edge.to), edge.from.max(edge.to)].map(|end| (end.y / cell) as i32);
            for row in (first - 1).max(0)..=(last + 1).min(rows - 1) {
                crossings[row as usize].extend(edge.x_at((row as f32 + 0.5) * cell));
            }
        }
        crossings.iter_mut().for_each(|row| row.sort_by(f32::total_cmp));
        crossings
    }

    /// The floor's area, in square metres.
    pub(super) fn area(&self) -> f64 {
        self.edges.iter().map(|edge| edge.from.as_dvec2().perp_dot(edge.to.as_dvec2()) / 2.0).sum()
    }
}

/// A point near the middle of a square. Its coordinates are irrational, so that no edge passes through it.
fn landmark(square: IVec2) -> DVec2 {
    (square.as_dvec2() + DVec2::new(std::f64::consts::LOG10_E, std::f64::consts::FRAC_PI_6)) * f64::from(SQUARE)
}

/// For each square, row by row, whether an odd number of edges lie to the left of its landmark.
fn landmarks_on_floor(edges: &[Edge], squares: IVec2) -> Vec<bool> {
    let mut is_odd = vec![false; squares.element_product() as usize];
    let (first, side) = (landmark(IVec2::ZERO), f64::from(SQUARE));
    for [from, to] in edges.iter().map(|edge| [edge.from.as_dvec2(), edge.to.as_dvec2()]) {
        let [top, bottom] = [from.min(to), from.max(to)].map(|end| ((end.y - first.y) / side).ceil() as i32);
        for row in top.max(0)..bottom.min(squares.y) {
            let x = from.x + (to.x - from.x) * (landmark(IVec2::new(0, row)).y - from.y) / (to.y - from.y);
            let column = (((x - first.x) / side).ceil() as i32).max(0);
            if column < squares.x {
                is_odd[(row * squares.x + column) as usize] ^= true;
            }
        }
    }
    for row in is_odd.chunks_mut(squares.x as usize) {
        (1..row.len()).for_each(|column| row[column] ^= row[column - 1]);
    }
    is_odd
}

/// The edges between a grid's walls and its floor. It stops soon after `MAX_EDGES`.
pub(super) fn trace(grid: &Grid) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::NEG_X)] {
        let (length, lines) = (grid.cells.dot(along), grid.cells.dot(across.abs()));
        for line in 0..=lines {
            let corner = |step: i32| along * step + across.abs() * line;
            // 1 where only the cell on the left is floor, and -1 where only that on the right is.
            let side = |step: i32| {
                let left = corner(step) + across.min(IVec2::ZERO);
                i32::from(grid.is_wall(left - across)) - i32::from(grid.is_wall(left))
            };
            let (mut start, mut held) = (0, 0);
            for (step, side) in (0..=length).map(|step| (step, side(step))) {
                if side != held {
                    let [from, to] = [start, step].map(|step| corner(step).as_vec2() * grid.cell);
                    edges.extend((held != 0).then_some(if held > 0 {
                        Edge { from, to }
                    } else {
                        Edge { from: to, to: from }
                    }));
                    (start, held) = (step, side);
                }
            }
            if edges.len() > MAX_EDGES {
                return edges;
            }
        }
    }
    edges
}
