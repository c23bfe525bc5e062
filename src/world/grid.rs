//! The grid of walls that every kind of map becomes.

use glam::{IVec2, Vec2};

use super::RADIUS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        point.distance(self.nearest(point))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// Columns and rows.
    pub cells: IVec2,
    /// The side of a cell, in metres.
    pub cell: f32,
    /// In metres. An empty floor may end part of the way through its last cells.
    pub size: Vec2,
    /// An empty floor: its edges are its only walls, and every route is a straight line.
    pub open: bool,
    walls: Vec<bool>,
}

impl Grid {
    pub fn new(cells: IVec2, cell: f32, walls: Vec<bool>) -> Self {
        Self { cells, cell, size: cells.as_vec2() * cell, open: false, walls }
    }

    /// An empty floor. Its cells serve only to find the nearest spot.
    pub fn floor(size: Vec2) -> Self {
        const ACROSS: f32 = 512.0;
        let cell = (size.max_element() / ACROSS).max(0.5);
        let cells = (size / cell).ceil().as_ivec2();
        Self { cells, cell, size, open: true, walls: vec![false; cells.element_product() as usize] }
    }

    pub fn len(&self) -> usize {
        self.walls.len()
    }

    pub fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.cells)).all().then(|| (cell.y * self.cells.x + cell.x) as usize)
    }

    pub fn cell_of(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.cells.x, index as i32 / self.cells.x)
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        (point / self.cell).floor().as_ivec2()
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    pub fn square(&self, cell: IVec2) -> Rect {
        Rect { min: cell.as_vec2() * self.cell, max: (cell + 1).as_vec2() * self.cell }
    }

    /// Everything outside the map is wall.
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.index(cell).is_none_or(|index| self.walls[index])
    }

    /// In square metres.
    pub fn walkable_area(&self) -> f64 {
        if self.open {
            return self.size.as_dvec2().element_product();
        }
        self.walls.iter().filter(|&&wall| !wall).count() as f64 * f64::from(self.cell).powi(2)
    }

    /// The distance to the nearest wall's face, negative inside a wall, and at most `reach` either way.
    pub fn wall_distance(&self, point: Vec2, reach: f32) -> f32 {
        if self.open {
            return point.min(self.size - point).min_element().clamp(-reach, reach);
        }
        let inside = self.is_wall(self.cell_at(point));
        let distance = Self::span(self.cell_at(point - reach), self.cell_at(point + reach))
            .filter(|&cell| self.is_wall(cell) != inside)
            .map(|cell| self.square(cell).distance(point))
            .fold(reach, f32::min);
        if inside { -distance } else { distance }
    }

    /// Whether a body fits there, give or take rounding.
    pub fn has_room(&self, point: Vec2) -> bool {
        self.wall_distance(point, RADIUS) >= 0.9 * RADIUS
    }

    /// Whether a body fits somewhere in the cell.
    pub fn is_passable(&self, cell: IVec2) -> bool {
        let corners = || Self::span(cell, cell + 1).map(|corner| corner.as_vec2() * self.cell);
        !self.is_wall(cell)
            && (self.cell >= 2.0 * RADIUS
                || self.has_room(self.centre(cell))
                || corners().any(|corner| self.has_room(corner)))
    }

    /// The cells from `first` to `last`, both included, row by row.
    pub fn span(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn sides(cell: IVec2) -> [IVec2; 4] {
        [cell - IVec2::X, cell + IVec2::X, cell - IVec2::Y, cell + IVec2::Y]
    }

    /// For each cell, how many whole rings of cells around it hold no wall.
    pub fn clear_rings(&self) -> Vec<u8> {
        let mut steps: Vec<u8> = self.walls.iter().map(|&wall| if wall { 0 } else { u8::MAX }).collect();
        let behind = [IVec2::new(-1, 0), IVec2::new(-1, -1), IVec2::new(0, -1), IVec2::new(1, -1)];
        for sweep in [1, -1] {
            for n in 0..self.len() {
                let index = if sweep == 1 { n } else { self.len() - 1 - n };
                let cell = self.cell_of(index);
                for offset in behind {
                    let other = self.index(cell + offset * sweep).map_or(0, |other| steps[other]);
                    steps[index] = steps[index].min(other.saturating_add(1));
                }
            }
        }
        steps.into_iter().map(|steps| steps.saturating_sub(1)).collect()
    }
}
