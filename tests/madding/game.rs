//! What a game reads of its crowd, and how it controls single agents.

use std::collections::BTreeSet;

use madding::{Overrides, Scenario, Simulation, Snapshot};

use crate::support::*;

fn column(simulation: &Simulation, name: &str) -> Vec<f32> {
    simulation.read(&[name]).unwrap().wait().unwrap().values().to_vec()
}

fn row<const N: usize>(simulation: &Simulation, agent: u32, columns: [&str; N]) -> [f32; N] {
    simulation.read_of(&[agent], &columns).unwrap().wait().unwrap().values().try_into().unwrap()
}

fn state(number: f32) -> &'static str {
    Scenario::STATES[number as usize]
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, madding::Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

/// Two copies of a shop. Its buyers queue for one counter, and the clerk does nothing unless it is told to.
const SHOP: &str = "
    embedded = true
    copies = 2
    world = { size = [20, 10], origin = [100, 50], variables.takings = 0 }
    places.gate = { rect = [109, 58, 110, 60], door = 'open' }
    places.crate = { rect = [112, 58, 114, 60], obstacle = 'absent' }
    places.porch.rect = [101, 54, 103, 56]
    places.counter = { spots = [[105, 51], [116, 55]], servers = 1, variables.stock = [0, 9], spare = 1 }
    lines.sill = { from = [108, 50], to = [108, 60] }
    groups.clerk = { count = 1, spawn = 'porch', variables.hunger = { start = 0, rate = 1 } }
    groups.buyers = { count = 3, spare = 1, spawn = 'porch', variables.bought = 0 }
    ties.family = { groups = 'buyers', size = 3 }
    [actions]
    buy = { groups = 'buyers', go = 'counter', when = 'bought == 0 and spot.stock > 0', score = 1, seconds = 4, gesture = 'shake', set.bought = 1, add = { spot.stock = -1, world.takings = 2 } }
    greet = { seconds = 3, gesture = 'wave' }
    fetch = { groups = 'clerk', go = 'pointer' }
";

#[test]
fn a_buyer_walks_queues_and_is_served_and_its_columns_say_so() {
    let mut shop = start(SHOP);
    let columns = ["state", "progress", "facing", "target_place", "target_spot", "target_x", "target_y", "gesture"];
    let mut seen = [const { Vec::new() }; 3];
    for _ in 0..300 {
        shop.step(1).unwrap();
        let table = shop.read_of(&[6, 7, 8], &columns).unwrap().wait().unwrap();
        seen.iter_mut().zip(table.rows()).for_each(|(rows, row)| rows.push(<[f32; 8]>::try_from(row).unwrap()));
        if let [.., head] = &shop.spots("counter", 1).unwrap()[..] {
            let with = |wanted| {
                BTreeSet::from_iter((6..).zip(table.rows()).filter(|it| state(it.1[0]) == wanted).map(|it| it.0))
            };
            assert_eq!(BTreeSet::from_iter(head.queue.clone()), with("queuing"));
            assert!(with("using").is_subset(&BTreeSet::from_iter(head.users.clone())) && head.users.len() <= 1);
        }
    }
    let mut queued = 0;
    for rows in &seen {
        let of = |wanted| Vec::from_iter(rows.iter().filter(|row| state(row[0]) == wanted));
        let (walking, using) = (of("walking"), of("using"));
        assert!(walking.iter().chain(&using).all(|row| row[3..7] == [3.0, 1.0, 116.0, 55.0]));
        // The counter is to the east of the porch.
        assert!(walking[30..50].iter().all(|row| row[1] == 0.0 && row[2].abs() < 0.6 && row[7].is_nan()));
        assert!(using.iter().all(|row| Scenario::GESTURES[row[7] as usize] == "shake"));
        // A tick is a fortieth of the action.
        assert!(using.windows(2).all(|pair| pair[1][1] == 1.0 || (pair[1][1] - pair[0][1] - 0.025).abs() < 1e-4));
        assert!(using.last().unwrap()[1] > 0.95 && state(rows[299][0]) == "idle" && rows[299][1].is_nan());
        queued += usize::from(!of("queuing").is_empty());
    }
    assert_eq!(queued, 2);
    assert_eq!(state(row(&shop, 4, ["state"])[0]), "absent");
    assert_eq!(format!("{:?}", column(&shop, "party")), "[NaN, 1.0, 1.0, 1.0, NaN, NaN, 6.0, 6.0, 6.0, NaN]");
    assert_eq!(shop.scenario().places().nth(3), Some("counter"));
    let [_, counter] = &shop.spots("counter", 1).unwrap()[..] else { panic!("the spare spot is not there") };
    assert_eq!((counter.position, &counter.variables[..]), ([116.0, 55.0, 0.0], &[("stock".to_owned(), 6.0)][..]));
    assert!(shop.world(1).unwrap().contains(&("world.takings".to_owned(), 6.0)));
}

