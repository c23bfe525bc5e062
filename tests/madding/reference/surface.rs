//! The shortest way over a mesh, by Dijkstra's search among the points where a lattice of vertical lines meets it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use crate::shapes::{Point, Shape, heights_at};

const PITCH: f64 = 0.1;
const STEP: f64 = 0.4;
const HEADROOM: f64 = 1.8;

type Column = [i32; 2];
/// A column, and the number of one of its floors.
type Node = (Column, usize);

/// For each column, the heights at which a body of radius 0.2 m can stand.
pub struct Surface(HashMap<Column, Vec<f64>>);

fn column_of(point: Point) -> Column {
    [point[0], point[1]].map(|it| (it / PITCH).floor() as i32)
}

fn around(reach: i32) -> impl Iterator<Item = Column> {
    (-reach..=reach).flat_map(move |x| (-reach..=reach).map(move |y| [x, y]))
}

impl Surface {
    pub fn of(shape: &Shape) -> Self {
        // For each column: a height, and whether the mesh is level enough to stand on there.
        let mut hits: HashMap<Column, Vec<(f64, bool)>> = HashMap::new();
        for triangle @ [a, b, c] in shape {
            let [u, v] = [b, c].map(|to| [0, 1, 2].map(|axis| to[axis] - a[axis]));
            let normal = [1, 2, 0].map(|n| u[n] * v[(n + 1) % 3] - u[(n + 1) % 3] * v[n]);
            if normal[2].abs() >= normal[0].hypot(normal[1]) {
                let corners = triangle.map(column_of);
                let [xs, ys] = [0, 1].map(|n| {
                    corners.iter().map(|it| it[n]).min().unwrap()..=corners.iter().map(|it| it[n]).max().unwrap()
                });
                for column in xs.flat_map(|x| ys.clone().map(move |y| [x, y])) {
                    let heights =
                        heights_at(std::slice::from_ref(triangle), column.map(|n| (f64::from(n) + 0.5) * PITCH));
                    hits.entry(column).or_default().extend(heights.map(|z| (z, normal[2] > 0.0)));
                }
                continue;
            }
            // A wall is sprinkled with points.
            let parts = ([u, v].iter().map(|it| it[0].hypot(it[1]).hypot(it[2])).sum::<f64>() / PITCH) as u32 + 1;
            for [s, t] in
                (0..=parts).flat_map(|s| (0..=parts - s).map(move |t| [s, t].map(|n| f64::from(n) / f64::from(parts))))
            {
                let point = [0, 1, 2].map(|axis| a[axis] + s * u[axis] + t * v[axis]);
                hits.entry(column_of(point)).or_default().push((point[2], false));
            }
        }
        let floors = |hits: &Vec<(f64, bool)>| {
            let is_clear = |z: f64| hits.iter().all(|hit| !(z + STEP..z + HEADROOM).contains(&hit.0));
            Vec::from_iter(hits.iter().filter(|hit| hit.1 && is_clear(hit.0)).map(|hit| hit.0))
        };
        let open = Self(hits.iter().map(|(&column, hits)| (column, floors(hits))).collect());
        let has_room =
            |column, z| around(2).filter(|[x, y]| x * x + y * y <= 5).all(|by| open.beside(column, z, by).is_some());
        let roomy = |(&column, floors): (&Column, &Vec<f64>)| {
            (column, floors.iter().copied().filter(|&z| has_room(column, z)).collect())
        };
        Self(open.0.iter().map(roomy).collect())
    }

    fn beside(&self, [x, y]: Column, z: f64, [dx, dy]: Column) -> Option<Node> {
        let column = [x + dx, y + dy];
        Some((column, self.0.get(&column)?.iter().position(|floor| (floor - z).abs() <= STEP)?))
    }

    /// The length in plan, if there is a way.
    pub fn length(&self, from: Point, to: Point) -> Option<f64> {
        let node = |point: Point| {
            let near = around(5)
                .filter_map(|by| Some((by[0].pow(2) + by[1].pow(2), self.beside(column_of(point), point[2], by)?)));
            near.min().map(|it| it.1)
        };
        let (goal, mut open) = (node(to)?, BinaryHeap::from([Reverse((0, node(from)?))]));
        let mut done = std::collections::HashSet::new();
        while let Some(Reverse((millimetres, node @ (column, floor)))) = open.pop() {
            if node == goal {
                return Some(f64::from(millimetres) / 1000.0);
            }
            if done.insert(node) {
                let step = |by: Column| {
                    let length = 1000.0 * PITCH * f64::from(by[0]).hypot(by[1].into());
                    let next = self.beside(column, self.0[&column][floor], by).filter(|it| !done.contains(it))?;
                    Some(Reverse((millimetres + length.round() as u32, next)))
                };
                open.extend(around(2).filter_map(step));
            }
        }
        None
    }
}
