//! `madding schema`: that it agrees with the loader, and the files that are made from it.

mod keys_page;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use madding::{Overrides, Scenario};
use serde_json::{Value, json};

use crate::support::*;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(&Folder::new().succeed("schema")).unwrap());

/// A scenario that has every table of the schema, and few keys in each.
const EVERY_TABLE: &str = include_str!("schema/every_table.toml");

struct Validator(boon::Schemas, boon::SchemaIndex);

impl Validator {
    fn of(schema: &Value) -> Self {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:madding", schema.clone()).unwrap();
        let index = compiler.compile("urn:madding", &mut schemas).unwrap_or_else(|error| panic!("{error:#}"));
        Self(schemas, index)
    }

    fn check(&self, file: &Value) -> Result<(), String> {
        self.0.validate(file, self.1).map_err(|error| format!("{error:#}"))
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The path and the text of each file of a kind in a folder.
fn files_in(folder: &str, extension: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    let files = Vec::from_iter(paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())));
    assert!(!files.is_empty(), "{folder} has no .{extension} file");
    files
}

fn from_toml(text: &str) -> Value {
    toml::from_str(text).unwrap_or_else(|error| panic!("{error}in:\n{text}"))
}

fn load(file: &Value) -> Result<Scenario, String> {
    Scenario::parse(&toml::to_string(file).unwrap(), &Overrides::new()).map_err(|error| error.to_string())
}

/// The schemas that a value may match: itself, or each of its `anyOf`.
fn forms(schema: &Value) -> Vec<&Value> {
    schema["anyOf"].as_array().map_or(vec![schema], |forms| forms.iter().collect())
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A table with fixed keys in `EVERY_TABLE`.
struct Found {
    pointer: String,
    schema: &'static Value,
}

impl Found {
    /// One for each table of the schema. It fails if the file lacks one.
    fn all(file: &Value) -> Vec<Self> {
        let mut found = Vec::new();
        Self::search(&SCHEMA, file, "", &mut found);
        for (pointer, table) in containers(&SCHEMA, "").into_iter().filter(|part| part.1["properties"].is_object()) {
            let is_there = found.iter().any(|found| found.schema == table);
            assert!(is_there, "add the table at {pointer} to tests/madding/schema/every_table.toml");
        }
        found
    }

    fn search(schema: &'static Value, value: &Value, pointer: &str, found: &mut Vec<Self>) {
        for form in forms(schema) {
            let form = form["$ref"].as_str().map_or(form, |to| SCHEMA.pointer(&to[1..]).unwrap());
            for (n, item) in value.as_array().into_iter().flatten().enumerate() {
                Self::search(&form["items"], item, &format!("{pointer}/{n}"), found);
            }
            let Some(entries) = value.as_object() else { continue };
            let fixed = form["properties"].as_object();
            if fixed.is_some_and(|fixed| entries.keys().any(|key| !fixed.contains_key(key))) {
                continue;
            }
            if fixed.is_some() && !found.iter().any(|earlier| std::ptr::eq(earlier.schema, form)) {
                found.push(Self { pointer: pointer.to_owned(), schema: form });
            }
            for (key, child) in entries {
                let schema = fixed.map_or(&form["additionalProperties"], |fixed| &fixed[key]);
                Self::search(schema, child, &format!("{pointer}/{key}"), found);
            }
        }
    }

    /// Loads the file with a key of this table set as `--set` does, which leaves the rest where it is in the text.
    fn load_with(&self, key: &str, value: &Value) -> Result<Scenario, String> {
        load_every_table(Overrides::new().set(&self.path_of(key), toml::Value::try_from(value).unwrap()))
    }

    fn path_of(&self, key: &str) -> String {
        format!("{}/{key}", self.pointer)[1..].replace('/', ".")
    }
}

fn load_every_table(overrides: Overrides) -> Result<Scenario, String> {
    let map = r#"{ "width": 2, "height": 2, "tilewidth": 1, "tileheight": 1, "orientation": "orthogonal",
        "layers": [{ "type": "tilelayer", "name": "walls", "width": 2, "height": 2, "data": [0, 0, 0, 0] }] }"#;
    let facets = &SCHEMA["properties"]["groups"]["additionalProperties"]["properties"]["facets"]["properties"];
    let columns = Vec::from_iter(properties(&facets["columns"]).map(|column| column.0.as_str()));
    let survey = |columns: &[&str]| format!("{}\n{}\n", columns.join(","), vec!["1"; columns.len()].join(","));
    let files =
        overrides.file("level.tmj", map).file("traits.csv", survey(&TRAITS)).file("facets.csv", survey(&columns));
    Scenario::parse(EVERY_TABLE, &files).map_err(|error| error.to_string())
}

