//! Table 3 of Extreme AI, beside the scenario `election`.

use super::{Band, Findings, Lab, Row, Study};
use crate::{
    error::Result,
    scenario::{Overrides, Scenario},
};

pub(super) const STUDY: Study = Study {
    name: "election",
    about: "the polls of They Vote!, beside the paper's three runs. This is calibration, not reproduction",
    runs: 2,
    source: "paper",
    conduct,
};

const COPIES: u32 = 200;
const ANSWERS: [&str; 3] = ["jackson", "kingston", "undecided"];
/// For each poll: conservative, liberal and undecided, in each of the three runs.
const TABLE: [(&str, [[u8; 3]; 3]); 7] = [
    ("Initial", [[26, 23, 22], [27, 31, 29], [47, 46, 49]]),
    ("Backgrounds", [[32, 36, 32], [18, 16, 26], [50, 48, 42]]),
    ("Speech 1", [[33, 37, 37], [18, 24, 19], [49, 39, 44]]),
    ("Speech 2", [[40, 43, 42], [15, 17, 12], [45, 40, 46]]),
    ("Speech 3", [[46, 38, 46], [14, 14, 17], [40, 48, 37]]),
    ("Speech 4", [[48, 49, 44], [16, 13, 15], [36, 38, 41]]),
    ("Speech 5", [[48, 49, 44], [17, 15, 17], [35, 36, 39]]),
];

fn polls(lab: &Lab, advantage: i8) -> Result<Vec<[f64; 3]>> {
    let overrides = Overrides::new().set("seed", lab.seed).set("copies", lab.copies.unwrap_or(COPIES));
    let scenario = Scenario::load("election", &overrides.set("parameters.advantage", advantage))?;
    let mut simulation = lab.begin(&scenario)?;
    let poll = |round: usize| {
        simulation.step(scenario.ticks_in(5.0 + 10.0 * round as f64) - simulation.ticks())?;
        let measures = simulation.summary()?.measures;
        Ok(ANSWERS.map(|answer| measures[answer].unwrap_or(f64::NAN)))
    };
    (0..TABLE.len()).map(poll).collect()
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let (ours, reversed) = (polls(lab, 1)?, polls(lab, -1)?);
    let mut rows = Vec::new();
    for ((round, runs), poll) in TABLE.iter().zip(&ours) {
        for ((answer, [a, b, c]), &share) in ["conservative", "liberal", "undecided"].iter().zip(runs).zip(poll) {
            rows.push(Row::new(format!("{round}: {answer}"), "%", share, None).beside_words(&format!("{a} {b} {c}")));
        }
    }
    let ([first, last], turned) = ([ours[0], ours[TABLE.len() - 1]], reversed[TABLE.len() - 1]);
    rows.extend([
        Row::new("The liberal's first lead", "points", first[1] - first[0], Band::between(1.0, 8.0))
            .beside_words("1 8 7"),
        Row::new("Undecided at first", "%", first[2], Band::between(46.0, 49.0)).beside_words("47 46 49"),
        Row::new("The conservative's final lead", "points", last[0] - last[1], Band::between(28.0, 34.0))
            .beside_words("31 34 28"),
        Row::new(
            "The liberal's final lead, given the advantages",
            "points",
            turned[1] - turned[0],
            Band::at_least(20.0),
        ),
    ]);
    let remarks = format!(
        "The mean of {} islands of 100 voters. The paper does not publish its voters, so ours were tuned until the first and the\n\
         last poll had its shape: this is calibration. It shows that the model can give these figures, not that it predicts them.",
        lab.copies.unwrap_or(COPIES)
    );
    Ok((rows, remarks))
}
