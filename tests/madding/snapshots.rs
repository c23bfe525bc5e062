//! Saving, resuming and forking.

use madding::{Overrides, Scenario, Simulation, Snapshot};
use serde_json::{Value, json};

use crate::support::*;

/// All of it that does not depend on the clock on the wall.
fn summary_of(simulation: &mut Simulation) -> Value {
    let mut summary = json!(simulation.summary().unwrap());
    summary["tick_ms"].take();
    summary
}

pub fn assert_resumes(scenario: &Scenario, before: u32, after: u32) {
    let (folder, mut straight) = (Folder::new(), simulate(scenario));
    straight.step(before).unwrap();
    straight.snapshot().unwrap().save(folder.path("it")).unwrap();
    let mut resumed = Simulation::resume(&Snapshot::load(folder.path("it")).unwrap(), &Overrides::new()).unwrap();
    assert_eq!(summary_of(&mut resumed), summary_of(&mut straight));
    straight.step(after).unwrap();
    resumed.step(after).unwrap();
    assert_eq!(summary_of(&mut resumed), summary_of(&mut straight));
}

#[test]
#[ignore = "slow"]
fn slow_every_built_in_scenario_goes_on_from_a_snapshot_as_if_it_had_not_stopped() {
    let listed = Folder::new().succeed("list");
    let names = Vec::from_iter(listed.lines().skip(1).map_while(|line| line.split_whitespace().next()));
    assert!(names.len() >= 10);
    for name in names {
        let is_large = Scenario::load(name, &Overrides::new()).unwrap().agents() > 5000;
        let overrides = if is_large { Overrides::new().agents(1500) } else { Overrides::new() };
        assert_resumes(&Scenario::load(name, &overrides).unwrap(), 500, 500);
    }
}

const STATION: &str = "format = 1
    seconds = 20
    copies = 2
    world = { map = 'maps/level.txt', variables.sold = 0 }
    parameters.keenness = [1, 0.4]
    places.way_in.rect = [0, 0, 2, 5]
    places.way_out = { rect = [14, 0, 16, 5], exit = true }
    places.desk = { spots = [[5, 1.5]], servers = 1, queue = 6, variables.tickets = 50 }
    groups.riders = { count = 40, spawn = 'way_in', arrivals.rate = 2, variables.ticket = 0, traits = { file = 'people.csv' } }
    actions.buy = { go = 'desk', when = 'ticket == 0', score = 'keenness * (0.5 + openness)', seconds = 1, add = { ticket = 1, spot.tickets = -1, world.sold = 1 } }
    actions.leave = { go = 'way_out', score = 0.5 }
    measures.sold = { on = 'world', sum = 'world.sold' }";

fn station() -> Folder {
    let folder = Folder::new();
    folder.write("site/s.toml", STATION);
    folder.write("site/maps/level.txt", rows(16, 5, |x, y| x == 9 && y != 2).join("\n"));
    folder.write("site/people.csv", format!("{}\n0.1,0.2,0.3,0.4,0.5\n0.9,0.8,0.7,0.6,0.5\n", TRAITS.join(",")));
    folder
}

#[test]
fn a_snapshot_holds_its_files_and_everything_that_a_run_writes_goes_on() {
    let folder = station();
    folder.succeed("run site/s.toml --seed 5 --out whole --trajectory 2");
    folder.succeed("run site/s.toml --seed 5 --seconds 7.3 --save half.madding");
    std::fs::remove_dir_all(folder.path("site")).unwrap();
    folder.succeed("run --resume half.madding --seconds 20 --out rest --trajectory 2");
    for file in ["agents.csv", "timeline.csv"] {
        assert_eq!(folder.read(&format!("rest/{file}")), folder.read(&format!("whole/{file}")));
    }
    let rest = folder.read("rest/trajectory.txt");
    let frames = rest.split_once("z/m\n").unwrap().1;
    assert!(frames.split(' ').nth(1) == Some("15") && folder.read("whole/trajectory.txt").ends_with(frames));
    folder.refuse("run --resume half.madding --seconds 5", &["past 5 s", "from the start"]);
    folder.refuse("run half.madding", &["--resume half.madding"]);
}

#[test]
fn a_fork_shares_its_past_and_has_a_future_of_its_own() {
    let folder = station();
    folder.succeed("run site/s.toml --out plain --save half.madding --checkpoint 100");
    folder.succeed("run site/s.toml --seconds 8 --save half.madding");
    let sold =
        |out: &str| Vec::from_iter(folder.csv(&format!("{out}/timeline.csv")).iter().map(|row| number(row, "sold")));
    let fork = |out: &str, changes: &str| {
        folder.succeed(&format!("run --resume half.madding --seconds 20 --out {out} {changes}"));
        assert_eq!(sold(out)[..9], sold("plain")[..9]);
        folder.json(&format!("{out}/summary.json"))
    };
    let plain = folder.json("plain/summary.json");
    fork("dull", "--set parameters.keenness=0");
    assert!(sold("dull")[20] < sold("plain")[20]);
    let lucky = fork("lucky", "--seed 2");
    assert!(lucky["seed"] == 2 && lucky["state_hash"] != plain["state_hash"]);

    // A new variable, action and measure move the columns and the counters, and nothing that was there is lost.
    let additions =
        "--set groups.riders.variables.extra=3 --set actions.nap={score=-1} --set measures.extra.mean=extra";
    let grown = fork("grown", additions);
    assert!(grown["actions"]["buy"] == plain["actions"]["buy"] && grown["measures"]["extra"] == 3.0);
    for (grown, plain) in folder.csv("grown/agents.csv").iter().zip(folder.csv("plain/agents.csv")) {
        assert!(plain.iter().all(|(column, value)| grown[column] == *value));
    }
    // What only the fork has is shown by way of the snapshot.
    let nap = grown["findings"].as_array().unwrap().iter().find(|finding| finding["subject"] == "nap").unwrap();
    let words = shlex::split(nap["examples"][0]["explain"].as_str().unwrap()).unwrap();
    assert!(String::from_utf8(folder.command("").args(&words[1..]).output().unwrap().stdout).unwrap().contains("nap"));

    fork("faster", "--set groups.riders.variables.ticket={start=0,rate=1}");
    folder.write("site/s.toml", STATION.replace("[1, 0.4]", "0"));
    assert_eq!(fork("edited", "site/s.toml")["state_hash"], folder.json("dull/summary.json")["state_hash"]);
}

