//! Lays out where and how the groups that arrive over time come into the world.
//!
//! A group's agents are divided among lanes, each of which admits at most one agent a tick. Lanes have spawn points of
//! their own, so they can all work at once, and no two agents appear on top of each other.

use std::ops::Range;

use glam::Vec2;

use super::{Land, Spots, Starts, Stream, population, spawn::Spawner};
use crate::{
    error::Result,
    scenario::{Group, Scenario, Where},
};

/// The most spawn points in one place.
const MOST_POINTS: usize = 1 << 16;

/// Every `step`-th number of a range.
#[derive(Clone, Default)]
pub(crate) struct Stride {
    pub range: Range<u32>,
    pub step: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Lane {
    pub ids: Stride,
    /// Empty for agents who appear at their own spot.
    pub points: Stride,
}

#[derive(Clone, Default)]
pub(crate) struct Entries {
    pub points: Vec<Vec2>,
    /// As many as `lanes_of` gives for all groups together. A lane that got no spawn points has no ids.
    pub lanes: Vec<Lane>,
    /// For each group, its spawn place's range in `points`.
    pub of_group: Vec<Range<u32>>,
}

/// Enough lanes to admit twice the group's rate, so that it can catch up after its entrance was blocked.
pub(crate) fn lanes_of(group: &Group, scenario: &Scenario) -> u32 {
    group.arrivals.map_or(0, |arrivals| ((2.0 * arrivals.rate * scenario.tick).ceil() as u32).min(group.regulars()))
}

impl Entries {
    pub(super) fn new(scenario: &Scenario, profiles: &[(Land, Spots)], starts: &Starts) -> Result<Self> {
        let mut entries = Self { of_group: vec![0..0; scenario.groups.len()], ..Self::default() };
        let mut arriving =
            Vec::from_iter((0..scenario.groups.len()).filter(|&n| lanes_of(&scenario.groups[n], scenario) > 0));
        // Bodies of one size share the points of an entrance.
        let profile = |group: usize| &profiles[scenario.layers.routes.usual_of(group)];
        let entrance = |&group: &usize| (scenario.groups[group].spawn, profile(group).0.grid.grown().to_bits());
        arriving.sort_by_key(entrance);
        for sharing in arriving.chunk_by(|a, b| entrance(a) == entrance(b)) {
            let wanted = |&group: &usize| lanes_of(&scenario.groups[group], scenario);
            let lanes = sharing.iter().map(wanted).sum();
            let points = entries.add_points(scenario, profile(sharing[0]), starts, sharing[0], lanes)?;
            let room = if points.is_empty() { u32::MAX } else { (points.len() / sharing.len()).max(1) as u32 };
            let in_use: u32 = sharing.iter().map(|group| wanted(group).min(room)).sum();
            let mut firsts = points.clone().cycle();
            for group in sharing {
                let first_id: u32 = scenario.groups[..*group].iter().map(|group| group.count).sum();
                let (end, step) = (first_id + scenario.groups[*group].regulars(), wanted(group).min(room));
                entries.lanes.extend((first_id..first_id + step).map(|id| Lane {
                    ids: Stride { range: id..end, step },
                    points: Stride { range: firsts.next().unwrap_or(points.end)..points.end, step: in_use },
                }));
                entries.lanes.extend((step..wanted(group)).map(|_| Lane::default()));
                entries.of_group[*group] = points.clone();
            }
        }
        Ok(entries)
    }

    fn add_points(
        &mut self,
        scenario: &Scenario,
        (land, spots): &(Land, Spots),
        starts: &Starts,
        group: usize,
        lanes: u32,
    ) -> Result<Range<u32>> {
        /// Spawn points for each lane or each spot, whichever are more.
        const CHOICE: usize = 4;
        let (start, islands, group) = (self.points.len() as u32, starts.islands_of(group), &scenario.groups[group]);
        let Some(Where::Place(place)) = group.spawn else { return Ok(start..start) };
        let (mut spawner, mut rng) = (Spawner::new(land, true), Stream::Entry(place).rng(scenario));
        let points = match scenario.places[place].area() {
            Some(area) => spawner.fill(area, islands, MOST_POINTS, &mut rng),
            None => {
                let count = (CHOICE * spots.given[place].len().max(lanes as usize)).min(MOST_POINTS);
                population::around(spots, &population::deal(spots, place, count, &mut rng), &mut spawner, &mut rng)
            }
        };
        if points.is_empty() {
            let error = group.spawn_site.error(format!("no body fits where `{}` arrive", group.name));
            return Err(error.help("the place is inside a wall or a door; move it"));
        }
        self.points.extend(points);
        Ok(start..self.points.len() as u32)
    }
}
