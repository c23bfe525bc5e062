//! The finding `unreachable`: one for each destination, and each piece of ground that is shut off from it.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
};

use glam::{IVec2, Vec2};

use super::{Evidence, Finding, Found, ground::earliest, troubles::CutOff};
use crate::{
    scenario::{Event, Slot},
    setup::doors::put_doors,
    world::Grid,
};

/// The pieces of ground that walls and shut doors part, as far as they have been asked for.
struct Pieces<'a> {
    grid: &'a Grid,
    /// The doors that count as shut, as in `CutOff`.
    shut: u8,
    /// For each cell, 1 + its piece, or 0. The pieces past the last number share it.
    of_cell: Vec<u16>,
    /// For each piece, the shut doors at its edge.
    doors: Vec<BTreeSet<usize>>,
}

impl Pieces<'_> {
    fn shut_door_at(&self, cell: IVec2) -> Option<usize> {
        self.grid.door_at(cell).filter(|door| self.shut >> (door % 8) & 1 == 1).map(usize::from)
    }

    fn is_open(&self, cell: IVec2) -> bool {
        !self.grid.is_wall(cell) && !self.grid.is_tight(cell) && self.shut_door_at(cell).is_none()
    }

    /// The piece that a point is in or beside.
    fn at(&mut self, point: Vec2) -> Option<usize> {
        let (grid, own) = (self.grid, self.grid.cell_at(point));
        let open = Grid::span(own - 1, own + 1).filter(|&cell| self.is_open(cell));
        let first = open.min_by_key(|&cell| grid.centre(cell).distance(point).to_bits())?;
        if self.of_cell[grid.index(first)?] == 0 {
            let (number, mut doors) = (u16::try_from(self.doors.len() + 1).ok()?, BTreeSet::new());
            let mut front = VecDeque::from([first]);
            while let Some(cell) = front.pop_front() {
                doors.extend(self.shut_door_at(cell));
                let Some(index) = grid.index(cell).filter(|&index| self.of_cell[index] == 0 && self.is_open(cell))
                else {
                    continue;
                };
                self.of_cell[index] = number;
                front.extend(Grid::sides(cell).into_iter().chain(grid.stack.as_ref().and_then(|it| it.twin_of(cell))));
            }
            self.doors.push(doors);
        }
        Some(usize::from(self.of_cell[grid.index(first)?]) - 1)
    }
}

