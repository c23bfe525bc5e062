//! What a crowd costs a game's thread, and what `embedded` and the stream of events cost a tick.

use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use madding::{Crowd, Device, Error, EventKind, Overrides, Scenario, Simulation, unstable::testing};

use super::{AGENTS, TOWN_WARM_UP, warmed_up};

#[path = "../../tests/madding/allocations.rs"]
mod allocations;

const TICKS: u32 = 160;

fn town(is_embedded: bool) -> Result<Scenario, Error> {
    Scenario::load("town", &Overrides::new().agents(AGENTS).set("embedded", is_embedded))
}

pub fn game() -> Result<(), Error> {
    frames()?;
    let device = Device::open(None)?;
    let without_events = testing::start(&device, &town(false)?, &Default::default())?;
    let mut runs = Vec::new();
    for run in [without_events, Simulation::on(&device, &town(false)?)?, Simulation::on(&device, &town(true)?)?] {
        runs.push((warmed_up("town", run)?, 0.0));
    }
    for _ in 0..TICKS {
        for (run, seconds) in &mut runs {
            run.events()?;
            let began = ProcessTime::now();
            run.step(1)?;
            *seconds += began.elapsed().as_secs_f64();
        }
    }
    let [events, embedded] = [1, 2].map(|n| runs[n].1 / runs[0].1);
    println!("a tick that keeps events costs {events:.3}x one that does not, and with `embedded` too, {embedded:.3}x");
    Ok(())
}

/// A game that looks for a new frame every millisecond. When one has come, it goes through all its rows and events,
/// moves its player, and asks for the next tick.
fn frames() -> Result<(), Error> {
    let columns = ["x", "y", "z", "facing", "state", "progress", "action", "gesture"];
    let mut crowd = Crowd::start(&columns, || Simulation::new(&town(true)?));
    let mut counted = [0; 3];
    let mut count = |frame: &madding::Frame| {
        assert_eq!(frame.events.lost(), 0);
        for event in frame.events.iter() {
            let kinds = [EventKind::Began, EventKind::Completed, EventKind::Failed];
            counted.iter_mut().zip(kinds).for_each(|(count, kind)| *count += u64::from(event.kind == kind));
        }
        std::hint::black_box(frame.table.rows().map(|row| row[0]).sum::<f32>());
    };
    let mut player = [0.0; 3];
    for _ in 0..TOWN_WARM_UP / 5 {
        crowd.advance(5);
        crowd.wait()?;
        crowd.frame()?.into_iter().for_each(&mut count);
        player = std::array::from_fn(|axis| crowd.last_frame().table.values()[axis].into());
    }
    let mut calls = Vec::with_capacity(2 * TICKS as usize);
    let (began, allocated) = (Instant::now(), allocations::of_this_thread());
    while crowd.last_frame().ticks < TOWN_WARM_UP + TICKS {
        if crowd.backlog() == 0 {
            let (cpu, wall) = (ThreadTime::now(), Instant::now());
            crowd.frame()?.into_iter().for_each(&mut count);
            if crowd.last_frame().ticks < TOWN_WARM_UP + TICKS {
                crowd.move_agents(&[(0, player)]);
                crowd.advance(1);
            }
            calls.push([cpu.elapsed(), wall.elapsed()]);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let (tick, allocated) = (began.elapsed() / TICKS, allocations::of_this_thread() - allocated);
    println!("a tick and its frame take {tick:.1?} of wall time");
    for (clock, name) in ["CPU", "wall"].into_iter().enumerate() {
        calls.sort_by_key(|call| call[clock]);
        let [median, longest] = [calls.len() / 2, calls.len() - 1].map(|n| calls[n][clock]);
        let [share, most] = [median, longest].map(|time| time.div_duration_f64(tick));
        println!(
            "a frame's calls take {median:.0?} of {name} time, {share:.4} of that; the longest {longest:.0?}, {most:.4}"
        );
    }
    println!("the game's thread allocated {allocated} times in {} frames", calls.len());

    let actions = crowd.call(Simulation::summary).wait()?.actions;
    let sum = |of: fn(&madding::ActionCounts) -> u64| actions.values().map(of).sum::<u64>();
    assert_eq!(counted, [sum(|it| it.chosen), sum(|it| it.completed), sum(|it| it.failed)]);
    println!("the events add up to the summary's counts of actions begun, completed and failed: {counted:?}");
    Ok(())
}
