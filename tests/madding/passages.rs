//! Narrow passages, slivers and sealed floor.

use fastrand::Rng;
use glam::{DVec2, dvec2};
use madding::{Overrides, Simulation};

use crate::support::*;

#[test]
fn a_hole_a_micrometre_thick_leaves_the_floor_beside_it() {
    run_case("files/hairline-hole", &Overrides::new());
}

#[test]
fn a_sitter_walks_out_of_a_slanted_row() {
    run_case("files/slanted-seat-row", &Overrides::new());
}

#[test]
fn an_agent_can_start_in_a_row_of_seats() {
    run_case("files/start-in-seat-row", &Overrides::new());
}

/// The WKT ring of a rectangle that is turned about the origin.
fn ring([x0, y0, x1, y1]: [f64; 4], turn: DVec2) -> String {
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)].map(|(x, y)| turn.rotate(dvec2(x, y)));
    format!("(({}))", corners.map(|at| format!("{} {}", at.x, at.y)).join(", "))
}

fn wkt_of(rects: &[[f64; 4]]) -> String {
    format!("MULTIPOLYGON ({})", Vec::from_iter(rects.iter().map(|&rect| ring(rect, DVec2::X))).join(", "))
}

const SPOKES: usize = 24;

/// A hall round the origin, with a booth at the end of each of its spokes. A spoke has a narrow part of this width: a
/// corridor, a bent corridor, or a door in a wall 1 cm thick. Gives the WKT, and the middles of the booths.
fn wheel(seed: u64, width: f64) -> (String, Vec<[f64; 2]>) {
    let (mut rng, mut booths) = (Rng::with_seed(seed), Vec::new());
    let mut rings = vec![ring([-8.0, -8.0, 8.0, 8.0], DVec2::X)];
    for n in 0..SPOKES {
        let degrees = 360.0 * n as f64 / SPOKES as f64 + if n % 12 == 0 { 0.0 } else { 4.0 * rng.f64() - 2.0 };
        let (turn, y) = (DVec2::from_angle(degrees.to_radians()), -0.9 + 0.4 * rng.f64());
        let mut rects = vec![[5.0, -1.0, 12.0, 1.0], [15.0, -1.0, 17.0, 1.0]];
        match (n + n / 6 + seed as usize) % 3 {
            0 => rects.push([11.9, y, 15.1, y + width]),
            1 => rects.extend([
                [11.9, y, 13.5, y + width],
                [13.5 - width, y, 13.5, y + 0.9 + width],
                [13.5 - width, y + 0.9, 15.1, y + 0.9 + width],
            ]),
            _ => rects.extend([[11.9, -1.0, 14.99, 1.0], [14.9, y, 15.1, y + width]]),
        }
        rings.extend(rects.into_iter().map(|rect| ring(rect, turn)));
        booths.push((16.0 * turn).to_array());
    }
    (format!("MULTIPOLYGON ({})", rings.join(", ")), booths)
}

/// Two start in each booth, and leave by the hall's middle. `ground` has `WKT` in place of the wheel.
fn leave_wheel(ground: &str, exit: &str, seed: u64, width: f64, seconds: f64) -> Simulation {
    let (wkt, booths) = wheel(seed, width);
    let mut simulation = start(&format!(
        "{}\n[places]\nbooths = {{ spots = {booths:?}, radius = 0.4 }}\nout = {{ {exit}, exit = true }}\n\
         [groups.all]\ncount = {}\nspawn = 'booths'\nspeed = 1\n[actions.leave]\ngo = 'out'\nscore = 1",
        ground.replace("WKT", &wkt),
        2 * SPOKES,
    ));
    simulation.step((seconds / simulation.scenario().tick_seconds()) as u32).unwrap();
    simulation
}

#[track_caller]
fn assert_all_left(simulation: &mut Simulation) {
    let agents = simulation.agents().unwrap();
    let staying = Vec::from_iter(agents.iter().filter(|it| it.left_at().is_none()).map(|it| it.position()));
    assert!(staying.is_empty(), "{staying:?}");
    assert_healthy(simulation);
}

