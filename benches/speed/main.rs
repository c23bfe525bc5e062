//! What an agent-tick costs, beside dodgy_2d and JuPedSim in the same run. docs/performance.md has the method.
//!
//! `cargo bench` runs every part; `cargo bench -- peer scaling` runs those named.

mod area;
mod changes;
mod floors;
mod frames;
mod game;
#[cfg(feature = "viewer")]
mod inputs;
mod jupedsim;
mod minds;
mod orca;
mod plans;
mod watching;

use std::time::Instant;

use cpu_time::ProcessTime;
use jupedsim::JuPedSim;
use madding::{Error, Overrides, Scenario, Simulation};
use orca::Orca;

const AGENTS: u64 = 50_000;
const TICK: f32 = 0.1;
/// The streams of `flow` start mixed, and have formed lanes by now; the first agent leaves after 22 s.
const FLOW_WARM_UP: u32 = 150;
/// By now the people of `town` are out of their homes and the queues have formed.
const TOWN_WARM_UP: u32 = 300;
/// The cases take turns, so that a busy moment on the machine falls on all of them.
const ROUNDS: usize = 7;
/// One simulated second, which holds every kind of tick.
const ROUND_TICKS: u32 = 10;

type Part = fn() -> Result<(), Error>;

fn main() -> Result<(), Error> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: &[(&str, Part)] = &[
        ("peer", peer),
        ("scaling", scaling),
        ("area", area::area),
        ("floors", floors::floors),
        ("plans", plans::plans),
        ("building", changes::building),
        ("congestion", changes::congestion),
        ("million", million),
        ("poll", minds::poll),
        ("planning", minds::planning),
        ("village", minds::village),
        ("park", minds::park),
        ("game", game::game),
        ("findings", watching::cost),
        ("memory", watching::host_memory),
        ("compile", compile),
        ("frames", frames::frames),
        #[cfg(feature = "viewer")]
        ("inputs", inputs::inputs),
    ];
    for &(name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n== {name}");
            part()?;
        }
    }
    Ok(())
}

struct Case {
    name: String,
    agents: u64,
    run: Run,
}

enum Run {
    Ours(Box<Simulation>),
    Orca(Orca),
    JuPedSim(JuPedSim),
}

fn begin(name: &str, agents: u64) -> Result<Simulation, Error> {
    Simulation::new(&Scenario::load(name, &Overrides::new().agents(agents))?)
}

fn mixed(name: &str, agents: u64) -> Result<Simulation, Error> {
    warmed_up(name, begin(name, agents)?)
}

fn warmed_up(name: &str, mut simulation: Simulation) -> Result<Simulation, Error> {
    simulation.step(if name == "flow" { FLOW_WARM_UP } else { TOWN_WARM_UP })?;
    Ok(simulation)
}

impl Case {
    fn ours(name: &str, agents: u64) -> Result<Self, Error> {
        Ok(Self { name: format!("{name} {agents}"), agents, run: Run::Ours(Box::new(mixed(name, agents)?)) })
    }

    /// CPU time over all threads, and wall time, in nanoseconds an agent-tick.
    fn round(&mut self) -> Result<[f64; 2], Error> {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let agent_ticks = (self.agents * u64::from(ROUND_TICKS)) as f64;
        let each = |seconds: [f64; 2]| Ok(seconds.map(|seconds| seconds * 1e9 / agent_ticks));
        match &mut self.run {
            Run::Ours(simulation) => simulation.step(ROUND_TICKS)?,
            Run::Orca(orca) => (0..ROUND_TICKS).for_each(|_| orca.tick(TICK)),
            Run::JuPedSim(peer) => return each(peer.iterate(ROUND_TICKS).expect("JuPedSim has stopped")),
        }
        each([cpu.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64()))
    }

    /// Shows that the work timed was real.
    fn check(&mut self) -> Result<String, Error> {
        let summary = match &mut self.run {
            Run::Ours(simulation) => simulation.summary()?,
            Run::JuPedSim(peer) => return Ok(format!("mean speed {:.2} m/s; {} agents", peer.speed, peer.agents)),
            Run::Orca(orca) => return Ok(format!("mean speed {:.2} m/s", orca.mean_speed())),
        };
        // Only the few who get through the door of `jam` have left.
        assert!(
            summary.left < self.agents / 100 && summary.health.non_finite + summary.health.in_walls == 0,
            "{summary:?}"
        );
        Ok(format!("{} stuck; {}", summary.health.stuck, summary.adapter))
    }
}

