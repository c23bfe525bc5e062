//! Draws where agents stand at spots: their queues, their seats, and where their rides let off.

use glam::Vec2;

use super::{Blueprint, ink, panels::Panels};
use crate::{
    render::scale::Colour,
    scenario::{Scenario, Shape},
    setup::{Setup, Station},
    world::{RADIUS, Rect},
};

impl Blueprint {
    /// With no `setup`, it draws the lines and seats as the file gives them, since they may be what is at fault.
    pub(super) fn draw_stations(&mut self, scenario: &Scenario, panels: &Panels, setup: Option<&Setup>) {
        /// More labels than this for one place would hide the map.
        const MOST_LABELS: usize = 4;
        let in_plan = |position: Vec2| scenario.world.in_plan(position).truncate();
        for (number, place) in scenario.places.iter().enumerate() {
            let spots: Vec<Vec2> = match (setup, &place.shape) {
                (Some(setup), _) => setup.spots().of(number).iter().map(|spot| spot.position).collect(),
                (None, Shape::Listed(spots)) => spots.iter().map(|spot| spot.0).collect(),
                _ => Vec::new(),
            };
            let stations = setup.map(|setup| Station::all(scenario, number, setup.land(), setup.spots()));
            let (service, colour) = (&place.service, ink(number));
            for (n, &spot) in spots.iter().enumerate().take(place.given_spots() as usize) {
                let beside = |point: &Vec2| in_plan(spot) + (point - spot);
                self.turn_to(panels.showing(spot));
                if let Some(line) = service.lines.get(n) {
                    self.draw_path(&Vec::from_iter(line.points.iter().map(beside)), colour);
                }
                for seat in service.seats.get(n).into_iter().flat_map(|seats| &seats.points) {
                    let corners = Rect { min: beside(seat), max: beside(seat) }.grown(RADIUS);
                    let Rect { min, max } = corners;
                    self.draw_path(&[min, min.with_x(max.x), max, min.with_y(max.y), min], colour);
                }
                // A spot that is not built yet has no queue of its own to show.
                let is_there = setup.is_some_and(|setup| setup.spots().of(number)[n].is_reachable());
                let Some(station) = stations.as_ref().and_then(|all| all.get(n)).filter(|_| is_there) else { continue };
                station.line[..place.queue as usize].iter().for_each(|point| self.draw_body(beside(point), colour));
                let Some((ride, &first)) = service.ride.as_ref().zip(station.exits.first()) else { continue };
                let exits = Vec::from_iter(station.exits.iter().take(ride.batch as usize).copied().map(in_plan));
                self.turn_to(panels.showing(first));
                exits.iter().for_each(|&exit| self.draw_cross(exit, colour));
                if n < MOST_LABELS {
                    let bounds = Rect::around(exits);
                    self.label(&format!("{} lets off", place.name), bounds.middle().with_y(bounds.max.y + 1.0), bounds);
                }
            }
        }
    }

    fn draw_body(&mut self, point: Vec2, colour: Colour) {
        let at = self.on_canvas(point);
        self.canvas.stroke(at, at, (2.0 * RADIUS / self.pixel).clamp(1.5, 8.0), colour);
    }

    fn draw_cross(&mut self, point: Vec2, colour: Colour) {
        for arm in [Vec2::ONE, Vec2::ONE.perp()].map(|way| way * 0.7 * RADIUS) {
            self.canvas.stroke(self.on_canvas(point - arm), self.on_canvas(point + arm), 1.2, colour);
        }
    }
}
