//! What heights cost: a crowd on many floors beside the same on one, and the time to prepare a mesh.

use std::fmt::Write;

use madding::{Error, Overrides, Scenario, Simulation};

use super::{AGENTS, Case, Run, TOWN_WARM_UP, area::preparation, compare};

const FLOORS: u32 = 30;
/// Of each floor, in metres.
const SIDE: u32 = 60;
/// Few enough for the stairs to carry them, so that the crowds are alike.
const VISITORS: u64 = 1000;

/// Most stroll from spot to spot, and chat. The visitors cross the whole level.
fn crowd(name: &str, ground: &str) -> Result<Case, Error> {
    let text = format!(
        "format = 1\n{ground}\nplaces.spots = {{ scatter = 3000, radius = 2 }}
        groups.locals = {{ count = {}, decider = 'weighted', own.home = 'spots', spawn = 'home' }}
        groups.visitors = {{ count = {VISITORS}, own.home = 'spots' }}
        actions.stroll = {{ groups = 'locals', go = 'spots', score = 1, seconds = 1 }}
        actions.go_home = {{ groups = 'visitors', go = 'home', score = 1, seconds = 5 }}
        actions.chat = {{ with = 'neighbour', score = '0.2 * extraversion', seconds = 3, add.other.pleasantness = 0.1 }}", AGENTS - VISITORS
    );
    let mut simulation = Simulation::new(&Scenario::parse(&text, &Overrides::new())?)?;
    simulation.step(TOWN_WARM_UP)?;
    Ok(Case { name: name.to_owned(), agents: AGENTS, run: Run::Ours(Box::new(simulation)) })
}

/// Two stairs lead up from each floor.
fn tower() -> String {
    let floor = |n: u32| format!("floors.f{n} = {{ size = [{SIDE}, {SIDE}], elevation = {} }}\n", 3 * n);
    let stair = |(n, y): (u32, u32)| {
        let end = |n: u32, x: u32| format!("{{ floor = 'f{n}', line = [[{x}, {y}], [{x}, {}]] }}", y + 6);
        format!("links.s{n}_{y} = {{ kind = 'stairs', ends = [{}, {}] }}\n", end(n - 1, 27), end(n, 33))
    };
    (0..FLOORS).map(floor).chain((1..FLOORS).flat_map(|n| [(n, 12), (n, 42)]).map(stair)).collect()
}

/// An OBJ file of hills, with two triangles to each square.
fn hills(squares: u32, pitch: f64) -> String {
    let (mut text, row) = (String::new(), squares + 1);
    for [x, y] in (0..row * row).map(|n| [n % row, n / row].map(|it| pitch * f64::from(it))) {
        _ = writeln!(text, "v {x:.3} {:.3} {y:.3}", 2.0 * (x / 9.0).sin() * (y / 7.0).cos());
    }
    for corner in (0..squares * squares).map(|n| 1 + n / squares * row + n % squares) {
        let (right, below) = (corner + 1, corner + row);
        _ = writeln!(text, "f {corner} {below} {right}\nf {right} {below} {}", below + 1);
    }
    text
}

pub fn floors() -> Result<(), Error> {
    let (width, depth) = (6 * SIDE, FLOORS / 6 * SIDE);
    compare(&mut [
        crowd("1 floor", &format!("floors.only.size = [{width}, {depth}]"))?,
        crowd(&format!("{FLOORS} floors"), &tower())?,
        crowd("flat", &format!("world.size = [{width}, {depth}]"))?,
    ])?;
    let folder = tempfile::tempdir().expect("a temporary folder");
    let map = folder.path().join("hills.obj");
    for squares in [224, 708] {
        std::fs::write(&map, hills(squares, 0.45)).expect("room for a mesh");
        let (triangles, metres) = (2 * squares * squares, 0.45 * f64::from(squares));
        println!("a mesh of {triangles} triangles, {metres:.0} m across, is prepared in {:.1} s", preparation(&map));
    }
    Ok(())
}
