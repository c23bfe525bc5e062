//! `madding run`.

use std::path::{Path, PathBuf};

use super::{
    Exit,
    arguments::Run,
    check_agent, complain, print,
    render::PICTURE_HEIGHT,
    runner::{Runner, catch_interruptions},
    tick_at,
};
use crate::{
    error::{Error, ErrorKind, Result},
    files::{folder_of, prepare_folder, unused_path, write_whole},
    render::{Framing, Studio},
    report::{self, Details, Faces, Recorder, Trajectory, Transcript},
    sim::{Simulation, Snapshot, Start, Summary},
};

pub(super) fn run(arguments: &Run) -> Result<Exit> {
    let start = arguments.from.load()?;
    let end = tick_at(&start, start.scenario.seconds)?;
    arguments
        .faces
        .iter()
        .chain(&arguments.transcript)
        .try_for_each(|&id| check_agent(&start.scenario, 0, Some(id)))?;
    prepare_paths(arguments)?;
    if end == start.ticks() && arguments.from.resume.is_some() {
        eprintln!("note: the snapshot is of the run's end; give a later `--seconds` to go on");
    }
    let (mut runner, recorded) = runner(arguments, &start, end)?;
    let mut simulation = arguments.from.begin(&start, arguments.batch)?;
    drop(start);
    catch_interruptions();
    let ran = runner.run(&mut simulation, end).and_then(|has_ended| {
        let stopped = (!has_ended).then(|| "It was interrupted.".to_owned());
        Ok(Summary { stopped, ..simulation.summary()? })
    });
    let summary =
        ran.clone().unwrap_or_else(|error| Summary { stopped: Some(error.message), ..simulation.last_summary() });
    // Printed first, so that it is not lost if a file cannot be written. Nor does one file's failure stop the next.
    let printed = print(&report::describe(&simulation.scenario, &summary));
    let has_gpu = !ran.as_ref().is_err_and(|error| error.kind() == ErrorKind::Gpu);
    let saved = snapshot_path(arguments, &simulation, &summary).filter(|_| ran.is_ok()).map(|path| {
        simulation.snapshot()?.save(&path)?;
        print(&format!("\nSaved the run at {} s. To go on: madding run --resume {}", summary.seconds, path.display()))
    });
    let judged = arguments.junit.as_ref().map(|path| report::write_junit(path, &summary));
    let written = match &arguments.out {
        Some(folder) => write_results(folder, &mut simulation, &summary, runner, has_gpu).and_then(|more| {
            let so_far = if summary.stopped.is_some() {
                format!(", with the results up to {} s", summary.seconds)
            } else {
                String::new()
            };
            print(&format!(
                "\nWrote report.html, summary.json, timeline.csv{more}{recorded} in {}{so_far}",
                folder.display()
            ))
        }),
        None if summary.stopped.is_none() => print("\nAdd `--out DIR` for a report, tables and a picture."),
        None => Ok(()),
    };
    let errors = Vec::from_iter(
        [Some(ran.map(drop)), saved, judged, Some(written), Some(printed)]
            .into_iter()
            .flatten()
            .filter_map(Result::err),
    );
    errors.iter().for_each(complain);
    Ok(match errors.first() {
        Some(error) => error.kind().into(),
        None if summary.stopped.is_some() => Exit::Interrupted,
        None => Exit::unless_met(summary.meets_expectations()),
    })
}

/// So that a bad path is found before a long run and not after.
fn prepare_paths(arguments: &Run) -> Result<()> {
    arguments.out.as_deref().map_or(Ok(()), prepare_folder)?;
    if arguments
        .junit
        .as_deref()
        .is_some_and(|junit| Some(junit) == arguments.save.as_deref() || Snapshot::is_at(junit))
    {
        return Err(Error::input("`--junit` would overwrite a snapshot").help("choose another name"));
    }
    for path in arguments.save.iter().chain(&arguments.junit) {
        prepare_folder(folder_of(path))?;
        if path.is_dir() {
            return Err(Error::input(format!("`{}` is a folder", path.display())).help("give the name of a file"));
        }
    }
    match arguments
        .save
        .as_deref()
        .filter(|path| path.metadata().is_ok_and(|file| file.len() > 0) && !Snapshot::is_at(path))
    {
        Some(path) => {
            Err(Error::input(format!("`{}` is not a snapshot, and saving would overwrite it", path.display()))
                .help("choose another name, or remove it first"))
        }
        None => Ok(()),
    }
}

