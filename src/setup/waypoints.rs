//! Checks that agents who travel by waypoints can reach every waypoint, and their exits.

use glam::Vec2;

use super::Land;
use crate::{
    error::Result,
    scenario::{Scenario, Shape, Target},
};

pub(super) fn check(scenario: &Scenario, land: &Land) -> Result<()> {
    let (Some(waypoints), Some(Shape::Listed(spots))) =
        (&scenario.waypoints, scenario.places.first().map(|place| &place.shape))
    else {
        return Ok(());
    };
    if let Some(n) = spots.iter().rposition(|spot| land.island_at(spot.0) != land.island_at(spots[0].0)) {
        let [lost, first] = [n, 0].map(|n| waypoints.numbers[n]);
        let error =
            spots[n].1.error(format!("waypoint {lost} cannot be reached from waypoint {first}: walls are in the way"));
        return Err(error.help("open a way in the map, or move it"));
    }
    let is_used = scenario.actions.iter().any(|action| action.target == Target::Waypoint);
    let unvisited = scenario.places.iter().enumerate().filter(|&(n, _)| scenario.actions_to(n).next().is_none());
    for (_, exit) in unvisited.filter(|(_, place)| place.exit && is_used) {
        if !spots.iter().any(|spot| exit.holds(&scenario.world, spot.0)) {
            let error = exit.site.error(format!("the exit `{}` cannot be reached: no waypoint is in it", exit.name));
            return Err(error.help("see where they are with `madding check --out map.png`; walls may seal it off"));
        }
    }
    Ok(())
}

/// `starts` are where a group's agents begin.
pub(super) fn check_starts(scenario: &Scenario, land: &Land, group: usize, starts: &[Vec2]) -> Result<()> {
    let mut actions = scenario.actions.iter().filter(|action| action.groups.0 >> group & 1 == 1);
    let used = scenario.waypoints.as_ref().filter(|_| actions.any(|action| action.target == Target::Waypoint));
    let Some(island) = used.map(|waypoints| land.island_at(waypoints.graph.points[0])) else { return Ok(()) };
    if starts.iter().all(|&start| land.island_under(start) == island) {
        return Ok(());
    }
    let group = &scenario.groups[group];
    let error = group.spawn_site.error(format!("the waypoints cannot be reached from where `{}` start", group.name));
    Err(error.help("see where they are with `madding check --out map.png`; walls seal some of the start off"))
}
