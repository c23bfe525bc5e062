//! The scenario `maze`, and the study of it.

use madding::{Overrides, Scenario, Simulation, unstable::testing};

use crate::{reference::paige::Npc, support::*, waypoints::hops_to_unvisited};

fn maze(overrides: Overrides) -> (Scenario, Simulation) {
    let scenario = Scenario::load("maze", &overrides).unwrap();
    let simulation = simulate(&scenario);
    (scenario, simulation)
}

#[test]
fn every_action_is_weighed_by_its_equations_6_4_to_6_13() {
    const IDS: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
    // In the file's order, after scan.
    let (greet, go, follow, share) = (1, 2, 3, 4);
    let (scenario, mut simulation) = maze(Overrides::new());
    let (graph, mut checked) = (testing::waypoints(&scenario), [0; 6]);
    let (mut most_hops, mut partial_shares) = (0, 0);
    for _ in 0..800 {
        let before = testing::visited(&simulation).unwrap();
        let told_before = testing::told(&simulation).unwrap();
        let weighed = testing::candidates(&mut simulation, &IDS).unwrap();
        let (visited, ties) = (testing::visited(&simulation).unwrap(), testing::ties(&simulation).unwrap());
        let told = testing::told(&simulation).unwrap();
        for (n, agent) in simulation.agents().unwrap().iter().enumerate().take(IDS.len()) {
            // Otherwise it is not known what it knew as it chose.
            if before[n] != visited[n] || agent.left_at().is_some() {
                continue;
            }
            let (npc, known) = (Npc::of(&agent), visited[n].len());
            // Whoever shares tells of all that it has visited, and no more than both know is ever counted as told.
            for &(partner, count) in told[n].iter().filter(|it| it.1 > 0 && !told_before[n].contains(it)) {
                let theirs = &visited[partner as usize];
                assert!(count <= visited[n].iter().filter(|it| theirs.contains(it)).count());
                assert!(count == known || count == theirs.len() || count == before[partner as usize].len());
            }
            for candidate in weighed[n].iter().filter(|it| it.action > 0 && it.offered && !it.current) {
                let target = candidate.target.unwrap();
                let perception = || ties[n].iter().find(|tie| tie.0 == target).unwrap().1;
                let is_worth = |factors| (npc.potential_value(factors) - f64::from(candidate.worth)).abs() < 2e-6;
                let matches = if candidate.action == go {
                    let hops = hops_to_unvisited(&graph, &visited[n], target as usize);
                    most_hops = hops.max(most_hops);
                    is_worth(npc.go_to_node(1.0 + hops as f64))
                } else if candidate.action == share {
                    let to_share = known - told[n].iter().find(|it| it.0 == target).unwrap().1;
                    partial_shares += u32::from(to_share != known);
                    is_worth(npc.share(to_share, known))
                } else if [greet, follow].contains(&candidate.action) {
                    is_worth(npc.follow(perception()))
                } else {
                    is_worth(npc.wait(perception()))
                };
                assert!(matches, "{npc:?} weighed {candidate:?}");
                checked[candidate.action] += 1;
            }
        }
    }
    assert!(checked[1..].iter().all(|&count| count > 20), "{checked:?}");
    assert!(most_hops >= 2 && partial_shares > 20, "{most_hops}, {partial_shares}");
}

#[test]
fn nobody_follows_shares_or_waits_without_having_greeted() {
    let (_, mut simulation) = maze(Overrides::new().set("copies", 20).set("actions.greet.when", false));
    simulation.step(400).unwrap();
    let chosen = ["follow", "share", "wait", "go_to_node"].map(|action| counts(&mut simulation, action)[0]);
    assert!(chosen[..3] == [0; 3] && chosen[3] > 1000, "{chosen:?}");
}

#[test]
fn a_copy_does_not_depend_on_how_many_others_run() {
    let first_two = |copies| {
        let folder = Folder::new();
        folder.succeed(&format!("run maze --copies {copies} --seconds 300 --out o"));
        folder.csv("o/agents.csv")[..20].to_vec()
    };
    assert_eq!(first_two(2), first_two(37));
}

#[test]
#[ignore = "slow"]
fn slow_a_hundred_groups_meet_the_widened_bands_and_all_finish() {
    let report: serde_json::Value =
        serde_json::from_str(&Folder::new().succeed("validate maze --copies 100 --json")).unwrap();
    let rows = report["studies"][0]["rows"].as_array().unwrap();
    let row = |name: &str| rows.iter().find(|row| row["experiment"] == name).unwrap();
    assert_eq!(rows.iter().filter(|row| row["unit"] == "r").count(), 30);
    assert_near(row("7.1 follow, extraversion")["band"]["min"].as_f64().unwrap(), 0.53, 1e-9);
    assert_eq!(row("7.1 share, conscientiousness")["reproduced"], false);
    assert_eq!(row("Who finishes")["ours"], 100.0);
    // The times are those of the first quarter of the groups.
    for (name, sharing) in [("Mean time to finish", 1), ("Mean time to finish without sharing", 0)] {
        let (scenario, mut simulation) = maze(Overrides::new().set("copies", 25).set("parameters.sharing", sharing));
        simulation.step(scenario.ticks()).unwrap();
        let times = Vec::from_iter(simulation.agents().unwrap().iter().filter_map(|agent| agent.left_at()));
        assert_near(row(name)["ours"].as_f64().unwrap(), mean(&times), 1e-6);
        assert_eq!(counts(&mut simulation, "share")[1] > 0, sharing == 1);
    }
}

#[test]
#[ignore = "slow"]
fn slow_fifty_thousand_run_in_a_generated_maze_in_the_same_memory_each_as_a_tenth_of_them() {
    let generated = |agents| maze(Overrides::new().agents(agents).set("world.generate", "maze")).1;
    let mut simulation = generated(50_000);
    simulation.step(60).unwrap();
    let (many, few) = (simulation.summary().unwrap(), generated(5000).summary().unwrap());
    assert_eq!((many.health.in_walls, many.health.non_finite, many.health.unreachable), (0, 0, 0));
    assert!(many.actions["go_to_node"].completed > 10_000, "{:?}", many.actions);
    let each = |summary: &madding::Summary| (summary.gpu_bytes - summary.map_bytes) as f64 / summary.agents as f64;
    assert!(each(&many) <= each(&few), "{} and {}", each(&many), each(&few));
}
