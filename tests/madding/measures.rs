//! `[measures]`, against the same figures worked out from every agent.

use crate::support::*;

#[test]
fn counts_sums_means_and_percentiles_equal_those_of_the_agents() {
    let folder = Folder::new();
    let percentiles = [0.0, 1.0, 33.3, 50.0, 95.0, 100.0];
    let body = "format = 1\nseconds = 2\ncopies = 2\nworld.size = [100, 100]\nplaces = { west.rect = [0, 0, 30, 100], well.spots = [[70, 50]] }\n\
        groups.rich = { count = 3001, variables.gold = { mean = 4e5, sd = 1e6 } }\ngroups.poor = { count = 2000, variables.gold = { min = -1, max = 2 } }\n\
        [measures]\ndebtors.count = 'gold < 0'\ngold = { sum = 'gold', by = 'group' }\nopen = { mean = 'openness', when = 'gold > 1', groups = 'poor' }\n\
        there = { count = true, by = 'place', place = ['west', 'well'] }\nnone = { mean = 'gold', when = false }\nwhole = { percentile = 50, of = '-floor(abs(gold) / 1000)', groups = 'rich' }\n";
    let ranked = percentiles
        .iter()
        .enumerate()
        .map(|(n, percent)| format!("p{n} = {{ percentile = {percent}, of = 'gold' }}\n"));
    // The kernel takes measures 32 at a time. With these, the percentiles lie on both sides of that.
    let multiples = String::from_iter((0..21).map(|n| format!("m{n}.sum = '{n}'\n")));
    folder.write("s.toml", body.to_owned() + &multiples + &String::from_iter(ranked) + "last.count = true");
    assert!(folder.succeed("run s.toml --out out").contains("gold.rich"));
    let (measures, agents) = (&folder.json("out/summary.json")["measures"], folder.csv("out/agents.csv"));
    let of = |column: &str, wanted: &dyn Fn(&Row) -> bool| {
        Vec::from_iter(agents.iter().filter(|row| wanted(row)).map(|row| f64::from(number(row, column) as f32)))
    };
    let got = |name: &str| measures[name].as_f64().unwrap();

    assert_eq!(got("debtors"), of("gold", &|row| number(row, "gold") < 0.0).len() as f64);
    for group in ["rich", "poor"] {
        assert_near(got(&format!("gold.{group}")), of("gold", &|row| row["group"] == group).iter().sum(), 1e-3);
    }
    assert_near(got("open"), mean(&of("openness", &|row| row["group"] == "poor" && number(row, "gold") > 1.0)), 1e-6);
    assert_eq!(got("there.west"), of("x", &|row| number(row, "x") <= 30.0).len() as f64);
    assert_eq!(
        got("there.well"),
        of("x", &|row| distance([number(row, "x"), number(row, "y")], [70.0, 50.0]) <= 10.0).len() as f64
    );
    assert!(measures["none"].is_null());
    assert_eq!([got("m20"), got("last")], [20.0, 1.0].map(|each| each * agents.len() as f64));
    let nearest_rank = |mut values: Vec<f64>, percent: f64| {
        values.sort_by(f64::total_cmp);
        values[((percent / 100.0 * values.len() as f64).ceil() as usize).max(1) - 1]
    };
    for (n, percent) in percentiles.into_iter().enumerate() {
        let wanted = nearest_rank(of("gold", &|_| true), percent);
        assert_near(got(&format!("p{n}")), wanted, wanted.abs() / 8000.0);
    }
    let thousands = of("gold", &|row| row["group"] == "rich").into_iter().map(|gold| -(gold.abs() / 1000.0).floor());
    assert_eq!(got("whole"), nearest_rank(thousands.collect(), 50.0));

    for row in folder.csv("out/timeline.csv") {
        assert_eq!((number(&row, "debtors"), number(&row, "whole"), &*row["none"]), (got("debtors"), got("whole"), ""));
    }
}

#[test]
fn a_measure_follows_actions_and_leaves_out_those_who_have_left() {
    let folder = Folder::new();
    folder.succeed(
        "run hall --seconds 30 --set measures.leaving.count=doing.leave --set measures.all.count=true --out out",
    );
    for row in folder.csv("out/timeline.csv") {
        assert_eq!([&row["leaving"], &row["all"]], [&row["doing_leave"], &row["present"]]);
    }
}
