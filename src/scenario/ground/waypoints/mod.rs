//! The `[waypoints]` table.

mod table;

use super::{
    places::Place,
    shapes::{Shape, settle},
    world::{Ground, World},
};
use crate::{
    error::{Result, Site},
    scenario::source::document::{Node, Value},
    text::thousands,
    world::graph::{Graph, MAX_WAYPOINTS},
};

/// The waypoints are the spots of the first place, which has this name.
pub(crate) const PLACE: &str = "waypoints";
/// The most links of one waypoint. An agent that reaches a waypoint remembers all those linked to it.
pub(crate) const MAX_LINKS: usize = 15;
pub(crate) const ENDS: [&str; 2] = ["first", "last"];

#[derive(Clone, Debug)]
pub(crate) struct Waypoints {
    /// Connected, and not empty.
    pub graph: Graph,
    /// The user's number for each waypoint, in rising order.
    pub numbers: Vec<u64>,
}

impl Waypoints {
    /// Also returns the place whose spots are the waypoints.
    pub(crate) fn read(node: &Node, world: &World) -> Result<(Self, Place)> {
        let table = node.table()?;
        let pick = world.pick(table)?;
        let (mut waypoints, sites) = match table.one_of(&["file", "table"])? {
            Some(entry) => table::read(entry, world)?,
            None => Self::find(world, &node.site)?,
        };
        for (point, site) in waypoints.graph.points.iter_mut().zip(&sites) {
            *point = settle(point.as_dvec2(), world, pick).map_err(|error| error.at(site))?;
        }
        let spots = Shape::Listed(waypoints.graph.points.iter().copied().zip(sites).collect());
        let radius = table.number("radius")? as f32;
        Ok((waypoints, Place::plain(PLACE, node.site.clone(), spots, radius)))
    }

    fn find(world: &World, site: &Site) -> Result<(Self, Vec<Site>)> {
        const GIVE_THEM: &str = "give them as a table, with `file = \"waypoints.csv\"`";
        let Ground::Map(grid) = &world.ground else {
            return Err(site.error("waypoints are found only in a map or a maze").help(GIVE_THEM));
        };
        if grid.stack.is_some() {
            return Err(site.error("waypoints are not found by themselves in a world with heights").help(GIVE_THEM));
        }
        let graph = Graph::find(grid).map_err(|count| {
            let count = thousands(count as u64);
            let message = format!(
                "the map has {count} crossings, corners and dead ends, and the limit is {MAX_WAYPOINTS} waypoints"
            );
            site.error(message).help(format!("use a simpler map, or {GIVE_THEM}"))
        })?;
        let count = graph.points.len();
        if count < 2 {
            return Err(site.error("the map has no corridors to find waypoints in").help(GIVE_THEM));
        }
        Ok((Self { graph, numbers: (0..count as u64).collect() }, vec![site.clone(); count]))
    }

    /// The index of the waypoint that a number, `"first"` or `"last"` means.
    pub(crate) fn named(&self, node: &Node) -> Result<usize> {
        let last = self.numbers.len() - 1;
        if let Value::Text(_) = node.value {
            return node.choice("waypoint", ENDS).map(|end| end * last);
        }
        let number = node.whole(0..=u64::MAX)?;
        self.numbers.binary_search(&number).map_err(|_| {
            let help = format!("their numbers run from {} to {}", self.numbers[0], self.numbers[last]);
            node.site.error(format!("there is no waypoint {number}")).help(help)
        })
    }
}
