//! Expectations that hold at every second, and measures over the whole run.

use serde_json::json;

use crate::support::*;

/// The level is 0, 10, 30 and then 5. Four agents come late, and three of them queue behind the fourth.
const TIDE: &str = r#"
format = 1
seconds = 12
world = { size = [6, 6], variables.level = 0 }
places.desk = { spots = [[3, 3]], servers = 1 }
places.gate.rect = [0, 0, 6, 2]
groups.late = { count = 4, spawn = "gate", arrivals = { rate = 4, start = 2 }, mood.pleasantness = 0.5 }
actions.ask = { go = "desk", score = 1, seconds = 100 }
events = [
    { on = "world", at = 2.2, set.world.level = 10 },
    { on = "world", at = 4.2, set.world.level = 30 },
    { on = "world", at = 7.2, set.world.level = 5 },
]
measures.level = { on = "world", sum = "world.level" }
measures.cheer.mean = "pleasantness"
measures.nobody = { mean = "energy", when = "false" }
"#;

fn expecting(expectations: &[(&str, &str)]) -> String {
    let table = |(key, formula): &(&str, &str)| format!("[[expect]]\n{key} = \"{formula}\"\n");
    TIDE.to_owned() + &String::from_iter(expectations.iter().map(table))
}

#[test]
fn always_names_the_first_second_at_which_it_failed() {
    let folder = Folder::new();
    let expectations = [
        ("that", "level < 20"),
        ("always", "level < 20"),
        ("always", "level <= 30 and present + to_come == agents"),
        ("that", "greatest.level < 20"),
        ("always", "cheer > 0.1"),
        ("always", "nobody > -2"),
        ("always", "stuck / present < 1"),
        ("always", "time < 11 or (queuing == 3 and doing.ask == 4)"),
    ];
    folder.write("tide.toml", expecting(&expectations));
    let (printed, _) = folder.exit_with(1, "run tide.toml --out out --junit junit.xml");
    let summary = folder.json("out/summary.json");
    let of_each = |key: &str| json!(Vec::from_iter((0..8).map(|n| &summary["expectations"][n][key])));
    assert_eq!(of_each("holds"), json!([true, false, true, false, true, false, false, true]));
    assert_eq!(of_each("failed_at"), json!([null, 5.0, null, null, null, null, 0.0, null]));
    assert_eq!(summary["expectations"][1]["values"], json!({ "measures.level": 30.0 }));
    assert!(printed.contains("FAILED  always level < 20") && printed.contains("= 30, first at 5 s"), "{printed}");
    assert!(folder.read("junit.xml").contains("first at 5 s"));

    let over_the_run = |name: &str| ["least", "mean", "greatest"].map(|statistic| summary[statistic][name].as_f64());
    assert_eq!(over_the_run("level"), [0.0, (2.0 * 10.0 + 3.0 * 30.0 + 5.0 * 5.0) / 13.0, 30.0].map(Some));
    assert_eq!(over_the_run("nobody"), [None; 3]);
    assert_eq!(over_the_run("queuing")[2], Some(3.0));
    // The seconds in which the world was empty are not in the mean.
    assert_near(over_the_run("cheer")[1].unwrap(), 0.5, 0.05);

    // A resumed run judges the seconds before the snapshot too, but not by a measure that it did not have then.
    folder.exit_with(1, "run tide.toml --seconds 9 --save nine.snapshot");
    let fork = expecting(&[("always", "level < 20"), ("always", "everyone == 4")]);
    folder.write(
        "fork.toml",
        fork.replace("measures.nobody = { mean = \"energy\", when = \"false\" }", "measures.everyone.count = \"true\""),
    );
    folder.exit_with(1, "run fork.toml --resume nine.snapshot --out fork");
    let summary = folder.json("fork/summary.json");
    assert_eq!(summary["expectations"][0]["failed_at"], 5.0);
    assert_eq!(summary["expectations"][1]["holds"], true);
    assert_eq!(summary["least"]["everyone"], 4.0);
}

#[test]
fn a_figure_of_the_wrong_moment_is_refused_with_what_to_write() {
    let folder = Folder::new();
    for (expectation, wanted) in [
        (("always", "findings == 0"), ["only at the end", "`that`"]),
        (("that", "queuing < 4"), ["no figure `queuing`", "`greatest.queuing`"]),
        (("always", "levle < 4"), ["no figure `levle`", "`level`"]),
        (("that = \"left == 0\"\nalways", "left == 0"), ["`that`", "`always`"]),
    ] {
        folder.write("wrong.toml", expecting(&[expectation]));
        folder.refuse("check wrong.toml", &wanted);
    }
}

#[test]
fn a_sweep_judges_always_for_each_seed() {
    let folder = Folder::new();
    let all_at_once = expecting(&[("always", "level < 20")]).replace("arrivals = { rate = 4, start = 2 }, ", "");
    folder.write("tide.toml", all_at_once);
    folder.exit_with(1, "sweep tide.toml --seeds 2 --out sweep");
    for run in folder.csv("sweep/runs.csv") {
        assert_eq!((run["status"].as_str(), number(&run, "greatest.level")), ("unmet", 30.0));
    }
}
