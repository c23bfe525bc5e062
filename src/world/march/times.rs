//! The arrival times from fast marching, and the flow field that they give.

use glam::{IVec2, Vec4};

use super::{NO_WAY, QUARTER_TURN, THERE, Window, solver::sides};

/// The cost from each cell of a window to the nearest source, in cells.
pub(crate) struct Times<'a> {
    pub(super) window: &'a Window,
    pub(super) times: Vec<f32>,
    /// `times`, continued into the doors' cells. Empty if there are no doors.
    pub(super) with_doors: Vec<f32>,
}

impl Times<'_> {
    pub fn get(&self, cell: IVec2) -> f32 {
        let at = self.window.at(cell);
        // Only a door's own cells take doors into account.
        if self.times[at].is_finite() || self.with_doors.is_empty() { self.times[at] } else { self.with_doors[at] }
    }

    /// The flow field: the downhill direction from every cell, row by row.
    pub fn directions(&self) -> Vec<u8> {
        let (row, width) = (self.window.row(), self.window.size.x as usize);
        let first = self.window.at(self.window.origin);
        // Each row is written four cells at a time, and the next row overwrites the excess.
        let cells = self.window.size.element_product() as usize;
        let mut field = vec![0; cells + 3];
        for y in 0..cells / width {
            for x in (0..width).step_by(4) {
                field[y * width + x..][..4].copy_from_slice(&four_codes(&self.times, first + y * row + x, row));
            }
        }
        field.truncate(cells);
        for &(at, _) in self.window.doors.iter().filter(|door| self.times[door.0].is_infinite()) {
            let (x, y) = ((at - first) % row, (at - first) / row);
            field[y * width + x] = self.code_at(&self.with_doors, at);
        }
        let is_near_barred = |at: usize| sides(at, row).iter().chain([&at]).any(|&at| self.window.barred[at] != 0);
        for (code, cell) in field.iter_mut().zip(self.window.cells()).filter(|_| !self.window.barred.is_empty()) {
            let at = self.window.at(cell);
            if self.times[at].is_finite() && is_near_barred(at) {
                *code = self.code_at(&self.times, at);
            }
        }
        for (at, code) in self.window.passages.rides_taken(&self.times) {
            field[(at - first) / row * width + (at - first) % row] = code;
        }
        field
    }

    /// The code of one cell, which never leads over a barred step.
    fn code_at(&self, times: &[f32], at: usize) -> u8 {
        let fall = self.window.barred().downhill(times, at);
        match times[at] {
            0.0 => THERE,
            f32::INFINITY => NO_WAY,
            _ => rounded(encode(Vec4::splat(fall.x), Vec4::splat(fall.y)))[0],
        }
    }
}

/// The codes of four cells in a row, from `at` on.
#[inline]
fn four_codes(times: &[f32], at: usize, row: usize) -> [u8; 4] {
    let four = |at: usize| Vec4::from_slice(&times[at..]);
    let time = four(at);
    let is_unreached = time.cmpeq(Vec4::INFINITY);
    if is_unreached.all() {
        return [NO_WAY; 4];
    }
    let fall = |step: usize| {
        let (before, after) = (four(at - step), four(at + step));
        let fall = (time - before.min(after)).max(Vec4::ZERO);
        Vec4::select(before.cmple(after), -fall, fall)
    };
    let code = Vec4::select(time.cmpeq(Vec4::ZERO), Vec4::splat(THERE.into()), encode(fall(1), fall(row)));
    rounded(Vec4::select(is_unreached, Vec4::splat(NO_WAY.into()), code))
}

/// Rounds as `f32::round` does, but without its call into the C library on x86-64.
#[inline]
fn rounded(code: Vec4) -> [u8; 4] {
    (code + 0.5f32.next_down()).to_array().map(|code| code as u8)
}

/// Encodes four directions as positions along the diamond |x| + |y| = 1, which decode without trigonometry.
fn encode(x: Vec4, y: Vec4) -> Vec4 {
    let x = x / (x.abs() + y.abs());
    Vec4::select(y.cmpge(Vec4::ZERO), 1.0 - x, 3.0 + x) * QUARTER_TURN
}
