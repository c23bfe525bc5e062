//! Writes files atomically.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Makes a folder and tests that it is writable, so that a bad path is found before a long run and not after.
pub(crate) fn prepare_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|error| cannot_write(folder, &error))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is written atomically: the old one stays until this one is finished.
pub(crate) struct Draft {
    path: PathBuf,
    out: BufWriter<NamedTempFile>,
}

impl Draft {
    pub fn begin(path: &Path) -> Result<Self> {
        // Create it with default permissions, since a temporary file's would be private to its owner.
        let file = tempfile::Builder::new().make_in(folder_of(path), |path| std::fs::File::create_new(path));
        Ok(Self { path: path.to_owned(), out: BufWriter::new(file.map_err(|error| cannot_write(path, &error))?) })
    }

    /// If `write` fails with an [`Error`] wrapped in an `io::Error`, that is unwrapped and passed on.
    pub fn add(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|error| error.downcast().unwrap_or_else(|error| cannot_write(&self.path, &error)))
    }

    pub fn finish(self) -> Result<()> {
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

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write to `{}`: {error}", path.display()))
        .help("choose another path, or make room there")
}

/// `STEM-N.EXTENSION`, with the first N from 1 that no file has.
pub(crate) fn unused_path(stem: &Path, extension: &str) -> PathBuf {
    (1..)
        .map(|n| PathBuf::from(format!("{}-{n}.{extension}", stem.display())))
        .find(|path| !path.exists())
        .unwrap_or_default()
}
