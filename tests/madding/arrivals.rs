//! Groups that come into the world over time.

use madding::{
    Overrides, Scenario, Simulation,
    unstable::testing::{self, Options},
};

use crate::{snapshots::assert_resumes, support::*};

fn visit(gate: &str, count: u32, rate: f64) -> String {
    format!(
        "copies = 2\nworld.size = [30, 20]\nplaces.gate.{gate}\nplaces.end = {{ rect = [29, 0, 30, 20], exit = true }}\n\
         groups.all = {{ count = {count}, spawn = 'gate', arrivals = {{ rate = {rate}, start = 5 }} }}\n\
         actions.cross = {{ go = 'end', score = 1 }}\nactions.chat = {{ with = 'neighbour', score = 'perception', seconds = 1 }}"
    )
}

#[test]
fn a_group_arrives_at_its_rate_and_is_absent_until_then() {
    for (gate, rate) in
        [("rect = [0, 0, 4, 20]", 15.0), ("rect = [0, 0, 1, 1]", 0.4), ("spots = [[2, 5], [2, 15]]", 2.0)]
    {
        let count = (20.0 * rate) as u32;
        let mut simulation = run(&visit(gate, count, rate), 150);
        let summary = simulation.summary().unwrap();
        assert!(summary.to_come.abs_diff(count.into()) <= 4 && summary.left == 0, "{gate}: {summary:?}");
        simulation.step(900).unwrap();
        for agent in simulation.agents().unwrap().iter() {
            assert_near(agent.arrived_at().unwrap(), 5.0 + f64::from(agent.id()) / rate, 0.5);
            assert!(agent.left_at().unwrap() > agent.arrived_at().unwrap() + 10.0 && agent.walked() > 24.0);
        }
    }
}

#[test]
fn those_who_find_their_gate_full_wait_and_none_is_lost() {
    let mut simulation = run(&visit("rect = [0, 0, 1, 1]", 100, 1000.0), 60);
    assert!(simulation.summary().unwrap().to_come > 160);
    simulation.step(1500).unwrap();
    assert_eq!(simulation.summary().unwrap().left, 200);
}

#[test]
fn arrivals_replay_exactly() {
    let hash = |batch| {
        let setup = Options { batch: Some(batch), ..Options::default() };
        let mut simulation =
            testing::start(&device(), &scenario(&visit("rect = [0, 0, 10, 20]", 3000, 700.0)), &setup).unwrap();
        simulation.step(300).unwrap();
        simulation.summary().unwrap().state_hash
    };
    assert_eq!(hash(1), hash(7));
}

#[test]
fn the_tables_tell_who_has_yet_to_come() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{}", visit("rect = [0, 0, 4, 20]", 10, 1.0)));
    folder.succeed("run s.toml --seconds 7.5 --out out");
    let (agents, timeline) = (folder.csv("out/agents.csv"), folder.csv("out/timeline.csv"));
    assert_eq!([&agents[2]["arrived_at"], &agents[3]["arrived_at"], &agents[3]["x"]], ["7", "", ""]);
    assert_eq!(
        [(4, "present"), (8, "present"), (8, "left")].map(|(row, column)| number(&timeline[row], column)),
        [0.0, 6.0, 0.0]
    );
}

/// An hour is 10 s. The door is shut from 30 s to 40 s, and from 50 s the world's `rush` is 3.
const DAY: &str = "format = 1\ncopies = 2\nclock = { day = 240, start = 10 }\nparameters.draw = [1, 2]
    world = { size = [30, 20], variables.rush = 0 }\nplaces.gate.rect = [0, 0, 6, 20]
    places.side = { rect = [20, 0, 21, 1], door = 'open' }\nplaces.end = { rect = [29, 0, 30, 20], exit = true }
    ties.family = { size = 3, groups = 'guests' }\nactions.cross = { go = 'end', score = 1 }
    events = [{ at = 30, shut = 'side' }, { at = 40, open = 'side' }, { at = 50, on = 'world', set.world.rush = 3 }]
    [groups.guests]\ncount = 250\nspawn = 'gate'
    arrivals = { rate = 'draw * side.open * (1 + 2 * (hour < 12)) + world.rush', start = 5, together = 'family' }
    [groups.staff]\ncount = 50\nspawn = 'gate'\narrivals.rate = 'time / 20 - 1'";

/// How many of a group have entered each copy.
fn entered(simulation: &Simulation, group: &str) -> [f64; 2] {
    let agents = simulation.agents().unwrap();
    let all = || agents.iter().filter(|agent| agent.group() == group && agent.arrived_at().is_some());
    [0, 1].map(|copy| all().filter(|agent| agent.copy() == copy).count() as f64)
}

