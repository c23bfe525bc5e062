//! Lays out where a spot's queue stands: along the line that the scenario draws, or else wherever there is room.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::TAU};

use glam::{IVec2, Vec2};

use super::{Land, Spot};
use crate::{
    scenario::{QUEUE_PITCH, points_along},
    world::{Grid, Patch},
};

/// The directions in which a queue can run.
const WAYS: u32 = 16;
/// How many points past its fences agents enter a line, so that they go round the fences' ends with room to spare.
pub(super) const FORECOURT: usize = 3;

/// The standing points of a queue, as offsets from its spot. It leaves the spot in the direction with the most room,
/// and bends along walls.
pub(crate) fn lay_queue(land: &Land, spot: &Spot, length: u32) -> Vec<Vec2> {
    let (first, mut points) = (points_within(spot), vec![spot.position]);
    let (way, _) = roomiest_way(land, spot, first + length as usize);
    go_on(land, &mut points, way, first + length as usize);
    points[first..].iter().map(|point| point - spot.position).collect()
}

/// The standing points of a queue that the scenario does not draw. If the longest way from the spot winds, as it does
/// through fenced lanes, the queue follows that way. Otherwise it is that of [`lay_queue`].
pub(super) fn find_line(land: &Land, spot: &Spot, length: usize) -> Vec<Vec2> {
    /// A way winds if it is this many times as long as the longest straight one.
    const WINDING: f32 = 1.5;
    /// A queue of up to this many stays along the walls if it can, where it is least in the way.
    const SHORT: usize = 20;
    let (first, mut points) = (points_within(spot), vec![spot.position]);
    let wanted = first + length;
    let (way, straight) = roomiest_way(land, spot, wanted);
    go_on(land, &mut points, way, wanted);
    let is_bunched = points[wanted - 1] == points[wanted - 2];
    if !land.grid.open && spot.is_reachable() && straight < wanted && (length > SHORT || is_bunched) {
        let winding = points_along(&longest_way(land, spot.position, QUEUE_PITCH * wanted as f32));
        if winding.len() as f32 >= (WINDING * straight as f32).min(wanted as f32).max(2.0) {
            points = continued(land, winding, wanted);
        }
    }
    points[first..wanted].to_vec()
}

/// The standing points of a drawn line, without those that are built over, and continued past its end to `length`.
pub(super) fn follow_line(land: &Land, spot: &Spot, corners: &[Vec2], length: usize) -> Vec<Vec2> {
    let mut points = points_along(corners);
    points.retain(|&point| land.grid.fits_body(point));
    if points.len() < 2 { find_line(land, spot, length) } else { continued(land, points, length) }
}

/// The number of the point at which agents enter a line: past all that have a fence on either side.
pub(super) fn entrance_of(land: &Land, line: &[Vec2]) -> usize {
    /// In metres: how far off a fence can be, and the steps in which it is looked for.
    const FENCE: f32 = 2.0;
    const STEP: f32 = 0.2;
    let meets_wall = |from: Vec2, way: Vec2| {
        (1..=(FENCE / STEP) as u32).any(|n| land.grid.wall_distance(from + way * STEP * n as f32, STEP) < 0.6 * STEP)
    };
    let is_fenced = |pair: &[Vec2]| {
        let aside = (pair[1] - pair[0]).normalize_or_zero().perp();
        meets_wall(pair[0], aside) && meets_wall(pair[0], -aside)
    };
    line.windows(2).rposition(is_fenced).map_or(0, |last| last + 1 + FORECOURT)
}

/// How many points of a line that starts at the spot are left to those who use the spot.
fn points_within(spot: &Spot) -> usize {
    ((spot.radius + 0.5 * QUEUE_PITCH) / QUEUE_PITCH).ceil() as usize
}

fn is_free(land: &Land, point: Vec2) -> bool {
    /// The least distance from a wall, in metres.
    const ELBOW_ROOM: f32 = 0.3;
    land.island_at(point).is_some() && land.grid.wall_distance(point, ELBOW_ROOM) >= ELBOW_ROOM
}

/// The direction in which most points fit in a straight line from the spot, and how many do, up to `wanted`.
fn roomiest_way(land: &Land, spot: &Spot, wanted: usize) -> (Vec2, usize) {
    // Probe in half steps, so as not to step over a thin wall.
    let clearance = |way: Vec2| {
        (1..=2 * wanted).take_while(|&n| is_free(land, spot.position + way * (0.5 * QUEUE_PITCH * n as f32))).count()
    };
    // Vary the order by position, so that queues in open ground do not all point the same way.
    let turn = spot.position.element_sum();
    let ways = (0..WAYS).map(|n| Vec2::from_angle(TAU * (n as f32 + turn.floor()) / WAYS as f32));
    let (way, half_steps) = ways.map(|way| (way, clearance(way))).max_by_key(|it| it.1).expect("there are ways");
    (way, half_steps / 2)
}

