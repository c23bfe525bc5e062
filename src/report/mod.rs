//! Writes a run's results: files for programs, and a few lines for people.

mod console;
mod tables;

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

pub(crate) use console::describe;

use crate::{
    error::{Error, Result},
    sim::{Simulation, Summary},
};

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

/// Writes a file whole or not at all: the old one stays until the new one is complete.
/// An [`Error`] that `write` wraps in its own is passed on as it is.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        // Made as any new file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new().make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        let file = out.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error: io::Error| error.downcast().unwrap_or_else(|error| cannot_write(path, &error)))
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write to `{}`: {error}", path.display()))
        .help("choose another path, or make room there")
}
