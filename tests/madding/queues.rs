//! Spots with a capacity or servers.

use madding::unstable::testing;

use crate::support::*;

#[test]
fn a_queue_stands_in_line_and_is_served_in_order_of_arrival() {
    let body = "places.desk = { spots = [[3.5, 3.5]], servers = 1 }\n\
        groups.all = { count = 24, variables = { came = 0, served = 0 } }\n\
        [actions.ask]\ngo = 'desk'\nwhen = 'served == 0'\nscore = 2\nseconds = 6\nset = { served = 'time - 6', came = 'time - 6 - waited' }\n\
        [actions.leave]\ngo = 'door'\nwhen = 'served > 0'\nscore = 1\n[places.door]\nrect = [0, 0, 12, 0.6]\nexit = true";
    // The room is too small for the line to be straight.
    let mut simulation = start_on(&rows(12, 9, |_, _| false), 1.0, &format!("think = 0.1\n{body}"));
    simulation.step(350).unwrap();
    let agents = simulation.agents().unwrap();
    let waiting = agents.iter().filter(|agent| agent.action() == Some("ask"));
    let mut line: Vec<_> = waiting
        .map(|agent| (testing::activity(&simulation, &agent, "rank") as u32, agent.position()))
        .filter(|one| one.0 > 0)
        .collect();
    line.sort_by_key(|one| one.0);
    assert!(line.len() > 15 && line.iter().map(|one| one.0).eq(1..=line.len() as u32), "{line:?}");
    let in_step = line.windows(2).filter(|pair| distance(pair[0].1, pair[1].1) < 1.3).count();
    assert!(in_step + 1 == line.len() && distance(line[0].1, line[8].1) > 3.0, "{line:?}");

    simulation.step(1400).unwrap();
    let mut turns: Vec<(f64, f64)> =
        values(&simulation, "served").into_iter().zip(values(&simulation, "came")).collect();
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(turns[0].0 > 0.0);
    for pair in turns.windows(2) {
        assert!(pair[1].1 > pair[0].1, "{turns:?}");
        assert_near(pair[1].0 - pair[0].0, 6.0, 0.01);
    }
}

#[test]
#[ignore = "slow"]
fn slow_the_mean_wait_at_half_load_is_what_queueing_theory_gives() {
    // Each of 200 comes once, at a time of its own that is uniform over 4,000 s: a Poisson stream of one in 20 s.
    // With services of 10 s on average, Pollaczek and Khinchine's formula gives these waits.
    for (seconds, wanted, copies) in [("10", 5.0, 8), ("'-10 * log(1 - random())'", 10.0, 20)] {
        let body = format!(
            "copies = {copies}\ntick = 0.25\nthink = 0.25\nworld.size = [24, 24]\nplaces.desk = {{ spots = [[12, 12]], radius = 20, servers = 1 }}\n\
            groups.all = {{ count = 200, variables = {{ comes = {{ min = 0, max = 4000 }}, wait = -1 }} }}\n\
            [actions.ask]\ngo = 'desk'\nwhen = 'wait < 0 and time > comes'\nscore = 1\nseconds = {seconds}\nset.wait = 'waited'"
        );
        let waits = values(&run(&body, 16_800), "wait");
        assert!(waits.iter().all(|&wait| wait >= 0.0));
        assert_near(mean(&waits), wanted, 0.15 * wanted);
    }
}

#[test]
fn a_spot_holds_no_more_than_its_capacity_and_the_rest_go_elsewhere() {
    let body = "world.size = [30, 30]\nplaces.bars = { spots = [[10, 15], [25, 15]], radius = 2, capacity = 12 }\nplaces.start.rect = [0, 10, 5, 20]\n\
        groups.all = { count = 30, spawn = 'start' }\nmeasures.inside = { on = 'spots', place = 'bars', percentile = 0, of = 'spot.users' }\n\
        [actions.drink]\ngo = 'bars'\nscore = 1\nseconds = 999";
    let mut simulation = run(body, 600);
    assert_eq!(actions(&simulation).iter().filter(|action| *action == "drink").count(), 24);
    assert_eq!(measure(&mut simulation, "inside"), 12.0);
}

