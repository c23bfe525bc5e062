//! Keeps a heatmap from passing through walls and shut doors, even those that are far thinner than its cells.
//!
//! Each cell is split into 4 x 4 parts. From the floor nearest its centre, a flood fill finds the parts that the cell
//! reaches, among the 8 x 8 that it would be blended over. A part then takes its colour from, and gives its agents to,
//! only cells that reach it, and the blur passes only between cells whose floods meet.

use glam::{IVec2, UVec2, Vec2};

use super::{HEAT_SIDE, scenery::Scenery, store::Store};
use crate::{
    layout::constants::BLUR_REACH,
    sim::Simulation,
    world::{Grid, polygons::Edge},
};

/// The cells of one level of a heatmap.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lattice {
    /// In the plan, in metres.
    pub corner: Vec2,
    pub cell: f32,
    pub cells: UVec2,
}

/// What `shaders/render/rooms.wgsl` knows of a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Guide {
    /// Two bits for each part, along x and along y: 0 to blend as usual, or else 2 plus the step to the cell to keep to.
    pins: [u32; 2],
    /// Over how many cells the blur passes towards less x, more x, less y and more y.
    pub reaches: [u8; 4],
}

impl Guide {
    fn texel(&self) -> [u32; 4] {
        [self.pins[0], self.pins[1], u32::from_le_bytes(self.reaches), 0]
    }
}

#[derive(Default)]
pub(super) struct Rooms {
    open_doors: Vec<bool>,
    /// The outlines of the others, on the map.
    shut_doors: Vec<Edge>,
    /// What the heatmap's texture was last made for.
    of_heat: Option<Lattice>,
    /// Empty until they are needed.
    pub of_run_maps: Vec<Guide>,
}

impl Rooms {
    pub fn follow_doors(&mut self, Simulation { scenario, .. }: &Simulation, open: &[bool]) {
        if self.open_doors != open {
            let shut = scenario.places.iter().filter(|place| place.door.is_some_and(|door| !open[door.number]));
            self.shut_doors =
                shut.filter_map(|it| it.area()).flat_map(|it| scenario.world.obstacle_of(it).edges).collect();
            (self.open_doors, self.of_heat) = (open.to_vec(), None);
        }
    }

    pub fn has_walls(&self, scenery: &Scenery) -> bool {
        scenery.walls.as_ref().is_none_or(|walls| !walls.sides.is_empty())
            || !scenery.obstacles.is_empty()
            || !self.shut_doors.is_empty()
    }

    pub fn part_heat(&mut self, simulation: &Simulation, scenery: &Scenery, store: &Store, lattice: Lattice) {
        if self.has_walls(scenery) && self.of_heat.replace(lattice) != Some(lattice) {
            let solids = scenery.obstacles.iter().flat_map(|solid| &solid.edges).chain(&self.shut_doors);
            let guides = guides(simulation.state.grid(), scenery, &Vec::from_iter(solids.copied()), lattice);
            let mut texels = vec![[0; 4]; (HEAT_SIDE * store.heat_rooms.texture().height()) as usize];
            for (texels, guides) in texels.chunks_mut(HEAT_SIDE as usize).zip(guides.chunks(lattice.cells.x as usize)) {
                texels.iter_mut().zip(guides).for_each(|(texel, guide)| *texel = guide.texel());
            }
            simulation.gpu.write_texture(&store.heat_rooms, 0, bytemuck::cast_slice(&texels));
        }
    }

    /// Doors and obstacles do not count here, since they have not always stood. Returns whether anything was done.
    pub fn part_run_maps(&mut self, simulation: &Simulation, scenery: &Scenery, store: &Store) -> bool {
        let (grid, is_due) = (simulation.plan.run_maps, self.of_run_maps.is_empty());
        if is_due {
            let lattice = Lattice { corner: Vec2::ZERO, cell: grid.side, cells: grid.across };
            self.of_run_maps = guides(simulation.state.grid(), scenery, &[], lattice);
            let texels = Vec::from_iter(self.of_run_maps.iter().map(Guide::texel));
            simulation.gpu.write_texture(&store.run_rooms, 0, bytemuck::cast_slice(&texels));
        }
        is_due
    }
}

