//! A run at one moment, with everything that it needs to go on.

mod archive;
mod building;
mod fields;
mod map;
mod migrate;
mod resume;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use archive::{Archive, damaged};
pub(crate) use resume::Start;
use serde::{Deserialize, Serialize};

use super::{Sample, Simulation};
use crate::{
    error::Result,
    files::write_whole,
    layout::{constants::EXAMPLES, counters},
    scenario::Recipe,
};

/// Rows of the timeline in one part of the archive.
const ROWS_A_PART: u32 = 4096;

/// A run at one moment: its scenario, its map, its agents and its statistics so far.
///
/// ```
/// use madding::{Overrides, Scenario, Simulation};
///
/// let mut first = Simulation::new(&Scenario::load("hall", &Overrides::new())?)?;
/// first.step(50)?;
/// let mut second = Simulation::resume(&first.snapshot()?, &Overrides::new())?;
/// first.step(50)?;
/// second.step(50)?;
/// assert_eq!(first.summary()?.state_hash, second.summary()?.state_hash);
/// # Ok::<(), madding::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    header: Header,
    archive: Archive,
    /// Where it was read from.
    path: Option<PathBuf>,
}

/// The part `header`, as JSON.
#[derive(Clone, Serialize, Deserialize)]
struct Header {
    /// The version that wrote it. Only shown in messages.
    madding: String,
    #[serde(flatten)]
    recipe: Recipe,
    files: Vec<String>,
    luck: u64,
    lineage: Vec<(u32, Vec<String>)>,
    ticks: u32,
    /// How many bodies the `body/` fields hold, and how many agents have arrived since the start.
    bodies: u32,
    entered: u32,
    #[serde(default)]
    injections: u32,
    /// Each parameter's value in each copy.
    parameters: BTreeMap<String, Vec<f32>>,
    tallies: BTreeMap<String, Tally>,
    /// The names of the timeline's columns.
    timeline: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tally {
    count: u64,
    /// For each example: its tick (0 if unused), the agent's index, and the bits of its x and y.
    examples: [[u32; 4]; EXAMPLES as usize],
}

impl Snapshot {
    /// The usual file extension.
    pub(crate) const EXTENSION: &str = "madding";

    /// Reads a file that any version up to this one has written.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = Archive::open(path).and_then(|archive| Self::of(archive, Some(path.to_owned())));
        read.map_err(|error| error.prefixed(format!("cannot read the snapshot `{}`", path.display())))
    }

    /// Like [`load`](Self::load), from the contents of the file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = Archive::read(bytes).and_then(|archive| Self::of(archive, None));
        read.map_err(|error| error.prefixed("cannot read the snapshot"))
    }

    fn of(archive: Archive, path: Option<PathBuf>) -> Result<Self> {
        Ok(Self { header: serde_json::from_slice(&archive.require("header")?).map_err(damaged)?, archive, path })
    }

    /// The contents of the file that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.archive.write(&mut bytes).expect("a `Vec` takes any bytes");
        bytes
    }

    /// Writes the file atomically: an existing file stays as it was until the new one is on the disk.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.archive.write(out))
    }

    /// The ticks that had been run.
    pub fn ticks(&self) -> u32 {
        self.header.ticks
    }

    pub(crate) fn is_at(path: &Path) -> bool {
        Archive::is_at(path)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("scenario", &self.header.recipe.scenario)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}

impl Simulation {
    /// Reads the whole state back, and waits for it.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.take_reading()?;
        let (header, mut archive) = (self.header()?, Archive::default());
        archive.put("header", &serde_json::to_vec(&header).map_err(damaged)?);
        let origin = &self.scenario.origin;
        archive.put("scenario", origin.source.text.as_bytes());
        origin.files.iter().for_each(|(name, bytes)| archive.put(format!("file/{name}"), bytes));
        // The map and the spots are stored as they were at the start, and their changes beside them.
        let mut spots = self.state.spots.clone();
        if let Some(site) = &self.state.site {
            spots = site.first.spots.iter().map(|spot| spot.position).collect();
            building::put(&mut archive, &self.scenario, site)?;
        }
        map::put(&mut archive, &self.scenario.world, &self.state.ground, &spots)?;
        for (buffer, fields) in fields::by_buffer(&self.scenario, &self.plan, header.bodies as usize) {
            if fields.is_empty() {
                continue;
            }
            let words = self.state.read_all(&self.gpu, buffer)?;
            fields.iter().for_each(|field| archive.put(&field.name, bytemuck::cast_slice(&field.gather(&words))));
        }
        for first in (0..self.timeline.kept).step_by(ROWS_A_PART as usize) {
            let mut sums = Vec::new();
            for row in first..self.timeline.kept.min(first + ROWS_A_PART) {
                sums.extend(self.timeline.row(row)?.sums);
            }
            archive.put(format!("timeline/{}", first / ROWS_A_PART), bytemuck::cast_slice(&sums));
        }
        Ok(Snapshot { header, archive, path: None })
    }

    fn header(&self) -> Result<Header> {
        let (scenario, clock, tallies) = (&self.scenario, self.clock()?, &self.reading.tallies);
        let origin = &scenario.origin;
        let parameters = scenario.parameters.iter().enumerate().map(|(n, parameter)| {
            (parameter.name.clone(), self.parameters[n..].iter().step_by(scenario.parameters.len()).copied().collect())
        });
        let tally = |(name, counter): (String, u32)| {
            let examples = tallies.example_slots[counter as usize].map(|[_, example @ ..]| example);
            Some((name, Tally { count: tallies.count(counter), examples })).filter(|tally| tally.1.count > 0)
        };
        Ok(Header {
            madding: env!("CARGO_PKG_VERSION").to_owned(),
            recipe: origin.recipe(),
            files: origin.files.keys().cloned().collect(),
            luck: scenario.luck,
            lineage: self.lineage.0.clone(),
            ticks: self.ticks,
            bodies: clock.live,
            entered: clock.entered,
            injections: self.injections,
            parameters: parameters.collect(),
            tallies: counters::named(scenario).into_iter().filter_map(tally).collect(),
            timeline: Sample::names(scenario),
        })
    }
}
