//! A crowd simulator in which every agent has a personality, a mood, ties and a face, all kept and
//! updated on the GPU.
//!
//! Load a [`Scenario`], start a [`Simulation`], step it, and ask for a [`Summary`] or for its [`Agents`].
//!
//! ```
//! use madding::{Overrides, Scenario, Simulation};
//!
//! let town = Scenario::load("town", &Overrides::new().agents(1000))?;
//! let mut simulation = Simulation::new(&town)?;
//! simulation.step(100)?;
//! for agent in simulation.agents()?.iter().take(3) {
//!     println!("{:?} is at {:?} and feels {:?}", agent.action(), agent.position(), agent.value("pleasantness"));
//! }
//! assert_eq!(simulation.summary()?.seconds, 10.0);
//! # Ok::<(), madding::Error>(())
//! ```
//!
//! A game does not wait, so it runs the simulation in a [`Crowd`]. Between ticks it [injects](Simulation::inject) events,
//! [orders](Simulation::order_agents) and [moves](Simulation::move_agents) agents, [sets](Simulation::set) variables,
//! [adds](Simulation::add_agents) and [removes](Simulation::remove_agents) agents, and takes the
//! [events](Simulation::events).
//!
//! # Features
//!
//! - `viewer`, on by default, is the window of the `madding` command. A program has no use for it.
//! - `host-device` adds `Device::of_host` and `Simulation::instance_buffer`, with which the crowd runs on a game's own
//!   wgpu device and never leaves it. It re-exports `wgpu`, and follows its major version.
#![warn(missing_docs)]
// `println!` panics if it cannot write, and passes on control characters. `cli::console` does neither.
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]
// What only the viewer calls is checked in builds that have it.
#![cfg_attr(not(feature = "viewer"), allow(dead_code))]

mod bench;
mod cli;
mod codegen;
mod columns;
mod compare;
mod crowd;
mod diagnostic;
mod error;
mod face;
mod files;
mod formula;
mod gpu;
mod interop;
mod layout;
mod progress;
mod render;
mod report;
mod scenario;
mod schedule;
mod setup;
mod significance;
mod sim;
mod study;
mod sweep;
mod switch;
mod text;
#[doc(hidden)]
pub mod unstable;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

#[cfg(feature = "host-device")]
pub use wgpu;

pub use crowd::{Crowd, Frame, Reply};
pub use error::{Error, ErrorKind};
pub use gpu::{Adapter, Device};
pub use scenario::{Overrides, Scenario};
pub use sim::{
    ActionCounts, Agent, Agents, Alternative, Correlation, Decision, Event, EventKind, Events, Example, Finding,
    GoalCounts, Health, Pending, Simulation, Snapshot, Speech, Spot, Summary, Table, TickTimes, Verdict,
};
