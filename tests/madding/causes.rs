//! Why actions fail; and herds, endless waits and unheard signals, each planted and mended.

use madding::{Finding, Overrides, Simulation, Snapshot};
use serde_json::{Value, json};

use crate::support::*;

fn of_kind(simulation: &mut Simulation, kind: &str) -> Vec<Finding> {
    let mut all = simulation.summary().unwrap().findings;
    all.retain(|finding| finding.kind == kind);
    all
}

fn subjects(findings: &[Finding]) -> Vec<&str> {
    let mut all = Vec::from_iter(findings.iter().map(|finding| finding.subject.as_str()));
    all.sort_unstable();
    all
}

#[track_caller]
fn about<'a>(findings: &'a [Finding], subject: &str) -> &'a Finding {
    let finding = findings.iter().find(|it| it.subject == subject).unwrap_or_else(|| panic!("{findings:#?}"));
    assert!(!finding.hint.is_empty() && !finding.examples.is_empty(), "{finding:#?}");
    finding
}

/// Runs the flawed twin, in which the parameter `mended` is 0, or the mended one. They share their kernels.
fn twin(body: &str, is_mended: bool, seconds: u32) -> Simulation {
    run(&format!("parameters.mended = {}\n{body}", u32::from(is_mended)), 10 * seconds)
}

/// For each failure of an action: its reason, its clause and its count.
fn failures(simulation: &mut Simulation, action: &str) -> Value {
    let summary = json!(simulation.summary().unwrap());
    let own = Vec::from_iter(summary["failures"].as_array().unwrap().iter().filter(|it| it["action"] == action));
    assert_eq!(own.iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>(), summary["actions"][action]["failed"]);
    own.iter().map(|it| json!([it["reason"], it["clause"], it["count"]])).collect()
}

/// Twelve set out for a stall that has three apples, unless it is mended. Two of them lose their money on the way.
const STALL: &str = "world.size = [20, 8]
    places = { home.rect = [0, 0, 4, 8], stall = { spots = [[16, 4]], radius = 2, variables.stock = 3 } }
    groups.all = { count = 10, spawn = 'home', variables = { money = 1, fed = 0 } }
    groups.robbed = { like = 'all', count = 2 }
    events = [{ at = 2, groups = 'robbed', set.money = 'mended' }, { at = 0, on = 'spots', place = 'stall', add.spot.stock = '9 * mended' }]
    findings.action_failure.times = 5
    [actions.eat]
    go = 'stall'
    when = 'fed == 0'
    needs = '''money >= 1 and (fed < 5 or fed > 9) and
        spot.stock   >= 1'''
    score = 1
    set.fed = 1
    add.spot.stock = -1";

#[test]
fn failures_are_counted_by_the_clause_that_was_false_and_many_are_a_finding() {
    let mut flawed = twin(STALL, false, 30);
    let counts = json!([["needs", "spot.stock >= 1", 7], ["needs", "money >= 1", 2]]);
    assert_eq!(failures(&mut flawed, "eat"), counts);
    let findings = flawed.summary().unwrap().findings;
    let finding = about(&findings, "eat");
    assert!(findings.len() == 1 && finding.kind == "action_failure" && finding.count == 9, "{findings:#?}");
    assert!(finding.message.contains("(75%), 7 times because `spot.stock >= 1`"), "{finding:#?}");
    assert!(finding.examples.iter().all(|example| example.agent < 10));
    assert!(twin(STALL, true, 30).summary().unwrap().findings.is_empty());

    // A fork keeps the count of a clause that it keeps, wherever that now stands.
    let fork = Overrides::new().set("actions.eat.needs", "'spot.stock >= 1 and money > 0'");
    let mut forked = Simulation::resume_on(&device(), &flawed.snapshot().unwrap(), &fork).unwrap();
    assert_eq!(failures(&mut forked, "eat"), json!([["needs", "spot.stock >= 1", 7], ["unknown", null, 2]]));
}

