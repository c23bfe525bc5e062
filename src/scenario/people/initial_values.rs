//! Reads what a group's agents start with, for the layers that have such keys.

use crate::{
    error::Result,
    scenario::{
        Scenario,
        language::spread::Spread,
        source::document::{Entry, Table, Value},
    },
};

/// Numbers from 0 to 1 under one of a group's keys, one for each name.
pub(crate) fn read_fractions(
    group: Table,
    key: &str,
    names: &[&str],
    usual: impl Fn(usize) -> Spread,
) -> Result<Vec<Spread>> {
    let table = group.inner(key)?;
    let spread = |(n, name)| table.get(name).map_or(Ok(usual(n)), |node| Spread::read(node, 0.0..=1.0, 0.0..=1.0));
    names.iter().copied().enumerate().map(spread).collect()
}

impl Scenario {
    /// Reads the share of each group that starts with each flag of one kind. For the `kind` "tag", both the groups' key
    /// and the mind's field are called `tags`, and `names` are the field's bits.
    pub(crate) fn read_shares(&mut self, groups: &[Entry], kind: &str, names: &[String]) -> Result<()> {
        let field = format!("{kind}s");
        for (group, entry) in self.groups.iter_mut().zip(groups) {
            for entry in entry.node.table()?.named(&field, usize::MAX)? {
                let bit = entry.key_as_text().choice(kind, names.iter().map(String::as_str))?;
                let share = if let Value::Truth(has) = entry.node.value {
                    f64::from(has)
                } else {
                    entry.node.number(0.0..=1.0)?
                };
                group.shares.push((self.columns.index_of(&field) + 1 + bit, share));
            }
        }
        Ok(())
    }
}
