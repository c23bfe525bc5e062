//! What the scenario says of a table: the columns that make each trait, their scale, and how answers are coded.

use std::collections::{HashMap, HashSet};

use super::of_each;
use crate::{
    error::{Error, Result, shorten},
    scenario::source::{
        document::{Node, Table, Value},
        keys::ANY_NUMBER,
        sheet::number_in,
    },
};

/// The keys that go with a `file`.
pub(super) const KEYS: [&str; 6] = ["scale", "columns", "items", "min_answered", "missing", "answers"];
/// The most items of one trait, codes of missing answers, and answers in words.
pub(crate) const MAX_LISTED: usize = 1000;
/// The usual spellings of a missing value, in lower case.
const MISSING: [&str; 13] = ["", "na", "n/a", "n.a.", "nan", "null", "none", "<na>", "#n/a", "#null!", ".", "-", "?"];

/// The values in a file that stand for 0 and for 1.
pub(super) type Scale = [f64; 2];

/// A column that the scenario wants read.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    /// The number of the trait or facet that it measures.
    pub of: usize,
    /// None if it is to be found by the trait's usual names.
    pub heading: Option<&'a str>,
    /// Whether it is one of the trait's items, and not its score.
    pub is_item: bool,
    pub scale: Scale,
    pub is_reversed: bool,
}

pub(super) struct Scoring<'a> {
    /// In the order of their traits.
    pub wanted: Vec<Wanted<'a>>,
    /// The share of a trait's items that a person must have answered.
    pub min_answered: f64,
    missing_codes: Vec<f64>,
    /// In lower case: answers in words with their values, and words that mean no answer.
    words: HashMap<String, Option<f64>>,
}

impl<'a> Scoring<'a> {
    /// `is_given` says which traits the scenario gives itself, and so need no column.
    pub fn read(table: Table<'a>, names: &[&str], is_given: &[bool]) -> Result<Self> {
        let each = |key| table.read(key, |node| of_each(node, names, Ok));
        let [columns, items] = [each("columns")?, each("items")?].map(|nodes| nodes.unwrap_or(vec![None; names.len()]));
        let scales = table.read("scale", |node| read_scales(node, names))?.unwrap_or(vec![None; names.len()]);
        let mut wanted = Vec::new();
        for (of, name) in names.iter().enumerate() {
            let (heading, scale) = (columns[of].map(Node::text).transpose()?, scales[of].unwrap_or([0.0, 1.0]));
            let score = Wanted { of, heading, is_item: false, scale, is_reversed: false };
            match items[of] {
                _ if is_given[of] => {}
                None => wanted.push(score),
                Some(node) if heading.is_some() => {
                    return Err(node
                        .site
                        .error(format!("`{name}` is in both `items` and `columns`"))
                        .help("keep one of them"));
                }
                Some(node) if scales[of].is_none() => {
                    let error = node.site.error("items cannot be scored without the scale of their answers");
                    return Err(error.help("give the lowest and the highest possible answer, as in `scale = [1, 5]`"));
                }
                Some(node) => wanted.extend(read_items(node, score)?),
            }
        }
        if table.get("items").is_none() {
            table.forbid("min_answered", "is only for `items`")?;
        }
        let (mut missing_codes, mut words) = (Vec::new(), HashMap::new());
        for entry in table.named("answers", MAX_LISTED)? {
            words.insert(entry.key.trim().to_lowercase(), Some(entry.node.number(ANY_NUMBER)?));
        }
        for node in table.read("missing", listed)?.unwrap_or_default() {
            match &node.value {
                Value::Text(word) => _ = words.insert(word.trim().to_lowercase(), None),
                _ => missing_codes.push(node.number(ANY_NUMBER)?),
            }
        }
        Ok(Self { wanted, min_answered: table.number("min_answered")?, missing_codes, words })
    }

    /// The wanted columns of each trait that has any.
    pub fn traits(&self) -> impl Iterator<Item = &[Wanted<'a>]> {
        self.wanted.chunk_by(|a, b| a.of == b.of)
    }

    /// The answer in a cell, or None if it is missing. It is an error if the cell is text that means nothing.
    pub fn answer(&self, cell: &str, heading: &str) -> Result<Option<f64>> {
        if !self.words.is_empty()
            && let Some(&answer) = self.words.get(&cell.to_lowercase())
        {
            return Ok(answer);
        }
        match number_in(cell) {
            Some(number) => Ok(Some(number).filter(|number| !self.missing_codes.contains(number))),
            None if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) => Ok(None),
            None => Err(refuse(cell, heading, "is not a number").help(
                "write it as `3.5` or `3,5`, give it a value as in `answers = { Agree = 4 }`, or list it in `missing`",
            )),
        }
    }
}

impl Wanted<'_> {
    /// Where the answer in a cell lies on the scale, from 0 to 1.
    pub fn share(&self, answer: f64, cell: &str, heading: &str) -> Result<f64> {
        let [low, high] = self.scale;
        let share = |value: f64| Some((value - low) / (high - low)).filter(|it| (-1e-9..=1.0 + 1e-9).contains(it));
        let could_be_grouped = cell.split_once([',', '.']).is_some_and(|(whole, rest)| {
            rest.len() == 3 && (1..=3).contains(&whole.trim_start_matches(['-', '0']).len())
        });
        if could_be_grouped && number_in(&cell.replace([',', '.'], "")).and_then(share).is_some() {
            return Err(refuse(cell, heading, "could have a decimal mark or a thousands separator")
                .help("save it with no separator, and with more or fewer decimals"));
        }
        let share = share(answer).ok_or_else(|| {
            refuse(cell, heading, &format!("is off the scale of {low} to {high}")).help(format!(
                "correct it, or give the table's `scale = [lowest, highest]`; if it means no answer, add `missing = [{answer}]`"
            ))
        })?;
        Ok(if self.is_reversed { 1.0 - share } else { share })
    }
}

fn refuse(cell: &str, heading: &str, why: &str) -> Error {
    Error::input(format!("`{}` under `{}` {why}", shorten(cell), shorten(heading)))
}

fn listed(node: &Node) -> Result<&[Node]> {
    let items = node.one_or_more()?;
    match items.get(MAX_LISTED) {
        Some(extra) => {
            Err(extra.site.error(format!("this list can have at most {MAX_LISTED} items")).help("remove some"))
        }
        None => Ok(items),
    }
}

/// A minus sign before a heading marks a reversed item.
fn read_items<'a>(node: &'a Node, score: Wanted<'a>) -> Result<Vec<Wanted<'a>>> {
    let mut seen = HashSet::new();
    let item = |node: &'a Node| {
        let written = node.text()?.trim();
        let reversed = written.strip_prefix(['-', '\u{2212}']);
        let heading = reversed.unwrap_or(written).trim();
        if !seen.insert(heading.to_lowercase()) {
            return Err(node.site.error(format!("the item `{}` is listed twice", shorten(heading))).help("keep one"));
        }
        Ok(Wanted { heading: Some(heading), is_item: true, is_reversed: reversed.is_some(), ..score })
    };
    listed(node)?.iter().map(item).collect()
}

fn read_scales(node: &Node, names: &[&str]) -> Result<Vec<Option<Scale>>> {
    let read = |node: &Node| match node.numbers(ANY_NUMBER, "[lowest, highest]")? {
        [low, high] if low == high => Err(node.site.error("this scale has no length").help("write it as `[1, 5]`")),
        scale => Ok(scale),
    };
    let Value::Table(_) = node.value else { return read(node).map(|scale| vec![Some(scale); names.len()]) };
    of_each(node, names, read)
}
