//! A graph of waypoints, and its extraction from a map.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use glam::{IVec2, Vec2};

use super::Grid;

/// Each waypoint needs a bit in every agent, and the map holds a table with an entry for every pair.
pub(crate) const MAX_WAYPOINTS: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub points: Vec<Vec2>,
    /// Each link is in the lists of both its ends.
    pub links: Vec<Vec<usize>>,
}

impl Graph {
    /// Finds the crossings, corners and dead ends of the largest connected part, ordered by hops from the bottom left
    /// one. If there are more than `MAX_WAYPOINTS`, the error is their count.
    ///
    /// Adjacent identical rows count as one, and so do columns, which makes a corridor of any width one block wide.
    /// Every block of floor is then a waypoint, unless a corridor only runs straight through it.
    pub fn find(grid: &Grid) -> Result<Self, usize> {
        let [columns, rows] = [0, 1].map(|axis| bands(grid, axis));
        let last = IVec2::new(columns.len() as i32, rows.len() as i32) - 1;
        let bounds = |block: IVec2| {
            let (columns, rows) = (columns.get(block.x as usize)?, rows.get(block.y as usize)?);
            Some([IVec2::new(columns.start, rows.start), IVec2::new(columns.end, rows.end)])
        };
        let middle = |block| bounds(block).map(|[start, end]| (start + end).as_vec2() * grid.cell / 2.0);
        let is_floor = |block| middle(block).is_some_and(|point| grid.is_passable(grid.cell_at(point)));
        let is_waypoint = |block: &IVec2| {
            let is_straight = |[west, east, north, south]: [bool; 4]| west == east && north == south && west != north;
            is_floor(*block) && !is_straight(Grid::sides(*block).map(is_floor))
        };
        let blocks = Vec::from_iter(Grid::span(IVec2::ZERO, last).filter(is_waypoint));
        let number = |block: IVec2| blocks.binary_search_by_key(&(block.y, block.x), |block| (block.y, block.x)).ok();
        let linked = |&block: &IVec2| {
            let along =
                |side: IVec2| (1..).map(|n| block + n * (side - block)).take_while(|&on| is_floor(on)).find_map(number);
            Grid::sides(block).into_iter().filter_map(along).collect()
        };
        // A dead end's waypoint is as far from the end wall as from the side walls.
        let point = |block: IVec2| {
            let size = bounds(block).map(|[start, end]| (end - start).as_vec2() * grid.cell)?;
            let way_in = match Vec::from_iter(Grid::sides(block).into_iter().filter(|&side| is_floor(side)))[..] {
                [side] => (block - side).as_vec2(),
                _ => Vec2::ZERO,
            };
            Some(middle(block)? + way_in * (size - size.min_element()) / 2.0)
        };
        let (points, links) = (blocks.iter().copied().filter_map(point).collect(), blocks.iter().map(linked).collect());
        let all = Self { points, links };
        let part = all.largest_part();
        if part.len() > MAX_WAYPOINTS {
            return Err(part.len());
        }
        let corner = Vec2::Y * grid.size;
        let first = part.into_iter().min_by_key(|&n| all.points[n].distance(corner).to_bits());
        let order = Vec::from_iter(first.into_iter().flat_map(|first| all.by_hops(first)).map(|found| found.0));
        let renumbered = |n: &usize| order.iter().position(|old| old == n);
        Ok(Self {
            points: order.iter().map(|&n| all.points[n]).collect(),
            links: order.iter().map(|&n| all.links[n].iter().filter_map(renumbered).collect()).collect(),
        })
    }

    fn largest_part(&self) -> Vec<usize> {
        let mut is_found = vec![false; self.points.len()];
        let parts = (0..self.points.len()).map(|start| self.search(start, &mut is_found));
        parts.max_by_key(Vec::len).unwrap_or_default().into_iter().map(|found| found.0).collect()
    }

    /// Breadth-first search: the waypoints reachable from `start`, each with its number of hops, the fewest first.
    pub fn by_hops(&self, start: usize) -> Vec<(usize, u32)> {
        self.search(start, &mut vec![false; self.points.len()])
    }

    fn search(&self, start: usize, is_found: &mut [bool]) -> Vec<(usize, u32)> {
        let mut is_new = |n: usize| !std::mem::replace(&mut is_found[n], true);
        let (mut found, mut done) = (Vec::from_iter(is_new(start).then_some((start, 0))), 0);
        while let Some(&(at, hops)) = found.get(done) {
            found.extend(self.links[at].iter().filter(|&&next| is_new(next)).map(|&next| (next, hops + 1)));
            done += 1;
        }
        found
    }

    /// The shortest distance along the links from `start` to each waypoint, in metres (Dijkstra).
    pub fn lengths_from(&self, start: usize) -> Vec<f32> {
        let mut lengths = vec![f32::INFINITY; self.points.len()];
        // Floats that are not negative sort as their bits do.
        let mut front = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, at))) = front.pop() {
            if lengths[at].is_infinite() {
                lengths[at] = f32::from_bits(bits);
                let onward = |next: usize| lengths[at] + self.points[at].distance(self.points[next]);
                front.extend(self.links[at].iter().map(|&next| Reverse((onward(next).to_bits(), next))));
            }
        }
        lengths
    }

    /// The ends of each link, once.
    pub fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let pairs = self.links.iter().enumerate().flat_map(|(a, links)| links.iter().map(move |&b| [a, b]));
        pairs.filter(|[a, b]| a < b).map(|pair| pair.map(|n| self.points[n]))
    }
}

/// The runs of columns (axis 0) or of rows that have their walls in the same places.
fn bands(grid: &Grid, axis: usize) -> Vec<Range<i32>> {
    let (along, across) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
    let is_like_last = |line: i32| {
        let mut cells = (0..grid.cells[1 - axis]).map(|n| line * along + n * across);
        cells.all(|cell| grid.is_wall(cell) == grid.is_wall(cell - along))
    };
    let inner = (1..grid.cells[axis]).filter(|&line| !is_like_last(line));
    let edges = Vec::from_iter([0].into_iter().chain(inner).chain([grid.cells[axis]]));
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
