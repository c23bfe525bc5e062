//! A job: some seeds of one setting, packed with all their files so that they can be run on any machine.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::{
    error::{Error, Result},
    gpu::Gpu,
    scenario::{Origin, Recipe},
    sim::Simulation,
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs a simulation up to a tick. Returns false if the job is cancelled.
pub(crate) type Advance<'a> = &'a mut dyn FnMut(&mut Simulation, u32) -> Result<bool>;

/// Each seed's outcome. Empty if the job was cancelled.
pub(crate) type Outcomes = Vec<(u64, Outcome)>;

pub(crate) struct Job {
    /// The scenario's source, set to the first seed.
    pub(super) origin: Origin,
    pub(super) seeds: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Packed {
    madding: String,
    recipe: Recipe,
    text: String,
    /// In base64.
    files: BTreeMap<String, String>,
    seeds: Vec<u64>,
}

impl Job {
    pub fn run(&self, gpu: &Gpu, advance: Advance) -> Result<Outcomes> {
        let mut scenario = self.origin.read()?;
        if self.seeds.len() > 1 {
            scenario = scenario.with_seeds(&self.seeds);
        }
        let mut simulation = crate::sim::Launch::default().begin(gpu.clone(), &scenario)?;
        let summaries = match (advance(&mut simulation, scenario.ticks())?, self.seeds.len()) {
            (false, _) => Vec::new(),
            (_, 1) => vec![simulation.summary()?],
            _ => simulation.summaries_of_seeds()?,
        };
        Ok(summaries.iter().map(|summary| (summary.seed, Outcome::of(summary))).collect())
    }

    pub fn pack(&self) -> String {
        let Origin { source, files, .. } = &self.origin;
        let files = files.iter().map(|(name, bytes)| (name.clone(), BASE64_STANDARD.encode(bytes))).collect();
        let (recipe, text, seeds) = (self.origin.recipe(), source.text.clone(), self.seeds.clone());
        serde_json::json!(Packed { madding: VERSION.to_owned(), recipe, text, files, seeds }).to_string()
    }

    /// Refuses a job from another version of madding, which could give different results.
    pub fn unpack(packed: &str) -> Result<Self> {
        let foreign = || {
            Error::input(format!("this worker has madding {VERSION}, and the sweep is of another version"))
                .help("install the same version everywhere")
        };
        let packed = serde_json::from_str(packed).ok().filter(|packed: &Packed| packed.madding == VERSION);
        let Packed { recipe, text, files, seeds, .. } = packed.ok_or_else(foreign)?;
        let files = files.into_iter().map(|(name, text)| Some((name, BASE64_STANDARD.decode(text).ok()?.into())));
        Ok(Self { origin: Origin::of(recipe, &text, files.collect::<Option<_>>().ok_or_else(foreign)?), seeds })
    }
}
