//! `madding sweep`.

use crate::support::*;

const SHOP: &str = "format = 1
    seconds = 20
    world = { size = [20, 12], variables.sold = { min = 0, max = 1 } }
    parameters.greed = 1
    places.till = { spots = [[4, 4], [16, 4]], servers = 1, queue = 4, variables.stock = { min = 5, max = 9 } }
    places.door = { rect = [0, 11, 20, 12], exit = true }
    groups.all = { count = 40, variables.bought = 0 }
    ties.friend.size = 2
    actions.buy = { go = 'till', when = 'bought == 0', score = 'greed * random()', seconds = 1, add = { bought = 1, world.sold = 1 } }
    actions.chat = { with = 'neighbour', consent = 'other.extraversion > 0.4', score = 'extraversion * random()', seconds = 2 }
    actions.leave = { go = 'door', when = 'time > 8', score = 'random() / 2' }
    measures = { sold = { on = 'world', sum = 'world.sold' }, far = { percentile = 90, of = 'y' }, buyers.count = 'bought > 0' }\n";

fn shop(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", format!("{SHOP}{more}"));
    folder
}

#[track_caller]
fn assert_as_alone(folder: &Folder, row: &Row, options: &str) {
    folder.succeed(&format!("run s.toml {options} --seed {} --out alone", row["seed"]));
    let (summary, mut compared) = (folder.json("alone/summary.json"), 0);
    for (column, cell) in row {
        if let Some(value) =
            summary.pointer(&format!("/{}", column.replace('.', "/"))).filter(|value| !value.is_array())
        {
            assert_eq!(cell.parse().ok(), value.as_f64(), "{column} with seed {}", row["seed"]);
            compared += 1;
        }
    }
    assert!(compared > 25 && number(row, "findings") == summary["findings"].as_array().unwrap().len() as f64);
    assert_near(
        number(row, "correlations.extraversion.share.chat"),
        summary["correlations"][7]["r"].as_f64().unwrap(),
        1e-9,
    );
}

#[test]
fn a_run_that_was_batched_as_a_copy_is_just_what_it_is_alone() {
    let folder = shop("");
    folder.succeed("sweep s.toml --vary parameters.greed=0,2 --vary sight=3,5 --seeds 6 --seed 11 --out out");
    let runs = folder.csv("out/runs.csv");
    assert_eq!(runs.len(), 24);
    for row in [0, 9, 17, 23].map(|n| &runs[n]) {
        assert_as_alone(
            &folder,
            row,
            &format!("--set parameters.greed={} --set sight={}", row["parameters.greed"], row["sight"]),
        );
    }
    // With six seeds, t is 2.571.
    let lefts = Vec::from_iter(runs[18..].iter().map(|row| number(row, "left")));
    let deviation = (lefts.iter().map(|left| (left - mean(&lefts)).powi(2)).sum::<f64>() / 5.0).sqrt();
    let means = folder.csv("out/means.csv");
    let row = means.iter().rfind(|row| row["figure"] == "left").unwrap();
    assert!(deviation > 0.0 && row["parameters.greed"] == "2" && row["sight"] == "5" && row["runs"] == "6");
    assert_near(number(row, "mean"), mean(&lefts), 1e-9);
    assert_near(number(row, "ci_high") - mean(&lefts), 2.571 * deviation / 6f64.sqrt(), 0.001 * deviation);
    let page = folder.read("out/report.html");
    assert!(page.contains("measures.sold") && page.contains("dead_action buy") && page.contains("sight=5"));
}

#[test]
fn seeds_that_draw_the_map_each_get_their_own() {
    let folder = shop("places.benches.scatter = 3\nactions.sit = { go = 'benches', score = 0.3 }");
    folder.succeed("sweep s.toml --vary agents=30,50 --seeds 2 --out out");
    assert_as_alone(&folder, &folder.csv("out/runs.csv")[3], "--agents 50");
}

#[test]
fn a_failed_run_does_not_lose_the_rest_and_an_unmet_expectation_is_exit_code_1() {
    let folder = shop("expect = [{ name = 'small', that = 'agents < 50' }]");
    // The first cannot be read, and the second does not fit on the floor.
    let (printed, said) =
        folder.exit_with(2, "sweep s.toml --vary groups.all.count=many,9000,20,60 --seeds 2 --out out");
    assert!(
        printed.contains("4 of 8 runs") && said.contains("count=many") && said.contains("count=9000"),
        "{printed}{said}"
    );
    let statuses = Vec::from_iter(folder.csv("out/runs.csv").into_iter().map(|row| row["status"].clone()));
    assert_eq!(statuses, ["failed", "failed", "failed", "failed", "ok", "ok", "unmet", "unmet"]);
    assert!(
        folder
            .exit_with(1, "sweep s.toml --vary groups.all.count=20,60 --seeds 2 --out out")
            .0
            .contains("4 were done before")
    );

    let mut doomed = folder.command("sweep s.toml --vary seconds=9,2 --seeds 2 --out lost");
    assert_eq!(doomed.env("MADDING_LOSE_DEVICE_AT_TICK", "50").output().unwrap().status.code(), Some(3));
    assert_eq!([0, 2].map(|n| folder.csv("lost/runs.csv")[n]["status"].clone()), ["failed", "ok"]);
}

#[test]
fn a_sweep_picks_up_where_it_was_killed_and_not_from_another_scenarios_runs() {
    let folder = shop("");
    let sweep = |out: &str| format!("sweep s.toml --vary parameters.greed=1,2,3,4,5,6 --seeds 3 --out {out}");
    folder.succeed(&sweep("whole"));
    let mut child = folder.command(&sweep("cut")).spawn().unwrap();
    wait_until(|| folder.path("cut/journal.jsonl").metadata().is_ok_and(|file| file.len() > 0));
    child.kill().and_then(|()| child.wait()).unwrap();
    let journal = folder.read("cut/journal.jsonl");
    folder.write("cut/journal.jsonl", &journal[..journal.len() - 20]);
    let kept = journal.lines().count() - 1;
    assert!(folder.succeed(&sweep("cut")).contains(&format!("18 of 18 runs are done; {kept} were done before")));
    assert_eq!(folder.read("cut/runs.csv"), folder.read("whole/runs.csv"));

    folder.write("s.toml", SHOP.replace("seconds = 20", "seconds = 2"));
    assert!(!folder.succeed(&sweep("cut")).contains("before") && folder.csv("cut/runs.csv")[0]["seconds"] == "2");
}

#[test]
fn values_may_hold_commas_and_a_bad_grid_is_refused() {
    let folder = shop("");
    folder.succeed("sweep s.toml --seconds 1 --vary actions.buy.score=min(1,2),0 --vary world.size=[20,12],[22,12] --seeds 1 --out out");
    let runs = folder.csv("out/runs.csv");
    assert_eq!((runs.len(), &*runs[1]["actions.buy.score"], &*runs[1]["world.size"]), (4, "min(1,2)", "[22,12]"));
    for (grid, wanted) in [
        ("--vary parameters.gred=1,2", "did you mean `greed`"),
        ("--vary sight", "KEY=A,B,C"),
        ("--vary sight=2,,3", "empty"),
        ("--vary sight=2,2", "twice"),
        ("--vary sight=2 --vary sight=3", "twice"),
        ("--vary seed=1,2", "--seeds"),
        ("--seeds 0", "--seeds"),
    ] {
        folder.refuse(&format!("sweep s.toml {grid} --out refused"), &[wanted]);
    }
    assert!(!folder.path("refused").exists());
}
