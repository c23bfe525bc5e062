//! Lays out where a spot's queue stands.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Land, Spot};

/// The spacing of agents in a queue, in metres.
pub(crate) const QUEUE_PITCH: f32 = 0.6;

/// The standing points of a queue, as offsets from its spot. It leaves the spot in the direction with the most room,
/// and bends along walls.
pub(crate) fn lay_queue(land: &Land, spot: &Spot, length: u32) -> Vec<Vec2> {
    const WAYS: u32 = 16;
    /// The least distance from a wall, in metres.
    const ELBOW_ROOM: f32 = 0.3;
    let is_free =
        |point: Vec2| land.island_at(point).is_some() && land.grid.wall_distance(point, ELBOW_ROOM) >= ELBOW_ROOM;
    let first = ((spot.radius + 0.5 * QUEUE_PITCH) / QUEUE_PITCH).ceil() as u32;
    // Probe in half steps, so as not to step over a thin wall.
    let clearance = |way: Vec2| {
        (1..=2 * (first + length))
            .take_while(|&n| is_free(spot.position + way * (0.5 * QUEUE_PITCH * n as f32)))
            .count()
    };
    // Vary the order by position, so that queues in open ground do not all point the same way.
    let turn = spot.position.element_sum();
    let ways = (0..WAYS).map(|n| Vec2::from_angle(TAU * (n as f32 + turn.floor()) / WAYS as f32));
    let mut way = ways.max_by_key(|&way| clearance(way)).expect("there are ways");
    let mut points = vec![spot.position];
    for _ in 1..first + length {
        let last = points[points.len() - 1];
        let bends = (0..WAYS - 4)
            .map(|n| Vec2::from_angle(TAU / WAYS as f32 * n.div_ceil(2) as f32 * if n % 2 == 0 { 1.0 } else { -1.0 }));
        let is_clear = |way: &Vec2| {
            let next = last + *way * QUEUE_PITCH;
            is_free(next)
                && is_free(last.midpoint(next))
                && points.iter().all(|point| point.distance(next) > 0.9 * QUEUE_PITCH)
        };
        // With nowhere left to go, the rest bunch up at the end.
        let next = bends.map(|bend| bend.rotate(way)).find(is_clear);
        way = next.unwrap_or(way);
        points.push(last + next.unwrap_or_default() * QUEUE_PITCH);
    }
    points[first as usize..].iter().map(|point| point - spot.position).collect()
}