#[test]
fn every_way_to_fail_has_its_own_reason() {
    let loners = [
        ("sitter", [2.0, 2.0], ""),
        ("latecomer", [9.0, 2.0], ""),
        ("suitor", [2.0, 14.0], ""),
        ("prude", [3.0, 14.0], ""),
        ("pest", [2.0, 26.0], ""),
        ("hermit", [3.0, 26.0], ""),
        ("greeter", [20.0, 14.0], ""),
        ("statue", [21.0, 14.0], ""),
        ("gambler", [20.0, 26.0], ""),
        ("convert", [20.0, 2.0], ""),
        ("fan", [32.0, 14.0], "speed = 0.5"),
        ("star", [35.0, 14.0], ""),
        ("chaser", [48.0, 26.0], "speed = 0.5"),
        ("runner", [52.0, 26.0], "speed = 2"),
    ];
    let once = "when = 'time < 0.6', score = 1";
    let body = format!(
        "world.size = [80, 30]
        places.bench = {{ spots = [[3, 2]], capacity = 1 }}
        places.door = {{ rect = [35.5, 13, 37, 15], exit = true }}
        places.away.rect = [78, 25, 80, 27]
        events = [{{ at = 2, groups = 'convert', set.group = 'statue' }}]
        [actions]
        sit = {{ groups = ['sitter', 'latecomer'], go = 'bench', seconds = 99, {once} }}
        woo = {{ groups = 'suitor', with = 'neighbour', consent = false, {once} }}
        nag = {{ groups = 'pest', with = 'neighbour', consent = true, {once} }}
        pray = {{ groups = ['hermit', 'convert'], seconds = 99, interruptible = false, {once} }}
        greet = {{ groups = 'greeter', with = 'neighbour', sync = 2, {once} }}
        bet = {{ groups = 'gambler', chance = 0, {once} }}
        adore = {{ groups = 'fan', with = 'neighbour', {once} }}
        leave = {{ groups = 'star', go = 'door', {once} }}
        chase = {{ groups = 'chaser', with = 'neighbour', {once} }}
        run = {{ groups = 'runner', go = 'away', {once} }}
        {}",
        loners.map(|(name, at, keys)| loner(name, at, keys)).concat()
    );
    let mut simulation = run(&body, 150);
    let reasons = [
        ("sit", "full"),
        ("woo", "refused"),
        ("nag", "busy"),
        ("pray", "group"),
        ("greet", "partner_late"),
        ("bet", "chance"),
        ("adore", "partner_left"),
        ("chase", "partner_lost"),
    ];
    for (action, reason) in reasons {
        assert_eq!(failures(&mut simulation, action), json!([[reason, null, 1]]), "{action}");
    }
}

#[test]
#[ignore = "slow"]
fn slow_a_door_that_shuts_is_a_reason_and_the_console_and_the_report_give_it() {
    let folder = Folder::new();
    let body = "format = 1
        world.text = \"....#...\\n........\\n....#...\"
        places = { hall.rect = [0, 0, 1, 3], gate = { rect = [4, 1, 5, 2], door = 'open' }, vault.rect = [7, 0, 8, 3] }
        groups.all = { count = 2, spawn = 'hall', speed = 0.5 }
        actions.rob = { go = 'vault', score = 1 }
        events = [{ at = 1, shut = 'gate' }]";
    folder.write("s.toml", body);
    let (printed, words) = (folder.succeed("run s.toml --seconds 9 --out out"), "the way to its target was cut off");
    let failure = json!({ "action": "rob", "reason": "cut_off", "clause": null, "count": 2, "text": words });
    assert_eq!(folder.json("out/summary.json")["failures"], json!([failure]));
    assert!(printed.contains(words) && folder.read("out/report.html").contains(words), "{printed}");
}

