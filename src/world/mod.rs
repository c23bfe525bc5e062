//! Maps, and everything that is worked out from one before a run: wall distances, regions, routes.
//!
//! Positions here are in metres from the map's top left corner.

mod grid;
pub(crate) mod hops;
pub(crate) mod march;
pub(crate) mod nearest;
pub(crate) mod regions;
pub(crate) mod text;
pub(crate) mod town;
pub(crate) mod walls;

pub(crate) use grid::{Grid, Rect};

/// Of an agent's body, in metres.
pub(crate) const RADIUS: f32 = 0.2;
/// The longest side of a world in metres, at which an `f32` still resolves a millimetre.
pub(crate) const MAX_SIDE: f32 = 10_000.0;
/// The longest side of a map in cells.
pub(crate) const MAX_CELLS: usize = 8192;
/// "No such thing", wherever an index is expected.
pub(crate) const NONE: u32 = u32::MAX;
