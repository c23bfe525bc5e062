//! Experiments in corridors and on open ground.

use super::trial::{Stream, Trial};
use crate::study::film::{Film, Step, least, mean, most};
use crate::{error::Result, study::Lab};

pub(super) fn lone_walker(lab: &Lab) -> Result<f64> {
    let streams = &[Stream::of_one([1.0, 1.0], 1.33, [41.0, 0.0, 42.0, 2.0])];
    Trial { floor: &[[0.0, 0.0, 42.0, 2.0]], streams, copies: 10, exits: true }.clearing_times(lab, 60).map(mean)
}

pub(super) struct Corridor {
    /// The mean speed towards the goal.
    pub speed: f64,
    pub density: f64,
    pub closest: f64,
}

/// The corridor is so long that no effect of its ends reaches the stretch that is measured, from second 30 to 90.
pub(super) fn corridor(lab: &Lab, width: f64, density: f64, ways: usize) -> Result<Corridor> {
    const LENGTH: f64 = 420.0;
    const MEASURED: std::ops::Range<f32> = 160.0..260.0;
    let (whole, count) = ([0.0, 0.0, LENGTH, width], (density * width * LENGTH / ways as f64).round() as u32);
    let streams = [LENGTH - 1.0, 0.0].map(|end| Stream::new(count, whole, [end, 0.0, end + 1.0, width]));
    let trial = Trial { floor: &[whole], streams: &streams[..ways], copies: 2, exits: true };
    let mut films = trial.film(lab, [30.0, 90.0], 1.0)?;
    let steps = || films.iter().flat_map(Film::steps).filter(|step| MEASURED.contains(&step.from.x));
    let speed =
        mean(steps().map(|step| f64::from(step.velocity.x) * if step.agent < count as usize { 1.0 } else { -1.0 }));
    let frames: usize = films.iter().map(|film| film.frames.len() - 1).sum();
    let density = steps().count() as f64 / (frames as f64 * width * f64::from(MEASURED.end - MEASURED.start));
    for at in films.iter_mut().flat_map(|film| &mut film.frames).flatten() {
        at.take_if(|at| !MEASURED.contains(&at.x));
    }
    Ok(Corridor { speed, density, closest: least(films.iter().map(Film::closest)) })
}

/// The speed towards their goals of two mixed streams at right angles, where neither has yet run out.
pub(super) fn crossing(lab: &Lab) -> Result<f64> {
    const EACH: u32 = 3200;
    let square = [0.0, 0.0, 80.0, 80.0];
    let streams = &[[79.0, 0.0, 80.0, 80.0], [0.0, 79.0, 80.0, 80.0]].map(|goal| Stream::new(EACH, square, goal));
    let films = Trial { floor: &[square], streams, copies: 2, exits: true }.film(lab, [10.0, 25.0], 1.0)?;
    let is_measured = |step: &Step| step.from.min_element() > 45.0 && step.from.max_element() < 70.0;
    let steps = films.iter().flat_map(Film::steps).filter(is_measured);
    Ok(mean(steps.map(|step| step.velocity[step.agent / EACH as usize].into())))
}

/// The longest time that two agents take to swap ends in a corridor of 10 m.
pub(super) fn head_on(lab: &Lab) -> Result<f64> {
    let streams = &[(1.0, 9.5), (9.0, 0.0)].map(|(x, end)| Stream::of_one([x, 0.5], 1.34, [end, 0.0, end + 0.5, 1.0]));
    Trial { floor: &[[0.0, 0.0, 10.0, 1.0]], streams, copies: 100, exits: true }.clearing_times(lab, 60).map(most)
}

/// The last moment at which any agent moves, when all gather in the middle of a room.
pub(super) fn gathering(lab: &Lab) -> Result<f64> {
    /// In metres a second.
    const STILL: f32 = 0.05;
    let room = [0.0, 0.0, 20.0, 20.0];
    let streams = &[Stream::new(300, room, [9.5, 9.5, 10.5, 10.5])];
    let films = Trial { floor: &[room], streams, copies: 10, exits: false }.film(lab, [0.0, 45.0], 0.5)?;
    Ok(most(films.iter().flat_map(Film::steps).filter(|step| step.velocity.length() > STILL).map(|step| step.time)))
}
