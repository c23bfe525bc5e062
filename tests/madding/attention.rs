//! Looking before acting, having met, and sharing what one has visited.

use madding::unstable::testing;

use crate::{support::*, waypoints::EXPLORE};

const SCAN: &str = "[actions.scan]\ngroups = 'watcher'\nlooks = true\nwhen = 'unnoticed > 0'\nscore = 9\nseconds = 'unnoticed'\n\
    interruptible = false\n";

fn watcher_among(looks_at: &str, others: &[(&str, f64, &str)], actions: &str) -> madding::Simulation {
    let cast = String::from_iter(others.iter().map(|(name, x, keys)| loner(name, [*x, 1.0], keys)));
    start(&format!(
        "world.size = [60, 2]\nattention.looks_at = '{looks_at}'\n{}{cast}{SCAN}{actions}",
        loner("watcher", [3.0, 1.0], "")
    ))
}

#[test]
fn an_agent_acts_only_on_those_it_found_worth_a_look_and_has_looked_at() {
    let others = [
        ("dull", 2.0, "traits.openness = 0"),
        ("odd", 4.0, "traits.openness = 1"),
        ("odder", 5.0, "traits.openness = 1"),
    ];
    let hail = "[actions.hail]\ngroups = 'watcher'\nwith = 'noticed'\nreach = 'any'\nwhen = 'not met'\nscore = 99\nseconds = 1";
    let mut simulation = watcher_among("other.openness > 0.5", &others, hail);
    simulation.step(20).unwrap();
    assert_eq!(actions(&simulation)[0], "scan", "a second for each of two");
    simulation.step(5).unwrap();
    assert_eq!(actions(&simulation)[0], "hail");
    simulation.step(100).unwrap();
    assert_eq!((counts(&mut simulation, "scan"), counts(&mut simulation, "hail")), ([1, 1, 0], [2, 2, 0]));
    assert_eq!(Vec::from_iter(testing::ties(&simulation).unwrap()[0].iter().map(|tie| tie.0)), [2, 3]);
    assert_eq!(walks(&simulation)[0], 0.0);
}

#[test]
fn whom_an_agent_looks_at_can_depend_on_what_the_other_thinks_of_it() {
    let others = [("stranger", 2.0, ""), ("friend", 4.0, "")];
    let rest = "[ties.pair]\ngroups = ['watcher', 'friend']\nsize = 2\nperception = 0.9\n\
        [actions.hail]\ngroups = 'watcher'\nwith = 'noticed'\nreach = 'any'\nwhen = 'not met'\nscore = 5\nadd.other.pleasantness = 1";
    for (looks_at, hailed) in [("other.perception > 0.7", 2), ("other.perception < 0.7", 1)] {
        let mut simulation = watcher_among(looks_at, &others, rest);
        simulation.step(100).unwrap();
        assert_eq!(counts(&mut simulation, "hail"), [1, 1, 0], "{looks_at}");
        assert_near(values(&simulation, "pleasantness")[hailed], 1.0, 0.05);
    }
}

#[test]
fn one_who_is_out_of_sight_for_15_s_is_forgotten_and_on_its_return_needs_a_look_but_has_been_met() {
    let actions = "[actions.hail]\ngroups = 'watcher'\nwith = 'noticed'\nreach = 'any'\nwhen = 'not met'\nscore = 5\n\
        [actions.watch]\ngroups = 'watcher'\nwith = 'noticed'\nreach = 'any'\nscore = 1\nseconds = 999";
    let mut simulation = watcher_among("true", &[("other_one", 5.0, "")], actions);
    let mut after = |x: f64, ticks: u32| {
        testing::teleport(&mut simulation, |id| [if id == 0 { 3.0 } else { x }, 1.0]).unwrap();
        simulation.step(ticks).unwrap();
        (
            crate::support::actions(&simulation).remove(0),
            counts(&mut simulation, "scan")[0],
            counts(&mut simulation, "hail")[0],
        )
    };
    assert_eq!(after(5.0, 50), ("watch".into(), 1, 1));
    assert_eq!(after(50.0, 145), ("watch".into(), 1, 1));
    assert_eq!(after(50.0, 20), (String::new(), 1, 1));
    assert_eq!(after(5.0, 30), ("watch".into(), 2, 1));
}

