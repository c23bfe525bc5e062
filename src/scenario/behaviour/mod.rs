//! What agents do and what happens to them: actions, their targets, events and signals.

pub(super) mod actions;
pub(super) mod events;
pub(super) mod keys;
pub(super) mod preconditions;
mod quotes;
pub(super) mod scene;
pub(super) mod signals;
pub(super) mod targets;
