//! Finds a table's header, its delimiter, and the columns that hold the traits.

use std::sync::Arc;

use csv::StringRecord;

use crate::{
    columns::{FACETS, TRAITS},
    error::{Result, Source, shorten},
    scenario::source::sheet::{DELIMITERS, MOST_ABOVE, rows},
};

/// The traits or facets that a table measures, and how to recognise each by its heading.
#[derive(Clone, Copy)]
pub(super) struct Inventory {
    pub names: &'static [&'static str],
    is_usual_name: fn(usize, &str) -> bool,
}

pub(super) const BIG_FIVE: Inventory = Inventory { names: &TRAITS, is_usual_name: is_trait };
pub(super) const THIRTY_FACETS: Inventory = Inventory { names: &FACET_NAMES, is_usual_name: is_facet };

const FACET_NAMES: [&str; FACETS.len()] = {
    let (mut names, mut n) = ([""; FACETS.len()], 0);
    while n < names.len() {
        names[n] = FACETS[n][0];
        n += 1;
    }
    names
};

/// Where a trait comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted<'a> {
    /// The scenario gives the trait, so it needs no column.
    Not,
    UsualName,
    Named(&'a str),
}

impl Wanted<'_> {
    fn is(self, inventory: Inventory, n: usize, heading: &str) -> bool {
        match self {
            Self::Not => false,
            Self::UsualName => (inventory.is_usual_name)(n, heading),
            Self::Named(wanted) => wanted.trim().to_lowercase() == heading.to_lowercase(),
        }
    }
}

/// A heading's words in lower case, without those that name a test or mean a score.
fn words_of(heading: &str) -> Vec<String> {
    const NOISE: [&str; 19] = [
        "ipip", "neo", "ffi", "pi", "r", "bfi", "bf", "big", "five", "b", "tipi", "trait", "score", "scale", "mean",
        "avg", "sum", "total", "facet",
    ];
    // A number belongs to a test's name (`bfi2`) or to a scale in brackets. Anywhere else it is an item's (`O3`).
    let words = heading.split(['(', '[']).next().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    let is_noise = |word: &String| word.is_empty() || NOISE.contains(&word.trim_end_matches(char::is_numeric));
    words.map(str::to_lowercase).filter(|word| !is_noise(word)).collect()
}

/// Whether a heading is either name of the nth facet, perhaps after its trait's name or code: `N2 Angry Hostility`.
fn is_facet(n: usize, heading: &str) -> bool {
    let words = words_of(heading);
    let has_prefix =
        words.first().is_some_and(|first| TRAITS[n / 6].starts_with(first.trim_end_matches(char::is_numeric)));
    let spellings = [words.concat(), words[usize::from(has_prefix)..].concat()];
    FACETS[n].iter().any(|name| spellings.contains(&name.replace('_', "")))
}

/// Whether a heading is a prefix of the nth trait's name, or one of a few other names for the trait.
fn is_trait(n: usize, heading: &str) -> bool {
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
    let (name, word) = (TRAITS[n], words_of(heading).concat());
    let mut stems = ["", "bf", "bfi", "ipip", "neo", "tipi"].into_iter().filter_map(|test| word.strip_prefix(test));
    stems.any(|stem| !stem.is_empty() && (name.starts_with(stem) || OTHERS.contains(&(stem, name))))
}

pub(super) struct Header {
    pub delimiter: u8,
    /// The number of rows up to and including the header.
    pub rows: usize,
    pub headings: StringRecord,
    /// The column of each trait, if it is read from the table.
    pub columns: Vec<Option<usize>>,
}

impl Header {
    /// Takes as the header the first row that names the most traits, trying each delimiter.
    pub fn find(source: &Arc<Source>, inventory: Inventory, wanted: &[Wanted]) -> Result<Self> {
        let found = |row: &StringRecord, n: usize| {
            Vec::from_iter((0..row.len()).filter(|&at| wanted[n].is(inventory, n, &row[at])))
        };
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(source, delimiter).take(MOST_ABOVE + 1).enumerate().map(move |(above, row)| (delimiter, above, row))
        });
        let best = candidates.min_by_key(|(_, _, (row, _))| {
            let names = row.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
            std::cmp::Reverse(((0..wanted.len()).filter(|&n| !found(row, n).is_empty()).count(), names))
        });
        let Some((delimiter, above, (headings, site))) = best else {
            return Err(source
                .site(0..0)
                .error("the table is empty")
                .help("give it a header, and a row for each person"));
        };
        let mut columns = vec![None; wanted.len()];
        for (n, name) in inventory.names.iter().enumerate().filter(|&(n, _)| wanted[n] != Wanted::Not) {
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
