//! Episodes in a scenario that has emotions too: the two are one state.

use madding::{Overrides, Simulation};

use crate::support::*;

/// The mean of a value over the agents of one copy, leaving out the first, who is an actor.
fn mean_in(simulation: &Simulation, copy: u32, value: impl Fn(&madding::Agent) -> f64) -> f64 {
    let agents = simulation.agents().unwrap();
    mean(&Vec::from_iter(agents.iter().filter(|it| it.copy() == copy && it.id() > 0).map(|it| value(&it))))
}

#[test]
fn the_greatest_fear_starts_an_episode_of_fear() {
    assert_eq!(episode(&run_case("mind/fear-without-episode", &Overrides::new())), "fear");
}

#[test]
fn with_no_glue_fear_and_anger_pass_through_every_layer() {
    const CASES: [u32; 5] = [0, 2, 3, 6, 7];
    let [control, scared, phobic, insulted, slighted] = CASES;
    let mut simulation = simulate(&case("mind/all-layers", &Overrides::new()));
    simulation.step(305).unwrap();
    let value = |copy, name| mean_in(&simulation, copy, |agent| agent.value(name).unwrap());
    let episode =
        |copy| mean_in(&simulation, copy, |it| madding::unstable::testing::activity(&simulation, it, "episode"));
    let fled = |copy| mean_in(&simulation, copy, |agent| f64::from(agent.action() == Some("hide")));
    assert_eq!(CASES.map(episode), [0.0, 3.0, 3.0, 4.0, 4.0]);
    assert!(value(phobic, "fear") > 1.4 && value(insulted, "anger") > 0.9);
    assert_near(value(scared, "intensity.fear"), 5.0 * value(scared, "fear"), 1e-5);
    assert_near(fled(control), 0.43, 0.1);
    assert_eq!([scared, phobic, insulted, slighted].map(fled), [1.0, 1.0, 0.0, 0.0]);
    assert_near(value(control, "kind_to_master"), 0.5, 1e-4);
    assert!(value(slighted, "kind_to_master") < 0.4);
}

#[test]
fn either_name_changes_the_one_state_and_effects_on_one_pair_add_up() {
    let mut simulation = run(
        "world.size = [5, 5]\nemotions = { emotion_reg = 0, contagion = 0 }\nepisodes.threshold = 10\ngroups.all.count = 1
        events = [{ at = 0, add = { intensity.joy = 5, intensity.sadness = 2, fear = 0.2, intensity.fear = 2 }, set.hate = 0.3 }]",
        5,
    );
    for (name, wanted) in [("joy", 0.6), ("intensity.sadness", 0.0), ("fear", 0.6), ("intensity.disgust", 1.5)] {
        assert_near(values(&simulation, name)[0], wanted, 1e-5);
    }
    simulation.set("intensity.anger", [(0, 4.0)]).unwrap();
    simulation.set("intensity.sadness", [(0, 0.0)]).unwrap();
    let read = simulation.read(&["anger", "intensity.anger", "joy"]).unwrap().wait().unwrap();
    read.values().iter().zip([0.8, 4.0, 0.6]).for_each(|(&got, wanted)| assert_near(got.into(), wanted, 1e-5));
}

#[test]
fn an_episode_holds_its_emotion_at_a_threshold_that_is_a_formula_and_then_spends_it() {
    let mut simulation = run(
        &format!(
            "world.size = [5, 5]\nemotions = {{ emotion_reg = 0.2, contagion = 0, mood_update = 0 }}
            episodes = {{ threshold = 9, thresholds.anger = 'patience', seconds = 10 }}
            [groups.short]\ncount = 1\nemotion = {{ anger = 1, hope = 1 }}\nvariables = {{ patience = 4, bar = 0 }}\n{}
            [groups.long]\nlike = 'short'\nvariables.patience = 6
            [[events]]\nat = 1\nset.bar = 'threshold.anger + threshold.fear / 10'",
            average_but("", 0.5)
        ),
        90,
    );
    assert_eq!(episode(&simulation), "anger");
    values(&simulation, "bar").into_iter().zip([4.9, 6.9]).for_each(|(got, wanted)| assert_near(got, wanted, 1e-5));
    let anger = values(&simulation, "anger");
    assert_near(anger[0], 0.8, 1e-5);
    assert!(anger[1] < 0.2);
    simulation.step(25).unwrap();
    assert_eq!((episode(&simulation), values(&simulation, "anger")[0]), ("neutral", 0.0));
    assert_near(values(&simulation, "hope")[0], (-0.2 * 11.5f64).exp(), 0.02);
}

