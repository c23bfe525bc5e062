//! Writes a run's results: files for programs, and a page and a few lines for people.

mod agent_columns;
mod chart;
mod console;
mod faces;
mod page;
pub(crate) mod story;
mod tables;
mod templates;
mod tracked;
mod trajectory;
mod transcript;

use std::path::Path;

pub(crate) use agent_columns::{Cell, agent_columns};
pub(crate) use chart::{Chart, Series, axis_label};
pub(crate) use console::describe;
pub(crate) use faces::Faces;
pub(crate) use page::{Details, write_page};
pub(crate) use tables::as_text;
pub(crate) use templates::write_filled;
pub(crate) use tracked::Tracked;
pub(crate) use trajectory::Trajectory;
pub(crate) use transcript::Transcript;

use crate::{
    error::Result,
    files::write_whole,
    sim::{Agents, Simulation, Summary},
};

/// A file that is written as the run goes on.
pub(crate) trait Recorder {
    /// Writes what is due by now, and gives the next tick that it needs to see.
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32>;

    fn finish(self: Box<Self>) -> Result<()>;
}

pub(crate) fn write_summary(path: &Path, summary: &Summary) -> Result<()> {
    write_whole(path, |out| {
        serde_json::to_writer_pretty(&mut *out, summary)?;
        writeln!(out)
    })
}

/// It needs no GPU.
pub(crate) fn write_timeline(path: &Path, simulation: &mut Simulation) -> Result<()> {
    let scenario = simulation.scenario.clone();
    write_whole(path, |out| tables::timeline(out, &scenario, simulation.timeline(None)))
}

pub(crate) fn write_agents(path: &Path, agents: &Agents) -> Result<()> {
    write_whole(path, |out| Ok(tables::agents(out, agents)?))
}

pub(crate) fn write_ties(path: &Path, simulation: &Simulation) -> Result<()> {
    let all = simulation.relationships()?;
    write_whole(path, |out| Ok(tables::ties(out, &simulation.scenario, all)?))
}

/// A test case for each expectation, and one for the run itself.
pub(crate) fn write_junit(path: &Path, summary: &Summary) -> Result<()> {
    let values = Vec::from_iter(summary.expectations.iter().map(|verdict| verdict.shown_values()));
    write_filled(path, "junit.xml", &serde_json::json!({ "summary": summary, "values": values }))
}
