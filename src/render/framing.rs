//! What a picture or a window is asked to show.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2, Vec3};

use super::{Look, Orbit, model::WALL_HEIGHT};
use crate::{
    error::{Error, Result, shorten},
    scenario::{Scenario, World},
    world::stack::Pick,
};

/// The options of `madding render` and `madding view` that say what to look at.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sight<'a> {
    pub layer: Option<&'a str>,
    pub colour: Option<&'a str>,
    pub centre: Option<DVec2>,
    pub zoom: Option<f64>,
    pub floor: Option<&'a str>,
    /// In degrees.
    pub tilt: Option<f64>,
    pub turn: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Framing {
    pub look: Look,
    /// In the scenario's coordinates; the middle of the map if none.
    pub centre: Option<DVec2>,
    /// 1 fits the whole map.
    pub zoom: f32,
    pub orbit: Orbit,
    pub aim: Aim,
}

/// What a scenario's `[view]` can ask for beyond a centre and a zoom.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aim {
    /// The places to look at, and whether they decide how much is in view.
    pub places: Vec<usize>,
    pub fits_places: bool,
    pub follows: Option<u32>,
    /// The metres that must be in view each way. It takes the place of the zoom, but shows no more than the whole map.
    pub span: Option<Vec2>,
    /// The height of the centre, if it is not that of the top floor in view.
    pub height: Option<f32>,
}

impl Default for Framing {
    fn default() -> Self {
        Self { look: Look::default(), centre: None, zoom: 1.0, orbit: Orbit::default(), aim: Aim::default() }
    }
}

impl Framing {
    pub const ZOOMS: RangeInclusive<f64> = 0.1..=10_000.0;
    pub const TILTS: RangeInclusive<f64> = 0.0..=Orbit::STEEPEST as f64;
    pub const TURNS: RangeInclusive<f64> = -360.0..=360.0;

    pub fn parse(scenario: &Scenario, Sight { layer, colour, centre, zoom, floor, tilt, turn }: Sight) -> Result<Self> {
        let look = Look::parse(scenario, layer.unwrap_or("mood"), colour)?;
        centre.map_or(Ok(()), |centre| scenario.world.check_inside(centre, "`--center`"))?;
        let tilt = tilt.unwrap_or(0.0) as f32;
        let turn = turn.map_or(if tilt > 0.0 { Orbit::USUAL_TURN } else { 0.0 }, |turn| turn as f32);
        let cut = floor.map_or(Ok(Orbit::UNCUT), |name| cut_for(&scenario.world, name))?;
        let orbit = Orbit { tilt: tilt.to_radians(), turn: turn.to_radians(), cut };
        Ok(Self { look, centre, zoom: zoom.unwrap_or(1.0) as f32, orbit, aim: Aim::default() })
    }

    /// A world with heights is tilted, so that its lower floors show.
    pub fn of_whole(world: &World) -> Self {
        let orbit =
            Orbit { tilt: Orbit::USUAL_TILT.to_radians(), turn: Orbit::USUAL_TURN.to_radians(), ..Orbit::default() };
        Self { orbit: world.stack().map_or(Orbit::default(), |_| orbit), ..Self::default() }
    }

    pub fn look_at(mut self, point: Vec3, world: &World) -> Self {
        (self.centre, self.aim.height) = (Some(world.origin + point.truncate().as_dvec2()), Some(point.z));
        self
    }

    /// The metres in a pixel, for a map of this many pixels.
    pub fn pixel(&self, world: &World, size: Vec2) -> f32 {
        let whole = (extent_of(world, self.orbit) / size).max_element();
        self.aim.span.map_or(whole / self.zoom, |span| (span / size).max_element().min(whole))
    }

    /// The point of the plan to look at, with its height.
    pub fn focus(&self, world: &World) -> Vec3 {
        let middle = middle_of(world, self.orbit);
        let Some(centre) = self.centre.map(|centre| (centre - world.origin).as_vec2()) else { return middle };
        if let Some(height) = self.aim.height {
            return centre.extend(height);
        }
        let top = world.heights()[1].min(self.orbit.cut - Orbit::HEADROOM);
        let ground = world.settle(centre, Pick { floor: None, elevation: Some(top) }, true);
        centre.extend(ground.map_or(middle.z, |position| world.in_plan(position).z))
    }
}

/// The least and the greatest height of what a view shows.
fn heights_in(world: &World, orbit: Orbit) -> [f32; 2] {
    let [low, high] = world.extremes();
    [low, (high + WALL_HEIGHT).min(orbit.cut).max(low)]
}

pub(crate) fn middle_of(world: &World, orbit: Orbit) -> Vec3 {
    let [low, high] = heights_in(world, orbit);
    (world.plan_size() / 2.0).extend(low.midpoint(high))
}

/// The room that the whole world takes in a view, in metres.
pub(crate) fn extent_of(world: &World, orbit: Orbit) -> Vec2 {
    let [low, high] = heights_in(world, orbit);
    orbit.extent_of(world.plan_size().extend(high - low))
}

/// Each floor's name and the height at which to cut the world to show it, from the lowest up. A mesh also has one for
/// each of its levels, named by its height.
pub(crate) fn cuts(world: &World) -> Vec<(String, f32)> {
    let Some(stack) = world.stack() else { return Vec::new() };
    let flat = stack.floors.iter().filter(|floor| !floor.is_mesh).map(|floor| (floor.name.clone(), floor.elevation));
    let is_new = |&&level: &&f32| flat.clone().all(|floor| (floor.1 - level).abs() > 0.1);
    let levels = stack.levels.iter().filter(is_new).map(|&level| (format!("{level:.1} m"), level));
    let mut cuts = Vec::from_iter(flat.clone().chain(levels).map(|(name, height)| (name, height + Orbit::HEADROOM)));
    cuts.sort_by(|a, b| a.1.total_cmp(&b.1));
    // Floors of one height are shown together.
    cuts.dedup_by(|later, first| {
        later.1 == first.1 && {
            first.0 = format!("{} and more", first.0.trim_end_matches(" and more"));
            true
        }
    });
    cuts
}

/// The height at which to cut the world to show a floor, or the ground at a height. None if neither is picked.
pub(super) fn cut_over(world: &World, pick: Pick) -> Option<f32> {
    let (grid, stack) = world.atlas()?;
    let of_floor = pick.floor.map(|floor| {
        let cells = stack.floors[floor].sheets.clone().flat_map(|sheet| stack.sheets[sheet].patch.iter());
        let own = cells.filter(|&cell| stack.twin_of(cell).is_none() && !grid.is_wall(cell));
        own.map(|cell| stack.tread(cell).height).fold(stack.heights[0], f32::max)
    });
    Some(of_floor.or(pick.elevation)? + Orbit::HEADROOM)
}

/// `floor` is a floor's name, or a height in metres.
fn cut_for(world: &World, floor: &str) -> Result<f32> {
    let Some(stack) = world.stack() else {
        return Err(Error::input("this world is one flat floor").help("leave out `--floor`"));
    };
    let elevation = floor.parse().ok().filter(|height: &f32| height.abs() < Orbit::UNCUT);
    cut_over(world, Pick { floor: stack.floors.iter().position(|it| it.name == floor), elevation }).ok_or_else(|| {
        Error::input(format!("`{}` is neither a floor nor a height", shorten(floor)))
            .suggest(floor, stack.floors.iter().map(|floor| floor.name.as_str()))
    })
}
