//! BASIC's sections 5 and 7: events, rooms, reactions and gestures for two.

use madding::{Overrides, Scenario, Simulation, unstable::testing};

use crate::support::*;

/// For each agent, the actions that it goes through in this many ticks, with spaces between.
fn stories(simulation: &mut Simulation, ticks: u32) -> Vec<String> {
    let mut stories = vec![Vec::new(); actions(simulation).len()];
    for _ in 0..ticks {
        simulation.step(1).unwrap();
        stories.iter_mut().zip(actions(simulation)).for_each(|(story, action)| story.push(action));
    }
    let told = |mut story: Vec<String>| {
        story.retain(|action| !action.is_empty());
        story.dedup();
        story.join(" ")
    };
    stories.into_iter().map(told).collect()
}

fn overflow(simulation: &mut Simulation, capacity: &str) -> u64 {
    simulation.summary().unwrap().overflow[capacity]
}

#[test]
fn an_event_and_ranges_of_emotion_select_a_sequence() {
    let mut simulation = start(
        "world.size = [30, 30]\nemotions.contagion = 0\nsignals.knock.feels.fear = 0.3
        groups = { calm.count = 1, nervous = { count = 1, emotion.fear = 0.5 }, hopeful = { count = 1, emotion.hope = 1 }, sad = { count = 1, emotion.distress = 1 } }
        actions = { a.seconds = 1, b.seconds = 1, c.seconds = 1, never.when = false }
        events = [{ at = 1, emit = 'knock' }]
        reactions = [
            { to = 'knock', feeling.fear = [0.6, 2], do = ['c', 'never', 'b', 'a'] },
            { to = 'knock', feeling = { fear = [0.1, 0.6], distress = [0, 0.2] }, do = ['a', 'b'] },
            { to = 'knock', feeling.fear = [0, 0.1], do = 'b' },
        ]",
    );
    assert_eq!(stories(&mut simulation, 80), ["a b", "c b a", "b", ""]);
}

#[test]
fn events_wait_their_turn_by_priority_time_out_and_only_a_critical_one_interrupts_everything() {
    let kinds = ["low", "normal", "high", "critical"];
    let signals =
        String::from_iter(kinds.map(|kind| format!("signals.{kind} = {{ priority = '{kind}', timeout = 20 }}\n")));
    let answers = String::from_iter(
        kinds.map(|kind| format!("[actions.{kind}]\nseconds = 2\n[[reactions]]\nto = '{kind}'\ndo = '{kind}'\n")),
    );
    let events = [
        ("all_at_once", 1, "low"),
        ("all_at_once", 1, "normal"),
        ("all_at_once", 1, "critical"),
        ("all_at_once", 1, "high"),
        ("working", 1, "low"),
        ("working", 2, "normal"),
        ("locked", 1, "high"),
        ("locked", 1, "brief"),
        ("alarmed", 1, "critical"),
        ("reacting", 1, "low"),
        ("reacting", 2, "critical"),
    ];
    let events = String::from_iter(
        events.map(|(group, at, kind)| format!("[[events]]\ngroups = '{group}'\nat = {at}\nemit = '{kind}'\n")),
    );
    let mut simulation = start(&format!(
        "world.size = [30, 30]\n{signals}signals.brief.timeout = 1
        groups = {{ all_at_once.count = 1, working.count = 1, locked.count = 1, alarmed.count = 1, reacting.count = 1 }}
        [actions.work]\ngroups = 'working'\nwhen = 'time < 1'\nscore = 1\nseconds = 9
        [actions.vigil]\ngroups = ['locked', 'alarmed']\nwhen = 'time < 1'\nscore = 1\nseconds = 6\ninterruptible = false
        [[reactions]]\nto = 'brief'\ndo = 'low'\n{answers}{events}"
    ));
    let wanted = ["critical high normal low", "work normal low", "vigil high", "vigil critical", "low critical"];
    assert_eq!(stories(&mut simulation, 130), wanted);
    assert_eq!(["vigil", "work", "low"].map(|action| counts(&mut simulation, action)[1]), [1, 0, 2]);
    assert_eq!(overflow(&mut simulation, "event_queue"), 0);
}

#[test]
fn a_flood_of_lesser_events_is_counted_and_never_costs_a_critical_one() {
    let mut simulation = start(
        "world.size = [30, 30]\nsignals = { chatter.priority = 'high', fire.priority = 'critical' }\ngroups.all.count = 20
        actions = { listen.seconds = 30, escape.seconds = 1 }
        reactions = [{ to = 'chatter', do = 'listen' }, { to = 'fire', do = 'escape' }]
        events = [{ every = 0.5, emit = 'chatter' }, { at = 5, emit = 'fire' }]",
    );
    assert_eq!(stories(&mut simulation, 100), ["listen escape listen"; 20]);
    assert!(overflow(&mut simulation, "event_queue") > 200);
}

