//! Gives each door the cells that it can shut off.

use glam::IVec2;

use crate::{
    error::Result,
    scenario::Scenario,
    world::{Area, Grid},
};

/// Marks the doors' cells in the grid. Returns, for each door, those of its cells that routes use.
pub(crate) fn put_doors(scenario: &Scenario, grid: &mut Grid) -> Result<Vec<Vec<IVec2>>> {
    let mut all = Vec::new();
    for (place, door) in scenario.doors() {
        let area = place.area().expect("a door is an area");
        // However thin a door is, if it passes between two cells' centres then one of them is this near to it.
        let cells_of = |part: &Area| {
            let covers = |centre| part.nearest(centre).distance(centre) < 0.499 * grid.cell;
            let cells = grid.cells_of(part.bounds).filter(|&cell| !grid.is_wall(cell) && grid.is_on(part, cell));
            Vec::from_iter(cells.filter(|&cell| covers(grid.centre(cell))))
        };
        let cells = Vec::from_iter(grid.parts_of(area).iter().flat_map(cells_of));
        if let Some(other) = cells.iter().find_map(|&cell| scenario.doors().nth(grid.door_at(cell)?.into())) {
            let message = format!("the doors `{}` and `{}` share some ground", other.0.name, place.name);
            return Err(place.site.error(message).help("move them apart, or make them one"));
        }
        if grid.stack.as_ref().is_some_and(|stack| cells.iter().any(|&cell| stack.tread(cell).is_in_pad())) {
            let error =
                place.site.error(format!("the door `{}` lies where a lift or a jump is entered or left", place.name));
            return Err(
                error.help("keep it more than 0.7 m in front of the link's line, across the way that leads there")
            );
        }
        cells.iter().for_each(|&cell| grid.put_door(cell, door.number as u8));
        let passable = Vec::from_iter(cells.into_iter().filter(|&cell| grid.is_passable(cell)));
        if passable.is_empty() {
            let error = place.site.error(format!("no body fits through the door `{}`", place.name));
            return Err(
                error.help("lay it across a gap in the walls; `madding check --out FILE.png` shows where it is")
            );
        }
        all.push(passable);
    }
    if !all.is_empty() {
        grid.show_doors();
    }
    Ok(all)
}
