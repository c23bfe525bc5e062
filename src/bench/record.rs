//! What a benchmark found, as its JSON file has it, and how it compares with an earlier one.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checks::Check;
use crate::{
    error::{Error, Result},
    files::{read_source, write_whole},
    gpu::Adapter,
    layout::Tuning,
};

const FORMAT: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Record {
    format: u32,
    version: &'static str,
    /// Whether this madding was built with `--release`.
    optimised: bool,
    pub adapter: Adapter,
    pub tuning: Tuning,
    pub copy_bytes_per_second: f64,
    /// The options that changed the scenarios.
    options: Vec<String>,
    pub budget_ms: Option<f64>,
    pub cases: Vec<Measurement>,
}

/// One case at one size.
#[derive(Clone, Serialize)]
pub(crate) struct Measurement {
    pub name: String,
    pub agents: u64,
    pub tick_ms: Times,
    /// The mean of ticks that are submitted with no wait between them, as `madding run` does it.
    pub pipelined_ms: Option<f64>,
    pub ns_per_agent: f64,
    /// What the passes are timed by: `gpu` or `wall`.
    pub clock: &'static str,
    pub passes: Vec<Pass>,
    pub bytes_moved: Option<u64>,
    pub dispatches: Option<usize>,
    pub check: Check,
    pub gpu_bytes: u64,
    pub startup_ms: f64,
    pub warm_up_ticks: u32,
    #[serde(skip)]
    pub took_s: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Times {
    pub median: f64,
    #[serde(default)]
    pub p99: f64,
    #[serde(default)]
    pub mean: f64,
    /// The range of the repeats' medians, without the highest and the lowest, as a share of the median.
    #[serde(default)]
    pub noise: f64,
}

#[derive(Clone, Serialize)]
pub(crate) struct Pass {
    /// A stable name, so that passes can be matched between the files of any two versions.
    pub name: &'static str,
    /// Its entry point in this version's shaders.
    pub kernel: &'static str,
    pub ms: Option<f64>,
    pub bytes: Option<u64>,
    pub of_bandwidth: Option<f64>,
}

/// Kernels whose entry point differs from their stable name in format 1, as (entry point, stable name).
const FIRST_NAMES: [(&str, &str); 15] = [
    ("compact_due", "enlist"),
    ("query_neighbours", "survey"),
    ("query_together", "survey_together"),
    ("apply_events", "feel"),
    ("update_emotions", "emote"),
    ("propose", "finish"),
    ("commit", "settle"),
    ("decide_temperament", "advise"),
    ("plan_goals", "intend"),
    ("plan_search", "search"),
    ("compact_choosers", "muster"),
    ("diagnose", "vet"),
    ("keep_formation", "escort"),
    ("update_spots", "tend_spots"),
    ("update_world", "tend_world"),
];

impl Pass {
    pub fn name_of(kernel: &'static str) -> &'static str {
        FIRST_NAMES.iter().find(|names| names.0 == kernel).map_or(kernel, |names| names.1)
    }
}

fn sorted(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times = Vec::from_iter(times);
    times.sort_by(f64::total_cmp);
    times
}

impl Times {
    /// `repeat` is how many of the times make up one repeat. There must be three repeats or more.
    pub fn of(times: &[f64], repeat: usize) -> Self {
        let at =
            |times: &[f64], percent: usize| sorted(times.iter().copied())[(times.len() * percent).div_ceil(100) - 1];
        let (median, repeats) = (at(times, 50), sorted(times.chunks(repeat).map(|times| at(times, 50))));
        let noise = (repeats[repeats.len() - 2] - repeats[1]) / median;
        Self { median, p99: at(times, 99), mean: times.iter().sum::<f64>() / times.len() as f64, noise }
    }

    /// How much slower `later` may be without counting as a slowdown, as a share of this median.
    pub fn allowance(&self, later: &Self) -> f64 {
        const LEAST: f64 = 0.1;
        (self.noise + later.noise).max(LEAST)
    }

