//! Makes one profile's routes follow a change, by redoing only what lies around it.
//!
//! The flow fields to areas and doors are the exception: each covers the whole map, and is redone whole.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use rayon::prelude::*;

use super::{
    Approach, Change, Fixtures, Land, Routes, Sizes, Spot, Spots, Station,
    last_steps::{cell_of, field_to, window_of},
};
use crate::{
    scenario::{QUEUE_PITCH, Scenario},
    world::{
        Grid, NONE, Patch, RADIUS, Rect,
        hops::Planned,
        march::{BERTH_CELLS, Costs, NO_WAY},
        nearest::Owners,
    },
};

/// What a change has altered, and what has therefore to be packed again.
#[derive(Default)]
pub(crate) struct Mended {
    /// The cells whose walls may have changed, and those whose regions or clear rings may have.
    pub walls: Option<[Patch; 2]>,
    pub region_fields: Vec<(u32, Vec<u8>)>,
    /// The spots whose records or queues have changed.
    pub spots: BTreeSet<u32>,
    /// Spots' new fields, each with its reach.
    pub spot_fields: BTreeMap<u32, (Vec<u8>, i32)>,
    /// Places, each with the entries of its table of nearest spots that have changed.
    pub nearest: Vec<(usize, Range<usize>)>,
}

/// One profile's share of the world, and what it is made from.
pub(crate) struct Mender<'a> {
    pub scenario: &'a Scenario,
    pub ground: &'a Grid,
    /// With the change already made.
    pub fixtures: &'a Fixtures,
    pub land: &'a mut Land,
    pub spots: &'a mut Spots,
    pub routes: &'a mut Routes,
    pub planned: &'a mut Planned,
}

