//! The `[group_sets]` table, and the lists of groups that may name its sets.

use super::groups::Group;
use crate::{
    error::Result,
    scenario::{
        language::{names, vocabulary::GroupSet},
        source::document::{Node, Table},
    },
};

pub(crate) const MAX_GROUP_SETS: usize = 64;

/// Tells each group which sets it is in.
pub(crate) fn read(root: Table, groups: &mut [Group]) -> Result<()> {
    for entry in root.named("group_sets", MAX_GROUP_SETS)? {
        if groups.iter().any(|group| group.name == entry.key) {
            let error = entry.site.error(format!("`{}` is already the name of a group", entry.key));
            return Err(error.help("rename one of them"));
        }
        names::check_word(entry)?;
        let set = GroupSet::listed(&entry.node, groups)?;
        for (_, group) in groups.iter_mut().enumerate().filter(|group| set.0 >> group.0 & 1 == 1) {
            group.sets.push(entry.key.clone());
        }
    }
    Ok(())
}

/// Each set's name and its groups.
pub(crate) fn all(groups: &[Group]) -> Vec<(&str, GroupSet)> {
    let mut sets: Vec<(&str, GroupSet)> = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        for name in &group.sets {
            match sets.iter_mut().find(|set| set.0 == name) {
                Some((_, set)) => set.0 |= 1 << number,
                None => sets.push((name, GroupSet(1 << number))),
            }
        }
    }
    sets
}

impl GroupSet {
    /// The groups that a table's `groups` names, or all groups if it has no such key.
    pub(crate) fn read(table: Table, groups: &[Group]) -> Result<Self> {
        table.get("groups").map_or(Ok(Self(u32::MAX)), |node| Self::listed(node, groups))
    }

    /// Reads the name of a group or of a set, or a list of those.
    fn listed(node: &Node, groups: &[Group]) -> Result<Self> {
        let single = groups.iter().enumerate().map(|(number, group)| (group.name.as_str(), Self(1 << number)));
        let known = Vec::from_iter(single.chain(all(groups)));
        node.one_or_more()?.iter().try_fold(Self(0), |set, item| {
            let (_, more) = known[item.choice("group", known.iter().map(|known| known.0))?];
            Ok(Self(set.0 | more.0))
        })
    }
}
