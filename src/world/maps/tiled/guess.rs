//! Finds the walls of a map whose scenario does not say what they are. A note says what was taken.

use std::collections::HashSet;

use super::{
    Parts,
    objects::Placed,
    selection::{Selection, choices, classes_of},
};
use crate::{
    error::{Error, Result, shorten},
    world::maps::{
        Walls,
        walls::{has_word, listed, says_wall},
    },
};

/// Terrains that people would not walk on. They are weaker evidence than a name that says `wall`.
const BARRIERS: [&str; 9] = ["brick", "rock", "cliff", "mountain", "water", "lava", "fence", "hedge", "building"];

/// `shapes` is the only key that may have been given.
pub(super) fn selection(
    shapes: Option<bool>,
    map: &Parts,
    objects: &[Placed],
    notes: &mut Vec<String>,
) -> Result<Selection> {
    let layer = obvious_layer(map);
    // A layer that covers the whole map is the ground too, so only some of its tiles can be wall.
    let could_be_ground = layer.is_some_and(|layer| map.sheets[layer].has_tiles());
    let mut guesses = guesses(map, objects, could_be_ground);
    guesses.retain(|guess| shapes.is_none() || guess.walls.shapes.is_none());
    if let Some(layer) = layer
        && (guesses.is_empty() || !could_be_ground || !is_full(layer, map)?)
    {
        let path = &map.sheets[layer].path;
        if map.sheets.len() > 1 || !names_walls(path) {
            notes.push(format!(
                "the map's layer `{}` is taken for its walls; set `world.walls` to choose",
                shorten(path)
            ));
        }
        return Ok(Selection::of_layer(layer, shapes, map));
    }
    let used = used_tiles(map, objects, &guesses)?;
    let is_used = |guess: &Guess| guess.is_of_objects || guess.tiles.iter().any(|tile| used.contains(tile));
    let Some(Guess { walls, what, .. }) = guesses.into_iter().find(is_used) else {
        return Err(
            Error::input("it is not clear which of its layers or tiles are the walls").help(choices(map, objects))
        );
    };
    notes.push(format!("the map's walls are taken to be {what}"));
    Selection::new(&Walls { shapes: shapes.or(walls.shapes), ..walls }, map, objects)
}

fn names_walls(name: &str) -> bool {
    ["wall", "collision"].iter().any(|word| name.to_lowercase().contains(word))
}

/// The one layer that is named for walls, or else the only layer of tiles.
fn obvious_layer(map: &Parts) -> Option<usize> {
    let numbers = || 0..map.sheets.len();
    let mut found = Vec::from_iter(numbers().filter(|&n| names_walls(&map.sheets[n].layer.name)));
    if found.is_empty() {
        found.extend(numbers().filter(|&n| map.sheets[n].has_tiles()));
    }
    found.first().copied().filter(|_| found.len() == 1)
}

fn is_full(layer: usize, map: &Parts) -> Result<bool> {
    let mut count = 0;
    for (_, block) in map.blocks(|number| number == layer)? {
        count += block.tiles()?.count();
    }
    Ok(count >= map.size.element_product() as usize)
}

struct Guess {
    walls: Walls,
    /// For the note.
    what: String,
    tiles: Vec<u32>,
    is_of_objects: bool,
}

/// What the tilesets suggest, the surest first.
fn guesses(map: &Parts, objects: &[Placed], takes_barriers: bool) -> Vec<Guess> {
    let (tilesets, none) = (&map.tilesets, Walls::default);
    if tilesets.fault().is_some() {
        return Vec::new();
    }
    let guess = |walls, what: String, key: &str, tiles| Guess {
        walls,
        what: format!("{what}; set `world.walls{key}` to choose"),
        tiles,
        is_of_objects: false,
    };
    let mut all = Vec::new();
    if let Some((_, name)) = tilesets.switches().find(|it| says_wall(it.1)) {
        let tiles = tilesets.switches().filter(|it| it.1 == name).map(|it| it.0).collect();
        let what = format!("the tiles with the property \"{}\"", shorten(name));
        all.push(guess(Walls { property: Some(name.to_owned()), ..none() }, what, "", tiles));
    }
    let classes = passing(tilesets.classes().map(|it| it.1).chain(classes_of(objects)), says_wall);
    let tiles = tilesets.classes().filter(|it| classes.iter().any(|name| name == it.1)).map(|it| it.0).collect();
    let (what, is_of_objects) =
        (format!("what has the class {}", listed(&classes)), classes_of(objects).any(says_wall));
    all.push(Guess { is_of_objects, ..guess(Walls { classes, ..none() }, what, "", tiles) });
    let what = "its tiles' collision shapes".to_owned();
    all.push(guess(Walls { shapes: Some(true), ..none() }, what, "", tilesets.shaped().collect()));
    let is_barrier = |name: &str| says_wall(name) || (takes_barriers && has_word(name, &BARRIERS));
    let terrains = passing(tilesets.terrains().map(|it| it.1), |name| {
        is_barrier(name) && !has_word(name, &["floor", "path", "road"])
    });
    let tiles = tilesets.terrains().filter(|it| terrains.iter().any(|name| name == it.1)).map(|it| it.0).collect();
    let others = listed(tilesets.terrains().map(|it| it.1).filter(|it| terrains.iter().all(|name| name != it)));
    let what = format!(
        "the terrain {}{}",
        listed(&terrains),
        if others.is_empty() { others } else { format!(", and not {others}") }
    );
    all.push(guess(Walls { terrains, ..none() }, what, ".terrain", tiles));
    all.retain(|guess| guess.is_of_objects || !guess.tiles.is_empty());
    all
}

/// The first few different names that pass a test.
fn passing<'a>(names: impl Iterator<Item = &'a str>, test: impl Fn(&str) -> bool) -> Vec<String> {
    const MOST: usize = 32;
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name) && test(name)).take(MOST).map(str::to_owned).collect()
}

/// Those of the guesses' tiles that are on the map.
fn used_tiles(map: &Parts, objects: &[Placed], guesses: &[Guess]) -> Result<HashSet<u32>> {
    let wanted: HashSet<u32> = guesses.iter().flat_map(|guess| &guess.tiles).copied().collect();
    let mut used = HashSet::from_iter(objects.iter().filter_map(|object| Some(object.tile.as_ref()?.gid.id())));
    for (_, block) in map.blocks(|_| !wanted.is_empty())? {
        used.extend(block.tiles()?.map(|tile| tile.1.id()).filter(|id| wanted.contains(id)));
    }
    Ok(used)
}