#[test]
fn every_scenario_in_the_repository_passes_the_schema() {
    let validator = Validator::of(&SCHEMA);
    for folder in ["assets/scenarios", "examples", "docs", "tests/madding/schema"] {
        for (path, text) in files_in(folder, "toml") {
            validator.check(&from_toml(&text)).unwrap_or_else(|error| panic!("{path}: {error}"));
        }
    }
    let responses = from_toml(include_str!("../../assets/responses.toml"));
    validator.check(&json!({ "format": 1, "groups": {}, "responses": responses })).unwrap();
}

#[test]
fn every_toml_block_in_the_docs_passes_the_schema() {
    // A block with no `format` is a fragment, which may leave out what a whole file needs.
    let mut lenient = SCHEMA.clone();
    for (pointer, _) in containers(&SCHEMA, "").into_iter().filter(|part| part.1["required"].is_array()) {
        lenient.pointer_mut(&pointer).unwrap()["required"] = json!([]);
    }
    let (of_files, of_fragments) = (Validator::of(&SCHEMA), Validator::of(&lenient));
    let mut checked = 0;
    for (path, page) in [files_in("", "md"), files_in("docs", "md")].concat() {
        for block in page.split("```toml").skip(1) {
            let text = block.split_once('\n').unwrap().1.split("```").next().unwrap();
            let file = from_toml(text);
            let is_for_cargo = file.get("dependencies").is_some();
            if !is_for_cargo {
                let validator = if file.get("format").is_some() { &of_files } else { &of_fragments };
                validator.check(&file).unwrap_or_else(|error| panic!("{path}: {error}\nin:\n{text}"));
                checked += 1;
            }
        }
    }
    assert!(checked > 10);
}

#[test]
fn a_key_that_is_misspelt_for_the_loader_is_so_for_the_schema() {
    let (validator, mut refused) = (Validator::of(&SCHEMA), 0);
    for (path, text) in files_in("assets/scenarios", "toml") {
        let file = from_toml(&text);
        for (pointer, table) in containers(&file, "") {
            for key in table.as_object().into_iter().flat_map(|table| table.keys()) {
                let (mut changed, misspelt) = (file.clone(), format!("{key}x"));
                let table = changed.pointer_mut(&pointer).unwrap().as_object_mut().unwrap();
                let value = table.shift_remove(key).unwrap();
                table.insert(misspelt.clone(), value);
                if validator.check(&changed).is_err() {
                    refused += 1;
                } else if let Err(error) = load(&changed) {
                    assert!(!error.contains("unknown key"), "{path}: the schema allows {pointer}/{misspelt}: {error}");
                }
            }
        }
    }
    assert!(refused > 500, "{refused}");
}

/// The loader takes its known keys from the schema, so a key that it never read would be accepted and ignored.
#[test]
fn the_loader_reads_every_key_of_the_schema() {
    load_every_table(Overrides::new()).unwrap();
    let mut ignored = Vec::new();
    for table in Found::all(&from_toml(EVERY_TABLE)) {
        assert_eq!(table.schema["additionalProperties"], false, "{}", table.pointer);
        for (key, _) in properties(table.schema) {
            // No key takes a date.
            let path = table.path_of(key);
            ignored.extend(load_every_table(Overrides::new().set(&path, "1979-05-27")).is_ok().then_some(path));
        }
    }
    assert!(ignored.is_empty(), "{ignored:#?}");
}

