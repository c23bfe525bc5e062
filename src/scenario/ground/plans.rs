//! The keys that say how a map's file is read.

use super::{floors::MAX_ELEVATION, walls};
use crate::{
    error::Result,
    scenario::source::{
        document::{Node, Table},
        keys::{Kind, coordinates, name, number, one_or_more, table, words},
        overrides::MESH_KEYS,
    },
    world::{
        maps::{Format, Options},
        terrain::DEAREST,
    },
};

const COORDINATES: [&str; 2] = ["degrees", "metres"];
const CROP: &str = "[west, south, east, north]";

pub(super) fn keys() -> Kind {
    table! {
        /// The layers of a DXF that outline the floor, or the kinds of GeoJSON features that are floor. By default those
        /// are the layers with `walkable` in their names, and all polygons that are not walls.
        "walkable" => one_or_more(name()),
        /// What the numbers of a GeoJSON map are: longitude and latitude, or lengths. By default its size tells.
        "coordinates" => words(COORDINATES),
        /// The one level of a GeoJSON map to read. By default each level is a floor, such as `level_0` and `level_-1`.
        /// For an LDtk map, it names the levels or the world to read. By default these are the first world's levels at
        /// one depth, or only its first level if its layout is linear.
        "level" => number(-MAX_ELEVATION, MAX_ELEVATION).or(one_or_more(name())),
        /// The metres from one level of a GeoJSON map to the next.
        "level_height" => number(2, 100).default(4),
        /// The part of an OpenStreetMap file to read, in degrees. By default it is the file's bounds, or else the
        /// surroundings of its buildings.
        "crop" => coordinates(CROP, 4),
    }
}

pub(super) fn world_keys() -> Kind {
    table! {
        /// On a map from OpenStreetMap, how many metres of a way a metre of other ground counts as, when agents choose a
        /// route. It does not slow them.
        "open_ground_cost" => number(1, DEAREST).default(2),
    }
}

/// Refuses those of the keys that are not for a map of this format, or with None for a mesh.
pub(super) fn forbid_others(table: Table, format: Option<Format>) -> Result<()> {
    use Format::{Dxf, GeoJson, Image, Ldtk, Osm, Tiled};
    let uses: [(&str, &[Format], &str); 6] = [
        ("walls", &[Tiled, Ldtk, Image, Dxf, GeoJson], "is only for a Tiled, LDtk, PNG, DXF or GeoJSON map"),
        ("walkable", &[Dxf, GeoJson], "is only for a DXF or GeoJSON map"),
        ("coordinates", &[GeoJson], "is only for a GeoJSON map"),
        ("level", &[GeoJson, Ldtk], "is only for a GeoJSON or LDtk map"),
        ("level_height", &[GeoJson], "is only for a GeoJSON map"),
        ("crop", &[Osm], "is only for an OpenStreetMap file"),
    ];
    let mut others = uses.iter().filter(|it| format.is_none_or(|format| !it.1.contains(&format)));
    others.try_for_each(|(key, _, why)| table.forbid(key, why))
}

pub(super) fn read_options(table: Table, format: Format) -> Result<Options> {
    for key in MESH_KEYS {
        match key {
            "scale" if matches!(format, Format::Dxf | Format::GeoJson) => {}
            "scale" => table.forbid(key, "is only for a mesh, or a DXF or GeoJSON map")?,
            _ => table.forbid(key, "is only for a mesh")?,
        }
    }
    forbid_others(table, Some(format))?;
    let (level, level_names) = match format {
        Format::Ldtk => (None, table.read("level", read_names)?.unwrap_or_default()),
        _ => (table.read("level", |node| node.number(-MAX_ELEVATION..=MAX_ELEVATION))?, Vec::new()),
    };
    Ok(Options {
        cell: table.read("cell", |node| node.number(format.smallest_cell()..=100.0))?,
        walls: table.read("walls", walls::read)?.unwrap_or_default(),
        walkable: table.read("walkable", read_names)?.unwrap_or_default(),
        scale: table.read("scale", |_| table.number("scale"))?,
        is_in_degrees: table
            .read("coordinates", |node| node.choice("kind of coordinates", COORDINATES))?
            .map(|it| it == 0),
        level,
        level_names,
        level_height: table.number("level_height")?,
        crop: table.read("crop", |node| node.numbers(-180.0..=180.0, CROP))?,
    })
}

pub(super) fn read_names(node: &Node) -> Result<Vec<String>> {
    node.one_or_more()?.iter().map(|name| name.text().map(str::to_owned)).collect()
}
