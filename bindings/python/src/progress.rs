//! How far a start has got, for another thread to read.

use madding::unstable::bindings;
use pyo3::prelude::*;

#[pyclass(frozen, module = "madding._native")]
pub struct Progress(bindings::Progress);

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Self(bindings::Progress::default())
    }

    fn follow_this_thread(&self) {
        self.0.follow_this_thread();
    }

    fn report(&self) -> (f32, String) {
        (self.0.share(), self.0.to_string())
    }
}
