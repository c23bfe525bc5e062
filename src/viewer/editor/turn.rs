//! The form for one node of a dialogue: its lines, and its answers with what they do.

use egui::{Button, CollapsingHeader, Ui};
use toml_edit::{Array, InlineTable, Item, TableLike, Value};

use super::{
    choose,
    keys::{edit_text, get, names_in, put, remove, tables_in, text_at},
};
use crate::{
    scenario::layers::{
        dialogue::MAX_ANSWERS,
        episodes::{EPISODES, MOST_INTENSE},
    },
    viewer::theme,
};

/// The names that an answer can use.
pub(super) struct Choices {
    pub nodes: Vec<String>,
    pub goals: Vec<String>,
    pub quirks: Vec<String>,
}

const NOTHING: &str = "(none)";

pub(super) fn show(ui: &mut Ui, node: &mut dyn TableLike, choices: &Choices) {
    edit_text(ui, node, &["say"], "says", false);
    CollapsingHeader::new("In an episode").show_unindented(ui, |ui| {
        EPISODES.into_iter().for_each(|episode| edit_text(ui, node, &["say_in", episode], episode, true));
    });
    let (answers, mut removed) = (tables_in(node, "answers"), None);
    let has_room = answers.len() < MAX_ANSWERS;
    for (n, table) in answers.into_iter().enumerate() {
        ui.push_id(n, |ui| {
            theme::section(ui, &format!("Answer {}", n + 1));
            answer(ui, table, choices);
            removed = removed.or(ui.small_button("Remove").clicked().then_some(n));
        });
    }
    let added = ui.add_enabled(has_room, Button::new("New answer")).clicked();
    let added = added.then(|| InlineTable::from_iter([("say", "Goodbye.")]));
    match node.get_mut("answers") {
        Some(Item::ArrayOfTables(list)) => {
            removed.into_iter().for_each(|n| drop(list.remove(n)));
            list.extend(added.map(InlineTable::into_table));
        }
        Some(Item::Value(Value::Array(list))) => {
            removed.into_iter().for_each(|n| drop(list.remove(n)));
            list.extend(added);
        }
        _ => added.into_iter().for_each(|added| put(node, &["answers"], Array::from_iter([added]))),
    }
}

/// A combo box with a "(none)" entry. Returns the new choice if the user changed it: `Some(None)` for "(none)".
fn pick(ui: &mut Ui, label: &str, present: &str, names: &[String]) -> Option<Option<String>> {
    let (mut chosen, names) = (present.to_owned(), [&[NOTHING.to_owned()], names].concat());
    choose(ui, label, &mut chosen, &names).then(|| Some(chosen).filter(|chosen| chosen != NOTHING))
}

fn answer(ui: &mut Ui, table: &mut dyn TableLike, choices: &Choices) {
    edit_text(ui, table, &["say"], "words", false);
    for (label, path, names) in
        [("leads to", &["to"][..], &choices.nodes), ("gives a goal", &["set", "goal"], &choices.goals)]
    {
        match pick(ui, label, &text_at(table, path), names) {
            Some(Some(name)) => put(table, path, name),
            Some(None) => remove(table, path),
            None => (),
        }
    }
    let effects = [
        ("stirs", ["add", "intensity"], &EPISODES.map(str::to_owned)[..], Value::from(MOST_INTENSE as i64)),
        ("sets off", ["set", "trigger"], &choices.quirks, Value::from(true)),
    ];
    for (label, [how, what], names, value) in effects {
        let present = names_in(table, &[how, what]).into_iter().next().unwrap_or_default();
        if let Some(chosen) = pick(ui, label, &present, names) {
            let value = get(table, &[how, what, &present]).and_then(Item::as_value).cloned().unwrap_or(value);
            remove(table, &[how, what, &present]);
            chosen.into_iter().for_each(|name| put(table, &[how, what, &name], value.clone()));
        }
    }
}