const FLAT: &str = "world.wkt = 'WKT'";
const TO_AREA: &str = "circle = [0, 0, 7]";
const TO_SPOT: &str = "spots = [[0, 0]], radius = 5";

#[test]
fn agents_walk_through_every_passage_that_they_fit_at_any_angle() {
    for (seed, width) in [(1, 0.41), (2, 0.45), (3, 0.53)] {
        assert_all_left(&mut leave_wheel(FLAT, TO_AREA, seed, width, 20.0));
    }
}

#[test]
fn so_they_do_on_a_floor_and_on_their_way_to_a_spot() {
    let floors = "[floors.stalls]\nwkt = 'WKT'\n[floors.roof]\nsize = [3, 3]\nelevation = 4";
    assert_all_left(&mut leave_wheel(floors, TO_SPOT, 4, 0.45, 22.0));
}

#[test]
#[ignore = "slow"]
fn slow_agents_walk_through_passages_of_every_width_at_any_tick() {
    for (seed, tick) in (0..24).zip([0.1, 1.0 / 30.0, 0.2].into_iter().cycle()) {
        let (ground, width) = (format!("tick = {tick}\n{FLAT}"), 0.4 + 0.007 * seed as f64);
        assert_all_left(&mut leave_wheel(&ground, [TO_AREA, TO_SPOT][seed as usize % 2], seed, width, 24.0));
    }
}

#[test]
fn nobody_is_routed_into_a_gap_that_a_body_does_not_fit() {
    let mut simulation = leave_wheel(FLAT, TO_AREA, 5, 0.37, 3.0);
    assert_eq!(simulation.summary().unwrap().health.unreachable, 2 * SPOKES as u64);
    assert!(walks(&simulation).iter().all(|&walked| walked < 0.3));
}

#[test]
fn a_hairline_wall_stops_a_running_crowd() {
    let mut simulation = start(
        "world.wkt = 'POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0), (3.9 0.05, 4 3.5, 4.100001 6.95, 3.9 0.05))'\n\
         places = { west.rect = [1, 0, 3.7, 5], out = { rect = [7, 0, 8, 1], exit = true } }\n\
         groups.all = { count = 50, spawn = 'west', speed = 3 }\nactions.leave = { go = 'out', score = 1 }",
    );
    let mut before = positions(&simulation);
    for _ in 0..50 {
        simulation.step(5).unwrap();
        let (now, side) = (positions(&simulation), |[x, y]: [f64; 2]| x > 3.9 + 0.2 * (y - 0.05) / 6.9);
        assert!(before.iter().zip(&now).all(|(&then, &now)| side(then) == side(now) || then[1].max(now[1]) > 6.2));
        before = now;
    }
    assert_all_left(&mut simulation);
}

#[test]
fn a_row_seats_a_full_line_of_agents_apart_and_has_room_for_places() {
    for degrees in [0.0, 2.0, 30.0, 45.0f64] {
        let turn = DVec2::from_angle(degrees.to_radians());
        let rings = [[-2.0, -1.03, 0.0, 1.0], [-0.1, 0.0, 6.0, 0.45]].map(|rect| ring(rect, turn)).join(", ");
        let [row, end] = [[0.0, -0.2, 6.0, 0.65], [5.2, 0.0, 6.0, 0.45]].map(|[x0, y0, x1, y1]| {
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|(x, y)| turn.rotate(dvec2(x, y)).to_array())
        });
        let mut simulation = start(&format!(
            "world.wkt = 'MULTIPOLYGON ({rings})'\nplaces.row.polygon = {row:?}\nplaces.seat.spots = [{:?}]\n\
             places.end = {{ polygon = {end:?}, exit = true }}\n\
             groups.all = {{ count = 9, spawn = 'row' }}\nactions.leave = {{ go = 'end', score = 1 }}",
            turn.rotate(dvec2(3.0, 0.2)).to_array(),
        ));
        let all = positions(&simulation);
        for (n, &at) in all.iter().enumerate() {
            assert!(all[..n].iter().all(|&other| distance(at, other) > 0.2), "{degrees}: {all:?}");
            assert_near(turn.perp_dot(at.into()), 0.225, 0.05);
        }
        simulation.step(150).unwrap();
        assert_all_left(&mut simulation);
    }
}

