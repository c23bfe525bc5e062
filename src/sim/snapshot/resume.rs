//! Resumes a snapshot: starts its scenario afresh on the stored map, and then restores the saved state over it.
//! Whatever a fork adds, such as a variable, keeps its initial value.

mod edit;

use std::{collections::BTreeSet, path::Path};

use super::{Header, ROWS_A_PART, Snapshot, damaged, fields, map};
use crate::{
    error::{Error, Result, shorten},
    gpu::{Device, Gpu},
    layout::{Buffer, BufferPlan, Tuning, constants::*, counters, records::Clock},
    scenario::{self, Origin, Overrides, Scenario, StoredMap, layers, trusting_tables},
    sim::{Launch, Lineage, Sample, Simulation, timeline::NOT_MEASURED},
    text::{path_argument, shell_word},
};

/// What a simulation begins from: a scenario, and perhaps a compatible snapshot to resume.
#[derive(Clone)]
pub(crate) struct Start {
    pub scenario: Scenario,
    resumed: Option<Box<Resumed>>,
}

#[derive(Clone)]
struct Resumed {
    snapshot: Snapshot,
    /// The scenario as it was saved, before a fork's changes.
    earlier: Scenario,
    changes: Overrides,
    lineage: Lineage,
    /// Whether an edit has changed the ground, so that agents must find their routes again.
    is_replanned: bool,
}

/// A snapshot's map and scenario, with the notes from reading them.
struct Opened {
    stored: StoredMap,
    earlier: Scenario,
    notes: Vec<String>,
}

impl From<Scenario> for Start {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, resumed: None }
    }
}

impl Start {
    /// `file` takes the place of the scenario that the snapshot holds.
    pub fn resume(snapshot: Snapshot, file: Option<&Path>, changes: &Overrides) -> Result<Self> {
        let saved = snapshot.origin()?;
        let (opened, is_trusting) = match snapshot.open(&saved) {
            Ok(opened) => (opened, false),
            // An earlier version may have read other people from a table, and the snapshot holds those.
            Err(error) => {
                let mut opened = trusting_tables(true, || snapshot.open(&saved)).map_err(|_| error)?;
                let note = "the snapshot keeps what an earlier version read from its tables; a new run would differ";
                opened.notes.push(note.to_owned());
                (opened, true)
            }
        };
        trusting_tables(is_trusting, || Self::fork(snapshot, (saved, opened), file, changes))
    }