/// A runner with the recorders that the arguments ask for, and the names of the files that they write.
fn runner(arguments: &Run, start: &Start, end: u32) -> Result<(Runner, String)> {
    /// How many ticks are profiled: enough to include every kind of tick.
    const TIMED: u32 = 40;
    let (scenario, first) = (&start.scenario, start.ticks());
    let (mut runner, mut names) = (Runner::default(), String::new());
    if let Some((path, seconds)) = arguments.save.clone().zip(arguments.checkpoint) {
        runner.recorders.push(Box::new(Checkpoints {
            path,
            period: scenario.ticks_in(seconds).max(1),
            last: first,
            end,
        }));
    }
    let Some(folder) = &arguments.out else { return Ok((runner, names)) };
    let third = (end - first) / 3;
    runner.timed = first + third..first + third + third.min(TIMED);
    let mut named = |name: &str| {
        names += &format!(", {name}");
        folder.join(name)
    };
    if let Some(rate) = arguments.trajectory {
        runner.recorders.push(Box::new(Trajectory::begin(&named("trajectory.txt"), rate, scenario.seconds_in(first))?));
    }
    if !arguments.faces.is_empty() {
        runner.recorders.push(Box::new(Faces::begin(&named("faces.csv"), arguments.faces.clone())?));
    }
    let speakers =
        if arguments.transcript.is_empty() { Transcript::usual_ids(scenario) } else { arguments.transcript.clone() };
    if !speakers.is_empty() {
        runner.recorders.push(Box::new(Transcript::begin(&named("transcript.csv"), speakers, first)?));
    }
    Ok((runner, names))
}

/// An interrupted run is saved even if nobody asked.
fn snapshot_path(arguments: &Run, simulation: &Simulation, summary: &Summary) -> Option<PathBuf> {
    let stem = arguments.out.clone().unwrap_or_default().join(simulation.scenario.title());
    arguments.save.clone().or_else(|| summary.stopped.as_ref().map(|_| unused_path(&stem, Snapshot::EXTENSION)))
}

/// Writes the results. Returns the names of the files that need the GPU, if it has written them.
fn write_results(
    folder: &Path,
    simulation: &mut Simulation,
    summary: &Summary,
    runner: Runner,
    has_gpu: bool,
) -> Result<&'static str> {
    report::write_figures(folder, simulation, summary)?;
    runner.recorders.into_iter().try_for_each(Recorder::finish)?;
    let mut details = Details::default();
    if has_gpu {
        report::write_agents(folder, &simulation.agents()?)?;
        if simulation.has_relationships() {
            report::write_ties(folder, simulation)?;
        }
        let picture = Studio::new(simulation, Framing::of_whole(&simulation.scenario.world), PICTURE_HEIGHT)?
            .picture(simulation, 0.0)?;
        write_whole(&folder.join("crowd.png"), |out| picture.write_png(out))?;
        details = Details::of(simulation, summary)?;
    }
    report::write_page(&folder.join("report.html"), simulation, summary, &runner.profile, &details)?;
    Ok(match (has_gpu, simulation.has_relationships()) {
        (false, _) => "",
        (true, false) => ", agents.csv, crowd.png",
        (true, true) => ", agents.csv, ties.csv, crowd.png",
    })
}

struct Checkpoints {
    path: PathBuf,
    /// In ticks.
    period: u32,
    last: u32,
    end: u32,
}

impl Recorder for Checkpoints {
    /// A checkpoint that cannot be written does not end the run, since the disk may have room for the next.
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        let now = simulation.ticks();
        if now.is_multiple_of(self.period) && now > self.last && now < self.end {
            self.last = now;
            simulation
                .snapshot()?
                .save(&self.path)
                .unwrap_or_else(|error| complain(&error.prefixed("a checkpoint is skipped")));
        }
        Ok((now + 1).next_multiple_of(self.period))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
