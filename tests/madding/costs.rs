//! Routes that heed speeds, costs and one-way ground.

use madding::{Overrides, Simulation, unstable::testing};

use crate::{
    reference::dijkstra::{Level, Rect, distance_to},
    support::*,
};

#[test]
fn a_walker_goes_round_mud_and_drinks_at_the_well_that_is_nearer_on_foot() {
    let mut mud = run_case("routes/mud", &Overrides::new());
    assert_near(leaving_times(&mut mud, 0)[0], 23.0, 1.5);
    let wells = run_case("routes/near-but-far", &Overrides::new().set("seconds", 10));
    assert!(distance(positions(&wells)[0], [2.0, 9.0]) < 0.6);
}

/// Walls and areas lie on whole metres, so that a map of cells can hold them too.
fn random_level(seed: u64, side: u32) -> Level {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut rect = |longest: u32| {
        let [x, y] = [0; 2].map(|_| rng.u32(1..side - 2));
        let [far_x, far_y] = [x, y].map(|low| (low + rng.u32(1..=longest)).min(side - 1));
        [x, y, far_x, far_y].map(f64::from)
    };
    let walls = (0..14).map(|_| rect(side / 6)).collect();
    let areas = [3.0, 1.5, 0.5, 10.0, 2.0, 5.0, 3.0, 0.7, 2.0, 4.0].map(|cost| (rect(side / 3), cost));
    Level { side: side.into(), walls, areas: areas.to_vec() }
}

/// The level's `[world]` and areas. Every other area has its cost from its speed.
fn text_of(level: &Level, is_free_form: bool) -> String {
    let ring = |[x0, y0, x1, y1]: &Rect| format!("({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0})");
    let rings = Vec::from_iter([[0.0, 0.0, level.side, level.side]].iter().chain(&level.walls).map(ring));
    let is_wall = |x, y| level.walls.iter().any(|&wall| distance_to(wall, [x as f64 + 0.5, y as f64 + 0.5]) == 0.0);
    let world = match is_free_form {
        true => format!("world.wkt = 'POLYGON ({})'\n", rings.join(", ")),
        false => {
            format!("world.text = '''\n{}'''\n", rows(level.side as usize, level.side as usize, is_wall).join("\n"))
        }
    };
    let area = |(n, (rect, cost)): (usize, &(Rect, f64))| {
        // Each area sets both keys, so that the last one counts for both.
        let (speed, cost) =
            if n % 2 == 0 { (0.999, 0.999 * cost) } else { (cost.recip().min(1.5), cost * cost.recip().min(1.5)) };
        format!("places.area{n} = {{ rect = {rect:?}, speed = {speed}, cost = {cost} }}\n")
    };
    world + &String::from_iter(level.areas.iter().enumerate().map(area))
}

/// For each of the first `count` agents: where it started, and what its walk has cost once it stands still.
fn costs_of_walks(simulation: &mut Simulation, level: &Level, count: usize) -> Vec<([f64; 2], f64)> {
    let first = positions(simulation);
    let (mut last, mut costs) = (first.clone(), vec![0.0; count]);
    for round in 0.. {
        simulation.step(2).unwrap();
        let now = positions(simulation);
        costs
            .iter_mut()
            .zip(last.iter().zip(&now))
            .for_each(|(cost, (&from, &to))| *cost += level.cost_along(from, to));
        if round > 5 && now == std::mem::replace(&mut last, now.clone()) {
            break;
        }
        last = now;
        assert!(round < 3000, "someone never arrives");
    }
    first.into_iter().zip(costs).collect()
}

