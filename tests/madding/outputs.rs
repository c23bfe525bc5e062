//! Nothing that a command writes costs the user anything.

use std::process::{Child, Command, Stdio};

use madding::{Overrides, Scenario, Snapshot};

use crate::support::*;

const ROOM: &str = "format = 1\nseconds = 0.2\nworld.size = [9, 9]\ngroups.p.count = 2\n";
const ENDLESS: &str = "run s.toml --seconds 1000000 --agents 100 --out out --trajectory 100";

/// With `s.toml`, and these files of `tests/cases/files`.
fn with_files(names: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", ROOM);
    for name in names {
        folder.write(name, std::fs::read(format!("{}/tests/cases/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    folder
}

/// A run that is killed when the test ends, however it does.
struct Running(Child);

impl Running {
    /// Returns once the run is writing its trajectory.
    fn begin(command: &mut Command, folder: &Folder) -> Self {
        let run = Self(command.stdout(Stdio::null()).spawn().unwrap());
        let has_grown = |file: std::fs::DirEntry| file.metadata().is_ok_and(|file| file.len() > 50_000);
        wait_until(|| std::fs::read_dir(folder.path("out")).is_ok_and(|files| files.flatten().any(has_grown)));
        run
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failure_to_print_is_no_panic_and_costs_no_file() {
    let folder = with_files(&["survey.toml", "missing.csv"]);
    let full = || Stdio::from(std::fs::File::options().write(true).open("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let code = |arguments: &str, out: Stdio, error: Stdio| {
        folder.command(arguments).stdout(out).stderr(error).status().unwrap().code().unwrap()
    };
    let noted = "check survey.toml --set groups.p.traits.file=missing.csv";
    for arguments in [noted, "schema", "--help"] {
        assert_eq!(code(arguments, Stdio::null(), full()), 0, "{arguments}");
        assert_eq!(code(arguments, closed(), closed()), 0, "{arguments}");
        assert_eq!(code(arguments, full(), full()), 2, "{arguments}");
    }
    for mistake in ["check absent.toml", "chek"] {
        assert_eq!(code(mistake, full(), full()), 2, "{mistake}");
    }
    assert_eq!(code(&(noted.replace("check", "run") + " --save it --junit it.xml"), full(), full()), 2);
    assert!(Snapshot::load(folder.path("it")).is_ok() && folder.read("it.xml").contains("</testsuites>"));
}

#[test]
fn no_control_character_of_a_file_reaches_the_terminal_or_the_xml() {
    let folder = with_files(&["junit-fffe.toml"]);
    let is_clean =
        |text: &str| !text.contains(|c: char| (c.is_control() && c != '\n') || "\u{fffe}\u{202e}".contains(c));
    let (printed, _) = folder.exit_with(0, "run junit-fffe.toml --junit j.xml");
    assert!(is_clean(&printed) && printed.contains(r"a \ufffe \u001b[31m"), "{printed:?}");
    let xml = folder.read("j.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert!(is_clean(&xml) && xml.contains("[31m"), "{xml:?}");

    for (code, more) in [
        (0, r#"events = [{ name = "a\u009b\u202e", at = 1, set.energy = 0 }]"#),
        (2, r#"groups.p.traits.file = "\u001b[2J\r.csv""#),
        (2, "# \u{1b}[2J\u{202e}"),
    ] {
        folder.write("odd.toml", format!("{ROOM}{more}"));
        let (printed, said) = folder.exit_with(code, "check odd.toml");
        assert!(is_clean(&printed) && is_clean(&said), "{printed:?} {said:?}");
    }
    folder.write("odd.toml", format!("{ROOM}groups.\"a\\u202e\".count = 1"));
    assert_eq!(folder.check("odd.toml")["groups"]["a\u{202e}"]["count"], 1);
}

#[test]
fn no_output_may_overwrite_an_input_or_another_output() {
    let folder = with_files(&["lightgrey.png", "n-column.madding"]);
    let table = "O,C,E,A,N\n0,0,0,0,0\n";
    for name in ["t.csv", "in/agents.csv", "in/runs.csv", "other.toml"] {
        folder.write(name, table);
    }
    folder.write("old.json", r#"{ "cases": [{ "name": "jam", "agents": 9, "tick_ms": { "median": 1 } }] }"#);
    let mut refused = vec![
        "run s.toml --junit s.toml",
        "run s.toml --junit new/../s.toml",
        "run s.toml --junit other.toml",
        "run s.toml --map t.csv --set world.size=[9,9] --junit t.csv",
        "run s.toml --set groups.p.traits.file=t.csv --junit ./t.csv",
        "run s.toml --set groups.p.traits.file=in/agents.csv --out in",
        "run --resume n-column.madding --junit n-column.madding",
        "run s.toml --save a --junit ./a",
        "run s.toml --out o --save o/../o/summary.json",
        "check s.toml --map lightgrey.png --set world.cell=0.2 --out lightgrey.png",
        "render s.toml --map lightgrey.png --set world.cell=0.2 --out lightgrey.png",
        "sweep s.toml --vary groups.p.traits.file=t.csv,in/runs.csv --out in",
        "bench s.toml --set groups.p.traits.file=t.csv --html t.csv",
        "bench --compare old.json --html old.json",
        "bench flow --compare old.json --json old.json",
        "bench --json a --html a",
    ];
    #[cfg(unix)]
    {
        std::fs::hard_link(folder.path("s.toml"), folder.path("hard")).unwrap();
        for (target, link) in [("s.toml", "soft"), (".", "here"), ("later", "dangling")] {
            std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        }
        refused.extend(["run s.toml --junit hard", "run s.toml --junit soft", "run soft --junit hard"]);
        refused.extend(["run s.toml --save a --junit here/a", "run s.toml --out later --junit dangling/report.html"]);
    }
    for arguments in refused {
        folder.refuse(arguments, &["would overwrite"]);
    }
    folder.refuse("new made/../s.toml", &["already exists"]);
    assert!(folder.read("s.toml") == ROOM && folder.read("in/agents.csv") == table);
    folder.succeed("run --resume n-column.madding --seconds 4 --save ./n-column.madding");
    assert_eq!(Snapshot::load(folder.path("n-column.madding")).unwrap().ticks(), 40);
}

#[test]
fn a_folder_in_use_is_refused_until_its_run_ends() {
    let folder = with_files(&[]);
    let run = Running::begin(&mut folder.command(ENDLESS), &folder);
    for arguments in ["run s.toml --out out", "run s.toml --out ./out/", "sweep s.toml --out out"] {
        folder.refuse(arguments, &["is in use"]);
    }
    drop(run);
    // One file that cannot be written costs no other.
    folder.write("out/runs.csv/in-the-way", "");
    folder.refuse("sweep s.toml --seeds 1 --out out", &["cannot write to", "runs.csv"]);
    assert!(folder.path("out/means.csv").exists() && folder.path("out/report.html").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn no_room_under_out_costs_neither_the_snapshot_nor_the_files_that_fit() {
    let folder = with_files(&[]);
    folder.write("out/summary.json/in-the-way", "");
    // A limit on the size of files fails a write as a full disk does. A software adapter cannot start under one.
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("trap '' XFSZ; exec \"$0\" {ENDLESS} --save it 2>said"),
        env!("CARGO_BIN_EXE_madding"),
    ]);
    let mut run = Running::begin(command.current_dir(folder.path("")).env("MADDING_CACHE_DIR", "cache"), &folder);
    let shell = |line: String| assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    shell(format!("prlimit --pid {} --fsize=1000000:", run.0.id()));
    wait_until(|| folder.read("said").contains("goes on without trajectory.txt"));
    shell(format!("prlimit --pid {0} --fsize=unlimited: && kill -INT {0}", run.0.id()));
    assert_eq!(run.0.wait().unwrap().code(), Some(2));
    assert!(Snapshot::load(folder.path("it")).unwrap().ticks() > 0);
    let said = folder.read("said");
    assert!(["`out/trajectory.txt`", "`out/summary.json`"].iter().all(|name| said.contains(name)), "{said}");
    let mut left = Vec::from_iter(std::fs::read_dir(folder.path("out")).unwrap().map(|file| file.unwrap().file_name()));
    left.sort();
    assert_eq!(left, ["agents.csv", "crowd.png", "report.html", "summary.json", "timeline.csv"]);
}

#[cfg(unix)]
#[test]
fn printed_commands_are_quoted_for_the_shell() {
    let folder = with_files(&[]);
    let advice = |arguments: &[&str]| {
        let output = folder.command("").args(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let command = text.split_once("madding run ").unwrap().1.lines().next().unwrap();
        shlex::split(command.trim_end_matches('`')).unwrap()
    };
    let name = "Al's $HOME; (1)";
    assert_eq!(advice(&["run", "s.toml", "--save", name]), ["--resume", name]);
    assert_eq!(advice(&["check", name]), ["--resume", name]);
    assert_eq!(advice(&["new", "my hall.toml"]), ["my hall.toml", "--out", "out"]);
    assert_eq!(advice(&["new", "--", "-a.toml"])[0], "./-a.toml");
    assert_eq!(advice(&["new", "town"])[0], "./town");
}

#[test]
fn expectations_have_a_limit_and_know_their_lines() {
    let load = |count: usize, changes: Overrides| {
        Scenario::parse(&(ROOM.to_owned() + &"[[expect]]\nthat = 'agents > 0'\n".repeat(count)), &changes)
    };
    let scenario = load(20_000, Overrides::new().set("expect.1.that", "left == 0")).unwrap();
    let verdicts = simulate(&scenario).summary().unwrap().expectations;
    assert_eq!([0, 1, 19_999].map(|n| &verdicts[n].written_at), ["scenario:6", "option:1", "scenario:40004"]);
    assert!(load(100_001, Overrides::new()).unwrap_err().to_string().contains("at most 100,000 expectations"));
}
