use crate::support::*;

#[test]
fn an_event_reaches_each_agent_once_and_a_repeating_one_each_time() {
    for clock in ["", "tick = 0.25", "tick = 0.04\nthink = 0.12"] {
        let body = "world.size = [30, 30]\n[groups.all]\ncount = 100\nvariables = { once = 0, when = 0, often = 0, age = { start = 5, rate = 2 } }\n\
            [[events]]\nat = 3\nadd.once = 1\nset.when = 'time'\n[[events]]\nat = 1\nevery = 2\nadd.often = 1";
        let scenario = scenario(&format!("seconds = 10\n{clock}\n{body}"));
        let mut simulation = madding::Simulation::new(&scenario).unwrap();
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
