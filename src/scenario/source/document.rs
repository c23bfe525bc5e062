//! A TOML file as a tree in which every key and value remembers where it was written, and typed
//! readers whose errors point there.

use std::{ops::RangeInclusive, sync::Arc};

use serde_json::Value as Json;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::keys::SPREAD;
use crate::error::{Error, Result, Site, Source, shorten};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub site: Site,
    /// The part of the schema that describes it, which says what keys a table may have. See [`Node::follow`].
    schema: &'static Json,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Truth(bool),
    Whole(i128),
    Real(f64),
    Text(String),
    Date,
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub site: Site,
    pub node: Node,
}

impl Entry {
    /// The key as a text node, for a key that names something else, such as a place.
    pub fn key_as_text(&self) -> Node {
        Node::new(Value::Text(self.key.clone()), self.site.clone())
    }
}

impl Node {
    pub fn new(value: Value, site: Site) -> Self {
        Self { value, site, schema: &Json::Null }
    }

    /// Gives this node its schema, and everything within it the matching part of that.
    pub fn follow(&mut self, schema: &'static Json) {
        self.schema = form_of(schema, &self.value);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.follow(&self.schema["items"])),
            Value::Table(entries) => {
                for Entry { key, node, .. } in entries {
                    node.follow(self.schema["properties"].get(&*key).unwrap_or(&self.schema["additionalProperties"]));
                }
            }
            _ => {}
        }
    }

    /// Whether the schema allows only a table under this key.
    pub fn has_table_at(&self, key: &str) -> bool {
        self.schema["properties"][key]["type"] == "object"
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let site = source.site(error.span().unwrap_or(0..0));
            site.error(format!("this is not valid TOML: {}", error.message()))
                .help("write each `key = value` once and on a line of its own, with text and formulas in double quotes")
        })?;
        Ok(Self::convert(source, 0, Spanned::new(0..0, DeValue::Table(table.into_inner()))))
    }

    /// The value that starts at byte `start` of a source. What is not TOML is taken as text.
    pub fn parse_value(source: &Arc<Source>, start: usize) -> Self {
        let text = &source.text[start..];
        match DeValue::parse(text) {
            Ok(value) if value.span().len() == text.len() => Self::convert(source, start, value),
            _ => Self::new(Value::Text(text.to_owned()), source.site(start..source.text.len())),
        }
    }

    fn convert(source: &Arc<Source>, offset: usize, value: Spanned<DeValue>) -> Self {
        let site = |span: std::ops::Range<usize>| source.site(span.start + offset..span.end + offset);
        let whole_site = site(value.span());
        let value = match value.into_inner() {
            DeValue::Boolean(truth) => Value::Truth(truth),
            DeValue::Integer(n) => Value::Whole(i128::from_str_radix(n.as_str(), n.radix()).unwrap_or(i128::MAX)),
            DeValue::Float(real) => Value::Real(real.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| Self::convert(source, offset, item)).collect())
            }
            DeValue::Table(table) => {
                let entry = |(key, value): (Spanned<toml::de::DeString>, _)| Entry {
                    site: site(key.span()),
                    key: key.into_inner().into_owned(),
                    node: Self::convert(source, offset, value),
                };
                let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
                entries.sort_by_key(|entry| entry.site.span.start);
                Value::Table(entries)
            }
        };
        Self::new(value, whole_site)
    }

    /// The value on one line, with its keys sorted. It is the same however the file lays the value out.
    pub fn canonical(&self) -> String {
        match &self.value {
            Value::Truth(truth) => truth.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Real(real) => real.to_string(),
            Value::Text(text) => format!("{text:?}"),
            Value::Date => self.site.source.text[self.site.span.clone()].to_owned(),
            Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(Self::canonical)).join(", ")),
            Value::Table(entries) => {
                let mut pairs =
                    Vec::from_iter(entries.iter().map(|it| format!("{} = {}", it.key, it.node.canonical())));
                pairs.sort();
                format!("{{ {} }}", pairs.join(", "))
            }
        }
    }

    pub fn mismatch(&self, expected: &str, example: &str) -> Error {
        let found = match self.value {
            Value::Truth(_) => "true or false",
            Value::Whole(_) => "a whole number",
            Value::Real(_) => "a decimal number",
            Value::Text(_) => "text",
            Value::Date => "a date",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.site.error(format!("expected {expected}, found {found}")).help(format!("write {example}"))
    }

    fn out_of_range(&self, range: &RangeInclusive<impl std::fmt::Display>) -> Error {
        let written = shorten(&self.site.source.text[self.site.span.clone()]);
        (self.site.error(format!("{written} is out of range"))).help(format!(
            "use a value from {} to {}",
            range.start(),
            range.end()
        ))
    }

    pub fn truth(&self) -> Result<bool> {
        match self.value {
            Value::Truth(truth) => Ok(truth),
            _ => Err(self.mismatch("true or false", "`true` or `false`, without quotes")),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = match self.value {
            Value::Whole(whole) => whole as f64,
            Value::Real(real) => real,
            _ => return Err(self.mismatch("a number", "a number such as `1.5`, without quotes")),
        };
        if range.contains(&number) { Ok(number) } else { Err(self.out_of_range(&range)) }
    }

    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let whole = match self.value {
            Value::Whole(whole) => whole,
            Value::Real(real) if real.fract() == 0.0 => real as i128,
            _ => return Err(self.mismatch("a whole number", "a whole number such as `100`, without quotes")),
        };
        u64::try_from(whole).ok().filter(|whole| range.contains(whole)).ok_or_else(|| self.out_of_range(&range))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.mismatch("text", "it in double quotes")),
        }
    }

    pub fn list(&self, example: &str) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.mismatch("a list", &format!("it as `{example}`"))),
        }
    }

    /// A list's items, or else this value as the only one.
    pub fn one_or_more(&self) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) if items.is_empty() => {
                Err(self.site.error("this list is empty").help("put something in it, or leave the key out"))
            }
            Value::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    pub fn numbers<const N: usize>(&self, range: RangeInclusive<f64>, form: &str) -> Result<[f64; N]> {
        let numbers = self.list(form)?.iter().map(|item| item.number(range.clone())).collect::<Result<Vec<f64>>>()?;
        numbers.try_into().map_err(|numbers: Vec<f64>| {
            self.site
                .error(format!("expected {N} numbers, found {}", numbers.len()))
                .help(format!("write it as `{form}`"))
        })
    }

    /// Which of `names` this text is. `what` is their kind, for the error.
    pub fn choice<'a>(&self, what: &str, names: impl IntoIterator<Item = &'a str>) -> Result<usize> {
        let names = Vec::from_iter(names);
        let name = self.text().map_err(|error| match names[..] {
            [one, other] => error.help(format!("write `\"{one}\"` or `\"{other}\"`")),
            _ => error,
        })?;
        names.iter().position(|&known| known == name).ok_or_else(|| {
            let error = self.site.error(format!("unknown {what} `{}`", shorten(name)));
            error.help(format!("the scenario has no {what}s; add one")).suggest(name, names)
        })
    }

    /// The entries of a table whose keys the user chooses.
    pub fn entries(&self) -> Result<&[Entry]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.mismatch("a table", "a `[section]`, or `{ key = value }`")),
        }
    }

    /// Whether the node is a table with any of these keys.
    pub fn has_key(&self, keys: &[&str]) -> bool {
        matches!(&self.value, Value::Table(entries) if entries.iter().any(|entry| keys.contains(&entry.key.as_str())))
    }

    /// A table that may hold only the keys that its schema has.
    pub fn table(&self) -> Result<Table<'_>> {
        let (entries, keys) = (self.entries()?, &self.schema["properties"]);
        match entries.iter().find(|entry| keys.get(&entry.key).is_none()) {
            Some(entry) => {
                let known = keys.as_object().into_iter().flatten().map(|key| key.0);
                Err(entry.site.error(format!("unknown key `{}`", shorten(&entry.key))).suggest(&entry.key, known))
            }
            None => Ok(Table { entries, site: &self.site, schema: self.schema }),
        }
    }
}

