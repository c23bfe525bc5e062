//! Adds, renames and removes a scenario's places, groups and actions.

use toml_edit::{InlineTable, Item, Key, Table, TableLike, Value, visit_mut::VisitMut};

use super::keys::{get, put, remove, table_at};
use crate::error::{Error, Result};

/// The table of a scenario that holds the entries of one kind, and how the rest of the file refers to them.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub key: &'static str,
    pub noun: &'static str,
    /// Keys whose values are such names; tables whose values are; and tables whose keys are.
    named_by: &'static [&'static str],
    named_in: &'static [&'static str],
    keys_of: &'static [&'static str],
    /// What comes before and after such a name in a formula.
    in_formulas: &'static [[&'static str; 2]],
}

pub(super) const PLACES: Section = Section {
    key: "places",
    noun: "place",
    named_by: &[
        "go",
        "patrol",
        "spawn",
        "place",
        "near",
        "lets_off_at",
        "open",
        "shut",
        "build",
        "clear",
        "spot_of",
        "unnamed",
    ],
    named_in: &["own"],
    keys_of: &["knows", "costs", "rooms"],
    in_formulas: &[["", ".open"], ["", ".built"]],
};

pub(super) const GROUPS: Section = Section {
    key: "groups",
    noun: "group",
    named_by: &["groups", "group", "like", "leader", "from", "with", "follow", "watch"],
    named_in: &["group_sets"],
    keys_of: &[],
    in_formulas: &[["group.", ""], ["other.group.", ""]],
};

pub(super) const ACTIONS: Section = Section {
    key: "actions",
    noun: "action",
    named_by: &["action", "do", "fight", "flee"],
    named_in: &[],
    keys_of: &[],
    in_formulas: &[["doing.", ""], ["other.doing.", ""], ["chosen_", ""]],
};

impl Section {
    /// Adds an entry after the others and in the style of the last, and returns its name: `stem`, or `stem_2` and so on.
    pub fn add(self, root: &mut Table, stem: &str, entry: InlineTable) -> String {
        let mut names = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}_{n}") });
        let name = names.find(|name| get(root, &[self.key, name]).is_none()).unwrap_or_default();
        let holder = root.entry(self.key).or_insert_with(|| {
            let mut holder = Table::new();
            holder.set_implicit(true);
            holder.into()
        });
        let has_heading = |item: &Item| item.as_table().is_some_and(|table| !table.is_dotted());
        match holder.as_table_mut().filter(|all| all.iter().last().is_none_or(|last| has_heading(last.1))) {
            Some(all) => drop(all.insert(&name, entry.into_table().into())),
            None => put(root, &[self.key, &name], entry),
        }
        name
    }

    pub fn remove(self, root: &mut Table, name: &str) {
        remove(root, &[self.key, name]);
    }

    /// Renames an entry where it stands, and wherever the file refers to it.
    pub fn rename(self, root: &mut Table, old: &str, new: &str) -> Result<()> {
        if new.is_empty() || new.starts_with(char::is_numeric) || !new.chars().all(is_of_a_word) {
            return Err(Error::input("a name is letters, digits and `_`, and starts with a letter"));
        }
        if get(root, &[self.key, new]).is_some() {
            return Err(Error::input(format!("another {} is called `{new}`", self.noun)));
        }
        rename_key(table_at(root, &[self.key]), old, new);
        Renaming { section: self, old, new, path: Vec::new() }.visit_table_mut(root);
        Ok(())
    }
}

fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn rename_key(table: &mut dyn TableLike, old: &str, new: &str) {
    if !table.contains_key(old) {
        return;
    }
    let entries = Vec::from_iter(table.iter().filter_map(|(key, item)| Some((table.key(key)?.clone(), item.clone()))));
    table.clear();
    for (key, item) in entries {
        let renamed =
            || Key::new(new).with_leaf_decor(key.leaf_decor().clone()).with_dotted_decor(key.dotted_decor().clone());
        table.entry_format(&if key.get() == old { renamed() } else { key.clone() }).or_insert(item);
    }
}

struct Renaming<'a> {
    section: Section,
    old: &'a str,
    new: &'a str,
    /// The keys that lead to the value that is being visited.
    path: Vec<String>,
}

impl Renaming<'_> {
    fn renamed(&self, text: &str) -> String {
        let is_under =
            |keys: &[&str], depth| self.path.iter().nth_back(depth).is_some_and(|key| keys.contains(&&**key));
        if text == self.old && (is_under(self.section.named_by, 0) || is_under(self.section.named_in, 1)) {
            return self.new.to_owned();
        }
        let is_end = |letter: char| !is_of_a_word(letter) && letter != '.';
        let rename = |piece: &str| {
            let word = piece.trim_end_matches(is_end);
            let mut forms = self.section.in_formulas.iter();
            match forms.find(|[before, after]| word == format!("{before}{}{after}", self.old)) {
                Some([before, after]) => format!("{before}{}{after}{}", self.new, &piece[word.len()..]),
                None => piece.to_owned(),
            }
        };
        if text.contains(self.old) { text.split_inclusive(is_end).map(rename).collect() } else { text.to_owned() }
    }
}

impl VisitMut for Renaming<'_> {
    fn visit_table_like_kv_mut(&mut self, key: toml_edit::KeyMut<'_>, item: &mut Item) {
        if let Some(table) = item.as_table_like_mut().filter(|_| self.section.keys_of.contains(&key.get())) {
            rename_key(table, self.old, self.new);
        }
        self.path.push(key.get().to_owned());
        self.visit_item_mut(item);
        self.path.pop();
    }

    fn visit_value_mut(&mut self, value: &mut Value) {
        match value.as_str().map(|text| self.renamed(text)) {
            Some(text) if value.as_str() != Some(&text) => {
                let decor = value.decor().clone();
                *value = text.into();
                *value.decor_mut() = decor;
            }
            _ => toml_edit::visit_mut::visit_value_mut(self, value),
        }
    }
}
