//! Numbered pins that mark findings on a picture.

use glam::{DVec2, Vec2, Vec3, vec2};

use super::{
    canvas::{Canvas, Style},
    sheet::*,
};
use crate::{scenario::World, sim::Finding};

/// In the units of the layout.
const RADIUS: f32 = 14.0;
/// Their examples are wherever some agent happened to be.
const OF_NO_PLACE: [&str; 4] = ["bad_formula", "dead_action", "dominant_action", "mood_lock"];
/// More would hide the map.
const MOST: usize = 50;

pub(super) struct Pin {
    /// The finding's, from 1.
    pub number: usize,
    /// In the units of the layout: the place itself, and the pin's head, which stands clear of it and of other pins.
    point: Vec2,
    pub head: Vec2,
}

/// `project` gives where a point of the plan is in the pane, unless it is out of view.
pub(super) fn place(
    findings: &[Finding],
    world: &World,
    pane: Vec2,
    project: impl Fn(Vec3) -> Option<Vec2>,
) -> Vec<Pin> {
    let point_of = |finding: &Finding| {
        let position = finding.position.filter(|_| !OF_NO_PLACE.contains(&finding.kind.as_str()))?;
        project((DVec2::from(position) - world.origin).extend(finding.z.unwrap_or(0.0)).as_vec3())
    };
    let points = Vec::from_iter(findings.iter().zip(1..).filter_map(|(it, number)| Some((number, point_of(it)?))));
    let mut pins: Vec<Pin> = Vec::new();
    for &(number, point) in points.iter().take(MOST) {
        let mut spiral =
            (0..80).map(|n| point + Vec2::from_angle(1.1 * n as f32 - 0.9) * (3.2 + 0.12 * n as f32) * RADIUS);
        let is_clear = |head: &Vec2| {
            head.min(pane - *head).min_element() > 1.2 * RADIUS
                && pins.iter().all(|pin| pin.head.distance(*head) > 2.4 * RADIUS)
                && points.iter().take(MOST).all(|other| other.1.distance(*head) > 3.0 * RADIUS)
        };
        let head = spiral.find(is_clear).unwrap_or(point);
        pins.push(Pin { number, point, head });
    }
    pins
}

pub(super) fn draw(canvas: &mut Canvas, pins: &[Pin]) {
    for Pin { point, head, .. } in pins {
        for (more, colour) in [(3.0, BACKGROUND), (0.0, BRIGHT)] {
            canvas.stroke(*point, *head, 2.0 + more, colour);
            canvas.stroke(*point, *point, 7.0 + more, colour);
        }
    }
    pins.iter().for_each(|pin| draw_head(canvas, pin.head, pin.number));
}

/// Names the pinned findings, in as many lines as fit above `bottom`.
pub(super) fn list(canvas: &mut Canvas, corner: Vec2, bottom: f32, pins: &[Pin], findings: &[Finding]) {
    const LINE: f32 = 38.0;
    let fit = ((bottom - corner.y) / LINE) as usize;
    let shown = if pins.len() > fit { fit.saturating_sub(1) } else { pins.len() };
    let line = |n: usize| corner + vec2(0.0, LINE * (n as f32 + 0.5));
    for (n, &Pin { number, .. }) in pins.iter().enumerate().take(shown) {
        let Finding { kind, subject, .. } = &findings[number - 1];
        draw_head(canvas, line(n) + vec2(RADIUS, 0.0), number);
        let style = Style { colour: BRIGHT, room: COLUMN - 3.0 * RADIUS, ..NOTE };
        canvas.text(line(n) + vec2(3.0 * RADIUS, 6.0), &format!("{}: {subject}", kind.replace('_', " ")), style);
    }
    if shown < pins.len() {
        canvas.text(line(shown) + vec2(0.0, 6.0), &format!("+{} more", pins.len() - shown), NOTE);
    }
}

fn draw_head(canvas: &mut Canvas, at: Vec2, number: usize) {
    canvas.stroke(at, at, 2.0 * RADIUS + 5.0, BACKGROUND);
    canvas.stroke(at, at, 2.0 * RADIUS, BRIGHT);
    let style = Style { size: 20.0, colour: BACKGROUND, align: 0.5, room: 1.7 * RADIUS };
    canvas.text(at + vec2(0.0, 6.5), &number.to_string(), style);
}
