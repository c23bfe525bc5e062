//! The `[signals.NAME]` tables.

use super::{
    MAX_SECONDS, Scenario,
    document::{Entry, Value},
    groups::GroupSet,
    names,
};
use crate::{columns::Layer, error::Result};

pub(crate) const MAX_SIGNALS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Signal {
    pub name: String,
    pub listeners: GroupSet,
    /// How far it is heard, through walls; none if it is seen.
    pub earshot: Option<f32>,
    /// How long after it was made it is forgotten.
    pub lasts: Option<f32>,
    /// The column of its subject, which those of its time and its place follow.
    pub column: usize,
}

impl Signal {
    pub(super) fn read(entry: &Entry, scenario: &mut Scenario) -> Result<Self> {
        names::check_new(entry, scenario.own_names())?;
        let table = entry.node.table(&["groups", "reach", "lasts"])?;
        let earshot = match table.get("reach") {
            Some(node) if matches!(node.value, Value::Text(_)) => node.choice("reach", ["sight"]).map(|_| None)?,
            node => node.map(|node| node.number(0.5..=100.0)).transpose()?,
        };
        let name = &entry.key;
        let column = scenario.columns.declare_agent(&format!("{name}.subject"), Layer::Signals);
        scenario.columns.declare(&format!("{name}.time"), Layer::Signals);
        scenario.columns.declare_hidden(32);
        Ok(Self {
            name: name.clone(),
            listeners: GroupSet::read(table, &scenario.groups)?,
            earshot: earshot.map(|metres| metres as f32),
            lasts: table.read("lasts", |node| node.number(0.0..=MAX_SECONDS))?.map(|seconds| seconds as f32),
            column,
        })
    }
}