    fn fork(mut snapshot: Snapshot, saved: (Origin, Opened), file: Option<&Path>, changes: &Overrides) -> Result<Self> {
        let (saved, Opened { mut stored, earlier, mut notes }) = saved;
        notes.extend(snapshot.merge_intensities(&earlier)?);
        snapshot.add_top_words(&earlier)?;
        snapshot.check_parts(&earlier)?;
        let mut origin = saved.clone();
        if let Some(file) = file {
            (origin.source, origin.files) = (scenario::find(file)?, Default::default());
            origin.overrides.settings.retain(|setting| setting.0 != "seconds");
        }
        // The map and the population are already generated, so a new seed affects only what happens from here on.
        let mut later = changes.clone();
        let luck = match later.settings.extract_if(.., |setting| setting.0 == "seed").last() {
            Some((_, seed)) => seed.parse().map_err(|_| {
                Error::input(format!("`{}` is not a seed", shorten(&seed))).help("use a whole number such as `7`")
            })?,
            None => snapshot.header.luck,
        };
        let is_of_map = |key: &str| {
            ["world", "floors", "links"].iter().any(|it| key.starts_with(it)) && !key.starts_with("world.variables.")
        };
        let may_change_map = file.is_some()
            || later.map.is_some()
            || !later.files.is_empty()
            || later.settings.iter().any(|setting| is_of_map(&setting.0));
        let fresh = may_change_map.then(|| origin.read_with(&later)).transpose()?;
        let keeps_walls = fresh.as_ref().is_none_or(|fresh| map::follow_fork(&mut stored, &saved, fresh));
        let mut scenario = origin.read_with_on(&later, Some(&stored))?;
        // The map's files were not read this time, but the next snapshot must hold them too.
        scenario.origin.files.extend(fresh.map_or(saved.files, |fresh| fresh.origin.files));
        scenario.luck = luck;
        scenario.notes.extend(notes);
        earlier.check_fork(&scenario, snapshot.ticks(), |column| {
            snapshot
                .archive
                .get(&fields::part_of(column))
                .is_ok_and(|bytes| bytes.iter().flatten().all(|&byte| byte == 0))
        })?;
        if !keeps_walls {
            return Err(Error::input("a resumed run cannot change the walls, the links, or the size of the world")
                .help("start a new run for that"));
        }
        let is_kept = |key: &str| !["seed", "copies"].contains(&key) && later.settings.iter().all(|new| new.0 != key);
        for (key, value) in origin.overrides.settings.iter().filter(|old| file.is_some() && is_kept(&old.0)) {
            let setting = format!("{key}={value}");
            scenario.notes.push(format!("the snapshot's `--set {}` still holds over the file", shell_word(&setting)));
        }

        let mut lineage = Lineage(snapshot.header.lineage.clone());
        let recipe = |scenario: &Scenario| (scenario.origin.source.text.clone(), scenario.origin.overrides.arguments());
        if luck != snapshot.header.luck || recipe(&scenario) != recipe(&earlier) {
            let saved = snapshot.path.as_ref().map_or("SNAPSHOT".to_owned(), path_argument);
            let named = file.map(path_argument).into_iter().chain(["--resume".to_owned(), saved]);
            lineage.0.push((snapshot.ticks(), named.chain(changes.arguments()).collect()));
        }
        let resumed = Resumed { snapshot, earlier, changes: later, lineage, is_replanned: false };
        Ok(Self { scenario, resumed: Some(Box::new(resumed)) })
    }

    /// The ticks that the snapshot has already run, or 0 for a fresh start.
    pub fn ticks(&self) -> u32 {
        self.resumed.as_ref().map_or(0, |resumed| resumed.snapshot.ticks())
    }

    pub fn begin(&self, gpu: Gpu, launch: &Launch) -> Result<Simulation> {
        let mut simulation = launch.begin(gpu, &self.scenario)?;
        self.resumed.iter().try_for_each(|resumed| simulation.restore(resumed))?;
        Ok(simulation)
    }
}

impl Snapshot {
    fn open(&self, saved: &Origin) -> Result<Opened> {
        let mut notes = Vec::new();
        let stored = map::get(&self.archive, saved, &mut notes)?;
        let earlier = saved.read_on(Some(&stored))?;
        let held =
            self.archive.get(&fields::part_of(earlier.columns.named("group")))?.map(|words| words.len() as u64 / 4);
        if let Some(held) = held.filter(|&held| held != earlier.agents()) {
            let message = format!("the snapshot has {held} agents, and its scenario has {}", earlier.agents());
            return Err(Error::input(message).help("open it with the version of madding that saved it"));
        }
        map::check_spots(&stored, &earlier)?;
        Ok(Opened { stored, earlier, notes })
    }

