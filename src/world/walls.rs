//! The signed distance field of the walls, in sparse tiles.
//!
//! The map is covered by small squares, "quads". One word holds the distances at a quad's four corners, so one load
//! gives a shader both the distance and its gradient. Quads come in tiles, and identical tiles are stored once: all
//! open ground is one tile, and so is every straight wall.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Grid, Patch, RADIUS, outline::Outline};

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
        let mut field = Self { quad, tiles, ..Self::default() };
        let mut known = HashMap::new();
        let rows: Vec<_> = (0..tiles.y).into_par_iter().map(|y| runs_in_row(grid, per_cell, tiles.x, y)).collect();
        for Run { look, first, count } in rows.into_iter().flatten() {
            let start = *known.entry(look).or_insert_with(|| field.add_tile(&corners(grid, first, quad)));
            field.index.extend(std::iter::repeat_n(start, count));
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
                outline.edges_near(middle(x)).next().map(|_| corners(grid, IVec2::new(x, y) * TILE, FINE_QUAD))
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
        self.quads.extend(quads_of(corners));
        start
    }

    /// The tiles that a change to these cells can alter, each with its position in `index` and its quads.
    pub fn tiles_over(&self, grid: &Grid, cells: Patch) -> Vec<(usize, Vec<u32>)> {
        let tile_at = |point: Vec2| (point / (self.quad * TILE as f32)).floor().as_ivec2();
        let all = Patch { first: IVec2::ZERO, last: self.tiles - 1 };
        let [first, last] = [grid.square(cells.first).min - REACH, grid.square(cells.last).max + REACH].map(tile_at);
        let tile = |tile: IVec2| Some((all.index(tile)?, quads_of(&corners(grid, tile * TILE, self.quad)).collect()));
        Vec::from_iter(Patch { first, last }.iter()).into_par_iter().filter_map(tile).collect()
    }
}

fn quads_of(corners: &[u8]) -> impl Iterator<Item = u32> {
    let row = TILE as usize + 1;
    Grid::span(IVec2::ZERO, IVec2::splat(TILE - 1)).map(move |quad| {
        let at = quad.y as usize * row + quad.x as usize;
        u32::from_le_bytes([corners[at], corners[at + 1], corners[at + row], corners[at + row + 1]])
    })
}

/// A run of identical tiles in a row.
struct Run {
    /// A hash of the cells within reach of a tile, and of how it lies among them.
    look: u128,
    /// The first tile's first quad.
    first: IVec2,
    count: usize,
}

/// The runs in the `y`-th row, which has `tiles` tiles. A cell has `per_cell` quads along its side.
fn runs_in_row(grid: &Grid, per_cell: i32, tiles: i32, y: i32) -> Vec<Run> {
    let margin = (REACH / grid.cell).ceil() as i32;
    let rows = y * TILE / per_cell - margin..(y + 1) * TILE / per_cell + margin + 1;
    // Column by column, so that the cells around a tile are one slice.
    let mut strip = Vec::new();
    for x in -margin..=tiles * TILE / per_cell + margin {
        strip.extend(rows.clone().map(|y| u8::from(grid.is_wall(IVec2::new(x, y)))));
    }
    let mut runs: Vec<Run> = Vec::new();
    for first in (0..tiles).map(|x| IVec2::new(x, y) * TILE) {
        let [start, end] = [first.x / per_cell, (first.x + TILE) / per_cell + 2 * margin + 1];
        let phase = first.x % per_cell + first.y % per_cell * per_cell;
        let look = xxh3_128_with_seed(&strip[start as usize * rows.len()..end as usize * rows.len()], phase as u64);
        match runs.last_mut() {
            Some(run) if run.look == look => run.count += 1,
            _ => runs.push(Run { look, first, count: 1 }),
        }
    }
    runs
}

/// The distance bytes at the corners of the tile that starts at this quad.
fn corners(grid: &Grid, first: IVec2, quad: f32) -> Vec<u8> {
    let byte = |corner: IVec2| (stored_distance(grid, corner.as_vec2() * quad) / STEP + ZERO).round() as u8;
    Grid::span(first, first + TILE).map(byte).collect()
}

/// Between a quad's corners, the distance along the middle of a gap comes out short by up to half a quad, which would
/// stop a body that only just fits. So the distances in such a gap are stored as if it were that much wider.
fn stored_distance(grid: &Grid, point: Vec2) -> f32 {
    const ENOUGH: f32 = RADIUS + FINE_QUAD / 2.0;
    let distance = grid.wall_distance(point, REACH);
    let outline = grid.outline.as_ref().filter(|_| (FINE_QUAD / 2.0..ENOUGH).contains(&distance));
    let gap = outline.and_then(|outline| outline.gap_at(point));
    distance + gap.map_or(0.0, |gap| (ENOUGH - gap.width / 2.0).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_tile_holds_what_its_own_corners_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Cells of 1, 6, 8 and 12 quads. These sides are exact in binary, so tiles that lie alike round alike.
        for cell in [0.25, 1.5, 2.0, 3.0] {
            let grid = Grid::new(IVec2::new(19, 13), cell, (0..19 * 13).map(|_| rng.f32() < 0.1).collect());
            let field = WallField::new(&grid);
            for (tile, &start) in Grid::span(IVec2::ZERO, field.tiles - 1).zip(&field.index) {
                let mut alone = WallField::default();
                alone.add_tile(&corners(&grid, tile * TILE, field.quad));
                assert_eq!(field.quads[start as usize..][..alone.quads.len()], alone.quads);
            }
        }
    }
}
