//! Reads users' files. The files that a scenario reads while it loads are kept, so that a snapshot can hold them and
//! later stand in for the disk.

use std::{cell::RefCell, collections::BTreeMap, io::Read, path::Path, sync::Arc};

use crate::error::Source;

/// Files' contents, keyed by the path that was asked for, with `/` between folders.
pub(crate) type Files = BTreeMap<String, Arc<[u8]>>;

/// In-memory files that a loading scenario reads in preference to the disk.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    pub held: Files,
    /// Whether a file that is not in `held` is an error, instead of being read from the disk.
    pub is_sealed: bool,
}

thread_local! {
    /// The current shelf, and the files read so far. It is thread-local because maps name tilesets and templates, and
    /// every reader would otherwise have to pass it on.
    static LOADING: RefCell<Option<(Shelf, Files)>> = const { RefCell::new(None) };
}

impl Shelf {
    /// Runs `load` with this shelf in place. Returns its result, and the files that it read on this thread.
    pub fn lend<T>(self, load: impl FnOnce() -> T) -> (T, Files) {
        let outer = LOADING.replace(Some((self, Files::new())));
        let loaded = load();
        (loaded, LOADING.replace(outer).map(|loading| loading.1).unwrap_or_default())
    }
}

/// Reads a file of at most `limit` bytes. The error is the reason alone.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    LOADING.with_borrow_mut(|loading| {
        let Some((shelf, read)) = loading else { return from_disk(path, limit) };
        let name = path.to_string_lossy().replace('\\', "/");
        let bytes = match shelf.held.get(&name) {
            Some(bytes) => Arc::clone(bytes),
            None if shelf.is_sealed => return Err("the snapshot does not hold it".to_owned()),
            None => from_disk(path, limit)?.into(),
        };
        Ok(read.entry(name).or_insert(bytes).to_vec())
    })
}

/// Like [`read_bytes`], for a UTF-8 file.
pub(crate) fn read_source(path: &Path, limit: u64) -> Result<Arc<Source>, String> {
    Source::of_file(path, read_bytes(path, limit)?)
}

fn from_disk(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limit {
        return Err(format!("it is larger than the limit of {} MiB", limit >> 20));
    }
    Ok(bytes)
}
