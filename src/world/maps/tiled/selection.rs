//! Works out which layers and tiles are wall. An ambiguous map is an error, and not guessed at.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use super::{
    Sheet,
    document::{Document, Tileset},
};
use crate::error::{Error, Result, shorten};

/// What a scenario says of a Tiled map's walls.
#[derive(Default)]
pub(crate) struct Walls {
    /// Names or paths, of layers or of groups.
    pub layers: Vec<String>,
    pub property: Option<String>,
}

pub(super) struct Selection<'a> {
    pub sheets: Vec<&'a Sheet<'a>>,
    /// The tile ids that are wall. None means that every tile is.
    tiles: Option<HashSet<u32>>,
}

impl<'a> Selection<'a> {
    pub fn new(walls: &Walls, sheets: &'a [Sheet<'a>], tilesets: &[Tileset], folder: &Path) -> Result<Self> {
        let of_tiles = || sheets.iter().filter(|sheet| sheet.layer.kind == "tilelayer").collect();
        let with_choices = |error: Error| {
            let properties = switches(tilesets, folder).unwrap_or_default().into_iter().map(|switch| switch.1);
            error.help(choices(sheets, &properties.collect()))
        };
        let mut selection = Self { sheets: Vec::new(), tiles: None };
        for name in &walls.layers {
            match named(name, sheets).map_err(with_choices)? {
                found if !found.is_empty() => selection.sheets.extend(found),
                // A single name that matches no layer may be a tile property.
                _ if walls.layers.len() == 1
                    && walls.property.is_none()
                    && let Ok(Some(tiles)) = having(name, tilesets, folder) =>
                {
                    return Ok(Self { sheets: of_tiles(), tiles: Some(tiles) });
                }
                _ => return Err(with_choices(Error::input(format!("it has no layer `{}`", shorten(name))))),
            }
        }
        if let Some(property) = &walls.property {
            let none = || with_choices(Error::input(format!("no tile has `{}` switched on", shorten(property))));
            selection.tiles = Some(having(property, tilesets, folder)?.ok_or_else(none)?);
        }
        if walls.layers.is_empty() {
            let unclear = || with_choices(Error::input("it is not clear which of its layers is the walls"));
            selection.sheets =
                if selection.tiles.is_some() { of_tiles() } else { obvious(sheets, of_tiles()).ok_or_else(unclear)? };
        }
        Ok(selection)
    }

    pub fn is_wall(&self, tile: u32) -> bool {
        self.tiles.as_ref().is_none_or(|tiles| tiles.contains(&tile))
    }
}

/// The one layer that is named for walls, or else the only layer of tiles.
fn obvious<'a>(sheets: &'a [Sheet<'a>], of_tiles: Vec<&'a Sheet<'a>>) -> Option<Vec<&'a Sheet<'a>>> {
    let says_so =
        |sheet: &&Sheet| ["wall", "collision"].iter().any(|word| sheet.layer.name.to_lowercase().contains(word));
    let named: Vec<&Sheet> = sheets.iter().filter(says_so).collect();
    Some(if named.is_empty() { of_tiles } else { named }).filter(|found| found.len() == 1)
}

/// The layers at or under this path, or else the one layer with this name.
fn named<'a>(name: &str, sheets: &'a [Sheet<'a>]) -> Result<Vec<&'a Sheet<'a>>> {
    let is_under =
        |sheet: &&Sheet| sheet.path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let by_path: Vec<&Sheet> = sheets.iter().filter(is_under).collect();
    let by_name: Vec<&Sheet> = sheets.iter().filter(|sheet| sheet.layer.name == name).collect();
    if by_path.is_empty() && by_name.len() > 1 {
        return Err(Error::input(format!("several of its layers are called `{}`", shorten(name))));
    }
    Ok(if by_path.is_empty() { by_name } else { by_path })
}

/// A (global tile id, property name) pair for every tile property that is true.
fn switches(tilesets: &[Tileset], folder: &Path) -> Result<Vec<(u32, String)>> {
    const MOST_TILESETS: usize = 1024;
    if tilesets.len() > MOST_TILESETS {
        return Err(
            Error::input(format!("it has over {MOST_TILESETS} tilesets")).help("remove those that it does not use")
        );
    }
    let mut all = Vec::new();
    for tileset in tilesets {
        let external = tileset.source.as_ref().map(|path| Tileset::open(&folder.join(path))).transpose()?;
        let switches = external.as_ref().unwrap_or(tileset).switches();
        all.extend(switches.into_iter().map(|(id, name)| (tileset.firstgid.saturating_add(id), name)));
    }
    Ok(all)
}

fn having(property: &str, tilesets: &[Tileset], folder: &Path) -> Result<Option<HashSet<u32>>> {
    let tiles = switches(tilesets, folder)?.into_iter().filter(|switch| switch.1 == property).map(|switch| switch.0);
    Ok(Some(HashSet::from_iter(tiles)).filter(|tiles| !tiles.is_empty()))
}

fn choices(sheets: &[Sheet], properties: &BTreeSet<String>) -> String {
    const LISTED: usize = 100;
    let listed = |names: &mut dyn Iterator<Item = &String>| {
        Vec::from_iter(names.take(LISTED).map(|name| format!("\"{}\"", name.escape_debug()))).join(", ")
    };
    let mut help = format!(
        "set `world.walls` to one or more of its layers: {}",
        listed(&mut sheets.iter().map(|sheet| &sheet.path))
    );
    if !properties.is_empty() {
        help += &format!("\nor to a property of its tiles: {}", listed(&mut properties.iter()));
    }
    help
}
