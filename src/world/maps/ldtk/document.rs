//! The parts of LDtk's JSON that matter here.

use std::{fmt, sync::Arc};

use glam::I64Vec2;
use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};

use crate::{
    error::{Error, Result, Source},
    world::maps::json,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub defs: Definitions,
    /// Those of the only world, unless the project has `worlds`.
    pub levels: Vec<Level>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub identifier: String,
    pub levels: Vec<Level>,
    pub world_layout: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub identifier: String,
    pub int_grid_values: Vec<ValueDefinition>,
    pub int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ValueDefinition {
    /// Before version 0.8, values were numbered by their order.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: i64,
}

#[derive(Deserialize)]
pub(super) struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub identifier: String,
    pub width: i32,
    pub height: i32,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub resizable_x: bool,
    pub resizable_y: bool,
}

/// Its lengths are in pixels.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub identifier: String,
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    /// None if they are in the file at `external_rel_path`.
    pub layer_instances: Option<Vec<Layer>>,
    pub external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(default, rename = "__pxTotalOffsetX")]
    offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    offset_y: i32,
    pub int_grid_csv: Option<Vec<u32>>,
    /// What versions before 0.8 have in place of `int_grid_csv`.
    pub int_grid: Option<Vec<FilledCell>>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FilledCell {
    pub coord_id: u32,
    /// One less than the value.
    pub v: u32,
}

/// What it leaves out comes from its definition.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    /// Where its pivot is, in its layer.
    pub px: [f64; 2],
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    pub width: Option<i32>,
    pub height: Option<i32>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(default, rename = "__value")]
    pub value: serde_json::Value,
}

impl Level {
    pub fn size(&self) -> I64Vec2 {
        I64Vec2::new(self.px_wid.into(), self.px_hei.into())
    }
}

impl Layer {
    pub fn offset(&self) -> I64Vec2 {
        I64Vec2::new(self.offset_x.into(), self.offset_y.into())
    }

    pub fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Project,
    /// An `.ldtkl` file.
    Level,
}

/// Goes by the first key that tells, since a minified file has no header and other tools may sort the keys.
/// It reads no further, so a file that is cut off is still known.
pub(super) fn kind_of(text: &[u8]) -> Option<Kind> {
    struct Keys<'a>(&'a mut Option<Kind>);
    impl<'de> Visitor<'de> for Keys<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
            while let Some(key) = entries.next_key::<String>()? {
                *self.0 = match key.as_str() {
                    "jsonVersion" | "appBuildId" | "defs" | "worldLayout" => Some(Kind::Project),
                    "layerInstances" | "pxWid" | "pxHei" => Some(Kind::Level),
                    // A level has the same header as a project.
                    "__header__" => {
                        *self.0 = Some(Kind::Project);
                        entries.next_value::<IgnoredAny>()?;
                        continue;
                    }
                    // Tiled's and GeoJSON's bulk.
                    "layers" | "features" => None,
                    _ => {
                        entries.next_value::<IgnoredAny>()?;
                        continue;
                    }
                };
                break;
            }
            Ok(())
        }
    }
    let mut kind = None;
    // Stopping early is an error to the parser.
    let _ = serde_json::Deserializer::from_slice(text).deserialize_map(Keys(&mut kind));
    kind
}

/// The definitions and the worlds of a project. A level's own file is a world of one, with no definitions.
pub(super) fn parse(source: &Arc<Source>) -> Result<(Definitions, Vec<World>)> {
    let only = |levels, world_layout| vec![World { identifier: "World".to_owned(), levels, world_layout }];
    if kind_of(source.text.as_bytes()) == Some(Kind::Level) {
        return Ok((Definitions::default(), only(vec![json::parse(source, damaged)?], None)));
    }
    let Project { defs, levels, world_layout, worlds } = json::parse(source, damaged)?;
    Ok((defs, if worlds.is_empty() { only(levels, world_layout) } else { worlds }))
}

pub(super) fn damaged(why: impl fmt::Display) -> Error {
    Error::input(format!("this is not a whole LDtk file: {why}")).help("open it in LDtk, and save it again")
}
