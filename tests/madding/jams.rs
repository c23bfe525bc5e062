//! Trouble is reported once, and where it happens: bottlenecks, deadlocks and ways that never open.

use fastrand::Rng;
use madding::{Finding, Overrides, Simulation};

use crate::support::*;

fn findings(simulation: &mut Simulation) -> Vec<Finding> {
    simulation.summary().unwrap().findings
}

#[track_caller]
fn only(simulation: &mut Simulation, kind: &str) -> Finding {
    let mut found = findings(simulation);
    assert!(found.len() == 1 && found[0].kind == kind, "{found:#?}");
    found.remove(0)
}

#[track_caller]
fn assert_at(finding: &Finding, point: [f64; 2], within: f64) {
    assert!(distance(finding.position.unwrap(), point) <= within, "not at {point:?}: {finding:#?}");
}

/// A room that 200 leave by a passage 1 m wide, whose mouth is at 14, 7.
const ROOM: &str = "world.wkt = 'POLYGON ((0 0, 14 0, 14 6.5, 20 6.5, 20 7.5, 14 7.5, 14 14, 0 14, 0 0))'
    places = { room.rect = [0, 0, 14, 14], out = { rect = [19, 6.5, 20, 7.5], exit = true } }
    lines.mouth = { from = [14.5, 6], to = [14.5, 8] }
    groups.all = { count = 200, spawn = 'room' }
    actions.leave = { go = 'out', score = 1 }\n";

#[test]
fn a_jam_is_one_bottleneck_with_the_figures_of_its_narrow_place() {
    let mut simulation = run(ROOM, 600);
    let early = only(&mut simulation, "bottleneck");
    assert!(early.message.contains("not over") && simulation.summary().unwrap().health.stuck > 0, "{early:?}");
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();

    let last_out = leaving_times(&mut simulation, 1200).into_iter().fold(0.0, f64::max);
    let jam = only(&mut simulation, "bottleneck");
    [&early, &jam].into_iter().for_each(|finding| assert_at(finding, [14.0, 7.0], 0.75));
    assert_eq!((&*jam.subject, jam.width), ("out", Some(1.0)));
    assert_near(jam.flow.unwrap(), 200.0 / last_out, 0.15 * 200.0 / last_out);
    assert_near(jam.duration.unwrap(), last_out, 12.0);
    assert_near(jam.worst_wait.unwrap(), last_out, 20.0);
    assert!(jam.count > 170 && jam.count <= 200 && !jam.message.contains("not over"), "{jam:?}");

    resumed.step(1200).unwrap();
    assert_eq!(only(&mut resumed, "bottleneck").message, jam.message);
}

/// Those who have yet to arrive make the population large.
#[test]
#[ignore = "slow"]
fn slow_a_jam_is_found_as_well_where_each_of_very_many_agents_records_one_hold_up() {
    let late = "groups.late = { count = 21000, spawn = 'room', arrivals = { rate = 1, start = 9000 } }";
    let [few, many] = [ROOM.to_owned(), format!("{ROOM}{late}")].map(|body| only(&mut run(&body, 1600), "bottleneck"));
    assert_at(&many, few.position.unwrap(), 0.75);
    assert_near(many.flow.unwrap(), few.flow.unwrap(), 0.2);
    assert_near(many.worst_wait.unwrap(), few.worst_wait.unwrap(), 20.0);
}

#[test]
fn a_jam_is_declared_or_silenced_by_its_own_keys_and_by_those_of_stuck() {
    let summary = |more: &str| run(&format!("{ROOM}{more}"), 450).summary().unwrap();
    for declared in ["bottleneck.out", "crush = 'likewise', stuck.out", "crush = 'likewise', stuck"] {
        let summary = summary(&format!("findings.intended = {{ {declared} = 'a drill' }}"));
        assert!(summary.findings.is_empty(), "{summary:?}");
        assert_eq!(summary.intended_findings[0].intended.as_deref(), Some("a drill"));
    }
    let has_jam = |more| summary(more).findings.iter().any(|finding| finding.kind == "bottleneck");
    assert!(has_jam("findings.intended.stuck.room = 'elsewhere'"));
    assert!(!has_jam("findings.stuck.share = 1") && !has_jam("findings.bottleneck.seconds = 60"));
}

