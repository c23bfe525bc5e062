//! `madding new`: a scenario to start from, and the schema that an editor checks it by.

use std::path::Path;

use super::arguments::New;
use crate::{
    error::{Error, Result},
    files::{folder_of, prepare_folder, read_bytes, write_whole},
    scenario::{self, BUILT_IN, SCHEMA_MARK},
    text::shell_path,
};

/// TOML editors take the schema's path from a first line that starts with this.
const DIRECTIVE: &str = "#:schema ";

pub(super) fn new(arguments: &New) -> Result<String> {
    let path = &arguments.file;
    let source = scenario::find(&arguments.from)?;
    // A path such as `new/../old.toml` leads to its file only once its folders exist.
    prepare_folder(folder_of(path))?;
    if path.symlink_metadata().is_ok() {
        return Err(Error::input(format!("`{}` already exists", path.display()))
            .help("choose another name, or remove it first"));
    }
    let schema = schema_name(path);
    write_whole(&folder_of(path).join(&schema), |out| writeln!(out, "{}", scenario::schema()))?;
    let newline = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
    write_whole(path, |out| write!(out, "{DIRECTIVE}./{schema}{newline}{newline}{}", without_directive(&source.text)))?;
    // On its own, the name of a built-in scenario would not mean the file.
    let is_built_in = BUILT_IN.iter().any(|(name, _)| path.as_os_str() == *name);
    let argument = shell_path(&Path::new(if is_built_in { "." } else { "" }).join(path));
    Ok(format!(
        "Wrote {}, and {schema} for your editor. Edit it, then: madding run {argument} --out out",
        path.display()
    ))
}

/// `madding.schema.json`, or if a file that madding did not write has that name, `madding-2.schema.json` and so on.
fn schema_name(scenario: &Path) -> String {
    let is_usable = |name: &String| {
        let path = folder_of(scenario).join(name);
        scenario.file_name() != path.file_name()
            && path.symlink_metadata().ok().is_none_or(|found| found.is_file() && is_our_schema(&path))
    };
    let mut names =
        (1..).map(|n| if n == 1 { "madding.schema.json".into() } else { format!("madding-{n}.schema.json") });
    names.find(is_usable).unwrap_or_default()
}

fn is_our_schema(path: &Path) -> bool {
    const MAX_BYTES: u64 = 16 << 20;
    let json = read_bytes(path, MAX_BYTES).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    json.is_some_and(|json: serde_json::Value| json["$comment"] == SCHEMA_MARK)
}

/// A copied file may name a schema already, by a path that is wrong in the new folder.
fn without_directive(text: &str) -> &str {
    match text.strip_prefix(DIRECTIVE).and_then(|rest| rest.split_once('\n')) {
        Some((_, rest)) => rest.trim_start_matches(['\r', '\n']),
        None => text,
    }
}
