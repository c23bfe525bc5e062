//! Circles that stay together, paces that are formulas, and sets of groups.

use madding::{Agent, Overrides, Simulation};

use crate::{snapshots::assert_resumes, support::*};

/// The widest distance between two of these agents.
fn spread(members: &[Agent]) -> f64 {
    let from = |one: &Agent| members.iter().map(|other| distance(one.position(), other.position())).fold(0.0, f64::max);
    members.iter().map(from).fold(0.0, f64::max)
}

/// Runs to the end. Of the samples of families of four with two or more members present, gives the share in which all
/// are within 10 m of each other: first of those in which no member is on one of `errands`, and then of all.
fn shares_within_ten_metres(simulation: &mut Simulation, guests: usize, errands: &[&str]) -> [f64; 2] {
    let (mut meant, mut all) = (Vec::new(), Vec::new());
    while simulation.ticks() < simulation.scenario().ticks() {
        simulation.step(20).unwrap();
        let agents = simulation.agents().unwrap();
        for family in Vec::from_iter(agents.iter().take(guests)).chunks(4) {
            let present = family.iter().filter(|agent| agent.arrived_at().is_some() && agent.left_at().is_none());
            let present = Vec::from_iter(present.copied());
            if present.len() > 1 {
                let is_close = f64::from(spread(&present) <= 10.0);
                all.push(is_close);
                if present.iter().all(|agent| agent.action().is_some_and(|action| !errands.contains(&action))) {
                    meant.push(is_close);
                }
            }
        }
    }
    assert!(2 * meant.len() > all.len(), "families mean to be together in {} of {}", meant.len(), all.len());
    [mean(&meant), mean(&all)]
}

/// Members differ in speed, in taste and in what they may do, and each goes to the toilet alone. A wall parts the fair.
const FAIR: &str = "seconds = 400\nplaces.gate.rect = [0, 0, 6, 6]\nplaces.out = { rect = [8, 0, 12, 1], exit = true }
    world.wkt = 'POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0), (29 8, 31 8, 31 32, 29 32, 29 8))'
    places.swings = { spots = [[50, 20], [10, 30]], servers = 3, queue = 30 }\nplaces.toilets = { spots = [[24, 20]], servers = 2 }
    places.sights = { spots = [[40, 5], [55, 35], [20, 36], [15, 12]], radius = 2 }\nties.family.size = 4
    measures.close = { when = 'family.together', mean = 'family.spread <= 10' }
    [groups.guests]\ncount = 32\nspawn = 'gate'\narrivals = { rate = '2 * (time < 60)', together = 'family' }\nmargin = 0.2
    speed = { min = 0.9, max = 1.8 }\nvariables = { rides = 0, need = { start = { min = 0, max = 0.9 }, rate = 0.003 } }
    [actions]
    swing = { go = 'swings', together = 'family', when = 'neuroticism < 0.6', score = 'openness - 0.2 * rides', seconds = 4, add.rides = 1 }
    stroll = { go = 'sights', together = 'family', score = '0.5 * random()', seconds = 4, pace = '1 - 0.3 * min(need, 1)' }
    toilet = { go = 'toilets', when = 'need > 1 and time < 200', score = 2, seconds = 5, set.need = 0 }
    leave = { go = 'out', together = 'family', when = 'time > 220 + 100 * agreeableness or party > 0', score = 3 }";

#[test]
fn a_family_stays_together_through_queues_errands_and_different_tastes() {
    let mut simulation = start(FAIR);
    let [meant, always] = shares_within_ten_metres(&mut simulation, 32, &["toilet"]);
    assert!(meant > 0.95 && always > 0.9, "{meant} {always}");
    assert!(counts(&mut simulation, "toilet")[1] >= 12 && counts(&mut simulation, "swing")[1] >= 20);
    let summary = simulation.summary().unwrap();
    assert!(summary.findings.iter().all(|it| !["stuck", "dithering"].contains(&&*it.kind)), "{:?}", summary.findings);
    let agents = simulation.agents().unwrap();
    for family in Vec::from_iter(agents.iter()).chunks(4) {
        for member in family {
            assert_near(member.left_at().unwrap(), family[0].left_at().unwrap(), 8.0);
            assert!(member.value("neuroticism").unwrap() < 0.6 || member.value("rides") == Some(0.0));
        }
    }
}

#[test]
#[ignore = "slow"]
fn slow_without_stay_together_each_member_chooses_for_itself() {
    let mut simulation = start(&FAIR.replace("family.size = 4", "family = { size = 4, stay_together = false }"));
    assert!(shares_within_ten_metres(&mut simulation, 32, &["toilet"])[0] < 0.7);
}

#[test]
#[ignore = "slow"]
fn slow_parties_go_on_from_a_snapshot() {
    assert_resumes(&scenario(FAIR), 600, 300);
}