#[test]
fn as_many_arrive_as_the_integral_of_a_rate_that_is_a_formula() {
    for growth in [1.0, 2.0] {
        let mut simulation =
            simulate(&Scenario::parse(DAY, &Overrides::new().agents((300.0 * growth) as u64)).unwrap());
        for (second, if_busy, rush, staff) in [
            (5, 0.0, 0.0, 0.0),
            (20, 45.0, 0.0, 0.0),
            (31, 55.0, 0.0, 3.0),
            (40, 55.0, 0.0, 10.0),
            (60, 75.0, 30.0, 40.0),
        ] {
            simulation.step(10 * second - simulation.ticks()).unwrap();
            for (copy, busy) in [1.0, 2.0].into_iter().enumerate() {
                // A party enters when its first member is due, and a tick's share may still be on its way.
                assert_near(entered(&simulation, "guests")[copy], growth * (busy * if_busy + rush) + 1.0, 2.5);
                assert_near(entered(&simulation, "staff")[copy], growth * staff, 1.0);
            }
        }
        let agents = simulation.agents().unwrap();
        let times = Vec::from_iter(agents.iter().take((250.0 * growth) as usize).map(|agent| agent.arrived_at()));
        assert!(times.chunks(3).all(|party| party.iter().all(|time| *time == party[0])), "{times:?}");
        assert!(times.iter().flatten().all(|time| !(30.5..40.0).contains(time)), "{times:?}");
    }
}

#[test]
fn a_formulas_arrivals_go_on_from_a_snapshot_and_a_fork_can_change_the_rate() {
    let scenario = Scenario::parse(DAY, &Overrides::new()).unwrap();
    assert_resumes(&scenario, 150, 150);
    let mut simulation = simulate(&scenario);
    simulation.step(150).unwrap();
    let (snapshot, before) = (simulation.snapshot().unwrap(), entered(&simulation, "guests"));
    let fork = |key, value| Simulation::resume_on(&device(), &snapshot, &Overrides::new().set(key, value));
    let mut faster = fork("groups.guests.arrivals.rate", "'9'").unwrap();
    faster.step(100).unwrap();
    (0..2).for_each(|copy| assert_near(entered(&faster, "guests")[copy], before[copy] + 90.0, 3.0));
    assert!(fork("groups.guests.arrivals.rate", "9").unwrap_err().to_string().contains("is a formula"));
}

#[test]
fn a_family_comes_in_side_by_side_and_check_says_when_it_would_not() {
    let folder = Folder::new();
    folder.write("s.toml", include_str!("../cases/venue/families-arrive.toml"));
    assert!(folder.exit_with(0, "check s.toml").1.contains("add `together = \"family\"` to `arrivals`"));
    let together = "--set groups.guests.arrivals.together=family --agents 42";
    assert!(!folder.exit_with(0, &format!("run s.toml {together} --out out")).1.contains("together"));
    let (agents, ties) = (folder.csv("out/agents.csv"), folder.csv("out/ties.csv"));
    let at = |row: &Row| [number(row, "x"), number(row, "y")];
    for (n, family) in agents.chunks(4).enumerate() {
        for member in family {
            assert_near(number(member, "arrived_at"), 4.0 * n as f64 / 1.05, 0.3);
            assert_eq!(member["arrived_at"], family[0]["arrived_at"]);
            assert_eq!(member["party.family"], family[0]["id"]);
            assert!(distance(at(member), at(&family[0])) < 2.0, "{family:?}");
            let mut others = agents.iter().filter(|other| other["id"] != member["id"]);
            assert!(others.all(|other| distance(at(member), at(other)) > 0.3));
        }
    }
    assert_eq!(ties.len(), 10 * 4 * 3 + 2);
    assert!(ties.iter().all(|tie| number(tie, "id") as u32 / 4 == number(tie, "other") as u32 / 4));
}

#[test]
fn parties_come_in_at_spots_and_at_the_home_that_they_share() {
    let body =
        "world.size = [40, 40]\nplaces.homes.scatter = 6\nplaces.doors = { spots = [[5, 5], [35, 35]], radius = 2 }
        ties.family = { size = 3, share = 'home' }\nplaces.out = { rect = [19, 19, 21, 21], exit = true }
        groups.locals = { count = 18, own.home = 'homes', spawn = 'home', arrivals = { rate = 3, together = 'family' } }
        groups.guests = { like = 'locals', spawn = 'doors' }\nactions.go = { go = 'out', score = 1 }";
    let mut simulation = start(body);
    for party in 0..6 {
        simulation.step(if party == 0 { 2 } else { 10 }).unwrap();
        let agents = simulation.agents().unwrap();
        for first in [3 * party, 18 + 3 * party] {
            let members = Vec::from_iter(agents.iter().skip(first).take(3));
            let home = |agent| testing::own_spot(&simulation, agent, "home");
            for member in &members {
                assert!(member.arrived_at().is_some() && home(member) == home(&members[0]), "{members:?}");
                assert!(distance(member.position(), members[0].position()) < 2.0, "{members:?}");
            }
        }
    }
}

#[test]
fn faulty_arrivals_are_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("s.toml", DAY);
    for (setting, reason) in [
        ("groups.guests.arrivals.rate='energy'", "a rate can read only the clock"),
        ("groups.guests.arrivals.rate='huor'", "hour"),
        ("groups.guests.arrivals.together=famly", "family"),
        ("groups.staff.arrivals.together=family", "add \"staff\" to `ties.family.groups`"),
        ("places.gate.rect=[3,3,3.4,3.4]", "in parties of 3, and there is room for 1"),
    ] {
        folder.refuse(&format!("check s.toml --set {setting}"), &[reason]);
    }
}
