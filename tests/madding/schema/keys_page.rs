//! Makes `docs/keys.md` from the schema.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{forms, properties};

pub const COMMAND: &str = "MADDING_WRITE_KEYS=1 cargo test --test madding the_page_of_keys";

const INTRODUCTION: &str = r#"
`madding schema` prints the same reference as a JSON Schema. `madding new` writes that beside the new file and names it
in the first line, `#:schema ./madding.schema.json`, so that an editor with Taplo (Even Better TOML) or Tombi completes
and explains keys. The schema checks keys, types and ranges. `madding check` also checks names, formulas, and keys that
depend on each other.

| In this page | Means |
|---|---|
| NAME | a name that you choose, or one that the scenario defines elsewhere |
| KEY, OTHER | any of the fixed keys that the row lists |
| name | text that names something in the scenario, such as a place or a group |
| formula | a [formula](formulas.md) in quotes, such as `"1 - energy"` |
| condition | `true`, `false`, or a formula that is true or false |
| spread | a [number that is drawn at random](#spreads) for each agent |
"#;

/// A table within another gets a section of its own if it has more rows than this.
const MOST_INLINE: usize = 3;
/// A bound this large only keeps a number finite, and is not shown.
const NO_BOUND: f64 = 1e15;

pub fn of(schema: &Value) -> String {
    let mut page =
        format!("# Scenario keys\n\n<!-- Generated from the keys that src/scenario declares, by: {COMMAND} -->\n\n");
    page += &format!("{}\n{INTRODUCTION}", description(schema));
    let spread = &schema["definitions"]["spread"];
    page += &section("Top level", "These keys and tables are at the top of the file.", schema, "");
    page + &section("Spreads", description(spread), spread, "spread")
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// With the sections of the tables within it after it.
fn section(heading: &str, introduction: &str, table: &Value, path: &str) -> String {
    let mut section = Section { path, rows: String::new(), later: String::new() };
    section.add_keys(table, "");
    let Section { rows, later, .. } = section;
    format!("\n## {heading}\n\n{introduction}\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n{rows}{later}")
}

struct Section<'a> {
    path: &'a str,
    rows: String,
    later: String,
}

impl Section<'_> {
    /// `prefix` is the dotted path of `table` within the section.
    fn add_keys(&mut self, table: &Value, prefix: &str) {
        for (keys, schema) in runs(table) {
            let is_required = table["required"].as_array().is_some_and(|all| all.contains(&keys[0].into()));
            let default = if is_required { "required".to_owned() } else { default_of(schema) };
            let listed = Vec::from_iter(keys.iter().map(|key| format!("`{key}`"))).join(", ");
            if keys.len() == 1 && self.add_section(&format!("{prefix}{}", keys[0]), schema, &default) {
                continue;
            }
            let placeholder = if prefix.contains("KEY") { "OTHER" } else { "KEY" };
            let key = format!("{prefix}{}", if keys.len() == 1 { keys[0] } else { placeholder });
            let (shown, note) = match keys.len() {
                1 => (format!("`{key}`"), String::new()),
                _ if prefix.is_empty() => (listed, String::new()),
                _ => (format!("`{key}`"), format!(" {placeholder} is one of {listed}.")),
            };
            self.add_row(&shown, &type_of(schema), &default, &format!("{}{note}", description(schema)));
            forms(schema).into_iter().for_each(|form| self.add_keys(form, &format!("{key}.")));
        }
        let each = &table["additionalProperties"];
        if each.get("description").is_some() {
            self.add_row(&format!("`{prefix}NAME`"), &type_of(each), "", description(each));
            forms(each).into_iter().for_each(|form| self.add_keys(form, &format!("{prefix}NAME.")));
        }
    }

    /// Gives a table its own section and a row that links to it, unless it is small enough to stay in this one.
    fn add_section(&mut self, key: &str, schema: &Value, default: &str) -> bool {
        let path = if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) };
        let Some(form) =
            forms(schema).into_iter().find(|form| form["type"] == "object" || form["items"]["type"] == "object")
        else {
            return false;
        };
        let (table, heading, path) = match (&form["additionalProperties"], &form["items"]) {
            (each, _) if each["properties"].is_object() && each.get("description").is_none() => {
                (each, format!("`[{path}.NAME]`"), format!("{path}.NAME"))
            }
            (_, item) if item.is_object() => (item, format!("`[[{path}]]`"), path),
            _ if self.path.is_empty() || runs(form).len() > MOST_INLINE => (form, format!("`[{path}]`"), path),
            _ => return false,
        };
        let limit = form
            .get("maxProperties")
            .or(form.get("maxItems"))
            .map(|most| format!(" `{key}` can have up to {most} entries."));
        self.later +=
            &section(&heading, &format!("{}{}", description(schema), limit.unwrap_or_default()), table, &path);
        let anchor = heading.to_lowercase().replace(['`', '[', ']', '.'], "");
        let summary = description(schema).split_inclusive(". ").next().unwrap().trim_end();
        self.add_row(&format!("`{key}`"), &format!("[{heading}](#{anchor})"), default, summary);
        true
    }

    fn add_row(&mut self, key: &str, kind: &str, default: &str, meaning: &str) {
        self.rows += &format!("| {key} | {kind} | {default} | {meaning} |\n");
    }
}