#[test]
fn a_critical_event_parts_two_who_hold_each_other() {
    let mut simulation = start(&format!(
        "world.size = [9, 9]\nsignals.fire.priority = 'critical'\nactions.escape.seconds = 9
        actions.talk = {{ groups = 'host', with = 'neighbour', when = 'time < 1', consent = true, score = 1, seconds = 60 }}
        reactions = [{{ to = 'fire', do = 'escape' }}]\nevents = [{{ at = 3, groups = 'guest', emit = 'fire' }}]\n{}{}",
        loner("host", [4.0, 4.0], ""),
        loner("guest", [5.0, 4.0], "")
    ));
    assert_eq!(stories(&mut simulation, 45), ["talk", "talk escape"]);
    assert_eq!((actions(&simulation)[0].as_str(), counts(&mut simulation, "talk")), ("", [1, 0, 1]));
}

#[test]
fn a_room_stirs_those_inside_and_tells_those_who_face_the_door() {
    let mut simulation = start(&format!(
        "world.size = [40, 10]\nemotions = {{ contagion = 0, emotion_reg = 0, mood = 0 }}
        [places]
        hall.rect = [10, 0, 20, 10]
        den.rect = [20, 0, 30, 10]
        end.rect = [39, 0, 40, 10]
        north.rect = [17, 1, 18, 2]
        south.rect = [17, 9, 18, 10]
        [signals]
        came = {{ reach = 'room', field_of_view = 180 }}
        went.reach = 'room'
        visit.reach = 'room'
        [rooms]
        hall = {{ enter = 'came', leave = 'went', aura.hope = 0.01 }}
        den.enter = 'visit'
        [actions]
        cross = {{ groups = 'walker', go = 'end', score = 1 }}
        west = {{ groups = 'facing', go = 'north', score = 1, seconds = 99 }}
        east = {{ groups = 'turned', go = 'south', score = 1, seconds = 99 }}\n{}",
        [
            ("walker", [1.0, 5.0]),
            ("facing", [19.5, 1.5]),
            ("turned", [15.0, 9.5]),
            ("next_door", [29.0, 9.0]),
            ("outside", [9.0, 9.0])
        ]
        .map(|(name, at)| loner(name, at, &(average_but("", 0.5) + "speed = 1.5")))
        .concat()
    ));
    simulation.step(300).unwrap();
    let heard = |name: &str| {
        Vec::from_iter(
            simulation.agents().unwrap().iter().filter(|agent| agent.value(name) == Some(0.0)).map(|agent| agent.id()),
        )
    };
    assert_eq!([heard("came.subject"), heard("went.subject"), heard("visit.subject")], [vec![1], vec![1, 2], vec![3]]);
    values(&simulation, "hope")
        .into_iter()
        .zip([0.067, 0.3, 0.3, 0.0, 0.0])
        .for_each(|(got, wanted)| assert_near(got, wanted, 0.011));
}

#[test]
fn a_gesture_for_two_starts_on_one_tick_or_times_out() {
    let mut simulation = start(&format!(
        "world.size = [30, 4]\nactions.idle = {{ groups = 'late', when = 'time < 1', score = 9, seconds = 2.2 }}
        [actions.shake]\ngroups = ['early', 'late', 'snubbed']\nwith = 'neighbour'\nwhen = 'time < 3.6'\nscore = 1\nsync = 5\nseconds = 2\n{}",
        [("early", 2.0), ("late", 5.0), ("snubbed", 20.0), ("aloof", 21.0)].map(|(name, x)| loner(name, [x, 2.0], "")).concat()
    ));
    let mut began = [None; 3];
    while simulation.ticks() < 70 {
        simulation.step(1).unwrap();
        for (agent, began) in simulation.agents().unwrap().iter().zip(&mut began) {
            let is_at_it = agent.action() == Some("shake") && testing::activity(&simulation, &agent, "stage") == 0.0;
            *began = began.or(is_at_it.then_some(simulation.ticks()));
        }
    }
    assert!(began[0] > Some(25) && began[0] == began[1] && began[2].is_none(), "{began:?}");
    assert_eq!(counts(&mut simulation, "shake"), [3, 2, 1]);
}

#[test]
fn reactions_that_set_each_other_off_are_cut_short_and_counted() {
    let mut simulation = run(
        &format!(
            "world.size = [9, 9]\nsignals.taunt.reach = 'partner'\nactions.retort = {{ with = 'instigator', emit = 'taunt' }}
            actions.begin = {{ groups = 'a', with = 'neighbour', when = 'time < 0.6', score = 1, emit = 'taunt' }}
            reactions = [{{ to = 'taunt', do = 'retort' }}]\n{}{}",
            loner("a", [4.0, 4.0], ""),
            loner("b", [5.0, 4.0], "")
        ),
        300,
    );
    assert_eq!((counts(&mut simulation, "retort"), overflow(&mut simulation, "reaction_chain")), ([8, 8, 0], 1));
}