#[test]
fn a_crowd_that_waits_for_a_door_is_no_finding_unless_the_door_never_opens() {
    let mut waiting = simulate(&case("venue/wait-for-door", &Overrides::new()));
    waiting.step(250).unwrap();
    let found = findings(&mut waiting);
    assert!(found.is_empty(), "{found:#?}");
    let summary = run_case("venue/wait-for-door", &Overrides::new()).summary().unwrap();
    assert!(summary.findings.is_empty() && summary.health.unreachable == 60, "{summary:?}");

    let mut shut = simulate(&case("venue/wait-for-door", &Overrides::new().set("events", "[{at=999,open='gate'}]")));
    shut.step(1200).unwrap();
    let found = findings(&mut shut);
    assert!(found[0].kind == "unreachable" && found[0].count == 60, "{found:#?}");
    assert!(found[0].hint.contains("`gate`") && !found[0].hint.contains("Add an event"), "{found:#?}");
}

#[test]
fn an_agent_is_stuck_only_on_the_way_that_it_has_kept_to() {
    let summary = run_case("venue/wrong-blame", &Overrides::new()).summary().unwrap();
    assert!(summary.findings.is_empty() && summary.health.stuck == 1, "{summary:?}");
    let mut longer = run_case("venue/wrong-blame", &Overrides::new().set("seconds", 44));
    let stuck = only(&mut longer, "stuck");
    assert!(stuck.subject == "b" && stuck.time >= 38.0 && stuck.hint.contains("`mud`"), "{stuck:?}");
    assert_at(&stuck, [20.0, 5.0], 1.5);
}

/// Four lanes with no way between them. In two, some ground all but stops a walker. The others have no way out.
#[test]
fn each_place_where_agents_are_stuck_or_shut_in_has_its_own_finding_in_any_copy() {
    let body = "copies = 2
        world.text = '''
            ..............................
            ##############################
            ..............................
            ##############################
            ......#.......................
            ##############################
            ......#.......................'''
        places.start.rect = [0, 0, 5, 3]
        places.cell.rect = [0, 4, 5, 5]
        places.vault.rect = [0, 6, 5, 7]
        places.out = { rect = [29, 0, 30, 7], exit = true }
        places.near = { rect = [10, 0, 14, 1], speed = 0.05 }
        places.far = { rect = [20, 2, 24, 3], speed = 0.05 }
        groups.all = { count = 12, spawn = 'start', speed = 0.8 }
        groups.jailed = { count = 2, spawn = 'cell' }
        groups.walled = { count = 3, spawn = 'vault' }
        actions.leave = { go = 'out', score = 1 }";
    let found = findings(&mut run(body, 650));
    let of_kind = |kind: &str| {
        let mut all = Vec::from_iter(found.iter().filter(|finding| finding.kind == kind));
        all.sort_by(|a, b| a.position.unwrap()[1].total_cmp(&b.position.unwrap()[1]));
        all
    };
    let (stuck, shut_in) = (of_kind("stuck"), of_kind("unreachable"));
    assert_eq!([stuck.len(), shut_in.len(), found.len()], [2, 2, 4], "{found:#?}");
    assert_at(stuck[0], [12.0, 0.5], 2.0);
    assert_at(stuck[1], [22.0, 2.5], 2.0);
    assert_at(shut_in[0], [2.5, 4.5], 2.6);
    assert_at(shut_in[1], [2.5, 6.5], 2.6);
    assert_eq!([shut_in[0].count, shut_in[1].count], [4, 6]);
    // Each copy has about six in each lane, and a push from behind can gain one of them its metre.
    assert!(stuck.iter().all(|finding| finding.count > 8) && stuck[0].count + stuck[1].count <= 24, "{found:#?}");
}

#[test]
fn two_streams_that_block_a_passage_for_good_are_stuck_in_it() {
    let body = "places.a.rect = [2, 0, 9, 10]
        places.b.rect = [19, 0, 26, 10]
        places.west = { rect = [0, 0, 1, 10], exit = true }
        places.east = { rect = [27, 0, 28, 10], exit = true }
        groups = { a = { count = 40, spawn = 'a' }, b = { count = 40, spawn = 'b' } }
        actions.go_east = { groups = 'a', go = 'east', score = 1 }
        actions.go_west = { groups = 'b', go = 'west', score = 1 }";
    let mut simulation = start_in(&[[0.0, 0.0, 10.0, 10.0], [9.0, 4.78, 19.0, 5.22], [18.0, 0.0, 28.0, 10.0]], body);
    simulation.step(900).unwrap();
    let stuck = only(&mut simulation, "stuck");
    assert_at(&stuck, [14.0, 5.0], 4.1);
    assert!(stuck.count > 70 && stuck.hint.contains("Two streams"), "{stuck:?}");
}

