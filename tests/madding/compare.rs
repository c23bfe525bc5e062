//! `madding compare`.

use serde_json::{Value, json};

use crate::support::*;

/// A summary with only what the first release wrote.
fn summary(seed: u64, measures: Value, findings: &[&str], holds: bool) -> String {
    let findings = Vec::from_iter(findings.iter().map(|subject| json!({ "kind": "stuck", "subject": subject })));
    json!({
        "format": 1, "scenario": "s.toml", "seed": seed, "agents": 100, "copies": 1, "ticks": 600, "seconds": 60.0,
        "stopped": null, "tick_ms": { "median": seed, "p99": null }, "measures": measures, "findings": findings,
        "expectations": [{ "name": "Calm", "that": "left > 0", "holds": holds }],
    })
    .to_string()
}

fn comparison(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.succeed(&format!("compare {arguments} --json"))).unwrap()
}

fn changed(setting: &Value) -> Vec<&str> {
    let all = ["figures", "findings", "expectations"].into_iter().flat_map(|list| setting[list].as_array().unwrap());
    all.filter(|it| it["changed"] == true).map(|it| it["name"].as_str().unwrap()).collect()
}

/// Thirty measures with a standard deviation of 1, the first of them shifted, and ten that are 0 or 1.
fn write_noise(folder: &Folder, side: &str, seeds: u64, shift: f64, rng: &mut fastrand::Rng) {
    for seed in 0..seeds {
        let measure = |n: usize| {
            let normal = (0..12).map(|_| rng.f64()).sum::<f64>() + if n == 0 { shift } else { 0.0 };
            (format!("m{n}"), if n < 30 { json!(normal) } else { json!(rng.u8(0..2)) })
        };
        let measures = Value::Object((0..40).map(measure).collect());
        let findings = &["door"][..rng.usize(0..2)];
        folder.write(&format!("{side}/{seed}/summary.json"), summary(seed, measures, findings, rng.bool()));
    }
}

#[test]
fn chance_seldom_passes_for_a_change_and_a_shift_of_three_deviations_shows() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut trial = |seeds, shift| {
        let folder = Folder::new();
        write_noise(&folder, "a", seeds, 0.0, &mut rng);
        write_noise(&folder, "b", seeds, shift, &mut rng);
        comparison(&folder, "a b")["settings"][0].take()
    };
    // At one in 20, more than 6 of 45 has a chance of under 1%. With no correction, it would be about 35.
    let alarms = (0..45).filter(|n| !changed(&trial([2, 3, 8][n % 3], 0.0)).is_empty()).count();
    assert!(alarms <= 6, "{alarms}");
    let found = (0..10).filter(|_| changed(&trial(10, 3.0)).contains(&"measures.m0")).count();
    assert!(found >= 9, "{found}");
}

#[test]
fn findings_that_come_and_go_are_named_and_one_seed_a_side_proves_nothing() {
    let folder = Folder::new();
    for seed in 0..6 {
        let wait = 10.0 + seed as f64 / 4.0;
        let before = summary(seed, json!({ "wait": wait, "old": 1 }), &["door"], true);
        folder.write(&format!("a/{seed}/summary.json"), before);
        let after = summary(seed + 100, json!({ "wait": wait + 5.0 }), &["<gate>"], false);
        folder.write(&format!("b/{seed}/summary.json"), after);
    }
    let setting = &comparison(&folder, "a b")["settings"][0];
    assert_eq!(changed(setting), ["measures.wait", "stuck <gate>", "stuck door", "Calm"]);
    // The difference is 5, the standard deviation 0.468, and so t is 18.5 with 10 degrees of freedom.
    assert_near(setting["figures"][0]["p"].as_f64().unwrap(), 4.56e-9, 1e-10);
    let text = folder.succeed("compare a b --out pages");
    let has_line = |parts: [&str; 2]| text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    for parts in [["<gate>", "new"], ["door", "gone"], ["Calm", "now fails"], ["wait", "+5 "], ["Only A", "old"]] {
        assert!(has_line(parts) && !text.contains("tick_ms"), "{parts:?} in {text}");
    }
    let page = folder.read("pages/compare.html");
    assert!(page.contains("4 things changed") && page.contains("&lt;gate&gt;") && !page.contains("NaN"));

    let text = folder.succeed("compare a/0 b/0");
    assert!(["chance cannot be told from change", "--seeds", "measures.wait"].iter().all(|it| text.contains(it)));
    assert_eq!(comparison(&folder, "a/0 b/0")["changes"], 0);
    assert_eq!(changed(&comparison(&folder, "a b/0/summary.json")["settings"][0]), ["measures.wait"]);
    // Copies of one run are not more seeds.
    for (side, copy) in ["a", "b"].into_iter().flat_map(|side| (0..5).map(move |copy| (side, copy))) {
        folder.write(&format!("{side}_again/{copy}/summary.json"), folder.read(&format!("{side}/0/summary.json")));
    }
    assert_eq!(comparison(&folder, "a_again b_again")["settings"][0]["runs"], json!([1, 1]));
}

