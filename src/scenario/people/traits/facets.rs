//! A group's `facets`: given one by one, drawn around its traits, or read from a table.

use fastrand::Rng;

use super::{
    headers::THIRTY_FACETS,
    scoring,
    table::{self, People},
};
use crate::{
    columns::FACETS,
    error::Result,
    scenario::{
        language::spread::{Spread, standard_normal},
        source::document::{Node, Table},
    },
};

/// Roughly the standard deviation of people's facets around their trait.
const USUAL_SD: f64 = 0.12;

#[derive(Clone, Debug)]
pub(crate) struct Facets {
    given: [Option<Spread>; FACETS.len()],
    sd: f64,
    people: Option<People>,
}

/// Reads a table that may hold each facet under either of its names. Returns the table, and each facet's value in it.
pub(crate) fn named_in(node: &Node) -> Result<(Table<'_>, Vec<Option<&Node>>)> {
    let table = node.table()?;
    let entries = FACETS.iter().map(|names| Ok(table.one_of(names)?.map(|entry| &entry.node)));
    Ok((table, entries.collect::<Result<_>>()?))
}

impl Facets {
    pub(crate) fn read(node: Option<&Node>, notes: &mut Vec<String>) -> Result<Self> {
        let mut facets = Self { given: [None; _], sd: USUAL_SD, people: None };
        let Some(node) = node else { return Ok(facets) };
        let (table, entries) = named_in(node)?;
        for (given, node) in facets.given.iter_mut().zip(entries) {
            *given = node.map(|node| Spread::read(node, 0.0..=1.0, 0.0..=1.0)).transpose()?;
        }
        table.one_of(&["sd", "file"])?;
        facets.sd = table.number("sd")?;
        let wanted = (THIRTY_FACETS, &facets.given.map(|given| given.is_some())[..]);
        facets.people = table.read("file", |file| table::read(file, table, wanted, notes))?;
        if facets.people.is_none() {
            scoring::KEYS.into_iter().try_for_each(|key| table.forbid(key, "is only for a `file`"))?;
        }
        Ok(facets)
    }

    pub(crate) fn rows(&self) -> Option<u64> {
        self.people.as_ref().map(People::count)
    }

    /// The facets of agents who have these traits.
    pub fn deal(&self, traits: &[[f64; 5]], rng: &mut Rng) -> impl Iterator<Item = [f64; FACETS.len()]> {
        let mut rows = self.people.as_ref().map(|people| people.deal(traits.len(), rng));
        traits.iter().map(move |traits| {
            let mut facets = match rows.as_mut().and_then(Iterator::next) {
                Some(row) => std::array::from_fn(|n| row[n].into()),
                None => self.around(traits, rng),
            };
            for (facet, given) in facets.iter_mut().zip(self.given) {
                *facet = given.map_or(*facet, |spread| spread.draw(rng)).clamp(0.0, 1.0);
            }
            facets
        })
    }

    /// Draws facets so that each trait is the mean of its six.
    fn around(&self, traits: &[f64; 5], rng: &mut Rng) -> [f64; FACETS.len()] {
        // Subtracting their own mean narrows six draws by a factor of sqrt(5/6), so they are drawn wider.
        let sd = self.sd * (6.0f64 / 5.0).sqrt();
        let mut facets = std::array::from_fn(|_| sd * standard_normal(rng));
        for (six, middle) in facets.chunks_mut(6).zip(traits) {
            let shift = middle - six.iter().sum::<f64>() / 6.0;
            six.iter_mut().for_each(|facet| *facet += shift);
        }
        facets
    }
}
