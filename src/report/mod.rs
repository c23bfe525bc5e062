//! Writes a run's results: files for programs, and a few lines for people.

mod console;
mod faces;
mod sitters;
mod tables;
mod trajectory;
mod transcript;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

pub(crate) use console::describe;
pub(crate) use faces::Faces;
pub(crate) use sitters::Sitters;
use tempfile::NamedTempFile;
pub(crate) use trajectory::Trajectory;
pub(crate) use transcript::Transcript;

use crate::{
    error::{Error, Result},
    sim::{Simulation, Summary},
};

/// A file that is written as the run goes on.
pub(crate) trait Recorder {
    /// Writes what is due by now, and gives the next tick that it needs to see.
    fn catch_up(&mut self, simulation: &Simulation) -> Result<u32>;

    fn finish(self: Box<Self>) -> Result<()>;
}

pub(crate) fn write_results(folder: &Path, simulation: &mut Simulation, summary: &Summary) -> Result<()> {
    write_whole(&folder.join("summary.json"), |out| {
        serde_json::to_writer_pretty(&mut *out, summary)?;
        writeln!(out)
    })?;
    let timeline = simulation.timeline()?;
    write_whole(&folder.join("timeline.csv"), |out| Ok(tables::timeline(out, &simulation.scenario, &timeline)?))?;
    let agents = simulation.agents()?;
    write_whole(&folder.join("agents.csv"), |out| Ok(tables::agents(out, &agents)?))
}

/// Makes a folder and tries it, so that a bad path is found before a long run and not after.
pub(crate) fn prepare_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|error| cannot_write(folder, &error))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is written whole or not at all: the old one stays until this one is finished.
struct Draft {
    path: PathBuf,
    out: BufWriter<NamedTempFile>,
}

impl Draft {
    fn begin(path: &Path) -> Result<Self> {
        // Made as any new file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new().make_in(folder_of(path), |path| std::fs::File::create_new(path));
        Ok(Self { path: path.to_owned(), out: BufWriter::new(file.map_err(|error| cannot_write(path, &error))?) })
    }

    /// An [`Error`] that `write` wraps in its own is passed on as it is.
    fn add(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|error| error.downcast().unwrap_or_else(|error| cannot_write(&self.path, &error)))
    }

    fn finish(self) -> Result<()> {
        let attempt = || {
            let file = self.out.into_inner()?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            Ok(())
        };
        attempt().map_err(|error| cannot_write(&self.path, &error))
    }
}

pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = Draft::begin(path)?;
    draft.add(write)?;
    draft.finish()
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write to `{}`: {error}", path.display()))
        .help("choose another path, or make room there")
}