/// For each cell, level by level. `solids` are the outlines of what stands on the floor.
fn guides(grid: &Grid, scenery: &Scenery, solids: &[Edge], lattice: Lattice) -> Vec<Guide> {
    let Some(stack) = &grid.stack else {
        let mut parts = Parts::new(lattice);
        match &scenery.walls {
            Some(walls) => {
                let turned = solids.iter().map(|edge| Edge { from: edge.to, to: edge.from });
                parts.enclose(walls.edges.iter().copied().chain(turned));
            }
            None => parts.fill(|point| !grid.is_wall(grid.cell_at(point))),
        }
        return parts.guides();
    };
    let mut levels = Vec::from_iter(stack.levels.iter().map(|_| Vec::new()));
    for edge in grid.outline.iter().flat_map(|outline| &outline.edges).chain(solids) {
        let inside = edge.from.midpoint(edge.to) + edge.along().normalize_or_zero().perp() * stack.cell;
        if grid.is_of_floor(grid.cell_at(inside)) {
            let point = grid.locate(inside);
            let level = stack.levels.windows(2).filter(|pair| pair[0].midpoint(pair[1]) < point.z).count();
            levels[level].push(edge.moved(point.truncate() - inside));
        }
    }
    // A level's outlines are open where links leave it, so they only part the floor, and do not say where it is.
    let of_level = |edges: Vec<Edge>| {
        let mut parts = Parts::new(lattice);
        parts.enclose(edges.into_iter());
        parts.flags.iter_mut().for_each(|flags| *flags |= 1 << FLOOR);
        parts.guides()
    };
    levels.into_iter().flat_map(of_level).collect()
}

// The bits of a part's flags: whether it is floor, and whether a wall lies between it and the next along x or y.
const FLOOR: u32 = 0;
const BARRED: [u32; 2] = [1, 2];

// A flood is a bit for each of 8 x 8 parts, row by row. These are its first and last columns.
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// The parts of a lattice's cells, with two more all round.
struct Parts {
    cells: IVec2,
    size: IVec2,
    /// In metres: the centre of the first part, and a part's side.
    first: Vec2,
    side: f32,
    flags: Vec<u8>,
}

impl Parts {
    fn new(Lattice { corner, cell, cells }: Lattice) -> Self {
        let (cells, side) = (cells.as_ivec2(), cell / 4.0);
        let size = 4 * cells + 4;
        Self { cells, size, first: corner - 1.5 * side, side, flags: vec![0; size.element_product() as usize] }
    }

    fn fill(&mut self, is_floor: impl Fn(Vec2) -> bool) {
        for (flags, part) in self.flags.iter_mut().zip(Grid::span(IVec2::ZERO, self.size - 1)) {
            *flags = u8::from(is_floor(self.first + part.as_vec2() * self.side)) << FLOOR;
        }
    }

    /// Bars the way wherever an edge passes between two parts, and marks as floor what the edges wind round.
    fn enclose(&mut self, edges: impl Iterator<Item = Edge>) {
        let (mut windings, width) = (vec![0i32; self.flags.len()], self.size.x);
        for edge in edges {
            let [from, to] = [edge.from, edge.to].map(|end| (end - self.first) / self.side);
            for (axis, across) in [(0, 1), (1, 0)] {
                let ends =
                    [from.min(to), from.max(to)].map(|end| (end[across].ceil() as i32).clamp(0, self.size[across]));
                for line in ends[0]..ends[1] {
                    let share = (line as f32 - from[across]) / (to[across] - from[across]);
                    let next = (from[axis] + (to[axis] - from[axis]) * share).ceil() as i32;
                    let index =
                        |along: i32| (if axis == 0 { line * width + along } else { along * width + line }) as usize;
                    if (1..self.size[axis]).contains(&next) {
                        self.flags[index(next - 1)] |= 1 << BARRED[axis];
                    }
                    if axis == 0 && next < width {
                        windings[index(next.max(0))] += if to.y < from.y { 1 } else { -1 };
                    }
                }
            }
        }
        for (flags, windings) in self.flags.chunks_mut(width as usize).zip(windings.chunks(width as usize)) {
            let mut winding = 0;
            for (flags, change) in flags.iter_mut().zip(windings) {
                winding += change;
                *flags |= u8::from(winding > 0) << FLOOR;
            }
        }
    }

