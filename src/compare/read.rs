//! Reads the runs that a `summary.json` or a sweep's `runs.csv` holds.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use csv::StringRecord;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    error::{Error, Result, Site, shorten},
    files::{read_bytes, read_source},
    scenario::{FINDING_KINDS, sheet},
    sweep::{JOURNAL, OF_A_BATCH, Outcome, outcomes_in},
};

pub(super) const SUMMARY: &str = "summary.json";
pub(super) const RUNS: &str = "runs.csv";
const MOST_BYTES: u64 = 1 << 30;

/// Keys, each with its value.
pub(super) type Keys = BTreeMap<String, String>;

pub(super) struct Run {
    pub folder: PathBuf,
    pub seed: u64,
    /// The values that a sweep gave to the keys that it varied.
    pub varied: Keys,
    /// What the file says of what was run: the scenario, its agents and its length.
    pub setup: Keys,
    pub figures: BTreeMap<String, Option<f64>>,
    /// Each finding's kind and subject. None if a sweep has lost its journal, and so has only counts of kinds.
    pub findings: Option<BTreeSet<String>>,
    pub failed: BTreeSet<String>,
    /// All the expectations. A sweep lists only those that failed.
    pub expected: Option<BTreeSet<String>>,
}

impl Run {
    fn new(file: &Path, seed: u64, mut figures: BTreeMap<String, Option<f64>>) -> Self {
        let setup = ["agents", "copies", "seconds"].into_iter();
        let setup = setup.filter_map(|key| Some((key.to_owned(), figures.remove(key)??.to_string()))).collect();
        // Timings and memory belong to the machine. Correlations are statistics themselves, and many.
        figures.retain(|name, _| {
            !["format", "seed", "stopped", "ticks"].contains(&name.as_str())
                && !OF_A_BATCH.iter().chain(&["correlations."]).any(|start| name.starts_with(start))
        });
        let folder = file.parent().unwrap_or(file).to_owned();
        Self {
            folder,
            seed,
            varied: Keys::new(),
            setup,
            figures,
            findings: None,
            failed: BTreeSet::new(),
            expected: None,
        }
    }
}

/// The parts of a summary that are not plain figures.
#[derive(Deserialize)]
struct Outline {
    scenario: String,
    seed: u64,
    stopped: Option<String>,
    findings: Vec<Found>,
    expectations: Vec<Expected>,
}

#[derive(Deserialize)]
struct Found {
    kind: String,
    subject: String,
}

#[derive(Deserialize)]
struct Expected {
    name: Option<String>,
    that: String,
    holds: bool,
}

fn unreadable(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot read `{}`: {reason}", path.display()))
        .help("compare the files as `madding run --out` or `madding sweep --out` wrote them")
}

/// Each file gives its finished runs, and how many others it has.
pub(super) fn read(path: &Path) -> Result<(Vec<Run>, usize)> {
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) { sweep(path) } else { summary(path) }
}

fn summary(path: &Path) -> Result<(Vec<Run>, usize)> {
    let source = read_source(path, MOST_BYTES).map_err(|reason| unreadable(path, reason))?;
    let whole: Value = serde_json::from_str(&source.text).map_err(|error| unreadable(path, error))?;
    if let Some(format) = whole["format"].as_u64().filter(|&format| format > 1) {
        return Err(unreadable(path, format!("it has format {format}")).help("use the madding that wrote it"));
    }
    let outline = Outline::deserialize(&whole)
        .map_err(|error| unreadable(path, format!("it is not the summary of a run ({error})")))?;
    if outline.stopped.is_some() {
        return Ok((Vec::new(), 1));
    }
    let mut figures = BTreeMap::from_iter(FINDING_KINDS.map(|kind| (format!("findings.{kind}"), Some(0.0))));
    for found in &outline.findings {
        *figures.entry(format!("findings.{}", found.kind)).or_default().get_or_insert(0.0) += 1.0;
    }
    figures.insert("findings".to_owned(), Some(outline.findings.len() as f64));
    let mut unvisited = Vec::from_iter(whole.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it)));
    while let Some((name, value)) = unvisited.pop() {
        match value {
            Value::Object(parts) => unvisited.extend(parts.iter().map(|(key, part)| (format!("{name}.{key}"), part))),
            Value::Number(_) | Value::Null => _ = figures.insert(name, value.as_f64()),
            Value::String(text)
                if name.contains('.') && sheet::number_in(text).is_some() && !name.starts_with("adapter.") =>
            {
                return Err(unreadable(path, format!("`{}` is text, and not a number", shorten(&name))));
            }
            _ => {}
        }
    }
    let name = |it: &Expected| it.name.clone().unwrap_or(it.that.clone());
    let mut run = Run {
        findings: Some(outline.findings.iter().map(|found| format!("{} {}", found.kind, found.subject)).collect()),
        failed: outline.expectations.iter().filter(|it| !it.holds).map(name).collect(),
        expected: Some(outline.expectations.iter().map(name).collect()),
        ..Run::new(path, outline.seed, figures)
    };
    run.setup.insert("scenario".to_owned(), outline.scenario);
    Ok((vec![run], 0))
}

