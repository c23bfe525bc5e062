//! Cuts the map into regions: the connected pieces of ground of one surface in each square tile of cells.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use glam::{IVec2, Vec2};

use super::{Grid, NONE, Patch, stack::Role, terrain::Surface};

/// Cells along a tile's side.
const SMALLEST_TILE: i32 = 8;
const LARGEST_TILE: i32 = 32;
/// The most regions in a tile: as many as the smallest tile can hold, and as a hop's five bits can name.
const MOST_IN_TILE: usize = 32;

pub(crate) struct Region {
    pub tile: IVec2,
    /// The cell of the region that is nearest to its middle.
    pub centre: IVec2,
    /// Connected components. `island` is the region's with every door open, and `compartment` with every door shut.
    pub island: u32,
    pub compartment: u32,
    /// The door that it lies in. A door's ground is in regions of its own, each of which is a compartment.
    pub door: Option<u8>,
    pub surface: Surface,
    /// The regions that it touches.
    pub borders: Vec<u32>,
    /// Whether its cells are ghosts. They then all show one region of another sheet.
    pub is_ghost: bool,
}

/// A way from one region to another that does not touch it: from a ghost to the region that it shows, or by a ride.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub from: u32,
    pub to: u32,
    /// In cells of plain floor.
    pub length: f32,
    /// For a ride, its number among those of its pad.
    pub ride: Option<u8>,
}

/// For the cells of a stack, what besides walls, doors and surfaces parts them into regions.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Plain,
    Pad(usize),
    /// With the region of the cell that it shows, if that has one.
    Ghost(Option<u32>),
}

/// Regions are numbered along a Z curve, so those in any aligned square of tiles are consecutive.
pub(crate) struct Regions {
    pub all: Vec<Region>,
    /// Cells along a tile's side, a power of two.
    pub tile: i32,
    pub tiles: IVec2,
    /// For each tile, row by row, its first region.
    pub first_in_tile: Vec<u32>,
    /// For each cell, its region, or none where no body fits.
    pub of_cell: Vec<u32>,
    pub crossings: Vec<Crossing>,
    /// The island with the most ground, unless there is no ground at all.
    pub mainland: Option<u32>,
    /// Each region's island, or `NONE` for a door, a ghost or a link. It is a compact copy, since `all` outgrows the cache on a large map.
    open_islands: Vec<u32>,
}

/// Interleaves the low 16 bits of x and y, with x in the even places.
pub(crate) fn z_order(tile: IVec2) -> u32 {
    const STEPS: [(u32, u32); 4] = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    let spaced =
        |axis: i32| STEPS.iter().fold(axis as u32 & 0xffff, |bits, (shift, mask)| (bits | bits << shift) & mask);
    spaced(tile.x) | spaced(tile.y) << 1
}

impl Regions {
    pub fn new(grid: &Grid) -> Self {
        Self::of_all(&[grid], false).pop().expect("each grid gets its regions")
    }

    /// The regions of several grids of the same cells, with tiles of one size. Where cells are fine, a map that can
    /// change gets larger tiles, so that a small obstacle seldom covers a whole region.
    pub fn of_all(grids: &[&Grid], can_change: bool) -> Vec<Self> {
        /// Hop tables cost kilobytes a region. Where cells are small, tiles grow to keep to about this many regions.
        const ENOUGH: f64 = 12_000.0;
        let (first, is_fine) = (grids[0], grids[0].has_fine_cells());
        let cells = if is_fine { first.walkable_area() / f64::from(first.cell).powi(2) } else { 0.0 };
        let least = if is_fine && can_change { 2 * SMALLEST_TILE } else { SMALLEST_TILE };
        let mut tile = (((cells / ENOUGH).sqrt() as u32).next_power_of_two() as i32).clamp(least, LARGEST_TILE);
        let in_tiles = |tile| Vec::from_iter(grids.iter().map(|grid| Self::labelled(grid, tile)));
        let is_crowded =
            |regions: &Self| regions.all.chunk_by(|a, b| a.tile == b.tile).any(|all| all.len() > MOST_IN_TILE);
        let mut all = in_tiles(tile);
        while tile > SMALLEST_TILE && all.iter().any(is_crowded) {
            tile /= 2;
            all = in_tiles(tile);
        }
        for (regions, grid) in all.iter_mut().zip(grids) {
            regions.find_borders(grid);
            regions.find_crossings(grid);
            regions.find_islands(grid);
        }
        all
    }

    fn labelled(grid: &Grid, side: i32) -> Self {
        let Some(stack) = &grid.stack else { return Self::in_tiles(grid, side, &|_| Label::Plain) };
        let pads = stack.pads.iter().enumerate().flat_map(|(n, pad)| pad.cells.iter().map(move |&cell| (cell, n)));
        let pads: HashMap<IVec2, usize> = pads.collect();
        let label = |owned: Option<&Self>, cell| match stack.twin_of(cell) {
            Some(twin) => Label::Ghost(owned.and_then(|owned| owned.at(grid, twin))),
            None if stack.tread(cell).is_in_pad() => pads.get(&cell).map_or(Label::Plain, |&pad| Label::Pad(pad)),
            None => Label::Plain,
        };
        // The first round finds the regions that the ghosts show.
        let owned = Self::in_tiles(grid, side, &|cell| label(None, cell));
        Self::in_tiles(grid, side, &|cell| label(Some(&owned), cell))
    }