#[test]
fn every_listed_column_can_be_read_and_a_variable_hides_only_its_plain_name() {
    let simulation = run("world.size = [9, 9]\ngroups.all = { count = 2, variables.state = 7 }", 1);
    let names = Vec::from_iter(simulation.scenario().columns());
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let table = simulation.read(&names).unwrap().wait().unwrap();
    let value = |name| table.values()[names.iter().position(|&it| it == name).unwrap()];
    assert_eq!((value("state"), state(value("agent.state")), value("posture.chest_out")), (7.0, "idle", 0.0));
    assert!(value("facing").is_finite() && BTreeSet::from_iter(&names).len() == names.len());
    refused(simulation.read(&["progress"]), "embedded = true");
}

#[test]
fn the_world_its_doors_and_its_spots_can_be_set() {
    let mut shop = start(SHOP);
    for (name, value) in [("world.takings", 10.5), ("gate.open", 0.0), ("crate.built", 1.0)] {
        shop.set_world(name, value).unwrap();
        assert!((0..2).all(|copy| shop.world(copy).unwrap().contains(&(name.to_owned(), value))));
    }
    shop.set_spot("counter", 1, "stock", 0.0).unwrap();
    shop.set_spot("counter", 0, "stock", 5.0).unwrap();
    shop.step(200).unwrap();
    assert!(shop.world(0).unwrap().contains(&("world.takings".to_owned(), 16.5)));
    let stocks = shop.spots("counter", 1).unwrap().into_iter().map(|spot| spot.variables[0].1);
    assert_eq!(Vec::from_iter(stocks), [2.0, 0.0]);
    shop.move_agents(&[(0, [113.0, 59.0, 0.0])]).unwrap();
    let [x, y] = row(&shop, 0, ["x", "y"]);
    assert!(!(112.0..114.0).contains(&x) || y < 58.0, "it is in the crate, at {x}, {y}");

    let hash = shop.summary().unwrap().state_hash;
    refused(shop.set_world("world.taking", 1.0), "did you mean `world.takings`");
    refused(shop.set_world("gate.open", 0.5), "1 or 0");
    refused(shop.set_world("sill.forward", 0.0), "sill.");
    refused(shop.set_world("world.takings", f64::NAN), "not a number");
    refused(shop.set_spot("counter", 2, "stock", 1.0), "no spot 2");
    refused(shop.set_spot("counter", 0, "stok", 1.0), "did you mean `stock`");
    refused(shop.spots("porch", 0), "is an area");
    refused(shop.world(2), "no copy 2");
    refused(shop.order_agents(&[1, 4], "greet"), "agent 4 is not in the world");
    refused(shop.order_agents(&[1, 0], "buy"), "unknown action of `clerk`");
    refused(shop.steer_agents(&[1], [105.0, 55.0, 0.0]), "go = \"pointer\"");
    refused(shop.take_over(&[10]), "no agent 10");
    refused(shop.move_agents(&[(1, [105.0, 55.0, 0.0]), (2, [0.0, 0.0, 0.0])]), "no free ground");
    refused(shop.move_agents(&[(1, [f64::NAN, 55.0, 0.0])]), "not a number");
    refused(shop.talk(1), "no dialogue");
    refused(shop.agents_near([105.0, 55.0, 0.0], -1.0), "below 0");
    assert_eq!(shop.summary().unwrap().state_hash, hash);
}

