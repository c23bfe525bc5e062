//! Each kind of finding: a scenario with that flaw planted, and its mended twin.

use madding::{Finding, Overrides, Scenario};

use crate::support::*;

fn findings(body: &str, seconds: u32) -> Vec<Finding> {
    run(body, 10 * seconds).summary().unwrap().findings
}

/// The body has FLAW in it, for which each of the two twins stands in. The mended one must have no findings at all.
#[track_caller]
fn planted(body: &str, [flawed, mended]: [&str; 2], seconds: u32, kind: &str, subject: &str) -> Finding {
    let left = findings(&body.replace("FLAW", mended), seconds);
    assert!(left.is_empty(), "{left:#?}");
    let found = findings(&body.replace("FLAW", flawed), seconds);
    let finding = found.iter().find(|found| found.kind == kind).unwrap_or_else(|| panic!("{found:#?}"));
    assert_eq!(finding.subject, subject);
    assert!(!finding.hint.is_empty() && !finding.examples.is_empty(), "{finding:#?}");
    assert!(finding.examples.iter().all(|example| example.time >= finding.time && example.time <= seconds.into()));
    finding.clone()
}

/// A room that 400 leave by a door FLAW metres wide.
const ROOM: &str =
    "world.wkt = 'MULTIPOLYGON (((0 0, 14 0, 14 14, 0 14, 0 0)), ((13 0, 20 0, 20 FLAW, 13 FLAW, 13 0)))'
    places = { room.rect = [0, 0, 14, 14], out = { rect = [19, 0, 20, 14], exit = true } }
    groups.all = { count = 400, spawn = 'room' }
    actions.leave = { go = 'out', score = 1 }\n";

#[test]
fn a_crowd_that_presses_on_a_narrow_door_is_a_bottleneck_with_its_crush() {
    let finding = planted(ROOM, ["0.8", "12"], 60, "bottleneck", "out");
    assert!(finding.count > 50 && finding.count <= 400 && finding.message.contains("in a crush"), "{finding:?}");
    assert!(distance(finding.position.unwrap(), [14.0, 0.4]) < 1.0 && finding.width == Some(0.8), "{finding:?}");
}

#[test]
fn a_crowd_that_stands_too_close_is_a_crush() {
    let body = "world.size = [FLAW, FLAW]\nplaces.stage.spots = [[1, 1]]\ngroups.all.count = 140";
    let finding = planted(body, ["5", "12"], 16, "crush", "stage");
    // The example really was in such a crowd.
    let example = &finding.examples[0];
    let crowd = positions(&run(&body.replace("FLAW", "5"), (example.time * 10.0).round() as u32 - 1));
    let around = crowd.iter().filter(|&&other| distance(other, crowd[example.agent as usize]) <= 1.0).count();
    assert!(around as f64 / std::f64::consts::PI > 5.0 && finding.time > 10.0, "{around}");
}

#[test]
fn a_sealed_place_is_unreachable() {
    let body = "world.text = \"....#...\\n....FLAW...\\n....#...\"
        places = { hall.rect = [0, 0, 4, 3], vault = { rect = [6, 0, 8, 3], exit = true } }
        groups.all = { count = 6, spawn = 'hall' }
        actions.rob = { go = 'vault', score = 1 }";
    let finding = planted(body, ["#", "."], 15, "unreachable", "vault");
    assert!(finding.count == 6 && finding.message.contains("`rob`") && finding.position.unwrap()[0] < 4.0);
}

const CHORES: &str = "world.size = [20, 20]
    groups.all = { count = 50, variables.tired = { start = 0, rate = 0.2 } }
    actions.work = { score = 0.5, seconds = 2, interruptible = false }
    actions.rest = { seconds = 2, set.tired = 0, interruptible = false, FLAW }";
const MENDED: &str = "when = 'tired > 0.1', score = 'tired'";

#[test]
fn a_dead_action_says_whether_it_was_never_offered_or_always_outscored() {
    let never = planted(CHORES, ["when = 'tired < 0', score = 'tired'", MENDED], 20, "dead_action", "rest");
    assert!(never.message.contains("condition never held") && never.count == 0);
    let beaten = planted(CHORES, ["score = 'min(tired, 0.4)'", MENDED], 20, "dead_action", "rest");
    assert!(beaten.message.contains("always outscored") && beaten.count == 500, "{beaten:?}");
}

