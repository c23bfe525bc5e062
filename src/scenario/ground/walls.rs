//! The key `walls`, which says what is wall in a map that has layers, or in a picture.

use crate::{
    error::Result,
    scenario::source::{
        document::{Node, Value},
        keys::{Kind, name, one_or_more, table, truth, whole},
    },
    world::maps::{self, Walls},
};

pub(super) fn keys() -> Kind {
    table! {
        /// Which parts of a map are wall: the name of a layer, or a list of layers. In a Tiled map it can also name a
        /// group of layers, or a property, class or terrain of tiles. By default madding goes by the names in the map,
        /// and a note says what it chose.
        "walls" => one_or_more(name()).or(table! {
            /// The layers or groups of layers that hold the walls. If another key picks tiles or values, all layers are
            /// searched by default.
            "layer" => one_or_more(name()),
            /// In a Tiled map, tiles that have this property switched on are wall.
            "property" => name(),
            /// In a Tiled map, the parts of tiles that have this terrain are wall.
            "terrain" => one_or_more(name()),
            /// In a Tiled map, tiles and objects of this class are wall. Older versions of Tiled call it their type.
            "class" => one_or_more(name()),
            /// In a Tiled map, tiles with this id are wall. It is the id that Tiled shows, which counts from 0.
            "tile" => one_or_more(whole(0, u32::MAX)),
            /// The tileset that `tile` refers to, if the map has several.
            "tileset" => name(),
            /// In a Tiled map, true makes only the collision shapes of tiles wall, and false makes whole tiles wall.
            /// By default a wall tile is wall within its shapes, or all over if it has none.
            "shapes" => truth(),
            /// In an LDtk map, the IntGrid values that are wall, by name, by their group's name or by number. Empty
            /// cells have the number 0.
            "value" => one_or_more(name().or(whole(0, u32::MAX))),
            /// In an LDtk map, whether floor that reaches the map's edge and has no entity on it is wall. By default
            /// it is if it encloses the rooms that have the entities, and is larger than they are.
            "outside" => truth(),
            /// In a PNG, pixels darker than this are wall, where 0 is black and 255 is white. By default it is 128,
            /// unless the picture has nothing so dark.
            "darker_than" => whole(1, u8::MAX),
        }),
    }
}

pub(super) fn read(node: &Node) -> Result<Walls> {
    if !matches!(node.value, Value::Table(_)) {
        let keys = vec![("layer".to_owned(), node.site.clone())];
        return Ok(Walls { layers: each(node, text)?, keys, ..Walls::default() });
    }
    let table = node.table()?;
    if table.get("tile").is_none() {
        table.forbid("tileset", "is only for `tile`")?;
    }
    let names = |key| table.read(key, |node| each(node, text)).map(Option::unwrap_or_default);
    Ok(Walls {
        layers: names("layer")?,
        property: table.read("property", text)?,
        terrains: names("terrain")?,
        classes: names("class")?,
        tiles: table.read("tile", |node| each(node, id))?.unwrap_or_default(),
        tileset: table.read("tileset", text)?,
        shapes: table.read("shapes", Node::truth)?,
        values: table.read("value", |node| each(node, value))?.unwrap_or_default(),

        outside: table.read("outside", Node::truth)?,
        darker_than: table.read("darker_than", |node| node.whole(1..=u8::MAX.into()))?.map(|it| it as u8),
        keys: node.entries()?.iter().map(|entry| (entry.key.clone(), entry.site.clone())).collect(),
    })
}

fn each<T>(node: &Node, read: fn(&Node) -> Result<T>) -> Result<Vec<T>> {
    node.one_or_more()?.iter().map(read).collect()
}

fn text(node: &Node) -> Result<String> {
    node.text().map(str::to_owned)
}

fn id(node: &Node) -> Result<u32> {
    Ok(node.whole(0..=u32::MAX.into())? as u32)
}

fn value(node: &Node) -> Result<maps::Value> {
    match &node.value {
        Value::Text(name) => Ok(maps::Value::Name(name.clone())),
        _ => id(node).map(maps::Value::Number),
    }
}