#[test]
fn any_agent_takes_an_order_and_its_last_decision_can_be_read() {
    let mut shop = start(SHOP);
    assert_eq!(shop.last_decision(7).unwrap(), None);
    shop.step(5).unwrap();
    let decision = shop.last_decision(7).unwrap().unwrap();
    let options =
        Vec::from_iter(decision.alternatives.iter().map(|it| (it.target.as_deref().unwrap(), it.score, it.is_chosen)));
    assert_eq!(options, [("counter (105, 51)", None, false), ("counter (116, 55)", Some(1.0), true)]);
    assert!(decision.alternatives[0].why_not.as_ref().unwrap().contains("spot.stock > 0") && decision.time <= 0.5);

    shop.order_agents(&[7, 0], "greet").unwrap();
    shop.steer_agents(&[5], [104.0, 58.0, 0.0]).unwrap();
    shop.step(10).unwrap();
    assert_eq!(actions(&shop), ["greet", "buy", "buy", "buy", "", "fetch", "buy", "greet", "buy", ""]);
    shop.step(60).unwrap();
    assert!(distance(positions(&shop)[5], [104.0, 58.0]) < 1.2);
    // Asking about eight others ends the recording.
    [0, 1, 2, 3, 5, 6, 8, 9].into_iter().for_each(|agent| drop(shop.last_decision(agent).unwrap()));
    assert_eq!(shop.last_decision(7).unwrap(), None);
    assert!(shop.summary().unwrap().findings.is_empty());
    refused(start("world.size = [9, 9]\ngroups.all.count = 1").order_agents(&[0], "any"), "embedded = true");
}

#[test]
fn a_taken_agent_goes_where_it_is_put_while_its_mind_goes_on_and_walks_again_when_given_back() {
    let mut shop = start(SHOP);
    shop.take_over(&[0, 1]).unwrap();
    let stood = positions(&shop)[1];
    shop.step(400).unwrap();
    assert_eq!((positions(&shop)[1], &actions(&shop)[1][..]), (stood, "buy"));
    assert_near(row(&shop, 0, ["hunger"])[0].into(), 40.0, 0.6);
    assert!(shop.summary().unwrap().findings.is_empty(), "it is not stuck");

    // Two moves to a tick, as a game with more frames than ticks makes them.
    let crossings = |shop: &Simulation| {
        shop.world(0).unwrap().iter().filter(|it| it.0.starts_with("sill")).map(|it| it.1).sum::<f64>()
    };
    let before = crossings(&shop);
    // Jumps over the line, and to just beyond it, cross nothing.
    for x in [108.5, 106.0] {
        shop.move_agents(&[(0, [x, 52.0, 0.0])]).and_then(|()| shop.step(1)).unwrap();
        assert_eq!(row(&shop, 0, ["vx"]), [0.0]);
    }
    for n in 1..=40 {
        shop.move_agents(&[(0, [106.0 + 0.101 * f64::from(n), 52.0, 0.0])]).unwrap();
        shop.step(1 - n % 2).unwrap();
    }
    let [vx, vy, facing, taken] = row(&shop, 0, ["vx", "vy", "facing", "taken"]);
    assert_near(vx.into(), 2.02, 0.01);
    assert_eq!((vy, facing, taken, crossings(&shop) - before), (0.0, 0.0, 1.0, 1.0));

    let snapshot = Snapshot::from_bytes(&shop.snapshot().unwrap().to_bytes()).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &snapshot, &Overrides::new()).unwrap();
    for run in [&mut shop, &mut resumed] {
        run.step(10).unwrap();
        assert_eq!((positions(run)[1], row(run, 0, ["facing"])), (stood, [0.0]));
        run.give_back(&[1]).unwrap();
        run.step(200).unwrap();
        assert_eq!(row(run, 1, ["taken", "bought"]), [0.0, 1.0]);
    }
    assert_eq!(shop.summary().unwrap().state_hash, resumed.summary().unwrap().state_hash);
    let plain = Overrides::new().set("embedded", false).set("actions.greet.score", 0);
    let mut office = start("embedded = true\nworld.size = [9, 9]\ngroups.all.count = 1\nactions.greet.seconds = 1");
    office.move_agents(&[(0, [4.0, 4.0, 0.0])]).unwrap();
    let mut fork = Simulation::resume_on(&device(), &office.snapshot().unwrap(), &plain).unwrap();
    fork.step(10).unwrap();
    assert_eq!(positions(&fork), [[4.0, 4.0]]);
    refused(Snapshot::from_bytes(&snapshot.to_bytes()[..99]), "cut off");

    // It carries out an action whose target it is brought to.
    shop.set("bought", [(2, 0.0)]).unwrap();
    shop.move_agents(&[(2, [116.0, 55.0, 0.0])]).unwrap();
    shop.step(70).unwrap();
    assert_eq!(row(&shop, 2, ["taken", "bought", "x"]), [1.0, 1.0, 116.0]);
}

