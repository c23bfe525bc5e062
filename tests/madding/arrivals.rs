//! Groups that come into the world over time.

use madding::unstable::testing::{self, Options};

use crate::support::*;

fn visit(gate: &str, count: u32, rate: f64) -> String {
    format!(
        "copies = 2\nworld.size = [30, 20]\nplaces.gate.{gate}\nplaces.end = {{ rect = [29, 0, 30, 20], exit = true }}\n\
         groups.all = {{ count = {count}, spawn = 'gate', arrivals = {{ rate = {rate}, start = 5 }} }}\n\
         actions.cross = {{ go = 'end', score = 1 }}\nactions.chat = {{ with = 'neighbour', score = 'perception', seconds = 1 }}"
    )
}

#[test]
fn a_group_arrives_at_its_rate_and_is_absent_until_then() {
    for (gate, rate) in
        [("rect = [0, 0, 4, 20]", 15.0), ("rect = [0, 0, 1, 1]", 0.4), ("spots = [[2, 5], [2, 15]]", 2.0)]
    {
        let count = (20.0 * rate) as u32;
        let mut simulation = run(&visit(gate, count, rate), 150);
        let summary = simulation.summary().unwrap();
        assert!(summary.to_come.abs_diff(count.into()) <= 4 && summary.left == 0, "{gate}: {summary:?}");
        simulation.step(900).unwrap();
        for agent in simulation.agents().unwrap().iter() {
            assert_near(agent.arrived_at().unwrap(), 5.0 + f64::from(agent.id()) / rate, 0.5);
            assert!(agent.left_at().unwrap() > agent.arrived_at().unwrap() + 10.0 && agent.walked() > 24.0);
        }
    }
}

#[test]
fn those_who_find_their_gate_full_wait_and_none_is_lost() {
    let mut simulation = run(&visit("rect = [0, 0, 1, 1]", 100, 1000.0), 60);
    assert!(simulation.summary().unwrap().to_come > 160);
    simulation.step(1500).unwrap();
    assert_eq!(simulation.summary().unwrap().left, 200);
}

#[test]
fn arrivals_replay_exactly() {
    let hash = |batch| {
        let setup = Options { batch: Some(batch), ..Options::default() };
        let mut simulation =
            testing::start(&device(), &scenario(&visit("rect = [0, 0, 10, 20]", 3000, 700.0)), &setup).unwrap();
        simulation.step(300).unwrap();
        simulation.summary().unwrap().state_hash
    };
    assert_eq!(hash(1), hash(7));
}

#[test]
fn the_tables_tell_who_has_yet_to_come() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{}", visit("rect = [0, 0, 4, 20]", 10, 1.0)));
    folder.succeed("run s.toml --seconds 7.5 --out out");
    let (agents, timeline) = (folder.csv("out/agents.csv"), folder.csv("out/timeline.csv"));
    assert_eq!([&agents[2]["arrived_at"], &agents[3]["arrived_at"], &agents[3]["x"]], ["7", "", ""]);
    assert_eq!(
        [(4, "present"), (8, "present"), (8, "left")].map(|(row, column)| number(&timeline[row], column)),
        [0.0, 6.0, 0.0]
    );
}