#[test]
fn a_phobia_sends_an_agent_running_from_what_it_saw_and_frightens_a_friend() {
    let phobic = "quirks.phobia = 1\nvariables.spiders.count = 'other.group.spider'";
    let groups = [("phobic", [15.0, 15.0], phobic), ("spider", [15.0, 18.0], ""), ("friend", [15.5, 14.0], "")];
    let simulation = run(
        &format!(
            "world.size = [30, 30]\nemotions = {{}}\nquirks.phobia = {{ test = 'spiders > 0', episode = 'fear' }}
            actions.run = {{ groups = 'phobic', flee = 8, score = 1, when = 'time > 3', seconds = 60 }}\n{}",
            groups.map(|(name, at, keys)| loner(name, at, &format!("{keys}\n{}", average_but("", 0.5)))).concat()
        ),
        130,
    );
    assert!(positions(&simulation)[0][1] < 9.0, "{:?}", positions(&simulation));
    assert!(values(&simulation, "fear")[2] > 0.1);
}

#[test]
fn a_phobia_that_is_not_set_off_leaves_the_threat_where_it_is() {
    let wary = "quirks.crowds = 1\nvariables.company.count = true";
    let simulation = run(
        &format!(
            "world.size = [40, 10]\nsight = 15\nemotions.contagion = 0\nquirks.crowds = {{ test = 'company > 5', episode = 'fear' }}
            places.fire.circle = [11, 5, 1]\nsignals.bang = {{ feels.fear = 0.6, groups = 'wary' }}
            events = [{{ at = 2, place = 'fire', radius = 10, emit = 'bang' }}]
            actions.run = {{ groups = 'wary', flee = 6, score = 1, seconds = 60 }}\n{}{}",
            loner("wary", [14.0, 5.0], wary),
            loner("friend", [24.0, 5.0], ""),
        ),
        100,
    );
    assert!(positions(&simulation)[0][0] > 18.0, "{:?}", positions(&simulation));
}

#[test]
fn an_episode_spreads_through_a_crowd_and_then_dies_down() {
    let mut simulation = start(
        "world.size = [12, 12]\nemotions.contagion = 1\nepisodes.seconds = 10\nquirks.phobia = { episode = 'fear', seconds = 10 }
        groups = { phobic = { count = 15, quirks.phobia = 1 }, crowd.count = 150 }
        events = [{ at = 1, set.trigger.phobia = true }]\nmeasures.afraid = { groups = 'crowd', count = 'episode.fear' }",
    );
    simulation.step(100).unwrap();
    assert!(measure(&mut simulation, "afraid") > 15.0);
    simulation.step(1500).unwrap();
    assert_eq!(measure(&mut simulation, "afraid"), 0.0);
}

#[test]
fn each_extreme_emotion_has_a_gesture_of_its_own() {
    let groups = EMOTIONS.map(|name| {
        format!("{name} = {{ count = 1, emotion.{name} = 2 }}\nless_{name} = {{ count = 1, emotion.{name} = 1.5 }}\n")
    });
    let mut simulation = start(&format!(
        "world.size = [20, 20]\nemotions = {{ emotion_reg = 0, contagion = 0 }}\n[groups]\n{}",
        groups.concat()
    ));
    let mut poses_later = || {
        simulation.step(1).unwrap();
        Vec::from_iter(madding::unstable::testing::looks(&simulation).unwrap().iter().map(|looks| looks.1))
    };
    let frames = Vec::from_iter((0..30).map(|_| poses_later()));
    let apart = |a: [f32; 8], b: [f32; 8]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let swing = |agent: usize| frames.windows(2).map(|two| apart(two[0][agent], two[1][agent])).fold(0.0, f32::max);
    for n in 0..EMOTIONS.len() {
        assert!(swing(2 * n) > 0.03 && swing(2 * n + 1) < 0.01, "{}: {}", EMOTIONS[n], swing(2 * n));
        assert!((0..n).all(|earlier| apart(frames[0][2 * n], frames[0][2 * earlier]) > 0.3), "{}", EMOTIONS[n]);
    }
}

#[test]
fn check_says_what_a_reaction_or_a_dialogue_has_turned_on() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nworld.size = [5, 5]\ngroups.all.count = 1\nactions.jump = {}\ndialogues.d.nodes.hello.say = 'Yes?'
        reactions = [{ when = false, do = 'jump' }]",
    );
    let printed = folder.succeed("check s.toml");
    for words in
        ["emotions, turned on by `reactions`", "speed", "`emotions.walk = 0`", "episodes, turned on by `dialogues`"]
    {
        assert!(printed.contains(words), "{printed}");
    }
    folder.refuse("check s.toml --set episodes.threshold=threshold.joy", &["cannot read `worth` or `threshold`"]);
}
