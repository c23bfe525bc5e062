//! The command lines that replay a run up to a given tick.

use crate::{scenario::Scenario, text::shell_word};

/// One entry for the start and for each fork: the tick at which it begins, and the arguments that replay it.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Lineage(pub Vec<(u32, Vec<String>)>);

impl Lineage {
    pub fn of(scenario: &Scenario) -> Self {
        Self(vec![(0, scenario.origin.arguments())])
    }

    /// The arguments that replay the run up to `tick`, quoted for a shell.
    pub(super) fn arguments_for(&self, tick: u32) -> String {
        let words = self.0.iter().rfind(|branch| branch.0 < tick).into_iter().flat_map(|branch| &branch.1);
        Vec::from_iter(words.map(|word| shell_word(word))).join(" ")
    }
}
