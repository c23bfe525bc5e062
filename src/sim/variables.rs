//! The state of the world, its doors and its spots, for a program to read and set.

use super::{
    Simulation,
    lookup::{find, finite},
};
use crate::{
    error::{Error, Result},
    layout::{Atomics, Buffer, constants::*},
};

/// One spot of a place, at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// Its id within the place.
    pub id: u32,
    /// Its x, y and z.
    pub position: [f64; 3],
    /// The name and the value of each of the place's variables.
    pub variables: Vec<(String, f64)>,
    /// The agents that it is serving. Only a place with `servers`, a `capacity` or a ride keeps a list of them.
    pub users: Vec<u32>,
    /// The agents that are waiting for it, from the head of the queue.
    pub queue: Vec<u32>,
}

impl Simulation {
    /// The variables of a copy's world, under their names in formulas, such as `world.alarm` and `gate.open`. It waits
    /// for the GPU.
    pub fn world(&self, copy: u32) -> Result<Vec<(String, f64)>> {
        self.check_copy(copy)?;
        let (names, at) = (self.scenario.world_variable_names(), self.plan.atomics.world_variable(copy, 0));
        let values: Vec<[f32; WORLD_VARIABLE_WORDS as usize]> =
            self.gpu.read_at(&self.state[Buffer::Atomics], at, names.len())?;
        Ok(names.into_iter().zip(values).map(|(name, value)| (name, value[0].into())).collect())
    }

    /// Sets a variable of the [`world`](Self::world), in every copy.
    ///
    /// `NAME.open` opens or shuts a door or a ride, and `NAME.built` builds or clears a place. Each takes 1 or 0.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = "format = 1 \n world = { size = [9, 9], variables.alarm = 0 } \n groups.people.count = 1";
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// simulation.set_world("world.alarm", 2.0)?;
    /// assert_eq!(simulation.world(0)?, [("world.alarm".to_owned(), 2.0)]);
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn set_world(&mut self, name: &str, value: f64) -> Result<()> {
        let scenario = &self.scenario;
        let variable = find("variable of the world", name, scenario.world_variable_names().iter().map(String::as_str))?;
        let builds = scenario.buildable().any(|place| place.2 == variable);
        let is_switch = builds
            || (scenario.first_door_variable()..scenario.first_line_variable()).contains(&variable)
            || scenario.rides().any(|ride| ride.2 == variable);
        if !is_switch && variable >= scenario.first_door_variable() {
            return Err(Error::input(format!("`{name}` is a count that the run keeps, and cannot be set")));
        }
        finite(value)?;
        if is_switch && value != 0.0 && value != 1.0 {
            return Err(Error::input(format!("`{name}` is 1 or 0, not {value}")));
        }
        self.write_world_variable(variable, value);
        if builds { self.follow_events() } else { self.gpu.check() }
    }

    pub(super) fn write_world_variable(&self, variable: usize, value: f64) {
        let words = Atomics::words_of_world_variable(value);
        for at in (0..self.scenario.copies).map(|copy| self.plan.atomics.world_variable(copy, variable)) {
            self.gpu.queue.write_buffer(&self.state[Buffer::Atomics], at, bytemuck::bytes_of(&words));
        }
    }

    /// The spots that a place has now, in one copy. It waits for the GPU. Queues are as the last tick left them.
    pub fn spots(&self, place: &str, copy: u32) -> Result<Vec<Spot>> {
        self.check_copy(copy)?;
        let (scenario, atomics, index) = (&self.scenario, &self.plan.atomics, self.place_of_spots(place)?);
        let (all, each) = (self.state.spots_of_place[index].clone(), atomics.of_place[index].1 as usize);
        let records: Vec<u32> = self.gpu.read_at(
            &self.state[Buffer::Atomics],
            4 * atomics.spot_record(copy, index, 0),
            each * all.len(),
        )?;
        let spot = |spot: u32| {
            let id = spot - all.start;
            let record = &records[id as usize * each..][..each];
            let word = |at: u32| record.get(at as usize).map_or(0, |&word| word as usize);
            let value = |variable: usize| f32::from_bits(record[RECORD_VARIABLES as usize + variable]).into();
            let listed = record.iter().skip(RECORD_VARIABLES as usize + scenario.spot_variables.len());
            let mut users = Vec::from_iter(listed.take(word(RECORD_COUNT)).map(|&id| self.index_of(copy, id)));
            let variables = scenario.places[index].variables.iter();
            Spot {
                id,
                position: scenario.world.locate(self.state.spots[spot as usize]).into(),
                variables: variables.map(|&(n, _)| (scenario.spot_variables[n].clone(), value(n))).collect(),
                queue: users.split_off(users.len().saturating_sub(word(RECORD_QUEUED))),
                users,
            }
        };
        Ok(all.clone().filter(|&spot| self.state.has_spot(spot)).map(spot).collect())
    }

    /// Sets a variable of one of a place's spots, in every copy.
    pub fn set_spot(&mut self, place: &str, id: u32, variable: &str, value: f64) -> Result<()> {
        let (scenario, index) = (&self.scenario, self.place_of_spots(place)?);
        if !self.state.spots_of_place[index].clone().nth(id as usize).is_some_and(|spot| self.state.has_spot(spot)) {
            return Err(Error::input(format!("`{place}` has no spot {id}")).help("`spots` lists those that it has"));
        }
        let variables = &scenario.places[index].variables;
        let names = variables.iter().map(|variable| scenario.spot_variables[variable.0].as_str());
        let word = u64::from(RECORD_VARIABLES)
            + variables[find(&format!("variable of `{place}`,"), variable, names)?].0 as u64;
        let value = finite(value)?;
        for record in (0..scenario.copies).map(|copy| self.plan.atomics.spot_record(copy, index, id)) {
            self.gpu.queue.write_buffer(&self.state[Buffer::Atomics], 4 * (record + word), &value.to_le_bytes());
        }
        self.gpu.check()
    }

    fn place_of_spots(&self, place: &str) -> Result<usize> {
        let index = find("place", place, self.scenario.places())?;
        let error = || Error::input(format!("`{place}` is an area, and has no spots"));
        Some(index).filter(|_| self.scenario.places[index].area().is_none()).ok_or_else(error)
    }
}
