//! Deleting a dialogue or one of its nodes, after saying what else that changes.

use egui::{Button, Id, Modal, RichText, Ui};
use toml_edit::TableLike;

use super::{
    choose,
    keys::{names_in, put, remove, table_at, tables_in, text_at},
};
use crate::viewer::theme;

/// A deletion that waits for the user's word.
pub(super) struct Deletion {
    pub dialogue: String,
    /// None for the whole dialogue.
    pub node: Option<String>,
    /// What takes the node's place as the `otherwise` of other nodes.
    pub heir: String,
}

impl Deletion {
    /// Returns whether the question has been answered.
    pub fn ask(&mut self, ui: &Ui, root: &mut dyn TableLike) -> bool {
        let modal = Modal::new(Id::unique("deletion")).frame(theme::card().fill(theme::PANEL).inner_margin(16));
        let shown = modal.show(ui.ctx(), |ui| {
            ui.set_width(360.0);
            let what =
                self.node.as_ref().map_or(format!("dialogue `{}`", self.dialogue), |node| format!("node `{node}`"));
            ui.label(RichText::new(format!("Delete the {what}?")).color(theme::BRIGHT));
            let can = self.consequences(ui, table_at(root, &["dialogues", &self.dialogue.clone(), "nodes"]));
            ui.add_space(6.0);
            ui.horizontal(|ui| [ui.add_enabled(can, Button::new("Delete")).clicked(), ui.button("Keep it").clicked()])
                .inner
        });
        let [deletes, keeps] = shown.inner;
        if deletes {
            self.carry_out(root);
        }
        deletes || keeps || shown.should_close()
    }

    /// Returns whether the dialogue can do without it.
    fn consequences(&mut self, ui: &mut Ui, nodes: &mut dyn TableLike) -> bool {
        let mut names = Vec::from_iter(nodes.iter().map(|(name, _)| name.to_owned()));
        let Some(node) = &self.node else {
            ui.label(format!("Its nodes go with it: {}.", names.join(", ")));
            return true;
        };
        if let [first, second, ..] = &names[..]
            && first == node
        {
            ui.label(format!("The dialogue will begin at `{second}`."));
        }
        names.retain(|name| name != node);
        for name in &names {
            for answer in tables_in(table_at(nodes, &[name]), "answers") {
                if text_at(answer, &["to"]) == *node {
                    ui.label(format!("In `{name}`, “{}” will end the dialogue.", text_at(answer, &["say"])));
                }
            }
        }
        let (falling, heirs): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| text_at(nodes, &[name, "otherwise"]) == *node);
        if falling.is_empty() {
            return true;
        }
        ui.label(format!("It is where `{}` falls back to.", falling.join("` and `")));
        if heirs.is_empty() {
            ui.colored_label(theme::WARNING, "Add another node to fall back to first.");
        } else {
            choose(ui, "fall back instead to", &mut self.heir, &heirs);
        }
        !heirs.is_empty()
    }

    fn carry_out(&self, root: &mut dyn TableLike) {
        let Some(node) = &self.node else { return remove(root, &["dialogues", &self.dialogue]) };
        let path = ["dialogues", &self.dialogue, "nodes"];
        for name in names_in(root, &path) {
            let other = table_at(table_at(root, &path), &[&name]);
            if text_at(other, &["otherwise"]) == *node {
                put(other, &["otherwise"], &self.heir);
            }
            let answers = tables_in(other, "answers").into_iter();
            answers.filter(|answer| text_at(*answer, &["to"]) == *node).for_each(|answer| remove(answer, &["to"]));
        }
        table_at(root, &path).remove(node);
    }
}
