//! `madding bench`. No test here says how fast anything is.

use serde_json::Value;

use crate::support::*;

#[test]
#[ignore = "slow"]
fn slow_every_case_is_timed_and_checked() {
    let folder = Folder::new();
    let printed = folder.succeed("bench --agents 400 --seconds 2 --json b.json --html b.html");
    let record = folder.json("b.json");
    let cases = record["cases"].as_array().unwrap();
    let names = Vec::from_iter(cases.iter().map(|case| case["name"].as_str().unwrap()));
    assert_eq!(names, ["flow", "town", "village", "maze", "panic", "election", "academy", "jam", "render", "circles"]);
    assert!(
        printed.contains(record["adapter"]["driver"].as_str().unwrap())
            && record["copy_bytes_per_second"].as_f64() > Some(0.0)
    );
    for case in cases {
        let [median, p99] = ["median", "p99"].map(|key| case["tick_ms"][key].as_f64().unwrap());
        assert!(median > 0.0 && p99 >= median && case["check"]["ok"] == true && case["agents"] == 400, "{case:#}");
        let passes = case["passes"].as_array().unwrap();
        assert!(passes.len() >= 2 && passes.iter().all(|pass| pass["ms"] != 0.0), "{case:#}");
        assert!(folder.read("b.html").contains(&format!("<h2>{}</h2>", case["name"].as_str().unwrap())));
    }
    assert!(cases[1]["check"]["neighbours"].as_f64() > Some(1.0) && cases[1]["bytes_moved"].as_u64() > Some(400 * 96));
}

#[test]
fn circles_move_as_a_sum_over_all_pairs_says() {
    let folder = Folder::new();
    for points in [1, 17, 5000] {
        folder.succeed(&format!("bench circles --agents {points} --json b.json"));
        let check = &folder.json("b.json")["cases"][0]["check"];
        assert!(check["error"].as_f64() < Some(1e-5) && check["present"] == f64::from(points), "{check}");
        assert!(points < 5000 || check["neighbours"].as_f64() > Some(25.0));
    }
}

#[test]
fn a_comparison_fails_for_a_slowdown_and_only_for_that() {
    let folder = Folder::new();
    folder.succeed("bench flow --agents 300 --seconds 1 --json b.json");
    let as_if = |factor: f64| {
        let mut record = folder.json("b.json");
        let times = &mut record["cases"][0]["tick_ms"];
        (times["median"], times["noise"]) = ((times["median"].as_f64().unwrap() * factor).into(), 0.0.into());
        folder.write("then.json", record.to_string());
    };
    as_if(1e-4);
    assert!(folder.exit_with(1, "bench --seconds 1 --compare then.json").0.contains("SLOWER"));
    as_if(1e4);
    folder.succeed("bench flow --seconds 1 --compare then.json --json then.json");
    folder.refuse("bench flow --agents 200 --seconds 1 --compare b.json", &["none of these cases"]);
    for (text, wanted) in
        [("{", "EOF"), ("{\"cases\": []}", "no cases"), ("{\"format\": 2}", "format 2"), ("{}", "cases")]
    {
        folder.write("bad.json", text);
        folder.refuse("bench flow --compare bad.json", &["bad.json", wanted]);
    }
}

#[test]
fn a_budget_finds_the_most_that_fit_or_says_that_none_do() {
    let folder = Folder::new();
    // Any time will do, so it is the floor that sets the limit.
    folder.write("s.toml", "format = 1\nseconds = 1\nworld.size = [30, 30]\ngroups.all.count = 10");
    folder.succeed("bench s.toml --budget-ms 100000 --json b.json");
    let most = folder.json("b.json")["cases"][0]["agents"].as_u64().unwrap();
    folder.succeed(&format!("check s.toml --agents {most}"));
    folder.refuse(&format!("check s.toml --agents {}", most * 11 / 10), &[]);
    assert!(folder.exit_with(1, "bench s.toml --budget-ms 0.001").0.contains("no agents"));
}

#[test]
fn a_run_that_has_emptied_fails_its_check_and_an_unknown_case_is_refused() {
    let folder = Folder::new();
    assert!(folder.exit_with(1, "bench hall --agents 50 --seconds 90 --json b.json").0.contains("FAILED"));
    assert_eq!(folder.json("b.json")["cases"][0]["check"]["present"], Value::from(0.0));
    folder.refuse("bench cirles", &["did you mean `circles`"]);
    folder.refuse("bench flow --agents 0", &["no agents"]);
}

/// The file was written by commit 5384460, before passes were renamed.
#[test]
fn every_pass_in_a_released_file_is_compared_with_todays() {
    let (folder, then) = (Folder::new(), include_str!("../benchmarks/1-town.json"));
    let mut slow: Value = serde_json::from_str(then).unwrap();
    slow["cases"][0]["tick_ms"]["median"] = 1e6.into();
    folder.write("then.json", slow.to_string());
    let printed = folder.succeed("bench town --seconds 1 --compare then.json --json now.json");
    let now = folder.json("now.json");
    // Other passes do the work of these three now.
    let is_gone = |pass: &&Value| ["clear_counts", "scan_sums", "vet_choices"].iter().any(|name| pass["name"] == *name);
    let passes = now["cases"][0]["passes"].as_array().unwrap();
    // The file is from lavapipe. A GPU answers so few neighbour queries with another kernel.
    let is_replaced =
        |pass: &&Value| pass["name"] == "survey" && passes.iter().any(|it| it["name"] == "survey_together");
    for then in slow["cases"][0]["passes"].as_array().unwrap().iter().filter(|it| !is_gone(it) && !is_replaced(it)) {
        let pass = passes.iter().find(|pass| pass["name"] == then["name"]).unwrap_or_else(|| panic!("{then}"));
        let row = printed.lines().find(|row| row.split_whitespace().next() == pass["kernel"].as_str()).unwrap();
        assert!(then["ms"].as_f64().is_none_or(|ms| row.contains(&format!(" {ms:.4}"))), "{then} in {row}");
    }
}
