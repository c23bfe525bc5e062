//! Fields for the keys of one table of a scenario. Each shows the key's description, and the mistake that is in it.

use std::{cell::Cell, sync::LazyLock};

use egui::{ComboBox, Response, RichText, TextEdit, Ui, text::LayoutJob};
use serde_json::Value as Json;
use toml_edit::{Array, Document, Item, TableLike, Value};

use super::keys::{get, put, remove};
use crate::{error::Error, scenario, viewer::theme};

static SCHEMA: LazyLock<Json> = LazyLock::new(|| scenario::schema().parse().unwrap_or_default());

/// The width of a field's label, in points.
const LABEL: f32 = 62.0;

/// Why an edited text does not load.
pub(super) struct Mistake {
    /// The keys that lead to it. Empty if it is not in the text.
    pub path: Vec<String>,
    pub words: String,
    /// Whether a field has shown it.
    pub is_shown: Cell<bool>,
}

pub(super) fn words_of(error: &Error) -> String {
    error.help.iter().fold(error.message.clone(), |message, help| format!("{message}; {help}"))
}

pub(super) fn warn(ui: &mut Ui, words: &str) {
    // A list of every name in formulas would push the form out of the tab. The label shows the rest on hover.
    let mut words =
        LayoutJob::simple(words.to_owned(), egui::FontId::proportional(12.0), theme::WARNING, ui.available_width());
    words.wrap.max_rows = 4;
    ui.label(ui.painter().layout_job(words));
}

impl Mistake {
    pub fn of(error: &Error, text: &str) -> Self {
        let site = error.site.as_ref().filter(|site| site.source.text == text && !site.span.is_empty());
        let path = site.zip(Document::parse(text).ok()).and_then(|(site, it)| path_to(it.as_table(), site.span.start));
        Self { path: path.unwrap_or_default(), words: words_of(error), is_shown: Cell::new(false) }
    }
}

/// The keys that lead to the innermost key or value at a byte of a document.
fn path_to(table: &dyn TableLike, at: usize) -> Option<Vec<String>> {
    table.iter().find_map(|(key, item)| {
        let inner = match item.as_array_of_tables() {
            Some(list) => list.iter().find_map(|table| path_to(table, at)),
            None => item.as_table_like().and_then(|table| path_to(table, at)),
        };
        let is_here = [table.key(key)?.span(), item.span()].into_iter().flatten().any(|span| span.contains(&at));
        inner.or(is_here.then(Vec::new)).map(|inner| [vec![key.to_owned()], inner].concat())
    })
}

/// A value as it is typed: a formula has no quotes.
fn typed(item: Option<&Item>) -> String {
    match item.cloned().map(Item::into_value) {
        Some(Ok(Value::String(text))) => text.into_value(),
        Some(Ok(value)) => value.decorated("", "").to_string(),
        _ => String::new(),
    }
}

/// Whatever is not a number, a boolean, a list or a table is a formula or a name.
fn value_of(text: &str) -> Value {
    match text.trim().parse::<Value>() {
        Ok(value) if !value.is_datetime() && value.as_float().is_none_or(f64::is_finite) => value,
        _ => text.trim().into(),
    }
}

fn names_at(table: &dyn TableLike, key: &str) -> Vec<String> {
    match table.get(key).and_then(Item::as_value) {
        Some(Value::Array(list)) => list.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        one => Vec::from_iter(one.and_then(Value::as_str).map(str::to_owned)),
    }
}

/// A label with a widget beside it.
pub(super) fn row(ui: &mut Ui, label: &str, about: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let shown = ui.horizontal_top(|ui| {
        let label = ui.allocate_ui_with_layout(
            egui::vec2(LABEL, 22.0),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_width(LABEL);
                ui.add(egui::Label::new(RichText::new(label).size(13.0)).truncate())
            },
        );
        let label = if about.is_empty() { label.inner } else { label.inner.on_hover_text(about) };
        add(ui).labelled_by(label.id)
    });
    shown.inner
}

/// A field that wraps its text and is left with Enter. It shows `present` until it is typed in, and returns its text.
pub(super) fn text_field(ui: &mut Ui, label: &str, about: &str, hint: &str, present: &str) -> (Response, String) {
    let id = ui.scope_id().with(("field", label));
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| present.to_owned());
    let field = row(ui, label, about, |ui| {
        let field = TextEdit::multiline(&mut text).id(id).desired_rows(1).return_key(None).hint_text(hint);
        ui.add(field.desired_width(ui.available_width()))
    });
    if field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        field.surrender_focus();
    }
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| _ = data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    (field, text)
}

pub(super) struct Form<'a> {
    pub ui: &'a mut Ui,
    pub table: &'a mut dyn TableLike,
    /// The keys that lead to the table.
    pub path: &'a [&'a str],
    pub mistake: Option<&'a Mistake>,
}