/// At second 20 the strollers all turn to `leave`, and the `needs` of the diners fails. Mended, each has its own moment.
const CLOSING: &str = "world.size = [30, 30]
    groups = { strollers.count = 40, diners.count = 30, guards.count = 30, fidgets.count = 30 }
    signals.alarm.groups = 'guards'
    events = [{ at = 30, groups = 'guards', emit = 'alarm' }]
    [actions]
    stroll = { groups = ['strollers', 'guards'], score = 1, until = false }
    leave = { groups = 'strollers', when = 'time > 20 + 20 * mended * openness', score = 2, until = false }
    dine = { groups = 'diners', needs = 'time < 20 + 20 * mended * openness', score = 1, seconds = 6 }
    muster = { groups = 'guards', when = 'alarm.known', score = 2, until = false }
    tick = { groups = 'fidgets', score = 'mod(time + 9 * openness, 2) < 1', until = false }
    tock = { groups = 'fidgets', score = 0.5, until = false }";

#[test]
fn a_crowd_that_turns_all_at_once_is_a_herd_unless_it_answers_an_alarm_or_never_settles() {
    let mut flawed = twin(CLOSING, false, 45);
    let herds = of_kind(&mut flawed, "herd");
    assert_eq!(subjects(&herds), ["dine", "leave"]);
    let herd = about(&herds, "leave");
    assert!(herd.count == 40 && (20.0..=21.0).contains(&herd.time) && herd.message.contains("100%"), "{herd:#?}");
    assert!(herd.examples.iter().all(|example| example.agent < 40) && about(&herds, "dine").count == 30);
    assert!(of_kind(&mut twin(CLOSING, true, 45), "herd").is_empty());

    // A snapshot in the middle of the turn loses none of it.
    let mut halfway = twin(CLOSING, false, 20);
    halfway.step(2).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &halfway.snapshot().unwrap(), &Overrides::new()).unwrap();
    resumed.step(248).unwrap();
    assert_eq!(json!(of_kind(&mut resumed, "herd")), json!(herds));
}

#[test]
#[ignore = "slow"]
fn slow_a_reaction_a_door_that_opens_and_an_ordinary_queue_are_no_herd_and_no_endless_wait() {
    let alarm = "world.size = [20, 20]\nemotions = {}\nsignals.alarm = {}\ngroups.all.count = 50
        actions = { rest = { score = 1, until = false }, duck.seconds = 99 }
        reactions = [{ to = 'alarm', do = 'duck' }]\nevents = [{ at = 10, emit = 'alarm' }]";
    let mut alarmed = run(alarm, 300);
    assert!(counts(&mut alarmed, "duck")[0] == 50 && alarmed.summary().unwrap().findings.is_empty());
    let idling = Overrides::new().set("actions.idle", "{ score = 0.1, until = false }");
    let cases = [
        ("wait-for-door", idling, 120),
        ("ordinary-door-queue", Overrides::new(), 200),
        ("switchback", Overrides::new(), 240),
    ];
    for (name, overrides, seconds) in cases {
        let mut simulation = simulate(&case(&format!("venue/{name}"), &overrides));
        simulation.step(10 * seconds).unwrap();
        for kind in ["herd", "endless_wait", "action_failure"] {
            assert_eq!(json!(of_kind(&mut simulation, kind)), json!([]), "{name}");
        }
    }
}

