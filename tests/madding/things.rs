//! Things that agents drop, see and pick up.

use madding::{Overrides, Scenario, Simulation, unstable::testing};

use crate::support::*;

/// A yard with a wall most of the way across it, and beside it a pen that nobody can walk into.
const YARD: &str = r#"
copies = 2
world.wkt = "MULTIPOLYGON (((0 0, 30 0, 30 20, 0 20, 0 0), (14 3, 15 3, 15 19, 14 19, 14 3)), ((31 0, 36 0, 36 20, 31 20, 31 0)))"
world.variables.swept = 0
places = { yard.rect = [0, 0, 30, 20], pen.rect = [31, 0, 36, 20], corner.rect = [26, 8, 30, 12] }
things.litter = { most = 100, range = 40, variables.size = 1 }
groups.guests = { count = 30, spawn = "yard" }
groups.penned = { count = 10, spawn = "pen" }
groups.janitors = { count = 4, spawn = "corner", speed = 2.2, variables.walk = 0 }

[actions.unwrap]
groups = "guests"
when = "time < 1"
score = 1
seconds = 2
drop.litter.set.size = "2 + group.guests"

[actions.sweep]
groups = "janitors"
go = "litter"
when = "time > 6"
score = "-distance"
pick_up = true
add = { world.swept = "thing.size", thing.size = 5 }

[[events]]
at = 1
groups = ["guests", "penned"]
drop.litter.when = "group.penned"

[[events]]
name = "confetti"
injected = true
drop = "litter"

[measures]
litter = { on = "world", sum = "litter.count" }
size = { on = "world", sum = "litter.total.size" }
swept = { on = "world", sum = "world.swept" }
"#;

fn pieces(simulation: &Simulation, copy: u32) -> Vec<[f64; 2]> {
    testing::things(simulation, copy).unwrap().into_iter().map(|[x, y, _]| [x, y]).collect()
}

#[test]
fn litter_lies_where_it_is_dropped_and_janitors_clear_all_that_they_can_reach() {
    let mut simulation = run(YARD, 60);
    assert_eq!([measure(&mut simulation, "litter"), measure(&mut simulation, "size")], [80.0, 2.0 * (90.0 + 10.0)]);
    let side = |x: f64| usize::from(x > 14.5) + usize::from(x > 30.5);
    let lying = [0, 1].map(|copy| pieces(&simulation, copy));
    for agent in simulation.agents().unwrap().iter() {
        let (here, lying) = (agent.position(), &lying[agent.copy() as usize]);
        let within = |metres| lying.iter().filter(move |&&piece| distance(piece, here) <= metres);
        assert!(agent.group() == "janitors" || within(0.3).count() > 0, "{here:?}");
        // Near the ends of the wall, some of what is on its other side can be seen.
        let is_by_an_end = here[0] < 30.5 && !(8.0..14.0).contains(&here[1]);
        let least = within(4.99).filter(|piece| side(piece[0]) == side(here[0]) && (piece[0] - 14.5).abs() > 1.0);
        let most = within(5.01).filter(|piece| is_by_an_end || side(piece[0]) == side(here[0])).count();
        let least = if (here[0] - 14.5).abs() > 1.0 { least.count() } else { 0 };
        let seen = agent.value("litter.near").unwrap() as usize;
        assert!((least..=most).contains(&seen), "{seen} at {here:?}, not {least} to {most}");
    }

    simulation.step(100).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();
    [&mut simulation, &mut resumed].into_iter().for_each(|it| it.step(700).unwrap());
    let summary = simulation.summary().unwrap();
    assert_eq!(summary.state_hash, resumed.summary().unwrap().state_hash);
    let names = ["litter", "size", "swept"];
    assert_eq!(names.map(|name| summary.measures[name].unwrap()), [20.0, 20.0, 180.0]);
    assert!(pieces(&simulation, 1).iter().all(|piece| piece[0] > 31.0));
    // Only janitors who choose in the same tick can go for the same piece, and these four never think together.
    assert_eq!(counts(&mut simulation, "sweep"), [60, 60, 0]);
    assert_healthy(&mut simulation);

    // Each copy has 10 pieces, and gets 44 more each time.
    (0..3).for_each(|_| simulation.inject("confetti").unwrap());
    let summary = simulation.summary().unwrap();
    assert_eq!((summary.measures["litter"], pieces(&simulation, 0).len()), (Some(200.0), 100));
    assert_eq!(serde_json::to_value(&summary).unwrap()["overflow"]["things"], 2 * (10 + 3 * 44 - 100));
    assert!(summary.findings.iter().any(|finding| finding.kind == "overflow"));
}

