//! The window on a running crowd. [`Viewer`] is all of it but the window itself, so that tests can drive it.

mod camera;
mod clicks;
mod commands;
mod editor;
mod floors;
mod fork;
mod hindsight;
mod keyboard;
mod labels;
mod layout;
mod loader;
mod map;
mod memory;
mod names;
mod overlay;
mod pace;
mod panels;
mod past;
mod person;
mod recorder;
mod routes;
mod screen;
mod search;
mod session;
mod story;
mod surface;
mod theme;
mod timeline;
mod warm_up;
mod watch;
mod window;

use std::path::{Path, PathBuf};

use commands::Wishes;
use editor::Editor;
use egui::{TextureId, Ui};
use fork::Fork;
use layout::{Shows, Tab};
use loader::Loader;
pub(crate) use loader::Recipe;
use map::MapPane;
use pace::Pace;
use panels::{Controls, Plots};
use recorder::Recorder;
use session::Session;
pub(crate) use window::Display;

use crate::{
    diagnostic,
    error::{ErrorKind, Result},
    gpu::Gpu,
    render::{Framing, Look},
    sim::Start,
};

/// The textures that the viewer draws into, by the names that egui knows them under.
const MAP_TEXTURE: TextureId = TextureId::User(0);
const PORTRAIT_TEXTURE: TextureId = TextureId::User(1);

/// What the viewer opens on.
pub(crate) struct Opening {
    pub recipe: Recipe,
    pub start: Start,
    pub framing: Framing,
    /// The tick to run to and pause at.
    pub at: Option<u32>,
    pub copy: u32,
    pub agent: Option<u32>,
}

/// The viewer's state, and its panels.
pub struct Viewer {
    /// Where screenshots and snapshots go.
    pub folder: PathBuf,
    loader: Loader,
    /// None until the first run has been built.
    session: Option<Session>,
    /// Kept until the first run has been built.
    opening: Option<Opening>,
    pace: Pace,
    look: Look,
    ready_look: warm_up::ReadyLook,
    map: MapPane,
    controls: Controls,
    plots: Plots,
    fork: Fork,
    recorder: Recorder,
    editor: Editor,
    search: search::Search,
    shows: Shows,
    /// What went wrong last: a heading, and the error.
    problem: Option<(&'static str, String)>,
    /// A line about what just happened, and the time until which it shows.
    notice: Option<(String, f64)>,
    wishes: Wishes,
    /// How many frames in a row have failed.
    failures: u32,
}

impl Viewer {
    pub(crate) fn new(gpu: &Gpu, opening: Opening) -> Self {
        Self {
            loader: Loader::new(gpu, opening.recipe.clone(), opening.start.clone()),
            folder: PathBuf::new(),
            session: None,
            pace: Pace::default(),
            look: opening.framing.look.clone(),
            ready_look: Default::default(),
            map: MapPane::new(gpu),
            controls: Controls::default(),
            plots: Plots::default(),
            fork: Fork::default(),
            recorder: Recorder::default(),
            editor: Editor::default(),
            search: search::Search::default(),
            shows: Shows::default(),
            problem: None,
            notice: None,
            wishes: Wishes::default(),
            failures: 0,
            opening: Some(opening),
        }
    }

    /// Runs the simulation for a while, and lays out a frame. It fails only if the GPU does, or the very first run.
    pub fn ui(&mut self, ui: &mut Ui) -> Result<()> {
        /// An error that comes back in this many frames running would leave the window blank.
        const MOST_FAILURES: u32 = 3;
        let outcome = self.frame(ui);
        self.failures = if outcome.is_err() { self.failures + 1 } else { 0 };
        match (outcome, &mut self.session) {
            // Such as an event that cannot build its place. The run can go on from there.
            (Err(error), Some(session)) if error.kind() != ErrorKind::Gpu && self.failures < MOST_FAILURES => {
                session.stop_seeking();
                (self.pace.paused, self.problem) = (true, Some(("The run has paused", diagnostic::plain(&error))));
                ui.ctx().request_repaint();
                Ok(())
            }
            (outcome, _) => outcome,
        }
    }

