//! Stairs, ramps, escalators, lifts and jumps. `madding validate stairs` holds the speeds and flows on stairs.

use madding::{Overrides, Scenario};

use crate::support::*;

pub const TWO_FLOORS: &str = "floors = { ground.size = [30, 20], upper = { size = [30, 20], elevation = 3.5 } }\n";

/// Each end is a floor and a line.
pub fn link(name: &str, keys: &str, ends: &[(&str, [f64; 4])]) -> String {
    let end = |(floor, [x0, y0, x1, y1]): &(&str, [f64; 4])| {
        format!("{{ floor = '{floor}', line = [[{x0}, {y0}], [{x1}, {y1}]] }}")
    };
    format!("links.{name} = {{ {keys}, ends = [{}] }}\n", Vec::from_iter(ends.iter().map(end)).join(", "))
}

/// It rises along x, between these values of y.
fn flight(name: &str, keys: &str, [y0, y1]: [f64; 2]) -> String {
    link(name, keys, &[("ground", [10.0, y0, 10.0, y1]), ("upper", [16.0, y0, 16.0, y1])])
}

#[test]
fn each_group_takes_only_the_links_that_it_may_and_one_way_links_go_one_way() {
    let shaft = [10.0, 12.0, 12.0, 12.0];
    let links = flight("stair", "kind = 'stairs'", [0.0, 2.0])
        + &flight("up", "kind = 'escalator'", [5.0, 6.5])
        + &link("lift", "kind = 'lift'", &[("ground", shaft), ("upper", shaft)])
        + &link("drop", "kind = 'jump'", &[("upper", [5.0, 16.0, 5.0, 18.0]), ("ground", [4.0, 16.0, 4.0, 18.0])]);
    let kinds = ["stairs", "escalator", "lift", "jump"];
    let mut body = format!(
        "{TWO_FLOORS}{links}places.low = {{ rect = [0, 0, 3, 12], exit = true }}
        places.high = {{ floor = 'upper', rect = [26, 0, 30, 20], exit = true }}\n"
    );
    for kind in kinds {
        let others = Vec::from_iter(kinds.iter().filter(|&&other| other != kind));
        for (way, from, to) in [("up", "low", "high"), ("down", "high", "low")] {
            body += &format!(
                "groups.{kind}_{way} = {{ count = 2, spawn = '{from}', barred_from = {others:?} }}
                actions.{kind}_{way} = {{ groups = '{kind}_{way}', go = '{to}', score = 1 }}\n"
            );
        }
    }
    let simulation = run(&body, 1200);
    for agent in simulation.agents().unwrap().iter() {
        let has_a_way = !["escalator_down", "jump_up"].contains(&agent.group());
        assert_eq!(agent.left_at().is_some(), has_a_way, "{agent:?}");
        assert_near(agent.z(), if agent.group().ends_with("up") == has_a_way { 3.5 } else { 0.0 }, 0.01);
    }
}

#[test]
fn a_lift_takes_no_more_than_its_capacity_to_each_of_its_stops() {
    let shaft = [10.0, 12.0, 12.0, 12.0];
    let lift = link("lift", "kind = 'lift', capacity = 4", &[("a", shaft), ("b", shaft), ("c", shaft)]);
    let body = format!(
        "floors = {{ a.size = [20, 20], b = {{ size = [20, 20], elevation = 4 }}, c = {{ size = [20, 20], elevation = 8 }} }}
        {lift}places.hall.rect = [0, 0, 20, 8]
        places.b = {{ floor = 'b', rect = [0, 0, 20, 2], exit = true }}
        places.c = {{ floor = 'c', spots = [[3, 3]], exit = true }}
        groups = {{ b = {{ count = 9, spawn = 'hall' }}, c = {{ count = 9, spawn = 'hall' }} }}
        actions = {{ b = {{ groups = 'b', go = 'b', score = 1 }}, c = {{ groups = 'c', go = 'c', score = 1 }} }}"
    );
    let (mut simulation, mut risen) = (start(&body), vec![0]);
    for _ in 0..30 {
        simulation.step(80).unwrap();
        risen.push(points(&simulation).iter().filter(|point| point[2] > 1.0).count());
    }
    // No round trip is as short as 8 s.
    assert_eq!(risen.windows(2).map(|pair| pair[1] - pair[0]).max(), Some(4), "{risen:?}");
    for agent in simulation.agents().unwrap().iter() {
        assert!(agent.left_at().is_some(), "{agent:?}");
        assert_near(agent.z(), if agent.group() == "b" { 4.0 } else { 8.0 }, 0.01);
    }
    assert_healthy(&mut simulation);
}