#[test]
fn agents_see_the_queues_and_pick_a_spot_by_formula() {
    let body = |score| {
        format!(
            "world.size = [40, 20]\nplaces.desks = {{ spots = [[10, 10], [30, 10]], servers = 1 }}\nplaces.start.rect = [0, 0, 8, 20]\n\
            groups.all = {{ count = 20, spawn = 'start', speed = 4, variables.comes = {{ min = 0, max = 300 }} }}\n\
            measures.shorter = {{ on = 'spots', place = 'desks', percentile = 0, of = 'spot.queue + spot.users' }}\n\
            [actions.ask]\ngo = 'desks'\nwhen = 'time > comes'\nscore = '{score}'\nseconds = 999"
        )
    };
    assert_eq!(measure(&mut run(&body("-distance"), 3200), "shorter"), 0.0);
    assert!(measure(&mut run(&body("-spot.queue - spot.users"), 3200), "shorter") >= 8.0);
}

#[test]
fn those_who_give_up_leave_the_queue_and_the_rest_move_up() {
    let body = "world.size = [20, 20]\nplaces.desk = { spots = [[10, 10]], servers = 2 }\n\
        groups.calm = { count = 10, variables = { patience = 999, done = 0 } }\ngroups.hasty = { like = 'calm', variables.patience = 5 }\n\
        groups.idle = { like = 'calm', margin = 0 }\n\
        [actions.ask]\ngo = 'desk'\nwhen = 'done == 0 and time < 1'\nneeds = 'waited < patience'\nscore = 1\nseconds = 30\nset.done = 1\n\
        [actions.nap]\ngroups = 'idle'\nwhen = 'time > 20'\nscore = 2\nseconds = 999";
    let mut simulation = run(body, 1900);
    let done = values(&simulation, "done");
    assert_eq!(done[..10], [1.0; 10]);
    let [chosen, completed, failed] = counts(&mut simulation, "ask");
    assert!(chosen == 30 && completed <= 12 && failed >= 8, "{completed} {failed}");
}

#[test]
fn nobody_is_served_from_far_down_the_line() {
    let body = "world.size = [40, 40]\nplaces.desk = { spots = [[20, 20]], servers = 1 }\ngroups.all = { count = 30, variables.gap = -1 }\n\
        [actions.ask]\ngo = 'desk'\nwhen = 'gap < 0'\nscore = 1\nseconds = 0.5\nset.gap = 'distance'\n\
        [actions.leave]\ngo = 'door'\nwhen = 'gap >= 0'\nscore = 1\n[places.door]\nrect = [0, 0, 40, 1]\nexit = true";
    let gaps = values(&run(body, 1500), "gap");
    assert!(gaps.iter().all(|gap| (0.0..=2.0).contains(gap)), "{gaps:?}");
}

/// Where each agent that waits stands, from the head of the queue.
fn queue_of(simulation: &madding::Simulation, ids: std::ops::Range<usize>) -> Vec<[f64; 2]> {
    const QUEUED: f64 = 2.0;
    let agents = simulation.agents().unwrap();
    let column = |agent: &madding::Agent, name| testing::activity(simulation, agent, name);
    let waiting = agents.iter().take(ids.end).skip(ids.start).filter(|agent| column(agent, "stage") == QUEUED);
    let mut line = Vec::from_iter(waiting.map(|agent| (column(&agent, "rank") as u32, agent.position())));
    line.sort_by_key(|one| one.0);
    line.into_iter().map(|one| one.1).collect()
}

#[track_caller]
fn assert_single_file(line: &[[f64; 2]]) {
    assert!(line.windows(2).all(|pair| (0.3..1.0).contains(&distance(pair[0], pair[1]))), "{line:?}");
    assert!(line.windows(4).all(|four| distance(four[0], four[3]) > 0.8), "{line:?}");
}

#[test]
fn a_queue_with_no_drawn_line_follows_fenced_lanes() {
    let mut simulation = run_case("venue/switchback", &madding::Overrides::new());
    let line = queue_of(&simulation, 0..100);
    assert_eq!(line.len(), 99);
    assert_single_file(&line);
    assert!(line.iter().all(|at| (12.2..30.0).contains(&at[0]) && (1.0..7.8).contains(&at[1])), "{line:?}");
    assert!(simulation.summary().unwrap().findings.is_empty());
}