/// The command runs on all of the adapter's threads, so that workgroups race.
#[test]
#[ignore = "slow"]
fn slow_a_scramble_for_coins_on_two_floors_replays_and_loses_none() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        r#"format = 1
        seconds = 60
        floors = { ground.size = [30, 20], upper = { size = [30, 20], elevation = 3.5 } }
        links.stair = { kind = "stairs", ends = [{ floor = "ground", line = [[10, 0], [10, 3]] }, { floor = "upper", line = [[16, 0], [16, 3]] }] }
        places = { top = { floor = "upper", rect = [18, 4, 30, 20] }, hall = { floor = "ground", rect = [0, 4, 30, 20] } }
        things.coin = { contested = true, range = 60 }
        groups.rich = { count = 100, spawn = "top", variables.purse = 5 }
        groups.poor = { count = 200, spawn = "hall", variables.purse = 0 }
        events = [{ every = 2, groups = "rich", when = "purse > 0", add.purse = -1, drop = "coin" }]
        actions.grab = { groups = "poor", go = "coin", score = "-distance", pick_up = true, add.purse = 1 }
        measures.held.sum = "purse"
        measures.grabbed = { sum = "purse", groups = "poor" }
        measures.lying = { on = "world", sum = "coin.count" }
        measures.seen_below = { sum = "coin.near", when = "z < 0.1 and y > 8" }"#,
    );
    folder.succeed("run s.toml --out a");
    folder.succeed("run s.toml --out b");
    let summary = folder.json("a/summary.json");
    assert_eq!(summary["state_hash"], folder.json("b/summary.json")["state_hash"]);
    for row in folder.csv("a/timeline.csv") {
        assert_eq!([number(&row, "held") + number(&row, "lying"), number(&row, "seen_below")], [500.0, 0.0], "{row:?}");
    }
    assert!(summary["measures"]["grabbed"].as_f64().unwrap() > 100.0, "{summary}");
    assert!(summary["actions"]["grab"]["failed"].as_u64().unwrap() > 0);
}

#[test]
fn mistakes_about_things_are_refused() {
    let refusal = |body: &str| {
        let head = "format = 1\nworld.size = [9, 9]\ngroups.all.count = 1\nplaces.bins.scatter = 1\nthings.litter = {}";
        Scenario::parse(&format!("{head}\n{body}"), &Overrides::new()).unwrap_err().to_string()
    };
    for (body, wanted) in [
        ("actions.a = { score = 1, drop = 'liter' }", "unknown thing `liter`"),
        ("actions.a = { score = 1, drop.litter.set.size = 1 }", "[things.litter]"),
        ("actions.a = { score = 1, go = 'bins', pick_up = true }", "`pick_up` is only for"),
        ("actions.a = { score = 'thing.age' }", "needs a thing"),
        ("actions.a = { score = 1, add.litter.count = 1 }", "cannot be changed"),
        ("actions.a = { score = 1, set.litter.near = 1 }", "cannot be changed"),
        ("events = [{ at = 1, on = 'world', drop = 'litter' }]", "only for agents"),
        ("things.bins = {}", "already means something"),
        ("things.coin.most = 0", "out of range"),
    ] {
        assert!(refusal(body).contains(wanted), "{}", refusal(body));
    }
}
