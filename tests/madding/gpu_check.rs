//! `scripts/gpu-check` reports what a stand-in for madding does: its hangs, crashes and wrong answers too.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use crate::support::*;

/// Each test's own cases go where FAULTS is, and so come before the usual answers.
const STAND_IN: &str = r#"#!/bin/sh
ran() { printf '  health   3 stuck, 0 unreachable, %s in walls, 0 non-finite\n  hash     %s\n' "${2:-0}" "$1"; }
case "$*" in
    FAULTS
    --version) echo 'madding 0.0.0' ;;
    list) printf '%s\n' Scenarios '  hall   150 agents  a' '  town   50,000 agents  b' '' Studies '  maze  c' \
        '  election  d' '' 'Adapters, best first' '  Big GPU (vulkan, 1)' '  llvmpipe (vulkan; software, on the CPU)' ;;
    run*) ran abc ;;
    *--tune*) mkdir -p "$MADDING_CACHE_DIR" && echo tuned > "$MADDING_CACHE_DIR/winner" ;;
    *) [ ! -e "$MADDING_CACHE_DIR/winner" ] && echo 'a table' ;;
esac
"#;

struct Check(Folder);

impl Check {
    fn with_faults(faults: &str) -> Self {
        let folder = Folder::new();
        folder.write("stand-in", STAND_IN.replace("FAULTS", faults));
        // Another test's child could hold a file open that this process wrote, and then it could not be run.
        assert!(Command::new("cp").args([folder.path("stand-in"), folder.path("madding")]).status().unwrap().success());
        fs::set_permissions(folder.path("madding"), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(folder.path("temporary")).unwrap();
        Self(folder)
    }

    fn command(&self, options: &str) -> Command {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/gpu-check"));
        command.args(["--madding", "madding", "--out", "report.txt"]).args(options.split_whitespace());
        command.current_dir(self.0.path("")).env("TMPDIR", self.0.path("temporary")).stdout(Stdio::null());
        command
    }

    #[track_caller]
    fn exit_with(self, code: i32, options: &str) -> Self {
        assert_eq!(self.command(options).status().unwrap().code(), Some(code), "{}", self.report());
        self
    }

    fn report(&self) -> String {
        fs::read_to_string(self.0.path("report.txt")).unwrap_or_default()
    }

    /// The steps to which the summary gives this verdict.
    fn steps(&self, verdict: &str) -> Vec<String> {
        let report = self.report();
        let rows = report.split_once("== Summary").expect("a summary").1.lines();
        let name = |row: &str| Some(row.strip_prefix(verdict)?.trim_start().split("  ").next()?.to_owned());
        rows.filter_map(name).collect()
    }
}

#[test]
fn a_sound_gpu_passes_every_step_and_only_the_report_is_left() {
    let check = Check::with_faults("").exit_with(0, "");
    assert!(check.report().contains("13 passed, 0 failed, 0 not run, 0 too large, 0 skipped"), "{}", check.report());
    assert!(check.report().contains("madding 0.0.0") && check.report().contains("a table"));
    assert_eq!(fs::read_dir(check.0.path("temporary")).unwrap().count(), 0);
}

#[test]
fn a_hang_or_a_crash_loses_no_other_step() {
    let faults = "'bench town --agents 50000') echo half a table; exec sleep 600 ;;
        'bench circles'*) kill -KILL $$ ;;
        'validate maze') exit 1 ;;";
    let check = Check::with_faults(faults).exit_with(1, "--step-limit 5");
    assert_eq!(check.steps("FAILED"), ["bench town 50000", "bench circles 1000000", "validate maze"]);
    assert_eq!(check.steps("passed").len(), 10);
    assert!(check.report().contains("half a table"));
}

#[test]
fn a_hash_that_differs_or_is_missing_fails() {
    let check = Check::with_faults("'run --resume'*) ran def ;; 'run hall'*) ran $$ ;;").exit_with(1, "");
    assert_eq!(check.steps("FAILED"), ["resume town", "replay hall", "resume hall"]);

    let check = Check::with_faults("'run town'*) ran '' ;; 'run hall'*) ran abc 10 ;;").exit_with(1, "");
    assert_eq!(check.steps("FAILED"), ["replay town", "replay hall"]);
    assert_eq!(check.steps("NOT RUN"), ["resume town", "resume hall"]);
}

#[test]
fn a_size_that_does_not_fit_is_no_failure_but_other_bad_input_is() {
    let faults = "*10000000) echo '10000000 agents do not fit on Big GPU'; exit 2 ;;
        'bench render'*) echo 'Big GPU failed: Out of Memory'; exit 3 ;;";
    let check = Check::with_faults(faults).exit_with(0, "");
    assert_eq!(check.steps("does not fit"), ["bench render 1000000", "bench town 10000000"]);

    let check = Check::with_faults("*--tune*) echo 'unexpected argument'; exit 2 ;;").exit_with(1, "");
    assert_eq!(check.steps("FAILED"), ["bench --tune"]);
}

#[test]
fn steps_past_the_budget_do_not_pass() {
    let check = Check::with_faults("run*) exec sleep 600 ;;").exit_with(1, "--budget 5");
    assert_eq!((check.steps("passed"), check.steps("NOT RUN").len()), (vec!["adapter".to_owned()], 12));
}

#[test]
fn an_interrupted_check_still_writes_its_summary() {
    let check = Check::with_faults("'validate maze') exec sleep 600 ;;");
    let mut script = check.command("").spawn().unwrap();
    wait_until(|| check.report().contains("$ madding validate maze"));
    assert!(Command::new("sh").args(["-c", &format!("kill {}", script.id())]).status().unwrap().success());
    assert_eq!(script.wait().unwrap().code(), Some(1));
    assert_eq!(check.steps("NOT RUN"), ["validate maze", "validate election"]);
}

#[test]
fn a_software_adapter_gets_the_small_size_and_the_rest_is_named_as_skipped() {
    let check = Check::with_faults("").exit_with(0, "--adapter lavapipe");
    assert!(check.report().contains("$ madding run town --agents 2000 --seconds 4 --adapter lavapipe"));
    assert_eq!(
        check.steps("skipped"),
        ["bench town 50000", "bench town 1000000", "bench town 10000000", "validate maze"]
    );
}

#[test]
fn a_missing_adapter_fails() {
    let check = Check::with_faults("").exit_with(1, "--adapter none");
    assert_eq!((check.steps("FAILED"), check.steps("passed").len()), (vec!["adapter".to_owned()], 0));
}
