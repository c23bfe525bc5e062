//! Checks the names, agents and points that a program gives.

use glam::{DVec2, DVec3, Vec2};

use super::Simulation;
use crate::{
    error::{Error, Result, shorten},
    layout::constants::NONE,
    world::stack::Pick,
};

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

pub(super) fn checked_radius(radius: f64) -> Result<f32> {
    Some(finite(radius)?)
        .filter(|&it| it >= 0.0)
        .ok_or_else(|| Error::input(format!("a radius of {radius} is below 0")))
}

impl Simulation {
    pub(super) fn check_copy(&self, copy: u32) -> Result<()> {
        let copies = self.scenario.copies;
        let error =
            || Error::input(format!("there is no copy {copy}")).help(format!("there are {copies}, numbered from 0"));
        if copy < copies { Ok(()) } else { Err(error()) }
    }

    /// The group that each of these agents is in now. It is an error if one is not in the world. It waits for the GPU.
    pub(super) fn groups_of_present(&self, agents: &[u32]) -> Result<Vec<usize>> {
        agents.iter().try_for_each(|&agent| self.check_agent(agent))?;
        let cells = ["select(NONE, row.mind.group, row.present)".to_owned()];
        let group = |(&agent, group): (&u32, u32)| {
            let error =
                || Error::input(format!("agent {agent} is not in the world")).help("it has left, or has yet to come");
            Some(group as usize).filter(|_| group != NONE).ok_or_else(error)
        };
        agents.iter().zip(self.gather(&cells, Some(agents))?.words()?).map(group).collect()
    }

    pub(super) fn check_agent(&self, agent: u32) -> Result<()> {
        let agents = self.plan.agents;
        if u64::from(agent) < agents {
            return Ok(());
        }
        Err(Error::input(format!("there is no agent {agent}")).help(format!("there are {agents}, numbered from 0")))
    }

    /// The nearest position to a point, within `reach` metres of it, that has ground and `is_fit`. Height counts too, so
    /// that a point just past the edge of a gallery does not drop to the floor below.
    pub(super) fn nearest_ground(
        &self,
        point: [f64; 3],
        reach: f64,
        is_fit: impl Fn(Vec2) -> bool,
    ) -> Result<Option<Vec2>> {
        /// The points and the golden angle of a spiral that covers a circle evenly.
        const POINTS: u32 = 2500;
        const TURN: f64 = 2.399_963;
        /// In metres: a stair's ground is within this of a character's feet.
        const STEP: f64 = 0.5;
        point.into_iter().try_for_each(|number| finite(number).map(drop))?;
        let (world, pick, point) = (&self.scenario.world, pick_at(Some(point[2]))?, DVec3::from(point));
        let mut best: Option<(f64, Vec2)> = None;
        for n in (0..=POINTS).map(f64::from) {
            let radius = reach * (n / f64::from(POINTS)).sqrt();
            if best.is_some_and(|best| best.0 <= radius) {
                break;
            }
            let plan = (point.truncate() + radius * DVec2::from_angle(TURN * n) - world.origin).as_vec2();
            let is_inside = plan.cmpge(Vec2::ZERO).all() && plan.cmple(world.plan_size()).all();
            if let Some(position) = is_inside.then(|| world.settle(plan, pick, true)).flatten().filter(|&it| is_fit(it))
            {
                let drop = world.stack().map_or(0.0, |_| ((world.locate(position).z - point.z).abs() - STEP).max(0.0));
                best = best.filter(|best| best.0 <= radius + drop).or(Some((radius + drop, position)));
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// Converts a point from the scenario's coordinates to a position on the map. It must be inside the world, and in a
    /// world with heights over some ground. A third number picks the nearest surface.
    pub(super) fn local(&self, point: &[f64]) -> Result<Vec2> {
        let (world, pick, point) = (&self.scenario.world, pick_at(point.get(2).copied())?, DVec2::from_slice(point));
        world.check_inside(point, "point")?;
        world.settle((point - world.origin).as_vec2(), pick, true).ok_or_else(|| {
            Error::input(format!("there is no ground at {},{}", point.x, point.y))
                .help("move the point, or give its height")
        })
    }
}

pub(super) fn pick_at(z: Option<f64>) -> Result<Pick> {
    Ok(Pick { floor: None, elevation: z.map(finite).transpose()? })
}