#[test]
fn of_two_jams_the_worse_comes_first_and_one_on_a_stair_names_it() {
    let body = "floors = { ground.size = [30, 14], upper = { size = [30, 14], elevation = 3.5 } }
        links.stair = { kind = 'stairs', ends = [
            { floor = 'ground', line = [[14, 6], [14, 7.2]] }, { floor = 'upper', line = [[20, 6], [20, 7.2]] }] }
        places.hall = { floor = 'ground', rect = [0, 0, 10, 14] }
        places.desks = { floor = 'upper', rect = [0, 0, 10, 14] }
        places.out = { floor = 'upper', rect = [29, 0, 30, 14], exit = true }
        places.hatch = { floor = 'upper', spots = [[5, 0.3]], radius = 0.3, exit = true }
        groups = { below = { count = 250, spawn = 'hall' }, above = { count = 150, spawn = 'desks' } }
        actions.climb = { groups = 'below', go = 'out', score = 1 }
        actions.slip_out = { groups = 'above', go = 'hatch', score = 1 }";
    let found = findings(&mut run(body, 800));
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.subject)), ["stair", "hatch"], "{found:#?}");
    assert_at(&found[0], [14.0, 6.6], 1.0);
    assert!(found[0].floor.as_deref() == Some("stair") && found[0].z.unwrap() < 0.7, "{found:#?}");
    assert_near(found[0].width.unwrap(), 1.2, 0.15);
    assert_at(&found[1], [5.0, 0.3], 2.0);
    assert!(found[1].z == Some(3.5) && found[1].hint.contains("`radius`"), "{found:#?}");
}

#[test]
#[ignore = "slow"]
fn slow_a_crowd_that_drains_by_two_doors_is_one_bottleneck_at_the_busier() {
    let mut simulation = run_case("venue/ordinary-door-queue", &Overrides::new().set("seconds", 340));
    let jam = only(&mut simulation, "bottleneck");
    assert_at(&jam, [21.5, 2.0], 0.75);
    assert!(jam.message.contains("`far`"), "{jam:?}");
    let flow = measure(&mut simulation, "by_near.forward") / jam.duration.unwrap();
    assert_near(jam.flow.unwrap(), flow, 0.2 * flow);
}

