//! The editor's page for dialogues: nodes that can be dragged about, and answers that can be dragged to a node.

use egui::{
    Button, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use toml_edit::{Array, Item, Table, TableLike, Value};

use super::{
    choose,
    deletion::Deletion,
    keys::{get, names_in, number, put, remove, table_at, tables_in, text_at},
    links,
    turn::{self, Choices},
};
use crate::viewer::theme;

const WIDTH: f32 = 190.0;
const ROW: f32 = 20.0;
/// The room for arrows round the outermost nodes.
const MARGIN: f32 = 44.0;

#[derive(Default)]
pub(super) struct Graph {
    dialogue: String,
    node: String,
    deletion: Option<Deletion>,
}

/// A node as it is drawn.
struct Card {
    name: String,
    say: String,
    /// Each answer's words, and the node that it leads to.
    answers: Vec<[String; 2]>,
    otherwise: String,
    rect: Rect,
}

impl Card {
    /// A node with no `position` is laid out in one of two columns.
    fn of(n: usize, name: &str, node: &mut dyn TableLike, origin: Pos2) -> Self {
        let axis = |n| number(get(node, &["position"])?.as_array()?.get(n)?).map(|at| at as f32);
        let usual = vec2(20.0 + (n % 2) as f32 * (WIDTH + 80.0), 40.0 + n as f32 * 110.0);
        let corner = origin + axis(0).zip(axis(1)).map_or(usual, Vec2::from).max(Vec2::ZERO);
        let [say, otherwise] = ["say", "otherwise"].map(|key| text_at(node, &[key]));
        let answers =
            tables_in(node, "answers").into_iter().map(|answer| ["say", "to"].map(|key| text_at(answer, &[key])));
        let answers = Vec::from_iter(answers);
        let rect = Rect::from_min_size(corner, vec2(WIDTH, ROW * (2.5 + answers.len() as f32)));
        Self { name: name.to_owned(), say, answers, otherwise, rect }
    }

    /// The connector at the right of a row. The rows are the node's name, its line, and then its answers.
    fn port(&self, row: usize) -> Pos2 {
        self.rect.right_top() + vec2(0.0, ROW * (row as f32 + 0.75))
    }

    fn draw(&self, ui: &Ui, is_selected: bool) {
        let edge = Stroke::new(1.0, if is_selected { theme::ACCENT } else { theme::FAINT });
        ui.painter().rect(self.rect, 5.0, theme::RAISED, edge, egui::StrokeKind::Inside);
        let answers = self.answers.iter().map(|answer| (&answer[0], theme::FAINT));
        let rows = [(&self.name, theme::ACCENT), (&self.say, theme::BRIGHT)].into_iter().chain(answers);
        for (row, (text, colour)) in rows.enumerate() {
            let mut words = LayoutJob::simple_singleline(text.clone(), FontId::proportional(12.0), colour);
            words.wrap = TextWrapping::truncate_at_width(WIDTH - 18.0);
            let words = ui.painter().layout_job(words);
            ui.painter().galley(pos2(self.rect.left() + 8.0, self.port(row).y - words.size().y / 2.0), words, colour);
        }
    }
}

/// Adds a table under the first name of `stem1`, `stem2` and so on that is free.
fn add_table(parent: &mut dyn TableLike, stem: &str, table: Table) -> String {
    let name = (1..).map(|n| format!("{stem}{n}")).find(|name| !parent.contains_key(name)).expect("one is free");
    parent.insert(&name, Item::Table(table));
    name
}

/// An implicit table that holds `inner`: TOML writes no heading of its own for it.
fn holder(key: &str, inner: Table) -> Table {
    let mut table = Table::from_iter([(key, Item::Table(inner))]);
    table.set_implicit(true);
    table
}

impl Graph {
    pub fn show(&mut self, ui: &mut Ui, root: &mut dyn TableLike) {
        ui.horizontal_wrapped(|ui| self.buttons(ui, root));
        self.deletion.take_if(|deletion| deletion.ask(ui, root));
        theme::note(
            ui,
            "Drag a node to move it, and an answer's dot to the node that it leads to. Orange is `otherwise`.",
        );
        let nodes = names_in(root, &["dialogues", &self.dialogue, "nodes"]);
        let Some(first) = nodes.first() else { return };
        if !nodes.contains(&self.node) {
            self.node.clone_from(first);
        }
        let choices = Choices { goals: names_in(root, &["goals"]), quirks: names_in(root, &["quirks"]), nodes };
        let nodes = table_at(root, &["dialogues", &self.dialogue, "nodes"]);
        egui::Panel::right("node").resizable(false).exact_size(296.0).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| turn::show(ui, table_at(nodes, &[&self.node]), &choices));
        });
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| self.canvas(ui, nodes, &choices.nodes));
    }

    fn buttons(&mut self, ui: &mut Ui, root: &mut dyn TableLike) {
        let (dialogues, blank) = (names_in(root, &["dialogues"]), Table::from_iter([("say", "Hello.")]));
        choose(ui, "dialogue", &mut self.dialogue, &dialogues);
        if ui.button("New dialogue").clicked() {
            let dialogue = holder("nodes", holder("hello", blank));
            if dialogues.is_empty() {
                self.dialogue = "talk".to_owned();
                root.insert("dialogues", Item::Table(holder(&self.dialogue, dialogue)));
            } else {
                self.dialogue = add_table(table_at(root, &["dialogues"]), "talk", dialogue);
            }
        } else if !dialogues.is_empty() {
            self.choose_groups(ui, root);
            let nodes = table_at(root, &["dialogues", &self.dialogue, "nodes"]);
            if ui.button("New node").clicked() {
                self.node = add_table(nodes, "node", blank);
            }
            let has_others = nodes.len() > 1;
            let of_node = ui.add_enabled(has_others, Button::new("Delete node"));
            let of_node = of_node.on_disabled_hover_text("A dialogue needs one node").clicked();
            if ui.button("Delete dialogue").clicked() || of_node {
                let (node, heir) = (of_node.then(|| self.node.clone()), text_at(nodes, &[&self.node, "otherwise"]));
                self.deletion = Some(Deletion { dialogue: self.dialogue.clone(), node, heir });
            }
        }
    }

    fn choose_groups(&self, ui: &mut Ui, root: &mut dyn TableLike) {
        let (all, path) = (names_in(root, &["groups"]), ["dialogues", &self.dialogue, "groups"]);
        let has = |name: &String| match get(root, &path) {
            Some(Item::Value(Value::Array(list))) => list.iter().any(|group| group.as_str() == Some(name)),
            named => named.is_none_or(|group| group.as_str() == Some(name)),
        };
        let mut groups = Vec::from_iter(all.iter().map(|name| (name, has(name))));
        let menu = ui.menu_button("Who has it", |ui| {
            groups.iter_mut().map(|(name, has)| ui.checkbox(has, *name)).filter(egui::Response::changed).count()
        });
        if menu.inner.is_some_and(|changes| changes > 0) {
            put(root, &path, Array::from_iter(groups.iter().filter(|group| group.1).map(|group| group.0)));
        }
    }

    /// The selected node's arrows are bright, and on top.
    fn arrows(&self, ui: &Ui, cards: &[Card]) {
        let (rects, mut lanes) = (Vec::from_iter(cards.iter().map(|card| card.rect)), 0..);
        let mut arrows = Vec::new();
        for card in cards {
            let is_selected = card.name == self.node;
            let colour = if is_selected { theme::BRIGHT } else { theme::FAINT };
            let answers = (2..).zip(&card.answers).map(|(row, answer)| (row, &answer[1], colour));
            for (row, to, colour) in answers.chain([(0, &card.otherwise, theme::WARNING)]) {
                let Some((next, lane)) = cards.iter().find(|next| next.name == *to).zip(lanes.next()) else { continue };
                let way = links::route(card.port(row), next.port(0) - vec2(WIDTH, 0.0), &rects, lane);
                arrows.push((is_selected, way, colour));
            }
        }
        arrows.sort_by_key(|arrow| arrow.0);
        arrows.iter().for_each(|(_, way, colour)| links::draw(ui.painter(), way, *colour));
    }

    fn canvas(&mut self, ui: &mut Ui, nodes: &mut dyn TableLike, names: &[String]) {
        let origin = ui.cursor().min + vec2(MARGIN / 2.0, 0.0);
        let cards = names.iter().enumerate().map(|(n, name)| Card::of(n, name, table_at(nodes, &[name]), origin));
        let cards = Vec::from_iter(cards);
        cards.iter().for_each(|card| card.draw(ui, card.name == self.node));
        self.arrows(ui, &cards);
        for card in &cards {
            let node = table_at(nodes, &[&card.name]);
            ui.expand_to_include_rect(Rect::from_min_max(card.rect.min, card.rect.max + Vec2::splat(MARGIN)));
            let held = ui.interact(card.rect, ui.scope_id().with(&card.name), Sense::click_and_drag());
            held.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("node {}", card.name)));
            if held.clicked() || held.drag_started() {
                self.node.clone_from(&card.name);
            }
            if held.drag_delta() != Vec2::ZERO {
                let corner = card.rect.min - origin + held.drag_delta();
                put(node, &["position"], Array::from_iter([corner.x, corner.y].map(|at| at.round() as i64)));
            }
            for (row, answer) in (2..).zip(tables_in(node, "answers")) {
                let dot = Rect::from_center_size(card.port(row), Vec2::splat(16.0));
                let held = ui.interact(dot, ui.scope_id().with((&card.name, row)), Sense::drag());
                ui.painter().circle_filled(dot.center(), if held.hovered() { 6.0 } else { 4.0 }, theme::BRIGHT);
                let Some(pointer) = held.interact_pointer_pos() else { continue };
                links::draw(ui.painter(), &[dot.center(), pointer], theme::ACCENT);
                match cards.iter().find(|next| next.rect.contains(pointer)) {
                    _ if !held.drag_stopped() || dot.contains(pointer) => (),
                    Some(next) => put(answer, &["to"], &next.name),
                    None => remove(answer, &["to"]),
                }
            }
        }
    }
}
