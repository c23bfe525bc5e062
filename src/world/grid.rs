//! The grid of walls that every kind of map becomes.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, Vec2};

use super::{
    Obstacle, Patch, RADIUS, Rect,
    outline::{self, Outline},
    polygons::Edge,
    raster,
    stack::Stack,
    terrain::{Surface, Terrain},
};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Floor,
    /// Floor that is too near a free-form wall for routes to use.
    Tight,
    Wall,
    /// Either kind of floor, which a door can shut off.
    Door {
        number: u8,
        is_tight: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    /// Columns and rows.
    pub cells: IVec2,
    /// The side of a cell, in metres.
    pub cell: f32,
    /// In metres. An empty floor may end part of the way through its last cells.
    pub size: Vec2,
    /// An empty floor: its edges are its only walls.
    pub open: bool,
    /// Free-form walls, of which the cells are only an approximation.
    pub outline: Option<Arc<Outline>>,
    pub terrain: Terrain,
    /// If the world has heights, this grid is their atlas.
    pub stack: Option<Arc<Stack>>,
    /// A bit for each kind of link that is closed to the bodies that this grid is for.
    pub(super) closed_links: u8,
    pub(super) kinds: Vec<Cell>,
    /// The obstacles that stand, by their keys.
    pub(super) obstacles: BTreeMap<u32, Arc<Obstacle>>,
    /// `kinds` as they would be with no obstacles. It is empty until the first one is put up.
    pub(super) bare: Vec<Cell>,
}

impl Grid {
    pub fn new(cells: IVec2, cell: f32, walls: Vec<bool>) -> Self {
        let kinds = walls.into_iter().map(|wall| if wall { Cell::Wall } else { Cell::Floor }).collect();
        Self::of_kinds(cells, cell, kinds)
    }

    fn of_kinds(cells: IVec2, cell: f32, kinds: Vec<Cell>) -> Self {
        let (size, terrain, obstacles) = (cells.as_vec2() * cell, Terrain::default(), BTreeMap::new());
        Self {
            cells,
            cell,
            size,
            open: false,
            outline: None,
            stack: None,
            closed_links: 0,
            terrain,
            kinds,
            obstacles,
            bare: Vec::new(),
        }
    }

    /// The floor within these edges, which lie between the origin and `size`.
    pub fn within(edges: Vec<Edge>, size: Vec2) -> Result<Self> {
        let cell = raster::cell_for(size)?;
        Self::rasterised(edges, size, (size / cell - 1e-3).ceil().as_ivec2().max(IVec2::ONE), cell)
    }

    /// Like [`within`](Self::within), on these cells.
    pub(super) fn within_cells(edges: Vec<Edge>, cells: IVec2, cell: f32) -> Result<Self> {
        Self::rasterised(edges, cells.as_vec2() * cell, cells, cell)
    }

    fn rasterised(edges: Vec<Edge>, size: Vec2, cells: IVec2, cell: f32) -> Result<Self> {
        let outline = Outline::new(edges, size)?;
        let kinds = raster::cells_of(&outline, cells, cell);
        Ok(Self { size, outline: Some(Arc::new(outline)), ..Self::of_kinds(cells, cell, kinds) })
    }

    /// Restores a grid's free-form walls without rasterising them again. `tight` holds each cell's saved
    /// [`is_tight`](Self::is_tight).
    pub fn with_outline(mut self, edges: Vec<Edge>, tight: impl Iterator<Item = bool>) -> Result<Self> {
        self.kinds.iter_mut().zip(tight).filter(|cell| cell.1).for_each(|cell| *cell.0 = Cell::Tight);
        Ok(Self { outline: Some(Arc::new(Outline::new(edges, self.size)?)), ..self })
    }

    /// The same walls. If the cells are finer than routes need, they are traced to an outline under coarser cells.
    pub fn coarsened(self) -> Result<Self> {
        if self.cell >= raster::FINEST { Ok(self) } else { self.free_form() }
    }

    /// The same walls, as an outline.
    pub fn free_form(self) -> Result<Self> {
        if self.outline.is_some() { Ok(self) } else { Self::within(outline::trace(&self), self.size) }
    }

