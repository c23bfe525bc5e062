//! `madding._native`: the library, with plain arguments and without the GIL. The package beside it is what users call.

mod progress;
mod records;
mod scenario;
mod simulation;
mod sweep;

use madding::ErrorKind;
use pyo3::prelude::*;

pyo3::import_exception!(madding._errors, InputError);
pyo3::import_exception!(madding._errors, GpuError);

/// Lets other threads run meanwhile.
fn detached<T: Send>(py: Python, call: impl FnOnce() -> Result<T, madding::Error> + Send) -> PyResult<T> {
    py.detach(call).map_err(|error| match error.kind() {
        ErrorKind::Gpu => GpuError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    })
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("STATES", madding::Scenario::STATES)?;
    module.add("GESTURES", madding::Scenario::GESTURES)?;
    module.add_class::<progress::Progress>()?;
    module.add_class::<scenario::Scenario>()?;
    module.add_class::<simulation::Simulation>()?;
    module.add_class::<sweep::Sweep>()?;
    module.add_function(wrap_pyfunction!(sweep::run_job, module)?)
}
