//! The map and the spots in a snapshot. A resumed run goes on with these, whatever today's readers and generators
//! would make of its scenario.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::archive::{Archive, damaged};
use crate::{
    error::{Error, Result},
    scenario::{Origin, Scenario, StoredMap, World},
    setup,
    world::{
        Grid, MAX_CELLS, MAX_SIDE,
        maps::{Figure, Level, Object, edition},
        polygons::{Edge, Ring},
        stack::Stack,
    },
};

pub(super) const PARTS: [&str; 9] = [
    "map/stack",
    "map/treads",
    "map/triangles",
    "map/walls",
    "map/spots",
    "map/shape",
    "map/edges",
    "map/tight",
    super::building::PART,
];

/// The part `map/shape`, as JSON.
#[derive(Serialize, Deserialize)]
struct Shape {
    cells: [i32; 2],
    cell: f32,
    size: [f32; 2],
    origin: [f64; 2],
    objects: Vec<(String, StoredFigure)>,
    /// In a world with heights, each object's floor and elevation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    surfaces: Vec<(Option<usize>, Option<f32>)>,
}

#[derive(Serialize, Deserialize)]
enum StoredFigure {
    #[serde(rename = "points")]
    Points(Vec<[f64; 2]>),
    #[serde(rename = "ring")]
    Ring(Vec<[f64; 2]>),
    #[serde(rename = "hole")]
    Hole(Vec<[f64; 2]>),
    /// Why the object could not be read.
    #[serde(rename = "error")]
    Unreadable(String),
}

