//! The one integration binary. Every test runs the real shaders; a missing adapter fails it.

mod actions;
mod areas;
mod arrivals;
mod attention;
mod bad_input;
mod benchmark;
mod command_line;
mod companions;
mod contagion;
mod correlations;
mod damage;
mod deals;
mod doors;
mod embedding;
mod emotions;
mod events;
mod explanations;
mod expression;
mod facets;
mod findings;
mod floor_plans;
mod formulas;
#[cfg(unix)]
mod gpu_check;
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
mod reports;
mod roster;
mod routes;
mod sensing;
mod shaders;
mod signals;
mod snapshots;
mod story;
mod support;
mod sweeps;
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
