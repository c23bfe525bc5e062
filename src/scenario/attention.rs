//! The `[attention]` table.

use super::{
    Formula, Input, Who,
    document::Node,
    names::{Scope, Subject},
};
use crate::error::Result;

impl Scope<'_> {
    pub fn needs_attention(&self, node: &Node, what: &str) -> Result<()> {
        let error =
            || node.site.error(format!("{what} needs attention, and there is none here")).help("add `[attention]`");
        self.scenario.attention.as_ref().map(drop).ok_or_else(error)
    }
}

/// Whom an agent bothers to look at.
pub(super) fn read(node: &Node, scope: Scope) -> Result<Formula> {
    let table = node.table(&["looks_at"])?;
    let condition = Scope { subject: Subject::Agent, ..scope }.condition(table, "looks_at")?;
    // The other may be changing its ties at the same moment.
    if condition.inputs().any(|&input| input == Input::Perception(Who::Other)) {
        let error = node.site.error("`other.perception` cannot decide whom an agent looks at");
        return Err(error.help("use the agent's own `perception`"));
    }
    Ok(condition)
}
