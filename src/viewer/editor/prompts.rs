//! The editor's questions: under what name to save, and what is to become of unsaved edits.

use egui::{
    Id, Key, Modal, RichText, Ui,
    text::{CCursor, CCursorRange},
};

use super::fields::warn;
use crate::viewer::theme;

#[derive(Default)]
pub(super) struct Prompt {
    /// The name to save under, while it is being typed.
    pub name: Option<String>,
    /// Whether the user has asked to close the window, and whether it may now close.
    pub wants_to_close: bool,
    pub is_closing: bool,
    /// Whether another scenario is being loaded, so that an edit would be lost.
    pub is_leaving: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Save,
    Discard,
    Cancel,
}

fn ask(
    ui: &Ui,
    title: &str,
    problem: Option<&str>,
    contents: impl FnOnce(&mut Ui) -> Option<Answer>,
) -> Option<Answer> {
    let modal = Modal::new(Id::unique(title)).frame(theme::card().fill(theme::PANEL).inner_margin(18));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width(380.0);
        ui.label(RichText::new(title).heading().color(theme::BRIGHT));
        let answer = contents(ui);
        problem.into_iter().for_each(|problem| warn(ui, problem));
        answer
    });
    shown.inner.or_else(|| shown.should_close().then_some(Answer::Cancel))
}

fn buttons(ui: &mut Ui, answers: &[(&str, Answer)]) -> Option<Answer> {
    ui.add_space(6.0);
    ui.horizontal(|ui| answers.iter().fold(None, |answer, it| ui.button(it.0).clicked().then_some(it.1).or(answer)))
        .inner
}

pub(super) fn name(ui: &Ui, name: &mut String, folder: &str, problem: Option<&str>) -> Option<Answer> {
    ask(ui, "Save the scenario", problem, |ui| {
        let label = ui.label("File name");
        let field = ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY)).labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
            // What is typed replaces the name that is offered.
            let mut state = egui::TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(name.chars().count()))));
            state.store(ui.ctx(), field.id);
        }
        theme::note(ui, format!("In {folder}"));
        buttons(ui, &[("Save the file", Answer::Save), ("Cancel", Answer::Cancel)])
            .or(is_entered.then_some(Answer::Save))
    })
}

/// `deed` is what would lose the edits.
pub(super) fn unsaved(ui: &Ui, scenario: &str, deed: &str, problem: Option<&str>) -> Option<Answer> {
    ask(ui, "Save your edits?", problem, |ui| {
        ui.label(format!("The edits to {scenario} will be lost if you {deed} without saving them."));
        buttons(ui, &[("Save them", Answer::Save), ("Discard them", Answer::Discard), ("Cancel", Answer::Cancel)])
    })
}
