//! BASIC's section 4: how events and time change emotion, mood, memory and traits.

use madding::{Simulation, unstable::testing};

use crate::{
    reference::basic::{Character, Weights},
    support::*,
};

/// Two agents who stand side by side, out of everyone else's sight. The second counts its turns.
fn couple(n: usize, first: &str, second: &str) -> String {
    let x = 2.0 + 12.0 * n as f64;
    loner(&format!("a{n}"), [x, 2.0], first)
        + &loner(&format!("b{n}"), [x + 1.0, 2.0], &format!("variables.turns = 0\n{second}"))
}

fn with_insults(couples: &[(String, String)], more: &str) -> Simulation {
    let groups = String::from_iter(couples.iter().enumerate().map(|(n, keys)| couple(n, &keys.0, &keys.1)));
    let seconds = Vec::from_iter((0..couples.len()).map(|n| format!("b{n}")));
    start(&format!(
        "world.size = [400, 4]\n{more}\n{groups}
        [signals.insult]\nreach = 'partner'\nfeels = {{ anger = 0.4, joy = 0.2 }}
        [actions.insult]\ngroups = {seconds:?}\nwith = 'neighbour'\nwhen = 'time > 1 + 20 * turns and turns < 2'
        score = 1\nemit = 'insult'\nadd.turns = 1"
    ))
}

fn average() -> String {
    average_but("", 0.5)
}

#[test]
fn a_zero_event_changes_nothing() {
    let body = |events: &str| {
        format!(
            "world.size = [20, 20]\nemotions.contagion = 0\nsignals.nothing = {{}}
            [groups.neutral]\ncount = 20\n[groups.upset]\ncount = 20\nemotion.fear = 1\nmood.anger = 0.5\n{events}"
        )
    };
    let (before, after) = (start(&body("")), run(&body("[[events]]\nevery = 1\nemit = 'nothing'"), 200));
    let undisturbed = run(&body(""), 200);
    assert!(values(&after, "nothing.time").iter().all(|&time| time > 18.0));
    let moods = EMOTIONS.map(|name| format!("mood.{name}"));
    for name in EMOTIONS.into_iter().chain(moods.iter().map(String::as_str)).chain(TRAITS).chain(["pleasantness"]) {
        assert_eq!(values(&after, name)[..20], values(&before, name)[..20], "{name}");
        assert_eq!(values(&after, name), values(&undisturbed, name), "{name}");
    }
}

#[test]
fn an_event_is_appraised_by_the_equations_4_1_to_4_4() {
    let weights = Weights { mood: 0.7, memory: 0.9, ffm: 1.3, event_receive: 0.8 };
    let any =
        |names: &[&str]| Vec::from_iter(names.iter().map(|name| format!("{name} = {{ min = 0, max = 1 }}"))).join(", ");
    // With every rate at 0, nothing but the event changes an emotion in a round of thinks.
    let mut simulation = start(&format!(
        "world.size = [30, 30]\ngroups.boss.actor = true\ngroups.clerk.actor = true
        emotions = {{ mood = {}, memory = {}, ffm = {}, event_receive = {}, emotion_reg = 0, mood_reg = 0, memory_reg = 0, contagion = 0, drift = 0 }}
        signals = {{ praise.feels = {{ joy = 0.2, love = 0.1, fear = 0.05 }}, blame.feels = {{ anger = 0.25, distress = 0.1 }} }}
        events = [
            {{ at = 0.1, groups = 'folk', from = 'boss', emit = 'praise' }},
            {{ at = 0.6, groups = 'folk', from = 'clerk', emit = 'blame' }},
            {{ at = 1.1, groups = 'folk', from = 'boss', emit = 'blame' }},
            {{ at = 1.6, groups = 'folk', emit = 'praise' }},
        ]
        [groups.folk]\ncount = 100\ntraits = {{ {} }}\nfactors = {{ reflection = 0, {} }}
        emotion = {{ relief = {{ min = 0, max = 0.5 }}, fear = 0.2 }}\nmood = {{ hate = {{ min = 0, max = 0.5 }}, joy = 0.3 }}",
        weights.mood,
        weights.memory,
        weights.ffm,
        weights.event_receive,
        any(&TRAITS),
        any(&["social_knowledge", "personal_goals", "affective_experience"]),
    ));
    let folk = |simulation: &Simulation| {
        let (agents, memories) = (simulation.agents().unwrap(), testing::memories(simulation).unwrap());
        Vec::from_iter(agents.iter().zip(memories).skip(2).map(|(agent, memories)| Character::of(&agent, &memories)))
    };
    let (praise, blame) = ([0.2, -0.05, 0.0, 0.0, 0.1], [-0.1, 0.0, 0.0, -0.25, 0.0]);
    for (event, source) in [(praise, Some(0)), (blame, Some(1)), (blame, Some(0)), (praise, None)] {
        let before = folk(&simulation);
        simulation.step(5).unwrap();
        for (before, after) in before.iter().zip(folk(&simulation)) {
            for (pair, felt) in before.felt(&weights, event, source).into_iter().enumerate() {
                assert_near(after.emotion[pair], (before.emotion[pair] + felt).clamp(-2.0, 2.0), 1e-5);
                // Half of it is remembered of the source, to the nearest 2/511.
                let remembered = before.memory_of(source)[pair] + source.map_or(0.0, |_| felt / 2.0);
                assert_near(after.memory_of(source)[pair], remembered, 1.001 / 511.0);
            }
        }
    }
}

