//! The `[episodes]` and `[quirks.NAME]` tables.

use super::{
    Formula, MAX_SECONDS, Scenario,
    document::{Entry, Node, Table},
    names::{self, Scope},
};
use crate::{
    columns::purpose::{EPISODES, MOST_INTENSE},
    error::Result,
    formula::Type,
};

pub(crate) const MAX_QUIRKS: usize = 16;
/// A scenario has episodes if it has any of these tables.
const TABLES: [&str; 4] = ["episodes", "goals", "quirks", "dialogues"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Episodes {
    pub threshold: f32,
    pub seconds: f64,
}

impl Episodes {
    pub(super) fn read(root: Table) -> Result<Option<Self>> {
        let table = root.read("episodes", |node| node.table(&["threshold", "seconds"]))?;
        let number = |key, most, usual| table.map_or(Ok(usual), |table| table.number_or(key, 0.0..=most, usual));
        let episodes = Self {
            threshold: number("threshold", MOST_INTENSE.into(), 5.0)? as f32,
            seconds: number("seconds", MAX_SECONDS, 20.0)?,
        };
        Ok(TABLES.iter().any(|key| root.get(key).is_some()).then_some(episodes))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Quirk {
    pub test: Formula,
    pub episode: Option<usize>,
    pub goal: Option<usize>,
    /// A bit for each door that it will not pass through.
    pub avoids: u32,
    /// How long it stays active.
    pub seconds: f64,
}

impl Scenario {
    pub(super) fn declare_quirks(&mut self, root: Table) -> Result<()> {
        let entries = root.named("quirks", MAX_QUIRKS)?;
        entries.iter().try_for_each(names::check_word)?;
        self.quirk_names = entries.iter().map(|entry| entry.key.clone()).collect();
        if !entries.is_empty() {
            self.columns.declare_quirks(&Vec::from_iter(self.quirk_names.iter().map(String::as_str)));
        }
        Ok(())
    }
}

impl Quirk {
    pub(super) fn read(entry: &Entry, scope: Scope) -> Result<Self> {
        let (table, scenario) = (entry.node.table(&["test", "episode", "goal", "avoids", "seconds"])?, scope.scenario);
        let door = |doors, node: &Node| {
            Ok(doors | 1 << node.choice("door", scenario.doors().map(|door| door.0.name.as_str()))?)
        };
        // Anyone may be given it. For one who lacks a variable of the test, that is 0.
        let scope = Scope { members: super::GroupSet(0), ..scope };
        Ok(Self {
            test: table.read("test", |node| scope.formula(node, Type::Truth))?.unwrap_or(Formula::truth(false)),
            episode: table.read("episode", |node| node.choice("episode", EPISODES))?,
            goal: table.read("goal", |node| scenario.goal_named(node))?,
            avoids: table.read("avoids", Node::one_or_more)?.unwrap_or_default().iter().try_fold(0, door)?,
            seconds: table.number_or("seconds", 0.0..=MAX_SECONDS, 30.0)?,
        })
    }
}
