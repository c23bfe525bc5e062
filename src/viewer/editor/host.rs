//! Joins the editor to the rest of the viewer: applies its edits to the run, saves them, and guards them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;

use super::{
    Command, Draft, Editor, Progress,
    fields::{Mistake, words_of},
    prompts::{self, Answer},
};
use crate::{
    error::{Error, Result},
    files::{folder_of, unused_path, write_whole},
    viewer::{
        Recipe, Session, Tab, Viewer,
        loader::{Edit, Purpose, Verdict},
    },
};

impl Viewer {
    /// Opens an empty floor in the editor.
    pub(in crate::viewer) fn new_scenario(&mut self) {
        self.loader.open(Recipe::plain(""));
        self.shows.tab = Some(Tab::Edit);
    }

    /// Returns whether the window may close now. If not, the user is asked about the unsaved edits.
    pub fn ask_to_close(&mut self) -> bool {
        self.editor.prompt.wants_to_close = self.has_unsaved_edits();
        !self.has_unsaved_edits()
    }

    /// Writes the unsaved edits of each side to a new file, for when the viewer cannot go on. Gives the files.
    pub fn rescue_edits(&self) -> Vec<PathBuf> {
        let editors = [&self.editor].into_iter().chain(self.fork.other.as_ref().map(|other| &other.editor));
        let rescue = |mut draft: Draft| {
            // A change that is still being made is kept too, if it can be.
            draft.commit().ok();
            let path = unused_path(&self.folder_to_save_in().join("unsaved"), "toml");
            write_whole(&path, |out| out.write_all(draft.text().as_bytes())).ok().map(|()| path)
        };
        editors.filter_map(|editor| editor.draft.clone().filter(Draft::is_changed)).filter_map(rescue).collect()
    }

    /// On either side of a fork.
    fn has_unsaved_edits(&self) -> bool {
        self.editor.is_unsaved() || self.fork.other.as_ref().is_some_and(|other| other.editor.is_unsaved())
    }

    /// Whether the user has since agreed to close the window.
    pub fn is_closing(&self) -> bool {
        self.editor.prompt.is_closing
    }

    /// Call with each new run, before it replaces the old. Returns whether it goes on from the old one's moment. It
    /// then watches the same agents.
    pub(in crate::viewer) fn take_over(&mut self, session: &mut Session) -> bool {
        let (editor, scenario) = (&mut self.editor, &session.simulation.scenario);
        match (self.loader.built_for, &self.loader.verdict, &self.session) {
            (Purpose::Open, ..) => {
                let is_blank = self.loader.recipe().shown().as_os_str().is_empty();
                *editor = Editor { restarts: is_blank, ..Editor::default() };
            }
            (Purpose::Restart, ..) => {
                editor.draft.take_if(|draft| !draft.is_changed() && **draft.text() != scenario.origin.source.text);
                (editor.progress, editor.problem) = (Progress::default(), None);
            }
            (_, Some(Verdict::WentOn(_)), Some(old)) => {
                session.copy = old.copy;
                session.watched.select(old.watched.selected());
                old.watched.pinned().iter().for_each(|&id| session.watched.toggle_pin(id));
                return true;
            }
            _ => editor.progress.began = None,
        }
        false
    }

