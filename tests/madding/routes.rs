//! Finding the way.

use crate::support::*;

/// Everyone is given a home of their own anywhere, and leaves the world on reaching it.
fn going_home(agents: u32, homes: u32, keys: &str) -> String {
    format!(
        "places.homes = {{ scatter = {homes}, exit = true }}\n[groups.all]\ncount = {agents}\nown.home = 'homes'\n{keys}\n\
        [actions.go_home]\ngo = 'home'\nscore = 1"
    )
}

#[test]
fn everyone_finds_their_own_home_among_random_walls() {
    // A third of the cells are wall, which is as tangled as ground can be and still hang together.
    // The first has too many regions with homes for exact tables.
    for (seed, side, cell) in [(1, 200, 0.75), (2, 70, 0.6), (3, 40, 4.0)] {
        let rng = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
        let map = rows(side, side, |_, _| rng.borrow_mut().f32() < 0.33);
        let mut simulation = start_on(&map, cell, &format!("copies = 300\n{}", going_home(1, 9000, "speed = 2")));
        simulation.step(2500).unwrap();
        let summary = simulation.summary().unwrap();
        assert_eq!((summary.left, summary.health.unreachable), (300, 0), "seed {seed}");
    }
}

#[test]
fn a_route_may_lead_far_away_from_a_goal_that_is_just_behind_a_wall() {
    for goal in ["spots = [[2, 8]]", "rect = [1, 7, 3, 9]"] {
        let body = format!(
            "places.goal = {{ {goal}, exit = true }}\n{}[actions.go]\ngo = 'goal'\nscore = 1",
            loner("one", [2.0, 2.0], "speed = 4")
        );
        let mut simulation = start_on(&rows(560, 11, |x, y| y == 5 && x < 550), 1.0, &body);
        simulation.step(3000).unwrap();
        let agents = simulation.agents().unwrap();
        let agent = agents.iter().next().unwrap();
        assert!(
            agent.left_at().is_some() && (1090.0..1130.0).contains(&agent.walked()),
            "{agent:?} walked {}",
            agent.walked()
        );
    }
}

#[test]
fn so_may_one_to_an_agent_through_three_levels_of_hop_tables() {
    let cast = loner("one", [2.0, 2.0], "speed = 4") + &loner("two", [2.0, 8.0], "");
    let body =
        format!("ties.pair.size = 2\n{cast}[actions.visit]\ngroups = 'one'\nwith = 'pair'\nscore = 1\nseconds = 999");
    let mut simulation = start_on(&rows(560, 11, |x, y| y == 5 && x < 550), 1.0, &body);
    simulation.step(3000).unwrap();
    assert!(distance(positions(&simulation)[0], [2.0, 8.0]) < 1.5 && (1090.0..1130.0).contains(&walks(&simulation)[0]));
}

#[test]
fn an_agent_behind_a_wall_is_reached_from_anywhere_near_it() {
    // In each copy the two start at other points, and in many of them within one region.
    let body = "copies = 400\nties.pair.size = 2\ngroups.one = { count = 1, variables.met = 0 }\ngroups.two.count = 1\n\
        [actions.visit]\ngroups = 'one'\nwith = 'pair'\nwhen = 'met == 0'\nscore = 1\nset.met = 1";
    let rng = std::cell::RefCell::new(fastrand::Rng::with_seed(1));
    let tangle = rows(16, 16, |_, _| rng.borrow_mut().f32() < 0.25);
    let cup = ["........", ".######.", "......#.", "......#.", "......#.", "......#.", ".######.", "........"];
    let screens = "POLYGON ((0 0, 3 0, 3 3, 0 3, 0 0), (0.6 0.6, 1.3 0.7, 1.3 0.8, 0.7 0.7, 0.7 1.4, 0.6 1.4, 0.6 0.6), \
        (1.9 1.8, 2.4 2.4, 2.35 2.45, 1.85 1.85, 1.9 1.8))";
    for (name, mut simulation) in [
        ("cup", start_on(&cup, 2.0, body)),
        ("narrow cup", start_on(&cup, 0.8, body)),
        ("tangle", start_on(&tangle, 1.5, body)),
        ("screens", start(&format!("world.wkt = '{screens}'\n{body}"))),
        // A world that can change has larger tiles.
        ("editable screens", start(&format!("world = {{ wkt = '{screens}', editable = true }}\n{body}"))),
        ("floor", start(&format!("floors.only.text = '''{}'''\n{body}", cup.join("\n")))),
    ] {
        simulation.step(600).unwrap();
        assert_eq!(counts(&mut simulation, "visit"), [400, 400, 0], "{name}");
    }
}

