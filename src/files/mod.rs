//! Users' files.

mod read;
mod write;

pub(crate) use read::{Files, Shelf, read_bytes, read_source};
pub(crate) use write::{Draft, cannot_write, folder_of, prepare_folder, unused_path, write_whole};
