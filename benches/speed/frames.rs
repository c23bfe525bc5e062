//! What a frame of `town` with the mood heatmap costs to draw, at each level of detail.

use cpu_time::ProcessTime;
use madding::{Error, Simulation, unstable::testing::Frames};

use crate::{AGENTS, ROUNDS, begin};

const SIZE: [u32; 2] = [1280, 720];
/// In metres: the heights of views in which agents are large points, figures and characters.
const VIEWS: [(&str, Option<f32>); 4] =
    [("whole map", None), ("points, 70 m", Some(70.0)), ("figures, 40 m", Some(40.0)), ("close-up, 6 m", Some(6.0))];
/// The close-up is of a place with this many agents in it, in both towns.
const FACES: usize = 30;

/// The median CPU time over all threads, in milliseconds.
fn cost(mut work: impl FnMut() -> Result<(), Error>) -> Result<f64, Error> {
    let mut times = Vec::new();
    for _ in 0..3 * ROUNDS {
        let began = ProcessTime::now();
        work()?;
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn busy_place(town: &Simulation) -> Result<[f64; 2], Error> {
    let all: Vec<[f64; 2]> = town.agents()?.iter().map(|agent| agent.position()).collect();
    let around = |[x, y]: [f64; 2]| all.iter().filter(|at| (at[0] - x).abs() < 5.3 && (at[1] - y).abs() < 3.0).count();
    let inland = all.iter().step_by(all.len() / 500).filter(|at| at[0].min(at[1]) > 100.0);
    Ok(*inland.min_by_key(|&&at| around(at).abs_diff(FACES)).expect("a town has people"))
}

pub fn frames() -> Result<(), Error> {
    println!("{:16} {:>8} {:>8} {:>14}", "a frame", "agents", "CPU ms", "culling in it");
    for agents in [AGENTS, 10 * AGENTS] {
        let mut town = begin("town", agents)?;
        town.step(50)?;
        let (centre, mut frames) = (busy_place(&town)?, Frames::new(&town, SIZE)?);
        for (name, height) in VIEWS {
            let whole = cost(|| frames.draw(&town, height.map(|height| (centre, height))))?;
            println!("{name:16} {agents:8} {whole:8.1} {:14.1}", cost(|| frames.cull(&town))?);
        }
    }
    Ok(())
}
