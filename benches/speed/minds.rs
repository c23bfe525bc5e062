//! What the dearer things that minds do cost, beside a tick of `town`.

use cpu_time::ProcessTime;
use madding::{Error, Overrides, Scenario, Simulation, unstable::testing};

use super::{AGENTS, Case, ROUND_TICKS, Run, TICK, TOWN_WARM_UP, begin, compare};

/// The pass that applies events, over the rounds of thinks that hold a speech and a poll, and then the count.
pub fn poll() -> Result<(), Error> {
    const MILLION: u64 = 1_000_000;
    let mut town = begin("town", MILLION)?;
    town.step(3 * ROUND_TICKS)?;
    let kernels = testing::profile(&mut town, ROUND_TICKS)?.0;
    let tick = kernels.iter().map(|kernel| kernel.1).sum::<std::time::Duration>();
    drop(town);
    let mut election = begin("election", MILLION)?;
    let mut round_at = |second: u32| {
        election.step(ROUND_TICKS * second - election.ticks())?;
        let kernels = testing::profile(&mut election, 5)?.0;
        Ok::<_, Error>(kernels.iter().find(|kernel| kernel.0 == "apply_events").expect("it has events").1 * 5)
    };
    let [speech, asking] = [round_at(20)?, round_at(24)?];
    let began = std::time::Instant::now();
    testing::sample(&mut election)?;
    let count = began.elapsed();
    let ratio = (speech + asking + count).div_duration_f64(tick);
    println!(
        "the speech {speech:.0?}, asking {asking:.0?}, counting {count:.0?}; a tick of town {tick:.0?}; {ratio:.2}x"
    );
    Ok(())
}

/// `academy` as it goes, and then with every student made to plan a whole potion anew in the same moment.
pub fn planning() -> Result<(), Error> {
    compare(&mut [Case::ours("town", AGENTS)?, Case::ours("academy", AGENTS)?])?;
    let everyone = Overrides::new()
        .agents(AGENTS)
        .set("quirks.alarm", "{ test = 'time >= 30', episode = 'fear' }")
        .set("groups.students.quirks.alarm", true);
    let mut academy = Simulation::new(&Scenario::load("academy", &everyone)?)?;
    academy.step(TOWN_WARM_UP - 2 * ROUND_TICKS)?;
    let (mut times, mut waits, mut most) = (Vec::new(), vec![0; AGENTS as usize + 1], (0, 0));
    for _ in 0..8 * ROUND_TICKS {
        let began = ProcessTime::now();
        academy.step(1)?;
        times.push(began.elapsed());
        let intents = testing::intents(&academy)?;
        for (wait, intent) in waits.iter_mut().zip(&intents) {
            *wait = if intent.is_searching { *wait + 1 } else { 0 };
            most.0 = most.0.max(*wait);
        }
        most.1 = most.1.max(intents.iter().filter(|intent| intent.is_searching).count());
    }
    times.sort();
    let ratio = times[times.len() - 1].div_duration_f64(times[times.len() / 2]);
    let (wait, waiting) = (most.0 as f32 * TICK, most.1);
    println!("all replan: the worst tick is {ratio:.2}x the median; up to {waiting} wait, the longest for {wait:.1} s");
    Ok(())
}

/// Every layer of the mind in the same agents: the cost of a tick, and the memory.
pub fn village() -> Result<(), Error> {
    compare(&mut [Case::ours("town", AGENTS)?, Case::ours("village", AGENTS)?])?;
    for name in ["town", "village"] {
        let summary = begin(name, AGENTS)?.summary()?;
        println!("{name}: {} bytes an agent", (summary.gpu_bytes - summary.map_bytes) / summary.agents);
    }
    Ok(())
}

/// `park` at its fullest, five hours after its gates open.
pub fn park() -> Result<(), Error> {
    const FULLEST: u32 = 6000;
    let mut park = begin("park", AGENTS)?;
    park.step(FULLEST)?;
    let summary = park.summary()?;
    println!("{} are in the park", summary.agents - summary.left - summary.to_come);
    let park = Case { name: format!("park {AGENTS}"), agents: AGENTS, run: Run::Ours(Box::new(park)) };
    compare(&mut [Case::ours("town", AGENTS)?, park])
}
