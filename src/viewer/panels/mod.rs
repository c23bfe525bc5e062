//! The panels round the map, and what floats over it.

mod cards;
mod character;
mod controls;
mod decision;
mod emotions;
mod inspector;
mod messages;
mod monitor;
mod plots;
mod relationships;
mod story;
mod terms;
mod transport;

pub(super) use cards::cards;
pub(super) use controls::Controls;
pub(super) use inspector::inspector;
pub(super) use messages::{help, messages, splash};
pub(super) use plots::Plots;
