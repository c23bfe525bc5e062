//! The pieces that walls part the floor into, and which of them are sealed off from the rest.

use std::collections::BTreeMap;

use glam::{DVec3, I64Vec2, IVec2};

use super::{Fixtures, Land};
use crate::{
    scenario::{Scenario, Slot, World},
    text::thousands,
    world::{Grid, NONE, regions::Regions},
};

/// A piece is the islands that would be one if every obstacle were gone that an event can clear. Its number is that of
/// its first island.
pub(super) struct Pieces<'a> {
    pub land: &'a Land,
    of_island: Vec<u32>,
}

/// A piece of floor that a body fits on, and that nobody can reach from the main piece.
pub(crate) struct Sealed {
    /// In square metres.
    pub area: f64,
    /// A point of it, in the scenario's coordinates.
    pub point: DVec3,
    /// In a world with heights.
    pub floor: Option<String>,
}

impl<'a> Pieces<'a> {
    /// None if the floor is all one island.
    pub fn new(scenario: &Scenario, land: &'a Land) -> Option<Self> {
        let last = land.regions.all.iter().map(|region| region.island).max().filter(|&last| last > 0)?;
        let mut of_island = Vec::from_iter(0..=last);
        let is_switched = |variable| scenario.effects().any(|effect| effect.slot == Slot::World(variable));
        let mut cleared = None;
        for (number, place, variable) in scenario.buildable() {
            if place.is_obstacle() && place.starts_built == Some(true) && is_switched(variable) {
                cleared.get_or_insert_with(|| land.grid.clone()).take_down(Fixtures::key_of(number));
            }
        }
        if let Some(grid) = cleared {
            let (joined, mut firsts) = (Regions::new(&grid), BTreeMap::new());
            for region in &land.regions.all {
                let Some(there) = joined.at(&grid, region.centre) else { continue };
                of_island[region.island as usize] =
                    *firsts.entry(joined.all[there as usize].island).or_insert(region.island);
            }
        }
        Some(Self { land, of_island })
    }

    pub fn at(&self, cell: IVec2) -> Option<u32> {
        self.land.regions.at(&self.land.grid, cell).and_then(|region| self.of_region(region))
    }

    pub fn of_region(&self, region: u32) -> Option<u32> {
        self.land.regions.all.get(region as usize).map(|region| self.of_island[region.island as usize])
    }

    /// The piece of the largest island.
    pub fn main(&self) -> Option<u32> {
        self.land.regions.mainland.map(|island| self.of_island[island as usize])
    }

    /// The islands of the pieces that are wanted, in order.
    pub fn islands_of(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        (0..).zip(&self.of_island).filter(|island| is_wanted(*island.1)).map(|island| island.0).collect()
    }

    /// Measures and locates the pieces that are wanted. The largest is first.
    pub fn survey(&self, world: &World, is_wanted: impl Fn(u32) -> bool) -> Vec<Sealed> {
        let Land { grid, regions, .. } = self.land;
        let mut grounds: BTreeMap<u32, Vec<IVec2>> = BTreeMap::new();
        for (number, region) in (0..).zip(&regions.all).filter(|region| !region.1.is_ghost) {
            let piece = self.of_island[region.island as usize];
            if is_wanted(piece) {
                grounds.entry(piece).or_default().extend(regions.ground_of(grid, number));
            }
        }
        let mut is_counted = vec![false; if grounds.is_empty() { 0 } else { grid.len() }];
        let sealed = |cells: Vec<IVec2>| {
            let in_plan = |cell: IVec2| (grid.locate(grid.centre(cell)).truncate() / grid.cell).as_i64vec2();
            let middle = cells.iter().map(|&cell| in_plan(cell)).sum::<I64Vec2>() / cells.len().max(1) as i64;
            let rank = |&&cell: &&IVec2| (!grid.is_of_floor(cell), in_plan(cell).distance_squared(middle));
            let position = grid.centre(*cells.iter().min_by_key(rank)?);
            let count = cells.len() + self.cells_along_walls(cells, &mut is_counted);
            Some(Sealed {
                area: count as f64 * f64::from(grid.cell).powi(2),
                point: world.locate(position),
                floor: world.floor_at(position).map(String::from),
            })
        };
        let mut all = Vec::from_iter(grounds.into_values().filter_map(sealed));
        all.sort_by(|a, b| b.area.total_cmp(&a.area));
        all
    }

    /// Counts the floor around some cells that is too near a wall for routes, and has not been counted yet.
    fn cells_along_walls(&self, mut front: Vec<IVec2>, is_counted: &mut [bool]) -> usize {
        /// Enough to reach into a corner.
        const STEPS: usize = 2;
        let (Land { grid, regions, .. }, mut count) = (self.land, 0);
        for _ in 0..STEPS {
            let is_new = |&cell: &IVec2| {
                grid.index(cell).is_some_and(|index| {
                    regions.of_cell[index] == NONE
                        && !grid.is_wall(cell)
                        && !std::mem::replace(&mut is_counted[index], true)
                })
            };
            front = front.into_iter().flat_map(Grid::sides).filter(is_new).collect();
            count += front.len();
        }
        count
    }
}

impl Sealed {
    /// Every piece but the main one. The largest is first.
    pub fn all(scenario: &Scenario, land: &Land) -> Vec<Self> {
        let survey = |pieces: Pieces| pieces.survey(&scenario.world, |piece| Some(piece) != pieces.main());
        Pieces::new(scenario, land).map(survey).unwrap_or_default()
    }

    pub fn total_area(all: &[Self]) -> f64 {
        all.iter().fold(0.0, |sum, piece| sum + piece.area)
    }

    /// Says how much floor some pieces have, and where the first few are.
    pub fn describe(all: &[Self], world: &World) -> String {
        const NAMED: usize = 3;
        let area = |area: f64| if area < 100.0 { format!("{area:.1}") } else { thousands(area.round() as u64) };
        let has_mesh = world.stack().is_some_and(|stack| stack.floors.iter().any(|floor| floor.is_mesh));
        let place = |Self { point, floor, .. }: &Self| {
            let floor = floor.as_ref().map(|name| format!(" on `{name}`")).unwrap_or_default();
            let height = if has_mesh { format!(" at a height of {:.1} m", point.z) } else { String::new() };
            format!("around [{:.1}, {:.1}]{floor}{height}", point.x, point.y)
        };
        let total = area(Self::total_area(all));
        if let [only] = all {
            return format!("{total} m2 {}", place(only));
        }
        let named = all.iter().take(NAMED).map(|piece| format!("{} m2 {}", area(piece.area), place(piece)));
        let rest = if all.len() > NAMED { ", and smaller ones" } else { "" };
        format!("{total} m2 in {} pieces: {}{rest}", thousands(all.len() as u64), Vec::from_iter(named).join(", "))
    }
}
