//! The findings that `madding check` can give, since they need no run.

use serde_json::{Value, json};

use crate::scenario::Scenario;

const KIND: &str = "unheard_signal";

/// The subject, the message and the hint of each one that the scenario does not declare as intended.
fn all(scenario: &Scenario) -> impl Iterator<Item = (&str, String, &'static str)> {
    let all = scenario.unheard_signals().into_iter();
    let all = all.map(|it| (scenario.signals[it.signal].name.as_str(), it.message, it.hint));
    all.filter(|it| scenario.thresholds.reason_for(KIND, it.0).is_none())
}

pub(super) fn json(scenario: &Scenario) -> Value {
    let finding =
        |(subject, message, hint)| json!({ "kind": KIND, "subject": subject, "message": message, "hint": hint });
    all(scenario).map(finding).collect()
}

pub(super) fn lines(scenario: &Scenario) -> Vec<String> {
    let findings =
        Vec::from_iter(all(scenario).map(|(_, message, hint)| format!("\n  {KIND}: {message}.\n    {hint}")));
    let heading = match findings.len() {
        0 => None,
        1 => Some("\n1 finding".to_owned()),
        count => Some(format!("\n{count} findings")),
    };
    heading.into_iter().chain(findings).collect()
}
