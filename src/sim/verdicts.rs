//! A summary as named figures, and the scenario's expectations of them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Finding, Summary};
use crate::{
    scenario::{Expectation, FINDING_KINDS},
    text::figure,
};

/// How one `[[expect]]` has fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// Its formula.
    pub that: String,
    /// Whether it is an `always`, which must hold at every sample and not only at the end.
    pub always: bool,
    /// Where it is, as `FILE:LINE`.
    pub written_at: String,
    /// False too if the formula has no value: it divides by zero, say, or reads the mean of nothing.
    pub holds: bool,
    /// The first second at which an `always` did not hold.
    pub failed_at: Option<f64>,
    /// The figures that it reads, at `failed_at` or else at the end.
    pub values: BTreeMap<String, Option<f64>>,
}

impl Verdict {
    pub(super) fn of(expectation: &Expectation, value: impl Fn(&String) -> Option<f64> + Copy) -> Self {
        Self {
            name: expectation.name.clone(),
            that: expectation.text.clone(),
            always: expectation.always,
            written_at: expectation.written_at.clone(),
            holds: expectation.that.value(value) == Some(1.0),
            failed_at: None,
            values: expectation.that.inputs().map(|name| (name.clone(), value(name))).collect(),
        }
    }

    /// As in "left = 12, agents = 150", and then "first at 20 s" if an `always` failed.
    pub(crate) fn shown_values(&self) -> String {
        let shown =
            |(name, value): (&String, &Option<f64>)| format!("{name} = {}", value.map_or("none".to_owned(), figure));
        let when = self.failed_at.map(|time| format!("first at {} s", figure(time)));
        Vec::from_iter(self.values.iter().map(shown).chain(when)).join(", ")
    }
}

impl Summary {
    /// The summary's value for each name in `Scenario::figure_names`.
    pub(crate) fn figures(&self) -> BTreeMap<String, Option<f64>> {
        fn flatten(path: &str, value: &Value, figures: &mut BTreeMap<String, Option<f64>>) {
            match value {
                Value::Object(parts) => {
                    parts.iter().for_each(|(key, part)| flatten(&format!("{path}.{key}"), part, figures))
                }
                Value::Number(_) | Value::Null => drop(figures.insert(path[1..].to_owned(), value.as_f64())),
                _ => {}
            }
        }
        let mut figures = BTreeMap::new();
        flatten("", &json!(self), &mut figures);
        figures.retain(|name, _| !["format", "seed", "stopped"].contains(&name.as_str()));
        figures.insert("findings".to_owned(), Some(self.findings.len() as f64));
        figures.extend(FINDING_KINDS.map(|kind| {
            let is_of_kind = |found: &&Finding| found.kind == kind || (kind == "crush" && found.has_crush);
            (format!("findings.{kind}"), Some(self.findings.iter().filter(is_of_kind).count() as f64))
        }));
        figures
            .extend(self.correlations.iter().map(|it| (format!("correlations.{}.{}", it.r#trait, it.measure), it.r)));
        figures
    }

    /// `watched` has the verdict of each `always` that had a value at some sample.
    pub(super) fn judge(&self, expectations: &[Expectation], mut watched: BTreeMap<usize, Verdict>) -> Vec<Verdict> {
        let figures = if expectations.is_empty() { BTreeMap::new() } else { self.figures() };
        let verdict = |(n, expectation): (usize, &Expectation)| match expectation.always {
            true => watched.remove(&n).unwrap_or_else(|| Verdict::of(expectation, |_| None)),
            false => Verdict::of(expectation, |name| figures.get(name).copied().flatten()),
        };
        expectations.iter().enumerate().map(verdict).collect()
    }

    pub(crate) fn meets_expectations(&self) -> bool {
        self.expectations.iter().all(|verdict| verdict.holds)
    }
}
