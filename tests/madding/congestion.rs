//! Routes that heed the crowd on the way.

use madding::{Overrides, Simulation};

use crate::support::*;

fn jammed_door(changes: &[(&str, &str)]) -> Simulation {
    let overrides = Overrides::new().set("routes.congestion", 1);
    let mut simulation = simulate(&case(
        "routes/jammed-door",
        &changes.iter().fold(overrides, |all, (key, value)| all.set(key, *value)),
    ));
    simulation.step(1200).map(|()| simulation).unwrap()
}

#[test]
fn many_take_the_wide_door_when_the_narrow_one_jams() {
    let doors = [
        ("places.narrow_door", "{ rect = [15, 3.6, 15.3, 4.4], door = 'open' }"),
        ("places.wide_door", "{ rect = [15, 12.5, 15.3, 15.5], door = 'open' }"),
    ];
    let spot = [("places.out", "{ spots = [[29, 4]], radius = 2, exit = true }")];
    for changes in [&[][..], &spot, &doors, &[&doors[..], &spot].concat()] {
        let mut simulation = jammed_door(changes);
        let (last, wide) = (
            leaving_times(&mut simulation, 0).into_iter().fold(0.0, f64::max),
            measure(&mut simulation, "wide.forward"),
        );
        println!("{changes:?}: {wide} by the wide door, and the last is out at {last} s");
        assert!(last < 120.0 && (100.0..270.0).contains(&wide), "{changes:?}: {wide} {last}");
    }
}

#[test]
fn how_much_an_agent_minds_a_crowd_can_follow_from_its_personality() {
    let changes = [
        ("routes.congestion", "if(neuroticism > 0.5, 4, 0)"),
        ("groups.people.variables.wide", "0"),
        ("events", "[{ when = 'x > 15 and y > 12', set.wide = 1 }]"),
    ];
    let simulation = jammed_door(&changes);
    let agents = Vec::from_iter(values(&simulation, "neuroticism").into_iter().zip(values(&simulation, "wide")));
    let share = |minds: bool| mean(&Vec::from_iter(agents.iter().filter(|it| (it.0 > 0.5) == minds).map(|it| it.1)));
    assert!(share(true) > 0.6 && share(false) < 0.05, "{} {}", share(true), share(false));
}

/// A steady stream that is more than either of two doors can take, on a map of cells.
#[test]
fn a_stream_shares_two_doors_steadily() {
    let map = rows(80, 40, |x, y| x == 40 && !(12..14).contains(&y) && !(28..30).contains(&y));
    let mut simulation = start_on(
        &map,
        0.5,
        "routes.congestion = 1\nplaces.gate.rect = [0, 3, 3, 10]\nplaces.out = { rect = [39, 5, 40, 8], exit = true }\n\
         lines = { near = { from = [20.25, 6], to = [20.25, 7] }, far = { from = [20.25, 14], to = [20.25, 15] } }\n\
         groups.all = { count = 1080, spawn = 'gate', arrivals.rate = 3.6 }\nactions.leave = { go = 'out', score = 1 }",
    );
    simulation.step(800).unwrap();
    let mut counts = || {
        simulation.step(200).unwrap();
        ["near.forward", "far.forward"].map(|line| measure(&mut simulation, line))
    };
    let counts = Vec::from_iter((0..11).map(|_| counts()));
    // The near door, which takes about 50 in that time, never runs dry, and the far one takes the rest.
    for (door, least) in [(0, 42.0), (1, 4.0)] {
        let passed = Vec::from_iter(counts.windows(2).map(|pair| pair[1][door] - pair[0][door]));
        assert!(passed.iter().all(|&count| count >= least), "door {door}: {passed:?}");
    }
    assert!(leaving_times(&mut simulation, 900).iter().all(|time| time.is_finite()));
    // The way by the far door is 41 m. Those who turned back and forth would walk much further.
    let walks = walks(&simulation);
    assert!(mean(&walks) < 44.0 && walks.iter().filter(|&&walked| walked > 60.0).count() < 9, "{}", mean(&walks));
}

#[test]
fn with_no_crowd_in_the_way_nobody_makes_a_detour() {
    let walked = |congestion| {
        let changes = [("routes.congestion", congestion), ("groups.people.count", "6")];
        walks(&jammed_door(&changes))
    };
    assert_eq!(walked("1"), walked("0"));
}

#[test]
fn nobody_makes_a_detour_by_an_exit_that_has_no_way_back() {
    let changes = [
        ("places.out", "{ spots = [[29, 4]], radius = 2, exit = true }"),
        ("places.turnstile", "{ rect = [0, 9, 15, 10], one_way = [0, 1] }"),
        ("places.wide_door", "{ rect = [15, 12.5, 15.3, 15.5], one_way = [-1, 0] }"),
        ("groups.people.count", "120"),
    ];
    assert_eq!(jammed_door(&changes).summary().unwrap().left, 120);
}
