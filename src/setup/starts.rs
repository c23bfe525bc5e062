//! Chooses the pieces of floor that agents start on, where walls part the area that they spawn in.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Land, Spots,
    pieces::{Pieces, Sealed},
};
use crate::{
    scenario::{Scenario, Where},
    world::Area,
};

#[derive(Clone, Default)]
pub(crate) struct Starts {
    /// For each group that does not use all of its area: the islands that it does use, in order.
    islands: BTreeMap<usize, Vec<u32>>,
    /// Says which floor is left empty.
    pub notes: Vec<String>,
}

impl Starts {
    pub(super) fn new(scenario: &Scenario, profiles: &[(Land, Spots)]) -> Self {
        let mut starts = Self::default();
        for (profile, (land, spots)) in profiles.iter().enumerate() {
            let mut groups_in: BTreeMap<usize, (&Area, Vec<usize>)> = BTreeMap::new();
            for (number, group) in scenario.groups.iter().enumerate() {
                if let Some(Where::Place(place)) = group.spawn
                    && let Some(area) = scenario.places[place].area()
                    && scenario.layers.routes.usual_of(number) == profile
                {
                    groups_in.entry(place).or_insert((area, Vec::new())).1.push(number);
                }
            }
            if groups_in.is_empty() {
                continue;
            }
            let Some(pieces) = Pieces::new(scenario, land) else { continue };
            let mut visited = None;
            for (place, (area, groups)) in groups_in {
                let under = cells_under(&pieces, area);
                if under.len() < 2 {
                    continue;
                }
                let used =
                    choose(&under, visited.get_or_insert_with(|| visited_pieces(scenario, &pieces, spots)), &pieces);
                if used.len() == under.len() {
                    continue;
                }
                let empty =
                    pieces.survey(&scenario.world, |piece| under.contains_key(&piece) && !used.contains(&piece));
                let (name, empty) = (&scenario.places[place].name, Sealed::describe(&empty, &scenario.world));
                starts.notes.push(format!("`{name}` reaches into sealed floor, where nobody starts: {empty}"));
                let islands = pieces.islands_of(|piece| used.contains(&piece));
                starts.islands.extend(groups.into_iter().map(|group| (group, islands.clone())));
            }
        }
        starts.notes.dedup();
        starts
    }

    /// The islands that a group starts on, in order. None for any that its area covers.
    pub(super) fn islands_of(&self, group: usize) -> Option<&[u32]> {
        self.islands.get(&group).map(Vec::as_slice)
    }
}

/// Of the pieces `under` an area, those that its author can have meant.
fn choose(under: &BTreeMap<u32, usize>, visited: &BTreeSet<u32>, pieces: &Pieces) -> BTreeSet<u32> {
    /// An area with this share of its floor in one piece lies in that piece, and only clips any others.
    const NEARLY_ALL: f64 = 0.9;
    /// A piece with this share of the largest one's floor is a room, and not a pocket.
    const ROOM: f64 = 0.25;
    let (all, largest) = (under.values().sum::<usize>() as f64, under.values().copied().max().unwrap_or(0) as f64);
    let has_destination = under.keys().any(|piece| visited.contains(piece));
    let is_meant = |(&piece, &cells): (&u32, &usize)| {
        let is_room = Some(piece) == pieces.main() || cells as f64 >= ROOM * largest;
        (cells as f64 >= NEARLY_ALL * all || if has_destination { visited.contains(&piece) } else { is_room })
            .then_some(piece)
    };
    under.iter().filter_map(is_meant).collect()
}

/// The pieces that have an exit, or a place that some action goes to. An area that is no exit counts only for the piece
/// that has most of it.
fn visited_pieces(scenario: &Scenario, pieces: &Pieces, spots: &Spots) -> BTreeSet<u32> {
    let mut visited = BTreeSet::new();
    for (number, place) in scenario.places.iter().enumerate() {
        if !place.exit && scenario.actions_to(number).next().is_none() {
            continue;
        }
        match place.area().map(|area| cells_under(pieces, area)) {
            Some(under) if place.exit => visited.extend(under.into_keys()),
            Some(under) => {
                let most = under.values().copied().max();
                visited.extend(under.into_iter().filter(|piece| Some(piece.1) == most).map(|piece| piece.0));
            }
            None => visited.extend(spots.of(number).iter().filter_map(|spot| pieces.of_region(spot.region))),
        }
    }
    visited
}

/// How many cells of each piece an area touches.
fn cells_under(pieces: &Pieces, area: &Area) -> BTreeMap<u32, usize> {
    let (grid, mut under) = (&pieces.land.grid, BTreeMap::new());
    for part in grid.parts_of(area) {
        for (cell, piece) in grid.patch_of(part.bounds).iter().filter_map(|cell| Some((cell, pieces.at(cell)?))) {
            let square = grid.square(cell).grown(-1e-3);
            if square.distance(part.nearest(square.middle())) == 0.0 && grid.is_on(&part, cell) && !grid.is_ghost(cell)
            {
                *under.entry(piece).or_default() += 1;
            }
        }
    }
    under
}