#[test]
fn a_wait_with_no_end_is_reported_and_a_long_one_is_not() {
    let body = format!(
        "world = {{ size = [40, 30], variables.bell = 0 }}
        findings.endless_wait.seconds = 20
        places.desk = {{ spots = [[5, 5]], servers = 1 }}
        places.office.rect = [6, 2, 12, 8]
        places.park.rect = [38, 24, 40, 30]
        places.porch.rect = [8, 26, 10, 28]
        places.yard.rect = [20, 2, 30, 8]
        ties.pair = {{ size = 2, groups = ['guide', 'sleeper'] }}
        events = [{{ at = 10, on = 'world', set.world.bell = 'mended' }}]
        [groups]
        clients = {{ count = 5, spawn = 'office' }}
        guide = {{ count = 1, spawn = 'porch' }}
        sleeper = {{ count = 1, spawn = 'bog', speed = 0.1 }}
        dreamers = {{ count = 2, spawn = 'yard' }}
        owls = {{ count = 2, spawn = 'yard' }}
        idlers = {{ count = 2, spawn = 'yard' }}
        [actions]
        apply = {{ groups = 'clients', go = 'desk', score = 1, seconds = '1000 * mended', until = 'world.bell == 1' }}
        greet = {{ groups = 'greeter', with = 'neighbour', score = 1, sync = 999 }}
        nod = {{ groups = 'statue', with = 'neighbour', when = 'mended == 1', score = 1, sync = 999 }}
        hike = {{ groups = ['guide', 'sleeper'], go = 'park', together = 'pair', when = 'mended == 0', score = 1 }}
        dream = {{ groups = 'dreamers', when = 'time < 1', score = 1, until = 'world.bell == 1' }}
        wake = {{ groups = 'dreamers', when = 'time > 30', score = 2, seconds = 99 }}
        roost = {{ groups = 'owls', score = 1, until = 'mod(time, 80) < 1 and time > 5' }}
        idle = {{ groups = 'idlers', score = 1, until = false }}
        [places.bog]
        rect = [0, 20, 4, 24]
        speed = 0.05
        {}",
        loner("greeter", [20.0, 15.0], "") + &loner("statue", [21.0, 15.0], "")
    );
    let waits = of_kind(&mut twin(&body, false, 60), "endless_wait");
    assert_eq!(subjects(&waits), ["apply", "dream", "greet", "hike"]);
    let at_desk = about(&waits, "apply");
    assert!(at_desk.count == 5 && at_desk.message.contains("`world.bell == 1`") && at_desk.message.contains("4 more"));
    assert!(distance(at_desk.position.unwrap(), [5.0, 5.0]) < 2.0, "{at_desk:#?}");
    assert!(about(&waits, "dream").count == 2 && about(&waits, "greet").message.contains("partner"));
    assert_eq!(about(&waits, "hike").examples[0].agent, 5);
    assert_eq!(json!(of_kind(&mut twin(&body, true, 60), "endless_wait")), json!([]));
}

#[test]
fn check_finds_each_way_in_which_nobody_can_hear_a_signal() {
    let folder = Folder::new();
    let body = "format = 1
        world.size = [9, 9]
        groups = { band.count = 3, crowd.count = 9, chief.actor = true, ghosts.count = 0 }
        signals.tune.groups = 'crowd'
        actions.play = { groups = 'band', score = 1, emit = 'tune' }";
    folder.write("s.toml", body);
    let flaws = [
        ("", None),
        ("actions.play={score=1}", Some("nothing makes it")),
        ("signals.tune.groups='ghosts'", Some("never anyone")),
        ("signals.tune.groups='ghosts' --set events=[{at=1,groups='crowd',set.group='ghosts'}]", None),
        ("events=[{at=1,groups='band',emit='tune'}]", Some("gives it to `band`")),
        ("events=[{at=1,emit='tune'}]", None),
        ("events=[{at=1,groups='band',emit='tune',set.group='crowd'}]", None),
        ("actions.play.about='nobody'", Some("about `nobody`")),
        ("actions.play.with='chief' --set signals.tune.reach='partner'", Some("a partner from `chief`")),
        ("actions.play.with='chief'", None),
        ("actions.play.groups='chief' --set signals.tune.groups='chief'", Some("its one listener")),
        ("signals.tune.groups='band'", None),
        ("actions.hum={groups='band',score=1,tell='tune'}", Some("`hum` needs `band`")),
        ("actions.come={groups='chief',score=1,go='tune'}", Some("`come` needs `chief`")),
        ("emotions={} --set reactions=[{to='tune',groups='band',do='play'}]", Some("`reactions.0` needs `band`")),
        ("actions.play={score=1} --set findings.intended.unheard_signal.tune=later", None),
    ];
    for (setting, flaw) in flaws {
        let set = if setting.is_empty() { String::new() } else { format!("--set {setting}") };
        let found = &folder.check(&format!("s.toml {set}"))["findings"];
        let message = found[0]["message"].as_str();
        assert!(
            flaw.map_or(message.is_none(), |flaw| message.is_some_and(|it| it.contains(flaw))),
            "{setting}: {found}"
        );
    }
    let printed =
        folder.succeed(&format!("check {}/tests/cases/venue/unheard-signal.toml", env!("CARGO_MANIFEST_DIR")));
    assert!(
        printed.contains("unheard_signal: the signal `float`") && printed.contains("only for `crowd`"),
        "{printed}"
    );
}

