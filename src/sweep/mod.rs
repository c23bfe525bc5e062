//! A grid of settings by seeds: which runs it has, how they are batched, and what each gave.

mod grid;
mod job;
mod journal;
mod means;
mod results;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

pub(crate) use grid::Axis;
use grid::{Loaded, Setting};
pub(crate) use job::{Job, Outcomes};
use journal::Journal;
pub(crate) use journal::{NAME as JOURNAL, outcomes_in};
pub(crate) use means::Mean;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, ErrorKind, Result},
    files::Outputs,
    scenario::{MAX_SEEDS, Origin, Scenario},
    sim::Summary,
};

/// The name prefixes of figures that describe a whole batch, and not one run.
pub(crate) const OF_A_BATCH: [&str; 3] = ["tick_ms.", "gpu_bytes", "map_bytes"];

pub(crate) struct Sweep {
    origin: Origin,
    description: String,
    axes: Vec<Axis>,
    settings: Vec<Setting>,
    seeds: Vec<u64>,
    journal: Journal,
    /// The failed runs, by setting and seed. They are not in the journal, so the next sweep retries them.
    failures: BTreeMap<(usize, u64), Error>,
}

/// What one run gave.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub figures: BTreeMap<String, Option<f64>>,
    /// Each finding's kind and subject.
    pub findings: Vec<String>,
    pub failed_expectations: Vec<String>,
}

/// Seeds of one setting that run together.
pub(crate) struct Batch {
    setting: usize,
    pub seeds: Vec<u64>,
}

/// A sweep's progress, counted in runs.
pub(crate) struct Standing {
    pub runs: usize,
    pub done: usize,
    /// How many of the finished runs failed an expectation.
    pub disappointing: usize,
    pub failed: usize,
    /// The worst of the failures.
    pub failure: Option<ErrorKind>,
}

impl Sweep {
    /// The seeds count up from the scenario's. Runs that are in the folder's journal are not repeated.
    pub fn open(scenario: &Scenario, axes: Vec<Axis>, seeds: u32, folder: &Path) -> Result<Self> {
        let settings = grid::settings(&scenario.origin, &axes, seeds)?;
        let mut outputs = Outputs::default();
        outputs.add("--out", results::FILES.iter().chain(&[journal::NAME]).map(|name| folder.join(name)))?;
        outputs.protect(scenario.origin.paths())?;
        outputs.protect(BTreeSet::from_iter(loaded(&settings).flat_map(|loaded| &loaded.inputs)))?;
        // A setting that cannot be loaded may still name a file.
        outputs.protect(axes.iter().flat_map(|axis| &axis.values).map(PathBuf::from))?;
        let (seeds, mut failures) =
            (Vec::from_iter((0..seeds).map(|n| scenario.seed.wrapping_add(n.into()))), BTreeMap::new());
        for (n, setting) in settings.iter().enumerate() {
            failures.extend(
                setting
                    .loaded
                    .as_ref()
                    .err()
                    .into_iter()
                    .flat_map(|error| seeds.iter().map(move |&seed| ((n, seed), error.clone()))),
            );
        }
        let (origin, description) = (scenario.origin.clone(), scenario.description.clone());
        Ok(Self { origin, description, axes, settings, seeds, journal: Journal::open(folder)?, failures })
    }

    fn outcome(&self, setting: usize, seed: u64) -> Option<&Outcome> {
        self.journal.get(&self.settings[setting].loaded.as_ref().ok()?.fingerprint, seed)
    }

    /// The batches that are yet to be run.
    pub fn batches(&self) -> Vec<Batch> {
        /// With fewer agents than this, start-up and dispatch overhead outweigh the work, so seeds are batched.
        const FULL: u64 = 50_000;
        let mut batches = Vec::new();
        for (setting, loaded) in
            self.settings.iter().enumerate().filter_map(|(n, setting)| Some((n, setting.loaded.as_ref().ok()?)))
        {
            let seeds =
                Vec::from_iter(self.seeds.iter().copied().filter(|&seed| self.outcome(setting, seed).is_none()));
            let most = if loaded.can_be_batched { (FULL / loaded.agents.max(1)).clamp(1, MAX_SEEDS as u64) } else { 1 };
            batches.extend(seeds.chunks(most as usize).map(|seeds| Batch { setting, seeds: seeds.to_vec() }));
        }
        batches
    }

    pub fn name_of(&self, batch: &Batch) -> String {
        self.settings[batch.setting].name(&self.axes)
    }

    pub fn job(&self, batch: &Batch) -> Result<Job> {
        let changes = self.settings[batch.setting].changes.clone().set("seed", batch.seeds[0]);
        Ok(Job { origin: self.origin.read_with(&changes)?.origin, seeds: batch.seeds.clone() })
    }

    /// Records a batch's outcomes, or its error. A failed job does not stop the sweep.
    pub fn record(&mut self, batch: &Batch, outcomes: Result<Outcomes>) -> Result<()> {
        match (outcomes, &self.settings[batch.setting].loaded) {
            (Ok(outcomes), Ok(loaded)) => self.journal.add(&loaded.fingerprint, outcomes.into_iter()),
            (Err(ref error), _) | (_, &Err(ref error)) => {
                self.failures.extend(batch.seeds.iter().map(|&seed| ((batch.setting, seed), error.clone())));
                Ok(())
            }
        }
    }

    /// The settings that cannot be loaded, with why.
    pub fn refusals(&self) -> impl Iterator<Item = (String, &Error)> {
        self.settings.iter().filter_map(|setting| Some((setting.name(&self.axes), setting.loaded.as_ref().err()?)))
    }

    /// The notes from loading any of the settings, each once.
    pub fn notes(&self) -> BTreeSet<&str> {
        loaded(&self.settings).flat_map(|loaded| &loaded.notes).map(String::as_str).collect()
    }

    fn outcomes(&self, setting: usize) -> impl Iterator<Item = &Outcome> {
        self.seeds.iter().filter_map(move |&seed| self.outcome(setting, seed))
    }

    pub fn standing(&self) -> Standing {
        let all = || (0..self.settings.len()).flat_map(|setting| self.outcomes(setting));
        Standing {
            runs: self.settings.len() * self.seeds.len(),
            done: all().count(),
            disappointing: all().filter(|outcome| !outcome.failed_expectations.is_empty()).count(),
            failed: self.failures.len(),
            failure: self.failures.values().map(Error::kind).max_by_key(|&kind| kind == ErrorKind::Gpu),
        }
    }
}

fn loaded(settings: &[Setting]) -> impl Iterator<Item = &Loaded> {
    settings.iter().flat_map(|setting| &setting.loaded)
}

impl Outcome {
    fn of(summary: &Summary) -> Self {
        let is_of_the_run =
            |name: &str| !OF_A_BATCH.iter().chain(&["copies", "ticks"]).any(|start| name.starts_with(start));
        let failed = summary.expectations.iter().filter(|verdict| !verdict.holds);
        Self {
            figures: summary.figures().into_iter().filter(|figure| is_of_the_run(&figure.0)).collect(),
            findings: summary.findings.iter().map(|finding| format!("{} {}", finding.kind, finding.subject)).collect(),
            failed_expectations: failed.map(|verdict| verdict.name.clone().unwrap_or(verdict.that.clone())).collect(),
        }
    }
}