#[test]
fn a_passage_between_a_wall_and_a_new_obstacle_is_open() {
    let body = "world.wkt = 'POLYGON ((0 0, 10 1, 10 4, 0 4, 0 0))'\n\
        places.stall = { polygon = [[3, 0.75], [7, 1.15], [7, 4], [3, 4]], obstacle = 'absent' }\n\
        places.west.rect = [0, 2, 1, 4]\nplaces.out = { spots = [[9, 3]], exit = true }\n\
        groups.all = { count = 3, spawn = 'west', speed = 1 }\nactions.leave = { go = 'out', score = 1 }\n\
        events = [{ at = 0.2, build = 'stall' }]";
    assert_all_left(&mut run(body, 200));
}

/// A hall of 100 m2, a room of 60 m2 from x = 111 on, and a closet of 4 m2 behind a slit, from y = 61 on.
fn house() -> String {
    wkt_of(&[
        [100.0, 50.0, 110.0, 60.0],
        [111.0, 50.0, 117.0, 60.0],
        [102.0, 61.0, 104.0, 63.0],
        [103.0, 59.0, 103.3, 62.0],
    ])
}

const WAY_OUT: &str =
    "places.out = { rect = [100, 50, 101, 52], exit = true }\nactions.leave = { go = 'out', score = 1 }";

/// How many of 300 are in the hall, the room and the closet after some ticks.
fn heads(area: [i32; 4], keys: &str, rest: &str, ticks: u32) -> [usize; 3] {
    let group = format!("groups.all = {{ count = 300, spawn = 'start', speed = 0.1{keys} }}");
    let body = format!("collisions = false\nworld.wkt = '{}'\nplaces.start.rect = {area:?}\n{group}\n{rest}", house());
    let all = positions(&run(&body, ticks));
    let [room, closet] = [(0, 110.5), (1, 60.5)].map(|(axis, from)| all.iter().filter(|at| at[axis] > from).count());
    [all.len() - room - closet, room, closet]
}

#[test]
fn nobody_starts_or_arrives_in_the_sealed_part_of_an_area() {
    assert_eq!(heads([100, 50, 117, 63], "", WAY_OUT, 0), [300, 0, 0]);
    assert_eq!(heads([100, 50, 117, 63], ", arrivals.rate = 300", WAY_OUT, 15), [300, 0, 0]);
}

#[test]
fn an_area_that_lies_in_a_sealed_piece_puts_agents_there() {
    assert_eq!(heads([102, 61, 104, 63], "", WAY_OUT, 0), [0, 0, 300]);
}

#[test]
fn a_room_is_used_if_it_has_its_own_exit_or_if_nobody_goes_anywhere() {
    for rest in ["", &format!("{WAY_OUT}\nplaces.back = {{ rect = [116, 50, 117, 52], exit = true }}")] {
        let [hall, room, closet] = heads([100, 50, 117, 63], "", rest, 0);
        assert!(hall > 150 && room > 80 && closet == 0, "{hall} {room} {closet}");
    }
}

#[test]
fn run_says_where_nobody_starts_and_a_resumed_crowd_may_need_sealed_floor() {
    let folder = Folder::new();
    let people = "places.all.rect = [100, 50, 117, 63]\ngroups.all = { count = 800, spawn = 'all' }";
    let house = format!(
        "format = 1\nseconds = 0.2\nworld.wkt = '{}'\n{people}\nplaces.door.rect = [100, 50, 101, 52]",
        house()
    );
    folder.write("s.toml", house);
    let (_, said) = folder.exit_with(0, "run s.toml --save full.madding");
    assert_eq!(said.matches("note: `all` reaches into sealed floor, where nobody starts: 4.").count(), 1, "{said}");
    // With a way out of the hall alone, nobody would start in the room.
    folder.refuse("run s.toml --set places.door.exit=true", &["sealed off"]);
    folder.succeed("run --resume full.madding --set places.door.exit=true --seconds 0.4");
}

