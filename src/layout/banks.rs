//! Where the words of a mind lie. A binding holds 134 bytes for each of a million agents, and a pass may bind only eight
//! buffers. So a long mind runs on into `annex`, after everyone's published records. Those lie together, since each is
//! read by all who see its agent.

use super::{Buffer, records::Published};
use crate::columns::Columns;

const PUBLISHED: usize = size_of::<Published>() / 4;

/// How many words of each mind are in `minds`, and how many in `annex`. Both are whole fours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Banks {
    pub near: usize,
    pub far: usize,
}

/// The order of the minds in both buffers. Those that think in one tick lie side by side, so that its passes stream
/// through them. `row_of` in the shaders is the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    pub agents: usize,
    pub think_ticks: usize,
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

impl Banks {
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
            Some(past) => (Buffer::Annex, self.far, past),
        }
    }

    /// The same for the first row, with the word counted from the buffer's start.
    pub fn place_in(self, rows: Rows, word: usize) -> (Buffer, usize, usize) {
        let (buffer, stride, at) = self.place(word);
        (buffer, stride, at + if buffer == Buffer::Annex { rows.agents * PUBLISHED } else { 0 })
    }

    /// The buffer and the byte at which one agent has a word.
    pub fn address(self, rows: Rows, index: u32, word: usize) -> (Buffer, u64) {
        let (buffer, stride, at) = self.place_in(rows, word);
        (buffer, 4 * (rows.of(index as usize) * stride + at) as u64)
    }

    /// The words that `minds` and `annex` take, if anyone is published.
    pub fn sizes(self, rows: Rows) -> [usize; 2] {
        [rows.len() * self.near, rows.agents * PUBLISHED + rows.len() * self.far]
    }

    /// Whole minds, as the contents of `minds` and of `annex`.
    pub fn split(self, rows: Rows, minds: &[u32], published: Published) -> [Vec<u32>; 2] {
        let [mut near, mut annex] = self.sizes(rows).map(|words| vec![0; words]);
        let (records, far) = annex.split_at_mut(rows.agents * PUBLISHED);
        bytemuck::cast_slice_mut(records).fill(published);
        for (index, mind) in minds.chunks(self.near + self.far).enumerate() {
            near[rows.of(index) * self.near..][..self.near].copy_from_slice(&mind[..self.near]);
            far[rows.of(index) * self.far..][..self.far].copy_from_slice(&mind[self.near..]);
        }
        [near, annex]
    }

    /// `annex` may be empty if no mind runs on into it.
    pub fn join(self, rows: Rows, near: &[u32], annex: &[u32]) -> Vec<u32> {
        let far = annex.get(rows.agents * PUBLISHED..).unwrap_or_default();
        let mut minds = Vec::with_capacity(rows.agents * (self.near + self.far));
        for row in (0..rows.agents).map(|index| rows.of(index)) {
            minds.extend_from_slice(&near[row * self.near..][..self.near]);
            minds.extend_from_slice(&far[row * self.far..][..self.far]);
        }
        minds
    }
}