impl StoredFigure {
    fn of(figure: &Result<Figure>) -> Self {
        let plain = |points: &[DVec2]| points.iter().map(DVec2::to_array).collect();
        match figure {
            Ok(Figure::Points(points)) => Self::Points(plain(points)),
            Ok(Figure::Ring(Ring { points, is_hole: false })) => Self::Ring(plain(points)),
            Ok(Figure::Ring(Ring { points, is_hole: true })) => Self::Hole(plain(points)),
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }

    fn figure(self) -> Result<Figure> {
        let vectors = |points: Vec<[f64; 2]>| points.into_iter().map(DVec2::from).collect();
        match self {
            Self::Points(points) => Ok(Figure::Points(vectors(points))),
            Self::Ring(points) => Ok(Figure::Ring(Ring { points: vectors(points), is_hole: false })),
            Self::Hole(points) => Ok(Figure::Ring(Ring { points: vectors(points), is_hole: true })),
            Self::Unreadable(why) => Err(Error::input(why)),
        }
    }
}

/// A byte for each cell, row by row. An empty floor has none.
fn bytes_of(grid: &Grid, is_set: fn(&Grid, IVec2) -> bool) -> Vec<u8> {
    (0..if grid.open { 0 } else { grid.len() }).map(|index| is_set(grid, grid.cell_of(index)).into()).collect()
}

pub(super) fn put(archive: &mut Archive, world: &World, grid: &Grid, spots: &[Vec2]) -> Result<()> {
    archive.put("map/walls", &bytes_of(grid, Grid::is_wall));
    archive.put("map/spots", bytemuck::cast_slice(spots));
    if !grid.open {
        let objects = world.objects.iter().map(|object| (object.name.clone(), StoredFigure::of(&object.figure)));
        let shape = Shape {
            cells: grid.cells.into(),
            cell: grid.cell,
            size: grid.size.into(),
            origin: world.origin.into(),
            objects: objects.collect(),
            surfaces: world
                .objects
                .iter()
                .filter(|_| grid.stack.is_some())
                .map(|it| (it.floor, it.elevation))
                .collect(),
        };
        archive.put("map/shape", &serde_json::to_vec(&shape).map_err(damaged)?);
    }
    if let Some(outline) = &grid.outline {
        let edges = Vec::from_iter(outline.edges.iter().map(|edge| [edge.from, edge.to]));
        archive.put("map/edges", bytemuck::cast_slice(&edges));
        archive.put("map/tight", &bytes_of(grid, Grid::is_tight));
    }
    if let Some(stack) = &grid.stack {
        archive.put("map/stack", &serde_json::to_vec(&**stack).map_err(damaged)?);
        archive.put("map/treads", bytemuck::cast_slice(&stack.treads));
        archive.put("map/triangles", bytemuck::cast_slice(&stack.triangles));
    }
    Ok(())
}

pub(super) fn get(archive: &Archive, saved: &Origin, notes: &mut Vec<String>) -> Result<StoredMap> {
    let walls = archive.require("map/walls")?;
    let level = match archive.get("map/shape")? {
        _ if walls.is_empty() => None,
        Some(shape) => Some(level_of(serde_json::from_slice(&shape).map_err(damaged)?, &walls, archive)?),
        None => Some(level_without_shape(&edition::with_first(|| saved.read())?, &walls, notes)?),
    };
    let spots: Vec<Vec2> = bytemuck::pod_collect_to_vec(&archive.require("map/spots")?);
    Ok(StoredMap { level, spots: spots.into() })
}

/// Stored spots are dealt out to the places in order, so one more or fewer would give places each other's spots.
pub(super) fn check_spots(stored: &StoredMap, saved: &Scenario) -> Result<()> {
    let (held, wanted) = (stored.spots.len(), saved.places.iter().map(|place| place.spots() as usize).sum::<usize>());
    if held == wanted {
        return Ok(());
    }
    let message = format!("the snapshot has {held} spots, and its scenario has {wanted}");
    Err(Error::input(message).help("open it with the version of madding that saved it"))
}

fn level_of(
    Shape { cells, cell, size, origin, objects, surfaces }: Shape,
    walls: &[u8],
    archive: &Archive,
) -> Result<Level> {
    let (cells, size) = (IVec2::from(cells), Vec2::from(size));
    let is_sound = cells.to_array().iter().all(|side| (1..=MAX_CELLS as i32 * 4).contains(side))
        && cells.element_product() as usize == walls.len()
        && [cell, size.x, size.y].iter().all(|length| (0.001..=MAX_SIDE).contains(length));
    if !is_sound {
        return Err(damaged("its walls do not fit the shape of its map"));
    }
    let mut grid = grid_of(cells, cell, size, walls);
    if archive.names().any(|name| ["map/edges", "map/tight"].contains(&name)) {
        let edges: Vec<[Vec2; 2]> = bytemuck::pod_collect_to_vec(&archive.require("map/edges")?);
        let tight = archive.require("map/tight")?.into_iter().map(|byte| byte != 0);
        if tight.len() != walls.len() {
            return Err(damaged("`map/tight` does not fit the shape of its map"));
        }
        grid = grid.with_outline(edges.into_iter().map(|[from, to]| Edge { from, to }).collect(), tight)?;
    }
    if archive.names().any(|name| ["map/stack", "map/treads", "map/triangles"].contains(&name)) {
        let mut stack: Stack = serde_json::from_slice(&archive.require("map/stack")?).map_err(damaged)?;
        stack.treads = bytemuck::pod_collect_to_vec(&archive.require("map/treads")?);
        stack.triangles = bytemuck::pod_collect_to_vec(&archive.require("map/triangles")?);
        let stack = Some(stack).filter(|it| (it.cells, it.cell) == (cells, cell)).and_then(Stack::indexed);
        grid.stack = Some(Arc::new(stack.ok_or_else(|| damaged("its floors do not fit the shape of its map"))?));
    }
    let surfaces = surfaces.into_iter().chain(std::iter::repeat((None, None)));
    let object = |((name, figure), (floor, elevation)): ((String, StoredFigure), _)| Object {
        name,
        figure: figure.figure(),
        floor,
        elevation,
    };
    Ok(Level {
        grid,
        origin: origin.into(),
        objects: objects.into_iter().zip(surfaces).map(object).collect(),
        notes: Vec::new(),
    })
}

/// The oldest snapshots hold only which cells are wall, so the rest comes from `saved`, whose map was read by the
/// rules of their time. If that still gives different cells, the stored ones replace them.
fn level_without_shape(saved: &Scenario, walls: &[u8], notes: &mut Vec<String>) -> Result<Level> {
    let mut grid = setup::ground(saved)?;
    if grid.len() != walls.len() {
        let message = format!("the snapshot's map has {} cells, and its scenario's has {}", walls.len(), grid.len());
        return Err(Error::input(message).help("open it with the version of madding that saved it"));
    }
    if bytes_of(&grid, Grid::is_wall) != walls {
        notes.push("this version reads the snapshot's map differently; the run keeps its stored cells".to_owned());
        let stored = grid_of(grid.cells, grid.cell, grid.size, walls);
        let is_tight = |cell| !stored.is_wall(cell) && (grid.is_tight(cell) || grid.is_wall(cell));
        let tight = Vec::from_iter((0..grid.len()).map(|index| is_tight(grid.cell_of(index))));
        grid = if grid.outline.is_some() { stored.with_outline(grid.edges(), tight.into_iter())? } else { stored };
    }
    Ok(Level { grid, origin: saved.world.origin, objects: saved.world.objects.clone(), notes: Vec::new() })
}

fn grid_of(cells: IVec2, cell: f32, size: Vec2, walls: &[u8]) -> Grid {
    let mut grid = Grid::new(cells, cell, walls.iter().map(|&byte| byte != 0).collect());
    grid.size = size;
    grid
}

/// Returns whether a fork keeps the walls: they must equal the stored ones, or those that the saved scenario gives when
/// read again. If the fork's map has different objects, they replace the stored ones.
pub(super) fn follow_fork(stored: &mut StoredMap, saved: &Origin, fork: &Scenario) -> bool {
    let (today, world) = (saved.read().ok().map(|scenario| scenario.world), &fork.world);
    let Some(level) = &mut stored.level else { return world.is_floor() };
    if only_adds_tilesets(saved, fork) {
        return true;
    }
    if today.as_ref().is_none_or(|today| today.objects != world.objects) {
        level.objects = world.objects.clone();
    }
    today.is_some_and(|today| (&today.ground, today.origin) == (&world.ground, world.origin))
        || (level.origin == world.origin && setup::ground(fork).is_ok_and(|grid| grid == level.grid))
}

/// The first release did not open the tilesets of most Tiled maps, so its snapshots lack them. A fork finds them on the
/// disk, and may then read other walls from the very same map.
fn only_adds_tilesets(saved: &Origin, fork: &Scenario) -> bool {
    let files = &fork.origin.files;
    let as_released = |origin: &Origin| {
        let World { ground, origin, objects, .. } = edition::with_first(|| origin.read()).ok()?.world;
        Some((ground, origin, objects))
    };
    files.len() > saved.files.len()
        && saved.files.iter().all(|(name, bytes)| files.get(name) == Some(bytes))
        && as_released(saved).is_some_and(|map| Some(map) == as_released(&fork.origin))
}
