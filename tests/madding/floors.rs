//! What floors keep apart, and what works across them.

use madding::Overrides;

use crate::{
    links::{TWO_FLOORS, link},
    snapshots::assert_resumes,
    support::*,
};

/// Two floors of 30 x 20 m. The stair `near` is at the top of the plan, and `far` at the bottom.
pub fn house() -> String {
    let stair = |name, y: f64| {
        link(name, "kind = 'stairs'", &[("ground", [10.0, y, 10.0, y + 2.0]), ("upper", [16.0, y, 16.0, y + 2.0])])
    };
    format!("{TWO_FLOORS}{}{}", stair("near", 0.0), stair("far", 18.0))
}

/// A group of one that stands at a point.
pub fn stander(name: &str, point: [f64; 3], keys: &str) -> String {
    format!(
        "places.{name}_spot = {{ spots = [{point:?}], radius = 0.3 }}
        groups.{name} = {{ count = 1, spawn = '{name}_spot', {keys} }}\n"
    )
}

#[test]
fn nothing_passes_through_a_floor_and_everything_passes_onto_a_stair() {
    let keys = "variables = { near = 0, struck = 0, hit = 0 }";
    let cast = [("source", [8.5, 1.0, 0.0]), ("beside", [7.3, 1.0, 0.0]), ("above", [8.5, 1.0, 3.5])];
    let body = house()
        + &cast.map(|(name, at)| stander(name, at, keys)).concat()
        + "groups.climber = { count = 0, spare = 1, variables = { near = 0, struck = 0, hit = 0 } }
        emotions = {}\nsignals = { seen.reach = 'sight', heard.reach = 9 }
        actions.wave = { groups = 'source', score = 'time < 3', seconds = 1, emit = 'seen' }
        actions.shout = { groups = 'source', score = 0.5, seconds = 1, emit = 'heard' }
        events = [{ every = 1, set.near = 'nearby' }, { every = 1, groups = 'source', set.fear = 1 },
            { at = 2, place = 'source_spot', radius = 9, set.struck = 1 }, { name = 'bang', injected = true, set.hit = 1 }]";
    let mut simulation = start(&body);
    simulation.add_agents_3d("climber", &[[10.4, 1.0, 0.2]]).unwrap();
    simulation.step(80).unwrap();
    simulation.inject_at_3d("bang", [8.5, 1.0, 0.0], 9.0).unwrap();
    assert_near(points(&simulation)[3][2], 0.4 * 3.5 / 6.0, 0.1);
    assert!(distance(positions(&simulation)[0], positions(&simulation)[2]) < 0.6);
    for name in ["near", "struck", "hit", "fear", "seen.time", "heard.time"] {
        let agents = simulation.agents().unwrap();
        let reached = Vec::from_iter(agents.iter().map(|agent| agent.value(name) > Some(0.0)));
        assert_eq!(reached[1..], [true, false, true], "{name}");
    }
}

#[test]
fn routes_over_floors_heed_costs_doors_and_obstacles() {
    let body = house()
        + &stander("plain", [5.0, 3.0, 0.0], "speed = 2")
        + &stander("fussy", [5.0, 4.0, 0.0], "speed = 2, costs.landing = 50")
        + "world.editable = true\ngroups.later = { count = 0, spare = 4, speed = 2 }
        places.landing = { floor = 'upper', rect = [16, 0, 19, 5] }
        places.gate = { floor = 'upper', rect = [16, 0, 16.2, 2], door = 'open' }
        places.desk = { spots = [[25, 3, 3.5]], exit = true }\nactions.work = { go = 'desk', score = 1 }
        events = [{ name = 'lock', injected = true, shut = 'gate' }, { name = 'unlock', injected = true, open = 'gate' }]";
    let mut simulation = start(&body);
    simulation.step(600).unwrap();
    let mut walk = |change: &dyn Fn(&mut madding::Simulation)| {
        change(&mut simulation);
        let id = simulation.add_agents_3d("later", &[[5.0, 3.0, 0.0]]).unwrap()[0];
        assert!(leaving_times(&mut simulation, 900)[id as usize].is_finite());
        walks(&simulation)[id as usize]
    };
    // The way by the near stair is 21 m long, and that by the far one 39 m.
    let across = [[16.0, -1.0], [18.0, -1.0], [18.0, 2.6], [16.0, 2.6]];
    assert!(walk(&|it| it.inject("lock").unwrap()) > 38.0);
    assert!(walk(&|it| it.inject("unlock").and_then(|()| it.add_obstacle_3d(&across, 0.0).map(drop)).unwrap()) < 24.0);
    let round = walk(&|it| it.add_obstacle_3d(&across, 3.5).map(drop).unwrap());
    assert!(round > 38.0, "{round}");
    let first = walks(&simulation);
    assert!(first[0] < 24.0 && first[1] > 38.0, "{first:?}");
}

/// Families queue upstairs, and go down again by a lift or the stairs.
pub fn cafe() -> String {
    let shaft = [22.0, 9.0, 24.0, 9.0];
    house()
        + &link("lift", "kind = 'lift', capacity = 3", &[("ground", shaft), ("upper", shaft)])
        + "copies = 2\nties.family = { size = 3, groups = 'guests' }
        places.hall.rect = [0, 5, 8, 15]\nplaces.street = { rect = [28, 0, 30, 20], exit = true }
        places.counter = { floor = 'upper', spots = [[20, 4]], servers = 1, queue = 12 }
        places.view = { floor = 'upper', scatter = 3, radius = 2 }
        groups.guests = { count = 12, spawn = 'hall', variables = { stage = 0, high = 0 } }
        groups.chairs = { like = 'guests', count = 4, barred_from = 'stairs' }
        actions.look = { go = 'view', together = 'family', when = 'stage == 0', score = 1, set.stage = 1 }
        actions.buy = { go = 'counter', when = 'stage == 1', score = 1, seconds = 2, set = { stage = 2, high = 'z' } }
        actions.leave = { go = 'street', when = 'stage == 2', score = 1 }\n"
}

