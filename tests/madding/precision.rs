//! Large values, large coordinates and long runs.

use madding::Overrides;

use crate::{drivers::rewritten, support::*};

/// The largest number, as a 32-bit float has it.
const LARGEST: f64 = 1e15_f32 as f64;

#[test]
fn a_mean_of_the_largest_number_is_that_number() {
    let mut simulation = simulate(&case("files/mean-wraps", &Overrides::new()));
    simulation.step(20).unwrap();
    assert_eq!(measure(&mut simulation, "news_age"), LARGEST);
    assert!(!simulation.summary().unwrap().expectations[0].holds);
}

#[test]
fn sums_of_any_size_and_sign_equal_those_of_the_agents() {
    let spreads = [(0.0, 1e15), (-1e15, 0.0), (-1e15, 1e15), (-1e13, 1e13), (8e12, 9e12), (-9e12, -8e12), (-1.0, 1.0)];
    let keys = spreads.iter().enumerate().map(|(n, (min, max))| {
        format!(
            "groups.p.variables.v{n} = {{ min = {min:e}, max = {max:e} }}\nmeasures.sum{n}.sum = 'v{n}'\n\
            world.variables.w{n} = 0\nmeasures.world{n} = {{ on = 'world', sum = 'world.w{n}' }}\n"
        )
    });
    // Divided by the number of agents, so that the total stays in range.
    let adds = String::from_iter((0..spreads.len()).map(|n| format!("add.world.w{n} = 'v{n} / 4096'\n")));
    let keys = String::from_iter(keys);
    let mut simulation =
        run(&format!("world.size = [99, 99]\ngroups.p.count = 4096\n{keys}[[events]]\nat = 0\n{adds}"), 10);
    for n in 0..spreads.len() {
        let sum: f64 = values(&simulation, &format!("v{n}")).iter().sum();
        assert_near(measure(&mut simulation, &format!("sum{n}")), sum, 1e-3 + sum.abs() * 1e-12);
        assert_near(measure(&mut simulation, &format!("world{n}")), sum / 4096.0, 1e-3 + sum.abs() / 4096.0 * 1e-6);
    }
}

#[test]
fn a_world_variable_stops_at_the_largest_number_and_comes_back_from_there() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nworld = { size = [50, 50], variables = { up = 0, down = -2e13, held = 3e14 } }\ngroups.p.count = 1000\n\
        [[events]]\nat = 0\nadd.world = { up = 1e15, down = -1e15 }\n[[events]]\nat = 2\nadd.world.up = -5e11\n[measures]\n\
        up = { on = 'world', sum = 'world.up' }\ndown = { on = 'world', sum = 'world.down' }\nheld = { on = 'world', sum = 'world.held' }",
    );
    folder.succeed("run s.toml --seconds 1 --save half.madding");
    folder.succeed("run --resume half.madding --seconds 4 --out out");
    let rows = folder.csv("out/timeline.csv");
    for (second, column, wanted) in
        [(0, "down", -2e13), (1, "up", 1e15), (4, "up", 5e14), (4, "down", -1e15), (4, "held", 3e14)]
    {
        assert_near(number(&rows[second], column), wanted, wanted.abs() * 1e-6);
    }
}

#[test]
fn measures_of_utm_coordinates_are_those_of_the_agents() {
    let mut simulation = simulate(&case("files/utm", &Overrides::new()));
    simulation.step(1).unwrap();
    let mut ys = Vec::from_iter(positions(&simulation).iter().map(|position| position[1]));
    assert_near(measure(&mut simulation, "ymean"), mean(&ys), 1e-4);
    ys.sort_by(f64::total_cmp);
    assert_near(measure(&mut simulation, "ymed"), ys[9], 1e-3);
}