    /// Call at the end of each frame, whether or not the editor is open.
    pub(in crate::viewer) fn follow_edits(&mut self, ui: &Ui) -> Result<()> {
        self.editor.window(ui);
        if !self.shows.is_editing() {
            self.editor.canvas.stop();
        }
        let mut restarts = false;
        if let Err(error) = self.end_step(ui) {
            self.editor.problem = Some(words_of(&error));
        }
        for command in std::mem::take(&mut self.editor.commands) {
            restarts |= command == Command::Restart;
            self.editor.problem = self.obey(ui, command).err().map(|error| words_of(&error));
            ui.ctx().request_repaint();
        }
        self.ask(ui);
        self.loader.has_unsaved_edits = self.has_unsaved_edits();
        self.editor.prompt.is_leaving = self.loader.is_leaving();
        self.apply(restarts)?;
        if self.loader.is_busy() {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    /// Makes a change one step of the history, once the pointer is up and the field that it was typed in is left.
    fn end_step(&mut self, ui: &Ui) -> Result<()> {
        let Editor { draft: Some(draft), typing_in, shows_window, problem, .. } = &mut self.editor else {
            return Ok(());
        };
        let field = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        if !draft.is_pending() {
            *typing_in = field;
        }
        if self.shows.is_editing() || *shows_window {
            draft.look();
        }
        if !draft.is_pending() || ui.input(|input| input.pointer.any_down()) || (field.is_some() && field == *typing_in)
        {
            return Ok(());
        }
        *problem = None;
        ui.ctx().request_repaint();
        draft.commit()
    }

    fn obey(&mut self, ui: &Ui, command: Command) -> Result<()> {
        if command == Command::New {
            self.new_scenario();
        }
        let Editor { draft: Some(draft), canvas, .. } = &mut self.editor else { return Ok(()) };
        match command {
            Command::Undo if canvas.stop() => draft.cancel(),
            Command::Undo => draft.undo(),
            Command::Redo if !canvas.is_dragging() => draft.redo(),
            Command::Cancel => draft.cancel(),
            Command::Discard => draft.discard(),
            Command::Save | Command::SaveAs => match self.loader.recipe().file().map(Path::to_owned) {
                Some(file) if command == Command::Save => self.save(ui, &file),
                _ => {
                    let title = self.session.as_ref().map(|session| session.simulation.scenario.title());
                    self.editor.prompt.name = title.map(|title| format!("{title}.toml"));
                    Ok(())
                }
            },
            Command::Redo | Command::Restart | Command::New => Ok(()),
        }
    }

    fn save(&mut self, ui: &Ui, path: &Path) -> Result<()> {
        let (Some(draft), Some(session)) = (&mut self.editor.draft, &self.session) else { return Ok(()) };
        let running = &session.simulation.scenario;
        draft.commit()?;
        let Progress { mistake, tried, .. } = &self.editor.progress;
        let mistake = mistake.as_ref().filter(|_| tried.as_ref().is_some_and(|it| it.0 == *draft.text()));
        let mistake = mistake.map(|mistake| mistake.words.as_str());
        let is_own = self.loader.recipe().file() == Some(path);
        if is_own && draft.is_changed() && draft.would_overwrite(path) {
            self.loader.mark_file_changed();
        }
        draft.save(path, is_own, &running.origin.overrides, mistake).map_err(|error| error.prefixed("Not saved"))?;
        self.loader.saved_to(path, running);
        self.editor.progress.tried.take_if(|_| !is_own);
        self.notify(ui.ctx(), format!("Saved {}", path.display()));
        Ok(())
    }

    /// Where a name that is typed is saved: beside the scenario's file, since its maps are found from there.
    fn folder_to_save_in(&self) -> PathBuf {
        self.loader.recipe().file().and_then(Path::parent).unwrap_or(&self.folder).to_owned()
    }

    fn ask(&mut self, ui: &Ui) {
        let is_waited_for = self.editor.prompt.wants_to_close || self.loader.held_back.is_some();
        let problem = self.editor.problem.clone();
        let answer = if let Some(mut name) = self.editor.prompt.name.take() {
            let folder = self.folder_to_save_in();
            let shown = std::path::absolute(folder_of(&folder.join("name"))).unwrap_or_default();
            let answer = prompts::name(ui, &mut name, &shown.display().to_string(), problem.as_deref());
            if answer == Some(Answer::Save) {
                let saved = file_name(&name).and_then(|name| self.save(ui, &folder.join(name)));
                self.editor.problem = saved.err().map(|error| words_of(&error));
            }
            let is_over = answer == Some(Answer::Cancel) || (answer.is_some() && self.editor.problem.is_none());
            self.editor.prompt.name = (!is_over).then_some(name);
            answer
        } else if is_waited_for && self.editor.is_unsaved() {
            let title = self.session.as_ref().map(|session| session.simulation.scenario.title()).unwrap_or_default();
            let deed = if self.editor.prompt.wants_to_close { "close the window" } else { "open another scenario" };
            let answer = prompts::unsaved(ui, &title, deed, problem.as_deref());
            if answer == Some(Answer::Save) {
                // If its own file was refused, it can still go under another name.
                self.editor.commands.push(if problem.is_some() { Command::SaveAs } else { Command::Save });
            }
            answer
        } else {
            None
        };
        if answer == Some(Answer::Cancel) {
            (self.editor.prompt.wants_to_close, self.loader.held_back, self.editor.problem) = (false, None, None);
        } else if is_waited_for && (answer == Some(Answer::Discard) || !self.editor.is_unsaved()) {
            self.go_on_leaving();
        }
        if answer.is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// Closes or opens what was waiting for this side's edits, unless a fork's other side has to be asked too.
    fn go_on_leaving(&mut self) {
        let wants_to_close = std::mem::take(&mut self.editor.prompt.wants_to_close);
        let Some(side) = self.fork.other.as_ref().filter(|other| other.editor.is_unsaved()).map(|other| other.side)
        else {
            self.editor.prompt.is_closing = wants_to_close;
            return self.loader.let_through();
        };
        self.editor.problem =
            self.editor.draft.as_mut().map(Draft::discard).and_then(Result::err).map(|error| words_of(&error));
        if !self.loader.is_busy() {
            self.switch_to(side);
        }
        self.editor.prompt.wants_to_close = wants_to_close;
    }

    /// Call once a new run has been taken over, so that edits that were made meanwhile follow at once.
    pub(in crate::viewer) fn catch_up_with_edits(&mut self) -> Result<()> {
        self.take_verdict();
        self.apply(false)
    }

    fn take_verdict(&mut self) {
        let (Some(verdict), Some(session)) = (self.loader.verdict.take(), &self.session) else { return };
        let progress = &mut self.editor.progress;
        (progress.mistake, progress.refusal) = (None, None);
        match verdict {
            Verdict::WentOn(waiting) => {
                let seconds = session.simulation.scenario.seconds_in(session.simulation.ticks());
                (progress.waiting, progress.news) = (waiting, format!("The run took the edit at {seconds} s."));
            }
            Verdict::Restarted(why) => {
                let why = why.map(|why| format!(", since {why}")).unwrap_or_default();
                (progress.waiting, progress.news) = (None, format!("Restarted with the edit{why}."));
            }
            Verdict::Refused(why) => progress.refusal = Some(why),
            Verdict::Mistake(error) => {
                progress.mistake = progress.tried.as_ref().map(|(text, _)| Mistake::of(&error, text));
            }
        }
    }

    /// Hands the draft's text to the loader, if the run has not been offered it yet.
    fn apply(&mut self, restarts: bool) -> Result<()> {
        let (Editor { draft: Some(draft), progress, .. }, Some(session)) = (&mut self.editor, &mut self.session) else {
            return Ok(());
        };
        if self.loader.is_busy() {
            // A poke or a jump in time would be lost, so the edit is built again from after it.
            if self.loader.holds_run() && progress.tried.take_if(|tried| tried.1 != session.moment()).is_some() {
                self.loader.abandon_edit();
            }
            self.editor.commands.extend(restarts.then_some(Command::Restart));
            return Ok(());
        }
        let text = Arc::clone(draft.text());
        if !restarts && progress.tried.as_ref().is_some_and(|tried| tried.0 == text) {
            return Ok(());
        }
        let running = &session.simulation.scenario;
        let is_renamed = self.loader.recipe().file().is_some_and(|file| file.display().to_string() != running.name);
        let is_running =
            *text == running.origin.source.text && !(is_renamed && self.loader.recipe().snapshot.is_none());
        if is_running && !restarts {
            (progress.tried, progress.mistake, progress.refusal) = (Some((text, session.moment())), None, None);
            self.loader.run_has(draft.text());
            return Ok(());
        }
        let began = Arc::clone(progress.began.get_or_insert_with(|| Arc::new(running.clone())));
        // A run that has not begun has nothing to lose.
        let restarts = restarts || session.between_ticks()?.ticks() == 0;
        let snapshot = (!restarts).then(|| session.simulation.snapshot()).transpose()?;
        progress.tried = Some((Arc::clone(&text), session.moment()));
        self.loader.edit(Edit { text, snapshot, began, may_restart: restarts || self.editor.restarts });
        Ok(())
    }
}

/// A name as it was typed, with the extension of a scenario.
fn file_name(typed: &str) -> Result<String> {
    match typed.trim() {
        "" | ".toml" => Err(Error::input("the file needs a name")),
        name if name.to_lowercase().ends_with(".toml") => Ok(name.to_owned()),
        name => Ok(format!("{name}.toml")),
    }
}
