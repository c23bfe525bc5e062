//! The `[ties.NAME]` tables.

use std::ops::Range;

use crate::{
    columns::Role,
    error::Result,
    scenario::{
        Scenario,
        language::{
            names,
            spread::{Course, MAX_SHARED},
            vocabulary::GroupSet,
        },
        source::document::Entry,
    },
};

/// An agent's slots for ties, labelled or not.
pub(crate) const TIE_SLOTS: usize = 8;

/// A label of ties, such as family. Its members are divided into circles, in which each has a tie to all the others.
#[derive(Clone, Debug)]
pub(crate) struct Tie {
    pub name: String,
    pub members: GroupSet,
    /// The tie slots that the label takes: one for each of the other agents in a circle.
    pub slots: Range<usize>,
    /// The column of the own spot that a circle has in common.
    pub share: Option<usize>,
    pub perception: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct TieVariable {
    pub name: String,
    pub course: Course,
    pub tie: usize,
    /// The variable's column for its label's first slot. The columns for the other slots follow it.
    pub column: usize,
}

impl Tie {
    /// A bit for each of the label's slots.
    pub fn mask(&self) -> u32 {
        (1 << self.slots.end) - (1 << self.slots.start)
    }

    /// Reads a label, and adds it and its variables to the scenario.
    pub(crate) fn read(entry: &Entry, scenario: &mut Scenario) -> Result<()> {
        names::check_new(
            entry,
            scenario.own_names().chain(scenario.tie_variables.iter().map(|variable| variable.name.as_str())),
        )?;
        let table = entry.node.table()?;
        let size = table.require("size", "size = 4")?;
        let first = scenario.labelled_ties();
        let slots = first..first + size.whole(2..=TIE_SLOTS as u64 + 1)? as usize - 1;
        if slots.end > TIE_SLOTS {
            let message = format!("an agent has {TIE_SLOTS} ties, and the labels so far take {}", slots.end);
            return Err(size.site.error(message).help("a label takes one fewer than its `size`; make some smaller"));
        }
        let members = GroupSet::read(table, &scenario.groups)?;
        let share = table.read("share", |node| {
            let own = Vec::from_iter((0..scenario.columns.len()).filter(|&n| scenario.columns[n].role == Role::Spots));
            let column = own[node.choice("own spot", own.iter().map(|&n| scenario.columns[n].name.as_str()))?];
            let checked = members.check_all_have(&scenario.group_columns(), &scenario.columns, column);
            checked.map(|()| column).map_err(|error| error.at(&node.site))
        })?;
        let perception = table.number("perception")? as f32;
        scenario.ties.push(Self { name: entry.key.clone(), members, slots: slots.clone(), share, perception });
        for variable in table.named("variables", MAX_SHARED)? {
            names::check_word(variable)?;
            let labels = scenario.ties.iter().map(|tie| &tie.name);
            if labels
                .chain(scenario.tie_variables.iter().map(|variable| &variable.name))
                .any(|name| *name == variable.key)
            {
                return Err(names::already_taken(variable));
            }
            let columns: Vec<usize> = slots
                .clone()
                .map(|slot| scenario.columns.declare(&format!("{}.{slot}", variable.key), Role::Ties))
                .collect();
            let (name, course, tie) = (variable.key.clone(), Course::read(&variable.node)?, scenario.ties.len() - 1);
            scenario.tie_variables.push(TieVariable { name, course, tie, column: columns[0] });
        }
        Ok(())
    }
}
