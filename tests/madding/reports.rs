//! Expectations, JUnit, the page, and what is left when the GPU fails.

use quick_xml::events::Event;

use crate::support::*;

const HALL: &str = "format = 1
    seconds = 30
    world.size = [25, 10]
    places = { hall.rect = [0, 0, 10, 10], door = { rect = [24, 0, 25, 10], exit = true } }
    groups.visitors = { count = 100, spawn = 'hall', speed = 1.3 }
    actions.leave = { go = 'door', score = 1 }
    measures = { inside.count = true, cheer.mean = 'energy' }\n";

/// Each element's name, with its attribute `name` or `message`. It must be well formed.
fn elements(xml: &str) -> Vec<(String, String)> {
    let (mut reader, mut all) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let said = ["name", "message"].into_iter().find_map(|key| tag.try_get_attribute(key).unwrap());
                let said = said.map(|said| {
                    quick_xml::escape::unescape(str::from_utf8(&said.value).unwrap()).unwrap().into_owned()
                });
                all.push((String::from_utf8(tag.name().0.to_vec()).unwrap(), said.unwrap_or_default()));
            }
            Event::Eof => return all,
            _ => {}
        }
    }
}

#[test]
fn a_failed_expectation_is_exit_code_1_and_shows_its_values() {
    let folder = Folder::new();
    let expectations = "expect = [
        { that = 'left == agents and inside == 0 and findings == 0', name = 'All <get> out' },
        { that = 'actions.leave.completed + 0.01 * agents == 101' },
    ]";
    folder.write("s.toml", format!("{HALL}{expectations}"));
    assert!(folder.succeed("run s.toml --junit ci/good.xml").contains("2 of 2 met"));
    assert!(elements(&folder.read("ci/good.xml")).iter().all(|element| element.0 != "failure"));

    let printed = folder.exit_with(1, "run s.toml --seconds 5 --out out --junit bad.xml").0;
    assert!(printed.contains("agents = 100, findings = 0, left = 0, measures.inside = 100 (s.toml:9)"), "{printed}");
    let verdict = &folder.json("out/summary.json")["expectations"][0];
    assert_eq!((verdict["holds"].as_bool(), verdict["values"]["left"].as_f64()), (Some(false), Some(0.0)));
    let elements = elements(&folder.read("bad.xml"));
    let case = elements.iter().position(|element| element.1 == "All <get> out").unwrap();
    assert!(elements[case + 1].0 == "failure" && elements[case + 1].1.contains("left = 0"));
}

#[test]
fn an_expectation_with_no_value_fails_unless_it_is_guarded() {
    let holds = |that: &str| {
        let body = format!("{}[[expect]]\nthat = '{that}'", HALL.trim_start_matches("format = 1"));
        run(&body, 300).summary().unwrap().expectations[0].holds
    };
    assert!(!holds("cheer < 1") && !holds("not (cheer < 1)") && !holds("left / inside > 0"));
    assert!(holds("inside == 0 or cheer < 1") && holds("if(inside > 0, left / inside, 7) == max(2, clamp(9, 0, 7))"));
}

#[test]
fn every_figure_that_an_expectation_may_name_is_in_the_summary() {
    let mut simulation = simulate(&madding::Scenario::load("academy", &madding::Overrides::new()).unwrap());
    let [named, found] = madding::unstable::testing::figure_names(&mut simulation).unwrap();
    assert_eq!(named, found);
    assert!(
        named.contains(&"goals.pass.reached".to_owned())
            && named.contains(&"correlations.openness.share.dig".to_owned())
    );
}

#[test]
fn a_bad_expectation_is_refused_before_the_run() {
    let folder = Folder::new();
    for (that, wanted) in
        [("health.stuk == 0", "did you mean `health.stuck`"), ("left", "condition"), ("random() < 1", "random")]
    {
        folder.write("s.toml", format!("{HALL}[[expect]]\nthat = '{that}'"));
        folder.refuse("check s.toml", &[wanted, "s.toml:9"]);
    }
}

