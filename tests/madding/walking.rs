//! Bodies among bodies and walls.

use crate::support::*;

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
#[ignore = "slow"]
fn slow_every_band_of_the_walking_study_holds() {
    let report: serde_json::Value = serde_json::from_str(&Folder::new().succeed("validate walking --json")).unwrap();
    let rows = report["studies"][0]["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 24);
    for row in rows {
        let end = |name, otherwise| row["band"][name].as_f64().unwrap_or(otherwise);
        assert!((end("min", 0.0)..=end("max", f64::MAX)).contains(&row["ours"].as_f64().unwrap()), "{row}");
    }
    Folder::new().refuse("validate wakling", &["did you mean `walking`"]);
}

/// One stream, with more of its group's keys.
fn stream(name: &str, start: [f64; 4], end: [f64; 4], keys: &str) -> String {
    format!(
        "places.{name}_start.rect = {start:?}\nplaces.{name}_end = {{ rect = {end:?}, exit = true }}\n\
         groups.{name} = {{ spawn = '{name}_start', {keys} }}\nactions.{name} = {{ groups = '{name}', go = '{name}_end', score = 1 }}\n"
    )
}

#[test]
fn two_mirrored_at_a_door_and_two_head_on_in_a_corridor_all_get_through() {
    let one = |name, [x, y]: [f64; 2], end| {
        stream(name, [x - 0.1, y - 0.1, x + 0.1, y + 0.1], end, "count = 1, speed = 1.34")
    };
    let (west, east) = ([0.0, 0.0, 0.5, 6.0], [9.5, 0.0, 10.0, 6.0]);
    let door = [[0.0, 0.0, 5.0, 6.0], [4.0, 2.6, 6.0, 3.4], [5.2, 0.0, 10.0, 6.0]];
    for (floor, pair) in [
        (&door[..], one("a", [3.0, 1.0], east) + &one("b", [3.0, 5.0], east)),
        (&[[0.0, 0.0, 10.0, 1.0]], one("a", [1.0, 0.5], east) + &one("b", [9.0, 0.5], west)),
    ] {
        // Each copy draws its own random numbers, as a seed would.
        assert!(
            leaving_times(&mut start_in(floor, &format!("copies = 100\n{pair}")), 200).iter().all(|&time| time < 20.0)
        );
    }
}

#[test]
fn runners_do_not_slip_through_a_hairline_wall_or_between_two_that_touch_at_a_corner() {
    let body = "places.start.rect = [0, 0, 10, 10]\nplaces.corner.rect = [9.5, 9.5, 10, 10]\n\
        groups.all = { count = 500, spawn = 'start', speed = 8 }\nactions.run = { go = 'corner', score = 1, seconds = 0.5 }";
    let near = [0.0, 0.0, 10.0, 10.0];
    for mut simulation in [
        start_on(&rows(20, 20, |x, y| (x < 10) != (y < 10)), 1.0, body),
        start_in(&[near, [10.0, 10.0, 20.0, 20.0]], body),
        start_in(&[near, [10.005, 0.0, 20.0, 20.0], [0.0, 10.005, 20.0, 20.0]], body),
    ] {
        for _ in 0..10 {
            simulation.step(10).unwrap();
            assert!(positions(&simulation).as_flattened().iter().all(|axis| (0.15..9.85).contains(axis)));
        }
    }
}

#[test]
fn a_crowd_uses_the_outer_half_of_a_corner_too() {
    let body = stream("all", [0.0, 0.0, 25.0, 4.0], [26.0, 29.0, 30.0, 30.0], "count = 300");
    let mut simulation = start_in(&[[0.0, 0.0, 30.0, 4.0], [26.0, 0.0, 30.0, 30.0]], &body);
    let mut from_inner_wall = Vec::new();
    for _ in 0..100 {
        simulation.step(10).unwrap();
        from_inner_wall
            .extend(positions(&simulation).iter().filter(|at| (4.0..6.0).contains(&at[1])).map(|at| at[0] - 26.0));
    }
    let outer = from_inner_wall.iter().filter(|&&gap| gap > 2.0).count() as f64 / from_inner_wall.len() as f64;
    assert!(outer > 0.15 && simulation.summary().unwrap().left == 300, "{outer}");
}

#[test]
fn one_who_is_swept_along_by_a_stream_or_is_behind_a_standing_row_arrives() {
    let one = stream("one", [19.9, 0.9, 20.1, 1.1], [19.0, 11.0, 21.0, 12.0], "count = 1");
    let sweeping = stream("many", [0.0, 4.0, 19.0, 8.0], [59.0, 4.0, 60.0, 8.0], "count = 200");
    let standing = "places.row.rect = [18, 9, 22, 9.4]\ngroups.row = { count = 10, spawn = 'row' }";
    for others in [&sweeping, standing] {
        let mut simulation =
            start_in(&[[0.0, 4.0, 60.0, 8.0], [18.0, 0.0, 22.0, 12.0]], &format!("copies = 20\n{one}{others}"));
        simulation.step(600).unwrap();
        assert!(
            simulation.agents().unwrap().iter().all(|agent| agent.id() > 0 || agent.left_at().is_some()),
            "{others}"
        );
    }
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
