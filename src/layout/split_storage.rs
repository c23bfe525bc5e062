//! How a mind is split over two buffers.
//!
//! A binding holds 134 bytes for each of a million agents, and a pass may bind only eight buffers. So a long mind
//! continues in `minds_upper`, after all agents' `Published` records. Those records lie together, since each is read by
//! everyone who sees its agent.

use super::{Buffer, records::Published};
use crate::columns::Columns;

const PUBLISHED: usize = size_of::<Published>() / 4;

/// How many words of each mind are in `minds` (`near`), and how many in `minds_upper` (`far`). Both are multiples of 4.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitStorage {
    pub near: usize,
    pub far: usize,
}

/// The order of the minds in both buffers. Those that think in one tick lie side by side, so that the tick's passes
/// stream through them. It must match `four_at` in the shaders.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    pub agents: usize,
    pub think_ticks: usize,
    /// See `Tuning::minds_in_planes`.
    pub in_planes: bool,
}

impl Rows {
    pub fn of(self, index: usize) -> usize {
        index % self.think_ticks * self.agents.div_ceil(self.think_ticks) + index / self.think_ticks
    }

    /// The number of rows. A few may be padding that belongs to no agent.
    pub fn len(self) -> usize {
        self.agents.next_multiple_of(self.think_ticks)
    }
}

impl SplitStorage {
    pub fn of(columns: &Columns) -> Self {
        const ALWAYS_NEAR: usize = 32;
        let words = columns.words();
        let near = (words + PUBLISHED).div_ceil(2).next_multiple_of(4).max(ALWAYS_NEAR).min(words);
        Self { near, far: words - near }
    }

    /// For a word of a mind: its buffer, the length of a row there, and the word's offset in the row.
    pub fn place(self, word: usize) -> (Buffer, usize, usize) {
        match word.checked_sub(self.near) {
            None => (Buffer::Minds, self.near, word),
            Some(past) => (Buffer::MindsUpper, self.far, past),
        }
    }

    /// For a word of a mind: its buffer, its offset there for row 0, and the stride between rows, in words.
    pub fn place_in(self, rows: Rows, word: usize) -> (Buffer, usize, usize) {
        let (buffer, stride, at) = self.place(word);
        let start = if buffer == Buffer::MindsUpper { rows.agents * PUBLISHED } else { 0 };
        if rows.in_planes {
            (buffer, start + at / 4 * 4 * rows.len() + at % 4, 4)
        } else {
            (buffer, start + at, stride)
        }
    }

    /// For each `vec4` of one agent's mind: its buffer, and its offset there in words.
    pub fn fours(self, rows: Rows, index: usize) -> impl Iterator<Item = (Buffer, usize)> {
        let row = rows.of(index);
        (0..self.near + self.far).step_by(4).map(move |word| {
            let (buffer, first, stride) = self.place_in(rows, word);
            (buffer, first + row * stride)
        })
    }

    /// The sizes of `minds` and `minds_upper` in words, including the `Published` records.
    pub fn sizes(self, rows: Rows) -> [usize; 2] {
        [rows.len() * self.near, rows.agents * PUBLISHED + rows.len() * self.far]
    }

    /// Splits whole minds into the contents of `minds` and of `minds_upper`.
    pub fn split(self, rows: Rows, minds: &[u32], published: Published) -> [Vec<u32>; 2] {
        let [mut near, mut minds_upper] = self.sizes(rows).map(|words| vec![0; words]);
        bytemuck::cast_slice_mut(&mut minds_upper[..rows.agents * PUBLISHED]).fill(published);
        for (index, mind) in minds.chunks(self.near + self.far).enumerate() {
            for ((buffer, at), four) in self.fours(rows, index).zip(mind.as_chunks::<4>().0) {
                (if buffer == Buffer::Minds { &mut near } else { &mut minds_upper })[at..][..4].copy_from_slice(four);
            }
        }
        [near, minds_upper]
    }

    /// Undoes `split`. `minds_upper` may be empty if no mind continues in it.
    pub fn join(self, rows: Rows, near: &[u32], minds_upper: &[u32]) -> Vec<u32> {
        let mut minds = Vec::with_capacity(rows.agents * (self.near + self.far));
        for (buffer, at) in (0..rows.agents).flat_map(|index| self.fours(rows, index)) {
            minds.extend_from_slice(&(if buffer == Buffer::Minds { near } else { minds_upper })[at..][..4]);
        }
        minds
    }
}
