//! Reading and changing a TOML document by paths of keys, in whichever style it is written.

use toml_edit::{InlineTable, Item, TableLike, Value};

pub(super) fn get<'a>(table: &'a dyn TableLike, path: &[&str]) -> Option<&'a Item> {
    path[1..].iter().try_fold(table.get(path[0])?, |item, key| item.get(key))
}

pub(super) fn text_at(table: &dyn TableLike, path: &[&str]) -> String {
    get(table, path).and_then(Item::as_str).unwrap_or_default().to_owned()
}

/// A boolean counts as 0 or 1.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).or(value.as_bool().map(f64::from))
}

pub(super) fn names_in(table: &dyn TableLike, path: &[&str]) -> Vec<String> {
    let inner = get(table, path).and_then(Item::as_table_like);
    inner.into_iter().flat_map(TableLike::iter).map(|(name, _)| name.to_owned()).collect()
}

fn append(table: &mut dyn TableLike, key: &str, value: Value) {
    close_up(table);
    table.insert(key, Item::Value(value));
}

/// Removes the space before an inline table's closing brace, which would otherwise come before a new comma.
fn close_up(table: &mut dyn TableLike) {
    match table.iter_mut().last().and_then(|(_, item)| item.as_value_mut()) {
        Some(Value::InlineTable(inner)) if inner.is_dotted() => close_up(inner),
        Some(last) if last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ") => {
            last.decor_mut().set_suffix("")
        }
        _ => (),
    }
}

/// The table at a path. Missing tables are created with dotted keys.
pub(super) fn table_at<'a>(table: &'a mut dyn TableLike, path: &[&str]) -> &'a mut dyn TableLike {
    path.iter().fold(table, |table, key| {
        if !table.get(key).is_some_and(Item::is_table_like) {
            let mut inner = InlineTable::new();
            inner.set_dotted(true);
            append(table, key, inner.into());
        }
        table.get_mut(key).and_then(Item::as_table_like_mut).expect("it was just made one")
    })
}

/// Sets a value, and keeps the comments round the old one.
pub(super) fn put(table: &mut dyn TableLike, path: &[&str], value: impl Into<Value>) {
    let (table, key, mut value) = (table_at(table, &path[..path.len() - 1]), path[path.len() - 1], value.into());
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if number(old).is_some() && number(old) == number(&value) => (),
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => append(table, key, value),
    }
}

/// Removes a key, and any tables that are then empty.
pub(super) fn remove(table: &mut dyn TableLike, path: &[&str]) {
    let inner = table.get_mut(path[0]).and_then(Item::as_table_like_mut).filter(|_| path.len() > 1);
    let goes = inner.map_or(path.len() == 1, |inner| {
        remove(inner, &path[1..]);
        inner.is_empty()
    });
    if goes {
        table.remove(path[0]);
    }
}

/// The tables in a list, whether that is an array of tables or an array of inline tables.
pub(super) fn tables_in<'a>(table: &'a mut dyn TableLike, key: &str) -> Vec<&'a mut dyn TableLike> {
    match table.get_mut(key) {
        Some(Item::ArrayOfTables(list)) => list.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(list))) => {
            list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// A field for a text. An `optional` one is removed when it is empty.
pub(super) fn edit_text(ui: &mut egui::Ui, table: &mut dyn TableLike, path: &[&str], label: &str, optional: bool) {
    let mut text = text_at(table, path);
    let field = ui.horizontal(|ui| {
        let label = ui.add_sized([56.0, 18.0], egui::Label::new(label));
        ui.add(egui::TextEdit::singleline(&mut text).desired_width(210.0)).labelled_by(label.id)
    });
    match field.inner.changed() {
        true if optional && text.is_empty() => remove(table, path),
        true => put(table, path, text),
        false => (),
    }
}
