//! What findings and statistics cost: in a tick's time, and in the host's memory.

use cpu_time::ProcessTime;
use madding::{Error, Overrides, Scenario, Simulation, unstable::testing};

use super::{AGENTS, mixed, warmed_up};

/// The two are the very same crowd, since neither findings nor statistics change a run. They take turns tick by
/// tick, through several of the four seconds in which every kind of tick comes round.
pub fn cost() -> Result<(), Error> {
    const TICKS: u32 = 160;
    for name in ["flow", "town"] {
        let bare = Scenario::load(name, &Overrides::new().agents(AGENTS).set("findings", false))?;
        let mut pair = [warmed_up(name, Simulation::new(&bare)?)?, mixed(name, AGENTS)?];
        testing::drop_statistics(&mut pair[0]);
        let mut seconds = [0.0; 2];
        for turn in (0..2 * TICKS as usize).map(|turn| turn % 2) {
            let began = ProcessTime::now();
            pair[turn].step(1)?;
            seconds[turn] += began.elapsed().as_secs_f64();
        }
        println!("{name}: a tick with findings and statistics costs {:.3}x one without", seconds[1] / seconds[0]);
    }
    Ok(())
}

pub fn host_memory() -> Result<(), Error> {
    const SECONDS: u32 = 1000;
    let mut town = Simulation::new(&Scenario::load("town", &Overrides::new().agents(200))?)?;
    let mut first = None;
    for seconds in [SECONDS, 10 * SECONDS] {
        town.step(10 * seconds - town.ticks())?;
        town.summary()?;
        let used = memory_stats::memory_stats().map_or(f64::NAN, |stats| stats.physical_mem as f64 / 1048576.0);
        println!("resident after {seconds} s of town: {used:.1} MiB, {:.3}x", used / *first.get_or_insert(used));
    }
    Ok(())
}
