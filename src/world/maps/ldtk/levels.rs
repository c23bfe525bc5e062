//! Picks the levels to read, and lays them out.

use std::{collections::HashSet, path::Path};

use glam::I64Vec2;
use rstar::{RTree, RTreeObject, primitives::Rectangle};

use super::document::{Layer, Level, World, damaged};
use crate::{
    error::{Error, Result, shorten},
    files::read_source,
    world::maps::{
        MAX_BYTES, json,
        walls::{counted, listed, setting},
    },
};

const MOST_LEVELS: usize = 4096;
/// In one level.
const MOST_LAYERS: usize = 256;

/// A level where it lies in its world, in pixels.
pub(super) struct Placed {
    pub name: String,
    pub min: I64Vec2,
    pub max: I64Vec2,
    pub layers: Vec<Layer>,
}

/// `names` are those of levels or of worlds.
pub(super) fn place(
    mut worlds: Vec<World>,
    names: &[String],
    folder: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Placed>> {
    if worlds.iter().map(|world| world.levels.len()).sum::<usize>() > MOST_LEVELS {
        return Err(Error::input(format!("it has more than the limit of {MOST_LEVELS} levels"))
            .help("save its levels as separate files, and name one of those"));
    }
    let (number, chosen) = choose(&worlds, names, notes)?;
    let world = worlds.swap_remove(number);
    let (direction, mut next, mut budget) = (direction_of(&world), I64Vec2::ZERO, MAX_BYTES);
    let mut placed = Vec::new();
    for (_, mut level) in world.levels.into_iter().enumerate().filter(|level| chosen.contains(&level.0)) {
        let min = match [level.world_x, level.world_y] {
            _ if direction != I64Vec2::ZERO => next,
            // The file of one level from a linear world.
            [-1, -1] if world.world_layout.is_none() => I64Vec2::ZERO,
            corner => corner.map(i64::from).into(),
        };
        next += direction * level.size();
        let layers = level.layer_instances.take().map_or_else(|| open(&level, folder, &mut budget), Ok)?;
        if layers.len() > MOST_LAYERS {
            return Err(
                Error::input(format!("a level has more than the limit of {MOST_LAYERS} layers")).help("remove some")
            );
        }
        if level.size().min_element() == 0 {
            return Err(damaged(format!("the level `{}` has no size", shorten(&level.identifier))));
        }
        placed.push(Placed { min, max: min + level.size(), name: level.identifier, layers });
    }
    if has_overlap(&placed) {
        notes.push("some of the map's levels overlap, and there a wall in either is wall".to_owned());
    }
    Ok(placed)
}

/// The way in which a linear world's levels follow each other. Zero for a world whose levels have coordinates.
fn direction_of(world: &World) -> I64Vec2 {
    match world.world_layout.as_deref() {
        Some("LinearHorizontal") => I64Vec2::X,
        Some("LinearVertical") => I64Vec2::Y,
        _ => I64Vec2::ZERO,
    }
}

/// The number of a world, and those of some of its levels.
fn choose(worlds: &[World], names: &[String], notes: &mut Vec<String>) -> Result<(usize, HashSet<usize>)> {
    let all = || (0..worlds.len()).flat_map(|world| (0..worlds[world].levels.len()).map(move |level| (world, level)));
    let level_of = |(world, level): (usize, usize)| &worlds[world].levels[level];
    let path_of = |at: (usize, usize)| match worlds.len() {
        1 => shorten(&level_of(at).identifier),
        _ => format!("{}/{}", shorten(&worlds[at.0].identifier), shorten(&level_of(at).identifier)),
    };
    // A linear world's levels are stages that do not join, and those at other depths lie above or below.
    let usual = |world: usize| {
        let levels = &worlds[world].levels;
        let depth = levels.iter().map(|level| level.world_depth).min_by_key(|depth| depth.unsigned_abs());
        let most = if direction_of(&worlds[world]) == I64Vec2::ZERO { levels.len() } else { 1 };
        Vec::from_iter(all().filter(|&at| at.0 == world && Some(level_of(at).world_depth) == depth).take(most))
    };
    let first = all().next().ok_or_else(|| Error::input("it has no levels").help("add one in LDtk"))?;
    let (mut chosen, mut is_guess) = (if names.is_empty() { usual(first.0) } else { Vec::new() }, names.is_empty());
    for name in names {
        let is_named = |&at: &(usize, usize)| {
            let (world, level) = name.split_once('/').unwrap_or((&worlds[at.0].identifier, name));
            world == worlds[at.0].identifier && level == level_of(at).identifier
        };
        let mut found = Vec::from_iter(all().filter(is_named));
        if let Some(world) = worlds.iter().position(|world| found.is_empty() && world.identifier == *name) {
            found = usual(world);
            is_guess |= found.len() < worlds[world].levels.len();
        }
        if found.is_empty() {
            return Err(Error::input(format!("it has no level `{}`", shorten(name)))
                .help(format!("set `world.level` to one or more of: {}", listed(all().map(path_of)))));
        }
        chosen.extend(found);
    }
    let world = chosen[0].0;
    if let Some(&other) = chosen.iter().find(|at| at.0 != world) {
        let [one, other] = [chosen[0], other].map(path_of);
        return Err(Error::input(format!("the levels `{one}` and `{other}` are in different worlds"))
            .help(format!("name the levels of one world, as in {}", setting("level", &one))));
    }
    let levels = HashSet::from_iter(chosen.iter().map(|at| at.1));
    if let Some(other) = all().find(|at| is_guess && !(at.0 == world && levels.contains(&at.1))) {
        let read = if levels.len() == 1 { format!("`{}`", path_of(chosen[0])) } else { levels.len().to_string() };
        notes.push(format!(
            "of the map's {}, madding reads {read}; the others are in another world, depth or stage, and {} picks one",
            counted(all().count(), "level"),
            setting("level", &path_of(other))
        ));
    }
    Ok((world, levels))
}

/// The layers of a level that has a file of its own. `budget` is how many bytes such files may still have.
fn open(level: &Level, folder: &Path, budget: &mut u64) -> Result<Vec<Layer>> {
    let no_layers = || damaged(format!("the level `{}` has no layers", shorten(&level.identifier)));
    let path = folder.join(level.external_rel_path.as_ref().ok_or_else(no_layers)?.replace('\\', "/"));
    let source = read_source(&path, MAX_BYTES).map_err(|reason| {
        Error::input(format!("it needs `{}`: {reason}", path.display()))
            .help("put that file back, or save the project without separate level files")
    })?;
    *budget = budget.checked_sub(source.text.len() as u64).ok_or_else(|| {
        Error::input(format!("its levels' files are together larger than the limit of {} MiB", MAX_BYTES >> 20))
            .help("choose fewer with `world.level`")
    })?;
    json::parse::<Level>(&source, damaged)?.layer_instances.ok_or_else(no_layers)
}

fn has_overlap(levels: &[Placed]) -> bool {
    // Shrunk, so that levels that only touch do not count.
    let inside = |level: &Placed| {
        Rectangle::from_corners((level.min.as_dvec2() + 0.25).to_array(), (level.max.as_dvec2() - 0.25).to_array())
    };
    let tree = RTree::bulk_load(levels.iter().map(inside).collect());
    tree.iter().any(|level| tree.locate_in_envelope_intersecting(level.envelope()).nth(1).is_some())
}
