//! The `drop` of actions and events, and the `pick_up` of actions.

use super::{
    effects::{Effect, Slot},
    inputs::Formula,
    scope::{Scope, Subject},
};
use crate::{
    error::Result,
    formula::Type,
    scenario::source::{
        document::{Node, Table, Value},
        keys::{Kind, any_number, condition, each, formula, name, named, table},
    },
};

/// What effects need to know of a kind of thing.
pub(crate) struct ThingKind {
    pub name: String,
    /// Each variable's name, and its value unless the `drop` sets it.
    pub variables: Vec<(String, f32)>,
}

/// The value of `drop`.
pub(crate) fn keys() -> Kind {
    name().or(each(table! {
        /// What must hold for the piece to be dropped. The other effects happen either way.
        "when" => condition().default(true),
        /// The piece's own values.
        "set" => named! {
            /// The value of one of the kind's `variables`.
            NAME => any_number().or(formula())
        },
    }))
}

impl Scope<'_> {
    /// The table's `drop` and `pick_up`.
    pub(super) fn drops(&self, table: Table) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        if let Some(node) = table.get("drop") {
            if !self.has_agent {
                table.forbid("drop", "is only for agents")?;
            }
            match &node.value {
                Value::Table(entries) => {
                    for entry in entries {
                        effects.extend(self.drop_of(&entry.key_as_text(), Some(entry.node.table()?))?);
                    }
                }
                _ => effects.extend(self.drop_of(node, None)?),
            }
        }
        match (table.read("pick_up", Node::truth)?, self.subject) {
            (Some(true), Subject::Thing(kind)) => effects.push(plain(Slot::PickUp(kind), Formula::truth(true))),
            (Some(true), _) => table.forbid("pick_up", "is only for an action whose `go` is one of the `[things]`")?,
            _ => {}
        }
        Ok(effects)
    }

    /// The drop, and then a value for each variable of its piece.
    fn drop_of(&self, name: &Node, table: Option<Table>) -> Result<Vec<Effect>> {
        let kinds = &self.vocabulary.things;
        let kind = name.choice("thing", kinds.iter().map(|kind| kind.name.as_str()))?;
        let variables = &kinds[kind].variables;
        let mut values = Vec::from_iter(variables.iter().map(|variable| Formula::number(variable.1)));
        let mut when = Formula::truth(true);
        if let Some(table) = table {
            when = self.condition(table, "when")?;
            for entry in table.named("set", usize::MAX)? {
                let variable = entry.key_as_text().choice("variable", variables.iter().map(|it| it.0.as_str()));
                let variable = variable.map_err(|error| match variables.is_empty() {
                    true => error.help(format!("add it to the `variables` of `[things.{}]`", kinds[kind].name)),
                    false => error,
                })?;
                values[variable] = self.formula(&entry.node, Type::Number)?;
            }
        }
        let values = values.into_iter().enumerate().map(|(variable, it)| plain(Slot::Dropped { kind, variable }, it));
        Ok([plain(Slot::Drop(kind), when)].into_iter().chain(values).collect())
    }
}

fn plain(slot: Slot, formula: Formula) -> Effect {
    Effect { slot, formula, adds: false, joins: None }
}
