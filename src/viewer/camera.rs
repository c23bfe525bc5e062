//! Where the map pane looks, and how it glides there.

use egui::{Pos2, Rect};
use glam::{Vec2, Vec3};

use crate::{
    render::{
        Camera, Framing, Orbit, body_radius,
        framing::{extent_of, middle_of},
    },
    scenario::{Scenario, World},
};

/// In metres a point: the closest view, and the one that frames an agent.
const CLOSEST: f32 = 0.0012;
const ON_AN_AGENT: f32 = 0.008;
/// The furthest view is this many times the one that fits the map.
const FURTHEST: f32 = 3.0;
/// The time in which a glide gets two thirds of the way, in seconds.
const GLIDE: f32 = 0.11;
/// In metres above its feet.
const FIGURE_MIDDLE: f32 = 0.5;

pub(super) struct Lens {
    pub pane: Rect,
    /// In the plan, with a height.
    pub centre: Vec3,
    pub orbit: Orbit,
    /// In metres a point.
    pub scale: f32,
    /// Whether it keeps the selected agent in the middle.
    pub follows: bool,
    /// None until the first run has been built.
    world: Option<World>,
    wanted_scale: f32,
    /// The point of the pane that zooming holds still, as an offset from the pane's middle.
    anchor: Vec2,
    /// A centre if not the world's middle, and a zoom relative to fitting the whole map. While set, the view keeps them
    /// when the pane is resized.
    fitted: Option<(Option<Vec3>, f32)>,
    /// While it is fitted: the metres to keep in view each way, in place of the zoom.
    span: Option<Vec2>,
    /// The followed agent's id and its offset from the view's centre, which decays to zero.
    astray: Option<(u32, Vec3)>,
}

pub(super) fn from_egui(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            pane: Rect::ZERO,
            centre: Vec3::ZERO,
            orbit: Orbit::default(),
            scale: 0.0,
            follows: false,
            world: None,
            wanted_scale: 0.0,
            anchor: Vec2::ZERO,
            fitted: None,
            span: None,
            astray: None,
        }
    }
}

impl Lens {
    /// Cuts to a view of a new world.
    pub fn frame(&mut self, framing: &Framing, world: &World) {
        let fitted = Some((framing.centre.map(|_| framing.focus(world)), framing.zoom));
        *self = Self { world: Some(world.clone()), fitted, orbit: framing.orbit, pane: self.pane, ..Self::default() };
        (self.span, self.follows) = (framing.aim.span, framing.aim.follows.is_some());
    }

    /// Keeps the view for a new run, unless its world is of another size. Gives whether it was kept.
    pub fn carry_to(&mut self, world: &World) -> bool {
        let measure = |world: &World| (world.plan_size(), world.heights());
        let is_alike = self.world.as_ref().map(measure) == Some(measure(world));
        if is_alike {
            self.world = Some(world.clone());
        } else {
            self.frame(&Framing::of_whole(world), world);
        }
        is_alike
    }

    pub fn fit(&mut self) {
        (self.fitted, self.span, self.follows) = (Some((None, 1.0)), None, false);
    }

    fn fitting_scale(&self) -> f32 {
        let extent = self.world.as_ref().map_or(Vec2::ONE, |world| extent_of(world, self.orbit));
        (extent / (from_egui(self.pane.size()) - 16.0).max(Vec2::splat(16.0))).max_element()
    }

    fn in_plan(&self, position: Vec2) -> Vec3 {
        self.world.as_ref().map_or(position.extend(0.0), |world| world.in_plan(position))
    }

    /// Where a position on the map is in the window.
    pub fn on_screen(&self, position: Vec2) -> Pos2 {
        self.project(self.in_plan(position))
    }

    /// The same for the middle of a figure that stands there.
    pub fn figure_on_screen(&self, position: Vec2) -> Pos2 {
        self.project(self.in_plan(position) + Vec3::Z * FIGURE_MIDDLE)
    }

    pub fn project(&self, point: Vec3) -> Pos2 {
        self.pane.center() + egui::Vec2::from((self.orbit.project(point - self.centre) / self.scale).to_array())
    }

    /// The position on the map of the ground that is seen at a point of the window, if there is any.
    pub fn in_world(&self, pointer: Pos2) -> Option<Vec2> {
        let over = |height: f32| self.at_height(pointer, height);
        match self.world.as_ref().and_then(World::atlas) {
            Some((grid, stack)) => stack.hit(grid, self.orbit.cut, over),
            None => Some(over(0.0)),
        }
    }

    /// The same for the feet of a figure that is seen there.
    pub fn under_figure(&self, pointer: Pos2) -> Option<Vec2> {
        self.in_world(pointer + egui::vec2(0.0, FIGURE_MIDDLE * self.orbit.tilt.sin() / self.scale))
    }

    /// The point of the plan at this height that is seen at a point of the window.
    pub fn at_height(&self, pointer: Pos2, height: f32) -> Vec2 {
        let seen = from_egui(pointer - self.pane.center()) * self.scale;
        self.centre.truncate() + self.orbit.unproject(seen, height - self.centre.z)
    }

    /// Whether a point on the ground is neither cut away nor hidden by a floor above it.
    pub fn sees(&self, point: Vec3) -> bool {
        let has_more_above =
            self.world.as_ref().is_some_and(|it| it.heights()[1].min(self.orbit.cut) > point.z + Orbit::HEADROOM);
        let is_covered =
            || self.in_world(self.project(point)).is_some_and(|it| self.in_plan(it).z > point.z + Orbit::HEADROOM);
        point.z < self.orbit.cut && !(has_more_above && is_covered())
    }

