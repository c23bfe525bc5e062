//! One side of a comparison: finds the results in a folder, and sorts their runs into settings.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::read::{Keys, RUNS, Run, SUMMARY, read};
use crate::error::{Error, Result};

/// Runs that differ only in their seeds.
pub(super) struct Setting {
    /// What tells it from the side's other settings.
    pub keys: Keys,
    pub runs: Vec<Run>,
}

impl Setting {
    pub fn name(&self) -> String {
        Vec::from_iter(self.keys.iter().map(|(key, value)| format!("{key}={value}"))).join(", ")
    }

    /// The values that its runs have for a key of their setup.
    pub fn setup(&self, key: &str) -> BTreeSet<&str> {
        self.runs.iter().filter_map(|run| run.setup.get(key)).map(String::as_str).collect()
    }
}

pub(crate) struct Side {
    pub(super) path: PathBuf,
    pub(super) settings: Vec<Setting>,
    /// The files that the runs were read from.
    pub files: Vec<PathBuf>,
    pub(super) notes: Vec<String>,
}

impl Side {
    pub fn open(path: &Path) -> Result<Self> {
        let (shown, files) = (path.display(), files_of(path)?);
        let (mut runs, mut unfinished, mut notes) = (Vec::new(), 0, Vec::new());
        for file in &files {
            let (more, others) = read(file)?;
            runs.extend(more);
            unfinished += others;
        }
        if runs.is_empty() {
            return Err(Error::input(format!("`{shown}` has no run that reached its end"))
                .help("run it again, and let it finish"));
        }
        let (count, mut seen) = (runs.len(), HashSet::new());
        // A second copy of a run would pass for a seed that agrees with it.
        runs.retain(|run| seen.insert(format!("{:?}", (run.seed, &run.varied, &run.setup, &run.figures))));
        for (count, why) in [(unfinished, "did not reach the end"), (count - runs.len(), "only repeat another")] {
            notes.extend((count > 0).then(|| format!("In `{shown}`, runs that {why} are left out: {count}.")));
        }
        let settings = into_settings(runs, path);
        for key in ["scenario", "agents", "copies", "seconds"] {
            if settings.iter().any(|setting| setting.setup(key).len() > 1) {
                notes.push(format!(
                    "The runs in `{shown}` differ in `{key}`, and are still taken as seeds of one setting."
                ));
            }
        }
        Ok(Self { path: path.to_owned(), settings, files, notes })
    }
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    const HELP: &str = "give the `--out` folder of `madding run` or `madding sweep`, or a folder of such folders";
    /// How many folders down results are looked for.
    const DEPTH: usize = 3;
    let refuse = |why: String| Error::input(format!("`{}` {why}", path.display())).help(HELP);
    let cannot = |path: &Path, error| Error::input(format!("cannot read `{}`: {error}", path.display())).help(HELP);
    if !path.metadata().map_err(|error| cannot(path, error))?.is_dir() {
        let is_table =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json") || it.eq_ignore_ascii_case("csv"));
        return if is_table { Ok(vec![path.to_owned()]) } else { Err(refuse("is not a folder of results".to_owned())) };
    }
    let (mut files, mut unvisited) = (Vec::new(), vec![(path.to_owned(), 0)]);
    while let Some((folder, depth)) = unvisited.pop() {
        let own = Vec::from_iter([RUNS, SUMMARY].map(|name| folder.join(name)).into_iter().filter(|it| it.is_file()));
        if own.len() > 1 {
            return Err(Error::input(format!("`{}` has the results of both a sweep and a run", folder.display()))
                .help(format!("name the file that you mean: its `{RUNS}` or its `{SUMMARY}`")));
        }
        if own.is_empty() && depth < DEPTH {
            let entries = folder.read_dir().map_err(|error| cannot(&folder, error))?.flatten();
            let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            unvisited.extend(visible.map(|entry| (entry.path(), depth + 1)).filter(|it| it.0.is_dir()));
        }
        files.extend(own);
    }
    files.sort();
    if files.is_empty() {
        Err(refuse(format!("has no `{SUMMARY}` or `{RUNS}`, so it holds no results")))
    } else {
        Ok(files)
    }
}

/// A summary does not say which keys were set. So runs are one setting until a seed repeats, and are then told apart by
/// their setups, or else by the folders that they are in.
fn into_settings(runs: Vec<Run>, root: &Path) -> Vec<Setting> {
    let varies = |key: &String| runs.iter().any(|run| run.setup.get(key) != runs[0].setup.get(key));
    let varying = BTreeSet::from_iter(runs[0].setup.keys().filter(|key| varies(key)).cloned());
    let folder = |folder: &Path| {
        let within = folder.strip_prefix(root).unwrap_or(folder);
        Keys::from([("folder".to_owned(), within.to_string_lossy().replace('\\', "/"))])
    };
    let ways: [&dyn Fn(&Run) -> Keys; 4] = [
        &|_| Keys::new(),
        &|run| run.setup.clone().into_iter().filter(|it| varying.contains(&it.0)).collect(),
        &|run| folder(run.folder.parent().unwrap_or(root)),
        &|run| folder(&run.folder),
    ];
    let keys_by =
        |way: &dyn Fn(&Run) -> Keys, run: &Run| Keys::from_iter(way(run).into_iter().chain(run.varied.clone()));
    let parts_seeds = |way: &&dyn Fn(&Run) -> Keys| {
        let mut seen = HashSet::new();
        runs.iter().all(|run| seen.insert((keys_by(way, run), run.seed)))
    };
    let way = ways.into_iter().find(parts_seeds).unwrap_or(ways[3]);
    let (mut settings, mut numbers) = (Vec::new(), HashMap::new());
    for run in runs {
        let number = *numbers.entry(keys_by(way, &run)).or_insert_with_key(|keys| {
            settings.push(Setting { keys: keys.clone(), runs: Vec::new() });
            settings.len() - 1
        });
        settings[number].runs.push(run);
    }
    settings
}
