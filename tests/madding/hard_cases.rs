//! Small inputs on which similar tools have failed.

use madding::{Overrides, Scenario, Simulation, unstable::testing};

use crate::{formulas::evaluate, support::*};

#[test]
#[ignore = "slow"]
fn slow_populations_around_a_workgroups_size_run_with_all_outputs_and_right_counts() {
    let folder = Folder::new();
    for agents in [0, 1, 63, 64, 65, 255, 256, 257] {
        folder.succeed(&format!("run hall --agents {agents} --set groups.visitors.speed=1.5 --seconds 45 --out out"));
        let summary = folder.json("out/summary.json");
        let counts = [
            &summary["agents"],
            &summary["left"],
            &summary["actions"]["leave"]["chosen"],
            &summary["actions"]["leave"]["completed"],
        ];
        assert_eq!(counts, [agents; 4]);
        let ids: Vec<f64> = folder.csv("out/agents.csv").iter().map(|row| number(row, "id")).collect();
        assert_eq!(ids, (0..agents).map(f64::from).collect::<Vec<_>>());
        assert_eq!(number(&folder.csv("out/timeline.csv")[1], "doing_leave"), f64::from(agents));
        assert!(Picture::read(&folder.path("out/crowd.png")).width > 0);

        folder.succeed(&format!("run town --agents {agents} --seconds 2 --out out"));
        assert_eq!(number(&folder.csv("out/timeline.csv")[2], "present"), f64::from(agents));
    }
}

