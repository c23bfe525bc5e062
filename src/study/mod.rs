//! Published experiments, run as ordinary scenarios, and their results beside ours. docs/studies.md has the methods.

mod companions;
mod election;
mod facets;
mod film;
mod maze;
mod mind;
mod party;
mod planning;
mod plot;
mod stairs;
mod walking;

use std::fmt;

use serde::Serialize;

use crate::{
    error::Result,
    gpu::Gpu,
    scenario::{Overrides, Scenario},
    sim::{Launch, Simulation},
};

pub(crate) const STUDIES: [Study; 9] = [
    walking::STUDY,
    stairs::STUDY,
    maze::STUDY,
    party::STUDY,
    facets::STUDY,
    election::STUDY,
    companions::STUDY,
    planning::STUDY,
    mind::STUDY,
];

pub(crate) struct Study {
    pub name: &'static str,
    pub about: &'static str,
    /// How many simulations it starts.
    pub runs: u32,
    /// The heading of the published figures.
    source: &'static str,
    conduct: fn(&Lab) -> Result<Findings>,
}

/// The rows, and what to print under them.
type Findings = (Vec<Row>, String);

impl Study {
    pub fn run(&self, lab: &Lab) -> Result<Report> {
        let (rows, remarks) = (self.conduct)(lab)?;
        let Self { name, about, source, .. } = *self;
        Ok(Report { name, about, source, holds: rows.iter().all(|row| row.holds), rows, remarks })
    }
}

/// Where experiments are run.
pub(crate) struct Lab<'a> {
    pub gpu: &'a Gpu,
    pub seed: u32,
    /// For a study that runs many copies of one scenario, overrides its default number of copies.
    pub copies: Option<u32>,
    pub on_run: &'a dyn Fn(),
}

impl Lab<'_> {
    fn start(&self, scenario: &str) -> Result<Simulation> {
        self.begin(&Scenario::parse(scenario, &Overrides::new().set("seed", self.seed))?)
    }

    fn begin(&self, scenario: &Scenario) -> Result<Simulation> {
        (self.on_run)();
        Launch::default().begin(self.gpu.clone(), scenario)
    }
}

/// Not finite if there are none.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn percent(truths: impl Iterator<Item = bool>) -> f64 {
    100.0 * mean(truths.map(f64::from))
}

/// The named value of each agent of a group, in every copy.
fn values(simulation: &Simulation, group: &str, name: &str) -> Result<Vec<f64>> {
    Ok(simulation
        .agents()?
        .iter()
        .filter(|agent| agent.group() == group)
        .filter_map(|agent| agent.value(name))
        .collect())
}

/// The range of results that we accept. A result in it is no claim of agreement with the source.
#[derive(Clone, Copy, Serialize)]
struct Band {
    min: Option<f64>,
    max: Option<f64>,
}

impl Band {
    fn between(min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max) }
    }

    fn around(value: f64, slack: f64) -> Self {
        Self::between(value - slack, value + slack)
    }

    fn at_least(min: f64) -> Self {
        Self { min: Some(min), max: None }
    }

    fn at_most(max: f64) -> Self {
        Self { min: None, max: Some(max) }
    }

    fn contains(self, value: f64) -> bool {
        value.is_finite() && self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    fn text(self) -> String {
        match [self.min, self.max].map(|end| end.map(|end| (end * 1e6).round() / 1e6)) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, max] => format!("at most {}", max.unwrap_or(f64::INFINITY)),
        }
    }
}

#[derive(Serialize)]
struct Row {
    experiment: String,
    unit: &'static str,
    /// The published figure, as its source gives it.
    published: Option<String>,
    /// Not finite if the experiment never ended.
    ours: f64,
    band: Option<Band>,
    /// True where there is no band.
    holds: bool,
    /// Whether our figure matches the published one within sampling error, where that can be tested.
    reproduced: Option<bool>,
}

impl Row {
    fn new(experiment: impl Into<String>, unit: &'static str, ours: f64, band: impl Into<Option<Band>>) -> Self {
        let band = band.into();
        let holds = band.is_none_or(|band| band.contains(ours));
        Self { experiment: experiment.into(), unit, published: None, ours, band, holds, reproduced: None }
    }

    fn beside(self, published: f64) -> Self {
        Self { published: Some(format!("{published:.2}")), ..self }
    }

    fn beside_words(self, published: &str) -> Self {
        Self { published: Some(published.to_owned()), ..self }
    }
}

#[derive(Serialize)]
pub(crate) struct Report {
    name: &'static str,
    about: &'static str,
    #[serde(skip)]
    source: &'static str,
    pub holds: bool,
    rows: Vec<Row>,
    #[serde(skip)]
    remarks: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.experiment.len()).max().unwrap_or_default();
        writeln!(f, "{}: {}\n", self.name, self.about)?;
        writeln!(f, "  {:width$}  {:8} {:>8} {:>7}  band", "experiment", "unit", self.source, "ours")?;
        for Row { experiment, unit, published, ours, band, holds, reproduced } in &self.rows {
            let published = published.as_deref().unwrap_or("");
            let (band, verdict) =
                band.map_or((String::new(), ""), |band| (band.text(), if *holds { "holds" } else { "MISSED" }));
            let remark = if *reproduced == Some(false) { "not reproduced" } else { "" };
            let line =
                format!("  {experiment:width$}  {unit:8} {published:>8} {ours:7.2}  {band:14} {verdict:7}{remark}");
            writeln!(f, "{}", line.trim_end())?;
        }
        let banded = || self.rows.iter().filter(|row| row.band.is_some());
        writeln!(
            f,
            "\n{}\n\n{} of {} bands hold.",
            self.remarks,
            banded().filter(|row| row.holds).count(),
            banded().count()
        )
    }
}
