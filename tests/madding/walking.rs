//! Bodies among bodies and walls.

use madding::Simulation;

use crate::support::*;

/// Two rooms of 10 x 10 m with a door between, and an exit at either end.
fn two_rooms(door_cells: usize, copies: u32, eastbound: u32, westbound: u32) -> Simulation {
    let door = 25 - door_cells / 2..25 - door_cells / 2 + door_cells;
    let stream = |name, count, start, end| {
        format!(
            "[places.{name}_start]\nrect = {start}\n[places.{name}_end]\nrect = {end}\nexit = true\n\
            [groups.{name}]\ncount = {count}\nspawn = '{name}_start'\n[actions.{name}]\ngroups = '{name}'\ngo = '{name}_end'\nscore = 1\n"
        )
    };
    let streams = stream("east", eastbound, "[0, 0, 9, 10]", "[19, 0, 20, 10]")
        + &stream("west", westbound, "[11, 0, 20, 10]", "[0, 0, 1, 10]");
    start_on(&rows(100, 50, |x, y| x == 50 && !door.contains(&y)), 0.2, &format!("copies = {copies}\n{streams}"))
}

#[test]
fn a_lone_walker_keeps_its_speed_at_any_tick() {
    for (tick, pace) in [(0.1, 1.0), (0.25, 1.0), (0.02, 1.0), (0.1, 2.0)] {
        let body =
            format!("tick = {tick}\nworld.size = [50, 2]\nplaces.end = {{ rect = [41, 0, 50, 2], exit = true }}\n");
        let walker =
            loner("one", [1.0, 1.0], "speed = 1.33") + &format!("[actions.go]\ngo = 'end'\nscore = 1\npace = {pace}");
        let simulation = run(&(body + &walker), (35.0 / tick) as u32);
        assert_near(
            simulation.agents().unwrap().iter().next().unwrap().left_at().unwrap(),
            40.0 / 1.33 / pace + 0.5,
            0.6,
        );
    }
}

#[test]
fn a_door_passes_about_as_many_as_it_does_people() {
    let mut simulation = two_rooms(6, 4, 150, 0);
    simulation.step(200).unwrap();
    let early = simulation.summary().unwrap().left;
    simulation.step(400).unwrap();
    let flow = (simulation.summary().unwrap().left - early) as f64 / (4.0 * 40.0 * 1.2);
    assert!((1.45..=2.2).contains(&flow), "{flow} persons a metre and second; Seyfried et al. measured 1.97");
}

#[test]
fn fifty_against_fifty_get_through_one_door() {
    let mut simulation = two_rooms(5, 8, 50, 50);
    simulation.step(1200).unwrap();
    assert_eq!(simulation.summary().unwrap().left, 800);
}

#[test]
fn runners_who_are_pressed_against_a_thin_wall_do_not_cross_it() {
    let body = "places.start.rect = [0, 0, 9, 20]\nplaces.wall.rect = [9.6, 9, 10, 11]\nplaces.beyond = { rect = [15, 0, 20, 2], exit = true }\n\
        [groups.all]\ncount = 500\nspawn = 'start'\nspeed = 8\n[actions.run]\ngo = 'wall'\nscore = 1\nseconds = 99";
    let mut simulation = start_on(&rows(200, 200, |x, _| x == 100), 0.1, body);
    for _ in 0..10 {
        simulation.step(10).unwrap();
        assert!(positions(&simulation).iter().all(|at| at[0] < 9.84 && at[1] > 0.16 && at[1] < 19.84));
    }
}

#[test]
fn three_hundred_at_one_small_goal_come_to_rest() {
    let body = "world.size = [20, 20]\nplaces.well.spots = [[10, 10]]\ngroups.all.count = 300\n[actions.drink]\ngo = 'well'\nscore = 1\nseconds = 1";
    let mut simulation = run(body, 300);
    let before = positions(&simulation);
    simulation.step(50).unwrap();
    assert!(
        before
            .into_iter()
            .zip(positions(&simulation))
            .all(|(then, now)| distance(then, now) < 0.1 && distance(now, [10.0; 2]) < 7.0)
    );
}

#[test]
fn thick_opposed_streams_get_round_one_corner() {
    let stream = |name, start, end| {
        format!(
            "[places.{name}_start]\nrect = {start}\n[places.{name}_end]\nspots = [{end}]\nradius = 8\nexit = true\n\
            [groups.{name}]\ncount = 1000\nspawn = '{name}_start'\n[actions.{name}]\ngroups = '{name}'\ngo = '{name}_end'\nscore = 1\n"
        )
    };
    let streams = stream("east", "[0, 30, 56, 80]", "[100, 110]") + &stream("west", "[64, 30, 120, 80]", "[20, 110]");
    let mut simulation = start_on(&rows(60, 60, |x, y| (28..32).contains(&x) && y >= 15), 2.0, &streams);
    // The slowest need 300 s with nobody in their way.
    simulation.step(6000).unwrap();
    assert_eq!(simulation.summary().unwrap().left, 2000);
}

#[test]
fn those_who_cannot_pass_are_counted_as_stuck_after_20_seconds() {
    let cast = loner("one", [5.0, 0.25], "speed = 0.1") + "[actions.crawl]\ngo = 'end'\nscore = 1\npace = 0.1";
    let mut simulation = run(&format!("world.size = [20, 0.5]\nplaces.end.rect = [19, 0, 20, 0.5]\n{cast}"), 195);
    assert_eq!(simulation.summary().unwrap().health.stuck, 0);
    simulation.step(20).unwrap();
    assert_eq!(simulation.summary().unwrap().health.stuck, 1);
}

#[test]
fn a_runner_does_not_overshoot_a_small_spot() {
    let body = "tick = 0.25\nworld.size = [25, 10]\nplaces.door = { spots = [[20, 5]], radius = 0.3, exit = true }\n\
        groups.all = { count = 30, speed = 8 }\n[actions.go]\ngo = 'door'\nscore = 1";
    assert_eq!(run(body, 120).summary().unwrap().left, 30);
}
