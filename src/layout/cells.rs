//! The size of the spatial hash that bodies are sorted into.

use glam::{IVec2, Vec2};

use super::constants::{SORT_HEIGHT, SORT_WIDTH};

/// A neighbour query also meets the bodies of distant cells whose keys collide. The table is large enough that a walker
/// meets few such strays, and a query out to `sight` at most about `STRAYS_IN_SIGHT`.
const KEYS_PER_AGENT: u32 = 3;
const STRAYS_IN_SIGHT: u32 = 40;
/// Up to this many agents all share one cell.
/// Otherwise thousands of small copies would spend their time on empty tables.
const ONE_CELL: u32 = 16;

/// A cell's key is `(row * stride + column) % keys`. The table is sized by the population and not by the
/// map, so cells far apart may share a key; two that one agent can see at once never do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SortTable {
    pub cells: IVec2,
    pub stride: u32,
    /// The number of keys for one copy, which is a power of two.
    pub keys: u32,
}

impl SortTable {
    pub fn new(size: Vec2, agents: u32, sight: f32) -> Self {
        if agents <= ONE_CELL {
            return Self { cells: IVec2::ONE, stride: 1, keys: 1 };
        }
        let cells = (size / Vec2::new(SORT_WIDTH, SORT_HEIGHT)).ceil().as_ivec2().max(IVec2::ONE);
        let (columns, rows) = (cells.x as u32, cells.y as u32);
        let in_view = 2 * (sight / SORT_WIDTH).ceil() as u32 + 2;
        let cells_in_view = in_view * (2 * (sight / SORT_HEIGHT).ceil() as u32 + 1);
        let wanted = agents.saturating_mul(KEYS_PER_AGENT.max(cells_in_view / STRAYS_IN_SIGHT));
        let keys = wanted.max(in_view * in_view).min(columns * rows).next_power_of_two();
        Self { cells, stride: keys.isqrt().max(keys / rows).min(columns), keys }
    }
}
