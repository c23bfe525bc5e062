//! `agents.csv`, `ties.csv` and `timeline.csv`.

use std::{
    borrow::Cow,
    fmt::{Display, Write as _},
    io::{self, Write},
};

use super::{Cell, agent_columns};
use crate::{
    columns::EMOTIONS,
    error::Result,
    layout::constants::*,
    scenario::{Scenario, TIMELINE, layers::attitudes},
    sim::{Agents, Sample, relationships::Relationship},
};

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
pub(crate) fn as_text(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

struct Table<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    cell: String,
}

impl<'a> Table<'a> {
    fn new(out: &'a mut dyn Write, header: impl IntoIterator<Item = String>) -> csv::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(header.into_iter().map(|name| as_text(&name).into_owned()))?;
        Ok(Self { writer, cell: String::new() })
    }

    /// None is an empty cell.
    fn cells<T: Display>(&mut self, values: impl IntoIterator<Item = Option<T>>) -> csv::Result<()> {
        for value in values {
            self.cell.clear();
            value.iter().for_each(|value| write!(self.cell, "{value}").expect("a string takes anything"));
            self.writer.write_field(&self.cell)?;
        }
        Ok(())
    }

    fn end_row(&mut self) -> csv::Result<()> {
        self.writer.write_record(None::<&[u8]>)
    }
}

fn rounded(value: f64, places: i32) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0
}

pub(super) fn agents(out: &mut dyn Write, agents: &Agents) -> csv::Result<()> {
    let columns = agent_columns(agents.scenario);
    let mut table = Table::new(out, columns.iter().map(|column| column.0.clone()))?;
    for agent in agents.iter() {
        for (_, cell) in &columns {
            match cell {
                Cell::Whole(of) => table.cells([Some(of(&agent))]),
                Cell::Measured(of) => table.cells([of(&agent).map(|value| rounded(value, 4))]),
                Cell::Held(column) => table.cells([agent.column(*column).map(|value| value as f32)]),
                Cell::Named(names, of) => table.cells([of(&agent).map(|n| as_text(names[n]))]),
            }?;
        }
        table.end_row()?;
    }
    Ok(table.writer.flush()?)
}

/// A row for each agent and each other that it knows. `all` has the relationships of every agent, in order.
pub(super) fn ties(
    out: &mut dyn Write,
    scenario: &Scenario,
    all: impl Iterator<Item = Vec<Relationship>>,
) -> csv::Result<()> {
    let emotions = if scenario.layers.emotion.is_on { &EMOTIONS[..] } else { &[] };
    let types = attitudes::types(scenario);
    let header = ["id", "copy", "other", "label", "perception"].map(String::from).into_iter();
    let header = header.chain(emotions.iter().map(|name| format!("memory.{name}")));
    let mut table =
        Table::new(out, header.chain(types.iter().map(|&kind| Relationship::name_of_attitude(scenario, kind))))?;
    let per_copy = scenario.agents_per_copy();
    for (index, relationships) in (0..).zip(all) {
        for it in relationships {
            let labels = Vec::from_iter(it.labels.iter().map(|&label| scenario.ties[label].name.as_str())).join(" ");
            let memory = it.remembered().into_iter().take(emotions.len());
            let sums = memory.chain(types.iter().map(|kind| it.attitude.get(kind).copied().unwrap_or(0.0)));
            table.cells([index % per_copy, index / per_copy, it.other].map(Some))?;
            table.cells([Some(labels)])?;
            table.cells(
                [it.perception].into_iter().chain(sums.map(Some)).map(|value| Some(rounded(value?.into(), 4))),
            )?;
            table.end_row()?;
        }
    }
    Ok(table.writer.flush()?)
}

pub(super) fn timeline(
    out: &mut dyn Write,
    scenario: &Scenario,
    samples: impl Iterator<Item = Result<Sample>>,
) -> io::Result<()> {
    let header = TIMELINE
        .map(String::from)
        .into_iter()
        .chain(scenario.actions.iter().map(|action| format!("doing_{}", action.name)))
        .chain(scenario.measures.iter().map(|measure| measure.name.clone()));
    let mut table = Table::new(out, header)?;
    for sample in samples {
        let sample = sample.map_err(io::Error::other)?;
        let present = sample.count(SAMPLE_PRESENT);
        table.cells([Some(scenario.seconds_in(sample.ticks))])?;
        table.cells(
            [present, sample.left(scenario), sample.count(SAMPLE_WALKING), sample.count(SAMPLE_STUCK)].map(Some),
        )?;
        table.cells((0..4).map(|n| sample.means().map(|means| rounded(means[n], 4))))?;
        table.cells(sample.actions(scenario).iter().map(Some))?;
        table.cells(sample.measures(scenario).map(|value| value.map(|value| rounded(value, 6))))?;
        table.end_row()?;
    }
    table.writer.flush()
}
