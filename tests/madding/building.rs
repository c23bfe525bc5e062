//! A world that changes: obstacles and spots that programs and events add and remove.

use madding::{Overrides, Simulation, unstable::testing};

use crate::support::*;

type Polygon = Vec<[f64; 2]>;

fn rect([x0, y0, x1, y1]: [f64; 4]) -> Polygon {
    vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

fn is_inside(polygon: &Polygon, [x, y]: [f64; 2]) -> bool {
    let crosses = |(a, b): (&[f64; 2], &[f64; 2])| {
        (a[1] <= y) != (b[1] <= y) && a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) < x
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(|&side| crosses(side)).count() % 2 == 1
}

fn hash(simulation: &mut Simulation) -> String {
    simulation.summary().unwrap().state_hash
}

/// A star of 3 to 8 corners, or now and then a fence that is long enough to cut a way.
fn random_obstacle(rng: &mut fastrand::Rng, side: f64) -> Polygon {
    let [x, y] = [0; 2].map(|_| side * rng.f64());
    let (corners, turn) = (rng.u32(3..9), std::f64::consts::TAU * rng.f64());
    if rng.u32(0..8) == 0 {
        let (sin, cos) = turn.sin_cos();
        return rect([0.0, 0.0, side / 4.0, 0.1])
            .iter()
            .map(|[a, b]| [x + a * cos - b * sin, y + a * sin + b * cos])
            .collect();
    }
    let corner = |n: u32| {
        let (angle, away) = (turn + std::f64::consts::TAU * f64::from(n) / f64::from(corners), 0.5 + 1.8 * rng.f64());
        [x + away * angle.cos(), y + away * angle.sin()]
    };
    (0..corners).map(corner).collect()
}

/// Edits a busy world at random, and then compares walks in it with those in a world that is loaded with the same
/// obstacles.
fn edit_at_random(world: &str, side: f64, edits: u32) {
    const PROBES: u32 = 60;
    let body = format!(
        "collisions = false\nworld = {{ {world}, editable = true }}\nplaces.homes.scatter = 30\nplaces.goals.spare = {PROBES}\n\
         places.stalls = {{ scatter = 4, servers = 1, queue = 6, spare = 4 }}\nplaces.corner.rect = [0, 0, 4, 4]\n\
         groups.all = {{ count = 150, own.home = 'homes', decider = 'weighted' }}\ngroups.probes = {{ count = 0, spare = {PROBES}, speed = 3 }}\n\
         actions.rest = {{ groups = 'all', go = 'home', score = 1 }}\nactions.shop = {{ groups = 'all', go = 'stalls', score = 1, seconds = 1 }}\n\
         actions.meet = {{ groups = 'all', go = 'corner', score = 0.3 }}\nactions.probe = {{ groups = 'probes', go = 'goals', score = 1, seconds = 999 }}\n"
    );
    let (mut edited, mut rng) = (start(&body), fastrand::Rng::with_seed(edits.into()));
    let (mut standing, mut stalls): (Vec<(u32, Polygon)>, _) = (Vec::new(), vec![0, 1, 2, 3]);
    for edit in 0..edits {
        match rng.u32(0..10) {
            0 if stalls.len() > 2 => {
                edited.remove_spot("stalls", stalls.swap_remove(rng.usize(..stalls.len()))).unwrap()
            }
            0 | 1 => stalls.extend(edited.add_spot("stalls", [0; 2].map(|_| side * rng.f64())).ok()),
            _ if rng.usize(0..40) < standing.len() => {
                edited.remove_obstacle(standing.swap_remove(rng.usize(..standing.len())).0).unwrap()
            }
            _ => {
                let polygon = random_obstacle(&mut rng, side);
                standing.push((edited.add_obstacle(&polygon).unwrap(), polygon));
            }
        }
        for ticks in [0, 3] {
            edited.step(ticks).unwrap();
            let inside =
                positions(&edited).into_iter().take(150).find(|&at| standing.iter().any(|it| is_inside(&it.1, at)));
            assert_eq!(inside, None, "after edit {edit}");
        }
    }
    assert_eq!(edited.summary().unwrap().health.in_walls, 0);
    let mut resumed = Simulation::resume_on(&device(), &edited.snapshot().unwrap(), &Overrides::new()).unwrap();
    [&mut edited, &mut resumed].iter_mut().for_each(|simulation| simulation.step(100).unwrap());
    assert_eq!(hash(&mut edited), hash(&mut resumed));

    let place =
        |(id, polygon): &(u32, Polygon)| format!("places.o{id} = {{ polygon = {polygon:?}, obstacle = 'present' }}\n");
    let mut loaded = start(&(body + &String::from_iter(standing.iter().map(place))));
    let free = positions(&loaded);
    let mut lengths = [Vec::new(), Vec::new()];
    for goal in &free[100..104] {
        for (simulation, lengths) in [&mut edited, &mut loaded].into_iter().zip(&mut lengths) {
            let (spot, before) = (simulation.add_spot("goals", *goal).unwrap(), walks(simulation));
            let probes = simulation.add_agents("probes", &free[..PROBES as usize]).unwrap();
            simulation.step((13.0 * side) as u32).unwrap();
            assert!(positions(simulation)[150..].iter().all(|&at| distance(at, *goal) < 0.7), "not all reach {goal:?}");
            let after = walks(simulation);
            lengths.extend(probes.iter().map(|&id| after[id as usize] - before.get(id as usize).unwrap_or(&0.0)));
            simulation.remove_agents(&probes).and_then(|()| simulation.remove_spot("goals", spot)).unwrap();
            simulation.step(1).unwrap();
        }
    }
    let worst =
        lengths[0].iter().zip(&lengths[1]).map(|(edited, loaded)| (edited + 5.0) / (loaded + 5.0)).fold(0.0, f64::max);
    let ratio = mean(&lengths[0]) / mean(&lengths[1]);
    println!(
        "{world}: {} obstacles stand; walks are {ratio:.3} times as long, and at worst {worst:.3}",
        standing.len()
    );
    assert!(ratio < 1.01 && worst < 1.15 && mean(&lengths[1]) > side / 3.0, "{ratio} {worst}");
}

#[test]
fn after_random_edits_nobody_is_in_an_obstacle_and_routes_are_as_good_as_fresh_ones() {
    edit_at_random("generate = 'town'", 80.0, 60);
    edit_at_random("size = [40, 40]", 40.0, 40);
}

#[test]
#[ignore = "slow"]
fn slow_so_it_is_after_a_thousand() {
    edit_at_random("generate = 'town'", 80.0, 1000);
    edit_at_random("size = [40, 40]", 40.0, 1000);
}

/// A corridor of 30 x 6 m, as free-form floor and as cells.
fn corridors() -> [String; 2] {
    ["size = [30, 6]".to_owned(), format!("text = '''\n{}'''", rows(30, 6, |_, _| false).join("\n"))]
}

#[test]
fn those_who_are_sealed_in_are_reported_and_go_on_when_the_way_is_cleared() {
    for (world, end) in corridors().iter().zip(["spots = [[28, 3]]", "rect = [28, 0, 30, 6]"]) {
        let mut simulation = run(
            &format!(
                "places.start.rect = [0, 0, 6, 6]\nplaces.end = {{ {end}, exit = true }}\n\
                 groups.all = {{ count = 20, spawn = 'start' }}\nactions.leave = {{ go = 'end', score = 1 }}\n\
                 [world]\neditable = true\n{world}"
            ),
            20,
        );
        let fence = simulation.add_obstacle(&rect([15.0, -1.0, 15.05, 7.0])).unwrap();
        simulation.step(300).unwrap();
        let summary = simulation.summary().unwrap();
        assert_eq!((summary.health.unreachable, summary.health.stuck, summary.left), (20, 0, 0));
        assert!(summary.findings.iter().any(|finding| finding.kind == "unreachable" && finding.subject == "end"));
        simulation.remove_obstacle(fence).unwrap();
        assert!(leaving_times(&mut simulation, 600).iter().all(|time| time.is_finite()));
    }
}

#[test]
fn those_under_an_obstacle_step_out_on_their_own_side_of_a_wall() {
    let body = "world.editable = true\nplaces.west.rect = [0, 0, 10, 10]\ngroups.cart = { count = 1, radius = 1, spawn = 'west' }\n\
        groups.all = { count = 150, spawn = 'west' }";
    let mut simulation = start_in(&[[0.0, 0.0, 10.0, 10.0], [10.1, 0.0, 20.0, 10.0]], body);
    simulation.step(10).unwrap();
    simulation.add_obstacle(&rect([4.0, 0.0, 10.05, 10.0])).unwrap();
    simulation.step(50).unwrap();
    let all = positions(&simulation);
    assert!(all[0][0] < 3.05 && all.iter().all(|at| at[0] < 3.85), "{all:?}");
}

#[test]
fn an_obstacle_stops_sight_and_moves_a_queue() {
    let cast = loner("one", [5.0, 3.0], "") + &loner("two", [8.0, 3.0], "");
    for world in corridors() {
        let mut simulation = start(&format!(
            "events = [{{ every = 0.5, set.energy = 'nearby / 2' }}]\n[world]\neditable = true\n{world}\n{cast}"
        ));
        let seen = |simulation: &mut Simulation| simulation.step(15).map(|()| values(simulation, "energy")).unwrap();
        assert_eq!(seen(&mut simulation), [0.5; 2]);
        let screen = simulation.add_obstacle(&rect([6.4, 2.0, 6.45, 4.0])).unwrap();
        assert_eq!(seen(&mut simulation), [0.0; 2]);
        simulation.remove_obstacle(screen).unwrap();
        assert_eq!(seen(&mut simulation), [0.5; 2]);
    }
    let mut shop = run(
        "world = { size = [30, 30], editable = true }\nplaces.till = { spots = [[15, 15]], servers = 1, queue = 12 }\n\
         groups.all.count = 11\nactions.pay = { go = 'till', score = 1, seconds = 999 }",
        400,
    );
    let [x, y] = positions(&shop).into_iter().find(|&at| (2.7..3.3).contains(&distance(at, [15.0; 2]))).unwrap();
    shop.add_obstacle(&rect([x - 1.0, y - 1.0, x + 1.0, y + 1.0])).unwrap();
    shop.step(400).unwrap();
    // Everyone stands in one line again, 0.6 m from the next.
    let mut line = positions(&shop);
    line.sort_by(|a, b| distance(*a, [15.0; 2]).total_cmp(&distance(*b, [15.0; 2])));
    assert!(line[1..].windows(2).all(|pair| (0.3..0.95).contains(&distance(pair[0], pair[1]))), "{line:?}");
    assert_eq!(counts(&mut shop, "pay"), [11, 0, 0]);
}

#[test]
fn spots_come_with_fresh_variables_and_go_with_their_queues() {
    for world in ["size = [30, 6]", &corridors()[1]] {
        let mut simulation = run(
            &format!(
                "copies = 2\nplaces.stalls = {{ spare = 2, servers = 1, variables.stock = 50 }}\ngroups.all.count = 8\n\
                 actions.buy = {{ go = 'stalls', score = '-distance', seconds = 1, add.spot.stock = -1 }}\n\
                 measures.stock = {{ on = 'spots', place = 'stalls', sum = 'spot.stock' }}\n[world]\n{world}"
            ),
            20,
        );
        assert_eq!((counts(&mut simulation, "buy"), simulation.summary().unwrap().health.unreachable), ([0; 3], 0));
        assert_eq!(simulation.add_spot("stalls", [3.0, 3.0]).unwrap(), 0);
        simulation.step(500).unwrap();
        let sold = counts(&mut simulation, "buy")[1];
        assert!(sold > 20 && measure(&mut simulation, "stock") == 100.0 - sold as f64);
        simulation.remove_spot("stalls", 0).unwrap();
        assert!(actions(&simulation).iter().all(String::is_empty));
        assert_eq!(simulation.add_spot("stalls", [27.0, 3.0]).unwrap(), 0);
        assert_eq!(measure(&mut simulation, "stock"), 100.0);
        simulation.step(700).unwrap();
        assert!(counts(&mut simulation, "buy")[1] > sold + 20 && positions(&simulation).iter().all(|at| at[0] > 18.0));
    }
}

#[test]
fn a_patrol_skips_spots_that_are_gone_or_built_over() {
    let mut simulation = start(&format!(
        "world = {{ size = [30, 30], editable = true }}\nplaces.beat = {{ spots = [[5, 5], [25, 5], [25, 25], [5, 25]], spare = 2 }}\n\
         actions.walk = {{ patrol = 'beat', score = 1 }}\n{}",
        loner("guard", [4.0, 4.0], "speed = 4")
    ));
    simulation.remove_spot("beat", 1).unwrap();
    simulation.add_obstacle(&rect([22.0, 22.0, 28.0, 28.0])).unwrap();
    for _ in 0..30 {
        simulation.step(10).unwrap();
        assert!(positions(&simulation)[0][0] < 6.0);
    }
    assert!(counts(&mut simulation, "walk")[1] >= 5);
}

const FAIR: &str = "world.size = [30, 12]\nplaces.stall = { circle = [15, 6, 3], obstacle = 'absent' }\n\
    places.counter = { spots = [[15, 10]], built = false }\ngroups.all.count = 150\nactions.buy = { go = 'counter', score = 1 }\n\
    measures.built = { on = 'world', sum = 'stall.built' }\n";

fn under_the_stall(simulation: &Simulation) -> usize {
    positions(simulation).into_iter().filter(|&at| distance(at, [15.0, 6.0]) < 3.0).count()
}

#[test]
fn events_build_and_clear_at_a_stated_tick_however_the_run_is_cut() {
    for (timing, tick, copies) in
        [("at = 2.3", 23, 3), ("when = 'time > 2.25'", 30, 2), ("when = 'world.n > 100'", 10, 1)]
    {
        let body = format!(
            "copies = {copies}\nworld.variables.n = 0\n{FAIR}events = [{{ at = 0, add.world.n = 1 }},\
             {{ {timing}, build = ['stall', 'counter'] }}, {{ at = 20, clear = 'stall' }}]\nactions.stand = {{ go = 'stall', when = 'time > 21', score = 2 }}"
        );
        let mut stepped = run(&body, tick - 1);
        assert!(under_the_stall(&stepped) > 0 && counts(&mut stepped, "buy") == [0; 3]);
        let mut resumed = Simulation::resume_on(&device(), &stepped.snapshot().unwrap(), &Overrides::new()).unwrap();
        stepped.step(1).unwrap();
        assert!(under_the_stall(&stepped) == 0 && measure(&mut stepped, "built") == f64::from(copies));
        (tick..300).for_each(|_| stepped.submit(1).unwrap());
        assert!(under_the_stall(&stepped) > 0 && counts(&mut stepped, "buy")[1] > 0);
        resumed.step(300 - resumed.ticks()).unwrap();
        assert_eq!([hash(&mut run(&body, 300)), hash(&mut resumed)], [hash(&mut stepped), hash(&mut stepped)]);
    }
    let mut injected = start(&format!("{FAIR}events = [{{ name = 'noon', injected = true, build = 'stall' }}]"));
    injected.inject("noon").unwrap();
    assert_eq!(under_the_stall(&injected), 0);
}

#[test]
fn a_fork_keeps_what_was_built_and_may_add_an_obstacle() {
    let mut first =
        run(&format!("{FAIR}events = [{{ at = 1, build = 'stall' }}, {{ at = 3, build = 'counter' }}]"), 20);
    let snapshot = first.snapshot().unwrap();
    let fork = |key: &str, value: &str| Simulation::resume_on(&device(), &snapshot, &Overrides::new().set(key, value));
    let mut walled = fork("places.shed", "{ rect = [0, 0, 6, 12], obstacle = 'present' }").unwrap();
    walled.step(300).unwrap();
    assert!(under_the_stall(&walled) == 0 && positions(&walled).iter().all(|at| at[0] > 6.0));
    for (key, value) in
        [("places.stall.circle", "[5, 5, 1]"), ("places.stall.obstacle", "present"), ("places.counter.spare", "1")]
    {
        assert!(fork(key, value).is_err(), "{key}");
    }
}

#[test]
fn a_fork_from_an_edited_file_may_add_costs_and_obstacles_to_a_bare_floor_but_not_flip_one() {
    let folder = Folder::new();
    let bare = "format = 1\nseconds = 2\nworld.size = [30, 12]\nplaces.end.rect = [28, 0, 30, 12]\n\
        actions.go = { go = 'end', score = 1 }\ngroups.all.count = 150\n";
    let shed = "groups.all.costs.end = 2\nplaces.shed = { rect = [0, 0, 12, 12], obstacle = 'present' }\n";
    folder.write("s.toml", bare);
    folder.succeed("run s.toml --save bare.madding");
    folder.write("s.toml", format!("{bare}{shed}"));
    folder.succeed("run s.toml --resume bare.madding --seconds 2.1 --out out --save shed.madding");
    assert!(folder.csv("out/agents.csv").iter().all(|agent| number(agent, "x") > 12.0));
    folder.write("s.toml", format!("{bare}{}", shed.replace("present", "absent")));
    folder.refuse("run s.toml --resume shed.madding --seconds 3", &["`shed`", "built at the start"]);
    folder.refuse("run --resume bare.madding --seconds 3 --set groups.all.radius=0.3", &["`radius` of `all`"]);
}

#[test]
fn an_agent_whose_home_is_built_on_arrives_beside_it() {
    let mut simulation = start(
        "world = { size = [20, 20], editable = true }\nplaces.homes.spots = [[5, 5], [15, 15]]\n\
         groups.all = { count = 6, own.home = 'homes', spawn = 'home', arrivals.rate = 1 }",
    );
    let shed = rect([3.0, 3.0, 7.0, 7.0]);
    simulation.add_obstacle(&shed).unwrap();
    simulation.step(200).unwrap();
    assert_eq!(simulation.summary().unwrap().to_come, 0);
    let near = Vec::from_iter(positions(&simulation).into_iter().filter(|&at| distance(at, [5.0, 5.0]) < 4.0));
    assert!(near.len() == 3 && near.iter().all(|&at| !is_inside(&shed, at)), "{near:?}");
}

#[test]
fn a_run_goes_on_after_an_event_s_change_is_refused() {
    let mut simulation = start(&format!(
        "{FAIR}places.all = {{ rect = [0, 0, 30, 12], obstacle = 'absent' }}\n\
         events = [{{ at = 1, build = 'all' }}, {{ at = 2, build = 'stall' }}]"
    ));
    assert!(simulation.step(15).unwrap_err().to_string().contains("no ground"));
    simulation.step(20).unwrap();
    assert_eq!(under_the_stall(&simulation), 0);
}

#[test]
fn nobody_steps_out_through_a_door_and_no_spot_is_added_in_one() {
    let mut simulation = start_in(
        &[[0.0, 0.0, 20.0, 2.0]],
        "world.editable = true\nplaces.gate = { rect = [10, 0, 10.2, 2], door = 'shut' }\n\
         places.queue.rect = [8, 0, 9.8, 2]\nplaces.wells = { spots = [[1, 1]], spare = 1 }\n\
         groups.all = { count = 8, spawn = 'queue' }",
    );
    assert!(simulation.add_spot("wells", [10.1, 1.0]).unwrap_err().to_string().contains("in a door"));
    simulation.add_obstacle(&rect([7.0, 0.0, 10.0, 2.0])).unwrap();
    assert!(positions(&simulation).iter().all(|at| at[0] < 7.0), "{:?}", positions(&simulation));
}

#[test]
fn an_action_whose_spots_are_never_built_is_reported_for_that() {
    let findings = run(FAIR, 20).summary().unwrap().findings;
    assert!(findings.iter().any(|finding| finding.message.contains("`counter` is not built")), "{findings:?}");
}

#[test]
fn rewinding_takes_the_world_back_too() {
    let mut simulation = run(
        &format!(
            "world.editable = true\n{FAIR}events = [{{ at = 1, build = 'counter' }}, {{ at = 4, build = 'stall' }}]"
        ),
        20,
    );
    simulation.add_obstacle(&rect([3.0, 3.0, 4.0, 4.0])).unwrap();
    let mut play = testing::with_rewind(&mut simulation).unwrap();
    let hashes = [(); 2].map(|()| {
        play(&mut simulation).unwrap();
        let id = simulation.add_obstacle(&rect([20.0, 0.0, 22.0, 9.0])).unwrap();
        simulation.step(100).unwrap();
        (id, hash(&mut simulation))
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let body = "world = { size = [12, 12], editable = true }\nplaces.wells = { spots = [[2, 2]], spare = 1 }\n\
        places.posts.spots = [[9, 9]]\ngroups.all.count = 20\nactions.drink = { go = 'wells', score = 'random()' }";
    let [mut refusing, mut plain] = [(); 2].map(|()| {
        let mut simulation = run(body, 10);
        simulation
            .add_obstacle(&rect([5.0, 5.0, 7.0, 7.0]))
            .and_then(|_| simulation.add_spot("wells", [10.0, 2.0]))
            .unwrap();
        simulation
    });
    let circle = Vec::from_iter(
        (0..2000)
            .map(|n| f64::from(n) * std::f64::consts::TAU / 2000.0)
            .map(|at| [6.0 + 5.0 * at.cos(), 6.0 + 5.0 * at.sin()]),
    );
    for (result, why) in [
        (refusing.add_obstacle(&rect([-1.0, -1.0, 13.0, 13.0])).map(drop), "no ground"),
        (refusing.add_obstacle(&rect([20.0, 20.0, 21.0, 21.0])).map(drop), "outside the world"),
        (refusing.add_obstacle(&[[0.0, 0.0], [5.0, 5.0], [5.0, 0.0], [0.0, 5.0]]).map(drop), "crosses itself"),
        (refusing.add_obstacle(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).map(drop), "no area"),
        (refusing.add_obstacle(&[[0.0, 0.0], [1.0, f64::NAN], [2.0, 5.0]]).map(drop), "not a number"),
        (refusing.add_obstacle(&circle).map(drop), "the limit is 1024"),
        (refusing.remove_obstacle(1), "no obstacle 1"),
        (refusing.add_spot("wells", [3.0, 9.0]).map(drop), "no spot to spare"),
        (refusing.add_spot("wells", [6.0, 6.0]).map(drop), "in a wall or an obstacle"),
        (refusing.add_spot("posts", [3.0, 9.0]).map(drop), "`spare`"),
        (refusing.remove_spot("wells", 2), "no spot 2"),
        (start("world.size = [9, 9]\ngroups.all.count = 1").add_obstacle(&circle).map(drop), "world.editable"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
    }
    [&mut refusing, &mut plain].iter_mut().for_each(|simulation| simulation.step(100).unwrap());
    assert_eq!(hash(&mut refusing), hash(&mut plain));
}

#[test]
#[ignore = "slow"]
fn slow_the_obstacle_past_the_limit_is_refused() {
    let map = rows(20, 20, |_, _| false).join("\n");
    let mut simulation = start(&format!("groups.all.count = 5\n[world]\neditable = true\ntext = '''\n{map}'''"));
    let stall = rect([3.0, 3.0, 4.0, 4.0]);
    assert_eq!((0..4096).map(|_| simulation.add_obstacle(&stall).unwrap()).last(), Some(4095));
    assert!(simulation.add_obstacle(&stall).unwrap_err().to_string().contains("at most 4096"));
    simulation.remove_obstacle(7).unwrap();
    assert_eq!(simulation.add_obstacle(&stall).unwrap(), 4096);
}

#[test]
fn faulty_building_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{FAIR}"));
    for (settings, reason) in [
        ("places.stall.door=open", "`door`"),
        ("places.stall.spare=1", "only for spots"),
        ("places.p.rect=[0,0,1,1] --set events=[{at=1,build='p'}]", "obstacle = \"absent\""),
        ("events=[{at=1,build='stall',clear='stall'}]", "named twice"),
        ("copies=2 --set events=[{when='random()<0.5',build='stall'}]", "copies share one map"),
        ("places.p.spare=3 --set groups.all.spawn=p", "no spots at the start"),
    ] {
        folder.refuse(&format!("check s.toml --set {settings}"), &[reason]);
    }
}