#[test]
fn a_fork_that_would_make_nonsense_of_the_state_is_refused() {
    let folder = station();
    folder.succeed("run site/s.toml --seconds 8 --save half.madding");
    folder.write("other.txt", rows(16, 5, |x, y| x == 9 && y != 3).join("\n"));
    for (change, wanted) in [
        ("--agents 50", "number of agents"),
        ("--copies 3", "copies"),
        ("--map other.txt", "walls"),
        ("--set places.desk.spots=[[6,1.5]]", "spots"),
        ("--set places.desk.queue=2", "place `desk`"),
        ("--set actions.leave.go=way_in", "action `leave`"),
        ("--set tick=0.05", "`tick`"),
        ("--set groups.riders.speed=2", "how a run starts"),
        ("--set groups.riders.variables.ticket=1", "how a run starts"),
        ("--set places.desk.variables.tickets=9", "how a run starts"),
    ] {
        folder.refuse(&format!("run --resume half.madding --seconds 20 {change}"), &[wanted]);
    }
}

#[test]
fn a_cut_off_altered_or_newer_snapshot_is_refused() {
    let folder = Folder::new();
    folder.succeed("run hall --seconds 2 --save good");
    let good = std::fs::read(folder.path("good")).unwrap();
    let refusal = |bytes: &[u8]| Snapshot::load(folder.write("bad", bytes)).unwrap_err().to_string();
    for at in (16..good.len()).step_by(37).chain([good.len() - 1]) {
        let mut altered = good.clone();
        altered[at] ^= 1;
        assert!(refusal(&altered).contains("altered") && refusal(&good[..at]).contains("cut off"), "{at}");
    }
    assert!((1..16).all(|at| refusal(&good[..at]).contains("cut off")));
    assert!(refusal(&[&good[..], b"\n"].concat()).contains("altered") && refusal(b"").contains("not a snapshot"));
    folder.write("newer", [&good[..12], &[2], &good[13..]].concat());
    folder.refuse("run --resume newer", &["format 2", "newer madding"]);
    folder.refuse("run --resume missing", &["`missing`"]);
    folder.write("mine.toml", "precious");
    folder.refuse("run --resume mine.toml", &["not a snapshot"]);
    folder.refuse("run hall --save a --junit a", &["overwrite"]);
    folder.refuse("run hall --save mine.toml", &["overwrite"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_previous_snapshot_whole() {
    // A limit on the size of files fails a write part of the way through, as a full disk does. A software adapter
    // cannot work under it, so this test runs itself again there, only to save.
    if std::env::var_os("DISK_IS_FULL").is_some() {
        return println!("{}", Snapshot::load("later").unwrap().save("it").unwrap_err());
    }
    let folder = Folder::new();
    folder.succeed("run hall --seconds 2 --save it");
    folder.succeed("run hall --seconds 3 --save later");
    let before = std::fs::read(folder.path("it")).unwrap();
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" a_full_disk --nocapture"])
        .arg(std::env::current_exe().unwrap());
    let said = String::from_utf8(limited.current_dir(folder.path("")).env("DISK_IS_FULL", "").output().unwrap().stdout)
        .unwrap();
    assert!(said.contains("cannot write to `it`") && said.contains("1 passed"), "{said}");
    assert!(
        std::fs::read(folder.path("it")).unwrap() == before && std::fs::read_dir(folder.path("")).unwrap().count() == 2
    );
}

#[test]
fn a_kill_during_a_save_leaves_the_previous_snapshot_whole() {
    let folder = Folder::new();
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    // The draft of a save is a second file, which only a kill in the middle of one leaves behind.
    while files() < 2 {
        let mut child =
            folder.command("run flow --agents 20000 --seconds 9999 --save it --checkpoint 0.1").spawn().unwrap();
        wait_until(|| folder.path("it").exists() && (0..200).any(|_| files() > 1));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(Snapshot::load(folder.path("it")).unwrap().ticks() > 0);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_run_and_writes_the_results_so_far() {
    let folder = Folder::new();
    let mut command = folder.command("run flow --agents 300 --seconds 1000000 --out out --trajectory 10");
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let is_written = |file: std::io::Result<std::fs::DirEntry>| file.unwrap().metadata().unwrap().len() > 100_000;
    wait_until(|| std::fs::read_dir(folder.path("out")).is_ok_and(|mut files| files.any(is_written)));
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(130)
            && String::from_utf8(output.stdout).unwrap().contains("--resume out/flow-1.madding")
    );
    let summary = folder.json("out/summary.json");
    assert!(summary["stopped"].is_string());
    let end = summary["seconds"].as_f64().unwrap() + 3.0;
    folder.succeed(&format!("run --resume out/flow-1.madding --seconds {end} --out rest"));
    folder.succeed(&format!("run flow --agents 300 --seconds {end} --out whole"));
    assert_eq!(folder.json("rest/summary.json")["state_hash"], folder.json("whole/summary.json")["state_hash"]);
}
