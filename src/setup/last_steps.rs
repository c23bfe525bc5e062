//! The last leg of the way to a spot, after the hops: a flow field of the spot's own.

use glam::IVec2;
use rayon::prelude::*;

use super::{Land, Spot, Spots};
use crate::world::{Patch, alike::Alike, hops, march::Costs};

#[derive(Default)]
pub(crate) struct LastSteps {
    /// Spots at the same position in identical surroundings share a field.
    pub fields: Vec<Vec<u8>>,
    /// For each spot: its field, and how many tiles that reaches past the spot's own. None if it cannot be reached.
    pub field_of: Vec<Option<(usize, i32)>>,
    /// The reach of a field that no obstacle has changed.
    pub(super) usual_reach: i32,
}

impl LastSteps {
    /// On plain floor a field covers only its spot's tile. Where surfaces differ, the best way to a spot need not be the
    /// best to its region, so the fields reach as far as a region's, if the memory allows. Those use `with_berth`.
    pub(super) fn new(land: &Land, spots: &Spots, plain: &Costs, with_berth: &Costs) -> Self {
        /// In bytes.
        const BUDGET: usize = 32 << 20;
        let (numbers, reachable): (Vec<usize>, Vec<&Spot>) =
            spots.all.iter().enumerate().filter(|spot| spot.1.is_reachable()).unzip();
        let is_wide = !land.grid.terrain.is_plain()
            && spots.all.len() * (hops::FIELD_TILES * land.regions.tile).pow(2) as usize <= BUDGET;
        let (reach, costs) = if is_wide { (hops::REACH, with_berth) } else { (0, plain) };
        let window = |cell| costs.window(window_of(land, cell, reach));
        let grounds = Alike::new(&land.regions.all, |region| window(region.centre).fingerprint());
        let look = |spot: &&Spot| (grounds.model_of[spot.region as usize], cell_of(land, spot) % land.regions.tile);
        let alike = Alike::new(&reachable, look);
        let fields = alike.models.par_iter().map(|&spot| field_to(land, reachable[spot], costs, reach)).collect();
        let mut field_of = vec![None; spots.all.len()];
        numbers.into_iter().zip(alike.model_of).for_each(|(spot, field)| field_of[spot] = Some((field, reach)));
        Self { fields, field_of, usual_reach: reach }
    }
}

pub(super) fn cell_of(land: &Land, spot: &Spot) -> IVec2 {
    land.grid.cell_at(spot.position)
}

/// The cells within `reach` tiles of a cell's tile.
pub(super) fn window_of(land: &Land, cell: IVec2, reach: i32) -> Patch {
    Patch::of(cell).tiles(land.regions.tile).grown(reach).cells(land.regions.tile)
}

pub(super) fn field_to(land: &Land, spot: &Spot, costs: &Costs, reach: i32) -> Vec<u8> {
    let cell = cell_of(land, spot);
    costs.window(window_of(land, cell, reach)).march([cell]).directions()
}
