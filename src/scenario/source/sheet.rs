//! Opens a table as spreadsheets save it, and splits it into rows.

use std::{cell::Cell, sync::Arc};

use csv::StringRecord;

use super::document::Node;
use crate::{
    error::{Result, Site, Source},
    files::read_bytes,
    switch::with_switch,
};

const MAX_BYTES: u64 = 128 << 20;
/// The most rows, such as a title, that may stand above the header.
pub(crate) const MOST_ABOVE: usize = 100;
pub(crate) const DELIMITERS: [u8; 3] = [b';', b'\t', b','];

thread_local! {
    static IS_TRUSTING: Cell<bool> = const { Cell::new(false) };
}

/// If `is_trusting`, `load` takes every row and column of a table at face value, as earlier versions did. A snapshot
/// that they made from a doubtful table holds the agents of that reading.
pub(crate) fn trusting_tables<T>(is_trusting: bool, load: impl FnOnce() -> T) -> T {
    with_switch(&IS_TRUSTING, is_trusting, load)
}

pub(crate) fn is_trusting() -> bool {
    IS_TRUSTING.get()
}

pub(crate) fn open(file: &Node) -> Result<Arc<Source>> {
    let path = file.site.source.folder.join(file.text()?);
    let refuse = |reason: &str, help| {
        file.site.error(format!("cannot read the table `{}`: {reason}", path.display())).help(help)
    };
    let bytes = read_bytes(&path, MAX_BYTES)
        .map_err(|reason| refuse(&reason, "check the path, which in a scenario is relative to the scenario's file"))?;
    // A byte-order mark selects UTF-16.
    // In a legacy code page, only non-ASCII letters come out wrong, and never numbers.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(refuse("it is not plain text", "save it as CSV, in UTF-8"));
    }
    Ok(Source::new(path.display().to_string(), &text.replace("\r\n", "\n").replace('\r', "\n"), ""))
}

/// The rows of a table, each with its place in the file.
pub(crate) fn rows(source: &Arc<Source>, delimiter: u8) -> impl Iterator<Item = (StringRecord, Site)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let mut reader = builder.from_reader(source.text.as_bytes());
    std::iter::from_fn(move || {
        let (mut row, start) = (StringRecord::new(), reader.position().byte() as usize);
        // Rows of any length, in text that is already in memory, cannot fail.
        reader.read_record(&mut row).ok().filter(|&more| more)?;
        let (start, end) = (source.text.floor_char_boundary(start), reader.position().byte() as usize);
        let blank = source.text[start..end].bytes().take_while(|&byte| byte == b'\n').count();
        Some((row, source.site(start + blank..end)))
    })
}

/// The row's number as a spreadsheet shows it, unless a cell above has several lines. It takes a pass over the file.
pub(crate) fn row_number(site: &Site) -> usize {
    site.line_and_column().0 + 1
}

/// The number in a cell, with a decimal point or a decimal comma.
pub(crate) fn number_in(cell: &str) -> Option<f64> {
    let number = cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

/// Refuses a row in which a stray quote has made later rows part of one cell. A cell may well have several lines, such
/// as a comment. The table's rows have `width` cells, of which at least `numbers` are numbers.
pub(crate) fn check_quotes(row: &Site, delimiter: u8, width: usize, numbers: usize) -> Result<()> {
    let text = row.source.text[row.span.clone()].trim();
    if !text.contains('\n') || is_trusting() {
        return Ok(());
    }
    let is_like_a_row = |line: &&str| {
        let cells = line.split(char::from(delimiter));
        4 * cells.clone().count() > 3 * width
            && cells.filter_map(|cell| number_in(cell.trim().trim_matches('"'))).count() >= numbers
    };
    if text.matches('"').count().is_multiple_of(2) && text.lines().filter(is_like_a_row).count() < 2 {
        return Ok(());
    }
    let (first, more) = (row_number(row), text.matches('\n').count());
    let message = format!("row {first}: a stray `\"` makes one cell of everything up to row {}", first + more);
    Err(row.error(message).help("remove the quote, or close it; within a quoted cell, write a quote as `\"\"`"))
}
