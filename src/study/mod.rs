//! Published experiments, run as ordinary scenarios, and their results beside ours.

mod plot;
mod walking;

use std::fmt;

use serde::Serialize;

use crate::{
    error::Result,
    gpu::Gpu,
    scenario::{Overrides, Scenario},
    sim::Simulation,
};

pub(crate) const STUDIES: [Study; 1] = [walking::STUDY];

pub(crate) struct Study {
    pub name: &'static str,
    pub about: &'static str,
    /// How many simulations it starts.
    pub runs: u32,
    /// The heading of the published figures.
    source: &'static str,
    /// Gives the rows, and what to print under them.
    conduct: fn(&Lab) -> Result<(Vec<Row>, String)>,
}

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
    pub on_run: &'a dyn Fn(),
}

impl Lab<'_> {
    fn start(&self, scenario: &str) -> Result<Simulation> {
        (self.on_run)();
        Simulation::on(self.gpu.clone(), &Scenario::parse(scenario, &Overrides::new().set("seed", self.seed))?, None)
    }
}

/// What we accept, which is no claim of agreement.
#[derive(Clone, Copy, Serialize)]
struct Band {
    min: Option<f64>,
    max: Option<f64>,
}

impl Band {
    fn between(min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max) }
    }

    fn at_least(min: f64) -> Self {
        Self { min: Some(min), max: None }
    }

    fn at_most(max: f64) -> Self {
        Self { min: None, max: Some(max) }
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
    /// As its source gives it.
    published: Option<String>,
    /// Not finite if the experiment never ended.
    ours: f64,
    band: Band,
    holds: bool,
}

impl Row {
    fn new(experiment: impl Into<String>, unit: &'static str, ours: f64, band: Band) -> Self {
        let holds =
            ours.is_finite() && band.min.is_none_or(|min| ours >= min) && band.max.is_none_or(|max| ours <= max);
        Self { experiment: experiment.into(), unit, published: None, ours, band, holds }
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
        for Row { experiment, unit, published, ours, band, holds } in &self.rows {
            let (published, verdict) = (published.as_deref().unwrap_or(""), if *holds { "holds" } else { "MISSED" });
            writeln!(f, "  {experiment:width$}  {unit:8} {published:>8} {ours:7.2}  {:14} {verdict}", band.text())?;
        }
        let held = self.rows.iter().filter(|row| row.holds).count();
        writeln!(f, "\n{}\n\n{held} of {} bands hold.", self.remarks, self.rows.len())
    }
}