/// A level with one narrow place, and the middle of that place. Widened, the place is half as wide as the rooms.
fn level(seed: u64, is_widened: bool) -> (String, [f64; 2]) {
    let mut rng = Rng::with_seed(seed);
    let mut between = |least: f64, most: f64| least + (most - least) * rng.f64();
    let count = 2 * between(50f64.ln(), 500f64.ln()).exp() as u32;
    let (side, kind) = ((f64::from(count) / 1.2).sqrt().max(14.0).ceil(), seed % 7);
    let (mut narrow, mut y, mut angle) =
        (between(0.6, 1.5), side * between(0.3, 0.7), between(0.0, std::f64::consts::TAU));
    let mut length = if kind == 1 { between(6.0, 15.0) } else { between(0.2, 1.5) };
    if kind >= 5 {
        (narrow, y, angle) = (if kind == 5 { 1.0 } else { narrow.max(0.9) }, y.floor() + 0.5, 0.0);
        length = if kind == 5 { 1.0 } else { 6.0 };
    }
    let half = if is_widened { (side / 4.0).floor() + 0.5 } else { narrow / 2.0 };
    let (far, end) = (side + length, side + length + 10.0);
    let turned = |x: f64, y: f64| [x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()];
    let corners = |[x0, y0, x1, y1]: [f64; 4]| [turned(x0, y0), turned(x1, y0), turned(x1, y1), turned(x0, y1)];
    let ring = |points: &[[f64; 2]]| {
        let points = Vec::from_iter(points.iter().chain(&points[..1]).map(|[x, y]| format!("{x:.3} {y:.3}")));
        format!("({})", points.join(", "))
    };
    let floor = |rects: &[[f64; 4]]| {
        let rings = Vec::from_iter(rects.iter().map(|&rect| format!("({})", ring(&corners(rect)))));
        format!("world.wkt = 'MULTIPOLYGON ({})'", rings.join(", "))
    };
    let (mut out, mut on) = ([end - 1.0, 0.0, end, side], ["", ""]);
    let ground = match kind {
        // A door or a corridor. The fifth kind has streams both ways.
        0 | 1 | 4 => {
            floor(&[[0.0, 0.0, side, side], [side - 1.0, y - half, far + 1.0, y + half], [far, 0.0, end, side]])
        }
        // A gap between the tips of two wedges.
        2 => {
            let wall = |edge: f64, tip: f64| [turned(side - 3.0, edge), turned(side, tip), turned(side + 3.0, edge)];
            let [a, b] = [wall(0.0, y - half), wall(side, y + half)];
            let ends = corners([0.0, 0.0, end, side]);
            let outline = [ends[0], a[0], a[1], a[2], ends[1], ends[2], b[2], b[1], b[0], ends[3]];
            format!("world.wkt = 'POLYGON ({})'", ring(&outline))
        }
        // A passage that starts in a corner of the room, and bends.
        3 => {
            (y, out) = (half, [side - 5.0, -14.0, side + 20.0, -13.0]);
            let bend = side + 2.0 + 2.0 * half;
            let passage = [[side - 1.0, 0.0, bend, 2.0 * half], [side + 2.0, -5.0, bend, 2.0 * half]];
            floor(&[[0.0, 0.0, side, side], passage[0], passage[1], [side - 5.0, -14.0, side + 20.0, -4.0]])
        }
        5 => {
            let is_wall = |x: usize, row: usize| x as f64 == side && (row as f64 + 0.5 - y).abs() > half;
            format!("world.text = '''\n{}'''", rows(end as usize, side as usize, is_wall).join("\n"))
        }
        _ => {
            on = ["floor = 'lower', ", "floor = 'upper', "];
            let line = |x: f64| format!("line = [[{x}, {}], [{x}, {}]]", y - half, y + half);
            format!(
                "floors = {{ lower.size = [{end}, {side}], upper = {{ size = [{end}, {side}], elevation = 3 }} }}
                links.stair = {{ kind = 'stairs', ends = [{{ {}{} }}, {{ {}{} }}] }}",
                on[0],
                line(side),
                on[1],
                line(far)
            )
        }
    };
    // Arrivals come about three times as fast as the narrow place lets them through.
    let arrivals = if seed.is_multiple_of(3) && count > 150 {
        format!(", arrivals.rate = {:.1}", 6.0 * narrow)
    } else {
        String::new()
    };
    let back = if kind == 4 { count / 4 } else { 0 };
    let mut body = format!(
        "seed = {seed}\n{ground}
        places.start = {{ {}polygon = {:?} }}\nplaces.out = {{ {}polygon = {:?}, exit = true }}
        groups.out = {{ count = {}, spawn = 'start'{arrivals} }}\nactions.leave = {{ groups = 'out', go = 'out', score = 1 }}\n",
        on[0],
        corners([1.0, 1.0, side - 3.0, side - 1.0]),
        on[1],
        corners(out),
        count - back
    );
    if back > 0 {
        body += &format!(
            "places.beyond.polygon = {:?}\nplaces.home = {{ polygon = {:?}, exit = true }}
            groups.back = {{ count = {back}, spawn = 'beyond' }}\nactions.return = {{ groups = 'back', go = 'home', score = 1 }}",
            corners([far + 1.0, 0.5, end - 1.0, side - 0.5]),
            corners([0.0, 0.0, 1.0, side])
        );
    }
    (body, turned(side, y))
}

#[test]
#[ignore = "slow"]
fn slow_the_first_finding_is_at_the_narrow_place_and_goes_when_that_is_widened() {
    let (mut placed, mut cleared) = (0, 0);
    for seed in 1..=20 {
        let [(narrow, at), (wide, _)] = [false, true].map(|is_widened| level(seed, is_widened));
        let [found, left] = [narrow, wide].map(|body| findings(&mut run(&body, 700)));
        let miss = found.first().and_then(|first| first.position).map(|position| distance(position, at));
        println!("seed {seed}: {miss:.1?} m off, of {} findings; widened, {}", found.len(), left.len());
        placed += u32::from(miss.is_some_and(|miss| miss <= 3.0));
        cleared += u32::from(left.is_empty());
    }
    assert!(placed >= 18 && cleared >= 18, "{placed}, {cleared}");
}
