//! A scenario's text as it is being edited, its history, and saving it so that nothing is lost.

use std::{path::Path, sync::Arc};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use toml_edit::DocumentMut;

use super::layout;
use crate::{
    error::{Error, Result, Source},
    files::{cannot_write, write_whole},
    scenario::{Overrides, Scenario},
};

/// The oldest steps are forgotten once the history holds this many bytes.
const HISTORY: usize = 256 << 20;

#[derive(Clone)]
pub(super) struct Draft {
    /// Whatever is done to it becomes one step of the history at the next `commit`.
    pub document: DocumentMut,
    /// The text after the last step, and `document` as toml_edit printed it then.
    text: Arc<str>,
    printed: String,
    /// Whether `document` had changes that are not a step yet, when it was last looked at.
    is_pending: bool,
    /// The text that was read or last saved.
    saved: Arc<str>,
    /// The texts that undo and redo lead to, the nearest last.
    earlier: Vec<Arc<str>>,
    later: Vec<Arc<str>>,
}

fn not_toml(error: toml_edit::TomlError) -> Error {
    Error::input(format!("the scenario cannot be edited: {error}"))
}

impl Draft {
    pub fn of(text: &str) -> Result<Self> {
        let (document, text) = (text.parse::<DocumentMut>().map_err(not_toml)?, Arc::<str>::from(text));
        let (printed, saved) = (document.to_string(), Arc::clone(&text));
        Ok(Self { document, text, printed, is_pending: false, saved, earlier: Vec::new(), later: Vec::new() })
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn is_changed(&self) -> bool {
        self.is_pending || self.text != self.saved
    }

    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// Looks for changes to `document`.
    pub fn look(&mut self) {
        self.is_pending = self.document.to_string() != self.printed;
    }

    /// Makes the changes to `document` one step.
    pub fn commit(&mut self) -> Result<()> {
        let edited = self.document.to_string();
        if edited == self.printed {
            return Ok(());
        }
        self.step_to(layout::keep(&self.text, &self.printed, &edited).map_err(not_toml)?.into())
    }

    fn step_to(&mut self, text: Arc<str>) -> Result<()> {
        let before = self.show(text)?;
        self.earlier.push(before);
        self.earlier.drain(..self.earlier.len().saturating_sub(1 + HISTORY / self.text.len().max(1)));
        self.later.clear();
        Ok(())
    }

    /// Returns the text that it replaces.
    fn show(&mut self, text: Arc<str>) -> Result<Arc<str>> {
        self.document = text.parse().map_err(not_toml)?;
        (self.printed, self.is_pending) = (self.document.to_string(), false);
        Ok(std::mem::replace(&mut self.text, text))
    }

    /// Takes back the changes since the last step.
    pub fn cancel(&mut self) -> Result<()> {
        self.show(Arc::clone(&self.text)).map(drop)
    }

    pub fn can_undo(&self) -> bool {
        self.is_pending || !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.is_pending && !self.later.is_empty()
    }

    pub fn undo(&mut self) -> Result<()> {
        self.commit()?;
        let undone = self.earlier.pop().map(|text| self.show(text)).transpose()?;
        self.later.extend(undone);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.commit()?;
        let redone = self.later.pop().map(|text| self.show(text)).transpose()?;
        self.earlier.extend(redone);
        Ok(())
    }

    /// Goes back to the saved text, as a step that can be undone.
    pub fn discard(&mut self) -> Result<()> {
        self.commit()?;
        if self.is_changed() { self.step_to(Arc::clone(&self.saved)) } else { Ok(()) }
    }

    /// Whether a file holds something that is neither the text that was read nor this one.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        let is_known = |source: Arc<Source>| source.text == *self.saved || source.text == *self.text;
        std::fs::read(path).is_ok_and(|bytes| !Source::of_file(path, bytes).is_ok_and(is_known))
    }

    /// Refuses to save a scenario that would not load, or to overwrite anything but the text that was read from this
    /// very file, which `is_own` says it is. `mistake` is one that only showed when a run was built.
    pub fn save(&mut self, path: &Path, is_own: bool, overrides: &Overrides, mistake: Option<&str>) -> Result<()> {
        self.commit()?;
        // A symbolic link is resolved, so as to write its target and not replace the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = path.exists().then(|| std::fs::read(path).map_err(|error| cannot_write(path, &error))).transpose()?;
        if old.is_some() {
            if !is_own {
                return Err(Error::input(format!("`{}` is there already", path.display())).help("choose another name"));
            }
            if self.would_overwrite(path) {
                return Err(Error::input(format!("`{}` has changed since it was read", path.display()))
                    .help("save under another name, or discard these edits to load the file"));
            }
        }
        let permissions = target.metadata().ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
            return Err(Error::input(format!("`{}` is read-only", path.display())).help("save under another name"));
        }
        mistake.map_or(Ok(()), |words| Err(Error::input(words)))?;
        Scenario::read(&Source::new(path.display().to_string(), &self.text, path.parent().unwrap_or(path)), overrides)?;
        write_whole(&target, |out| out.write_all(&encoded(&self.text, old.as_deref().unwrap_or_default())))?;
        self.saved = Arc::clone(&self.text);
        let restored = permissions.map_or(Ok(()), |permissions| std::fs::set_permissions(&target, permissions));
        restored.map_err(|error| cannot_write(path, &error))
    }
}

/// A text with the byte order mark of a file, and in the encoding that the mark stands for.
fn encoded(text: &str, file: &[u8]) -> Vec<u8> {
    let Some((encoding, length)) = Encoding::for_bom(file) else { return text.into() };
    let bytes = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => Vec::from(text),
    };
    [&file[..length], &bytes].concat()
}
