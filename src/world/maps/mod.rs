//! Reads users' maps. The format of a file is told by its content.

#[cfg(feature = "dxf")]
mod dxf;
pub(crate) mod edition;
mod format;
mod geojson;
mod image;
mod json;
mod ldtk;
mod osm;
pub(crate) mod text;
mod tiled;
mod vector;
mod walls;
pub(crate) mod wkt;

use std::path::Path;

pub(crate) use format::Format;
use glam::DVec2;
pub(crate) use tiled::{Art, Image};
pub(crate) use walls::{Value, Walls};

use super::{Grid, MAX_CELLS, polygons::Ring};
use crate::{
    error::{Error, Result, Source},
    files::read_bytes,
};

const MAX_BYTES: u64 = 80 << 20;
/// The name of the objects that outline a map's roads and paths, off which the ground costs more.
pub(crate) const WAYS: &str = "osm:ways";

/// What a scenario says of how to read its map.
pub(crate) struct Options {
    /// The side of a character, pixel or tile, in metres.
    pub cell: Option<f64>,
    pub walls: Walls,
    /// The layers, or the kinds of feature, that are floor.
    pub walkable: Vec<String>,
    /// The metres in one unit of the file.
    pub scale: Option<f64>,
    pub is_in_degrees: Option<bool>,
    /// The one level of a GeoJSON map to read.
    pub level: Option<f64>,
    /// The levels or the world of an LDtk map to read.
    pub level_names: Vec<String>,
    /// In metres.
    pub level_height: f64,
    /// West, south, east and north, in degrees.
    pub crop: Option<[f64; 4]>,
}

/// One floor of a map. Its name and its height in metres count only where the map has several.
pub(crate) struct MapFloor {
    pub name: String,
    pub elevation: f32,
    pub level: Level,
}

impl From<Level> for MapFloor {
    fn from(level: Level) -> Self {
        Self { name: String::new(), elevation: 0.0, level }
    }
}

/// What a map file holds.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub grid: Grid,
    /// The map's own coordinates of its top left corner, in metres.
    pub origin: DVec2,
    pub objects: Vec<Object>,
    /// What the reader left out or had to guess, for the user.
    pub notes: Vec<String>,
}

/// A named object of the map. One that cannot be read is an error only if it is used.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub name: String,
    pub figure: Result<Figure>,
    /// In a world with heights, its floor and, on a mesh, the height of the ground that it stands on.
    pub floor: Option<usize>,
    pub elevation: Option<f32>,
}

impl Object {
    pub fn new(name: String, figure: Result<Figure>) -> Self {
        Self { name, figure, floor: None, elevation: None }
    }
}

/// In metres from the top left corner.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    /// A single point, or the points of a polyline.
    Points(Vec<DVec2>),
    Ring(Ring),
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.floor, self.elevation) == (&other.name, other.floor, other.elevation)
            && self.figure.as_ref().ok() == other.figure.as_ref().ok()
    }
}

impl From<Grid> for Level {
    fn from(grid: Grid) -> Self {
        Self { grid, origin: DVec2::ZERO, objects: Vec::new(), notes: Vec::new() }
    }
}

pub(crate) struct MapFile<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    pub format: Format,
}

impl<'a> MapFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let bytes = read_bytes(path, MAX_BYTES).map_err(|reason| {
            Error::input(reason).help("check the path, which in a scenario is relative to the scenario's file")
        })?;
        Ok(Self { path, format: Format::of(path, &bytes)?, bytes })
    }

    /// There is at least one floor.
    pub fn read(self, options: &Options) -> Result<Vec<MapFloor>> {
        let (side, walls) = (options.cell.unwrap_or(1.0), &options.walls);
        let source = |bytes| {
            Source::of_file(self.path, bytes).map_err(|reason| Error::input(reason).help("most editors can convert it"))
        };
        if matches!(self.format, Format::Dxf | Format::GeoJson) {
            walls.allow_only(&["layer"], "a DXF or GeoJSON map")?;
        }
        let level = match self.format {
            Format::GeoJson => return geojson::read(&source(self.bytes)?, options),
            Format::Image => image::read(&self.bytes, side as f32, walls),
            #[cfg(feature = "dxf")]
            Format::Dxf => dxf::read(&self.bytes, options),
            #[cfg(not(feature = "dxf"))]
            Format::Dxf => Err(Error::input("it is a DXF, and this madding was built without the feature `dxf`")
                .help("build it with `--features dxf`, or convert the plan to WKT or GeoJSON")),
            Format::Osm => osm::read(&source(self.bytes)?, options),
            Format::Tiled => tiled::read(&source(self.bytes)?, side, walls),
            Format::Ldtk => ldtk::read(&source(self.bytes)?, side, walls, &options.level_names),
            Format::Wkt => wkt::read(&source(self.bytes)?),
            Format::Text => text::read(&source(self.bytes)?, side as f32).map(Level::from),
        };
        level.map(|level| vec![level.into()])
    }
}

/// Refuses a map that has no cells or too many, before anything is made for them.
fn checked_size(size: [i64; 2], cells: &str) -> Result<glam::IVec2> {
    let [width, height] = size;
    if size.iter().all(|side| (1..=MAX_CELLS as i64).contains(side)) {
        return Ok(glam::IVec2::new(width as i32, height as i32));
    }
    Err(Error::input(format!("it is {width} x {height} {cells}, and the limit is 1 to {MAX_CELLS} a side"))
        .help("crop it, or scale it down"))
}

impl Figure {
    pub fn shift(&mut self, by: DVec2) {
        let (Self::Points(points) | Self::Ring(Ring { points, .. })) = self;
        points.iter_mut().for_each(|point| *point += by);
    }

    pub fn points(&self) -> &[DVec2] {
        match self {
            Self::Points(points) | Self::Ring(Ring { points, .. }) => points,
        }
    }
}