    fn in_tiles(grid: &Grid, side: i32, label: &impl Fn(IVec2) -> Label) -> Self {
        let tiles = (grid.cells + side - 1) / side;
        let first_in_tile = vec![0; tiles.element_product() as usize];
        let of_cell = vec![NONE; grid.len()];
        let mut regions = Self {
            all: Vec::new(),
            tile: side,
            tiles,
            first_in_tile,
            of_cell,
            crossings: Vec::new(),
            mainland: None,
            open_islands: Vec::new(),
        };
        let mut order: Vec<IVec2> = Grid::span(IVec2::ZERO, tiles - 1).collect();
        order.sort_by_cached_key(|&tile| z_order(tile));
        for tile in order {
            let first = regions.all.len();
            regions.first_in_tile[(tile.y * tiles.x + tile.x) as usize] = first as u32;
            regions.fill_tile(grid, tile, !grid.terrain.is_plain(), label);
            // Where surfaces cut a tile into more pieces than a hop can name, its regions ignore them.
            if regions.all.len() - first > MOST_IN_TILE && side == SMALLEST_TILE {
                regions.all.truncate(first);
                let cells = regions.cells_of(tile).iter().filter_map(|cell| grid.index(cell));
                cells.for_each(|index| regions.of_cell[index] = NONE);
                regions.fill_tile(grid, tile, false, label);
            }
        }
        regions
    }

    fn fill_tile(&mut self, grid: &Grid, tile: IVec2, by_surface: bool, label: &impl Fn(IVec2) -> Label) {
        for cell in self.cells_of(tile).iter() {
            if self.is_unclaimed(grid, cell) && label(cell) != Label::Ghost(None) {
                self.flood(grid, tile, cell, by_surface, label);
            }
        }
    }

    pub fn cells_of(&self, tile: IVec2) -> Patch {
        Patch::of(tile).cells(self.tile)
    }

    /// The cells of a region.
    pub fn ground_of(&self, grid: &Grid, region: u32) -> impl Iterator<Item = IVec2> {
        self.cells_of(self.all[region as usize].tile).iter().filter(move |&cell| self.at(grid, cell) == Some(region))
    }

    pub fn at(&self, grid: &Grid, cell: IVec2) -> Option<u32> {
        grid.index(cell).map(|index| self.of_cell[index]).filter(|&region| region != NONE)
    }

    /// The regions of a tile, which may lie off the map.
    pub fn in_tile(&self, tile: IVec2) -> Range<u32> {
        if tile.cmplt(IVec2::ZERO).any() || tile.cmpge(self.tiles).any() {
            return 0..0;
        }
        let first = self.first_in_tile[(tile.y * self.tiles.x + tile.x) as usize];
        first..first + self.all[first as usize..].iter().take_while(|region| region.tile == tile).count() as u32
    }

    /// The cost of the cheapest region within `reach` tiles of a tile.
    pub fn least_cost_around(&self, tile: IVec2, reach: i32) -> f32 {
        let around = Patch::of(tile).grown(reach).iter().flat_map(|tile| self.in_tile(tile));
        around.map(|region| self.all[region as usize].surface.cost).fold(f32::INFINITY, f32::min)
    }

    /// The island at a point. None off the ground, and also where nobody starts and no spot lies: in a door, on a
    /// ghost and on a link.
    pub fn island_at(&self, grid: &Grid, point: Vec2) -> Option<u32> {
        Some(self.open_islands[self.at(grid, grid.cell_at(point))? as usize]).filter(|&island| island != NONE)
    }

    fn is_unclaimed(&self, grid: &Grid, cell: IVec2) -> bool {
        grid.index(cell).is_some_and(|index| self.of_cell[index] == NONE) && grid.is_passable(cell)
    }

    /// Makes a region of the unclaimed ground that `start` is on.
    fn flood(&mut self, grid: &Grid, tile: IVec2, start: IVec2, by_surface: bool, label: &impl Fn(IVec2) -> Label) {
        let (region, door) = (self.all.len() as u32, grid.door_at(start));
        let (surface, own) = (grid.surface(start), label(start));
        let is_alike =
            |cell| grid.door_at(cell) == door && (!by_surface || grid.surface(cell) == surface) && label(cell) == own;
        let mut cells = Vec::new();
        let mut waiting = vec![start];
        while let Some(cell) = waiting.pop() {
            let Some(index) = grid.index(cell) else { continue };
            if (cell >> self.tile.ilog2()) == tile && self.is_unclaimed(grid, cell) && is_alike(cell) {
                self.of_cell[index] = region;
                cells.push(cell);
                waiting.extend(Grid::sides(cell));
            }
        }
        let (sum, count) = (cells.iter().sum::<IVec2>(), cells.len() as i32);
        if let Some(&centre) = cells.iter().min_by_key(|&&cell| (cell * count).distance_squared(sum)) {
            let (borders, is_ghost) = (Vec::new(), matches!(own, Label::Ghost(_)));
            self.all.push(Region { tile, centre, island: NONE, compartment: NONE, door, surface, borders, is_ghost });
        }
    }