#[test]
fn check_says_how_much_floor_is_sealed_off_and_where() {
    let folder = Folder::new();
    let people = "places.all.rect = [100, 50, 117, 63]\ngroups.all = { count = 9, spawn = 'all' }";
    folder.write("s.toml", format!("format = 1\nworld.wkt = '{}'\n{people}\n{WAY_OUT}", house()));
    let (printed, said) = folder.exit_with(0, "check s.toml");
    assert!(
        printed.contains("  sealed   off from the main floor: 64.")
            && printed.contains("m2 in 2 pieces: 60.0 m2 around [113.9, 54.9], 4."),
        "{printed}"
    );
    assert!(said.starts_with("note: `all` reaches into sealed floor, where nobody starts: 64."), "{said}");
    let closet = &folder.check("s.toml")["sealed"]["pieces"][1];
    assert_near(closet["area"].as_f64().unwrap(), 4.0, 0.2);
    assert_near(closet["at"][1].as_f64().unwrap(), 62.0, 0.2);

    let floors = "[floors.ground]\nsize = [20, 10]\n[floors.attic]\nsize = [4, 4]\norigin = [6, 2]\nelevation = 3";
    folder.write("s.toml", format!("format = 1\ngroups.all.count = 1\n{floors}"));
    assert!(folder.succeed("check s.toml").contains("main floor: 16.0 m2 around [7.9, 3.9] on `attic`"));
    assert!(!folder.succeed("check hall").contains("sealed"));
}

#[test]
fn floor_behind_a_door_a_link_or_an_obstacle_that_is_cleared_is_not_sealed() {
    let folder = Folder::new();
    let sealed = |body: &str| {
        folder.write("s.toml", format!("format = 1\ngroups.all.count = 1\n{body}"));
        folder.check("s.toml")["sealed"]["area"].as_f64().unwrap()
    };
    let split = |kind: &str| {
        format!("world.wkt = '{}'\nplaces.gate = {{ rect = [6, 0, 7, 4], {kind} }}\n", wkt_of(&[[0.0, 0.0, 10.0, 4.0]]))
    };
    assert_near(sealed(&split("obstacle = 'present'")), 12.0, 0.1);
    assert_eq!(sealed(&(split("obstacle = 'present'") + "events = [{ at = 5, clear = 'gate' }]")), 0.0);
    assert_eq!(sealed(&split("door = 'shut'")), 0.0);
    let stair = "floors.low.size = [20, 10]\nfloors.high = { size = [20, 10], elevation = 3 }\n\
        links.stair = { kind = 'stairs', ends = [{ floor = 'low', line = [[5, 4], [5, 6]] }, { floor = 'high', line = [[10, 4], [10, 6]] }] }";
    assert_eq!(sealed(stair), 0.0);
}

#[test]
fn a_hairline_wall_stays_on_a_floor_that_a_stair_is_cut_out_of() {
    let folder = Folder::new();
    let floors = "floors.low.wkt = 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (15 0.01, 15.000001 5, 15 9.99, 15 0.01))'\n\
        floors.high = { size = [20, 10], elevation = 3 }\n[links.stair]\nkind = 'stairs'\n\
        ends = [{ floor = 'low', line = [[5, 4], [5, 6]] }, { floor = 'high', line = [[10, 4], [10, 6]] }]";
    folder.write("s.toml", format!("format = 1\ngroups.all.count = 1\n{floors}"));
    assert_near(folder.check("s.toml")["sealed"]["area"].as_f64().unwrap(), 50.0, 2.5);
}