#[test]
fn halving_the_tick_and_the_think_changes_little() {
    let [coarse, fine] = [(0.2, 0.4), (0.1, 0.2)].map(|(tick, think)| {
        let body = format!(
            "tick = {tick}\nthink = {think}\nworld.size = [12, 6]\nemotions.drift = 0.01\nplaces.den.rect = [0, 0, 5, 6]
            rooms.den.aura.anger = 0.03\n[groups.all]\ncount = 60\nemotion.fear = {{ min = 0, max = 1.5 }}"
        );
        run(&body, (32.0 / tick) as u32)
    });
    for (name, least) in [("fear", 0.2), ("anger", 0.2), ("mood.fear", 0.2), ("mood.anger", 0.1), ("energy", 0.2)] {
        let [coarse, fine] = [&coarse, &fine].map(|simulation| mean(&values(simulation, name)));
        assert!(fine > least, "{name} is {fine}");
        assert_near(coarse, fine, 0.05 * fine);
    }
}

/// What one who is insulted twice goes through.
#[derive(Debug)]
struct Course {
    /// Just after the first insult, just before the second, and just after that.
    anger: [f64; 3],
    joy: f64,
    mood: f64,
    drift: f64,
    /// Of the one who insults it.
    other_anger: f64,
}

/// A trait or a factor, and something that must rise with it.
type Claim = (&'static str, fn(&Course) -> f64);

fn check_directions(claims: &[Claim]) {
    let keys = |name: &str, value: f64| match name {
        _ if TRAITS.contains(&name) => (average_but(name, value), average()),
        "expectation" => (average(), average() + &format!("factors.expectation = {value}")),
        "personal_goals" => (average_but("neuroticism", 0.9) + &format!("factors.{name} = {value}"), average()),
        _ => (average() + &format!("factors.{name} = {value}"), average()),
    };
    let couples = Vec::from_iter(claims.iter().flat_map(|claim| [keys(claim.0, 0.1), keys(claim.0, 0.9)]));
    let mut simulation = with_insults(&couples, "emotions = { contagion = 0, drift = 0.02 }");
    let [born, first, between, second, last] = [0, 30, 200, 230, 400].map(|ticks| {
        simulation.step(ticks - simulation.ticks()).unwrap();
        ["anger", "joy", "mood.anger", "neuroticism"].map(|name| values(&simulation, name))
    });
    let course = |n: usize| Course {
        anger: [first[0][n], between[0][n], second[0][n]],
        joy: first[1][n],
        mood: between[2][n],
        drift: last[3][n] - born[3][n],
        other_anger: first[0][n + 1],
    };
    for (n, (name, measure)) in claims.iter().enumerate() {
        let [low, high] = [course(4 * n), course(4 * n + 2)];
        assert!(measure(&high) > measure(&low) + 0.01 * measure(&low).abs(), "{name}: {low:?} {high:?}");
    }
}

#[test]
fn each_trait_acts_as_the_paper_says() {
    check_directions(&[
        ("extraversion", |course| course.anger[0]),
        ("neuroticism", |course| course.anger[0]),
        ("neuroticism", |course| course.mood / course.anger[0]),
        ("openness", |course| course.mood),
        ("openness", |course| course.drift),
        ("agreeableness", |course| -course.anger[0]),
        ("agreeableness", |course| course.joy),
        ("conscientiousness", |course| course.anger[0]),
    ]);
}

#[test]
fn each_factor_acts_as_the_paper_says() {
    check_directions(&[
        ("social_knowledge", |course| course.anger[2] - course.anger[1]),
        ("personal_goals", |course| course.anger[0]),
        ("reflection", |course| course.mood),
        ("affective_experience", |course| course.anger[2] - course.anger[1]),
        ("self_regulation", |course| -course.anger[1] / course.anger[0]),
        ("expectation", |course| course.other_anger),
    ]);
}

#[test]
fn an_average_agent_feels_an_event_as_it_is_and_remembers_half_of_who_caused_it() {
    let mut simulation = with_insults(&[(average(), average())], "emotions = { contagion = 0, emotion_reg = 0 }");
    simulation.step(30).unwrap();
    assert_near(values(&simulation, "anger")[0], 0.4, 1e-4);
    assert_near(values(&simulation, "joy")[0], 0.2, 1e-4);
    let memories = testing::memories(&simulation).unwrap();
    let [(1, [joy, 0.0, 0.0, pride, 0.0])] = memories[0][..] else { panic!("{memories:?}") };
    assert_near(joy.into(), 0.1, 0.003);
    assert_near(pride.into(), -0.2, 0.003);
}

#[test]
fn left_alone_emotion_fades_first_then_mood_then_memory() {
    let mut simulation = with_insults(&[(average(), average())], "tick = 0.25\nemotions.contagion = 0");
    let mut series = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..240 {
        simulation.step(40).unwrap();
        series[0].push(values(&simulation, "anger")[0]);
        series[1].push(values(&simulation, "mood.anger")[0]);
        // Reading memories builds a probe, so it is done seldom.
        let is_read = series[0].len() % 20 == 3;
        let read = || -f64::from(testing::memories(&simulation).unwrap()[0][0].1[3]);
        series[2].push(if is_read { read() } else { series[2].last().copied().unwrap_or(0.0) });
    }
    let halved = series.map(|series| {
        let peak = (0..series.len()).max_by(|&a, &b| series[a].total_cmp(&series[b])).unwrap();
        peak + series[peak..].iter().position(|&value| value < series[peak] / 2.0).expect("it fades")
    });
    assert!(2 * halved[0] < halved[1] && 2 * halved[1] < halved[2], "{halved:?}");
}

#[test]
fn values_stay_within_two_and_the_mood_that_formulas_read_follows_and_comes_back() {
    let mut simulation = run(
        "world.size = [9, 9]\nemotions = { event_receive = 100, mood_reg = 'if(time < 60, 0, 1)', emotion_reg = 'if(time < 60, 0, 1)' }
        signals.horror.feels = { fear = 2, hate = 2, distress = 2 }
        [groups.all]\ncount = 40\nmood.pleasantness = -0.5\nfactors.reflection = 1
        [[events]]\nevery = 0.5\nwhen = 'time < 60'\nemit = 'horror'\nadd.anger = 50",
        590,
    );
    for name in ["fear", "hate", "anger"] {
        assert!(values(&simulation, name).iter().all(|&value| value == 2.0), "{name}");
        assert!(values(&simulation, &format!("mood.{name}")).iter().all(|value| (1.0..=2.0).contains(value)), "{name}");
    }
    assert!(mean(&values(&simulation, "pleasantness")) < -0.98 && mean(&values(&simulation, "energy")) > 0.98);
    simulation.step(400).unwrap();
    values(&simulation, "pleasantness").into_iter().for_each(|value| assert_near(value, -0.5, 0.02));
    values(&simulation, "energy").into_iter().for_each(|value| assert_near(value, 0.0, 0.02));
}

#[test]
fn fear_and_anger_differ_in_dominance() {
    let body = "world.size = [30, 30]\nemotions = { contagion = 0, mood_reg = 0 }
        groups.afraid = { count = 1, mood.fear = 1 }\ngroups.angry = { count = 1, mood.anger = 1 }";
    let simulation = run(body, 10);
    for (axis, wanted) in [("pleasantness", [-0.64, -0.51]), ("energy", [0.6, 0.59]), ("dominance", [-0.43, 0.25])] {
        values(&simulation, axis).into_iter().zip(wanted).for_each(|(got, wanted)| assert_near(got, wanted, 0.004));
    }
}

/// Everyone lives in one room that never lets up, which is the case that made all of the paper's characters alike.
fn traits_keep_their_spread(seconds: u32, drift: f64) {
    let uniform = String::from_iter(TRAITS.map(|name| format!("traits.{name} = {{ min = 0, max = 1 }}\n")));
    let mut simulation = start(&format!(
        "tick = 0.25\nworld.size = [12, 12]\nemotions.drift = {drift}\nplaces.all.rect = [0, 0, 12, 12]
        rooms.all.aura = {{ joy = 0.1, love = 0.05 }}\n[groups.all]\ncount = 64\n{uniform}"
    ));
    let sd = |values: &[f64]| mean(&Vec::from_iter(values.iter().map(|value| (value - mean(values)).powi(2)))).sqrt();
    let born = TRAITS.map(|name| values(&simulation, name));
    simulation.step(4 * seconds).unwrap();
    for (name, born) in TRAITS.into_iter().zip(born) {
        let now = values(&simulation, name);
        assert!((mean(&now) - mean(&born)).abs() > 0.08, "{name} has not moved");
        assert!(sd(&now) >= 0.8 * sd(&born), "{name}: {} from {}", sd(&now), sd(&born));
    }
}

#[test]
fn traits_move_and_keep_their_spread_when_they_drift_sixty_times_as_fast() {
    traits_keep_their_spread(600, 0.06);
}

#[test]
#[ignore = "slow"]
fn slow_traits_keep_their_spread_through_ten_hours() {
    traits_keep_their_spread(36_000, 0.001);
}

#[test]
fn an_effect_on_an_emotion_moves_its_pair() {
    let cases = [
        ("hope = 0.5", "add.fear = 0.7"),
        ("fear = 0.5", "add.fear = -2"),
        ("hope = 0.5", "set.fear = 0"),
        ("hope = 0.5", "set.fear = 1"),
    ];
    let case = |(n, (start, effect))| {
        format!("[groups.g{n}]\ncount = 1\nemotion.{start}\n[[events]]\nat = 0\ngroups = 'g{n}'\n{effect}\n")
    };
    let body = "world.size = [9, 9]\nemotions = { contagion = 0, emotion_reg = 0 }\n";
    let simulation = run(&(body.to_owned() + &String::from_iter(cases.into_iter().enumerate().map(case))), 10);
    for (name, wanted) in [("fear", [0.2, 0.0, 0.0, 1.0]), ("hope", [0.0, 0.0, 0.5, 0.0])] {
        values(&simulation, name).into_iter().zip(wanted).for_each(|(got, wanted)| assert_near(got, wanted, 1e-6));
    }
}

#[test]
fn a_memory_goes_when_its_tie_is_given_to_another() {
    // One after another, twelve come by, insult the same agent and walk off.
    let mut simulation = start(&format!(
        "world.size = [40, 6]\nemotions = {{ contagion = 0, memory = 0, memory_reg = 0 }}
        places.door = {{ rect = [39, 0, 40, 6], exit = true }}\nplaces.gate.rect = [0, 2, 1, 4]
        signals.insult = {{ reach = 'partner', feels.hate = 0.4 }}
        {}[groups.passers]\ncount = 12\nspawn = 'gate'\narrivals.rate = 0.2\nvariables.done = 0
        [actions.insult]\ngroups = 'passers'\nwith = 'neighbour'\nwhen = 'other.group.butt and done == 0'\nscore = 2\nemit = 'insult'\nset.done = 1
        [actions.go]\ngroups = 'passers'\ngo = 'door'\nscore = 1",
        loner("butt", [4.0, 3.0], &(average() + "factors.social_knowledge = 0"))
    ));
    simulation.step(700).unwrap();
    let memories = &testing::memories(&simulation).unwrap()[0];
    assert!(memories.len() == 8 && memories.iter().any(|memory| memory.0 == 12), "{memories:?}");
    memories.iter().for_each(|memory| assert_near(memory.1[4].into(), -0.2, 0.003));
}

#[test]
fn a_mind_too_long_for_one_buffer_keeps_every_column() {
    let variables = String::from_iter((0..60).map(|n| format!("variables.v{n} = {{ start = {n}, rate = 1 }}\n")));
    let simulation = run(
        &format!(
            "world.size = [9, 9]\nemotions = {{}}\n[groups.all]\ncount = 30\n{variables}[[events]]\nat = 0\nadd.v59 = 'if(v0 + v58 > 58, 1, 0)'"
        ),
        50,
    );
    for n in 0..60 {
        values(&simulation, &format!("v{n}"))
            .into_iter()
            .for_each(|value| assert_near(value, f64::from(n + n / 59) + 4.8, 0.25));
    }
}