impl Form<'_> {
    fn schema(&self, keys: &[&str]) -> &'static Json {
        self.path
            .iter()
            .chain(keys)
            .fold(&*SCHEMA, |schema, key| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]))
    }

    fn about(&self, keys: &[&str]) -> &'static str {
        self.schema(keys)["description"].as_str().unwrap_or_default()
    }

    /// Shows the mistake, if it is under these keys and has not been shown yet.
    pub fn explain(&mut self, keys: &[&str]) {
        let own = Vec::from_iter(self.path.iter().chain(keys).map(|&key| key.to_owned()));
        if let Some(mistake) = self.mistake.filter(|it| it.path.starts_with(&own) && !it.is_shown.replace(true)) {
            warn(self.ui, &mistake.words);
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// A field for a number, a formula or a list. Emptying it removes the key.
    pub fn value(&mut self, key: &str) {
        self.value_as(key, &[key]);
    }

    pub fn value_as(&mut self, label: &str, keys: &[&str]) {
        let (schema, present) = (self.schema(keys), typed(get(self.table, keys)));
        let usual = Some(&schema["default"]).filter(|it| it.is_number() || it.is_boolean());
        let hint = usual.map(Json::to_string).unwrap_or_default();
        let about = self.about(keys);
        let (field, text) = text_field(self.ui, label, about, &hint, &present);
        if field.changed() {
            // `put` would take `true` and 1 for the same value.
            put(self.table, keys, "");
            put(self.table, keys, if schema["type"] == "string" { text.as_str().into() } else { value_of(&text) });
        }
        if field.lost_focus() && text.trim().is_empty() {
            remove(self.table, keys);
        }
        self.explain(keys);
    }

    /// A switch that is off by default.
    pub fn switch(&mut self, key: &str) {
        let mut is_on = self.table.get(key).and_then(Item::as_bool).unwrap_or_default();
        let about = self.about(&[key]);
        if row(self.ui, key, about, |ui| ui.checkbox(&mut is_on, "")).changed() {
            if is_on { put(self.table, &[key], true) } else { remove(self.table, &[key]) }
        }
        self.explain(&[key]);
    }

    /// A list to pick one name from. `none` is the word for leaving the key out.
    pub fn one_of(&mut self, key: &str, none: &str, names: &[impl AsRef<str>]) {
        let present = names_at(self.table, key);
        let mut picked = None;
        self.list(key, key, if present.is_empty() { none } else { &present[0] }, |ui| {
            let names = [None].into_iter().chain(names.iter().map(|name| Some(name.as_ref())));
            for name in names {
                if ui.selectable_label(name == present.first().map(String::as_str), name.unwrap_or(none)).clicked() {
                    picked = Some(name);
                }
            }
        });
        match picked {
            Some(Some(name)) => put(self.table, &[key], name),
            Some(None) => remove(self.table, &[key]),
            None => (),
        }
        self.explain(&[key]);
    }

    /// A list of the words that the schema gives a key, if it gives any.
    pub fn word(&mut self, key: &str, none: &str) {
        if let Some(words) = self.schema(&[key])["enum"].as_array() {
            self.one_of(key, none, &Vec::from_iter(words.iter().filter_map(Json::as_str)));
        }
    }

    /// A list to tick names in, after the first `skip` of those that the key has.
    pub fn some_of(&mut self, label: &str, key: &str, skip: usize, none: &str, names: &[String]) {
        let (before, mut ticked) = (names_at(self.table, key), names_at(self.table, key));
        let (fixed, free) = before.split_at(skip.min(before.len()));
        self.list(label, key, &if free.is_empty() { none.to_owned() } else { free.join(", ") }, |ui| {
            let others = free.iter().filter(|name| !names.contains(name));
            for name in names.iter().chain(others).filter(|name| !fixed.contains(name)) {
                let mut is_on = free.contains(name);
                if ui.checkbox(&mut is_on, name).changed() {
                    ticked.retain(|other| other != name);
                    ticked.extend(is_on.then(|| name.clone()));
                }
            }
        });
        match &ticked[..] {
            _ if ticked == before => (),
            [] => remove(self.table, &[key]),
            [one] => put(self.table, &[key], one),
            several => put(self.table, &[key], Array::from_iter(several)),
        }
        self.explain(&[key]);
    }

    fn list(&mut self, label: &str, key: &str, shown: &str, items: impl FnOnce(&mut Ui)) {
        let about = self.about(&[key]);
        row(self.ui, label, about, |ui| {
            let list = ComboBox::from_id_salt(label).width(ui.available_width()).truncate().selected_text(shown);
            list.show_ui(ui, items).response
        });
    }

    /// A field for each value in the table `key`, whose names are the user's, and one to add another.
    pub fn values_in(&mut self, key: &str, title: &str, hint: &str) {
        theme::note(self.ui, title).on_hover_text(self.about(&[key]));
        let inner = self.table.get(key).and_then(Item::as_table_like).map(TableLike::get_values).unwrap_or_default();
        let paths = inner.iter().map(|(keys, _)| Vec::from_iter(keys.iter().map(|key| key.get().to_owned())));
        let (paths, Self { ui, table, path, mistake }) = (Vec::from_iter(paths), self);
        ui.push_id(key, |ui| {
            let mut form = Form { ui, table: &mut **table, path, mistake: *mistake };
            for path in &paths {
                let keys = Vec::from_iter([key].into_iter().chain(path.iter().map(String::as_str)));
                form.value_as(&path.join("."), &keys);
            }
            let (field, name) = text_field(form.ui, "+", title, hint, "");
            let keys = Vec::from_iter([key].into_iter().chain(name.trim().split('.')));
            let is_new = !keys.contains(&"") && get(form.table, &keys).is_none();
            if field.accessible_name(format!("new in {key}")).lost_focus() && is_new {
                put(form.table, &keys, 0);
            }
            form.explain(&[key]);
        });
    }
}
