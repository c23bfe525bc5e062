//! Variables of spots whose start values are a list, with one for each spot.

use super::{places::Place, shapes::Shape};
use crate::{
    error::Result,
    scenario::{
        language::spread::Course,
        source::{
            document::{Entry, Node, Table, Value},
            keys::{ANY_NUMBER, Kind, any_number, list, spread, table},
        },
    },
};

/// The value of a variable of spots.
pub(super) fn keys() -> Kind {
    let start = || any_number().or(list(any_number()).with("minItems", 1)).or(spread());
    start().or(table! {
        /// The value at the start, when the variable is written as a table with `start` and `rate`.
        "start" => start().default(0),
        /// How much the variable changes each second.
        "rate" => any_number().default(0),
    })
}

/// The variable's list, if it has one.
fn list_in(variable: &Node) -> Option<&Node> {
    let start = variable.entries().ok().and_then(|entries| entries.iter().find(|entry| entry.key == "start"));
    Some(start.map_or(variable, |entry| &entry.node)).filter(|node| matches!(node.value, Value::List(_)))
}

/// A variable with a list starts at 0 here, since [`Place::start_of`] has its values.
pub(super) fn course(variable: &Node) -> Result<Course> {
    match (list_in(variable), &variable.value) {
        (None, _) => Course::read(variable),
        (_, Value::Table(_)) => Ok(Course { rate: variable.table()?.number("rate")? as f32, ..Course::steady(0.0) }),
        _ => Ok(Course::steady(0.0)),
    }
}

/// The list of each of the place's variables, which is empty if it has none.
pub(super) fn lists(table: Table, shape: &Shape) -> Result<Vec<Vec<f64>>> {
    let read = |Entry { key, node, .. }: &Entry| {
        let Some(node) = list_in(node) else { return Ok(Vec::new()) };
        let values = node.one_or_more()?.iter().map(|item| item.number(ANY_NUMBER)).collect::<Result<Vec<_>>>()?;
        // `--agents` scales a `scatter`, which must not make the file wrong.
        let scattered = table.read("scatter", |node| node.whole(0..=u64::MAX))?;
        let spots = scattered.map_or(shape.listed().len(), |count| count as usize);
        if values.len() != spots && spots > 0 {
            let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            let message =
                format!("`{key}` has {}, and the place has {}", plural(values.len(), "value"), plural(spots, "spot"));
            return Err(node.site.error(message).help("list one value for each spot, or write one number for all"));
        }
        Ok(values)
    };
    table.named("variables", usize::MAX)?.iter().map(read).collect()
}

impl Place {
    /// Each variable of the nth spot, with its value at the start. A list repeats for spots that were added to it.
    pub fn start_of(&self, n: usize, rng: &mut fastrand::Rng) -> Vec<(usize, f32)> {
        let start = |((variable, course), list): (&(usize, Course), &Vec<f64>)| {
            (*variable, if list.is_empty() { course.start.draw(rng) } else { list[n % list.len()] } as f32)
        };
        self.variables.iter().zip(&self.lists).map(start).collect()
    }
}