    fn frame(&mut self, ui: &mut Ui) -> Result<()> {
        theme::apply(ui);
        ui.ctx().add_plugin(clicks::SlowFrames);
        self.editor.take_keys(ui, self.shows.is_editing());
        self.take_keys(ui);
        self.take_files(ui);
        self.take_loaded(ui)?;
        self.catch_up_with_edits()?;
        self.tend_fork(ui)?;
        self.grant_wishes(ui)?;
        let Some(session) = &mut self.session else {
            panels::splash(ui, &self.loader.doing().unwrap_or_default());
            return Ok(());
        };
        if !self.loader.holds_run() {
            self.fork.advance(&mut self.pace, session, ui.input(|input| input.time))?;
        }
        self.plots.refresh(session, &mut self.fork, &mut self.pace, self.shows.plots)?;
        session.refresh()?;
        let is_replaying = hindsight::advance(session, &self.pace)?;

        self.shows.fit(ui);
        self.top_bar(ui);
        let recipe = self.lay_out(ui)?;
        recipe.into_iter().for_each(|recipe| self.loader.load(recipe));

        // Even a paused viewer has to notice a saved file.
        let is_loading = self.loader.is_busy() || self.ready_look.is_busy();
        ui.ctx().request_repaint_after_secs(if is_replaying || is_loading || self.is_running() { 0.0 } else { 0.3 });
        self.record(ui);
        self.follow_edits(ui)
    }

    /// Whether a run, or either side of a fork, has ticks to run.
    fn is_running(&self) -> bool {
        self.session.as_ref().is_some_and(|session| self.pace.has_work(session) || self.fork.is_busy(session))
    }

    fn take_files(&mut self, ui: &Ui) {
        let dropped: Option<PathBuf> =
            ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()));
        dropped.into_iter().for_each(|path| self.open(&path));
        self.loader.reload_if_saved();
    }

    /// Opens a scenario or a snapshot, or runs the present one on a map.
    pub fn open(&mut self, path: &Path) {
        self.loader.load(self.loader.recipe().with_file(path));
    }

    fn take_loaded(&mut self, ui: &Ui) -> Result<()> {
        let mut session = match self.loader.finished() {
            None => return Ok(()),
            Some(Ok(session)) => session,
            Some(Err(error)) if error.kind() == ErrorKind::Gpu || self.session.is_none() => return Err(error),
            Some(Err(error)) => {
                self.problem = Some(("That could not be loaded, so the old run goes on", diagnostic::plain(&error)));
                return Ok(());
            }
        };
        let goes_on = self.take_over(&mut session);
        self.pace.restart(goes_on);
        if let Some(Opening { framing, at, agent, copy, .. }) = self.opening.take() {
            at.into_iter().for_each(|at| self.pace.run_to(at));
            session.copy = copy;
            self.stage(ui, &mut session, framing);
            if agent.or(session.watched.selected()).is_none() {
                self.notify(ui.ctx(), "Scroll to zoom, down to one face. Click an agent to meet it.".to_owned());
            }
        } else if goes_on {
            self.look = self.look.carried_to(&session.simulation.scenario);
        } else {
            self.restage(ui, &mut session);
            self.notify(ui.ctx(), format!("Started {}", session.simulation.scenario.title()));
        }
        self.controls.reset(&session);
        self.map.forget();
        self.search.forget();
        self.ready_look = warm_up::ReadyLook::of(&session.simulation.scenario);
        session.simulation.gpu.keep_responsive();
        if self.loader.built_for == loader::Purpose::Open {
            self.fork = Fork::default();
        }
        self.plots.forget();
        (self.problem, self.session) = (None, Some(session));
        Ok(())
    }

    fn notify(&mut self, context: &egui::Context, line: String) {
        /// Reading time, in seconds a letter.
        const READING: f64 = 0.09;
        let until = context.input(|input| input.time) + 1.5 + READING * line.len() as f64;
        self.notice = Some((line, until));
        context.request_repaint();
    }

    /// For the window's title bar.
    pub fn title(&self) -> String {
        let Some(session) = &self.session else { return "madding".to_owned() };
        let (scenario, ticks) = (&session.simulation.scenario, session.simulation.ticks());
        let parts = [
            Some(scenario.title()),
            self.fork.active().map(|side| format!("side {side}")),
            self.recorder.seconds().map(|seconds| format!("recording, {} s", seconds.floor())),
            (!self.is_running()).then(|| format!("paused at {} s", scenario.seconds_in(ticks))),
            session.watched.selected().map(|id| format!("{} #{id}", names::of(scenario, id))),
            self.editor.is_unsaved().then(|| "unsaved edits".to_owned()),
            Some("madding".to_owned()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" - ")
    }

    /// None until the first run has been built.
    pub fn simulation(&mut self) -> Result<Option<&mut crate::Simulation>> {
        self.session.as_mut().map(Session::between_ticks).transpose()
    }

    /// Where a point of the world is in the window. It is an x and a y, and perhaps a z.
    pub fn on_screen<const AXES: usize>(&self, point: [f64; AXES]) -> egui::Pos2 {
        let origin = self.session.as_ref().map(|session| session.simulation.scenario.world.origin).unwrap_or_default();
        self.map
            .camera
            .project((glam::DVec2::from_slice(&point) - origin).extend(*point.get(2).unwrap_or(&0.0)).as_vec3())
    }
}
