//! Lays out where and how the groups that arrive over time come into the world.
//!
//! A group's agents are divided among lanes, each of which admits at most one agent or one party a tick. Lanes have
//! spawn points of their own, so they can all work at once, and no two agents appear on top of each other.

use std::ops::Range;

use glam::Vec2;

use super::{Land, Spots, Starts, Stream, clusters, population, spawn::Spawner};
use crate::{
    error::Result,
    scenario::{Group, Scenario, Where, layers::arrivals::by_formula},
    world::RADIUS,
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
    /// The first id of each party.
    pub ids: Stride,
    /// The first point of each cluster. Empty for agents who appear at their own spot.
    pub points: Stride,
    /// How many agents enter at once.
    party: u32,
    /// The group's number among those whose rate is a formula.
    formula: Option<u32>,
    /// The id of the group's first agent.
    pub first_id: u32,
}

impl Lane {
    /// The size of a party in the low byte. Above it, 1 + the number of the formula, or 0.
    pub fn kind(&self) -> u32 {
        self.party | self.formula.map_or(0, |number| number + 1) << 8
    }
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
    /// A formula's peak is not known, and a fork may change it. So it gets lanes to admit everyone in this many ticks.
    const TICKS_FOR_ALL: u32 = 50;
    const FEWEST: u32 = 4;
    let Some(arrivals) = group.arrivals else { return 0 };
    let parties = group.regulars().div_ceil(arrivals.party);
    let for_rate = |rate: f64| (2.0 * rate * scenario.tick / f64::from(arrivals.party)).ceil() as u32;
    arrivals.rate.map_or(parties.div_ceil(TICKS_FOR_ALL).max(FEWEST), for_rate).min(parties)
}

fn party_of(group: &Group) -> u32 {
    group.arrivals.map_or(1, |arrivals| arrivals.party)
}

/// The most lanes that a group can use, if it has this many clusters of points.
fn room_for_lanes(group: &Group, scenario: &Scenario, clusters: usize) -> u32 {
    /// Ground takes about this many ticks to clear, so more lanes would admit no more. With fewer points each, they
    /// would only be blocked more often.
    const CLUSTERS_A_LANE: usize = 8;
    let is_plain = group.arrivals.is_some_and(|it| it.rate.is_some() && it.together.is_none());
    (clusters / if is_plain || !scenario.collisions { 1 } else { CLUSTERS_A_LANE }).max(1) as u32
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
            // Every cluster has room for the largest party.
            let largest = sharing.iter().rev().copied().max_by_key(|&group| party_of(&scenario.groups[group]));
            let largest = largest.unwrap_or(sharing[0]);
            let size = party_of(&scenario.groups[largest]);
            let points = entries.add_points(scenario, profile(largest), starts, largest, lanes)?;
            let clusters = points.len() / size as usize / sharing.len();
            let used = |&group: &usize| match points.is_empty() {
                true => wanted(&group),
                false => wanted(&group).min(room_for_lanes(&scenario.groups[group], scenario, clusters)),
            };
            let in_use: u32 = sharing.iter().map(used).sum();
            let mut firsts = points.clone().step_by(size as usize).cycle();
            for number in sharing {
                let (group, lanes) = (&scenario.groups[*number], used(number));
                let first_id: u32 = scenario.groups[..*number].iter().map(|group| group.count).sum();
                let (end, party) = (first_id + group.regulars(), party_of(group));
                let formula = by_formula(scenario).position(|it| it.0 == *number).map(|n| n as u32);
                entries.lanes.extend((0..lanes).map(|lane| Lane {
                    ids: Stride { range: first_id + lane * party..end, step: lanes * party },
                    points: Stride { range: firsts.next().unwrap_or(points.end)..points.end, step: in_use * size },
                    party,
                    formula,
                    first_id,
                }));
                entries.lanes.extend((lanes..wanted(number)).map(|_| Lane::default()));
                entries.of_group[*number] = points.clone();
            }
        }
        Ok(entries)
    }

    /// Adds the points of a group's entrance, cluster after cluster.
    fn add_points(
        &mut self,
        scenario: &Scenario,
        (land, spots): &(Land, Spots),
        starts: &Starts,
        group: usize,
        lanes: u32,
    ) -> Result<Range<u32>> {
        /// Clusters for each lane or each spot, whichever are more.
        const CHOICE: usize = 4;
        let (start, islands, group) = (self.points.len() as u32, starts.islands_of(group), &scenario.groups[group]);
        let Some(Where::Place(place)) = group.spawn else { return Ok(start..start) };
        let (mut spawner, mut rng) = (Spawner::new(land, true), Stream::Entry(place).rng(scenario));
        let size = party_of(group) as usize;
        let mut points = match scenario.places[place].area() {
            Some(area) => spawner.fill(area, islands, MOST_POINTS, &mut rng),
            None => {
                let count = (CHOICE * size * spots.given[place].len().max(lanes as usize)).min(MOST_POINTS);
                population::around(spots, &population::deal(spots, place, count, &mut rng), &mut spawner, &mut rng)
            }
        };
        if points.is_empty() {
            let error = group.spawn_site.error(format!("no body fits where `{}` arrive", group.name));
            return Err(error.help("the place is inside a wall or a door; move it"));
        }
        if points.len() < size {
            let message =
                format!("`{}` arrive in parties of {size}, and there is room for {}", group.name, points.len());
            return Err(group.spawn_site.error(message).help("make the place larger"));
        }
        if size > 1 {
            let mut clusters = clusters::of_points(points, size, 2.0 * (RADIUS + land.grid.grown()));
            rng.shuffle(&mut clusters);
            points = clusters.concat();
        }
        self.points.extend(points);
        Ok(start..self.points.len() as u32)
    }
}
