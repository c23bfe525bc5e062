//! The outlines of the floor as closed rings, with stair steps drawn as diagonals.
//!
//! A diagonal cuts the teeth off a staircase of wall cells, and never fills the notches between them, so that an agent is
//! not drawn inside a wall. Only a wall that is too thin to lose its teeth gets a line through the middles of its steps.

use std::collections::HashMap;

use glam::Vec2;

use crate::world::{Grid, polygons::Edge};

/// In cells: the longest step that is part of a diagonal.
const LONGEST_TREAD: f32 = 4.0;
/// In metres. In an exact outline, a larger step is the shape of a room, and does not stand for a diagonal.
const LARGEST_EXACT_STEP: f32 = 1.01;

/// The corners of each ring, with the floor on the side that `perp` points to.
pub(super) fn rings(edges: &[Edge]) -> Vec<Vec<Vec2>> {
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    let mut leaving: HashMap<[u32; 2], Vec<usize>> = HashMap::new();
    edges.iter().enumerate().for_each(|(n, edge)| leaving.entry(key(edge.from)).or_default().push(n));
    let (mut is_used, mut rings) = (vec![false; edges.len()], Vec::new());
    for first in 0..edges.len() {
        let (mut ring, mut next) = (Vec::new(), Some(first));
        while let Some(n) = next.filter(|&n| !is_used[n]) {
            is_used[n] = true;
            ring.push(edges[n].from);
            // Where two walls touch at a corner, the ring keeps to its own floor, so that they are drawn as one.
            let turn = |other: &usize| edges[n].along().angle_to(edges[*other].along());
            let onward = leaving.get(&key(edges[n].to)).into_iter().flatten().copied();
            next = onward.filter(|&other| other == first || !is_used[other]).max_by(|a, b| turn(a).total_cmp(&turn(b)));
        }
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    rings
}

pub(super) fn sides(ring: &[Vec2]) -> impl Iterator<Item = Edge> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Edge { from, to })
}

/// The side of the cells that these edges were traced from, unless they were not.
pub(super) fn step_of(edges: &[Edge], grid: &Grid) -> Option<f32> {
    if grid.outline.is_none() {
        return Some(grid.cell);
    }
    let step = edges.iter().map(|edge| edge.along().length()).reduce(f32::min).filter(|&it| it < LARGEST_EXACT_STEP)?;
    let is_on_cells = |edge: &Edge| {
        let cells = edge.along().abs() / step;
        cells.min_element() == 0.0 && cells.distance(cells.round()) < 0.05
    };
    edges.iter().all(is_on_cells).then_some(step)
}

/// Whether an edge lies along the border of a map of this size.
pub(in crate::render) fn is_on_rim(edge: &Edge, size: Vec2) -> bool {
    let middle = edge.from.midpoint(edge.to);
    middle.min(size - middle).min_element() < 1e-3
}

