//! The map pane: the picture of the crowd, and what the pointer does to it.

use egui::{Color32, CursorIcon, Id, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, TextureId, Ui};
use glam::{UVec2, Vec2};

use super::{
    MAP_TEXTURE, Session,
    camera::{Lens, from_egui},
    clicks, floors,
    fork::{Fork, Other, Side},
    keyboard,
    labels::Labels,
    overlay, routes,
    session::Moment,
    theme,
};
use crate::{
    error::Result,
    gpu::Gpu,
    render::{Camera, Legends, Look, MOST_PIXELS, Renderer, Scale, Target},
    sim::probe::Nudge,
};

/// The texture of the second picture, which a fork needs.
pub(super) const SECOND_MAP_TEXTURE: TextureId = TextureId::User(2);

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
    labels: Labels,
}

/// The picture of one run.
struct Picture {
    texture: TextureId,
    target: Target,
    drawn: Option<Drawn>,
}

pub(super) struct MapPane {
    /// Its pane is that of the active side of a fork.
    pub camera: Lens,
    /// The room that the map has, with both sides of a fork.
    pub whole: Rect,
    picture: Picture,
    /// The picture of a fork's other side, and its pane while there is one.
    beside: (Picture, Option<Rect>),
    /// The position, radius and time of the last poke.
    ripple: Option<(Vec2, f32, f64)>,
}

impl MapPane {
    pub fn new(gpu: &Gpu) -> Self {
        let [picture, beside] = [MAP_TEXTURE, SECOND_MAP_TEXTURE].map(|texture| Picture {
            texture,
            target: Target::new(gpu, UVec2::ONE),
            drawn: None,
        });
        Self { camera: Lens::default(), whole: Rect::ZERO, picture, beside: (beside, None), ripple: None }
    }

    pub fn targets(&self) -> [(TextureId, &Target); 2] {
        [&self.picture, &self.beside.0].map(|picture| (picture.texture, &picture.target))
    }

    /// Call when the run is replaced.
    pub fn forget(&mut self) {
        (self.picture.drawn, self.ripple) = (None, None);
    }

    /// Call when a fork's other side becomes the active one.
    pub fn switch_sides(&mut self) {
        std::mem::swap(&mut self.picture, &mut self.beside.0);
        self.beside.1.iter_mut().for_each(|pane| std::mem::swap(pane, &mut self.camera.pane));
        self.ripple = None;
    }

    /// Whether the main button has just gone down on a fork's other side.
    pub fn is_pressed_beside(&self, ui: &Ui) -> bool {
        let pressed = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
        let is_uncovered = |at: &Pos2| ui.ctx().layer_id_at(*at).is_none_or(|layer| layer == ui.layer_id());
        pressed.filter(is_uncovered).zip(self.beside.1).is_some_and(|(at, pane)| pane.contains(at))
    }

