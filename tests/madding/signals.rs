//! Signals, and variables that hold an agent.

use crate::support::*;

/// A thief robs a sleeper in one yard, and a guard stands in another. Others stand about near the thief.
fn theft(witness_at: [f64; 2]) -> madding::Simulation {
    let cast = [
        ("guard", [35.0, 35.0]),
        ("bystander", [3.0, 12.0]),
        ("thief", [5.0, 5.0]),
        ("sleeper", [6.0, 5.0]),
        ("witness", witness_at),
        ("cellmate", [5.0, 13.0]),
    ]
    .map(|(name, at)| loner(name, at, "speed = 1.5\nvariables = { gold = 1, caught = 0 }"));
    let body = "[signals.theft]\ngroups = ['guard', 'witness']\n[places.post]\nspots = [[34, 35]]\n[places.den]\nspots = [[4, 13]]\n\
        [actions.steal]\ngroups = 'thief'\nwith = 'neighbour'\nwhen = 'gold == 1'\nscore = '9 * other.group.sleeper'\nemit = 'theft'\nadd = { gold = 1, other.gold = -1 }\n\
        [actions.hide]\ngroups = 'thief'\ngo = 'den'\nwhen = 'gold > 1'\nscore = 1\nseconds = 999\n\
        [actions.report]\ngroups = 'witness'\ngo = 'post'\nwhen = 'theft.known'\nscore = 1\nseconds = 999\n\
        [actions.tell]\ngroups = 'witness'\nwith = 'neighbour'\nwhen = 'theft.known and other.group.guard and not other.theft.known and other.theft.time < 0'\nscore = 2\ntell = 'theft'\n\
        [actions.arrest]\ngroups = 'guard'\nwith = 'theft.subject'\nscore = 1\nset = { other.caught = 1, theft.subject = 'nobody' }";
    let walls = rows(40, 40, |x, y| (x == 12 && y < 30) || (x == 26 && y > 8));
    let mut simulation = start_on(&walls, 1.0, &(cast.concat() + body));
    simulation.step(1800).unwrap();
    simulation
}

