//! A running simulation, which threads may share.

use std::path::PathBuf;

use madding::{
    Device, Error, Snapshot,
    unstable::bindings::{self, Stepper, Values},
};
use parking_lot::FairMutex;
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyByteArray};

use crate::{
    detached, records,
    scenario::{Scenario, overrides},
};

/// Its name, NumPy's name for its type, its values, and the names that those stand for if they do.
type Column<'py> = (String, &'static str, Bound<'py, PyByteArray>, Option<Vec<String>>);

#[derive(FromPyObject)]
enum Point {
    Flat([f64; 2]),
    Raised([f64; 3]),
}

#[derive(FromPyObject)]
enum Points {
    Flat(Vec<[f64; 2]>),
    Raised(Vec<[f64; 3]>),
}

fn bytes<'py>(py: Python<'py>, values: &[impl bytemuck::Pod]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}

fn columns<'py>(py: Python<'py>, columns: Vec<(String, Values)>) -> Vec<Column<'py>> {
    let column = |(name, values)| match values {
        Values::Wholes(values) => (name, "uint32", bytes(py, &values), None),
        Values::Ids(values) => (name, "int32", bytes(py, &values), None),
        Values::Singles(values) => (name, "float32", bytes(py, &values), None),
        Values::Doubles(values) => (name, "float64", bytes(py, &values), None),
        Values::Names(values, names) => (name, "int32", bytes(py, &values), Some(names)),
    };
    columns.into_iter().map(column).collect()
}

/// A snapshot: the contents of its file, or its path.
#[derive(FromPyObject)]
enum Saved {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

/// The lock is fair, so that a thread gets in between another's stretches. It is never held with the GIL.
#[pyclass(frozen, module = "madding._native")]
pub struct Simulation(FairMutex<(madding::Simulation, Stepper)>);

impl Simulation {
    fn of(simulation: madding::Simulation) -> Self {
        Self(FairMutex::new((simulation, Stepper::default())))
    }

    fn with<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(&mut madding::Simulation) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.with_stepper(py, |simulation, _| call(simulation))
    }