    /// The edges of the floor.
    pub fn edges(&self) -> Vec<Edge> {
        self.outline.as_ref().map_or_else(|| outline::trace(self), |outline| outline.edges.clone())
    }

    /// An empty floor. Its cells serve only to find the nearest spot, and the way over costly ground.
    pub fn floor(size: Vec2) -> Self {
        const ACROSS: f32 = 512.0;
        let cell = (size.max_element() / ACROSS).max(0.5);
        let cells = (size / cell).ceil().as_ivec2();
        Self { size, open: true, ..Self::new(cells, cell, vec![false; cells.element_product() as usize]) }
    }

    /// Whether a body can stand in a cell that belongs to no region.
    pub fn has_fine_cells(&self) -> bool {
        self.outline.is_some() || Self::is_fine(self.cell)
    }

    pub fn is_fine(cell: f32) -> bool {
        cell < 2.0 * RADIUS
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.cells)).all().then(|| (cell.y * self.cells.x + cell.x) as usize)
    }

    pub fn cell_of(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.cells.x, index as i32 / self.cells.x)
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        // `f32::floor` is a call into the C library on x86-64, and this is the innermost step of most of the setup.
        let floor = |cells: f32| (cells as i32).saturating_sub(i32::from(cells as i32 as f32 > cells));
        IVec2::new(floor(point.x / self.cell), floor(point.y / self.cell))
    }

    /// The cells that a rectangle touches, even those that are off the map.
    pub fn cells_of(&self, rect: Rect) -> impl Iterator<Item = IVec2> + use<> {
        Self::span(self.cell_at(rect.min), self.cell_at(rect.max))
    }

    /// The cells of the map that a rectangle touches.
    pub fn patch_of(&self, rect: Rect) -> Patch {
        Patch { first: self.cell_at(rect.min), last: self.cell_at(rect.max) }.within(self.whole())
    }

    pub fn whole(&self) -> Patch {
        Patch { first: IVec2::ZERO, last: self.cells - 1 }
    }

    pub fn surface(&self, cell: IVec2) -> Surface {
        self.index(cell).map_or(Surface::PLAIN, |index| self.terrain.at(index))
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    pub fn square(&self, cell: IVec2) -> Rect {
        Rect { min: cell.as_vec2() * self.cell, max: (cell + 1).as_vec2() * self.cell }
    }

    /// The part of a cell in which a body is clear of any wall beside the cell.
    pub fn inside_of(&self, cell: IVec2) -> Rect {
        self.square(cell).grown(-RADIUS.min(0.5 * self.cell))
    }

    /// Everything outside the map is wall.
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.index(cell).is_none_or(|index| self.kinds[index] == Cell::Wall)
    }

    /// Whether a cell is floor that is too near a free-form wall for routes to use.
    pub fn is_tight(&self, cell: IVec2) -> bool {
        let kind = self.index(cell).map(|index| self.kinds[index]);
        matches!(kind, Some(Cell::Tight | Cell::Door { is_tight: true, .. }))
    }

    pub fn door_at(&self, cell: IVec2) -> Option<u8> {
        match self.kinds[self.index(cell)?] {
            Cell::Door { number, .. } => Some(number),
            _ => None,
        }
    }

    pub fn has_doors(&self) -> bool {
        self.kinds.iter().any(|kind| matches!(kind, Cell::Door { .. }))
    }

    pub fn put_door(&mut self, cell: IVec2, number: u8) {
        if let Some(index) = self.index(cell).filter(|&index| self.kinds[index] != Cell::Wall) {
            self.kinds[index] = Cell::Door { number, is_tight: self.kinds[index] == Cell::Tight };
        }
    }

    /// In square metres.
    pub fn walkable_area(&self) -> f64 {
        if self.open {
            return self.size.as_dvec2().element_product();
        }
        if let Some(stack) = &self.stack {
            return stack.area;
        }
        if let Some(outline) = &self.outline {
            // Adding zero turns the -0 of an empty sum into 0.
            return outline.area() + 0.0;
        }
        self.kinds.iter().filter(|&&kind| kind != Cell::Wall).count() as f64 * f64::from(self.cell).powi(2)
    }

    /// The distance to the nearest wall's face, negative inside a wall, and at most `reach` either way.
    /// A free-form wall past `outline::REACH` is not seen.
    pub fn wall_distance(&self, point: Vec2, reach: f32) -> f32 {
        if self.open {
            return point.min(self.size - point).min_element().clamp(-reach, reach);
        }
        let inside = self.is_wall(self.cell_at(point));
        if let Some(outline) = &self.outline {
            let far = if inside { -reach } else { reach };
            return outline.nearest(point).map_or(far, |(_, distance)| distance.clamp(-reach, reach));
        }
        let (first, last) = (self.cell_at(point - reach), self.cell_at(point + reach));
        if first == last {
            return if inside { -reach } else { reach };
        }
        let mut least_squared = f32::INFINITY;
        for y in first.y..last.y + 1 {
            for cell in (first.x..last.x + 1).map(|x| IVec2::new(x, y)).filter(|&cell| self.is_wall(cell) != inside) {
                least_squared = least_squared.min(point.distance_squared(self.square(cell).nearest(point)));
            }
        }
        let distance = least_squared.sqrt().min(reach);
        if inside { -distance } else { distance }
    }

    /// Whether a body fits there, give or take rounding.
    pub fn fits_body(&self, point: Vec2) -> bool {
        self.wall_distance(point, RADIUS) >= 0.9 * RADIUS
    }

    /// If a point is in a passage between free-form walls that is too narrow to be sure of holding a cell's centre with
    /// room for a body, the middle of the passage there.
    pub fn middle_of_passage(&self, point: Vec2) -> Option<Vec2> {
        let (outline, narrow) = (self.outline.as_ref()?, 2.0 * RADIUS + self.cell);
        outline.nearest(point).filter(|(_, distance)| (0.0..narrow / 2.0).contains(distance))?;
        let gap = outline.gap_at(point).filter(|gap| gap.width < narrow - 1e-3)?;
        Some(gap.middle).filter(|&middle| self.fits_body(middle))
    }

    /// Whether a body fits somewhere in the cell.
    pub fn is_passable(&self, cell: IVec2) -> bool {
        let corners = || Self::span(cell, cell + 1).map(|corner| corner.as_vec2() * self.cell);
        self.index(cell).is_some_and(|index| {
            !matches!(self.kinds[index], Cell::Wall | Cell::Tight | Cell::Door { is_tight: true, .. })
        }) && (self.cell >= 2.0 * RADIUS
            || self.outline.is_some()
            || self.fits_body(self.centre(cell))
            || corners().any(|corner| self.fits_body(corner)))
    }

    /// The cells from `first` to `last`, both included, row by row.
    pub fn span(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn sides(cell: IVec2) -> [IVec2; 4] {
        [cell - IVec2::X, cell + IVec2::X, cell - IVec2::Y, cell + IVec2::Y]
    }

    /// For each cell, how many whole rings of cells around it hold only floor of its own surface, which is not one-way.
    pub fn clear_rings(&self) -> Vec<u8> {
        let mut steps: Vec<u8> = self.kinds.iter().map(|&kind| if kind == Cell::Floor { u8::MAX } else { 0 }).collect();
        for (index, step) in steps.iter_mut().enumerate().filter(|_| !self.terrain.is_plain()) {
            let (cell, surface) = (self.cell_of(index), self.terrain.at(index));
            let around = Patch::of(cell).grown(1).within(self.whole());
            if surface.barred != 0 || around.iter().any(|other| self.surface(other) != surface) {
                *step = (*step).min(1);
            }
        }
        let width = self.cells.x as usize;
        // A two-pass distance transform: down the map, and then back up by reversing it. The border counts as wall.
        for _ in 0..2 {
            let mut above = vec![0u8; width + 2];
            for row in steps.chunks_mut(width) {
                let mut before = 0;
                for (step, above) in row.iter_mut().zip(above.windows(3)) {
                    before = (*step).min(above.iter().fold(before, |least, &other| other.min(least)).saturating_add(1));
                    *step = before;
                }
                above[1..=width].copy_from_slice(row);
            }
            steps.reverse();
        }
        steps.into_iter().map(|steps| steps.saturating_sub(1)).collect()
    }
}