    /// In points: the radius of an agent's head as it is drawn.
    pub fn figure_radius(&self, scenario: &Scenario) -> f32 {
        let camera = Camera { centre: self.centre, pixel: self.scale, orbit: self.orbit, copy: 0, lag: 0.0 };
        body_radius(scenario, camera, from_egui(self.pane.size()))
    }

    /// Turns the view round its centre, by so many points of a drag.
    pub fn swing(&mut self, points: egui::Vec2) {
        /// In radians a point.
        const SWING: f32 = 0.006;
        self.orbit.turn -= SWING * points.x;
        self.orbit.tilt = (self.orbit.tilt - SWING * points.y).clamp(0.0, Orbit::STEEPEST.to_radians());
    }

    /// Switches between the tilted view and that from straight above.
    pub fn toggle_tilt(&mut self) {
        let (tilt, turn) = if self.orbit.tilt > 0.0 { (0.0, 0.0) } else { (Orbit::USUAL_TILT, Orbit::USUAL_TURN) };
        (self.orbit.tilt, self.orbit.turn) = (tilt.to_radians(), turn.to_radians());
    }

    /// Shows the floor under this cut, in the middle of the view.
    pub fn cut_at(&mut self, cut: f32) {
        self.orbit.cut = cut;
        if self.fitted.is_none() && cut < Orbit::UNCUT {
            self.centre.z = cut - Orbit::HEADROOM;
        }
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        if points != egui::Vec2::ZERO {
            let size = self.world.as_ref().map_or(Vec2::ONE, World::plan_size);
            let centre = self.centre.truncate() - self.orbit.unproject(from_egui(points) * self.scale, 0.0);
            self.centre = centre.clamp(-0.1 * size, 1.1 * size).extend(self.centre.z);
            (self.fitted, self.follows) = (None, false);
        }
    }

    pub fn zoom(&mut self, factor: f32, about: Pos2) {
        if factor != 1.0 {
            let furthest = (FURTHEST * self.fitting_scale()).max(ON_AN_AGENT);
            self.wanted_scale = (self.wanted_scale / factor).clamp(CLOSEST, furthest);
            (self.fitted, self.anchor) = (None, from_egui(about - self.pane.center()));
        }
    }

    /// Follows the selected agent, from close enough to see its face.
    pub fn close_in(&mut self) {
        (self.wanted_scale, self.fitted, self.follows) = (self.wanted_scale.min(ON_AN_AGENT), None, true);
    }

    /// Advances the glide by `seconds`. `selected` is an agent's id and position. Returns whether it is still moving.
    pub fn glide(&mut self, pane: Rect, seconds: f32, selected: Option<(u32, Vec2)>) -> bool {
        self.pane = pane;
        let followed =
            selected.filter(|_| self.follows).map(|(id, at)| (id, self.in_plan(at) + Vec3::Z * FIGURE_MIDDLE));
        // The floors above a followed agent would hide it.
        if let Some((_, point)) = followed.filter(|_| self.world.as_ref().is_some_and(|world| world.stack().is_some()))
        {
            self.orbit.cut = (2.0 * (point.z - FIGURE_MIDDLE)).round() / 2.0 + Orbit::HEADROOM;
        }
        let whole = self.fitting_scale();
        let spanning = self.span.map(|span| (span / from_egui(pane.size()).max(Vec2::ONE)).max_element());
        if let Some((_, zoom)) = self.fitted {
            self.wanted_scale = spanning.map_or(whole / zoom, |scale| scale.min(whole)).max(CLOSEST);
        }
        // A span that takes in the whole map shows it in the middle, whatever it is aimed at.
        let shows_whole = self.fitted.is_some() && spanning.is_some_and(|scale| scale >= whole);
        let followed = followed.filter(|_| !shows_whole);
        let (before, centre_before) = (self.scale, self.centre);
        // A first frame has nowhere to glide from.
        let left = if before > 0.0 { (-seconds / GLIDE).exp() } else { 0.0 };
        let ratio = (before.max(CLOSEST) / self.wanted_scale).powf(left);
        self.scale = self.wanted_scale * if (ratio - 1.0).abs() < 1e-3 { 1.0 } else { ratio };
        // An offset shrinks by `left` on screen, whatever the zoom does meanwhile.
        let shrunk = |offset: Vec3| {
            Some(offset * left * (self.scale / before.max(CLOSEST)).min(1.0))
                .filter(|offset| offset.length() > 0.2 * self.scale)
        };
        let mut astray = None;
        if let Some((id, position)) = followed {
            let offset = self.astray.filter(|astray| astray.0 == id).map_or(self.centre - position, |astray| astray.1);
            astray = Some((id, shrunk(offset).unwrap_or_default()));
            self.centre = position + shrunk(offset).unwrap_or_default();
            // A close view stays where it is when the agent is let go.
            if let Some((centre, _)) = self.fitted.as_mut().filter(|_| self.span.is_some()) {
                *centre = Some(self.centre);
            }
        } else if let Some((centre, _)) = self.fitted {
            let centre = centre
                .filter(|_| !shows_whole)
                .or(self.world.as_ref().map(|world| middle_of(world, self.orbit)))
                .unwrap_or_default();
            self.centre = centre + shrunk(self.centre - centre).unwrap_or_default();
        } else {
            self.centre += self.orbit.unproject(self.anchor * (before - self.scale), 0.0).extend(0.0);
        }
        self.astray = astray;
        (self.scale, self.centre) != (before, centre_before)
    }
}
