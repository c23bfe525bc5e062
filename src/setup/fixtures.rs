//! What can come and go during a run: obstacles and spots.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;

use crate::{scenario::Scenario, world::Obstacle};

#[derive(Clone, Debug, Default)]
pub(crate) struct Fixtures {
    /// The obstacles that stand. A program's have the keys from 0 up, and a place has its [`key_of`](Self::key_of).
    pub obstacles: BTreeMap<u32, Arc<Obstacle>>,
    /// Every spot, place after place.
    pub spots: Vec<Placement>,
}

/// Where a spot is, or where it last was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: Vec2,
    pub is_present: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    PutUp { key: u32, obstacle: Arc<Obstacle> },
    TakeDown { key: u32 },
    Spot { spot: u32, now: Placement },
}

impl Fixtures {
    /// The key of the obstacle that a place is.
    pub fn key_of(place: usize) -> u32 {
        u32::MAX - place as u32
    }

    /// The obstacles that stand at the start.
    pub fn first_obstacles(scenario: &Scenario) -> BTreeMap<u32, Arc<Obstacle>> {
        let standing = scenario.places.iter().enumerate().filter(|(_, place)| place.starts_built == Some(true));
        standing
            .filter_map(|(n, place)| Some((Self::key_of(n), Arc::new(scenario.world.obstacle_of(place.area()?)))))
            .collect()
    }

    /// The changes that turn these fixtures into later ones.
    pub fn changes_to(&self, later: &Self) -> Vec<Change> {
        let gone = self.obstacles.keys().filter(|key| !later.obstacles.contains_key(key));
        let new = later.obstacles.iter().filter(|(key, _)| !self.obstacles.contains_key(key));
        let spots = (0..).zip(self.spots.iter().zip(&later.spots)).filter(|(_, (then, now))| then != now);
        gone.map(|&key| Change::TakeDown { key })
            .chain(new.map(|(&key, obstacle)| Change::PutUp { key, obstacle: Arc::clone(obstacle) }))
            .chain(spots.map(|(spot, (_, &now))| Change::Spot { spot, now }))
            .collect()
    }

    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::PutUp { key, obstacle } => _ = self.obstacles.insert(*key, Arc::clone(obstacle)),
            Change::TakeDown { key } => _ = self.obstacles.remove(key),
            Change::Spot { spot, now } => self.spots[*spot as usize] = *now,
        }
    }
}
