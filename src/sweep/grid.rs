//! The settings of a sweep: every combination of the values of its axes.

use std::path::PathBuf;

use xxhash_rust::xxh3::Xxh3;

use super::OF_A_BATCH;
use crate::{
    error::{Error, Result, shorten},
    scenario::{OVER_THE_RUN, Origin, Overrides, Scenario},
};

const MOST_RUNS: u64 = 1_000_000;

/// One `--vary`.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(super) key: String,
    pub(super) values: Vec<String>,
}

impl std::str::FromStr for Axis {
    type Err = String;

    /// A comma within brackets or quotes is part of a value.
    fn from_str(text: &str) -> Result<Self, String> {
        let (key, list) = text.split_once('=').ok_or("write KEY=A,B,C, as in parameters.wage=1,2,4")?;
        let (mut depth, mut quote) = (0, None);
        let values = list.split(|c| {
            match c {
                _ if quote == Some(c) => quote = None,
                _ if quote.is_some() => {}
                '"' | '\'' => quote = Some(c),
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                _ => return c == ',' && depth == 0,
            }
            false
        });
        Self::new(key, values.map(|value| value.trim().to_owned()).collect())
    }
}

impl Axis {
    pub fn new(key: &str, values: Vec<String>) -> Result<Self, String> {
        match key.trim() {
            "seed" => Err("use `--seeds N`, and `--seed K` for the first".to_owned()),
            _ if values.is_empty() => Err("it has no values".to_owned()),
            _ if values.iter().any(String::is_empty) => Err("a value is empty".to_owned()),
            _ if let Some(n) = (1..values.len()).find(|&n| values[..n].contains(&values[n])) => {
                Err(format!("`{}` is given twice", shorten(&values[n])))
            }
            key => Ok(Self { key: key.to_owned(), values }),
        }
    }
}

pub(super) struct Setting {
    /// For each axis, the index of its value.
    pub picks: Vec<usize>,
    pub changes: Overrides,
    pub loaded: Result<Loaded>,
}

/// The little that a sweep keeps of a loaded scenario, since a map for every setting could fill the memory.
#[derive(Clone)]
pub(super) struct Loaded {
    /// A hash of everything that the results depend on, except the seed.
    pub fingerprint: String,
    pub agents: u64,
    pub can_be_batched: bool,
    pub figure_names: Vec<String>,
    pub inputs: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Setting {
    /// The setting's `key=value` pairs for `axes`, which must be the last of the sweep's axes.
    pub fn name(&self, axes: &[Axis]) -> String {
        let picks = &self.picks[self.picks.len() - axes.len()..];
        let parts =
            Vec::from_iter(axes.iter().zip(picks).map(|(axis, &pick)| format!("{}={}", axis.key, axis.values[pick])));
        if parts.is_empty() { "as it is".to_owned() } else { parts.join(", ") }
    }
}

/// Every combination of the axes' values, with the last axis changing fastest. It is an error if none can be loaded.
pub(super) fn settings(origin: &Origin, axes: &[Axis], seeds: u32) -> Result<Vec<Setting>> {
    if let Some(n) = (1..axes.len()).find(|&n| axes[..n].iter().any(|axis| axis.key == axes[n].key)) {
        return Err(Error::input(format!("`{}` is varied twice", shorten(&axes[n].key)))
            .help("list all its values in one `--vary`"));
    }
    if axes.iter().fold(u64::from(seeds), |runs, axis| runs.saturating_mul(axis.values.len() as u64)) > MOST_RUNS {
        return Err(Error::input(format!("a sweep has at most {MOST_RUNS} runs")).help("vary less, or use fewer seeds"));
    }
    let grid = axes.iter().fold(vec![Vec::new()], |grid: Vec<Vec<usize>>, axis| {
        grid.iter().flat_map(|picks| (0..axis.values.len()).map(move |pick| [&picks[..], &[pick]].concat())).collect()
    });
    let setting = |picks: Vec<usize>| {
        let changes = changes(axes, &picks);
        let loaded =
            changes.clone().and_then(|changes| origin.read_with(&changes)).map(|scenario| Loaded::of(&scenario));
        Setting { picks, changes: changes.unwrap_or_default(), loaded }
    };
    let settings = Vec::from_iter(grid.into_iter().map(setting));
    if settings.iter().all(|setting| setting.loaded.is_err()) {
        settings[0].loaded.clone()?;
    }
    Ok(settings)
}

/// The overrides for one setting. The keys `agents` and `map` act as `--agents` and `--map` do.
fn changes(axes: &[Axis], picks: &[usize]) -> Result<Overrides> {
    axes.iter().zip(picks).try_fold(Overrides::new(), |changes, (axis, &pick)| {
        let value = &axis.values[pick];
        Ok(match axis.key.as_str() {
            "agents" => changes.agents(value.parse().map_err(|_| {
                Error::input(format!("`{}` is not a number of agents", shorten(value)))
                    .help("use a whole number such as `1000`")
            })?),
            "map" => changes.map(value),
            key => changes.set(key, value),
        })
    })
}

impl Loaded {
    fn of(scenario: &Scenario) -> Self {
        let Origin { source, overrides, files } = &scenario.origin;
        let mut settings = Vec::from_iter(overrides.settings.iter().filter(|setting| setting.0 != "seed"));
        settings.sort_by_key(|setting| &setting.0);
        let mut hash = Xxh3::new();
        let recipe =
            serde_json::json!([env!("CARGO_PKG_VERSION"), source.text, overrides.agents, overrides.map, settings]);
        hash.update(recipe.to_string().as_bytes());
        files.values().for_each(|bytes| hash.update(bytes));
        let can_be_batched = scenario.has_one_setup_for_all_seeds()
            && !scenario.expectations.iter().any(|it| it.reads(&OF_A_BATCH) || it.is_over_the_run());
        // The seeds of a batch share one timeline.
        let is_known = |name: &String| !can_be_batched || !OVER_THE_RUN.iter().any(|start| name.starts_with(start));
        Self {
            fingerprint: format!("{:016x}", hash.digest()),
            agents: scenario.agents(),
            can_be_batched,
            figure_names: scenario.figure_names().into_iter().filter(is_known).collect(),
            inputs: scenario.origin.paths().collect(),
            notes: scenario.notes.clone(),
        }
    }
}
