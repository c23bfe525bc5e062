//! The `[floors.NAME]` tables, and whatever else gives a world heights: a mesh as its map, or links.

use glam::{DVec2, DVec3, Vec2};

use super::{
    links::{self, MAX_LINKS},
    plans,
    world::{self, read_origin},
};
use crate::{
    error::{Result, Site},
    scenario::source::{
        document::{Entry, Node, Table},
        overrides::{GROUNDS, MESH_KEYS, PLAN_KEYS},
    },
    world::{
        MAX_COORDINATE, MAX_SIDE, Rect,
        maps::{Format, Level, MapFloor, Object},
        mesh::{Mesh, Settings},
        polygons::Edge,
        stack::Builder,
    },
};

pub(crate) const MAX_FLOORS: usize = 256;
pub(crate) const UP_AXES: [&str; 2] = ["y", "z"];
/// In metres, either way.
pub(crate) const MAX_ELEVATION: f64 = 10_000.0;
/// The name of the one floor of a world that has heights and no `[floors]`.
const ONLY_FLOOR: &str = "world";

struct Floor<'a> {
    name: String,
    site: &'a Site,
    elevation: f32,
    /// Its top left corner in the scenario's coordinates. Its ground and its objects are relative to that.
    origin: DVec2,
    size: Vec2,
    ground: Ground,
    objects: Vec<Object>,
    notes: Vec<String>,
}

enum Ground {
    Flat(Vec<Edge>),
    Mesh(Mesh),
}

fn is_mesh(table: Table) -> Result<bool> {
    Ok(table.read("map", world::path_of)?.is_some_and(|path| Mesh::is_at(&path)))
}

pub(super) fn has_heights(root: Table) -> Result<bool> {
    Ok(!root.named("floors", MAX_FLOORS)?.is_empty()
        || !root.named("links", MAX_LINKS)?.is_empty()
        || is_mesh(root.inner("world")?)?)
}

/// The atlas of all floors and links.
pub(super) fn read(root: Table) -> Result<Level> {
    let (world, entries) = (root.inner("world")?, root.named("floors", MAX_FLOORS)?);
    world.forbid("generate", "cannot be used with floors or links")?;
    ["grows", "rooms"].iter().try_for_each(|key| world.forbid(key, "is not for a world with heights"))?;

    let floors = if entries.is_empty() {
        Floor::read(ONLY_FLOOR, world, 0.0)?
    } else {
        for key in GROUNDS.iter().chain(&MESH_KEYS).chain(&PLAN_KEYS).chain(&["cell", "origin"]) {
            world.forbid(key, "belongs to each floor, in a scenario that has `[floors]`")?;
        }
        entries.iter().map(Floor::of_entry).collect::<Result<_>>()?
    };
    lay_out(root, floors)
}

/// The atlas of a map that has several floors, in the map's own coordinates.
pub(super) fn of_map(root: Table, floors: Vec<MapFloor>, site: &Site) -> Result<Level> {
    lay_out(root, floors.into_iter().map(|floor| Floor::of_map(floor, site, DVec2::ZERO)).collect())
}

fn lay_out(root: Table, floors: Vec<Floor>) -> Result<Level> {
    let origin = floors.iter().map(|floor| floor.origin).fold(DVec2::INFINITY, DVec2::min);
    let far = floors.iter().map(|floor| floor.origin + floor.size.as_dvec2()).fold(origin, DVec2::max);
    let covered = floors.iter().map(|floor| floor.size.as_dvec2().element_product()).sum();
    let whole = floors[0].site;
    let refused = |error: crate::error::Error| error.because("cannot lay out this world", whole);
    let mut builder = Builder::new(origin, (far - origin).as_vec2(), covered).map_err(refused)?;
    let names = Vec::from_iter(floors.iter().map(|floor| floor.name.as_str()));
    let written = root.named("links", MAX_LINKS)?;
    let links = written.iter().map(|entry| links::read(entry, &names, origin)).collect::<Result<_>>()?;

    let (mut objects, mut notes) = (Vec::new(), Vec::new());
    for (number, floor) in floors.into_iter().enumerate() {
        let Floor { name, site, elevation, .. } = floor;
        let offset = floor.origin - origin;
        notes.extend(floor.notes);
        for mut object in floor.objects {
            object.figure.iter_mut().for_each(|figure| figure.shift(offset));
            objects.push(Object {
                floor: Some(number),
                elevation: object.elevation.map(|it| it + elevation),
                ..object
            });
        }
        let added = match floor.ground {
            Ground::Mesh(mesh) => builder.add_mesh(&name, elevation, |cell, floor, first| {
                mesh.into_sheets(offset.as_vec2().extend(elevation), cell, floor, first)
            }),
            Ground::Flat(edges) => {
                builder.add_floor(&name, elevation, edges.iter().map(|edge| edge.moved(offset.as_vec2())).collect())
            }
        };
        added.map_err(|error| error.because("cannot use this map", site))?;
    }
    builder
        .add_links(links)
        .map_err(|(n, error)| error.because(format!("the link `{}`", written[n].key), &written[n].site))?;
    Ok(Level { grid: builder.finish().map_err(refused)?, origin, objects, notes })
}

