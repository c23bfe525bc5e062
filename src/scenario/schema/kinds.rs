//! The kinds of value that a key can have, each as a piece of JSON Schema.

use std::{collections::BTreeSet, fmt::Display};

use serde_json::{Value, json};

use crate::{scenario::ANY_NUMBER, world::MAX_COORDINATE};

/// A table with fixed keys, written as `"key" => kind`. The doc comment above a key is its description.
/// The name of an array of keys in place of one gives each of them the same kind and description.
macro_rules! table {
    ($($(#[doc = $line:literal])+ $($key:literal)? $($keys:ident)? => $kind:expr,)+) => {
        empty_table()$(.keys($($key)? $($keys)?, $kind.describe(concat!($($line),+))))+
    };
}

/// A table whose keys are names that the user chooses, written as `NAME => kind` under a doc comment.
/// If their number is limited, the limit comes first.
macro_rules! named {
    ($($most:ident,)? $(#[doc = $line:literal])+ NAME => $kind:expr) => {
        each($kind.describe(concat!($($line),+)))$(.with("maxProperties", $most))?
    };
}

#[derive(Clone)]
pub(super) struct Kind(pub Value);

/// One key or several.
pub(super) trait Keys {
    fn names(&self) -> &[&str];
}

impl Keys for &str {
    fn names(&self) -> &[&str] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Keys for [&str; N] {
    fn names(&self) -> &[&str] {
        self
    }
}

impl Kind {
    pub fn with(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        self.0[keyword] = value.into();
        self
    }

    pub fn describe(self, description: &str) -> Self {
        self.with("description", description.trim())
    }

    pub fn default(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.with("default", value.as_f64().map_or(value, plain))
    }

    /// How it is written, such as `[x, y]`, where its JSON type would say too little.
    pub fn titled(self, title: &str) -> Self {
        self.with("title", title)
    }

    pub fn or(self, other: Self) -> Self {
        let forms = [self, other].map(|kind| kind.0["anyOf"].as_array().cloned().unwrap_or_else(|| vec![kind.0]));
        Self(json!({ "anyOf": forms.concat() }))
    }

    pub fn keys(mut self, keys: impl Keys, kind: Self) -> Self {
        keys.names().iter().for_each(|&key| self.0["properties"][key] = kind.0.clone());
        self
    }

    pub fn require(mut self, keys: &[&str]) -> Self {
        let earlier = self.0["required"].as_array().cloned().unwrap_or_default();
        self.0["required"] = earlier.into_iter().chain(keys.iter().map(|&key| key.into())).collect();
        self
    }

    /// A table with the keys of both.
    pub fn and(self, other: Self) -> Self {
        let mut both = self.with("type", "object").with("additionalProperties", false);
        for (key, kind) in other.0["properties"].as_object().into_iter().flatten() {
            both = both.keys(key.as_str(), Self(kind.clone()));
        }
        let required = other.0["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        required.fold(both, |both, key| both.require(&[key]))
    }

    /// The tests learn a table's keys from the loader's error for an unknown one, which lists only the first thirty.
    /// A larger table is compared with the loader's list here instead.
    pub fn assert_keys(self, keys: &[&str]) -> Self {
        let described = self.0["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        debug_assert_eq!(BTreeSet::from_iter(described), BTreeSet::from_iter(keys.iter().copied()));
        self
    }
}

/// Takes a number by its shortest decimal, so that an `f32` of 0.1 stays 0.1 and a whole number has no fraction.
pub(super) fn plain(number: impl Display) -> Value {
    number.to_string().parse().expect("a finite number is JSON")
}

pub(super) fn truth() -> Kind {
    Kind(json!({ "type": "boolean" }))
}

pub(super) fn text() -> Kind {
    Kind(json!({ "type": "string" }))
}

pub(super) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Kind {
    text().with("enum", Vec::from_iter(words))
}

/// Of something that the scenario defines, such as a place.
pub(super) fn name() -> Kind {
    text().titled("name")
}

pub(super) fn number(least: impl Display, most: impl Display) -> Kind {
    Kind(json!({ "type": "number", "minimum": plain(least), "maximum": plain(most) }))
}

pub(super) fn any_number() -> Kind {
    number(ANY_NUMBER.start(), ANY_NUMBER.end())
}

pub(super) fn at_least(least: u64) -> Kind {
    Kind(json!({ "type": "integer", "minimum": least }))
}

pub(super) fn whole(least: u64, most: impl Display) -> Kind {
    at_least(least).with("maximum", plain(most))
}

pub(super) fn formula() -> Kind {
    text().titled("formula")
}

pub(super) fn condition() -> Kind {
    truth().or(formula()).titled("condition")
}

pub(super) fn spread() -> Kind {
    Kind(json!({ "$ref": "#/definitions/spread" }))
}

pub(super) fn list(item: Kind) -> Kind {
    Kind(json!({ "type": "array", "items": item.0 }))
}

/// A list of so many items. `form` is how it is written.
pub(super) fn tuple(form: &str, length: usize, item: Kind) -> Kind {
    list(item).with("minItems", length).with("maxItems", length).titled(form)
}

pub(super) fn coordinates(form: &str, length: usize) -> Kind {
    tuple(form, length, number(-MAX_COORDINATE, MAX_COORDINATE))
}

pub(super) fn point() -> Kind {
    coordinates("[x, y]", 2)
}

pub(super) fn one_or_more(item: Kind) -> Kind {
    item.clone().or(list(item).with("minItems", 1))
}

pub(super) fn one_or_up_to(most: usize, item: Kind) -> Kind {
    item.clone().or(list(item).with("minItems", 1).with("maxItems", most))
}

pub(super) fn empty_table() -> Kind {
    Kind(json!({ "type": "object", "additionalProperties": false, "properties": {} }))
}

/// A table with any keys, all of this kind.
pub(super) fn each(kind: Kind) -> Kind {
    Kind(json!({ "type": "object", "additionalProperties": kind.0 }))
}

/// Up to so many tables of one kind, each under a name that the user chooses.
pub(super) fn tables_of(most: usize, table: Kind) -> Kind {
    each(table).with("maxProperties", most)
}