    pub fn is_slower_than(&self, earlier: &Self) -> bool {
        self.median > earlier.median * (1.0 + earlier.allowance(self))
    }
}

impl Record {
    pub fn new(bench: &super::Bench, budget_ms: Option<f64>) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            optimised: !cfg!(debug_assertions),
            adapter: bench.gpu.adapter.clone(),
            tuning: Tuning::for_gpu(&bench.gpu),
            copy_bytes_per_second: bench.bandwidth,
            options: bench.overrides.arguments(),
            budget_ms,
            cases: Vec::new(),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}

/// As much of a record as a comparison needs.
#[derive(Deserialize)]
pub(crate) struct Earlier {
    #[serde(default)]
    pub adapter: serde_json::Value,
    #[serde(default)]
    pub options: Vec<String>,
    pub cases: Vec<EarlierCase>,
}

#[derive(Deserialize)]
pub(crate) struct EarlierCase {
    pub name: String,
    pub agents: u64,
    pub tick_ms: Times,
    #[serde(default)]
    passes: Vec<EarlierPass>,
}

#[derive(Deserialize)]
struct EarlierPass {
    name: String,
    ms: Option<f64>,
}

impl EarlierCase {
    /// What a pass took in the earlier record, if it ran and was timed.
    pub fn ms_of(&self, pass: &Pass) -> Option<f64> {
        self.passes.iter().find(|earlier| earlier.name == pass.name)?.ms
    }
}

impl Earlier {
    pub fn read(path: &Path) -> Result<Self> {
        const MOST_BYTES: u64 = 64 << 20;
        let refuse = |why: String| {
            Error::input(format!("cannot compare with `{}`: {why}", path.display()))
                .help("give a file that `madding bench --json FILE` has written")
        };
        let whole: serde_json::Value = serde_json::from_str(&read_source(path, MOST_BYTES).map_err(refuse)?.text)
            .map_err(|error| refuse(error.to_string()))?;
        if let Some(format) = whole["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(
                refuse(format!("it has format {format}, and this madding reads up to {FORMAT}")).help("update madding")
            );
        }
        let earlier: Self = serde_json::from_value(whole).map_err(|error| refuse(error.to_string()))?;
        match earlier.cases.iter().find(|case| case.tick_ms.median <= 0.0 || case.agents == 0) {
            Some(case) => Err(refuse(format!("`{}` has no agents or took no time", case.name))),
            None if earlier.cases.is_empty() => Err(refuse("it has no cases".to_owned())),
            None => Ok(earlier),
        }
    }

    pub fn case_of(&self, measured: &Measurement) -> Option<&EarlierCase> {
        self.cases.iter().find(|case| (&case.name, case.agents) == (&measured.name, measured.agents))
    }

    pub fn times_of(&self, measured: &Measurement) -> Option<&Times> {
        self.case_of(measured).map(|case| &case.tick_ms)
    }
}

#[cfg(test)]
mod tests {
    use super::Times;

    #[test]
    fn a_slowdown_must_pass_the_noise_of_both_runs() {
        let steady = |time| Times::of(&[time; 100], 10);
        assert!(steady(1.11).is_slower_than(&steady(1.0)) && !steady(1.09).is_slower_than(&steady(1.0)));
        // One bad repeat does not count as noise, but a drift does.
        let spike = Times::of(&[&[1.0; 90][..], &[9.0; 10]].concat(), 10);
        assert_eq!((spike.median, spike.p99, spike.mean, spike.noise), (1.0, 9.0, 1.8, 0.0));
        let drift = Times::of(&Vec::from_iter((0..100).map(|n| 0.8 + 0.05 * f64::from(n / 10))), 10);
        assert!(!steady(1.3).is_slower_than(&drift) && steady(1.4).is_slower_than(&drift));
    }
}
