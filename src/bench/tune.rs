//! `madding bench --tune`: finds the tuning that is quickest on this adapter.
//!
//! It starts from the default tuning and flips one switch at a time. The runs with and without the flip alternate over
//! the same ticks, so that a busy moment on the machine affects both.

use std::time::Instant;

use super::{Bench, Case, milliseconds};
use crate::{error::Result, layout::Tuning, sim::Simulation};

const ROUNDS: usize = 7;
const ROUND_TICKS: u32 = 10;
/// A flip must save this share of a tick in all rounds but one, or it may be noise.
const LEAST_GAIN: f64 = 0.02;

/// One switch, flipped from the best tuning so far.
pub(crate) struct Trial {
    pub switch: &'static str,
    pub turned_on: bool,
    /// None if the device does not allow it.
    pub outcome: Option<Outcome>,
}

pub(crate) struct Outcome {
    /// For each round, the time of a tick without the flip and with it. The flip's best round comes first.
    tick_ms: [[f64; 2]; ROUNDS],
    /// Whether both runs have the same state hash. A driver may round them differently, and the flip is then not kept.
    pub is_same_run: bool,
}

impl Outcome {
    pub fn wins(&self) -> bool {
        self.is_same_run && self.rounds_won() >= ROUNDS - 1
    }

    fn rounds_won(&self) -> usize {
        self.tick_ms.iter().filter(|[without, with]| with / without < 1.0 - LEAST_GAIN).count()
    }
}

impl Bench {
    pub fn tune(&self, case: &Case, agents: u64, tried: &mut dyn FnMut(&Trial) -> Result<()>) -> Result<Tuning> {
        let begin = |tuning| case.begin(self, agents, Some(tuning));
        let _tuning = self.progress.begin("tuning", 0);
        let mut best = begin(Tuning::usual_for(&self.gpu))?;
        best.step(case.warm_up_ticks(&best.scenario, &self.overrides))?;
        for (n, switch) in Tuning::NAMES.into_iter().enumerate() {
            let tuning = best.plan.tuning.flipped(n);
            let mut trial = Trial { switch, turned_on: tuning.switches()[n], outcome: None };
            if tuning.as_allowed_by(&self.gpu) == tuning {
                let mut flipped = begin(tuning)?;
                flipped.step(best.ticks())?;
                if trial.outcome.insert(race([&mut best, &mut flipped])?).wins() {
                    best = flipped;
                }
            }
            tried(&trial)?;
        }
        Ok(best.plan.tuning)
    }
}

fn race(mut pair: [&mut Simulation; 2]) -> Result<Outcome> {
    let mut rounds = [[0.0; 2]; ROUNDS];
    for round in &mut rounds {
        for (simulation, time) in pair.iter_mut().zip(round) {
            let began = Instant::now();
            simulation.step(ROUND_TICKS)?;
            *time = milliseconds(began) / f64::from(ROUND_TICKS);
        }
    }
    rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    Ok(Outcome { tick_ms: rounds, is_same_run: pair[0].hash()? == pair[1].hash()? })
}

impl Trial {
    pub const HEADER: &str = "switch            tried   ms without    ms with   change  rounds won";

    /// A line under `HEADER`.
    pub fn line(&self) -> String {
        let head = format!("{:17} {:5}", self.switch, if self.turned_on { "on" } else { "off" });
        let Some(outcome) = &self.outcome else {
            return format!("{head}   not possible on this device");
        };
        let verdict = match (outcome.wins(), outcome.is_same_run) {
            (true, _) => "kept",
            (_, true) => "not kept",
            _ => "not kept: this driver then gives another state hash",
        };
        let ([without, with], won) = (outcome.tick_ms[ROUNDS / 2], outcome.rounds_won());
        let change = 100.0 * (with / without - 1.0);
        format!("{head} {without:12.3} {with:10.3} {change:+7.1}% {won:6} of {ROUNDS}  {verdict}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_flip_wins_only_if_it_is_clearly_quicker_and_gives_the_same_run() {
        let wins =
            |ratios: [f64; 7], is_same_run| super::Outcome { tick_ms: ratios.map(|it| [1.0, it]), is_same_run }.wins();
        assert!(wins([0.9; 7], true) && wins([0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 1.3], true));
        assert!(!wins([0.99; 7], true) && !wins([0.7, 0.8, 0.8, 0.8, 0.9, 1.1, 1.2], true) && !wins([0.5; 7], false));
    }
}
