//! The editor: a tab of forms, tools on the map, and a window for traits and dialogues.
//!
//! All of them change one TOML document, the [`Draft`]'s. Each finished change is a step that can be undone, and `host`
//! then hands the new text to the loader, which carries the run over to it.

mod canvas;
mod deletion;
mod draft;
mod entries;
mod fields;
mod figures;
mod gaps;
mod graph;
mod groups;
mod host;
mod keys;
mod layout;
mod links;
mod numbers;
mod pages;
mod plan;
mod prompts;
mod turn;

use std::sync::Arc;

use canvas::Canvas;
use draft::Draft;
use egui::{Button, Key, Modifiers, RichText, Ui};
use fields::{Mistake, warn};
use graph::Graph;
use keys::names_in;
use pages::{Chosen, Page};

use super::{Loader, camera::Lens, session::Moment, theme};
use crate::scenario::{Scenario, World};

#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Map,
    People,
    Actions,
}

/// What a button or a key asks for. It is carried out at the end of the frame.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Undo,
    Redo,
    /// Takes back a drag that is under way.
    Cancel,
    Save,
    SaveAs,
    Discard,
    Restart,
    New,
}

/// How the run stands to the draft.
#[derive(Default)]
struct Progress {
    /// The last text that the loader was given, and the moment of the run then.
    tried: Option<(Arc<str>, Moment)>,
    /// The scenario that the run began with, once it has been edited.
    began: Option<Arc<Scenario>>,
    mistake: Option<Mistake>,
    /// What the run cannot take, and a key that it has taken to no effect.
    refusal: Option<String>,
    waiting: Option<String>,
    /// What became of the last edit, if all went well.
    news: String,
}

#[derive(Default)]
pub(super) struct Editor {
    /// None until the editor is first opened on a scenario.
    draft: Option<Draft>,
    subject: Subject,
    place: Chosen,
    group: Chosen,
    action: Chosen,
    canvas: Canvas,
    graph: Graph,
    shows_window: bool,
    shows_dialogues: bool,
    /// Whether an edit that the run cannot take restarts it unasked.
    restarts: bool,
    commands: Vec<Command>,
    /// The widget that had the keyboard when the change that is under way began.
    typing_in: Option<egui::Id>,
    progress: Progress,
    prompt: prompts::Prompt,
    /// Why the scenario could not be edited or saved.
    problem: Option<String>,
}

impl Editor {
    pub fn is_unsaved(&self) -> bool {
        self.draft.as_ref().is_some_and(Draft::is_changed)
    }

    /// An editor for a fork of the run, with the same edits and history.
    pub fn forked(&self) -> Self {
        let progress = Progress { began: self.progress.began.clone(), ..Progress::default() };
        Self { draft: self.draft.clone(), subject: self.subject, restarts: self.restarts, progress, ..Self::default() }
    }

