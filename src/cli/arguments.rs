//! The command line.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use glam::DVec2;

use super::console::note;
use crate::{
    error::{Error, Result},
    files::Outputs,
    gpu::Gpu,
    render::{self, Framing, Look, Studio},
    report::Trajectory,
    scenario::{MAX_SECONDS, Overrides, Scenario},
    sim::{Launch, Simulation, Snapshot, Start},
    sweep::Axis,
    text::shell_path,
};

/// It may replace the snapshot that the run was resumed from.
pub(super) const SAVE: &str = "--save";

/// Simulates crowds in which every agent has a personality, a mood, ties and a face, on the GPU.
///
/// With no command, opens the viewer on the scenario `town`, or with no display runs it.
#[derive(Parser)]
#[command(name = "madding", version)]
#[command(
    after_help = "Exit codes: 0 done, 1 an expectation or a comparison failed, 2 bad input, 3 the GPU failed, or it or the display is missing, 130 interrupted."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Simulate a scenario and print a summary
    Run(Run),
    /// Watch and question a running crowd in a window
    #[command(after_help = "The scenario's [view], if it has one, replaces the defaults of the camera and the layers.")]
    View(View),
    /// Simulate a scenario up to a moment and draw it, or make an animation
    Render(Render),
    /// Replay a scenario and tell one agent's story up to a moment
    Explain(Explain),
    /// Run a grid of settings with several seeds each, and compare them
    Sweep(Sweep),
    /// Say what differs between two folders of runs or sweeps by more than their seeds do
    Compare(Compare),
    /// Validate a scenario with no GPU, and print its map, groups and the memory it needs
    Check(Check),
    /// Write a scenario file to start from, and beside it the schema by which an editor completes its keys
    New(New),
    /// Print the JSON Schema of a scenario file, with a description of every key
    Schema,
    /// Run published experiments, and print their results beside ours
    Validate(Validate),
    /// Time a case or a scenario on this adapter, pass by pass
    Bench(Bench),
    /// List the built-in scenarios, the studies, the benchmark's cases and the adapters
    List,
}

#[derive(Args, Default)]
pub(super) struct Run {
    #[command(flatten)]
    pub from: Outset,
    /// Write report.html, summary.json, agents.csv, ties.csv, timeline.csv and crowd.png into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write how each expectation has fared as JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a snapshot at the end, at each checkpoint, and on Ctrl-C
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Also write that snapshot once in this many simulated seconds
    #[arg(long, value_name = "SECONDS", requires = "save", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0.1, MAX_SECONDS))]
    pub checkpoint: Option<f64>,
    /// Also write trajectory.txt, as PedPy reads it, with this many frames a second
    #[arg(long, value_name = "HZ", requires = "out", allow_negative_numbers = true, value_parser = |text: &str| number(text, *Trajectory::RATES.start(), *Trajectory::RATES.end()))]
    pub trajectory: Option<f64>,
    /// Also write faces.csv: these agents' faces over time, as ARKit's 52 blendshapes
    #[arg(long, value_name = "ID,ID", requires = "out", value_delimiter = ',')]
    pub faces: Vec<u32>,
    /// Whose remarks go into transcript.csv [default: the first 32 who have a dialogue or decide by temperament]
    #[arg(long, value_name = "ID,ID", requires = "out", value_delimiter = ',')]
    pub transcript: Vec<u32>,
    /// Ticks in one submission to the GPU; changes the speed, never the results
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub batch: Option<u32>,
}

