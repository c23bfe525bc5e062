//! Tests each figure, finding and expectation of one setting against those of another.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{read::Run, side::Setting};
use crate::{significance, sweep::Mean};

/// A setting of A beside one of B. Every pair of values below is A's and then B's.
#[derive(Serialize)]
pub(super) struct Pair {
    pub name: String,
    pub runs: [usize; 2],
    /// How the two differ in what was run, as in "agents: 150 and 200".
    pub setup: Vec<String>,
    pub figures: Vec<Figure>,
    pub findings: Vec<Occurrence>,
    /// Each counts the runs in which it failed.
    pub expectations: Vec<Occurrence>,
    /// The figures and expectations that the other side does not have.
    pub only_in: [Vec<String>; 2],
    /// How many figures have one value in every run of both.
    pub constant: usize,
}

#[derive(Serialize)]
pub(super) struct Figure {
    pub name: String,
    /// One for each run that has a value.
    pub values: [Vec<f64>; 2],
    pub mean: [f64; 2],
    pub sd: [Option<f64>; 2],
    #[serde(flatten)]
    pub test: Test,
}

/// Something that a run has or has not.
#[derive(Serialize)]
pub(super) struct Occurrence {
    pub name: String,
    pub in_runs: [usize; 2],
    #[serde(flatten)]
    pub test: Test,
}

#[derive(Serialize)]
pub(super) struct Test {
    /// None with too few runs for a test.
    pub p: Option<f64>,
    pub changed: bool,
}

impl Test {
    fn of(p: Option<f64>) -> Self {
        Self { p, changed: false }
    }

    /// Corrects a family of tests for their number, and gives each its verdict.
    pub fn conclude(family: Vec<&mut Self>) {
        let corrected = significance::holm(&Vec::from_iter(family.iter().map(|test| test.p)));
        for (test, p) in family.into_iter().zip(corrected) {
            *test = Self { p, changed: significance::is_significant(p) };
        }
    }
}

impl Pair {
    /// Its tests have yet to be concluded.
    pub fn of(sides: [&Setting; 2]) -> Self {
        let [a, b] = sides.map(Setting::name);
        let name = if a == b || b.is_empty() {
            a
        } else if a.is_empty() {
            b
        } else {
            format!("{a} against {b}")
        };
        let setup = ["scenario", "agents", "copies", "seconds"].into_iter().filter_map(|key| {
            let [a, b] = sides.map(|side| Vec::from_iter(side.setup(key)).join(" or "));
            (a != b && !a.is_empty() && !b.is_empty()).then(|| format!("{key}: {a} and {b}"))
        });
        let runs = || sides.into_iter().flat_map(|side| &side.runs);
        let (mut figures, mut only_in, mut constant) = (Vec::new(), [Vec::new(), Vec::new()], 0);
        for name in BTreeSet::from_iter(runs().flat_map(|run| run.figures.keys())) {
            let values = sides.map(|side| Vec::from_iter(side.runs.iter().filter_map(|run| *run.figures.get(name)?)));
            match values.each_ref().map(|values| Mean::of(values)) {
                [Some(_), Some(_)] if values.iter().flatten().all(|&value| value == values[0][0]) => constant += 1,
                [Some(a), Some(b)] => figures.push(Figure::of(name, values, [a, b])),
                // A count of something that only one version of madding counts is no news while it is 0.
                _ if !name.starts_with("measures.") && values.iter().flatten().all(|&value| value == 0.0) => {}
                [None, None] => {}
                [a, _] => only_in[usize::from(a.is_none())].push(name.clone()),
            }
        }
        figures.sort_by_key(|figure| !figure.name.starts_with("measures."));

        let has_subjects = runs().all(|run| run.findings.is_some());
        let findings = occurrences(sides, |run| match &run.findings {
            Some(findings) if has_subjects => findings.clone(),
            _ => kinds_found(run),
        });
        let mut expectations = occurrences(sides, |run| run.failed.clone());
        if let [Some(a), Some(b)] = sides.map(|side| side.runs[0].expected.as_ref()) {
            expectations.retain(|it| a.contains(&it.name) && b.contains(&it.name));
            for (side, (own, other)) in [(a, b), (b, a)].into_iter().enumerate() {
                only_in[side].extend(own.difference(other).map(|name| {
                    let failures = sides[side].runs.iter().filter(|run| run.failed.contains(name)).count();
                    format!("the expectation \"{name}\" (failed in {failures} of {})", sides[side].runs.len())
                }));
            }
        }
        let runs = sides.map(|side| side.runs.len());
        Self { name, runs, setup: setup.collect(), figures, findings, expectations, only_in, constant }
    }

    pub fn can_be_tested(&self) -> bool {
        self.runs != [1, 1]
    }
}

impl Figure {
    /// Student's t-test. It pools the two spreads, which are equal if nothing has changed.
    fn of(name: &str, values: [Vec<f64>; 2], [a, b]: [Mean; 2]) -> Self {
        let freedom = (a.runs + b.runs - 2) as f64;
        let squares = |mean: Mean| mean.deviation.unwrap_or(0.0).powi(2) * (mean.runs - 1) as f64;
        // A few seeds may agree on a count by luck, so it is taken to vary at least as much as a tossed coin does.
        // Any other figure varies at least by the rounding of the GPU's floats.
        let is_count = values.iter().flatten().all(|value| value.fract() == 0.0);
        let least = if is_count { 0.5 } else { 1e-5 * a.mean.abs().max(b.mean.abs()) };
        let p = (freedom > 0.0).then(|| {
            let spread = ((squares(a) + squares(b)) / freedom).sqrt().max(least);
            significance::of_t(
                (b.mean - a.mean) / (spread * (1.0 / a.runs as f64 + 1.0 / b.runs as f64).sqrt()),
                freedom,
            )
        });
        Self {
            name: name.to_owned(),
            values,
            mean: [a.mean, b.mean],
            sd: [a.deviation, b.deviation],
            test: Test::of(p),
        }
    }
}

fn kinds_found(run: &Run) -> BTreeSet<String> {
    let found = run.figures.iter().filter(|figure| figure.1.is_some_and(|count| count > 0.0));
    found.filter_map(|figure| figure.0.strip_prefix("findings.")).map(String::from).collect()
}

fn occurrences(sides: [&Setting; 2], of_run: impl Fn(&Run) -> BTreeSet<String>) -> Vec<Occurrence> {
    let sets = sides.map(|side| Vec::from_iter(side.runs.iter().map(&of_run)));
    let sizes = sets.each_ref().map(|sets| sets.len() as u64);
    let occurrence = |name: &String| {
        let in_runs = sets.each_ref().map(|sets| sets.iter().filter(|set| set.contains(name)).count());
        let p_of = |hits: [u64; 2]| significance::of_counts([0, 1].map(|side| [hits[side], sizes[side]]));
        // What is so rare or so common that no split between the sides could be significant is not tested, and so does
        // not weaken the other tests.
        let hits = (in_runs[0] + in_runs[1]) as u64;
        let splits = [hits.min(sizes[0]), hits.saturating_sub(sizes[1])].map(|in_a| p_of([in_a, hits - in_a]));
        let is_tested = significance::is_significant(Some(splits[0].min(splits[1])));
        Occurrence { name: name.clone(), in_runs, test: Test::of(is_tested.then(|| p_of(in_runs.map(|it| it as u64)))) }
    };
    BTreeSet::from_iter(sets.iter().flatten().flatten()).into_iter().map(occurrence).collect()
}
