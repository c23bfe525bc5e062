//! The first view of a scenario: what its `[view]` asks for, with the flags of the command line over it.

use glam::{Vec2, Vec3};

use super::{
    Framing, HeatLayer, Look, Orbit, Sight,
    framing::{Aim, cut_over},
};
use crate::{
    error::{Result, Site},
    scenario::Scenario,
    sim::Simulation,
    world::Rect,
};

/// In metres: the width of a view that follows an agent, and the least room that a view of places has each way.
const AROUND_AN_AGENT: f32 = 24.0;
const AROUND_A_PLACE: f32 = 12.0;
/// A view of places is this many times their size.
const MARGIN: f32 = 1.15;

impl Look {
    /// From `layer` and `color` in the scenario's `[view]`.
    pub fn of_view(scenario: &Scenario) -> Result<Self> {
        let check = |written: &Option<(String, Site)>, is_of_ground: bool| {
            let Some((text, site)) = written else { return Ok(None) };
            let look = if is_of_ground { Self::parse(scenario, text, None) } else { colouring(scenario, text) };
            scenario.excuse(look.map(|_| Some(text.clone())).map_err(|error| error.at(site)))
        };
        let (layer, colour) = (check(&scenario.view.layer, true)?, check(&scenario.view.colour, false)?);
        Self::parse(scenario, layer.as_deref().unwrap_or("mood"), colour.as_deref())
    }
}

fn colouring(scenario: &Scenario, text: &str) -> Result<Look> {
    let is_of_ground = HeatLayer::parse(scenario, "color", text)?.run_map().is_some();
    Look::parse(scenario, "none", Some(text))
        .map_err(|error| if is_of_ground { error.help(format!("write `layer = \"{text}\"`")) } else { error })
}

impl Framing {
    /// `agent` is one that the command line asks to follow.
    pub fn staged(scenario: &Scenario, flags: Sight, agent: Option<u32>) -> Result<Self> {
        let (view, look) = (&scenario.view, Look::of_view(scenario)?);
        // A zoom that shows the whole map would be of no use about another point than its middle.
        let keeps_subject = flags.centre.is_none() && agent.is_none() && flags.zoom.is_none_or(|zoom| zoom > 1.0);
        let sight = Sight {
            centre: flags.centre.or(view.centre.filter(|_| keeps_subject)),
            tilt: flags.tilt.or(view.tilt),
            turn: flags.turn.or(view.turn.filter(|_| flags.tilt != Some(0.0))),
            ..flags
        };
        let mut framing = Self::parse(scenario, sight)?;
        if flags.layer.is_none() {
            framing.look = Look { agents: flags.colour.and(framing.look.agents).or(look.agents), ..look };
        }
        if flags.floor.is_none() {
            framing.orbit.cut = cut_over(&scenario.world, view.floor).unwrap_or(Orbit::UNCUT);
        }
        let width = view.width.or(view.follow.filter(|_| keeps_subject || agent.is_some()).map(|_| AROUND_AN_AGENT));
        framing.aim = Aim {
            places: if keeps_subject { view.places.clone() } else { Vec::new() },
            fits_places: flags.zoom.is_none() && width.is_none(),
            follows: agent.or(view.follow.filter(|_| keeps_subject)),
            span: width.filter(|_| flags.zoom.is_none()).map(|width| Vec2::X * width),
            height: None,
        };
        Ok(framing)
    }

    /// Looks at the places that it is aimed at. It takes a run to know where scattered spots are.
    pub fn on_places(mut self, simulation: &Simulation) -> Self {
        let points = Vec::from_iter(self.aim.places.iter().flat_map(|&place| corners_of(simulation, place)));
        if points.is_empty() {
            return self;
        }
        let height = points.iter().map(|point| point.z).fold(f32::MIN, f32::max);
        let seen = Rect::around(points.iter().map(|&point| self.orbit.project(point)));
        if self.aim.fits_places {
            self.aim.span = Some(((seen.max - seen.min) * MARGIN).max(Vec2::splat(AROUND_A_PLACE)));
        }
        // The floors above would hide the places.
        let world = &simulation.scenario.world;
        if self.orbit.cut == Orbit::UNCUT && world.heights()[1] > height + Orbit::HEADROOM {
            self.orbit.cut = height + Orbit::HEADROOM;
        }
        let middle = self.orbit.unproject(seen.middle(), height);
        self.look_at(middle.extend(height), world)
    }
}

/// Points of the plan that a place lies within.
fn corners_of(simulation: &Simulation, number: usize) -> Vec<Vec3> {
    let (world, place) = (&simulation.scenario.world, &simulation.scenario.places[number]);
    if let Some(area) = place.area() {
        let height = world.height_on(area.storey.as_ref(), area.anchor());
        return area.bounds.corners().map(|corner| corner.extend(height)).to_vec();
    }
    let reach = Rect { min: Vec2::ZERO, max: Vec2::ZERO }.grown(place.radius).corners();
    let spots = simulation.state.spots_of(number).map(|spot| world.in_plan(spot));
    spots.flat_map(|spot| reach.map(|corner| spot + corner.extend(0.0))).collect()
}
