//! Feelings that travel, and how they change a walk.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

/// `panic` at a sixth of its size, where its walls are 2.4 m thick.
fn panic(overrides: Overrides) -> Simulation {
    simulate(&Scenario::load("panic", &overrides.agents(16_000)).unwrap())
}

#[test]
#[ignore = "slow"]
fn slow_in_panic_fear_travels_as_a_front_stays_out_of_the_garden_and_dies_down() {
    let mut simulation = panic(Overrides::new());
    let first = positions(&simulation);
    simulation.step(95).unwrap();
    assert_eq!(measure(&mut simulation, "mean_fear"), 0.0);
    let mut caught = vec![f64::INFINITY; first.len()];
    for second in 1..=30 {
        simulation.step(10).unwrap();
        for (caught, fear) in caught.iter_mut().zip(values(&simulation, "fear")) {
            *caught = caught.min(if fear > 0.25 { second.into() } else { f64::INFINITY });
        }
    }
    // Along the top of the map, ring after ring is reached whole, and later than the one before.
    let ring = |from: f64| {
        let is_in = |at: [f64; 2]| at[1] < 28.0 && (from..from + 3.0).contains(&distance(at, [0.0; 2]));
        Vec::from_iter(first.iter().zip(&caught).filter(|agent| is_in(*agent.0)).map(|agent| *agent.1))
    };
    for (near, far) in [(15.0, 30.0), (30.0, 45.0)] {
        let (last_of_near, first_of_far) =
            (ring(near).into_iter().fold(0.0, f64::max), ring(far).into_iter().fold(99.0, f64::min));
        assert!(
            last_of_near < first_of_far && first_of_far < 30.0,
            "{near} m by {last_of_near} s, {far} m from {first_of_far} s"
        );
    }
    let at_the_wall = |y: std::ops::Range<f64>| {
        let agents = positions(&simulation).into_iter().zip(values(&simulation, "fear"));
        Vec::from_iter(agents.filter(|(at, _)| at[0] < 24.0 && y.contains(&at[1])).map(|agent| agent.1))
    };
    assert!(mean(&at_the_wall(29.0..31.2)) > 0.4);
    assert_eq!(mean(&at_the_wall(33.6..50.0)), 0.0);
    simulation.step(1500).unwrap();
    assert_eq!(measure(&mut simulation, "afraid"), 0.0);
}

#[test]
#[ignore = "slow"]
fn slow_in_panic_fear_reaches_further_among_the_neurotic_and_nowhere_without_contagion() {
    let after_20_s = |key: &str, value: f64| {
        let mut simulation = panic(Overrides::new().set(key, value));
        simulation.step(300).unwrap();
        let (scared, touched) = (
            values(&simulation, "scare.time").len(),
            values(&simulation, "fear").iter().filter(|&&fear| fear > 0.0).count(),
        );
        (measure(&mut simulation, "reach"), scared, touched)
    };
    let [stable, neurotic] = [0.15, 0.85].map(|mean| after_20_s("groups.crowd.traits.neuroticism.mean", mean));
    assert!(neurotic.0 > 1.2 * stable.0 && stable.2 > 5 * stable.1, "{stable:?} {neurotic:?}");
    let (_, scared, touched) = after_20_s("parameters.contagion", 0.0);
    assert!(scared > 50 && touched == scared, "{scared} {touched}");
}

