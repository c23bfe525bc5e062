//! BASIC's section 6, and the export of faces.

use madding::unstable::testing::{self, Looks};

use crate::support::*;

/// Table 6.1, in per cent.
const TABLE: [[f64; 2]; 10] = [
    [100.0, 10.0],
    [-80.0, -50.0],
    [0.0, 0.0],
    [-80.0, 25.0],
    [60.0, -45.0],
    [-50.0, -45.0],
    [60.0, -20.0],
    [50.0, 40.0],
    [0.0, 0.0],
    [-40.0, 35.0],
];

fn pure_groups() -> String {
    String::from_iter(EMOTIONS.map(|name| format!("[groups.{name}]\ncount = 1\nemotion.{name} = 1\n")))
}

#[test]
fn faces_postures_and_gestures_are_the_papers_blends() {
    let mixed = |side: usize| {
        String::from_iter((0..5).map(|pair| {
            format!(
                "emotion.{} = {{ min = 0, max = {} }}\n",
                EMOTIONS[2 * pair + (pair + side) % 2],
                [1.6, 0.15][side / 2]
            )
        }))
    };
    let mixes = String::from_iter((0..4).map(|side| format!("[groups.mix{side}]\ncount = 10\n{}", mixed(side))));
    let simulation =
        start(&format!("world.size = [20, 20]\nemotions = {{}}\n{}{mixes}[groups.neutral]\ncount = 1", pure_groups()));
    let (looks, emotions) = (testing::looks(&simulation).unwrap(), EMOTIONS.map(|name| values(&simulation, name)));
    let neutral = looks[50];
    assert_eq!(neutral, ([0.0; 12], [0.0; 8], [1.0; 2]));
    for (agent, (face, pose, gesture)) in looks.iter().enumerate() {
        let weights = emotions.each_ref().map(|emotion| emotion[agent].min(1.0));
        let (sum, rest) = (weights.iter().sum::<f64>(), 1.0 - weights.iter().copied().fold(0.0, f64::max));
        let weighed = |of: &dyn Fn(usize) -> f64| (0..10).map(|n| weights[n] * of(n)).sum::<f64>();
        for (n, &factor) in face.iter().enumerate() {
            let wanted =
                (f64::from(neutral.0[n]) * rest + weighed(&|emotion| looks[emotion].0[n].into())) / (rest + sum);
            assert_near(factor.into(), wanted, 1e-5);
        }
        for (n, &factor) in pose.iter().enumerate() {
            assert_near(factor.into(), weighed(&|emotion| looks[emotion].1[n].into()) / sum.max(1.0), 1e-5);
        }
        for (n, &factor) in gesture.iter().enumerate() {
            assert_near(factor.into(), 1.0 + weighed(&|emotion| TABLE[emotion][n] / 100.0) / sum.max(1.0), 1e-5);
        }
    }
    let apart = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
    for (a, b) in (0..10).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let distances = [apart(&looks[a].0, &looks[b].0), apart(&looks[a].1, &looks[b].1)];
        assert!(
            distances.iter().all(|&distance| distance > 0.75),
            "{} and {}: {distances:?}",
            EMOTIONS[a],
            EMOTIONS[b]
        );
    }
}

#[test]
fn a_gesture_is_as_large_and_as_fast_as_the_emotion_makes_it() {
    let mut simulation = run(
        "tick = 0.05\nworld.size = [9, 9]\nemotions = { contagion = 0, emotion_reg = 0 }\ngroups.calm.count = 1
        groups.glad = { count = 1, emotion.joy = 1 }\ngroups.sad = { count = 1, emotion.distress = 1 }
        actions.dance = { score = 1, seconds = 100, gesture = 'dance' }",
        20,
    );
    let frames: Vec<Vec<Looks>> =
        (0..100).map(|_| simulation.step(1).and_then(|()| testing::looks(&simulation)).unwrap()).collect();
    let swing = |agent: usize| {
        let feet = Vec::from_iter(frames.iter().map(|frame| f64::from(frame[agent].1[7])));
        let (low, high) = (feet.iter().copied().fold(9.0, f64::min), feet.iter().copied().fold(-9.0, f64::max));
        (
            high - low,
            feet.windows(2).filter(|pair| (pair[0] < low.midpoint(high)) != (pair[1] < low.midpoint(high))).count()
                as f64,
        )
    };
    for (agent, size, speed) in [(1, 2.0, 1.1), (2, 0.2, 0.5)] {
        assert_near(swing(agent).0 / swing(0).0, size, 0.03 * size);
        assert_near(swing(agent).1, speed * swing(0).1, 1.5);
    }
}

#[test]
fn faces_are_exported_as_arkits_blendshapes() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        format!("format = 1\nseconds = 10\nworld.size = [20, 20]\nemotions.contagion = 0\n{}", pure_groups()),
    );
    folder.refuse("run s.toml --out out --faces 3,10", &["there is no agent 10"]);
    folder.succeed("run s.toml --out out --faces 7,0,3");
    let rows = folder.csv("out/faces.csv");
    assert_eq!((rows.len(), rows[0].len()), (3 * 21, 2 + 52));
    let in_use = |row: &Row| {
        let mut names = Vec::from_iter(row.keys().filter(|name| name.len() > 4 && number(row, name) > 0.0));
        names.sort();
        Vec::from_iter(names.iter().filter(|name| !name.ends_with("Right")).map(|name| name.trim_end_matches("Left")))
            .join(" ")
    };
    // EMFACS: 6+12; 1+2+4+5+7+20+26; 4+5+7+23.
    assert_eq!(in_use(&rows[0]), "cheekSquint mouthSmile");
    assert_eq!(in_use(&rows[1]), "browDown browInnerUp browOuterUp eyeSquint eyeWide jawOpen mouthStretch");
    assert_eq!(in_use(&rows[2]), "browDown eyeSquint eyeWide mouthPress");
    assert!((0.3..0.9).contains(&number(&rows[61], "eyeWideRight")), "fear fades: {:?}", rows[61]);
    assert!(number(&folder.csv("out/agents.csv")[3], "fear") > 0.4);
}

#[test]
fn the_heatmap_of_the_strongest_emotion_tells_a_panic_from_a_riot() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nseconds = 0\nworld.size = [200, 200]\nemotions = {}
        places = { west.rect = [0, 0, 100, 200], east.rect = [100, 0, 200, 200] }
        groups.afraid = { count = 8000, spawn = 'west', emotion = { fear = 1, anger = 0.5 } }
        groups.angry = { count = 8000, spawn = 'east', emotion = { fear = 0.1, anger = 1 } }",
    );
    let halves = |layer: &str| {
        folder.succeed(&format!("render s.toml --layer {layer} --out p.png"));
        let picture = Picture::read(&folder.path("p.png"));
        [200, 800].map(|x| {
            (0..50).map(|n| picture.at(x + n, 200)).fold([0; 3], |sum, pixel| [0, 1, 2].map(|n| sum[n] + pixel[n] / 5))
        })
    };
    let ([panic, riot], [afraid, unafraid]) = (halves("emotion"), halves("fear"));
    assert!(panic[2] > panic[0] && riot[0] > 2 * riot[2], "{panic:?} {riot:?}");
    assert!(afraid[2] > unafraid[2] + 400, "{afraid:?} {unafraid:?}");
}
