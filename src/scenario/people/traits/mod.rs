//! A group's `traits`: drawn independently, drawn with correlations, or read from a table.

mod correlations;
mod facets;
mod headers;
mod items;
mod scoring;
mod summary_rows;
mod table;

use correlations::Factor;
pub(crate) use facets::Facets;
pub(crate) use facets::named_in as facets_named_in;
use fastrand::Rng;
pub(crate) use scoring::MAX_LISTED;
use table::People;

use crate::{
    columns::TRAITS,
    error::Result,
    scenario::{
        language::spread::{self, Spread},
        source::document::{Node, Table},
    },
};

/// The keys that give a source for all five traits.
pub(crate) const SOURCES: [&str; 2] = ["file", "preset"];
const USUAL: Spread = normal(0.5, 0.18);

/// The statistics of the 19,718 people who took the Big Five test at openpsychometrics.org, rescaled to 0..1.
pub(crate) const PRESET: &str = "open_psychometrics";
const PRESET_SPREADS: [Spread; 5] =
    [normal(0.73, 0.16), normal(0.59, 0.18), normal(0.50, 0.23), normal(0.71, 0.18), normal(0.52, 0.22)];
const PRESET_CORRELATIONS: Square = [
    [1.0, 0.09, 0.17, 0.12, -0.10],
    [0.09, 1.0, 0.11, 0.18, -0.26],
    [0.17, 0.11, 1.0, 0.33, -0.26],
    [0.12, 0.18, 0.33, 1.0, -0.11],
    [-0.10, -0.26, -0.26, -0.11, 1.0],
];

/// A number for each pair of traits.
type Square = [[f64; 5]; 5];

const fn normal(mean: f64, sd: f64) -> Spread {
    Spread::Normal { mean, sd, min: 0.0, max: 1.0 }
}

#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// The distributions of the traits that are not read from a table.
    pub spreads: [Spread; 5],
    /// For each trait, whether the scenario gives it, directly or through a `file` or a `preset`.
    pub given: [bool; 5],
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Apart,
    Together(Factor),
    Rows(People),
}

impl Traits {
    /// Messages for the user, such as about skipped rows, are added to `notes`.
    pub(crate) fn read(node: Option<&Node>, notes: &mut Vec<String>) -> Result<Self> {
        let mut traits = Self { spreads: [USUAL; 5], given: [false; 5], source: Source::Apart };
        let Some(node) = node else { return Ok(traits) };
        let table = node.table()?;
        table.one_of(&SOURCES)?;
        table.one_of(&["file", "correlations"])?;
        let preset = table.read("preset", |node| node.choice("preset", [PRESET]))?;
        for (n, name) in TRAITS.into_iter().enumerate() {
            let given = table.read(name, |node| Spread::read(node, 0.0..=1.0, 0.0..=1.0))?;
            traits.given[n] = given.is_some() || table.one_of(&SOURCES)?.is_some();
            traits.spreads[n] = given.unwrap_or(if preset.is_some() { PRESET_SPREADS[n] } else { USUAL });
        }
        if let Some(file) = table.get("file") {
            traits.source = Source::Rows(table::read(
                file,
                table,
                (headers::BIG_FIVE, &TRAITS.map(|name| table.get(name).is_some())),
                notes,
            )?);
            return Ok(traits);
        }
        scoring::KEYS.into_iter().try_for_each(|key| table.forbid(key, "is only for a `file`"))?;
        if preset.is_some() || table.get("correlations").is_some() {
            traits.source =
                Source::Together(Factor::read(table, preset.map(|_| PRESET_CORRELATIONS), &traits.spreads)?);
        }
        Ok(traits)
    }

    pub(crate) fn rows(&self) -> Option<u64> {
        if let Source::Rows(rows) = &self.source { Some(rows.count()) } else { None }
    }

    /// Calls `set(agent, trait, value)` for each value that is correlated or comes from a table. The other values are
    /// left to be drawn from `spreads`.
    pub fn deal(&self, agents: usize, rng: &mut Rng, mut set: impl FnMut(usize, usize, f64)) {
        match &self.source {
            Source::Apart => {}
            Source::Together(factor) => {
                for agent in 0..agents {
                    let scores = factor.mix([(); 5].map(|()| spread::standard_normal(rng)));
                    (0..5).for_each(|n| {
                        self.spreads[n].at_score(scores[n]).into_iter().for_each(|value| set(agent, n, value))
                    });
                }
            }
            Source::Rows(rows) => {
                for (agent, row) in rows.deal(agents, rng).enumerate() {
                    (0..5).filter(|&n| !row[n].is_nan()).for_each(|n| set(agent, n, row[n].into()));
                }
            }
        }
    }
}

/// Applies `read` to each name's entry in a table. The table may have no other keys.
fn of_each<'a, T>(node: &'a Node, names: &[&str], read: impl Fn(&'a Node) -> Result<T>) -> Result<Vec<Option<T>>> {
    let table: Table = node.table()?;
    names.iter().map(|name| table.read(name, &read)).collect()
}