/// The ratio to Dijkstra's cost of each walk that is not short, to an area, a spot and an agent.
fn ratios_on(seed: u64, is_free_form: bool) -> [Vec<f64>; 3] {
    const WALKERS: usize = 40;
    let level = random_level(seed, if is_free_form { 40 } else { 60 });
    let mut rng = fastrand::Rng::with_seed(seed);
    let points = std::iter::repeat_with(|| [0; 2].map(|_| f64::from(rng.u32(2..level.side as u32 - 2)) + 0.5));
    let goal @ [x, y] =
        points.take(100).find(|&[x, y]| level.walls.iter().all(|&wall| distance_to(wall, [x, y]) > 1.5)).unwrap();
    let area = [x - 0.5, y - 0.5, x + 0.5, y + 0.5];
    let host = format!(
        "places.post.rect = {:?}\ngroups.host = {{ actor = true, spawn = 'post' }}",
        [x - 0.1, y - 0.1, x + 0.1, y + 0.1]
    );
    type IsGoal<'a> = &'a dyn Fn([f64; 2]) -> bool;
    let kinds: [(String, &str, IsGoal); 3] = [
        (format!("places.end.rect = {area:?}"), "go = 'end'", &|at| distance_to(area, at) == 0.0),
        (format!("places.end.spots = [{goal:?}]"), "go = 'end'", &|at| distance(goal, at) <= 0.5),
        (host, "with = 'host'", &|at| distance(goal, at) <= 1.1),
    ];
    kinds.map(|(end, target, is_goal)| {
        let mut simulation = start(&format!(
            "seed = {seed}\ncollisions = false\n{}groups.all = {{ count = {WALKERS}, speed = 1.5 }}\n{end}\n\
             actions.go = {{ groups = 'all', {target}, score = 1, seconds = 9999 }}",
            text_of(&level, is_free_form)
        ));
        let least = level.least_costs(is_goal);
        let walks =
            costs_of_walks(&mut simulation, &level, WALKERS).into_iter().map(|(start, cost)| (least(start), cost));
        walks.filter(|walk| (15.0..1e9).contains(&walk.0)).map(|(least, cost)| cost / least).collect()
    })
}

fn ratios_to_dijkstra(seeds: std::ops::Range<u64>) -> Vec<f64> {
    let mut all = Vec::new();
    for (seed, is_free_form) in seeds.flat_map(|seed| [(seed, false), (seed, true)]) {
        for (kind, ratios) in ["area", "spot", "agent"].into_iter().zip(ratios_on(seed, is_free_form)) {
            let most = ratios.iter().copied().fold(0.0, f64::max);
            println!("seed {seed}, free-form {is_free_form}, {kind}: mean {:.3}, worst {most:.3}", mean(&ratios));
            assert!(ratios.len() > 10 && (0.97..1.05).contains(&mean(&ratios)));
            all.extend(ratios);
        }
    }
    all
}

#[test]
fn a_lone_walk_over_random_costs_is_within_a_tenth_of_dijkstra_s() {
    assert!(ratios_to_dijkstra(1..2).iter().all(|&ratio| ratio <= 1.1));
}

/// The reference's lattice is finer than a map's cells, so it finds a few short cuts past corners that no field holds.
#[test]
#[ignore = "slow"]
fn slow_on_more_maps_at_most_one_walk_in_300_is_dearer_than_that() {
    let ratios = ratios_to_dijkstra(1..7);
    let dear = Vec::from_iter(ratios.iter().filter(|&&ratio| ratio > 1.1));
    println!("{} walks: mean {:.3}; over 1.1: {dear:?}", ratios.len(), mean(&ratios));
    assert!(300 * dear.len() <= ratios.len() && dear.iter().all(|&&ratio| ratio < 1.13), "{dear:?}");
}