#[test]
fn sweeps_are_matched_by_setting_and_only_the_one_that_was_changed_shows() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nseconds = 10\nworld.size = [20, 20]\nparameters = { wage = 1, tax = 0 }\n\
         groups.all = { count = 30, decider = 'weighted', variables.money = 0 }\n\
         actions.work = { score = 1, seconds = 1, add.money = 'wage - tax * (wage > 1)' }\n\
         actions.rest = { score = 1, seconds = 1 }\nmeasures.money.mean = 'money'",
    );
    folder.succeed("sweep s.toml --vary parameters.wage=1,2,3 --seeds 8 --out a");
    folder.succeed("sweep s.toml --vary parameters.wage=2.0,1 --seeds 8 --seed 50 --out same");
    folder.succeed("sweep s.toml --vary parameters.wage=2,1 --seeds 8 --seed 50 --set parameters.tax=1 --out b");
    let same = comparison(&folder, "a same");
    assert!(same["changes"] == 0 && same["notes"][0] == "Only `a` has parameters.wage=3.", "{same:#}");
    let taxed = comparison(&folder, "a b");
    let [low, high] = [0, 1].map(|n| &taxed["settings"][n]);
    assert!(low["name"] == "parameters.wage=1" && changed(low).is_empty(), "{low:#}");
    assert!(
        changed(high).contains(&"measures.money") && changed(high).iter().all(|it| it.contains("money")),
        "{high:#}"
    );

    // As a spreadsheet saves it, and with no journal.
    folder.write(
        "saved/runs.csv",
        format!("\u{feff}{}", folder.read("b/runs.csv").replace(',', ";").replace('\n', "\r\n")),
    );
    assert_eq!(comparison(&folder, "a saved")["settings"][1]["figures"], high["figures"]);
    folder.write("other/runs.csv", folder.read("b/runs.csv").replace("parameters.wage", "agents"));
    folder.refuse("compare a other", &["no setting in common", "--vary"]);
    folder.refuse("compare a b --out b/report.html", &["would overwrite"]);
}

#[test]
fn what_is_not_results_is_refused_with_the_reason() {
    let folder = Folder::new();
    let run = summary(1, json!({}), &[], true);
    folder.write("good/summary.json", &run);
    for (file, contents, wanted) in [
        ("empty/notes.txt", "", "holds no results"),
        ("cut/summary.json", &run[..40], "EOF"),
        ("foreign/summary.json", "{}", "not the summary of a run"),
        ("stopped/summary.json", &run.replace("\"stopped\":null", "\"stopped\":\"interrupted\""), "reached its end"),
        ("table/runs.csv", "a,b\n1,2", "no columns"),
        ("typo/runs.csv", "seed,status,message,left\n1,ok,,many", "`many`"),
        ("short/runs.csv", "seed,status,message,left\n1,ok", "has 2 cells"),
    ] {
        folder.write(file, contents);
        let said = folder.refuse(&format!("compare good {}", file.split_once('/').unwrap().0), &[]);
        assert!(said.split_whitespace().collect::<Vec<_>>().join(" ").contains(wanted), "{said}");
    }
    folder.refuse("compare missing good", &["missing"]);
    folder.refuse("compare good good --out page.txt", &[".html"]);
}
