//! The `[view]` table: what the viewer shows first. The simulation reads none of it.

use std::sync::Arc;

use glam::DVec2;

use super::{
    Scenario,
    ground::places,
    source::{
        document::{Node, Table, Value},
        keys::{Kind, at_least, formula, name, number, one_or_more, point, table, text},
    },
};
use crate::{
    error::{Result, Site, shorten},
    world::{MAX_SIDE, stack::Pick},
};

/// The viewer has this many cards.
const MOST_WATCHED: usize = 7;
/// How many of its agents a group gives, if it is all that is watched.
const OF_A_LONE_GROUP: usize = 3;
/// In degrees.
pub(crate) const STEEPEST_TILT: f32 = 80.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// The table on one line, to tell whether it has changed. Empty if the file has none.
    pub written: String,
    pub caption: String,
    /// In the scenario's coordinates.
    pub centre: Option<DVec2>,
    /// The places to fit into the view.
    pub places: Vec<usize>,
    pub follow: Option<u32>,
    /// In metres.
    pub width: Option<f32>,
    /// In degrees.
    pub tilt: Option<f64>,
    pub turn: Option<f64>,
    pub floor: Pick,
    /// Each as it is written, and where. The renderer knows what they can be.
    pub layer: Option<(String, Site)>,
    pub colour: Option<(String, Site)>,
    pub plot: Vec<String>,
    pub watch: Vec<u32>,
    /// Simulated seconds a second.
    pub playback: Option<f64>,
    /// The places that have no name on the map.
    pub unnamed: Vec<usize>,
}

pub(super) fn keys() -> Kind {
    table! {
        /// What the viewer shows when it opens the scenario. It never changes a run, and the flags of `madding view` win
        /// over it. Without `center`, `place` or `follow`, the view is of the middle of the map.
        "view" => table! {
            /// What to look for. It is shown above the map, after the `description`.
            "caption" => text(),
            /// The point to look at.
            "center" => point(),
            /// The place or places to fit into the view.
            "place" => one_or_more(name()),
            /// The agent to inspect and follow: an id, an actor, or a group for its first agent.
            "follow" => at_least(0).or(name()),
            /// How many metres the view is across. If it is left out, the view fits `place` or the whole map, or is 24 m
            /// across for `follow`.
            "width" => number(1, MAX_SIDE),
            /// Shows the level in 3-D, from this many degrees off the vertical.
            "tilt" => number(0, STEEPEST_TILT),
            /// Turns the level clockwise, in degrees. If it is left out, a tilted level is turned by 25.
            "turn" => number(-360, 360),
            /// Cuts away what is above this floor.
            "floor" => name(),
            /// Cuts away what is above the ground at this height, in metres. It is for a mesh, whose floors have no names.
            "elevation" => number(-super::ground::floors::MAX_ELEVATION, super::ground::floors::MAX_ELEVATION),
            /// The heatmap on the ground, as `--layer` takes it: a layer such as `density` or `fear`, a formula, or `none`.
            "layer" => formula(),
            /// What colours the agents, as `--color` takes it: any layer, `group` or `action`. If it is left out, they
            /// are coloured like the ground.
            "color" => formula(),
            /// What to plot over time: measures, lines, columns of the timeline such as `left`, or `doing.ACTION`. A line,
            /// or a measure with `by`, gives all its parts.
            "plot" => one_or_more(name()),
            /// Up to seven agents to pin as cards: ids, actors or groups. A group gives its first agent, or its first three
            /// if nothing else is watched.
            "watch" => one_or_more(at_least(0).or(name())),
            /// How many times faster than life the run plays. The viewer takes the nearest of its speeds.
            "playback" => number(0.1, 20),
            /// The places whose names are left off the map.
            "unnamed" => one_or_more(name()),
        },
    }
}

impl View {
    pub(super) fn read(root: Table, scenario: &Scenario) -> Result<Self> {
        let Some(node) = root.get("view") else { return Ok(Self::default()) };
        let table = node.table()?;
        table.one_of(&["center", "place", "follow"])?;
        table.one_of(&["floor", "elevation"])?;
        let amount = |key| {
            let [least, most] =
                ["minimum", "maximum"].map(|end| table.schema_of(key)[end].as_f64().unwrap_or_default());
            table.read(key, |node| node.number(least..=most))
        };
        let written = |key| table.read(key, |node| Ok((node.text()?.to_owned(), node.site.clone())));
        let place = |node: &Node| Ok(vec![node.choice("place", places::names(&scenario.places))?]);
        let caption = table.read("caption", Node::text)?.unwrap_or_default();
        Ok(Self {
            written: node.canonical(),
            caption: Vec::from_iter(caption.split_whitespace()).join(" "),
            centre: table.read("center", |node| read_centre(node, scenario))?.flatten(),
            places: read_each(table, "place", scenario, place)?,
            follow: scenario.excuse(table.read("follow", |node| Ok(read_agents(node, scenario, 1)?.pop())))?.flatten(),
            width: amount("width")?.map(|width| width as f32),
            tilt: amount("tilt")?,
            turn: amount("turn")?,
            floor: scenario.excuse(scenario.world.pick(table))?,
            layer: written("layer")?,
            colour: written("color")?,
            plot: read_each(table, "plot", scenario, |node| read_plotted(node, scenario))?,
            watch: read_watched(table, scenario)?,
            playback: amount("playback")?,
            unnamed: read_each(table, "unnamed", scenario, place)?,
        })
    }
}

