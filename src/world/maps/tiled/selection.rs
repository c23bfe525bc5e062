//! Works out which layers, tiles and objects the key `walls` names.

use std::collections::{HashMap, HashSet};

use super::{Parts, Sheet, objects::Placed, terrain::Mask};
use crate::{
    error::{Error, Result, shorten},
    world::maps::{
        Walls, edition,
        walls::{listed, says_wall, setting},
    },
};

pub(super) struct Selection {
    /// For each layer, whether it is searched for walls.
    pub sheets: Vec<bool>,
    /// The part of each tile that is wall, by its id. None means all of every tile.
    tiles: Option<HashMap<u32, Mask>>,
    classes: Vec<String>,
    /// Whether the layers were named, so that the shapes drawn in them are wall.
    has_named_layers: bool,
    /// As in [`Walls::shapes`].
    pub shapes: Option<bool>,
}

impl Selection {
    pub fn new(walls: &Walls, map: &Parts, objects: &[Placed]) -> Result<Self> {
        let refused = |message: String| Error::input(message).help(choices(map, objects));
        let mut sheets = vec![false; map.sheets.len()];
        for name in &walls.layers {
            let found = named(name, &map.sheets).map_err(refused)?;
            if found.is_empty() {
                let other =
                    if walls.layers.len() == 1 && !picks_tiles(walls) { as_tiles(name, map, objects) } else { None };
                let other = other.ok_or_else(|| refused(format!("it has no layer `{}`", shorten(name))))?;
                return Self::new(&Walls { shapes: walls.shapes, ..other }, map, objects);
            }
            found.into_iter().for_each(|number| sheets[number] = true);
        }
        let needs_tilesets = walls.property.is_some()
            || !(walls.terrains.is_empty() && walls.classes.is_empty())
            || walls.shapes == Some(true);
        if let Some(fault) = map.tilesets.fault().filter(|_| needs_tilesets) {
            return Err(fault.clone());
        }
        if walls.shapes == Some(true) && map.tilesets.shaped().next().is_none() {
            return Err(refused("none of its tiles has a collision shape".to_owned()));
        }
        let tiles = picks_tiles(walls).then(|| picked(walls, map, objects)).transpose()?;
        if walls.layers.is_empty() {
            // A property alone leaves tile objects free to be places.
            let is_property_alone = walls.property.is_some() && walls.classes.is_empty() && walls.shapes != Some(true);
            sheets = map.sheets.iter().map(|sheet| sheet.has_tiles() || !is_property_alone).collect();
        }
        let shapes = walls.shapes.or(edition::is_first().then_some(false));
        Ok(Self { sheets, tiles, classes: walls.classes.clone(), has_named_layers: !walls.layers.is_empty(), shapes })
    }

    /// Every tile and object of one layer.
    pub fn of_layer(number: usize, shapes: Option<bool>, map: &Parts) -> Self {
        let sheets = (0..map.sheets.len()).map(|other| other == number).collect();
        let shapes = shapes.or(edition::is_first().then_some(false));
        Self { sheets, tiles: None, classes: Vec::new(), has_named_layers: true, shapes }
    }

    /// The part of a tile that is wall, if its collision shapes are left aside.
    pub fn part_of(&self, tile: u32) -> Option<Mask> {
        self.tiles.as_ref().map_or(Some(Mask::WHOLE), |tiles| tiles.get(&tile).copied())
    }

    /// How many parts the side of a tile must be cut into.
    pub fn parts(&self) -> i64 {
        let masks = self.tiles.iter().filter(|_| self.shapes.is_none()).flat_map(HashMap::values);
        masks.map(|mask| mask.parts()).max().unwrap_or(1)
    }

    /// Whether an object is wall, if its layer is searched.
    pub fn picks(&self, object: &Placed) -> bool {
        let has_class = object.class.as_ref().is_some_and(|class| self.classes.contains(class));
        match &object.tile {
            Some(tile) => has_class || self.part_of(tile.gid.id()).is_some() || edition::is_first(),
            None => has_class || (self.has_named_layers && self.classes.is_empty()),
        }
    }

    /// Whether this is a tile object that would be wall, had the layers been named.
    pub fn passes_over(&self, object: &Placed) -> bool {
        !self.has_named_layers && !self.sheets[object.sheet] && self.picks(object)
    }
}

/// Whether the keys pick some tiles out of all.
pub(super) fn picks_tiles(walls: &Walls) -> bool {
    walls.property.is_some() || !(walls.terrains.is_empty() && walls.classes.is_empty() && walls.tiles.is_empty())
}

