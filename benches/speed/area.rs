//! What a map's area costs: the same `town` on a map, and on one ten times as large.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use madding::{Error, Overrides, Scenario, Simulation};

use super::{Case, Run, TOWN_WARM_UP, compare};

const AGENTS: u64 = 10_000;
/// In metres. Each holds one house.
pub const PLOT: usize = 18;

/// x0, y0, x1, y1. No two are alike, so no part of the map can stand for another.
fn houses(plots: usize) -> Vec<[usize; 4]> {
    let mut rng = fastrand::Rng::with_seed(1);
    let house = |n: usize| {
        let (x, y) = (n % plots * PLOT, n / plots * PLOT);
        [x + rng.usize(2..7), y + rng.usize(2..7), x + rng.usize(11..17), y + rng.usize(11..17)]
    };
    (0..plots * plots).map(house).collect()
}

pub fn as_cells(plots: usize) -> String {
    let mut rows = vec![vec!['.'; plots * PLOT]; plots * PLOT];
    for [x0, y0, x1, y1] in houses(plots) {
        rows[y0..y1].iter_mut().for_each(|row| row[x0..x1].fill('#'));
    }
    rows.iter().map(|row| String::from_iter(row) + "\n").collect()
}

fn as_wkt(plots: usize) -> String {
    let ring = |[x0, y0, x1, y1]: [usize; 4]| format!("({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0})");
    let rings = [[0, 0, plots * PLOT, plots * PLOT]].into_iter().chain(houses(plots)).map(ring);
    format!("POLYGON ({})", Vec::from_iter(rings).join(", "))
}

/// `madding check` does all that a start does with the map, and compiles no shaders.
pub fn preparation(map: &Path) -> f64 {
    let began = Instant::now();
    let mut check = Command::new(env!("CARGO_BIN_EXE_madding"));
    let output = check.args(["check", "town", "--agents", &AGENTS.to_string(), "--map"]).arg(map).output();
    assert!(output.expect("the command was built").status.success());
    began.elapsed().as_secs_f64()
}

fn started(map: &Path, agents: u64) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(&Scenario::load("town", &Overrides::new().agents(agents).map(map))?)?;
    simulation.step(1).map(|()| simulation)
}

pub fn area() -> Result<(), Error> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (kind, write, sizes) in [("cells", as_cells as fn(usize) -> String, [18, 57]), ("WKT", as_wkt, [8, 25])] {
        let (mut cases, mut times) = (Vec::new(), Vec::new());
        for plots in sizes {
            let map = folder.path().join("map");
            std::fs::write(&map, write(plots)).expect("room for a map");
            times.push(preparation(&map));
            let mut simulation = started(&map, AGENTS)?;
            simulation.step(TOWN_WARM_UP)?;
            cases.push(Case {
                name: format!("{kind} {} m", plots * PLOT),
                agents: AGENTS,
                run: Run::Ours(Box::new(simulation)),
            });
        }
        println!(
            "{kind}: the maps are prepared in {:.2} s and {:.2} s, {:.1}x",
            times[0],
            times[1],
            times[1] / times[0]
        );
        compare(&mut cases)?;
    }
    if let Some(data) = std::env::var_os("MADDING_DATA") {
        let began = Instant::now();
        started(&PathBuf::from(data).join("movingai/Boston_0_1024.map"), super::AGENTS)?;
        println!("town on Boston_0_1024, from the file to the end of the first tick: {:.1?}", began.elapsed());
    }
    Ok(())
}
