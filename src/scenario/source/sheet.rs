//! Opens a table as spreadsheets save it, and splits it into rows.

use std::sync::Arc;

use csv::StringRecord;

use super::document::Node;
use crate::{
    error::{Result, Site, Source},
    files::read_bytes,
};

const MAX_BYTES: u64 = 128 << 20;
/// The most rows, such as a title, that may stand above the header.
pub(crate) const MOST_ABOVE: usize = 100;
pub(crate) const DELIMITERS: [u8; 3] = [b';', b'\t', b','];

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
