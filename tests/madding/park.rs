//! The built-in `park`, and the listed spots that it adds to as it grows.

use madding::Overrides;

use crate::support::*;

#[test]
#[ignore = "slow"]
fn slow_a_day_in_the_park_has_no_findings_and_its_families_keep_together() {
    let mut park = simulate(&built_in("park", &Overrides::new()));
    let (mut close, mut all) = (0, 0);
    for _ in 0..156 {
        park.step(100).unwrap();
        let agents = park.agents().unwrap();
        let guests = Vec::from_iter(agents.iter().take(1000));
        // This counts every family, whether or not it means to be together.
        for family in guests
            .chunks(4)
            .filter(|family| family.iter().all(|guest| guest.arrived_at().is_some() && guest.left_at().is_none()))
        {
            let near = |a: &madding::Agent| family.iter().all(|b| distance(a.position(), b.position()) <= 10.0);
            close += u32::from(family.iter().all(near));
            all += 1;
        }
    }
    assert!(all > 15_000 && close * 100 >= all * 85, "{close} of {all}");
    let summary = park.summary().unwrap();
    assert!(summary.findings.is_empty() && summary.intended_findings.is_empty(), "{:#?}", summary.findings);
    assert!(summary.expectations.iter().all(|verdict| verdict.holds), "{:#?}", summary.expectations);
    assert!(summary.actions.values().all(|action| action.completed > 0), "{:#?}", summary.actions);
}

#[test]
fn scatter_adds_to_listed_spots_as_the_crowd_grows_and_they_have_the_same_seats() {
    let body = "format = 1
        world = { size = [20, 20], grows = true }
        places.benches = { spots = [[5, 5], [15, 15]], scatter = 2, seats = [[4, 5], [6, 5]] }
        groups.all.count = 8
        actions.sit = { go = 'benches', score = '1 - distance / 100', seconds = 1000 }";
    let folder = Folder::new();
    folder.write("s.toml", body);
    for (agents, spots) in [(2, "benches (2 spots"), (8, "benches (2 spots"), (32, "benches (8 spots")] {
        assert!(folder.succeed(&format!("check s.toml --agents {agents}")).contains(spots));
    }
    folder.refuse("check s.toml --set places.benches.scatter=1", &["`spots` lists 2", "at least 2"]);

    folder.succeed("run s.toml --agents 32 --seconds 60 --out out");
    let agents = folder.csv("out/agents.csv");
    let seated = agents.iter().filter(|row| row["action"] == "sit").map(|row| [number(row, "x"), number(row, "y")]);
    let seated = Vec::from_iter(seated);
    assert_eq!(seated.len(), 16);
    // The floor is twice as wide, and a bench is not.
    assert!([[9.0, 10.0], [11.0, 10.0]].iter().all(|&seat| seated.iter().any(|&it| distance(it, seat) < 0.4)));
    let has_neighbour = |&a: &[f64; 2]| seated.iter().any(|&b| distance([a[0] + 2.0, a[1]], b) < 0.7);
    assert_eq!(seated.iter().filter(|it| has_neighbour(it)).count(), 8, "{seated:?}");
}

/// The plain ground of the last tile is a C, with the queue in one arm and the agents in the other.
#[test]
#[ignore = "slow"]
fn slow_a_queue_is_reached_from_the_far_side_of_dear_ground() {
    let body = "places.lawn = { rect = [0, 8, 28, 28], cost = 3 }
        places.start.rect = [2, 29, 14, 31]
        places.desk = { spots = [[6, 7]], servers = 1, queue_line = [[7, 6.5], [24, 6.5]] }
        groups.all = { count = 10, spawn = 'start' }
        actions.ask = { go = 'desk', score = 1, seconds = 1000 }
        measures.queue = { on = 'spots', place = 'desk', sum = 'spot.queue' }";
    for has_wall in [false, true] {
        let mut simulation = start_on(&rows(8, 8, |column, row| has_wall && column < 3 && row == 2), 4.0, body);
        simulation.step(900).unwrap();
        assert_eq!(measure(&mut simulation, "queue"), 9.0, "{has_wall}");
    }
}