/// The ring with its staircases made into diagonals. `step` is the side of a cell. A single step is left as it is.
pub(super) fn smoothed(ring: &[Vec2], step: f32, size: Vec2, is_wall: impl Fn(Vec2) -> bool) -> Vec<Vec2> {
    let count = ring.len() as isize;
    let side =
        |n: isize| Edge { from: ring[n.rem_euclid(count) as usize], to: ring[(n + 1).rem_euclid(count) as usize] };
    let cells = |n: isize| (side(n).along().length() / step).round();
    // The outline goes on in the same direction after such a side as before it.
    let is_jog = |n: isize| side(n - 1).along().dot(side(n + 1).along()) > 0.0 && !is_on_rim(&side(n), size);
    let may_rise = |n: isize| cells(n) == 1.0 && is_jog(n);
    // If a side is a riser, the length of the shortest tread between it and the next riser of its staircase.
    let tread_of = |n: isize| {
        let ways = [-1, 1].into_iter().filter(|way| is_jog(n + way) && cells(n + 2 * way) == 1.0);
        let treads = ways.filter(|way| !is_on_rim(&side(n + 2 * way), size)).map(|way| cells(n + way));
        treads.reduce(f32::min).filter(|&tread| may_rise(n) && tread <= LONGEST_TREAD)
    };
    let treads = Vec::from_iter((0..count).map(tread_of));
    let rises = |n: isize| treads[n.rem_euclid(count) as usize].is_some();

    // The ends of a riser: in the corner of the floor, and at the corner of the wall.
    let ends = |n: isize| {
        let Edge { from, to } = side(n);
        if (to - from).perp_dot(side(n + 1).along()) < 0.0 { (from, to) } else { (to, from) }
    };
    let is_thick = |n: isize| {
        let ((notch, tooth), back) = (ends(n), -side(n).along().perp());
        let block = [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]];
        rises(n) && block.into_iter().all(|[along, behind]| is_wall(tooth + along * (notch - tooth) + behind * back))
    };

    let mut corners = Vec::new();
    for n in 0..count {
        let Edge { from, to } = side(n);
        let Some(tread) = treads[n as usize] else {
            corners.extend((!rises(n - 1)).then_some(from));
            continue;
        };
        let ((notch, tooth), ahead) = (ends(n), side(n + 1).along().normalize() * step);
        // The tip of a thick wall is thin, but keeps to the line of the steps before it.
        let share = if (n - 2..=n + 2).any(is_thick) { 0.0 } else { 0.5 };
        // The diagonal runs out on a tread that leads to no further riser.
        let run_out = |way: isize, end: Vec2| {
            let leads_on = rises(n + 2 * way) && is_jog(n + way) && cells(n + way) <= LONGEST_TREAD;
            let is_last = !(rises(n + way) || leads_on);
            let room = cells(n + way) * if rises(n + 2 * way) { 0.5 } else { 1.0 };
            let length = (tread * if end == tooth { 1.0 - share } else { share }).min(room);
            (is_last && !is_on_rim(&side(n + way), size)).then_some(end + way as f32 * length * ahead)
        };
        let kept = |way: isize, end: Vec2| run_out(way, end).or(is_on_rim(&side(n + way), size).then_some(end));
        corners.extend([kept(-1, from), Some(notch.lerp(tooth, share)), kept(1, to)].into_iter().flatten());
    }
    without_straight_corners(corners, step)
}

fn without_straight_corners(mut corners: Vec<Vec2>, step: f32) -> Vec<Vec2> {
    let is_same = |a: Vec2, b: Vec2| a.distance(b) < 0.01 * step;
    corners.dedup_by(|a, b| is_same(*a, *b));
    if corners.len() > 1 && is_same(corners[0], corners[corners.len() - 1]) {
        corners.pop();
    }
    let count = corners.len();
    let turns = |&n: &usize| {
        let (before, after) = (corners[n] - corners[(n + count - 1) % count], corners[(n + 1) % count] - corners[n]);
        before.angle_to(after).abs() > 0.01
    };
    (0..count).filter(turns).map(|n| corners[n]).collect()
}

fn levels_of(edges: &[Edge]) -> Vec<f32> {
    let mut levels = Vec::from_iter(edges.iter().flat_map(|edge| [edge.from.y, edge.to.y]));
    levels.sort_by(f32::total_cmp);
    levels.dedup();
    levels
}

/// Whether `trapezoids` takes no more than a second or two. It visits each edge at each level that the edge spans.
pub(super) fn can_be_swept(edges: &[Edge]) -> bool {
    const MOST_VISITS: usize = 100_000_000;
    let levels = levels_of(edges);
    let rank = |y: f32| levels.partition_point(|&level| level < y);
    edges.iter().map(|edge| rank(edge.from.y).abs_diff(rank(edge.to.y))).sum::<usize>() <= MOST_VISITS
}