#[test]
fn names_stay_text_in_the_page_and_in_the_tables() {
    let folder = Folder::new();
    let body = "format = 1
        description = '</p><script>alert(1)</script>'
        seconds = 3
        world.size = [9, 9]
        groups = { '=1+1'.count = 30, '<script>'.count = 2 }
        actions = { '@SUM(A1)' = { with = 'neighbour', score = 2 }, '\"><script>' = { score = 1, when = false } }
        measures.all = { count = true, by = 'group' }
        expect = [{ name = '<script>', that = 'left == 0' }]";
    folder.write("<script>.toml", body);
    folder.succeed("run <script>.toml --out out");
    folder.succeed("sweep <script>.toml --vary description==1+1,<script> --vary sight=2,3 --seeds 1 --out sweep");
    for page in ["out/report.html", "sweep/report.html"].map(|name| folder.read(name)) {
        assert!(!page.contains("<script") && page.contains("&lt;script&gt;"));
        // Nothing is fetched from anywhere.
        assert!(
            !page.contains("http:")
                && !page.contains("https:")
                && page.matches("src=").count() == page.matches("src=\"data:").count()
        );
    }
    assert_eq!(folder.csv("out/agents.csv")[0]["group"], "'=1+1");
    assert_eq!(folder.csv("sweep/runs.csv")[0]["description"], "'=1+1");
    for table in ["out/agents.csv", "out/timeline.csv", "sweep/runs.csv", "sweep/means.csv"] {
        let rows = folder.csv(table);
        let mut cells = rows.iter().flatten().flat_map(|(column, cell)| [column, cell]);
        assert!(cells.all(|cell| cell.parse::<f64>().is_ok() || !cell.starts_with(['=', '+', '-', '@'])), "{table}");
    }
}

#[test]
fn the_page_has_its_parts_in_order() {
    let folder = Folder::new();
    folder.succeed("run town --agents 300 --seconds 20 --set actions.eat.score=1/0 --out out");
    let page = folder.read("out/report.html");
    let at = ["findings", "maps", "timelines", "actions", "traits", "ties", "time"]
        .map(|part| page.find(&format!("<h2 id=\"{part}\">")).expect(part));
    assert!(at.is_sorted() && page.contains("madding explain town --agents 300") && !page.contains(",NaN"));
}

#[test]
fn a_device_lost_in_mid_run_is_exit_code_3_with_the_results_so_far() {
    let folder = Folder::new();
    folder.write("s.toml", HALL);
    folder.succeed("run s.toml --seconds 14 --out whole");
    let mut doomed =
        folder.command("run s.toml --out out --trajectory 1 --junit j.xml --save s.madding --checkpoint 4");
    let output = doomed.env("MADDING_LOSE_DEVICE_AT_TICK", "140").output().unwrap();
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(3), "{said}");
    assert!(
        said.contains("failed") && !said.contains("panicked") && printed.contains("results up to 14 s"),
        "{said}{printed}"
    );

    let (summary, whole) = (folder.json("out/summary.json"), folder.json("whole/summary.json"));
    assert!(summary["stopped"].is_string() && whole["stopped"].is_null() && whole["left"].as_u64() > Some(0));
    assert!(["ticks", "left", "actions", "measures"].iter().all(|&key| summary[key] == whole[key]));
    assert_eq!(folder.read("out/timeline.csv"), folder.read("whole/timeline.csv"));
    assert!(
        folder.read("out/trajectory.txt").contains(" 14 ") && folder.read("out/report.html").contains("stopped early")
    );
    assert!(elements(&folder.read("j.xml")).iter().any(|element| element.0 == "error"));
    // Its last checkpoint goes on to the same state.
    folder.succeed("run --resume s.madding --seconds 14 --out again");
    assert_eq!(folder.json("again/summary.json")["state_hash"], whole["state_hash"]);
}

#[test]
#[ignore = "slow"]
fn slow_the_walk_through_in_the_docs_does_what_it_says() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/stress-testing.md"));
    let (mut printed, mut commands) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        match kind.split_once(' ') {
            // A file, or more of one.
            Some((_, name)) => {
                drop(folder.write(name, std::fs::read_to_string(folder.path(name)).unwrap_or_default() + text))
            }
            None if kind == "sh" => {
                for line in text.lines() {
                    let (command, remark) = line.split_once(" # ").unwrap_or((line, ""));
                    let words = shlex::split(command).unwrap();
                    let output = folder.command("").args(&words[1..]).output().unwrap();
                    printed = String::from_utf8(output.stdout).unwrap();
                    assert_eq!(output.status.code(), Some(remark.contains("exit code 1").into()), "{line}\n{printed}");
                    commands += 1;
                }
            }
            None if kind == "diff" => {
                let [old, new] = ['-', '+'].map(|sign| text.lines().find_map(|line| line.strip_prefix(sign)).unwrap());
                assert!(folder.read("inn.toml").contains(old));
                folder.write("inn.toml", folder.read("inn.toml").replace(old, new));
            }
            // What it prints, but for the digits, which depend on the adapter.
            _ => {
                let bare = |text: &str| text.replace(|c: char| c.is_ascii_digit() || " .,".contains(c), "");
                text.lines()
                    .for_each(|line| assert!(bare(&printed).contains(&bare(line)), "no `{line}` in:\n{printed}"));
            }
        }
    }
    assert!(commands >= 5);
}
