//! The window in which groups and dialogues are edited, and saved to the scenario's file.

mod deletion;
mod draft;
mod graph;
mod groups;
mod keys;
mod links;
mod turn;

use draft::Draft;
use egui::{Button, Ui};
use graph::Graph;
use keys::names_in;

use super::{Recipe, theme};
use crate::{diagnostic, error::Result};

#[derive(Default)]
pub(super) struct Editor {
    draft: Option<Draft>,
    shows_dialogues: bool,
    group: String,
    graph: Graph,
    /// Why the scenario could not be edited or saved.
    problem: Option<String>,
}

impl Editor {
    /// Returns the recipe to run once an edit has been saved. Unsaved edits survive closing the window, and new runs.
    pub fn show(&mut self, ui: &Ui, is_open: &mut bool, recipe: &Recipe) -> Option<Recipe> {
        let window = egui::Window::new("Edit the scenario")
            .open(is_open)
            .collapsible(false)
            .frame(theme::card().fill(theme::PANEL));
        let shown = window.default_size([860.0, 520.0]).default_pos([12.0, 52.0]).show(ui.ctx(), |ui| {
            self.contents(ui, recipe).unwrap_or_else(|error| {
                self.problem = Some(diagnostic::plain(&error));
                None
            })
        });
        shown?.inner?
    }

    /// Call when a new run begins. It drops an unedited draft, since the file may have changed.
    pub fn refresh(&mut self) {
        self.draft.take_if(|draft| !draft.is_changed());
    }

    fn contents(&mut self, ui: &mut Ui, recipe: &Recipe) -> Result<Option<Recipe>> {
        if let Some(problem) = &self.problem {
            ui.label(egui::RichText::new(problem).monospace().color(theme::WARNING));
        }
        let draft = match &mut self.draft {
            Some(draft) => draft,
            none => none.insert(Draft::of(recipe)?),
        };
        let buttons = ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_dialogues, false, "Groups");
            ui.selectable_value(&mut self.shows_dialogues, true, "Dialogues");
            ui.separator();
            let is_changed = draft.is_changed();
            let clicks = ["Save", "Discard"].map(|name| ui.add_enabled(is_changed, Button::new(name)).clicked());
            theme::note(ui, format!("Saving writes {} and starts again.", draft.file().display()));
            clicks
        });
        ui.separator();
        let root = draft.document.as_table_mut();
        if self.shows_dialogues {
            self.graph.show(ui, root);
        } else {
            choose(ui, "group", &mut self.group, &names_in(root, &["groups"]));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| groups::show(ui, root, &self.group));
        }
        let [saves, discards] = buttons.inner;
        let saved = saves.then(|| draft.save()).transpose()?;
        if saves || discards {
            (self.draft, self.problem) = (saved.as_ref().map(Draft::of).transpose()?, None);
        }
        Ok(saved)
    }
}

/// A combo box. If `chosen` is not among the names, it becomes the first. Returns whether the user changed it.
fn choose(ui: &mut Ui, label: &str, chosen: &mut String, names: &[String]) -> bool {
    if !names.contains(chosen) {
        *chosen = names.first().cloned().unwrap_or_default();
    }
    let before = chosen.clone();
    egui::ComboBox::new(ui.scope_id().with(label), label).selected_text(&*chosen).show_ui(ui, |ui| {
        names.iter().for_each(|name| drop(ui.selectable_value(chosen, name.clone(), name)));
    });
    *chosen != before
}
