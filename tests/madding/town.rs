//! The built-in `town`.

use madding::{Overrides, Scenario, Simulation};
use serde_json::Value;

use crate::{corners::found, support::*};

#[test]
fn town_is_lively_and_its_statistics_agree_with_its_agents() {
    let folder = Folder::new();
    folder.succeed("run --agents 4000 --out out");
    let (summary, agents, timeline) =
        (folder.json("out/summary.json"), folder.csv("out/agents.csv"), folder.csv("out/timeline.csv"));
    let column = |name: &str, group: &str| {
        agents.iter().filter(|row| row["group"].contains(group)).map(|row| number(row, name)).collect::<Vec<_>>()
    };
    for (name, counts) in summary["actions"].as_object().unwrap() {
        assert!(counts["completed"].as_u64() > Some(0), "nobody completed {name}");
        assert_eq!(counts["chosen"].as_f64(), Some(column(&format!("chosen_{name}"), "").iter().sum()));
        assert_eq!(
            number(&timeline[120], &format!("doing_{name}")),
            agents.iter().filter(|row| row["action"] == *name).count() as f64
        );
    }
    for axis in ["pleasantness", "energy", "dominance"] {
        assert_near(number(&timeline[120], axis), mean(&column(axis, "")), 1e-4);
    }
    assert!(mean(&column("pleasantness", "lively")) > mean(&column("pleasantness", "weary")) + 0.3);
    assert!(summary["health"]["stuck"].as_u64() < Some(40) && summary["health"]["in_walls"] == 0, "{summary}");
    assert!(summary["findings"].as_array().unwrap().iter().all(|finding| finding["kind"] != "bad_formula"));
    assert!(agents.iter().all(|row| row["watchers"].is_empty() == (row["group"] != "thieves")));

    let checked: Value = serde_json::from_str(&folder.succeed("check town --agents 4000 --json")).unwrap();
    assert_eq!(checked["gpu_bytes"], summary["gpu_bytes"]);
}

#[test]
#[ignore = "slow"]
fn slow_over_three_days_money_and_bread_add_up_and_people_eat_and_sleep_at_home() {
    let longest_wait = Overrides::new()
        .agents(800)
        .set("groups.quiet.variables.longest", 0)
        .set("actions.buy.set.longest", "max(longest, waited)");
    let mut town = simulate(&Scenario::load("town", &longest_wait).unwrap());
    let books = |town: &mut Simulation| {
        let measures = town.summary().unwrap().measures;
        let sum = |names: &[&str]| names.iter().map(|&name| measures[name].unwrap()).sum::<f64>();
        let money = sum(&["purses", "tills.bakeries", "tills.taverns", "treasury"]);
        ([money, sum(&["bread_carried", "bread_on_shelves", "eaten"]) - sum(&["baked"])], sum(&["worst_hunger"]))
    };
    let opening = books(&mut town).0;
    for hour in 18..=17 + 72 {
        town.step(600).unwrap();
        let (totals, worst_hunger) = books(&mut town);
        assert_eq!(totals, opening, "at hour {hour}");
        // A whole day without food makes 3.6.
        assert!(worst_hunger < 3.6, "{worst_hunger} at hour {hour}");
        assert!(values(&town, "money").iter().chain(&values(&town, "bread")).all(|&held| held >= 0.0));
        if hour % 24 == 4 {
            for agent in town.agents().unwrap().iter() {
                let away = distance(agent.position(), madding::unstable::testing::own_spot(&town, &agent, "home"));
                assert!(
                    agent.action() == Some("sleep") && away < 3.0,
                    "{agent:?} is {away} m from home at hour {hour}"
                );
            }
        }
    }
    let summary = town.summary().unwrap();
    assert!(summary.measures["eaten"].unwrap() > 800.0 * 3.0 * 2.0, "{summary:?}");
    assert!((5.0..61.0).contains(&values(&town, "longest").into_iter().fold(0.0, f64::max)));
    assert!(has_sound_formulas(&summary) && summary.health.unreachable == 0, "{summary:?}");
}

#[test]
#[ignore = "slow"]
fn slow_over_a_day_few_are_ever_stuck_and_none_is_crushed_or_has_its_mood_pinned() {
    for seed in 1..=10 {
        let every_finding = Overrides::new().agents(1000).set("seed", seed).set("findings.stuck.share", 0);
        let mut town = simulate(&built_in("town", &every_finding));
        town.step(14_400).unwrap();
        let summary = town.summary().unwrap();
        let [stuck, crushed] = madding::unstable::testing::ever_stuck_and_crushed(&town);
        let pinned = found(&summary, "mood_lock");
        println!("seed {seed}: {stuck} stuck");
        assert!(stuck < 10 && crushed == 0 && pinned == 0, "seed {seed}: {:?}", summary.findings);
    }
}