#[test]
fn long_minds_stay_their_own_in_copies_that_the_think_does_not_divide() {
    let variables: Vec<String> = (0..50).map(|n| format!("v{n} = {n}")).collect();
    for count in [1, 7, 66] {
        let body = format!(
            "copies = 3\nworld.size = [20, 20]\ngroups.all = {{ count = {count}, variables = {{ {} }} }}\n\
            [[events]]\nat = 1\nadd = {{ v0 = 'x', v49 = 'y' }}",
            variables.join(", ")
        );
        let simulation = run(&body, 20);
        let agents = simulation.agents().unwrap();
        assert_eq!(agents.iter().len(), 3 * count);
        for agent in agents.iter() {
            let [x, y] = agent.position();
            for (name, wanted) in [("v0", x), ("v48", 48.0), ("v49", 49.0 + y)] {
                assert_near(agent.value(name).unwrap(), wanted, 1e-3);
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn slow_a_dense_crowd_has_one_hash_whatever_is_exported_drawn_or_batched() {
    let folder = Folder::new();
    folder.write("room.txt", rows(56, 56, |x, y| x % 14 == 7 && y % 14 > 3).join("\n"));
    let hash = |options: &str| {
        let printed = folder.succeed(&format!("run town --map room.txt --agents 10000 --seconds 6 {options}"));
        printed.lines().find(|line| line.contains("hash")).unwrap().to_owned()
    };
    let plain = hash("");
    for options in ["", "--out out", "--batch 1", "--batch 7 --out out"] {
        assert_eq!(hash(options), plain, "with `{options}`");
    }
    assert_ne!(hash("--seed 2"), plain);
    assert!(
        folder.json("out/summary.json")["overflow"]["sense_candidates"].as_u64() > Some(0),
        "the crowd should be past the caps"
    );
}

#[test]
fn looking_at_a_run_as_it_goes_does_not_change_it() {
    let town = Scenario::load("town", &Overrides::new().agents(2000)).unwrap();
    let (mut plain, mut watched) = (simulate(&town), simulate(&town));
    plain.step(91).unwrap();
    for _ in 0..13 {
        watched.step(7).unwrap();
        watched.summary().unwrap();
    }
    assert_eq!(watched.summary().unwrap().state_hash, plain.summary().unwrap().state_hash);
}

#[test]
fn below_the_cap_neighbours_equal_brute_force() {
    let worlds = [
        ("size = [105, 105]", 10.0, 200),
        ("size = [105, 105], origin = [-50, -50]", 10.0, 200),
        ("size = [0.7, 1.3]", 5.0, 3),
        // The shortest sight and the longest: two or three rows of cells, and nearly seventy.
        ("size = [20, 20]", 1.5, 300),
        ("size = [400, 400]", 50.0, 150),
        // Far more cells than keys, so that runs wrap round the table; and one too thin to be wrapped squarely.
        ("size = [700, 700]", 12.0, 2500),
        ("size = [3000, 4]", 10.0, 500),
    ];
    for (world, sight, agents) in worlds {
        for copies in [1, 3] {
            let counting = format!(
                "[groups.all]\ncount = {agents}\nvariables.count = -1\n[[events]]\nevery = 0.5\nset.count = 'nearby'"
            );
            let mut simulation =
                run(&format!("copies = {copies}\nsight = {sight}\nworld = {{ {world} }}\n{counting}"), 20);
            let (positions, counts) = (positions(&simulation), values(&simulation, "count"));
            for (copy, counts) in positions.chunks(agents).zip(counts.chunks(agents)) {
                for (&here, &count) in copy.iter().zip(counts) {
                    let within = |radius: f64| {
                        copy.iter().filter(|&&there| distance(here, there) <= radius).count() as f64 - 1.0
                    };
                    assert!(
                        (within(sight - 1e-3)..=within(sight + 1e-3)).contains(&count),
                        "{world}: {count} at {here:?}, not {}",
                        within(sight)
                    );
                }
            }
            assert!(mean(&counts) > 1.5, "{world} is too thin a crowd to show anything");
            assert_eq!(simulation.summary().unwrap().overflow["sense_candidates"], 0, "{world}");
        }
    }
}

fn piled_up(agents: u32, side: u32) -> Simulation {
    let mut simulation = start(&format!("world.size = [{side}, {side}]\ngroups.all.count = {agents}"));
    testing::teleport(&mut simulation, |_| [f64::from(side) / 2.0 + 0.1; 2]).unwrap();
    simulation
}

#[test]
fn agents_moved_onto_one_point_part() {
    for (agents, ticks) in [(2, 30), (1000, 1200)] {
        let mut simulation = piled_up(agents, 60);
        simulation.step(ticks).unwrap();
        let positions = positions(&simulation);
        let closest = (1..positions.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| distance(positions[a], positions[b]));
        let closest = closest.fold(f64::INFINITY, f64::min);
        assert!(closest > 0.3, "{agents} agents: two are still {closest} m apart");
        assert_eq!(simulation.summary().unwrap().health.non_finite, 0);
    }
}

#[test]
fn a_hundred_thousand_in_one_cell_are_sorted_and_capped() {
    let mut simulation = piled_up(100_000, 200);
    simulation.step(1).unwrap();
    assert!(testing::sorted_ids(&simulation).unwrap().into_iter().eq(0..100_000));
    assert_eq!(simulation.summary().unwrap().overflow["walk_candidates"], 100_000);
    simulation.step(4).unwrap();
    assert_eq!(simulation.summary().unwrap().health.non_finite, 0);
    let spread =
        mean(&positions(&simulation).into_iter().map(|position| distance(position, [100.1; 2])).collect::<Vec<_>>());
    assert!(spread > 0.1, "{spread}");
}

#[test]
fn crowded_cells_of_any_size_are_in_id_order() {
    // More crowded cells than there are workgroups to sort them, of sizes on both sides of powers of two.
    let sizes: Vec<u32> = (30..70).chain([127, 128, 129, 1000]).collect();
    let mut cells: Vec<usize> = sizes.iter().enumerate().flat_map(|(cell, &size)| vec![cell; size as usize]).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut cells);
    let mut simulation = start(&format!("world.size = [100, 20]\ngroups.all.count = {}", cells.len()));
    testing::teleport(&mut simulation, |id| [1.0 + 2.0 * cells[id as usize] as f64, 5.0]).unwrap();
    simulation.step(1).unwrap();
    let mut wanted: Vec<u32> = (0..cells.len() as u32).collect();
    wanted.sort_by_key(|&id| cells[id as usize]);
    assert_eq!(testing::sorted_ids(&simulation).unwrap(), wanted);
}

#[test]
fn a_spawn_area_that_is_too_small_or_in_a_wall_gives_its_capacity() {
    let folder = Folder::new();
    folder.write("map.txt", rows(10, 10, |x, _| x >= 6).join("\n"));
    let with = |rect: &str, count| {
        folder.write("s.toml", format!("format = 1\nworld.map = 'map.txt'\nplaces.start.rect = {rect}\n[groups.all]\ncount = {count}\nspawn = 'start'"))
    };
    for command in ["check s.toml", "run s.toml"] {
        with("[1, 1, 3, 3]", 1000);
        folder.refuse(command, &["s.toml:6:", "capacity where they start is 25"]);
        with("[7, 1, 9, 3]", 1);
        folder.refuse(command, &["s.toml:6:", "capacity where they start is 0", "inside a wall"]);
    }
    with("[1, 1, 3, 3]", 25);
    folder.succeed("check s.toml");
}

#[test]
fn a_full_spot_gives_the_groups_capacity_wherever_on_a_large_map_it_is() {
    let folder = Folder::new();
    // One spot is in the open, and the other in a closet of 2 x 2 m, which holds 25.
    for (open, closet) in [(20, 1080), (1080, 20), (20, 100)] {
        let is_wall =
            |x: usize, y: usize| x.abs_diff(closet) < 5 && !((closet - 1..=closet).contains(&x) && y / 2 == 5);
        folder.write("map.txt", rows(1100, 40, is_wall).join("\n"));
        let places = format!("places.homes.spots = [[{open}, 20], [{closet}, 11]]");
        let group = "groups.all = { count = 1000, spawn = 'homes' }";
        folder.write("s.toml", format!("format = 1\nworld.map = 'map.txt'\n{places}\n{group}"));
        let message = folder.refuse("check s.toml", &["they start is "]);
        let capacity = message.split("they start is ").nth(1).unwrap().split_whitespace().next().unwrap();
        assert_near(capacity.parse().unwrap(), 45.0, 20.0);
    }
}

#[test]
fn too_many_agents_are_refused_with_the_maximum() {
    let folder = Folder::new();
    folder.refuse("run town --agents 18446744073709551615", &["maximum", "16777216"]);
    folder.refuse("run town --copies 60000", &["maximum", "16777216"]);
    // A count for each action and agent makes this need a buffer of 16 GiB, which no adapter binds.
    let actions: String = (0..256).map(|n| format!("actions.a{n}.score = 1\n")).collect();
    folder.write("s.toml", format!("format = 1\nworld.size = [9000, 9000]\ngroups.all.count = 16000000\n{actions}"));
    let message = folder.refuse("run s.toml", &["the maximum for this scenario is "]);
    let after = |words| message.split(words).nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap();
    // Each agent takes 512 bytes of that buffer, so the maximum fills it, and one more is too many.
    let (most, mebibytes) = (after("scenario is "), after("buffers hold "));
    assert_eq!((most * 512) >> 20, mebibytes, "{message}");
    folder.refuse(&format!("run s.toml --agents {}", most + 1), &[&format!("the maximum for this scenario is {most}")]);
}

#[test]
#[ignore = "slow"]
fn slow_more_agents_than_one_row_of_workgroups_run_or_name_the_maximum() {
    let agents = 65_535 * 64 + 1000;
    match Simulation::new(&scenario(&format!(
        "world.size = [2000, 2000]\ngroups.all.count = {agents}\nactions.idle.score = 1"
    ))) {
        Ok(mut simulation) => {
            simulation.step(5).unwrap();
            assert_eq!(simulation.summary().unwrap().actions["idle"].chosen, agents);
        }
        Err(error) => assert!(error.to_string().contains("the maximum for this scenario is"), "{error}"),
    }
}

#[test]
fn dispatches_folded_into_two_dimensions_give_the_same_run() {
    let town = Scenario::load("town", &Overrides::new().agents(5000)).unwrap();
    let [plain, folded] = [device(), testing::narrow_device(9).unwrap()].map(|device| {
        let mut simulation = Simulation::on(&device, &town).unwrap();
        simulation.step(30).unwrap();
        simulation.summary().unwrap()
    });
    assert_eq!((folded.state_hash, folded.left), (plain.state_hash, 0));
    assert_eq!(folded.measures, plain.measures);
}

#[test]
#[ignore = "slow"]
fn slow_fifty_wanderers_are_all_there_after_ten_thousand_seconds() {
    let wandering = "places.anywhere.scatter = 40\ngroups.all.count = 50\n\
        [actions.wander]\ngo = 'anywhere'\nwhen = 'distance > 3'\nscore = 'random()'\nmood = { pleasantness = 'random()', energy = 'random()' }";
    let mut simulation = start_on(&rows(30, 30, |x, y| x % 8 > 5 && y % 6 > 2), 1.0, wandering);
    simulation.step(100_000).unwrap();
    let summary = simulation.summary().unwrap();
    let health = summary.health;
    assert_eq!((summary.seconds, summary.left), (10_000.0, 0));
    assert_eq!([health.non_finite, health.in_walls, health.stuck, health.unreachable], [0; 4]);
    for agent in simulation.agents().unwrap().iter() {
        assert!(
            agent.walked() > 2000.0 && agent.position().iter().all(|axis| (0.0..30.0).contains(axis)),
            "{agent:?} walked {}",
            agent.walked()
        );
    }
}

#[test]
fn undefined_arithmetic_has_a_value_and_is_reported() {
    let largest = f64::from(1e15f32);
    let cases = [
        ("1 / zero", 0.0),
        ("0 / 0", 0.0),
        ("sqrt(-1 - b)", 0.0),
        ("log(zero)", 0.0),
        ("log(-2)", 0.0),
        ("mod(3, zero)", 0.0),
        ("exp(1000)", largest),
        ("-1e15 * 1e15 * 1e15", -largest),
    ];
    // One run, with a group and an action for each case.
    let case = |(n, (formula, _)): (usize, &(&str, f64))| {
        format!(
            "groups.g{n} = {{ count = 10, variables = {{ zero = 0, b = 1, v = 7 }} }}\n\
            actions.a{n} = {{ groups = 'g{n}', score = 1, set.v = '{formula}' }}\n"
        )
    };
    let mut simulation =
        run(&format!("world.size = [20, 20]\n{}", String::from_iter(cases.iter().enumerate().map(case))), 10);
    let (got, findings) = (values(&simulation, "v"), simulation.summary().unwrap().findings);
    assert_eq!(findings.len(), cases.len());
    for (n, (formula, wanted)) in cases.into_iter().enumerate() {
        assert_eq!(got[10 * n..][..10], [wanted; 10], "{formula}");
        let finding = findings.iter().find(|finding| finding.subject == format!("a{n}")).unwrap();
        assert_eq!((&*finding.kind, finding.count), ("bad_formula", 10), "{formula}");
    }
    let guarded = ["if(zero > 0, 1 / zero, 2)", "zero != 0 and 1 / zero > 1", "zero == 0 or log(zero) > 1"];
    assert!(evaluate(&guarded, 10).summary().unwrap().findings.is_empty());
}

#[test]
fn a_faulty_action_is_named_in_the_output_and_the_run_goes_on() {
    let folder = Folder::new();
    let printed = folder.succeed("run hall --seconds 60 --set actions.leave.score=1/energy --out out");
    assert!(printed.contains("bad_formula") && printed.contains("`leave`"), "{printed}");
    let summary = folder.json("out/summary.json");
    assert_eq!((summary["findings"][0]["subject"].as_str(), summary["left"].as_u64()), (Some("leave"), Some(150)));
}
