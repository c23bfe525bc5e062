//! The `[signals.NAME]` tables.

use crate::{
    columns::{Feeling, Role},
    error::Result,
    scenario::{
        Scenario,
        language::{
            feelings::{self, read_feeling},
            names,
            vocabulary::GroupSet,
        },
        source::{
            document::{Entry, Node, Value},
            keys::MAX_SECONDS,
        },
    },
};

pub(crate) const MAX_SIGNALS: usize = 16;
pub(crate) const PRIORITIES: [&str; 4] = ["low", "normal", "high", "critical"];
pub(crate) const REACHES: [&str; 3] = ["sight", "room", "partner"];

/// Who perceives a signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    Sight,
    /// In metres, through walls.
    Earshot(f32),
    /// Everyone in the same room. Outside a room, the same as `Sight`.
    Room,
    Partner,
}

#[derive(Clone, Debug)]
pub(crate) struct Signal {
    pub name: String,
    pub listeners: GroupSet,
    pub reach: Reach,
    /// In degrees: the angle within which a listener notices the signal.
    pub field_of_view: f32,
    /// In seconds: how long after it was made the signal is forgotten.
    pub lasts: Option<f32>,
    pub feels: Feeling,
    /// An index into `PRIORITIES`.
    pub priority: u32,
    /// In seconds: how long the signal waits for a reaction.
    pub timeout: f64,
    /// The column of the signal's subject. The next columns hold its time, its position and, with emotions or
    /// recollections, its entry in the agent's queue of signals.
    pub column: usize,
}

impl Signal {
    pub(crate) fn read(entry: &Entry, scenario: &mut Scenario) -> Result<Self> {
        const OF_EMOTIONS: [&str; 4] = ["feels", "priority", "timeout", "field_of_view"];
        names::check_new(entry, scenario.own_names())?;
        let table = entry.node.table()?;
        feelings::require_emotions(&scenario.columns, table, &OF_EMOTIONS)?;
        let name = &entry.key;
        let has_entry = scenario.columns.has_role(Role::Emotion) || scenario.layers.recollections.is_on;
        // Two threads may write signals of different kinds to one agent at once, so each kind has a `vec4` of its own.
        let column = scenario.columns.in_own_four(|columns| {
            let subject = columns.declare_agent(&format!("{name}.subject"), Role::Signals);
            columns.declare(&format!("{name}.time"), Role::Signals);
            columns.declare_hidden(&format!("signal/{name}.place"), 32, &[]);
            if has_entry {
                columns.declare_hidden(&format!("signal/{name}.entry"), 32, &[]);
            }
            subject
        });
        Ok(Self {
            name: name.clone(),
            listeners: GroupSet::read(table, &scenario.groups)?,
            reach: table.read("reach", read_reach)?.unwrap_or(Reach::Sight),
            field_of_view: table.number("field_of_view")? as f32,
            lasts: table.read("lasts", |node| node.number(0.0..=MAX_SECONDS))?.map(|seconds| seconds as f32),
            feels: table.read("feels", read_feeling)?.unwrap_or_default(),
            priority: table.read("priority", read_priority)?.unwrap_or(1),
            timeout: table.number("timeout")?,
            column,
        })
    }
}

fn read_reach(node: &Node) -> Result<Reach> {
    match node.value {
        Value::Text(_) => Ok([Reach::Sight, Reach::Room, Reach::Partner][node.choice("reach", REACHES)?]),
        _ => node.number(0.5..=100.0).map(|metres| Reach::Earshot(metres as f32)),
    }
}

pub(crate) fn read_priority(node: &Node) -> Result<u32> {
    node.choice("priority", PRIORITIES).map(|priority| priority as u32)
}

pub(crate) fn named(node: &Node, scenario: &Scenario) -> Result<usize> {
    node.choice("signal", scenario.signals.iter().map(|signal| signal.name.as_str()))
}
