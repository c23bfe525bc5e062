//! Builds runs on another thread, so that the old one goes on meanwhile, and stays if the new one fails.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread::JoinHandle,
    time::SystemTime,
};

use super::Session;
use crate::{
    error::{Error, ErrorKind, Result, Source},
    gpu::Gpu,
    layout::{BufferPlan, Tuning},
    progress::Progress,
    render::Look,
    scenario::{BUILT_IN, Origin, Overrides, Scenario, find},
    setup::{Population, Setup},
    sim::{Snapshot, Start},
};

/// The scenario that a recipe with neither a path nor a snapshot stands for.
const BLANK: &str = "format = 1\nseconds = 60\n\n[world]\nsize = [30, 20]\n\n[groups.people]\ncount = 0\n";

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
    /// The text that the editor puts in place of the scenario's own.
    pub edits: Option<Arc<str>>,
}

impl Recipe {
    pub(crate) fn plain(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), snapshot: None, overrides: Overrides::new(), agents: None, seed: None, edits: None }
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

    /// A snapshot is resumed, unless another population, seed or text is asked for. Its scenario then starts afresh.
    fn read(&self) -> Result<Start> {
        match &self.snapshot {
            Some(snapshot) if self.agents.is_none() && self.seed.is_none() && self.edits.is_none() => {
                Start::resume(Snapshot::load(snapshot)?, self.scenario(), &self.overrides)
            }
            _ => self.read_afresh().map(Start::from),
        }
    }

    fn read_afresh(&self) -> Result<Scenario> {
        let overrides = self.agents.into_iter().fold(self.overrides.clone(), Overrides::agents);
        let overrides = self.seed.into_iter().fold(overrides, |overrides, seed| overrides.set("seed", seed));
        let mut origin = match &self.snapshot {
            Some(snapshot) => Snapshot::load(snapshot)?.origin()?,
            None => {
                Origin { source: Source::new("untitled", BLANK, ""), overrides: Overrides::new(), files: [].into() }
            }
        };
        origin.source = match (self.scenario(), &self.edits) {
            (Some(path), None) => find(path)?,
            (Some(path), Some(text)) => Source::new(path.display().to_string(), text, path.parent().unwrap_or(path)),
            (None, Some(text)) => Source::new(&origin.source.name, text, &origin.source.folder),
            (None, None) => origin.source,
        };
        if self.scenario().is_some() {
            origin.files.clear();
        }
        let scenario = origin.read_with(&overrides)?;
        Look::of_view(&scenario).map(|_| scenario)
    }

    /// The scenario's own file. A built-in or a new scenario has none, and nor has that of a snapshot.
    pub(super) fn file(&self) -> Option<&Path> {
        self.scenario().filter(|path| BUILT_IN.iter().all(|(name, _)| path.as_os_str() != *name))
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

/// A request to go on with a run under an edited text.
pub(super) struct Edit {
    pub text: Arc<str>,
    /// The run as it is now. None to start again.
    pub snapshot: Option<Snapshot>,
    /// The scenario that the run began with.
    pub began: Arc<Scenario>,
    /// Whether to start again if the run cannot take the edit.
    pub may_restart: bool,
}

/// What became of an [`Edit`].
pub(super) enum Verdict {
    /// With a changed key that only counts at the start, if there is one.
    WentOn(Option<String>),
    /// These two hold what the run could not take.
    Restarted(Option<String>),
    Refused(String),
    Mistake(Error),
}

/// A new run, or a verdict on an edit, or both.
type Built = (Option<Session>, Option<Verdict>);

fn run_of(start: &Start, gpu: &Gpu, progress: &Progress) -> Result<Built> {
    Ok((Some(Session::new(gpu.clone(), start, progress.clone())?), None))
}

impl Edit {
    fn build(self, recipe: &Recipe, gpu: &Gpu, progress: &Progress) -> Result<Built> {
        let begin = |start: &Start| Session::new(gpu.clone(), start, progress.clone());
        let edited = recipe.read_afresh()?;
        let waiting = self.began.start_key_changed_in(&edited);
        let refusal = match (self.snapshot, &waiting) {
            (None, _) => None,
            (_, Some(key)) if self.may_restart => Some(format!("a run cannot change `{key}`")),
            (Some(snapshot), _) => match Start::edited(snapshot, &edited).and_then(|start| begin(&start)) {
                Ok(session) => return Ok((Some(session), Some(Verdict::WentOn(waiting)))),
                // An error that points into the text would stop a new run too.
                Err(error) if error.kind() == ErrorKind::Gpu || error.site.is_some() => return Err(error),
                Err(error) => Some(error.message.replace("a resumed run", "a run")),
            },
        };
        match refusal {
            Some(why) if !self.may_restart => {
                // A mistake such as a spot in a wall should show now, and not only at the restart.
                BufferPlan::new(&edited, Tuning::for_gpu(gpu)).check_fit(
                    &edited,
                    gpu.buffer_limit(),
                    &gpu.adapter.name,
                )?;
                Population::draw(&edited, &Setup::new(&edited, progress)?, 1, progress)?;
                Ok((None, Some(Verdict::Refused(why))))
            }
            why => Ok((Some(begin(&edited.into())?), Some(Verdict::Restarted(why)))),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Another scenario than the one that is shown.
    Open,
    /// The same one from its start.
    Restart,
    Edit,
    /// An edit of a run that has changed since, so that what is built is of no use.
    Abandoned,
}

struct Job {
    recipe: Recipe,
    purpose: Purpose,
    thread: JoinHandle<Result<Built>>,
}

pub(super) struct Loader {
    gpu: Gpu,
    /// The recipe of the run that is shown, with the last edits that could be read.
    recipe: Recipe,
    /// The last file that was asked for, even if it had a mistake, and its stamp then.
    watched: (Recipe, Option<(SystemTime, u64)>),
    running: Option<Job>,
    progress: Progress,
    /// A recipe that was asked for while another was being built.
    waiting: Option<(Recipe, Purpose)>,
    /// The files that have been run, listed so that the user can go back to them.
    files: Vec<Recipe>,
    /// While this is set, a restart keeps the edits, the file is not reloaded, and another scenario is held back.
    pub has_unsaved_edits: bool,
    /// A scenario that waits for the user to say what is to become of the edits.
    pub held_back: Option<Recipe>,
    /// What the last run was built for, and what became of the last edit.
    pub built_for: Purpose,
    pub verdict: Option<Verdict>,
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
            has_unsaved_edits: false,
            held_back: None,
            built_for: Purpose::Open,
            verdict: None,
        };
        loader.spawn(recipe, Purpose::Open, move |_, gpu, progress| run_of(&start, gpu, progress));
        loader
    }

    fn spawn(
        &mut self,
        recipe: Recipe,
        purpose: Purpose,
        build: impl FnOnce(&Recipe, &Gpu, &Progress) -> Result<Built> + Send + 'static,
    ) {
        let (gpu, progress, own) = (self.gpu.clone(), self.progress.clone(), recipe.clone());
        let thread = std::thread::spawn(move || build(&own, &gpu, &progress));
        self.running = Some(Job { recipe, purpose, thread });
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Call when a fork's other side, which has this recipe, becomes the run that is shown.
    pub fn swap_recipe(&mut self, recipe: &mut Recipe) {
        std::mem::swap(&mut self.recipe, recipe);
        // What the other side has saved is no reason to start this one again, but another program's save still is.
        let stamp = if self.recipe.path == recipe.path { self.watched.1 } else { self.recipe.stamp() };
        self.watched = (self.recipe.clone(), stamp);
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

    fn is_busy_with(&self, purpose: Purpose) -> bool {
        self.running.as_ref().is_some_and(|job| job.purpose == purpose)
    }

    /// Whether the run that is shown must stand still, since its successor goes on from this moment.
    pub fn holds_run(&self) -> bool {
        self.is_busy_with(Purpose::Edit) || self.is_busy_with(Purpose::Abandoned)
    }

    /// Whether another scenario is on its way.
    pub fn is_leaving(&self) -> bool {
        self.is_busy_with(Purpose::Open) || self.waiting.as_ref().is_some_and(|next| next.1 == Purpose::Open)
    }

    /// What it is busy with, if anything.
    pub fn doing(&self) -> Option<String> {
        let what = if self.holds_run() { "Loading the edits" } else { "Loading" };
        self.is_busy().then(|| format!("{what}: {}", self.progress))
    }

    pub fn load(&mut self, recipe: Recipe) {
        if (&recipe.path, &recipe.snapshot) == (&self.recipe.path, &self.recipe.snapshot) {
            self.begin(recipe, Purpose::Restart);
        } else {
            self.open(recipe);
        }
    }

    /// Loads a recipe as another scenario, unless that would lose edits.
    pub fn open(&mut self, recipe: Recipe) {
        if self.has_unsaved_edits {
            self.held_back = Some(recipe);
        } else {
            self.begin(recipe, Purpose::Open);
        }
    }

    /// Loads the scenario that was held back.
    pub fn let_through(&mut self) {
        self.held_back.take().into_iter().for_each(|recipe| self.begin(recipe, Purpose::Open));
    }

    fn begin(&mut self, mut recipe: Recipe, purpose: Purpose) {
        let keeps_edits = self.has_unsaved_edits && purpose == Purpose::Restart;
        recipe.edits = self.recipe.edits.clone().filter(|_| keeps_edits);
        if !keeps_edits {
            self.watched = (recipe.clone(), recipe.stamp());
        }
        if self.is_busy() {
            self.waiting = Some((recipe, purpose));
        } else {
            self.spawn(recipe, purpose, |recipe, gpu, progress| run_of(&recipe.read()?, gpu, progress));
        }
    }

    /// Call only while it is not busy.
    pub fn edit(&mut self, edit: Edit) {
        let recipe = Recipe { edits: Some(Arc::clone(&edit.text)), ..self.recipe.clone() };
        self.spawn(recipe, Purpose::Edit, |recipe, gpu, progress| edit.build(recipe, gpu, progress));
    }

    /// Call when an undo has led back to the text that is running.
    pub fn run_has(&mut self, text: &Arc<str>) {
        self.recipe.edits = Some(Arc::clone(text));
    }

    /// Drops the edit that is being built.
    pub fn abandon_edit(&mut self) {
        self.running
            .iter_mut()
            .filter(|job| job.purpose == Purpose::Edit)
            .for_each(|job| job.purpose = Purpose::Abandoned);
    }

    /// Call when the editor has saved the scenario that `running` is a version of. It is not reloaded for that.
    pub fn saved_to(&mut self, path: &Path, running: &Scenario) {
        let overrides = if self.recipe.snapshot.is_some() { &running.origin.overrides } else { &self.recipe.overrides };
        let saved = |recipe: &Recipe| Recipe { path: path.to_owned(), snapshot: None, ..recipe.clone() };
        let recipe = Recipe { overrides: overrides.clone(), edits: None, ..saved(&self.recipe) };
        self.running
            .iter_mut()
            .filter(|job| job.purpose != Purpose::Open)
            .for_each(|job| job.recipe = saved(&job.recipe));
        self.watched = (recipe.clone(), recipe.stamp());
        self.adopt(recipe);
    }

    /// Whether another program has saved the file since it was read.
    pub fn file_has_changed(&self) -> bool {
        self.watched.0.stamp().is_some_and(|now| Some(now) != self.watched.1)
    }

    /// Call when the file is found not to hold the text that was read, as after a fork's other side has saved it.
    pub fn mark_file_changed(&mut self) {
        self.watched.1 = None;
    }

    pub fn reload_if_saved(&mut self) {
        if !self.has_unsaved_edits && self.file_has_changed() {
            self.load(Recipe { agents: None, seed: None, ..self.watched.0.clone() });
        }
    }

    fn adopt(&mut self, recipe: Recipe) {
        self.files.retain(|file| file.shown() != recipe.shown());
        self.files.extend(recipe.shown().is_file().then(|| Recipe { edits: None, ..recipe.clone() }));
        self.recipe = recipe;
    }

    /// The run that was last asked for, once it is built. What is wrong with an edit goes to `verdict` instead.
    pub fn finished(&mut self) -> Option<Result<Session>> {
        let Job { recipe, purpose, thread } = self.running.take_if(|job| job.thread.is_finished())?;
        let built = match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Err(error) if error.kind() == ErrorKind::Gpu => Some(Err(error)),
            _ if purpose == Purpose::Abandoned => None,
            Err(error) if purpose == Purpose::Edit => {
                self.verdict = Some(Verdict::Mistake(error));
                None
            }
            Err(error) => {
                if recipe.path == self.recipe.path {
                    // Watch the last good recipe, so that the next save does not retry a bad map or number of agents.
                    self.watched.0 = self.recipe.clone();
                }
                Some(Err(error))
            }
            Ok((session, verdict)) => {
                self.adopt(recipe);
                (self.built_for, self.verdict) = (purpose, verdict);
                session.map(Ok)
            }
        };
        self.waiting.take().into_iter().for_each(|(next, purpose)| self.begin(next, purpose));
        built
    }
}