    /// Fills the space that the panels have left, and returns the rectangle of the active side.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        fork: &mut Fork,
        look: &Look,
        lag: f32,
        armed: Option<Armed>,
    ) -> Result<Rect> {
        self.whole = ui.available_rect_before_wrap();
        if self.whole.size().min_elem() < 2.0 {
            return Ok(self.whole);
        }
        let (pane, beside) = fork.split(ui, self.whole, session, self.remark_on_scales());
        self.beside.1 = beside;
        // A side keeps its id when it becomes the active one, so that the press which made it so goes on as a click.
        let sense = |pane, side: Side| ui.interact(pane, Id::unique(("map", side)), Sense::CLICK | Sense::DRAG);
        let response = sense(pane, fork.active().unwrap_or(Side::A));
        if let Some((beside, other)) = beside.zip(fork.other.as_ref()) {
            self.drag_and_scroll(ui, &sense(beside, other.side), pane.min - beside.min);
        }
        ui.advance_cursor_after_rect(self.whole);
        if self.picture.drawn.is_some() {
            self.drag_and_scroll(ui, &response, egui::Vec2::ZERO);
            self.steer(ui, &response);
            self.click(ui, &response, session, armed)?;
            session.refresh()?;
        }
        // In the middle of a tick there is nothing new to draw, so the overlays keep to the last picture.
        let stale = self.picture.drawn.as_ref().filter(|_| session.simulation.is_mid_tick());
        let lag = stale.map_or(lag, |drawn| drawn.camera.lag);
        let selected = session.watched.selected().and_then(|id| Some((id, session.watched.position(id, lag)?)));
        if self.camera.glide(pane, ui.input(|input| input.stable_dt), selected) {
            ui.ctx().request_repaint();
        }
        if stale.is_none() {
            self.picture.draw(&self.camera, session, look, lag, ui.pixels_per_point())?;
        }
        match beside.zip(fork.other.as_mut()) {
            Some((beside, other)) => self.show_beside(ui, beside, other, session, look, lag)?,
            None => self.beside.0.drawn = None,
        }

        let (painter, now) = (ui.painter_at(pane), ui.input(|input| input.time));
        self.picture.paint(&painter, &self.camera, session, lag);
        if let Some(Drawn { legends, .. }) = &self.picture.drawn {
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

    /// Shows a fork's other side through the same camera. While that side catches up, its last picture stays.
    fn show_beside(
        &mut self,
        ui: &Ui,
        pane: Rect,
        other: &mut Other,
        active: &Session,
        look: &Look,
        lag: f32,
    ) -> Result<()> {
        let (picture, painter) = (&mut self.beside.0, ui.painter_at(pane));
        let (is_waiting, active_pane) = (other.is_yet_to_begin(active), std::mem::replace(&mut self.camera.pane, pane));
        if other.is_in_step(active) {
            let (look, lag) = (other.look(look)?, if is_waiting { 0.0 } else { lag });
            picture.draw(&self.camera, &mut other.session, &look, lag, ui.pixels_per_point())?;
        }
        picture.paint(&painter, &self.camera, &other.session, picture.drawn.as_ref().map_or(0.0, |it| it.camera.lag));
        if is_waiting {
            painter.rect_filled(pane, 0.0, theme::VOID.gamma_multiply(0.6));
        }
        self.camera.pane = active_pane;
        Ok(())
    }

    /// A formula's scale follows the values in its run, so the active side's legend may not hold for the other.
    fn remark_on_scales(&self) -> Option<String> {
        let [ours, theirs] = [&self.picture, &self.beside.0].map(|picture| picture.drawn.as_ref());
        let (ours, theirs) = (&ours?.legends, &theirs?.legends);
        let differing =
            [(&ours.heat, &theirs.heat), (&ours.agents, &theirs.agents)].into_iter().find(|it| it.0 != it.1);
        let theirs = differing?.1.as_ref()?;
        Some(match &theirs.scale {
            Scale::Ramp(_, [low, _, high]) => format!("its colours run from {low} to {high}"),
            _ => format!("its colours show {}", theirs.title),
        })
    }

    /// `shift` takes a point of the response's pane to the same point of the camera's.
    fn drag_and_scroll(&mut self, ui: &Ui, response: &Response, shift: egui::Vec2) {
        /// The points of scrolling that zoom by a factor of e.
        const WHEEL: f32 = 170.0;
        if response.dragged_by(PointerButton::Secondary) || ui.input(|input| input.modifiers.shift) {
            self.camera.swing(response.drag_delta());
        } else {
            self.camera.pan(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / WHEEL).exp());
            self.camera.zoom(factor, pointer + shift);
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        /// The keys pan in points a second, and zoom by this factor a press.
        const KEY_PAN: f32 = 700.0;
        const KEY_ZOOM: f32 = 1.5;
        if ui.ctx().egui_wants_keyboard_input() || ui.input(|input| input.modifiers.command) {
            return;
        }
        let held = |key| f32::from(ui.input(|input| input.key_down(key) || input.key_pressed(key)));
        let pressed = |key| keyboard::presses(ui, key) as i32;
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
        // A double-click is about the agent that its first click picked, since the map may have moved since.
        let is_double = response.double_clicked() || response.triple_clicked();
        if !is_double || clicks::releases(ui) > 1 || session.watched.selected().is_none() {
            let reach = (REACH.0 * self.camera.scale).max(REACH.1) / self.camera.orbit.tilt.cos();
            let picked = self.camera.under_figure(pointer).map_or(Ok(None), |point| session.pick(point, reach))?;
            session.watched.select(picked);
            // Follow only close up: from afar an agent hardly moves, and centring on it would only make the map jump.
            self.camera.follows = picked.is_some() && REACH.0 * self.camera.scale < 2.0;
        }
        if is_double && session.watched.selected().is_some() {
            self.camera.close_in();
        }
        Ok(())
    }
}

impl Picture {
    /// Paints the picture, and whatever is drawn over every run that is shown.
    fn paint(&self, painter: &Painter, lens: &Lens, session: &Session, lag: f32) {
        let Some(Drawn { camera, labels, .. }) = &self.drawn else { return };
        let size = self.target.size.as_vec2() * camera.pixel / lens.scale;
        let shown = Rect::from_center_size(lens.project(camera.centre), size.to_array().into());
        if !shown.expand(1.0).contains_rect(lens.pane) {
            painter.rect_filled(lens.pane, 0.0, theme::VOID);
        }
        painter.image(self.texture, shown, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
        routes::draw(painter, lens, session, lag);
        overlay::agents(painter, lens, session, lag);
        labels.draw(painter, lens, session, lag);
    }

    /// Draws the crowd again, if anything about it has changed.
    fn draw(&mut self, lens: &Lens, session: &mut Session, look: &Look, lag: f32, pixels_per_point: f32) -> Result<()> {
        let gpu = &session.simulation.gpu;
        let points = from_egui(lens.pane.size());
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
        let Lens { centre, orbit, scale, .. } = *lens;
        let camera = Camera { centre, orbit, pixel: scale / density, copy: session.copy, lag };
        let moment = session.moment();
        if self.drawn.as_ref().is_none_or(|drawn| (drawn.moment, drawn.camera, &drawn.look) != (moment, camera, look)) {
            let legends = session.renderer.draw(&session.simulation, &self.target, camera, look)?;
            let labels = self.drawn.take().map(|drawn| drawn.labels).unwrap_or_default();
            let labels = labels.refreshed(session, lens)?;
            self.drawn = Some(Drawn { moment, camera, look: look.clone(), legends, labels });
        }
        Ok(())
    }
}
