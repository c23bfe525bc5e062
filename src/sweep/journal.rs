//! `journal.jsonl`: a line for each finished run, from which a sweep picks up where it was stopped.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::{
    error::Result,
    files::{FolderLock, cannot_write},
};

pub(crate) const NAME: &str = "journal.jsonl";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    /// A setting's fingerprint.
    setting: String,
    seed: u64,
    #[serde(flatten)]
    outcome: Outcome,
}

/// Each readable line's fingerprint and seed, and its outcome.
pub(crate) fn outcomes_in(bytes: &[u8]) -> impl Iterator<Item = ((String, u64), Outcome)> {
    let lines = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
    lines.filter(|line| line.format == FORMAT).map(|line| ((line.setting, line.seed), line.outcome))
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    outcomes: HashMap<(String, u64), Outcome>,
    _lock: FolderLock,
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        let lock = FolderLock::take(folder)?;
        let path = folder.join(NAME);
        let cannot = |error| cannot_write(&path, &error);
        let mut file = File::options().read(true).append(true).create(true).open(&path).map_err(cannot)?;
        // A network file system shares a file's lock between machines, but not a folder's.
        FolderLock::hold(&file, folder)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(cannot)?;
        // End a line that a killed process left unfinished. It is then skipped like any other unreadable line.
        if bytes.last().is_some_and(|&last| last != b'\n') {
            file.write_all(b"\n").map_err(cannot)?;
        }
        let outcomes = outcomes_in(&bytes).collect();
        Ok(Self { path, file, outcomes, _lock: lock })
    }

    pub fn get(&self, setting: &str, seed: u64) -> Option<&Outcome> {
        self.outcomes.get(&(setting.to_owned(), seed))
    }

    /// Appends outcomes, and syncs them to the disk before it returns.
    pub fn add(&mut self, setting: &str, outcomes: impl Iterator<Item = (u64, Outcome)>) -> Result<()> {
        let mut text = String::new();
        for (seed, outcome) in outcomes {
            let line = Line { format: FORMAT, setting: setting.to_owned(), seed, outcome };
            text += &format!("{}\n", serde_json::json!(line));
            self.outcomes.insert((line.setting, seed), line.outcome);
        }
        self.file
            .write_all(text.as_bytes())
            .and_then(|()| self.file.sync_data())
            .map_err(|error| cannot_write(&self.path, &error))
    }
}
