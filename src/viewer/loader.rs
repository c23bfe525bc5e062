//! Builds runs on another thread, so that the old one goes on meanwhile, and stays if the new one fails.

use std::{
    path::{Path, PathBuf},
    thread::JoinHandle,
    time::SystemTime,
};

use super::Session;
use crate::{
    error::Result,
    gpu::Gpu,
    progress::Progress,
    scenario::{BUILT_IN, Overrides, Scenario},
    sim::{Snapshot, Start},
};

/// What to load.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    /// A built-in scenario's name, or a file. With a snapshot it is empty, unless it is to replace the snapshot's own.
    pub path: PathBuf,
    pub snapshot: Option<PathBuf>,
    pub overrides: Overrides,
    /// Overrides from the viewer's own fields. They are dropped when the scenario's file is saved.
    pub agents: Option<u64>,
    pub seed: Option<u64>,
}

impl Recipe {
    pub(crate) fn plain(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), snapshot: None, overrides: Overrides::new(), agents: None, seed: None }
    }

    /// The recipe for opening a file. A scenario or a snapshot replaces this recipe; anything else is taken for a map.
    pub(super) fn with_file(&self, path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Self::plain(path);
        }
        if Snapshot::is_at(path) || path.extension().is_some_and(|extension| extension == Snapshot::EXTENSION) {
            return Self { snapshot: Some(path.to_owned()), ..Self::plain("") };
        }
        Self { overrides: self.overrides.clone().map(path), ..self.clone() }
    }

    fn read(&self) -> Result<Start> {
        let overrides = self.agents.into_iter().fold(self.overrides.clone(), Overrides::agents);
        let overrides = self.seed.into_iter().fold(overrides, |overrides, seed| overrides.set("seed", seed));
        match &self.snapshot {
            Some(snapshot) => Start::resume(Snapshot::load(snapshot)?, self.scenario(), &overrides),
            None => Scenario::load(&self.path, &overrides).map(Start::from),
        }
    }

    pub(super) fn scenario(&self) -> Option<&Path> {
        Some(&*self.path).filter(|path| !path.as_os_str().is_empty())
    }

    /// The path under which it is listed.
    pub(super) fn shown(&self) -> &Path {
        self.snapshot.as_deref().unwrap_or(&self.path)
    }

    /// Changes when the file is saved. None for a built-in scenario, and while an editor has moved the file away.
    fn stamp(&self) -> Option<(SystemTime, u64)> {
        let metadata = self.path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}

pub(super) struct Loader {
    gpu: Gpu,
    /// The recipe of the run that is shown.
    recipe: Recipe,
    /// The last file that was asked for, even if it had a mistake, and its stamp then.
    watched: (Recipe, Option<(SystemTime, u64)>),
    running: Option<(Recipe, JoinHandle<Result<Session>>)>,
    progress: Progress,
    /// A recipe that was asked for while another was being built.
    waiting: Option<Recipe>,
    /// The files that have been run, listed so that the user can go back to them.
    files: Vec<Recipe>,
}

impl Loader {
    /// Starts on a scenario that has been read already.
    pub fn new(gpu: &Gpu, recipe: Recipe, start: Start) -> Self {
        let watched = (recipe.clone(), recipe.stamp());
        let mut loader = Self {
            gpu: gpu.clone(),
            recipe: recipe.clone(),
            watched,
            running: None,
            progress: Progress::default(),
            waiting: None,
            files: Vec::new(),
        };
        loader.spawn(recipe, |_| Ok(start));
        loader
    }

    fn spawn(&mut self, recipe: Recipe, read: impl FnOnce(&Recipe) -> Result<Start> + Send + 'static) {
        let (gpu, progress) = (self.gpu.clone(), self.progress.clone());
        self.running = Some((recipe.clone(), std::thread::spawn(move || Session::new(gpu, &read(&recipe)?, progress))));
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The built-in scenarios, and the files that have been opened.
    pub fn choices(&self) -> impl Iterator<Item = Recipe> {
        BUILT_IN.into_iter().map(|(name, _)| Recipe::plain(name)).chain(self.files.iter().cloned())
    }

    /// Lists a snapshot that has just been saved.
    pub fn remember(&mut self, snapshot: &Path) {
        self.files.push(self.recipe.with_file(snapshot));
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// What it is busy with, if anything.
    pub fn doing(&self) -> Option<String> {
        self.is_busy().then(|| format!("Loading: {}", self.progress))
    }

    pub fn load(&mut self, recipe: Recipe) {
        self.watched = (recipe.clone(), recipe.stamp());
        if self.is_busy() {
            self.waiting = Some(recipe);
        } else {
            self.spawn(recipe, Recipe::read);
        }
    }

    pub fn reload_if_saved(&mut self) {
        let (recipe, stamp) = &self.watched;
        if recipe.stamp().is_some_and(|now| Some(now) != *stamp) {
            self.load(Recipe { agents: None, seed: None, ..recipe.clone() });
        }
    }

    /// The run that was last asked for, once it is built.
    pub fn finished(&mut self) -> Option<Result<Session>> {
        let (recipe, thread) = self.running.take_if(|running| running.1.is_finished())?;
        let built = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if built.is_ok() {
            self.files.retain(|file| file.shown() != recipe.shown());
            self.files.extend(recipe.shown().is_file().then(|| recipe.clone()));
            self.recipe = recipe;
        } else if recipe.path == self.recipe.path {
            // Watch the last good recipe, so that the next save does not retry a bad map or number of agents.
            self.watched.0 = self.recipe.clone();
        }
        self.waiting.take().into_iter().for_each(|next| self.load(next));
        Some(built)
    }
}