#[derive(Args)]
pub(super) struct Explain {
    #[command(flatten)]
    pub from: Outset,
    /// Whose story to tell
    #[arg(long, value_name = "ID")]
    pub agent: u32,
    /// The copy of the world that it is in
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub copy: u32,
    /// The moment to tell it up to [default: the scenario's end]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = moment)]
    pub at: Option<f64>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Sweep {
    #[command(flatten)]
    pub choice: Choice,
    /// Try each of these values of a key of the scenario, or of `agents` or `map`; may be repeated
    #[arg(long, value_name = "KEY=A,B,C")]
    pub vary: Vec<Axis>,
    /// How many runs each setting gets, with seeds that count up from the scenario's
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// Write runs.csv, means.csv and report.html into this folder; runs that it already has are not made again
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

#[derive(Args)]
pub(super) struct Compare {
    /// The results from before: the --out folder of a run or a sweep, or a folder of such folders
    #[arg(value_name = "A")]
    pub before: PathBuf,
    /// The results from after
    #[arg(value_name = "B")]
    pub after: PathBuf,
    /// Also write a page: FILE.html, or compare.html in this folder
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(mut_arg("scenario", |case| case.value_name("CASE").help("One that `madding list` names, or any scenario [default: all cases]")))]
#[command(mut_arg("agents", |agents| agents.help("How many, over all copies [default: from 10,000 up]")))]
#[command(mut_arg("seconds", |seconds| seconds.help("How long to warm up for [default: until the crowd has mixed]")))]
pub(super) struct Bench {
    #[command(flatten)]
    pub choice: Choice,
    /// Find the largest population whose median tick takes no longer than this
    #[arg(long, value_name = "MS", conflicts_with_all = ["agents", "compare"], allow_negative_numbers = true, value_parser = |text: &str| number(text, 0.001, 1e5))]
    pub budget_ms: Option<f64>,
    /// With no `--agents`, stop before a size that would take longer than this to measure
    #[arg(long, value_name = "SECONDS", default_value_t = 20.0, value_parser = moment)]
    pub patience: f64,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a page of plots
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Measure what this earlier `--json` file has, and exit with 1 for a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    pub compare: Option<PathBuf>,
    /// Time each tuning switch on CASE (`town` if none is named), and keep the best for this adapter
    #[arg(long, conflicts_with_all = ["budget_ms", "compare", "json", "html", "patience"])]
    pub tune: bool,
}

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    pub from: Outset,
    #[command(flatten)]
    pub sight: Sight,
    /// Start from the camera and the layers of the scenario's [view], as the viewer does
    #[arg(long)]
    pub view: bool,
    /// The moment to draw, or to start an animation at [default: the scenario's end; 0 with --until]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = moment)]
    pub at: Option<f64>,
    /// Make an animation that ends at this moment
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = moment)]
    pub until: Option<f64>,
    /// How many times faster than life the animation plays [default: 1, or what makes it last 8 s]
    #[arg(long, value_name = "TIMES", requires = "until", value_parser = |text: &str| number(text, 0.01, MAX_SECONDS))]
    pub speed: Option<f64>,
    /// The picture's height [default: 1000; 600 for an animation]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(i64::from(*Studio::HEIGHTS.start())..=i64::from(*Studio::HEIGHTS.end())))]
    pub height: Option<u32>,
    /// The picture to write: FILE.png, or with --until FILE.gif
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Args, Default)]
pub(super) struct View {
    #[command(flatten)]
    pub from: Outset,
    #[command(flatten)]
    pub sight: Sight,
    /// Run up to this moment as fast as possible, and pause there
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = moment)]
    pub at: Option<f64>,
    /// Inspect and follow this agent
    #[arg(long, value_name = "ID")]
    pub agent: Option<u32>,
    /// The copy of the world to show
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub copy: u32,
}

/// What to look at, and how it is coloured.
#[derive(Args, Default)]
pub(super) struct Sight {
    /// The heatmap: mood, pleasantness, energy, dominance, density, stuck, emotion, an emotion such as fear, a trait, a formula, or none; or over the whole run footfall, waiting, trouble or run:mood [default: mood]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    layer: Option<String>,
    /// What colours the agents: any layer, group or action [default: the heatmap's layer]
    #[arg(long, value_name = "NAME", alias = "colour", allow_hyphen_values = true)]
    color: Option<String>,
    /// The point to look at [default: the middle of the map]
    #[arg(long, value_name = "X,Y", alias = "centre", allow_hyphen_values = true, value_parser = point)]
    center: Option<DVec2>,
    /// How far to zoom in [default: 1, which fits the whole map]
    #[arg(long, value_name = "TIMES", value_parser = |text: &str| number(text, *Framing::ZOOMS.start(), *Framing::ZOOMS.end()))]
    zoom: Option<f64>,
    /// Cut away what is above this floor, or above a floor at this height in metres [default: show all floors]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    floor: Option<String>,
    /// Show the level in 3-D, from this far off the vertical [default: 0, which is from straight above]
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| number(text, *Framing::TILTS.start(), *Framing::TILTS.end()))]
    tilt: Option<f64>,
    /// Turn the level clockwise [default: 25 if it is tilted, or else 0]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = |text: &str| number(text, *Framing::TURNS.start(), *Framing::TURNS.end()))]
    turn: Option<f64>,
}

impl Sight {
    pub fn flags(&self) -> render::Sight<'_> {
        let (layer, colour, floor) = (self.layer.as_deref(), self.color.as_deref(), self.floor.as_deref());
        let Self { center: centre, zoom, tilt, turn, .. } = *self;
        render::Sight { layer, colour, centre, zoom, floor, tilt, turn }
    }
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub choice: Choice,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the walls and places as they were read
    #[arg(long, value_name = "FILE.png")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Validate {
    /// One of those that `madding list` names [default: all]
    pub study: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// The seed of all random numbers
    #[arg(long, value_name = "K", default_value_t = 1)]
    pub seed: u32,
    /// How many copies of the world a study runs, where it runs several [default: the study's own; 2000 for maze]
    #[arg(long, value_name = "C", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    pub copies: Option<u32>,
    /// Use the adapter that has this in its name, backend or driver
    #[arg(long, value_name = "NAME", value_parser = adapter_name)]
    pub adapter: Option<String>,
}

