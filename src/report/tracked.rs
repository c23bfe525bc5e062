//! A few agents of the first copy, read back once in each round of thinks. A mind changes no more often than that.

use crate::{
    error::Result,
    sim::{
        Simulation,
        probe::{Dossier, Probe},
    },
};

pub(crate) struct Tracked {
    ids: Vec<u32>,
    probe: Option<Probe>,
}

impl Tracked {
    pub fn new(mut ids: Vec<u32>) -> Self {
        ids.sort_unstable();
        ids.dedup();
        Self { ids, probe: None }
    }

    /// The tracked agents' states. Empty unless a round of thinks or the run has just ended.
    pub fn read(&mut self, simulation: &Simulation) -> Result<Vec<(u32, Dossier)>> {
        let (ticks, scenario) = (simulation.ticks, &simulation.scenario);
        if !ticks.is_multiple_of(scenario.think_ticks) && ticks != scenario.ticks() {
            return Ok(Vec::new());
        }
        let probe = match &self.probe {
            Some(probe) => probe,
            None => self.probe.insert(Probe::new(simulation)?),
        };
        Ok(self.ids.iter().copied().zip(probe.dossiers(simulation, 0, &self.ids)?).collect())
    }

    pub fn next_tick(simulation: &Simulation) -> u32 {
        (simulation.ticks + 1).next_multiple_of(simulation.scenario.think_ticks)
    }
}
