//! Lets the readers follow the rules of madding's first release.
//!
//! Its snapshots hold only which cells are wall. The map's size, outline and objects must come from reading the file
//! again, and fit those cells only if it is read as it was then, mistakes included. Later snapshots hold the whole map,
//! so there will be no other edition.

use std::cell::Cell;

use crate::switch::with_switch;

thread_local! {
    static IS_FIRST: Cell<bool> = const { Cell::new(false) };
}

/// Has every map that `load` reads be read by the first edition's rules.
pub(crate) fn with_first<T>(load: impl FnOnce() -> T) -> T {
    with_switch(&IS_FIRST, true, load)
}

pub(super) fn is_first() -> bool {
    IS_FIRST.get()
}
