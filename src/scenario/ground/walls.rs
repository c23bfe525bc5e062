//! The key `walls`, which says what is wall in a map that has layers.

use crate::{
    error::Result,
    scenario::source::{
        document::{Node, Value},
        keys::{Kind, name, one_or_more, table},
    },
    world::maps::Walls,
};

pub(super) fn keys() -> Kind {
    table! {
        /// Which parts of a Tiled map are wall: the name of a layer, of a group of layers or of a tile property, or a
        /// list of layers. By default it is the one layer with `wall` or `collision` in its name, or else the only
        /// layer of tiles.
        "walls" => one_or_more(name()).or(table! {
            /// The layers or groups of layers that hold the walls. With `property` alone, all layers are searched.
            "layer" => one_or_more(name()),
            /// Only tiles that have this property switched on are wall.
            "property" => name(),
        }),
    }
}

pub(super) fn read(node: &Node) -> Result<Walls> {
    let names = |node: &Node| node.one_or_more()?.iter().map(|name| name.text().map(str::to_owned)).collect();
    if !matches!(node.value, Value::Table(_)) {
        return Ok(Walls { layers: names(node)?, property: None });
    }
    let table = node.table()?;
    let property = table.read("property", Node::text)?.map(str::to_owned);
    Ok(Walls { layers: table.read("layer", names)?.unwrap_or_default(), property })
}
