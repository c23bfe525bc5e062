//! The finding `unheard_signal`.

use super::{Evidence, Found, times};
use crate::{
    layout::{constants::COMPLETED, counters::of_action},
    scenario::Reach,
};

impl Evidence<'_> {
    pub(super) fn unheard_signals(&self) -> Vec<Found> {
        let scenario = self.scenario();
        let mut unhearable = scenario.unheard_signals();
        let found = |signal: usize| {
            let makers = scenario.actions.iter().enumerate().filter(|action| action.1.emits == Some(signal));
            let counters = Vec::from_iter(makers.map(|(n, _)| of_action(n, COMPLETED)));
            let count = counters.iter().map(|&counter| self.tallies.count(counter)).sum();
            let (message, hint) = match unhearable.iter().position(|it| it.signal == signal) {
                Some(at) => Some(unhearable.remove(at)).map(|it| (it.message, it.hint))?,
                None => self.missed(signal, count)?,
            };
            let mut examples = self.tallies.examples(counters);
            if examples.is_empty() {
                let listeners = scenario.signals[signal].listeners.0;
                examples.extend(self.one_of(listeners).or_else(|| self.one_of(u32::MAX)));
            }
            let subject = scenario.signals[signal].name.clone();
            Some(Found { kind: "unheard_signal", subject, count, message, hint, examples })
        };
        (0..scenario.signals.len()).filter_map(found).collect()
    }

    /// The message and the hint for a signal that could have been heard, if it was `made` often and never was.
    fn missed(&self, signal: usize, made: u64) -> Option<(String, &'static str)> {
        let (scenario, signal) = (self.scenario(), &self.scenario().signals[signal]);
        let is_often = made as f64 >= scenario.thresholds.causes.unheard_times * self.copies.len() as f64;
        // An agent keeps the time of a signal even once it has forgotten it.
        if !is_often || self.crowd.is_empty() || self.crowd.iter().any(|it| it.column(signal.column + 1).is_some()) {
            return None;
        }
        let hint = match signal.reach {
            Reach::Partner => "No partner was in the signal's `groups`. Add theirs, or choose partners that listen.",
            Reach::Earshot(_) => "No listener was near enough. Lengthen its `reach`, or make it nearer to them.",
            _ => "No listener was in sight or in the room. Give it a `reach` in metres, which passes through walls.",
        };
        Some((format!("the signal `{}` was made {}, and nobody heard it", signal.name, times(made)), hint))
    }
}