#[test]
fn a_run_reports_the_signals_that_nobody_can_hear_or_did() {
    let body = |reach: u32, hears_bell: &str| {
        let people = loner("crier", [2.0, 2.0], "") + &loner("folk", [12.0, 2.0], "");
        format!(
            "world.size = [20, 4]
            signals = {{ news = {{ reach = {reach}, lasts = 0.5 }}, bell.groups = '{hears_bell}' }}
            events = [{{ at = 1, groups = 'crier', emit = 'bell' }}]
            actions.cry = {{ groups = 'crier', when = 'time < 12', score = 1, emit = 'news' }}\n{people}"
        )
    };
    let unheard = of_kind(&mut run(&body(3, "folk"), 150), "unheard_signal");
    assert!(about(&unheard, "news").message.contains("nobody heard") && about(&unheard, "news").count > 20);
    assert!(about(&unheard, "bell").message.contains("gives it to `crier`"));
    assert!(run(&body(15, "crier"), 150).summary().unwrap().findings.is_empty());
}

#[test]
#[ignore = "slow"]
fn slow_the_failures_in_an_older_snapshot_have_no_reason() {
    let snapshot = Snapshot::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/1-party/run.madding")).unwrap();
    let summary = json!(Simulation::resume_on(&device(), &snapshot, &Overrides::new()).unwrap().summary().unwrap());
    let failures = summary["failures"].as_array().unwrap();
    assert!(!failures.is_empty() && failures.iter().all(|failure| failure["reason"] == "unknown"), "{failures:?}");
}

#[test]
fn the_queue_of_a_ride_that_stays_shut_is_an_endless_wait_and_that_of_a_slow_one_is_not() {
    let body = "world.size = [30, 20]
        findings.endless_wait.seconds = 20
        places.wheel = { spots = [[15, 10]], ride = { batch = 2, cycle = 40, trip = 5 } }
        groups.all.count = 8
        actions.ride = { go = 'wheel', score = 1 }
        events = [{ at = 15, when = 'mended == 0', shut = 'wheel' }]";
    let waits = of_kind(&mut twin(body, false, 70), "endless_wait");
    assert!(about(&waits, "ride").count == 8 && waits[0].message.contains("shut"), "{waits:#?}");
    assert!(of_kind(&mut twin(body, true, 70), "endless_wait").is_empty());
}

#[test]
#[ignore = "slow"]
fn slow_a_ride_that_will_open_again_is_no_endless_wait_and_one_that_cannot_let_off_is() {
    let body = "seconds = 200
        world.wkt = 'MULTIPOLYGON (((0 0, 20 0, 20 20, 0 20, 0 0)), ((22 0, 23 0, 23 1, 22 1, 22 0)))'
        findings.endless_wait.seconds = 20
        places.dock.rect = [22, 0, 23, 1]
        places.ferry = { spots = [[10, 10]], ride = { batch = 2, cycle = 5, trip = 5, lets_off_at = 'dock' } }
        places.gate.rect = [0, 0, 4, 20]
        groups.all = { count = 12, spawn = 'gate', arrivals.rate = 4 }
        actions.cross = { go = 'ferry', when = 'x < 21', score = 1 }
        events = [{ at = 4, shut = 'ferry' }, { at = 60, open = 'ferry' }]";
    let mut simulation = run(body, 550);
    assert!(of_kind(&mut simulation, "endless_wait").is_empty());
    let failures = serde_json::json!(simulation.summary().unwrap())["failures"].take();
    assert!(failures[0]["reason"] == "shut" && failures[1].is_null(), "{failures}");
    simulation.step(450).unwrap();
    let waits = of_kind(&mut simulation, "endless_wait");
    assert!(about(&waits, "cross").message.contains("room to get off"), "{waits:#?}");
    // Nobody inside is a kilometre from the nearest agent.
    assert!(values(&simulation, "distance.nearest").iter().all(|&distance| distance < 40.0));
}