/// A table's keys, with neighbours that have the same schema taken together.
fn runs(table: &Value) -> Vec<(Vec<&str>, &Value)> {
    let keys = Vec::from_iter(properties(table));
    let runs = keys.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| (run.iter().map(|key| key.0.as_str()).collect(), run[0].1)).collect()
}

fn default_of(schema: &Value) -> String {
    schema.get("default").map(|value| format!("`{}`", toml::Value::try_from(value).unwrap())).unwrap_or_default()
}

fn type_of(schema: &Value) -> String {
    if let Some(title) = schema["title"].as_str() {
        return if title.starts_with('[') { format!("`{title}`") } else { title.to_owned() };
    }
    if let Some(words) = schema["enum"].as_array() {
        return Vec::from_iter(words.iter().map(|word| format!("`{word}`"))).join(", ");
    }
    let up_to = |most: &str| schema.get(most).map(|most| format!("up to {most} "));
    match schema["type"].as_str() {
        Some("boolean") => "boolean".to_owned(),
        Some("string") => "text".to_owned(),
        Some("number") => format!("number{}", range_of(schema)),
        Some("integer") => format!("integer{}", range_of(schema)),
        Some("object") => up_to("maxProperties").map_or("table".to_owned(), |most| format!("table of {most}entries")),
        Some(_) => format!("list of {}", type_of(&schema["items"])),
        None if schema.get("$ref").is_some() => "spread".to_owned(),
        None => {
            // A list comes after the forms that its items have.
            let form = |form: &Value| match form.get("maxItems").filter(|_| form.get("title").is_none()) {
                Some(most) => format!("a list of up to {most}"),
                None if form["type"] == "array" && form.get("title").is_none() => "a list".to_owned(),
                None => type_of(form),
            };
            let mut all = Vec::from_iter(forms(schema).into_iter().map(form));
            let mut seen = BTreeSet::new();
            all.retain(|form| seen.insert(form.clone()));
            let last = all.pop().unwrap();
            format!("{}{} or {last}", all.join(", "), if all.len() > 1 { "," } else { "" })
        }
    }
}

fn range_of(schema: &Value) -> String {
    let bound = |end: &str| schema[end].as_f64().filter(|bound| bound.abs() < NO_BOUND).map(with_commas);
    match (bound("minimum"), bound("maximum")) {
        (Some(least), Some(most)) if least == most => format!(" ({least})"),
        (Some(least), Some(most)) => format!(" ({least} to {most})"),
        (Some(least), None) => format!(" ({least} or more)"),
        _ => String::new(),
    }
}

fn with_commas(number: f64) -> String {
    match number {
        1000.0.. => format!("{},{:03}", with_commas((number / 1000.0).floor()), number % 1000.0),
        _ => number.to_string(),
    }
}
