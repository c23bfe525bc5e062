//! Strings and arrays that the library keeps for its caller, who reads them and does not free them.

use std::{any::Any, cell::RefCell, ffi::c_char};

/// What the results of one call point to.
#[derive(Default)]
pub(crate) struct Kept(Vec<Box<dyn Any>>);

impl Kept {
    pub fn items<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        // Moving a `Vec` does not move its items.
        let first = items.as_ptr();
        self.0.push(Box::new(items));
        first
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.items([text.as_bytes(), &[0]].concat()).cast()
    }
}

/// What `make` keeps lasts until this thread next keeps anything. The call's own arguments may point to what was kept
/// before, so that is freed last.
pub(crate) fn keep<T>(make: impl FnOnce(&mut Kept) -> T) -> T {
    thread_local!(static KEPT: RefCell<Kept> = RefCell::default());
    let mut kept = Kept::default();
    let result = make(&mut kept);
    KEPT.set(kept);
    result
}
