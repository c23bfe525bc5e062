//! A comparison as people read it: in the console, and as a page.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::{
    Comparison,
    changes::{Figure, Occurrence, Pair},
};
use crate::{error::Result, report::write_filled, text::figure};

/// With fewer seeds on a side, only large changes show.
const FEW_SEEDS: usize = 5;

#[derive(Serialize)]
struct Row {
    /// The name, A, B, and the change.
    cells: [String; 4],
    /// Where each run's value lies between the least and the greatest of both sides, from 0 to 1.
    dots: [Vec<f64>; 2],
}

/// Rows with one verdict.
#[derive(Serialize)]
struct Block {
    heading: &'static str,
    rows: Vec<Row>,
    /// The console leaves it out, and the page folds it away.
    is_quiet: bool,
}

impl Comparison {
    pub fn text(&self) -> String {
        let [a, b] = &self.sides;
        let mut lines = vec![format!("A is {a}, and B is {b}. {}", self.verdict())];
        for pair in &self.settings {
            lines.push(format!("\n{}", pair.heading()));
            for block in pair.blocks().iter().filter(|block| !block.is_quiet) {
                let header = [block.heading, "A", "B", ""].map(String::from);
                let rows = || block.rows.iter().map(|row| &row.cells);
                let [name, a, b] = [0, 1, 2].map(|n| rows().map(|row| row[n].chars().count()).max().unwrap_or(0));
                let name = (name + 2).max(header[0].len());
                lines.push(format!("  {:name$}  {:>a$}  {:>b$}", header[0], header[1], header[2]));
                let name = name - 2;
                lines.extend(
                    rows().map(|row| format!("    {:name$}  {:>a$}  {:>b$}  {}", row[0], row[1], row[2], row[3])),
                );
            }
            lines.extend(pair.remarks().iter().map(|remark| format!("  {remark}")));
        }
        lines.extend(self.advice().iter().map(|advice| format!("\n{advice}")));
        lines.join("\n")
    }

    pub fn write_page(&self, path: &Path) -> Result<()> {
        let pair =
            |pair: &Pair| json!({ "heading": pair.heading(), "blocks": pair.blocks(), "remarks": pair.remarks() });
        let values = json!({
            "title": "A comparison",
            "sides": self.sides,
            "verdict": self.verdict(),
            "has_changes": self.changes > 0,
            "advice": self.advice(),
            "settings": Vec::from_iter(self.settings.iter().map(pair)),
        });
        write_filled(path, "compare.html", &values)
    }

    fn verdict(&self) -> String {
        match self.changes {
            _ if !self.settings.iter().any(Pair::can_be_tested) => {
                "With one seed a side, chance cannot be told from change.".to_owned()
            }
            0 => "Nothing changed by more than seeds do.".to_owned(),
            1 => "1 thing changed by more than seeds do.".to_owned(),
            count => format!("{count} things changed by more than seeds do."),
        }
    }

    fn advice(&self) -> Vec<String> {
        const MORE_SEEDS: &str = "For more seeds, make each side with `madding sweep SCENARIO --seeds 10 --out DIR`.";
        let advice = match self.settings.iter().flat_map(|pair| pair.runs).min() {
            _ if !self.settings.iter().any(Pair::can_be_tested) => Some(MORE_SEEDS.to_owned()),
            Some(..FEW_SEEDS) => {
                Some(format!("With fewer than {FEW_SEEDS} seeds a side, only large changes show. {MORE_SEEDS}"))
            }
            _ => None,
        };
        self.notes.iter().cloned().chain(advice).collect()
    }
}

impl Pair {
    fn heading(&self) -> String {
        let [a, b] = self.runs;
        let name = if self.name.is_empty() { String::new() } else { format!("{}: ", self.name) };
        format!("{name}{a} {} in A, {b} in B", if a == 1 { "run" } else { "runs" })
    }

    fn blocks(&self) -> Vec<Block> {
        let headings = ["Changed", "Different, but it could be chance", "Within the spread of the seeds"];
        let mut rows: [Vec<Row>; 3] = Default::default();
        let kinds = [
            (&self.expectations, "expectation", "failed in ", ["now fails", "now holds"]),
            (&self.findings, "finding", "in ", ["new", "gone"]),
        ];
        for (occurrences, what, verb, words) in kinds {
            for Occurrence { name, in_runs, test } in occurrences {
                let [a, b] = [0, 1].map(|side| in_runs[side] as f64 / self.runs[side] as f64);
                let change = match in_runs {
                    [0, _] => words[0],
                    [_, 0] => words[1],
                    _ if a == b => "",
                    _ if a < b => "more often",
                    _ => "less often",
                };
                let [in_a, in_b] = [0, 1].map(|side| format!("{verb}{} of {}", in_runs[side], self.runs[side]));
                let cells = [format!("{what}: {name}"), in_a, in_b, change.to_owned()];
                // What is in every run of one side and in none of the other is worth a look, however few the runs.
                let block = if test.changed { 0 } else { 2 - usize::from((a - b).abs() == 1.0) };
                rows[block].push(Row { cells, dots: Default::default() });
            }
        }
        for figure in &self.figures {
            rows[if figure.test.changed { 0 } else { 2 - usize::from(figure.test.p.is_none()) }].push(figure.row());
        }
        let blocks = headings.into_iter().zip(rows).zip([false, false, true]).filter(|block| !block.0.1.is_empty());
        blocks.map(|((heading, rows), is_quiet)| Block { heading, rows, is_quiet }).collect()
    }

    fn remarks(&self) -> Vec<String> {
        let within = self.figures.iter().filter(|figure| figure.test.p.is_some() && !figure.test.changed).count();
        let mut remarks = vec![match within {
            0 => format!("Figures that are the same in every run: {}.", self.constant),
            _ => format!("Figures within the spread of the seeds: {within}. The same in every run: {}.", self.constant),
        }];
        remarks.extend((!self.setup.is_empty()).then(|| format!("A and B differ in {}.", self.setup.join("; "))));
        for (side, names) in ["A", "B"].into_iter().zip(&self.only_in).filter(|it| !it.1.is_empty()) {
            remarks.push(format!("Only {side} has {}.", names.join(", ")));
        }
        remarks
    }
}

impl Figure {
    fn row(&self) -> Row {
        let [a, b] = self.mean;
        let [in_a, in_b] = [0, 1].map(|side| match self.sd[side] {
            Some(sd) if sd > 0.0 => format!("{} ± {}", rounded(self.mean[side]), rounded(sd)),
            _ => rounded(self.mean[side]),
        });
        let share = if a > 0.0 && b >= 0.0 { format!(" ({:+.1}%)", 100.0 * (b - a) / a) } else { String::new() };
        let change = format!("{}{}{share}", if b < a { "-" } else { "+" }, rounded((b - a).abs()));
        let [least, most] = [f64::min, f64::max].map(|pick| self.values.iter().flatten().copied().fold(a, pick));
        let dots = self.values.each_ref().map(|values| values.iter().map(|it| (it - least) / (most - least)).collect());
        Row { cells: [self.name.clone(), in_a, in_b, change], dots }
    }
}

/// To three significant figures, but with every digit before the point.
fn rounded(value: f64) -> String {
    if value.abs() >= 100.0 {
        return figure(value.round());
    }
    format!("{value:.2e}").parse().map_or(String::new(), |rounded: f64| (rounded + 0.0).to_string())
}
