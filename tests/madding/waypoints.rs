//! Graphs of waypoints, and what agents know of them.

use madding::{Overrides, Scenario, unstable::testing};

use crate::support::*;

pub const TABLE: &str = "node,x,y,neighbours\n1,2,2,2\n2,12.5,2,1 3 7\n3,22,2,\n7,12.5,7,\n";
const TEE: &str = "#######\n#.....#\n###.###\n###...#\n#######";
pub const EXPLORE: &str = "[actions.explore]\ngo = 'waypoints'\nwhen = 'waypoint.best'\nscore = '-waypoint.hops'\n";
const ENDS: &str = "places.start.waypoint = 'first'\nplaces.finish = { waypoint = 'last', exit = true }\n";

pub fn hops_to_unvisited(graph: &[([f32; 2], Vec<usize>)], visited: &[usize], from: usize) -> usize {
    let mut reached = vec![from];
    for hops in 0..graph.len() {
        if reached.iter().any(|n| !visited.contains(n)) {
            return hops;
        }
        reached = Vec::from_iter((0..graph.len()).filter(|&n| graph[n].1.iter().any(|link| reached.contains(link))));
    }
    graph.len()
}

fn found_in(world: &str) -> Vec<([f32; 2], Vec<usize>)> {
    testing::waypoints(&scenario(&format!("groups.all.count = 0\n[waypoints]\n[world]\n{world}")))
}

#[test]
fn crossings_corners_and_dead_ends_are_found_in_corridors_of_any_width() {
    let wanted = [
        ([1.5, 1.5], vec![1]),
        ([3.5, 1.5], vec![0, 2, 3]),
        ([5.5, 1.5], vec![1]),
        ([3.5, 3.5], vec![4, 1]),
        ([5.5, 3.5], vec![3]),
    ];
    let shape = |graph: Vec<([f32; 2], Vec<usize>)>| Vec::from_iter(graph.into_iter().map(|waypoint| waypoint.1));
    let narrow = found_in(&format!("text = '''{TEE}'''"));
    assert_eq!(narrow, wanted);
    let lines = Vec::from_iter(TEE.lines().map(str::as_bytes));
    let wide = rows(21, 15, |x, y| lines[y / 3][x / 3] == b'#').join("\n");
    assert_eq!(shape(found_in(&format!("text = '''{wide}'''"))), shape(narrow));
    let bend = found_in("wkt = 'POLYGON ((0 0, 20 0, 20 12, 18 12, 18 2, 0 2, 0 0))'");
    assert!(
        bend.len() == 3
            && [[1.0, 1.0], [19.0, 1.0], [19.0, 11.0]]
                .into_iter()
                .zip(&bend)
                .all(|(at, found)| distance(at, found.0.map(f64::from)) < 0.3),
        "{bend:?}"
    );
}

#[test]
fn a_generated_maze_is_seeded_has_loops_and_fits_the_limit() {
    let of = |seed: u32, rooms: u32| {
        let overrides = Overrides::new().set("seed", seed).set("world.generate", "maze").set("world.rooms", rooms);
        testing::waypoints(&Scenario::load("maze", &overrides).unwrap())
    };
    let graph = of(1, 32);
    let links = graph.iter().map(|waypoint| waypoint.1.len()).sum::<usize>() / 2;
    assert!(graph.len() > 500 && links > graph.len(), "{} waypoints, {links} links", graph.len());
    assert!(graph == of(1, 32) && graph != of(2, 32));
    (1..20).for_each(|seed| assert!(of(seed, 2).len() >= 2));
}

#[test]
fn a_table_may_be_saved_in_any_usual_way() {
    let read = |table: &str| {
        let folder = Folder::new();
        folder.write("w.csv", table);
        let path =
            folder.write("s.toml", "format = 1\nworld.size = [30, 9]\ngroups.all.count = 0\nwaypoints.file = 'w.csv'");
        testing::waypoints(&Scenario::load(path, &Overrides::new()).unwrap())
    };
    let wanted = [([2.0, 2.0], vec![1]), ([12.5, 2.0], vec![0, 2, 3]), ([22.0, 2.0], vec![1]), ([12.5, 7.0], vec![1])];
    assert_eq!(read(TABLE), wanted);
    assert_eq!(
        read("\u{feff}My level\r\nY;X;Links;ID\r\n7;12,5;;7\r\n\r\n2;2;2;1\r\n2;12,5;1, 3, 7;2\r\n2;22;;3\r\n"),
        wanted
    );
}

#[test]
fn explorers_leave_every_maze_by_its_finish_and_by_nothing_else() {
    for (seed, collisions) in [(1, false), (2, true)] {
        let body = format!(
            "seed = {seed}\ncollisions = {collisions}\ntick = 0.25\nworld = {{ generate = 'maze', rooms = 6 }}\nwaypoints = {{}}\n\
             {ENDS}groups.all = {{ count = 30, speed = 2 }}\n{EXPLORE}"
        );
        let finish = testing::waypoints(&scenario(&body)).last().unwrap().0.map(f64::from);
        let mut simulation = start(&body);
        assert!(leaving_times(&mut simulation, 2400).iter().all(|time| time.is_finite()));
        assert!(positions(&simulation).into_iter().all(|at| distance(at, finish) < 1.5));
    }
}

