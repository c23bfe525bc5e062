//! `events()`, and a `Crowd`'s frames.

use std::sync::mpsc;

use madding::{Crowd, EventKind, Events, Overrides, Scenario, Simulation, unstable::testing};

use crate::{allocations, support::*};

fn lines(events: &Events) -> Vec<String> {
    events.iter().map(|event| format!("{event:?}")).collect()
}

fn town(changes: Overrides) -> Scenario {
    built_in("town", &changes.agents(1000))
}

#[test]
fn the_events_of_a_run_add_up_to_its_summary_and_taking_them_changes_nothing() {
    let (mut often, mut once) = (simulate(&town(Overrides::new())), simulate(&town(Overrides::new())));
    let mut in_parts = Vec::new();
    for _ in 0..8 {
        often.step(37).unwrap();
        in_parts.extend(lines(&often.events().unwrap()));
    }
    once.step(8 * 37).unwrap();
    let (events, summary) = (once.events().unwrap(), once.summary().unwrap());
    assert!(events.lost() == 0 && lines(&events) == in_parts && events.iter().is_sorted_by_key(|event| event.time));
    for name in once.scenario().actions() {
        let count = |kind| events.iter().filter(|event| (event.kind, event.name) == (kind, name)).count() as u64;
        let counts = &summary.actions[name];
        assert_eq!(
            [EventKind::Began, EventKind::Completed, EventKind::Failed].map(count),
            [counts.chosen, counts.completed, counts.failed]
        );
    }
    assert!(events.iter().any(|event| event.kind == EventKind::Completed && event.other.is_some()));
    let mut without = testing::start(&device(), once.scenario(), &Default::default()).unwrap();
    without.step(8 * 37).unwrap();
    assert!([&mut often, &mut without].iter_mut().all(|run| run.summary().unwrap().state_hash == summary.state_hash));

    let mut small = simulate(&town(Overrides::new().set("event_capacity", 500)));
    small.step(8 * 37).unwrap();
    let kept = small.events().unwrap();
    assert!(in_parts.starts_with(&lines(&kept)) && (300..=500).contains(&kept.iter().len()));
    assert_eq!(kept.iter().len() as u64 + kept.lost(), in_parts.len() as u64);
    assert_eq!(small.events().unwrap().lost(), 0);
}

#[test]
fn events_say_what_happened_to_whom_and_what_was_felt() {
    let mut inn = start(
        "world = { size = [6, 6], variables.bells = 0 }
        copies = 2
        emotions.contagion = 0
        episodes.thresholds.fear = 2
        places.tap = { spots = [[1, 1], [5, 5]], variables.ale = [0, 1], spare = 1 }
        groups = { host.actor = true, guest.count = 1 }
        actions.drink = { groups = 'guest', go = 'tap', when = 'spot.ale > 0', score = 1, seconds = 60 }
        signals.crash = { groups = 'guest', feels.fear = 2 }
        events = [
            { name = 'bell', at = 1, add.world.bells = 1, on = 'world' },
            { name = 'gift', injected = true, groups = 'guest', from = 'host', add.joy = 0.5 },
            { name = 'crash', injected = true, groups = 'guest', emit = 'crash', about = 'host' },
        ]",
    );
    inn.step(10).unwrap();
    inn.inject("gift").unwrap();
    inn.remove_spot("tap", 1).unwrap();
    inn.inject("crash").unwrap();
    inn.step(15).unwrap();
    let events = inn.events().unwrap();
    let second = Vec::from_iter(events.iter().filter(|event| event.copy == 1));
    assert_eq!(
        Vec::from_iter(second.iter().map(|it| (it.kind.name(), it.name, it.agent, it.other, it.spot))),
        [
            ("began", "drink", Some(3), None, Some(1)),
            ("happened", "bell", None, None, None),
            ("happened", "gift", Some(3), Some(2), None),
            ("felt", "joy", Some(3), Some(2), None),
            ("failed", "drink", Some(3), None, Some(1)),
            ("happened", "crash", Some(3), None, None),
            ("heard", "crash", Some(3), None, None),
            ("felt", "fear", Some(3), Some(2), None),
            ("episode", "fear", Some(3), None, None),
        ]
    );
    assert!(second[1..7].iter().all(|event| event.time == 1.0) && second[3].strength == 0.5);
}

#[test]
fn a_remark_is_an_event_with_the_words_of_the_transcript() {
    let folder = Folder::new();
    folder.succeed("run companions --seconds 40 --out out");
    let mut companions = simulate(&built_in("companions", &Overrides::new()));
    companions.step(400).unwrap();
    let events = companions.events().unwrap();
    let said = events.iter().filter(|event| event.kind == EventKind::Said);
    let said = Vec::from_iter(said.map(|event| (event.time, event.agent.unwrap().to_string(), event.words.to_owned())));
    let rows = folder.csv("out/transcript.csv");
    assert!(!said.is_empty());
    assert_eq!(
        said,
        Vec::from_iter(rows.iter().map(|row| (number(row, "time"), row["id"].clone(), row["words"].clone())))
    );
}