#[test]
#[ignore = "slow"]
fn slow_a_queue_follows_lanes_of_any_width_on_a_map_of_cells() {
    for width in [1, 2] {
        // Five lanes that run up and down, from the spot in the left one to a hall on the right.
        let pitch = width + 1;
        let is_fence = |x: usize, y: usize| {
            let gap = if (x / pitch).is_multiple_of(2) { 12 - width..12 } else { 0..width };
            x % pitch == width && x < 5 * pitch && !gap.contains(&y)
        };
        let (lanes, end) = (5 * pitch, 5 * pitch + 10);
        let body = format!(
            "places.desk = {{ spots = [[0.5, 0.5]], servers = 1, queue = 90 }}\nplaces.hall.rect = [{lanes}, 0, {end}, 12]\n\
            groups.all = {{ count = 70, spawn = 'hall', arrivals.rate = 1 }}\nactions.ask = {{ go = 'desk', score = 1, seconds = 999 }}"
        );
        let mut simulation = start_on(&rows(end, 12, is_fence), 1.0, &body);
        simulation.step(2000).unwrap();
        let line = queue_of(&simulation, 0..70);
        assert_eq!(line.len(), 69);
        assert_single_file(&line);
        assert_healthy(&mut simulation);
    }
}

/// The head of the desk's line is nearer to the hall than its fenced lanes are. The tills share one short line's shape.
const DRAWN: &str = "world.wkt = 'POLYGON ((0 0, 40 0, 40 30, 0 30, 0 0), (4 6, 20.2 6, 20.2 3, 4 3, 4 3.2, 20 3.2, 20 5.8, 4 5.8, 4 6), \
        (4 4.4, 18.8 4.4, 18.8 4.6, 4 4.6, 4 4.4))'\n\
    groups.guests = { count = 45, spawn = 'hall', arrivals.rate = 1, variables.inside = 0 }\n\
    groups.shoppers = { count = 32, spawn = 'hall' }\n\
    events = [{ groups = 'guests', when = 'x > 5 and x < 20 and y > 3.2 and y < 5.8 and inside == 0', set.inside = 'y' }]\n\
    [places]\nhall.rect = [0, 24, 20, 30]\n\
    desk = { spots = [[3, 5.2]], servers = 1, queue_line = [[4.5, 5.2], [19.4, 5.2], [19.4, 3.8], [4, 3.8]] }\n\
    tills = { spots = [[25, 12], [25, 20]], servers = 1, queue = 15, queue_line = [[26, 12], [28.4, 12], [28.4, 14.4], [30.2, 14.4]] }\n\
    [actions]\nask = { groups = 'guests', go = 'desk', score = 1, seconds = 999 }\n\
    pay = { groups = 'shoppers', go = 'tills', score = 1, seconds = 999 }";

#[test]
fn a_queue_stands_along_its_drawn_line_and_goes_on_past_its_end() {
    let mut simulation = run(DRAWN, 1500);
    let line = queue_of(&simulation, 0..45);
    assert_eq!(line.len(), 44);
    assert_single_file(&line);
    assert!((0..25).all(|n| distance(line[n], [4.5 + 0.6 * n as f64, 5.2]) < 0.25), "{line:?}");
    assert!(line[28..].iter().all(|at| (at[1] - 3.8).abs() < 0.25), "{line:?}");
    // Only the first few, who can see the tail from the head of the line, do not come in by the far lane.
    assert!(values(&simulation, "inside")[..45].iter().filter(|&&y| y > 4.5).count() <= 10);

    let shoppers = queue_of(&simulation, 45..77);
    for shift in [0.0, 8.0] {
        let wanted = |n: u32| match 0.6 * f64::from(n) {
            along if n <= 4 => [26.0 + along, 12.0 + shift],
            along if n <= 8 => [28.4, 9.6 + along + shift],
            along => [23.6 + along, 14.4 + shift],
        };
        assert!((0..15).all(|n| shoppers.iter().any(|&at| distance(at, wanted(n)) < 0.25)), "{shoppers:?}");
    }
    assert_healthy(&mut simulation);
}

