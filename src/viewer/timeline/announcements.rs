//! What is said over the map about time: the events that have just happened, the finding in view, and a seek's progress.

use std::f32::consts::TAU;

use egui::{Align2, Area, Color32, Id, Order, Painter, Pos2, Rect, RichText, Shape, Ui, vec2};
use glam::{Vec2, Vec3};

use super::{
    EVENT_COLOUR,
    events::{headline, places_of, reach_of},
    time_of,
};
use crate::{
    scenario::{Event, On},
    sim::{Simulation, firings::Firings},
    viewer::{Pace, Session, camera::Lens, theme},
};

/// For how many real seconds an event is shown. While paused, they are simulated ones.
const LINGER: f64 = 4.0;
const MOST_LINES: usize = 3;
/// In points: the height of a line, and the room that lines leave round an event's place.
const ROW: f32 = 38.0;
const CLEARANCE: f32 = 40.0;
/// A place with more spots than this is all over the map, and gets no rings.
const MOST_RINGS: usize = 16;

pub(in crate::viewer) fn announcements(ui: &Ui, session: &mut Session, pace: &Pace, lens: &Lens) {
    let (simulation, painter) = (&session.simulation, ui.painter_at(lens.pane));
    let (scenario, now) = (&simulation.scenario, simulation.ticks());
    // Above the ruler.
    let mut foot = lens.pane.center_bottom() - vec2(0.0, 48.0);
    let area = |id, foot| Area::new(id).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot);
    // A single step is not worth a word.
    if let Some(goal) = session.seeking().filter(|&goal| goal > now + 1) {
        let (line, left) = (format!("Seeking {}", time_of(scenario, goal)), scenario.seconds_in(goal - now));
        let contents = |ui: &mut Ui| {
            ui.spinner();
            ui.label(RichText::new(line).color(theme::BRIGHT));
            theme::note(ui, format!("{left:.0} s to go"));
            ui.button("Stop here").clicked()
        };
        let card = |ui: &mut Ui| theme::card().show(ui, |ui| ui.horizontal(contents).inner).inner;
        if area(Id::unique("seeking"), foot).order(Order::Foreground).show(ui.ctx(), card).inner {
            session.stop_seeking();
        }
        return;
    }

    let linger = scenario.ticks_in(LINGER * pace.real_time_factor().unwrap_or(1.0).max(0.5)).max(1);
    if let Some(visit) = session.findings.visit.as_ref().filter(|visit| visit.ticks.abs_diff(now) < linger) {
        visit.point.into_iter().for_each(|point| ring(&painter, lens, point, 2.0, 0.0, theme::WARNING));
    }
    let told = &session.events.told[..session.events.told.partition_point(|told| told.first <= now)];
    let (mut lines, mut places): (Vec<(&Firings, f32)>, Vec<Pos2>) = Default::default();
    for told in told.iter().rev().take_while(|told| now - told.first < linger) {
        if lines.len() < MOST_LINES && lines.iter().all(|line| line.0.event != told.event) {
            let age = ((now - told.first) as f32 - pace.lag()).max(0.0) / linger as f32;
            let opacity = if pace.paused { 1.0 } else { (5.0 * (1.0 - age)).min(1.0) };
            for (centre, radius) in circles_of(simulation, &scenario.events[told.event]) {
                ring(&painter, lens, centre, radius, (3.0 * age).fract(), EVENT_COLOUR.gamma_multiply(opacity));
                places.push(lens.project(centre));
            }
            lines.push((told, opacity));
        }
    }
    // The lines move up rather than hide the place that they tell of.
    let covered =
        Rect::from_center_size(foot - vec2(0.0, ROW * lines.len() as f32 / 2.0), vec2(300.0, ROW * lines.len() as f32));
    let hidden = places.iter().filter(|&&place| covered.expand(CLEARANCE).contains(place));
    foot.y = hidden.map(|place| place.y - CLEARANCE).fold(foot.y, f32::min);
    // An area for each line, so that each is centred.
    for (row, (told, opacity)) in lines.into_iter().enumerate() {
        area(Id::unique(("announcement", told.event)), foot - vec2(0.0, ROW * row as f32)).interactable(false).show(
            ui.ctx(),
            |ui| {
                ui.multiply_opacity(opacity);
                theme::card().stroke((1.0, EVENT_COLOUR)).inner_margin(egui::Margin::symmetric(12, 5)).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        let letters = (lens.pane.width() / 12.0).max(16.0) as usize;
                        let line = theme::short(&headline(scenario, told.event), letters);
                        ui.label(RichText::new(line).size(16.0).color(theme::BRIGHT));
                        reach_of(scenario, told).into_iter().for_each(|reach| drop(theme::note(ui, reach)));
                    });
                });
            },
        );
    }
}

/// The centre in the plan, and the radius in metres, of each circle in which an event happens.
fn circles_of(simulation: &Simulation, event: &Event) -> Vec<(Vec3, f32)> {
    let (scenario, mut circles) = (&simulation.scenario, Vec::new());
    let (world, reach) = (&scenario.world, if event.scene.on == On::Agents { event.scene.radius } else { 0.0 });
    for number in places_of(scenario, event) {
        let (place, spots) = (&scenario.places[number], simulation.state.spots_of_place[number].clone());
        if let Some(area) = place.area() {
            let middle = area.bounds.min.midpoint(area.bounds.max);
            let radius = (area.bounds.max - middle).max_element() + reach;
            circles.push((middle.extend(world.height_on(area.storey.as_ref(), middle)), radius));
        } else if spots.len() <= MOST_RINGS {
            let radius = reach.max(place.radius);
            circles.extend(spots.map(|spot| (world.in_plan(simulation.state.spots[spot as usize]), radius)));
        }
    }
    circles
}

/// A ring on the ground, and a ripple that spreads from it as `phase` goes from 0 to 1. Floors that are cut away have none.
fn ring(painter: &Painter, lens: &Lens, centre: Vec3, radius: f32, phase: f32, colour: Color32) {
    const CORNERS: u8 = 64;
    /// In points.
    const LEAST: f32 = 14.0;
    const RIPPLE: f32 = 22.0;
    if centre.z > lens.orbit.cut {
        return;
    }
    let circle = |radius: f32, stroke: (f32, Color32)| {
        let corner = |n| Vec2::from_angle(TAU * f32::from(n) / f32::from(CORNERS)).extend(0.0) * radius + centre;
        painter.add(Shape::closed_line((0..CORNERS).map(|n| lens.project(corner(n))).collect(), stroke));
    };
    let radius = radius.max(LEAST * lens.scale);
    circle(radius, (5.0, theme::VOID.gamma_multiply(f32::from(colour.a()) / 500.0)));
    circle(radius, (2.5, colour));
    circle(radius + phase * RIPPLE * lens.scale, (1.5, colour.gamma_multiply(1.0 - phase)));
}