/// The schema may allow several forms for a key, such as a number or a table. This picks the form that a list or a
/// table is written in. Among several forms of table, it picks the last that has any of the value's keys.
fn form_of(schema: &'static Json, value: &Value) -> &'static Json {
    let Some(forms) = schema["anyOf"].as_array() else { return schema };
    let forms = forms.iter().map(|form| if form.get("$ref").is_some() { &*SPREAD } else { form });
    let (kind, entries) = if let Value::Table(entries) = value { ("object", &entries[..]) } else { ("array", &[][..]) };
    let mut fitting = forms.filter(|form| form["type"] == kind);
    let has_any = |form: &&Json| entries.iter().any(|entry| form["properties"].get(&entry.key).is_some());
    fitting.clone().rfind(has_any).or(fitting.next()).unwrap_or(schema)
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    entries: &'a [Entry],
    pub site: &'a Site,
    schema: &'static Json,
}

impl<'a> Table<'a> {
    fn entry(&self, key: &str) -> Option<&'a Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| self.site.error(format!("`{key}` is missing")).help(format!("add `{example}`")))
    }

    pub fn schema_of(&self, key: &str) -> &'static Json {
        &self.schema["properties"][key]
    }

    /// The table under `key`, or an empty one if that is absent.
    pub fn inner(&self, key: &str) -> Result<Self> {
        self.get(key).map_or(Ok(self.empty(key)), Node::table)
    }

    /// An empty table with the schema of `key`, which gives that table's defaults.
    pub fn empty(&self, key: &str) -> Self {
        Self { entries: &[], site: self.site, schema: form_of(self.schema_of(key), &Value::Table(Vec::new())) }
    }

    /// A number, with the range and the default that the schema gives it.
    pub fn number(&self, key: &str) -> Result<f64> {
        let [least, most, usual] = ["minimum", "maximum", "default"]
            .map(|word| self.schema_of(key)[word].as_f64().expect("the schema has the key's range and default"));
        self.number_or(key, least..=most, usual)
    }

    /// Like `number`, for a whole number. The schema need not give it an upper limit.
    pub fn whole(&self, key: &str) -> Result<u64> {
        let [least, most, usual] = ["minimum", "maximum", "default"].map(|word| self.schema_of(key)[word].as_u64());
        let written = self.read(key, |node| node.whole(least.unwrap_or(0)..=most.unwrap_or(u64::MAX)))?;
        Ok(written.or(usual).expect("the schema has the key's default"))
    }

    pub fn truth(&self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(self.schema_of(key)["default"] == true), Node::truth)
    }

    /// For a number whose range or default depends on other keys.
    pub fn number_or(&self, key: &str, range: RangeInclusive<f64>, default: f64) -> Result<f64> {
        self.get(key).map_or(Ok(default), |node| node.number(range))
    }

    /// The entries under `key`, whose names the user chooses; none if it is absent.
    pub fn named(&self, key: &str, most: usize) -> Result<&'a [Entry]> {
        let entries = self.read(key, Node::entries)?.unwrap_or_default();
        if let Some(extra) = entries.get(most) {
            return Err(extra
                .site
                .error(format!("`{key}` can have at most {most} entries"))
                .help("merge or remove some"));
        }
        match entries.iter().find(|entry| entry.key.is_empty() || entry.key.contains(char::is_control)) {
            Some(entry) => Err(entry.site.error("this name is empty or holds a control character").help("rename it")),
            None => Ok(entries),
        }
    }

    /// The one of these keys that is there, if any is.
    pub fn one_of(&self, keys: &[&str]) -> Result<Option<&'a Entry>> {
        let mut found = self.entries.iter().filter(|entry| keys.contains(&entry.key.as_str()));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(second
                .site
                .error(format!("`{}` cannot be used with `{}`", second.key, first.key))
                .help("keep one of them")),
            (first, _) => Ok(first),
        }
    }

    /// Refuses a key that would have no effect here.
    pub fn forbid(&self, key: &str, why: &str) -> Result<()> {
        self.entry(key).map_or(Ok(()), |entry| Err(entry.site.error(format!("`{key}` {why}")).help("remove it")))
    }
}
