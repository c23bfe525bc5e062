//! Doors that open and shut, and the choice among exits.

use madding::{Overrides, Simulation};

use crate::support::*;

/// Two rooms, with a passage between them at y = 2 and another at y = 28.
const ROOMS: [[f64; 4]; 4] =
    [[0.0, 0.0, 20.0, 30.0], [21.0, 0.0, 30.0, 30.0], [19.0, 1.0, 22.0, 3.0], [19.0, 27.0, 22.0, 29.0]];
const NEAR: &str = "places.near.rect = [20.4, 1, 20.6, 3]";
const FAR: &str = "places.far.rect = [20.4, 27, 20.6, 29]";

/// One agent at 2, 2 who makes for a goal at 28, 2.
fn errand(goal: &str, doors: &str, rest: &str) -> Simulation {
    let cast = loner("one", [2.0, 2.0], "speed = 2");
    start_in(
        &ROOMS,
        &format!(
            "{doors}\nplaces.end = {{ {goal}, exit = true }}\n{cast}[actions.leave]\ngo = 'end'\nscore = 1\n{rest}"
        ),
    )
}

const GOALS: [&str; 2] = ["rect = [27.5, 1.5, 28.5, 2.5]", "spots = [[28, 2]]"];

#[test]
fn an_agent_goes_round_a_shut_door_once_it_has_seen_it() {
    for goal in GOALS {
        // Straight through; up to 5 m from the door and then round; and round from the start.
        for (state, sight, length) in [("open", 5, 25.5), ("shut", 5, 66.5), ("shut", 30, 58.0)] {
            let mut simulation = errand(goal, &format!("sight = {sight}\n{NEAR}\nplaces.near.door = '{state}'"), "");
            assert!(leaving_times(&mut simulation, 400)[0] < 40.0, "{goal} {state}");
            assert_near(walks(&simulation)[0], length, 2.0);
        }
    }
}

#[test]
fn one_who_is_shut_in_gets_out_when_an_event_opens_a_door() {
    for goal in GOALS {
        let doors = format!("{NEAR}\n{FAR}\nplaces.near.door = 'shut'\nplaces.far.door = 'shut'");
        let mut simulation = errand(goal, &doors, "[[events]]\nat = 60\nopen = 'near'");
        simulation.step(590).unwrap();
        assert!(positions(&simulation)[0][0] < 20.3);
        assert!(leaving_times(&mut simulation, 600)[0] < 100.0, "{goal}");
    }
}

#[test]
fn no_runner_gets_through_a_door_that_has_shut() {
    let body = "sight = 1.5\ncopies = 2\nworld.size = [30, 6]\nparameters.moment = [1, 99]\nplaces.start.rect = [0, 0, 8, 6]\n\
        places.gate = { rect = [20, 0, 20.02, 6], door = 'open' }\nplaces.end = { rect = [29, 0, 30, 6], exit = true }\n\
        groups.all = { count = 200, spawn = 'start', speed = 9 }\nactions.leave = { go = 'end', score = 1 }\n\
        measures.open = { sum = 'gate.open', on = 'world' }\n[[events]]\nwhen = 'time > moment'\nshut = 'gate'";
    let mut simulation = run(body, 300);
    assert!(positions(&simulation)[..200].iter().all(|at| at[0] < 20.0));
    assert_eq!((simulation.summary().unwrap().left, measure(&mut simulation, "open")), (200, 1.0));
}

#[test]
fn a_way_may_lead_through_more_doors_than_a_body_remembers() {
    let doors = String::from_iter(
        (1..=9).map(|n| format!("places.d{n} = {{ rect = [{0}, 0, {0}.3, 4], door = 'open' }}\n", 3 * n)),
    );
    for goal in GOALS {
        let cast = loner("one", [1.0, 2.0], "speed = 2") + "[actions.leave]\ngo = 'end'\nscore = 1";
        let mut simulation =
            start(&format!("world.size = [30, 4]\n{doors}places.end = {{ {goal}, exit = true }}\n{cast}"));
        assert!(leaving_times(&mut simulation, 200)[0] < 15.5, "{goal}");
    }
}

#[test]
fn those_who_found_the_only_door_shut_look_again_and_a_long_way_round_is_still_finished() {
    run_case("routes/door-reopens", &Overrides::new());
    let mut never = simulate(&case("routes/door-reopens", &Overrides::new().set("routes.door_memory", 1000)));
    assert!(leaving_times(&mut never, 1500).iter().all(|time| time.is_infinite()));
    for goal in GOALS {
        let mut simulation = errand(goal, &format!("routes.door_memory = 2\n{NEAR}\nplaces.near.door = 'shut'"), "");
        assert!(leaving_times(&mut simulation, 400)[0] < 40.0, "{goal}");
    }
}