#[derive(Args)]
pub(super) struct New {
    /// The file to write; it must not exist yet
    pub file: PathBuf,
    /// The built-in scenario or file to copy
    #[arg(long, value_name = "SCENARIO", default_value = "hall")]
    pub from: PathBuf,
}

/// A scenario to start, or a run to go on with.
#[derive(Args, Default)]
pub(super) struct Outset {
    #[command(flatten)]
    pub choice: Choice,
    /// Go on from this snapshot; with changes, or with an edited SCENARIO, it is a fork
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
}

impl Outset {
    pub fn load(&self) -> Result<Start> {
        let Some(path) = &self.resume else { return self.choice.load().map(Start::from) };
        let start = Start::resume(Snapshot::load(path)?, self.choice.scenario.as_deref(), &self.choice.overrides())?;
        self.choice.outputs.protect_except(path, SAVE)?;
        self.choice.accept(&start.scenario)?;
        Ok(start)
    }

    pub fn begin(&self, start: &Start, batch: Option<u32>) -> Result<Simulation> {
        let launch = Launch { batch, ..Launch::default() };
        let spinner = super::spinner(&launch.progress);
        let simulation = start.begin(Gpu::open(self.choice.adapter.as_deref(), None)?, &launch)?;
        drop(spinner);
        simulation.scenario().notes().skip(start.scenario.notes().count()).for_each(note);
        Ok(simulation)
    }
}

/// A scenario, and changes to it.
#[derive(Args, Default)]
pub(super) struct Choice {
    /// A built-in scenario's name, or a file's path [default: town]
    pub scenario: Option<PathBuf>,
    /// Scale the groups to this many agents, and scattered places and a generated map with them
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    agents: Option<u64>,
    /// How long to simulate
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The seed of all random numbers
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Run this many independent worlds at once
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    copies: Option<u64>,
    /// Use this map instead: DXF, GeoJSON, OpenStreetMap XML, Tiled, LDtk, PNG, WKT, glTF, OBJ, Moving AI .map, or rows of `#` and `.`
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Set a key of the scenario, such as world.cell=2; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Use the adapter that has this in its name, backend or driver
    #[arg(long, value_name = "NAME", value_parser = adapter_name)]
    pub adapter: Option<String>,
    /// What the command will write, none of which the scenario may read.
    #[arg(skip)]
    pub outputs: Outputs,
}

impl Choice {
    pub fn load(&self) -> Result<Scenario> {
        if self.path().is_file() && Snapshot::is_at(self.path()) {
            return Err(Error::input(format!("`{}` is a snapshot, not a scenario", self.path().display()))
                .help(format!("use `madding run --resume {}`", shell_path(self.path()))));
        }
        let scenario = Scenario::load(self.path(), &self.overrides())?;
        // Only the renderer knows the layers, so loading has not checked those of `[view]`.
        Look::of_view(&scenario)?;
        self.accept(&scenario).map(|()| scenario)
    }

    /// Refuses a scenario whose files the command would overwrite, and otherwise prints its notes.
    pub fn accept(&self, scenario: &Scenario) -> Result<()> {
        // `--map` counts even if a `--set` has replaced it.
        self.outputs.protect(scenario.origin.paths().chain(self.map.clone()))?;
        scenario.notes().for_each(note);
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.scenario.as_deref().unwrap_or("town".as_ref())
    }

    pub fn overrides(&self) -> Overrides {
        let mut overrides = self.set.iter().fold(Overrides::new(), |overrides, (key, value)| overrides.set(key, value));
        let seconds = self.seconds.map(|seconds| format!("{seconds:?}").to_lowercase());
        let whole = |number: Option<u64>| number.map(|number| number.to_string());
        for (key, value) in [("seconds", seconds), ("seed", whole(self.seed)), ("copies", whole(self.copies))] {
            overrides = value.into_iter().fold(overrides, |overrides, value| overrides.set(key, value));
        }
        overrides = self.agents.into_iter().fold(overrides, Overrides::agents);
        self.map.iter().fold(overrides, Overrides::map)
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in world.cell=2")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn number(text: &str, min: f64, max: f64) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| (min..=max).contains(number))
        .ok_or_else(|| format!("use a number from {min} to {max}"))
}

fn moment(text: &str) -> Result<f64, String> {
    number(text, 0.0, MAX_SECONDS)
}

fn point(text: &str) -> Result<DVec2, String> {
    let (x, y) = text.split_once(',').ok_or("write X,Y, as in 120,80")?;
    Ok(DVec2::new(number(x, -1e9, 1e9)?, number(y, -1e9, 1e9)?))
}

/// A name that no adapter has is bad input, and not a failure of the GPU.
fn adapter_name(name: &str) -> Result<String> {
    crate::gpu::check_adapter_name(name).map(|()| name.to_owned())
}
