//! Generates the WGSL that depends on a scenario, from its columns and its formulas, and joins it to the files of
//! `shaders/`.

mod behaviour;
mod compiler;
mod mind;
mod reasons;
mod responses;
mod source;
mod stores;
mod switches;
pub(crate) mod table;
mod terms;

pub(crate) use behaviour::typed_formula;
pub(crate) use source::compose;
pub(crate) use terms::{action_terms, most_terms};