#[test]
fn formulas_tell_millimetres_apart_far_from_the_origin() {
    type Wanted = fn(f64, f64) -> f64;
    let formulas: [(&str, Wanted); 12] = [
        ("y - 5700000", |_, y| y - 5_700_000.0),
        ("-500000.25 - x", |x, _| -500_000.25 - x),
        ("y > 5700003.21", |_, y| (y > 5_700_003.21).into()),
        ("-499997.13 <= x and y > 3", |x, _| (-499_997.13 <= x).into()),
        ("abs(x + y - (5200000 + 6.33))", |x, y| (x + y - 5_200_006.33).abs()),
        ("sqrt((y - 5700001.1) * (y - 5700001.1))", |_, y| (y - 5_700_001.1).abs()),
        ("2 * y - y / 4 - 9975000", |_, y| 1.75 * y - 9_975_000.0),
        ("mod(y, 7) + mod(x, 11)", |x, y| y.rem_euclid(7.0) + x.rem_euclid(11.0)),
        ("floor(y * 2.5) - 14250000", |_, y| (y * 2.5).floor() - 14_250_000.0),
        ("clamp(y, 5700001.11, 5700004.44) - 5700000", |_, y| y.clamp(5_700_001.11, 5_700_004.44) - 5_700_000.0),
        ("lerp(y, 5700010, 0.25) - 5700000", |_, y| 0.75 * (y - 5_700_000.0) + 2.5),
        ("min(y - 5700000, 0.3, 1e9)", |_, y| (y - 5_700_000.0).min(0.3)),
    ];
    let each =
        |line: fn(usize, &str) -> String| String::from_iter(formulas.iter().enumerate().map(|(n, it)| line(n, it.0)));
    let far = scenario(&format!(
        "world = {{ size = [6, 6], origin = [-500000.1, 5700000.1] }}\ncollisions = false\ngroups.p.count = 60\n{}[[events]]\nat = 0\n{}",
        each(|n, _| format!("groups.p.variables.v{n} = 0\n")),
        each(|n, formula| format!("set.v{n} = '{formula}'\n")),
    ));
    assert_eq!(far.notes().count(), 0);
    let mut simulation = simulate(&far);
    simulation.step(6).unwrap();
    for (n, (formula, wanted)) in formulas.into_iter().enumerate() {
        for (got, [x, y]) in values(&simulation, &format!("v{n}")).into_iter().zip(positions(&simulation)) {
            assert!((got - wanted(x, y)).abs() < 1e-3, "`{formula}` at {x}, {y} is {got}");
        }
    }
}

#[test]
fn a_formula_that_has_to_round_a_coordinate_is_noted() {
    let notes = |origin: f64, formula: &str| {
        let body = format!(
            "world = {{ size = [6, 6], origin = [0, {origin}] }}\ngroups.p = {{ count = 1, variables.home = 0 }}"
        );
        Vec::from_iter(
            scenario(&format!("{body}\n[[events]]\nat = 0\nset.home = '{formula}'")).notes().map(str::to_owned),
        )
    };
    for formula in ["y", "y > home", "abs(y - home)", "if(home > 0, y, 0)"] {
        assert!(notes(5.7e6, formula)[0].contains("as in `y - 5700000`"), "{formula}");
        assert!(notes(2e4, formula).is_empty(), "{formula}");
    }
}

#[test]
fn walked_does_not_drift_after_a_thousand_kilometres() {
    let walk = scenario(
        "world.size = [100, 4]\nplaces = { start.spots = [[1, 2]], end.spots = [[99, 2]] }\n\
        groups.p = { count = 1, spawn = 'start' }\nactions.walk = { go = 'end', score = 1 }",
    );
    let mut veteran = rewritten(&walk, |source| {
        source
            .replace("var body = load_body(slot);", "var body = load_body(slot); body.walked = max(body.walked, 1e6);")
    });
    let mut novice = simulate(&walk);
    [&mut veteran, &mut novice].into_iter().for_each(|simulation| simulation.step(500).unwrap());
    let [long, short] = [veteran, novice].map(|simulation| walks(&simulation)[0]);
    assert!(short > 40.0);
    // A float moves in steps of 1/16 there.
    assert_near(long - 1e6, short, 0.25);
}
