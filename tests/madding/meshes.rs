//! Walking on levels that are meshes.

use madding::Simulation;

use crate::{shapes::*, support::*};

fn start_on_mesh(parts: &[(&str, Shape)], keys: &str, body: &str) -> Simulation {
    let folder = Folder::new();
    let map = folder.write("level.obj", obj(parts));
    start(&format!("world = {{ map = '{}', {keys} }}\n{body}", map.display()))
}

#[test]
fn opposed_streams_pass_on_a_spiral_ramp_of_three_turns() {
    let ends = [("foot", slab([3.0, -2.9, 12.0, 0.0], 0.0)), ("head", slab([3.0, 0.0, 12.0, 2.9], 9.0))];
    let parts = [&[("ramp", spiral(3))], &ends[..]].concat();
    let body = "places.low = { rect = [7, -2.9, 12, 0], elevation = 0, exit = true }
        places.high = { rect = [7, 0, 12, 2.9], elevation = 9, exit = true }
        groups = { up = { count = 15, spawn = 'low' }, down = { count = 15, spawn = 'high' } }
        actions = { up = { groups = 'up', go = 'high', score = 1 }, down = { groups = 'down', go = 'low', score = 1 } }";
    let mut simulation = start_on_mesh(&parts, "navmesh = false", body);
    let whole = Shape::from_iter(parts.into_iter().flat_map(|part| part.1));
    for _ in 0..40 {
        simulation.step(40).unwrap();
        assert_eq!(points(&simulation).into_iter().find(|&point| !is_on(&whole, point)), None);
    }
    assert!(leaving_times(&mut simulation, 0).iter().all(|time| time.is_finite()));
    // The inner edge is 57 m long, and the outer 113 m.
    assert!(walks(&simulation).iter().all(|walk| (60.0..110.0).contains(walk)), "{:?}", walks(&simulation));
    assert_healthy(&mut simulation);
}

/// A yard with a shed, a kerb, a deck with a flight of steps, and a canopy that is 1.2 m up.
pub fn yard() -> Vec<(&'static str, Shape)> {
    let steps = (0..15).flat_map(|n| block([10.0 + 0.3 * f64::from(n), 0.0, 14.5, 2.0], [0.0, 0.2 * f64::from(n + 1)]));
    vec![
        ("yard", slab([0.0, 0.0, 24.0, 16.0], 0.0)),
        ("shed", block([2.0, 8.0, 8.0, 14.0], [0.0, 2.5])),
        ("steps", steps.collect()),
        ("deck", block([14.5, 0.0, 24.0, 6.0], [2.8, 3.0])),
        ("canopy", block([18.0, 12.0, 24.0, 16.0], [1.2, 1.3])),
    ]
}

#[test]
fn agents_and_spots_are_put_only_where_agents_can_come_and_nodes_are_places() {
    let body = "places = { homes.scatter = 60, deck.exit = true }\ngroups.all = { count = 100, own.home = 'homes' }
        actions.home = { go = 'home', when = 'time < 1', score = 1, seconds = 60 }\nactions.gather = { go = 'deck', score = 0.5 }";
    let mut simulation = start_on_mesh(&yard(), "step = 0.3", body);
    let is_in = |[x0, y0, x1, y1]: [f64; 4], [x, y, _]: Point| (x0..x1).contains(&x) && (y0..y1).contains(&y);
    let first = points(&simulation);
    assert!(first.iter().all(|&it| !is_in([2.0, 8.0, 8.0, 14.0], it) && !is_in([18.0, 12.0, 24.0, 16.0], it)));
    let heights = Vec::from_iter(first.iter().filter(|&&it| is_in([14.5, 0.0, 24.0, 6.0], it)).map(|it| it[2].round()));
    assert!(heights.contains(&0.0) && heights.contains(&3.0), "both on and under the deck: {heights:?}");
    simulation.step(2000).unwrap();
    assert_eq!(simulation.summary().unwrap().health.unreachable, 0);
    assert_eq!(simulation.summary().unwrap().left, 100);
    points(&simulation).into_iter().for_each(|point| assert_near(point[2], 3.0, 0.15));
}

#[test]
fn a_navmesh_is_walked_to_its_edges_and_a_jump_joins_its_pieces() {
    // Its passage is narrower than a body, as an engine leaves one.
    let rooms = [[0.0, 0.0, 6.0, 6.0], [6.0, 2.9, 9.0, 3.1], [9.0, 0.0, 15.0, 6.0]].map(|rect| slab(rect, 2.0));
    let body = "places.start.rect = [1, 1, 5, 5]\nplaces.end = { spots = [[19, 3, 0]], exit = true }
        links.drop = { kind = 'jump', ends = [{ elevation = 2, line = [[14.5, 2], [14.5, 4]] }, { elevation = 0, line = [[17, 2], [17, 4]] }] }
        groups.all = { count = 4, spawn = 'start' }\nactions.leave = { go = 'end', score = 1 }";
    let mut simulation =
        start_on_mesh(&[("upper", rooms.concat()), ("lower", slab([16.0, 0.0, 21.0, 6.0], 0.0))], "", body);
    assert!(leaving_times(&mut simulation, 500).iter().all(|time| time.is_finite()), "{:?}", points(&simulation));
}

#[test]
fn the_main_ground_is_the_inside_of_a_level_unless_the_scenario_says() {
    let rock = [slab([0.0, 0.0, 20.0, 12.0], 0.0), block([0.0, 0.0, 20.0, 30.0], [4.0, 5.0])].concat();
    for (keys, height) in [("", 0.0), ("main_ground = [3, 3, 5]", 5.0)] {
        let simulation = start_on_mesh(&[("rock", rock.clone())], keys, "groups.all.count = 20");
        points(&simulation).into_iter().for_each(|point| assert_near(point[2], height, 0.1));
    }
}
