//! What real drivers may do and a software adapter does not. The shaders are rewritten here to do the same.

use madding::{
    Overrides, Scenario, Simulation,
    unstable::testing::{self, Options},
};

use crate::support::*;

fn case(text: &str) -> Scenario {
    Scenario::parse(text, &Overrides::new()).unwrap()
}

pub fn rewritten(scenario: &Scenario, rewrite: fn(String) -> String) -> Simulation {
    let is_changed = |(_, source): (_, String)| rewrite(source.clone()) != source;
    assert!(testing::shaders(scenario).into_iter().any(is_changed), "the rewrite no longer matches any shader");
    testing::start(&device(), scenario, &Options { rewrite: Some(rewrite), ..Options::default() }).unwrap()
}

#[test]
fn nobody_freezes_when_delivering_a_signal_rounds_otherwise_than_claiming_did() {
    let scenario = case(include_str!("../cases/stale-claim.toml"));
    let mut skewed = rewritten(&scenario, |source| {
        let skewed_reach = "rules.signals[made.kind].reach * skew";
        source
            .replace("rules.signals[made.kind].reach", skewed_reach)
            .replace("fn reach_all(", "var<private> skew = 1.0;\nfn reach_all(")
            .replace("reach_all(thread, true);", "skew = 0.9999; reach_all(thread, true);")
    });
    let mut plain = simulate(&scenario);
    [&mut skewed, &mut plain].into_iter().for_each(|simulation| simulation.step(200).unwrap());
    assert_eq!(measure(&mut skewed, "frozen"), 0.0);
    assert!(values(&skewed, "a.subject").iter().filter(|&&subject| subject >= 0.0).count() > 100);
    assert_eq!(skewed.summary().unwrap().state_hash, plain.summary().unwrap().state_hash);
}

/// WGSL lets a store to one word of a vector write the whole vector.
#[test]
fn each_signal_has_a_vector_of_the_mind_to_itself() {
    let two = include_str!("../cases/two-signals.toml");
    let crowded = format!("{two}\ngroups.all.variables = {{ luck = 1 }}\nsignals.c = {{}}\nemotions = {{}}");
    for scenario in [case(two), case(&crowded), built_in("town", &Overrides::new())] {
        let columns = testing::column_words(&scenario);
        let signals =
            Vec::from_iter(columns.iter().filter_map(|(name, word)| Some((name.strip_suffix(".subject")?, word))));
        assert!(!signals.is_empty());
        for (signal, first) in signals {
            let is_its_own = |name: &str| name.trim_start_matches("signal/").starts_with(&format!("{signal}."));
            assert!(
                columns.iter().all(|(name, word)| (word / 4 == first / 4) == is_its_own(name)),
                "{signal}: {columns:?}"
            );
        }
    }
    let mut simulation = simulate(&case(two));
    simulation.step(60).unwrap();
    for subject in ["a.subject", "b.subject"] {
        assert!(values(&simulation, subject).iter().all(|&subject| subject >= 0.0));
    }
}

#[test]
fn the_floor_of_an_exact_quotient_is_exact_though_division_is_not() {
    let scenario = scenario(
        "world.size = [20, 20]
        groups.all = { count = 200, variables = { n = { min = 1, max = 500 }, down = 0, up = 0, rest = 1 } }
        [actions.divide]
        score = 1
        set = { down = 'floor(floor(n) * 49 / 49)', up = '-floor(-49 * floor(n) / 49)', rest = 'mod(floor(n) * 7, 7)' }",
    );
    let low: fn(String) -> String = |source| source.replace("let near = a / b;", "let near = a / b * 0.9999998;");
    let high: fn(String) -> String = |source| source.replace("let near = a / b;", "let near = a / b * 1.0000002;");
    for rewrite in [low, high] {
        let mut simulation = rewritten(&scenario, rewrite);
        simulation.step(20).unwrap();
        let wanted = Vec::from_iter(values(&simulation, "n").into_iter().map(f64::floor));
        assert_eq!([values(&simulation, "down"), values(&simulation, "up")], [wanted.clone(), wanted]);
        assert_eq!(values(&simulation, "rest"), [0.0; 200]);
    }
}

#[test]
fn a_gpu_that_does_not_answer_in_time_is_an_error_and_no_panic() {
    let folder = Folder::new();
    let run =
        |seconds| folder.command("run flow --agents 20000 --seconds 5").env("MADDING_GPU_TIMEOUT", seconds).output();
    for (seconds, code, wanted) in [("0.000001", 3, "taken to have hung"), ("soon", 2, "a number of seconds")] {
        let output = run(seconds).unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains(wanted) && !said.contains("panicked"), "{said}");
        assert_eq!(output.status.code(), Some(code), "{said}");
    }
}

#[test]
fn check_refuses_a_population_that_no_adapter_could_bind() {
    let folder = Folder::new();
    let actions = String::from_iter((0..120).map(|n| format!("actions.a{n}.score = 0\n")));
    folder.write("s.toml", format!("format = 1\nworld.size = [9000, 9000]\ngroups.all.count = 10000000\n{actions}"));
    folder.refuse("check s.toml", &["the maximum for this scenario is"]);
}