#[test]
fn check_draws_every_queue_and_refuses_lines_and_seats_that_nobody_could_stand_at() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{DRAWN}"));
    folder.succeed("check s.toml --out none.png --set places.more={spots=[[10,15]]}");
    folder.succeed("check s.toml --out queue.png --set places.more={spots=[[10,15]],servers=1,queue=12}");
    let [none, queue] = ["none.png", "queue.png"].map(|name| Picture::read(&folder.path(name)));
    let dots = none.pixels.iter().zip(&queue.pixels).filter(|pair| pair.0 != pair.1).count();
    assert!((12 * 40..12 * 120).contains(&dots), "{dots}");
    for (setting, wanted) in [
        ("desk.queue_line=[[5,5.2],[5,3.8]]", "this line runs into a wall at 5.0, 4.7"),
        ("desk.queue_line=[[3,6],[3,1e9]]", "this line runs into a wall at 3.0, 29.9"),
        ("tills.queue_line=[[25,13],[25,25]]", "repeated for the spot at 25.0, 20.0"),
        ("tills.queue_line=[[[26,12],[28,12]]]", "1 lists of points, for 2 spots"),
        ("desk.queue_line=[[3,6]]", "too short"),
        ("more={scatter=2,servers=1,queue_line=[[1,1],[3,1]]}", "whose positions are listed"),
        ("more={spots=[[1,1]],queue_line=[[1,1],[3,1]]}", "only for `servers` or a `ride`"),
        ("desk.seats=[[4.5,4.5]]", "a seat is in a wall"),
        ("desk.seats=[[3,5],[3,5.1]]", "overlap"),
        ("more={spots=[[9,9]],capacity=2,seats=[[9,9]]}", "it has seats for 1"),
        ("more={spots=[[9,9]],radius=1,seats=[[12,9]]}", "3.0 m from its spot"),
    ] {
        folder.refuse(&format!("check s.toml --set places.{setting}"), &[wanted]);
    }
}

#[test]
fn those_who_use_a_spot_spread_over_it_or_take_its_seats() {
    let body = "world.size = [40, 20]\nties.family = { size = 4, groups = 'families' }\n\
        [groups]\nloners = { count = 60, spawn = 'gate' }\nfamilies = { count = 20, spawn = 'gate' }\nsitters = { count = 9, spawn = 'gate' }\n\
        [places]\ngate.rect = [17, 0, 23, 20]\nlawn = { spots = [[7, 7]], radius = 5 }\nmeadow = { spots = [[32, 10]], radius = 7, capacity = 20 }\n\
        benches = { spots = [[5, 18], [12, 18]], seats = [[4, 18], [5, 18], [6, 18]] }\n\
        [actions]\nlie = { groups = 'loners', go = 'lawn', score = 1, seconds = 999 }\n\
        picnic = { groups = 'families', go = 'meadow', together = 'family', score = 1, seconds = 999 }\n\
        sit = { groups = 'sitters', go = 'benches', when = 'time < 60', score = 1, seconds = 'if(time < 20, 25 * random(), 999)' }\n\
        stroll = { groups = 'sitters', go = 'gate', score = 0 }";
    let mut simulation = run(body, 900);
    let at = positions(&simulation);
    // Over a disc, the mean distance from the middle is two thirds of the radius. In a ring it is the whole radius.
    let from_middle = Vec::from_iter(at[..60].iter().map(|&at| distance(at, [7.0, 7.0])));
    assert_near(mean(&from_middle), 2.0 / 3.0 * 4.8, 0.4);
    assert!((20..=40).contains(&at[..60].iter().filter(|at| at[0] < 7.0).count()));
    assert!(at[60..80].chunks(4).all(|family| family.iter().all(|&one| distance(one, family[0]) < 3.5)), "{at:?}");
    for x in [4.0, 5.0, 6.0, 11.0, 12.0, 13.0] {
        assert_eq!(at[80..].iter().filter(|&&one| distance(one, [x, 18.0]) < 0.25).count(), 1, "{:?}", &at[80..]);
    }
    simulation.step(20).unwrap();
    assert_eq!(positions(&simulation)[..80], at[..80]);
}