#[test]
fn a_theft_is_seen_and_retold_to_a_guard_who_arrests_the_right_agent() {
    let mut simulation = theft([8.0, 3.0]);
    assert_eq!(values(&simulation, "caught"), [0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!([counts(&mut simulation, "tell")[1], counts(&mut simulation, "arrest")[1]], [1, 1]);
    let times = values(&simulation, "theft.time");
    assert!(
        times.len() == 2 && times[0] == times[1] && times[0] < 3.0,
        "the guard has the time of the theft: {times:?}"
    );
}

#[test]
fn with_no_witness_nobody_is_arrested() {
    let mut simulation = theft([8.0, 20.0]);
    assert_eq!((counts(&mut simulation, "steal")[1], values(&simulation, "caught")), (1, vec![0.0; 6]));
}

#[test]
fn sight_stops_at_walls_and_earshot_does_not_and_both_miss_nobody_in_reach() {
    let body = "sight = 6\nsignals = { wave = {}, shout.reach = 9 }\nplaces.all.rect = [0, 0, 30, 30]\n".to_owned()
        + &loner("crier", [12.0, 15.0], "")
        + "[groups.crowd]\ncount = 2000\nspawn = 'all'\n\
        [actions.wave]\ngroups = 'crier'\nwhen = 'time > 4 and time < 4.55'\nscore = 1\nemit = 'wave'\n\
        [actions.shout]\ngroups = 'crier'\nwhen = 'time > 6 and time < 6.55'\nscore = 1\nemit = 'shout'";
    let mut simulation = start_on(&rows(30, 30, |x, _| x == 15), 1.0, &body);
    simulation.step(90).unwrap();
    let crier = positions(&simulation)[0];
    for agent in simulation.agents().unwrap().iter().skip(1) {
        let away = distance(agent.position(), crier);
        if (away - 6.0).abs().min((away - 9.0).abs()) > 0.02 {
            let heard = ["wave.subject", "shout.subject"].map(|name| agent.value(name));
            assert_eq!(
                heard,
                [away < 6.0 && agent.position()[0] < 15.0, away < 9.0].map(|heard| heard.then_some(0.0)),
                "{agent:?}"
            );
        }
    }
}

#[test]
fn a_signal_has_a_subject_a_place_and_a_time_and_is_forgotten() {
    let cast = loner("crier", [10.0, 10.0], "")
        + &loner("culprit", [11.0, 10.0], "")
        + &loner("curious", [10.0, 30.0], "speed = 2\nvariables = { far = 0, age = 0 }");
    let body = "[signals.blame]\nreach = 50\nlasts = 30\n\
        [actions.blame]\ngroups = 'crier'\nwith = 'neighbour'\nwhen = 'time < 0.55'\nscore = 1\nemit = 'blame'\nabout = 'other'\n\
        [actions.look]\ngroups = 'curious'\ngo = 'blame'\nwhen = 'age == 0'\nscore = 1\nset.age = 'blame.age'\n\
        [[events]]\ngroups = 'curious'\nwhen = 'blame.known'\nset.far = 'blame.distance'";
    let mut simulation = run(&format!("world.size = [40, 40]\n{cast}{body}"), 290);
    assert_eq!(values(&simulation, "blame.subject"), [1.0, 1.0]);
    assert_near(values(&simulation, "far")[0], 20.0, 0.5);
    assert_near(values(&simulation, "age")[0], 10.0, 1.2);
    assert!(distance(positions(&simulation)[2], [10.0, 10.0]) < 2.0);
    simulation.step(40).unwrap();
    assert!(values(&simulation, "blame.subject").is_empty());
}

#[test]
fn a_rumour_travels_faster_through_extraverts() {
    let informed = |extraversion: f64| {
        let body = "world.size = [60, 60]\nsignals.rumour.reach = 2.5\nmeasures.informed.count = 'rumour.known'\n"
            .to_owned()
            + &loner("source", [30.0, 30.0], "")
            + &format!("[groups.folk]\ncount = 3000\ntraits.extraversion = {{ mean = {extraversion}, sd = 0.1 }}\n")
            + "[actions.start]\ngroups = 'source'\nwhen = 'time < 0.55'\nscore = 9\nemit = 'rumour'\n\
            [actions.whisper]\nwhen = 'rumour.known and random() < 0.3 * extraversion'\nscore = 1\nseconds = 1\ntell = 'rumour'";
        measure(&mut run(&body, 300), "informed")
    };
    let (quiet, outgoing) = (informed(0.25), informed(0.75));
    assert!(quiet > 50.0 && outgoing > 2.0 * quiet, "{quiet} {outgoing}");
}

#[test]
fn a_variable_holds_an_agent_who_can_be_found_across_the_map() {
    let cast = loner("avenger", [3.0, 3.0], "speed = 2\nvariables = { foe = 'nobody', met = 0 }")
        + &loner("rogue", [4.0, 3.0], "speed = 3\nvariables.foe = 'nobody'");
    let body = "[places.den]\nspots = [[57, 3]]\n\
        [actions.insult]\ngroups = 'rogue'\nwith = 'neighbour'\nwhen = 'time < 1'\nscore = 2\nset.other.foe = 'me'\n\
        [actions.flee]\ngroups = 'rogue'\ngo = 'den'\nscore = 1\nseconds = 999\n\
        [actions.hunt]\ngroups = 'avenger'\nwith = 'foe'\nwhen = 'time > 20'\nscore = 1\nset = { met = 'x * (foe == other)', foe = 'if(foe != me, nobody, me)' }";
    let mut simulation = start_on(
        &rows(60, 40, |x, y| (x == 20 && y < 33) || (x == 40 && y > 6) || (x == 50 && y < 30)),
        1.0,
        &(cast + body),
    );
    simulation.step(100).unwrap();
    assert_eq!(values(&simulation, "foe"), [1.0]);
    simulation.step(1400).unwrap();
    assert!(values(&simulation, "met")[0] > 55.0 && values(&simulation, "foe").is_empty());
}
