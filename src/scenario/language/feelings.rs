//! Amounts of emotion, wherever a file gives them.

use crate::{
    columns::{Columns, EMOTIONS, EXTREME, Feeling, Role, sign_of},
    error::Result,
    scenario::source::document::{Node, Table},
};

/// Refuses these keys unless the scenario has emotions.
pub(crate) fn require_emotions(columns: &Columns, table: Table, keys: &[&str]) -> Result<()> {
    match keys.iter().find_map(|key| Some((key, table.get(key)?))).filter(|_| !columns.has_role(Role::Emotion)) {
        Some((key, node)) => {
            Err(node.site.error(format!("`{key}` needs emotions, and there are none here")).help("add `[emotions]`"))
        }
        None => Ok(()),
    }
}

/// The emotions that a table names, each with its index in `EMOTIONS`. Only one of two opposites may be named.
pub(crate) fn named_in(table: Table<'_>) -> Result<Vec<(usize, &Node)>> {
    EMOTIONS.chunks(2).try_for_each(|pair| {
        table.one_of(pair).map(drop).map_err(|error| error.help("they are the two ends of one scale; keep one of them"))
    })?;
    Ok(EMOTIONS.iter().enumerate().filter_map(|(n, name)| Some((n, table.get(name)?))).collect())
}

/// Reads a table such as `{ fear = 1, distress = 0.3 }`.
pub(crate) fn read_feeling(node: &Node) -> Result<Feeling> {
    let mut feeling = Feeling::default();
    for (emotion, amount) in named_in(node.table()?)? {
        feeling[emotion / 2] = sign_of(emotion) * amount.number(0.0..=EXTREME.into())? as f32;
    }
    Ok(feeling)
}
