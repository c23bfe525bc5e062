//! What the bindings need besides the API.

use std::{ops::RangeInclusive, path::Path};

use serde_json::json;

use crate::{
    error::{Error, ErrorKind, Result, Source},
    face,
    files::{folder_of, prepare_folder},
    gpu::Device,
    render::{Framing, Sight, Studio},
    report::{Cell, Recorder, Trajectory, agent_columns},
    scenario::{MAX_SECONDS, Overrides, Scenario},
    setup::{Population, Setup},
    sim::{Simulation, Stretch},
    sweep::{self, Axis, Batch},
};
pub use crate::{gpu::GpuLock, progress::Progress};

fn within(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    let error = || Error::input(format!("{what} is from {} to {}, not {value}", range.start(), range.end()));
    if range.contains(&value) { Ok(()) } else { Err(error()) }
}

/// A `source` of several lines is the scenario's text.
pub fn load(source: impl AsRef<Path>, overrides: &Overrides) -> Result<Scenario> {
    match source.as_ref().to_str().filter(|text| text.contains('\n')) {
        Some(text) => Scenario::parse(text, overrides),
        None => Scenario::load(source, overrides),
    }
}

/// A scenario from the contents of its file, which messages call `name`.
pub fn read(name: &str, bytes: Vec<u8>, overrides: &Overrides) -> Result<Scenario> {
    let unreadable = |why| Error::input(format!("cannot read the scenario `{name}`: {why}"));
    let text = &Source::of_file(Path::new(name), bytes).map_err(unreadable)?.text;
    Scenario::read(&Source::new(name, text, ""), overrides)
}

/// Finds what would keep a scenario from starting, but for the GPU's limits. It needs no GPU.
pub fn check(scenario: &Scenario) -> Result<()> {
    let progress = Progress::default();
    Population::draw(scenario, &Setup::new(scenario, &progress)?, 1, &progress).map(drop)
}

/// The height of the surface that a point with no height is on, or else of the lowest.
pub fn usual_height(scenario: &Scenario, point: [f64; 2]) -> f64 {
    let world = &scenario.world;
    let position = world.settle((glam::DVec2::from(point) - world.origin).as_vec2(), Default::default(), true);
    position.map_or(world.levels()[0].into(), |position| world.locate(position).z)
}

/// The names of ARKit's blendshapes, in the order of `faces.csv`.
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

/// Runs a simulation a stretch at a time, so that its caller can be interrupted, and records it if asked to.
#[derive(Default)]
pub struct Stepper {
    stretch: Stretch,
    trajectory: Option<Box<Trajectory>>,
}

impl Stepper {
    /// Runs some of these ticks, and gives how many remain.
    pub fn advance(&mut self, simulation: &mut Simulation, ticks: u32) -> Result<u32> {
        let end = simulation.tick_after(ticks)?;
        let stop = self.catch_up(simulation)?.min(end);
        if simulation.ticks() < stop {
            self.stretch.run(simulation, stop)?;
        }
        self.catch_up(simulation).map(|_| end - simulation.ticks())
    }

    /// Writes the trajectory's due frames, and returns the tick of its next.
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        self.trajectory.as_mut().map_or(Ok(u32::MAX), |trajectory| trajectory.catch_up(simulation))
    }

    /// `rate` is in frames a second.
    pub fn begin_trajectory(&mut self, simulation: &Simulation, path: &Path, rate: f64) -> Result<()> {
        if self.trajectory.is_some() {
            return Err(Error::input("a trajectory is being recorded already"));
        }
        within("a frame rate", rate, Trajectory::RATES)?;
        prepare_folder(folder_of(path))?;
        self.trajectory = Some(Box::new(Trajectory::begin(path, rate, simulation.seconds())?));
        Ok(())
    }

    pub fn finish_trajectory(&mut self) -> Result<()> {
        self.trajectory.take().map_or(Ok(()), Recorder::finish)
    }
}

/// A column of a table. What is missing is NaN.
pub enum Values {
    Wholes(Vec<u32>),
    /// -1 for none.
    Ids(Vec<i32>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    /// For each row an index into the names, or -1; and the names.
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

/// A PNG as `madding render` draws it, with the options of the same names.
pub fn png(
    simulation: &mut Simulation,
    (layer, colour): (Option<&str>, Option<&str>),
    (centre, zoom): (Option<[f64; 2]>, f64),
    (floor, tilt, turn): (Option<&str>, f64, Option<f64>),
    height: u32,
) -> Result<Vec<u8>> {
    within("a tilt", tilt, Framing::TILTS)?;
    turn.map_or(Ok(()), |turn| within("a turn", turn, Framing::TURNS))?;
    within("a zoom", zoom, Framing::ZOOMS)?;
    within("a height", height.into(), (*Studio::HEIGHTS.start()).into()..=(*Studio::HEIGHTS.end()).into())?;
    let sight =
        Sight { layer, colour, centre: centre.map(Into::into), zoom: Some(zoom), floor, tilt: Some(tilt), turn };
    let framing = Framing::parse(&simulation.scenario, sight)?;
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

    /// How many jobs are yet to be run.
    pub fn jobs(&self) -> usize {
        self.batches.len()
    }

    /// A job, packed for `Job::unpack`.
    pub fn job(&self, number: usize) -> Result<String> {
        Ok(self.sweep.job(&self.batches[number])?.pack())
    }

    /// Takes what `Job::run` gave, or why it failed.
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

    /// Writes the same files as `madding sweep`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.sweep.write(folder)
    }

    /// The figures' names and the rows of `runs.csv`, as JSON.
    pub fn results(&self) -> String {
        let figures = self.sweep.figures();
        json!([figures, Vec::from_iter(self.sweep.runs(&figures))]).to_string()
    }
}

/// Some runs of a sweep.
pub struct Job(sweep::Job);

impl Job {
    /// Unpacks what `Sweep::job` gave. It must come from this version of madding.
    pub fn unpack(packed: &str) -> Result<Self> {
        sweep::Job::unpack(packed).map(Self)
    }

    /// Runs the job, and returns its outcomes as JSON. `goes_on` is called between stretches, and false cancels it.
    pub fn run(&self, device: &Device, goes_on: &mut dyn FnMut() -> bool) -> Result<String> {
        let mut advance = |simulation: &mut Simulation, mut ticks| {
            let mut stepper = Stepper::default();
            while ticks > 0 && goes_on() {
                ticks = stepper.advance(simulation, ticks)?;
            }
            Ok(ticks == 0)
        };
        Ok(json!(self.0.run(&device.0, &mut advance)?).to_string())
    }
}
