//! Agents that a program adds and removes.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

const WALKERS: &str = "world.size = [30, 20]\nplaces.end = { rect = [29, 0, 30, 20], exit = true }\n\
    groups.all = { count = 4, spare = 2, speed = 2 }\nactions.leave = { go = 'end', score = 1 }\nmeasures.here.count = 'true'";

/// Those who are there, who have left and who are to come.
fn tally(simulation: &mut Simulation) -> [u64; 3] {
    let summary = simulation.summary().unwrap();
    [summary.measures["here"].unwrap() as u64, summary.left, summary.to_come]
}

#[test]
fn spares_come_first_and_then_those_who_have_been_away_longest() {
    let mut simulation = start(WALKERS);
    assert_eq!(tally(&mut simulation), [4, 0, 2]);
    simulation.remove_agents(&[2, 2, 5]).unwrap();
    simulation.step(1).unwrap();
    simulation.remove_agents(&[0]).unwrap();
    assert_eq!(tally(&mut simulation), [2, 2, 2]);
    let points = [2.0, 4.0, 6.0, 8.0].map(|y| [1.0, y]);
    assert_eq!(simulation.add_agents("all", &points).unwrap(), [4, 5, 2, 0]);
    assert_eq!([4, 5, 2, 0].map(|id| positions(&simulation)[id]), points);
    assert_eq!(tally(&mut simulation), [6, 0, 0]);
    assert_eq!(simulation.agents().unwrap().iter().last().unwrap().arrived_at(), Some(0.1));
    simulation.step(200).unwrap();
    assert_eq!(tally(&mut simulation), [0, 6, 0]);
    assert!(walks(&simulation)[5] > 27.0);
    assert_eq!(simulation.add_agents("all", &points).unwrap().len(), 4);
    simulation.step(50).unwrap();
    assert_eq!(tally(&mut simulation), [4, 2, 0]);
}

#[test]
fn spares_are_not_scaled_take_no_ground_and_are_not_put_into_walls() {
    let text = format!("format = 1\n{WALKERS}");
    assert_eq!(Scenario::parse(&text, &Overrides::new().agents(40)).unwrap().agents(), 42);
    let mut simulation =
        start_on(&rows(3, 3, |x, y| (x, y) == (1, 1)), 1.0, "groups.all = { count = 1, spare = 5000 }");
    assert!(simulation.add_agents("all", &[[1.5, 1.5]]).unwrap_err().to_string().contains("no body fits"));
    assert_eq!(simulation.add_agents("all", &[[0.5, 0.5]]).unwrap(), [1]);
}

#[test]
fn one_who_is_removed_lets_go_of_its_partner_and_its_place_in_a_queue() {
    let cast = loner("asker", [10.0, 10.0], "") + &loner("willing", [11.0, 10.0], "");
    let dance = "[actions.dance]\ngroups = 'asker'\nwith = 'neighbour'\nconsent = 'true'\nscore = 1\nseconds = 100";
    for gone in [vec![0], vec![1], vec![0, 1]] {
        let mut simulation = run(&format!("world.size = [20, 20]\n{cast}{dance}"), 30);
        assert_eq!(actions(&simulation), ["dance"; 2]);
        simulation.remove_agents(&gone).unwrap();
        simulation.step(30).unwrap();
        for agent in simulation.agents().unwrap().iter() {
            assert_eq!((agent.action(), agent.left_at()), (None, gone.contains(&agent.id()).then_some(3.0)));
        }
    }
    let desk = "world.size = [9, 9]\nplaces.desk = { spots = [[4, 4]], servers = 1 }\ngroups.all.count = 2\n\
        actions.ask = { go = 'desk', score = 1, seconds = 30 }";
    for gone in [0, 1] {
        let mut simulation = run(desk, 100);
        simulation.remove_agents(&[gone]).unwrap();
        simulation.step(350).unwrap();
        assert_eq!(counts(&mut simulation, "ask")[1], 1);
    }
}

#[test]
fn a_town_survives_constant_coming_and_going_and_replays() {
    let town = Scenario::load("town", &Overrides::new().agents(1000).set("seed", 7)).unwrap();
    let churned = || {
        let (mut simulation, mut rng) = (simulate(&town), fastrand::Rng::with_seed(1));
        let (group, ids) = town.groups().next().unwrap();
        let mut away = Vec::new();
        for _ in 0..40 {
            simulation.step(rng.u32(0..12)).unwrap();
            let gone = rng.choose_multiple(ids.clone(), 20);
            let at = simulation.read_of(&gone, &["x", "y", "present"]).unwrap().wait().unwrap();
            simulation.remove_agents(&gone).unwrap();
            away.extend(at.rows().filter(|row| row[2] == 1.0).map(|row| [row[0].into(), row[1].into()]));
            // One who is pressed against a wall leaves a point at which no body fits.
            away.retain(|&point| rng.bool() || simulation.add_agents(group, &[point]).is_err());
        }
        simulation.step(20).unwrap();
        let summary = simulation.summary().unwrap();
        let absent = simulation.agents().unwrap().iter().filter(|agent| agent.left_at().is_some()).count();
        assert_eq!((summary.left, absent), (away.len() as u64, away.len()));
        assert!(away.len() < 80 && summary.health.non_finite + summary.health.in_walls == 0, "{}", away.len());
        summary.state_hash
    };
    assert_eq!(churned(), churned());
}
