//! The level: the world, its places, its counting lines and its waypoints.

pub(super) mod keys;
pub(super) mod lines;
pub(super) mod places;
pub(super) mod shapes;
pub(super) mod waypoints;
pub(super) mod world;