fn plaza() -> Scenario {
    Scenario::parse(include_str!("../../examples/plaza.toml"), &Overrides::new()).unwrap()
}

fn crowd_of(scenario: Scenario) -> Crowd {
    let device = device();
    Crowd::start(&["x", "y"], move || Simulation::on(&device, &scenario))
}

#[test]
fn a_crowd_takes_calls_while_its_thread_is_busy_and_runs_as_a_simulation_does() {
    let (mut crowd, mut plain) = (crowd_of(plaza()), simulate(&plaza()));
    let (release, held) = mpsc::channel::<()>();
    crowd.call(move |_| Ok(held.recv()));
    for n in 0..30 {
        let moves = [(0, [5.0 + 0.1 * f64::from(n), 5.0, 0.0])];
        crowd.move_agents(&moves);
        crowd.advance(2);
        plain.move_agents(&moves).and_then(|()| plain.step(2)).unwrap();
    }
    let add = |run: &mut Simulation| run.add_agents("strollers", &[[1.0, 1.0]]);
    let mut added = crowd.call(add);
    crowd.advance(0);
    assert!(crowd.backlog() == 60 && !added.is_ready() && crowd.frame().unwrap().is_none_or(|frame| frame.ticks == 0));
    drop(release);
    crowd.wait().unwrap();
    assert_eq!((crowd.backlog(), crowd.progress().0, added.is_ready()), (0, 1.0, true));
    assert_eq!(added.wait().unwrap(), add(&mut plain).unwrap());

    // It has the events of the frames that were passed over.
    let frame = crowd.frame().unwrap().unwrap();
    assert_eq!((frame.ticks, lines(&frame.events)), (60, lines(&plain.events().unwrap())));
    assert_eq!(format!("{:?}", frame.table), format!("{:?}", plain.read(&["x", "y"]).unwrap().wait().unwrap()));
    assert!(crowd.frame().unwrap().is_none());

    crowd.move_agents(&[(999, [1.0; 3])]);
    assert!(crowd.call(|run| run.inject("nothing")).wait().unwrap_err().to_string().contains("unknown event"));
    for refusal in [Some("there is no agent 999"), None] {
        (0..2).for_each(|_| crowd.advance(0));
        crowd.wait().unwrap();
        let message = crowd.frame().unwrap().unwrap().refusal.as_ref().map(ToString::to_string);
        assert_eq!(message.as_ref().and_then(|message| message.lines().next()), refusal);
    }
    assert_eq!(crowd.call(Simulation::summary).wait().unwrap().state_hash, plain.summary().unwrap().state_hash);
}

#[test]
fn a_crowd_whose_frames_are_not_taken_keeps_a_bounded_number_of_events() {
    let scenario = town(Overrides::new().set("event_capacity", 500));
    let (mut crowd, mut plain) = (crowd_of(scenario), simulate(&town(Overrides::new())));
    (0..50).for_each(|_| crowd.advance(1));
    plain.step(50).unwrap();
    crowd.wait().unwrap();
    let (events, all) = (&crowd.frame().unwrap().unwrap().events, lines(&plain.events().unwrap()));
    assert!(all.starts_with(&lines(events)) && (300..=500).contains(&events.iter().len()));
    assert_eq!(events.iter().len() as u64 + events.lost(), all.len() as u64);
}

#[test]
fn a_crowd_that_cannot_start_is_given_up_or_has_panicked_says_so_to_every_call() {
    let mut broken = Crowd::start(&["x"], || Simulation::new(&Scenario::load("twon", &Overrides::new())?));
    broken.advance(1);
    let errors = [broken.call(|_| Ok(())).wait().unwrap_err(), broken.wait().unwrap_err(), broken.frame().unwrap_err()];
    assert!(errors.iter().all(|error| error.to_string().contains("did you mean `town`")) && broken.progress().0 < 1.0);

    let device = device();
    let late = Crowd::start(&["x"], move || {
        // Until the crowd is being dropped, every start succeeds.
        loop {
            Simulation::on(&device, &plaza())?;
        }
    });
    let reply = late.call(|_| Ok(()));
    drop(late);
    assert!(reply.wait().unwrap_err().to_string().contains("given up"));

    let mut crowd = crowd_of(plaza());
    assert!(crowd.call::<()>(|_| panic!("a game's own bug")).wait().is_err() && crowd.wait().is_err());
    assert!(crowd.frame().is_err() && crowd.frame().unwrap_err().to_string().contains("panicked"));
}

#[test]
fn the_calls_of_a_frame_allocate_nothing_on_the_games_thread() {
    let mut crowd = crowd_of(plaza());
    crowd.wait().unwrap();
    let (before, mut events) = (allocations::of_this_thread(), 0);
    for _ in 0..100 {
        events += crowd.frame().unwrap().unwrap().events.iter().filter(|event| event.name == "stroll").count();
        crowd.move_agents(&[(0, [5.0, 5.0, 0.0])]);
        crowd.advance(1);
        crowd.wait().unwrap();
    }
    assert!(before > 0 && events > 200);
    assert_eq!(allocations::of_this_thread(), before);
}
