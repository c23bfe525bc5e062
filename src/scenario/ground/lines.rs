//! The `[lines.NAME]` tables: lines on the ground that count who crosses them.

use glam::Vec2;

use crate::{
    error::Result,
    scenario::{
        Scenario,
        language::{inputs::Input, names},
        source::document::Entry,
    },
};

pub(crate) const MAX_LINES: usize = 16;
/// The directions in which a line is crossed. Each has a count, which is a variable of the world and a measure.
pub(crate) const WAYS: [&str; 2] = ["forward", "backward"];

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub name: String,
    pub from: Vec2,
    pub to: Vec2,
}

impl Line {
    pub(crate) fn read(entry: &Entry, scenario: &Scenario) -> Result<Self> {
        names::check_prefix(entry)?;
        let table = entry.node.table()?;
        let end = |key| scenario.world.point(table.require(key, &format!("{key} = [x, y]"))?).map(|end| end.as_vec2());
        let (from, to) = (end("from")?, end("to")?);
        if from == to {
            return Err(entry.site.error("this line has no length").help("move one of its ends"));
        }
        if from.max(to).cmplt(Vec2::ZERO).any() || from.min(to).cmpgt(scenario.world.size()).any() {
            let help = format!("the world is {:?}", scenario.world.bounds());
            return Err(entry.site.error("this line is outside the world").help(help));
        }
        Ok(Self { name: entry.key.clone(), from, to })
    }
}

/// The counts of all lines, in the order of their variables.
pub(crate) fn counts(scenario: &Scenario) -> impl Iterator<Item = (String, Input)> {
    let names = scenario.lines.iter().flat_map(|line| WAYS.map(|way| format!("{}.{way}", line.name)));
    names.zip((scenario.first_line_variable()..).map(Input::World))
}
