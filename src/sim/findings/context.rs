//! What findings need to know of a run that is not on the GPU: its scenario, and its map as it stands.

use std::{borrow::Cow, collections::BTreeSet, ops::Range};

use glam::Vec2;

use super::{Lineage, Outset};
use crate::{scenario::Scenario, sim::Simulation, world::Grid};

/// It borrows from a simulation, or has copies that another thread can use while the simulation goes on.
pub(in crate::sim) struct Context<'a> {
    pub(super) scenario: Cow<'a, Scenario>,
    /// The map with no obstacles.
    pub(super) ground: Cow<'a, Grid>,
    /// The map with its obstacles, if it can have any.
    grid: Option<Cow<'a, Grid>>,
    pub(super) outset: Cow<'a, Outset>,
    pub(super) lineage: Lineage,
    pub(super) spots_of_place: Vec<Range<u32>>,
    /// For each place, the positions of the spots that are there now.
    present_spots: Vec<Vec<Vec2>>,
    /// The places that are built. None for a world that cannot change.
    pub(super) built: Option<BTreeSet<usize>>,
    pub(super) has_emotions: bool,
}

impl<'a> Context<'a> {
    pub fn of(Simulation { scenario, state, lineage, plan, .. }: &'a Simulation) -> Self {
        Self {
            scenario: Cow::Borrowed(scenario),
            ground: Cow::Borrowed(&state.ground),
            grid: Some(state.grid()).filter(|&grid| !std::ptr::eq(grid, &state.ground)).map(Cow::Borrowed),
            outset: Cow::Borrowed(&state.outset),
            lineage: lineage.clone(),
            spots_of_place: state.spots_of_place.clone(),
            present_spots: (0..state.spots_of_place.len()).map(|place| state.spots_of(place).collect()).collect(),
            built: state.site.as_ref().map(|site| site.history.built.clone()),
            has_emotions: plan.features.emotions,
        }
    }

    #[cfg(feature = "viewer")]
    pub(super) fn into_owned(self) -> Context<'static> {
        fn owned<T: Clone>(value: Cow<T>) -> Cow<'static, T> {
            Cow::Owned(value.into_owned())
        }
        Context {
            scenario: owned(self.scenario),
            ground: owned(self.ground),
            grid: self.grid.map(owned),
            outset: owned(self.outset),
            lineage: self.lineage,
            spots_of_place: self.spots_of_place,
            present_spots: self.present_spots,
            built: self.built,
            has_emotions: self.has_emotions,
        }
    }

    /// The walls as they stand, with the obstacles.
    pub(super) fn grid(&self) -> &Grid {
        self.grid.as_ref().unwrap_or(&self.ground)
    }

    pub(super) fn spots_of(&self, place: usize) -> impl Iterator<Item = Vec2> {
        self.present_spots[place].iter().copied()
    }
}
