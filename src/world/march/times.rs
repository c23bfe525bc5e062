//! The result of a march, and the direction field that it gives.

use glam::{IVec2, Vec4};

use super::{NO_WAY, QUARTER_TURN, THERE, Window};

/// The cost from each cell of a window to the nearest source, in cells.
pub(crate) struct Times<'a> {
    pub(super) window: &'a Window,
    pub(super) times: Vec<f32>,
    /// The same, continued into the doors. Empty if there are none.
    pub(super) with_doors: Vec<f32>,
}

impl Times<'_> {
    pub fn get(&self, cell: IVec2) -> f32 {
        let at = self.window.at(cell);
        // Only a door's own cells take doors into account.
        if self.times[at].is_finite() || self.with_doors.is_empty() { self.times[at] } else { self.with_doors[at] }
    }

    /// The way downhill from every cell, row by row.
    pub fn directions(&self) -> Vec<u8> {
        let (row, width) = (self.window.row(), self.window.size.x as usize);
        let first = self.window.at(self.window.origin);
        let mut field = vec![0; self.window.size.element_product() as usize];
        for (y, codes) in field.chunks_mut(width).enumerate() {
            self.encode_run(&self.times, first + y * row, codes);
        }
        for &(at, _) in self.window.doors.iter().filter(|door| self.times[door.0].is_infinite()) {
            let (x, y) = ((at - first) % row, (at - first) / row);
            self.encode_run(&self.with_doors, at, &mut field[y * width + x..][..1]);
        }
        field
    }

    /// Fills `codes` for the cells of one row from `at` on.
    fn encode_run(&self, times: &[f32], at: usize, codes: &mut [u8]) {
        for (at, codes) in (at..).step_by(4).zip(codes.chunks_mut(4)) {
            let four = |at: usize| Vec4::from_slice(&times[at..]);
            let time = four(at);
            let fall = |step: usize| {
                let (before, after) = (four(at - step), four(at + step));
                let fall = (time - before.min(after)).max(Vec4::ZERO);
                Vec4::select(before.cmple(after), -fall, fall)
            };
            let code = encode(fall(1), fall(self.window.row()));
            let code = Vec4::select(time.cmpeq(Vec4::ZERO), Vec4::splat(THERE.into()), code);
            let code = Vec4::select(time.cmpeq(Vec4::INFINITY), Vec4::splat(NO_WAY.into()), code);
            // Rounds as `round` does, which is a call into the C library on x86-64.
            let rounded = (code + 0.5f32.next_down()).to_array().map(|code| code as u8);
            codes.iter_mut().zip(rounded).for_each(|(code, rounded)| *code = rounded);
        }
    }
}

/// Four directions' places along the diamond |x| + |y| = 1, which decode without trigonometry.
fn encode(x: Vec4, y: Vec4) -> Vec4 {
    let x = x / (x.abs() + y.abs());
    Vec4::select(y.cmpge(Vec4::ZERO), 1.0 - x, 3.0 + x) * QUARTER_TURN
}
