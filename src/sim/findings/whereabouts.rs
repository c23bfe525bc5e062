//! Names where a trouble is, and where its agents were going.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::{Evidence, Finding};
use crate::{
    scenario::{Place, Where},
    world::stack::Role,
};

/// In metres: how far from a jam a place may be to give it its name.
pub(super) const CLOSE_BY: f32 = 6.0;

/// Each action with how often it occurs, the commonest first.
pub(super) fn commonest(actions: impl Iterator<Item = usize>) -> Vec<(usize, usize)> {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    actions.for_each(|action| *counts.entry(action).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|action| usize::MAX - action.1);
    counts
}

pub(super) fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Evidence<'_> {
    /// The name of an action's place, or its own name if it has no single one.
    pub(super) fn destination_of(&self, action: usize) -> &str {
        let (scenario, action) = (self.scenario(), &self.scenario().actions[action]);
        let mut places = action.target.places(action.groups, scenario);
        places.dedup();
        if let [only] = places[..] { &scenario.places[only].name } else { &action.name }
    }

    /// The destination of the commonest of these actions, and a phrase for it and the next commonest.
    pub(super) fn goal_of(&self, actions: impl Iterator<Item = usize>) -> (&str, String) {
        let actions = commonest(actions);
        let phrase = |&(action, _): &(usize, usize)| match (
            self.destination_of(action),
            &self.scenario().actions[action].name,
        ) {
            (place, name) if std::ptr::eq(place, name.as_str()) => format!("the target of `{name}`"),
            (place, name) => format!("`{place}`, for `{name}`"),
        };
        (self.destination_of(actions[0].0), Vec::from_iter(actions.iter().take(3).map(phrase)).join(", or "))
    }

    pub(super) fn placed(&self, finding: Finding, point: Vec2) -> Finding {
        let (at, floor) = (self.scenario().world.locate(point), self.floor_of(point));
        let (position, z) = (Some([at.x, at.y].map(rounded)), floor.map(|_| rounded(at.z)));
        Finding { position, z, floor: floor.map(str::to_owned), ..finding }
    }

    /// The link that a point is on or at the mouth of.
    fn link_at(&self, point: Vec2) -> Option<&str> {
        let stack = self.scenario().world.stack()?;
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|step| point + 0.5 * step);
        let on_ground = around.into_iter().filter(|&at| self.context.grid().wall_distance(at, 0.1) > 0.0);
        on_ground.into_iter().find_map(|at| match stack.role_at(stack.cell_at(at)) {
            Role::Strip { link } => Some(stack.links[link].name.as_str()),
            _ => None,
        })
    }

    fn floor_of(&self, point: Vec2) -> Option<&str> {
        self.link_at(point).or(self.scenario().world.floor_at(point))
    }

    pub(super) fn name_at(&self, point: Vec2) -> Option<&str> {
        let place = || self.place_near(point, CLOSE_BY, false);
        self.link_at(point).or_else(|| place().map(|place| place.name.as_str()))
    }

    /// As in "21.5, 2.0 on `stair`" or "21.5, 2.0 (by `gate`)".
    pub(super) fn whereabouts(&self, point: Vec2) -> String {
        let (at, floor) = (self.scenario().world.locate(point), self.floor_of(point));
        let by = self.name_at(point).filter(|&name| Some(name) != floor).map(|name| format!(" (by `{name}`)"));
        let on = floor.map(|floor| format!(" on `{floor}`"));
        format!("{:.1}, {:.1}{}{}", at.x, at.y, on.unwrap_or_default(), by.unwrap_or_default())
    }

    /// The nearest place within `furthest` metres. One that is only a spawn says little, so it is the last
    /// choice, and none at all unless `or_start`.
    pub(super) fn place_near(&self, point: Vec2, furthest: f32, or_start: bool) -> Option<&Place> {
        /// In metres.
        const STOREY: f32 = 2.0;
        let (scenario, context) = (self.scenario(), self.context);
        let ground = &context.ground;
        let at = ground.locate(point);
        let away = |to: Vec3| if (to.z - at.z).abs() < STOREY { at.distance(to) } else { f32::MAX };
        let distance = |place: usize| match scenario.places[place].area() {
            Some(area) => {
                let height = area.storey.as_ref().map_or(0.0, |it| at.z.clamp(it.heights[0], it.heights[1]));
                away(area.bounds.nearest(at.truncate()).extend(height))
            }
            None => context.spots_of(place).map(|spot| away(ground.locate(spot))).fold(f32::MAX, f32::min),
        };
        let is_only_a_start = |place| {
            scenario.actions_to(place).next().is_none()
                && scenario.groups.iter().any(|group| group.spawn == Some(Where::Place(place)))
        };
        let near = (0..scenario.places.len()).map(|place| (place, distance(place))).filter(|place| place.1 <= furthest);
        let near = near.filter(|place| or_start || !is_only_a_start(place.0));
        let nearest = near.min_by_key(|&(place, away)| (is_only_a_start(place), away.to_bits()))?;
        Some(&scenario.places[nearest.0])
    }
}