impl Mender<'_> {
    /// An obstacle that is taken down must have been put up since the routes were planned. None means that the routes
    /// have to be planned afresh; what the mender holds is then of no more use.
    pub fn follow(mut self, change: &Change) -> Option<Mended> {
        let mut mended = Mended::default();
        let changed = match change {
            Change::PutUp { key, obstacle } => self.land.grid.put_up(*key, obstacle),
            Change::TakeDown { key } => self.land.grid.take_down(*key)?,
            Change::Spot { spot, .. } => {
                self.place_again(*spot, &mut mended);
                return self.lead_to(BTreeSet::from([*spot]), &mut mended).map(|()| mended);
            }
        };
        self.follow_walls(changed, &mut mended).map(|()| mended)
    }

    fn follow_walls(&mut self, changed: Patch, mended: &mut Mended) -> Option<()> {
        let Land { grid, regions, clear_rings, .. } = &mut *self.land;
        // The ways from sheet to sheet are not mended.
        let is_crossing =
            |cell| grid.is_ghost(cell) || grid.stack.as_ref().is_some_and(|it| it.tread(cell).is_in_pad());
        if changed.iter().any(is_crossing) {
            return None;
        }
        mended.walls = Some([changed, grid.narrow_rings(clear_rings, changed)]);
        let touched = self.planned.follow(grid, regions, changed)?;
        if self.routes.hops.is_some() {
            mended.region_fields = self.planned.mend_fields(grid, regions, clear_rings, changed)?;
        }
        let bounds = Rect { min: grid.square(changed.first).min, max: grid.square(changed.last).max };
        let (margin, mut stale) = (grid.grown() + 2.0 * grid.cell + RADIUS, BTreeSet::new());
        for (index, place) in self.scenario.places.iter().enumerate() {
            let reach = 2.0 * place.radius + margin + (place.queue + 1) as f32 * QUEUE_PITCH;
            // A drawn line, and the ground that a ride lets off on, may be anywhere.
            let reach = if place.service.ride.is_some() || !place.service.lines.is_empty() { f32::MAX } else { reach };
            for spot in self.spots.of_place[index].clone() {
                if bounds.distance(self.fixtures.spots[spot as usize].position) <= reach
                    && self.place_again(spot, mended)
                {
                    stale.insert(spot);
                }
            }
        }
        // A field that covers only its own tile has to change only if its region has.
        let sees_change = |(spot, field): &(&Spot, &Option<(usize, i32)>)| match field {
            None => false,
            Some((_, 0)) => touched.contains(&spot.region),
            Some((_, reach)) => {
                window_of(self.land, cell_of(self.land, spot), *reach).overlaps(changed.grown(BERTH_CELLS.into()))
            }
        };
        let fields = self.spots.all.iter().zip(&self.routes.last_steps.field_of);
        stale.extend((0..).zip(fields).filter(|spot| sees_change(&spot.1)).map(|spot| spot.0));
        self.lead_to(stale, mended)?;
        self.redo_approaches();
        Some(())
    }

    /// Works out again where a body stands to use a spot, and where its queue does. Returns whether the spot has moved.
    fn place_again(&mut self, number: u32, mended: &mut Mended) -> bool {
        let index = self.spots.place_of(number);
        let (place, ways) = (&self.scenario.places[index], &mut self.routes.places[index]);
        let spot = Spot::on(self.land, self.ground, place, self.fixtures.spots[number as usize]);
        let has_moved = std::mem::replace(&mut self.spots.all[number as usize], spot) != spot;
        let first = self.spots.of_place[index].start;
        if let Some(station) = ways.stations.get_mut((number - first) as usize) {
            *station = Station::new(self.scenario, number, Sizes::of(place), self.land, self.spots);
        }
        mended.spots.insert(number);
        if !has_moved || ways.neighbours.is_empty() {
            return has_moved;
        }
        let (grid, regions, spots) = (&self.land.grid, &self.land.regions, &*self.spots);
        let owners = Owners { grid, regions, of_cell: self.planned.of_cell(), owners: &mut ways.nearest };
        mended.nearest.push((index, owners.follow(number, &Vec::from_iter(spots.reachable(index)))));
        for (other, neighbours) in (first..).zip(&mut ways.neighbours) {
            let at = |spot: u32| grid.spread(spots.all[spot as usize].position);
            let away = |to: u32| at(other).distance(at(to));
            let is_nearer = neighbours.last().is_some_and(|&last| last == NONE || away(number) < away(last));
            let is_listed = spots.all[other as usize].is_reachable() && (neighbours.contains(&number) || is_nearer);
            if other == number || is_listed {
                *neighbours = spots.neighbours_of(other, self.land);
                mended.spots.insert(other);
            }
        }
        true
    }

    /// Gives these spots new fields. They reach at least into the next tiles, since an obstacle may have cut a spot's
    /// region in two. Fails if some of a region still has no way to its spot.
    fn lead_to(&mut self, stale: BTreeSet<u32>, mended: &mut Mended) -> Option<()> {
        if self.routes.hops.is_none() {
            return Some(());
        }
        let (land, spots, reach) = (&*self.land, &*self.spots, self.routes.last_steps.usual_reach.max(1));
        let field = |&number: &u32| {
            let spot = &spots.all[number as usize];
            let window = window_of(land, cell_of(land, spot), reach);
            let field = field_to(land, spot, &Costs::within(&land.grid, window).with_berth(&land.clear_rings), reach);
            let has_way = |cell| window.index(cell).is_some_and(|index| field[index] != NO_WAY);
            let is_served = land.grid.surface(cell_of(land, spot)).barred != 0
                || land.regions.ground_of(&land.grid, spot.region).all(has_way);
            is_served.then_some((number, (field, reach)))
        };
        let reachable = stale.par_iter().filter(|&&number| spots.all[number as usize].is_reachable());
        mended.spot_fields = reachable.map(field).collect::<Option<_>>()?;
        for number in stale {
            self.routes.last_steps.field_of[number as usize] = mended.spot_fields.get(&number).map(|_| (0, reach));
            mended.spots.insert(number);
        }
        Some(())
    }

    fn redo_approaches(&mut self) {
        if self.routes.places.iter().any(|place| place.approach.is_some()) {
            let (scenario, land, costs) = (self.scenario, &*self.land, Costs::new(&self.land.grid));
            let places = self.routes.places.par_iter_mut().enumerate();
            places.for_each(|(index, place)| place.approach = Approach::of(scenario, index, land, &costs));
        }
    }
}