#[test]
fn a_stream_of_walkers_goes_round_a_taken_agent() {
    let mut street = start(
        "embedded = true
        world.size = [30, 4]
        places = { west.rect = [0, 1, 8, 3], east = { rect = [29, 0, 30, 4], exit = true } }
        groups.all = { count = 21, spawn = 'west' }
        actions.go = { go = 'east', score = 1 }",
    );
    street.move_agents(&[(0, [15.0, 2.0, 0.0])]).unwrap();
    for _ in 0..400 {
        street.step(1).unwrap();
        let all = positions(&street);
        assert!(all[0] == [15.0, 2.0] && all[1..].iter().all(|&other| distance(other, all[0]) > 0.35));
    }
    assert_eq!(street.summary().unwrap().left, 20);
}

#[test]
fn the_agents_near_a_point_are_those_of_its_floor_and_a_move_keeps_to_its_floor() {
    let mut house = start(
        "embedded = true
        floors = { ground.size = [20, 20], gallery = { size = [10, 20], elevation = 3 } }
        places.up = { floor = 'gallery', rect = [0, 0, 10, 20] }
        groups = { below.count = 200, above = { count = 100, spawn = 'up' } }",
    );
    house.remove_agents(&house.agents_near([8.0, 9.0, 3.0], 3.0).unwrap()[..2]).unwrap();
    // The last two points are past the gallery's edge, and outside the world.
    for (x, z) in [(8.03, 0.0), (8.03, 3.0), (10.53, 3.0), (-0.53, 0.0)] {
        let all = house.agents().unwrap();
        let away = |agent: &madding::Agent| distance(agent.position(), [x, 9.11]);
        let mut wanted =
            Vec::from_iter(all.iter().filter(|it| it.z() == z && it.left_at().is_none() && away(it) <= 6.0));
        wanted.sort_by(|a, b| away(a).total_cmp(&away(b)));
        assert!(wanted.len() > 3);
        assert_eq!(house.agents_near([x, 9.11, z], 6.0).unwrap(), Vec::from_iter(wanted.iter().map(|it| it.id())));
    }
    // The first is just past the gallery's edge, where a game's character can stand.
    house.move_agents(&[(0, [10.1, 5.0, 3.0]), (1, [10.1, 5.0, 0.0])]).unwrap();
    let [above, below] = [0, 1].map(|agent| row(&house, agent, ["x", "z"]));
    assert!(above[0] > 9.7 && above[0] < 9.85 && above[1] == 3.0 && (below[0] - 10.1).abs() < 1e-3 && below[1] == 0.0);
}

