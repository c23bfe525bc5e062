//! Maps, and everything that the host works out from one: wall distances, regions, routes.
//!
//! Positions here are in metres from the map's top left corner. In a world with heights, the map is the atlas
//! that `stack` describes.

pub(crate) mod alike;
mod area;
mod building;
pub(crate) mod exits;
mod front;
mod gaps;
pub(crate) mod graph;
mod grid;
mod heights;
pub(crate) mod hops;
pub(crate) mod maps;
pub(crate) mod march;
pub(crate) mod maze;
pub(crate) mod mesh;
pub(crate) mod nearest;
mod obstacle;
pub(crate) mod outline;
mod patch;
pub(crate) mod polygons;
mod raster;
#[cfg(test)]
mod raster_tests;
pub(crate) mod regions;
pub(crate) mod stack;
pub(crate) mod terrain;
pub(crate) mod town;
pub(crate) mod walls;

pub(crate) use area::{Area, Form, Rect};
pub(crate) use grid::Grid;
pub(crate) use obstacle::Obstacle;
pub(crate) use patch::Patch;

/// The radius of an agent's body, in metres.
pub(crate) const RADIUS: f32 = 0.2;
/// The longest side of a world in metres, at which an `f32` still resolves a millimetre.
pub(crate) const MAX_SIDE: f32 = 10_000.0;
/// The longest side of a map in cells.
pub(crate) const MAX_CELLS: usize = 8192;
/// Work on a large map goes patch by patch, so that it stays in the processor's cache. This is a patch's side in cells.
pub(crate) const PATCH: i32 = 512;
/// The largest coordinate in a user's file, in metres.
pub(crate) const MAX_COORDINATE: f64 = 1e9;
/// "No such thing", wherever an index is expected.
pub(crate) const NONE: u32 = u32::MAX;
