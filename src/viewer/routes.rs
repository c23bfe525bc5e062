//! Draws the route that each watched agent is going to take, and the trail that it has left.

use egui::{Color32, Painter, Pos2, Shape};
use glam::Vec2;

use super::{Session, camera::Lens, theme, watch::Subject};
use crate::{render::Orbit, scenario::World, world::RADIUS};

const TRAIL: Color32 = Color32::from_rgb(120, 205, 255);

/// How strongly to draw something at a position: fully on the floor that is shown, and faintly on any other.
pub(super) fn visibility(lens: &Lens, world: &World, position: Vec2) -> f32 {
    let under_cut = lens.orbit.cut - world.in_plan(position).z;
    if lens.orbit.cut >= Orbit::UNCUT || (0.0..2.0 * Orbit::HEADROOM).contains(&under_cut) { 1.0 } else { 0.35 }
}

pub(super) fn draw(painter: &Painter, lens: &Lens, session: &Session, lag: f32) {
    let (watched, world) = (&session.watched, &session.simulation.scenario.world);
    for (_, subject) in watched.subjects() {
        let here = watched.position(subject.id, lag);
        let is_selected = watched.selected() == Some(subject.id);
        // The newest footstep may be ahead of where the agent is drawn.
        let footsteps = subject.footsteps.range(..session.simulation.ticks()).map(|(_, &position)| position);
        let trail = thinned(lens, world, here.into_iter().chain(footsteps.rev()));
        for (n, pair) in trail.windows(2).enumerate() {
            let recency = 1.0 - n as f32 / trail.len() as f32;
            let strength = pair[1].1 * (0.3 + 0.6 * recency) * if is_selected { 1.0 } else { 0.6 };
            painter.line_segment([pair[0].0, pair[1].0], (2.0, TRAIL.gamma_multiply(strength)));
        }
        let Some(here) = here.filter(|_| subject.has_route()) else { continue };
        let colour = if is_selected { theme::BRIGHT } else { theme::ACCENT };
        let route = thinned(lens, world, [here].into_iter().chain(ahead(subject, here).iter().copied()));
        route_line(painter, &route, colour);
        let mut end = route[route.len() - 1].0;
        let object = watched.person(subject.id).and_then(|person| watched.aim_of(person, lag));
        if let Some(object) = object.filter(|_| !subject.route.is_whole).map(|object| lens.on_screen(object)) {
            // Dots along a line that runs far out of the pane would be too many.
            if end.distance(object) < 2.0 * lens.pane.size().length() {
                painter.extend(Shape::dotted_line(&[end, object], colour, 6.0, 1.1));
            }
            end = object;
        }
        painter.circle(end, 4.0, colour, (1.5, theme::VOID));
    }
}

/// The part of a route that the agent has yet to walk. It was traced up to a second ago.
fn ahead(subject: &Subject, here: Vec2) -> &[Vec2] {
    /// More strides than an agent takes in that time.
    const RECENT: usize = 48;
    let points = &subject.route.points;
    let nearest = (0..points.len().min(RECENT)).min_by_key(|&n| points[n].distance(here).to_bits()).unwrap_or(0);
    &points[(nearest + 1).min(points.len() - 1)..]
}

/// Positions as points of the window, each with its visibility, and without those that are too near the last to matter.
/// The first position is the agent's, and the line starts clear of its face.
fn thinned(lens: &Lens, world: &World, positions: impl Iterator<Item = Vec2>) -> Vec<(Pos2, f32)> {
    let (mut points, mut positions) = (Vec::<(Pos2, f32)>::new(), positions.peekable());
    while let Some(position) = positions.next() {
        let point = lens.on_screen(position);
        if positions.peek().is_none() || points.last().is_none_or(|last| last.0.distance(point) >= 3.0) {
            points.push((point, visibility(lens, world, position)));
        }
    }
    let (Some(&(agent, _)), gap) = (points.first(), 1.4 * RADIUS / lens.scale) else { return points };
    let clear = points.iter().position(|point| point.0.distance(agent) > gap).unwrap_or(points.len());
    points.drain(..clear - 1);
    if let [first, second, ..] = &mut points[..] {
        first.0 = agent + (second.0 - agent).normalized() * gap;
    }
    points
}

/// A line with a dark edge, and arrowheads along it. They are counted from its end, so that they hold still.
fn route_line(painter: &Painter, route: &[(Pos2, f32)], colour: Color32) {
    const ARROW_EVERY: f32 = 70.0;
    let mut joint = None;
    for stretch in route.chunk_by(|a, b| a.1 == b.1) {
        let points = Vec::from_iter(joint.into_iter().chain(stretch.iter().map(|point| point.0)));
        joint = points.last().copied();
        painter.line(points.clone(), (4.5, theme::VOID.gamma_multiply(0.5 * stretch[0].1)));
        painter.line(points, (2.0, colour.gamma_multiply(stretch[0].1)));
    }
    let mut since_arrow = ARROW_EVERY / 2.0;
    for pair in route.windows(2).rev() {
        let (step, (tip, strength)) = (pair[1].0 - pair[0].0, pair[1]);
        since_arrow += step.length();
        if since_arrow >= ARROW_EVERY {
            let (back, side) = (tip - 6.0 * step.normalized(), 4.5 * step.normalized().rot90());
            painter.line(vec![back + side, tip, back - side], (2.0, colour.gamma_multiply(strength)));
            since_arrow = 0.0;
        }
    }
}