#[test]
#[ignore = "slow"]
fn slow_families_in_the_park_are_within_ten_metres_of_each_other() {
    let overrides = Overrides::new().set("seconds", 700).set("groups.morning.count", 120);
    let overrides = overrides.set("groups.noon.count", 0).set("groups.afternoon.count", 0);
    let mut simulation = simulate(&case("venue/park", &overrides.set("groups.morning.arrivals.together", "family")));
    let [meant, always] = shares_within_ten_metres(&mut simulation, 120, &["toilet", "sit", "drop_litter"]);
    assert!(meant > 0.95 && always > 0.85, "{meant} {always}");
}

#[test]
fn a_family_goes_with_one_on_an_errand_until_its_patience_ends_and_formulas_can_tell() {
    let body = "world.size = [90, 30]\nplaces.start.rect = [0, 0, 3, 3]\nplaces.work.spots = [[5, 25]]\nplaces.sea.spots = [[80, 25]]
        ties.family = { size = 4, stay_together = true, patience = 40 }
        groups.home = { count = 3, spawn = 'start', speed = 1.3 }\ngroups.worker = { like = 'home', count = 1 }
        actions.work = { groups = 'worker', go = 'work', when = 'time < 1', score = 2, seconds = 130, interruptible = false }
        actions.bathe = { go = 'sea', together = 'family', score = 1, seconds = 999 }
        [measures]\nspread.mean = 'family.spread'\nothers.mean = 'family.present'\ntogether.count = 'family.together'";
    let mut simulation = start(body);
    for (second, home, worker, together) in [
        (35, [5.0, 25.0], [5.0, 25.0], 0.0),
        (130, [80.0, 25.0], [5.0, 25.0], 0.0),
        (230, [80.0, 25.0], [80.0, 25.0], 4.0),
    ] {
        simulation.step(10 * second - simulation.ticks()).unwrap();
        let at = positions(&simulation);
        assert!(
            at[..3].iter().all(|&at| distance(at, home) < 5.0) && distance(at[3], worker) < 3.0,
            "{second}: {at:?}"
        );
        let widest = spread(&Vec::from_iter(simulation.agents().unwrap().iter()));
        assert_near(measure(&mut simulation, "spread"), widest, 0.1);
        assert_eq!(["others", "together"].map(|name| measure(&mut simulation, name)), [3.0, together]);
    }
}

#[test]
fn a_pace_follows_its_formula_on_the_way_and_a_set_stands_for_its_groups() {
    let body = "world.size = [200, 40]\ncollisions = false\nplaces.start.rect = [0, 0, 1, 40]\nplaces.end.rect = [199, 0, 200, 40]
        group_sets = { young = ['tots', 'teens'], walkers = ['young', 'adults'] }
        ties.pair = { size = 2, groups = 'lovers' }\nplaces.arch.rect = [0, 0, 0.6, 1]
        measures.young = { groups = 'walkers', count = 'group.young' }
        [groups]\ntots = { count = 1, spawn = 'start', speed = 1, variables.zest = 0.5 }\nteens = { like = 'tots', variables.zest = 2 }
        adults = { like = 'tots', variables.zest = -1 }\nrunners.like = 'tots'\nsleepers.like = 'tots'\nlovers = { like = 'tots', count = 2, spawn = 'arch' }
        [actions]\nwalk = { groups = 'walkers', go = 'end', score = 1, pace = 'zest * (1 + (time > 20))' }
        run = { groups = 'runners', go = 'end', score = 1, pace = 1.5 }
        amble = { groups = 'lovers', go = 'end', score = 1, together = 'pair', pace = '0.75 * party' }";
    let mut simulation = run(body, 400);
    for (walked, wanted) in walks(&simulation).into_iter().zip([30.0, 120.0, 4.0, 60.0, 0.0, 30.0, 30.0]) {
        assert_near(walked, wanted, 0.05 * wanted + 0.3);
    }
    assert_eq!(measure(&mut simulation, "young"), 2.0);
}

#[test]
fn faulty_parties_paces_and_sets_are_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{FAIR}"));
    for (settings, reason) in [
        ("group_sets.guests=['guests']", "already the name of a group"),
        ("group_sets.all=['gusts']", "guests"),
        ("group_sets.all=['all']", "unknown group `all`"),
        ("group_sets.all=[]", "empty"),
        ("actions.stroll.pace=11", "out of range"),
        ("actions.stroll.pace='other.energy'", "another agent"),
        ("ties.pals={size=2,patience=5}", "stay_together"),
        ("ties.pals={size=2,stay_together=true}", "no action to take together"),
        (
            "ties.pals={size=2,stay_together=true} --set actions.stroll.together=pals",
            "both its `family` and its `pals`",
        ),
    ] {
        folder.refuse(&format!("check s.toml --set {settings}"), &[reason]);
    }
}