    /// The floor that a cell reaches, and that with the parts in walls beside it, which may be partly floor.
    fn flood(&self, cell: IVec2) -> [u64; 2] {
        /// A cell's own parts, from its centre outward.
        const OWN: [u32; 16] = [36, 27, 28, 35, 19, 20, 26, 29, 34, 37, 43, 44, 18, 21, 42, 45];
        let rows: [u64; 8] = std::array::from_fn(|row| {
            let start = ((4 * cell.y + row as i32) * self.size.x + 4 * cell.x) as usize;
            bytemuck::pod_read_unaligned::<u64>(&self.flags[start..start + 8]).to_le()
        });
        match rows.map(|row| row == FIRST_COLUMN << FLOOR) == [true; 8] {
            true => return [u64::MAX; 2],
            false if rows == [0; 8] => return [0; 2],
            false => {}
        }
        // The product gathers the lowest bits of eight bytes into the highest byte.
        let gather = |bit: u32| {
            u64::from_le_bytes(
                rows.map(|row| ((row >> bit & FIRST_COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8),
            )
        };
        let spread = |parts: u64, [by_x, by_y]: [u64; 2]| {
            let by_x = by_x & !LAST_COLUMN;
            parts | (parts & by_x) << 1 | (parts >> 1 & by_x) | (parts & by_y) << 8 | (parts >> 8 & by_y)
        };
        let (floor, passes) = (gather(FLOOR), BARRED.map(|bit| !gather(bit)));
        let (mut last, mut reached) =
            (0, OWN.iter().map(|part| floor & 1 << part).find(|&seed| seed != 0).unwrap_or(0));
        while reached != last {
            (last, reached) = (reached, spread(reached, passes) & floor);
        }
        [reached, reached | (spread(reached, [u64::MAX; 2]) & !floor)]
    }

    fn guides(&self) -> Vec<Guide> {
        const LEFT_HALF: u64 = 0x0f * FIRST_COLUMN;
        let cells = || Grid::span(IVec2::ZERO, self.cells - 1);
        let floods = Vec::from_iter(cells().map(|cell| self.flood(cell)));
        let index = |cell: IVec2| (cell.y * self.cells.x + cell.x) as usize;
        let flood = |cell: IVec2| floods[index(cell.clamp(IVec2::ZERO, self.cells - 1))];
        let mut guides = Vec::from_iter(cells().map(|cell| {
            let around = [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| flood(cell + IVec2::new(x, y))[1]));
            Guide { pins: pins(around), reaches: [0; 4] }
        }));
        let meet = |cell: IVec2, axis: usize| {
            let [own, next] = [cell, cell + IVec2::AXES[axis]].map(|cell| flood(cell)[0]);
            let shared = if axis == 0 { own >> 4 & next & LEFT_HALF } else { own >> 32 & next };
            cell[axis] + 1 < self.cells[axis] && shared != 0
        };
        for (axis, step) in IVec2::AXES.into_iter().enumerate() {
            let links =
                Vec::from_iter(cells().filter(|&cell| meet(cell, axis)).map(|it| [index(it), index(it + step)]));
            let mut pass = |from: usize, to: usize, way: usize| {
                guides[to].reaches[way] = (guides[from].reaches[way] + 1).min(BLUR_REACH as u8);
            };
            links.iter().for_each(|&[first, second]| pass(first, second, 2 * axis));
            links.iter().rev().for_each(|&[first, second]| pass(second, first, 2 * axis + 1));
        }
        guides
    }
}

/// The pins of a cell's parts, from the floods of the 3 x 3 cells round it.
fn pins(floods: [[u64; 3]; 3]) -> [u32; 2] {
    let mut pins = [0; 2];
    if floods == [[u64::MAX; 3]; 3] || floods == [[0; 3]; 3] {
        return pins;
    }
    for part in 0..16 {
        let at = IVec2::new(part % 4, part / 4);
        let IVec2 { x, y } = (at / 2) * 2 - 1;
        let reaches = |x: i32, y: i32| {
            floods[(y + 1) as usize][(x + 1) as usize] >> (8 * (at.y + 2 - 4 * y) + at.x + 2 - 4 * x) & 1 == 1
        };
        let is_nearer_along_x = (2 * at.x - 3).abs() < (2 * at.y - 3).abs();
        let steps = match [reaches(0, 0), reaches(x, 0), reaches(0, y), reaches(x, y)] {
            [true, true, true, true] | [false, false, false, false] => [None, None],
            [true, true, true, false] if is_nearer_along_x => [Some(0), None],
            [true, true, ..] => [None, Some(0)],
            [true, _, true, _] => [Some(0), None],
            [true, ..] => [Some(0), Some(0)],
            [_, true, _, true] => [Some(x), None],
            [_, _, true, true] => [None, Some(y)],
            [_, true, ..] => [Some(x), Some(0)],
            [_, _, true, _] => [Some(0), Some(y)],
            _ => [Some(x), Some(y)],
        };
        for (pins, step) in pins.iter_mut().zip(steps) {
            *pins |= step.map_or(0, |step| (2 + step) as u32) << (2 * part);
        }
    }
    pins
}