#[test]
#[ignore = "slow"]
fn slow_the_park_s_guests_keep_off_lawns_that_cost_three() {
    let lawns = ["sw", "se", "w", "e"];
    let overrides = lawns.iter().fold(Overrides::new(), |all, lawn| all.set(&format!("places.lawn_{lawn}.cost"), 3));
    let mut park = simulate(&case("venue/park", &overrides));
    let (mut on_lawns, mut all) = (0.0, 0.0);
    for _ in 0..72 {
        park.step(300).unwrap();
        let measures = park.summary().unwrap().measures;
        on_lawns += lawns.iter().map(|lawn| measures[&format!("on_lawn.lawn_{lawn}")].unwrap()).sum::<f64>();
        all += measures["guests"].unwrap();
    }
    println!("{:.1}% of positions are on the lawns", 100.0 * on_lawns / all);
    assert!(on_lawns < 0.1 * all && all > 20_000.0, "{on_lawns} of {all}");
}

/// Two rooms. The door at y = 2 is on the straight way from `loner` at 2, 2 to 28, 2, and that at y = 18 is not.
const ROOMS: [[f64; 4]; 4] =
    [[0.0, 0.0, 14.0, 20.0], [15.0, 0.0, 30.0, 20.0], [13.0, 1.0, 16.0, 3.0], [13.0, 17.0, 16.0, 19.0]];
const ENDS: [&str; 2] = ["rect = [27.5, 1.5, 28.5, 2.5]", "spots = [[28, 2]]"];

#[test]
fn staff_use_a_door_that_guests_do_not() {
    for (end, door) in ENDS.into_iter().flat_map(|end| [(end, ""), (end, ", door = 'open'")]) {
        let cast = loner("guest", [2.0, 2.0], "") + &loner("staff", [2.0, 3.0], "costs.private = 1");
        let mut simulation = start_in(
            &ROOMS,
            &format!(
                "places.private = {{ rect = [14.4, 1, 14.45, 3], cost = 500{door} }}\nplaces.end = {{ {end}, exit = true }}\n\
                 actions.go = {{ go = 'end', score = 1 }}\n{cast}"
            ),
        );
        assert!(leaving_times(&mut simulation, 900).iter().all(|time| time.is_finite()), "{end}{door}");
        assert_near(walks(&simulation)[0], 40.0, 2.5);
        assert_near(walks(&simulation)[1], 25.6, 1.0);
    }
}

#[test]
fn the_frightened_cut_across_a_lawn_from_the_moment_that_they_are() {
    for end in ["rect = [38, 9, 39, 11]", "spots = [[38.5, 10]]"] {
        let mut simulation = start(&format!(
            "copies = 3\nparameters.moment = [0, 3, 99]\nworld.size = [40, 20]\nplaces.lawn = {{ rect = [8, 2, 32, 18], cost = 4 }}\n\
             places.end = {{ {end}, exit = true }}\nroutes.profiles.scared = {{ when = 'time > moment', costs.lawn = 1 }}\n\
             actions.go = {{ go = 'end', score = 1 }}\n{}",
            loner("one", [1.0, 10.0], "speed = 1.5")
        ));
        assert!(leaving_times(&mut simulation, 400).iter().all(|time| time.is_finite()));
        let [at_once, later, never] = walks(&simulation)[..] else { panic!() };
        assert!(at_once < 37.6 && at_once + 0.5 < later && later + 2.0 < never, "{at_once} {later} {never}");
    }
}

#[test]
fn one_way_ground_is_crossed_only_its_way() {
    for (end, door) in ENDS.into_iter().flat_map(|end| [(end, ""), (end, ", door = 'open'")]) {
        for (direction, length) in [("[1, 0]", 25.6), ("[-3, 0]", 40.0)] {
            let mut simulation = start_in(
                &ROOMS,
                &format!(
                    "places.turnstile = {{ rect = [14.4, 1, 14.45, 3], one_way = {direction}{door} }}\n\
                     places.end = {{ {end}, exit = true }}\nactions.go = {{ go = 'end', score = 1 }}\n{}",
                    loner("one", [2.0, 2.0], "speed = 2")
                ),
            );
            assert!(leaving_times(&mut simulation, 300)[0].is_finite(), "{end}{door} {direction}");
            assert_near(walks(&simulation)[0], length, 2.5);
        }
    }
}

