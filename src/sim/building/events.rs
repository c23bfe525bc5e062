//! Carries out the events that build and clear places.
//!
//! Such an event only sets the place's variable of the world, on the GPU. The host reads those variables after each tick
//! at which one may have been set, and changes the map before the next. Events that have only a condition are followed
//! once a simulated second, so that the host need not wait for every tick.

use std::sync::Arc;

use crate::{
    error::Result,
    scenario::Event,
    setup::{Change, Fixtures, Placement},
    sim::Simulation,
};

impl Simulation {
    /// The first tick after `ticks` that has to be followed by [`follow_events`](Self::follow_events).
    pub(in crate::sim) fn next_building_after(&self, ticks: u32) -> u32 {
        let scenario = &self.scenario;
        let next = |event: &Event| {
            let first = scenario.ticks_in(event.at).max(1);
            match event.every.map(|every| scenario.ticks_in(every)) {
                _ if event.flag.is_some() => (ticks + 1).next_multiple_of(scenario.ticks_in(1.0)),
                _ if first > ticks => first,
                Some(period) => first.saturating_add((ticks + 1 - first).next_multiple_of(period)),
                None => u32::MAX,
            }
        };
        scenario.events.iter().filter(|event| event.builds).map(next).min().unwrap_or(u32::MAX)
    }

    /// Call this once a tick has been submitted.
    pub(in crate::sim) fn follow_events_if_due(&mut self) -> Result<()> {
        if self.next_building_after(self.ticks - 1) == self.ticks { self.follow_events() } else { Ok(()) }
    }

    /// Builds and clears places until the map agrees with their variables. It waits for the GPU.
    pub(in crate::sim) fn follow_events(&mut self) -> Result<()> {
        let (Some(site), Some((_, _, first))) = (&self.state.site, self.scenario.buildable().next()) else {
            return Ok(());
        };
        // The loader makes sure that all copies agree.
        let wanted = self.switches(0, first..first + self.scenario.buildable().count())?;
        let built = self.scenario.buildable().zip(&wanted).filter(|place| *place.1).map(|place| place.0.0).collect();
        let mut changes = Vec::new();
        for &index in site.history.built.symmetric_difference(&built) {
            let (key, is_present) = (Fixtures::key_of(index), built.contains(&index));
            match self.scenario.places[index].area() {
                Some(area) if is_present => {
                    changes.push(Change::PutUp { key, obstacle: Arc::new(self.scenario.world.obstacle_of(area)) })
                }
                Some(_) => changes.push(Change::TakeDown { key }),
                None => changes.extend(site.setup.spots().given[index].clone().map(|spot| Change::Spot {
                    spot,
                    now: Placement { is_present, ..site.first.spots[spot as usize] },
                })),
            }
        }
        if site.history.built == built {
            return Ok(());
        }
        let names = site.history.built.symmetric_difference(&built).map(|&n| self.scenario.places[n].name.as_str());
        let what = format!("cannot build or clear `{}` at {} s", Vec::from_iter(names).join("`, `"), self.seconds());
        let changed = self.change(&changes, |history| history.built = built);
        changed.inspect_err(|_| self.reset_built_variables()).map_err(|error| error.prefixed(what))
    }

    /// After a refused change, makes the variables agree with the map, so that the run can go on.
    fn reset_built_variables(&mut self) {
        self.state.site.iter_mut().for_each(|site| site.has_refused = true);
        let Some(site) = &self.state.site else { return };
        for (index, _, variable) in self.scenario.buildable() {
            self.write_world_variable(variable, site.history.built.contains(&index).into());
        }
    }
}
