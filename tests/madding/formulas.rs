use madding::{Overrides, Scenario, Simulation};

use crate::{reference::formula::Tree, support::*};

/// Has every agent work out each formula once, into `v0`, `v1` and so on.
pub fn evaluate(formulas: &[impl AsRef<str>], agents: u32) -> Simulation {
    let mut variables = String::new();
    let mut effects = String::new();
    for (n, formula) in formulas.iter().enumerate() {
        variables += &format!("variables.v{n} = -7\n");
        effects += &format!("set.v{n} = '{}'\n", formula.as_ref());
    }
    let inputs = "variables.a = { min = -3, max = 3 }\nvariables.b = { min = 0, max = 10 }\nvariables.zero = 0";
    let world = "parameters.rate = 1.25\nworld = { size = [90, 90], origin = [-10, 100] }";
    run(
        &format!(
            "{world}\n[groups.all]\ncount = {agents}\n{inputs}\n{variables}[[events]]\nname = 'sums'\nat = 0\n{effects}"
        ),
        5,
    )
}

#[test]
fn random_formulas_agree_with_f64() {
    const NAMES: [&str; 6] = ["a", "b", "openness", "neuroticism", "rate", "zero"];
    let (mut compared, mut tried) = (0, 0);
    for seed in 0..8 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let trees: Vec<Tree> = (0..50).map(|n| Tree::number(&mut rng, 1 + n % 4, NAMES.len())).collect();
        let texts: Vec<String> = trees.iter().map(|tree| tree.text(&NAMES)).collect();
        let simulation = evaluate(&texts, 100);
        for agent in simulation.agents().unwrap().iter() {
            let inputs = NAMES.map(|name| agent.value(name).unwrap_or(1.25));
            for (n, tree) in trees.iter().enumerate() {
                let got = agent.value(&format!("v{n}")).unwrap();
                assert!(got.is_finite(), "{}", texts[n]);
                tried += 1;
                if let Some(wanted) =
                    tree.evaluate(&inputs).filter(|wanted| wanted.error < 1e-3 * (1.0 + wanted.value.abs()))
                {
                    assert!(
                        (got - wanted.value).abs() <= wanted.error,
                        "seed {seed}: {} at {inputs:?} is {}, not {got}",
                        texts[n],
                        wanted.value
                    );
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > tried * 9 / 10, "only {compared} of {tried} were well enough conditioned to compare");
}

#[test]
fn formulas_have_their_documented_values() {
    let cases = [
        ("1 + 2 * 3 - 4 / 2", 5.0),
        ("10 - 3 - 2", 5.0),
        ("-2 * -.5e1", 10.0),
        ("not 1 > 2 and 2 > 1 or false", 1.0),
        ("(3 > 2) + (1 == 2) + true", 2.0),
        ("mod(zero - 1, 24)", 23.0),
        ("mod(zero + 21, 7)", 0.0),
        ("mod(zero + 5, -3)", -1.0),
        ("lerp(2, 4, 1.5)", 5.0),
        ("clamp(5, 3, 1)", 1.0),
        ("min(4, 2, 3) + max(1, 9, 2)", 11.0),
        ("floor(-0.5)", -1.0),
        ("floor(time() + 0.45) + floor(time)", 0.0),
        ("x >= -10 and x <= 80 and y >= 100", 1.0),
    ];
    let simulation = evaluate(&cases.map(|case| case.0), 5);
    for (n, (formula, wanted)) in cases.into_iter().enumerate() {
        assert_eq!(values(&simulation, &format!("v{n}")), [wanted; 5], "{formula}");
    }
}

#[test]
fn each_random_is_uniform_and_independent() {
    let simulation = evaluate(&["random()", "random", "random() - random()"], 10_000);
    let [first, second, difference] = ["v0", "v1", "v2"].map(|name| values(&simulation, name));
    for tenth in 0..10 {
        assert_near(first.iter().filter(|&&value| (value * 10.0) as i32 == tenth).count() as f64, 1000.0, 120.0);
    }
    let products: Vec<f64> = first.iter().zip(&second).map(|(a, b)| a * b).collect();
    assert_near(mean(&products), 0.25, 0.01);
    assert_near(mean(&difference.iter().map(|value| value.abs()).collect::<Vec<_>>()), 1.0 / 3.0, 0.01);
}

#[test]
fn no_text_makes_the_parser_panic() {
    let pieces = [
        "(", ")", ",", "-", "+", "*", "<", "==", "not ", " and ", "if", "min", "energy", "other.", "1", "1e", ".", "é",
        "\\t", " ", "random",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let formula: String = (0..rng.usize(0..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let text = format!("format = 1\nworld.size = [5, 5]\ngroups.all.count = 1\nactions.it.score = \"{formula}\"");
        match Scenario::parse(&text, &Overrides::new()) {
            Ok(_) => accepted += 1,
            Err(error) => {
                assert!(error.to_string().starts_with("scenario:4:") && error.to_string().contains("help:"), "{error}")
            }
        }
    }
    assert!(accepted > 100);
}