#[test]
fn only_waypoints_in_sight_or_lately_seen_are_on_offer() {
    // The walker goes from 0 to 3, round a corner from 0 and 2, and stays there.
    let body = format!(
        "sight = 50\nwaypoints = {{}}\nplaces.stop.waypoint = 3\nplaces.start.waypoint = 0\ngroups.one = {{ count = 1, spawn = 'start' }}\n\
         [actions.weigh]\ngo = 'waypoints'\nscore = -1\n[actions.walk]\ngo = 'stop'\nscore = 1\nseconds = 99\n\
         [world]\ncell = 3\ntext = '''{TEE}'''"
    );
    let mut simulation = start(&body);
    let mut on_offer_at = |second: u32| {
        simulation.step(10 * second - simulation.ticks()).unwrap();
        let weighed = testing::candidates(&mut simulation, &[0]).unwrap().remove(0);
        let mut targets = Vec::from_iter(weighed.iter().filter(|it| it.action == 0).filter_map(|it| it.target));
        targets.sort();
        targets
    };
    assert_eq!(on_offer_at(0), [1, 2]);
    assert_eq!(on_offer_at(15), [0, 1, 2, 4]);
    assert_eq!(on_offer_at(30), [1, 4]);
}

#[test]
fn without_collisions_bodies_start_on_and_walk_through_each_other() {
    let body = "collisions = false\nworld.size = [30, 0.5]\nplaces.west = { rect = [0, 0, 0.5, 0.5], exit = true }\n\
        places.east = { rect = [29.5, 0, 30, 0.5], exit = true }\n\
        groups.a = { count = 100, spawn = 'west', speed = 2 }\ngroups.b = { count = 100, spawn = 'east', speed = 2 }\n\
        actions.a = { groups = 'a', go = 'east', score = 1 }\nactions.b = { groups = 'b', go = 'west', score = 1 }";
    assert!(leaving_times(&mut start(body), 200).iter().all(|time| (14.5..16.0).contains(time)));
}

#[test]
fn a_finish_out_of_reach_and_too_many_waypoints_are_refused_before_the_run() {
    let folder = Folder::new();
    let refuse = |world: &str, rest: &str, wanted: &[&str]| {
        let people = "groups.all = { count = 1, spawn = 'start' }";
        folder.write("s.toml", format!("format = 1\n{people}\n{rest}\n{EXPLORE}[world]\n{world}"));
        folder.refuse("check s.toml", wanted);
        folder.refuse("run s.toml", wanted);
    };
    let (split, floor) = (format!("text = '''{TEE}\n#.....#'''"), "size = [30, 9]");
    let table = |rows: &str| format!("{ENDS}waypoints.table = '''node,x,y,neighbours\n{rows}'''");
    let sealed = "waypoints = {}\nplaces.start.waypoint = 0\nplaces.finish = { rect = [1, 5, 2, 6], exit = true }";
    refuse(&split, sealed, &["exit `finish` cannot be reached"]);
    refuse(&split, "waypoints = {}\nplaces.start.rect = [1, 5, 2, 6]", &["cannot be reached from where `all` start"]);
    refuse(&split, &table("0,1.5,1.5,1\n1,1.5,5.5,"), &["waypoint 1 cannot be reached", "walls"]);
    refuse(&split, &table("0,1.5,1.5,1\n1,0.5,0.5,"), &["in a wall"]);
    refuse(floor, &table("0,1,1,1\n1,5,1,\n2,9,1,"), &["waypoint 2 cannot be reached from waypoint 0"]);
    refuse(floor, &table("0,1,1,5\n1,5,1,"), &["there is no waypoint 5"]);
    refuse(floor, &table("0,1,1,1\n1,5,1,\n1,6,1,"), &["already a waypoint 1"]);
    refuse(floor, &table(&String::from_iter((0..1025).map(|n| format!("{n},1,1,{}\n", n / 2)))), &["limit of 1024"]);
    let pillars = rows(81, 81, |x, y| x % 2 == 1 && y % 2 == 1).join("\n");
    refuse(&format!("text = '''{pillars}'''"), &format!("{ENDS}waypoints = {{}}"), &["1,681 crossings", "1024"]);
    refuse(floor, &format!("{ENDS}waypoints = {{}}"), &["only in a map"]);
}

#[test]
fn a_stray_quote_does_not_swallow_waypoints() {
    let folder = Folder::new();
    folder.write("w.csv", "node,x,y,neighbours,note\n1,1,1,2,a\n2,3,1,1,\"b\n3,5,1,2,c\n");
    folder.write("s.toml", "format = 1\nworld.size = [9, 9]\ngroups.p.count = 1\nwaypoints.file = 'w.csv'");
    folder.refuse("check s.toml", &["row 3", "stray"]);
}
