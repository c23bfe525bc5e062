//! The `[rooms.NAME]` tables: areas that stir those inside, and tell them who comes and goes.

use super::{
    Scenario,
    document::Entry,
    emotions::read_feeling,
    places,
    signals::{self, Reach},
};
use crate::{columns::heart::Feeling, error::Result};

pub(crate) const MAX_ROOMS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub place: usize,
    /// A second.
    pub aura: Feeling,
    /// Kinds of signal.
    pub enter: Option<usize>,
    pub leave: Option<usize>,
}

impl Room {
    pub(super) fn read(entry: &Entry, scenario: &Scenario) -> Result<Self> {
        let table = entry.node.table(&["aura", "enter", "leave"])?;
        let signal = |key| {
            table.read(key, |node| match signals::named(node, scenario)? {
                signal if scenario.signals[signal].reach == Reach::Partner => Err(node
                    .site
                    .error("this signal is for a partner, and a room has none")
                    .help("give it `reach = \"room\"`")),
                signal => Ok(signal),
            })
        };
        Ok(Self {
            place: places::with_area(&entry.key_as_text(), &scenario.places, "a room")?,
            aura: table.read("aura", read_feeling)?.unwrap_or_default(),
            enter: signal("enter")?,
            leave: signal("leave")?,
        })
    }
}
