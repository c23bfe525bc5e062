//! The one integration binary. Every test runs the real shaders; a missing adapter fails it.

mod actions;
mod areas;
mod arrivals;
mod attention;
mod bad_input;
mod command_line;
mod companions;
mod contagion;
mod correlations;
mod damage;
mod deals;
mod doors;
mod emotions;
mod events;
mod expression;
mod facets;
mod floor_plans;
mod formulas;
mod hard_cases;
mod maps;
mod maze;
mod measures;
mod paige;
mod pictures;
mod planning;
mod populations;
mod queues;
mod reactions;
mod real_maps;
mod reference;
mod routes;
mod sensing;
mod shaders;
mod signals;
mod story;
mod support;
mod ties;
mod tiled;
mod town;
mod trajectory;
#[cfg(feature = "viewer")]
mod viewer;
mod walking;
mod waypoints;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
