//! The reasons why an action fails or is ruled out, and each action's counters of failures, waits and herds.

use super::counters::of_action;
use crate::{
    formula::MAX_CLAUSES,
    interop::{constant, constants},
    scenario::{Action, Scenario},
};

/// Each reason's name in results, and its words. Shaders know `full` as `REASON_FULL`.
const PLAIN_REASONS: [(&str, &str); 19] = [
    ("unknown", "the reason was not recorded"),
    ("group", "the agent moved to a group that may not take it"),
    ("cut_off", "the way to its target was cut off"),
    ("removed", "its spot was removed or built over"),
    ("full", "its spot was full"),
    ("refused", "the partner refused"),
    ("busy", "the partner was too busy to be asked"),
    ("partner_left", "the partner left the world"),
    ("partner_lost", "the partner was lost from sight"),
    ("partner_late", "the partner did not join in within its `sync`"),
    ("partner_unfit", "the partner lacked a variable or a tie that it changes"),
    ("stuck", "the agent got stuck on the way"),
    ("late", "the agent's turn came, and it could not get to the spot"),
    ("alarmed", "a critical signal called one of the pair away"),
    ("chance", "its `chance` went against it"),
    ("requires", "a fact that it `requires` did not hold"),
    ("party", "its party was set on something else, or it had done its part"),
    ("shut", "its ride was shut when the agent got there"),
    ("thing_gone", "another agent picked the thing up first"),
];
/// After those comes a reason for each clause of `needs`, and then for each clause of `when`.
const REASON_NEEDS: u32 = PLAIN_REASONS.len() as u32;
const REASON_WHEN: u32 = REASON_NEEDS + MAX_CLAUSES as u32;

// An action's counters start with one for each reason that it can fail for.
/// How many agents gave up a long wait for the action's `until`; and in ticks, the longest wait that it did end.
pub(crate) const WAITS_GIVEN_UP: u32 = REASON_WHEN;
pub(crate) const LONGEST_WAIT: u32 = WAITS_GIVEN_UP + 1;
/// Two runs of herd counters: for the agents that switch to the action, and for those whose `needs` fails.
pub(crate) const HERD_TO: u32 = LONGEST_WAIT + 1;
pub(crate) const HERD_FROM: u32 = HERD_TO + HERD_PARTS.len() as u32;
const CAUSE_COUNTERS: u32 = HERD_FROM + HERD_PARTS.len() as u32;

/// `shaders/stats/watch_herds.wgsl` describes them.
const HERD_PARTS: [&str; 6] = ["now", "last", "all", "peak", "among", "at"];

/// Why an action failed, or was not on offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reason(pub u32);

impl Reason {
    pub const UNKNOWN: Self = Self(0);

    /// Those that the action can be counted as failing for.
    pub fn all_of(action: &Action) -> impl Iterator<Item = Self> {
        (0..REASON_NEEDS + action.quotes.needs.len() as u32).map(Self)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            REASON_WHEN.. => "when",
            REASON_NEEDS.. => "needs",
            plain => PLAIN_REASONS[plain as usize].0,
        }
    }

    /// The clause of the action's `needs` or `when` that was false, if that is the reason.
    pub fn clause(self, action: &Action) -> Option<&str> {
        let clause = match self.0.checked_sub(REASON_WHEN) {
            Some(n) => action.quotes.when.get(n as usize),
            None => action.quotes.needs.get(self.0.checked_sub(REASON_NEEDS)? as usize),
        };
        clause.map(|clause| clause.text.as_str())
    }

    pub fn words(self, action: &Action) -> String {
        match self.clause(action) {
            Some(clause) => format!("`{clause}` in its `{}` was false", self.name()),
            None => PLAIN_REASONS.get(self.0 as usize).unwrap_or(&PLAIN_REASONS[0]).1.to_owned(),
        }
    }
}

/// `which` is a reason, or one of the other counters above.
pub(crate) fn counter(scenario: &Scenario, action: usize, which: u32) -> u32 {
    of_action(scenario.actions.len(), 0) + action as u32 * CAUSE_COUNTERS + which
}

/// The counter that follows the last of these.
pub(super) fn end(scenario: &Scenario) -> u32 {
    counter(scenario, scenario.actions.len(), 0)
}

/// The counters of the herd that starts at `HERD_TO` or `HERD_FROM`, in the order of `HERD_PARTS`.
pub(crate) fn of_herd(scenario: &Scenario, action: usize, herd: u32) -> [u32; HERD_PARTS.len()] {
    std::array::from_fn(|part| counter(scenario, action, herd + part as u32))
}

/// Each counter under the name that snapshots keep it by. A clause goes by its text, so that a fork that rewrites
/// `needs` does not pass one clause's count to another.
pub(super) fn named(scenario: &Scenario) -> Vec<(String, u32)> {
    let mut all = Vec::new();
    for (n, action) in scenario.actions.iter().enumerate() {
        let mut own = vec![("waits/given_up".to_owned(), WAITS_GIVEN_UP), ("waits/longest".to_owned(), LONGEST_WAIT)];
        for reason in Reason::all_of(action) {
            let name = format!("failed/{}/{}", reason.name(), reason.clause(action).unwrap_or_default());
            own.extend(own.iter().all(|known| known.0 != name).then_some((name, reason.0)));
        }
        for (way, first) in [("to", HERD_TO), ("from", HERD_FROM)] {
            own.extend(HERD_PARTS.iter().map(|part| format!("herd_{way}/{part}")).zip(first..));
        }
        let of_action = |(name, which)| (format!("action/{}/{name}", action.name), counter(scenario, n, which));
        all.extend(own.into_iter().map(of_action));
    }
    all
}

/// The reasons, the counters and the thresholds that go with them, as WGSL constants.
pub(crate) fn wgsl(scenario: &Scenario) -> String {
    let numbered =
        |prefix: &str, name: &str, number: u32| constant(&format!("{prefix}_{}", name.to_uppercase()), number);
    let reasons = PLAIN_REASONS.iter().zip(0..).map(|(reason, n)| numbered("REASON", reason.0, n));
    let parts = HERD_PARTS.iter().zip(0..).map(|(part, n)| numbered("HERD", part, n));
    let limits = &scenario.thresholds;
    let rest = constants![
        REASON_NEEDS = REASON_NEEDS,
        REASON_WHEN = REASON_WHEN,
        WAITS_GIVEN_UP = WAITS_GIVEN_UP,
        LONGEST_WAIT = LONGEST_WAIT,
        HERD_TO = HERD_TO,
        HERD_FROM = HERD_FROM,
        CAUSE_COUNTERS = CAUSE_COUNTERS,
        WATCHES_HERDS = scenario.can_herd(),
        HERD_LEAST = limits.causes.herd_agents as u32,
        WATCHES_WAITS = limits.is_on && scenario.actions.iter().any(|action| action.until.is_some()),
        LONG_WAIT = scenario.ticks_in(limits.causes.wait_seconds),
    ];
    reasons.chain(parts).chain([rest]).collect()
}
