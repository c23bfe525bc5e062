//! Where those who stand under a new obstacle step out to.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;

use super::{Grid, Patch, regions::Regions};

/// For each cell of a patch, row by row, the nearest cell that a body can stand in. None if there is none on the map.
/// `ground` is the map as it was read: a way through its walls, or a door, is taken only if there is no other.
pub(crate) fn exits(grid: &Grid, regions: &Regions, ground: &Grid, patch: Patch) -> Option<Vec<IVec2>> {
    let is_free = |cell| regions.at(grid, cell).is_some() && grid.door_at(cell).is_none() && !grid.is_ghost(cell);
    let mut around = (1..16).map(|doublings| patch.grown(1 << doublings).within(grid.whole()));
    let around = around.find(|around| around.iter().any(is_free))?;
    let mut exits = vec![None; around.size().element_product() as usize];
    // A claim is the cells of wall that it has crossed, its squared length, the cell and the exit.
    let claim = |walls: u32, cell: IVec2, exit: IVec2| {
        Reverse((
            walls + u32::from(ground.is_wall(cell) || grid.door_at(cell).is_some()),
            cell.distance_squared(exit),
            cell.to_array(),
            exit.to_array(),
        ))
    };
    let mut claims =
        BinaryHeap::from_iter(around.iter().filter(|&cell| is_free(cell)).map(|cell| claim(0, cell, cell)));
    while let Some(Reverse((walls, _, cell, exit))) = claims.pop() {
        let (cell, exit) = (IVec2::from(cell), IVec2::from(exit));
        if let Some(index) = around.index(cell).filter(|&index| exits[index].is_none()) {
            exits[index] = Some(exit);
            claims.extend(
                Grid::sides(cell).into_iter().filter(|&side| !is_free(side)).map(|side| claim(walls, side, exit)),
            );
        }
    }
    patch.iter().map(|cell| exits[around.index(cell)?]).collect()
}
