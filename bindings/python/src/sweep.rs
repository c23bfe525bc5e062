//! The two halves of a sweep: the grid, which stays with its caller, and a job, which runs anywhere.

use std::path::PathBuf;

use madding::{
    ErrorKind,
    unstable::bindings::{self, GpuLock, Job},
};
use pyo3::prelude::*;

use crate::{detached, scenario::Scenario};

/// What a job gave: `"done"` and its outcomes, or `"input"` or `"gpu"` and why it failed.
type Answer = (String, String);

#[pyclass(module = "madding._native")]
pub struct Sweep(bindings::Sweep);

#[pymethods]
impl Sweep {
    #[new]
    fn new(
        py: Python,
        scenario: &Scenario,
        axes: Vec<(String, Vec<String>)>,
        seeds: u32,
        folder: PathBuf,
    ) -> PyResult<Self> {
        detached(py, || bindings::Sweep::open(&scenario.0, axes, seeds, &folder)).map(Self)
    }

    fn jobs(&self) -> usize {
        self.0.jobs()
    }

    fn job(&self, py: Python, number: usize) -> PyResult<String> {
        detached(py, || self.0.job(number))
    }

    fn record(&mut self, py: Python, number: usize, answer: Answer) -> PyResult<()> {
        let answer = match (answer.0.as_str(), answer.1.as_str()) {
            ("done", outcomes) => Ok(outcomes),
            ("gpu", why) => Err((ErrorKind::Gpu, why)),
            (_, why) => Err((ErrorKind::Input, why)),
        };
        detached(py, || self.0.record(number, answer))
    }

    fn write(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        detached(py, || self.0.write(&folder))
    }

    fn results(&self) -> String {
        self.0.results()
    }
}

/// Waits for a GPU of this machine that no other job has. It raises if this machine can run no job, or on a signal.
#[pyfunction]
pub fn run_job(py: Python, job: &str, adapter: Option<&str>) -> PyResult<Answer> {
    let mut signalled = Ok(());
    let mut goes_on = || {
        signalled = Python::attach(|py| py.check_signals());
        signalled.is_ok()
    };
    let outcomes = detached(py, || {
        let job = Job::unpack(job)?;
        Ok(GpuLock::take(adapter, &mut goes_on)?.map(|lock| job.run(&lock.device, &mut goes_on)))
    })?;
    signalled?;
    Ok(match outcomes.expect("only a signal ends the wait") {
        Ok(outcomes) => ("done".to_owned(), outcomes),
        Err(error) => (if error.kind() == ErrorKind::Gpu { "gpu" } else { "input" }.to_owned(), error.to_string()),
    })
}
