//! The commands, and the files that they write.

use crate::support::*;

#[test]
fn run_writes_the_contracted_files() {
    let folder = Folder::new();
    let printed = folder.succeed("run hall --seconds 140.5 --copies 2 --seed 9 --out deep/out");
    let summary = folder.json("deep/out/summary.json");
    for pointer in "format scenario state_hash gpu_bytes adapter/backend adapter/driver tick_ms/median tick_ms/p99 health/non_finite \
        health/in_walls health/stuck health/unreachable overflow/ties actions/leave/chosen findings"
        .split_whitespace()
    {
        assert!(summary.pointer(&format!("/{pointer}")).is_some_and(|value| !value.is_null()), "{pointer}");
    }
    assert_eq!([&summary["seed"], &summary["agents"], &summary["ticks"], &summary["left"]], [9, 300, 1405, 300]);
    assert!(printed.contains(summary["adapter"]["name"].as_str().unwrap()));
    assert_eq!(printed.contains("software"), summary["adapter"]["software"]);

    let header = "id,copy,group,x,y,walked,left_at,action,openness,conscientiousness,extraversion,agreeableness,neuroticism,\
        pleasantness,energy,dominance,chosen_leave,happy,calm,sad,surprised,distance.mood,distance.nearest\n";
    assert!(folder.read("deep/out/agents.csv").starts_with(header));
    let agents = folder.csv("deep/out/agents.csv");
    assert_eq!(["id", "copy", "chosen_leave"].map(|column| number(&agents[150], column)), [0.0, 1.0, 1.0]);
    // More rows than wait on the GPU at once, each agreeing with when the agents left.
    let timeline = folder.csv("deep/out/timeline.csv");
    assert_eq!(
        timeline.iter().map(|row| number(row, "time")).collect::<Vec<_>>(),
        (0..=140).map(f64::from).chain([140.5]).collect::<Vec<_>>()
    );
    for row in &timeline {
        assert_eq!(
            number(row, "left"),
            agents.iter().filter(|agent| number(agent, "left_at") <= number(row, "time")).count() as f64
        );
    }
    assert_eq!(std::fs::read_dir(folder.path("deep/out")).unwrap().count(), 5, "no temporary file is left");
}

#[test]
fn an_action_added_in_the_file_alone_changes_the_results() {
    let folder = Folder::new();
    folder.succeed("new mine.toml");
    folder.succeed("run mine.toml --seconds 60 --out before");
    // The starter file has an action that is commented out.
    let text = folder.read("mine.toml");
    let action = text[text.find("# [actions.chat]").unwrap()..].split("\n\n").next().unwrap();
    folder.write("mine.toml", text.replace(action, &action.replace("# ", "")));
    folder.succeed("run mine.toml --seconds 60 --out after");
    assert!(folder.json("after/summary.json")["actions"]["chat"]["completed"].as_u64() > Some(20));
    let means = |run| {
        ["pleasantness", "left_at"]
            .map(|name| mean(&folder.csv(run).iter().flat_map(|row| row[name].parse()).collect::<Vec<_>>()))
    };
    let (before, after) = (means("before/agents.csv"), means("after/agents.csv"));
    assert!(after[0] > before[0] + 0.05 && after[1] > before[1] + 1.0, "{before:?} {after:?}");
}

#[test]
fn new_copies_a_scenario_and_never_overwrites() {
    let folder = Folder::new();
    folder.succeed("new mine.toml --from town");
    let town = include_str!("../../assets/scenarios/town.toml");
    assert_eq!(folder.read("mine.toml"), format!("#:schema ./madding.schema.json\n\n{town}"));
    folder.refuse("new mine.toml", &["already exists"]);
    assert!(folder.read("mine.toml").contains("lively"));
}

#[test]
fn list_names_the_scenarios_and_an_adapter() {
    let listed = Folder::new().succeed("list");
    let adapter = start("world.size = [5, 5]\ngroups.all.count = 1").summary().unwrap().adapter.name;
    assert!(
        ["town", "flow", "hall", "evacuation", "walking", &adapter].iter().all(|name| listed.contains(name)),
        "{listed}"
    );
}

#[test]
fn a_missing_adapter_is_exit_code_3_and_check_needs_none() {
    let folder = Folder::new();
    let without_gpu = |arguments| folder.command(arguments).env("WGPU_BACKEND", "gl").output().unwrap();
    let run = without_gpu("run hall");
    assert_eq!(run.status.code(), Some(3));
    assert!(String::from_utf8(run.stderr).unwrap().contains("no GPU adapter"));
    assert!(without_gpu("check hall").status.success());
    for command in ["run hall", "bench hall", "validate maze"] {
        folder.refuse(
            &format!("{command} --adapter no-such-card"),
            &["no adapter is called `no-such-card`", "give part of"],
        );
    }
}

#[test]
#[ignore = "slow"]
fn slow_the_scenarios_in_the_docs_run() {
    let folder = Folder::new();
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    // These build up a scenario in steps, or show a flawed one.
    let is_whole = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|it| it == "md")
            && ["first-scenario.md", "stress-testing.md", "extending.md"].iter().all(|name| !path.ends_with(name))
    };
    let mut ran = 0;
    for page in pages.filter(is_whole).chain([root.join("README.md")]) {
        let page = std::fs::read_to_string(page).unwrap();
        let blocks = page.split("```toml").skip(1).map(|block| block.split("```").next().unwrap());
        let whole: Vec<&str> = blocks.filter(|block| block.contains("format = 1")).collect();
        ran += whole.len();
        for block in whole {
            folder.write("s.toml", block);
            // These runs are too short to repay lavapipe's optimiser, which the other slow tests have on.
            let ran = folder.command("run s.toml --out out").env("GALLIVM_PERF", "nopt").output().unwrap();
            assert!(ran.status.success(), "{block}{}", String::from_utf8_lossy(&ran.stderr));
            let summary = folder.json("out/summary.json");
            assert!(
                summary["findings"].as_array().unwrap().iter().all(|finding| finding["kind"] != "bad_formula")
                    && summary["measures"].as_object().unwrap().values().all(|value| value.is_number()),
                "{summary}"
            );
            assert!(
                summary["actions"].as_object().unwrap().values().all(|counts| counts["completed"].as_u64() > Some(0)),
                "{summary}"
            );
        }
    }
    assert!(ran >= 20, "{ran}");
}