#[test]
fn nobody_is_pushed_back_through_a_turnstile_and_a_goal_behind_it_is_unreachable() {
    for end in ["rect = [0, 0, 1, 4]", "spots = [[1, 2]]"] {
        let mut simulation = start_on(
            &rows(20, 4, |_, _| false),
            1.0,
            &format!(
                "places.turnstile = {{ rect = [9, 0, 10, 4], one_way = [1, 0] }}\nplaces.inside.rect = [10, 0, 20, 4]\n\
                 places.out = {{ {end}, exit = true }}\nplaces.front = {{ spots = [[10.5, 2]], radius = 0.3 }}\n\
                 groups.all = {{ count = 200, spawn = 'inside', speed = 4 }}\n\
                 actions.leave = {{ go = 'out', score = 2 }}\nactions.press = {{ go = 'front', score = 1 }}"
            ),
        );
        simulation.step(200).unwrap();
        assert!(positions(&simulation).iter().all(|at| at[0] >= 10.0));
        assert_eq!(simulation.summary().unwrap().health.unreachable, 200);
    }
}

#[test]
fn place_route_to_a_spot_is_the_cost_of_the_walk_there() {
    let level = random_level(7, 40);
    let goal = [20.5, 20.5];
    assert!(level.fits_body(goal));
    let least = level.least_costs(|at| distance(at, goal) < 0.2);
    for is_free_form in [false, true] {
        let mut simulation = start(&format!(
            "{}places.end.spots = [{goal:?}]\ngroups.all = {{ count = 8, speed = 0.1 }}\nactions.go = {{ go = 'end', score = 'place.route' }}",
            text_of(&level, is_free_form)
        ));
        let candidates = testing::candidates(&mut simulation, &[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
        for (candidates, at) in candidates.iter().zip(positions(&simulation)) {
            assert_near(candidates[0].worth.into(), least(at), 0.12 * least(at) + 1.0);
        }
    }
}

#[test]
fn no_way_leads_round_an_area_that_reaches_the_floor_s_edge() {
    for [width, depth] in [[400.0, 40.0], [60.0, 40.2]] {
        let mut simulation = start(&format!(
            "world.size = [{width}, {depth}]\nplaces.pond = {{ rect = [24, 0, 34, {depth}], cost = 50 }}\n\
             places.end.rect = [40, 19, 42, 21]\nactions.go = {{ go = 'end', score = 'place.route' }}\n{}",
            loner("one", [20.0, 20.0], "speed = 0.1")
        ));
        assert_near(testing::candidates(&mut simulation, &[0]).unwrap()[0][0].worth.into(), 510.0, 40.0);
    }
}

#[test]
fn faulty_costs_and_profiles_are_refused_with_the_reason() {
    let folder = Folder::new();
    for (setting, reason) in [
        ("places.hall.cost=0", "out of range"),
        ("places.hall.one_way=[0,0]", "no length"),
        ("places.p={spots=[[1,1]],cost=2}", "only for a rectangle"),
        ("places.hall.obstacle=true", "`\"present\"` or `\"absent\"`"),
        ("places.hall.built=false", "`obstacle = "),
        ("groups.visitors.costs.hal=2", "did you mean `hall`"),
        ("groups.visitors.radius=0.1", "out of range"),
        ("routes.congestion=-1", "out of range"),
        ("routes.profiles.rash.when=true", "`costs`"),
    ] {
        folder.refuse(&format!("check hall --set {setting}"), &[reason]);
    }
    let groups = String::from_iter((2..10).map(|n| format!("groups.g{n} = {{ count = 1, costs.lawn = {n} }}\n")));
    folder.write("s.toml", format!("format = 1\nworld.size = [9, 9]\nplaces.lawn.rect = [0, 0, 1, 1]\n{groups}"));
    folder.refuse("check s.toml", &["at most 7", "g9"]);
}