/// A line of at least two points, made at least `wanted` points long.
fn continued(land: &Land, mut points: Vec<Vec2>, wanted: usize) -> Vec<Vec2> {
    let way = (points[points.len() - 1] - points[points.len() - 2]).normalize_or(Vec2::X);
    go_on(land, &mut points, way, wanted);
    points
}

/// Adds points until there are `wanted`. The line runs in the direction `way`, and bends as little as it must.
fn go_on(land: &Land, points: &mut Vec<Vec2>, mut way: Vec2, wanted: usize) {
    for _ in points.len()..wanted {
        let last = points[points.len() - 1];
        let bends = (0..WAYS - 4)
            .map(|n| Vec2::from_angle(TAU / WAYS as f32 * n.div_ceil(2) as f32 * if n % 2 == 0 { 1.0 } else { -1.0 }));
        let is_clear = |way: &Vec2| {
            let next = last + *way * QUEUE_PITCH;
            is_free(land, next)
                && is_free(land, last.midpoint(next))
                && points.iter().all(|point| point.distance(next) > 0.9 * QUEUE_PITCH)
        };
        // With nowhere left to go, the rest bunch up at the end.
        let next = bends.map(|bend| bend.rotate(way)).find(is_clear);
        way = next.unwrap_or(way);
        points.push(last + next.unwrap_or_default() * QUEUE_PITCH);
    }
}

/// The corners of a route from `start` that keeps to the middle of passages and passes no door, found by Dijkstra's
/// algorithm. It is the route of `length` metres that ends nearest to its start, or else the longest that there is.
fn longest_way(land: &Land, start: Vec2, length: f32) -> Vec<Vec2> {
    /// Bounds the search of open ground.
    const MOST_CELLS: usize = 150_000;
    /// In metres: a cell that is nearer than this to a wall is dearer.
    const BERTH: f32 = 1.0;
    /// Standing points cut the corners of a route, so it has to be this much longer than their line.
    const SLACK: f32 = 1.1;
    #[derive(Clone, Copy)]
    struct Visit {
        cell: IVec2,
        /// The number of the visit before it.
        before: usize,
        walked: f32,
    }
    let (grid, length) = (&land.grid, SLACK * length);
    let is_open = |cell| land.regions.at(grid, cell).is_some() && grid.door_at(cell).is_none() && !grid.is_ghost(cell);
    let window = Patch::of(grid.cell_at(start)).grown((length / grid.cell) as i32 + 2).within(grid.whole());
    let mut is_done = vec![false; (window.last - window.first + 1).element_product() as usize];
    let mut visits = vec![Visit { cell: grid.cell_at(start), before: 0, walked: 0.0 }];
    // Costs are not negative, so their bits sort as they do.
    let (mut frontier, mut done) = (BinaryHeap::from([Reverse((0u32, 0usize))]), Vec::new());
    while let Some(Reverse((cost, number))) = frontier.pop().filter(|_| done.len() < MOST_CELLS) {
        let Visit { cell, walked, .. } = visits[number];
        if window.index(cell).is_none_or(|index| std::mem::replace(&mut is_done[index], true)) {
            continue;
        }
        done.push(number);
        for step in Grid::span(-IVec2::ONE, IVec2::ONE).filter(|_| walked < length) {
            let next = cell + step;
            let cuts_no_corner =
                || step.x * step.y == 0 || (is_open(next.with_x(cell.x)) && is_open(next.with_y(cell.y)));
            if window.index(next).is_some_and(|index| !is_done[index]) && is_open(next) && cuts_no_corner() {
                let clear = grid.index(next).map_or(0.0, |index| f32::from(land.clear_rings[index]) * grid.cell);
                let stride = step.as_vec2().length() * grid.cell;
                let cost = f32::from_bits(cost) + stride * (1.0 + 3.0 * (1.0 - clear / BERTH).max(0.0));
                frontier.push(Reverse((cost.to_bits(), visits.len())));
                visits.push(Visit { cell: next, before: number, walked: walked + stride });
            }
        }
    }
    let merit = |&number: &usize| {
        let Visit { cell, walked, .. } = visits[number];
        (walked.min(length).to_bits(), Reverse(grid.centre(cell).distance(start).to_bits()))
    };
    let end = done.into_iter().max_by_key(merit);
    let back = std::iter::successors(end, |&number| Some(visits[number].before)).take_while(|&number| number != 0);
    let mut corners = Vec::from_iter(back.map(|number| grid.centre(visits[number].cell)).chain([start]));
    corners.reverse();
    corners
}
