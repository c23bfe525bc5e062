//! Tells a row of means, totals or the like from a person. A label alone is seldom proof: `SD` may be somebody's
//! initials, and `average` an answer. So most labels count only if the row has no id, or its numbers bear them out.

use std::{
    collections::{HashSet, VecDeque},
    sync::LazyLock,
};

use csv::StringRecord;

use crate::{
    error::{Error, Result, Site, shorten},
    scenario::source::sheet::{number_in, row_number},
};

/// How many rows at either end of the table are compared with the statistics of the others.
const AT_AN_END: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Mean,
    Sum,
    Spread,
    Extreme,
    Count,
    /// One that is not worked out here.
    Other,
}

/// Each statistic's labels: those that name nobody, and those that could also be a name, initials or a category.
const LABELS: [(Statistic, &str, &str); 6] = [
    (
        Statistic::Mean,
        "mean means average averages avg mittelwert durchschnitt moyenne promedio gemiddelde",
        "m mw media média",
    ),
    (Statistic::Sum, "total totals subtotal summe gesamt totale totaal", "sum overall all"),
    (Statistic::Spread, "stdev stddev stdv deviation variance standardabweichung", "sd std var"),
    (Statistic::Extreme, "minimum maximum", "min max"),
    (Statistic::Count, "", "n count"),
    (Statistic::Other, "median skewness kurtosis", "se sem mdn mode range"),
];
/// Words that add nothing to a label, as in `Grand total` or `Std. dev.`.
const FILLERS: [&str; 14] = [
    "of", "the", "all", "overall", "grand", "group", "sample", "score", "scores", "value", "standard", "st", "dev",
    "error",
];

struct Label {
    column: usize,
    statistic: Statistic,
    /// Whether it has a word that names nobody.
    is_plain: bool,
    /// Whether it has no other words, as `Mean Joe` has.
    is_whole: bool,
}

impl Label {
    fn of(cell: &str, column: usize) -> Option<Self> {
        const MOST_WORDS: usize = 4;
        /// Every word of a label. Nearly all cells have none, and are dismissed at once.
        static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
            LABELS.iter().flat_map(|it| [it.1, it.2]).flat_map(str::split_whitespace).chain(["s"]).collect()
        });
        fn words_of(cell: &str) -> impl Iterator<Item = &str> {
            cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
        }
        let cell = cell.contains(char::is_alphabetic).then(|| cell.to_lowercase())?;
        words_of(&cell).take(MOST_WORDS).find(|word| WORDS.contains(word))?;
        let cell = cell.replace("s.d.", "sd").replace("std. dev", "stdev").replace("std dev", "stdev");
        let words = Vec::from_iter(words_of(&cell));
        let has = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let is_known =
            |word: &&str| FILLERS.contains(word) || LABELS.iter().any(|it| has(it.1, word) || has(it.2, word));
        let is_whole = words.iter().all(is_known);
        let plain = LABELS.iter().find(|it| words.iter().any(|word| has(it.1, word)));
        let found = plain.or_else(|| LABELS.iter().find(|it| is_whole && words.iter().any(|word| has(it.2, word))))?;
        (words.len() <= MOST_WORDS).then_some(Self { column, statistic: found.0, is_plain: plain.is_some(), is_whole })
    }
}

#[derive(Clone)]
struct Column {
    count: f64,
    sum: f64,
    squares: f64,
    extremes: [f64; 2],
}

impl Column {
    fn variances(&self) -> [f64; 2] {
        [self.count - 1.0, self.count]
            .map(|degrees| (self.squares - self.sum * self.sum / self.count).max(0.0) / degrees)
    }

    /// The values that a row of this statistic could have here.
    fn values_of(&self, statistic: Statistic) -> Vec<f64> {
        match statistic {
            Statistic::Mean => vec![self.sum / self.count],
            // Reports label the means over all groups as their total.
            Statistic::Sum => vec![self.sum, self.sum / self.count],
            Statistic::Spread => [self.variances(), self.variances().map(f64::sqrt)].concat(),
            Statistic::Extreme => self.extremes.into(),
            Statistic::Count => vec![self.count],
            Statistic::Other => Vec::new(),
        }
    }
}

struct Row {
    cells: StringRecord,
    site: Site,
    answers: Vec<Option<f64>>,
}

/// Is shown every row of a table in turn, and refuses the first that is a summary.
pub(super) struct SummaryRows {
    /// The columns that are read, and the statistics of the rows so far in each.
    read: Vec<usize>,
    columns: Vec<Column>,
    rows: usize,
    /// Whether the first column holds ids: whether it is always filled, and whether always with a number.
    has_ids: bool,
    has_numbered_ids: bool,
    /// Labelled rows near the top, which are judged when the rest are known.
    top: Vec<Row>,
    /// The latest rows, which are judged when it is known whether they are at the bottom.
    latest: VecDeque<Row>,
}

