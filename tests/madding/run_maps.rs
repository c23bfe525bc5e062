//! The maps that add up over a run.

use madding::{Overrides, Simulation, Snapshot, unstable::testing::run_maps};

use crate::{floors::house, support::*};

const WALKED: usize = 0;
const PRESENT: usize = 1;
const WAITED: usize = 2;
const TROUBLE: usize = 3;

/// One of the amounts, over the cells whose middles pass a test.
fn total(simulation: &Simulation, amount: usize, is_within: impl Fn([f32; 3]) -> bool) -> f64 {
    run_maps(simulation).unwrap().iter().filter(|cell| is_within(cell.0)).map(|cell| f64::from(cell.1[amount])).sum()
}

/// Along the top, some walk to an exit. In the middle, six queue at a desk. At the bottom, one crawls.
const LANES: &str = "
    seconds = 60
    world.size = [40, 40]
    places.start.rect = [1, 4, 6, 6]
    places.out = { rect = [38, 3, 40, 7], exit = true }
    places.lobby.rect = [14, 18, 17, 22]
    places.desk = { spots = [[20, 20]], servers = 1, queue = 10 }
    places.corner.rect = [5, 35, 5.2, 35.2]
    places.far.rect = [38, 34, 40, 36]
    groups.walkers = { count = 10, spawn = 'start', mood = { pleasantness = 0.6, energy = -0.4 } }
    groups.clients = { count = 6, spawn = 'lobby' }
    groups.crawlers = { count = 1, spawn = 'corner', speed = 0.1 }
    actions.leave = { groups = 'walkers', go = 'out', score = 1 }
    actions.ask = { groups = 'clients', go = 'desk', score = 1, seconds = 500 }
    actions.crawl = { groups = 'crawlers', go = 'far', score = 1, pace = 0.1 }\n";

#[test]
fn the_sums_are_what_agents_walked_waited_and_felt_and_a_snapshot_keeps_them() {
    let mut simulation = start(&format!("copies = 2\n{LANES}"));
    simulation.step(173).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();
    simulation.step(227).unwrap();
    let waited = total(&simulation, WAITED, |[_, y, _]| (10.0..30.0).contains(&y));
    simulation.summary().unwrap();
    simulation.step(200).unwrap();
    resumed.step(427).unwrap();
    assert!(run_maps(&resumed).unwrap() == run_maps(&simulation).unwrap());

    let agents = simulation.agents().unwrap();
    let walkers = Vec::from_iter(agents.iter().filter_map(|agent| Some([agent.walked(), agent.left_at()?])));
    let [walked, stayed] = [0, 1].map(|n| walkers.iter().map(|walker| walker[n]).sum::<f64>() / 2.0);
    let at_top = |amount| total(&simulation, amount, |[_, y, _]| y < 10.0);
    assert_eq!(walkers.len(), 20);
    assert_near(at_top(WALKED), walked, 0.02 * walked);
    assert_near(at_top(PRESENT), stayed, 0.02 * stayed);
    assert!(at_top(WAITED) + at_top(TROUBLE) < 0.05 * stayed);
    // All ten cross a strip of 10 m.
    assert_near(total(&simulation, WALKED, |[x, y, _]| y < 10.0 && (15.0..25.0).contains(&x)), 100.0, 4.0);
    for (_, [_, present, _, _, pleasantness, energy]) in
        run_maps(&simulation).unwrap().into_iter().filter(|it| it.0[1] < 10.0)
    {
        assert!(present == 0.0 || ((pleasantness - 0.6).abs() < 0.01 && (energy + 0.4).abs() < 0.01));
    }
    // Five wait while one is served, which is no trouble. The crawler is stuck from its 20th second.
    let in_middle = |amount| total(&simulation, amount, |[_, y, _]| (10.0..30.0).contains(&y));
    assert_near(in_middle(WAITED) - waited, 5.0 * 20.0, 0.1);
    assert!(in_middle(TROUBLE) < 10.0);
    assert_near(total(&simulation, TROUBLE, |[_, y, _]| y > 30.0), 40.0, 1.5);
}

#[test]
fn each_floor_has_its_own_cells() {
    let mut simulation = start(&format!(
        "{}places.loft = {{ floor = 'upper', rect = [20, 8, 24, 12] }}\ngroups.all = {{ count = 7, spawn = 'loft' }}",
        house()
    ));
    simulation.step(100).unwrap();
    let in_loft = |[x, y, z]: [f32; 3]| z > 3.0 && (19.0..25.0).contains(&x) && (7.0..13.0).contains(&y);
    assert_near(total(&simulation, PRESENT, in_loft), 70.0, 1e-3);
    assert_eq!(total(&simulation, PRESENT, |at| !in_loft(at)), 0.0);
}

#[test]
fn the_pictures_show_the_run_when_everyone_has_left_and_a_variable_keeps_its_name() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{LANES}"));
    let only_walkers = "--set groups.clients.count=0 --set groups.crawlers.count=0";
    folder.succeed(&format!("run s.toml {only_walkers} --out o --save s.madding"));
    let page = folder.read("o/report.html");
    let maps = ["footfall", "waiting", "trouble", "mood"].map(|name| page.contains(&format!("id=\"map-run-{name}\"")));
    assert!(folder.json("o/summary.json")["left"] == 10 && maps == [true; 4] && !page.contains("at the end</label>"));
    // The map takes the left 400 pixels, and the walkers' lane is an eighth of the way down.
    let shows_lane = |options: &str| {
        folder.succeed(&format!("render --resume s.madding {options} --height 400 --out it.png"));
        let picture = Picture::read(&folder.path("it.png"));
        picture.at(200, 54)[1] > picture.at(200, 120)[1] + 60
    };
    assert!(shows_lane("--layer footfall"));
    assert!(!shows_lane("--layer footfall --set groups.walkers.variables.footfall=1"));
    folder.refuse("render s.toml --color footfall --out it.png", &["--layer run:footfall"]);
    folder.refuse("render s.toml --layer footfal --out it.png", &["`footfall`"]);
    folder.refuse("render s.toml --layer run:mod --out it.png", &["`run:mood`"]);
}

#[test]
fn a_snapshot_with_no_maps_resumes_with_empty_ones() {
    let saved = Snapshot::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/1-party/run.madding")).unwrap();
    let mut simulation = Simulation::resume_on(&device(), &saved, &Overrides::new()).unwrap();
    assert_eq!(total(&simulation, PRESENT, |_| true), 0.0);
    simulation.step((2.0 * f64::from(saved.ticks()) / simulation.seconds()).round() as u32).unwrap();
    let summary = simulation.summary().unwrap();
    let present = (summary.agents - summary.left - summary.to_come) as f64 / f64::from(summary.copies);
    assert_near(total(&simulation, PRESENT, |_| true), 2.0 * present, 0.01);
}

#[test]
#[ignore = "slow"]
fn slow_a_sum_goes_on_past_32_bits() {
    // 9,000 agents add 240 each a tick to one cell's pleasantness, which passes 2^32 after 199 s.
    let simulation = run(
        "copies = 9000\nworld.size = [5, 5]\nplaces.pad.rect = [2.2, 2.2, 2.3, 2.3]\n\
         groups.all = { count = 1, spawn = 'pad', mood.pleasantness = 0.875 }",
        2100,
    );
    let cells = Vec::from_iter(run_maps(&simulation).unwrap().into_iter().filter(|cell| cell.1[PRESENT] > 0.0));
    assert!(cells.len() == 1 && cells[0].1[PRESENT] == 210.0 && cells[0].1[4] == 0.875, "{cells:?}");
}
