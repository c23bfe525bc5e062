//! The level: the world, its floors and links, its places, its counting lines and its waypoints.

mod coordinates;
pub(super) mod floors;
pub(super) mod keys;
pub(super) mod lines;
pub(super) mod links;
pub(super) mod looks;
pub(super) mod places;
mod plans;
pub(super) mod service;
pub(super) mod shapes;
mod spot_values;
mod walls;
pub(super) mod waypoints;
mod ways;
pub(super) mod world;
