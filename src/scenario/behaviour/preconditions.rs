//! An action's `requires` and `gives`: its preconditions and effects, which are all that GOAP knows of it.

use glam::UVec2;

use crate::{
    error::Result,
    scenario::{
        language::{
            inputs::Formula,
            scope::{Scope, check_plain_number},
        },
        source::document::Table,
    },
};

/// A partial world state for GOAP: `care` has a bit for each fact that matters, and `value` has those facts' values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pattern {
    pub care: u32,
    pub value: u32,
}

impl Pattern {
    /// Reads a table such as `{ money = true, hungry = false }`.
    pub fn read(table: Table, key: &str, facts: &[String]) -> Result<Self> {
        table.named(key, usize::MAX)?.iter().try_fold(Self::default(), |Self { care, value }, entry| {
            let bit = entry.key_as_text().choice("fact", facts.iter().map(String::as_str))?;
            Ok(Self { care: care | 1 << bit, value: value | u32::from(entry.node.truth()?) << bit })
        })
    }

    /// A bit for each fact that is true, and 32 bits higher one for each that is false.
    pub fn poles(self) -> u64 {
        u64::from(self.care & self.value) | u64::from(self.care & !self.value) << 32
    }
}

impl From<Pattern> for UVec2 {
    fn from(Pattern { care, value }: Pattern) -> Self {
        Self::new(care, value)
    }
}

/// What a planner knows of an action.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub requires: Pattern,
    pub gives: Pattern,
    pub cost: Formula,
    pub is_unwelcome: bool,
}

impl Move {
    pub fn reads_target(&self) -> bool {
        self.cost.inputs().any(|input| input.depends_on_target())
    }

    pub fn read(table: Table, scope: Scope) -> Result<Self> {
        let gives = Pattern::read(table, "gives", &scope.vocabulary.facts)?;
        if gives.care == 0 {
            ["cost", "unwelcome"]
                .into_iter()
                .try_for_each(|key| table.forbid(key, "is only for an action with `gives`"))?;
        }
        check_plain_number(table, "cost", 60_000.0)?;
        Ok(Self {
            requires: Pattern::read(table, "requires", &scope.vocabulary.facts)?,
            gives,
            cost: scope.number(table, "cost", 1.0)?,
            is_unwelcome: table.truth("unwelcome")?,
        })
    }
}
