//! The `[world]` table.

use std::{path::PathBuf, sync::Arc};

use fastrand::Rng;
use glam::{DVec2, Vec2};

use super::{
    floors,
    looks::{self, Looks, PlacedMap},
    plans::read_options,
};
use crate::{
    error::{Result, Site, Source},
    scenario::source::{
        document::{Entry, Node, Table},
        overrides::GROUNDS,
    },
    world::{
        Grid, MAX_COORDINATE, MAX_SIDE,
        maps::{self, Format, Level, MapFile, MapFloor, Object},
        maze,
        polygons::{self, Ring},
        town,
    },
};

pub(crate) const GENERATORS: [&str; 2] = ["town", "maze"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ground {
    Floor {
        size: Vec2,
    },
    Map(Grid),
    /// Generated only when it is needed, which is after the population is known to fit.
    Town {
        side: i32,
        cell: f32,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub ground: Ground,
    pub site: Site,
    /// The top left corner, in the scenario's coordinates. Positions inside madding are relative to it.
    pub origin: DVec2,
    /// The named objects of the map.
    pub objects: Vec<Object>,
    /// What the readers of the maps left out or had to guess.
    pub(crate) notes: Vec<String>,
    /// What lengths in the file are multiplied by, on a floor that grows with the population.
    pub(crate) stretch: f64,
    /// Whether a program may add obstacles.
    pub is_editable: bool,
    /// On a map that has ways, the metres of a way that a metre of other ground counts as.
    pub(super) open_ground_cost: f32,
    /// Whether routes may leave the straight line even on an empty floor.
    has_detours: bool,
    /// Whether the ground was an empty floor before `allow_obstacles`.
    was_floor: bool,
    /// In a resumed run, the positions of all spots, place after place. Otherwise empty.
    pub stored_spots: Arc<[Vec2]>,
    pub is_resumed: bool,
    pub looks: Looks,
    pub maps: Vec<PlacedMap>,
}

/// The map and the spots that a snapshot holds. A resumed run takes them in place of those that the scenario would give
/// today, since a reader or a generator may have changed since the snapshot was saved.
#[derive(Clone)]
pub(crate) struct StoredMap {
    /// None for an empty floor.
    pub level: Option<Level>,
    pub spots: Arc<[Vec2]>,
}

impl World {
    /// `growth` is the population divided by the population that the file gives.
    pub(crate) fn read(root: Table, agents: u32, growth: f64, seed: u64, stored: Option<&StoredMap>) -> Result<Self> {
        /// Below this, places would shrink to less than a body.
        const LEAST_STRETCH: f64 = 0.05;
        let table = root.inner("world")?;
        let is_editable = table.truth("editable")?;
        let open_ground_cost = table.number("open_ground_cost")? as f32;
        let (looks, maps) = (Looks::read(table)?, looks::placed_maps(root)?);
        let at = |site: &Site, origin, ground| Self {
            ground,
            is_editable,
            open_ground_cost,
            has_detours: false,
            was_floor: false,
            site: site.clone(),
            origin,
            objects: Vec::new(),
            notes: Vec::new(),
            stretch: 1.0,
            is_resumed: stored.is_some(),
            looks,
            maps: maps.clone(),
            stored_spots: stored.map(|stored| Arc::clone(&stored.spots)).unwrap_or_default(),
        };
        let stored_level = stored.and_then(|stored| stored.level.clone());
        if floors::has_heights(root)? {
            let Level { grid, origin, objects, notes } = stored_level.map_or_else(|| floors::read(root), Ok)?;
            let site = table.get("map").or(root.get("floors")).map_or(table.site, |node| &node.site);
            return Ok(Self { objects, notes, ..at(site, origin, Ground::Map(grid)) });
        }
        let node = root.require("world", "[world]")?;
        let Some(kind) = table.one_of(&GROUNDS)? else {
            let help = "add `map = \"level.tmx\"`, `size = [50, 30]` or `generate = \"town\"`";
            return Err(node.site.error("the world has no ground").help(help));
        };
        let site = &kind.node.site;
        let origin = read_origin(table)?;
        let on = |ground| at(site, origin, ground);
        let of_level = |Level { grid, origin, objects, notes }| {
            let world = on(Ground::Map(grid));
            Self { origin: world.origin + origin, objects, notes, ..world }
        };
        if kind.key != "size" && kind.key != "text" {
            table.forbid("grows", "is only for an empty floor, or for `text`")?;
        }
        let stretch = if table.truth("grows")? { growth.sqrt().max(LEAST_STRETCH) } else { 1.0 };
        if let Some(Level { grid, origin, objects, .. }) = stored_level {
            return Ok(Self { origin, objects, stretch, ..on(Ground::Map(grid)) });
        }
        let is_maze = kind.key == "generate" && kind.node.choice("generator", GENERATORS)? == 1;
        if !is_maze {
            table.forbid("rooms", "is only for a generated maze")?;
        }
        let cell = if kind.key == "map" { None } else { read_options(table, Format::Text)?.cell };
        let world = match kind.key.as_str() {
            "size" => {
                let size = kind.node.numbers(0.5..=MAX_SIDE.into(), "[width, height]")?;
                Self { stretch, ..on(Ground::Floor { size: (DVec2::from(size) * stretch).as_vec2() }) }
            }
            "map" | "wkt" | "text" => match <[_; 1]>::try_from(read_floors(kind, table, stretch)?) {
                Ok([only]) => Self { stretch, ..of_level(only.level) },
                Err(several) => return floors::of_map(root, several, site).map(of_level),
            },
            _ if is_maze => {
                let rooms = table.read("rooms", |node| node.whole(2..=maze::MOST_ROOMS))?;
                let rooms = rooms.map_or(maze::rooms(agents), |rooms| rooms as i32);
                on(Ground::Map(maze::generate(
                    rooms,
                    cell.map_or(maze::CELL, |cell| cell as f32),
                    Rng::with_seed(seed),
                )))
            }
            _ => on(Ground::Town { side: town::side(agents), cell: cell.map_or(town::CELL, |cell| cell as f32) }),
        };
        let side = world.size().max_element();
        if side > MAX_SIDE {
            let message = format!("the world would be {side:.0} m across, but the limit is {MAX_SIDE} m");
            return Err(site.error(message).help("use a smaller `cell`, a smaller map or fewer agents"));
        }
        Ok(world)
    }

    /// Turns an empty floor into a map with free-form walls. `what` is what needs that, for the error.
    pub(crate) fn allow_obstacles(&mut self, what: &str) -> Result<()> {
        if let Ground::Floor { size } = self.ground {
            let edges = polygons::merge(&[Ring::rect(DVec2::ZERO, size.as_dvec2(), false)], self.origin);
            let grid = edges.and_then(|edges| Grid::within(edges, size));
            self.was_floor = true;
            self.ground =
                Ground::Map(grid.map_err(|error| error.because(format!("this floor cannot have {what}"), &self.site))?);
        }
        Ok(())
    }

    /// Whether the scenario gives only a size, and no map.
    pub(crate) fn is_floor(&self) -> bool {
        self.was_floor || matches!(self.ground, Ground::Floor { .. })
    }

    /// Lets routes go round costly ground or crowds.
    pub(crate) fn allow_detours(&mut self) {
        self.has_detours = true;
    }

    /// False for an empty floor on which every route is a straight line.
    pub fn has_routes(&self) -> bool {
        self.has_detours || !matches!(self.ground, Ground::Floor { .. })
    }

    /// The size of the map, which in a world with heights is the atlas.
    pub fn size(&self) -> Vec2 {
        match &self.ground {
            Ground::Floor { size } => *size,
            Ground::Map(grid) => grid.size,
            Ground::Town { side, cell } => Vec2::splat(*side as f32 * cell),
        }
    }
}

pub(super) fn read_origin(table: Table) -> Result<DVec2> {
    let origin = table.read("origin", |node| node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, "[x, y]"))?;
    Ok(origin.unwrap_or_default().into())
}

pub(super) fn path_of(node: &Node) -> Result<PathBuf> {
    Ok(node.site.source.folder.join(node.text()?))
}

/// Reads a flat ground that is given as `map`, `wkt` or `text`. Only a map with levels has more than one floor.
pub(super) fn read_floors(Entry { key, node, .. }: &Entry, table: Table, stretch: f64) -> Result<Vec<MapFloor>> {
    if key == "map" {
        return read_map(node, table);
    }
    let cell = read_options(table, Format::Text)?.cell;
    let level = if key == "wkt" {
        let level = maps::wkt::read(&Source::new("world.wkt", node.text()?, ""));
        level.map_err(|error| error.because("cannot read this floor", &node.site))?
    } else {
        let rows = Vec::from_iter(node.text()?.lines().map(str::trim)).join("\n");
        maps::text::read(&Source::new("world.text", &rows, ""), (cell.unwrap_or(1.0) * stretch) as f32)?.into()
    };
    Ok(vec![level.into()])
}

fn read_map(node: &Node, table: Table) -> Result<Vec<MapFloor>> {
    let path = path_of(node)?;
    let cannot = format!("cannot read the map `{}`", path.display());
    let file = MapFile::open(&path).map_err(|error| error.because(&cannot, &node.site))?;
    let options = read_options(table, file.format)?;
    file.read(&options).map_err(|error| error.because(&cannot, &node.site))
}
