//! What a changing world and routes that heed crowds cost, beside a tick of `town`.

use std::time::Instant;

use madding::{Error, Overrides, Scenario, Simulation};

use super::{
    AGENTS, Case, ROUND_TICKS, Run, TOWN_WARM_UP,
    area::{PLOT, as_cells},
    compare,
};

const STALLS: usize = 60;

fn town(overrides: Overrides) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(&Scenario::load("town", &overrides.agents(AGENTS))?)?;
    simulation.step(TOWN_WARM_UP).map(|()| simulation)
}

pub fn congestion() -> Result<(), Error> {
    let case = |weight: u32| {
        let run = Run::Ours(Box::new(town(Overrides::new().set("routes.congestion", weight))?));
        Ok::<_, Error>(Case { name: format!("congestion {weight}"), agents: AGENTS, run })
    };
    compare(&mut [case(0)?, case(1)?])
}

/// `town` on its own map, and on two maps of houses, of which the second has ten times the area of the first.
pub fn building() -> Result<(), Error> {
    let editable = || Overrides::new().set("world.editable", true).set("places.bakeries.spare", STALLS);
    build_stalls("its own map", town(editable())?)?;
    let folder = tempfile::tempdir().expect("a temporary folder");
    for plots in [25, 79] {
        let map = folder.path().join("map");
        std::fs::write(&map, as_cells(plots)).expect("room for a map");
        build_stalls(&format!("{} m", plots * PLOT), town(editable().map(&map))?)?;
    }
    Ok(())
}

/// A stall is an obstacle of 3 x 2 m and a spot in front of it, where some agent stands. Its time runs until the GPU
/// has done its part too.
fn build_stalls(name: &str, mut town: Simulation) -> Result<(), Error> {
    let (mut ticks, mut stalls, mut rng) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
    while stalls.len() < STALLS {
        let began = Instant::now();
        town.step(ROUND_TICKS)?;
        ticks.push(began.elapsed().as_secs_f64() / f64::from(ROUND_TICKS));
        let agent = [rng.u32(..AGENTS as u32)];
        let &[x, y] = town.read_of(&agent, &["x", "y"])?.wait()?.values() else { unreachable!("two were read") };
        let (x, y, began) = (f64::from(x), f64::from(y), Instant::now());
        town.add_obstacle(&[[x - 1.5, y + 0.5], [x + 1.5, y + 0.5], [x + 1.5, y + 2.5], [x - 1.5, y + 2.5]])?;
        let has_spot = town.add_spot("bakeries", [x, y]).is_ok();
        town.read_of(&agent, &["x"])?.wait()?;
        stalls.extend(has_spot.then(|| began.elapsed().as_secs_f64()));
    }
    ticks.sort_by(f64::total_cmp);
    stalls.sort_by(f64::total_cmp);
    let in_ticks = |seconds: f64| seconds / ticks[ticks.len() / 2];
    println!(
        "{name:12} a tick {:5.1} ms; a stall, in ticks: median {:.2}, mean {:.2}, worst {:.1}; {} of {STALLS} took over 3",
        1e3 * ticks[ticks.len() / 2],
        in_ticks(stalls[STALLS / 2]),
        in_ticks(stalls.iter().sum::<f64>() / STALLS as f64),
        in_ticks(stalls[STALLS - 1]),
        stalls.iter().filter(|&&seconds| in_ticks(seconds) > 3.0).count()
    );
    Ok(())
}
