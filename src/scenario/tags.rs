//! The `[tags]` table: things that an agent knows, or wants.

use super::{
    Scenario,
    document::{Entry, Table},
    names,
};
use crate::{columns::Role, error::Result};

pub(super) const MAX_TAGS: usize = 32;
pub(super) const TAG_KINDS: [&str; 2] = ["knowledge", "objective"];

#[derive(Clone, Debug)]
pub(crate) struct Tag {
    pub name: String,
    /// Knowledge passes from a leader, and with `shares`. An objective is an agent's own.
    pub is_knowledge: bool,
}

impl Scenario {
    pub(super) fn read_tags(&mut self, root: Table) -> Result<()> {
        let read = |entry: &Entry| {
            names::check_word(entry)?;
            Ok(Tag { name: entry.key.clone(), is_knowledge: entry.node.choice("kind", TAG_KINDS)? == 0 })
        };
        self.tags = root.named("tags", MAX_TAGS)?.iter().map(read).collect::<Result<_>>()?;
        if !self.tags.is_empty() {
            self.columns.declare_bits(
                "tags",
                "tag",
                Role::Tags,
                &Vec::from_iter(self.tags.iter().map(|tag| tag.name.as_str())),
            );
        }
        Ok(())
    }

    /// The tag that an entry's key names.
    pub(super) fn tag_of(&self, entry: &Entry) -> Result<usize> {
        entry.key_as_text().choice("tag", self.tags.iter().map(|tag| tag.name.as_str()))
    }

    /// A bit for each tag that is knowledge.
    pub(crate) fn knowledge(&self) -> u32 {
        (0..).zip(&self.tags).map(|(bit, tag)| u32::from(tag.is_knowledge) << bit).sum()
    }
}