#[test]
fn a_feeling_is_caught_by_nearness_and_vividness_and_never_outgrows_its_source() {
    // A source and a listener: their distance, and the source's extraversion.
    let cases = [(1.0, 1.0), (4.0, 1.0), (1.0, 0.0)];
    let pair = |(n, (apart, extraversion)): (usize, (f64, f64))| {
        let x = 2.0 + 20.0 * n as f64;
        loner(
            &format!("source{n}"),
            [x, 2.0],
            &format!("traits.extraversion = {extraversion}\nemotion = {{ anger = 1, joy = 0.5 }}"),
        ) + &loner(&format!("listener{n}"), [x + apart, 2.0], &average_but("", 0.5))
    };
    let body =
        "world.size = [60, 4]\nemotions = { contagion = 'if(time < 10.05, 0.1, 100)', calming = 0, emotion_reg = 0 }\n";
    let mut simulation = run(&(body.to_owned() + &String::from_iter(cases.into_iter().enumerate().map(pair))), 100);
    let (at, anger, joy) = (positions(&simulation), values(&simulation, "anger"), values(&simulation, "joy"));
    for (n, vividness) in [1.0, 1.0, 25.0 / 63.0].into_iter().enumerate() {
        let rate = 0.1 * 0.5 * vividness * (1.0 - distance(at[2 * n], at[2 * n + 1]) / 5.0);
        let caught = 1.0 - (-rate * 9.8f64).exp();
        assert_near(anger[2 * n + 1], caught, 0.03 * caught);
        assert_near(joy[2 * n + 1], caught / 2.0, 0.03 * caught);
    }
    simulation.step(100).unwrap();
    assert!(values(&simulation, "anger").iter().all(|anger| (0.99..=1.0).contains(anger)));
}

#[test]
fn emotion_and_personality_change_speed_and_personal_space() {
    // In each lane a slow walker is followed by a quick one, who cannot pass.
    let kinds = [
        ("", 0.5, ""),
        ("", 0.5, "emotion.anger = 1"),
        ("", 0.5, "emotion.distress = 1"),
        ("extraversion", 1.0, ""),
        ("", 0.5, "emotion.hate = 1"),
        ("", 0.5, "emotion.fear = 1"),
    ];
    let lane = |(n, (name, value, emotion)): (usize, (&str, f64, &str))| {
        let y = 1.25 + 2.0 * n as f64;
        loner(&format!("follower{n}"), [1.0, y], &format!("speed = 1.4\n{}{emotion}", average_but(name, value)))
            + &loner(&format!("leader{n}"), [12.0, y], &format!("speed = 0.6\n{}", average_but("", 0.5)))
    };
    let mut simulation = start_on(
        &rows(160, 26, |_, y| y % 4 != 2),
        0.5,
        &format!(
            "emotions = {{ contagion = 0, emotion_reg = 0 }}\nplaces.end.rect = [79, 0, 80, 13]\nactions.walk = {{ go = 'end', score = 1 }}\n{}",
            String::from_iter(kinds.into_iter().enumerate().map(lane))
        ),
    );
    simulation.step(20).unwrap();
    let before = walks(&simulation);
    simulation.step(30).unwrap();
    for (n, pace) in [1.0, 1.4, 0.5, 1.1].into_iter().enumerate() {
        assert_near((walks(&simulation)[2 * n] - before[2 * n]) / 3.0, 1.4 * pace, 0.03);
    }
    simulation.step(400).unwrap();
    // A follower's gap wavers, as it tries now and then to get past.
    let all = Vec::from_iter((0..50).map(|_| simulation.step(4).map(|()| positions(&simulation)).unwrap()));
    let [usual, hating, afraid] =
        [0, 4, 5].map(|n| mean(&Vec::from_iter(all.iter().map(|at| at[2 * n + 1][0] - at[2 * n][0]))));
    assert!(hating > usual + 0.04 && afraid < usual - 0.04, "{hating} {usual} {afraid}");
}

#[test]
fn the_afraid_run_from_the_threat_even_if_they_only_caught_the_fear() {
    let mut simulation = start(
        "world.size = [80, 80]\nemotions.contagion = 3\nsignals.bang.feels.fear = 2
        places = { square.circle = [40, 40, 14], middle.circle = [40, 40, 3] }
        groups.all = { count = 500, spawn = 'square' }
        actions.run = { flee = 12, when = 'fear > 0.4 and threat.distance < 30', score = 1 }
        [[events]]\nat = 1\nplace = 'middle'\nemit = 'bang'",
    );
    let radii =
        |simulation: &Simulation| Vec::from_iter(positions(simulation).into_iter().map(|at| distance(at, [40.0; 2])));
    let before = radii(&simulation);
    simulation.step(200).unwrap();
    let further = before.iter().zip(radii(&simulation)).filter(|(before, after)| *after > **before + 5.0).count();
    assert!(further > 450 && values(&simulation, "bang.time").len() < 50, "{further}");
}
