//! The one integration binary. Every test runs the real shaders; a missing adapter fails it.

mod actions;
mod bad_input;
mod command_line;
mod deals;
mod events;
mod formulas;
mod hard_cases;
mod maps;
mod measures;
mod paige;
mod pictures;
mod queues;
mod real_maps;
mod reference;
mod routes;
mod sensing;
mod shaders;
mod signals;
mod support;
mod ties;
mod town;
#[cfg(feature = "viewer")]
mod viewer;
mod walking;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
