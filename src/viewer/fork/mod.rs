//! A fork: two runs that go on from one moment, side by side.
//!
//! The viewer's own session is always the active side, on which the panels act. The other side follows its time,
//! forwards or back, and switching sides swaps the two.

pub(super) mod split;

use std::thread::JoinHandle;

use egui::{Key, Ui};

use super::{Editor, Pace, Recipe, Session, Viewer, keyboard, memory, warm_up::ReadyLook};
use crate::{
    diagnostic,
    error::Result,
    progress::Progress,
    render::Look,
    scenario::{Overrides, Scenario},
    sim::Start,
    text::figure,
};

/// A is the run that was forked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Side {
    A,
    B,
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

#[derive(Clone, Copy)]
enum Wish {
    Fork,
    /// Makes this side the active one.
    Switch(Side),
    /// Closes the fork, and goes on with this side.
    Keep(Side),
}

#[derive(Default)]
pub(super) struct Fork {
    pub other: Option<Other>,
    building: Option<(Recipe, JoinHandle<Result<Session>>)>,
    progress: Progress,
    wish: Option<Wish>,
    /// Whether A lies above B, and not beside it.
    is_stacked: bool,
}

/// The side that is not the active one, with all that the viewer keeps of a run.
pub(super) struct Other {
    pub session: Session,
    pub side: Side,
    /// In seconds.
    pub forked_at: f64,
    /// Each side has its own edits, and starts again from its own recipe.
    pub editor: Editor,
    recipe: Recipe,
    pace: Pace,
    /// The active side's look, and the same for this side's scenario.
    look: Option<(Look, Look)>,
    ready_look: ReadyLook,
}

impl Other {
    /// The tick of this side that has the time which the active side is at, or is on its way to.
    fn goal(&self, active: &Session) -> u32 {
        let seconds = active.simulation.scenario.seconds_in(active.seeking().unwrap_or(active.simulation.ticks()));
        self.session.simulation.scenario.ticks_in(seconds).max(self.session.first_tick())
    }

    pub fn is_in_step(&self, active: &Session) -> bool {
        self.session.simulation.ticks() == self.goal(active) && !self.session.simulation.is_mid_tick()
    }

    /// Whether the active side has gone back to before this one began.
    pub fn is_yet_to_begin(&self, active: &Session) -> bool {
        self.session.simulation.scenario.seconds_in(self.session.first_tick()) > active.simulation.seconds()
    }

    pub fn look(&mut self, active: &Look) -> Result<Look> {
        self.look.take_if(|look| look.0 != *active);
        let simulation = &self.session.simulation;
        let (_, own) = self.look.get_or_insert_with(|| (active.clone(), active.carried_to(&simulation.scenario)));
        self.ready_look.catch_up(own, simulation).cloned()
    }

    /// Shows the copy and the agents that the active side does.
    fn mirror(&mut self, active: &Session) {
        let (session, scenario) = (&self.session, &self.session.simulation.scenario);
        let (copy, agents) = (active.copy.min(scenario.copies - 1), scenario.agents_per_copy());
        if session.copy != copy {
            self.session.show_copy(copy);
        }
        let (theirs, ours) = (&active.watched, &mut self.session.watched);
        let selected = theirs.selected().filter(|&id| id < agents);
        if ours.selected() != selected {
            ours.select(selected);
        }
        let pins = ours.pinned().iter().chain(theirs.pinned()).copied().filter(|&id| id < agents);
        let differing = Vec::from_iter(pins.filter(|id| ours.pinned().contains(id) != theirs.pinned().contains(id)));
        differing.into_iter().for_each(|id| ours.toggle_pin(id));
    }
}

impl Fork {
    /// None if there is no fork.
    pub fn active(&self) -> Option<Side> {
        self.other.as_ref().map(|other| other.side.opposite())
    }

    pub fn is_busy(&self, active: &Session) -> bool {
        let is_behind = self.other.as_ref().is_some_and(|other| !other.is_in_step(active));
        is_behind || self.building.is_some() || self.wish.is_some()
    }

    pub fn doing(&self) -> Option<String> {
        self.building.as_ref().map(|_| format!("Loading the fork: {}", self.progress))
    }

    /// The command that forks the run, for a menu.
    pub fn button(&mut self, ui: &mut Ui) {
        let can_fork = self.other.is_none() && self.building.is_none();
        let button = ui.add_enabled(can_fork, egui::Button::new("Fork here"));
        let button = button.on_hover_text("Run two copies side by side from this moment, and change one: K");
        if button.on_disabled_hover_text("To fork again, first keep one of the two sides").clicked() {
            self.wish = Some(Wish::Fork);
        }
    }