#[test]
fn parties_and_queues_work_upstairs_and_every_output_has_the_height() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\nseconds = 400\n{}", cafe()));
    folder.succeed("run s.toml --out out --trajectory 1");
    let (summary, agents) = (folder.json("out/summary.json"), folder.csv("out/agents.csv"));
    assert!(summary["left"] == 32 && summary["health"]["stuck"] == 0, "{summary}");
    assert!(agents.iter().all(|row| number(row, "high") == 3.5 && number(row, "z") == 0.0));
    let text = folder.read("out/trajectory.txt");
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let heights = Vec::from_iter(rows.map(|line| line.split_whitespace().nth(4).unwrap().parse::<f64>().unwrap()));
    assert!([0.0, 1.75, 3.5].iter().all(|wanted| heights.iter().any(|z| (z - wanted).abs() < 0.2)));
}

#[test]
fn a_run_on_floors_goes_on_from_a_snapshot_and_a_fork_cannot_move_a_link() {
    assert_resumes(&scenario(&cafe()), 300, 300);
    let snapshot = run(&cafe(), 10).snapshot().unwrap();
    let moved = Overrides::new().set("floors.upper.elevation", 5);
    let error = madding::Simulation::resume_on(&device(), &snapshot, &moved).unwrap_err().to_string();
    assert!(error.contains("cannot change the walls, the links"), "{error}");
}

#[test]
fn an_agent_follows_a_partner_to_another_floor() {
    let body = house()
        + &stander("child", [22.0, 10.0, 3.5], "actor = true").replace("count = 1, ", "")
        + &stander("parent", [22.0, 10.0, 0.0], "speed = 2")
        + "actions.fetch = { groups = 'parent', with = 'child', score = 1, seconds = 99 }";
    let mut simulation = run(&body, 500);
    assert!(walks(&simulation)[1] > 25.0 && points(&simulation)[1][2] == 3.5, "{:?}", points(&simulation));
    assert_healthy(&mut simulation);
}

#[test]
fn an_actor_is_steered_to_the_floor_that_its_height_picks() {
    let body = house()
        + &stander("player", [5.0, 5.0, 0.0], "actor = true, speed = 2").replace("count = 1, ", "")
        + "actions.walk = { groups = 'player', go = 'pointer' }";
    let mut simulation = start(&body);
    for z in [3.5, 0.0] {
        simulation.steer_3d("player", [22.0, 10.0, z]).unwrap();
        simulation.step(400).unwrap();
        assert!(distance(positions(&simulation)[0], [22.0, 10.0]) < 1.0, "{:?}", points(&simulation));
        assert_near(points(&simulation)[0][2], z, 0.01);
    }
}

#[test]
fn a_finding_and_an_explanation_name_the_floor() {
    let folder = Folder::new();
    let body = stander("one", [5.0, 5.0, 4.0], "speed = 1");
    folder.write(
        "s.toml",
        format!(
            "format = 1\nseconds = 20\nfloors = {{ ground.size = [9, 9], attic = {{ size = [9, 9], elevation = 4 }} }}
            {body}places.street = {{ rect = [0, 0, 2, 9], exit = true }}\nactions.leave = {{ go = 'street', score = 1 }}"
        ),
    );
    folder.succeed("run s.toml --out out");
    let summary = folder.json("out/summary.json");
    let finding = summary["findings"].as_array().unwrap().iter().find(|it| it["kind"] == "unreachable").unwrap();
    assert!(finding["floor"] == "attic" && finding["z"] == 4.0, "{finding}");
    assert!(folder.succeed("explain s.toml --agent 0 --at 5").contains("attic"));
}

#[test]
fn a_picture_shows_the_floor_that_is_asked_for() {
    let folder = Folder::new();
    let crowd = "places.top = { floor = 'upper', rect = [18, 4, 28, 16] }\ngroups.all = { count = 200, spawn = 'top' }";
    folder.write("s.toml", format!("format = 1\nseconds = 0.2\n{}{crowd}", house()));
    let picture = |options: &str| {
        folder.succeed(&format!("render s.toml --height 400 --out it.png {options}"));
        Picture::read(&folder.path("it.png")).pixels
    };
    let differing = |a: Vec<[u8; 3]>, b: Vec<[u8; 3]>| a.iter().zip(&b).filter(|(a, b)| a != b).count();
    for view in ["", "--tilt 50"] {
        let [ground, upper] = ["ground", "upper"].map(|floor| {
            differing(
                picture(&format!("{view} --floor {floor}")),
                picture(&format!("{view} --floor {floor} --agents 1")),
            )
        });
        assert!(upper > 1000 && ground < upper / 10, "{view}: {ground} and {upper} pixels show the crowd");
    }
    folder.refuse("render s.toml --out it.png --floor uper", &["upper"]);
    folder.succeed("check s.toml --out plan.png");
    assert_eq!(folder.check("s.toml")["links"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "slow"]
fn slow_in_station_nobody_is_held_up_and_tempers_rise_with_the_delay_and_fall_after_it() {
    let mut simulation = simulate(&built_in("station", &Overrides::new()));
    let [before, during, after] = [2300, 3600, 3100].map(|ticks| {
        simulation.step(ticks).unwrap();
        measure(&mut simulation, "temper")
    });
    assert!(during > before + 0.3 && during > after + 0.3, "{before}, {during}, {after}");
    let summary = simulation.summary().unwrap();
    assert!(summary.left > 8000 && summary.findings.is_empty(), "{summary:?}");
}