fn sweep(path: &Path) -> Result<(Vec<Run>, usize)> {
    const OWN: [&str; 3] = ["seed", "status", "message"];
    let source = read_source(path, MOST_BYTES).map_err(|reason| unreadable(path, reason))?;
    let table = sheet::DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = sheet::rows(&source, delimiter).filter(|row| row.0.iter().any(|cell| !cell.is_empty()));
        let (header, axes) = rows.by_ref().take(sheet::MOST_ABOVE + 1).find_map(|(row, _)| {
            let axes = (0..row.len()).find(|&at| row.iter().skip(at).take(OWN.len()).eq(OWN))?;
            Some((row, axes))
        })?;
        Some((header, axes, rows))
    });
    let Some((header, axes, rows)) = table else {
        return Err(unreadable(path, "it has no columns `seed`, `status` and `message`, as a sweep's runs have"));
    };
    let mut journal: HashMap<u64, Vec<Outcome>> = HashMap::new();
    for ((_, seed), outcome) in outcomes_in(&read_bytes(&path.with_file_name(JOURNAL), MOST_BYTES).unwrap_or_default())
    {
        journal.entry(seed).or_default().push(outcome);
    }
    let (mut runs, mut unfinished) = (Vec::new(), 0);
    for (row, site) in rows {
        let refuse = |reason: String| unreadable(path, format!("row {} {reason}", sheet::row_number(&site)));
        if row.len() != header.len() {
            return Err(refuse(format!("has {} cells, and the header has {}", row.len(), header.len())));
        }
        match &row[axes + 1] {
            "ok" | "unmet" => runs.push(run_in(&header, &row, axes, (path, &site), &journal)?),
            "failed" | "pending" => unfinished += 1,
            other => return Err(refuse(format!("has the status `{}`", shorten(other)))),
        }
    }
    Ok((runs, unfinished))
}

/// The first `axes` columns are the varied keys, and the figures follow the three after them.
fn run_in(
    header: &StringRecord,
    row: &StringRecord,
    axes: usize,
    (path, site): (&Path, &Site),
    journal: &HashMap<u64, Vec<Outcome>>,
) -> Result<Run> {
    let no_number = |name: &str, cell: &str| {
        let (row, cell) = (sheet::row_number(site), shorten(cell));
        unreadable(path, format!("row {row} has `{cell}` for `{}`, which is not a number", shorten(name)))
    };
    let cells = || header.iter().zip(row).filter(|cell| !cell.0.is_empty());
    let figure = |(name, cell): (&str, &str)| match (cell, sheet::number_in(cell)) {
        ("", _) => Ok((name.to_owned(), None)),
        (_, None) => Err(no_number(name, cell)),
        (_, number) => Ok((name.to_owned(), number)),
    };
    let figures = header.iter().zip(row).skip(axes + 3).filter(|cell| !cell.0.is_empty());
    let figures: BTreeMap<_, _> = figures.map(figure).collect::<Result<_>>()?;
    let seed = row[axes].parse().map_err(|_| no_number("seed", &row[axes]))?;
    // The journal knows a setting only by its fingerprint, so a row's line is the one with its seed and its figures.
    let mut outcomes = journal.get(&seed).into_iter().flatten().rev();
    let outcome =
        outcomes.find(|it| figures.iter().all(|(name, value)| it.figures.get(name).unwrap_or(&None) == value));
    let listed = row[axes + 2].trim_start_matches('\'').split("; ").filter(|name| !name.is_empty()).map(String::from);
    // Equal numbers are one value, however they were written.
    let plain = |value: &str| value.parse().map_or(value.trim_start_matches('\'').to_owned(), |it: f64| it.to_string());
    Ok(Run {
        varied: cells()
            .take_while(|cell| cell.0 != "seed")
            .map(|(key, value)| (key.to_owned(), plain(value)))
            .collect(),
        findings: outcome.map(|outcome| outcome.findings.iter().cloned().collect()),
        failed: outcome.map_or_else(|| listed.collect(), |it| it.failed_expectations.iter().cloned().collect()),
        ..Run::new(path, seed, figures)
    })
}
