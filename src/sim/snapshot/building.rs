//! The part `map/changes`: how a run has changed its world.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::archive::{Archive, damaged};
use crate::{
    error::Result,
    scenario::Scenario,
    setup::{Change, Fixtures, Placement},
    sim::{Simulation, building::History, building::Site},
    world::{MAX_SIDE, Obstacle, polygons::Edge},
};

pub(super) const PART: &str = "map/changes";

/// A [`History`], as JSON.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// The changes that lead from the fixtures at the start to those that the routes were planned for.
    planned: Vec<StoredChange>,
    since: Vec<StoredChange>,
    next_id: u32,
    /// Whether each place that can be built is.
    built: BTreeMap<String, bool>,
}

#[derive(Serialize, Deserialize)]
enum StoredChange {
    #[serde(rename = "put_up")]
    PutUp { key: u32, edges: Vec<[[f32; 2]; 2]> },
    #[serde(rename = "take_down")]
    TakeDown { key: u32 },
    #[serde(rename = "spot")]
    Spot { spot: u32, position: [f32; 2], is_present: bool },
}

impl StoredChange {
    fn of(change: &Change) -> Self {
        match *change {
            Change::PutUp { key, ref obstacle } => Self::PutUp {
                key,
                edges: obstacle.edges.iter().map(|edge| [edge.from.into(), edge.to.into()]).collect(),
            },
            Change::TakeDown { key } => Self::TakeDown { key },
            Change::Spot { spot, now } => {
                Self::Spot { spot, position: now.position.into(), is_present: now.is_present }
            }
        }
    }

    /// `spots` is how many the scenario has.
    fn change(self, spots: usize) -> Result<Change> {
        let is_near = |coordinates: &[f32]| coordinates.iter().all(|coordinate| coordinate.abs() <= 100.0 * MAX_SIDE);
        match self {
            Self::PutUp { key, edges } if !edges.is_empty() && is_near(edges.as_flattened().as_flattened()) => {
                let edges = edges.into_iter().map(|[from, to]| Edge { from: from.into(), to: to.into() });
                Ok(Change::PutUp { key, obstacle: Arc::new(Obstacle::new(edges.collect())) })
            }
            Self::TakeDown { key } => Ok(Change::TakeDown { key }),
            Self::Spot { spot, position, is_present } if (spot as usize) < spots && is_near(&position) => {
                Ok(Change::Spot { spot, now: Placement { position: Vec2::from(position), is_present } })
            }
            _ => Err(damaged(format!("`{PART}` does not fit its map"))),
        }
    }
}

pub(super) fn put(archive: &mut Archive, scenario: &Scenario, Site { first, history, .. }: &Site) -> Result<()> {
    let built = scenario.buildable().map(|(index, place, _)| (place.name.clone(), history.built.contains(&index)));
    let stored = Stored {
        planned: first.changes_to(&history.planned).iter().map(StoredChange::of).collect(),
        since: history.since.iter().map(StoredChange::of).collect(),
        next_id: history.next_id,
        built: built.collect(),
    };
    archive.put(PART, &serde_json::to_vec(&stored).map_err(damaged)?);
    Ok(())
}

impl Simulation {
    /// Makes the changes that the saved run had made. Call this once the agents are restored.
    pub(super) fn restore_building(&mut self, archive: &Archive, earlier: &Scenario) -> Result<()> {
        let Some(Site { first, history, .. }) = self.state.site.as_deref() else { return Ok(()) };
        let is_new = |index: usize| earlier.places.get(index).is_none_or(|place| !place.is_obstacle());
        let added = (0..self.scenario.places.len()).filter(|&index| is_new(index));
        let added = added.filter_map(|index| first.obstacles.get(&Fixtures::key_of(index)));
        let added = Vec::from_iter(added.map(|obstacle| (**obstacle).clone()));
        if earlier.can_change() {
            let stored: Stored = serde_json::from_slice(&archive.require(PART)?).map_err(damaged)?;
            let read = |all: Vec<StoredChange>| {
                all.into_iter().map(|it| it.change(first.spots.len())).collect::<Result<Vec<_>>>()
            };
            let mut planned = Arc::clone(first);
            read(stored.planned)?.iter().for_each(|change| Arc::make_mut(&mut planned).apply(change));
            let built = self.scenario.buildable().filter(|(index, place, _)| {
                stored.built.get(&place.name).copied().unwrap_or(history.built.contains(index))
            });
            let built = built.map(|place| place.0).collect();
            self.go_back_in_building(&History { planned, since: read(stored.since)?, next_id: stored.next_id, built })?;
        }
        self.step_out_of(&added)
    }
}
