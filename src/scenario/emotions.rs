//! The `[emotions]` table, and amounts of emotion wherever a file gives them.

use super::{
    Formula, Scenario,
    actions::check_plain_number,
    document::{Node, Table},
    names::Scope,
};
use crate::{
    columns::heart::{EMOTIONS, EXTREME, Feeling, sign_of},
    error::Result,
};

/// Each with its default, in the order of `Weights` in the shaders. The first ten are those of BASIC's section 4.3.3.
/// The values are model-labelled: the paper gives none.
pub(super) const WEIGHTS: [(&str, f32); 14] = [
    ("memory", 0.5),
    ("ffm", 1.0),
    ("mood", 0.25),
    ("mood_update", 0.2),
    ("ffm_update", 1.0),
    ("mood_reg", 0.004),
    ("emotion_reg", 0.05),
    ("memory_reg", 0.0005),
    ("event_receive", 1.0),
    ("expectation", 0.5),
    ("contagion", 0.3),
    ("calming", 0.1),
    ("drift", 0.001),
    ("walk", 1.0),
];
pub(crate) const MAX_WEIGHT: f32 = 100.0;

/// A scenario has emotions if it has any of these tables.
pub(super) const TABLES: [&str; 3] = ["emotions", "rooms", "reactions"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Emotions {
    pub weights: Vec<Formula>,
}

impl Emotions {
    pub(super) fn read(node: Option<&Node>, scope: Scope) -> Result<Self> {
        let table = node.map(|node| node.table(&WEIGHTS.map(|weight| weight.0))).transpose()?;
        let weight = |(key, usual)| match table {
            Some(table) => {
                check_plain_number(table, key, MAX_WEIGHT.into()).and_then(|()| scope.number(table, key, usual))
            }
            None => Ok(Formula::number(usual)),
        };
        Ok(Self { weights: WEIGHTS.into_iter().map(weight).collect::<Result<_>>()? })
    }
}

impl Scenario {
    /// Refuses these keys unless the scenario has emotions.
    pub(super) fn check_emotions(&self, table: Table, keys: &[&str]) -> Result<()> {
        check_keys(self.emotions.is_some(), table, keys)
    }
}

pub(super) fn check_keys(has_emotions: bool, table: Table, keys: &[&str]) -> Result<()> {
    match keys.iter().find_map(|key| Some((key, table.get(key)?))).filter(|_| !has_emotions) {
        Some((key, node)) => {
            Err(node.site.error(format!("`{key}` needs emotions, and there are none here")).help("add `[emotions]`"))
        }
        None => Ok(()),
    }
}

/// The emotions that a table names, each by its number. Of two opposites it may name only one.
pub(super) fn named_in(table: Table<'_>) -> Result<Vec<(usize, &Node)>> {
    EMOTIONS.chunks(2).try_for_each(|pair| {
        table.one_of(pair).map(drop).map_err(|error| error.help("they are the two ends of one scale; keep one of them"))
    })?;
    Ok(EMOTIONS.iter().enumerate().filter_map(|(n, name)| Some((n, table.get(name)?))).collect())
}

/// Reads such as `{ fear = 1, distress = 0.3 }`.
pub(super) fn read_feeling(node: &Node) -> Result<Feeling> {
    let mut feeling = Feeling::default();
    for (emotion, amount) in named_in(node.table(&EMOTIONS)?)? {
        feeling[emotion / 2] = sign_of(emotion) * amount.number(0.0..=EXTREME.into())? as f32;
    }
    Ok(feeling)
}
