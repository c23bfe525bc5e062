//! The layout of a run in GPU memory, worked out without a device: records, tables, and every buffer's size.

mod atomics;
mod buffer_plan;
pub(crate) mod causes;
mod cells;
pub(crate) mod constants;
pub(crate) mod counters;
mod map_buffers;
pub(crate) mod records;
mod rules;
mod run_maps;
mod split_storage;
mod squares;
mod tuning;

pub(crate) use atomics::Atomics;
pub(crate) use buffer_plan::{Buffer, BufferPlan, Features};
pub(crate) use map_buffers::MapBuffers;
pub(crate) use rules::{rules, rules_bytes};
pub(crate) use run_maps::RunMapGrid;
pub(crate) use split_storage::{Rows, SplitStorage};
pub use tuning::Tuning;
