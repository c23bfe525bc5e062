//! A scenario's text as it is being edited, and saving it so that nothing is lost.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::{
    error::{Error, Result, Source},
    files::write_whole,
    scenario::{BUILT_IN, Scenario, find},
    viewer::Recipe,
};

pub(super) struct Draft {
    pub document: DocumentMut,
    /// The document before any edit.
    unedited: String,
    /// The recipe whose path is the file to save to.
    recipe: Recipe,
    /// The file's text when it was read. None for a built-in scenario, which is saved to a new file.
    on_disk: Option<String>,
}

impl Draft {
    pub fn of(recipe: &Recipe) -> Result<Self> {
        if recipe.scenario().is_none() {
            return Err(Error::input("the scenario in a snapshot cannot be edited").help("open its file"));
        }
        let document: DocumentMut =
            find(&recipe.path)?.text.parse().map_err(|error| Error::input(format!("it cannot be edited: {error}")))?;
        let is_built_in = BUILT_IN.iter().any(|(name, _)| recipe.path.as_os_str() == *name);
        let path = if is_built_in { recipe.path.with_extension("toml") } else { recipe.path.clone() };
        Ok(Self {
            unedited: document.to_string(),
            document,
            on_disk: std::fs::read_to_string(&path).ok().filter(|_| !is_built_in),
            recipe: Recipe { path, ..recipe.clone() },
        })
    }

    pub fn file(&self) -> &Path {
        &self.recipe.path
    }

    pub fn is_changed(&self) -> bool {
        self.document.to_string() != self.unedited
    }

    /// Refuses to save a scenario that would not load, or to overwrite a file that differs from what was read.
    pub fn save(&self) -> Result<Recipe> {
        let (path, old) = (self.file(), self.on_disk.as_deref().unwrap_or_default());
        if path.exists() && std::fs::read(path).ok().as_deref() != self.on_disk.as_ref().map(String::as_bytes) {
            let what = if self.on_disk.is_some() { "has changed since it was read" } else { "is there already" };
            return Err(Error::input(format!("`{}` {what}", path.display()))
                .help("move it away and save again, or discard these edits"));
        }
        let mut text = self.document.to_string();
        if old.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let source = Source::new(path.display().to_string(), &text, path.parent().unwrap_or(path));
        Scenario::read(&source, &self.recipe.overrides)?;
        let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        // Resolve a symbolic link, so as to write its target and not replace the link.
        write_whole(&path.canonicalize().unwrap_or_else(|_| PathBuf::from(path)), |out| write!(out, "{mark}{text}"))?;
        Ok(self.recipe.clone())
    }
}
