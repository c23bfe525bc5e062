//! Where the words of a mind lie. A binding holds 134 bytes for each of a million agents, and a pass may bind only eight
//! buffers. So a long mind runs on into `annex`, where it follows the agent's published record.

use super::{Buffer, records::Published};
use crate::columns::Columns;

const PUBLISHED: usize = size_of::<Published>() / 4;

/// How many words of each mind are in `minds`, and how many in `annex`. Both are whole fours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Banks {
    pub near: usize,
    pub far: usize,
}

impl Banks {
    pub fn of(columns: &Columns) -> Self {
        const ALWAYS_NEAR: usize = 32;
        let words = columns.words();
        let near = (words + PUBLISHED).div_ceil(2).next_multiple_of(4).max(ALWAYS_NEAR).min(words);
        Self { near, far: words - near }
    }

    pub fn annex_words(self) -> usize {
        PUBLISHED + self.far
    }

    /// The buffer that holds a word of a mind, the words that an agent has there, and which of them it is.
    pub fn place(self, word: usize) -> (Buffer, usize, usize) {
        match word.checked_sub(self.near) {
            None => (Buffer::Minds, self.near, word),
            Some(past) => (Buffer::Annex, self.annex_words(), PUBLISHED + past),
        }
    }

    /// The buffer and the byte at which one agent has a word.
    pub fn address(self, index: u32, word: usize) -> (Buffer, u64) {
        let (buffer, stride, at) = self.place(word);
        (buffer, 4 * (u64::from(index) * stride as u64 + at as u64))
    }

    /// Whole minds, as the contents of `minds` and of `annex`.
    pub fn split(self, minds: &[u32], published: Published) -> [Vec<u32>; 2] {
        let [mut near, mut annex] = [Vec::new(), Vec::new()];
        for mind in minds.chunks(self.near + self.far) {
            near.extend(&mind[..self.near]);
            annex.extend(bytemuck::cast::<_, [u32; PUBLISHED]>(published));
            annex.extend(&mind[self.near..]);
        }
        [near, annex]
    }

    pub fn join(self, near: Vec<u32>, annex: &[u32]) -> Vec<u32> {
        if self.far == 0 {
            return near;
        }
        let parts = near.chunks(self.near).zip(annex.chunks(self.annex_words()));
        parts.flat_map(|(near, annex)| near.iter().chain(&annex[PUBLISHED..])).copied().collect()
    }
}
