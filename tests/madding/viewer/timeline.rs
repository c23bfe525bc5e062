//! The timeline, events and findings.

use std::collections::BTreeMap;

use super::*;

impl Session {
    fn type_time(&mut self, text: &str) {
        self.ui.get_by_role_and_label(Role::SpinButton, "Go to").focus();
        self.ui.run_steps(2);
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.event(Event::Text(text.to_owned()));
        self.key(Key::Enter);
    }

    /// Gives the tick that it came to, and the state hash there.
    fn go_to(&mut self, time: &str) -> (u32, String) {
        self.type_time(time);
        self.settle();
        moment(self.simulation())
    }

    /// Presses the button at the first of these shares of the timeline's length, and lets go at the last.
    fn scrub(&mut self, shares: &[f32]) -> (u32, String) {
        let track = self.ui.get_by_label("Timeline").rect().shrink(6.0);
        let at = |share: &f32| track.lerp_inside(egui::vec2(*share, 0.5));
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        let press = |share, pressed| Event::PointerButton { pos: at(share), button, pressed, modifiers };
        let events = [Event::PointerMoved(at(&shares[0])), press(&shares[0], true)].into_iter();
        let events = events.chain(shares[1..].iter().map(|share| Event::PointerMoved(at(share))));
        events.chain([press(&shares[shares.len() - 1], false)]).for_each(|event| self.ui.event(event));
        self.settle();
        moment(self.simulation())
    }
}

fn moment(simulation: &mut Simulation) -> (u32, String) {
    (simulation.ticks(), simulation.summary().unwrap().state_hash)
}

#[test]
fn a_moment_reached_by_scrubbing_has_the_hash_of_a_straight_run() {
    let body = "seconds = 40\nworld.size = [20, 20]\nparameters.haste = 1
        places = { spots.scatter = 9, stall = { rect = [8, 8, 12, 12], obstacle = 'absent' } }
        groups.all = { count = 30, variables.rush = 0 }
        actions.roam = { go = 'spots', score = 'random()', add.rush = 'haste' }
        events = [{ at = 13, build = 'stall' }]";
    let mut plain = start(body);
    let straight = BTreeMap::from([100, 129, 169, 170, 181, 220, 223, 240, 300, 310, 360, 371].map(|tick| {
        plain.step(tick - plain.ticks()).unwrap();
        plain.set_parameter("haste", if tick < 223 { 1.0 } else { 2.0 }).unwrap();
        (tick, moment(&mut plain))
    }));

    let mut session = Session::open(body, "FILE --at 0");
    session.ui.state_mut().folder = session.folder.path("");
    for checkpoints in [0, 4, 40] {
        session.go_to("0");
        session.ui.state_mut().limit_checkpoints(checkpoints).unwrap();
        assert_eq!(session.go_to("22.3").0, 223);
        session.set(Role::Slider, "haste", 2.0);
        for (time, tick) in [("0:37.1", 371), ("24 s", 240), ("12.9", 129), ("22.3", 223), ("36", 360)] {
            assert_eq!(session.go_to(time), straight[&tick], "{checkpoints} checkpoints");
        }
    }
    assert_eq!(session.scrub(&[0.25]), straight[&100]);
    assert_eq!(session.scrub(&[0.1, 0.9, 0.2, 0.75]), straight[&300]);
    assert!(session.go_to("soon") == straight[&300] && session.shows("That is not a time"));
    session.press("22.3 s: Set haste to 2");
    session.settle();
    assert_eq!(moment(session.simulation()), straight[&223]);
    session.go_to("17");
    session.press("Menu");
    session.press("Snapshot");

    // A change in the past drops the future, and is itself replayed.
    session.press("Cheer");
    session.click([4.0, 4.0]);
    assert!(session.shows("17 s: Changed the mood") && !session.shows("Set haste"));
    let (poked, later) = (moment(session.simulation()), session.go_to("31"));
    assert!(poked != straight[&170] && later != straight[&310]);
    assert_eq!([session.go_to("16.9"), session.go_to("17")], [straight[&169].clone(), poked]);
    assert_eq!(session.go_to("31"), later);

    // A long seek gives the window its frames, and can be stopped.
    session.type_time("99999");
    assert!(session.shows("Seeking 99999 s"));
    session.press("Stop here");
    session.settle();

    let saved = session.folder.path("s-1.madding");
    session.ui.state_mut().open(&saved);
    session.until(|session| session.title().contains("at 17 s"));
    for (time, tick) in [("22", 220), ("18.1", 181), ("3", 170)] {
        assert_eq!(session.go_to(time), straight[&tick]);
    }
}

