//! Changes to a scenario from outside its file. They are made to the document before it is read,
//! so they meet the same checks as the file.

use std::path::Path;

use super::document::{Entry, Node, Value};
use crate::{
    error::{Result, Site, Source, shorten},
    files::Files,
};

/// The keys that give a world its ground. A world has exactly one of them.
pub(crate) const GROUNDS: [&str; 5] = ["map", "text", "wkt", "size", "generate"];

/// The keys that say how a mesh is read.
pub(crate) const MESH_KEYS: [&str; 8] =
    ["up", "scale", "leave_out", "height", "step", "slope", "navmesh", "main_ground"];

/// The keys that say how a flat map's file is read, besides `cell` and `scale`.
pub(crate) const PLAN_KEYS: [&str; 6] = ["walls", "walkable", "coordinates", "level", "level_height", "crop"];

/// Changes to make to a scenario as it loads, as the command line's options do.
///
/// ```
/// let overrides = madding::Overrides::new().agents(500).set("seed", 7);
/// let town = madding::Scenario::load("town", &overrides)?;
/// assert_eq!(town.agents(), 500);
/// # Ok::<(), madding::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub(crate) agents: Option<u64>,
    pub(crate) map: Option<String>,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) files: Files,
}

impl Overrides {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scales the groups in proportion to this many agents a copy, and with them the scattered places
    /// and a generated map.
    pub fn agents(mut self, agents: u64) -> Self {
        self.agents = Some(agents);
        self
    }

    /// Puts this map in place of the scenario's map, floor or generated town.
    pub fn map(mut self, path: impl AsRef<Path>) -> Self {
        self.map = Some(path.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Sets a dotted key, such as `world.cell` or `events.0.at`. The value is read as TOML, or else as text.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.settings.push((key.trim().to_owned(), value.to_string().trim().to_owned()));
        self
    }

    /// Gives the contents of a map or a table, in place of the disk's.
    /// `path` is as the scenario or a setting writes it.
    pub fn file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.as_ref().to_string_lossy().replace('\\', "/"), contents.into().into());
        self
    }

    /// These overrides with `later` applied on top.
    pub(crate) fn then(&self, later: &Self) -> Self {
        let is_replaced = |setting: &&(String, String)| later.settings.iter().any(|other| other.0 == setting.0);
        Self {
            agents: later.agents.or(self.agents),
            map: later.map.clone().or(self.map.clone()),
            settings: self
                .settings
                .iter()
                .filter(|setting| !is_replaced(setting))
                .chain(&later.settings)
                .cloned()
                .collect(),
            files: self.files.clone().into_iter().chain(later.files.clone()).collect(),
        }
    }

    /// The command-line options that make these changes, except for `seconds`.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let settings =
            self.settings.iter().filter(|setting| setting.0 != "seconds").map(|(key, value)| match key.as_str() {
                "seed" | "copies" => [format!("--{key}"), value.clone()],
                _ => ["--set".to_owned(), format!("{key}={value}")],
            });
        let agents = self.agents.map(|agents| ["--agents".to_owned(), agents.to_string()]);
        agents
            .into_iter()
            .chain(self.map.clone().map(|map| ["--map".to_owned(), map]))
            .chain(settings)
            .flatten()
            .collect()
    }

    pub(crate) fn apply(&self, root: &mut Node) -> Result<()> {
        if let Some(path) = &self.map {
            let site = Source::new("--map", path, "").site(0..path.len());
            make_way_for("map", root);
            *child(child(root, "world", &site)?, "map", &site)? = Node::new(Value::Text(path.clone()), site.clone());
        }
        for (key, value) in &self.settings {
            let source = Source::new("option", &format!("{key}={value}"), "");
            if let Some(ground) = key.strip_prefix("world.").filter(|key| GROUNDS.contains(key)) {
                make_way_for(ground, root);
            }
            // Longer than any real key, and short enough that the tree stays shallow.
            const MOST_PARTS: usize = 16;
            let (mut node, mut start) = (&mut *root, 0);
            for part in key.splitn(MOST_PARTS, '.') {
                let site = source.site(start..start + part.len());
                if start > 0 && key[..start] == *"parameters." {
                    must_exist(node, part, &site)?;
                }
                node = child(node, part, &site)?;
                start += part.len() + 1;
            }
            *node = Node::parse_value(&source, source.text.len() - value.len());
        }
        Ok(())
    }
}

/// Removes any other ground from the world, with the keys that belong to it.
/// For example, `waypoints.table` goes with `world.text`, and `links` with `floors`.
fn make_way_for(ground: &str, root: &mut Node) {
    let mut remove = |section: &str, key: &str| {
        let Value::Table(sections) = &mut root.value else { return false };
        let section = sections.iter_mut().find(|entry| entry.key == section).map(|entry| &mut entry.node.value);
        let Some(Value::Table(entries)) = section else { return false };
        entries.extract_if(.., |entry| entry.key == key).count() > 0
    };
    for other in GROUNDS.into_iter().filter(|&other| other != ground) {
        match (other, remove("world", other)) {
            ("text", true) => remove("waypoints", "table"),
            ("size", true) => remove("world", "grows"),
            ("generate", true) => remove("world", "rooms"),
            ("map", true) => MESH_KEYS.iter().chain(&PLAN_KEYS).filter(|key| remove("world", key)).count() > 0,
            _ => false,
        };
    }
    if let Value::Table(sections) = &mut root.value
        && sections.iter().any(|entry| entry.key == "floors")
    {
        sections.retain(|entry| entry.key != "floors" && entry.key != "links");
    }
}

/// Refuses to set a parameter that the scenario lacks. No formula could be reading it, so it must be a mistake.
fn must_exist(parameters: &Node, name: &str, site: &Site) -> Result<()> {
    let known: Vec<&str> = parameters.entries()?.iter().map(|entry| entry.key.as_str()).collect();
    if known.contains(&name) {
        return Ok(());
    }
    let error = site.error(format!("unknown parameter `{}`", shorten(name)));
    Err(error.help("the scenario has no `[parameters]`").suggest(name, known))
}

/// The node under `key`, which is made if a table lacks it.
fn child<'a>(node: &'a mut Node, key: &str, site: &Site) -> Result<&'a mut Node> {
    match &mut node.value {
        Value::Table(entries) => {
            let index = entries.iter().position(|entry| entry.key == key).unwrap_or(entries.len());
            if index == entries.len() {
                let node = Node::new(Value::Table(Vec::new()), site.clone());
                entries.push(Entry { key: key.to_owned(), site: site.clone(), node });
            }
            Ok(&mut entries[index].node)
        }
        Value::List(items) => {
            let help = format!("this list has {} items, numbered from 0", items.len());
            let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
            item.ok_or_else(|| site.error(format!("there is no item `{}`", shorten(key))).help(help))
        }
        _ => {
            Err(site.error(format!("there is no `{}` inside a plain value", shorten(key))).help("set the whole value"))
        }
    }
}