    fn find_borders(&mut self, grid: &Grid) {
        for cell in Grid::span(IVec2::ZERO, grid.cells - 1) {
            let Some(here) = self.at(grid, cell) else { continue };
            for side in Grid::sides(cell) {
                let Some(there) = self.at(grid, side).filter(|&there| there != here) else { continue };
                let borders = &mut self.all[here as usize].borders;
                if !borders.contains(&there) {
                    borders.push(there);
                }
            }
        }
    }

    fn find_crossings(&mut self, grid: &Grid) {
        let to_twin = |(from, ghost): (u32, &Region)| {
            let twin = grid.twin_of(ghost.centre)?;
            let to = self.at(grid, twin)?;
            let length = twin.as_vec2().distance(self.all[to as usize].centre.as_vec2()) * ghost.surface.cost;
            Some(Crossing { from, to, length, ride: None })
        };
        let mut crossings = Vec::from_iter((0..).zip(&self.all).filter(|it| it.1.is_ghost).filter_map(to_twin));
        for (pad, number, end, cost) in grid.rides() {
            let Some(to) = self.at(grid, grid.cell_at(end.anchor)) else { continue };
            let starts = BTreeSet::from_iter(pad.cells.iter().filter_map(|&cell| self.at(grid, cell)));
            crossings.extend(starts.into_iter().map(|from| Crossing {
                from,
                to,
                length: cost / grid.cell,
                ride: Some(number),
            }));
        }
        self.crossings = crossings;
    }

    fn find_islands(&mut self, grid: &Grid) {
        for (compartment, members) in
            (0..).zip(self.connected(&self.crossings, |region| region.door.map(|_| region.centre)))
        {
            members.into_iter().for_each(|member| self.all[member as usize].compartment = compartment);
        }
        let islands = self.connected(&self.crossings, |_| ());
        for (island, members) in islands.iter().enumerate() {
            for &member in members {
                self.all[member as usize].island = island as u32;
            }
        }
        let is_open = |region: &Region| region.door.is_none() && grid.is_of_floor(region.centre);
        self.open_islands = self.all.iter().map(|region| if is_open(region) { region.island } else { NONE }).collect();
        // A roof may well be larger than the rooms under it.
        let is_apart = |region: &Region| {
            grid.stack
                .as_ref()
                .is_some_and(|it| matches!(it.role_at(region.centre), Role::Floor { is_apart: true, .. }))
        };
        let weights = Vec::from_iter(self.all.iter().map(|region| u32::from(!region.is_ghost && !is_apart(region))));
        let mut ground = vec![0; islands.len()];
        for &region in self.of_cell.iter().filter(|&&region| region != NONE) {
            ground[self.all[region as usize].island as usize] += weights[region as usize];
        }
        self.mainland = (0..islands.len() as u32).max_by_key(|&island| ground[island as usize]);
    }

    /// The sets of regions that share a key, and are connected by borders or by these crossings, taken either way.
    /// `block` gives a region's key.
    pub fn connected<B: PartialEq>(&self, crossings: &[Crossing], block: impl Fn(&Region) -> B) -> Vec<Vec<u32>> {
        let mut across: HashMap<u32, Vec<u32>> = HashMap::new();
        for (from, to) in crossings.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)]) {
            across.entry(from).or_default().push(to);
        }
        let mut taken = vec![false; self.all.len()];
        let mut sets = Vec::new();
        for start in 0..self.all.len() {
            let home = block(&self.all[start]);
            let mut members = Vec::new();
            let mut waiting = vec![start as u32];
            while let Some(next) = waiting.pop() {
                let region = &self.all[next as usize];
                if block(region) == home && !std::mem::replace(&mut taken[next as usize], true) {
                    members.push(next);
                    waiting.extend(region.borders.iter().chain(across.get(&next).into_iter().flatten()));
                }
            }
            if !members.is_empty() {
                sets.push(members);
            }
        }
        sets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn z_order_interleaves_bit_by_bit() {
        let mut rng = fastrand::Rng::with_seed(1);
        for tile in (0..1000).map(|_| IVec2::new(rng.i32(..), rng.i32(..))) {
            let pair = |bit: u32| ((tile.x >> bit & 1 | (tile.y >> bit & 1) << 1) as u32) << (2 * bit);
            assert_eq!(z_order(tile), (0..16).map(pair).sum::<u32>());
        }
    }
}
