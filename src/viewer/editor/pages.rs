//! The forms of the Edit tab: for the scenario, a place, a group and an action.

use egui::{ComboBox, DragValue, Ui};
use toml_edit::{InlineTable, Item, Table, Value};

use super::{
    entries::{ACTIONS, GROUPS, PLACES, Section},
    fields::{Form, Mistake, row, text_field, warn, words_of},
    keys::{get, names_in, number, table_at},
    numbers::{list, write},
};
use crate::{
    scenario::{Scenario, object_names},
    viewer::theme,
    world::MAX_SIDE,
};

/// The entry of a section whose form is shown.
#[derive(Default)]
pub(super) struct Chosen {
    /// Empty for none.
    pub name: String,
    /// The entry that could not be renamed, and why.
    refusal: Option<(String, String)>,
}

pub(super) struct Page<'a> {
    pub root: &'a mut Table,
    /// The scenario of the run, which may be behind the edits.
    pub running: &'a Scenario,
    pub mistake: Option<&'a Mistake>,
}

impl Page<'_> {
    fn form(&mut self, ui: &mut Ui, path: &[&str], fields: impl FnOnce(&mut Form)) {
        ui.push_id(path, |ui| fields(&mut Form { ui, table: table_at(self.root, path), path, mistake: self.mistake }));
    }

    /// The list of a section's entries, and the name of the chosen one. Returns whether one is chosen.
    fn heading(&mut self, ui: &mut Ui, section: Section, chosen: &mut Chosen, none: Option<&str>) -> bool {
        let names = names_in(self.root, &[section.key]);
        if !names.contains(&chosen.name) {
            chosen.name = names.first().filter(|_| none.is_none()).cloned().unwrap_or_default();
        }
        row(ui, section.noun, "", |ui| {
            let shown = if chosen.name.is_empty() { none.unwrap_or_default() } else { &chosen.name };
            let list = ComboBox::from_id_salt(section.key).width(ui.available_width()).truncate().selected_text(shown);
            let items = |ui: &mut Ui| {
                none.into_iter().for_each(|none| drop(ui.selectable_value(&mut chosen.name, String::new(), none)));
                names.iter().for_each(|name| drop(ui.selectable_value(&mut chosen.name, name.clone(), name)));
            };
            list.show_ui(ui, items).response
        });
        if !get(self.root, &[section.key, &chosen.name]).is_some_and(Item::is_table_like) {
            return false;
        }
        ui.separator();
        let about = "It is changed wherever the scenario refers to it.";
        let (field, name) = ui.push_id(&chosen.name, |ui| text_field(ui, "name", about, "", &chosen.name)).inner;
        let name = name.trim().replace(' ', "_");
        if field.lost_focus() && name != chosen.name {
            match section.rename(self.root, &chosen.name, &name) {
                Ok(()) => *chosen = Chosen { name, refusal: None },
                Err(error) => chosen.refusal = Some((chosen.name.clone(), words_of(&error))),
            }
        }
        chosen.refusal.take_if(|refusal| refusal.0 != chosen.name);
        chosen.refusal.iter().for_each(|refusal| warn(ui, &refusal.1));
        true
    }

    /// The places that `go` and `spawn` can name.
    fn destinations(&self) -> Vec<String> {
        let mut names = names_in(self.root, &["places"]);
        names.retain(|name| ["obstacle", "door"].iter().all(|key| get(self.root, &["places", name, key]).is_none()));
        let of_map = object_names(&self.running.world).into_iter().map(str::to_owned);
        let of_map = Vec::from_iter(of_map.filter(|name| !names.contains(name)));
        [names, of_map].concat()
    }

    /// Returns the name of an action that it has added.
    pub fn places(&mut self, ui: &mut Ui, chosen: &mut Chosen) -> Option<String> {
        if !self.heading(ui, PLACES, chosen, Some("(none selected)")) {
            self.scenario(ui);
            return None;
        }
        self.form(ui, &["places", &chosen.name], |form| {
            let shape = ["rect", "circle", "polygon", "scatter"].into_iter().find(|key| form.has(key));
            let has_spots = ["spots", "scatter", "waypoint", "spare"].iter().any(|key| form.has(key));
            shape.into_iter().for_each(|key| form.value(key));
            if form.has("obstacle") {
                form.word("obstacle", "(not a wall)");
            } else if form.has("door") {
                form.word("door", "(not a door)");
            } else if has_spots {
                form.switch("exit");
                ["radius", "capacity", "servers", "queue"].into_iter().for_each(|key| form.value(key));
            } else {
                form.switch("exit");
                ["speed", "cost", "one_way"].into_iter().for_each(|key| form.value(key));
                form.word("door", "(not a door)");
                form.word("obstacle", "(not a wall)");
            }
            form.word(if form.has("obstacle") { "wall_look" } else { "look" }, "(as usual)");
            form.explain(&[]);
        });
        let can_be_gone_to = self.destinations().contains(&chosen.name);
        let buttons = ui.horizontal_wrapped(|ui| {
            let sends = can_be_gone_to && ui.button("Send people here").on_hover_text("Adds an action").clicked();
            if ui.button("Delete place").clicked() {
                PLACES.remove(self.root, &chosen.name);
            }
            sends
        });
        buttons.inner.then(|| {
            let action = InlineTable::from_iter([("go", Value::from(&chosen.name)), ("score", 1.into())]);
            ACTIONS.add(self.root, &format!("go_to_{}", chosen.name), action)
        })
    }

    fn scenario(&mut self, ui: &mut Ui) {
        let floors = names_in(self.root, &["floors"]);
        let grounds = floors.iter().map(|name| vec!["floors", name]).chain([vec!["world"]]);
        for path in grounds {
            let size = get(self.root, &[&path[..], &["size"]].concat()).and_then(Item::as_array);
            let mut size = Vec::from_iter(size.into_iter().flatten().filter_map(number));
            if size.len() != 2 {
                continue;
            }
            theme::section(ui, path.get(1).unwrap_or(&"Floor"));
            self.form(ui, &path, |form| {
                let changes = ["width", "height"].into_iter().zip(&mut size).map(|(label, side)| {
                    let side = DragValue::new(side).range(0.5..=MAX_SIDE).speed(0.2).max_decimals(1).suffix(" m");
                    row(form.ui, label, "", |ui| ui.add(side.clamp_existing_to_range(false))).changed()
                });
                if changes.fold(false, |any, changed| any | changed) {
                    write(form.table, "size", list(size));
                }
                form.explain(&[]);
            });
        }
        theme::section(ui, "Scenario");
        self.form(ui, &[], |form| {
            form.value_as("about", &["description"]);
            form.value("seconds");
        });
    }

    /// Returns whether the window of traits is asked for.
    pub fn groups(&mut self, ui: &mut Ui, chosen: &mut Chosen) -> bool {
        /// The size of a new group.
        const COUNT: i64 = 20;
        let is_last = names_in(self.root, &["groups"]).len() < 2;
        ui.horizontal(|ui| {
            if ui.button("Add group").clicked() {
                chosen.name = GROUPS.add(self.root, "crowd", InlineTable::from_iter([("count", COUNT)]));
            }
            let button = ui.add_enabled(!is_last, egui::Button::new("Remove group"));
            if button.on_disabled_hover_text("A scenario needs one group").clicked() {
                GROUPS.remove(self.root, &chosen.name);
            }
        });
        if !self.heading(ui, GROUPS, chosen, None) {
            return false;
        }
        let places = self.destinations();
        self.form(ui, &["groups", &chosen.name], |form| {
            form.value("count");
            form.one_of("spawn", if form.has("like") { "(inherited)" } else { "(anywhere)" }, &places);
            form.value("speed");
            if form.has("spawn") || form.has("arrivals") {
                form.value_as("arrivals", &["arrivals", "rate"]);
            }
            form.values_in("variables", "Variables of each agent", "a name, as hunger");
            form.explain(&[]);
        });
        ui.button("Traits and quirks").clicked()
    }

    pub fn actions(&mut self, ui: &mut Ui, chosen: &mut Chosen) {
        ui.horizontal(|ui| {
            if ui.button("Add action").clicked() {
                chosen.name = ACTIONS.add(self.root, "act", InlineTable::from_iter([("score", 0)]));
            }
            if ui.add_enabled(!chosen.name.is_empty(), egui::Button::new("Remove action")).clicked() {
                ACTIONS.remove(self.root, &chosen.name);
            }
        });
        if !self.heading(ui, ACTIONS, chosen, None) {
            theme::note(ui, "People stand still until they have an action. Each takes the one that scores highest.");
            return;
        }
        let (places, groups) = (self.destinations(), names_in(self.root, &["groups"]));
        let partners = [vec!["neighbour".to_owned()], names_in(self.root, &["ties"])].concat();
        self.form(ui, &["actions", &chosen.name], |form| {
            form.some_of("groups", "groups", 0, "(everyone)", &groups);
            let target = ["go", "with", "patrol", "flee"].into_iter().find(|key| form.has(key));
            match target {
                Some("go") => {
                    form.one_of("go", "(nowhere)", &places);
                    form.some_of("or", "go", 1, "(nowhere else)", &places);
                }
                Some("with") => form.one_of("with", "(nobody)", &partners),
                Some("patrol") => form.one_of("patrol", "(nowhere)", &places),
                Some(key) => form.value(key),
                None => {
                    form.one_of("go", "(nowhere)", &places);
                    form.one_of("with", "(nobody)", &partners);
                }
            }
            ["score", "when", "needs", "seconds", "until", "chance", "pace"]
                .into_iter()
                .for_each(|key| form.value(key));
            if form.has("with") {
                form.value("consent");
            }
            form.value("icon");
            form.values_in("add", "When it is done, add to", "a name, as energy");
            form.values_in("set", "and set", "a name, as hunger");
            form.explain(&[]);
        });
    }
}
