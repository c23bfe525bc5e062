//! Where the map pane looks, and how it glides there.

use egui::{Pos2, Rect};
use glam::Vec2;

use crate::{render::Framing, scenario::World};

/// In metres a point: the closest view, and the one that frames an agent.
const CLOSEST: f32 = 0.0012;
const ON_AN_AGENT: f32 = 0.008;
/// The furthest view is this many times the one that fits the map.
const FURTHEST: f32 = 3.0;
/// The time in which a glide gets two thirds of the way, in seconds.
const GLIDE: f32 = 0.11;

pub(super) struct Lens {
    pub pane: Rect,
    pub centre: Vec2,
    /// In metres a point.
    pub scale: f32,
    /// Whether it keeps the selected agent in the middle.
    pub follows: bool,
    world: Vec2,
    wanted_scale: f32,
    /// The point of the pane that zooming holds still, as an offset from the pane's middle.
    anchor: Vec2,
    /// A centre, and a zoom relative to fitting the whole map. While set, the view keeps them when the pane is resized.
    fitted: Option<(Vec2, f32)>,
    /// The followed agent's id and its offset from the view's centre, which decays to zero.
    astray: Option<(u32, Vec2)>,
}

pub(super) fn from_egui(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            pane: Rect::ZERO,
            centre: Vec2::ZERO,
            scale: 0.0,
            follows: false,
            world: Vec2::ONE,
            wanted_scale: 0.0,
            anchor: Vec2::ZERO,
            fitted: None,
            astray: None,
        }
    }
}

impl Lens {
    /// Cuts to a view of a new world.
    pub fn frame(&mut self, framing: &Framing, world: &World) {
        let centre = framing.centre.map_or(world.size() / 2.0, |centre| (centre - world.origin).as_vec2());
        *self = Self { world: world.size(), fitted: Some((centre, framing.zoom)), pane: self.pane, ..Self::default() };
    }

    pub fn fit(&mut self) {
        (self.fitted, self.follows) = (Some((self.world / 2.0, 1.0)), false);
    }

    fn fitting_scale(&self) -> f32 {
        (self.world / (from_egui(self.pane.size()) - 16.0).max(Vec2::splat(16.0))).max_element()
    }

    pub fn on_screen(&self, point: Vec2) -> Pos2 {
        self.pane.center() + egui::Vec2::from(((point - self.centre) / self.scale).to_array())
    }

    pub fn in_world(&self, position: Pos2) -> Vec2 {
        self.centre + from_egui(position - self.pane.center()) * self.scale
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        if points != egui::Vec2::ZERO {
            self.centre = (self.centre - from_egui(points) * self.scale).clamp(-0.1 * self.world, 1.1 * self.world);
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
        let followed = selected.filter(|_| self.follows);
        if let Some((_, zoom)) = self.fitted {
            self.wanted_scale = (self.fitting_scale() / zoom).max(CLOSEST);
        }
        let (before, centre_before) = (self.scale, self.centre);
        // A first frame has nowhere to glide from.
        let left = if before > 0.0 { (-seconds / GLIDE).exp() } else { 0.0 };
        let ratio = (before.max(CLOSEST) / self.wanted_scale).powf(left);
        self.scale = self.wanted_scale * if (ratio - 1.0).abs() < 1e-3 { 1.0 } else { ratio };
        // An offset shrinks by `left` on screen, whatever the zoom does meanwhile.
        let shrunk = |offset: Vec2| {
            Some(offset * left * (self.scale / before.max(CLOSEST)).min(1.0))
                .filter(|offset| offset.length() > 0.2 * self.scale)
        };
        let mut astray = None;
        if let Some((id, position)) = followed {
            let offset = self.astray.filter(|astray| astray.0 == id).map_or(self.centre - position, |astray| astray.1);
            astray = Some((id, shrunk(offset).unwrap_or_default()));
            self.centre = position + shrunk(offset).unwrap_or_default();
        } else if let Some((centre, _)) = self.fitted {
            self.centre = centre + shrunk(self.centre - centre).unwrap_or_default();
        } else {
            self.centre += self.anchor * (before - self.scale);
        }
        self.astray = astray;
        (self.scale, self.centre) != (before, centre_before)
    }
}
