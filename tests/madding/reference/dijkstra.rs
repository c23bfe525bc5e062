//! The cheapest way over a level, by Dijkstra's search on a fine lattice whose steps go in 32 directions.

use std::{cmp::Reverse, collections::BinaryHeap};

/// x0, y0, x1, y1
pub type Rect = [f64; 4];

const PITCH: f64 = 0.25;

pub struct Level {
    pub side: f64,
    pub walls: Vec<Rect>,
    /// Each area with the cost of a metre in it. The last that holds a point counts.
    pub areas: Vec<(Rect, f64)>,
}

pub fn distance_to([x0, y0, x1, y1]: Rect, [x, y]: [f64; 2]) -> f64 {
    (x0 - x).max(x - x1).max(0.0).hypot((y0 - y).max(y - y1).max(0.0))
}

impl Level {
    pub fn cost_at(&self, point: [f64; 2]) -> f64 {
        self.areas.iter().rfind(|area| distance_to(area.0, point) == 0.0).map_or(1.0, |area| area.1)
    }

    pub fn cost_along(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let costs = samples(from, to).map(|point| self.cost_at(point));
        (to[0] - from[0]).hypot(to[1] - from[1]) * costs.iter().sum::<f64>() / costs.len() as f64
    }

    pub fn fits_body(&self, point: [f64; 2]) -> bool {
        point.iter().all(|axis| (0.2..=self.side - 0.2).contains(axis))
            && self.walls.iter().all(|&wall| distance_to(wall, point) >= 0.2)
    }

    /// A function that gives the least cost from a point to any that `is_goal`.
    pub fn least_costs(&self, is_goal: impl Fn([f64; 2]) -> bool) -> impl Fn([f64; 2]) -> f64 {
        let across = (self.side / PITCH) as i32;
        let point = |[x, y]: [i32; 2]| [x, y].map(|n| (f64::from(n) + 0.5) * PITCH);
        let index = move |[x, y]: [i32; 2]| (y * across + x) as usize;
        let nodes = Vec::from_iter((0..across * across).map(|n| [n % across, n / across]));
        let is_free = Vec::from_iter(nodes.iter().map(|&node| self.fits_body(point(node))));
        let is_free = |node: [i32; 2]| node.iter().all(|n| (0..across).contains(n)) && is_free[index(node)];
        let steps = (0..49).map(|n| [n % 7 - 3, n / 7 - 3]);
        let steps = Vec::from_iter(steps.filter(|[x, y]: &[i32; 2]| (2..4).all(|n| x % n != 0 || y % n != 0)));
        let mut least = vec![f64::INFINITY; nodes.len()];
        let goals = nodes.iter().filter(|&&node| is_free(node) && is_goal(point(node)));
        let mut front = BinaryHeap::from_iter(goals.map(|&node| Reverse((0, node))));
        while let Some(Reverse((bits, node))) = front.pop() {
            if least[index(node)].is_finite() {
                continue;
            }
            least[index(node)] = f64::from_bits(bits);
            // Walls are thicker than the longest step.
            let open = steps.iter().map(|[x, y]| [node[0] + x, node[1] + y]).filter(|&next| is_free(next));
            for next in open.filter(|&next| least[index(next)].is_infinite()) {
                front.push(Reverse(((least[index(node)] + self.cost_along(point(node), point(next))).to_bits(), next)));
            }
        }
        move |at| least[index(at.map(|axis| (axis / PITCH) as i32))]
    }
}

fn samples(from: [f64; 2], to: [f64; 2]) -> [[f64; 2]; 6] {
    std::array::from_fn(|n| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (n as f64 + 0.5) / 6.0))
}
