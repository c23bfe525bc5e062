//! The signed distance to the walls, in sparse tiles.
//!
//! The map is covered by small squares, "quads". One word holds the distances at a quad's four
//! corners, so one load gives a shader both the distance and its gradient. Quads come in tiles, and
//! tiles that look alike are stored once: all open ground is one tile, and so is every straight wall.

use std::collections::HashMap;

use glam::IVec2;

use super::Grid;

/// Quads along a tile's side.
pub(crate) const TILE: i32 = 8;
/// A corner's byte is `distance / STEP + ZERO`, with the distance in metres.
pub(crate) const STEP: f32 = 0.004;
pub(crate) const ZERO: f32 = 64.0;
const REACH: f32 = (255.0 - ZERO) * STEP;
const LARGEST_QUAD: f32 = 0.25;

#[derive(Default)]
pub(crate) struct WallField {
    /// The side of a quad, in metres.
    pub quad: f32,
    pub tiles: IVec2,
    /// For each tile, where its quads start.
    pub index: Vec<u32>,
    pub quads: Vec<u32>,
}

impl WallField {
    pub fn new(grid: &Grid) -> Self {
        // An even number puts corners on a cell's middle, where a corridor one cell wide is widest.
        let per_cell = if grid.cell <= LARGEST_QUAD { 1 } else { 2 * (0.5 * grid.cell / LARGEST_QUAD).ceil() as i32 };
        let quad = grid.cell / per_cell as f32;
        let tiles = (grid.cells * per_cell + TILE - 1) / TILE;
        let margin = (REACH / grid.cell).ceil() as i32;
        let mut field = Self { quad, tiles, ..Self::default() };
        let mut known: HashMap<Vec<u8>, u32> = HashMap::new();
        let mut look = Vec::new();
        for tile in Grid::span(IVec2::ZERO, tiles - 1) {
            let first = tile * TILE;
            let around = Grid::span(first / per_cell - margin, (first + TILE) / per_cell + margin);
            look.clear();
            look.extend(around.map(|cell| u8::from(grid.is_wall(cell))));
            look.extend((first % per_cell).to_array().map(|phase| phase as u8));
            let start = known.get(&look).copied().unwrap_or_else(|| {
                let start = field.add_tile(grid, first);
                known.insert(look.clone(), start);
                start
            });
            field.index.push(start);
        }
        field
    }

    fn add_tile(&mut self, grid: &Grid, first: IVec2) -> u32 {
        let corners: Vec<u8> = Grid::span(first, first + TILE)
            .map(|corner| (grid.wall_distance(corner.as_vec2() * self.quad, REACH) / STEP + ZERO).round() as u8)
            .collect();
        let start = self.quads.len() as u32;
        let row = TILE as usize + 1;
        self.quads.extend(Grid::span(IVec2::ZERO, IVec2::splat(TILE - 1)).map(|quad| {
            let at = quad.y as usize * row + quad.x as usize;
            u32::from_le_bytes([corners[at], corners[at + 1], corners[at + row], corners[at + row + 1]])
        }));
        start
    }
}
