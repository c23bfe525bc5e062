//! Reads people's traits from a table, as spreadsheets and statistics programs save it.

use std::{collections::HashSet, sync::Arc};

use csv::StringRecord;
use fastrand::Rng;

use super::{
    headers::{Header, Inventory, is_stability},
    items::Scorer,
    scoring::{Scoring, Wanted},
    summary_rows::SummaryRows,
};
use crate::{
    error::{Error, Result, Site, shorten},
    scenario::source::{
        document::{Node, Table},
        sheet::{self, row_number},
    },
    text::thousands,
};

const MAX_ROWS: usize = 2_000_000;
/// Under its header, Qualtrics has a row with each question's text and another with its id.
const MOST_SUBHEADINGS: usize = 2;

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
    let mut scoring = Scoring::read(table, inventory.names, is_given)?;
    let header = Header::find(&sheet::open(file)?, inventory, &scoring.wanted)?;
    let columns = header.locate(inventory, &mut scoring.wanted)?;
    let scorers = scoring.traits().map(|items| Scorer::new(items.len(), scoring.min_answered)).collect();
    let mut survey = Survey { names: inventory.names, scoring, header, columns, scorers };
    let people = survey.read_rows()?;
    if people.values.is_empty() {
        let error = file.site.error(format!("`{}` has no complete row", survey.header.site.source.name));
        return Err(error.help("every person needs a number for each trait, or for `min_answered` of its items"));
    }
    for note in survey.notes(&people) {
        let note = format!("{}: {note}", survey.header.site.source.name);
        // Several groups may read one table.
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    Ok(People { values: people.values.into(), width: inventory.names.len() })
}

struct Survey<'a> {
    names: &'static [&'static str],
    scoring: Scoring<'a>,
    header: Header,
    /// Where each of `scoring.wanted` is.
    columns: Vec<usize>,
    /// One for each of `scoring.traits()`.
    scorers: Vec<Scorer>,
}

#[derive(Default)]
struct Scored {
    values: Vec<f32>,
    subheadings: Rows,
    skipped: Rows,
    /// The people who left out some items, and were scored on the rest.
    prorated: Rows,
}

/// How many rows are of some kind, and the first of them.
#[derive(Default)]
struct Rows(usize, Option<Site>);

impl Rows {
    fn add(&mut self, site: &Site) {
        self.0 += 1;
        self.1.get_or_insert_with(|| site.clone());
    }

    fn note(&self, words: impl Fn(String) -> String) -> Option<String> {
        Some(format!("{}; the first is row {}", words(thousands(self.0 as u64)), row_number(self.1.as_ref()?)))
    }
}

