use crate::support::*;

#[test]
fn an_event_reaches_each_agent_once_and_a_repeating_one_each_time() {
    for clock in ["", "tick = 0.25", "tick = 0.04\nthink = 0.12"] {
        let body = "world.size = [30, 30]\n[groups.all]\ncount = 100\nvariables = { once = 0, when = 0, often = 0, age = { start = 5, rate = 2 } }\n\
            [[events]]\nat = 3\nadd.once = 1\nset.when = 'time'\n[[events]]\nat = 1\nevery = 2\nadd.often = 1";
        let scenario = scenario(&format!("seconds = 10\n{clock}\n{body}"));
        let mut simulation = simulate(&scenario);
        simulation.step(scenario.ticks()).unwrap();
        assert_eq!(
            (values(&simulation, "once"), values(&simulation, "often")),
            (vec![1.0; 100], vec![5.0; 100]),
            "{clock}"
        );
        assert!(values(&simulation, "when").iter().all(|when| (2.999..3.5).contains(when)), "{clock}");
        assert!(values(&simulation, "age").iter().all(|age| (24.0..25.001).contains(age)), "{clock}");
    }
}

#[test]
fn an_event_reaches_only_its_place_and_groups() {
    let spots = [[8.0, 8.0], [30.0, 12.0], [14.0, 33.0]];
    let body = format!(
        "world.size = [40, 40]\nplaces.yard.rect = [20, 20, 30, 35]\nplaces.bells.spots = {spots:?}\n\
        [groups.folk]\ncount = 1000\nvariables = {{ wet = 0, heard = -1 }}\n[groups.deaf]\ncount = 100\nvariables = {{ wet = 0, heard = -1 }}\n\
        [[events]]\nat = 2\nplace = 'yard'\nset.wet = 1\n[[events]]\nat = 2\nplace = 'bells'\nradius = 7\ngroups = 'folk'\nset.heard = 'distance'"
    );
    for agent in run(&body, 30).agents().unwrap().iter() {
        let [x, y] = agent.position();
        assert_eq!(
            agent.value("wet").unwrap() == 1.0,
            (20.0..=30.0).contains(&x) && (20.0..=35.0).contains(&y),
            "{agent:?}"
        );
        let nearest = spots.map(|spot| distance(spot, [x, y])).into_iter().fold(f64::INFINITY, f64::min);
        if (nearest - 7.0).abs() > 0.01 {
            assert_near(
                agent.value("heard").unwrap(),
                if nearest < 7.0 && agent.group() == "folk" { nearest } else { -1.0 },
                0.01,
            );
        }
    }
}

#[test]
fn the_clock_runs_through_its_days() {
    let body = "clock = { day = 48, start = 22 }\nworld.size = [5, 5]\n[groups.all]\ncount = 1\nvariables = { h = 0, d = 0, t = 0 }\n\
        [[events]]\nevery = 0.5\nset = { h = 'hour', d = 'day', t = 'time' }";
    let mut simulation = start(body);
    for _ in 0..5 {
        simulation.step(310).unwrap();
        let [hour, day, time] = ["h", "d", "t"].map(|name| values(&simulation, name)[0]);
        assert!(hour < 24.0);
        assert_near(24.0 * day + hour, 22.0 + time / 2.0, 1e-4);
    }
}

#[test]
fn an_event_with_only_a_condition_happens_each_time_that_turns_true() {
    let events = [("agents", "add.rung = 1"), ("spots", "place = 'bells'\nadd.spot.rung = 1"), ("world", "add.world.rung = 1")]
        .map(|(on, effect)| format!("[[events]]\non = '{on}'\nwhen = 'hour > 12'\n{effect}\n[[events]]\non = '{on}'\nevery = 1\nwhen = 'time < 4.9'\n{}\n", effect.replace("= 1", "= 100")));
    let body = "clock.day = 10\nworld = { size = [9, 9], variables.rung = 0 }\nplaces.bells = { scatter = 3, variables.rung = 0 }\n\
        groups.all = { count = 7, variables.rung = 0 }\n\
        measures = { bells = { on = 'spots', place = 'bells', sum = 'spot.rung' }, all = { on = 'world', sum = 'world.rung' } }\n";
    let mut simulation = run(&format!("{body}{}", events.concat()), 320);
    assert_eq!(values(&simulation, "rung"), [403.0; 7]);
    assert_eq!([measure(&mut simulation, "bells"), measure(&mut simulation, "all")], [3.0 * 403.0, 403.0]);
}

#[test]
fn the_variables_of_spots_and_the_world_have_rates_and_belong_to_their_copy() {
    let body = "copies = 2\nparameters.gift = [0.25, -1000]\nworld = { size = [90, 90], variables = { fund = { start = 7, rate = -0.5 } } }\n\
        places.wells = { scatter = 4, variables.water = { start = 1, rate = 2 } }\ngroups.all = { count = 3000, variables.saw = 0 }\n\
        measures.water = { on = 'spots', place = 'wells', mean = 'spot.water' }\n\
        [[events]]\nat = 1\nadd.world.fund = 'gift'\n[[events]]\nat = 9.1\nset.saw = 'world.fund + 0.5 * (time - 0.1)'";
    let mut simulation = run(body, 100);
    assert_near(measure(&mut simulation, "water"), 21.0, 1e-3);
    for (copy, wanted) in values(&simulation, "saw").chunks(3000).zip([757.0, -2_999_993.0f64]) {
        copy.iter().for_each(|&saw| assert_near(saw, wanted, 2e-7 * wanted.abs() + 1e-3));
    }
}

#[test]
fn rates_add_up_however_small_they_are_beside_their_values() {
    let body = "world = { size = [9, 9], variables.age = { rate = 4e-6 } }\n\
        places.wells = { scatter = 1, variables.water = { start = 10000, rate = -0.004 } }\n\
        groups.all = { count = 3, variables.savings = { start = 20000, rate = 0.001 } }\n\
        measures = { water = { on = 'spots', place = 'wells', sum = 'spot.water' }, age = { on = 'world', sum = 'world.age' } }";
    let mut simulation = run(body, 2000);
    values(&simulation, "savings").into_iter().for_each(|savings| assert_near(savings, 20_000.2, 0.006));
    assert_near(measure(&mut simulation, "water"), 9999.2, 0.004);
    assert_near(measure(&mut simulation, "age"), 8e-4, 4e-6);
}
