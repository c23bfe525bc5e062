//! How a run lies in GPU memory, worked out with no device: records, tables, and every buffer's size.

mod atlas;
mod banks;
mod cells;
mod commons;
pub(crate) mod constants;
pub(crate) mod counters;
mod plan;
pub(crate) mod records;
mod rules;
mod tuning;

pub(crate) use atlas::Atlas;
pub(crate) use banks::{Banks, Rows};
pub(crate) use plan::{Buffer, Layers, Plan};
pub(crate) use rules::rules;
pub use tuning::Tuning;