#[test]
fn an_action_that_nearly_always_wins_is_dominant() {
    let finding = planted(CHORES, ["score = 'tired / 10'", MENDED], 40, "dominant_action", "work");
    assert!(finding.count >= 900 && finding.message.contains("95%"), "{finding:?}");
}

#[test]
fn those_who_turn_back_whenever_they_get_nearer_dither() {
    let body = "world.size = [30, 10]
        places = { middle.rect = [13, 1, 17, 9], west.rect = [0, 0, 1, 10], east.rect = [29, 0, 30, 10] }
        groups.all = { count = 12, spawn = 'middle', margin = FLAW }
        actions.go_west = { go = 'west', score = 'distance' }
        actions.go_east = { go = 'east', score = 'distance' }";
    let found = findings(&body.replace("FLAW", "0"), 40);
    let finding = found.iter().find(|found| found.kind == "dithering").unwrap();
    assert!(finding.count == 12 && finding.subject.starts_with("go_") && !finding.examples.is_empty());
    assert!(findings(&body.replace("FLAW", "100"), 40).is_empty());
}

#[test]
fn a_slow_schedule_is_no_dithering_and_starting_what_cannot_be_finished_is() {
    let shifts = "world.size = [9, 9]
        groups.all.count = 9
        actions.sleep = { score = 'mod(time, 60) < 30', until = false }
        actions.work = { score = 0.5, until = false }";
    assert!(findings(shifts, 240).is_empty());
    let body = "world.size = [30, 9]
        places = { home.rect = [0, 0, 4, 9], shop.rect = [28, 0, 30, 9] }
        groups.all = { count = 9, spawn = 'home' }
        actions.shop = { go = 'shop', score = 1, needs = 'mod(time, 4) < FLAW', seconds = 9 }";
    assert!(planted(body, ["2", "5"], 60, "dithering", "shop").message.contains("given up"));
}

#[test]
fn a_trait_that_acts_in_a_small_group_is_not_taken_for_inert() {
    let body = "world.size = [40, 40]
        groups = { workers.count = 300, guards.count = 10 }
        actions.wait = { score = 1, seconds = 1, counted = false }
        actions.panic = { groups = 'guards', score = '2 * neuroticism', seconds = 1 }";
    assert!(findings(body, 10).is_empty());
}

#[test]
fn a_mood_that_is_pushed_and_never_fades_is_locked() {
    let body = "world.size = [20, 20]\ngroups.all.count = 40\n[[events]]\nevery = 1\nadd.energy = 'FLAW'";
    let finding = planted(body, ["-0.2", "-0.2 - energy / 2"], 30, "mood_lock", "energy");
    // Past -0.95 from the fifth second, and then for 20 more.
    assert!(finding.count == 40 && finding.message.contains("below") && (25.0..27.0).contains(&finding.time));
}

#[test]
fn a_stimulus_that_makes_everyone_alike_is_a_collapse() {
    let body = "world.size = [20, 20]
        responses.sweet = { trust = 1, morality = 1, altruism = 1, cooperation = 1, modesty = 1, sympathy = 1 }
        groups.all = { count = 100, elasticity.general = 0.2 }
        events = [{ every = 1, stimulus.sweet = FLAW }]";
    let finding = planted(body, ["1", "0.001"], 30, "personality_collapse", "agreeableness");
    assert_eq!(finding.count, 100);
}

#[test]
fn a_trait_that_changes_nothing_is_inert_whether_or_not_a_formula_reads_it() {
    let body = "world.size = [40, 40]
        groups.all = { count = 600, traits.openness = { mean = 0.5, sd = 0.2 } }
        actions.stay = { score = 'random()', seconds = 1, interruptible = false }
        actions.roam = { score = 'FLAW', seconds = 1, interruptible = false }";
    assert!(planted(body, ["0.5", "openness"], 20, "inert_trait", "openness").message.contains("no formula"));
    // An effect that is the same at both ends has no correlation, and is still one.
    let weak = planted(body, ["0.5 + openness / 1000", "3 * abs(openness - 0.5)"], 20, "inert_trait", "openness");
    assert!(weak.message.contains("nothing that 600 agents"));
}

