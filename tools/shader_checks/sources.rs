//! Where the shaders to check come from.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use madding::{Overrides, Scenario, unstable::testing};

use crate::Result;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Shader {
    /// The scenario or the folder that it is from.
    pub origin: String,
    pub entry: String,
    pub source: String,
}

/// What a hardware GPU runs by default for a scenario, or else the `ENTRY.wgsl` files of a folder.
pub fn named(origin: &str) -> Result<Vec<Shader>> {
    named_by(origin, testing::shaders)
}

/// The same, where `shaders_of` gives a scenario's.
pub fn named_by(origin: &str, shaders_of: impl Fn(&Scenario) -> Vec<(&'static str, String)>) -> Result<Vec<Shader>> {
    let mut shaders = if Path::new(origin).is_dir() {
        of_folder(origin)?
    } else if origin.contains('/') && !Path::new(origin).exists() {
        return Err(format!("there is no scenario file or folder `{origin}`; `--write` makes such a folder").into());
    } else {
        labelled(origin, shaders_of(&Scenario::load(origin, &Overrides::new())?))
    };
    if let Some(Shader { entry, .. }) = shaders.iter().find(|it| !entry_points(&it.source).any(|name| name == it.entry))
    {
        return Err(format!("`{origin}/{entry}.wgsl` has no entry point named `{entry}`").into());
    }
    let mut seen = HashSet::new();
    shaders.retain(|shader| seen.insert(shader.entry.clone()));
    Ok(shaders)
}

/// The shaders of every built-in scenario, of two with the features that those lack, and of one with no agents.
pub fn all() -> Result<Vec<Shader>> {
    let mut scenarios = Vec::new();
    for path in files(&Path::new(REPOSITORY).join("assets/scenarios"), "toml")? {
        scenarios.push((stem(&path), Scenario::load(&path, &Overrides::new())?));
    }
    let everything = Overrides::new()
        .set("copies", 2)
        .set("places.gate", "{ rect = [0, 0, 5, 5], exit = true }")
        .set("places.lock", "{ circle = [9, 9, 2], door = 'shut', speed = 0.5 }")
        .set("lines.count", "{ from = [0, 7], to = [7, 0] }")
        .set("groups.guests", "{ like = 'quiet', count = 9, spawn = 'gate', arrivals.rate = 1, knows.gate = 0.5 }")
        .set("groups.carts", "{ like = 'quiet', count = 1, radius = 0.6, costs.gate = 2 }")
        .set("routes.profiles.scared", "{ when = 'fear > 0.5', costs.lock = 1 }")
        .set("places.turnstile", "{ rect = [20, 0, 21, 5], one_way = [1, 0] }")
        .set("ties.family.groups", "['quiet', 'guests']")
        .set("groups.guests.arrivals", "{ rate = '1 + (hour < 12)', together = 'family' }")
        .set("actions.outing.pace", "'1 - family.spread / 100'")
        .set(
            "places.wheel",
            "{ spots = [[30, 30]], ride = { batch = 4, cycle = 9 }, queue_line = [[30, 31], [30, 35]] }",
        )
        .set("places.bench", "{ spots = [[35, 30]], seats = [[35, 30]] }")
        .set("actions.spin", "{ go = 'wheel', score = 0 }")
        .set("world.editable", true)
        .set("things.litter.variables.size", 1)
        .set(
            "actions.sweep",
            "{ go = 'litter', score = 'thing.age', pick_up = true, drop = 'litter', add.thing.size = 1 }",
        )
        .set("places.kiosks", "{ scatter = 3, servers = 1 }")
        .set("beliefs.kiosks.assumes.queue", 0)
        .set("opinions.kiosks.variables.liking", 0)
        .set("actions.browse", "{ go = 'kiosks', score = '-spot.queue', add.opinion.liking = 1 }")
        .set("actions.quit", "{ go = 'gate', score = 0 }");
    let nobody = "format = 1\nworld.size = [5, 5]\ngroups.all.count = 0";
    scenarios.push(("everything".to_owned(), Scenario::load("town", &everything)?));
    let glancing =
        "format = 1\nworld.size = [9, 9]\ngroups.all.count = 2\nattention.looks_at = 'other.perception > 0.5'";
    scenarios.push(("glancing".to_owned(), Scenario::parse(glancing, &Overrides::new())?));
    scenarios.push(("nobody".to_owned(), Scenario::parse(nobody, &Overrides::new())?));

    Ok(scenarios.iter().flat_map(|(name, scenario)| labelled(name, testing::shader_variants(scenario))).collect())
}

/// The entry points under `shaders/` that none of these sources has, so that a check of them would leave them out.
pub fn entry_points_missing_from(shaders: &[Shader]) -> Result<Vec<String>> {
    let present: HashSet<&str> = shaders.iter().flat_map(|shader| entry_points(&shader.source)).collect();
    let mut missing = Vec::new();
    for path in files(&Path::new(REPOSITORY).join("shaders"), "wgsl")? {
        let (text, file) = (fs::read_to_string(&path)?, path.strip_prefix(REPOSITORY)?.display());
        let absent = entry_points(&text).filter(|entry| !present.contains(entry));
        missing.extend(absent.map(|entry| format!("`{entry}` of {file}")));
    }
    Ok(missing)
}

/// Found in the text, since a file under `shaders/` does not parse without those that it is joined to.
fn entry_points(source: &str) -> impl Iterator<Item = &str> {
    let after_stages = ["@compute", "@vertex", "@fragment"].into_iter().flat_map(|stage| source.split(stage).skip(1));
    after_stages.filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0))
}

pub fn of_folder(folder: &str) -> Result<Vec<Shader>> {
    let paths = files(Path::new(folder), "wgsl")?;
    if paths.is_empty() {
        return Err(format!("`{folder}` has no .wgsl files").into());
    }
    let read = |path: &PathBuf| {
        let source = fs::read_to_string(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        Ok(Shader { origin: folder.to_owned(), entry: stem(path), source })
    };
    paths.iter().map(read).collect()
}

/// Writes what [`of_folder`] reads. A folder with other shaders is refused, since they would be read with these.
pub fn write_folder(folder: &Path, shaders: &[Shader]) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| format!("cannot make the folder `{}`: {error}", folder.display()))?;
    if let Some(other) = files(folder, "wgsl")?.iter().find(|path| shaders.iter().all(|it| it.entry != stem(path))) {
        return Err(format!("`{}` is not one of these shaders; write to an empty folder", other.display()).into());
    }
    for shader in shaders {
        fs::write(folder.join(format!("{}.wgsl", shader.entry)), &shader.source)?;
    }
    Ok(())
}

fn labelled(origin: &str, sources: Vec<(&str, String)>) -> Vec<Shader> {
    let label = |(entry, source): (&str, String)| Shader { origin: origin.to_owned(), entry: entry.to_owned(), source };
    sources.into_iter().map(label).collect()
}

/// At any depth, in the order of their paths.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("cannot read `{}`: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|its| its == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
