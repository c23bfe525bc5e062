//! Makes wall of the void around a dungeon. An IntGrid leaves it empty, just like the rooms, and as the largest
//! stretch of floor it is where agents would start.

use glam::IVec2;
use i_overlay::core::overlay_rule::OverlayRule;

use crate::{
    error::Result,
    text::thousands,
    world::{Grid, NONE, maps::Object, polygons},
};

/// A connected piece of floor.
struct Piece {
    cells: usize,
    first: IVec2,
    last: IVec2,
    has_entity: bool,
}

/// `is_wanted` is the key `outside`. If it is true, every piece that reaches the map's edge and has no entity becomes
/// wall. By default they do only if one of them encloses the largest piece with entities, and is larger still.
pub(super) fn fill(grid: Grid, objects: &[Object], is_wanted: Option<bool>, notes: &mut Vec<String>) -> Result<Grid> {
    if !is_wanted.unwrap_or(!objects.is_empty()) {
        return Ok(grid);
    }
    let (labels, mut pieces) = pieces_of(&grid);
    for points in objects.iter().flat_map(|object| &object.figure).map(|figure| figure.points()) {
        let middle = points.iter().sum::<glam::DVec2>() / points.len() as f64;
        let label = grid.index(grid.cell_at(middle.as_vec2())).map_or(NONE, |index| labels[index]);
        pieces.get_mut(label as usize).into_iter().for_each(|piece| piece.has_entity = true);
    }
    let is_void =
        |piece: &Piece| !piece.has_entity && (piece.first.cmpeq(IVec2::ZERO) | piece.last.cmpeq(grid.cells - 1)).any();
    if is_wanted.is_none() {
        let rooms = pieces.iter().filter(|piece| piece.has_entity).max_by_key(|piece| piece.cells);
        let encloses = |void: &Piece, rooms: &Piece| {
            void.cells > rooms.cells && (void.first.cmple(rooms.first) & void.last.cmpge(rooms.last)).all()
        };
        if !rooms.is_some_and(|rooms| pieces.iter().any(|piece| is_void(piece) && encloses(piece, rooms))) {
            return Ok(grid);
        }
        let cells: usize = pieces.iter().filter(|piece| is_void(piece)).map(|piece| piece.cells).sum();
        notes.push(format!(
            "the {} m2 around the map's rooms have no entities and no way in, and are taken for wall; \
             `--set world.walls.outside=false` keeps them",
            thousands((cells as f64 * f64::from(grid.cell).powi(2)).round() as u64)
        ));
    }
    let in_void = |cell| grid.index(cell).and_then(|index| pieces.get(labels[index] as usize)).is_some_and(is_void);
    let cells = || Grid::span(IVec2::ZERO, grid.cells - 1);
    if grid.outline.is_none() {
        return Ok(Grid::new(grid.cells, grid.cell, cells().map(|cell| grid.is_wall(cell) || in_void(cell)).collect()));
    }
    // The cells only approximate free-form walls, so the cut reaches a cell into them.
    let is_cut = |cell| in_void(cell) || (grid.is_wall(cell) && Grid::span(cell - 1, cell + 1).any(in_void));
    let void = Grid::new(grid.cells, grid.cell, cells().map(|cell| !is_cut(cell)).collect());
    Grid::within(polygons::combine(&grid.edges(), &void.edges(), OverlayRule::Difference), grid.size)
}

/// The number of each cell's piece, or `NONE` for a wall, and the pieces.
fn pieces_of(grid: &Grid) -> (Vec<u32>, Vec<Piece>) {
    let (mut labels, mut pieces) = (vec![NONE; grid.len()], Vec::new());
    let mut open = std::collections::VecDeque::new();
    for start in Grid::span(IVec2::ZERO, grid.cells - 1) {
        let mut piece = Piece { cells: 0, first: start, last: start, has_entity: false };
        open.push_back(start);
        while let Some(cell) = open.pop_front() {
            if let Some(index) = grid.index(cell).filter(|&index| labels[index] == NONE && !grid.is_wall(cell)) {
                labels[index] = pieces.len() as u32;
                (piece.cells, piece.first, piece.last) = (piece.cells + 1, piece.first.min(cell), piece.last.max(cell));
                open.extend(Grid::sides(cell));
            }
        }
        pieces.extend((piece.cells > 0).then_some(piece));
    }
    (labels, pieces)
}
