//! What the Python package and the C interface need besides the API.

use std::{ops::RangeInclusive, path::Path};

use serde_json::json;

pub use crate::gpu::Lease;
use crate::{
    error::{Error, ErrorKind, Result},
    face,
    files::{folder_of, prepare_folder},
    gpu::Device,
    render::{Framing, Studio},
    report::{Cell, Recorder, Trajectory, agent_columns},
    scenario::{MAX_SECONDS, Scenario},
    sim::{Simulation, Stretch},
    sweep::{self, Axis, Batch, Job},
};

fn within(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    let error = || Error::input(format!("{what} is from {} to {}, not {value}", range.start(), range.end()));
    if range.contains(&value) { Ok(()) } else { Err(error()) }
}

/// ARKit's, in the order of `faces.csv`.
pub fn blendshapes() -> impl Iterator<Item = &'static str> {
    face::blendshapes()
}

/// How many of each group are not spare.
pub fn regulars(scenario: &Scenario) -> Vec<u32> {
    scenario.groups.iter().map(|group| group.regulars()).collect()
}

/// The ticks in so many seconds.
pub fn ticks_in(scenario: &Scenario, seconds: f64) -> Result<u32> {
    within("a number of seconds", seconds, 0.0..=MAX_SECONDS).map(|()| scenario.ticks_in(seconds))
}

/// Some ticks, run a stretch at a time so that the caller can be interrupted.
pub struct Leg {
    end: u32,
    recorder: Option<Box<Trajectory>>,
    stretch: Stretch,
}

impl Leg {
    /// `trajectory` is a file to record it in, and the frames a second.
    pub fn new(simulation: &Simulation, ticks: u32, trajectory: Option<(&Path, f64)>) -> Result<Self> {
        let end = simulation.tick_after(ticks)?;
        let begin = |(path, rate): (&Path, f64)| {
            within("a frame rate", rate, Trajectory::RATES)?;
            prepare_folder(folder_of(path))?;
            Trajectory::begin(path, rate, simulation.seconds()).map(Box::new)
        };
        Ok(Self { end, recorder: trajectory.map(begin).transpose()?, stretch: Stretch::default() })
    }

    /// Runs a stretch, and gives whether there is more.
    pub fn advance(&mut self, simulation: &mut Simulation) -> Result<bool> {
        let due = self.record(simulation)?.min(self.end);
        if simulation.ticks() < due {
            self.stretch.run(simulation, due)?;
            self.record(simulation)?;
        }
        Ok(simulation.ticks() < self.end)
    }

    /// Gives the tick at which the trajectory next needs a look.
    fn record(&mut self, simulation: &mut Simulation) -> Result<u32> {
        self.recorder.as_mut().map_or(Ok(u32::MAX), |recorder| recorder.catch_up(simulation))
    }

    /// Writes the trajectory, as far as it got.
    pub fn finish(self) -> Result<()> {
        self.recorder.map_or(Ok(()), Recorder::finish)
    }
}

/// A column of a table. What is missing is NaN.
pub enum Values {
    Wholes(Vec<u32>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    /// Each is the number of one of these names, or -1.
    Names(Vec<i32>, Vec<String>),
}

/// The columns of `agents.csv`.
pub fn agents(simulation: &Simulation) -> Result<Vec<(String, Values)>> {
    let all = simulation.agents()?;
    let values = |cell| match cell {
        Cell::Whole(of) => Values::Wholes(all.iter().map(|agent| of(&agent)).collect()),
        Cell::Measured(of) => Values::Doubles(all.iter().map(|agent| of(&agent).unwrap_or(f64::NAN)).collect()),
        Cell::Held(n) => {
            Values::Singles(all.iter().map(|agent| agent.column(n).map_or(f32::NAN, |it| it as f32)).collect())
        }
        Cell::Named(names, of) => Values::Names(
            all.iter().map(|agent| of(&agent).map_or(-1, |n| n as i32)).collect(),
            names.into_iter().map(String::from).collect(),
        ),
    };
    Ok(agent_columns(all.scenario).into_iter().map(|(name, cell)| (name, values(cell))).collect())
}

/// As `madding render` draws it, with the options of the same names.
pub fn png(
    simulation: &mut Simulation,
    (layer, colour): (Option<&str>, Option<&str>),
    (centre, zoom): (Option<[f64; 2]>, f64),
    height: u32,
) -> Result<Vec<u8>> {
    within("a zoom", zoom, Framing::ZOOMS)?;
    within("a height", height.into(), (*Studio::HEIGHTS.start()).into()..=(*Studio::HEIGHTS.end()).into())?;
    let framing = Framing::parse(&simulation.scenario, layer, colour, centre.map(Into::into), Some(zoom))?;
    let (picture, mut bytes) = (Studio::new(simulation, framing, height)?.picture(simulation, 0.0)?, Vec::new());
    picture.write_png(&mut bytes).map_err(|error| Error::input(format!("cannot encode the picture: {error}")))?;
    Ok(bytes)
}

/// A sweep whose jobs are run by its caller, anywhere and in any order.
pub struct Sweep {
    sweep: sweep::Sweep,
    batches: Vec<Batch>,
}

impl Sweep {
    pub fn open(scenario: &Scenario, axes: Vec<(String, Vec<String>)>, seeds: u32, folder: &Path) -> Result<Self> {
        let axis = |(key, values): (String, _)| {
            Axis::new(&key, values).map_err(|why| Error::input(format!("cannot vary `{key}`: {why}")))
        };
        let sweep = sweep::Sweep::open(scenario, axes.into_iter().map(axis).collect::<Result<_>>()?, seeds, folder)?;
        Ok(Self { batches: sweep.batches(), sweep })
    }

    /// How many are yet to be run.
    pub fn jobs(&self) -> usize {
        self.batches.len()
    }

    /// For `run_job`.
    pub fn job(&self, number: usize) -> Result<String> {
        Ok(self.sweep.job(&self.batches[number])?.pack())
    }

    /// Takes what `run_job` gave, or why it failed.
    pub fn record(&mut self, number: usize, answer: Result<&str, (ErrorKind, &str)>) -> Result<()> {
        let outcomes = match answer {
            Ok(text) => {
                serde_json::from_str(text).map_err(|error| Error::input(format!("its answer is damaged: {error}")))
            }
            Err((ErrorKind::Gpu, message)) => Err(Error::gpu(message)),
            Err((_, message)) => Err(Error::input(message)),
        };
        self.sweep.record(&self.batches[number], outcomes)
    }

    /// The files of `madding sweep`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.sweep.write(folder)
    }

    /// The figures' names and the rows of `runs.csv`, as JSON.
    pub fn results(&self) -> String {
        let figures = self.sweep.figures();
        json!([figures, Vec::from_iter(self.sweep.runs(&figures))]).to_string()
    }
}

/// Gives its outcomes, as JSON. `goes_on` is asked between stretches.
pub fn run_job(device: &Device, job: &str, goes_on: &mut dyn FnMut() -> bool) -> Result<String> {
    let mut advance = |simulation: &mut Simulation, end| {
        let mut leg = Leg::new(simulation, end, None)?;
        while leg.advance(simulation)? && goes_on() {}
        Ok(simulation.ticks() == end)
    };
    Ok(json!(Job::unpack(job)?.run(&device.0, &mut advance)?).to_string())
}
