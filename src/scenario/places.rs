//! The `[places.NAME]` tables.

use glam::Vec2;

use super::{
    Course,
    document::{Entry, Node, Table},
    names::{self, Subject},
    variables::MAX_SHARED,
    world::World,
};
use crate::{
    error::{Result, Site},
    world::Rect,
};

pub(super) const MAX_PLACES: usize = 256;
pub(crate) const LONGEST_QUEUE: u32 = 255;
pub(crate) const MAX_SPOTS: u32 = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Cut to the world's bounds.
    Area(Rect),
    Listed(Vec<(Vec2, Site)>),
    /// `near` is the place in whose neighbourhood the spots fall.
    Scattered {
        count: u32,
        near: Option<usize>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub name: String,
    pub site: Site,
    pub shape: Shape,
    /// How close to a spot counts as there.
    pub radius: f32,
    pub exit: bool,
    /// Each by its number among the variables of all spots.
    pub variables: Vec<(usize, Course)>,
    /// How many can use a spot at once, or 0 for any number; and how many more can wait.
    pub serves: u32,
    pub queue: u32,
    /// If it is patrolled, the column of each agent's next spot.
    pub patrol_column: Option<usize>,
}

impl Place {
    /// `variables` are the names of the variables of all spots so far.
    pub(super) fn read(
        entry: &Entry,
        earlier: &[Self],
        world: &World,
        growth: f64,
        variables: &mut Vec<String>,
    ) -> Result<Self> {
        let table = entry.node.table(&[
            "rect",
            "spots",
            "scatter",
            "near",
            "radius",
            "exit",
            "variables",
            "capacity",
            "servers",
            "queue",
        ])?;
        let Some(Entry { key, node, .. }) = table.one_of(&["rect", "spots", "scatter"])? else {
            let help = "add `rect = [x0, y0, x1, y1]`, `spots = [[x, y]]` or `scatter = 100`";
            return Err(entry.site.error(format!("the place `{}` has no shape", entry.key)).help(help));
        };
        let shape = match key.as_str() {
            "rect" => {
                ["radius", "variables", "capacity", "servers"]
                    .into_iter()
                    .try_for_each(|key| table.forbid(key, "is only for spots"))?;
                Shape::Area(read_rect(node, world)?)
            }
            "spots" => {
                node.list("[[x, y], [x, y]]")?;
                let spot = |item: &Node| Ok((world.points::<2>(item, "[x, y]")?[0], item.site.clone()));
                Shape::Listed(node.one_or_more()?.iter().map(spot).collect::<Result<_>>()?)
            }
            _ => Shape::Scattered {
                count: (node.whole(1..=MAX_SPOTS.into())? as f64 * growth).round().max(1.0) as u32,
                near: table.read("near", |node| with_spots(node, earlier, "earlier place"))?,
            },
        };
        if key != "scatter" {
            table.forbid("near", "is only for `scatter`")?;
        }
        let radius = table.number_or("radius", 0.3..=50.0, 0.5)? as f32;
        let (serves, queue) = read_limit(table)?;
        let place = Self {
            serves,
            queue,
            variables: read_variables(table, variables)?,
            patrol_column: None,
            name: entry.key.clone(),
            site: node.site.clone(),
            shape,
            radius,
            exit: table.truth_or("exit", false)?,
        };
        if earlier.iter().chain([&place]).map(|place| u64::from(place.spots())).sum::<u64>() > MAX_SPOTS.into() {
            return Err(node.site.error(format!("a scenario has at most {MAX_SPOTS} spots")).help("scatter fewer"));
        }
        Ok(place)
    }

    /// Whether its spots have anything to keep.
    pub fn has_records(&self) -> bool {
        self.serves > 0 || !self.variables.is_empty()
    }

    pub fn spots(&self) -> u32 {
        match &self.shape {
            Shape::Area(_) => 0,
            Shape::Listed(spots) => spots.len() as u32,
            Shape::Scattered { count, .. } => *count,
        }
    }
}

fn read_limit(table: Table) -> Result<(u32, u32)> {
    const MOST_SERVED: u64 = 1000;
    const USUAL_QUEUE: u64 = 30;
    if table.get("servers").is_none() {
        table.forbid("queue", "is only for `servers`")?;
    }
    let Some(Entry { key, node, .. }) = table.one_of(&["capacity", "servers"])? else { return Ok((0, 0)) };
    if table.truth_or("exit", false)? {
        table.forbid(key, "is not for an exit, which agents take at once")?;
    }
    let usual = if key == "servers" { USUAL_QUEUE } else { 0 };
    let queue = table.read("queue", |node| node.whole(0..=LONGEST_QUEUE.into()))?.unwrap_or(usual);
    Ok((node.whole(1..=MOST_SERVED)? as u32, queue as u32))
}

fn read_variables(table: Table, all: &mut Vec<String>) -> Result<Vec<(usize, Course)>> {
    let read = |entry: &Entry| {
        names::check_word(entry)?;
        if ["queue", "users"].contains(&entry.key.as_str()) {
            return Err(names::already_taken(entry));
        }
        let number = all.iter().position(|name| *name == entry.key).unwrap_or(all.len());
        if number == MAX_SHARED {
            return Err(entry
                .site
                .error(format!("the places together can have at most {MAX_SHARED} variables"))
                .help("use the same names in several"));
        }
        all.extend((number == all.len()).then(|| entry.key.clone()));
        Ok((number, Course::read(&entry.node)?))
    };
    table.named("variables", MAX_SHARED)?.iter().map(read).collect()
}

/// A spot of any of these places.
pub(super) fn subject(places: &[&Place]) -> Subject {
    let variables_of = |place: &&Place| place.variables.iter().map(|variable| 1 << variable.0).sum::<u32>();
    let variables = places.iter().map(variables_of).fold(u32::MAX, |all, more| all & more);
    Subject::Spot { variables, limited: places.iter().all(|place| place.serves > 0) }
}

pub(super) fn names(places: &[Place]) -> impl Iterator<Item = &str> {
    places.iter().map(|place| place.name.as_str())
}

/// The place that `node` names, which must be one of spots.
pub(super) fn with_spots(node: &Node, places: &[Place], what: &str) -> Result<usize> {
    let index = node.choice(what, names(places))?;
    if places[index].spots() == 0 {
        let message = format!("`{}` is a rectangle, and has no spots", places[index].name);
        return Err(node.site.error(message).help("name a place with `spots` or `scatter`"));
    }
    Ok(index)
}

fn read_rect(node: &Node, world: &World) -> Result<Rect> {
    const FORM: &str = "[x0, y0, x1, y1]";
    let corners = world.points::<4>(node, FORM)?;
    if corners[0].cmpge(corners[1]).any() {
        let help = format!("write it as `{FORM}`, with x0 < x1 and y0 < y1");
        return Err(node.site.error("this rectangle has no area").help(help));
    }
    let rect = Rect { min: corners[0].max(Vec2::ZERO), max: corners[1].min(world.size()) };
    if rect.min.cmpge(rect.max).any() {
        return Err(node
            .site
            .error("this rectangle is outside the world")
            .help(format!("the world is {:?}", world.bounds())));
    }
    Ok(rect)
}
