//! What findings and statistics cost: in a tick's time, and in the host's memory.

use madding::{Error, Overrides, Scenario, Simulation, unstable};

use super::{AGENTS, Case, Run, compare, warmed_up};

/// Both cases are the very same crowd, since neither findings nor statistics change a run.
pub fn cost() -> Result<(), Error> {
    for name in ["flow", "town"] {
        let bare = Scenario::load(name, &Overrides::new().agents(AGENTS).set("findings", false))?;
        let mut bare = warmed_up(name, Simulation::new(&bare)?)?;
        unstable::drop_statistics(&mut bare);
        compare(&mut [
            Case { name: format!("{name}, bare"), agents: AGENTS, run: Run::Bare(Box::new(bare)) },
            Case::ours(name, AGENTS)?,
        ])?;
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
