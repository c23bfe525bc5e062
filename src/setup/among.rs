//! Deals a scattered place's spots out among points of the map, such as the doors of its homes.

use fastrand::Rng;
use glam::Vec2;

use super::{Land, neighbourhoods::Neighbourhoods};
use crate::scenario::Place;

/// None if the place has no such points in the largest connected area. Each point gets a spot before any gets a second,
/// and later ones stand around it, since a crowd cannot share one point.
pub(super) fn spots(
    place: &Place,
    land: &Land,
    near: Option<&(u32, Neighbourhoods)>,
    rng: &mut Rng,
) -> Option<Vec<Vec2>> {
    /// In square metres.
    const ROOM_FOR_EACH: f32 = 4.0;
    const TRIES: usize = 30;
    let is_open = |point: &Vec2| land.can_stand(*point) && land.island_at(*point) == land.regions.mainland;
    let is_near = |point: &Vec2| near.is_none_or(|(near, all)| all.at(*point) == Some(*near));
    let (mut points, others): (Vec<Vec2>, _) = place.among.iter().copied().filter(is_open).partition(is_near);
    if points.is_empty() {
        points = Some(others).filter(|others| !others.is_empty())?;
    }
    rng.shuffle(&mut points);
    let spot = |n: usize| {
        let (point, earlier) = (points[n % points.len()], n / points.len());
        let reach = (earlier as f32 * ROOM_FOR_EACH / std::f32::consts::PI).sqrt();
        let guesses = std::iter::repeat_with(|| point + (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach);
        guesses.take(TRIES).find(is_open).unwrap_or(point)
    };
    Some((0..place.given_spots() as usize).map(spot).collect())
}