    fn with_stepper<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(&mut madding::Simulation, &mut Stepper) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        detached(py, || {
            let (simulation, stepper) = &mut *self.0.lock();
            call(simulation, stepper)
        })
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, scenario: &Scenario, adapter: Option<&str>) -> PyResult<Self> {
        detached(py, || madding::Simulation::on(&Device::open(adapter)?, &scenario.0).map(Self::of))
    }

    #[staticmethod]
    fn load(py: Python, saved: Saved, settings: Vec<(String, String)>, adapter: Option<&str>) -> PyResult<Self> {
        detached(py, || {
            let snapshot = match saved {
                Saved::Bytes(bytes) => Snapshot::from_bytes(&bytes),
                Saved::Path(path) => Snapshot::load(path),
            }?;
            madding::Simulation::resume_on(&Device::open(adapter)?, &snapshot, &overrides(&settings)).map(Self::of)
        })
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with(py, |simulation| simulation.snapshot()?.save(path))
    }

    fn snapshot(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with(py, |simulation| Ok(simulation.snapshot()?.to_bytes()))
    }

    fn scenario(&self, py: Python) -> PyResult<Scenario> {
        self.with(py, |simulation| Ok(Scenario(simulation.scenario().clone())))
    }

    fn clock(&self, py: Python) -> PyResult<(u32, f64)> {
        self.with(py, |simulation| Ok((simulation.ticks(), simulation.seconds())))
    }

    /// Signal handlers run between stretches, and may use the simulation.
    fn step(&self, py: Python, mut ticks: u32) -> PyResult<()> {
        while ticks > 0 {
            ticks = self.with_stepper(py, |simulation, stepper| stepper.advance(simulation, ticks))?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn begin_trajectory(&self, py: Python, path: PathBuf, rate: f64) -> PyResult<()> {
        self.with_stepper(py, |simulation, stepper| stepper.begin_trajectory(simulation, &path, rate))
    }

    fn finish_trajectory(&self, py: Python) -> PyResult<()> {
        self.with_stepper(py, |_, stepper| stepper.finish_trajectory())
    }

    fn inject(&self, py: Python, event: &str, circle: Option<(Point, f64)>) -> PyResult<()> {
        self.with(py, |simulation| match circle {
            Some((Point::Flat(centre), radius)) => simulation.inject_at(event, centre, radius),
            Some((Point::Raised(centre), radius)) => simulation.inject_at_3d(event, centre, radius),
            None => simulation.inject(event),
        })
    }

    fn steer(&self, py: Python, actor: &str, to: Point) -> PyResult<()> {
        self.with(py, |simulation| match to {
            Point::Flat(to) => simulation.steer(actor, to),
            Point::Raised(to) => simulation.steer_3d(actor, to),
        })
    }

    fn order(&self, py: Python, actor: &str, action: &str) -> PyResult<()> {
        self.with(py, |simulation| simulation.order(actor, action))
    }

    fn add_agents(&self, py: Python, group: &str, points: Points) -> PyResult<Vec<u32>> {
        self.with(py, |simulation| match points {
            Points::Flat(points) => simulation.add_agents(group, &points),
            Points::Raised(points) => simulation.add_agents_3d(group, &points),
        })
    }

    fn remove_agents(&self, py: Python, ids: Vec<u32>) -> PyResult<()> {
        self.with(py, |simulation| simulation.remove_agents(&ids))
    }

    fn add_obstacle(&self, py: Python, corners: Vec<[f64; 2]>, z: Option<f64>) -> PyResult<u32> {
        self.with(py, |simulation| match z {
            Some(z) => simulation.add_obstacle_3d(&corners, z),
            None => simulation.add_obstacle(&corners),
        })
    }

    fn remove_obstacle(&self, py: Python, id: u32) -> PyResult<()> {
        self.with(py, |simulation| simulation.remove_obstacle(id))
    }

    fn add_spot(&self, py: Python, place: &str, point: Point) -> PyResult<u32> {
        self.with(py, |simulation| match point {
            Point::Flat(point) => simulation.add_spot(place, point),
            Point::Raised(point) => simulation.add_spot_3d(place, point),
        })
    }

    fn remove_spot(&self, py: Python, place: &str, id: u32) -> PyResult<()> {
        self.with(py, |simulation| simulation.remove_spot(place, id))
    }

    fn set(&self, py: Python, column: &str, ids: Vec<u32>, values: Vec<f64>) -> PyResult<()> {
        self.with(py, |simulation| simulation.set(column, ids.into_iter().zip(values)))
    }

    fn set_parameter(&self, py: Python, name: &str, value: f64) -> PyResult<()> {
        self.with(py, |simulation| simulation.set_parameter(name, value))
    }

    fn agents<'py>(&self, py: Python<'py>) -> PyResult<Vec<Column<'py>>> {
        Ok(columns(py, self.with(py, |simulation| bindings::agents(simulation))?))
    }

    /// The columns, and how many events were lost.
    fn events<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Column<'py>>, u64)> {
        let (events, lost) = self.with(py, |simulation| {
            simulation.events().map(|events| (records::event_columns(&events, simulation.scenario()), events.lost()))
        })?;
        Ok((columns(py, events), lost))
    }

    fn order_agents(&self, py: Python, ids: Vec<u32>, action: &str) -> PyResult<()> {
        self.with(py, |simulation| simulation.order_agents(&ids, action))
    }

    fn steer_agents(&self, py: Python, ids: Vec<u32>, to: [f64; 3]) -> PyResult<()> {
        self.with(py, |simulation| simulation.steer_agents(&ids, to))
    }

    fn take_over(&self, py: Python, ids: Vec<u32>) -> PyResult<()> {
        self.with(py, |simulation| simulation.take_over(&ids))
    }

    fn move_agents(&self, py: Python, moves: Vec<(u32, [f64; 3])>) -> PyResult<()> {
        self.with(py, |simulation| simulation.move_agents(&moves))
    }

    fn give_back(&self, py: Python, ids: Vec<u32>) -> PyResult<()> {
        self.with(py, |simulation| simulation.give_back(&ids))
    }

    fn agents_near(&self, py: Python, point: [f64; 3], radius: f64) -> PyResult<Vec<u32>> {
        self.with(py, |simulation| simulation.agents_near(point, radius))
    }

    fn world(&self, py: Python, copy: u32) -> PyResult<Vec<(String, f64)>> {
        self.with(py, |simulation| simulation.world(copy))
    }

    fn set_world(&self, py: Python, name: &str, value: f64) -> PyResult<()> {
        self.with(py, |simulation| simulation.set_world(name, value))
    }

    fn spots(&self, py: Python, place: &str, copy: u32) -> PyResult<Vec<records::Spot>> {
        self.with(py, |simulation| Ok(simulation.spots(place, copy)?.into_iter().map(records::spot).collect()))
    }

    fn set_spot(&self, py: Python, place: &str, id: u32, variable: &str, value: f64) -> PyResult<()> {
        self.with(py, |simulation| simulation.set_spot(place, id, variable, value))
    }

    fn talk(&self, py: Python, agent: u32) -> PyResult<Option<records::Speech>> {
        self.with(py, |simulation| Ok(simulation.talk(agent)?.map(records::speech)))
    }

    fn answer(&self, py: Python, agent: u32, number: u32) -> PyResult<Option<records::Speech>> {
        self.with(py, |simulation| Ok(simulation.answer(agent, number)?.map(records::speech)))
    }

    fn last_decision(&self, py: Python, agent: u32) -> PyResult<Option<records::Decision>> {
        self.with(py, |simulation| Ok(simulation.last_decision(agent)?.map(records::decision)))
    }

    /// Rows of `f32`s.
    fn read<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<String>,
        ids: Option<Vec<u32>>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let columns = Vec::from_iter(columns.iter().map(String::as_str));
        let table = self.with(py, |simulation| {
            ids.map_or_else(|| simulation.read(&columns), |ids| simulation.read_of(&ids, &columns))?.wait()
        })?;
        Ok(bytes(py, table.values()))
    }

    /// As JSON.
    fn summary(&self, py: Python) -> PyResult<String> {
        self.with(py, |simulation| Ok(serde_json::json!(simulation.summary()?).to_string()))
    }

    fn png(
        &self,
        py: Python,
        colours: (Option<String>, Option<String>),
        aim: (Option<[f64; 2]>, f64),
        orbit: (Option<String>, f64, Option<f64>),
        height: u32,
    ) -> PyResult<Vec<u8>> {
        let (colours, orbit) = ((colours.0.as_deref(), colours.1.as_deref()), (orbit.0.as_deref(), orbit.1, orbit.2));
        self.with(py, |simulation| bindings::png(simulation, colours, aim, orbit, height))
    }
}
