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
