//! Imports in `src/` point one way.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// Every file's module path, such as `["scenario", "people", "groups"]`, and its code without comments and tests.
fn modules(folder: &Path, path: &[String], all: &mut BTreeMap<Vec<String>, String>) {
    for entry in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let mut path = path.to_vec();
        path.extend(
            entry.file_stem().unwrap().to_str().filter(|&name| name != "mod" && name != "lib").map(String::from),
        );
        if entry.is_dir() {
            modules(&entry, &path, all);
        } else {
            let text = std::fs::read_to_string(entry).unwrap();
            let lines = text.split("#[cfg(test)]").next().unwrap().lines();
            all.insert(path, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
}

/// The whole paths in a use tree or a path that starts `rest`, each after `prefix`. It gives what follows them.
fn paths<'a>(mut rest: &'a str, mut prefix: Vec<String>, found: &mut Vec<Vec<String>>) -> &'a str {
    loop {
        if let Some(inside) = rest.trim_start().strip_prefix('{') {
            rest = inside.trim_start();
            while !rest.starts_with('}') {
                rest = paths(rest, prefix.clone(), found);
                rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
            }
            return &rest[1..];
        }
        let (word, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        match word {
            "super" => drop(prefix.pop()),
            "crate" => prefix.clear(),
            _ => prefix.push(word.to_owned()),
        }
        let Some(next) = after.strip_prefix("::") else {
            found.push(prefix);
            return after;
        };
        rest = next;
    }
}

/// Of two modules in one folder, each with all that is within it, the first imports from the second. What a folder's own
/// `mod.rs` defines, such as `Scenario` or `Simulation`, belongs to all that is within it.
fn imports_between_siblings() -> BTreeSet<(Vec<String>, Vec<String>)> {
    let mut all = BTreeMap::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut all);
    let is_folder = |module: &[String]| all.keys().any(|other| other.len() > module.len() && other.starts_with(module));
    let mut exports = BTreeMap::new();
    for (module, code) in &all {
        let mut found = Vec::new();
        for start in ["pub use ", "pub(crate) use ", "pub(super) use "] {
            for rest in code.split(start).skip(1) {
                paths(rest, module.clone(), &mut found);
            }
        }
        exports.extend(found.into_iter().map(|path| ([&module[..], &path[path.len() - 1..]].concat(), path)));
    }
    let mut imports = BTreeSet::new();
    for (module, code) in &all {
        let mut found = Vec::new();
        for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
            if !code[..at].ends_with("::") && !code[..at].ends_with("in ") {
                paths(&code[at..], module.clone(), &mut found);
            }
        }
        for path in found {
            // A re-exported name is imported from the module that defines it.
            let target = (1..=path.len()).find_map(|len| exports.get(&path[..len])).unwrap_or(&path);
            let shared = module.iter().zip(target).take_while(|(a, b)| a == b).count();
            let (Some(from), Some(to)) = (module.get(..=shared), target.get(..=shared)) else { continue };
            let is_checked =
                shared == 0 || (module[0] == "scenario" && shared == 1) || (is_folder(from) && is_folder(to));
            if all.contains_key(to) && is_checked {
                imports.insert((from.to_vec(), to.to_vec()));
            }
        }
    }
    imports
}

#[test]
fn no_cycle_of_imports_crosses_folders() {
    let mut imports = imports_between_siblings();
    let is = |module: &[String], name: &str| module.join("/") == name;
    assert!(imports.iter().any(|(from, to)| is(from, "scenario/layers") && is(to, "scenario/language")));
    assert!(imports.iter().any(|(from, to)| is(from, "scenario") && is(to, "columns")));
    // An import of a module that imports nothing is in no cycle. What is left when none of those remains is in one.
    loop {
        let (importers, before) = (BTreeSet::from_iter(imports.iter().map(|it| it.0.clone())), imports.len());
        let imported = BTreeSet::from_iter(imports.iter().map(|it| it.1.clone()));
        imports.retain(|(from, to)| importers.contains(to) && imported.contains(from));
        if imports.len() == before {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:?}");
}
