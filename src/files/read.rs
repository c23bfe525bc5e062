//! Reads users' files. While a scenario loads, it keeps those that are read, so that a snapshot can hold them and
//! later stand in for the disk.

use std::{cell::RefCell, collections::BTreeMap, io::Read, path::Path, sync::Arc};

/// By their paths as they were asked for, with `/` between folders.
pub(crate) type Files = BTreeMap<String, Arc<[u8]>>;

/// Where the files of a scenario that is loading come from.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    pub held: Files,
    /// Whether it is an error to ask for one that is not held.
    pub is_sealed: bool,
}

thread_local! {
    /// With the files that have been read. Maps name tilesets and templates, and every reader would otherwise have
    /// to pass this on.
    static LOADING: RefCell<Option<(Shelf, Files)>> = const { RefCell::new(None) };
}

impl Shelf {
    /// Gives what `load` does, and the files that it read on this thread.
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
