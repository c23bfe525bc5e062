//! Findings about what a mind holds: `mood_lock`, `bad_formula` and `overflow`.

use super::{Evidence, Found, times};
use crate::{
    columns::MOOD,
    layout::{constants::*, counters},
    scenario::layers::Capacity,
};

impl Evidence<'_> {
    pub(super) fn mood_locks(&self) -> Vec<Found> {
        let limits = &self.scenario().thresholds;
        let found = |(axis, name): (usize, &str)| {
            let [low, high] = counters::of_mood(axis).map(|counter| self.tallies.count(counter));
            let end = match (low, high) {
                (0, _) => format!("above {}", limits.lock_level),
                (_, 0) => format!("below -{}", limits.lock_level),
                _ => format!("beyond {0} or -{0}", limits.lock_level),
            };
            self.is_at_least(low + high, limits.lock_share).then(|| Found {
                kind: "mood_lock",
                subject: name.to_owned(),
                count: low + high,
                message: format!(
                    "{} had `{name}` pinned {end} for {} s",
                    self.so_many(low + high),
                    limits.lock_seconds
                ),
                hint: "It is pushed out faster than it is drawn back. Weaken what pushes it, or make it fade faster.",
                examples: self.tallies.examples(counters::of_mood(axis)),
            })
        };
        MOOD.into_iter().enumerate().filter_map(found).collect()
    }

    pub(super) fn bad_formulas(&self) -> Vec<Found> {
        let actions = self.scenario().actions.iter().enumerate();
        let faults = actions.map(|(n, action)| (action.name.clone(), counters::of_action(n, FAULTS)));
        let found = |(subject, counter): (String, u32)| {
            let count = self.tallies.count(counter);
            (count > 0).then(|| Found {
                kind: "bad_formula",
                count,
                message: format!(
                    "a formula of `{subject}` had no proper value {}: a division by zero or the root or logarithm of \
                     a negative gives 0, and a number past {LARGEST:e} is cut to that",
                    times(count)
                ),
                hint: "Guard it with `if` or `max`.",
                examples: self.tallies.examples([counter]),
                subject,
            })
        };
        faults.chain(counters::of_other_formulas(self.scenario())).filter_map(found).collect()
    }

    pub(super) fn overflows(&self) -> Vec<Found> {
        let found = |(&Capacity { name, trouble, .. }, counter): (&Capacity, u32)| {
            let [what, hint] = trouble?;
            let count = self.tallies.count(counter);
            self.is_at_least(count, self.scenario().thresholds.overflow_share).then(|| Found {
                kind: "overflow",
                subject: name.to_owned(),
                count,
                message: format!("`{name}` overflowed {}: {what}", times(count)),
                hint,
                examples: self.tallies.examples([counter]),
            })
        };
        counters::capacities().filter_map(found).collect()
    }
}