impl Evidence<'_> {
    pub(super) fn unreachable(&self) -> Vec<Finding> {
        let (all, grid) = (&self.totals.troubles.cut_off, self.context.grid());
        if all.is_empty() {
            return Vec::new();
        }
        let shut = all.iter().fold(0, |shut, it| shut | it.doors);
        let mut grid = Cow::Borrowed(grid);
        if shut != 0 && !grid.has_doors() {
            put_doors(self.scenario(), grid.to_mut()).expect("the run began with these doors");
        }
        let mut pieces = Pieces { grid: &grid, shut, of_cell: vec![0; grid.len()], doors: Vec::new() };
        let mut destinations = HashMap::new();
        let mut places: BTreeMap<(&str, Option<usize>), Vec<CutOff>> = BTreeMap::new();
        for it in all {
            let destination = *destinations.entry(it.action).or_insert_with(|| self.destination_of(it.action));
            places.entry((destination, it.example.position.and_then(|at| pieces.at(at)))).or_default().push(*it);
        }
        // An agent that stands in no piece, as in a doorway, goes with the others of its destination.
        for &destination in destinations.values() {
            let known = places.range((destination, Some(0))..).next().map(|place| *place.0);
            if let Some(known) = known.filter(|known| known.0 == destination) {
                let strays = places.remove(&(destination, None)).unwrap_or_default();
                places.entry(known).or_default().extend(strays);
            }
        }
        let mut places = Vec::from_iter(places);
        places.sort_by_key(|place| usize::MAX - place.1.len());
        let found = |((_, piece), agents): ((&str, Option<usize>), Vec<CutOff>)| {
            let doors = Vec::from_iter(piece.into_iter().flat_map(|piece| pieces.doors[piece].iter().copied()));
            let only_waits = !doors.is_empty() && doors.iter().all(|&door| self.is_sure_to_open(door));
            (!only_waits).then(|| self.cut_off(&agents, &doors))
        };
        Self::worst(places.into_iter().filter_map(found).collect())
    }

    fn cut_off(&self, agents: &[CutOff], doors: &[usize]) -> Finding {
        let (subject, goal) = self.goal_of(agents.iter().map(|it| it.action));
        let examples = earliest(agents.iter().map(|it| it.example));
        let from = examples[0].position.map(|at| format!(", from {}", self.whereabouts(at))).unwrap_or_default();
        let count = agents.len() as u64;
        let message = format!("{} found no way to {goal}{from}", self.so_many(count));
        let found = Found { kind: "unreachable", subject: subject.to_owned(), count, message, hint: "", examples };
        Finding { hint: self.ways_to_open(doors), ..self.written_out(found) }
    }

    /// The events that open a door or a ride, given the variable of the world that says whether it is open.
    pub(super) fn openings(&self, variable: usize) -> impl Iterator<Item = &Event> {
        self.scenario().events.iter().filter(move |event| {
            let mut of_door = event.effects.iter().filter(|it| matches!(it.slot, Slot::World(n) if n == variable));
            of_door.any(|effect| effect.formula.constant() != Some(0.0))
        })
    }

    fn is_sure_to_open(&self, door: usize) -> bool {
        self.clock_will_open(self.scenario().first_door_variable() + door)
    }

    /// Whether the clock alone will open a door or a ride: again and again, or once before the scenario ends.
    pub(super) fn clock_will_open(&self, variable: usize) -> bool {
        let scenario = self.scenario();
        self.openings(variable).any(|event| {
            let is_timed = !event.is_injected && !event.is_drawn && event.when.constant().is_some_and(|it| it != 0.0);
            is_timed
                && event.at <= scenario.seconds
                && (event.every.is_some() || scenario.ticks_in(event.at) > self.ticks)
        })
    }

    /// The agents who have found only such doors shut.
    pub(super) fn waiting_for_doors(&self) -> BTreeSet<u32> {
        let may_stay_shut = (0..self.scenario().doors().count()).filter(|&door| !self.is_sure_to_open(door));
        let may_stay_shut = may_stay_shut.fold(0, |doors, door| doors | 1 << (door % 8));
        let waiting = self.totals.troubles.cut_off.iter().filter(|it| it.doors != 0 && it.doors & may_stay_shut == 0);
        waiting.map(|it| it.example.index).collect()
    }

    fn ways_to_open(&self, doors: &[usize]) -> String {
        let scenario = self.scenario();
        let door = doors.iter().find(|&&door| !self.is_sure_to_open(door));
        if let Some((&door, (place, _))) = door.and_then(|door| Some((door, scenario.doors().nth(*door)?))) {
            return match self.openings(scenario.first_door_variable() + door).next() {
                Some(event) => format!(
                    "The door `{}` is shut. See why the event `{}` does not open it in time, or give them another way.",
                    place.name, event.name
                ),
                None => format!("The door `{}` is shut. Add an event that has `open`, or another way.", place.name),
            };
        }
        let causes = [
            (
                scenario.world.stack().is_some(),
                "a missing or one-way link, a `barred_from`, a place at the wrong height",
            ),
            (scenario.world.stack().is_some_and(|it| !it.triangles.is_empty()), "a mesh's `step` and `slope`"),
            (scenario.doors().next().is_some(), "a shut door"),
            (scenario.has_one_ways(), "one-way ground"),
            (scenario.can_change(), "an obstacle"),
            (true, "a wall with no gap"),
        ];
        let causes = Vec::from_iter(causes.iter().filter(|cause| cause.0).map(|cause| cause.1)).join(", ");
        format!("Look for {causes} or a gap narrower than a body. `madding check --out map.png` draws the level.")
    }
}