#[test]
fn the_schema_refuses_no_value_that_the_loader_takes() {
    let (file, validator, mut wrong) = (from_toml(EVERY_TABLE), Validator::of(&SCHEMA), Vec::new());
    for table in Found::all(&file) {
        let mut keys = Vec::from_iter(properties(table.schema));
        keys.dedup_by_key(|key| key.1);
        for (key, schema) in keys {
            let mut values = vec![json!(true), json!(1), json!(0.5), json!("1"), json!([]), json!([1, 1]), json!({})];
            let written = &file.pointer(&table.pointer).unwrap()[key];
            values.extend((!written.is_null()).then(|| json!([written])));
            for form in forms(schema) {
                let step = if form["type"] == "integer" { 1.0 } else { 1e-7 };
                values.extend(form["minimum"].as_f64().map(|least| json!(least - step)));
                values.extend(form["maximum"].as_f64().map(|most| json!(most + step)));
            }
            for value in values {
                let mut changed = file.clone();
                changed.pointer_mut(&table.pointer).unwrap()[key] = value.clone();
                if validator.check(&changed).is_err() && table.load_with(key, &value).is_ok() {
                    wrong.push(format!("{}/{key} = {value}", table.pointer));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "only the loader takes {wrong:#?}");
}

#[test]
fn the_ranges_and_defaults_are_the_loaders() {
    /// Their ranges depend on other keys.
    const DEPENDENT: [&str; 8] = ["think", "every", "told", "cell", "mean", "sd", "min", "max"];
    let without_origin = |scenario: Scenario| {
        let all = format!("{scenario:?}");
        all[..all.rfind("origin: Origin").unwrap()].to_owned()
    };
    let (file, mut wrong) = (from_toml(EVERY_TABLE), Vec::new());
    let unchanged = without_origin(load_every_table(Overrides::new()).unwrap());
    for table in Found::all(&file) {
        for (key, schema) in properties(table.schema) {
            let ends = forms(schema).into_iter().flat_map(|form| [&form["minimum"], &form["maximum"]]);
            for end in ends.filter(|end| end.is_number() && !DEPENDENT.contains(&key.as_str())) {
                wrong.extend(table.load_with(key, end).err().filter(|error| error.contains("out of range")));
            }
            // Written out, these are stored otherwise: a formula has its own random numbers, and a trait is marked.
            let is_plain =
                forms(schema).iter().all(|form| form["title"] != "formula") && !schema["default"].is_object();
            if let Some(default) = schema.get("default").filter(|_| is_plain)
                && file.pointer(&table.pointer).unwrap().get(key).is_none()
                && table.load_with(key, default).is_ok_and(|scenario| without_origin(scenario) != unchanged)
            {
                wrong.push(format!("the default of {}/{key} is not {default}", table.pointer));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_key_is_described_in_sentences() {
    for (pointer, table) in containers(&SCHEMA, "") {
        for (key, schema) in properties(table) {
            let description = schema["description"].as_str().unwrap_or_default();
            assert!(description.ends_with('.'), "{pointer}/{key}: `{description}`");
        }
    }
}

#[test]
fn the_page_of_keys_is_current() {
    let (path, page) = (in_repository("docs/keys.md"), keys_page::of(&SCHEMA));
    if std::env::var_os("MADDING_WRITE_KEYS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(written == page, "docs/keys.md is stale; regenerate it with:\n    {}", keys_page::COMMAND);
}

/// The name of the schema that a scenario's first line points at.
fn schema_of(folder: &Folder, scenario: &str) -> String {
    let text = folder.read(scenario);
    assert_eq!(text.matches("#:schema").count(), 1);
    text.lines().next().unwrap().strip_prefix("#:schema ./").unwrap().to_owned()
}

#[test]
fn new_gives_a_file_that_loads_and_points_at_the_schema() {
    let folder = Folder::new();
    folder.succeed("new levels/mine.toml");
    folder.succeed("check levels/mine.toml");
    assert_eq!(folder.json(&format!("levels/{}", schema_of(&folder, "levels/mine.toml"))), *SCHEMA);

    // An older schema is brought up to date, and a copy has the line only once.
    folder.write("levels/madding.schema.json", json!({ "$comment": SCHEMA["$comment"] }).to_string());
    folder.succeed("new levels/copy.toml --from levels/mine.toml");
    assert_eq!(folder.read("levels/copy.toml"), folder.read("levels/mine.toml"));
    assert_eq!(folder.json("levels/madding.schema.json"), *SCHEMA);
}

#[test]
fn new_leaves_another_file_of_the_schemas_name_alone() {
    let folder = Folder::new();
    folder.write("madding.schema.json", "{}");
    for scenario in ["first.toml", "second.toml"] {
        folder.succeed(&format!("new {scenario}"));
        assert_eq!(schema_of(&folder, scenario), "madding-2.schema.json");
    }
    assert_eq!(folder.read("madding.schema.json"), "{}");
    assert_eq!(folder.json("madding-2.schema.json"), *SCHEMA);

    folder.succeed("new odd/madding.schema.json");
    assert_eq!(folder.json(&format!("odd/{}", schema_of(&folder, "odd/madding.schema.json"))), *SCHEMA);
}
