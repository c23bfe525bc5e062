//! The map pane: the picture of the crowd, and what the pointer does to it.

use egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::{UVec2, Vec2};

use super::{
    MAP_TEXTURE, Session,
    bubbles::Bubbles,
    camera::{Lens, from_egui},
    floors, overlay,
    session::Moment,
    theme,
};
use crate::{
    error::Result,
    gpu::Gpu,
    render::{Camera, Legends, Look, MOST_PIXELS, Renderer, Target},
    sim::probe::Nudge,
};

/// The poke that a click applies, instead of selecting an agent.
#[derive(Clone, Copy)]
pub(super) struct Armed {
    pub nudge: Nudge,
    pub radius: f32,
}

/// What the texture holds.
struct Drawn {
    moment: Moment,
    camera: Camera,
    look: Look,
    legends: Legends,
    bubbles: Bubbles,
}

pub(super) struct MapPane {
    pub camera: Lens,
    pub target: Target,
    drawn: Option<Drawn>,
    /// The position, radius and time of the last poke.
    ripple: Option<(Vec2, f32, f64)>,
}

impl MapPane {
    pub fn new(gpu: &Gpu) -> Self {
        Self { camera: Lens::default(), target: Target::new(gpu, UVec2::ONE), drawn: None, ripple: None }
    }

    /// Call when the run is replaced.
    pub fn forget(&mut self) {
        (self.drawn, self.ripple) = (None, None);
    }

