//! Where the words of a mind lie. A binding holds 134 bytes for each of a million agents, and a pass may bind only eight
//! buffers. So a long mind runs on into `minds_upper`, after everyone's published records. Those lie together, since each is
//! read by all who see its agent.

use super::{Buffer, records::Published};
use crate::columns::Columns;

const PUBLISHED: usize = size_of::<Published>() / 4;

/// How many words of each mind are in `minds`, and how many in `minds_upper`. Both are whole fours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitStorage {
    pub near: usize,
    pub far: usize,
}

/// The order of the minds in both buffers. Those that think in one tick lie side by side, so that its passes stream
/// through them. `four_at` in the shaders is the same.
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

    /// The last few may be nobody's.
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

    /// The buffer that holds a word of a mind, the words of a row there, and which of them it is.
    pub fn place(self, word: usize) -> (Buffer, usize, usize) {
        match word.checked_sub(self.near) {
            None => (Buffer::Minds, self.near, word),
            Some(past) => (Buffer::MindsUpper, self.far, past),
        }
    }

    /// The buffer that holds a word of a mind, where the first row has it, and the words from one row to the next.
    pub fn place_in(self, rows: Rows, word: usize) -> (Buffer, usize, usize) {
        let (buffer, stride, at) = self.place(word);
        let start = if buffer == Buffer::MindsUpper { rows.agents * PUBLISHED } else { 0 };
        if rows.in_planes {
            (buffer, start + at / 4 * 4 * rows.len() + at % 4, 4)
        } else {
            (buffer, start + at, stride)
        }
    }

    /// For each four words of one agent's mind: their buffer, and the first of them there.
    pub fn fours(self, rows: Rows, index: usize) -> impl Iterator<Item = (Buffer, usize)> {
        let row = rows.of(index);
        (0..self.near + self.far).step_by(4).map(move |word| {
            let (buffer, first, stride) = self.place_in(rows, word);
            (buffer, first + row * stride)
        })
    }

    /// The words that `minds` and `minds_upper` take, if anyone is published.
    pub fn sizes(self, rows: Rows) -> [usize; 2] {
        [rows.len() * self.near, rows.agents * PUBLISHED + rows.len() * self.far]
    }

    /// Whole minds, as the contents of `minds` and of `minds_upper`.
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

    /// `minds_upper` may be empty if no mind runs on into it.
    pub fn join(self, rows: Rows, near: &[u32], minds_upper: &[u32]) -> Vec<u32> {
        let mut minds = Vec::with_capacity(rows.agents * (self.near + self.far));
        for (buffer, at) in (0..rows.agents).flat_map(|index| self.fours(rows, index)) {
            minds.extend_from_slice(&(if buffer == Buffer::Minds { near } else { minds_upper })[at..][..4]);
        }
        minds
    }
}
