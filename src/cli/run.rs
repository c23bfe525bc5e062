//! `madding run`.

use std::path::{Path, PathBuf};

use super::{
    Exit,
    arguments::{Run, SAVE},
    check_agent,
    console::{complain, note, print},
    outputs::check_replaceable,
    results,
    runner::{Runner, catch_interruptions},
    tick_at,
};
use crate::{
    error::{ErrorKind, Result},
    files::{FolderLock, folder_of, prepare_folder, unused_path},
    report::{self, Recorder},
    sim::{Simulation, Snapshot, Start, Summary},
    text::shell_path,
};

pub(super) fn run(arguments: &Run) -> Result<Exit> {
    let start = arguments.from.load()?;
    let end = tick_at(&start, start.scenario.seconds)?;
    arguments
        .faces
        .iter()
        .chain(&arguments.transcript)
        .try_for_each(|&id| check_agent(&start.scenario, 0, Some(id)))?;
    let _lock = prepare_paths(arguments)?;
    if end == start.ticks() && arguments.from.resume.is_some() {
        note("the snapshot is of the run's end; give a later `--seconds` to go on");
    }
    let mut runner = runner(arguments, &start, end)?;
    let mut simulation = arguments.from.begin(&start, arguments.batch)?;
    drop(start);
    catch_interruptions();
    let ran = runner.run(&mut simulation, end).and_then(|has_ended| {
        let stopped = (!has_ended).then(|| "It was interrupted.".to_owned());
        Ok(Summary { stopped, ..simulation.summary()? })
    });
    let summary =
        ran.clone().unwrap_or_else(|error| Summary { stopped: Some(error.message), ..simulation.last_summary() });
    print(&report::describe(&simulation.scenario, &summary));
    let has_gpu = !ran.as_ref().is_err_and(|error| error.kind() == ErrorKind::Gpu);
    // No file's failure stops the next. The snapshot comes first, since the others can be made from it.
    let saved = ran.and_then(|_| save(arguments, &mut simulation, &summary));
    let judged = arguments.junit.as_ref().map_or(Ok(()), |path| report::write_junit(path, &summary));
    let mut errors = Vec::from_iter([saved, judged].into_iter().filter_map(Result::err));
    errors.append(&mut runner.losses);
    if let Some(folder) = &arguments.out {
        let (written, failures) = results::write(folder, &mut simulation, &summary, runner, has_gpu);
        errors.extend(failures);
        let names = Vec::from_iter(results::names(arguments).filter(|name| written.contains(name))).join(", ");
        let so_far = summary.stopped.as_ref().map(|_| format!(", with the results up to {} s", summary.seconds));
        if !names.is_empty() {
            print(&format!("\nWrote {names} in {}{}", folder.display(), so_far.unwrap_or_default()));
        }
    } else if summary.stopped.is_none() {
        print("\nAdd `--out DIR` for a report, tables and a picture.");
    }
    errors.iter().for_each(complain);
    Ok(match errors.first() {
        Some(error) => error.kind().into(),
        None if summary.stopped.is_some() => Exit::Interrupted,
        None => Exit::unless_met(summary.meets_expectations()),
    })
}

/// So that a bad path is found before a long run and not after.
fn prepare_paths(arguments: &Run) -> Result<Option<FolderLock>> {
    let lock = arguments.out.as_deref().map(FolderLock::take).transpose()?;
    let files = [(SAVE, &arguments.save), ("--junit", &arguments.junit)];
    let files = files.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)));
    files.clone().try_for_each(|(_, path)| prepare_folder(folder_of(path)))?;
    // With the new folders, a path may lead to something that it did not before.
    files.clone().try_for_each(|(option, path)| check_replaceable(option, path))?;
    Ok(lock)
}

/// A runner with the recorders that the arguments ask for.
fn runner(arguments: &Run, start: &Start, end: u32) -> Result<Runner> {
    /// How many ticks are profiled: enough to include every kind of tick.
    const TIMED: u32 = 40;
    let (mut runner, first) = (Runner::default(), start.ticks());
    if let Some((path, seconds)) = arguments.save.clone().zip(arguments.checkpoint) {
        let period = start.scenario.ticks_in(seconds).max(1);
        runner.recorders.push(("checkpoints", Box::new(Checkpoints { path, period, last: first, end })));
    }
    if let Some(folder) = &arguments.out {
        let third = (end - first) / 3;
        runner.timed = first + third..first + third + third.min(TIMED);
        runner.recorders.extend(results::recorders(arguments, folder, start)?);
    }
    Ok(runner)
}

/// An interrupted run is saved even if nobody asked: among its results, or failing that in the current folder.
fn save(arguments: &Run, simulation: &mut Simulation, summary: &Summary) -> Result<()> {
    if arguments.save.is_none() && summary.stopped.is_none() {
        return Ok(());
    }
    let snapshot = simulation.snapshot()?;
    let save_as = |path: PathBuf| snapshot.save(&path).map(|()| path);
    let save_in = |folder: &Path| save_as(unused_path(&folder.join(simulation.scenario.title()), Snapshot::EXTENSION));
    let path = match (&arguments.save, &arguments.out) {
        (Some(path), _) => save_as(path.clone()),
        (None, Some(folder)) => save_in(folder).or_else(|_| save_in(Path::new(""))),
        (None, None) => save_in(Path::new("")),
    }?;
    print(&format!("\nSaved the run at {} s. To go on: madding run --resume {}", summary.seconds, shell_path(&path)));
    Ok(())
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