    /// Runs both sides for a frame. The active one waits whenever the other has fallen behind.
    pub fn advance(&mut self, pace: &mut Pace, active: &mut Session, now: f64) -> Result<()> {
        let Some(other) = &mut self.other else { return pace.advance(active, now) };
        if pace.paused || active.seeking().is_some() || other.is_in_step(active) {
            pace.advance(active, now)?;
        }
        let goal = other.goal(active);
        if other.session.seeking().unwrap_or(other.session.simulation.ticks()) != goal {
            other.session.seek(goal)?;
        }
        // It only ever seeks, but it is not at rest while the active side runs.
        other.pace.paused = !pace.has_work(active);
        if other.pace.paused || other.session.seeking().is_some() {
            other.pace.advance(&mut other.session, now)?;
        }
        other.mirror(active);
        other.session.refresh()
    }

    /// Starts to build side B.
    fn begin(&mut self, session: &mut Session, recipe: &Recipe) -> Result<()> {
        let simulation = session.between_ticks()?;
        memory::check_room_for_fork(simulation)?;
        let (snapshot, gpu, progress) = (simulation.snapshot()?, simulation.gpu.clone(), self.progress.clone());
        let build = move || Session::new(gpu, &Start::resume(snapshot, None, &Overrides::new())?, progress);
        self.building = Some((recipe.clone(), std::thread::spawn(build)));
        Ok(())
    }
}

/// Whether two runs are of one scenario, with the same edits and options.
fn are_alike(one: &Scenario, other: &Scenario) -> bool {
    let recipe = |it: &Scenario| (it.origin.source.text.clone(), it.origin.overrides.arguments(), it.luck);
    recipe(one) == recipe(other)
}

impl Viewer {
    /// Begins, switches or closes a fork, as the user has asked. Call before anything else has seen this frame's click.
    pub(super) fn tend_fork(&mut self, ui: &Ui) -> Result<()> {
        let key = keyboard::pressed(ui, Key::K);
        match &self.fork.other {
            Some(other) if key || self.map.is_pressed_beside(ui) => self.fork.wish = Some(Wish::Switch(other.side)),
            None if key && self.fork.building.is_none() && self.session.is_some() => self.fork.wish = Some(Wish::Fork),
            _ => {}
        }
        match self.grant_fork_wish(ui) {
            // The run that there is goes on, unless the GPU itself has failed.
            Err(error) if self.session.as_ref().is_some_and(|session| session.simulation.gpu.check().is_ok()) => {
                self.problem = Some(("The run could not be forked", diagnostic::plain(&error)));
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn grant_fork_wish(&mut self, ui: &Ui) -> Result<()> {
        self.take_built_fork(ui)?;
        let Some(session) = &mut self.session else { return Ok(()) };
        // A run that is being loaded belongs to the side that is active now.
        let is_ready = self.fork.other.as_ref().is_none_or(|other| other.is_in_step(session)) && !self.loader.is_busy();
        match self.fork.wish.take_if(|_| is_ready) {
            Some(Wish::Fork) => {
                self.fork.begin(session, self.loader.recipe())?;
                self.pace.run_to(session.simulation.ticks());
            }
            Some(Wish::Switch(side)) => self.switch_to(side),
            Some(Wish::Keep(side)) => {
                self.switch_to(side);
                self.fork.other = None;
                self.plots.forget();
                self.notify(ui.ctx(), format!("Closed the fork, and kept {side}"));
            }
            None => {}
        }
        Ok(())
    }

    fn take_built_fork(&mut self, ui: &Ui) -> Result<()> {
        let is_built = |building: &mut (_, JoinHandle<_>)| building.1.is_finished() && !self.loader.is_busy();
        let Some((recipe, thread)) = self.fork.building.take_if(is_built) else { return Ok(()) };
        let session = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let (forked_at, scenario) = (session.simulation.seconds(), &session.simulation.scenario);

        let is_unedited = self.session.as_ref().is_some_and(|first| are_alike(&first.simulation.scenario, scenario));
        let editor = if is_unedited { self.editor.forked() } else { Editor::default() };
        let (pace, ready_look) = Default::default();
        let other = Other { session, side: Side::B, forked_at, editor, recipe, pace, look: None, ready_look };
        let other = self.fork.other.insert(other);
        self.session.iter().for_each(|first| other.mirror(first));
        self.fork.wish = Some(Wish::Switch(Side::B));
        self.plots.forget();
        self.notify(ui.ctx(), format!("Forked at {} s. Change B, then play.", figure(forked_at)));
        Ok(())
    }

    /// Makes a side the active one. The loader must not be busy.
    pub(super) fn switch_to(&mut self, side: Side) {
        let other = self.fork.other.as_mut().filter(|other| other.side == side);
        let Some((session, other)) = self.session.as_mut().zip(other) else { return };
        std::mem::swap(session, &mut other.session);
        std::mem::swap(&mut self.editor, &mut other.editor);
        std::mem::swap(&mut self.ready_look, &mut other.ready_look);
        self.loader.swap_recipe(&mut other.recipe);
        self.map.switch_sides();
        self.search.forget();
        (other.side, other.look) = (side.opposite(), None);
        let scenario = &session.simulation.scenario;
        if !are_alike(scenario, &other.session.simulation.scenario) {
            self.look = self.look.carried_to(scenario);
            self.map.camera.carry_to(&scenario.world);
            self.controls.reset(session);
        }
    }
}