#[test]
fn a_shut_door_stops_contact_and_an_open_one_does_not() {
    let blows = |changes: &[(&str, &str)]| {
        let overrides = changes.iter().fold(Overrides::new(), |all, (key, value)| all.set(key, *value));
        let mut simulation = simulate(&case("routes/blow-through-door", &overrides));
        simulation.step(200).unwrap();
        counts(&mut simulation, "hit")[1]
    };
    run_case("routes/blow-through-door", &Overrides::new());
    for change in [("actions.hit.with", "feud"), ("actions.hit.reach", "3"), ("actions.hit.consent", "true")] {
        assert_eq!(blows(&[change]), 0, "{change:?}");
        assert!(blows(&[change, ("places.bars.door", "open")]) > 100, "{change:?}");
    }
    // It shuts between them in the middle of a long blow.
    let midway =
        [("places.bars.door", "open"), ("actions.hit.seconds", "5"), ("events", "[{ at = 3, shut = 'bars' }]")];
    assert_eq!(blows(&midway), 0);
    assert!(blows(&[("actions.hit.reach", "any")]) > 100);
}

#[test]
fn an_open_door_attracts_nobody() {
    for plot in ["[100, 71, 104, 74]", "[90, 80, 120, 81]", "[105, 85, 109, 100]"] {
        let simulation = run_case("routes/open-door-attracts", &Overrides::new().set("places.plot.rect", plot));
        assert!(
            walks(&simulation).iter().all(|walked| (82.0..86.0).contains(walked)),
            "{plot}: {:?}",
            walks(&simulation)
        );
    }
}

/// How many of 200 in the west of a hall leave by its narrow west exit, and when the last is out.
fn by_west_exit(score: &str, keys: &str) -> (usize, f64) {
    let body = format!(
        "places.start.rect = [5, 0, 15, 10]\nplaces.west = {{ rect = [0, 4.6, 0.5, 5.4], exit = true }}\n\
         places.east = {{ rect = [39, 0, 40, 10], exit = true }}\nactions.leave = {{ go = ['west', 'east'], score = '{score}' }}\n\
         [groups.all]\ncount = 200\nspawn = 'start'\nmargin = 2\n{keys}"
    );
    let mut simulation = start_in(&[[2.0, 0.0, 40.0, 10.0], [0.0, 4.6, 3.0, 5.4]], &body);
    let last = leaving_times(&mut simulation, 2500).into_iter().fold(0.0, f64::max);
    (positions(&simulation).iter().filter(|at| at[0] < 1.0).count(), last)
}

#[test]
fn exits_are_chosen_by_distance_by_crowding_and_by_what_is_known() {
    let (nearest, spread) = (by_west_exit("-place.route", ""), by_west_exit("-place.route - place.ahead", ""));
    assert!(nearest.0 == 200 && (20..120).contains(&spread.0) && spread.1 < 0.7 * nearest.1, "{nearest:?} {spread:?}");
    // Only those within 5 m of it come to see it.
    assert!(by_west_exit("-place.route", "knows.west = 0").0 < 10);
    assert!((70..130).contains(&by_west_exit("-place.route", "knows.west = 0.5").0));
}

#[test]
fn the_length_of_a_route_goes_round_walls() {
    let body = format!(
        "places.end.rect = [22, 14, 30, 16]\n{}[actions.go]\ngo = 'end'\nscore = 'place.route'",
        loner("one", [19.0, 15.0], "speed = 0.1")
    );
    let worth = madding::unstable::testing::candidates(&mut start_in(&ROOMS, &body), &[0]).unwrap()[0][0].worth.into();
    assert_near(worth, 12.05 + 1.0 + 11.05, 1.5);
}

#[test]
fn everyone_gets_out_of_the_evacuation_and_nobody_by_the_door_after_it_jams() {
    let folder = Folder::new();
    folder.succeed("run evacuation --out out");
    let (summary, timeline) = (folder.json("out/summary.json"), folder.csv("out/timeline.csv"));
    assert_eq!([&summary["left"], &summary["health"]["in_walls"]], [3000, 0]);
    let south = |second: usize| number(&timeline[second], "by_south.forward");
    assert!(south(45) > 20.0 && south(55) == south(timeline.len() - 1), "{}", south(45));
}