#[test]
fn events_are_announced_and_marked_and_frequent_ones_are_not() {
    let body = "seconds = 90\ncopies = 2\nparameters.loud = [1, 0]\nworld = { size = [20, 20], variables.late = 0 }
        places = { well.spots = [[5, 5]], side_gate = { rect = [15, 0, 16, 3], door = 'shut' } }
        groups = { all = { count = 9, variables.n = 0 }, criers = { count = 3, variables.n = 0 } }
        events = [
            { name = 'bell', at = 2, place = 'well', radius = 50, add.n = 1 },
            { name = 'shout', groups = 'criers', when = 'loud > 0 and time > 7', add.n = 1 },
            { name = 'curfew', when = 'time > 11.95', open = 'side_gate' },
            { name = 'hunger', every = 1, add.n = 1 },
            { name = 'chime', every = 10, add.n = 1 },
            { name = 'never', at = 14, when = 'n < 0', add.n = 1 },
        ]";
    let mut session = Session::open(body, "FILE --at 1");
    let says = |session: &Session, line: &str| session.ui.query_by_label(line).is_some();
    assert!(session.shows("2 s: Bell at well (planned)") && !says(&session, "Bell at well"));
    session.go_to("3");
    assert!(says(&session, "Bell at well") && says(&session, "12 agents"));
    session.go_to("8");
    assert!(says(&session, "Shout") && says(&session, "3 agents") && !says(&session, "Bell at well"));
    session.go_to("75");
    assert!(session.shows("40 s: Chime") && !session.shows("50 s: Chime"));
    assert!(!session.shows("Hunger") && !session.shows("Never"));
    session.press("12 s: Curfew: side gate opens");
    session.settle();
    assert!(session.simulation().ticks() == 120 && says(&session, "Curfew: side gate opens"));

    session.set(Role::SpinButton, "Copy", 1.0);
    session.go_to("0");
    session.go_to("8");
    assert!(session.shows("2 s: Bell at well") && !session.shows("Shout"));
}

#[test]
fn the_findings_are_those_of_a_run_and_a_click_goes_to_the_place_the_moment_and_an_example() {
    let cast = stander("low", [24.0, 10.0, 0.0], "speed = 1") + &stander("high", [4.0, 15.0, 3.5], "speed = 1");
    let body = format!(
        "seconds = 12\ncopies = 2\nparameters.glad = [0, 1]\nfindings = {{ mood_lock.seconds = 4, endless_wait.seconds = 5 }}
        {}{cast}actions.wait = {{ groups = 'low', score = 1, until = 'x < 0' }}
        actions.fly = {{ when = 'false', score = 9 }}
        events = [{{ every = 1, groups = 'high', set.pleasantness = 'glad' }}]",
        house()
    );
    let mut plain = run(&body, 120);
    let (findings, hash) = (plain.summary().unwrap().findings, moment(&mut plain));
    let kinds = Vec::from_iter(findings.iter().map(|finding| finding.kind.as_str()));
    assert_eq!(kinds, ["endless_wait", "dead_action", "mood_lock"]);

    let mut session = Session::open(&body, "FILE --at 2 --floor ground");
    session.key(Key::N);
    session.until(|session| session.shows("Up to 2 s, nothing seems wrong") && session.shows("Too early to say (1)"));
    session.go_to("12");
    session.until(|session| session.shows("Up to 12 s"));
    assert!(session.shows("Findings (3)"));
    assert!(findings.iter().all(|finding| session.shows(&finding.message.replace('`', ""))));
    assert_eq!(moment(session.simulation()), hash);

    let (lock, example) = (&findings[2], &findings[2].examples[0]);
    session.press("Go to Mood lock: pleasantness");
    session.settle();
    session.ui.run_steps(24);
    assert!(session.title().contains(&format!("paused at {} s", lock.time)) && session.title().contains("#1 "));
    assert!(example.copy == 1 && session.shows("Findings (3)") && session.shows(&lock.hint.replace('`', "")));
    // The upper floor shows, with the example in the middle, so a click there picks it again.
    let [x, y] = example.position.unwrap();
    let at = session.ui.state().on_screen([x, y, 3.8]);
    assert!(at.x > 400.0 && at.x < 1000.0, "{at}");
    session.key(Key::Escape);
    session.ui.run_steps(24);
    session.click_at(session.ui.state().on_screen([x, y, 3.8]));
    assert!(session.title().contains("#1 "), "{}", session.title());
}
