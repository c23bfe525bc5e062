//! Keeps two runs from mixing their results in one folder.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

use super::prepare_folder;
use crate::error::{Error, Result};

/// The sole use of a folder of results. It is the operating system's lock, so a process that is killed releases it.
pub(crate) struct FolderLock {
    _held: Option<File>,
}

impl FolderLock {
    /// Makes the folder if need be. On a file system that has no locks, nobody is refused.
    pub fn take(folder: &Path) -> Result<Self> {
        prepare_folder(folder)?;
        let file = open(folder).ok();
        file.iter().try_for_each(|file| Self::hold(file, folder))?;
        Ok(Self { _held: file })
    }

    /// Locks a file that stands for the folder, until the file is closed.
    pub fn hold(file: &File, folder: &Path) -> Result<()> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::input(format!("`{}` is in use: another run or sweep is writing to it", folder.display()))
                    .help("wait for it, or choose another `--out`"))
            }
            _ => Ok(()),
        }
    }
}

/// Locking the folder itself leaves nothing in it, and needs no room on the disk.
#[cfg(not(windows))]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, but can remove a file when its last user ends.
#[cfg(windows)]
fn open(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.write(true).create(true).truncate(false).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(folder.join(".madding.lock"))
}
