//! An action's conditions as the file writes them, for results to quote.

use crate::{
    formula::Clause,
    scenario::source::document::{Table, Value},
};

/// Each list is empty if the action lacks that key.
#[derive(Clone, Debug)]
pub(crate) struct Quotes {
    pub when: Vec<Clause>,
    pub needs: Vec<Clause>,
    until: Vec<Clause>,
}

impl Quotes {
    pub(super) fn read(table: Table) -> Self {
        let [when, needs, until] = ["when", "needs", "until"].map(|key| match table.get(key).map(|node| &node.value) {
            Some(Value::Text(text)) => Clause::all_of(text),
            Some(Value::Truth(truth)) => Clause::all_of(&truth.to_string()),
            _ => Vec::new(),
        });
        Self { when, needs, until }
    }

    pub fn until(&self) -> String {
        Vec::from_iter(self.until.iter().map(|clause| clause.text.as_str())).join(" and ")
    }
}
