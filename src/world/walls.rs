//! The signed distance to the walls, in sparse tiles.
//!
//! The map is covered by small squares, "quads". One word holds the distances at a quad's four
//! corners, so one load gives a shader both the distance and its gradient. Quads come in tiles, and
//! tiles that look alike are stored once: all open ground is one tile, and so is every straight wall.

use std::collections::HashMap;

use glam::IVec2;
use rayon::prelude::*;

use super::{Grid, outline::Outline};

/// Quads along a tile's side.
pub(crate) const TILE: i32 = 8;
/// A corner's byte is `distance / STEP + ZERO`, with the distance in metres.
pub(crate) const STEP: f32 = 0.004;
pub(crate) const ZERO: f32 = 64.0;
const REACH: f32 = (255.0 - ZERO) * STEP;
const LARGEST_QUAD: f32 = 0.25;
/// Free-form walls do not follow the quads, and need finer ones.
const FINE_QUAD: f32 = 0.1;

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
        grid.outline.as_ref().map_or_else(|| Self::of_cells(grid), |outline| Self::of_outline(grid, outline))
    }

    fn of_cells(grid: &Grid) -> Self {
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
                let start = field.add_tile(&corners(grid, first, quad));
                known.insert(look.clone(), start);
                start
            });
            field.index.push(start);
        }
        field
    }

    fn of_outline(grid: &Grid, outline: &Outline) -> Self {
        let tiles = (grid.size / (FINE_QUAD * TILE as f32)).as_ivec2() + 1;
        let mut field = Self { quad: FINE_QUAD, tiles, ..Self::default() };
        let plain = [u8::MAX, 0].map(|corner| field.add_tile(&[corner; (TILE + 1).pow(2) as usize]));
        let mut known: HashMap<Vec<u8>, u32> = HashMap::new();
        for y in 0..tiles.y {
            let middle = |x: i32| (IVec2::new(x, y).as_vec2() + 0.5) * FINE_QUAD * TILE as f32;
            let near_walls = |x: i32| {
                (outline.edges_near(middle(x)).len() > 0).then(|| corners(grid, IVec2::new(x, y) * TILE, FINE_QUAD))
            };
            for (x, corners) in (0..).zip((0..tiles.x).into_par_iter().map(near_walls).collect::<Vec<_>>()) {
                let start = match corners {
                    Some(corners) => *known.entry(corners).or_insert_with_key(|corners| field.add_tile(corners)),
                    None => plain[usize::from(grid.is_wall(grid.cell_at(middle(x))))],
                };
                field.index.push(start);
            }
        }
        field
    }

    fn add_tile(&mut self, corners: &[u8]) -> u32 {
        let start = self.quads.len() as u32;
        let row = TILE as usize + 1;
        self.quads.extend(Grid::span(IVec2::ZERO, IVec2::splat(TILE - 1)).map(|quad| {
            let at = quad.y as usize * row + quad.x as usize;
            u32::from_le_bytes([corners[at], corners[at + 1], corners[at + row], corners[at + row + 1]])
        }));
        start
    }
}

/// The bytes of the tile that starts at this quad.
fn corners(grid: &Grid, first: IVec2, quad: f32) -> Vec<u8> {
    let byte = |corner: IVec2| (grid.wall_distance(corner.as_vec2() * quad, REACH) / STEP + ZERO).round() as u8;
    Grid::span(first, first + TILE).map(byte).collect()
}