/// Cuts the inside of closed outlines into trapezoids with level tops and bottoms, by the even-odd rule. Their corners go
/// round from the top left.
pub(in crate::render) fn trapezoids(edges: &[Edge]) -> Vec<[Vec2; 4]> {
    trapezoids_between(edges).into_iter().map(|trapezoid| trapezoid.0).collect()
}

/// The same, each with the numbers of the edges on its left and its right.
pub(super) fn trapezoids_between(edges: &[Edge]) -> Vec<([Vec2; 4], [usize; 2])> {
    let downward = |edge: &Edge| if edge.from.y < edge.to.y { *edge } else { Edge { from: edge.to, to: edge.from } };
    let edges = Vec::from_iter(edges.iter().map(downward));
    let mut order = Vec::from_iter((0..edges.len()).filter(|&n| edges[n].from.y != edges[n].to.y));
    order.sort_by(|&a, &b| edges[a].from.y.total_cmp(&edges[b].from.y));
    let levels = levels_of(&edges);
    let at = |n: usize, y: f32| {
        let Edge { from, to } = edges[n];
        Vec2::new(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), y)
    };
    // For each edge that is the left side of an unfinished trapezoid: the right side, and the top.
    let mut begun: Vec<Option<(usize, f32)>> = vec![None; edges.len()];
    let (mut crossing, mut next, mut all) = (Vec::<usize>::new(), 0, Vec::new());
    let mut finish = |left: usize, begun: Option<(usize, f32)>, bottom: f32| {
        let Some((right, top)) = begun else { return };
        let corners @ [a, b, c, d] = [at(left, top), at(right, top), at(right, bottom), at(left, bottom)];
        all.extend((b.x - a.x + c.x - d.x > 1e-4).then_some((corners, [left, right])));
    };
    for (n, &y) in levels.iter().enumerate() {
        crossing.iter().filter(|&&it| edges[it].to.y <= y).for_each(|&it| finish(it, begun[it].take(), y));
        crossing.retain(|&it| edges[it].to.y > y);
        let starting = order[next..].iter().take_while(|&&it| edges[it].from.y <= y).count();
        crossing.extend(&order[next..next + starting]);
        next += starting;
        let middle = levels.get(n + 1).map_or(y, |below| below.midpoint(y));
        crossing.sort_by(|&a, &b| at(a, middle).x.total_cmp(&at(b, middle).x));
        for &[left, right] in crossing.as_chunks().0 {
            finish(right, begun[right].take(), y);
            if begun[left].is_none_or(|begun| begun.0 != right) {
                finish(left, begun[left].replace((right, y)), y);
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;
    use crate::world::{polygons::encloses, town};

    #[test]
    fn a_town_s_diagonals_take_no_floor_and_its_trapezoids_cover_it() {
        let grid = town::generate(120, 2.0, fastrand::Rng::with_seed(3));
        let is_wall = |point| grid.is_wall(grid.cell_at(point));
        let rings = Vec::from_iter(rings(&grid.edges()).iter().map(|ring| smoothed(ring, 2.0, grid.size, is_wall)));
        let edges = Vec::from_iter(rings.iter().flat_map(|ring| sides(ring)));
        assert!(edges.iter().any(|edge| edge.along().abs().min_element() > 8.0));
        let cells = || Grid::span(IVec2::ZERO, grid.cells - 1);
        assert!(cells().all(|cell| grid.is_wall(cell) || encloses(&edges, grid.centre(cell) + Vec2::new(0.01, 0.02))));
        let area: f32 = edges.iter().map(|edge| edge.from.perp_dot(edge.to) / 2.0).sum();
        let covered: f32 =
            trapezoids(&edges).iter().map(|[a, b, c, d]| (b.x - a.x + c.x - d.x) * (d.y - a.y) / 2.0).sum();
        let gain = area / grid.walkable_area() as f32;
        assert!((covered / area - 1.0).abs() < 1e-3 && (1.0..1.03).contains(&gain), "{covered} {area} {gain}");
    }
}
