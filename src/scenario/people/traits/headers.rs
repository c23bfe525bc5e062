//! Finds a table's header, its delimiter, and the columns that hold the traits.

use std::{collections::HashSet, sync::Arc};

use csv::StringRecord;

use super::scoring::Wanted;
use crate::{
    columns::{FACETS, TRAITS},
    error::{Result, Site, Source, shorten},
    scenario::source::sheet::{DELIMITERS, MOST_ABOVE, check_quotes, is_trusting, number_in, rows},
};

/// So many scores in a row do not rise by chance.
const MANY: usize = 10;
/// Nor do so many rise by exactly one.
const FEW: usize = 4;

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

/// Whether a heading names emotional stability, which is neuroticism reversed.
pub(super) fn is_stability(heading: &str) -> bool {
    ["es", "emotionalstability", "emotstab", "emostab"].contains(&words_of(heading).concat().as_str())
}

pub(super) struct Header {
    pub delimiter: u8,
    /// The number of rows up to and including the header.
    rows: usize,
    pub headings: StringRecord,
    pub site: Site,
}

impl Header {
    /// Takes as the header the first row that names the most wanted columns, trying each delimiter.
    pub fn find(source: &Arc<Source>, inventory: Inventory, wanted: &[Wanted]) -> Result<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(source, delimiter).take(MOST_ABOVE + 1).enumerate().map(move |(above, row)| (delimiter, above, row))
        });
        let best = candidates.min_by_key(|(_, _, (row, _))| {
            let cells: HashSet<String> = row.iter().map(str::to_lowercase).collect();
            let is_there = |wanted: &&Wanted| match wanted.heading {
                Some(heading) => cells.contains(&heading.trim().to_lowercase()),
                None => cells.iter().any(|cell| (inventory.is_usual_name)(wanted.of, cell)),
            };
            let names = row.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
            std::cmp::Reverse((wanted.iter().filter(is_there).count(), names))
        });
        let Some((delimiter, above, (headings, site))) = best else {
            return Err(source
                .site(0..0)
                .error("the table is empty")
                .help("give it a header, and a row for each person"));
        };
        check_quotes(&site, delimiter, headings.len(), wanted.len())?;
        Ok(Self { delimiter, rows: above + 1, headings, site })
    }

    /// The rows under the header that are not empty.
    pub fn body(&self) -> impl Iterator<Item = (StringRecord, Site)> {
        rows(&self.site.source, self.delimiter).skip(self.rows).filter(|row| row.0.iter().any(|cell| !cell.is_empty()))
    }

    /// Where each wanted column is. One of emotional stability stands in for neuroticism, and is marked as reversed.
    pub fn locate(&self, inventory: Inventory, wanted: &mut [Wanted]) -> Result<Vec<usize>> {
        let Self { headings, site, .. } = self;
        let lowered = Vec::from_iter(headings.iter().map(str::to_lowercase));
        let called =
            |is_it: &dyn Fn(&str) -> bool| Vec::from_iter((0..lowered.len()).filter(|&at| is_it(&lowered[at])));
        let found =
            Vec::from_iter(wanted.iter().map(|wanted| match wanted.heading.map(|it| it.trim().to_lowercase()) {
                Some(heading) => called(&|cell| cell == heading),
                None => called(&|cell| (inventory.is_usual_name)(wanted.of, cell)),
            }));
        let certain = Vec::from_iter(found.iter().filter(|columns| columns.len() == 1).map(|columns| columns[0]));
        let locate = |(wanted, mut columns): (&mut Wanted, Vec<usize>)| {
            let name = inventory.names[wanted.of];
            let mapping = format!("name its column with `columns = {{ {name} = \"HEADING\" }}`");
            let mut doubted = Vec::new();
            if wanted.heading.is_none() && !is_trusting() {
                let opposites = if name == "neuroticism" { called(&is_stability) } else { Vec::new() };
                let has_rival = columns.len() + opposites.len() > 1;
                doubted.extend(columns.extract_if(.., |at| self.is_no_trait(*at, &certain, has_rival)));
                if columns.is_empty() && !opposites.is_empty() {
                    // A scale that is written backwards reverses it already.
                    (columns, wanted.is_reversed) = (opposites, wanted.scale[0] < wanted.scale[1]);
                }
            }
            match (&columns[..], wanted.heading, doubted.first()) {
                (&[column], ..) => Ok(column),
                (&[], Some(heading), _) => {
                    let error = site.error(format!("there is no column `{}`", shorten(heading)));
                    Err(error.suggest(heading, headings.iter().map(shorten)))
                }
                (&[], None, Some(&column)) => {
                    let message = format!("`{}` seems to be a counter, and not {name}", &headings[column]);
                    Err(site.error(message).help(format!("{mapping}, or give `{name}` a value beside `file`")))
                }
                (&[], ..) => {
                    let help = format!("{mapping}, score it from `items`, or give `{name}` a value beside `file`");
                    Err(site.error(format!("no column is called `{name}` or anything like it")).help(help))
                }
                (&[first, second, ..], ..) => {
                    let help =
                        if lowered[first] == lowered[second] { "rename one of them".to_owned() } else { mapping };
                    let [first, second] = [first, second].map(|column| shorten(&headings[column]));
                    Err(site.error(format!("both `{first}` and `{second}` could be {name}")).help(help))
                }
            }
        };
        wanted.iter_mut().zip(found).map(locate).collect()
    }

    /// Whether a column with a heading of one letter, such as `n`, only shares a trait's initial. The signs are that it
    /// counts the rows, that it is written unlike the `others`, and that another column could be the trait.
    fn is_no_trait(&self, column: usize, others: &[usize], has_rival: bool) -> bool {
        let style = |at: usize| (self.headings[at].len() == 1, self.headings[at].starts_with(char::is_uppercase));
        if words_of(&self.headings[column]).concat().len() > 1 {
            return false;
        }
        let others = Vec::from_iter(others.iter().filter(|&&other| other != column).map(|&other| style(other)));
        let is_odd = others.len() >= 2 && others.iter().all(|&other| other == others[0] && other != style(column));
        let is_n = self.headings[column].eq_ignore_ascii_case("n");
        match self.rows_counted_by(column) {
            _ if is_odd && has_rival => true,
            0 | 1 => false,
            rows => is_odd || (is_n && column == 0 && (has_rival || rows >= FEW)),
        }
    }

    /// How many numbers a column has, if they count up. Otherwise 0. A long count may have gaps, for deleted rows.
    fn rows_counted_by(&self, column: usize) -> usize {
        let mut numbers = self.body().filter_map(|(row, _)| number_in(row.get(column)?)).peekable();
        let first = numbers.peek().copied().unwrap_or_default();
        let rising = |(count, last), next: f64| (next > last && next.fract() == 0.0).then_some((count + 1, next));
        let counted = numbers.try_fold((0, -1.0), rising);
        counted.filter(|&(count, last)| count >= MANY || last - first < count as f64).map_or(0, |counted| counted.0)
    }
}
