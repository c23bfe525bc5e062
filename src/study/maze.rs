//! Tables 7.1 to 7.3 of Paige's thesis, from many copies of the scenario `maze`. docs/waypoints.md has the method.

use super::{Band, Lab, Row, Study};
use crate::{
    columns::TRAITS,
    error::Result,
    scenario::{Overrides, Scenario},
    sim::{Correlation, Simulation},
};

pub(super) const STUDY: Study = Study {
    name: "maze",
    about: "how traits go with behaviour in Paige's maze, beside the thesis's tables",
    runs: 2,
    source: "thesis",
    conduct,
};

/// The number of copies that the bands are set for.
const COPIES: u32 = 2000;
/// The number of agents in the thesis's experiment.
const AGENTS: f64 = 1000.0;

/// Each measure's name in a summary and in the report, and its r with each trait.
const THESIS: [(&str, &str, [f64; 5]); 6] = [
    ("share.go_to_node", "7.1 go to node", [-0.0645, 0.0146, -0.7166, -0.0427, 0.0702]),
    ("share.follow", "7.1 follow", [-0.0178, -0.0144, 0.7970, 0.0061, -0.0071]),
    ("share.share", "7.1 share", [0.1245, 0.1805, 0.1477, 0.0694, 0.0709]),
    ("share.wait", "7.1 wait", [0.0048, 0.0159, 0.5224, -0.0488, 0.0864]),
    ("distance.mood", "7.2 distance to desired mood", [-0.0816, -0.6751, -0.2678, -0.0461, 0.2857]),
    ("distance.nearest", "7.3 distance to nearest", [-0.0142, -0.0275, -0.1309, -0.0305, -0.0771]),
];

fn band(of_trait: &str, measure: &str, copies: u32) -> Option<Band> {
    let [min, max] = match (of_trait, measure) {
        // Openness appears in no equation.
        ("openness", _) => [-0.04, 0.04],
        ("extraversion", "share.go_to_node") => [-0.87, -0.65],
        ("extraversion", "share.follow") => [0.60, 0.85],
        ("extraversion", "share.wait") => [0.30, 0.60],
        ("extraversion", "share.share") => [0.10, 0.50],
        ("extraversion", "distance.mood") => [-0.35, -0.10],
        ("extraversion", "distance.nearest") => [-0.35, -0.08],
        ("conscientiousness", "distance.mood") => [-0.75, -0.58],
        ("neuroticism", "distance.mood") => [0.25, 0.52],
        _ => return None,
    };
    // Fewer copies widen the band for sampling error: by 0.07 at 100 copies, in proportion to 1 / sqrt(copies).
    let slack = if copies < COPIES { (70.0 / f64::from(copies).sqrt()).round() / 100.0 } else { 0.0 };
    Some(Band::between(min - slack, max + slack))
}

/// Whether our correlation matches the published one within the sampling error of both, at 95% confidence.
fn reproduces(ours: &Correlation, published: f64) -> bool {
    let chance = 1.96 * (1.0 / (AGENTS - 3.0) + 1.0 / (ours.agents as f64 - 3.0)).sqrt();
    ours.r.is_some_and(|r| (r.atanh() - published.atanh()).abs() <= chance)
}

/// Runs until every agent has finished, or the time is up. Also returns when each agent finished.
fn run(lab: &Lab, copies: u32, sharing: bool) -> Result<(Simulation, Vec<Option<f64>>)> {
    let overrides =
        Overrides::new().set("seed", lab.seed).set("copies", copies).set("parameters.sharing", u8::from(sharing));
    let scenario = Scenario::load("maze", &overrides)?;
    let mut simulation = lab.begin(&scenario)?;
    while simulation.ticks() < scenario.ticks() && simulation.clock()?.live > 0 {
        simulation.step(scenario.ticks_in(10.0))?;
    }
    let times = simulation.agents()?.iter().map(|agent| agent.left_at()).collect();
    Ok((simulation, times))
}

fn conduct(lab: &Lab) -> Result<(Vec<Row>, String)> {
    let copies = lab.copies.unwrap_or(COPIES);
    let (simulation, times) = run(lab, copies, true)?;
    let correlations = simulation.agents()?.correlations();
    let mut rows = Vec::new();
    for (measure, title, published) in THESIS {
        for (ours, published) in correlations.iter().filter(|ours| ours.measure == measure).zip(published) {
            let (name, band) = (format!("{title}, {}", ours.r#trait), band(&ours.r#trait, measure, copies));
            let row = Row::new(name, "r", ours.r.unwrap_or(f64::NAN), band).beside(published);
            rows.push(Row { reproduced: Some(reproduces(ours, published)), ..row });
        }
    }
    // A copy does not depend on the others, so these are the first copies again, with the same people.
    let (_, without) = run(lab, copies.div_ceil(4), false)?;
    let limit = simulation.scenario.seconds;
    let finished = |times: &[Option<f64>]| 100.0 * times.iter().flatten().count() as f64 / times.len() as f64;
    let mean = |times: &[Option<f64>]| times.iter().map(|time| time.unwrap_or(limit)).sum::<f64>() / times.len() as f64;
    let reproduced = rows.iter().filter(|row| row.reproduced == Some(true)).count();
    rows.extend([
        Row::new("Who finishes", "%", finished(&times), Band::at_least(100.0)),
        Row::new("Who finishes without sharing", "%", finished(&without), None),
        Row::new("Mean time to finish", "s", mean(&times[..without.len()]), None),
        Row::new("Mean time to finish without sharing", "s", mean(&without), None),
    ]);
    let remarks = format!(
        "{copies} groups of ten; the times are of the first {}. {reproduced} of the {} cells are reproduced: they differ from the\n\
         thesis's by no more than chance in its 1,000 agents and in ours explains (95%). A band is what we accept.",
        copies.div_ceil(4),
        THESIS.len() * TRAITS.len()
    );
    Ok((rows, remarks))
}