#[test]
fn an_agent_in_a_crowd_does_not_scan_for_ever() {
    let body = format!("world.size = [4, 4]\nattention = {{}}\ngroups.watcher.count = 30\n{SCAN}");
    assert!(actions(&run(&body, 140)).iter().all(String::is_empty));
}

/// The teller walks a line of five waypoints, to a listener at its end.
fn teller(tell: &str) -> madding::Simulation {
    let table = String::from_iter((0..8).map(|n| format!("{n},{},1,{}\n", 2 + 4 * n, n.max(1) - 1)));
    start(&format!(
        "collisions = false\nworld.size = [60, 2]\nattention = {{}}\nwaypoints.table = '''node,x,y,neighbours\n{table}'''\n{}{}{SCAN}\
         {EXPLORE}groups = 'watcher'\nneeds = 'waypoints.visited < 5'\n\
         [actions.tell]\ngroups = 'watcher'\nwith = 'noticed'\nshares = true\nwhen = 'waypoints.visited >= 5 and waypoints.unshared > 0'\n\
         score = 1\nseconds = 'waypoints.unshared'\nset.told = 'waypoints.unshared'\ninterruptible = false\n{tell}",
        loner("watcher", [2.0, 1.0], "variables.told = 0\nspeed = 1"),
        loner("listener", [19.5, 1.0], ""),
    ))
}

fn step_until_telling(simulation: &mut madding::Simulation) {
    while actions(simulation)[0] != "tell" {
        assert!(simulation.ticks() < 600);
        simulation.step(1).unwrap();
    }
}

#[test]
fn sharing_moves_the_visited_waypoints_once_and_takes_time_by_their_number() {
    let mut simulation = teller("reach = 3");
    step_until_telling(&mut simulation);
    simulation.step(49).unwrap();
    assert!(testing::visited(&simulation).unwrap()[1].is_empty());
    simulation.step(1).unwrap();
    assert_eq!(testing::visited(&simulation).unwrap(), [[0, 1, 2, 3, 4], [0, 1, 2, 3, 4]]);
    simulation.step(200).unwrap();
    assert_eq!((counts(&mut simulation, "tell"), values(&simulation, "told")), ([1, 1, 0], vec![5.0]));
}

#[test]
fn the_time_of_an_action_with_a_reach_waits_while_the_partner_is_beyond_it() {
    let mut simulation = teller("reach = 3");
    step_until_telling(&mut simulation);
    simulation.step(20).unwrap();
    let teller = positions(&simulation)[0];
    // Five metres to catch up, at a metre a second.
    testing::teleport(&mut simulation, |id| [teller[0] + 8.0 * f64::from(id), 1.0]).unwrap();
    simulation.step(70).unwrap();
    assert_eq!(counts(&mut simulation, "tell"), [1, 0, 0]);
    simulation.step(25).unwrap();
    assert_eq!(counts(&mut simulation, "tell")[1], 1);
}

#[test]
fn its_names_and_keys_are_refused_without_it() {
    let folder = Folder::new();
    for (keys, wanted) in [
        ("with = 'noticed'", "add `[attention]`"),
        ("looks = true", "add `[attention]`"),
        ("when = 'unnoticed > 0'", "add `[attention]`"),
        ("when = 'waypoints.since > 0'", "add `[waypoints]`"),
        ("when = 'waypoint.best'", "needs a waypoint"),
        ("with = 'neighbour'\nshares = true", "`[waypoints]`"),
        ("reach = 3", "only for an action with `with`"),
    ] {
        folder.write(
            "s.toml",
            format!("format = 1\nworld.size = [9, 9]\ngroups.all.count = 1\n[actions.it]\nscore = 1\n{keys}"),
        );
        folder.refuse("check s.toml", &[wanted]);
    }
}