#[test]
fn a_walker_gives_up_on_an_agent_that_is_behind_it_on_one_way_ground() {
    let cast = loner("one", [6.3, 1.2], "") + &loner("two", [1.5, 1.5], "");
    let body = format!(
        "ties.pair.size = 2\nplaces.lane = {{ rect = [0, 0, 16, 3], one_way = [1, 0] }}\n{cast}\
         [actions.visit]\ngroups = 'one'\nwith = 'pair'\nscore = 1"
    );
    let mut simulation = start_on(&rows(16, 3, |_, _| false), 1.0, &body);
    simulation.step(300).unwrap();
    assert_eq!(counts(&mut simulation, "visit")[1..], [0, 1]);
}

#[test]
fn a_goal_on_the_edge_of_a_cell_is_reached() {
    let mut body = "copies = 2\n".to_owned();
    for (n, hair) in [-1e-4, 0.0, 1e-4].into_iter().enumerate() {
        // These edges are those of tiles too.
        let (edge, y) = (8.0 + hair, 8.0 * (n + 1) as f64 + hair);
        let goals = [format!("spots = [[{edge}, {y}]]"), format!("rect = [{edge}, {y}, {}, {}]", edge + 1e-3, y + 1.0)];
        for (name, goal) in [format!("spot{n}"), format!("area{n}")].iter().zip(goals) {
            body += &format!("places.{name}_end = {{ {goal}, exit = true }}\ngroups.{name}.count = 5\n");
            body += &format!("actions.{name} = {{ groups = '{name}', go = '{name}_end', score = 1 }}\n");
        }
    }
    for mut simulation in
        [start_on(&rows(16, 32, |x, y| x + y == 0), 1.0, &body), start_in(&[[0.0, 0.0, 16.0, 32.0]], &body)]
    {
        assert!(leaving_times(&mut simulation, 700).iter().all(|time| time.is_finite()));
    }
}

#[test]
fn a_sealed_goal_is_reported_and_something_else_is_done() {
    let map = [".......#...", ".......#...", ".......#..."];
    for (place, own, go) in [
        ("rect = [9, 0, 11, 3]", "", "vault"),
        ("spots = [[9, 1]]", "", "vault"),
        ("spots = [[9, 1]]", "own.mine = 'vault'", "mine"),
    ] {
        let options =
            format!("[actions.rob]\ngo = '{go}'\nscore = 'time > 2'\n[actions.wait]\nscore = 0.5\nseconds = 99");
        let mut simulation =
            start_on(&map, 1.0, &format!("places.vault = {{ {place} }}\n[groups.all]\ncount = 6\n{own}\n{options}"));
        simulation.step(15).unwrap();
        assert_eq!(simulation.summary().unwrap().health.unreachable, 0, "nobody has wanted it yet");
        simulation.step(30).unwrap();
        assert_eq!(simulation.summary().unwrap().health.unreachable, 6);
        assert_eq!(actions(&simulation), ["wait"; 6]);
    }
}

#[test]
fn a_gap_too_narrow_for_a_body_is_not_routed_through() {
    let map = rows(80, 60, |x, y| x == 40 && !(10..12).contains(&y) && !(45..55).contains(&y));
    for goal in ["spots = [[5, 1.1]]", "rect = [5, 0.9, 5.4, 1.3]"] {
        let body = format!(
            "places.goal = {{ {goal}, exit = true }}\n{}[actions.go]\ngo = 'goal'\nscore = 1",
            loner("one", [3.4, 1.1], "speed = 1")
        );
        let mut simulation = start_on(&map, 0.1, &body);
        simulation.step(150).unwrap();
        assert_eq!(simulation.summary().unwrap().left, 1, "{goal}");
    }
}

#[test]
fn homes_are_dealt_evenly_and_scattered_in_their_neighbourhood() {
    let folder = Folder::new();
    let places = "places.west.spots = [[10, 20]]\nplaces.east.spots = [[70, 20]]\n\
        places.homes = { scatter = 50, near = 'west' }\nplaces.docks = { scatter = 5, near = 'east' }";
    folder.write("s.toml", format!("format = 1\nseconds = 0\nworld.size = [80, 40]\n{places}\n[groups.all]\ncount = 150\nown.home = 'homes'\nspawn = 'home'"));
    folder.succeed("run s.toml --out out");
    let mut households = std::collections::HashMap::new();
    for row in folder.csv("out/agents.csv") {
        let home = [number(&row, "home.x"), number(&row, "home.y")];
        assert!(home[0] <= 40.0 && distance(home, [number(&row, "x"), number(&row, "y")]) < 2.0, "{row:?}");
        *households.entry(home.map(f64::to_bits)).or_insert(0) += 1;
    }
    assert_eq!(households.into_values().collect::<Vec<_>>(), [3; 50]);
}
