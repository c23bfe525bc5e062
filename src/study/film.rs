//! Runs an experiment, and records the agents' positions as a "film".

use glam::Vec2;
use rstar::RTree;

use crate::{error::Result, sim::Simulation};

/// For each copy, when its last agent left; infinite if that took over `limit` seconds.
pub(super) fn clearing_times(mut simulation: Simulation, limit: u32) -> Result<Vec<f64>> {
    for _ in 0..limit {
        simulation.step(simulation.scenario.ticks_in(1.0))?;
        if simulation.clock()?.live == 0 {
            break;
        }
    }
    let mut times = vec![0.0; simulation.scenario.copies as usize];
    for agent in simulation.agents()?.iter() {
        let time = &mut times[agent.copy() as usize];
        *time = agent.left_at().unwrap_or(f64::INFINITY).max(*time);
    }
    Ok(times)
}

/// A film of each copy, with a frame every `pause` seconds from `from` until `until` or until all have left.
pub(super) fn films(mut simulation: Simulation, [from, until]: [f64; 2], pause: f64) -> Result<Vec<Film>> {
    let agents = simulation.scenario.agents_per_copy() as usize;
    let [from, until, ticks] = [from, until, pause].map(|seconds| simulation.scenario.ticks_in(seconds));
    let mut films = vec![Film { pause, frames: Vec::new() }; simulation.scenario.copies as usize];
    for moment in (from..=until).step_by(ticks as usize) {
        simulation.step(moment - simulation.ticks)?;
        let (strides, mut frame) = (simulation.strides()?, vec![None; agents * films.len()]);
        strides.iter().for_each(|stride| {
            frame[stride.index as usize] = Some(simulation.scenario.world.in_plan(stride.end).truncate())
        });
        films.iter_mut().zip(frame.chunks(agents)).for_each(|(film, frame)| film.frames.push(frame.to_vec()));
        if strides.is_empty() {
            break;
        }
    }
    Ok(films)
}

#[derive(Clone)]
pub(super) struct Film {
    /// Between frames, in seconds.
    pub pause: f64,
    /// Where each agent is as seen from above, unless it has left.
    pub frames: Vec<Vec<Option<Vec2>>>,
}

/// One agent, from one frame to the next.
pub(super) struct Step {
    pub agent: usize,
    /// From the film's start to the step's end.
    pub time: f64,
    pub from: Vec2,
    pub velocity: Vec2,
}

impl Film {
    /// Every agent's steps, in time order.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.frames.windows(2).zip(1u32..).flat_map(move |(pair, frame)| {
            pair[0].iter().zip(&pair[1]).enumerate().filter_map(move |(agent, (&from, &to))| {
                let velocity = (to? - from?) / self.pause as f32;
                Some(Step { agent, time: f64::from(frame) * self.pause, from: from?, velocity })
            })
        })
    }

    /// The least distance between two centres in any frame.
    pub fn closest(&self) -> f64 {
        let in_frame = |frame: &Vec<Option<Vec2>>| {
            let tree = RTree::bulk_load(frame.iter().flatten().map(Vec2::to_array).collect());
            least(tree.iter().filter_map(|&at| Some(tree.nearest_neighbor_iter_with_distance_2(at).nth(1)?.1.into())))
        };
        least(self.frames.iter().map(in_frame)).sqrt()
    }
}

pub(super) fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

pub(super) fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
