//! Reads users' maps. The format of a file is told by its content.

pub(crate) mod edition;
mod image;
mod json;
mod ldtk;
pub(crate) mod text;
mod tiled;
mod walls;
pub(crate) mod wkt;

use std::path::Path;

use glam::DVec2;
pub(crate) use walls::{Value, Walls};

use super::{Grid, MAX_CELLS, polygons::Ring};
use crate::{
    error::{Error, Result, Source},
    files::read_bytes,
};

const MAX_BYTES: u64 = 80 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Image,
    Tiled,
    Ldtk,
    Wkt,
}

impl Format {
    /// In metres. An image's pixels may be tiny, since it is then traced to an outline and routes use coarser cells.
    pub fn smallest_cell(self) -> f64 {
        if self == Self::Image { 0.001 } else { 0.1 }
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
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        let format = match start {
            [0x89, b'P', b'N', b'G', ..] => Format::Image,
            [b'{', ..] if ldtk::is_one(start) => Format::Ldtk,
            [b'<' | b'{', ..] => Format::Tiled,
            _ if wkt::starts(start) => Format::Wkt,
            _ => Format::Text,
        };
        Ok(Self { path, bytes, format })
    }

    /// `side` is that of a character, pixel or tile, in metres.
    pub fn read(self, side: f64, walls: &Walls) -> Result<Level> {
        if self.format == Format::Image {
            return image::read(&self.bytes, side as f32, walls);
        }
        let source = Source::of_file(self.path, self.bytes).map_err(|reason| {
            Error::input(reason)
                .help("a map is Tiled's TMX or JSON, a PNG, WKT, a Moving AI `.map`, rows of `#` and `.`, or a mesh whose name ends in `.glb`, `.gltf` or `.obj`")
        })?;
        match self.format {
            Format::Tiled => tiled::read(&source, side, walls),
            Format::Ldtk => ldtk::read(&source, side, walls),
            Format::Wkt => wkt::read(&source),
            _ => text::read(&source, side as f32).map(Level::from),
        }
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