impl Survey<'_> {
    fn read_rows(&mut self) -> Result<Scored> {
        let (mut scored, width) = (Scored::default(), self.header.headings.len());
        let mut summaries = (!sheet::is_trusting()).then(|| SummaryRows::new(self.columns.clone()));
        for (n, (row, site)) in self.header.body().enumerate() {
            if n == MAX_ROWS {
                let message = format!("the table has more than the limit of {} rows", thousands(MAX_ROWS as u64));
                return Err(site.error(message).help("use a sample of them, with a larger `count`"));
            }
            sheet::check_quotes(&site, self.header.delimiter, width, self.columns.len())?;
            if n == scored.subheadings.0 && n < MOST_SUBHEADINGS && self.is_subheading(&row) {
                scored.subheadings.add(&site);
                continue;
            }
            let in_row = |error: Error| error.because(format!("row {}", row_number(&site)), &site);
            let answers = self.answers(&row).map_err(in_row)?;
            let shares = self.shares(&row, &answers).map_err(in_row);
            summaries.as_mut().map_or(Ok(()), |summaries| summaries.add(row, site.clone(), answers))?;
            // Totals are off the scale, but that is not what is wrong with them.
            let shares = shares.map_err(|error| summaries.take().and_then(|it| it.finish().err()).unwrap_or(error))?;
            let (mut traits, mut rest, mut is_complete) = (vec![f32::NAN; self.names.len()], &shares[..], true);
            for (items, scorer) in self.scoring.traits().zip(&mut self.scorers) {
                let score = rest.split_off(..items.len()).and_then(|shares| scorer.score(shares));
                traits[items[0].of] = score.unwrap_or_default() as f32;
                is_complete &= score.is_some();
            }
            if !is_complete {
                scored.skipped.add(&site);
                continue;
            }
            if shares.contains(&None) {
                scored.prorated.add(&site);
            }
            scored.values.extend(traits);
        }
        summaries.map_or(Ok(()), SummaryRows::finish).map(|()| scored)
    }

    /// The row's cell in each column that is read, and the column's heading.
    fn cells<'a>(&'a self, row: &'a StringRecord) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.columns.iter().map(|&column| (row.get(column).unwrap_or_default(), &self.header.headings[column]))
    }

    /// Whether the row has different words in all the columns, where a person's answers would repeat.
    fn is_subheading(&self, row: &StringRecord) -> bool {
        let mut seen = HashSet::new();
        self.columns.len() > 1
            && self.cells(row).all(|(cell, heading)| {
                cell.contains(char::is_alphabetic) && self.scoring.answer(cell, heading).is_err() && seen.insert(cell)
            })
    }

    fn answers(&self, row: &StringRecord) -> Result<Vec<Option<f64>>> {
        let width = self.header.headings.len();
        if row.iter().skip(width).any(|cell| !cell.is_empty()) {
            let message = format!("it has {} cells, and the header has {width}", row.len());
            return Err(
                Error::input(message).help("give every column a heading; with decimal commas, separate cells by `;`")
            );
        }
        self.cells(row).map(|(cell, heading)| self.scoring.answer(cell, heading)).collect()
    }

    /// The answers from 0 to 1, with those of reversed items turned round.
    fn shares(&self, row: &StringRecord, answers: &[Option<f64>]) -> Result<Vec<Option<f64>>> {
        let cells = self.cells(row).zip(answers).zip(&self.scoring.wanted);
        cells
            .map(|(((cell, heading), answer), wanted)| answer.map(|it| wanted.share(it, cell, heading)).transpose())
            .collect()
    }

    fn notes(&self, scored: &Scored) -> Vec<String> {
        let people = scored.values.len() / self.names.len();
        let mut headings = self.columns.iter().map(|&column| shorten(&self.header.headings[column]));
        let (mut sources, mut contrary, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
        for (items, scorer) in self.scoring.traits().zip(&self.scorers) {
            let (name, headings) = (self.names[items[0].of], Vec::from_iter(headings.by_ref().take(items.len())));
            let is_reversed = |item: &Wanted| item.is_reversed != (item.scale[0] > item.scale[1]);
            let shown = |(item, heading)| format!("`{heading}`{}", if is_reversed(item) { " reversed" } else { "" });
            let shown = Vec::from_iter(items.iter().zip(&headings).map(shown)).join(", ");
            sources.push(if items[0].is_item {
                format!("{name} = mean({shown})")
            } else {
                format!("{name} = {shown}")
            });
            contrary.extend(scorer.contrary_items().map(|n| format!("`{}` of {name}", headings[n])));
            if name == "neuroticism" && is_stability(&headings[0]) && !is_reversed(&items[0]) {
                let ([low, high], heading) = (items[0].scale, &headings[0]);
                doubts.push(format!(
                    "if `{heading}` is emotional stability, reverse it with a `scale` of [{high}, {low}]"
                ));
            }
        }
        if !contrary.is_empty() {
            let contrary = contrary.join(", ");
            doubts.push(format!(
                "check which items are reversed, since these go against the rest of their scale: {contrary}"
            ));
        }
        let who = if people == 1 { "1 person".to_owned() } else { format!("{} people", thousands(people as u64)) };
        let below = match row_number(&self.header.site) {
            1 => String::new(),
            row => format!(" under the header in row {row}"),
        };
        let used = if sources.is_empty() { "no column is used".to_owned() } else { sources.join(", ") };
        let rows = thousands((people + scored.skipped.0) as u64);
        let counts = [
            scored.subheadings.note(|count| format!("skipped {count} of the rows as further headings")),
            scored.skipped.note(|count| format!("skipped {count} of {rows} rows for missing values")),
            scored.prorated.note(|count| format!("scored {count} of {rows} rows on only the items that were answered")),
        ];
        [format!("{who}{below}; {used}")].into_iter().chain(counts.into_iter().flatten()).chain(doubts).collect()
    }
}
