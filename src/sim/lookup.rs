//! Checks the names, agents and points that a program gives.

use glam::{DVec2, Vec2};

use super::Simulation;
use crate::error::{Error, Result, shorten};

/// The index of `name` in `names`, or an error that suggests a near match.
pub(super) fn find<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Result<usize> {
    let names = Vec::from_iter(names);
    names.iter().position(|&known| known == name).ok_or_else(|| {
        let error = Error::input(format!("unknown {what} `{}`", shorten(name)));
        error.help("the scenario has none").suggest(name, names)
    })
}

/// Converts to `f32` for the GPU. NaN, and anything beyond `formula::LARGEST`, is an error.
pub(super) fn finite(value: f64) -> Result<f32> {
    let is_held = value.abs() <= f64::from(crate::formula::LARGEST);
    is_held.then_some(value as f32).ok_or_else(|| Error::input(format!("{value:e} is not a number that can be used")))
}

impl Simulation {
    pub(super) fn check_agent(&self, agent: u32) -> Result<()> {
        let agents = self.plan.agents;
        if u64::from(agent) < agents {
            return Ok(());
        }
        Err(Error::input(format!("there is no agent {agent}")).help(format!("there are {agents}, numbered from 0")))
    }

    /// Converts a point from the scenario's coordinates to metres from the map's corner. It must be inside the world.
    pub(super) fn local(&self, point: [f64; 2]) -> Result<Vec2> {
        let point = DVec2::from(point);
        self.scenario.world.check_inside(point, "point").map(|()| (point - self.scenario.world.origin).as_vec2())
    }
}
