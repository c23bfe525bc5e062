//! The population: groups, their traits and variables, and ties.

pub(super) mod actors;
pub(super) mod arrivals;
pub(super) mod group_sets;
pub(super) mod groups;
pub(super) mod headcount;
pub(super) mod initial_values;
pub(super) mod keys;
pub(super) mod ties;
pub(super) mod traits;
pub(super) mod variables;
