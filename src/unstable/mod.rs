//! What this package's own binary, tests, benchmarks and bindings need from inside the library.
//! It is no part of the API, and changes without notice.

pub mod bindings;
pub mod testing;

pub use crate::cli::main;