/// The tiles that any of the keys picks.
fn picked(walls: &Walls, map: &Parts, objects: &[Placed]) -> Result<HashMap<u32, Mask>> {
    let (tilesets, mut tiles) = (&map.tilesets, HashMap::<u32, Mask>::new());
    let mut add = |found: Vec<(u32, Mask)>, may_be_none: bool, missing: String| {
        if found.is_empty() && !may_be_none {
            return Err(Error::input(missing).help(choices(map, objects)));
        }
        found.into_iter().for_each(|(id, part)| tiles.entry(id).or_default().0 |= part.0);
        Ok(())
    };
    if let Some(name) = &walls.property {
        let found = tilesets.switches().filter(|it| it.1 == name).map(|it| (it.0, Mask::WHOLE));
        add(found.collect(), false, format!("no tile has `{}` switched on", shorten(name)))?;
    }
    for name in &walls.classes {
        let found = tilesets.classes().filter(|it| it.1 == name).map(|it| (it.0, Mask::WHOLE));
        let is_of_objects = classes_of(objects).any(|class| class == name);
        add(found.collect(), is_of_objects, format!("no tile or object has the class `{}`", shorten(name)))?;
    }
    for name in &walls.terrains {
        let found = tilesets.terrains().filter(|it| it.1 == name).map(|it| (it.0, it.2));
        add(found.collect(), false, format!("no tile has the terrain `{}`", shorten(name)))?;
    }
    if !walls.tiles.is_empty() {
        tiles.extend(tilesets.ids(walls.tileset.as_deref(), &walls.tiles)?.into_iter().map(|id| (id, Mask::WHOLE)));
    }
    Ok(tiles)
}

pub(super) fn classes_of(objects: &[Placed]) -> impl Iterator<Item = &str> {
    objects.iter().filter_map(|object| object.class.as_deref())
}

/// A single name that matches no layer may be a property, a class or a terrain.
fn as_tiles(name: &str, map: &Parts, objects: &[Placed]) -> Option<Walls> {
    let (mut walls, tilesets) = (Walls::default(), &map.tilesets);
    if tilesets.switches().any(|it| it.1 == name) {
        walls.property = Some(name.to_owned());
    } else if tilesets.classes().map(|it| it.1).chain(classes_of(objects)).any(|class| class == name) {
        walls.classes.push(name.to_owned());
    } else if tilesets.terrains().any(|it| it.1 == name) {
        walls.terrains.push(name.to_owned());
    }
    Some(walls).filter(picks_tiles)
}

/// The numbers of the layers at or under this path, or else of the one layer with this name.
fn named(name: &str, sheets: &[Sheet]) -> Result<Vec<usize>, String> {
    let those = |test: &dyn Fn(&Sheet) -> bool| Vec::from_iter((0..sheets.len()).filter(|&n| test(&sheets[n])));
    let by_path =
        those(&|sheet| sheet.path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')));
    let by_name = those(&|sheet| sheet.layer.name == name);
    if by_path.is_empty() && by_name.len() > 1 {
        return Err(format!("several of its layers are called `{}`", shorten(name)));
    }
    Ok(if by_path.is_empty() { by_name } else { by_path })
}

/// All that `walls` could be, each kind with an option to paste.
pub(super) fn choices(map: &Parts, objects: &[Placed]) -> String {
    let tilesets = &map.tilesets;
    let kinds: [(&str, &str, Vec<&str>); 4] = [
        ("layers", "layer", map.sheets.iter().map(|sheet| sheet.path.as_str()).collect()),
        ("a property", "property", tilesets.switches().map(|it| it.1).collect()),
        ("classes", "class", tilesets.classes().map(|it| it.1).chain(classes_of(objects)).collect()),
        ("terrains", "terrain", tilesets.terrains().map(|it| it.1).collect()),
    ];
    let mut lines = vec!["set `world.walls` to choose".to_owned()];
    for (what, key, mut names) in kinds {
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        let example = names.iter().find(|name| says_wall(name)).or(names.last());
        lines.extend(
            example.map(|name| format!("{what}, as in {}: {}", setting(&format!("walls.{key}"), name), listed(&names))),
        );
    }
    if tilesets.shaped().next().is_some() {
        lines.push("its tiles' collision shapes, with `--set world.walls.shapes=true`".to_owned());
    }
    lines.push("tiles by their ids, as in `--set 'world.walls.tile=[0,1]'`".to_owned());
    lines.extend(tilesets.fault().map(|fault| format!("there may be more, but {}", fault.message)));
    lines.join("\n")
}