impl Scenario {
    /// Passes over a mistake in the file's `[view]` if the run is resumed, or has changes that may have caused it. A view
    /// must not stop `--map` or `--set` from taking away something that it looks at.
    pub(crate) fn excuse<T: Default>(&self, result: Result<T>) -> Result<T> {
        let overrides = &self.origin.overrides;
        let is_harmless = |key: &str| {
            ["seconds", "seed", "copies", "parameters", "view"].contains(&key.split('.').next().unwrap_or_default())
        };
        let is_changed = overrides.map.is_some() || overrides.settings.iter().any(|setting| !is_harmless(&setting.0));
        let is_in_file = |site: &Site| Arc::ptr_eq(&site.source, &self.origin.source);
        match result {
            Err(error) if (is_changed || self.world.is_resumed) && error.site.as_ref().is_some_and(is_in_file) => {
                Ok(T::default())
            }
            result => result,
        }
    }

    /// The same for what `--agents` can take away too: an id, or a part of a generated map.
    fn excuse_size<T: Default>(&self, result: Result<T>) -> Result<T> {
        if self.origin.overrides.agents.is_some() { Ok(result.unwrap_or_default()) } else { self.excuse(result) }
    }
}

/// All that the items under a key stand for, without repeats.
fn read_each<T: PartialEq>(
    table: Table,
    key: &str,
    scenario: &Scenario,
    read: impl Fn(&Node) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for node in table.read(key, Node::one_or_more)?.unwrap_or_default() {
        for item in scenario.excuse(read(node))? {
            if !all.contains(&item) {
                all.push(item);
            }
        }
    }
    Ok(all)
}

fn read_centre(node: &Node, scenario: &Scenario) -> Result<Option<DVec2>> {
    let world = &scenario.world;
    let centre = world.origin + world.point(node)?;
    let inside = world.check_inside(centre, "`center`").map_err(|error| error.at(&node.site));
    scenario.excuse_size(inside.map(|()| Some(centre)))
}

/// The agent of an id, or the first few of a group.
fn read_agents(node: &Node, scenario: &Scenario, most: usize) -> Result<Vec<u32>> {
    if let Value::Text(_) = node.value {
        let number = node.choice("group", scenario.groups().map(|group| group.0))?;
        return Ok(scenario.groups().skip(number).take(1).flat_map(|group| group.1.take(most)).collect());
    }
    let id = node.whole(0..=u64::MAX).map_err(|_| {
        node.site.error("this is neither an id nor a name").help("write an id such as `0`, or a group's name in quotes")
    })?;
    let count = scenario.agents_per_copy();
    let missing = || {
        let help = format!("a copy has {count} agents, numbered from 0; or give a group's name in quotes");
        node.site.error(format!("there is no agent {id}")).help(help)
    };
    scenario.excuse_size((id < count.into()).then(|| vec![id as u32]).ok_or_else(missing))
}

fn read_watched(table: Table, scenario: &Scenario) -> Result<Vec<u32>> {
    let items = table.read("watch", Node::one_or_more)?.unwrap_or_default();
    if let Some(extra) = items.get(MOST_WATCHED) {
        return Err(extra.site.error(format!("at most {MOST_WATCHED} agents can be watched")).help("remove some"));
    }
    let most = if items.len() == 1 { OF_A_LONE_GROUP } else { 1 };
    read_each(table, "watch", scenario, |node| read_agents(node, scenario, most))
}

/// The series that a name stands for: the one of that name, or else all that are parts of it.
fn read_plotted(node: &Node, scenario: &Scenario) -> Result<Vec<String>> {
    let name = node.text()?;
    let actions = scenario.actions().map(|action| format!("doing.{action}"));
    let all = Vec::from_iter(scenario.ranged_names().into_iter().chain(["left"]).map(String::from).chain(actions));
    let is_part = |series: &&String| series.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
    match Vec::from_iter(all.iter().filter(is_part).cloned()) {
        _ if all.iter().any(|series| series == name) => Ok(vec![name.to_owned()]),
        parts if parts.is_empty() => {
            Err(node.site.error(format!("unknown measure `{}`", shorten(name))).suggest(name, all))
        }
        parts => Ok(parts),
    }
}
