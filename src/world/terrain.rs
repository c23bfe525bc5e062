//! What a cell of floor costs to cross, and in which directions it cannot be crossed.

use glam::{IVec2, Vec2};

use super::{
    Area, Grid, RADIUS,
    stack::{LinkKind, Role},
};

/// The most that a metre can cost. Lengths in the hop tables have only so many bits.
pub(crate) const DEAREST: f32 = 1000.0;

/// The kind of floor in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    /// The metres of plain floor that a metre here counts as.
    pub cost: f32,
    /// A bit for each of [`Grid::sides`] towards which nobody may step into this cell or out of it.
    pub barred: u8,
}

impl Surface {
    pub const PLAIN: Self = Self { cost: 1.0, barred: 0 };

    /// One word for shaders: the cost, with `barred` in place of its four lowest bits.
    pub fn word(self) -> u32 {
        self.cost.to_bits() & !0xf | u32::from(self.barred)
    }
}

/// The surface of every cell. It takes no memory where all the floor is plain.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terrain {
    costs: Vec<f32>,
    barred: Vec<u8>,
}

impl Terrain {
    /// Each list has areas with their values. Where areas of one list overlap, the last counts. A cell's cost is its
    /// dislike divided by its speed.
    pub fn new(grid: &Grid, dislikes: &[(&Area, f32)], speeds: &[(&Area, f32)], one_ways: &[(&Area, Vec2)]) -> Self {
        let mut terrain = Self::default();
        if !dislikes.is_empty() || !speeds.is_empty() {
            let both = paint(grid, dislikes, 1.0).into_iter().zip(paint(grid, speeds, 1.0));
            terrain.costs = both.map(|(dislike, speed)| (dislike / speed).min(DEAREST)).collect();
        }
        if !one_ways.is_empty() {
            let sides = Vec::from_iter(one_ways.iter().map(|&(area, forward)| (area, sides_against(forward))));
            terrain.barred = paint(grid, &sides, 0);
        }
        terrain.add_strips(grid);
        grid.copy_to_ghosts(&mut terrain.costs);
        grid.copy_to_ghosts(&mut terrain.barred);
        terrain
    }

    /// Stairs and the like cost the time that they take, and an escalator is one-way.
    fn add_strips(&mut self, grid: &Grid) {
        for (stack, sheet) in grid.stack.iter().flat_map(|stack| stack.sheets.iter().map(move |sheet| (stack, sheet))) {
            let Role::Strip { link } = sheet.role else { continue };
            let link = &stack.links[link];
            self.costs.resize(grid.len(), 1.0);
            for index in sheet.patch.iter().filter_map(|cell| grid.index(cell)) {
                self.costs[index] = link.cost_of_metre().min(DEAREST);
                if link.kind == LinkKind::Escalator {
                    self.barred.resize(grid.len(), 0);
                    self.barred[index] = sides_against(link.course().truncate().normalize());
                }
            }
        }
    }

    pub fn is_plain(&self) -> bool {
        self.costs.is_empty() && !self.has_one_ways()
    }

    pub fn has_one_ways(&self) -> bool {
        !self.barred.is_empty()
    }

    pub fn at(&self, index: usize) -> Surface {
        let Surface { cost, barred } = Surface::PLAIN;
        Surface { cost: *self.costs.get(index).unwrap_or(&cost), barred: *self.barred.get(index).unwrap_or(&barred) }
    }

    pub fn least_cost(&self) -> f32 {
        self.costs.iter().copied().reduce(f32::min).unwrap_or(1.0)
    }
}

/// The bits of the sides that lie against a direction: one side, or two if it is nearer to a diagonal than to an axis.
fn sides_against(forward: Vec2) -> u8 {
    let against = -22.5f32.to_radians().sin();
    let sides = Grid::sides(IVec2::ZERO).map(|side| u8::from(side.as_vec2().dot(forward) < against));
    (0..).zip(sides).map(|(n, is_against)| is_against << n).sum()
}

fn paint<T: Copy>(grid: &Grid, areas: &[(&Area, T)], elsewhere: T) -> Vec<T> {
    let mut values = vec![elsewhere; grid.len()];
    for (area, value) in
        areas.iter().flat_map(|&(area, value)| grid.parts_of(area).into_iter().map(move |it| (it, value)))
    {
        let cells = grid.cells_of(area.bounds).filter(|&cell| covers(grid, &area, cell) && grid.is_on(&area, cell));
        cells.filter_map(|cell| grid.index(cell)).for_each(|index| values[index] = value);
    }
    values
}

/// An area covers the cells whose centres it holds. Where it is so thin that it passes between two centres, it covers
/// the nearer one.
fn covers(grid: &Grid, area: &Area, cell: IVec2) -> bool {
    // An empty floor may end part of the way through its last cells.
    let centre = grid.centre(cell).min(grid.size - RADIUS);
    let offset = area.nearest(centre) - centre;
    let axis = offset.abs().max_position();
    let beyond = centre + Vec2::AXES[axis] * grid.cell.copysign(offset[axis]);
    offset == Vec2::ZERO || (offset.length() <= 0.5 * grid.cell && !area.contains(beyond))
}
