//! The parts of Tiled's files that matter here, in the shape of its JSON.
//!
//! The crate `tiled` reads only the XML, needs every tileset to be there, and puts no bound on decompression.

use std::{fmt, path::Path, sync::Arc};

use glam::DVec2;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use serde_json::{Value, json};

use super::xml::Element;
use crate::{
    error::{Error, Result, Source, shorten},
    files::read_source,
    world::maps::json,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub infinite: bool,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// In pixels.
    pub offsetx: f64,
    pub offsety: f64,
    pub compression: String,
    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    /// What only matters for drawing is kept as it is written, so that no fault in it can stop a run.
    pub visible: Value,
    pub opacity: Value,
    pub tintcolor: Value,
    pub draworder: Value,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

pub(super) enum Data {
    Tiles(Vec<u32>),
    Csv(String),
    Base64(String),
}

/// A Tiled object, measured in pixels. Missing fields come from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub name: Option<String>,
    /// Tiled 1.9 calls it `class`, and other versions `type`.
    pub class: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub template: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In degrees, clockwise.
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub visible: Value,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub object: Object,
    pub tileset: Option<Reference>,
}

/// A map's entry for a tileset, which is either in a file of its own or embedded.
#[derive(Deserialize)]
#[serde(from = "Value")]
pub(super) struct Reference {
    pub firstgid: u32,
    pub source: Option<String>,
    /// A fault in it matters only to a map that needs it.
    pub embedded: Result<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub name: String,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    /// What the collision shapes are drawn on.
    pub grid: TileGrid,
    pub tiles: Vec<Tile>,
    /// The terrains of versions before 1.5.
    pub terrains: Vec<Named>,
    pub wangsets: Vec<WangSet>,
    /// The path of the image that its tiles are cut from, and the pixels round and between them.
    pub image: Value,
    pub margin: Value,
    pub spacing: Value,
    pub transparentcolor: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileGrid {
    pub orientation: String,
    pub width: f64,
    pub height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    pub class: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub properties: Vec<Property>,
    /// Indices into `terrains` for the top left, top right, bottom left and bottom right, or -1.
    pub terrain: Vec<i64>,
    /// Its collision shapes.
    pub objectgroup: Option<Layer>,
    /// In a collection of images: the size of its image, and of the part of it that is used.
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// The path of that image, and the corner of that part.
    pub image: Value,
    pub x: Value,
    pub y: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub name: String,
}

/// A set of terrains, which the file calls colours.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WangSet {
    pub name: String,
    pub colors: Vec<Named>,
    /// Before version 1.5, corners and edges each had their own colours.
    pub cornercolors: Vec<Named>,
    pub edgecolors: Vec<Named>,
    pub wangtiles: Vec<WangTile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WangTile {
    pub tileid: u32,
    /// The colour of each edge and corner, clockwise from the top edge. They count from 1, and 0 is none.
    pub wangid: Vec<usize>,
    /// Before version 1.5, flipped tiles were listed too.
    pub hflip: bool,
    pub vflip: bool,
    pub dflip: bool,
}

/// A whole Tiled file, in XML or JSON.
pub(super) trait Document: DeserializeOwned {
    fn from_xml(root: Element) -> Result<Self>;

    fn parse(source: &Arc<Source>) -> Result<Self> {
        if source.text.trim_start().starts_with('<') {
            return Self::from_xml(Element::parse(source)?);
        }
        json::parse(source, damaged)
    }
}

/// Opens a file that a map refers to: a tileset or a template.
pub(super) fn open(path: &Path) -> Result<Arc<Source>> {
    const MAX_BYTES: u64 = 16 << 20;
    read_source(path, MAX_BYTES).map_err(|reason| {
        Error::input(format!("it needs `{}`: {reason}", path.display()))
            .help("put that file back, or embed it in the map")
    })
}

pub(super) fn damaged(why: impl fmt::Display) -> Error {
    Error::input(format!("this is not a whole Tiled file: {why}")).help("open it in Tiled, and save it again")
}

impl From<Value> for Reference {
    fn from(mut entry: Value) -> Self {
        let firstgid = entry["firstgid"].as_u64().and_then(|first| first.try_into().ok()).unwrap_or(0);
        let source = entry["source"].as_str().map(str::to_owned);
        list_tiles(&mut entry);
        Self {
            firstgid,
            source,
            embedded: Tileset::deserialize(entry).map_err(|why| damaged(shorten(&why.to_string()))),
        }
    }
}

/// Before version 1.2, a tileset's JSON had its tiles and their properties in two tables, keyed by id.
fn list_tiles(tileset: &mut Value) {
    let Some(tileset) = tileset.as_object_mut() else { return };
    let mut tiles = match tileset.remove("tiles") {
        Some(Value::Array(tiles)) => tiles,
        Some(Value::Object(keyed)) => {
            let with_id = |(id, mut tile): (String, Value)| {
                tile.as_object_mut()?.insert("id".to_owned(), id.parse::<u32>().ok()?.into());
                Some(tile)
            };
            keyed.into_iter().filter_map(with_id).collect()
        }
        _ => Vec::new(),
    };
    for (id, properties) in tileset.get("tileproperties").and_then(Value::as_object).into_iter().flatten() {
        let listed = properties.as_object().into_iter().flatten().map(|it| json!({ "name": it.0, "value": it.1 }));
        let properties = Vec::from_iter(listed);
        tiles.extend(id.parse::<u32>().ok().map(|id| json!({ "id": id, "properties": properties })));
    }
    tileset.insert("tiles".to_owned(), tiles.into());
}

/// The XML has numbers as text.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

pub(super) fn is_shown(visible: &Value) -> bool {
    *visible != false && number(visible) != Some(0.0)
}

/// Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`.
pub(super) fn colour(value: &Value) -> Option<[u8; 4]> {
    let digits = value.as_str()?.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { u8::MAX }])
}

impl Layer {
    /// Red, green, blue and opacity, from 0 to 1. A hidden layer has no opacity.
    pub fn tint(&self) -> [f64; 4] {
        let [red, green, blue, alpha] =
            colour(&self.tintcolor).map_or([1.0; 4], |it| it.map(|it| f64::from(it) / 255.0));
        let opacity = if is_shown(&self.visible) { number(&self.opacity).unwrap_or(1.0) } else { 0.0 };
        [red, green, blue, alpha * opacity.clamp(0.0, 1.0)]
    }
}

impl Object {
    pub fn class(&self) -> Option<&str> {
        [&self.class, &self.kind].into_iter().flatten().map(String::as_str).find(|class| !class.is_empty())
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0))
    }
}

impl From<Point> for DVec2 {
    fn from(Point { x, y }: Point) -> Self {
        Self::new(x, y)
    }
}

/// Not derived, since an untagged enum would first buffer a layer at 32 bytes a tile.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of tiles, or base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, tiles: A) -> Result<Data, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(tiles)).map(Data::Tiles)
            }
        }
        deserializer.deserialize_any(Either)
    }
}
