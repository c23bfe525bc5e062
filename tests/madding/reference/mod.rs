//! Plain f64 versions of what the shaders compute, written from the sources and not from the shaders.

pub mod basic;
pub mod dijkstra;
pub mod formula;
pub mod paige;
pub mod surface;
