//! Findings about movement: `unreachable`, `stuck` and `crush`.

use glam::{Vec2, Vec3};

use super::{Evidence, Found};
use crate::{
    layout::{constants::*, counters::of_action},
    scenario::{NOWHERE, Where},
};

impl Evidence<'_> {
    /// Sums the per-action counter `which` by destination. Gives each place's name, total, counters and a phrase for
    /// the message. An action with no single destination is listed under its own name.
    fn by_destination(&self, which: u32) -> Vec<(String, u64, Vec<u32>, String)> {
        let scenario = self.scenario();
        let mut all: Vec<(&str, bool, Vec<usize>)> = Vec::new();
        for (n, action) in
            scenario.actions.iter().enumerate().filter(|(n, _)| self.tallies.count(of_action(*n, which)) > 0)
        {
            let mut places = action.target.places(action.groups, scenario);
            places.dedup();
            let (name, is_place) =
                if let [only] = places[..] { (&scenario.places[only].name, true) } else { (&action.name, false) };
            match all.iter_mut().find(|known| (known.0, known.1) == (name, is_place)) {
                Some(known) => known.2.push(n),
                None => all.push((name, is_place, vec![n])),
            }
        }
        let summed = |(name, is_place, actions): (&str, bool, Vec<usize>)| {
            let counters = Vec::from_iter(actions.iter().map(|&action| of_action(action, which)));
            let names = Vec::from_iter(actions.iter().map(|&n| format!("`{}`", scenario.actions[n].name))).join(" or ");
            let phrase = if is_place { format!("`{name}`, for {names}") } else { format!("the target of {names}") };
            (name.to_owned(), counters.iter().map(|&counter| self.tallies.count(counter)).sum(), counters, phrase)
        };
        all.into_iter().map(summed).collect()
    }

    pub(super) fn unreachable(&self) -> Vec<Found> {
        let found = |(subject, count, counters, goal): (String, u64, Vec<u32>, String)| Found {
            kind: "unreachable",
            message: format!("{} found no way to {goal}", self.so_many(count)),
            hint: match self.scenario().world.stack() {
                None => {
                    "Look for a wall with no gap, a gap narrower than a body, a shut door, one-way ground or an obstacle. `madding check --out map.png` draws the level."
                }
                Some(_) => {
                    "Look for a missing or one-way link, a `barred_from`, a place at the wrong height, a shut door or an obstacle; on a mesh, also at `step` and `slope`. `madding check --out map.png` draws the floors."
                }
            },
            examples: self.tallies.examples(counters),
            subject,
            count,
        };
        self.by_destination(CUT_OFF).into_iter().map(found).collect()
    }

    pub(super) fn stuck(&self) -> Vec<Found> {
        let found = |(subject, count, counters, goal): (String, u64, Vec<u32>, String)| Found {
            kind: "stuck",
            message: format!("{} gained under 1 m in 20 s on the way to {goal}", self.so_many(count)),
            hint: "Widen the way, add another, or give the place a `capacity` or `servers`, so that they queue.",
            examples: self.tallies.examples(counters),
            subject,
            count,
        };
        let share = self.scenario().thresholds.stuck_share;
        self.by_destination(STUCK).into_iter().filter(|of| self.is_at_least(of.1, share)).map(found).collect()
    }

    pub(super) fn crushes(&self) -> Vec<Found> {
        let (count, examples) = (self.tallies.count(CRUSHED), self.tallies.examples([CRUSHED]));
        let place = examples.first().and_then(|first| self.place_near(first.position?));
        let limits = &self.scenario().thresholds;
        Vec::from_iter((count > 0).then(|| Found {
            kind: "crush",
            subject: place.unwrap_or(NOWHERE).to_owned(),
            count,
            message: format!(
                "{} spent {} s in a crowd of over {} a square metre{}",
                self.so_many(count),
                limits.crush_seconds,
                limits.crush_density,
                place.map(|name| format!(", first near `{name}`")).unwrap_or_default()
            ),
            hint: "Widen the way, or spread the crowd over more places or a longer time.",
            examples,
        }))
    }

    /// The name of the nearest place. A place that is only a spawn says little, so any other in range is preferred.
    fn place_near(&self, point: Vec2) -> Option<&str> {
        /// In metres.
        const FURTHEST: f32 = 30.0;
        const STOREY: f32 = 2.0;
        let (scenario, state) = (self.scenario(), &self.simulation.state);
        let ground = &state.ground;
        let at = ground.locate(point);
        let away = |to: Vec3| if (to.z - at.z).abs() < STOREY { at.distance(to) } else { f32::MAX };
        let distance = |place: usize| match scenario.places[place].area() {
            Some(area) => {
                let height = area.storey.as_ref().map_or(0.0, |it| at.z.clamp(it.heights[0], it.heights[1]));
                away(area.bounds.nearest(at.truncate()).extend(height))
            }
            None => state.spots_of(place).map(|spot| away(ground.locate(spot))).fold(f32::MAX, f32::min),
        };
        let is_only_a_start = |place| {
            scenario.actions_to(place).next().is_none()
                && scenario.groups.iter().any(|group| group.spawn == Some(Where::Place(place)))
        };
        let near = (0..scenario.places.len()).map(|place| (place, distance(place))).filter(|place| place.1 <= FURTHEST);
        let nearest = near.min_by_key(|&(place, away)| (is_only_a_start(place), away.to_bits()))?;
        Some(&scenario.places[nearest.0].name)
    }
}