#[test]
fn riders_and_those_who_flee_have_their_states_and_a_rider_can_be_taken_over() {
    let mut fair = start(
        "embedded = true
        emotions = {}
        world.size = [20, 20]
        places.wheel = { spots = [[10, 10]], ride = { batch = 2, cycle = 12, trip = 10 } }
        groups.all = { count = 2, variables.rides = 0 }
        actions.ride = { go = 'wheel', when = 'rides == 0', score = 1, add.rides = 1 }
        actions.run = { flee = 10, when = 'fear > 0.5', score = 2 }
        signals.bang.feels.fear = 2
        events = [{ name = 'bang', injected = true, emit = 'bang' }]",
    );
    while state(row(&fair, 0, ["state"])[0]) != "riding" {
        fair.step(5).unwrap();
        assert!(fair.ticks() < 400);
    }
    fair.move_agents(&[(0, [3.0, 3.0, 0.0])]).unwrap();
    fair.step(40).unwrap();
    assert_near(row(&fair, 0, ["progress"])[0].into(), 0.42, 0.05);
    fair.step(250).unwrap();
    assert_eq!((column(&fair, "rides"), positions(&fair)[0]), (vec![1.0; 2], [3.0, 3.0]));
    fair.inject("bang").unwrap();
    fair.step(12).unwrap();
    assert_eq!(state(row(&fair, 1, ["state"])[0]), "fleeing");
}

#[test]
fn a_lift_carries_on_without_a_rider_that_is_taken_out_of_it() {
    let mut house = start(
        "embedded = true
        floors = { ground.size = [12, 12], upper = { size = [12, 12], elevation = 9 } }
        links.lift = { kind = 'lift', capacity = 2, ends = [{ floor = 'ground', line = [[5, 6], [7, 6]] }, { floor = 'upper', line = [[5, 6], [7, 6]] }] }
        places.out = { floor = 'upper', rect = [0, 0, 2, 12], exit = true }
        groups.all.count = 4
        places.hall.rect = [0, 0, 3, 12]
        groups.all.spawn = 'hall'
        actions.go = { go = 'out', score = 1 }",
    );
    let with = |house: &Simulation, wanted| column(house, "state").into_iter().position(|it| state(it) == wanted);
    while with(&house, "riding").and(with(&house, "queuing")).is_none() {
        house.step(5).unwrap();
        assert!(house.ticks() < 600);
    }
    let rider = with(&house, "riding").unwrap() as u32;
    house.move_agents(&[(rider, [11.0, 11.0, 0.0])]).unwrap();
    house.step(900).unwrap();
    assert_eq!((house.summary().unwrap().left, row(&house, rider, ["z"])), (3, [0.0]));
    house.give_back(&[rider]).unwrap();
    house.step(600).unwrap();
    assert_eq!(house.summary().unwrap().left, 4);
}

#[test]
fn a_program_talks_to_an_agent() {
    let mut office = start(
        "world.size = [5, 5]
        copies = 2
        groups.clerks = { count = 2, variables.tips = 0 }
        [dialogues.desk]
        groups = 'clerks'
        nodes.hello = { say = 'Yes?', answers = [{ say = 'Psst.', when = 'tips > 0' }, { say = 'Here.', to = 'thanks', add.tips = 1 }] }
        nodes.thanks.say = 'Thank you.'",
    );
    refused(office.answer(3, 1), "not in a dialogue");
    let hello = office.talk(3).unwrap().unwrap();
    assert_eq!(
        (&hello.node[..], &hello.words[..], hello.answers),
        ("desk.hello", "Yes?", vec![(2, "Here.".to_owned())])
    );
    refused(office.answer(3, 1), "use one of: 2");
    assert_eq!(office.answer(3, 2).unwrap().unwrap().words, "Thank you.");
    assert_eq!(column(&office, "tips"), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(office.talk(3).unwrap().unwrap().answers.len(), 2);
    assert_eq!(office.answer(3, 1).unwrap(), None);
    let events = office.events().unwrap();
    let said =
        Vec::from_iter(events.iter().filter(|it| it.kind.name() == "said").map(|it| (it.agent.unwrap(), it.words)));
    assert_eq!(events.iter().len(), 3);
    assert_eq!(said, [(3, "Yes?"), (3, "Thank you."), (3, "Yes?")]);
}