    /// Checks that the parts are exactly those that the saved scenario needs, so that no state is lost silently.
    fn check_parts(&self, saved: &Scenario) -> Result<()> {
        /// The starts of the names of parts that hold no agent's state. Their readers notice if one is missing.
        const OTHERS: [&str; 4] = ["header", "scenario", "file/", "timeline/"];
        /// Parts that older snapshots lack, besides those that layers declare. A run can resume without them.
        const LATER: [&str; 5] = ["sort/", "mind/seen_shut_at", "mind/stand", "run_maps/", "troubles/"];
        let later = Vec::from_iter(layers::all().flat_map(|layer| layer.later_parts).chain(&LATER).copied());
        let is_among = |starts: &[&str], name: &str| starts.iter().any(|start| name.starts_with(start));
        let fields = fields::by_buffer(saved, &BufferPlan::new(saved, Tuning::FOR_SOFTWARE), 0).map(|buffer| buffer.1);
        let wanted = BTreeSet::from_iter(fields.iter().flatten().map(|field| field.name.as_str()));
        let held = BTreeSet::from_iter(self.archive.names());
        // Some snapshots lack all of these, if only a companion's view of its leader needs them.
        const SOCIAL: [&str; 2] = ["published/", "ties/"];
        let is_led = saved.groups.iter().any(|group| group.leader.is_some());
        let is_unsocial = is_led && !held.iter().any(|name| is_among(&SOCIAL, name));
        let is_needed = |name: &str| !(is_among(&later, name) || (is_unsocial && is_among(&SOCIAL, name)));
        if let Some(missing) = wanted.difference(&held).find(|name| is_needed(name)) {
            return Err(damaged(format!("`{missing}` is missing")).prefixed("cannot resume the snapshot"));
        }

        let is_known = |name: &str| is_among(&OTHERS, name) || is_among(&later, name) || map::PARTS.contains(&name);
        let counters = counters::named(saved);
        let counts = self.header.tallies.keys().filter(|&name| counters.iter().all(|counter| counter.0 != *name));
        match held.difference(&wanted).copied().filter(|name| !is_known(name)).chain(counts.map(String::as_str)).next()
        {
            Some(unknown) => {
                let message = format!("the snapshot has a part `{}`, which this madding would lose", shorten(unknown));
                Err(Error::input(message).help(format!("open it with madding {}, which saved it", self.header.madding)))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn origin(&self) -> Result<Origin> {
        let Header { recipe, files, .. } = &self.header;
        let text = String::from_utf8(self.archive.require("scenario")?).map_err(damaged)?;
        let file = |name: &String| Ok((name.clone(), self.archive.require(&format!("file/{name}"))?.into()));
        Ok(Origin::of(recipe.clone(), &text, files.iter().map(file).collect::<Result<_>>()?))
    }
}

impl Simulation {
    /// Resumes a snapshot, on the best adapter. With no changes it runs as if it had never stopped.
    ///
    /// Changes make it a fork. They may be to formulas, parameters, events and the like, but not to the map or the
    /// population. A new `seed` affects only the random numbers from here on.
    pub fn resume(snapshot: &Snapshot, changes: &Overrides) -> Result<Self> {
        Start::resume(snapshot.clone(), None, changes)?.begin(Gpu::open(None, None)?, &Launch::for_program())
    }

    /// Like [`resume`](Self::resume), on this device.
    pub fn resume_on(device: &Device, snapshot: &Snapshot, changes: &Overrides) -> Result<Self> {
        Start::resume(snapshot.clone(), None, changes)?.begin(device.0.clone(), &Launch::for_program())
    }

    fn restore(&mut self, Resumed { snapshot, earlier, changes, lineage, is_replanned }: &Resumed) -> Result<()> {
        let header = &snapshot.header;
        if u64::from(header.bodies) > self.plan.agents || header.ticks > 1 << 31 {
            return Err(damaged("its header does not fit its scenario"));
        }
        let mut clock = Clock {
            tick: header.ticks + 1,
            live: header.bodies,
            carried: header.bodies,
            entered: header.entered,
            ..Clock::default()
        };
        for (buffer, fields) in fields::by_buffer(&self.scenario, &self.plan, header.bodies as usize) {
            let mut words = self.state.read_all(&self.gpu, buffer)?;
            for field in fields {
                match snapshot.archive.get(&field.name)? {
                    Some(bytes) if bytes.len() == 4 * field.len() => {
                        let mut values = bytemuck::pod_collect_to_vec(&bytes);
                        earlier.renumber(&self.scenario, &field.name, &mut values);
                        field.scatter(&values, &mut words);
                    }
                    // The next tick rebuilds the spatial hash, so a saved one of another size can be skipped.
                    Some(_) if buffer == Buffer::Starts => {}
                    Some(_) => {
                        return Err(Error::input(format!("a resumed run cannot change the size of `{}`", field.name)));
                    }
                    // The fork added this field: `check_parts` found all of the saved scenario's.
                    None => {}
                }
            }
            if buffer == Buffer::Atomics {
                self.restore_tallies(header, &mut words, &mut clock);
            }
            self.gpu.queue.write_buffer(&self.state[buffer], 0, bytemuck::cast_slice(&words));
        }
        self.injections = header.injections;
        self.restore_parameters(header, earlier, changes);
        self.restore_timeline(snapshot, earlier)?;
        self.lineage = lineage.clone();
        self.set_clock(clock)?;
        self.restore_building(&snapshot.archive, earlier)?;
        if *is_replanned { self.run_then_reconsider(Vec::new(), true) } else { Ok(()) }
    }

    fn restore_tallies(&self, header: &Header, atomics: &mut [u32], clock: &mut Clock) {
        for (name, counter) in counters::named(&self.scenario) {
            let Some(tally) = header.tallies.get(&name) else { continue };
            atomics[2 * counter as usize..][..2].copy_from_slice(&[tally.count as u32, (tally.count >> 32) as u32]);
            for (slot, example) in (counter * EXAMPLES..).zip(&tally.examples) {
                let at = self.plan.atomics.examples_at as usize + (slot * EXAMPLE_WORDS + EXAMPLE_TICK) as usize;
                atomics[at..][..example.len()].copy_from_slice(example);
            }
        }
        for action in 0..self.scenario.actions.len() {
            let count = &atomics[2 * counters::of_action(action, CHOSEN) as usize..][..2];
            clock.tried[action / 32] |= u32::from(count != [0, 0]) << (action % 32);
        }
    }

    /// Restores the parameters, which may have been changed during the run. Where the fork sets one, the fork wins.
    fn restore_parameters(&mut self, header: &Header, earlier: &Scenario, changes: &Overrides) {
        let parameters = self.scenario.parameters.clone();
        for (n, parameter) in parameters.iter().enumerate() {
            let is_set = changes.settings.iter().any(|set| set.0.strip_prefix("parameters.") == Some(&parameter.name));
            let is_kept = !is_set
                && earlier
                    .parameters
                    .iter()
                    .any(|old| (&old.name, &old.values) == (&parameter.name, &parameter.values));
            let saved = header.parameters.get(&parameter.name).filter(|_| is_kept).into_iter().flatten();
            for (copy, &value) in (0..self.scenario.copies as usize).zip(saved) {
                self.write_parameter(copy * parameters.len() + n, value);
            }
        }
    }

    fn restore_timeline(&mut self, snapshot: &Snapshot, earlier: &Scenario) -> Result<()> {
        let mut saved = snapshot.header.timeline.clone();
        // Drop a measure's history if the fork changes its statistic: a mean's sums make no sense as a percentile's.
        for old in &earlier.measures {
            if self.scenario.measures.iter().any(|new| new.name == old.name && new.statistic != old.statistic) {
                saved
                    .iter_mut()
                    .filter(|name| name.starts_with(&format!("measure/{}/", old.name)))
                    .for_each(String::clear);
            }
        }
        let position = |name: &str| saved.iter().position(|old| old == name);
        // Each sum comes from a place in the saved row, or else has a fixed value.
        let source = |name: &String| {
            let is_new = name.strip_suffix("/offset").is_some_and(|it| position(&format!("{it}/count")).is_none());
            (position(name), if is_new { NOT_MEASURED } else { 0 })
        };
        let sources = Vec::from_iter(Sample::names(&self.scenario).iter().map(source));
        let rows = snapshot.ticks() / self.scenario.ticks_in(1.0) + 1;
        self.timeline.kept = 0;
        for part in 0..rows.div_ceil(ROWS_A_PART) {
            let sums: Vec<u64> = bytemuck::pod_collect_to_vec(&snapshot.archive.require(&format!("timeline/{part}"))?);
            for row in sums.chunks_exact(saved.len().max(1)) {
                self.timeline.keep(&Vec::from_iter(sources.iter().map(|&(at, or)| at.map_or(or, |at| row[at]))));
            }
        }
        if self.timeline.kept == rows { Ok(()) } else { Err(damaged("its timeline has the wrong length")) }
    }
}
