//! Groups with a `radius`.

use madding::Simulation;

use crate::{reference::dijkstra::distance_to, support::*};

/// The least gap between the first agent, which has this radius, and any other.
fn least_gap(simulation: &Simulation, radius: f64) -> f64 {
    let all = positions(simulation);
    all[1..].iter().map(|&other| distance(all[0], other) - radius - 0.2).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_standing_crowd_makes_way_for_a_float_and_is_not_ploughed_ahead() {
    for radius in [0.6, 2.0] {
        let mut simulation = start(&format!(
            "world.size = [50, 20]\nplaces.square.rect = [12, 0, 36, 20]\nplaces.end.rect = [49.5, 9, 50, 11]\n\
             actions.parade = {{ groups = 'float', go = 'end', score = 1, seconds = 999 }}\n{}\
             [groups.crowd]\ncount = 500\nspawn = 'square'",
            loner("float", [4.0, 10.0], &format!("radius = {radius}\nspeed = 0.8"))
        ));
        let before = positions(&simulation);
        for _ in 0..180 {
            simulation.step(5).unwrap();
            assert!(
                least_gap(&simulation, radius) > -0.1,
                "{} at {} s",
                least_gap(&simulation, radius),
                simulation.seconds()
            );
        }
        let after = positions(&simulation);
        // Alone it takes 57 s.
        assert!(after[0][0] > 49.0 - radius, "{:?}", after[0]);
        let carried = before[1..].iter().zip(&after[1..]).map(|(then, now)| now[0] - then[0]).fold(0.0, f64::max);
        assert!(carried < 2.0, "someone was carried {carried} m");
    }
}

#[test]
fn walkers_pass_a_float_that_stands_or_comes_towards_them() {
    for score in [1, 0] {
        let mut simulation = start(&format!(
            "world.size = [60, 10]\nplaces.east.rect = [45, 2, 60, 8]\nplaces.west = {{ rect = [0, 0, 0.5, 10], exit = true }}\n\
             actions.parade = {{ groups = 'float', go = 'east', when = '{score} > 0', score = 1, seconds = 999 }}\n\
             actions.walk = {{ groups = 'crowd', go = 'west', score = 1 }}\n{}[groups.crowd]\ncount = 120\nspawn = 'east'",
            loner("float", [20.0, 5.0], "radius = 1.5\nspeed = 0.8")
        ));
        for _ in 0..130 {
            simulation.step(10).unwrap();
            assert!(least_gap(&simulation, 1.5) > -0.1);
        }
        assert_eq!(simulation.summary().unwrap().left, 120);
        assert_eq!(positions(&simulation)[0][0] > 43.0, score == 1);
    }
}

#[test]
fn a_cart_takes_no_gap_that_it_does_not_fit() {
    // The gap on the straight way is 1 m wide, and the other 3 m.
    let map = rows(30, 20, |x, y| x == 14 && y != 2 && !(16..19).contains(&y));
    let floor = [[0.0, 0.0, 14.0, 20.0], [15.0, 0.0, 30.0, 20.0], [13.0, 2.0, 16.0, 3.0], [13.0, 16.0, 16.0, 19.0]];
    for (end, is_free_form) in [("rect = [29.5, 2, 30, 3]", true), ("spots = [[29.5, 2.5]]", false)] {
        let cast = loner("cart", [2.0, 2.5], "radius = 0.9")
            + &loner("porter", [5.0, 2.5], "")
            + &loner("float", [4.0, 12.0], "radius = 1.8");
        let body = format!("places.end = {{ {end}, exit = true }}\nactions.go = {{ go = 'end', score = 1 }}\n{cast}");
        let mut simulation = if is_free_form { start_in(&floor, &body) } else { start_on(&map, 1.0, &body) };
        let walls = [[14.0, 0.0, 15.0, 2.0], [14.0, 3.0, 15.0, 16.0], [14.0, 19.0, 15.0, 20.0]];
        for _ in 0..90 {
            simulation.step(10).unwrap();
            let cart = positions(&simulation)[0];
            assert!(walls.iter().all(|&wall| distance_to(wall, cart) > 0.85), "{cart:?}");
        }
        let (times, walks) = (leaving_times(&mut simulation, 0), walks(&simulation));
        assert!(times[0].is_finite() && walks[0] > 37.0 && walks[1] < 25.5, "{times:?} {walks:?}");
        assert!(times[2].is_infinite() && simulation.summary().unwrap().health.unreachable == 1);
    }
}

#[test]
fn floats_start_apart_keep_apart_and_share_a_goal() {
    let mut simulation = start(
        "world.size = [60, 20]\nplaces.depot.rect = [0, 0, 16, 20]\nplaces.stand.spots = [[50, 10]]\n\
         groups.floats = { count = 4, radius = 1.5, spawn = 'depot', speed = 1 }\ngroups.crew = { count = 100, spawn = 'depot' }\n\
         actions.parade = { groups = 'floats', go = 'stand', score = 1, seconds = 999 }",
    );
    for _ in 0..90 {
        let all = positions(&simulation);
        for (n, &float) in all[..4].iter().enumerate() {
            let gap = |(other, &at): (usize, &[f64; 2])| distance(float, at) - if other < 4 { 3.0 } else { 1.7 };
            assert!(
                all.iter().enumerate().skip(n + 1).map(gap).all(|gap| gap > -0.15),
                "at {} s",
                simulation.seconds()
            );
        }
        simulation.step(10).unwrap();
    }
    assert!(positions(&simulation)[..4].iter().all(|&at| distance(at, [50.0, 10.0]) < 8.0));
    assert_eq!(simulation.summary().unwrap().health.stuck, 0);
}

#[test]
fn a_large_body_that_has_no_room_to_start_is_refused() {
    let folder = Folder::new();
    folder.write("s.toml", "format = 1\nworld.size = [30, 3]\ngroups.float = { count = 1, radius = 2 }");
    folder.refuse("check s.toml", &["`float`", "4.0 x 4.0 m"]);
}

#[test]
fn floats_that_come_in_during_a_run_are_clear_of_the_walls_and_of_each_other() {
    let mut simulation = start(
        "world.size = [40, 20]\nplaces.gate.rect = [0, 0, 5, 20]\nplaces.end = { rect = [39, 0, 40, 20], exit = true }\n\
         groups.floats = { count = 6, spare = 1, radius = 2, spawn = 'gate', arrivals.rate = 1 }\n\
         actions.go = { go = 'end', score = 1 }",
    );
    assert!(simulation.add_agents("floats", &[[0.5, 10.0]]).unwrap_err().to_string().contains("no body fits"));
    for _ in 0..160 {
        simulation.step(5).unwrap();
        let agents = simulation.agents().unwrap();
        let all = Vec::from_iter(agents.iter().filter(|agent| agent.action().is_some()).map(|agent| agent.position()));
        for (n, &at) in all.iter().enumerate() {
            assert!(at[0] > 1.9 && all[..n].iter().all(|&other| distance(at, other) > 3.5), "{all:?}");
        }
    }
    assert_eq!(simulation.summary().unwrap().left, 6);
}

#[test]
fn walkers_keep_apart_on_their_way_round_a_large_body() {
    let mut simulation = start(&format!(
        "world.size = [40, 20]\nplaces.gate.rect = [1, 5, 10, 15]\nplaces.end = {{ rect = [39, 9, 40, 11], exit = true }}\n\
         actions.go = {{ groups = 'all', go = 'end', score = 1 }}\ngroups.all = {{ count = 100, spawn = 'gate' }}\n{}",
        loner("van", [20.0, 10.0], "radius = 3")
    ));
    for _ in 0..40 {
        simulation.step(5).unwrap();
        let all = Vec::from_iter(positions(&simulation).into_iter().filter(|at| at[0] < 30.0));
        assert!((0..all.len()).all(|n| all[..n].iter().all(|&other| distance(all[n], other) > 0.22)));
    }
    simulation.step(400).unwrap();
    assert_eq!(simulation.summary().unwrap().left, 100);
}
