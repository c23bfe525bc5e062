//! What routes pay for passing close to a wall.

use glam::IVec2;

use crate::world::{Grid, outline};

/// In cells: a wall that is further from a cell than this does not change its cost.
pub(crate) const BERTH_CELLS: u8 = 4;

/// The cost of a cell that a body fits in, where 1 is that of open floor.
pub(super) fn wall_cost(grid: &Grid, cell: IVec2) -> f32 {
    const SHY_OF_WALLS: f32 = 0.3;
    1.0 + 1.4 * (1.0 - grid.wall_distance(grid.centre(cell), SHY_OF_WALLS) / SHY_OF_WALLS).powi(2)
}

/// What routes between regions add to `wall_cost`. Shortest routes all graze the same corners, and opposing streams jam
/// there; this leaves them room to pass on both sides, for a few percent in length. There is no wall within
/// `clear_rings` cells, and there may be none for further.
pub(super) fn surcharge(grid: &Grid, cell: IVec2, clear_rings: u8) -> f32 {
    const SURCHARGE: f32 = 0.7;
    if clear_rings >= BERTH_CELLS {
        return 0.0;
    }
    let berth = (f32::from(BERTH_CELLS) * grid.cell).min(grid.outline.as_ref().map_or(f32::MAX, |_| outline::REACH));
    // The first ring that is not clear usually holds a wall, so search that small radius first.
    let (centre, ring) = (grid.centre(cell), 1.42 * (f32::from(clear_rings) + 0.5) * grid.cell);
    let near = Some(grid.wall_distance(centre, ring.min(berth))).filter(|distance| distance.abs() < ring);
    SURCHARGE * (1.0 - near.unwrap_or_else(|| grid.wall_distance(centre, berth)) / berth).powi(2)
}
