//! The parts of Tiled's files that matter here, in the shape of its JSON.
//!
//! The crate `tiled` reads only the XML, needs every tileset to be there, and puts no bound on decompression.

use std::{fmt, path::Path, sync::Arc};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use serde_json::Value;

use super::xml::Element;
use crate::{
    error::{Error, Result, Source},
    files::read_source,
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
    pub tilesets: Vec<Tileset>,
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
    pub template: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In degrees, clockwise.
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    /// Untyped JSON, since their form differs between Tiled's versions and few maps need them.
    pub tiles: Value,
    pub tileproperties: Value,
}

/// A whole Tiled file, in XML or JSON.
pub(super) trait Document: DeserializeOwned {
    fn from_xml(root: Element) -> Result<Self>;

    fn parse(source: &Arc<Source>) -> Result<Self> {
        if source.text.trim_start().starts_with('<') {
            return Self::from_xml(Element::parse(source)?);
        }
        serde_json::from_str(&source.text).map_err(|error| {
            let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = (lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1)).min(source.text.len());
            damaged(crate::error::shorten(error.to_string().split(" at line ").next().unwrap_or_default()))
                .at(&source.site(at..at))
        })
    }

    /// Opens a file that a map refers to: a tileset or a template.
    fn open(path: &Path) -> Result<Self> {
        const MAX_BYTES: u64 = 16 << 20;
        Self::parse(&read_source(path, MAX_BYTES).map_err(|reason| {
            Error::input(format!("it needs `{}`: {reason}", path.display()))
                .help("put that file back, or embed it in the map")
        })?)
    }
}

pub(super) fn damaged(why: impl fmt::Display) -> Error {
    Error::input(format!("this is not a whole Tiled file: {why}")).help("open it in Tiled, and save it again")
}

impl Tileset {
    /// A (tile id, property name) pair for every tile property that is true.
    pub fn switches(&self) -> Vec<(u32, String)> {
        let is_on = |value: &Value| *value == true || *value == 1 || *value == "true" || *value == "1";
        let listed = self.tiles.as_array().into_iter().flatten().flat_map(|tile| {
            let properties = tile["properties"].as_array().into_iter().flatten();
            properties.map(|property| (tile["id"].as_u64(), property["name"].as_str(), &property["value"]))
        });
        // The form in which Tiled wrote properties before version 1.2.
        let keyed = self.tileproperties.as_object().into_iter().flatten().flat_map(|(id, properties)| {
            properties
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| (id.parse().ok(), Some(name.as_str()), value))
        });
        let on = listed.chain(keyed).filter(|property| is_on(property.2));
        on.filter_map(|(id, name, _)| Some((id?.try_into().ok()?, name?.to_owned()))).collect()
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