/// Prints each case's median cost, and its ratio to the first's.
fn compare(cases: &mut [Case]) -> Result<(), Error> {
    let mut rounds = vec![Vec::new(); cases.len()];
    for _ in 0..ROUNDS {
        for (case, rounds) in cases.iter_mut().zip(&mut rounds) {
            rounds.push(case.round()?);
        }
    }
    let median = |case: usize, clock: usize| {
        let mut times: Vec<f64> = rounds[case].iter().map(|round| round[clock]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    };
    println!("{:16} {:>8} {:>7} {:>8}", "an agent-tick", "CPU ns", "ratio", "wall ns");
    for (n, case) in cases.iter_mut().enumerate() {
        let check = case.check()?;
        println!(
            "{:16} {:8.0} {:6.2}x {:8.1}   {check}",
            case.name,
            median(n, 0),
            median(n, 0) / median(0, 0),
            median(n, 1)
        );
    }
    Ok(())
}

fn peer() -> Result<(), Error> {
    let mut orca = Orca::from_flow(&begin("flow", AGENTS)?)?;
    (0..FLOW_WARM_UP).for_each(|_| orca.tick(TICK));
    let peer = Case { name: format!("dodgy_2d {AGENTS}"), agents: AGENTS, run: Run::Orca(orca) };
    let mut cases = vec![peer, Case::ours("flow", AGENTS)?, Case::ours("town", AGENTS)?, Case::ours("jam", AGENTS)?];
    let warmed_up = |mut peer: JuPedSim| peer.iterate(FLOW_WARM_UP / 5).map(|_| peer);
    match JuPedSim::from_flow(&begin("flow", AGENTS)?, TICK.into()).and_then(warmed_up) {
        Ok(peer) => cases.push(Case { name: format!("JuPedSim {AGENTS}"), agents: AGENTS, run: Run::JuPedSim(peer) }),
        Err(error) => println!("JuPedSim is left out, as it could not be run (it needs Python with venv): {error}"),
    }
    compare(&mut cases)
}

fn scaling() -> Result<(), Error> {
    ["flow", "town"]
        .into_iter()
        .try_for_each(|name| compare(&mut [Case::ours(name, 100_000)?, Case::ours(name, 1_000_000)?]))
}

fn million() -> Result<(), Error> {
    let began = Instant::now();
    let mut town = begin("town", 1_000_000)?;
    let start_up = began.elapsed();
    town.step(5 * ROUND_TICKS)?;
    let summary = town.summary()?;
    let each = (summary.gpu_bytes - summary.map_bytes) / summary.agents;
    println!("town {}: {each} bytes an agent, and {} MiB of map", summary.agents, summary.map_bytes >> 20);
    println!(
        "start-up {start_up:.1?}, {:.0} ms a tick, {:?}",
        summary.tick_ms.median.unwrap_or(f64::NAN),
        summary.health
    );
    Ok(())
}

fn compile() -> Result<(), Error> {
    // New numbers each time, so that the driver cannot take these shaders from its cache.
    let mut fresh = fastrand::Rng::new();
    let mut text = "format = 1\nworld.generate = 'town'\nplaces.shops.scatter = 20\n".to_owned();
    text += "[groups.all]\ncount = 1000\nvariables = { hunger = 0.5, money = 10 }\n";
    for n in 0..128 {
        let (target, extra) = [
            ("", "nearby / 9"),
            ("go = 'shops'", "exp(-distance / 20)"),
            ("with = 'neighbour'", "perception * other.energy"),
        ][n % 3];
        let [a, b, c] = [(); 3].map(|()| fresh.f32());
        text += &format!(
            "[actions.a{n}]\n{target}\nwhen = 'hunger < {a} or money > {n}'\nscore = 'lerp(openness, extraversion, {b}) * {extra} + {c} * random()'\n\
             seconds = 2\nadd = {{ hunger = '{c} * neuroticism', pleasantness = {b} }}\n"
        );
    }
    let began = Instant::now();
    Simulation::new(&Scenario::parse(&text, &Overrides::new())?)?.step(1)?;
    println!("128 actions, from text to the end of the first tick: {:.1?}", began.elapsed());
    Ok(())
}
