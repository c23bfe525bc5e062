//! How keys are declared. Each kind of value that a key can have is a piece of JSON Schema, which the loader reads too.

use std::{fmt::Display, ops::RangeInclusive, sync::LazyLock};

use serde_json::{Value, json};

use crate::{
    columns::{EMOTIONS, EXTREME},
    world::MAX_COORDINATE,
};

pub(crate) const ANY_NUMBER: RangeInclusive<f64> = -1e15..=1e15;
pub(crate) const MAX_SECONDS: f64 = 1e7;

/// A table with fixed keys, written as `"key" => kind`. The doc comment above a key is its description.
/// The name of an array of keys in place of one gives each of them the same kind and description.
macro_rules! table {
    ($($(#[doc = $line:literal])+ $($key:literal)? $($keys:ident)? => $kind:expr,)+) => {
        $crate::scenario::source::keys::empty_table()$(.keys($($key)? $($keys)?, $kind.describe(concat!($($line),+))))+
    };
}
pub(crate) use table;

/// A table whose keys are names that the user chooses, written as `NAME => kind` under a doc comment.
/// If their number is limited, the limit comes first.
macro_rules! named {
    ($($most:ident,)? $(#[doc = $line:literal])+ NAME => $kind:expr) => {
        $crate::scenario::source::keys::each($kind.describe(concat!($($line),+)))$(.with("maxProperties", $most))?
    };
}
pub(crate) use named;

#[derive(Clone)]
pub(crate) struct Kind(pub Value);

/// One key or several.
pub(crate) trait Keys {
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

    /// Sets the title that shows how the value is written, such as `[x, y]`, where its JSON type would say too little.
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
            assert!(both.0["properties"].get(key).is_none(), "the key `{key}` is declared twice");
            both = both.keys(key.as_str(), Self(kind.clone()));
        }
        let required = other.0["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        required.fold(both, |both, key| both.require(&[key]))
    }
}

/// Converts a number by its shortest decimal, so that an `f32` of 0.1 stays 0.1 and a whole number has no fraction.
pub(crate) fn plain(number: impl Display) -> Value {
    number.to_string().parse().expect("a finite number is JSON")
}

pub(crate) fn truth() -> Kind {
    Kind(json!({ "type": "boolean" }))
}

pub(crate) fn text() -> Kind {
    Kind(json!({ "type": "string" }))
}

pub(crate) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Kind {
    text().with("enum", Vec::from_iter(words))
}

/// The name of something that the scenario defines, such as a place.
pub(crate) fn name() -> Kind {
    text().titled("name")
}

pub(crate) fn number(least: impl Display, most: impl Display) -> Kind {
    Kind(json!({ "type": "number", "minimum": plain(least), "maximum": plain(most) }))
}

pub(crate) fn any_number() -> Kind {
    number(ANY_NUMBER.start(), ANY_NUMBER.end())
}

pub(crate) fn at_least(least: u64) -> Kind {
    Kind(json!({ "type": "integer", "minimum": least }))
}

pub(crate) fn whole(least: u64, most: impl Display) -> Kind {
    at_least(least).with("maximum", plain(most))
}

pub(crate) fn formula() -> Kind {
    text().titled("formula")
}

pub(crate) fn condition() -> Kind {
    truth().or(formula()).titled("condition")
}

pub(crate) fn spread() -> Kind {
    Kind(json!({ "$ref": "#/definitions/spread" }))
}

pub(crate) fn list(item: Kind) -> Kind {
    Kind(json!({ "type": "array", "items": item.0 }))
}

/// A list of so many items. `form` is how it is written.
pub(crate) fn tuple(form: &str, length: usize, item: Kind) -> Kind {
    list(item).with("minItems", length).with("maxItems", length).titled(form)
}

pub(crate) fn coordinates(form: &str, length: usize) -> Kind {
    tuple(form, length, number(-MAX_COORDINATE, MAX_COORDINATE))
}

pub(crate) fn point() -> Kind {
    coordinates("[x, y]", 2)
}

pub(crate) fn one_or_more(item: Kind) -> Kind {
    item.clone().or(list(item).with("minItems", 1))
}

pub(crate) fn one_or_up_to(most: usize, item: Kind) -> Kind {
    item.clone().or(list(item).with("minItems", 1).with("maxItems", most))
}

pub(crate) fn empty_table() -> Kind {
    Kind(json!({ "type": "object", "additionalProperties": false, "properties": {} }))
}

/// A table with any keys, all of this kind.
pub(crate) fn each(kind: Kind) -> Kind {
    Kind(json!({ "type": "object", "additionalProperties": kind.0 }))
}

/// Up to so many tables of one kind, each under a name that the user chooses.
pub(crate) fn tables_of(most: usize, table: Kind) -> Kind {
    each(table).with("maxProperties", most)
}

/// A variable's value at the start, or a table that also has its rate of change.
pub(crate) fn changing_number() -> Kind {
    any_number().or(spread()).or(table! {
        /// The value at the start, when the variable is written as a table with `start` and `rate`.
        "start" => any_number().or(spread()).default(0),
        /// How much the variable changes each second.
        "rate" => any_number().default(0),
    })
}

/// A number from 0 to 1 that may differ from agent to agent.
pub(crate) fn fraction() -> Kind {
    number(0, 1).or(spread())
}

/// A [`fraction`] whose default is a normal distribution about the middle.
pub(crate) fn personality_trait() -> Kind {
    fraction().default(json!({ "mean": 0.5, "sd": 0.18 }))
}

/// The value of `add`, `set` or `stimulus`. Dotted names such as `other.money` make tables within it.
pub(crate) fn changes() -> Kind {
    // Tombi, the TOML language server, warns of every key unless the schema says outright that any is allowed.
    each(Kind(true.into()))
}

pub(crate) fn feeling() -> Kind {
    table! {
        /// The amount of this emotion, which is full at 1 and extreme at 2. Only one of two opposites can be given.
        EMOTIONS => number(0, EXTREME),
    }
}

/// The table that [`spread`] refers to.
pub(crate) static SPREAD: LazyLock<Value> = LazyLock::new(|| spread_table().0);

fn spread_table() -> Kind {
    table! {
        /// The mean of a normal distribution. It needs `sd`.
        "mean" => any_number(),
        /// The standard deviation of a normal distribution. It needs `mean`.
        "sd" => any_number().with("minimum", 0),
        /// Without `mean`, this is the lower end of a uniform distribution, and is required. With `mean`, it is
        /// optional, and a lower draw is clamped to it.
        "min" => any_number(),
        /// Without `mean`, this is the upper end of a uniform distribution, and is required. With `mean`, it is
        /// optional, and a higher draw is clamped to it.
        "max" => any_number(),
    }
    .describe(
        "A spread is a number that is drawn at random for each agent, spot or tie: uniformly with \
        `{ min = 0, max = 1 }`, or normally with `{ mean = 0.7, sd = 0.1 }`. Its numbers must be in the range of the \
        key that it is given for, and draws are clamped to that range.",
    )
}