#[test]
fn the_mood_decider_chooses_between_reactions_and_boredom_fills_the_gaps() {
    let mut simulation = start(&format!(
        "world.size = [30, 30]\nemotions = {{ contagion = 0, emotion_reg = 0.4 }}\nsignals.bang.feels.fear = 1
        actions.sulk = {{ groups = 'seeker', mood.pleasantness = 0.1, seconds = 2 }}
        actions.play = {{ groups = 'seeker', mood.pleasantness = 0.9, seconds = 2 }}
        actions.jump = {{ seconds = 1, mood.pleasantness = 1 }}\nactions.yawn.seconds = 1\nevents = [{{ at = 3, emit = 'bang' }}]
        reactions = [{{ to = 'bang', do = 'jump' }}, {{ groups = 'idler', when = 'bored', do = 'yawn' }}]\n{}{}",
        loner("seeker", [2.0, 2.0], &(average_but("", 0.5) + "decider = 'mood'")),
        loner("idler", [20.0, 20.0], &average_but("", 0.5))
    ));
    // One reaction does not interrupt another, so the idler finishes its yawn first.
    assert_eq!(stories(&mut simulation, 60), ["play jump play", "yawn jump"]);
    assert_eq!(stories(&mut simulation, 60), ["play", "yawn"]);
}

#[test]
#[ignore = "slow"]
fn slow_the_party_goes_as_the_paper_tells_it_and_replays() {
    let report: serde_json::Value = serde_json::from_str(&Folder::new().succeed("validate party --json")).unwrap();
    assert!(report.to_string().contains("slap at a wave"));
    let hash = || {
        let mut simulation = simulate(&Scenario::load("party", &Overrides::new().set("copies", 40)).unwrap());
        simulation.step(800).unwrap();
        simulation.summary().unwrap().state_hash
    };
    assert_eq!(hash(), hash());
}

#[test]
fn mistakes_with_emotions_are_refused_with_a_way_out() {
    let folder = Folder::new();
    let with =
        |more: &str| format!("format = 1\nworld.size = [9, 9]\ngroups.all.count = 1\nsignals.wave = {{}}\n{more}");
    let reacting = |keys: &str| with(&format!("actions.bow.seconds = 1\n[[reactions]]\n{keys}"));
    let cases = [
        (reacting("do = ['bow', 'bwo']"), ["unknown action `bwo`", "s.toml:7"]),
        (reacting("do = []"), ["this list is empty", "s.toml:7"]),
        (reacting("to = 'wave'"), ["`do` is missing", "add `do"]),
        (reacting("to = 'wav'\ndo = 'bow'"), ["unknown signal `wav`", "`wave`"]),
        (reacting("do = 'bow'\nfeeling.fear = [1, 0.5]"), ["this range is empty", "[0.5, 1]"]),
        (
            reacting("do = 'bow'\nfeeling = { fear = [0.5, 1], hope = [0.1, 1] }"),
            ["this range is empty", "both hope and fear"],
        ),
        (reacting("do = 'bow'\nfeeling.fear = [0, 3]"), ["out of range", "from 0 to 2"]),
        (reacting("do = 'bow'\nto = 'wave'\npriority = 'high'"), ["the signal's own", "remove it"]),
        (reacting("do = 'bow'\nwhen = 'memory.hate > 0'"), ["needs another agent", "s.toml:8"]),
        (with("actions.run = { score = 'fear' }"), ["unknown name `fear`", "[emotions]"]),
        (with("signals.bang.feels.fear = 1"), ["`feels` needs emotions", "[emotions]"]),
        (with("groups.all.mood.fear = 1"), ["`fear` needs emotions", "[emotions]"]),
        (with("emotions = {}\ngroups.all.variables.fear = 0"), ["`fear` already means", "my_fear"]),
        (
            with("emotions = {}\ngroups.all.emotion = { joy = 1, distress = 1 }"),
            ["`distress` cannot be used with `joy`", "one scale"],
        ),
        (with("emotions = {}\nevents = [{ at = 1, add.joy = 1, set.distress = 0 }]"), ["its opposite", "one scale"]),
        (with("emotions.contagion = -1"), ["out of range", "from 0 to 100"]),
        (with("rooms.attic = {}"), ["unknown place `attic`", "s.toml:5"]),
        (with("signals.nod.reach = 'partner'\nactions.nod = { score = 1, emit = 'nod' }"), ["for a partner", "`with`"]),
        (with("actions.shake = { score = 1, sync = 2 }"), ["`sync` is only", "`with`"]),
    ];
    for (text, wanted) in cases {
        folder.write("s.toml", text);
        folder.refuse("check s.toml", &wanted);
    }
}
