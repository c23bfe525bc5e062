//! A loaded scenario.

use std::path::PathBuf;

use madding::{Overrides, unstable::bindings};
use pyo3::prelude::*;

use crate::detached;

pub fn overrides(settings: &[(String, String)]) -> Overrides {
    settings.iter().fold(Overrides::new(), |overrides, (key, value)| overrides.set(key, value))
}

/// Only a path is in the file system's encoding. A scenario's text is UTF-8 in every locale.
fn text_or_path(source: &Bound<PyAny>) -> PyResult<PathBuf> {
    match source.extract::<String>() {
        Ok(text) if text.contains('\n') => Ok(text.into()),
        _ => source.extract(),
    }
}

#[pyclass(frozen, module = "madding._native")]
pub struct Scenario(pub madding::Scenario);

#[pymethods]
impl Scenario {
    #[new]
    fn new(
        py: Python,
        #[pyo3(from_py_with = text_or_path)] source: PathBuf,
        agents: Option<u64>,
        map: Option<PathBuf>,
        settings: Vec<(String, String)>,
        files: Vec<(String, Vec<u8>)>,
    ) -> PyResult<Self> {
        let changes = agents.into_iter().fold(overrides(&settings), Overrides::agents);
        let changes = map.into_iter().fold(changes, Overrides::map);
        let changes = files.into_iter().fold(changes, |changes, (path, bytes)| changes.file(path, bytes));
        detached(py, || bindings::load(source, &changes)).map(Self)
    }

    fn agents(&self) -> u64 {
        self.0.agents()
    }

    fn ticks(&self) -> u32 {
        self.0.ticks()
    }

    fn ticks_in(&self, py: Python, seconds: f64) -> PyResult<u32> {
        detached(py, || bindings::ticks_in(&self.0, seconds))
    }

    /// Each one's name, its first id, how many it has, and how many of those are not spare.
    fn groups(&self) -> Vec<(&str, u32, usize, u32)> {
        let groups = self.0.groups().zip(bindings::regulars(&self.0));
        groups.map(|((name, ids), regulars)| (name, ids.start, ids.len(), regulars)).collect()
    }

    fn actions(&self) -> Vec<&str> {
        self.0.actions().collect()
    }

    fn places(&self) -> Vec<&str> {
        self.0.places().collect()
    }

    fn columns(&self) -> Vec<String> {
        self.0.columns().collect()
    }

    fn usual_height(&self, x: f64, y: f64) -> f64 {
        bindings::usual_height(&self.0, [x, y])
    }

    fn notes(&self) -> Vec<&str> {
        self.0.notes().collect()
    }
}