    /// Fills the space that the panels have left, and returns its rectangle.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        look: &Look,
        lag: f32,
        armed: Option<Armed>,
    ) -> Result<Rect> {
        let pane = ui.available_rect_before_wrap();
        if pane.size().min_elem() < 2.0 {
            return Ok(pane);
        }
        let response = ui.allocate_rect(pane, Sense::CLICK | Sense::DRAG);
        if self.drawn.is_some() {
            self.steer(ui, &response);
            self.click(ui, &response, session, armed)?;
            session.refresh()?;
        }
        // In the middle of a tick there is nothing new to draw, so the overlays keep to the last picture.
        let stale = self.drawn.as_ref().filter(|_| session.simulation.is_mid_tick());
        let lag = stale.map_or(lag, |drawn| drawn.camera.lag);
        let selected = session.watched.selected().and_then(|id| Some((id, session.watched.position(id, lag)?)));
        if self.camera.glide(pane, ui.input(|input| input.stable_dt), selected) {
            ui.ctx().request_repaint();
        }
        if stale.is_none() {
            self.draw(session, look, lag, ui.pixels_per_point())?;
        }

        let (painter, now) = (ui.painter_at(pane), ui.input(|input| input.time));
        if let Some(Drawn { camera, legends, bubbles, .. }) = &self.drawn {
            let size = self.target.size.as_vec2() * camera.pixel / self.camera.scale;
            let shown = Rect::from_center_size(self.camera.project(camera.centre), size.to_array().into());
            if !shown.expand(1.0).contains_rect(pane) {
                painter.rect_filled(pane, 0.0, theme::VOID);
            }
            painter.image(MAP_TEXTURE, shown, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
            overlay::agents(&painter, &self.camera, session, lag);
            bubbles.draw(&painter, &self.camera, lag);
            overlay::ruler(&painter, &self.camera);
            overlay::legends(ui, pane, legends);
            floors::picker(ui, &mut self.camera, &session.simulation.scenario.world);
        }
        if let (Some(armed), Some(pointer)) = (armed, response.hover_pos()) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            overlay::reach(&painter, pointer, armed.radius / self.camera.scale);
        }
        self.ripple = self.ripple.filter(|&(centre, radius, at)| {
            overlay::ripple(&painter, self.camera.on_screen(centre), radius / self.camera.scale, (now - at) as f32)
        });
        Ok(pane)
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        /// `WHEEL` is the points of scrolling that zoom by a factor of e. The keys pan in points a second, and zoom in
        /// powers of e a second.
        const WHEEL: f32 = 170.0;
        const KEY_PAN: f32 = 700.0;
        const KEY_ZOOM: f32 = 1.5;
        if response.dragged_by(PointerButton::Secondary) || ui.input(|input| input.modifiers.shift) {
            self.camera.swing(response.drag_delta());
        } else {
            self.camera.pan(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            self.camera
                .zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / WHEEL).exp()), pointer);
        }
        if ui.ctx().egui_wants_keyboard_input() || ui.input(|input| input.modifiers.command) {
            return;
        }
        let held = |key| f32::from(ui.input(|input| input.key_down(key) || input.key_pressed(key)));
        let pressed = |key| i32::from(ui.input(|input| input.key_pressed(key)));
        let way = egui::vec2(held(Key::ArrowLeft) - held(Key::ArrowRight), held(Key::ArrowUp) - held(Key::ArrowDown));
        self.camera.pan(way * KEY_PAN * ui.input(|input| input.stable_dt.min(0.1)));
        let closer = pressed(Key::Plus).max(pressed(Key::Equals)) - pressed(Key::Minus);
        self.camera.zoom(KEY_ZOOM.powi(closer), response.rect.center());
        if pressed(Key::Home) + pressed(Key::Num0) > 0 {
            self.camera.fit();
        }
    }

    fn click(&mut self, ui: &Ui, response: &Response, session: &mut Session, armed: Option<Armed>) -> Result<()> {
        /// How far a click may miss by: in points, or if that is more, in metres.
        const REACH: (f32, f32) = (14.0, 0.42);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            return self.camera.in_world(pointer).map_or(Ok(()), |point| session.send_selected(point));
        }
        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return Ok(()) };
        if let Some(Armed { nudge, radius }) = armed {
            let Some(point) = self.camera.in_world(pointer) else { return Ok(()) };
            self.ripple = Some((point, radius, ui.input(|input| input.time)));
            return session.poke(point, radius, nudge);
        }
        if response.double_clicked() && session.watched.selected().is_some() {
            self.camera.close_in();
            return Ok(());
        }
        let reach = (REACH.0 * self.camera.scale).max(REACH.1) / self.camera.orbit.tilt.cos();
        let picked = self.camera.under_figure(pointer).map_or(Ok(None), |point| session.pick(point, reach))?;
        session.watched.select(picked);
        // Follow only close up: from afar an agent hardly moves, and centring on it would only make the map jump.
        self.camera.follows = picked.is_some() && REACH.0 * self.camera.scale < 2.0;
        Ok(())
    }

    /// Draws the crowd again, if anything about it has changed.
    fn draw(&mut self, session: &mut Session, look: &Look, lag: f32, pixels_per_point: f32) -> Result<()> {
        let gpu = &session.simulation.gpu;
        let points = from_egui(self.camera.pane.size());
        let most = (MOST_PIXELS as f32 / points.element_product()).sqrt() * 0.999;
        let longest = gpu.device.limits().max_texture_dimension_2d as f32 / points.max_element();
        let density = pixels_per_point.min(most).min(longest);
        let size = (points * density).round().as_uvec2().max(UVec2::ONE);
        if size != self.target.size {
            (self.target, self.drawn) = (Target::new(gpu, size), None);
        }
        if !session.renderer.fits(&self.target) {
            session.renderer = Renderer::new(&session.simulation, size.element_product().next_power_of_two())?;
        }
        let Lens { centre, orbit, scale, .. } = self.camera;
        let camera = Camera { centre, orbit, pixel: scale / density, copy: session.copy, lag };
        let moment = session.moment();
        if self.drawn.as_ref().is_none_or(|drawn| (drawn.moment, drawn.camera, &drawn.look) != (moment, camera, look)) {
            let legends = session.renderer.draw(&session.simulation, &self.target, camera, look)?;
            let bubbles = Bubbles::listen(session, &self.camera)?;
            self.drawn = Some(Drawn { moment, camera, look: look.clone(), legends, bubbles });
        }
        Ok(())
    }
}