impl SummaryRows {
    pub fn new(read: Vec<usize>) -> Self {
        let empty = Column { count: 0.0, sum: 0.0, squares: 0.0, extremes: [f64::MAX, f64::MIN] };
        let (columns, has_ids) = (vec![empty; read.len()], !read.contains(&0));
        Self { read, columns, rows: 0, has_ids, has_numbered_ids: has_ids, top: Vec::new(), latest: VecDeque::new() }
    }

    /// `answers` has one for each column that is read.
    pub fn add(&mut self, cells: StringRecord, site: Site, answers: Vec<Option<f64>>) -> Result<()> {
        self.latest.push_back(Row { cells, site, answers });
        let is_full = self.latest.len() > AT_AN_END;
        self.latest.pop_front_if(|_| is_full).map_or(Ok(()), |row| self.take(row, false))
    }

    pub fn finish(mut self) -> Result<()> {
        std::mem::take(&mut self.latest).into_iter().try_for_each(|row| self.take(row, true))?;
        self.top.iter().try_for_each(|row| self.judge(row, true))
    }

    fn take(&mut self, row: Row, is_at_an_end: bool) -> Result<()> {
        self.judge(&row, is_at_an_end)?;
        if self.rows == 0 && self.top.len() < AT_AN_END && self.labels(&row, true).next().is_some() {
            self.top.push(row);
            return Ok(());
        }
        self.rows += 1;
        self.has_ids &= !row.cells[0].is_empty();
        self.has_numbered_ids &= number_in(&row.cells[0]).is_some();
        for (column, answer) in self.columns.iter_mut().zip(row.answers) {
            let Some(value) = answer else { continue };
            (column.count, column.sum) = (column.count + 1.0, column.sum + value);
            column.squares += value * value;
            column.extremes = [column.extremes[0].min(value), column.extremes[1].max(value)];
        }
        Ok(())
    }

    /// Away from the ends of the table, only a row's first filled cell can be its label.
    fn labels(&self, row: &Row, is_at_an_end: bool) -> impl Iterator<Item = Label> {
        let filled = row.cells.iter().enumerate().filter(|cell| !cell.1.is_empty());
        let cells = filled.take(if is_at_an_end { usize::MAX } else { 1 });
        let labels = cells.filter_map(|(column, cell)| Label::of(cell, column));
        labels.filter(|label| !self.read.contains(&label.column))
    }

    fn judge(&self, row: &Row, is_at_an_end: bool) -> Result<()> {
        let first_filled = row.cells.iter().position(|cell| !cell.is_empty());
        let is_blank = self.rows > 0 && self.has_ids && row.cells[0].is_empty();
        let is_unnumbered = self.rows > 0 && self.has_numbered_ids && number_in(&row.cells[0]).is_none();
        let refuse = |why: String, help| {
            Err(Error::input(format!("row {}: {why}", row_number(&row.site))).help(help).at(&row.site))
        };
        for Label { column, statistic, is_plain, is_whole } in self.labels(row, is_at_an_end) {
            let leads = first_filled == Some(column);
            if (column == 0 && (is_unnumbered || (is_plain && is_whole)))
                || (leads && is_blank && is_plain)
                || ((leads || is_plain) && is_at_an_end && self.matches(row, statistic))
            {
                let why = format!("`{}` seems to be no person", shorten(&row.cells[column]));
                return refuse(why, "remove the row, or rename it");
            }
        }
        if is_at_an_end
            && (is_blank || is_unnumbered || self.is_beyond_chance(row))
            && self.matches(row, Statistic::Mean)
        {
            let why = "it holds the means of the rows above, and seems to be no person".to_owned();
            return refuse(why, "remove the row; if it is a person, move it to the top");
        }
        Ok(())
    }

    /// Each of the row's answers, with its column, and how far rounding may have moved it.
    fn rounded<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (f64, &'a Column, f64)> + Clone {
        row.answers.iter().zip(&self.columns).zip(&self.read).filter_map(|((answer, column), &at)| {
            // A whole number counts as exact to a tenth. Otherwise anybody's 3 would pass for a mean of 2.6.
            let decimals = row.cells.get(at)?.split_once(['.', ',']).map_or(1, |(_, digits)| digits.len().clamp(1, 6));
            Some(((*answer)?, column, 0.501 * 0.1f64.powi(decimals as i32)))
        })
    }

    fn matches(&self, row: &Row, statistic: Statistic) -> bool {
        let mut answers = self.rounded(row);
        answers.clone().any(|(_, column, _)| column.extremes[0] < column.extremes[1])
            && answers.all(|(answer, column, slack)| {
                column.values_of(statistic).iter().any(|it| (it - answer).abs() <= slack)
            })
    }

    /// Whether the row's numbers are so fine that no person would have the means by chance.
    fn is_beyond_chance(&self, row: &Row) -> bool {
        let fine = self.rounded(row).filter(|&(answer, column, slack)| {
            answer.fract() != 0.0 && column.count >= 3.0 && 20.0 * slack < column.variances()[0].sqrt()
        });
        let mut answers = Vec::from_iter(fine.map(|found| found.0));
        answers.dedup();
        answers.len() >= 3
    }
}
