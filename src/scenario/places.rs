//! The `[places.NAME]` tables.

use glam::Vec2;

use super::{
    document::{Entry, Node},
    world::World,
};
use crate::{
    error::{Result, Site},
    world::Rect,
};

pub(super) const MAX_PLACES: usize = 256;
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
}

impl Place {
    pub(super) fn read(entry: &Entry, earlier: &[Self], world: &World, growth: f64) -> Result<Self> {
        let table = entry.node.table(&["rect", "spots", "scatter", "near", "radius", "exit"])?;
        let Some(Entry { key, node, .. }) = table.one_of(&["rect", "spots", "scatter"])? else {
            let help = "add `rect = [x0, y0, x1, y1]`, `spots = [[x, y]]` or `scatter = 100`";
            return Err(entry.site.error(format!("the place `{}` has no shape", entry.key)).help(help));
        };
        let shape = match key.as_str() {
            "rect" => {
                table.forbid("radius", "is only for spots")?;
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
        let place = Self {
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

    pub fn spots(&self) -> u32 {
        match &self.shape {
            Shape::Area(_) => 0,
            Shape::Listed(spots) => spots.len() as u32,
            Shape::Scattered { count, .. } => *count,
        }
    }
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
