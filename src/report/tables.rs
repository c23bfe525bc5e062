//! `agents.csv` and `timeline.csv`.

use std::{
    borrow::Cow,
    fmt::{Display, Write as _},
    io::{self, Write},
};

use crate::{
    columns::{ARRIVES, Layer, purpose::EPISODES},
    error::Result,
    layout::constants::*,
    scenario::{DISTANCES, Scenario, TIMELINE},
    sim::{Agents, Sample},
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
    let scenario = agents.scenario;
    let in_layers = |layers: &[Layer]| {
        Vec::from_iter((0..scenario.columns.len()).filter(|&n| layers.contains(&scenario.columns[n].layer)))
    };
    let (first, last) = (
        in_layers(&[Layer::Personality, Layer::Mood]),
        in_layers(&[
            Layer::Expression,
            Layer::Factors,
            Layer::Emotion,
            Layer::Facets,
            Layer::Temperament,
            Layer::Tags,
            Layer::Roused,
            Layer::Intensity,
            Layer::Variables,
            Layer::Signals,
        ]),
    );
    let own = in_layers(&[Layer::Spots]);
    let arrives = scenario.columns.find(ARRIVES).is_some();
    let name = |&column: &usize| scenario.columns[column].name.clone();
    let header = (["id", "copy", "group", "x", "y", "walked", "left_at", "action"].map(String::from).into_iter())
        .chain(first.iter().map(name))
        .chain(scenario.actions.iter().map(|action| format!("chosen_{}", action.name)))
        .chain(last.iter().map(name))
        .chain(own.iter().flat_map(|column| ["x", "y"].map(|axis| format!("{}.{axis}", name(column)))))
        .chain(arrives.then(|| "arrived_at".to_owned()))
        .chain(scenario.waypoints.as_ref().map(|_| "waypoints.visited".to_owned()))
        .chain(scenario.decisions.iter().map(|decision| format!("chose.{}", decision.name)))
        .chain(scenario.episodes.map(|_| "episode".to_owned()))
        .chain(scenario.goals.first().map(|_| "goal".to_owned()))
        .chain(DISTANCES.map(String::from));
    let mut table = Table::new(out, header)?;
    for agent in agents.iter() {
        let [x, y] = agent.position().map(|axis| agent.arrived_at().map(|_| axis));
        let value = |&column: &usize| agent.column(column).map(|value| value as f32);
        table.cells([agent.id(), agent.copy()].map(Some))?;
        table.cells([Some(as_text(agent.group()))])?;
        table.cells([x, y, Some(agent.walked()), agent.left_at()].map(|value| value.map(|value| rounded(value, 4))))?;
        table.cells([agent.action().map(as_text)])?;
        table.cells(first.iter().map(value))?;
        table.cells(agent.chosen().iter().map(Some))?;
        table.cells(last.iter().map(value))?;
        for &column in &own {
            table.cells([0, 1].map(|axis| agent.own_spot(column).map(|spot| rounded(spot[axis], 4))))?;
        }
        table.cells(arrives.then(|| agent.arrived_at()))?;
        table.cells(scenario.waypoints.as_ref().map(|_| Some(scenario.columns.visited(agent.record()).count())))?;
        table.cells(scenario.decisions.iter().map(|decision| {
            let choice = (scenario.columns[decision.column].bits(agent.record()) as usize).checked_sub(1)?;
            Some(as_text(&decision.options[choice].name))
        }))?;
        let numbered =
            |field, mask: u32| ((scenario.columns.named(field).bits(agent.record()) & mask) as usize).checked_sub(1);
        table.cells(scenario.episodes.map(|_| numbered("episode", 7).map(|episode| EPISODES[episode])))?;
        table.cells(
            scenario.goals.first().map(|_| numbered("goals", 31).map(|goal| as_text(&scenario.goals[goal].name))),
        )?;
        table.cells(agent.distances().map(|mean| mean.map(|mean| rounded(mean, 4))))?;
        table.end_row()?;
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
