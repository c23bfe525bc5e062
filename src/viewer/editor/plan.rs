//! Converts between the window and the scenario's coordinates on the floor that is shown, and draws figures there.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke};
use glam::DVec2;

use super::figures::{Figure, Kind, Part};
use crate::{
    render::Orbit,
    scenario::World,
    viewer::{
        camera::{Lens, from_egui},
        theme,
    },
    world::{
        polygons::{Edge, encloses},
        stack::Floor,
    },
};

/// How far the pointer may miss by, in points.
pub(super) const REACH: f32 = 8.0;

/// What a new figure is drawn on.
#[derive(Clone, Default)]
pub(super) struct Surface {
    pub height: f32,
    /// The place's `floor`, in a world that has several.
    pub floor: Option<String>,
    /// Whether the place needs an `elevation`.
    pub is_mesh: bool,
}

pub(super) struct Plan<'a> {
    pub lens: &'a Lens,
    pub world: &'a World,
}

impl Plan<'_> {
    pub fn on_screen(&self, point: DVec2, height: f32) -> Pos2 {
        self.lens.project(self.world.local(&point.to_array()).as_vec2().extend(height))
    }

    /// The point that is seen at a point of the window, on a level surface of this height.
    pub fn point_at(&self, pointer: Pos2, height: f32) -> DVec2 {
        let Lens { centre, orbit, pane, scale, .. } = *self.lens;
        let local = centre.truncate() + orbit.unproject(from_egui(pointer - pane.center()) * scale, height - centre.z);
        self.world.origin + local.as_dvec2() / self.world.stretch
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.world.origin, self.world.origin + self.world.plan_size().as_dvec2() / self.world.stretch]
    }

    /// The highest floor under the cut. None on a flat map or a mesh.
    pub fn floor(&self) -> Option<&Floor> {
        let floors = &self.world.stack().filter(|stack| stack.floors.iter().all(|floor| !floor.is_mesh))?.floors;
        let under = floors.iter().rev().filter(|floor| floor.elevation < self.lens.orbit.cut - Orbit::HEADROOM / 2.0);
        under.max_by(|a, b| a.elevation.total_cmp(&b.elevation)).or(floors.first())
    }

    pub fn surface_at(&self, pointer: Pos2) -> Surface {
        let Some(stack) = self.world.stack() else { return Surface::default() };
        let hit = self.lens.in_world(pointer);
        let Some(shown) = self.floor() else {
            let height = hit.map_or(stack.heights[0], |hit| self.world.in_plan(hit).z);
            return Surface { height, floor: None, is_mesh: true };
        };
        // Floors of one height are shown together.
        let name = hit.and_then(|hit| self.world.floor_at(hit));
        let floor = stack.floors.iter().find(|it| it.elevation == shown.elevation && Some(&*it.name) == name);
        let floor = (stack.floors.len() > 1).then(|| floor.unwrap_or(shown).name.clone());
        Surface { height: shown.elevation, floor, is_mesh: false }
    }

    pub fn shows(&self, figure: &Figure) -> bool {
        match self.floor() {
            Some(floor) => (figure.height - floor.elevation).abs() < Orbit::HEADROOM / 2.0,
            None => figure.height < self.lens.orbit.cut,
        }
    }

    fn outline(&self, figure: &Figure) -> Vec<Pos2> {
        figure.outline().into_iter().map(|point| self.on_screen(point, figure.height)).collect()
    }

    /// How well the pointer is on a figure, if it is: a spot is best, then a line, and then the smallest area.
    pub fn rank(&self, figure: &Figure, pointer: Pos2) -> Option<f32> {
        let outline = self.outline(figure);
        let (corners, at) =
            (Vec::from_iter(outline.iter().map(|it| from_egui(it.to_vec2()))), from_egui(pointer.to_vec2()));
        let edges =
            Vec::from_iter(corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Edge { from, to }));
        let drawn = &edges[..edges.len() - usize::from(!figure.is_closed())];
        let is_near =
            corners[0].distance(at) < REACH || drawn.iter().any(|edge| edge.nearest(at).distance(at) < REACH / 2.0);
        match figure.part {
            Part::Spot(_) => is_near.then_some(-2.0),
            Part::Line(_) => is_near.then_some(-1.0),
            _ => (is_near || (figure.kind != Kind::Outline && encloses(&edges, at)))
                .then(|| egui::Rect::from_points(&outline).area()),
        }
    }

    pub fn draw(&self, painter: &Painter, figure: &Figure, is_selected: bool) {
        let colour = match figure.kind {
            _ if is_selected => theme::ACCENT,
            Kind::Wall | Kind::Outline => Color32::from_rgb(190, 198, 215),
            Kind::Door => Color32::from_rgb(240, 160, 90),
            Kind::Exit => Color32::from_rgb(100, 220, 150),
            Kind::Place => Color32::from_rgb(110, 180, 255),
        };
        let (outline, stroke) = (self.outline(figure), Stroke::new(if is_selected { 2.0 } else { 1.2 }, colour));
        if !egui::Rect::from_points(&outline).expand(REACH).intersects(painter.clip_rect()) {
            return;
        }
        match figure.part {
            Part::Spot(_) => drop(painter.circle(outline[0], 5.0, colour.gamma_multiply(0.4), stroke)),
            Part::Line(_) => painter.extend(Shape::dashed_line(&outline, stroke, 6.0, 4.0)),
            _ => {
                if figure.kind != Kind::Outline && (is_selected || matches!(figure.kind, Kind::Wall | Kind::Door)) {
                    painter.add(filled(
                        &outline,
                        colour.gamma_multiply(if figure.kind == Kind::Wall { 0.3 } else { 0.14 }),
                    ));
                }
                painter.add(Shape::closed_line(outline, stroke));
            }
        }
    }

    /// Draws lines at multiples of `step`, or at every second or fifth one and so on if they would be too close.
    pub fn draw_grid(&self, painter: &Painter, step: f64) {
        /// In points.
        const CLOSEST: f64 = 14.0;
        let height = self.floor().map_or(self.world.heights()[0], |floor| floor.elevation);
        let mut steps = (0..6).flat_map(|power| [1.0, 2.0, 5.0].map(|times| step * times * 10f64.powi(power)));
        let Some(step) = steps.find(|step| step * self.world.stretch >= CLOSEST * f64::from(self.lens.scale)) else {
            return;
        };
        let (pane, [low, high]) = (self.lens.pane, self.bounds());
        let seen = [pane.left_top(), pane.right_top(), pane.left_bottom(), pane.right_bottom()]
            .map(|it| self.point_at(it, height));
        let low = low.max(seen.into_iter().fold(DVec2::INFINITY, DVec2::min));
        let high = high.min(seen.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max));
        for axis in (0..2).filter(|_| low.cmplt(high).all()) {
            for n in (low[axis] / step).ceil() as i64..=(high[axis] / step).floor() as i64 {
                let ends = [low, high].map(|mut end| {
                    end[axis] = n as f64 * step;
                    self.on_screen(end, height)
                });
                painter.line_segment(ends, (1.0, Color32::from_white_alpha(12)));
            }
        }
    }
}

/// A polygon that need not be convex.
fn filled(corners: &[Pos2], colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    corners.iter().for_each(|&corner| mesh.colored_vertex(corner, colour));
    earcut::Earcut::new().earcut(corners.iter().map(|corner| [corner.x, corner.y]), &[], &mut mesh.indices);
    mesh
}
