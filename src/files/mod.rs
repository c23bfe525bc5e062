//! Users' files.

mod lock;
mod outputs;
mod read;
mod write;

pub(crate) use lock::FolderLock;
pub(crate) use outputs::Outputs;
pub(crate) use read::{Files, Shelf, read_bytes, read_source};
pub(crate) use write::{Draft, cannot_write, folder_of, prepare_folder, unused_path, write_whole};