impl<'a> Floor<'a> {
    fn of_entry(Entry { key, node, .. }: &'a Entry) -> Result<Self> {
        let floors = Self::read(key, node.table()?, node.table()?.number("elevation")? as f32)?;
        <[_; 1]>::try_from(floors).map(|[only]| only).map_err(|several| {
            let error = several[0].site.error(format!("this map has {} levels, and a floor is one", several.len()));
            error.help("pick one, as with `level = 0`, or give the map as `world.map` to have a floor for each")
        })
    }

    /// `shift` is where the scenario puts the map's own origin.
    fn of_map(MapFloor { name, elevation, level }: MapFloor, site: &'a Site, shift: DVec2) -> Self {
        let Level { grid, origin, objects, notes } = level;
        let (size, ground) = (grid.size, Ground::Flat(grid.edges()));
        Self { name, site, elevation, origin: origin + shift, size, ground, objects, notes }
    }

    /// One floor of this name and height, unless its map has several of its own.
    fn read(name: &str, table: Table<'a>, elevation: f32) -> Result<Vec<Self>> {
        let Some(kind) = table.one_of(&GROUNDS)? else {
            let error = table.site.error("this floor has no ground");
            return Err(error.help("add `map = \"level.tmx\"`, `size = [50, 30]`, `wkt` or `text`"));
        };
        let (site, mut origin, mut objects) = (&kind.node.site, read_origin(table)?, Vec::new());
        let (size, ground) = if is_mesh(table)? {
            let mut mesh = read_mesh(&kind.node, table, origin.extend(elevation.into()))?;
            (origin, objects) = (origin + mesh.origin, std::mem::take(&mut mesh.objects));
            (mesh.size, Ground::Mesh(mesh))
        } else if kind.key == "size" {
            plans::read_options(table, Format::Text)?;
            let size = DVec2::from(kind.node.numbers(0.5..=MAX_SIDE.into(), "[width, height]")?).as_vec2();
            (size, Ground::Flat(Edge::around(&Rect { min: Vec2::ZERO, max: size }.corners())))
        } else {
            let mut floors = world::read_floors(kind, table, 1.0)?;
            if let [only] = &mut floors[..] {
                (only.name, only.elevation) = (name.to_owned(), elevation);
            }
            return Ok(floors.into_iter().map(|floor| Self::of_map(floor, site, origin)).collect());
        };
        Ok(vec![Self { name: name.to_owned(), site, elevation, origin, size, ground, objects, notes: Vec::new() }])
    }
}

/// `shift` is where the scenario puts the mesh's own origin.
fn read_mesh(node: &Node, table: Table, shift: DVec3) -> Result<Mesh> {
    plans::forbid_others(table, None)?;
    let point = |node: &Node| Ok(DVec3::from(node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, "[x, y, z]")?) - shift);
    let height = table.number("height")?;
    let settings = Settings {
        is_z_up: table.read("up", |node| node.choice("axis", UP_AXES))? == Some(1),
        scale: table.read("scale", |_| table.number("scale"))?,
        leave_out: table.read("leave_out", plans::read_names)?.unwrap_or_default(),
        height: height as f32,
        step: table.number_or("step", 0.0..=height / 2.0, table.number("step")?.min(height / 2.0))? as f32,
        slope: table.number("slope")?.to_radians() as f32,
        is_navmesh: table.read("navmesh", Node::truth)?,
        main_ground: table.read("main_ground", point)?,
    };
    let path = world::path_of(node)?;
    Mesh::read(&path, &settings)
        .map_err(|error| error.because(format!("cannot read the map `{}`", path.display()), &node.site))
}
