//! The `[lines.NAME]` tables: lines on the ground that count who crosses them.

use glam::Vec2;

use crate::{
    error::Result,
    scenario::{
        Scenario,
        language::{inputs::Input, names},
        source::document::Entry,
    },
    world::{Area, Rect, stack::Storey},
};

pub(crate) const MAX_LINES: usize = 16;
/// The directions in which a line is crossed. Each has a count, which is a variable of the world and a measure.
pub(crate) const WAYS: [&str; 2] = ["forward", "backward"];

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub name: String,
    pub from: Vec2,
    pub to: Vec2,
    /// In a world with heights, the ground that it lies on.
    pub storey: Option<Storey>,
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
        if from.max(to).cmplt(Vec2::ZERO).any() || from.min(to).cmpgt(scenario.world.plan_size()).any() {
            let help = format!("the world is {:?}", scenario.world.bounds());
            return Err(entry.site.error("this line is outside the world").help(help));
        }
        let around = Area::rect(Rect::around([from, to]).grown(0.5));
        let storey = scenario.world.storey(&around, scenario.world.pick(table)?);
        let storey = storey.map_err(|error| error.because("this line", &entry.site))?;
        Ok(Self { name: entry.key.clone(), from, to, storey })
    }
}

/// The counts of all lines, in the order of their variables.
pub(crate) fn counts(scenario: &Scenario) -> impl Iterator<Item = (String, Input)> {
    let names = scenario.lines.iter().flat_map(|line| WAYS.map(|way| format!("{}.{way}", line.name)));
    names.zip((scenario.first_line_variable()..).map(Input::World))
}
