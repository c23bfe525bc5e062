//! Experiments at doors.

use glam::Vec2;

use super::trial::{Rect, Stream, Trial};
use crate::study::film::{Film, least, mean, most};
use crate::{error::Result, study::Lab};

/// Two rooms of 10 x 10 m side by side, and a door in the middle of the wall between them.
fn two_rooms(width: f64, wall: f64) -> [Rect; 3] {
    let door = [9.0, 5.0 - width / 2.0, 11.0 + wall, 5.0 + width / 2.0];
    [[0.0, 0.0, 10.0, 10.0], door, [10.0 + wall, 0.0, 20.0 + wall, 10.0]]
}

pub(super) struct Bottleneck {
    /// Persons per metre of width per second, leaving out the first and the last tenth of the crowd.
    pub flow: f64,
    pub passed: f64,
    pub closest: f64,
    pub reversals: f64,
}

/// A crowd waits before a passage 1 m deep. A wide one gets a larger crowd, so that a queue forms there too.
pub(super) fn bottleneck(lab: &Lab, width: f64) -> Result<Bottleneck> {
    const DOOR: f32 = 10.0;
    let count = (100.0 * width).max(150.0) as usize;
    let streams = &[Stream::new(count as u32, [0.0, 0.0, 10.0, 10.0], [15.0, 0.0, 16.0, 10.0])];
    let films =
        Trial { floor: &two_rooms(width, 1.0), streams, copies: 10, exits: true }.film(lab, [0.0, 400.0], 0.1)?;
    let passages = |film: &Film| {
        let mut through = vec![false; count];
        let first =
            film.steps().filter(|step| step.from.x > DOOR + 0.5 && !std::mem::replace(&mut through[step.agent], true));
        Vec::from_iter(first.map(|step| step.time))
    };
    let (times, tenth) = (Vec::from_iter(films.iter().map(passages)), count / 10);
    let flow =
        |times: &Vec<f64>| times.get(9 * tenth).map_or(0.0, |late| (8 * tenth) as f64 / (late - times[tenth]) / width);
    Ok(Bottleneck {
        flow: mean(times.iter().map(flow)),
        passed: mean(times.iter().map(|times| times.len() as f64 / count as f64)),
        closest: least(films.iter().map(Film::closest)),
        reversals: most(films.iter().map(|film| reversals(film, DOOR))),
    })
}

/// How many times a second an agent that is held up before the door reverses its direction.
fn reversals(film: &Film, door: f32) -> f64 {
    /// In metres a second: slower is standing, and faster is no longer queueing.
    const SHUFFLING: [f32; 2] = [0.05, 0.5];
    let mut last = vec![Vec2::ZERO; film.frames[0].len()];
    let reversed = film.steps().filter_map(|step| {
        let moved = if step.velocity.length() > SHUFFLING[0] { step.velocity } else { Vec2::ZERO };
        let before = std::mem::replace(&mut last[step.agent], moved);
        (step.from.x < door && moved.length() < SHUFFLING[1]).then_some(f64::from(before.dot(moved) < 0.0))
    });
    mean(reversed) / film.pause
}

/// 50 against 50 through one door: the longest time to clear it, and the least distance between two agents.
pub(super) fn both_ways(lab: &Lab) -> Result<(f64, f64)> {
    let floor = two_rooms(1.0, 0.2);
    let streams =
        &[(floor[0], 15.0), (floor[2], 4.2)].map(|(room, end)| Stream::new(50, room, [end, 0.0, end + 1.0, 10.0]));
    let films = Trial { floor: &floor, streams, copies: 10, exits: true }.film(lab, [0.0, 300.0], 0.1)?;
    Ok((most(films.iter().flat_map(Film::steps).map(|step| step.time)), least(films.iter().map(Film::closest))))
}

/// The longest time that two agents take to pass a door that they approach symmetrically, at the same speed.
pub(super) fn mirrored(lab: &Lab) -> Result<f64> {
    let streams = &[3.0, 7.0].map(|y| Stream::of_one([7.0, y], 1.34, [13.0, 0.0, 14.0, 10.0]));
    Trial { floor: &two_rooms(0.8, 0.2), streams, copies: 100, exits: true }.clearing_times(lab, 60).map(most)
}

/// How long 1,000 agents take to leave a 30 x 20 m room by doors of 1 m: the two of one long wall, or those of both.
pub(super) fn room_time(lab: &Lab, doors: usize) -> Result<f64> {
    let corners = &[[7.0, 0.0], [22.0, 0.0], [7.0, 23.5], [22.0, 23.5]][..doors];
    let room = [0.0, 2.0, 30.0, 22.0];
    let passages = corners.iter().map(|&[x, y]| [x, f64::min(y, 21.0), x + 1.0, f64::max(y + 0.5, 3.0)]);
    let goals = corners.iter().map(|&[x, y]| [x, y, x + 1.0, y + 0.5]).collect();
    let streams = &[Stream { count: 1000, start: room, goals, speed: None }];
    Trial { floor: &Vec::from_iter(passages.chain([room])), streams, copies: 3, exits: true }
        .clearing_times(lab, 600)
        .map(mean)
}
