//! A sweep's `runs.csv`, `means.csv` and `report.html`.

use std::{collections::BTreeMap, io::Write, path::Path};

use serde_json::json;

use super::{Sweep, means::Mean};
use crate::{
    error::Result,
    files::write_whole,
    report::{Chart, Series, as_text, write_filled},
};

pub(super) const FILES: [&str; 3] = ["runs.csv", "means.csv", "report.html"];

fn cell(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A row of `runs.csv`.
#[derive(serde::Serialize)]
pub(crate) struct Run {
    /// The setting's index in the grid, whose last axis changes fastest.
    setting: usize,
    seed: u64,
    status: &'static str,
    message: String,
    figures: Vec<Option<f64>>,
}

impl Sweep {
    /// Tries every file, even if an earlier one fails. The error names all that did.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let (figures, [runs, means, page]) = (self.figures(), FILES.map(|name| folder.join(name)));
        let written = [
            write_whole(&runs, |out| Ok(self.write_runs(out, &figures)?)),
            write_whole(&means, |out| Ok(self.write_means(out, &figures)?)),
            write_filled(&page, "sweep.html", &self.page(&figures)),
        ];
        let errors = written.into_iter().filter_map(Result::err);
        errors.reduce(|first, next| next.prefixed(format!("{}; also", first.message))).map_or(Ok(()), Err)
    }

    /// The names of the figures that any run has, the scenario's own measures first. One that is an axis is left out.
    pub fn figures(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for (n, setting) in self.settings.iter().enumerate() {
            let (Ok(loaded), Some(outcome)) = (&setting.loaded, self.outcomes(n).next()) else { continue };
            for name in loaded.figure_names.iter().filter(|&name| outcome.figures.contains_key(name)) {
                if !names.contains(&name.as_str()) && self.axes.iter().all(|axis| axis.key != *name) {
                    names.push(name);
                }
            }
        }
        names.sort_by_key(|name| !name.starts_with("measures."));
        names
    }

    fn mean(&self, setting: usize, figure: &str) -> Option<Mean> {
        Mean::of(&Vec::from_iter(self.outcomes(setting).filter_map(|outcome| *outcome.figures.get(figure)?)))
    }

    fn header<'a>(&'a self, rest: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
        self.axes.iter().map(|axis| axis.key.as_str()).chain(rest).map(|name| as_text(name).into_owned())
    }

    fn cells_of(&self, setting: usize) -> impl Iterator<Item = String> {
        let values = self.axes.iter().zip(&self.settings[setting].picks).map(|(axis, &pick)| &axis.values[pick]);
        values.map(|value| if value.parse::<f64>().is_ok() { value.clone() } else { as_text(value).into_owned() })
    }

    /// The rows, ordered by setting and then by seed.
    pub fn runs<'a>(&'a self, figures: &'a [&str]) -> impl Iterator<Item = Run> + 'a {
        let run = move |setting: usize, seed: u64| {
            let outcome = self.outcome(setting, seed);
            let (status, message) = match (outcome, self.failures.get(&(setting, seed))) {
                (Some(outcome), _) if outcome.failed_expectations.is_empty() => ("ok", String::new()),
                (Some(outcome), _) => ("unmet", outcome.failed_expectations.join("; ")),
                (_, Some(error)) => ("failed", error.message.clone()),
                _ => ("pending", String::new()),
            };
            let figures = figures.iter().map(|&name| *outcome?.figures.get(name)?).collect();
            Run { setting, seed, status, message, figures }
        };
        (0..self.settings.len()).flat_map(move |setting| self.seeds.iter().map(move |&seed| run(setting, seed)))
    }

    fn write_runs(&self, out: &mut dyn Write, figures: &[&str]) -> csv::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(self.header(["seed", "status", "message"].into_iter().chain(figures.iter().copied())))?;
        for run in self.runs(figures) {
            let own = [run.seed.to_string(), run.status.to_owned(), as_text(&run.message).into_owned()];
            table.write_record(self.cells_of(run.setting).chain(own).chain(run.figures.into_iter().map(cell)))?;
        }
        Ok(table.flush()?)
    }

    fn write_means(&self, out: &mut dyn Write, figures: &[&str]) -> csv::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(self.header(["figure", "runs", "mean", "sd", "ci_low", "ci_high"]))?;
        for (setting, &figure) in
            (0..self.settings.len()).flat_map(|setting| figures.iter().map(move |figure| (setting, figure)))
        {
            let Some(Mean { runs, mean, deviation, interval }) = self.mean(setting, figure) else { continue };
            let numbers =
                [Some(runs as f64), Some(mean), deviation, interval.map(|ends| ends[0]), interval.map(|ends| ends[1])];
            table.write_record(self.cells_of(setting).chain([figure.to_owned()]).chain(numbers.map(cell)))?;
        }
        Ok(table.flush()?)
    }

    fn page(&self, figures: &[&str]) -> serde_json::Value {
        let settings = self.settings.iter().enumerate().map(|(n, setting)| {
            let mut troubles: BTreeMap<String, u32> = BTreeMap::new();
            for outcome in self.outcomes(n) {
                let unmet = outcome.failed_expectations.iter().map(|name| format!("Failed: {name}"));
                unmet
                    .chain(outcome.findings.iter().cloned())
                    .for_each(|trouble| *troubles.entry(trouble).or_default() += 1);
            }
            json!({ "name": setting.name(&self.axes), "runs": self.outcomes(n).count(), "troubles": troubles })
        });
        let failures = Vec::from_iter(&self.failures);
        let failures = failures.chunk_by(|a, b| (a.0.0, &a.1.message) == (b.0.0, &b.1.message)).map(|alike| {
            json!({ "setting": self.settings[alike[0].0.0].name(&self.axes), "runs": alike.len(), "error": alike[0].1.message })
        });
        let varies = |figure: &&&str| {
            let mut values = (0..self.settings.len())
                .flat_map(|n| self.outcomes(n))
                .filter_map(|outcome| *outcome.figures.get(**figure)?);
            !figure.starts_with("correlations.")
                && values.next().is_some_and(|first| values.any(|value| value != first))
        };
        let standing = self.standing();
        json!({
            "title": format!("A sweep of {}", Path::new(&self.origin.source.name).file_stem().unwrap_or_default().display()),
            "description": self.description,
            "keys": Vec::from_iter(self.axes.iter().map(|axis| &axis.key)),
            "seeds": self.seeds.len(),
            "runs": standing.runs,
            "done": standing.done,
            "settings": Vec::from_iter(settings),
            "failures": Vec::from_iter(failures),
            "charts": Vec::from_iter(figures.iter().filter(varies).map(|figure| self.chart(figure).laid_out())),
        })
    }

    /// A chart of a figure's mean along the first axis, with a line for each combination of the other axes.
    fn chart(&self, figure: &str) -> Chart {
        let (across, values) = self
            .axes
            .first()
            .map_or((String::new(), vec![String::new()]), |axis| (axis.key.clone(), axis.values.clone()));
        let numbers: Option<Vec<f64>> =
            values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite())).collect();
        let lines = self.settings.len() / values.len();
        let series = |line: usize| {
            let x = |pick: usize| numbers.as_ref().map_or(pick as f64, |numbers| numbers[pick]);
            let mut means = Vec::from_iter(
                (0..values.len()).filter_map(|pick| Some((x(pick), self.mean(pick * lines + line, figure)?))),
            );
            means.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (points, intervals) = means.into_iter().map(|(x, mean)| ([x, mean.mean], mean.interval)).unzip();
            Series { name: self.settings[line].name(self.axes.get(1..).unwrap_or_default()), points, intervals }
        };
        let series = (0..lines).map(series).collect();
        Chart {
            title: figure.to_owned(),
            across,
            series,
            choices: if numbers.is_some() { Vec::new() } else { values },
            from_zero: false,
        }
    }
}
