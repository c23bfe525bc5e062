//! Turns entities into the map's named objects.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

use super::{
    document::{Definitions, Entity, damaged},
    levels::Placed,
};
use crate::{
    error::{Error, Result, shorten},
    text::thousands,
    world::{
        Grid, MAX_COORDINATE,
        maps::{Figure, Object, walls::listed},
        polygons::Ring,
    },
};

const MOST_ENTITIES: usize = 100_000;

/// An entity that can be resized is an area, and any other is a spot at its middle. `corner` is the map's top left,
/// in pixels, and `scale` is in metres a pixel.
pub(super) fn read(levels: &[Placed], definitions: &Definitions, corner: I64Vec2, scale: f64) -> Result<Vec<Object>> {
    let all = || {
        let layers = levels.iter().flat_map(|level| level.layers.iter().map(|layer| (level.min, layer)));
        layers.flat_map(|(min, layer)| layer.entity_instances.iter().map(move |it| (it, min + layer.offset() - corner)))
    };
    if all().count() > MOST_ENTITIES {
        return Err(Error::input(format!(
            "it has more than the limit of {} entities",
            thousands(MOST_ENTITIES as u64)
        ))
        .help("choose fewer levels with `world.level`"));
    }
    let defined: HashMap<&str, _> = definitions.entities.iter().map(|it| (it.identifier.as_str(), it)).collect();
    // A level's own file has no definitions, so there an entity is resizable if its instances differ in size.
    let mut sizes = HashMap::new();
    for (entity, _) in all() {
        let (first, differs) = sizes.entry(&entity.name).or_insert(([entity.width, entity.height], false));
        *differs |= *first != [entity.width, entity.height];
    }
    let mut objects = Vec::new();
    for (entity, offset) in all() {
        let definition = defined.get(entity.name.as_str());
        let pivot = entity.pivot.or(definition.map(|it| [it.pivot_x, it.pivot_y])).unwrap_or_default();
        let size = [entity.width.or(definition.map(|it| it.width)), entity.height.or(definition.map(|it| it.height))];
        let size = DVec2::from(size.map(|side| side.unwrap_or(0).into()));
        let min = (offset.as_dvec2() + DVec2::from(entity.px) - DVec2::from(pivot) * size) * scale;
        let max = min + size * scale;
        let figure = if !min.abs().cmple(DVec2::splat(MAX_COORDINATE)).all() {
            Err(damaged("an entity has no proper coordinates"))
        } else if definition.map_or(sizes[&entity.name].1, |it| it.resizable_x || it.resizable_y) {
            Ok(Figure::Ring(Ring::rect(min, max, false)))
        } else {
            Ok(Figure::Points(vec![min.midpoint(max)]))
        };
        objects.extend(own_name(entity).map(|name| Object::new(name.to_owned(), figure.clone())));
        objects.push(Object::new(entity.name.clone(), figure));
    }
    Ok(objects)
}

/// The text of its field `name`, by which it is a place of its own too.
fn own_name(entity: &Entity) -> Option<&str> {
    let field = entity.field_instances.iter().find(|field| field.name.eq_ignore_ascii_case("name"))?;
    field.value.as_str().filter(|name| !name.is_empty() && *name != entity.name)
}

/// Moves each spot that is in a wall, as a switch or a torch is, to the floor beside it. In a top-down level a wall
/// shows its face on its lower side, so that comes first. `cell` is in metres.
pub(super) fn step_out_of_walls(objects: &mut [Object], grid: &Grid, cell: f64) -> Option<String> {
    let is_floor = |point: &DVec2| !grid.is_wall(grid.cell_at(point.as_vec2()));
    let mut moved = Vec::new();
    for Object { name, figure, .. } in objects {
        if let Ok(Figure::Points(points)) = figure
            && !is_floor(&points[0])
            && let Some(beside) = [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X]
                .map(|way| points[0] + way * cell)
                .into_iter()
                .find(is_floor)
        {
            points[0] = beside;
            moved.push(shorten(name));
        }
    }
    (!moved.is_empty()).then(|| format!("entities that are in a wall stand on the floor beside it: {}", listed(moved)))
}