    /// Takes its keys out of the input, so call it before anything else reads them.
    pub fn take_keys(&mut self, ui: &Ui, is_open: bool) {
        if !(is_open || self.shows_window) || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let taken = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let keys = [
            (Modifiers::SHIFT, Key::S, Command::SaveAs),
            (Modifiers::NONE, Key::S, Command::Save),
            (Modifiers::SHIFT, Key::Z, Command::Redo),
            (Modifiers::NONE, Key::Y, Command::Redo),
            (Modifiers::NONE, Key::Z, Command::Undo),
        ];
        // A field that is being typed in has an undo of its own.
        let is_typing = ui.ctx().text_edit_focused();
        for (shift, key, command) in keys.into_iter().filter(|it| it.1 == Key::S || !is_typing) {
            let presses = ui.input_mut(|input| input.count_and_consume_key(Modifiers::COMMAND | shift, key));
            self.commands.extend(std::iter::repeat_n(command, presses));
        }
        // A drag on the map leaves a field too, which egui would do only for a click.
        let field = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        let pressed_at = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()));
        let is_left = field.zip(pressed_at).is_some_and(|(field, at)| !field.rect.expand(4.0).contains(at));
        if is_typing && (is_left || !self.commands.is_empty()) {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if is_typing || !is_open || self.subject != Subject::Map || egui::Popup::is_any_open(ui.ctx()) {
            return;
        }
        self.canvas.deletes =
            !self.shows_window && (taken(Modifiers::NONE, Key::Delete) | taken(Modifiers::NONE, Key::Backspace));
        self.canvas.finishes = ui.input(|input| input.key_pressed(Key::Enter));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.commands.extend(self.canvas.is_dragging().then_some(Command::Cancel));
            if self.canvas.escape(&mut self.place.name) {
                taken(Modifiers::NONE, Key::Escape);
            }
        }
    }

    /// Fills the Edit tab.
    pub fn tab(&mut self, ui: &mut Ui, loader: &Loader, running: &Scenario) {
        if self.draft.is_none() && self.problem.is_none() {
            match Draft::of(&running.origin.source.text) {
                Ok(draft) => self.draft = Some(draft),
                Err(error) => self.problem = Some(fields::words_of(&error)),
            }
        }
        if loader.is_leaving() {
            ui.disable();
        }
        self.commands_bar(ui, loader, running);
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
        egui::Panel::bottom("edit status")
            .frame(frame)
            .resizable(false)
            .show(ui, |ui| self.status(ui, loader, running));
        let Some(draft) = &mut self.draft else { return };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 4.0;
            for (subject, name) in [(Subject::Map, "Map"), (Subject::People, "People"), (Subject::Actions, "Actions")] {
                ui.selectable_value(&mut self.subject, subject, name);
            }
            let is_shown = self.shows_window && self.shows_dialogues;
            if ui.selectable_label(is_shown, "Dialogues").clicked() {
                (self.shows_window, self.shows_dialogues) = (!is_shown, true);
            }
        });
        ui.separator();
        let mut page = Page { root: draft.document.as_table_mut(), running, mistake: self.progress.mistake.as_ref() };
        page.mistake.iter().for_each(|mistake| mistake.is_shown.set(false));
        egui::ScrollArea::vertical().id_salt(self.subject as u8).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            match self.subject {
                Subject::Map => {
                    self.canvas.toolbar(ui);
                    if let Some(action) = page.places(ui, &mut self.place) {
                        (self.action.name, self.subject) = (action, Subject::Actions);
                    }
                }
                Subject::People => {
                    if page.groups(ui, &mut self.group) {
                        (self.shows_window, self.shows_dialogues) = (true, false);
                    }
                }
                Subject::Actions => page.actions(ui, &mut self.action),
            }
        });
    }

    fn commands_bar(&mut self, ui: &mut Ui, loader: &Loader, running: &Scenario) {
        let (is_unsaved, file) = (self.is_unsaved(), loader.recipe().file());
        let [can_undo, can_redo] = [Draft::can_undo, Draft::can_redo].map(|can| self.draft.as_ref().is_some_and(can));
        let mut button = |ui: &mut Ui, is_enabled, name: &str, hint: &str, command| {
            let button = ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(hint);
            self.commands.extend(button.clicked().then_some(command));
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.menu_button("File", |ui| {
                button(ui, true, "New scenario", "An empty floor", Command::New);
                button(ui, true, "Save as…", "Ctrl+Shift+S", Command::SaveAs);
                button(ui, is_unsaved, "Discard edits", "Go back to the saved scenario", Command::Discard);
                ui.separator();
                ui.checkbox(&mut self.restarts, "Restart whenever an edit needs it");
            });
            button(ui, is_unsaved || file.is_none(), "Save", "Ctrl+S", Command::Save);
            button(ui, can_undo, "Undo", "Ctrl+Z", Command::Undo);
            button(ui, can_redo, "Redo", "Ctrl+Shift+Z", Command::Redo);
        });
        let name =
            file.and_then(|file| file.file_name()).map_or(running.title(), |it| it.to_string_lossy().into_owned());
        let (state, colour) = match file {
            _ if is_unsaved => ("unsaved edits", theme::ACCENT),
            Some(_) => ("saved", theme::FAINT),
            None => ("has no file yet", theme::FAINT),
        };
        ui.label(RichText::new(format!("{}: {state}", theme::short(&name, 22))).size(12.0).color(colour));
    }

    fn status(&mut self, ui: &mut Ui, loader: &Loader, running: &Scenario) {
        self.problem.iter().for_each(|problem| warn(ui, problem));
        if self.is_unsaved() && loader.file_has_changed() {
            warn(
                ui,
                "Another program has saved the file. Discard your edits to load it, or save them under another name.",
            );
        }
        let Progress { mistake, refusal, waiting, news, .. } = &self.progress;
        if let Some(mistake) = mistake {
            warn(ui, "The edits have a mistake, so the run goes on without them.");
            if !mistake.is_shown.get() {
                let place =
                    if mistake.path.is_empty() { String::new() } else { format!("{}: ", mistake.path.join(".")) };
                warn(ui, &(place + &mistake.words));
                let form = match mistake.path.first().map(String::as_str) {
                    Some("places") => Some((Subject::Map, &mut self.place)),
                    Some("groups") => Some((Subject::People, &mut self.group)),
                    Some("actions") => Some((Subject::Actions, &mut self.action)),
                    _ => None,
                };
                if let Some(((subject, chosen), name)) = form.zip(mistake.path.get(1))
                    && ui.button("Show the mistake").clicked()
                {
                    (self.subject, chosen.name) = (subject, name.clone());
                }
            }
        } else if refusal.is_some() || waiting.is_some() {
            let words = match (refusal, waiting) {
                (Some(why), _) => format!("The edits wait for a restart, since {why}."),
                (None, key) => format!("`{}` only counts when a run starts.", key.as_deref().unwrap_or_default()),
            };
            ui.label(RichText::new(words).size(12.0).color(theme::ACCENT));
            self.commands.extend(ui.button("Restart with the edits").clicked().then_some(Command::Restart));
        } else {
            theme::note(ui, if news.is_empty() { "Edits apply to the run as you make them." } else { news });
        }
        let mut options = running.origin.overrides.arguments();
        options.extend(running.origin.overrides.agents.map(|_| "(counts are scaled)".to_owned()));
        if !options.is_empty() {
            theme::note(ui, format!("Overriding the file: {}", options.join(" ")));
        }
    }

    /// Draws the scenario's figures over the map, and lets the pointer change them.
    pub fn on_map(&mut self, ui: &Ui, lens: &mut Lens, world: &World) {
        if let Some(draft) = self.draft.as_mut().filter(|_| self.subject == Subject::Map && !self.prompt.is_leaving) {
            self.canvas.show(ui, lens, world, draft.document.as_table_mut(), &mut self.place.name);
        }
    }

    fn window(&mut self, ui: &Ui) {
        let Some(draft) = self.draft.as_mut().filter(|_| self.shows_window) else { return };
        let room = ui.ctx().content_rect();
        let window = egui::Window::new("Traits and dialogues")
            .open(&mut self.shows_window)
            .enabled(!self.prompt.is_leaving)
            .collapsible(false)
            .frame(theme::card().fill(theme::PANEL));
        let size = (room.size() - egui::vec2(300.0, 160.0)).clamp(egui::Vec2::ZERO, egui::vec2(820.0, 520.0));
        window.default_size(size).default_pos([270.0, 110.0]).show(ui.ctx(), |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.shows_dialogues, false, "Groups");
                ui.selectable_value(&mut self.shows_dialogues, true, "Dialogue graphs");
                // The window may cover the tab.
                self.progress.mistake.iter().for_each(|mistake| warn(ui, &format!("Not applied: {}", mistake.words)));
            });
            ui.separator();
            let root = draft.document.as_table_mut();
            if self.shows_dialogues {
                self.graph.show(ui, root);
            } else {
                choose(ui, "group", &mut self.group.name, &names_in(root, &["groups"]));
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| groups::show(ui, root, &self.group.name));
            }
        });
    }
}

/// A combo box. If `chosen` is not among the names, it becomes the first. Returns whether the user changed it.
fn choose(ui: &mut Ui, label: &str, chosen: &mut String, names: &[String]) -> bool {
    if !names.contains(chosen) {
        *chosen = names.first().cloned().unwrap_or_default();
    }
    let before = chosen.clone();
    ui.horizontal(|ui| {
        let (list, label) = (egui::ComboBox::from_id_salt(label).selected_text(&*chosen), ui.label(label));
        let list =
            list.show_ui(ui, |ui| names.iter().for_each(|name| drop(ui.selectable_value(chosen, name.clone(), name))));
        list.response.labelled_by(label.id);
    });
    *chosen != before
}
