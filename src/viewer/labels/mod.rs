//! The words on the map: the names of agents and of places, and speech bubbles. They are laid out each frame, the most
//! important first, so that none covers another or a face.

mod board;
mod bubbles;
mod cast;
mod places;

use std::cell::RefCell;

use board::{Board, Memory};
use bubbles::Bubbles;
use cast::Cast;
use egui::Painter;
use glam::IVec2;
use places::Signs;

use super::{Session, camera::Lens, overlay::Shown, session::Moment};
use crate::error::Result;

#[derive(Default)]
pub(super) struct Labels {
    signs: Signs,
    cast: Cast,
    bubbles: Bubbles,
    /// The moment at which they were read, and roughly where the camera was and how close.
    read_at: Option<(Moment, IVec2, i32)>,
    memory: RefCell<Memory>,
}

impl Labels {
    /// Reads from the run whatever has changed. The simulation must be between ticks.
    pub fn refreshed(mut self, session: &Session, lens: &Lens) -> Result<Self> {
        /// In points: how far the camera can move before there may be others to hear.
        const STRIDE: f32 = 100.0;
        let moment = session.moment();
        let now =
            (moment, (lens.centre.truncate() / (STRIDE * lens.scale)).as_ivec2(), (4.0 * lens.scale.log2()) as i32);
        let before = self.read_at.replace(now);
        // Events and edits can add or remove spots.
        let stamp = |(_, _, edits): Moment| edits;
        let can_change = session.simulation.scenario.spots_change();
        if before.is_none_or(|(then, ..)| stamp(then) != stamp(moment) || (can_change && then != moment)) {
            self.signs = Signs::of(&session.simulation);
        }
        if before != Some(now) {
            self.cast = Cast::read(session, lens)?;
            self.bubbles = Bubbles::listen(session, lens, &self.cast)?;
        }
        Ok(self)
    }

    pub fn draw(&self, painter: &Painter, lens: &Lens, session: &Session, lag: f32) {
        let (mut memory, shows_names) = (self.memory.borrow_mut(), Shown::get(painter.ctx()).names);
        let figures = self.cast.figures(lens, session, lag, self.bubbles.speakers());
        let mut board = Board::new(painter, lens.pane, figures.values().copied().collect(), &mut memory);
        cast::name_watched(&mut board, session, &figures);
        self.bubbles.draw(&mut board, &figures);
        if shows_names {
            self.cast.name_others(&mut board, session, &figures);
            self.signs.draw(&mut board, lens, &session.simulation.scenario);
        }
    }
}
