//! Finds a table's header, its delimiter, and the columns that hold the traits.

use std::sync::Arc;

use csv::StringRecord;

use crate::{
    columns::TRAITS,
    error::{Result, Source, shorten},
    scenario::sheet::{DELIMITERS, MOST_ABOVE, rows},
};

/// Where a trait comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted<'a> {
    /// The scenario gives it.
    Not,
    UsualName,
    Named(&'a str),
}

impl Wanted<'_> {
    fn is(self, name: &str, heading: &str) -> bool {
        match self {
            Self::Not => false,
            Self::UsualName => is_usual_name(name, heading),
            Self::Named(wanted) => wanted.trim().to_lowercase() == heading.to_lowercase(),
        }
    }
}

/// Any start of the trait's name, or one of a few other names, with the words for a test and for a score left out.
fn is_usual_name(name: &str, heading: &str) -> bool {
    const NOISE: [&str; 18] = [
        "ipip", "neo", "ffi", "pi", "r", "bfi", "bf", "big", "five", "b", "tipi", "trait", "score", "scale", "mean",
        "avg", "sum", "total",
    ];
    const OTHERS: [(&str, &str); 8] = [
        ("opennesstoexperience", "openness"),
        ("opennesstoexperiences", "openness"),
        ("openmindedness", "openness"),
        ("opn", "openness"),
        ("csn", "conscientiousness"),
        ("extroversion", "extraversion"),
        ("agreeability", "agreeableness"),
        ("negativeemotionality", "neuroticism"),
    ];
    let heading = heading.to_lowercase();
    // A number belongs to a test's name (`bfi2`) or to a scale in brackets. Anywhere else it is an item's (`O3`).
    let words = heading.split(['(', '[']).next().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    let word = String::from_iter(words.filter(|word| !NOISE.contains(&word.trim_end_matches(char::is_numeric))));
    let mut stems = ["", "bf", "bfi", "ipip", "neo", "tipi"].into_iter().filter_map(|test| word.strip_prefix(test));
    stems.any(|stem| !stem.is_empty() && (name.starts_with(stem) || OTHERS.contains(&(stem, name))))
}

pub(super) struct Header {
    pub delimiter: u8,
    /// The rows up to it and with it.
    pub rows: usize,
    pub headings: StringRecord,
    /// For each trait.
    pub columns: [Option<usize>; 5],
}

impl Header {
    /// The first row that names the most traits, with the delimiter that does.
    pub fn find(source: &Arc<Source>, wanted: [Wanted; 5]) -> Result<Self> {
        let found = |row: &StringRecord, n: usize| {
            Vec::from_iter((0..row.len()).filter(|&at| wanted[n].is(TRAITS[n], &row[at])))
        };
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(source, delimiter).take(MOST_ABOVE + 1).enumerate().map(move |(above, row)| (delimiter, above, row))
        });
        let best = candidates.min_by_key(|(_, _, (row, _))| {
            let names = row.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
            std::cmp::Reverse(((0..5).filter(|&n| !found(row, n).is_empty()).count(), names))
        });
        let Some((delimiter, above, (headings, site))) = best else {
            return Err(source
                .site(0..0)
                .error("the table is empty")
                .help("give it a header, and a row for each person"));
        };
        let mut columns = [None; 5];
        for (n, name) in TRAITS.into_iter().enumerate().filter(|&(n, _)| wanted[n] != Wanted::Not) {
            let mapping = format!("name its column with `columns = {{ {name} = \"HEADING\" }}`");
            columns[n] = match (&found(&headings, n)[..], wanted[n]) {
                (&[column], _) => Some(column),
                (&[], Wanted::Named(heading)) => {
                    let error = site.error(format!("there is no column `{}`", shorten(heading)));
                    return Err(error.suggest(heading, headings.iter().map(shorten)));
                }
                (&[], _) => {
                    let help = format!("{mapping}, or give `{name}` a value beside `file`");
                    return Err(site.error(format!("no column is called `{name}` or anything like it")).help(help));
                }
                (&[first, second, ..], _) => {
                    let [first, second] = [first, second].map(|column| shorten(&headings[column]));
                    let help = if first == second { "rename one of them".to_owned() } else { mapping };
                    return Err(site.error(format!("both `{first}` and `{second}` could be {name}")).help(help));
                }
            };
        }
        Ok(Self { delimiter, rows: above + 1, headings, columns })
    }
}