const BAKERY: &str = "world.size = [10, 10]
    facts = ['flour', 'bread']
    goals.eat = { want = { bread = true }, then = { bread = false, flour = false }, repeats = true }
    groups.all = { count = 20, decider = 'plan', goals = ['eat'] }
    actions.bake = { requires = { flour = true }, gives = { bread = true }, seconds = 1 }
    actions.mill = { gives = { flour = true }, seconds = 1, when = 'FLAW' }";

#[test]
fn a_goal_that_no_plan_reaches_is_a_plan_failure() {
    let finding = planted(BAKERY, ["time < 0", "time > 0"], 20, "plan_failure", "eat");
    assert!(finding.count >= 20 && finding.message.contains("reached 0 times"));
}

#[test]
fn a_filter_that_cannot_count_everyone_is_an_overflow() {
    let body =
        "world.size = [FLAW, FLAW]\ngroups.all = { count = 400, variables.friends = { count = 'other.energy >= 0' } }";
    assert!(planted(body, ["14", "60"], 2, "overflow", "filter_candidates").count > 400);
}

#[test]
fn a_division_by_zero_is_a_bad_formula_with_the_agent_that_made_it() {
    let body = "world.size = [20, 20]
        groups = { rich = { count = 30, variables.money = 2 }, poor = { count = 1, variables.money = 0 } }
        actions.spend = { score = 'FLAW' }";
    let finding = planted(body, ["1 / money", "1 / max(money, 1)"], 2, "bad_formula", "spend");
    assert_eq!(Vec::from_iter(finding.examples.iter().map(|example| example.agent)), [30]);
}

#[test]
fn limits_can_be_set_findings_declared_and_all_of_it_turned_off_without_changing_the_run() {
    let summary = |more: &str| run(&(ROOM.replace("FLAW", "0.8") + more), 400).summary().unwrap();
    let has_jam = |findings: &[Finding]| findings.iter().any(|finding| finding.kind == "bottleneck");
    let plain = summary("");
    // The jam holds a crush, which an expectation still counts, and which has to be declared too.
    let half = summary("findings.intended.stuck.out = 'a drill'\nexpect = [{ that = 'findings.crush == 1' }]");
    assert!(has_jam(&half.findings) && half.expectations[0].holds, "{half:?}");
    let declared = summary("findings.intended = { stuck.out = 'a drill', crush = 'likewise' }");
    assert!(has_jam(&plain.findings) && !has_jam(&declared.findings) && has_jam(&declared.intended_findings));
    assert_eq!(declared.intended_findings[0].intended.as_deref(), Some("a drill"));
    let off = summary("findings = false");
    assert!(off.findings.is_empty() && off.state_hash == plain.state_hash);

    let folder = Folder::new();
    folder.refuse("check hall --set findings.intended.stuk=why", &["did you mean `stuck`"]);
    folder.refuse("check hall --set findings.intended.dead_action.leav=why", &["did you mean `leave`"]);
    folder.refuse("check hall --set findings.intended.crush=true", &["a reason"]);
    folder.refuse("check hall --set findings=false --set expect=[{that='findings==0'}]", &["looks for no findings"]);
    folder.refuse("check hall --set findings.crush.seconds=999", &["out of range"]);
}

fn assert_as_declared(name: &str, overrides: Overrides) {
    let scenario = Scenario::load(name, &overrides).unwrap();
    let mut simulation = simulate(&scenario);
    simulation.step(scenario.ticks()).unwrap();
    let findings = simulation.summary().unwrap().findings;
    assert!(findings.is_empty(), "{name}: {findings:#?}");
}

#[test]
#[ignore = "slow"]
fn slow_the_small_built_in_scenarios_have_no_findings_that_they_do_not_declare() {
    for name in ["evacuation", "maze", "party", "election", "companions", "academy", "hall", "village"] {
        assert_as_declared(name, Overrides::new());
    }
}

#[test]
#[ignore = "slow"]
fn slow_the_large_built_in_scenarios_have_no_findings_that_they_do_not_declare() {
    ["town", "panic", "flow", "jam"].into_iter().for_each(|name| assert_as_declared(name, Overrides::new()));
    assert_as_declared("village", Overrides::new().agents(50_000).set("seconds", 400));
}
