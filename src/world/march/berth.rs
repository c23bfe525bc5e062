//! What routes pay for passing close to a wall. Shortest routes all graze the same corners, and opposing streams jam
//! there. These costs leave them room to pass on both sides, for a few percent in length.

use glam::IVec2;

use crate::world::{Grid, outline};

/// In cells: a wall that is further from a cell than this does not change its cost.
pub(crate) const BERTH_CELLS: u8 = 4;

/// The cost of a cell that a body fits in, where 1 is that of open floor.
pub(super) fn wall_cost(grid: &Grid, cell: IVec2) -> f32 {
    1.0 + near_wall(grid, grid.wall_distance(grid.centre(cell), near_berth(grid)))
}

/// What routes between regions add to `wall_cost`, to keep further off. There is no wall within `clear_rings` cells,
/// and there may be none for further.
pub(super) fn surcharge(grid: &Grid, cell: IVec2, clear_rings: u8) -> f32 {
    /// At a wall, together with `near_wall`.
    const SURCHARGE: f32 = 0.7;
    if clear_rings >= BERTH_CELLS {
        return 0.0;
    }
    // Where a scenario gives ground its own costs, a wide berth would outweigh them.
    let is_wide = grid.outline.is_none() && grid.terrain.is_plain();
    let berth = if is_wide { f32::from(BERTH_CELLS) * grid.cell } else { near_berth(grid) };
    // The first ring that is not clear usually holds a wall, so search that small radius first.
    let (centre, ring) = (grid.centre(cell), 1.42 * (f32::from(clear_rings) + 0.5) * grid.cell);
    let near = Some(grid.wall_distance(centre, ring.min(berth))).filter(|distance| distance.abs() < ring);
    let distance = near.unwrap_or_else(|| grid.wall_distance(centre, berth));
    SURCHARGE * closeness(distance, berth) - near_wall(grid, distance)
}

/// In metres: how far from a wall `wall_cost` is over 1.
fn near_berth(grid: &Grid) -> f32 {
    outline::REACH.min(f32::from(BERTH_CELLS) * grid.cell)
}

fn near_wall(grid: &Grid, distance: f32) -> f32 {
    0.45 * closeness(distance, near_berth(grid))
}

/// Falls from 1 at a wall to 0 at `berth`.
fn closeness(distance: f32, berth: f32) -> f32 {
    (1.0 - distance / berth).max(0.0).powi(2)
}