#[test]
fn streams_on_and_under_a_bridge_take_the_time_that_each_takes_alone() {
    let ramps =
        link("west", "kind = 'ramp'", &[("ground", [6.0, 13.0, 6.0, 17.0]), ("deck", [16.0, 13.0, 16.0, 17.0])])
            + &link(
                "east",
                "kind = 'ramp'",
                &[("ground", [34.0, 13.0, 34.0, 17.0]), ("deck", [24.0, 13.0, 24.0, 17.0])],
            );
    // The first two copies each have one stream. The ground is in three pieces, so there is no way round.
    let body = format!(
        "copies = 3\nparameters = {{ over = [1, 0, 1], under = [0, 1, 1] }}
        floors.ground.wkt = 'MULTIPOLYGON (((0 10, 6 10, 6 20, 0 20, 0 10)), ((34 10, 40 10, 40 20, 34 20, 34 10)), ((18 -6, 22 -6, 22 30, 18 30, 18 -6)))'
        floors.deck = {{ size = [8, 4], origin = [16, 13], elevation = 2.5 }}\n{ramps}
        places.west.rect = [0, 10, 5, 20]\nplaces.north.rect = [18, -6, 22, 2]
        places.east = {{ rect = [38, 10, 40, 20], exit = true }}\nplaces.south = {{ rect = [18, 29, 22, 30], exit = true }}
        groups = {{ over = {{ count = 50, spawn = 'west', speed = 1.3 }}, under = {{ count = 40, spawn = 'north', speed = 1.1 }} }}
        actions.over = {{ groups = 'over', go = 'east', when = 'over == 1', score = 1 }}
        actions.under = {{ groups = 'under', go = 'south', when = 'under == 1', score = 1 }}"
    );
    let mut simulation = start(&body);
    simulation.step(170).unwrap();
    let crossing = Vec::from_iter(
        points(&simulation).split_off(180).into_iter().filter(|it| distance([it[0], it[1]], [20.0, 15.0]) < 3.0),
    );
    assert!(crossing.iter().any(|it| it[2] > 2.0) && crossing.iter().any(|it| it[2] < 0.1), "the streams cross");
    let times = leaving_times(&mut simulation, 600);
    for (alone, together) in [(0..50, 180..230), (140..180, 230..270)] {
        let alone = mean(&times[alone]);
        assert_near(mean(&times[together]), alone, 0.03 * alone);
    }
}

#[test]
fn a_stairwell_of_flights_over_each_other_is_climbed_and_descended_at_once() {
    let mut body = String::new();
    for n in 0..4 {
        body += &format!("floors.f{n} = {{ size = [14, 9], elevation = {} }}\n", 3 * n);
    }
    for n in 0..3 {
        let ends = [(&*format!("f{n}"), [4.0, 0.0, 4.0, 2.4]), (&format!("f{}", n + 1), [9.0, 0.0, 9.0, 2.4])];
        body += &link(&format!("s{n}"), "kind = 'stairs'", &ends);
    }
    let mut simulation = start(&format!(
        "{body}places.low = {{ floor = 'f0', rect = [0, 6, 14, 9], exit = true }}
        places.high = {{ floor = 'f3', rect = [0, 6, 14, 9], exit = true }}
        groups = {{ up = {{ count = 20, spawn = 'low' }}, down = {{ count = 20, spawn = 'high' }} }}
        actions = {{ up = {{ groups = 'up', go = 'high', score = 1 }}, down = {{ groups = 'down', go = 'low', score = 1 }} }}"
    ));
    let mut before = points(&simulation);
    for _ in 0..300 {
        simulation.step(5).unwrap();
        let now = points(&simulation);
        assert!(now.iter().zip(&before).all(|(a, b)| (0..3).all(|axis| (a[axis] - b[axis]).abs() < 1.3)), "no leaps");
        before = now;
    }
    assert!(leaving_times(&mut simulation, 0).iter().all(|&time| (30.0..150.0).contains(&time)));
    assert_healthy(&mut simulation);
}

