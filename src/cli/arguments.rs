//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::DVec2;

use crate::{
    error::Result,
    scenario::{MAX_SECONDS, Overrides, Scenario},
};

/// Simulates crowds in which every agent has a personality, a mood, ties and a face, on the GPU.
///
/// With no command, runs the scenario `town`.
#[derive(Parser)]
#[command(name = "madding", version)]
#[command(after_help = "Exit codes: 0 done, 2 bad input, 3 the GPU failed or is missing.")]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Simulate a scenario and print a summary
    Run(Run),
    /// Simulate a scenario up to a moment and draw it
    Render(Render),
    /// Validate a scenario with no GPU, and print its map, groups and the memory it needs
    Check(Check),
    /// Write a scenario file to start from
    New(New),
    /// List the built-in scenarios and the adapters
    List,
}

#[derive(Args, Default)]
pub(super) struct Run {
    #[command(flatten)]
    pub choice: Choice,
    /// Write summary.json, agents.csv, timeline.csv and crowd.png into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Ticks in one submission to the GPU; changes the speed, never the results
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub batch: Option<u32>,
}

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    pub choice: Choice,
    /// The moment to draw [default: the scenario's end]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0.0, MAX_SECONDS))]
    pub at: Option<f64>,
    /// The heatmap to lay under the agents
    #[arg(long, value_name = "NAME", default_value = "mood")]
    pub layer: Layer,
    /// The point to look at [default: the middle of the map]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    pub center: Option<DVec2>,
    /// How far to zoom in; 1 fits the whole map
    #[arg(long, value_name = "TIMES", default_value = "1", value_parser = |text: &str| number(text, 0.1, 10_000.0))]
    pub zoom: f64,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    pub out: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Layer {
    Mood,
    None,
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub choice: Choice,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct New {
    /// The file to write; it must not exist yet
    pub file: PathBuf,
    /// The built-in scenario or file to copy
    #[arg(long, value_name = "SCENARIO", default_value = "hall")]
    pub from: PathBuf,
}

/// A scenario, and changes to it.
#[derive(Args, Default)]
pub(super) struct Choice {
    /// A built-in scenario's name, or a file's path [default: town]
    scenario: Option<PathBuf>,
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
    /// Use this map instead: Moving AI .map, or rows of # and .
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Set a key of the scenario, such as world.cell=2; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Use the adapter that has this in its name, backend or driver
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

impl Choice {
    pub fn load(&self) -> Result<Scenario> {
        let mut overrides = self.set.iter().fold(Overrides::new(), |overrides, (key, value)| overrides.set(key, value));
        let seconds = self.seconds.map(|seconds| format!("{seconds:?}").to_lowercase());
        let whole = |number: Option<u64>| number.map(|number| number.to_string());
        for (key, value) in [("seconds", seconds), ("seed", whole(self.seed)), ("copies", whole(self.copies))] {
            overrides = value.into_iter().fold(overrides, |overrides, value| overrides.set(key, value));
        }
        overrides = self.agents.into_iter().fold(overrides, Overrides::agents);
        overrides = self.map.iter().fold(overrides, Overrides::map);
        Scenario::load(self.scenario.as_deref().unwrap_or("town".as_ref()), &overrides)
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

fn point(text: &str) -> Result<DVec2, String> {
    let (x, y) = text.split_once(',').ok_or("write X,Y, as in 120,80")?;
    Ok(DVec2::new(number(x, -1e9, 1e9)?, number(y, -1e9, 1e9)?))
}
