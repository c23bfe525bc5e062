//! Refuses an output that is also an input or another output, however the two paths are spelt.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// The files that a command will write.
#[derive(Default)]
pub(crate) struct Outputs(Vec<Output>);

struct Output {
    option: &'static str,
    path: PathBuf,
    identity: Identity,
}

impl Outputs {
    /// Adds the files that one option writes.
    pub fn add(&mut self, option: &'static str, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<()> {
        for path in paths.into_iter().map(Into::into) {
            let identity = Identity::of(&path);
            if let Some(other) = self.0.iter().find(|other| other.option != option && other.identity == identity) {
                let message =
                    format!("`{option}` would overwrite `{}`, which `{}` writes", other.path.display(), other.option);
                return Err(Error::input(message).help("give each a file of its own"));
            }
            self.0.push(Output { option, path, identity });
        }
        Ok(())
    }

    /// Refuses if any output is one of these inputs.
    pub fn protect(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        inputs.into_iter().try_for_each(|input| self.protect_except(input.as_ref(), ""))
    }

    /// Like `protect`, but the option `updater` may replace the input.
    pub fn protect_except(&self, input: &Path, updater: &str) -> Result<()> {
        // A snapshot names the files that it was made from, which may be gone.
        if self.0.is_empty() || !input.exists() {
            return Ok(());
        }
        let identity = Identity::of(input);
        match self.0.iter().find(|output| output.option != updater && output.identity == identity) {
            Some(Output { option, path, .. }) => {
                let alias = if path == input { String::new() } else { format!(", as `{}`", path.display()) };
                Err(Error::input(format!("`{option}` would overwrite the input `{}`{alias}", input.display()))
                    .help(format!("give `{option}` another path")))
            }
            None => Ok(()),
        }
    }
}

/// What all the paths of one file have in common.
#[derive(PartialEq)]
enum Identity {
    /// The device and the inode, which hard links share.
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(path: &Path) -> Self {
        const MOST_LINKS: u32 = 40;
        let path = resolve(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut { MOST_LINKS });
        #[cfg(unix)]
        if let Ok(file) = path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(file.dev(), file.ino());
        }
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Self::Path(if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path })
    }
}

/// Where an absolute path will lead once its folders are made. `canonicalize` alone needs all of them to exist.
fn resolve(path: &Path, links_left: &mut u32) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                let next = resolved.join(name);
                resolved = match (next.canonicalize(), next.read_link()) {
                    (Ok(real), _) => real,
                    (_, Ok(target)) if *links_left > 0 => {
                        *links_left -= 1;
                        resolve(&resolved.join(target), links_left)
                    }
                    _ => next,
                };
            }
            _ => resolved.push(part),
        }
    }
    resolved
}