#[test]
fn a_link_that_cannot_be_built_is_refused_with_the_cause() {
    let stairs = |ends: [[f64; 4]; 2]| link("it", "kind = 'stairs'", &[("ground", ends[0]), ("upper", ends[1])]);
    let good = [[10.0, 0.0, 10.0, 2.0], [16.0, 0.0, 16.0, 2.0]];
    for (links, wanted) in [
        (stairs([[24.0, 0.0, 24.0, 2.0], [30.0, 0.0, 30.0, 2.0]]), "ends in a wall"),
        (stairs([[10.0, 25.0, 10.0, 27.0], [16.0, 25.0, 16.0, 27.0]]), "ends in a wall"),
        (stairs([good[0], good[0]]), "no strip"),
        (stairs([[10.0, 0.0, 10.0, 0.3], good[1]]), "only 0.30 m long"),
        (stairs(good).replace("'upper'", "'uper'"), "upper"),
        (stairs(good).replace("'stairs'", "'stairs', capacity = 3"), "only for a lift"),
        (stairs(good) + &stairs(good).replace("links.it", "links.twin"), "same ground"),
        (link("it", "kind = 'lift'", &[("ground", good[0])]), "1 end"),
        (link("it", "kind = 'lift'", &[("ground", good[0]); 2]), "same ground"),
        (stairs([good[0], [11.5, 0.0, 11.5, 2.0]]), "67 degrees"),
        (stairs([[10.0, -900.0, 10.0, 902.0], [16.0, -900.0, 16.0, 902.0]]), "off the floor"),
    ] {
        let text = format!("format = 1\ngroups.all.count = 1\n{TWO_FLOORS}{links}");
        let error = Scenario::parse(&text, &Overrides::new()).unwrap_err().to_string();
        assert!(error.contains(wanted) && error.contains("help:"), "no `{wanted}` in {error}");
    }
}

#[test]
fn lines_and_areas_can_lie_on_a_stair() {
    let body = format!(
        "{TWO_FLOORS}{}{}places.hall.rect = [0, 0, 5, 4]\nplaces.out = {{ floor = 'upper', rect = [26, 0, 30, 4], exit = true }}
        places.rope = {{ rect = [12, 0, 13, 2], obstacle = 'present' }}
        lines = {{ near = {{ from = [14, 0], to = [14, 2] }}, far = {{ from = [14, 8], to = [14, 10], elevation = 2 }} }}
        groups.all = {{ count = 10, spawn = 'hall' }}\nactions.up = {{ go = 'out', score = 1 }}",
        flight("near", "kind = 'stairs'", [0.0, 2.0]),
        flight("far", "kind = 'stairs'", [8.0, 10.0])
    );
    let mut simulation = run(&body, 800);
    assert_eq!(["near.forward", "far.forward"].map(|line| measure(&mut simulation, line)), [0.0, 10.0]);
}

#[test]
fn a_crowd_waits_for_a_lift_without_pressing() {
    let shaft = [10.0, 12.0, 12.0, 12.0];
    let body = format!(
        "{TWO_FLOORS}{}places.hall.rect = [0, 0, 6, 12]\nplaces.out = {{ floor = 'upper', rect = [26, 0, 30, 20], exit = true }}
        groups.all = {{ count = 120, spawn = 'hall' }}\nactions.up = {{ go = 'out', score = 1 }}",
        link("lift", "kind = 'lift'", &[("ground", shaft), ("upper", shaft)])
    );
    let summary = run(&body, 1500).summary().unwrap();
    assert!(summary.left > 40 && summary.findings.iter().all(|finding| finding.count <= 6), "{summary:?}");
}
