//! Walls of any shape, as the edges of the floor. Distances to them are exact, whatever the cells that routes use.

use glam::{IVec2, Vec2};

use super::{Grid, polygons::Edge};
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

#[derive(Debug, PartialEq)]
pub(crate) struct Outline {
    pub edges: Vec<Edge>,
    squares: IVec2,
    /// For each square, where its run in `near` starts. That run lists the edges within `REACH` of the square.
    starts: Vec<u32>,
    near: Vec<u32>,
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
        let squares = (size / SQUARE).as_ivec2() + 1;
        let mut outline = Self { edges, squares, starts: Vec::new(), near: Vec::new() };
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
        Ok(outline)
    }

    fn square_at(&self, point: Vec2) -> IVec2 {
        (point / SQUARE).as_ivec2().clamp(IVec2::ZERO, self.squares - 1)
    }

    fn squares_near(&self, &Edge { from, to }: &Edge) -> impl Iterator<Item = u32> {
        let rows = self.square_at(from.min(to) - REACH).y..=self.square_at(from.max(to) + REACH).y;
        rows.flat_map(move |row| {
            let at = |y: f32| from.lerp(to, ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0));
            let band = [row as f32 * SQUARE - REACH, (row + 1) as f32 * SQUARE + REACH];
            let [a, b] = if from.y == to.y { [from, to] } else { band.map(at) };
            let columns = self.square_at(a.min(b) - REACH).x..=self.square_at(a.max(b) + REACH).x;
            columns.map(move |column| (row * self.squares.x + column) as u32)
        })
    }

    /// The edges within `REACH` of the point's square, and perhaps a few more.
    pub(super) fn edges_near(&self, point: Vec2) -> impl ExactSizeIterator<Item = &Edge> {
        let square = self.square_at(point);
        let at = (square.y * self.squares.x + square.x) as usize;
        self.near[self.starts[at] as usize..self.starts[at + 1] as usize].iter().map(|&n| &self.edges[n as usize])
    }

    /// The nearest point of a wall within `REACH`, and the distance to it, which is negative inside the wall.
    pub(super) fn nearest(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let mut best = (REACH * REACH, None);
        for edge in self.edges_near(point) {
            let foot = edge.nearest(point);
            let height = (edge.to - edge.from).normalize().perp_dot(point - foot);
            // Of two edges that share the nearest corner, the one that faces the point says which side it is on.
            let rank = point.distance_squared(foot) - 1e-3 * height * height;
            if rank < best.0 {
                best = (rank, Some((foot, point.distance(foot).copysign(height))));
            }
        }
        best.1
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
