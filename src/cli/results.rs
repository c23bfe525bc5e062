//! The files of `madding run --out`.

use std::path::Path;

use super::{arguments::Run, render::PICTURE_HEIGHT, runner::Runner};
use crate::{
    error::{Error, Result},
    files::write_whole,
    render::{Framing, Studio},
    report::{self, Details, Faces, Recorder, Trajectory, Transcript},
    sim::{Simulation, Start, Summary},
};

const PAGE: &str = "report.html";
const SUMMARY: &str = "summary.json";
const TIMELINE: &str = "timeline.csv";
const AGENTS: &str = "agents.csv";
const TIES: &str = "ties.csv";
const PICTURE: &str = "crowd.png";
const TRAJECTORY: &str = "trajectory.txt";
const FACES: &str = "faces.csv";
const TRANSCRIPT: &str = "transcript.csv";

/// Every file that a run with these options may write into its folder, in the order that they are listed in.
pub(super) fn names(arguments: &Run) -> impl Iterator<Item = &'static str> + use<> {
    let asked = [arguments.trajectory.map(|_| TRAJECTORY), arguments.faces.first().map(|_| FACES)];
    [PAGE, SUMMARY, TIMELINE, AGENTS, TIES, PICTURE].into_iter().chain(asked.into_iter().flatten()).chain([TRANSCRIPT])
}

/// The recorders that the arguments ask for, by the names of their files.
pub(super) fn recorders(
    arguments: &Run,
    folder: &Path,
    start: &Start,
) -> Result<Vec<(&'static str, Box<dyn Recorder>)>> {
    let (scenario, first) = (&start.scenario, start.ticks());
    let mut all: Vec<(_, Box<dyn Recorder>)> = Vec::new();
    if let Some(rate) = arguments.trajectory {
        all.push((
            TRAJECTORY,
            Box::new(Trajectory::begin(&folder.join(TRAJECTORY), rate, scenario.seconds_in(first))?),
        ));
    }
    if !arguments.faces.is_empty() {
        all.push((FACES, Box::new(Faces::begin(&folder.join(FACES), arguments.faces.clone())?)));
    }
    let speakers =
        if arguments.transcript.is_empty() { Transcript::usual_ids(scenario) } else { arguments.transcript.clone() };
    if !speakers.is_empty() {
        all.push((TRANSCRIPT, Box::new(Transcript::begin(&folder.join(TRANSCRIPT), speakers, first)?)));
    }
    Ok(all)
}

/// Tries every file, whatever becomes of the others. Returns the names of those that were written, and the errors.
pub(super) fn write(
    folder: &Path,
    simulation: &mut Simulation,
    summary: &Summary,
    runner: Runner,
    has_gpu: bool,
) -> (Vec<&'static str>, Vec<Error>) {
    let mut tried = vec![
        (SUMMARY, report::write_summary(&folder.join(SUMMARY), summary)),
        (TIMELINE, report::write_timeline(&folder.join(TIMELINE), simulation)),
    ];
    tried.extend(runner.recorders.into_iter().map(|(name, recorder)| (name, recorder.finish())));
    let mut details = Ok(Details::default());
    if has_gpu {
        tried.push((AGENTS, simulation.agents().and_then(|all| report::write_agents(&folder.join(AGENTS), &all))));
        if simulation.has_relationships() {
            tried.push((TIES, report::write_ties(&folder.join(TIES), simulation)));
        }
        tried.push((PICTURE, write_picture(&folder.join(PICTURE), simulation)));
        details = Details::of(simulation, summary);
    }
    let mut errors = Vec::from_iter(details.as_ref().err().cloned());
    let details = details.unwrap_or_default();
    tried.push((PAGE, report::write_page(&folder.join(PAGE), simulation, summary, &runner.profile, &details)));
    let written =
        tried.into_iter().filter_map(|(name, outcome)| outcome.map(|()| name).map_err(|it| errors.push(it)).ok());
    (written.collect(), errors)
}

fn write_picture(path: &Path, simulation: &mut Simulation) -> Result<()> {
    let mut studio = Studio::new(simulation, Framing::of_whole(&simulation.scenario.world), PICTURE_HEIGHT)?;
    let picture = studio.picture(simulation, 0.0)?;
    write_whole(path, |out| picture.write_png(out))
}
