//! The benchmark's cases, and how each is scaled to a number of agents.

use std::{collections::BTreeSet, path::Path};

use super::Bench;
use crate::{
    error::{Error, Result},
    gpu::Gpu,
    layout::{
        BufferPlan, Tuning,
        constants::{SORT_HEIGHT, SORT_WIDTH},
    },
    scenario::{BUILT_IN, MAX_AGENTS, Overrides, Scenario},
    schedule::Schedule,
    sim::{Launch, Simulation},
};

/// Each case's name, and what it measures.
pub(crate) const CASES: [(&str, &str); 10] = [
    ("flow", "movement alone, in two opposed streams"),
    ("town", "walls, routes, 18 actions, emotions, ties and faces"),
    ("village", "every layer of the mind in the same agents"),
    ("maze", "copies of ten explorers, with waypoints and attention"),
    ("panic", "contagion and flight"),
    ("election", "facets and attitudes"),
    ("academy", "goals and plans"),
    ("jam", "everyone at one door"),
    ("render", "a frame of the whole of `town`, at 1920 x 1080"),
    ("circles", "FLAME GPU's neighbour search, on the crowd's sort"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    Crowd,
    /// A crowd that is scaled by adding copies of its world.
    Copies,
    Frames,
    Circles,
}

pub(crate) struct Case {
    pub name: String,
    pub(super) work: Work,
}

impl Case {
    /// One of `CASES`, or any scenario.
    pub fn named(name: &str, overrides: &Overrides) -> Result<Self> {
        let work = match name {
            "maze" => Work::Copies,
            "render" => Work::Frames,
            "circles" => Work::Circles,
            _ => Work::Crowd,
        };
        let case = Self { name: name.to_owned(), work };
        if work == Work::Crowd && Path::new(name).extension().is_none() && !Path::new(name).exists() {
            let known =
                BTreeSet::from_iter(CASES.map(|case| case.0).into_iter().chain(BUILT_IN.map(|scenario| scenario.0)));
            if !known.contains(name) {
                return Err(Error::input(format!("unknown case `{name}`")).suggest(name, known));
            }
        }
        case.scenario(None, overrides).map(|_| case)
    }

    /// A tuning is cached for every later run, so it must be measured on the ticks of a crowd.
    pub fn check_tunable(&self) -> Result<()> {
        match self.work {
            Work::Crowd | Work::Copies => Ok(()),
            Work::Frames | Work::Circles => {
                Err(Error::input(format!("`--tune` times the ticks of a crowd, and `{}` times other work", self.name))
                    .help("name a scenario, or none for `town`"))
            }
        }
    }

    /// The case's scenario, with about `agents` agents over all copies.
    pub fn scenario(&self, agents: Option<u64>, overrides: &Overrides) -> Result<Scenario> {
        let name = if self.work == Work::Frames { "town" } else { &self.name };
        match (self.work, agents) {
            (Work::Circles, _) => circles(agents.unwrap_or(1)),
            (_, None) => Scenario::load(name, overrides),
            (Work::Copies, Some(agents)) => {
                let each = Scenario::load(name, overrides)?.agents_per_copy().max(1);
                Scenario::load(name, &overrides.clone().set("copies", agents.div_ceil(each.into())))
            }
            (_, Some(agents)) => {
                let copies = Scenario::load(name, overrides)?.copies;
                Scenario::load(name, &overrides.clone().agents(agents.div_ceil(copies.into())))
            }
        }
    }

    pub(super) fn begin(&self, bench: &Bench, agents: u64, tuning: Option<Tuning>) -> Result<Simulation> {
        let schedule = if self.work == Work::Circles { Schedule::of_circles } else { Schedule::of };
        let launch = Launch { tuning, schedule, progress: bench.progress.clone(), ..Launch::default() };
        launch.begin(bench.gpu.clone(), &self.scenario(Some(agents), &bench.overrides)?)
    }

    /// The ticks to run before timing: enough for the crowd to mix, unless `--seconds` is given.
    pub(super) fn warm_up_ticks(&self, scenario: &Scenario, overrides: &Overrides) -> u32 {
        if self.work != Work::Circles && overrides.settings.iter().any(|setting| setting.0 == "seconds") {
            return scenario.ticks();
        }
        // The streams of `flow` start mixed, and must be timed before any get to their exits.
        let usual = if self.name == "flow" { 8.0 } else { 30.0 };
        scenario.ticks_in((scenario.seconds / 2.0).min(usual))
    }

    /// The most agents whose buffers fit the adapter, to within 1%. The map may have room for fewer.
    pub fn most_agents(&self, gpu: &Gpu, overrides: &Overrides) -> u64 {
        let fits = |agents| {
            let scenario = self.scenario(Some(agents), overrides);
            scenario.is_ok_and(|scenario| {
                BufferPlan::new(&scenario, Tuning::FOR_HARDWARE).check_fit(&scenario, gpu.buffer_limit(), "").is_ok()
            })
        };
        let (mut most, mut too_many) = (1, MAX_AGENTS + 1);
        while too_many - most > 1 + most / 100 {
            let middle = (most * too_many).isqrt().max(most + 1);
            *(if fits(middle) { &mut most } else { &mut too_many }) = middle;
        }
        most
    }
}

/// The scenario of `circles`: a floor with a row of cells for each row of the cube's (see `circles.wgsl`). Minds think
/// as seldom as they can, since nothing reads the list of those that are due.
fn circles(points: u64) -> Result<Scenario> {
    let side = (points as f32).cbrt().max(2.0);
    let [width, height] = [side * SORT_WIDTH, (side / 2.0).ceil().powi(2) * SORT_HEIGHT];
    let text = format!(
        "format = 1\nseconds = 1\ntick = 0.01\ncollisions = false\nfindings = false\nworld.size = [{width}, {height}]\ngroups.points.count = {points}"
    );
    Scenario::parse(&text, &Overrides::new())
        .map_err(|error| Error::input(format!("{points} circles do not fit: {}", error.message)))
}
