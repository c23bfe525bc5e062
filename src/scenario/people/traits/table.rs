//! Reads people's traits from a table, as spreadsheets and statistics programs save it.

use std::sync::Arc;

use csv::StringRecord;
use fastrand::Rng;

use super::{
    headers::{Header, Inventory, Wanted},
    of_each,
};
use crate::{
    error::{Error, Result, Site, shorten},
    scenario::source::{
        document::{Node, Table, Value},
        keys::ANY_NUMBER,
        sheet,
    },
    text::thousands,
};

const MAX_ROWS: usize = 2_000_000;
/// The spellings of a missing value, in lower case.
const MISSING: [&str; 13] = ["", "na", "n/a", "n.a.", "nan", "null", "none", "<na>", "#n/a", "#null!", ".", "-", "?"];
/// A row that starts with one of these is a summary, and not a person.
const SUMMARIES: [&str; 7] = ["total", "totals", "sum", "mean", "average", "median", "sd"];

/// The values in a file that stand for 0 and for 1.
type Scale = [f64; 2];

/// A table's complete rows, scaled to 0..1. A trait that the scenario gives itself is NaN.
#[derive(Clone, Debug)]
pub(super) struct People {
    values: Arc<[f32]>,
    width: usize,
}

impl People {
    pub fn count(&self) -> u64 {
        (self.values.len() / self.width) as u64
    }

    /// A row for each agent: the whole table in order, as many times as it fits, and then rows at random for the rest.
    pub fn deal(&self, agents: usize, rng: &mut Rng) -> impl Iterator<Item = &[f32]> + use<'_> {
        let rows = self.values.chunks(self.width);
        let rest = rng.choose_multiple(rows.clone(), agents % rows.len());
        rows.cycle().take(agents - rest.len()).chain(rest)
    }
}

/// `is_given` says which traits or facets the scenario gives itself, and so need no column.
pub(super) fn read(
    file: &Node,
    table: Table,
    (inventory, is_given): (Inventory, &[bool]),
    notes: &mut Vec<String>,
) -> Result<People> {
    let (names, width) = (inventory.names, inventory.names.len());
    let named = table.read("columns", |node| of_each(node, names, Node::text))?.unwrap_or(vec![None; width]);
    let wanted = Vec::from_iter(named.into_iter().zip(is_given).map(|(heading, is_given)| match heading {
        _ if *is_given => Wanted::Not,
        Some(heading) => Wanted::Named(heading),
        None => Wanted::UsualName,
    }));
    let scales = table.read("scale", |node| read_scales(node, names))?.unwrap_or(vec![[0.0, 1.0]; width]);
    let source = sheet::open(file)?;
    let header = Header::find(&source, inventory, &wanted)?;
    let (mut people, mut skipped, mut first_skipped) = (Vec::new(), 0, None);
    for (row, site) in sheet::rows(&source, header.delimiter).skip(header.rows) {
        if row.iter().all(str::is_empty) {
            continue;
        }
        if people.len() / width + skipped == MAX_ROWS {
            let message = format!("the table has more than the limit of {} rows", thousands(MAX_ROWS as u64));
            return Err(site.error(message).help("use a sample of them, with a larger `count`"));
        }
        match person(&row, &header, &scales)
            .map_err(|error| error.because(format!("row {}", row_number(&site)), &site))?
        {
            Some(traits) => people.extend(traits),
            None => (skipped, first_skipped) = (skipped + 1, first_skipped.or(Some(site))),
        }
    }
    if people.is_empty() {
        let error = file.site.error(format!("`{}` has no complete row", source.name));
        return Err(error.help("every person needs a number for each trait"));
    }
    notes.extend(first_skipped.map(|first| {
        let [skipped, rows] = [skipped, skipped + people.len() / width].map(|count| thousands(count as u64));
        format!(
            "{}: skipped {skipped} of {rows} rows for missing values; the first is row {}",
            source.name,
            row_number(&first)
        )
    }));
    Ok(People { values: people.into(), width })
}

/// The row's number as a spreadsheet shows it. Finding it takes a pass over the file.
fn row_number(site: &Site) -> usize {
    site.line_and_column().0 + 1
}

fn read_scales(node: &Node, names: &[&str]) -> Result<Vec<Scale>> {
    let read = |node: &Node| match node.numbers(ANY_NUMBER, "[lowest, highest]")? {
        [low, high] if low == high => Err(node.site.error("this scale has no length").help("write it as `[1, 5]`")),
        scale => Ok(scale),
    };
    let Value::Table(_) = node.value else { return read(node).map(|scale| vec![scale; names.len()]) };
    Ok(of_each(node, names, read)?.into_iter().map(|scale| scale.unwrap_or([0.0, 1.0])).collect())
}

/// One row's traits, or None if a value is missing.
fn person(row: &StringRecord, header: &Header, scales: &[Scale]) -> Result<Option<Vec<f32>>> {
    if row.iter().skip(header.headings.len()).any(|cell| !cell.is_empty()) {
        let message = format!("it has {} cells, and the header has {}", row.len(), header.headings.len());
        return Err(
            Error::input(message).help("give every column a heading; with decimal commas, separate cells by `;`")
        );
    }
    if SUMMARIES.iter().any(|word| row[0].eq_ignore_ascii_case(word)) {
        return Err(Error::input(format!("`{}` seems to be no person", &row[0])).help("remove the row, or rename it"));
    }
    let (mut traits, mut is_complete) = (vec![f32::NAN; scales.len()], true);
    for (n, column) in header.columns.iter().copied().enumerate() {
        let Some(column) = column else { continue };
        let cell = row.get(column).unwrap_or_default();
        if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            is_complete = false;
        } else {
            traits[n] = on_scale(cell, &header.headings[column], scales[n])?;
        }
    }
    Ok(is_complete.then_some(traits))
}

fn on_scale(cell: &str, heading: &str, [low, high]: Scale) -> Result<f32> {
    let refuse = |why: &str, help| {
        Err(Error::input(format!("`{}` under `{}` {why}", shorten(cell), shorten(heading))).help(help))
    };
    let share = |text: String| Some((text.replace('\u{2212}', "-").parse::<f64>().ok()? - low) / (high - low));
    let fits = |share: &f64| (-1e-9..=1.0 + 1e-9).contains(share);
    let Some(decimal) = share(cell.replace(',', ".")) else {
        return refuse("is not a number", "write it as `3.5` or `3,5`, or leave the cell empty to skip the row");
    };
    let could_be_grouped = cell
        .split_once([',', '.'])
        .is_some_and(|(whole, rest)| rest.len() == 3 && (1..=3).contains(&whole.trim_start_matches(['-', '0']).len()));
    if could_be_grouped && share(cell.replace([',', '.'], "")).is_some_and(|grouped| fits(&grouped)) {
        return refuse(
            "could have a decimal mark or a thousands separator",
            "save it with no separator, and with more or fewer decimals",
        );
    }
    if !fits(&decimal) {
        return refuse(
            &format!("is off the scale of {low} to {high}"),
            "correct it, or give the table's `scale = [lowest, highest]`",
        );
    }
    Ok(decimal as f32)
}
